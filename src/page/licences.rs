//! The notices for all that a page holds: each licence's text once, and every copyright line.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::compile::Compiled;
use crate::site::Site;
use crate::support::ui;
use crate::web::text;

const OUR_LICENCE: &str = include_str!("../../LICENSE-MIT");
const LARGEST: u64 = 1_000_000;
/// A shorter line of dashes only underlines a heading.
const SHORTEST_RULE: usize = 70;
/// How the names of the files with a package's terms begin.
const FILE_NAMES: [&str; 6] = ["licen", "copying", "copyright", "unlicense", "notice", "mit-licen"];
/// By these words the text of a licence is known, for a package that names it and has no file.
const KNOWN: [(&str, &str); 5] = [
    ("MIT", "the above copyright notice and this permission notice shall be included"),
    ("Apache-2.0", "terms and conditions for use reproduction and distribution"),
    ("Zlib", "the origin of this software must not be misrepresented"),
    ("ISC", "provided that the above copyright notice and this permission notice appear in all copies"),
    ("Unlicense", "this is free and unencumbered software"),
];

struct Holder {
    name: String,
    /// What its manifest says, as an SPDX expression.
    declared: String,
    authors: Vec<String>,
    files: Vec<String>,
    /// The game itself needs no licence.
    is_users: bool,
}

/// `packages` are the folders of those from npm that a bundler has used.
pub fn licences(compiled: &[Compiled], packages: &BTreeSet<PathBuf>, site: &Site) -> String {
    let crates: BTreeMap<_, _> = compiled
        .iter()
        .flat_map(|own| &own.packages)
        .filter(|own| own.is_linked)
        .map(|own| (&own.folder, own))
        .collect();
    if crates.is_empty() {
        ui::warn("the module was not compiled here, so its crates are not known: add their licences with --notice");
    }
    let mut holders: Vec<_> = crates
        .values()
        .map(|own| of_crate(&own.folder, format!("{} {}", own.name, own.version), own.is_local))
        .collect();
    let in_package = |file: &PathBuf| {
        let is_root = |up: &&Path| up.join("package.json").is_file() && up.iter().any(|part| part == "node_modules");
        file.ancestors().find(is_root).map(Path::to_owned)
    };
    let packages: BTreeSet<_> = site.inputs().iter().filter_map(in_package).chain(packages.iter().cloned()).collect();
    holders.extend(packages.iter().map(|folder| of_package(folder)));
    holders.sort_by(|a, b| a.name.cmp(&b.name));
    let ours = |name: &str, text: String| Holder {
        name: name.into(),
        declared: "MIT OR Apache-2.0".into(),
        authors: Vec::new(),
        files: vec![text],
        is_users: false,
    };
    holders.push(ours(
        "Rust's standard library",
        format!("Copyright (c) The Rust Project Contributors\n{}", split(OUR_LICENCE).1.concat()),
    ));
    holders.push(ours("stickfight-build's runtime", OUR_LICENCE.to_owned()));
    let hosts: BTreeSet<_> = site
        .folders
        .mirror
        .paths()
        .into_keys()
        .filter_map(|url| Some(url::Url::parse(&url).ok()?.authority().to_owned()))
        .collect();
    hosts.iter().for_each(|host| {
        ui::warn(format_args!("no licence is known for the files from {host}: add theirs with --notice"))
    });
    write(&holders)
}

fn terms_in(folder: &Path) -> Vec<String> {
    let is_terms = |path: &Path| {
        FILE_NAMES
            .iter()
            .any(|start| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().starts_with(start))
    };
    let entries = walkdir::WalkDir::new(folder).max_depth(2).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| entry.depth() != 1 || is_terms(entry.path())).flatten();
    entries.flat_map(|entry| text::read("the licence", entry.path(), LARGEST)).collect()
}

fn of_crate(folder: &Path, name: String, is_local: bool) -> Holder {
    let manifest = text::read("the manifest", &folder.join("Cargo.toml"), LARGEST).unwrap_or_default();
    let package = &toml::from_str::<serde_json::Value>(&manifest).unwrap_or_default()["package"];
    let mut files = terms_in(folder);
    files.extend(
        package["license-file"].as_str().and_then(|file| text::read("the licence", &folder.join(file), LARGEST).ok()),
    );
    // A member of a workspace may share the files at its root.
    let mut above = folder.ancestors().skip(1).take(3).filter(|up| up.join("Cargo.toml").is_file());
    let files = if files.is_empty() { above.next().map(terms_in).unwrap_or_default() } else { files };
    let authors =
        package["authors"].as_array().into_iter().flatten().filter_map(|own| own.as_str()).map(String::from).collect();
    let is_users = is_local && (manifest.contains("cdylib") || folder.join("src").join("main.rs").is_file());
    Holder { name, declared: package["license"].as_str().unwrap_or_default().to_owned(), authors, files, is_users }
}

fn of_package(folder: &Path) -> Holder {
    let manifest = text::read("the package", &folder.join("package.json"), LARGEST).unwrap_or_default();
    let manifest: serde_json::Value = serde_json::from_str(&manifest).unwrap_or_default();
    let get = |pointers: &[&str]| pointers.iter().find_map(|own| manifest.pointer(own)?.as_str()).map(String::from);
    Holder {
        name: format!("{} {}", get(&["/name"]).unwrap_or_default(), get(&["/version"]).unwrap_or_default()),
        declared: get(&["/license", "/license/type"]).unwrap_or_default(),
        authors: Vec::from_iter(get(&["/author", "/author/name"])),
        files: terms_in(folder),
        is_users: false,
    }
}

/// A file's copyright lines, and its texts, between which there are rules. Those lines, a title, and Apache's advice on
/// how to apply it are no part of a text.
fn split(file: &str) -> (Vec<String>, Vec<String>) {
    let (mut lines, mut texts, mut terms, mut has_ended) = (Vec::new(), Vec::new(), String::new(), false);
    for line in file.lines().map(|line| line.trim().trim_start_matches(['#', '*', ' '])) {
        let rest = ["Copyright", "COPYRIGHT ©", "©", "(c) 1", "(c) 2", "@ 2"]
            .iter()
            .find_map(|start| line.strip_prefix(start));
        let is_prose = |rest: &str| {
            ["[", "{", "<y", "and ", "notice", "law", "holder", "Holder", "License", "license", "owner"]
                .iter()
                .any(|word| rest.trim_start().starts_with(word))
        };
        let is_title =
            terms.is_empty() && line.len() < 40 && line.to_lowercase().contains("licen") && !line.contains("Apache");
        if rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic) && !is_prose(rest)) {
            lines.push(line.to_owned());
        } else if line.len() >= SHORTEST_RULE && line.bytes().all(|byte| b"-=".contains(&byte)) {
            texts.push(std::mem::take(&mut terms));
            has_ended = false;
        } else if !has_ended
            && !is_title
            && line != "All rights reserved."
            && !(line.is_empty() && (terms.is_empty() || terms.ends_with("\n\n")))
        {
            terms.extend([line, "\n"]);
        }
        has_ended = (has_ended || line == "END OF TERMS AND CONDITIONS") && !line.contains("Exceptions to the Apache");
    }
    (lines, texts.iter().chain([&terms]).map(|terms| terms.trim().to_owned()).collect())
}

/// What two copies of a text share, however they are laid out.
fn words(terms: &str) -> String {
    let terms = terms.to_lowercase().replace("end of terms and conditions", "");
    let terms = Vec::from_iter(terms.split_whitespace().filter(|word| !word.contains("://"))).join(" ");
    Vec::from_iter(terms.split(|next: char| !next.is_alphabetic()).filter(|word| !word.is_empty())).join(" ")
}

fn write(holders: &[Holder]) -> String {
    let mut texts: Vec<(String, String)> = Vec::new();
    for terms in holders.iter().flat_map(|own| &own.files).flat_map(|file| split(file).1) {
        let key = words(&terms);
        texts.extend((!key.is_empty() && texts.iter().all(|(known, _)| *known != key)).then_some((key, terms)));
    }
    let mut list =
        String::from("This page holds the following software, under the licences whose texts follow the list.\n");
    for Holder { name, declared, authors, files, is_users } in holders {
        let parts: Vec<_> = files.iter().map(|file| split(file)).collect();
        let keys = parts.iter().flat_map(|(_, texts)| texts).map(|terms| words(terms));
        let mut numbers: BTreeSet<_> = keys.filter_map(|own| texts.iter().position(|(key, _)| *key == own)).collect();
        if numbers.is_empty() {
            let named = KNOWN.iter().filter(|(id, _)| declared.split([' ', '/', '(', ')']).any(|word| word == *id));
            numbers.extend(named.filter_map(|(_, sign)| texts.iter().position(|(key, _)| key.contains(sign))));
        }
        if numbers.is_empty() && *is_users {
            continue;
        }
        if numbers.is_empty() {
            let lack = if declared.is_empty() {
                "no licence was found".to_owned()
            } else {
                format!("no text of {declared} was found")
            };
            ui::warn(format_args!("{lack} for {name}: add it with --notice"));
        }
        let numbers: String = numbers.iter().map(|number| format!(" [{}]", number + 1)).collect();
        list += &format!("\n{name}: {}{numbers}", if declared.is_empty() { "no licence named" } else { declared });
        let mut lines: BTreeSet<_> = parts.into_iter().flat_map(|(lines, _)| lines).collect();
        let names: Vec<_> = authors.iter().map(|author| author.split('<').next().unwrap_or_default().trim()).collect();
        lines.extend((lines.is_empty() && !names.is_empty()).then(|| format!("By {}", names.join(", "))));
        list.extend(lines.iter().map(|line| format!("\n  {line}")));
    }
    texts.iter().enumerate().fold(list, |all, (number, (_, terms))| format!("{all}\n\n[{}]\n{terms}", number + 1))
}

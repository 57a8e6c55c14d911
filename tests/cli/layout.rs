//! Imports point one way, and only the front of the tool knows an engine or a build tool.

use std::collections::{BTreeMap, BTreeSet};

use walkdir::WalkDir;

use crate::support::checkout;

/// The modules of the table in docs/development.md. Each may use only those after it.
fn order() -> Vec<String> {
    let manual = std::fs::read_to_string(checkout().join("docs/development.md")).unwrap();
    manual.lines().filter_map(|line| Some(line.strip_prefix("| `src/")?.split_once('`')?.0.to_owned())).collect()
}

/// The top-level modules that a file names, each with its line. `depth` counts the modules around its code.
fn imports(code: &str, depth: usize) -> Vec<(usize, String)> {
    let word = |text: &str| {
        text.trim_start().chars().take_while(|letter| letter.is_alphanumeric() || *letter == '_').collect()
    };
    let roots = ["crate::".to_owned(), "super::".repeat(depth)];
    let mut found = Vec::new();
    for (at, root) in roots.iter().flat_map(|root| code.match_indices(root.as_str())) {
        let (line, rest) = (code[..at].matches('\n').count() + 1, &code[at + root.len()..]);
        // A module of tests inside the file lies one deeper.
        if code[..at].ends_with(|letter: char| letter.is_alphanumeric() || letter == ':')
            || (root != "crate::" && code[..at].contains("mod tests {"))
        {
            continue;
        }
        let Some(group) = rest.strip_prefix('{') else {
            found.push((line, word(rest)));
            continue;
        };
        let mut level = 0;
        let parts = group.split(';').next().unwrap().split(|letter| {
            level += i32::from(letter == '{') - i32::from(letter == '}');
            letter == ',' && level == 0
        });
        found.extend(parts.map(|part| (line, word(part))));
    }
    found
}

fn upward(order: &[String], module: &str, code: &str, depth: usize) -> Vec<(usize, String)> {
    let own = order
        .iter()
        .position(|name| name == module)
        .unwrap_or_else(|| panic!("docs/development.md lacks src/{module}"));
    imports(code, depth).into_iter().filter(|(_, name)| order[..own].contains(name)).collect()
}

#[test]
fn no_module_uses_one_above_it() {
    let (order, root) = (order(), checkout().join("src"));
    let mut faults = Vec::new();
    for entry in WalkDir::new(&root)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|ending| ending == "rs"))
    {
        let path = entry.path().strip_prefix(&root).unwrap();
        let module = path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        if !["lib", "main"].contains(&module) {
            let (code, depth) =
                (std::fs::read_to_string(entry.path()).unwrap(), entry.depth() - usize::from(path.ends_with("mod.rs")));
            let found = upward(&order, module, &code, depth).into_iter();
            faults.extend(found.map(|(line, name)| format!("src/{}:{line}: {module} uses {name}", path.display())));
        }
    }
    assert!(faults.is_empty(), "imports must point down the table in docs/development.md:\n{}", faults.join("\n"));
}

#[test]
fn an_upward_import_is_seen_however_it_is_written() {
    let code = "use crate::pack::Method;\nuse crate::{web::{html, page}, gates};\nfn f() { super::super::page::g(); crate::web::h() }";
    let expected = [(1, "pack"), (2, "gates"), (3, "page")].map(|(line, name)| (line, name.to_owned()));
    assert_eq!(upward(&order(), "site", code, 2), expected);
}

/// The code of each file of the tool by its module's path, without its comments and its tests.
fn sources() -> BTreeMap<Vec<String>, String> {
    let root = checkout().join("src");
    let files = WalkDir::new(&root).into_iter().flatten().map(|entry| entry.into_path());
    let source = |file: std::path::PathBuf| {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let module = path.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod").collect();
        // In a module inside the file, `super` is the file itself.
        let text = std::fs::read_to_string(&file).unwrap().replace("    use super::", "    use self::");
        let lines = text.split("mod tests {").next().unwrap().lines();
        (module, lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"))
    };
    files
        .filter(|file| file.extension().is_some_and(|ending| ending == "rs") && !file.ends_with("tests.rs"))
        .map(source)
        .collect()
}

fn engines_named(code: &str) -> Vec<&'static str> {
    let code = code.replace("WebKit", "").to_lowercase().replace('_', "-");
    let is_word = |at: usize, name: &str| {
        !code[..at].ends_with(char::is_alphabetic) && !code[at + name.len()..].starts_with(char::is_alphabetic)
    };
    let names =
        ["miniquad", "macroquad", "gl.js", "bevy", "bindgen", "wbg", "winit", "trunk", "webpack", "vite", "wasm-pack"];
    let named =
        names.into_iter().filter(|name| code.match_indices(name).any(|(at, _)| name.len() > 4 || is_word(at, name)));
    named.chain(code.match_indices("kit").any(|(at, name)| is_word(at, name)).then_some("kit")).collect()
}

#[test]
fn only_engines_and_project_name_an_engine_or_a_build_tool() {
    assert_eq!(engines_named("let is_bevy = TrunkPage::invite(kitchen, kit_game);"), ["bevy", "trunk", "kit"]);
    // `check` reads other people's pages, by a table of the names that their modules import.
    let is_free =
        |module: &[String]| ["engines", "project"].contains(&&*module[0]) || module == ["web", "loads", "module"];
    let sources = sources();
    let named = sources
        .iter()
        .filter(|(module, _)| !is_free(module))
        .map(|(module, code)| (module.join("/"), engines_named(code)));
    assert_eq!(Vec::from_iter(named.filter(|(_, names)| !names.is_empty())), []);
}

/// Each path of a `use` tree, with the name that it gives.
fn expand(tree: &str, prefix: &[String]) -> Vec<(Vec<String>, String)> {
    let (head, group) =
        tree.split_once('{').map_or((tree, None), |(head, rest)| (head, rest.trim_end().strip_suffix('}')));
    let (head, alias) = head.split_once(" as ").map_or((head, None), |(head, alias)| (head, Some(alias.trim())));
    let parts = head.split("::").map(str::trim).filter(|part| !part.is_empty() && *part != "self");
    let path: Vec<_> = prefix.iter().cloned().chain(parts.map(String::from)).collect();
    let Some(group) = group else {
        return Vec::from_iter(path.last().map(|name| (path.clone(), alias.unwrap_or(name).to_owned())));
    };
    let mut level = 0;
    let branches = group.split(|letter| {
        level += i32::from(letter == '{') - i32::from(letter == '}');
        letter == ',' && level == 0
    });
    branches.filter(|branch| !branch.trim().is_empty()).flat_map(|branch| expand(branch, &path)).collect()
}

struct Use {
    /// From the crate's root.
    path: Vec<String>,
    name: String,
    is_public: bool,
}

/// What a module uses: by `use`, and by a path in its code that starts from the crate, its parent or a child.
fn uses(module: &[String], code: &str) -> Vec<Use> {
    let absolute = |path: Vec<String>| {
        let ups = path.iter().take_while(|part| *part == "super").count();
        if path[0] == "crate" { path[1..].to_vec() } else { [&module[..module.len() - ups], &path[ups..]].concat() }
    };
    let (mut found, mut rest) = (Vec::new(), String::new());
    for statement in code.split(';') {
        let (is_public, text) =
            statement.trim().strip_prefix("pub ").map_or((false, statement.trim()), |text| (true, text));
        match text.strip_prefix("use ") {
            Some(tree) => found.extend(expand(tree, &[]).into_iter().map(|(path, name)| Use {
                path: absolute(path),
                name,
                is_public,
            })),
            None => rest += statement,
        }
    }
    let words = rest.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
    for path in words.filter(|word| word.contains("::")).flat_map(|word| expand(word, &[])).map(|(path, _)| path) {
        found.push(Use { path: absolute(path), name: String::new(), is_public: false });
    }
    // What a module passes on, it may use too.
    for passed in found.iter_mut().filter(|own| own.is_public && rest.contains(&own.name)) {
        let is_word = |at: usize| {
            let is_inner = |letter: char| letter.is_alphanumeric() || letter == '_';
            !rest[..at].ends_with(is_inner) && !rest[at + passed.name.len()..].starts_with(is_inner)
        };
        passed.is_public = !rest.match_indices(&passed.name).any(|(at, _)| is_word(at));
    }
    found
}

/// The files that each file uses. A name that a module only passes on counts for the file that defines it.
fn graph(sources: &BTreeMap<Vec<String>, String>) -> BTreeMap<&[String], BTreeSet<&[String]>> {
    let all: BTreeMap<_, _> = sources.iter().map(|(module, code)| (&module[..], uses(module, code))).collect();
    let file_of = |path: &[String]| {
        let mut path = path.to_vec();
        loop {
            let (&file, own) = (1..=path.len()).rev().find_map(|length| all.get_key_value(&path[..length]))?;
            match own
                .iter()
                .find(|passed| Some(&passed.name) == path.get(file.len()) && passed.path.len() > file.len() + 1)
            {
                Some(passed) if passed.path != path && all.contains_key(&passed.path[..=file.len()]) => {
                    path = passed.path.clone()
                }
                _ => return Some(file),
            }
        }
    };
    let edges = |(&module, own): (&&[String], &Vec<Use>)| {
        own.iter()
            .filter(|one| !one.is_public)
            .filter_map(|one| file_of(&one.path))
            .filter(|file| *file != module)
            .collect()
    };
    all.iter().map(|entry| (*entry.0, edges(entry))).collect()
}

/// Each group of files that can all reach one another.
fn circles(sources: &BTreeMap<Vec<String>, String>) -> BTreeSet<Vec<String>> {
    let graph = graph(sources);
    let reached = |start: &[String]| {
        let (mut seen, mut pending) = (BTreeSet::new(), Vec::from_iter(&graph[start]));
        while let Some(file) = pending.pop() {
            pending.extend(graph[file].iter().filter(|_| !seen.contains(file)));
            seen.insert(*file);
        }
        seen
    };
    let reach: BTreeMap<_, _> = graph.keys().map(|file| (*file, reached(file))).collect();
    let group = |file| {
        reach[file].iter().filter(|other| reach[*other].contains(file)).map(|own| own.join("/")).collect::<Vec<_>>()
    };
    reach.keys().map(group).filter(|group| !group.is_empty()).collect()
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    assert_eq!(circles(&sources()), BTreeSet::new());
}

#[test]
fn a_circle_is_seen_through_a_name_that_is_passed_on() {
    let of = |b: &str| {
        let files = [("m", "mod a; mod b; pub use a::A; pub use b::B;"), ("m/a", "use super::{B};"), ("m/b", b)];
        circles(&files.map(|(name, code)| (name.split('/').map(String::from).collect(), code.to_owned())).into())
    };
    assert_eq!(of("fn f() { crate::m::A::new() }"), [vec!["m/a".to_owned(), "m/b".to_owned()]].into());
    assert_eq!(of("pub struct B;"), BTreeSet::new());
}

//! What the project has for an address that a page did not answer, and the flags that would embed it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::asset::Asset;
use super::folders::Folders;
use super::names::{ASSET_FOLDERS, PUBLIC_FOLDERS};
use super::{declared, kinds};
use crate::settings::Mapping;
use crate::support::ui;
use crate::web::address;

/// A flag and its value.
pub type Flag = (&'static str, String);

/// The files that the project has for some addresses, unless the user has excluded them.
pub struct Found<'a> {
    site: &'a Folders,
    by_address: BTreeMap<&'a str, Asset>,
    /// Whether one of them is where a web server would have it. Any other only has a path that ends like its address.
    pub is_served: bool,
}

pub fn find<'a>(site: &'a Folders, asked: &'a [String]) -> Found<'a> {
    let mut found = Found { site, by_address: BTreeMap::new(), is_served: false };
    let files = if asked.is_empty() { BTreeMap::new() } else { site.project_files() };
    for address in asked {
        let mut folders = [""].iter().chain(&ASSET_FOLDERS).chain(&PUBLIC_FOLDERS);
        let served = folders.find_map(|folder| site.look_up(&format!("{folder}{address}")));
        let ending = address::folded(&format!("/{address}"));
        let alike = files.values().filter(|entry| address::folded(&entry.name).ends_with(&ending));
        let entry = served.as_ref().or(alike.min_by_key(|entry| entry.name.len()));
        if let Some(entry) = entry.filter(|entry| !site.leaves_out(entry)) {
            found.by_address.insert(address, entry.clone());
            found.is_served |= served.is_some();
        }
    }
    found
}

impl Found<'_> {
    /// The flags under which the page holds these files too, for a shell. `None` if there is no file.
    ///
    /// A game that wants one file of a folder may want the others. So the folder is given, less what is private in it.
    pub fn flags(&self) -> Option<String> {
        self.by_address.first_key_value()?;
        let is_private = |entry: &Asset| {
            self.site.ignores(&entry.path)
                || kinds::is_code(&entry.name, &entry.start())
                || kinds::is_writing(&entry.name)
                || kinds::is_project_file(&entry.name)
        };
        let (mut flags, mut folders) = (BTreeSet::new(), BTreeSet::new());
        for (address, entry) in &self.by_address {
            let is_alone = is_private(entry) || kinds::is_secret(&entry.name, &entry.start());
            match top_folder(address, &entry.path).filter(|_| !is_alone) {
                Some((folder, value)) => {
                    folders.insert(folder);
                    flags.insert(("--assets", value));
                }
                None => drop(flags.insert(alone(address, &entry.path))),
            }
        }
        let is_asked = |entry: &Asset| self.by_address.values().any(|asked| asked.path == entry.path);
        let brought = |from: &Path| declared::list(&Mapping { from: from.to_owned(), to: None }, |_, _| ());
        let brought = folders.into_iter().flat_map(|folder| brought(folder).unwrap_or_default());
        let private = brought.filter(|entry| is_private(entry) && !is_asked(entry));
        let excluded: Vec<_> =
            private.map(|entry| glob::Pattern::escape(&ui::path(&entry.path).replace('\\', "/"))).collect();
        if !excluded.is_empty() {
            let users = self.site.excluded.iter().map(ToString::to_string);
            flags.extend(excluded.into_iter().chain(users).map(|pattern| ("--exclude", pattern)));
        }
        Some(with_users_assets(self.site, flags))
    }
}

/// The flags that publish one file, for a shell.
pub fn flags_for(site: &Folders, entry: &Asset) -> String {
    with_users_assets(site, BTreeSet::from([alone(&entry.name, &entry.path)]))
}

fn with_users_assets(site: &Folders, mut flags: BTreeSet<Flag>) -> String {
    flags.extend(site.listed.iter().map(|asset| ("--assets", asset.to_string())));
    for_shell(flags)
}

pub fn for_shell(flags: impl IntoIterator<Item = Flag>) -> String {
    let quoted = |(flag, value): Flag| {
        let is_plain = value.chars().all(|character| character.is_alphanumeric() || "._-=/".contains(character));
        if is_plain { format!("{flag} {value}") } else { format!("{flag} '{}'", value.replace('\'', r"'\''")) }
    };
    flags.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}

fn alone(address: &str, file: &Path) -> Flag {
    ("--assets", format!("{}={address}", ui::path(file)))
}

/// The folder that must be embedded for `file` to be at `address`, and the value of `--assets` that does so. `None` if
/// that is the whole project.
fn top_folder<'a>(address: &str, file: &'a Path) -> Option<(&'a Path, String)> {
    let (top, depth) = (address.split('/').next()?, address.matches('/').count());
    let folder = file.ancestors().nth(depth.max(1))?;
    let value = match depth {
        0 => format!("{}=.", ui::path(folder)),
        _ if folder.ends_with(top) => ui::path(folder),
        _ => format!("{}={top}", ui::path(folder)),
    };
    ["Cargo.toml", ".git", "index.html"].iter().all(|name| !folder.join(name).exists()).then_some((folder, value))
}

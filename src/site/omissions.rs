//! The project's files that a page does not hold, and the `--assets` that would add those that the game asks for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Entry;
use crate::support::ui;
use crate::web::address;

#[derive(Debug, Default)]
pub struct Omissions {
    /// Those that could be a game's: no source, secret or note, and none that was excluded.
    pub(super) left_out: Vec<Entry>,
    /// What was taken on evidence, under each of its addresses. Any `--assets` ends the search, so it must list these too.
    pub(super) found: Vec<Entry>,
    /// Secrets, notes and art sources, which a folder that is listed whole would publish.
    pub(super) withheld: Vec<PathBuf>,
    /// Whether it was the tool that chose the files, with no list from the user or the project.
    pub is_guess: bool,
}

impl Omissions {
    /// Whether a web server would have answered `asked`, and it was the tool's own choice to leave the file out.
    pub fn overlooks(&self, asked: &str) -> bool {
        self.is_guess && self.file_for(asked).is_some_and(|entry| entry.name.len() == asked.len())
    }

    /// The file of that path, or else the nearest whose path ends so: a build script may copy it beside the page.
    fn file_for(&self, asked: &str) -> Option<&Entry> {
        let ending = address::folded(&format!("/{asked}"));
        let fits = |entry: &&Entry| address::folded(&format!("/{}", entry.name)).ends_with(&ending);
        self.left_out.iter().filter(fits).min_by_key(|entry| entry.name.len())
    }

    /// The flags, with their values, under which the page holds these files too. `None` if the project has none of them.
    pub fn flags_for(&self, asked: &[String]) -> Option<BTreeSet<(&'static str, String)>> {
        let wanted = asked.iter().filter_map(|asked| Some(listing(asked, &self.file_for(asked)?.path)));
        let mut listed = Some(Vec::from_iter(wanted)).filter(|listed| !listed.is_empty())?;
        listed.extend(self.found.iter().map(|entry| listing(&entry.name, &entry.path)));
        let listed = BTreeSet::from_iter(listed);

        let withheld = self.withheld.iter().filter(|path| listed.iter().any(|(from, _)| path.starts_with(from)));
        let excluded = withheld.map(|path| ("--exclude", glob::Pattern::escape(&ui::path(path).replace('\\', "/"))));
        Some(excluded.chain(listed.iter().map(|(_, value)| ("--assets", value.clone()))).collect())
    }
}

/// What to embed, and the value of `--assets` that does so, for `file` to be at `address`. The rest of its top folder
/// comes too, since a game that wants one file of it may want the others.
fn listing<'a>(address: &str, file: &'a Path) -> (&'a Path, String) {
    let (top, depth) = (address.split('/').next().unwrap_or_default(), address.matches('/').count());
    let folder = file.ancestors().nth(depth.max(1)).unwrap_or(file);
    let is_project = ["Cargo.toml", ".git"].iter().any(|name| folder.join(name).exists());
    match depth {
        _ if is_project => (file, format!("{}={address}", ui::path(file))),
        0 => (folder, format!("{}=.", ui::path(folder))),
        _ if folder.ends_with(top) => (folder, ui::path(folder)),
        _ => (folder, format!("{}={top}", ui::path(folder))),
    }
}

//! The project's files that a page does not hold, and the flags that would add those that the game asks for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::candidates::{Reserve, holds_key, reserve};
use super::{Entry, assets};
use crate::plan::Asset;
use crate::support::{files, ui};
use crate::web::address;

/// A flag and its value.
pub type Flag = (&'static str, String);

#[derive(Debug, Default)]
pub struct Omissions {
    /// Those that the page does not hold, and that the user has not excluded.
    pub(super) left_out: Vec<Entry>,
    /// Where those lie that it does hold.
    pub(super) used: BTreeSet<PathBuf>,
    /// What was taken on evidence, under each of its addresses. Any `--assets` ends the search, so it must list these too.
    pub(super) found: Vec<Entry>,
    /// Whether it was the tool that chose the files, with no list from the user or the project.
    pub is_guess: bool,
    /// The user's own `--assets` and `--exclude`. A flag replaces its setting, so advice repeats them.
    pub in_force: Vec<Flag>,
}

impl Omissions {
    /// Whether the tool has left out, by its own choice, a file that may be the game's. A licence or a README is not.
    pub(super) fn may_overlook(&self) -> bool {
        let may_be_loaded = |entry: &Entry| match reserve(&entry.name) {
            Some(Reserve::Source) => false,
            Some(_) => entry.name.contains('/'),
            None => entry.name.contains(['/', '.']),
        };
        self.is_guess && self.left_out.iter().any(may_be_loaded)
    }

    /// Whether a web server would have answered `asked`, and the tool had no reason to leave the file out.
    pub fn overlooks(&self, asked: &str) -> bool {
        self.is_guess && self.file_for(asked).is_some_and(|entry| entry.name.len() == asked.len() && is_public(entry))
    }

    /// The file of that path, or else the nearest whose path ends so: a build script may copy it beside the page.
    fn file_for(&self, asked: &str) -> Option<&Entry> {
        let ending = address::folded(&format!("/{asked}"));
        let fits = |entry: &&Entry| address::folded(&format!("/{}", entry.name)).ends_with(&ending);
        self.left_out.iter().filter(fits).min_by_key(|entry| entry.name.len())
    }

    /// The first of these that was kept back as a secret, a note or a source, and the flag that would publish it alone.
    pub fn withheld(&self, asked: &[String]) -> Option<Flag> {
        let mut files = asked.iter().filter_map(|asked| Some((asked, self.file_for(asked)?)));
        files.find(|(_, entry)| !is_public(entry)).map(|(asked, entry)| alone(asked, &entry.path))
    }

    /// The flags under which the page holds these files too, and nothing private. `None` if the project has none of them.
    pub fn flags_for(&self, asked: &[String]) -> Option<BTreeSet<Flag>> {
        let wanted = asked.iter().filter_map(|asked| Some((asked, self.file_for(asked).filter(|own| is_public(own))?)));
        let wanted = Some(Vec::from_iter(wanted)).filter(|wanted| !wanted.is_empty())?;
        let files = wanted.into_iter().chain(self.found.iter().map(|entry| (&entry.name, entry)));
        let listed: BTreeSet<_> = files.map(|(address, entry)| with_folder(address, &entry.path)).collect();

        let left_out = self.left_out.iter().filter(|entry| listed.iter().any(|(from, _)| entry.path.starts_with(from)));
        let public = left_out.filter(|entry| is_public(entry)).map(|entry| &entry.path).chain(&self.used);
        let public: BTreeSet<_> = public.map(|path| files::real_path(path)).collect();
        let brought = |from: &Path| ui::quietly(|| assets::list(&Asset { from: from.to_owned(), to: None }));
        let brought = listed.iter().flat_map(|(from, _)| brought(from).unwrap_or_default());
        let private = brought.map(|(_, path)| path).filter(|path| !public.contains(path));
        let excluded = private.map(|path| ("--exclude", glob::Pattern::escape(&ui::path(&path).replace('\\', "/"))));
        Some(excluded.chain(listed.iter().map(|(_, flag)| flag.clone())).chain(self.in_force.iter().cloned()).collect())
    }
}

/// Whether a file would be taken if something named it, even as part of a folder.
fn is_public(entry: &Entry) -> bool {
    reserve(&entry.name).is_none() && !std::fs::read(&entry.path).is_ok_and(|bytes| holds_key(&bytes))
}

fn alone(address: &str, file: &Path) -> Flag {
    ("--assets", format!("{}={address}", ui::path(file)))
}

/// What to embed, and the flag that does so, for `file` to be at `address`. The rest of its top folder comes too, since
/// a game that wants one file of it may want the others.
fn with_folder<'a>(address: &str, file: &'a Path) -> (&'a Path, Flag) {
    let (top, depth) = (address.split('/').next().unwrap_or_default(), address.matches('/').count());
    let folder = file.ancestors().nth(depth.max(1)).unwrap_or(file);
    if ["Cargo.toml", ".git"].iter().any(|name| folder.join(name).exists()) {
        return (file, alone(address, file));
    }
    let value = match depth {
        0 => format!("{}=.", ui::path(folder)),
        _ if folder.ends_with(top) => ui::path(folder),
        _ => format!("{}={top}", ui::path(folder)),
    };
    (folder, ("--assets", value))
}

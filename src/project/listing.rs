//! The one listing of a project's files, which also knows those that git ignores.
//!
//! Only the project's own `.gitignore` files count, with or without `.git`. A user's global rules would make the same
//! checkout give different pages on different machines.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::support::{files, ui};
use crate::web::text;

/// The files that say how a project is built, in lower case.
pub const MANIFESTS: &str = "cargo.toml cargo.lock trunk.toml trunk.json rust-toolchain rust-toolchain.toml package.json \
                             package-lock.json pnpm-lock.yaml yarn.lock";
/// The walk ends here: the tool was run in a folder that is no project's.
const MOST_FILES: usize = 100_000;
const LARGEST_GITIGNORE: u64 = 10_000_000;
/// What tools write. Cargo also tags its target folder, whatever that is called.
const OUTPUT_FOLDERS: [&str; 4] = ["target", "node_modules", "dist", "pkg"];
/// What Windows leaves in folders, marked as hidden by an attribute that a copy loses.
const LITTER: [&str; 2] = ["thumbs.db", "desktop.ini"];

pub struct Listed {
    pub path: PathBuf,
    pub is_ignored: bool,
}

/// The files under `folder`, to a depth and in order of name. Hidden folders, build output, and links to folders
/// outside `project` are not entered. Hidden files and other links are listed: see [`is_hidden`] and [`stays_inside`].
pub fn list(folder: &Path, project: &[PathBuf], depth: Option<usize>) -> Vec<Listed> {
    let (folder, project) = (std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned()), project.to_vec());
    let mut walk = WalkBuilder::new(&folder);
    walk.standard_filters(false).follow_links(true).max_depth(depth).sort_by_file_name(Ord::cmp);
    walk.filter_entry(move |entry| {
        !entry.file_type().is_some_and(|kind| kind.is_dir())
            || (may_hold_sources(entry.path()) && (!entry.path_is_symlink() || stays_inside(entry.path(), &project)))
    });

    let (mut listed, mut rules) = (Vec::new(), vec![IgnoreRules::of_project(&folder)]);
    for entry in walk.build().flatten().filter(|entry| entry.depth() > 0) {
        rules.truncate(entry.depth());
        let around = &rules[rules.len() - 1];
        // A link stands for what it leads to.
        let leads_to_ignored = entry.path_is_symlink() && is_ignored(&files::real_path(entry.path()), &folder);
        match entry.file_type() {
            Some(kind) if kind.is_dir() => {
                let inside = around.inside(entry.path());
                rules.push(IgnoreRules { ignores_all: inside.ignores_all || leads_to_ignored, ..inside });
            }
            Some(kind) if kind.is_file() => {
                listed.push(Listed {
                    is_ignored: leads_to_ignored || around.ignores(entry.path(), false),
                    path: entry.into_path(),
                });
            }
            _ => {}
        }
        if listed.len() == MOST_FILES {
            ui::warn(format_args!(
                "{} is too large to search whole: name the game's files with --assets",
                ui::path(&folder)
            ));
            break;
        }
    }
    listed
}

/// Whether git ignores a file or a folder of the project in `folder`.
pub fn is_ignored(path: &Path, folder: &Path) -> bool {
    let folder = files::real_path(folder);
    let shared = folder.ancestors().find(|above| path.starts_with(above)).unwrap_or(&folder);
    let between: Vec<_> = path.ancestors().skip(1).take_while(|above| *above != shared).collect();
    let rules = between.iter().rev().fold(IgnoreRules::of_project(shared), |rules, inner| rules.inside(inner));
    rules.ignores(path, path.is_dir())
}

pub fn may_hold_sources(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    !name.starts_with('.') && !OUTPUT_FOLDERS.contains(&&*name) && !folder.join("CACHEDIR.TAG").exists()
}

/// Whether any part of a relative path is hidden.
pub fn is_hidden(path: &Path) -> bool {
    let mut parts = path.iter().map(|part| part.to_string_lossy().to_lowercase());
    parts.any(|part| part.starts_with('.') || LITTER.contains(&part.as_str()))
}

/// Whether a path leads, through its links, to something of the project's that is not hidden.
pub fn stays_inside(path: &Path, project: &[PathBuf]) -> bool {
    let real = files::real_path(path);
    project.iter().any(|folder| real.strip_prefix(files::real_path(folder)).is_ok_and(|within| !is_hidden(within)))
}

/// The rules that hold in one folder.
#[derive(Clone, Default)]
struct IgnoreRules {
    /// The nearest last.
    files: Vec<Rc<Gitignore>>,
    /// The folder is ignored itself, and then no rule can bring back what is in it.
    ignores_all: bool,
}

impl IgnoreRules {
    /// Rules from above that ignore the folder whole are not its own: it is a project inside another, or built output.
    fn of_project(folder: &Path) -> Self {
        let home = dirs::home_dir();
        let mut above: Vec<_> = folder.ancestors().collect();
        let repository = above.iter().position(|up| up.join(".git").exists()).map(|at| at + 1);
        let below_home = above.iter().position(|up| Some(*up) == home.as_deref());
        above.truncate(repository.into_iter().chain(below_home).min().unwrap_or(usize::MAX).max(1));
        above.iter().rev().fold(Self::default(), |rules, inner| {
            let inside = rules.inside(inner);
            if inside.ignores_all { Self::default().inside(inner) } else { inside }
        })
    }

    fn inside(&self, folder: &Path) -> Self {
        let mut inside = Self { files: self.files.clone(), ignores_all: self.ignores(folder, true) };
        if let Ok(lines) = text::read("the list", &folder.join(".gitignore"), LARGEST_GITIGNORE) {
            let mut builder = GitignoreBuilder::new(folder);
            // Git, too, passes over a line that is no pattern.
            lines.lines().for_each(|line| drop(builder.add_line(None, line)));
            inside.files.extend(builder.build().map(Rc::new));
        }
        inside
    }

    fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.files.iter().rev().map(|file| file.matched(path, is_folder));
        self.ignores_all || verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// The files that are listed under `start`, each with a `!` before it if it is ignored.
    fn listed(start: &str, written: &[(&str, &[u8])]) -> Vec<String> {
        let root = tempfile::tempdir().unwrap();
        for (name, bytes) in written {
            fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
            fs::write(root.path().join(name), bytes).unwrap();
        }
        let folder = root.path().join(start);
        let files = list(&folder, &[], None).into_iter().filter(|file| !file.path.ends_with(".gitignore"));
        let show = |file: Listed| {
            assert_eq!(is_ignored(&files::real_path(&file.path), &folder), file.is_ignored, "{:?}", file.path);
            let name = file.path.strip_prefix(&folder).unwrap().to_string_lossy().replace('\\', "/");
            if file.is_ignored { format!("!{name}") } else { name }
        };
        files.map(show).collect()
    }

    #[test]
    fn the_nearest_rule_decides_however_its_file_was_saved() {
        let written: [(&str, &[u8]); 9] = [
            (".gitignore", b"\xef\xbb\xbf*.json\r\n# caf\xe9\r\n/game/saves/\r\n"),
            ("game/.gitignore", b"!level.json\n!saves/keep.txt"),
            ("game/config.json", b""),
            ("game/level.json", b""),
            ("game/maps/saves/a.txt", b""),
            ("game/saves/keep.txt", b""),
            ("game/target/a.txt", b""),
            ("game/.cache/a.txt", b""),
            ("game/z.txt", b""),
        ];
        assert_eq!(
            listed("game", &written),
            ["!config.json", "level.json", "maps/saves/a.txt", "!saves/keep.txt", "z.txt"]
        );
    }

    #[test]
    fn rules_from_outside_the_project_do_not_count() {
        let files: [(&str, &[u8]); 3] = [("game/.gitignore", b"b.txt"), ("game/a.txt", b""), ("game/b.txt", b"")];
        let outer: [&[(&str, &[u8])]; 2] =
            [&[(".gitignore", b"*")], &[(".gitignore", b"a.txt"), ("game/.git/HEAD", b"")]];
        for outer in outer {
            assert_eq!(listed("game", &[outer, &files].concat()), ["a.txt", "!b.txt"]);
        }
    }
}

//! The web server that the user would have run: which file each path leads to.

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::assets;
use crate::plan::{Asset, listing};
use crate::support::error::{Error, Result};
use crate::support::{files, ui};
use crate::web::address;

/// How a file begins that Git LFS has not fetched.
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

/// Where a project's files lie.
#[derive(Clone, Debug, Default)]
pub struct Folders {
    /// The page's folder, which is the root of the site.
    pub root: PathBuf,
    /// Folders whose files authors copy beside their page, nearest first: the crate's, the workspace's, the repository's.
    pub others: Vec<PathBuf>,
    /// What earlier builds wrote where this one writes, which is never part of the site.
    pub outputs: Vec<PathBuf>,
    pub excluded: Vec<glob::Pattern>,
    /// When the project's build scripts have run. What was written then does not count as ignored.
    pub build_script_runs: Vec<RangeInclusive<SystemTime>>,
}

impl Folders {
    /// Each once, the page's first.
    pub(super) fn all(&self) -> Vec<PathBuf> {
        let mut all = vec![self.root.clone()];
        self.others.iter().for_each(|folder| all.extend((!all.contains(folder)).then(|| folder.clone())));
        all
    }
}

pub struct Site {
    pub folders: Folders,
    /// The folder that relative addresses in the page start from. It is empty, or ends in `/`.
    pub base: String,
    /// The folder of its host that the site was written to lie in, as `my-game/`.
    pub mount: Option<String>,
    /// The user's `--assets`. A flag replaces its setting, so advice that adds one repeats these.
    pub listed: Vec<Asset>,
    /// What the user or the project has put at an address, by that address.
    pub(super) declared: BTreeMap<String, Declared>,
}

pub(super) struct Declared {
    pub entry: Entry,
    /// Who declared it, in words.
    pub by: &'static str,
    /// It was named alone, perhaps only so that the page's markup finds it.
    pub is_single: bool,
}

/// A file of the site.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its path from the site's root.
    pub name: String,
    /// Where it lies, or would if it were not made by the build.
    pub path: PathBuf,
    /// Whether git ignores it. That is known only of those in [`Site::project_files`].
    pub is_ignored: bool,
    made: Option<Arc<[u8]>>,
}

impl Entry {
    pub fn on_disk(name: &str, path: PathBuf) -> Self {
        Self { name: name.to_owned(), path, is_ignored: false, made: None }
    }

    pub fn size(&self) -> u64 {
        self.made.as_ref().map_or_else(|| self.path.metadata().map_or(0, |facts| facts.len()), |made| made.len() as u64)
    }

    /// Enough of its start to tell what kind of file it is.
    pub(super) fn start(&self) -> Vec<u8> {
        let mut start = Vec::new();
        // A file that cannot be read is reported when it is embedded.
        let _ = std::fs::File::open(&self.path).and_then(|file| file.take(4_096).read_to_end(&mut start));
        start
    }

    pub fn read(&self, what: &str, limit: u64) -> Result<Vec<u8>> {
        let bytes =
            self.made.as_ref().map_or_else(|| files::read(what, &self.path, limit), |made| Ok(made.to_vec()))?;
        if bytes.starts_with(LFS_POINTER) {
            let message = format!("{} is a Git LFS pointer, not the file that it stands for", ui::path(&self.path));
            return Err(Error::input(message).help("run `git lfs pull`; in GitHub Actions, check out with `lfs: true`"));
        }
        Ok(bytes)
    }
}

impl Site {
    /// `base` is the `href` of the page's `<base>`, and `public_url` is where the project says that it is served.
    pub fn new(folders: Folders, base: Option<&str>, public_url: Option<&str>) -> Self {
        let folder = |text: &str| {
            address::path(text, "").map(|path| address::folder(&path).to_owned()).filter(|path| !path.is_empty())
        };
        let is_mount =
            |text: &&str| text.starts_with('/') && folder(text).is_some_and(|path| !folders.root.join(path).is_dir());
        let mount = public_url.filter(|url| url.starts_with('/')).or(base.filter(is_mount)).and_then(folder);
        let base = base.and_then(folder).unwrap_or_default();
        let base = base.strip_prefix(mount.as_deref().unwrap_or_default()).unwrap_or(&base).to_owned();
        Self { folders, base, mount, listed: Vec::new(), declared: BTreeMap::new() }
    }

    /// Puts files at their addresses. Two files at one address are a mistake, unless the address was taken before.
    pub fn declare(&mut self, declared: &[Asset], by: &'static str) -> Result<()> {
        let mut fresh: BTreeMap<String, Declared> = BTreeMap::new();
        for asset in declared {
            for (name, path) in assets::list(asset)? {
                if let Some(other) = fresh.get(&name).filter(|other| other.entry.path != path) {
                    let (first, second) = (ui::path(&other.entry.path), ui::path(&path));
                    return Err(Error::input(format!("{first} and {second} would both be embedded as {name}"))
                        .help("rename one of them"));
                }
                let is_single = asset.from.is_file() && fresh.get(&name).is_none_or(|other| other.is_single);
                fresh.insert(name.clone(), Declared { entry: Entry::on_disk(&name, path), by, is_single });
            }
        }
        fresh.append(&mut self.declared);
        self.declared = fresh;
        Ok(())
    }

    /// Puts at an address what is in no file.
    pub fn declare_made(&mut self, name: &str, bytes: &[u8], by: &'static str) {
        let entry = Entry { made: Some(bytes.into()), ..Entry::on_disk(name, self.place(name)) };
        self.declared.insert(name.to_owned(), Declared { entry, by, is_single: true });
    }

    /// The files under the site's folders, each by the path that it would have beside the page. The nearest folder wins.
    pub(super) fn project_files(&self) -> BTreeMap<String, Entry> {
        let (mut found, folders) = (BTreeMap::new(), self.folders.all());
        for folder in &folders {
            for file in listing::list(folder, &folders, None) {
                let within = file.path.strip_prefix(folder).ok();
                let parts: Option<Vec<_>> = within.into_iter().flatten().map(|part| part.to_str()).collect();
                let Some(name) = parts.map(|parts| parts.join("/")) else { continue };
                let is_ignored = file.is_ignored && !self.is_from_build_script(&file.path);
                found.entry(name.clone()).or_insert_with(|| Entry { is_ignored, ..Entry::on_disk(&name, file.path) });
            }
        }
        found
    }

    /// Whether git ignores a file that was found by its address.
    pub fn ignores(&self, file: &Path) -> bool {
        listing::is_ignored(&files::real_path(file), &self.folders.root) && !self.is_from_build_script(file)
    }

    /// On some systems a copy keeps the time of its original, and only the time of its making is its own.
    fn is_from_build_script(&self, file: &Path) -> bool {
        let runs = &self.folders.build_script_runs;
        let Some(facts) = (!runs.is_empty()).then(|| file.metadata().ok()).flatten() else { return false };
        let written = facts.modified().ok().max(facts.created().ok());
        written.is_some_and(|time| runs.iter().any(|run| run.contains(&time)))
    }

    /// The file at a path from the site's root.
    pub fn find(&self, path: &str) -> Option<Entry> {
        let own = self.unmounted(path);
        // A page for GitHub Pages begins its addresses with the name of its repository.
        let repository = self.folders.others.last().and_then(|folder| folder.file_name()?.to_str());
        let inside = repository.and_then(|name| own.strip_prefix(name)?.strip_prefix('/'));
        let in_repository = || Some(Entry { name: own.to_owned(), ..self.find_exactly(inside?)? });
        self.find_exactly(own).or_else(in_repository).or_else(|| self.find_in_other_case(own))
    }

    pub(super) fn unmounted<'a>(&self, path: &'a str) -> &'a str {
        self.mount.as_deref().and_then(|mount| path.strip_prefix(mount)).unwrap_or(path)
    }

    fn find_exactly(&self, path: &str) -> Option<Entry> {
        let name = address::within_root(path);
        let declared = self.declared.get(name).map(|declared| declared.entry.clone());
        declared.or_else(|| self.places(path).find(|place| place.is_file()).map(|place| Entry::on_disk(name, place)))
    }

    fn places<'a>(&'a self, path: &'a str) -> impl Iterator<Item = PathBuf> + 'a {
        let elsewhere = self.folders.others.iter().map(move |folder| folder.join(address::within_root(path)));
        [self.place(path)].into_iter().chain(elsewhere)
    }

    /// Where the file at a path would lie.
    pub fn place(&self, path: &str) -> PathBuf {
        tidy(&self.folders.root.join(path))
    }

    /// A page that was written on Windows or macOS works there in any letter case.
    fn find_in_other_case(&self, path: &str) -> Option<Entry> {
        let (name, wanted) = (address::within_root(path), address::folded(address::within_root(path)));
        let mut declared = self.declared.iter().filter(|(other, _)| address::folded(other) == wanted);
        let entry = match (declared.next(), declared.next()) {
            (Some((_, only)), None) => only.entry.clone(),
            _ => {
                let place = self.places(path).find_map(|place| respelled(&place).filter(|place| place.is_file()))?;
                let parts: Vec<_> = place.iter().map(|part| part.to_string_lossy()).collect();
                Entry::on_disk(&parts[parts.len() - name.split('/').count()..].join("/"), place.clone())
            }
        };
        warn_of_case(name, &entry);
        Some(entry)
    }

    /// The path from the site's root to a file that no address names.
    pub fn address_of(&self, file: &Path) -> String {
        let root = &self.folders.root;
        let (depth, common) =
            root.ancestors().enumerate().find(|(_, folder)| file.starts_with(folder)).unwrap_or((0, root));
        let parts: Vec<_> =
            file.strip_prefix(common).unwrap_or(file).iter().map(|part| part.to_string_lossy()).collect();
        "../".repeat(depth) + &parts.join("/")
    }

    /// Whether the user has asked for a file to stay out, or it is the build's own output.
    pub(super) fn leaves_out(&self, entry: &Entry) -> bool {
        self.excludes(entry) || self.folders.outputs.contains(&files::real_path(&entry.path))
    }

    pub(super) fn excludes(&self, entry: &Entry) -> bool {
        let shown = ui::path(&entry.path).replace('\\', "/");
        // As in .gitignore, a pattern may name a folder, and one without a slash holds at any depth.
        let matches = |pattern: &glob::Pattern, path: &str| {
            let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
            folders.chain([path]).chain(path.split('/')).any(|part| pattern.matches(part))
        };
        let is_excluded =
            |pattern| matches(pattern, &entry.name) || (Path::new(&shown).is_relative() && matches(pattern, &shown));
        self.folders.excluded.iter().any(is_excluded)
    }
}

pub(super) fn warn_of_case(asked: &str, entry: &Entry) {
    if asked != entry.name && asked.to_lowercase() == entry.name.to_lowercase() {
        let file = ui::path(&entry.path);
        ui::warn(format_args!(
            "{asked} is answered with {file}, whose letter case differs; most web servers would refuse it"
        ));
    }
}

/// The one path that exists and differs from `path` only in letter case or in the form of its accents.
fn respelled(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return Some(path.to_owned());
    }
    let wanted = address::folded(path.file_name()?.to_str()?);
    let listing = std::fs::read_dir(respelled(path.parent()?)?).ok()?;
    let mut same = listing.flatten().filter(|entry| address::folded(&entry.file_name().to_string_lossy()) == wanted);
    same.next().filter(|_| same.next().is_none()).map(|entry| entry.path())
}

/// Resolves `.` and `..` as a URL does, by the text alone.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => drop(tidied.pop()),
            other => tidied.push(other),
        }
    }
    tidied
}

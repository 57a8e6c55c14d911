//! Finds the site that a build has written, wherever that is, and takes it into a folder of ours.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use base64::Engine;
use memchr::memmem;
use walkdir::{DirEntry, WalkDir};

use super::wasm_pack::Written;
use crate::project::{listing, repository};
use crate::settings::Mapping;
use crate::support::error::{Error, Result};
use crate::support::files::{self, SetAside};
use crate::support::own_output::is_own_output;
use crate::support::{steps, ui};
use crate::web::address;

const MOST_ENTRIES: usize = 200_000;
/// A module lies beside its page, or as deep as `_app/immutable/assets/`.
const DEEPEST: usize = 4;

/// What a build has made.
pub struct Made {
    pub page: PathBuf,
    /// The folder that is the site as a whole, if there is one.
    pub site: Option<PathBuf>,
    /// Otherwise, the files that it has written for the page.
    pub files: Vec<Mapping>,
    /// Whether the game's module is among all that.
    pub has_module: bool,
    /// The name of a module with the glue's imports that stands in its place.
    pub(super) other_module: Option<String>,
}

/// The state of a project as its build starts.
pub struct Watching<'a> {
    package: &'a Path,
    repository: &'a Path,
    page: Option<PathBuf>,
    start: SystemTime,
    folders: BTreeSet<PathBuf>,
    /// A bundler empties its folder, or leaves old files in it. So those that it may build into are not there.
    aside: Vec<SetAside>,
}

fn walk(repository: &Path) -> impl Iterator<Item = DirEntry> {
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        name.starts_with('.') || name == "node_modules" || entry.path().join("CACHEDIR.TAG").exists()
    };
    let entries = WalkDir::new(repository).sort_by_file_name().into_iter();
    entries.filter_entry(move |entry| entry.depth() == 0 || !is_skipped(entry)).flatten().take(MOST_ENTRIES)
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    endings.contains(&&*address::extension(&path.to_string_lossy()))
}

/// The page of a folder: the one with the `source`'s name, else its index, else the first.
fn page_in(folder: &Path, source: Option<&Path>) -> Option<PathBuf> {
    let named = source.and_then(Path::file_name).map(|name| folder.join(name));
    let mut pages = named.into_iter().chain([folder.join("index.html")]).chain(repository::entries(folder));
    pages.find(|path| has_ending(path, &["html"]) && path.is_file() && !is_own_output(path))
}

/// Source maps, types, and compressed copies for a server to send.
fn is_for_other_readers(file: &Path) -> bool {
    let (name, plain) = (file.to_string_lossy(), file.with_extension(""));
    name.ends_with(".d.ts")
        || (has_ending(file, &["map", "gz", "br"])
            && plain.is_file()
            && has_ending(&plain, &["js", "mjs", "css", "html"]))
}

impl Written {
    /// Whether a file is the module, or holds it in base64. The mark stands there thrice, so one copy begins a group.
    fn is_in(&self, bytes: &[u8]) -> bool {
        let encoded = base64::engine::general_purpose::STANDARD.encode(&self.mark[..self.mark.len() / 3 * 3]);
        memmem::find(bytes, self.mark.as_bytes()).is_some() || memmem::find(bytes, encoded.as_bytes()).is_some()
    }
}

impl<'a> Watching<'a> {
    pub fn begin(package: &'a Path, repository: &'a Path, page: Option<&Path>, out: &Path) -> Result<Self> {
        let (page, ours) = (page.map(files::real_path), files::real_path(out).with_file_name(""));
        let is_ignored = |folder: &Path| listing::is_ignored(folder, repository);
        let is_old_output = |folder: &PathBuf| listing::may_hold_sources(folder) || folder.ends_with("dist");
        let old = repository::entries(package).into_iter().filter(is_old_output);
        let mut folders: BTreeSet<_> =
            old.filter(|folder| folder.join("index.html").is_file() && is_ignored(folder)).collect();
        folders.extend(
            Some(files::tidy(&ours))
                .filter(|ours| ours.starts_with(repository) && (ours.ends_with("dist") || is_ignored(ours))),
        );
        folders.retain(|folder| {
            !package.starts_with(folder) && page.as_ref().is_none_or(|page| !page.starts_with(folder))
        });
        let aside = folders.iter().map(|folder| SetAside::new(folder)).collect::<Result<_>>()?;
        let folders = walk(repository).filter(|entry| entry.file_type().is_dir()).map(DirEntry::into_path).collect();
        Ok(Self { package, repository, page, start: SystemTime::now() - steps::TICK, folders, aside })
    }

    fn is_fresh(&self, file: &Path) -> bool {
        file.metadata().and_then(|facts| facts.modified()).is_ok_and(|time| time >= self.start)
            || file.parent().is_some_and(|folder| !self.folders.contains(folder))
    }

    /// `written` are the packages that the build was given, and `ours` is the folder for its site.
    pub fn end(self, written: &[Written], ours: &Path) -> Result<Made> {
        let is_supplied = |file: &Path| written.iter().any(|own| files::real_path(&own.module) == file);
        let all: Vec<_> =
            walk(self.repository).filter(|own| own.file_type().is_file()).map(DirEntry::into_path).collect();
        let holds_game =
            |file: &Path| std::fs::read(file).is_ok_and(|bytes| written.iter().any(|own| own.is_in(&bytes)));
        let may_hold = |file: &&PathBuf| has_ending(file, &["wasm", "js", "mjs", "html"]) && !is_supplied(file);
        let holders: Vec<_> = all.iter().filter(may_hold).filter(|file| holds_game(file)).collect();

        // A bundler may leave a page alone that has not changed, so one above the module counts too.
        let above = |holder: &&PathBuf| {
            let mut folders = holder.ancestors().skip(1).take(DEEPEST).filter(|up| up.starts_with(self.repository));
            folders.find_map(|folder| page_in(folder, self.page.as_deref()))
        };
        let fresh = all.iter().filter(|file| has_ending(file, &["html"]) && self.is_fresh(file));
        let fresh = fresh.filter_map(|file| page_in(file.parent()?, self.page.as_deref()));
        let pages = holders.iter().filter_map(above).map(|page| (true, page)).chain(fresh.map(|page| (false, page)));
        let pages = pages.filter(|(_, page)| !self.package.starts_with(page.with_file_name("")));
        let page = pages.min_by_key(|(has_module, page)| (!self.is_fresh(page), !has_module, page.iter().count()));
        match page {
            Some((_, page)) => self.take_site(&page, &holders, written, ours),
            None => self.take_files(&all, &holders, ours),
        }
    }

    fn take_site(&self, page: &Path, holders: &[&PathBuf], written: &[Written], ours: &Path) -> Result<Made> {
        let folder = page.parent().unwrap_or(page);
        let is_fresh_module = |file: &Path| holders.iter().any(|own| *own == file);
        let mut has_module = holders.iter().any(|file| file.starts_with(folder));
        let (mut other_module, mut stale) = (None, Vec::new());
        files::copy(folder, ours, |within| listing::is_hidden(within) || is_for_other_readers(&folder.join(within)))?;
        for file in
            walk(folder).map(DirEntry::into_path).filter(|file| has_ending(file, &["wasm"]) && !is_fresh_module(file))
        {
            let copy = ours.join(file.strip_prefix(folder).unwrap_or(&file));
            let has_glue = std::fs::read(&file).is_ok_and(|bytes| memmem::find(&bytes, b"__wbindgen").is_some());
            match written.iter().find(|own| own.module.file_name() == file.file_name()) {
                // An older copy, as in `public/`, that a page may name.
                Some(own) if has_module => files::copy(&own.module, &copy, |_| false)?,
                Some(_) => {}
                None if has_glue && has_module && !self.is_fresh(&file) => stale.push(copy),
                None if has_glue && !has_module => {
                    other_module = file.file_name().map(|name| name.to_string_lossy().into_owned())
                }
                None => {}
            }
        }
        stale.iter().for_each(|file| drop(std::fs::remove_file(file)));
        has_module |= other_module.is_some();
        // A folder that the build has made would hold old files the next time.
        if !self.folders.contains(folder) {
            let _ = std::fs::remove_dir_all(folder);
        }
        let page = ours.join(page.file_name().unwrap_or_default());
        Ok(Made { page, site: Some(ours.to_owned()), files: Vec::new(), has_module, other_module })
    }

    /// For a build that writes only scripts, for a page that stays where it is.
    fn take_files(&self, all: &[PathBuf], holders: &[&PathBuf], ours: &Path) -> Result<Made> {
        let page = self.page.clone().or_else(|| page_in(self.package, None)).ok_or_else(|| {
            Error::build(format!("the build of {} wrote no page", ui::path(self.package)))
                .help("name the page that loads its scripts with --template FILE")
        })?;
        let root = page.with_file_name("");
        let is_made =
            |file: &&PathBuf| holders.contains(file) || self.aside.iter().any(|own| file.starts_with(own.folder()));
        let mut made = Vec::new();
        for file in all.iter().filter(is_made).filter(|file| !is_for_other_readers(file)) {
            let Ok(within) = file.strip_prefix(&root) else { continue };
            files::copy(file, &ours.join(within), |_| false)?;
            let parts: Vec<_> = within.iter().map(|part| part.to_string_lossy()).collect();
            made.push(Mapping { from: ours.join(within), to: Some(parts.join("/")) });
        }
        let has_module = holders.iter().any(|file| file.starts_with(&root));
        Ok(Made { page, site: None, files: made, has_module, other_module: None })
    }
}

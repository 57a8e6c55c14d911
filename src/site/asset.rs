//! One file of a site.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::support::error::{Error, Result};
use crate::support::{files, ui};

/// No browser is sure to load a page that holds more.
pub const LIMIT: u64 = 200_000_000;
/// How a file begins that Git LFS has not fetched.
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

#[derive(Clone, Debug)]
pub struct Asset {
    /// Its path from the site's root.
    pub name: String,
    /// Where it lies, or would if it were not made by the build.
    pub path: PathBuf,
    /// Whether git ignores it. That is known only of those that were searched for.
    pub is_ignored: bool,
    pub(super) made: Option<Arc<[u8]>>,
}

impl Asset {
    pub fn on_disk(name: &str, path: PathBuf) -> Self {
        Self { name: name.to_owned(), path, is_ignored: false, made: None }
    }

    pub fn with_bytes(self, bytes: &[u8]) -> Self {
        Self { made: Some(bytes.into()), ..self }
    }

    pub fn is_made(&self) -> bool {
        self.made.is_some()
    }

    pub fn size(&self) -> u64 {
        self.made.as_ref().map_or_else(|| self.path.metadata().map_or(0, |facts| facts.len()), |made| made.len() as u64)
    }

    /// By its address or its path. As in .gitignore, a pattern may name a folder, and one without a slash holds at any depth.
    pub fn matches(&self, patterns: &[glob::Pattern]) -> bool {
        let shown = ui::path(&self.path).replace('\\', "/");
        let matches = |pattern: &glob::Pattern, path: &str| {
            let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
            folders.chain([path]).chain(path.split('/')).any(|part| pattern.matches(part))
        };
        patterns.iter().any(|own| matches(own, &self.name) || (Path::new(&shown).is_relative() && matches(own, &shown)))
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

    /// Warns if it was asked for in another letter case.
    pub(super) fn warn_of_case(&self, asked: &str) {
        if asked != self.name && asked.to_lowercase() == self.name.to_lowercase() {
            let file = ui::path(&self.path);
            ui::warn(format_args!(
                "{asked} is answered with {file}, whose letter case differs; most web servers would refuse it"
            ));
        }
    }
}

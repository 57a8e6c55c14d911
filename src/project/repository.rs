//! The folder that holds a whole project, and the pages and crates in it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::listing;
use crate::support::{files, own_output};
use crate::web::html;

/// A repository may be a whole home folder, so the search ends at these.
const MOST_ENTRIES: usize = 50_000;
const MOST_PAGES: usize = 300;
const DEEPEST: usize = 6;
const PAGE_LIMIT: u64 = 4_000_000;
const INDEX_PAGES: [&str; 2] = ["index.html", "index.html.tera"];

/// What Trunk, rustdoc and mdBook leave in the pages that they write.
const MARKS_OF_OUTPUT: [&str; 3] =
    ["CustomEvent(\"TrunkApplicationStarted\"", "content=\"rustdoc\"", "generated using mdBook"];

/// A page that someone wrote.
pub struct HtmlFile {
    pub path: PathBuf,
    pub text: String,
}

#[derive(Default)]
pub struct Search {
    /// The nearest first.
    pub pages: Vec<HtmlFile>,
    pub manifests: Vec<PathBuf>,
}

/// The nearest folder with `.git`, from `folder` upwards.
pub fn root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|up| up.join(".git").exists())
}

/// The page that stands for a folder: its `index.html`, or the template for one. It may not exist.
pub fn index_page(folder: &Path) -> PathBuf {
    let [plain, template] = INDEX_PAGES.map(|name| folder.join(name));
    if template.is_file() && (!plain.is_file() || own_output::is_own_output(&plain)) { template } else { plain }
}

pub fn is_index(page: &Path) -> bool {
    INDEX_PAGES.iter().any(|name| page.ends_with(name))
}

/// What a folder holds, in order of name.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_ENTRIES);
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub fn read_page(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| files::read("the page", path, PAGE_LIMIT).ok())??;
    Some(html::decode(&bytes).into_owned())
}

impl HtmlFile {
    /// `None` for what is no page, or is a program's output.
    pub fn read(path: PathBuf) -> Option<Self> {
        let text = is_page(&path).then(|| read_page(&path))??;
        let is_output =
            own_output::is_built_page(text.as_bytes()) || MARKS_OF_OUTPUT.iter().any(|mark| text.contains(mark));
        (!is_output).then_some(Self { path, text })
    }
}

impl Search {
    /// What lies under `start`, then under each folder above it as far as `repository`, and is not ignored.
    pub fn of(start: &Path, repository: &Path) -> Self {
        let tops = BTreeSet::from([start, repository]);
        let mut paths = BTreeSet::new();
        for top in tops.into_iter().filter(|top| start.starts_with(top)) {
            let listed = listing::list(top, &[], Some(DEEPEST)).into_iter().filter(|file| !file.is_ignored);
            let wanted = listed.map(|file| file.path).filter(|path| is_page(path) || path.ends_with("Cargo.toml"));
            paths.extend(wanted.filter(|path| !is_someone_elses(path, start)));
        }
        let mut paths = Vec::from_iter(paths);
        paths.sort_by_key(|path| (start.ancestors().position(|up| path.starts_with(up)), path.components().count()));
        let (pages, manifests): (Vec<_>, _) = paths.into_iter().partition(|path| is_page(path));
        Self { pages: pages.into_iter().take(MOST_PAGES).filter_map(HtmlFile::read).collect(), manifests }
    }
}

fn is_page(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    [".html", ".htm"].iter().any(|ending| name.trim_end_matches(".tera").ends_with(ending))
}

/// Whether a file lies in vendored code or in another repository's checkout, apart from the project in `start`.
fn is_someone_elses(path: &Path, start: &Path) -> bool {
    let mut folders = path.ancestors().skip(1).take_while(|folder| !start.starts_with(folder));
    folders.any(|folder| folder.ends_with("vendor") || folder.join(".git").exists())
}

//! What a project written for Trunk says about cargo: the package, the target, the features and the profile.

mod settings;

use std::path::{Path, PathBuf};

use super::Features;
use super::repository::{self, Page};
use super::target::Wanted;
use super::workspace::same_file;
use crate::support::{files, ui};
use crate::web::html::{Document, Element, Syntax};
pub use settings::TrunkSettings;

/// A page that is Trunk's.
pub(super) struct TrunkProject {
    pub page: PathBuf,
    pub settings: TrunkSettings,
    /// The game's `<link data-trunk rel="rust">`. A page without one gets an empty one, which means the same.
    tag: Element,
}

/// Whether Trunk would act on an element.
pub fn is_tag(element: &Element) -> bool {
    match element.name.as_str() {
        "link" | "script" => element.get("data-trunk").is_some(),
        "base" => element.get("data-trunk-public-url").is_some(),
        _ => false,
    }
}

pub fn is_rust_tag(element: &Element) -> bool {
    is_tag(element) && element.name == "link" && element.has_word("rel", "rust")
}

/// The file that a tag names. To Trunk it is a path from the page's folder, even after a leading slash.
pub fn locate(page: &Path, written: &str) -> PathBuf {
    let beside = |name: &str| page.with_file_name("").join(name.trim().trim_start_matches('/'));
    let address = written.split(['?', '#']).next().unwrap_or_default();
    let decoded = beside(&percent_encoding::percent_decode_str(address).decode_utf8_lossy());
    if !beside(written).exists() && decoded.exists() { decoded } else { beside(written) }
}

impl TrunkProject {
    pub fn of(page: &Path, text: &str) -> Option<Self> {
        let settings = TrunkSettings::around(Some(page));
        let document = text.contains("data-trunk").then(|| Document::parse(text, Syntax::Html).ok()).flatten();
        let tags: Vec<_> = document.into_iter().flat_map(|document| document.elements).filter(is_tag).collect();
        if tags.is_empty() && !settings.names(page) {
            return None;
        }
        let tag = tags.into_iter().find(|tag| is_rust_tag(tag) && tag.get("data-type") != Some("worker"));
        Some(Self { page: page.to_owned(), settings, tag: tag.unwrap_or_default() })
    }

    pub fn read(page: &Path) -> Option<Self> {
        Self::of(&std::path::absolute(page).ok()?, &repository::read_page(page)?)
    }

    /// What `trunk build` would build in `folder`.
    pub fn in_folder(folder: &Path) -> Option<Self> {
        let target = TrunkSettings::read(folder).and_then(|settings| settings.target);
        Self::read(&target.unwrap_or_else(|| repository::index_page(folder)))
    }

    /// The page that Trunk builds the package of `manifest` from, unless a page of another kind comes before it.
    pub fn find(
        manifest: &Path,
        repository: &Path,
        plain_pages: &[PathBuf],
        pages: &dyn Fn() -> Vec<Page>,
        wanted: &Wanted,
    ) -> Option<Self> {
        let folder = manifest.parent()?;
        for up in folder.ancestors().take_while(|up| *up == folder || up.starts_with(repository)) {
            let Some(settings) = TrunkSettings::read(up) else { continue };
            match settings.target.as_deref().and_then(Self::read) {
                Some(trunk) if trunk.builds(manifest) || (up == folder && !trunk.manifest().is_file()) => {
                    return Some(Self { settings, ..trunk });
                }
                None if up == folder => {
                    let (file, target) = (ui::path(&settings.file?), ui::path(&settings.target?));
                    settings.warnings.iter().for_each(ui::warn);
                    ui::warn(format_args!("{file} is passed over: its page, {target}, could not be read"));
                }
                _ => {}
            }
        }
        if let Some(page) = plain_pages.iter().find(|page| Page::read(page.to_path_buf()).is_some()) {
            return Self::read(page);
        }
        let projects = pages().into_iter().filter_map(|page| Self::of(&page.path, &page.text));
        projects.filter(|trunk| trunk.builds(manifest)).find(|trunk| {
            let own = trunk.wanted();
            (wanted.bin.is_none() || own.bin.is_none() || own.bin == wanted.bin)
                && (wanted.example.is_none() || own.example == wanted.example)
        })
    }

    pub fn manifest(&self) -> PathBuf {
        let path = locate(&self.page, self.tag.get("href").unwrap_or_default());
        files::real_path(&if path.ends_with("Cargo.toml") { path } else { path.join("Cargo.toml") })
    }

    pub fn builds(&self, manifest: &Path) -> bool {
        same_file(self.manifest(), manifest)
    }

    pub fn wanted(&self) -> Wanted {
        let get = |name| self.tag.get(name).map(String::from);
        Wanted { bin: get("data-bin"), example: self.settings.example.clone(), either: get("data-target-name") }
    }

    /// A tag that says anything about features replaces all that the settings say.
    pub fn features(&self) -> Features {
        let own = Features {
            named: self.tag.get("data-cargo-features").map(String::from).into_iter().collect(),
            no_default: self.tag.get("data-cargo-no-default-features").is_some(),
            all: self.tag.get("data-cargo-all-features").is_some(),
        };
        if own == Features::default() { self.settings.features.clone() } else { own }
    }

    pub fn profile(&self) -> Option<&str> {
        let own = self.tag.get("data-cargo-profile-release").or(self.tag.get("data-cargo-profile"));
        own.or(self.settings.profile.as_deref()).filter(|name| !name.is_empty())
    }
}

/// Whether Trunk, run in the folder above `dist`, would build into it.
pub fn builds_into(dist: &Path) -> bool {
    let project = dist.parent().and_then(TrunkProject::in_folder);
    project.is_some_and(|project| project.settings.dist.is_none_or(|own| same_file(own, dist)))
}

//! What a project written for Trunk says about cargo: the package, the target, the features and the profile.

use std::path::{Path, PathBuf};

use super::settings::TrunkSettings;
use crate::project::repository::{self, HtmlFile};
use crate::project::source::{Features, Wanted};
use crate::project::workspace::same_file;
use crate::support::{files, ui};
use crate::web::html::{Document, Element, Syntax};

/// A page that is Trunk's.
#[derive(Clone)]
pub struct TrunkPage {
    pub path: PathBuf,
    pub settings: TrunkSettings,
    /// A page that has no Rust tag for its game gets an empty one, which means the same.
    pub game: RustTag,
    pub workers: Vec<RustTag>,
}

/// A `<link data-trunk rel="rust">`.
#[derive(Clone)]
pub struct RustTag {
    pub manifest: PathBuf,
    pub wanted: Wanted,
    pub features: Features,
    pub profile: Option<String>,
    pub locked: bool,
    pub offline: bool,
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

pub fn is_worker(tag: &Element) -> bool {
    tag.get("data-type") == Some("worker")
}

/// The file that a tag names. To Trunk it is a path from the page's folder, even after a leading slash.
pub fn locate(page: &Path, written: &str) -> PathBuf {
    let beside = |name: &str| page.with_file_name("").join(name.trim().trim_start_matches('/'));
    let address = written.split(['?', '#']).next().unwrap_or_default();
    let decoded = beside(&percent_encoding::percent_decode_str(address).decode_utf8_lossy());
    if !beside(written).exists() && decoded.exists() { decoded } else { beside(written) }
}

impl RustTag {
    fn read(tag: &Element, page: &Path, settings: &TrunkSettings) -> Self {
        let get = |name| tag.get(name).map(String::from);
        let path = locate(page, tag.get("href").unwrap_or_default());
        let features = Features {
            named: get("data-cargo-features").into_iter().collect(),
            no_default: tag.get("data-cargo-no-default-features").is_some(),
            all: tag.get("data-cargo-all-features").is_some(),
        };
        let profile = get("data-cargo-profile-release").or(get("data-cargo-profile")).or(settings.profile.clone());
        Self {
            manifest: files::real_path(&if path.ends_with("Cargo.toml") { path } else { path.join("Cargo.toml") }),
            wanted: Wanted { bin: get("data-bin"), example: settings.example.clone(), either: get("data-target-name") },
            // A tag that says anything about features replaces all that the settings say.
            features: if features == Features::default() { settings.features.clone() } else { features },
            profile: profile.filter(|name| !name.is_empty()),
            locked: settings.locked,
            offline: settings.offline,
        }
    }
}

impl TrunkPage {
    pub fn of(page: &Path, text: &str) -> Option<Self> {
        let settings = TrunkSettings::around(page);
        let document = text.contains("data-trunk").then(|| Document::parse(text, Syntax::Html).ok()).flatten();
        let tags: Vec<_> = document.into_iter().flat_map(|document| document.elements).filter(is_tag).collect();
        (!tags.is_empty() || settings.names(page)).then(|| Self::with_settings(page, tags, settings))
    }

    fn with_settings(page: &Path, tags: Vec<Element>, settings: TrunkSettings) -> Self {
        let (workers, games): (Vec<_>, Vec<_>) = tags.into_iter().filter(is_rust_tag).partition(is_worker);
        let game = RustTag::read(games.first().unwrap_or(&Element::default()), page, &settings);
        let workers = workers.iter().map(|tag| RustTag::read(tag, page, &settings)).collect();
        Self { path: page.to_owned(), settings, game, workers }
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
        pages: &[HtmlFile],
        wanted: &Wanted,
    ) -> Option<Self> {
        let folder = manifest.parent()?;
        for up in folder.ancestors().take_while(|up| *up == folder || up.starts_with(repository)) {
            let Some(settings) = TrunkSettings::read(up) else { continue };
            let document = settings.target.as_deref().and_then(repository::read_page);
            let document = document.and_then(|text| Document::parse(&text, Syntax::Html).ok());
            let page = settings.target.as_deref().zip(document);
            match page.map(|(page, document)| Self::with_settings(page, document.elements, settings.clone())) {
                Some(trunk) if trunk.builds(manifest) || (up == folder && !trunk.game.manifest.is_file()) => {
                    return Some(trunk);
                }
                None if up == folder => {
                    let (file, target) = (ui::path(&settings.file?), ui::path(&settings.target?));
                    settings.warnings.iter().for_each(ui::warn);
                    ui::warn(format_args!("{file} is passed over: its page, {target}, could not be read"));
                }
                _ => {}
            }
        }
        if let Some(page) = plain_pages.iter().cloned().find_map(HtmlFile::read) {
            return Self::of(&page.path, &page.text);
        }
        let others = pages.iter().filter_map(|page| Self::of(&page.path, &page.text));
        others.filter(|trunk| trunk.builds(manifest)).find(|trunk| {
            let own = &trunk.game.wanted;
            (wanted.bin.is_none() || own.bin.is_none() || own.bin == wanted.bin)
                && (wanted.example.is_none() || own.example == wanted.example)
        })
    }

    pub fn builds(&self, manifest: &Path) -> bool {
        same_file(&self.game.manifest, manifest)
    }

    /// Where Trunk runs, and so runs cargo: beside its settings, or else beside the page.
    pub fn folder(&self) -> &Path {
        self.settings.file.as_ref().unwrap_or(&self.path).parent().unwrap_or(&self.path)
    }
}

/// Whether Trunk, run in the folder above `dist`, would build into it.
pub fn builds_into(dist: &Path) -> bool {
    let project = dist.parent().and_then(TrunkPage::in_folder);
    project.is_some_and(|project| project.settings.dist.is_none_or(|own| same_file(own, dist)))
}

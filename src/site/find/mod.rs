//! Finds the page that a game runs in.

mod evidence;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::plan::repository::{self, Contents, Page};
use crate::plan::{Bundled, Crate, TrunkSettings};
use crate::support::error::{Doing, Result};
use crate::support::own_output::is_own_output;
use crate::support::{files, ui};
use evidence::{Evidence, plain};

/// What a build script calls a module when it does not use the crate's name.
const ANY_GAMES_NAMES: [&str; 9] = ["", "game", "index", "main", "app", "wasm", "out", "bundle", "web"];

pub struct PageSearch<'a> {
    /// `None` for a module that is built already.
    pub game: Option<&'a Crate>,
    pub template: Option<&'a Path>,
    pub trunk: &'a TrunkSettings,
    pub discovers: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// By `--template`.
    Named,
    /// It lies where Trunk, the Bevy CLI or this tool looks for one.
    Declared,
    /// It names the game's module or glue.
    Found,
}

#[derive(Clone, Debug)]
pub struct FoundPage {
    /// Absolute.
    pub path: PathBuf,
    /// A few words, to follow "Using PATH as the page: ".
    pub reason: String,
    pub standing: Standing,
    /// The script that a bundler starts from, where that is what imports the game and no tag of the page leads to it.
    pub entry: Option<PathBuf>,
    is_discovered: bool,
}

impl FoundPage {
    /// Whether `--no-discover` would not take it: it is neither named, nor the `index.html` beside `Cargo.toml`.
    pub fn is_new(&self) -> bool {
        self.is_discovered
    }
}

/// Every page that could be the game's, the best first.
pub fn pages(search: &PageSearch) -> Result<Vec<FoundPage>> {
    if let Some(path) = search.template {
        let (path, reason) = (std::path::absolute(path).reading("the path", path)?, "--template names it".to_owned());
        return Ok(vec![FoundPage { path, reason, standing: Standing::Named, entry: None, is_discovered: false }]);
    }
    let Some(game) = search.game.filter(|game| !game.uses_kit) else { return Ok(Vec::new()) };
    let beside = repository::index_page(game.folder());
    let page = |path: &Path, standing, reason: &str| {
        let is_discovered = files::real_path(path) != files::real_path(&beside);
        FoundPage { path: path.to_owned(), reason: reason.to_owned(), standing, entry: None, is_discovered }
    };

    let mut pages = Vec::new();
    if let Some(path) = game.trunk_page.as_deref().filter(|path| search.trunk.names(path)) {
        pages.push(page(path, Standing::Declared, "it is Trunk's target"));
    }
    if beside.is_file() && !is_own_output(&beside) {
        pages.push(page(&beside, Standing::Declared, "it lies beside Cargo.toml"));
    }
    if search.discovers {
        let bevys = [game.folder(), &game.root].map(|folder| repository::index_page(&folder.join("web")));
        let bevys = bevys.into_iter().filter(|_| game.is_bevy).filter_map(Page::read);
        pages.extend(bevys.map(|own| page(&own.path, Standing::Declared, "the Bevy CLI looks for it there")));
        pages.extend(game.trunk_page.iter().map(|path| page(path, Standing::Found, "Trunk builds this crate from it")));
        let found = on_evidence(game, search.trunk.dist.as_deref()).into_iter();
        pages.extend(
            found.map(|found| FoundPage { entry: found.entry, ..page(&found.path, Standing::Found, &found.reason) }),
        );
    }
    let mut seen = BTreeSet::new();
    pages.retain(|page| (search.discovers || !page.is_new()) && seen.insert(files::real_path(&page.path)));
    Ok(pages)
}

/// Fills in the one placeholder that the Bevy CLI knows. This must come before Tera, whose braces it shares.
pub fn with_bevy_entrypoint(html: &str, module_name: &str) -> String {
    html.replace("{% entrypoint %}", &format!("./build/{module_name}"))
}

struct Candidate {
    path: PathBuf,
    reason: String,
    entry: Option<PathBuf>,
    /// What it calls the module, where that is not the crate's name for it.
    alias: Option<String>,
}

/// Pages that use the game's own name, and after them those that load a module which can be no other crate's.
fn on_evidence(game: &Crate, trunks_output: Option<&Path>) -> Vec<Candidate> {
    let mut contents = Contents::of(game.folder(), &game.repository);
    // With no git to say where the project ends, a page right above it may still be its own.
    if let Some(above) = game.repository.parent().filter(|_| repository::root(&game.repository).is_none()) {
        let inside = format!("{}/", game.repository.file_name().unwrap_or_default().to_string_lossy());
        let pages = repository::entries(above).into_iter().filter_map(Page::read);
        contents.pages.extend(pages.filter(|page| page.text.contains(&inside)));
    }
    let output = trunks_output.filter(|dist| !game.manifest.starts_with(dist));
    contents.pages.retain(|page| output.is_none_or(|dist| !page.path.starts_with(dist)));
    // Of two pages in a folder, a server shows this one.
    let folders: Vec<_> = contents.pages.iter().map(|page| page.path.with_file_name("")).collect();
    contents.pages.sort_by_cached_key(|page| {
        (folders.iter().position(|folder| Some(&**folder) == page.path.parent()), !repository::is_index(&page.path))
    });

    let neighbours = Neighbours::new(game, &contents.manifests);
    let mut candidates: Vec<_> = contents.pages.iter().filter_map(|page| neighbours.judge(page)).collect();
    let bundled: Vec<_> = candidates.extract_if(.., |page| Bundled::read(&page.path).is_some()).collect();
    if let Some(path) = bundled.first().filter(|_| candidates.is_empty()).map(|page| ui::path(&page.path)) {
        ui::warn(format_args!("{path} is a bundler's output, and is passed over; to pack it, pass --template {path}"));
    }
    // Pages for several modules with names of their own are a gallery, and none of them is this game's.
    let is_particular = |alias: &&String| !ANY_GAMES_NAMES.contains(&alias.as_str());
    let aliases: BTreeSet<_> = candidates.iter().filter_map(|page| page.alias.as_ref().filter(is_particular)).collect();
    if aliases.len() > 1 {
        candidates.retain(|page| page.alias.as_ref().filter(is_particular).is_none());
    }
    candidates.sort_by_key(|page| page.alias.is_some());
    candidates
}

/// The game, among the repository's other crates.
struct Neighbours<'a> {
    game: &'a Crate,
    own_names: Vec<String>,
    other_names: Vec<String>,
    /// The folder and the name of each other package.
    packages: Vec<(&'a Path, String)>,
}

impl<'a> Neighbours<'a> {
    fn new(game: &'a Crate, manifests: &'a [PathBuf]) -> Self {
        let package = |manifest: &'a PathBuf| {
            let table: toml::Table = toml::from_str(&std::fs::read_to_string(manifest).ok()?).ok()?;
            Some((manifest.parent()?, plain(table.get("package")?.get("name")?.as_str()?)))
        };
        let packages: Vec<_> = manifests.iter().filter(|path| **path != game.manifest).filter_map(package).collect();
        let mut own_names = vec![plain(&game.module_name), plain(&game.name)];
        own_names.extend(game.fallback.iter().map(|(_, name)| plain(name)));
        let mut other_names: Vec<_> = game.other_modules.iter().map(|name| plain(name)).collect();
        other_names.extend(packages.iter().map(|(_, name)| name.clone()));
        Self { game, own_names, other_names, packages }
    }

    fn judge(&self, page: &Page) -> Option<Candidate> {
        let Evidence { mentions, is_output } = Evidence::gather(page, &self.own_names);
        // The package that the page lies in, unless the game lies in it too.
        let home = self
            .packages
            .iter()
            .find(|(folder, _)| page.path.starts_with(folder) && !self.game.manifest.starts_with(folder));
        if is_output || home.is_some_and(|(_, name)| self.own_names.contains(name)) {
            return None;
        }
        let own = mentions.iter().find(|mention| self.own_names.contains(&mention.module));
        let may_be_renamed = home.is_none()
            && self.game.kind != crate::plan::TargetKind::Example
            && !mentions.iter().any(|mention| self.other_names.contains(&mention.module));
        let mention = own.or(mentions.first().filter(|_| may_be_renamed))?;
        let subject = mention.script.as_deref().map_or_else(|| "it".to_owned(), ui::path);
        Some(Candidate {
            path: page.path.clone(),
            reason: format!("{subject} names {}", ui::excerpt(&mention.written)),
            entry: mention.entry.clone(),
            alias: own.is_none().then(|| mention.module.clone()),
        })
    }
}

#[cfg(test)]
mod tests;

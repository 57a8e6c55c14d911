//! Finds the page that a game runs in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::bundled::Bundled;
use super::mentions::{Mentions, plain};
use super::repository::{self, HtmlFile, Search};
use super::source::{Crate, TargetKind};
use crate::support::ui;

/// What a build script calls a module when it does not use the crate's name.
const ANY_GAMES_NAMES: [&str; 9] = ["", "game", "index", "main", "app", "wasm", "out", "bundle", "web"];

#[derive(Clone, Debug)]
pub struct FoundPage {
    /// Absolute.
    pub path: PathBuf,
    /// A few words, to follow "Using PATH as the page: ". A page that the user named has none.
    pub reason: Option<String>,
    /// Nothing says that it is the page. It only names the game's module or glue.
    pub is_a_guess: bool,
}

/// The modules of a repository, by their [`plain`] names.
pub struct ModuleNames {
    pub of_game: Vec<String>,
    /// Each other module, with the manifest of its package.
    pub others: Vec<(String, PathBuf)>,
}

impl ModuleNames {
    pub fn all(&self) -> Vec<String> {
        self.of_game.iter().chain(self.others.iter().map(|(name, _)| name)).cloned().collect()
    }

    /// Adds the packages of other workspaces, which are known only by their manifests.
    pub fn add_packages(&mut self, manifests: &[PathBuf]) {
        for manifest in manifests {
            let table = super::cargo_config::read_toml(manifest);
            let name = table.and_then(|table| Some(plain(table.get("package")?.get("name")?.as_str()?)));
            self.others.extend(name.map(|name| (name, manifest.clone())));
        }
    }
}

/// Pages that use the game's own name, and after them those that load a module which can be no other crate's.
pub fn naming_the_game(game: &Crate, repository: &Path, search: &Search, names: &ModuleNames) -> Vec<FoundPage> {
    // With no git to say where the project ends, a page right above it may still be its own.
    let above = repository.parent().filter(|_| repository::root(repository).is_none()).map(repository::entries);
    let inside = format!("{}/", repository.file_name().unwrap_or_default().to_string_lossy());
    let above = above.into_iter().flatten().filter_map(HtmlFile::read).filter(|page| page.text.contains(&inside));
    let above: Vec<_> = above.collect();

    // Of two pages in a folder, a server shows the index.
    let mut pages: Vec<_> = search.pages.iter().chain(&above).collect();
    let folders: Vec<_> = pages.iter().map(|page| page.path.parent()).collect();
    pages.sort_by_cached_key(|page| {
        (folders.iter().position(|folder| *folder == page.path.parent()), !repository::is_index(&page.path))
    });

    let mut found: Vec<_> = pages.into_iter().filter_map(|page| as_games_page(page, game, names)).collect();
    let bundled: Vec<_> = found.extract_if(.., |(page, _)| Bundled::read(&page.path).is_some()).collect();
    if let Some((page, _)) = bundled.first().filter(|_| found.is_empty()) {
        let (path, folder) = (ui::path(&page.path), ui::path(page.path.parent().unwrap_or(&page.path)));
        ui::warn(format_args!(
            "{path} is a bundler's output, and is passed over; to pack it, run `stickfight-build pack {folder}`"
        ));
    }
    // Pages for several modules with names of their own are a gallery, and none of them is this game's.
    let is_particular = |alias: &&String| !ANY_GAMES_NAMES.contains(&alias.as_str());
    let aliases: BTreeSet<_> = found.iter().filter_map(|(_, alias)| alias.as_ref().filter(is_particular)).collect();
    if aliases.len() > 1 {
        found.retain(|(_, alias)| alias.as_ref().filter(is_particular).is_none());
    }
    found.sort_by_key(|(_, alias)| alias.is_some());
    found.into_iter().map(|(page, _)| page).collect()
}

/// Also returns what the page calls the module, where that is not the crate's name for it.
fn as_games_page(page: &HtmlFile, game: &Crate, names: &ModuleNames) -> Option<(FoundPage, Option<String>)> {
    let mentions = Mentions::of(page, &names.of_game);
    // The other package that the page lies in, unless the game lies in it too.
    let home = names.others.iter().find(|(_, manifest)| {
        manifest.parent().is_some_and(|folder| page.path.starts_with(folder) && !game.manifest.starts_with(folder))
    });
    if mentions.are_hashed() || home.is_some_and(|(name, _)| names.of_game.contains(name)) {
        return None;
    }
    let own = mentions.list.iter().find(|mention| names.of_game.contains(&mention.module));
    let may_be_renamed =
        home.is_none() && game.kind != TargetKind::Example && !names.others.iter().any(|(name, _)| mentions.name(name));
    let mention = own.or(mentions.list.first().filter(|_| may_be_renamed))?;
    let subject = mention.script.as_deref().map_or_else(|| "it".to_owned(), ui::path);
    let reason = Some(format!("{subject} names {}", ui::excerpt(&mention.written)));
    Some((
        FoundPage { path: page.path.clone(), reason, is_a_guess: true },
        own.is_none().then(|| mention.module.clone()),
    ))
}

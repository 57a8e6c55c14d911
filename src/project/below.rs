//! Finds the game in a folder that has no `Cargo.toml` of its own, nor one above it.

use std::path::{Path, PathBuf};

use cargo_metadata::Metadata;

use super::package::{self, Member};
use super::repository::{self, HtmlFile, Search};
use super::workspace::{self, EngineCrates};
use super::{bundled::Bundled, listing};
use crate::settings::flags::GameArgs;
use crate::support::error::{Error, Result};
use crate::support::ui;

/// More than these make a folder of projects, not one project, and cargo is not asked about each.
const MOST_WORKSPACES: usize = 24;
const MOST_LISTED: usize = 12;

/// The manifest of the game one or two folders under `here`. `None` if there is no crate at all.
pub fn find(here: &Path, game: &GameArgs, engines: &EngineCrates) -> Result<Option<PathBuf>> {
    let folders = |folder: &Path| {
        repository::entries(folder).into_iter().filter(|path| path.is_dir() && listing::may_hold_sources(path))
    };
    let children: Vec<_> = folders(here).collect();
    let all = children.iter().cloned().chain(children.iter().flat_map(|child| folders(child)));
    let manifests: Vec<_> = all.map(|folder| folder.join("Cargo.toml")).filter(|path| path.is_file()).collect();

    let (mut workspaces, mut unreadable) = (Vec::<Metadata>::new(), Vec::new());
    for manifest in &manifests {
        let mut known = workspaces.iter().flat_map(|metadata| &metadata.packages);
        if known.any(|package| workspace::same_file(&package.manifest_path, manifest)) {
            continue;
        }
        if workspaces.len() + unreadable.len() == MOST_WORKSPACES {
            return Err(several(&manifests));
        }
        match workspace::read(manifest, manifest.parent().unwrap_or(here)) {
            Ok(metadata) => workspaces.push(metadata),
            Err(error) => unreadable.push((manifest.clone(), error)),
        }
    }

    let mut members = Vec::new();
    for metadata in &workspaces {
        let is_named = game.package.is_some() || game.bin.is_some() || game.example.is_some();
        let default = package::workspace_default(metadata)?.filter(|_| !is_named);
        members.extend(Member::all(metadata).filter(|member| default.is_none_or(|name| member.name() == name)));
    }
    if let Some(name) = game.package.as_deref().filter(|_| !members.is_empty()) {
        let names: Vec<_> = members.iter().map(Member::name).chain(package::BUILT_IN).collect();
        members.retain(|member| member.name() == name);
        if members.is_empty() {
            return Err(package::unknown("package", "-p", name, &names));
        }
    }
    let members = package::likeliest(package::eligible(members, game), here, engines);
    // A crate that cargo could not read may be the game, unless another evidently is.
    let is_sure = game.package.is_some() || members.iter().any(|member| member.is_for_the_web(engines));
    let unknown = unreadable.iter().filter(|_| !is_sure).map(|(manifest, _)| manifest.clone());
    let candidates: Vec<_> = members.iter().map(|member| member.manifest().to_owned()).chain(unknown).collect();
    match candidates.as_slice() {
        [] => Ok(None),
        [only] => Ok(Some(only.clone())),
        _ => Err(several(&candidates)),
    }
}

/// The module and the page of a site that is built already: an `index.html` here, and the one module that it names,
/// itself or in a script beside it, or that it was bundled with.
pub fn ready_made(here: &Path) -> Option<(PathBuf, PathBuf)> {
    let page = HtmlFile::read(repository::index_page(here))?;
    if let Some(Bundled { module, .. }) = Bundled::read(&page.path) {
        return Some((module, page.path));
    }
    let paths = repository::entries(here);
    let with =
        |ending: &'static str| paths.iter().filter(move |path| path.extension().is_some_and(|own| own == ending));
    let texts: Vec<_> = with("js").flat_map(std::fs::read_to_string).chain([page.text]).collect();
    let is_named = |path: &&PathBuf| {
        texts.iter().any(|text| text.contains(&*path.file_name().unwrap_or_default().to_string_lossy()))
    };
    let mut modules = with("wasm").filter(is_named);
    Some((modules.next().filter(|_| modules.next().is_none())?.clone(), page.path))
}

/// A project whose crate lies deeper, or that has none, is not asking for the built-in game.
pub fn warn_of_another_project(here: &Path) {
    let paths = [repository::entries(here), repository::entries(&here.join("src"))].concat();
    let first = |ending: &str| paths.iter().find(|path| path.extension().is_some_and(|own| own == ending));
    let deeper = || here.join(".git").exists().then(|| Search::of(here, here).manifests.into_iter().next())?;
    if let Some(source) = first("rs") {
        let module = first("wasm").map_or_else(|| "FILE".to_owned(), |path| ui::path(path));
        let page = if repository::index_page(here).is_file() { " --template index.html" } else { "" };
        ui::warn(format_args!(
            "{} is in no crate, so this builds the built-in game; for your own, compile it and pass `--wasm {module}{page}`",
            ui::path(source)
        ));
    } else if let Some(manifest) = deeper() {
        ui::warn(format_args!(
            "no game's crate is within two folders of here, so this builds the built-in game; for your own, pass \
             `--manifest-path {}`",
            ui::path(&manifest)
        ));
    } else if HtmlFile::read(repository::index_page(here)).is_some() {
        ui::warn(
            "there is no crate for index.html, so this builds the built-in game; for a site that is built already, run \
             `stickfight-build pack .`",
        );
    }
}

fn several(manifests: &[PathBuf]) -> Error {
    let line = |manifest: &PathBuf| {
        let path = ui::path(manifest);
        let quote = if path.contains(' ') { "\"" } else { "" };
        format!("\n    --manifest-path {quote}{path}{quote}")
    };
    let mut lines: String = manifests.iter().take(MOST_LISTED).map(line).collect();
    if manifests.len() > MOST_LISTED {
        lines += &format!("\n    and {} more", manifests.len() - MOST_LISTED);
    }
    Error::input("there is no Cargo.toml here, and several crates below could be the game").help(format!(
        "go to the game's folder, or choose one:\n{lines}\n\nor build the built-in game with `-p stickfight`"
    ))
}

//! Decides what a project is: which modules it has, which page, and where its files lie.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::bundled::{self, Bundled};
use super::bundler::Bundler;
use super::cargo_project::{CargoProject, CrateRequest};
use super::dioxus::{BundledAsset, DioxusApp};
use super::mentions::{Mentions, plain};
use super::pages::{self, FoundPage, ModuleNames};
use super::repository::{self, HtmlFile, Search};
use super::source::{Crate, ModuleSource, Wanted};
use super::trunk::{self, TrunkPage};
use super::workspace::{EngineCrates, same_file};
use super::{below, bevy_cli, listing};
use crate::settings::Mapping;
use crate::settings::flags::{Cli, GameArgs};
use crate::support::error::{Doing, Error, Result};
use crate::support::own_output::is_own_output;
use crate::support::{files, ui};

#[derive(Clone, Default)]
pub struct Project {
    /// The game's module first, then any others that its page loads. A site that is built already has none.
    pub modules: Vec<ModuleSource>,
    pub page: Option<FoundPage>,
    /// Folders whose files authors copy beside their page, nearest first: the crate's, the workspace's, the repository's.
    pub folders: Vec<PathBuf>,
    /// A folder that another tool has built, which is the site as a whole.
    pub built_folder: Option<PathBuf>,
    /// What was chosen with no word from the user, each to follow "Using".
    pub reasons: Vec<String>,
    /// Those that `--template` could also name.
    pub(super) other_pages: Vec<PathBuf>,
    pub(super) mentions: Mentions,
    pub(super) trunk: Option<TrunkPage>,
    pub(super) bundled: Option<Bundled>,
    /// The folder that Bevy loads from.
    pub(super) assets: Option<Mapping>,
    /// The package whose build makes the page, until that has run.
    pub(super) bundler: Option<Bundler>,
    /// What that build has written for a page that stays where it is.
    pub(super) made: Vec<Mapping>,
    pub(super) dioxus: Option<DioxusApp>,
    /// Those that the compiled module names.
    pub(super) dioxus_assets: Vec<BundledAsset>,
}

impl Project {
    pub fn decide(cli: &Cli, cargo: Option<CargoProject>, engines: &EngineCrates) -> Result<Self> {
        let (mut template, mut module) = (cli.page().template.clone(), cli.game().wasm.clone());
        if let Some(folder) = cli.built_folder() {
            return Self::of_built_folder(folder, template.as_deref());
        }
        let mut project = Self::default();
        if cargo.is_none()
            && module.is_none()
            && let Some((own, page)) = below::ready_made(&files::real_path(Path::new(".")))
        {
            project.reasons.push(format!(
                "{} as it is, with {}: there is no crate here",
                ui::path(&own),
                ui::path(&page)
            ));
            (module, template) = (Some(own), template.or(Some(page)));
        }
        project.page = template.as_deref().map(named_page).transpose()?;

        let bundled = template.as_deref().and_then(Bundled::read);
        if let Some(bundled) = bundled.filter(|own| module.as_ref().is_none_or(|given| same_file(&own.module, given))) {
            let module = ui::path(&bundled.module);
            project.reasons.push(format!("{module}, which the page was bundled with, and compiling nothing"));
            return Ok(Self { bundled: Some(bundled), ..project });
        }
        match (module, cargo) {
            (Some(path), _) => {
                project.trunk = template.as_deref().and_then(TrunkPage::read);
                project.modules.push(ModuleSource::File(path));
                project.read_mentions(&[plain(project.name().trim_end_matches("_bg"))]);
            }
            (None, Some(cargo)) => project.add_crates(cargo, cli.game(), engines)?,
            (None, None) => return Err(Error::input("there is no game to build")),
        }
        Ok(project)
    }

    fn of_built_folder(folder: &Path, template: Option<&Path>) -> Result<Self> {
        if !folder.is_dir() {
            return Err(Error::input(format!("{} is not a folder", ui::path(folder)))
                .help("give the folder that a web server would hold, such as dist"));
        }
        let folder = files::real_path(folder);
        let inside = folder.join(template.unwrap_or(Path::new("index.html")));
        let page = files::real_path(template.filter(|_| !inside.is_file()).unwrap_or(&inside));
        if !page.is_file() || !page.starts_with(&folder) {
            let pages = Search::of(&folder, &folder).pages;
            let flags = pages.iter().take(10).map(|page| format!("\n    --template {}", ui::path(&page.path)));
            let name = template.map_or_else(|| "index.html".to_owned(), ui::path);
            return Err(Error::input(format!("{} holds no {name}", ui::path(&folder)))
                .help(format!("build the site first, or name its page with --template{}", String::from_iter(flags))));
        }
        Ok(Self { page: Some(named_page(&page)?), built_folder: Some(folder), ..Self::default() })
    }

    fn add_crates(&mut self, mut cargo: CargoProject, flags: &GameArgs, engines: &EngineCrates) -> Result<()> {
        let is_bevy = bevy_cli::is_bevy(&cargo.packages());
        let has_pages = self.page.is_none() && !cargo.packages().uses(&engines.self_contained);
        let dioxus = DioxusApp::of(&cargo.packages());
        let searches = has_pages && !flags.no_discover && !dioxus.as_ref().is_some_and(DioxusApp::has_settings);
        let repository = cargo.repository().to_owned();
        let mut search = if searches { Search::of(cargo.folder(), &repository) } else { Search::default() };

        // The places that are kept for a page, in the order in which they count.
        let beside = repository::index_page(cargo.folder());
        let mut places = Vec::from_iter(has_pages.then_some((beside.clone(), "it lies beside Cargo.toml")));
        let for_bevy = cargo.folders().into_iter().filter(|_| is_bevy && searches);
        places.extend(for_bevy.map(|up| (repository::index_page(&up.join("web")), "the Bevy CLI looks for it there")));
        places.retain(|(path, _)| path.is_file() && !is_own_output(path));

        let flagged = Wanted { bin: flags.bin.clone(), example: flags.example.clone(), either: None };
        let paths: Vec<_> = places.iter().map(|(path, _)| path.clone()).collect();
        let trunk = match &self.page {
            Some(page) => TrunkPage::read(&page.path),
            None if searches => TrunkPage::find(cargo.manifest(), &repository, &paths, &search.pages, &flagged),
            None => paths.first().and_then(|page| TrunkPage::read(page)),
        };
        // A page for another package may still be the page, but has no say in how this one is compiled.
        let building = trunk.as_ref().filter(|trunk| trunk.builds(cargo.manifest()) || !trunk.game.manifest.is_file());
        if let Some(trunk) = building.filter(|trunk| trunk.builds(cargo.manifest())) {
            cargo = cargo.with_package(cargo.manifest(), trunk.folder())?;
        }
        let tag = building.map(|trunk| &trunk.game);
        let is_flagged = flags.bin.is_some() || flags.example.is_some();
        let wanted = tag.filter(|_| !is_flagged).map_or(flagged, |tag| tag.wanted.clone());
        search.pages.extend(self.page.iter().filter_map(|page| HtmlFile::read(page.path.clone())));
        let output = trunk.as_ref().and_then(|trunk| trunk.settings.dist.as_ref());
        let output = output.filter(|dist| !cargo.manifest().starts_with(dist));
        search.pages.retain(|page| output.is_none_or(|dist| !page.path.starts_with(dist)));

        self.reasons.extend(cargo.reason());
        let request = CrateRequest { flags, wanted, tag, pages: &search.pages, engines };
        let mut game = cargo.to_crate(&request, &mut self.reasons)?;
        let of_game = [&game.module_name, &game.name].into_iter().chain(&game.fallback).map(|name| plain(name));
        let mut names = ModuleNames { of_game: of_game.collect(), others: cargo.modules().collect() };
        names.others.retain(|(name, manifest)| !names.of_game.contains(name) || *manifest != game.manifest);
        search.manifests.retain(|manifest| *manifest != game.manifest);
        names.add_packages(&search.manifests);

        if has_pages {
            let page = |path: &Path, reason: &str, is_a_guess| FoundPage {
                path: path.to_owned(),
                reason: Some(reason.to_owned()),
                is_a_guess,
            };
            let (target, other): (Vec<_>, Vec<_>) = trunk.iter().partition(|trunk| trunk.settings.names(&trunk.path));
            let mut pages: Vec<_> =
                target.iter().map(|trunk| page(&trunk.path, "it is Trunk's target", false)).collect();
            pages.extend(places.iter().map(|(path, reason)| page(path, reason, false)));
            pages.extend(other.iter().map(|trunk| page(&trunk.path, "Trunk builds this crate from it", true)));
            pages.extend(pages::naming_the_game(&game, &repository, &search, &names).into_iter().filter(|_| searches));
            self.choose_page(pages);
        }
        if !flags.no_discover && !game.built_in {
            self.folders = [game.folder(), &game.root, &repository].map(files::tidy).into();
        }
        let assets = self.folders.iter().take(2).map(|folder| folder.join("assets")).find(|folder| folder.is_dir());
        self.assets = assets.filter(|_| is_bevy).map(|from| Mapping { from, to: None });
        self.trunk =
            trunk.clone().filter(|trunk| self.page.as_ref().is_some_and(|page| same_file(&page.path, &trunk.path)));
        self.read_mentions(&names.all());
        self.dioxus = dioxus.filter(|_| self.trunk.is_none());
        if !self.folders.is_empty() && self.trunk.is_none() && self.dioxus.is_none() && !game.is_self_contained {
            self.bundler = Bundler::choose(&mut game, self.page.as_ref(), &self.mentions, &repository);
            self.reasons.extend(self.bundler.as_ref().map(Bundler::reason));
            game.fallback.take_if(|_| self.bundler.is_some());
        }
        let others = self.other_crates(&cargo, &game, &names, &request)?;
        self.modules = [game].into_iter().chain(others).map(ModuleSource::Crate).collect();
        Ok(())
    }

    /// Takes the first, and names the others.
    fn choose_page(&mut self, mut pages: Vec<FoundPage>) {
        let mut seen = BTreeSet::new();
        pages.retain(|page| seen.insert(files::real_path(&page.path)));
        self.other_pages = pages.iter().skip(1).map(|page| page.path.clone()).collect();
        let others: Vec<_> = self.other_pages.iter().take(3).map(|path| ui::path(path)).collect();
        let more = if self.other_pages.len() > others.len() { ", and others" } else { "" };
        self.page = pages.into_iter().next();
        if let Some(FoundPage { path, reason: Some(reason), .. }) = &self.page {
            let others =
                (!others.is_empty()).then(|| format!("; --template could also name {}{more}", others.join(", ")));
            self.reasons.push(format!("{} as the page: {reason}{}", ui::path(path), others.unwrap_or_default()));
        }
    }

    fn read_mentions(&mut self, names: &[String]) {
        let Some(path) = self.page.as_ref().map(|page| page.path.clone()) else { return };
        let page = HtmlFile { text: repository::read_page(&path).unwrap_or_default(), path };
        self.mentions = Mentions::of(&page, names).with_usual_entry(&page.path, names, &self.folders);
        self.reasons
            .extend(self.mentions.entry.iter().map(|entry| format!("{}, which imports the game", ui::path(entry))));
    }

    /// Trunk's workers, and then each other crate of the repository that the page names.
    fn other_crates(
        &mut self,
        cargo: &CargoProject,
        game: &Crate,
        names: &ModuleNames,
        request: &CrateRequest,
    ) -> Result<Vec<Crate>> {
        let workers = self.trunk.iter().flat_map(|trunk| &trunk.workers);
        let mut asked: Vec<_> =
            workers.map(|tag| (cargo.with_package(&tag.manifest, &game.working_folder), Some(tag), "")).collect();
        let mut seen: BTreeSet<_> = names.of_game.iter().collect();
        for (name, manifest) in names.others.iter().filter(|(name, _)| self.mentions.name(name) && seen.insert(name)) {
            let is_member = cargo.modules().any(|(_, known)| known == *manifest);
            let folder = if is_member { &game.working_folder } else { manifest.parent().unwrap_or(manifest) };
            asked.push((cargo.with_package(manifest, folder), None, name));
        }

        let mut crates = Vec::new();
        for (package, tag, name) in asked {
            let package = package?;
            let target = package.packages().0[0].targets.iter().find(|target| plain(&target.name) == name);
            let either = Wanted { either: target.map(|target| target.name.clone()), ..Wanted::default() };
            // The flags that choose features are for the game's own package.
            let mut flags = request.flags.clone();
            if package.manifest() != game.manifest {
                (flags.features, flags.all_features, flags.no_default_features) = Default::default();
            }
            let wanted = tag.map_or(either, |tag| tag.wanted.clone());
            let other = package.to_crate(&CrateRequest { flags: &flags, wanted, tag, ..*request }, &mut Vec::new())?;
            self.reasons.push(format!("{} too, which the page loads", other.name));
            crates.push(other);
        }
        Ok(crates)
    }

    /// The game's, or that of the folder which holds it.
    pub fn name(&self) -> String {
        let folder = self.built_folder.as_deref().or(self.page.as_ref().and_then(|page| page.path.parent()));
        let of_folder = || folder.and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned();
        self.modules.first().map_or_else(of_folder, ModuleSource::name)
    }

    pub fn crates_mut(&mut self) -> impl Iterator<Item = &mut Crate> {
        self.modules
            .iter_mut()
            .filter_map(|source| if let ModuleSource::Crate(own) = source { Some(own) } else { None })
    }

    /// Whether the page's scripts hold a word, such as the name of an export.
    pub fn page_says(&self, word: &str) -> bool {
        self.mentions.code.split(|next: char| !next.is_alphanumeric() && next != '_').any(|own| own == word)
    }

    /// The ids of the page's elements.
    pub fn page_ids(&self) -> &[String] {
        &self.mentions.ids
    }

    /// The same game on the built-in page.
    pub fn without_page(&self) -> Self {
        let modules = self.modules.iter().take(1).cloned().collect();
        let Self { folders, assets, dioxus, dioxus_assets, .. } = self.clone();
        Self { modules, folders, assets, dioxus, dioxus_assets, ..Self::default() }
    }

    /// The manifests, the page and the other files that this was decided from.
    pub fn input_files(&self) -> impl Iterator<Item = &Path> {
        let settings = self.trunk.as_ref().and_then(|trunk| trunk.settings.file.as_deref());
        let page = self.page.as_ref().map(|page| page.path.as_path());
        self.modules.iter().map(ModuleSource::path).chain(page).chain(settings)
    }
}

pub(super) fn named_page(path: &Path) -> Result<FoundPage> {
    let path = files::tidy(&std::path::absolute(path).reading("the path", path)?);
    Ok(FoundPage { path, reason: None, is_a_guess: false })
}

/// Whether `page` is a `dist/index.html` that git ignores, or that the project's Trunk or bundler can write again.
pub fn is_rebuilt_by_its_tool(page: &Path, project: Option<&Project>) -> bool {
    let page = files::real_path(page);
    let mut above = page.ancestors().skip(1);
    let (Some(dist), Some(folder)) = (above.next(), above.next()) else { return false };
    let trunks = project.and_then(|project| project.trunk.as_ref()?.settings.dist.as_deref());
    page.ends_with("dist/index.html")
        && (listing::is_ignored(&page, folder)
            || trunks == Some(dist)
            || trunk::builds_into(dist)
            || bundled::writes_index_page(folder))
}

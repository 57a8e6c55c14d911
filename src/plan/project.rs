//! Finds the Cargo project, and settles what cargo is to build from it.

use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, Package};

use super::bevy::{self, BevySettings};
use super::flags::{GameArgs, PageArgs};
use super::package::{self, TABLE};
use super::profile::Profiles;
use super::repository::{self, Contents, Page};
use super::target::{self, Wanted};
use super::trunk::{TrunkProject, TrunkSettings};
use super::workspace::{self, Family, KIT, is_cdylib, same_file};
use super::{Crate, Features, Profile, TargetKind, below};
use crate::support::error::{Doing, Error, Result};
use crate::support::{built_in, files, ui};

pub struct Project {
    metadata: Metadata,
    package: Package,
    origin: Origin,
    /// The folder that the tool was started in.
    here: PathBuf,
    working_folder: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// A flag, a setting or the current folder pointed at it. Cargo runs here, as it would for the user.
    Given,
    /// It was found on evidence. Cargo runs in its folder, as it would for its author.
    Inferred,
    BuiltIn,
}

impl Project {
    /// The project that the flags or the current folder point at, else the built-in games. A module that is built
    /// already needs none.
    pub fn find(page: &PageArgs) -> Result<Option<Self>> {
        let game = &page.game;
        if game.wasm.is_some() && game.manifest_path.is_none() {
            return Ok(None);
        }
        let here = std::env::current_dir().doing("read", Path::new("."))?;
        let given = match &game.manifest_path {
            Some(path) => Some(named_manifest(path)?),
            None => here.ancestors().map(|folder| folder.join("Cargo.toml")).find(|path| path.is_file()),
        };
        let found = match given {
            Some(manifest) => return Self::given(&manifest, page, here).map(Some),
            None if game.package.as_deref().is_some_and(|name| package::BUILT_IN.contains(&name)) => None,
            None => named_by_trunk(page, &here).map_or_else(|| below::find(&here, game), |found| Ok(Some(found)))?,
        };
        if let Some(manifest) = found {
            return Self::inferred(&manifest, here).map(Some);
        }
        if game.package.is_none() {
            let is_bundled = page.template.as_deref().and_then(super::Bundled::read).is_some();
            if is_bundled || (!page.no_discover && below::ready_made(&here).is_some()) {
                return Ok(None);
            }
            below::warn_of_another_project(&here);
        }
        let manifest = built_in::games()?;
        let metadata = workspace::read(&manifest, &here)?;
        let package = package::choose(&metadata, &manifest, game)?.package.clone();
        Self { metadata, package, origin: Origin::BuiltIn, working_folder: here.clone(), here }.checked().map(Some)
    }

    fn given(manifest: &Path, page: &PageArgs, here: PathBuf) -> Result<Self> {
        let metadata = workspace::read(manifest, &here)?;
        refuse_misnamed_table("workspace", &metadata.workspace_metadata)?;
        let is_package = metadata.packages.iter().any(|package| same_file(&package.manifest_path, manifest));
        let has_settings = metadata.workspace_metadata.get(TABLE).is_some()
            || metadata.packages.iter().any(|package| package.metadata.get(TABLE).is_some());
        let is_decided = has_settings || (is_package && page.game.manifest_path.is_some());
        let folders = [page.game.manifest_path.is_none().then_some(here.as_path()), manifest.parent()];
        let trunks =
            folders.into_iter().flatten().filter(|_| !is_decided).find_map(|folder| named_by_trunk(page, folder));
        if let Some(other) = trunks.filter(|other| !same_file(other, manifest)) {
            return Self::inferred(&other, here);
        }
        let choice = package::choose(&metadata, manifest, &page.game)?;
        if choice.is_inferred {
            return Self::inferred(choice.package.manifest_path.as_std_path(), here);
        }
        let package = choice.package.clone();
        Self { metadata, package, origin: Origin::Given, working_folder: here.clone(), here }.checked()
    }

    /// Cargo is asked again from the package's own folder, whose configuration may name another target folder.
    fn inferred(manifest: &Path, here: PathBuf) -> Result<Self> {
        let working_folder = manifest.parent().unwrap_or(&here).to_owned();
        let metadata = workspace::read(manifest, &working_folder)?;
        let package = metadata.packages.iter().find(|package| same_file(&package.manifest_path, manifest)).cloned();
        let package = package.ok_or_else(|| Error::input(format!("{} has no package", ui::path(manifest))))?;
        Self { metadata, package, origin: Origin::Inferred, here, working_folder }.checked()
    }

    fn checked(self) -> Result<Self> {
        refuse_misnamed_table("workspace", &self.metadata.workspace_metadata)?;
        refuse_misnamed_table("package", &self.package.metadata).map(|()| self)
    }

    pub fn manifest(&self) -> &Path {
        self.package.manifest_path.as_std_path()
    }

    /// The package's folder, to which paths in its settings are relative.
    pub fn folder(&self) -> &Path {
        workspace::folder(&self.package)
    }

    /// The package's folder, then its workspace's.
    pub fn folders(&self) -> Vec<PathBuf> {
        vec![self.folder().to_owned(), self.root().to_owned()]
    }

    /// `[package.metadata.stickfight]`.
    pub fn settings(&self) -> Option<&serde_json::Value> {
        self.package.metadata.get(TABLE)
    }

    fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    fn repository(&self) -> &Path {
        let began_above = self.origin == Origin::Inferred && self.root().starts_with(&self.here);
        let git = repository::root(self.folder()).filter(|_| self.origin != Origin::BuiltIn);
        git.unwrap_or(if began_above { &self.here } else { self.root() })
    }

    fn pages(&self) -> Vec<Page> {
        Contents::of(self.folder(), self.repository()).pages
    }

    pub fn into_crate(self, page: &PageArgs) -> Result<(Crate, TrunkSettings)> {
        let game = &page.game;
        let family = Family::of(&self.package, &self.metadata);
        let flagged = Wanted { bin: game.bin.clone(), example: game.example.clone(), either: None };
        let trunk = self.trunk(page, &family, &flagged);
        // A page for another package may still be the page, but has no say in how this one is compiled.
        let deciding = trunk.as_ref().filter(|trunk| trunk.builds(self.manifest()) || !trunk.manifest().is_file());
        let is_flagged = game.bin.is_some() || game.example.is_some();
        let wanted = deciding.filter(|_| !is_flagged).map_or(flagged, TrunkProject::wanted);
        let target::Choice { kind, target, fallback } = target::choose(&family, &wanted, &|| self.pages())?;

        let mut reasons = Vec::new();
        if self.origin == Origin::Inferred {
            reasons.push(format!("the crate in {}", ui::path(self.folder())));
        }
        let bevy = BevySettings::of(&self.package);
        let features = self.features(game, deciding, bevy.features, &mut reasons);
        let profile = self.profile(game, deciding, &family, &mut reasons)?;

        let dependencies = self.metadata.packages.iter().flat_map(|package| &package.dependencies);
        let paths = dependencies.filter_map(|dependency| dependency.path.clone().map(PathBuf::from));
        let targets = self.metadata.packages.iter().flat_map(|package| &package.targets);
        let modules = targets.filter(|other| other.is_bin() || other.is_example() || is_cdylib(other));
        let is_other = |name: &String| *name != target.name && fallback.as_ref().is_none_or(|(_, own)| own != name);
        let is_library = target.crate_types.contains(&cargo_metadata::CrateType::CDyLib);
        let built_in = self.origin == Origin::BuiltIn;
        let chosen = Crate {
            name: if kind == TargetKind::Lib { self.package.name.to_string() } else { target.name.clone() },
            kind,
            module_name: if is_library { target.name.replace('-', "_") } else { target.name.clone() },
            package: self.package.name.to_string(),
            other_modules: modules.map(|other| other.name.clone()).filter(is_other).collect(),
            fallback,
            manifest: self.manifest().to_owned(),
            working_folder: self.working_folder.clone(),
            repository: self.repository().to_owned(),
            outside_folders: paths.filter(|path| !path.starts_with(self.root())).collect(),
            root: self.root().to_owned(),
            target_folder: self.metadata.target_directory.clone().into(),
            build_folder: self.metadata.build_directory.as_ref().unwrap_or(&self.metadata.target_directory).into(),
            features,
            profile,
            rustflags: bevy.rustflags,
            reasons,
            trunk_page: trunk.as_ref().map(|trunk| trunk.page.clone()),
            has_build_script: family.has_build_script(),
            is_bevy: family.is_bevy(),
            uses_kit: family.uses(&[KIT]),
            // The built-in games depend on nothing but the kit, and their lock file is written on first use.
            locked: game.locked && !built_in,
            offline: game.offline,
            built_in,
        };
        Ok((chosen, trunk.map(|trunk| trunk.settings).unwrap_or_default()))
    }

    /// The page that will be taken, if it is Trunk's.
    fn trunk(&self, page: &PageArgs, family: &Family, wanted: &Wanted) -> Option<TrunkProject> {
        let beside = repository::index_page(self.folder());
        match &page.template {
            Some(template) => TrunkProject::read(template),
            None if family.uses(&[KIT]) => None,
            None if page.no_discover => TrunkProject::read(&beside),
            None => {
                let bevys = self
                    .folders()
                    .into_iter()
                    .filter(|_| family.is_bevy())
                    .map(|up| repository::index_page(&up.join("web")));
                let plain_pages: Vec<_> = [beside].into_iter().chain(bevys).collect();
                TrunkProject::find(self.manifest(), self.repository(), &plain_pages, &|| self.pages(), wanted)
            }
        }
    }

    /// The user's own list replaces Trunk's or the Bevy CLI's, and their word on the default features stands.
    fn features(
        &self,
        game: &GameArgs,
        trunk: Option<&TrunkProject>,
        bevys: Features,
        reasons: &mut Vec<String>,
    ) -> Features {
        let (mut theirs, asker) = match trunk.map(TrunkProject::features) {
            Some(features) if features != Features::default() => (features, "Trunk"),
            _ => (bevys, "the Bevy CLI"),
        };
        // A setting that is false or empty adds no flag, but is the user's word all the same.
        let keys = || self.settings().and_then(serde_json::Value::as_object).into_iter().flat_map(|table| table.keys());
        let is_set = |name| keys().any(|key| key.to_lowercase().replace('_', "-") == name);
        if !game.features.is_empty() || game.all_features || is_set("features") {
            (theirs.named, theirs.all) = (Vec::new(), false);
        }
        theirs.all &= !game.no_default_features && !is_set("all-features");
        theirs.no_default &= !game.all_features && !is_set("no-default-features");
        if theirs != Features::default() {
            reasons.push(format!("{}, as {asker} would", theirs.flags().join(" ")));
        }
        Features {
            named: [theirs.named, game.features.clone()].concat(),
            no_default: theirs.no_default || game.no_default_features,
            all: theirs.all || game.all_features,
        }
    }

    fn profile(
        &self,
        game: &GameArgs,
        trunk: Option<&TrunkProject>,
        family: &Family,
        reasons: &mut Vec<String>,
    ) -> Result<Profile> {
        let (profiles, uses_kit) = (Profiles::read(self.root(), &self.working_folder), family.uses(&[KIT]));
        if let Some(name) = &game.profile {
            return profiles.named(name, "--profile", uses_kit);
        }
        let theirs = match trunk {
            Some(trunk) => trunk.profile().map(|name| (name, "Trunk")),
            None => (family.is_bevy() && profiles.has(bevy::PROFILE)).then_some((bevy::PROFILE, "the Bevy CLI")),
        };
        let Some((name, asker)) = theirs.filter(|_| !profiles.has_ours()) else { return Ok(profiles.ours(uses_kit)) };
        reasons.push(format!("the profile {name}, as {asker} would; `--profile stickfight` is the tool's own"));
        profiles.named(name, asker, uses_kit)
    }
}

/// The package that Trunk would build in `folder`, where no flag chooses one.
fn named_by_trunk(page: &PageArgs, folder: &Path) -> Option<PathBuf> {
    let game = &page.game;
    let trunk = match &page.template {
        _ if game.package.is_some() || game.bin.is_some() || game.example.is_some() => None,
        Some(template) => TrunkProject::read(template),
        None if page.no_discover => None,
        None => TrunkProject::in_folder(folder),
    };
    let manifest = files::real_path(&trunk?.manifest());
    super::cargo_config::read_toml(&manifest)?.get("package").map(|_| manifest)
}

/// Cargo lets any table stand under `metadata`, so a budget under a name such as the tool's own would do nothing.
fn refuse_misnamed_table(section: &str, metadata: &serde_json::Value) -> Result<()> {
    let is_slip = |key: &&String| {
        let letters = key.to_lowercase().replace(['-', '_'], "");
        *key != TABLE && strsim::damerau_levenshtein(letters.trim_end_matches("build"), TABLE) <= 2
    };
    match metadata.as_object().and_then(|tables| tables.keys().find(is_slip)) {
        Some(key) => Err(Error::input(format!("nothing reads [{section}.metadata.{key}] in Cargo.toml"))
            .help(format!("name the table [{section}.metadata.{TABLE}]"))),
        None => Ok(()),
    }
}

fn named_manifest(path: &Path) -> Result<PathBuf> {
    let manifest = if path.is_dir() { path.join("Cargo.toml") } else { path.to_owned() };
    std::fs::metadata(&manifest).and_then(|_| std::path::absolute(&manifest)).reading("the manifest", &manifest)
}

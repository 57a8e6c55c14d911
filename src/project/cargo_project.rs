//! Finds the Cargo package that is the game, and settles how cargo is to build it.

use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, Package};

use super::bevy_cli::{self, BevySettings};
use super::bundled::Bundled;
use super::mentions::{Mentions, plain};
use super::package::{self, TABLE};
use super::profile::{Profile, Profiles};
use super::repository::{self, HtmlFile};
use super::source::{Crate, Features, TargetKind, Wanted};
use super::target::{self, TargetChoice};
use super::trunk::{RustTag, TrunkPage};
use super::workspace::{self, EngineCrates, LocalPackages, module_targets, same_file};
use super::{below, cargo_config, dioxus};
use crate::settings::flags::{Cli, GameArgs};
use crate::support::error::{Doing, Error, Result};
use crate::support::{built_in, files, ui};

#[derive(Clone)]
pub struct CargoProject {
    metadata: Metadata,
    package: Package,
    origin: FoundBy,
    /// The folder that the tool was started in.
    here: PathBuf,
    working_folder: PathBuf,
}

/// What is asked of one build of a package.
pub(super) struct CrateRequest<'a> {
    pub flags: &'a GameArgs,
    pub wanted: Wanted,
    /// The tag of a Trunk page that builds it.
    pub tag: Option<&'a RustTag>,
    pub pages: &'a [HtmlFile],
    pub engines: &'a EngineCrates,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FoundBy {
    /// A flag, a setting or the current folder pointed at it. Cargo runs here, as it would for the user.
    Given,
    /// It was found on evidence. Cargo runs in its folder, as it would for its author.
    Inferred,
    BuiltIn,
}

impl CargoProject {
    /// The project that the flags or the current folder point at, else the built-in games. A module or a site that is
    /// built already needs none.
    pub fn find(cli: &Cli, engines: &EngineCrates) -> Result<Option<Self>> {
        let game = cli.game();
        if cli.built_folder().is_some() || (game.wasm.is_some() && game.manifest_path.is_none()) {
            return Ok(None);
        }
        let here = std::env::current_dir().doing("read", Path::new("."))?;
        let given = match &game.manifest_path {
            Some(path) => Some(named_manifest(path)?),
            None => here.ancestors().map(|folder| folder.join("Cargo.toml")).find(|path| path.is_file()),
        };
        let found = match given {
            Some(manifest) => return Self::given(&manifest, cli, engines, here).map(Some),
            None if game.package.as_deref().is_some_and(|name| package::BUILT_IN.contains(&name)) => None,
            None => {
                named_by_trunk(cli, &here).map_or_else(|| below::find(&here, game, engines), |found| Ok(Some(found)))?
            }
        };
        if let Some(manifest) = found {
            return Self::inferred(&manifest, here).map(Some);
        }
        if game.package.is_none() {
            let is_bundled = cli.page().template.as_deref().and_then(Bundled::read).is_some();
            if is_bundled || (!game.no_discover && below::ready_made(&here).is_some()) {
                return Ok(None);
            }
            below::warn_of_another_project(&here);
        }
        let manifest = built_in::games()?;
        let metadata = workspace::read(&manifest, &here)?;
        let package = package::choose(&metadata, &manifest, game, engines)?.package.clone();
        Self { metadata, package, origin: FoundBy::BuiltIn, working_folder: here.clone(), here }.checked().map(Some)
    }

    fn given(manifest: &Path, cli: &Cli, engines: &EngineCrates, here: PathBuf) -> Result<Self> {
        let game = cli.game();
        let metadata = workspace::read(manifest, &here)?;
        refuse_misnamed_table("workspace", &metadata.workspace_metadata)?;
        let is_package = metadata.packages.iter().any(|package| same_file(&package.manifest_path, manifest));
        let has_settings = metadata.workspace_metadata.get(TABLE).is_some()
            || metadata.packages.iter().any(|package| package.metadata.get(TABLE).is_some());
        let is_decided = has_settings || (is_package && game.manifest_path.is_some());
        let folders = [game.manifest_path.is_none().then_some(here.as_path()), manifest.parent()];
        let trunks =
            folders.into_iter().flatten().filter(|_| !is_decided).find_map(|folder| named_by_trunk(cli, folder));
        if let Some(other) = trunks.filter(|other| !same_file(other, manifest)) {
            return Self::inferred(&other, here);
        }
        let choice = package::choose(&metadata, manifest, game, engines)?;
        if choice.is_inferred {
            return Self::inferred(choice.package.manifest_path.as_std_path(), here);
        }
        let package = choice.package.clone();
        Self { metadata, package, origin: FoundBy::Given, working_folder: here.clone(), here }.checked()
    }

    fn inferred(manifest: &Path, here: PathBuf) -> Result<Self> {
        Self::read(manifest, manifest.parent().unwrap_or(&here).to_owned(), FoundBy::Inferred, here)
    }

    /// Cargo is asked from the folder that it will run in, whose configuration may name another target folder.
    fn read(manifest: &Path, working_folder: PathBuf, origin: FoundBy, here: PathBuf) -> Result<Self> {
        let metadata = workspace::read(manifest, &working_folder)?;
        let package = metadata.packages.iter().find(|package| same_file(&package.manifest_path, manifest)).cloned();
        let package = package.ok_or_else(|| Error::input(format!("{} has no package", ui::path(manifest))))?;
        Self { metadata, package, origin, here, working_folder }.checked()
    }

    /// The package of `manifest`, for cargo to build in `working_folder`.
    pub(super) fn with_package(&self, manifest: &Path, working_folder: &Path) -> Result<Self> {
        let member = self.metadata.packages.iter().find(|package| same_file(&package.manifest_path, manifest));
        match member.filter(|_| same_file(working_folder, &self.working_folder)) {
            Some(member) => Ok(Self { package: member.clone(), ..self.clone() }),
            None => Self::read(manifest, working_folder.to_owned(), self.origin, self.here.clone()),
        }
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

    pub(super) fn repository(&self) -> &Path {
        let began_above = self.origin == FoundBy::Inferred && self.root().starts_with(&self.here);
        let git = repository::root(self.folder()).filter(|_| self.origin != FoundBy::BuiltIn);
        git.unwrap_or(if began_above { &self.here } else { self.root() })
    }

    pub(super) fn packages(&self) -> LocalPackages<'_> {
        LocalPackages::of(&self.package, &self.metadata)
    }

    /// Every target of the workspace that makes a module, by its plain name and with its manifest.
    pub(super) fn modules(&self) -> impl Iterator<Item = (String, PathBuf)> {
        self.metadata.packages.iter().flat_map(|package| {
            let targets = module_targets(package).chain(package.targets.iter().filter(|target| target.is_example()));
            targets.map(|target| (plain(&target.name), package.manifest_path.clone().into()))
        })
    }

    /// Why this package was taken, if no flag, setting or folder pointed at it.
    pub(super) fn reason(&self) -> Option<String> {
        (self.origin == FoundBy::Inferred).then(|| format!("the crate in {}", ui::path(self.folder())))
    }

    /// Adds to `reasons` what was chosen with no word from the user.
    pub(super) fn to_crate(&self, request: &CrateRequest, reasons: &mut Vec<String>) -> Result<Crate> {
        let CrateRequest { flags, wanted, tag, pages, engines } = request;
        let (packages, bevy) = (self.packages(), BevySettings::of(&self.package));
        let (is_bevy, is_self_contained) = (bevy_cli::is_bevy(&packages), packages.uses(&engines.self_contained));
        let mut features = self.features(flags, *tag, bevy.features, reasons);
        if tag.is_none() && packages.uses(&["dioxus"]) {
            let asked = std::mem::take(&mut features);
            features = dioxus::for_the_web(&self.package, asked.clone())?;
            reasons.extend((features != asked).then(|| format!("{}, as dx would", features.flags().join(" "))));
        }
        let enabled = target::enabled_features(&self.package, &features);
        let names: Vec<_> = module_targets(&self.package).map(|target| plain(&target.name)).collect();
        let mentions = || pages.iter().map(|page| Mentions::of(page, &names)).collect();
        let TargetChoice { kind, target, fallback } = target::choose(&packages, wanted, &features, engines, mentions)?;

        let dependencies = self.metadata.packages.iter().flat_map(|package| &package.dependencies);
        let paths = dependencies.filter_map(|dependency| dependency.path.clone().map(PathBuf::from));
        let is_library = target.crate_types.contains(&cargo_metadata::CrateType::CDyLib);
        let built_in = self.origin == FoundBy::BuiltIn;
        Ok(Crate {
            name: if kind == TargetKind::Lib { self.package.name.to_string() } else { target.name.clone() },
            kind,
            module_name: if is_library { target.name.replace('-', "_") } else { target.name.clone() },
            fallback,
            manifest: self.manifest().to_owned(),
            working_folder: self.working_folder.clone(),
            outside_folders: paths.filter(|path| !path.starts_with(self.root())).collect(),
            root: self.root().to_owned(),
            target_folder: self.metadata.target_directory.clone().into(),
            build_folder: self.metadata.build_directory.as_ref().unwrap_or(&self.metadata.target_directory).into(),
            features,
            unused_features: self.package.features.keys().filter(|name| !enabled.contains(*name)).cloned().collect(),
            package: self.package.name.to_string(),
            version: self.package.version.to_string(),
            profile: self.profile(request, is_bevy, is_self_contained, reasons)?,
            rustflags: bevy.rustflags,
            is_large: is_bevy,
            is_self_contained,
            // The built-in games depend on nothing but the kit, and their lock file is written on first use.
            locked: (flags.locked || tag.is_some_and(|tag| tag.locked)) && !built_in,
            offline: flags.offline || tag.is_some_and(|tag| tag.offline),
            built_in,
        })
    }

    /// The user's own list replaces Trunk's or the Bevy CLI's, and their word on the default features stands.
    fn features(&self, game: &GameArgs, tag: Option<&RustTag>, bevys: Features, reasons: &mut Vec<String>) -> Features {
        let (mut theirs, asker) = match tag.map(|tag| tag.features.clone()) {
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
        request: &CrateRequest,
        is_bevy: bool,
        is_self_contained: bool,
        reasons: &mut Vec<String>,
    ) -> Result<Profile> {
        let profiles = Profiles::read(self.root(), &self.working_folder);
        if let Some(name) = &request.flags.profile {
            return profiles.named(name, "--profile", is_self_contained);
        }
        let theirs = match request.tag {
            Some(tag) => tag.profile.as_deref().map(|name| (name, "Trunk")),
            None => (is_bevy && profiles.has(bevy_cli::PROFILE)).then_some((bevy_cli::PROFILE, "the Bevy CLI")),
        };
        let Some((name, asker)) = theirs.filter(|_| !profiles.has_ours()) else {
            return Ok(profiles.ours(is_self_contained));
        };
        reasons.push(format!("the profile {name}, as {asker} would; `--profile stickfight` is the tool's own"));
        profiles.named(name, asker, is_self_contained)
    }
}

/// The package that Trunk would build in `folder`, where no flag chooses one.
fn named_by_trunk(cli: &Cli, folder: &Path) -> Option<PathBuf> {
    let game = cli.game();
    let trunk = match &cli.page().template {
        _ if game.package.is_some() || game.bin.is_some() || game.example.is_some() => None,
        Some(template) => TrunkPage::read(template),
        None if game.no_discover => None,
        None => TrunkPage::in_folder(folder),
    };
    let manifest = files::real_path(&trunk?.game.manifest);
    cargo_config::read_toml(&manifest)?.get("package").map(|_| manifest)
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

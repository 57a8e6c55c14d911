//! Where the game's module comes from.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::Profile;
use super::workspace::cargo_in;

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a build has one")]
pub enum Source {
    Crate(Crate),
    /// A module that is built already.
    Module(PathBuf),
}

/// One target of one package.
#[derive(Clone, Debug)]
pub struct Crate {
    /// The package's name for a library, else the binary's or the example's.
    pub name: String,
    pub kind: TargetKind,
    /// The stem of the `.wasm` file that cargo writes.
    pub module_name: String,
    /// The target to try if this one's module would run nothing, by the name that cargo gives it.
    pub fallback: Option<(TargetKind, String)>,
    pub package: String,
    /// The names of the workspace's other targets that make a module.
    pub other_modules: Vec<String>,
    pub manifest: PathBuf,
    /// Where cargo runs, which decides whose `.cargo/config.toml` and `rust-toolchain.toml` apply.
    pub working_folder: PathBuf,
    /// The folder that holds the whole project: the nearest with `.git`, if there is one.
    pub repository: PathBuf,
    /// The workspace's folder.
    pub root: PathBuf,
    /// Path dependencies that lie outside the workspace's folder.
    pub outside_folders: Vec<PathBuf>,
    pub target_folder: PathBuf,
    /// Where cargo keeps what it makes on the way, which is the target folder unless `build-dir` is set.
    pub build_folder: PathBuf,
    pub features: Features,
    pub profile: Profile,
    /// Compiler flags from the Bevy CLI's settings.
    pub rustflags: Vec<String>,
    /// What was chosen with no word from the user, each to follow "Using".
    pub reasons: Vec<String>,
    /// The page from which Trunk builds this crate.
    pub trunk_page: Option<PathBuf>,
    /// Whether it has a `build.rs`, or a package that it depends on by path has.
    pub has_build_script: bool,
    /// Whether it depends on Bevy, or has settings for the Bevy CLI.
    pub is_bevy: bool,
    pub uses_kit: bool,
    pub locked: bool,
    pub offline: bool,
    pub built_in: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetKind {
    Lib,
    Bin,
    Example,
}

/// The cargo features to build with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Features {
    /// Each may be a list, separated by commas or spaces.
    pub named: Vec<String>,
    pub no_default: bool,
    pub all: bool,
}

impl Features {
    pub fn flags(&self) -> Vec<String> {
        let switches = [(self.no_default, "--no-default-features"), (self.all, "--all-features")];
        let switches = switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag.to_owned());
        switches.chain(self.named.iter().map(|list| format!("--features={list}"))).collect()
    }
}

impl Crate {
    /// The package's folder.
    pub fn folder(&self) -> &Path {
        self.manifest.parent().unwrap_or(Path::new("."))
    }

    /// A cargo command for this package, set to run in its working folder.
    pub fn cargo(&self, subcommand: &str) -> Command {
        let mut command = cargo_in(&self.working_folder);
        command.arg(subcommand).arg("--manifest-path").arg(&self.manifest).args(self.offline.then_some("--offline"));
        command
    }

    /// The same build, of the target in [`Self::fallback`].
    pub fn with_fallback(&self) -> Option<Self> {
        let (kind, target) = self.fallback.clone()?;
        let (name, module_name) = if kind == TargetKind::Lib {
            (self.package.clone(), target.replace('-', "_"))
        } else {
            (target.clone(), target)
        };
        Some(Self { name, kind, module_name, fallback: None, reasons: Vec::new(), ..self.clone() })
    }
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::Crate(game) => game.name.clone(),
            Self::Module(path) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        }
    }
}

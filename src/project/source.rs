//! Where a module comes from.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use super::profile::Profile;
use super::workspace::cargo_in;

/// The specifier by which a page that was filled in for the game imports its glue.
pub const GAME_GLUE: &str = "stickfight:glue";

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a build has one")]
pub enum ModuleSource {
    Crate(Crate),
    /// A module that is built already.
    File(PathBuf),
}

/// One target of one package.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crate {
    /// The package's name for a library, else the binary's or the example's.
    pub name: String,
    pub kind: TargetKind,
    /// The stem of the `.wasm` file that cargo writes.
    pub module_name: String,
    /// The binary to build in its place, if this library turns out not to be the game.
    pub fallback: Option<String>,
    pub manifest: PathBuf,
    /// Where cargo runs, which decides whose `.cargo/config.toml` and `rust-toolchain.toml` apply.
    pub working_folder: PathBuf,
    /// The workspace's folder.
    pub root: PathBuf,
    /// Path dependencies that lie outside the workspace's folder.
    pub outside_folders: Vec<PathBuf>,
    pub target_folder: PathBuf,
    /// Where cargo keeps what it makes on the way, which is the target folder unless `build-dir` is set.
    pub build_folder: PathBuf,
    pub features: Features,
    /// The package's features that are off.
    pub unused_features: Vec<String>,
    /// As its manifest has them.
    pub package: String,
    pub version: String,
    pub profile: Profile,
    /// Compiler flags from the Bevy CLI's settings.
    pub rustflags: Vec<String>,
    /// Whether its engine is known to make a module of many megabytes.
    pub is_large: bool,
    /// Whether its engine brings the page, and loads no file.
    pub is_self_contained: bool,
    pub locked: bool,
    pub offline: bool,
    pub built_in: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TargetKind {
    Lib,
    Bin,
    Example,
}

/// The target that a flag or Trunk asks for.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    pub bin: Option<String>,
    pub example: Option<String>,
    /// A binary or the library.
    pub either: Option<String>,
}

/// The cargo features to build with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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

    /// The same build, of the binary in [`Self::fallback`].
    pub fn with_fallback(&self) -> Option<Self> {
        let name = self.fallback.clone()?;
        Some(Self { module_name: name.clone(), name, kind: TargetKind::Bin, fallback: None, ..self.clone() })
    }
}

impl ModuleSource {
    pub fn name(&self) -> String {
        match self {
            Self::Crate(game) => game.name.clone(),
            Self::File(path) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        }
    }

    pub fn as_crate(&self) -> Option<&Crate> {
        if let Self::Crate(game) = self { Some(game) } else { None }
    }

    /// Its manifest, or the module itself.
    pub fn path(&self) -> &Path {
        match self {
            Self::Crate(game) => &game.manifest,
            Self::File(path) => path,
        }
    }
}

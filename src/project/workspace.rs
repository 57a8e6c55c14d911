//! Cargo's account of a workspace, and what follows from it about a package.

use std::path::Path;
use std::process::Command;

use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, Package, Target};

use crate::support::cargo::{cargo, cargo_did_not_start};
use crate::support::error::{Doing, Error, Result};
use crate::support::{files, ui};

/// The crates by which a manifest shows its engine.
#[derive(Default)]
pub struct EngineCrates {
    /// Each crate that runs a game in a browser.
    pub all: Vec<&'static str>,
    /// Those that start a game through a binary's `main`.
    pub start_a_binary: Vec<&'static str>,
    /// Those that start a library, bring its page, and load no file.
    pub self_contained: Vec<&'static str>,
}

pub fn cargo_in(folder: &Path) -> Command {
    let mut command = cargo();
    command.current_dir(folder);
    // The user meant these from the folder that they are in.
    for name in ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_HOME"] {
        command.envs(std::env::var_os(name).and_then(|path| Some((name, std::path::absolute(path).ok()?))));
    }
    command
}

pub fn read(manifest: &Path, working_folder: &Path) -> Result<Metadata> {
    let mut cargo = cargo_in(working_folder);
    cargo.args(["metadata", "--no-deps", "--format-version=1", "--manifest-path"]).arg(manifest);
    let output = cargo.output().map_err(cargo_did_not_start)?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let message = format!("cargo could not read {}\n{}", ui::path(manifest), said.trim_end());
        // Cargo itself exits with 101. Any other code is from rustup, which could not start it.
        if output.status.code() == Some(101) {
            return Err(Error::input(message));
        }
        let names = ["rust-toolchain", "rust-toolchain.toml"];
        let pin = working_folder.ancestors().flat_map(|up| names.map(|name| up.join(name))).find(|pin| pin.is_file());
        let help = pin.map(|pin| {
            format!("install the Rust that {} names, or set RUSTUP_TOOLCHAIN to one that you have", ui::path(&pin))
        });
        return Err(Error { help, ..Error::build(message) });
    }
    MetadataCommand::parse(String::from_utf8_lossy(&output.stdout)).doing("understand cargo's account of", manifest)
}

pub fn folder(package: &Package) -> &Path {
    package.manifest_path.as_std_path().parent().unwrap_or(Path::new("."))
}

pub fn same_file(one: impl AsRef<Path>, other: impl AsRef<Path>) -> bool {
    files::real_path(one.as_ref()) == files::real_path(other.as_ref())
}

pub fn is_cdylib(target: &Target) -> bool {
    target.is_cdylib() && !target.is_example()
}

/// Its targets that build to a module, examples apart.
pub fn module_targets(package: &Package) -> impl Iterator<Item = &Target> {
    package.targets.iter().filter(|target| is_cdylib(target) || target.is_bin())
}

/// A package, then the members of its workspace that it depends on, directly or not.
pub struct LocalPackages<'a>(pub Vec<&'a Package>);

impl<'a> LocalPackages<'a> {
    pub fn of(package: &'a Package, metadata: &'a Metadata) -> Self {
        let mut found = vec![package];
        let mut next = 0;
        while let Some(&member) = found.get(next) {
            let used = member.dependencies.iter().filter(|dependency| dependency.kind == DependencyKind::Normal);
            for path in used.filter_map(|dependency| dependency.path.as_ref()) {
                let other = metadata.packages.iter().find(|other| folder(other) == path.as_std_path());
                found.extend(other.filter(|other| found.iter().all(|known| known.id != other.id)));
            }
            next += 1;
        }
        Self(found)
    }

    /// Crates go by their own names here, whatever a manifest renames them to.
    pub fn uses(&self, crates: &[&str]) -> bool {
        let mut dependencies = self.0.iter().flat_map(|package| &package.dependencies);
        dependencies.any(|used| used.kind == DependencyKind::Normal && crates.contains(&used.name.as_str()))
    }
}

//! A module as the compiler left it.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::support::cargo::TARGET;
use crate::support::error::{Error, Result};
use crate::support::{files, ui};

/// Debug information can make a module many times the size of the page that it becomes.
const MODULE_LIMIT: u64 = 1 << 30;

/// A valid module, as the compiler left it.
#[derive(Clone)]
pub struct Compiled {
    pub module: Vec<u8>,
    /// As in `my_game.wasm`.
    pub file_name: String,
    /// Every package that cargo built for it.
    pub packages: Vec<Dependency>,
    /// The level that cargo compiled it at.
    pub opt_level: Option<String>,
    /// Where it lies, if cargo did not make it.
    pub ready_made: Option<PathBuf>,
    pub build_script_runs: Vec<RangeInclusive<SystemTime>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependency {
    pub name: String,
    pub version: String,
    pub folder: PathBuf,
    /// Whether it is the game's own package, or one that it names by a path.
    pub is_local: bool,
    /// Whether it was compiled for the module, and not only for a build script or a macro.
    pub is_linked: bool,
}

pub fn read(path: &Path) -> Result<Compiled> {
    let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Compiled {
        module: files::read("the module", path, MODULE_LIMIT)?,
        file_name,
        packages: Vec::new(),
        opt_level: None,
        ready_made: None,
        build_script_runs: Vec::new(),
    })
}

pub fn validate(module: &[u8], path: &Path) -> Result<()> {
    let help = format!("give --wasm the .wasm file that `cargo build --target {TARGET}` writes");
    if !wasmparser::Parser::is_core_wasm(module) {
        return Err(Error::input(format!("{} is not a WebAssembly module", ui::path(path))).help(help));
    }
    let features = wasmparser::WasmFeatures::all();
    wasmparser::Validator::new_with_features(features)
        .validate_all(module)
        .map(drop)
        .map_err(|cause| Error::input(format!("{} is damaged or cut short: {cause}", ui::path(path))).help(help))
}

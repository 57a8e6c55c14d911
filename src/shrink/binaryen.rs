//! Runs wasm-opt: the linked one, or the user's.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fmt, fs};

use crate::support::error::{Doing, Error, Result};
use crate::support::{cache, ui};

/// The version of the linked one. Older ones lack passes that are used here, and are reported to corrupt modules.
const OLDEST: u32 = 116;
/// Older ones, the linked one among them, fold `relaxed_madd(a, b, c)` as `a + b * c`.
const OLDEST_FOR_RELAXED_SIMD: u32 = 121;
const WHERE_TO_GET: &str = "install Binaryen 116 or later, and pass its program: --wasm-opt wasm-opt";

pub enum Binaryen {
    #[cfg(feature = "wasm-opt")]
    Linked,
    Program(PathBuf),
}

impl Binaryen {
    pub fn find(program: Option<&Path>) -> Result<Self> {
        match program {
            Some(program) => which::which(program).map(Self::Program).map_err(|_| {
                Error::build(format!("could not find the --wasm-opt program {}", ui::path(program))).help(WHERE_TO_GET)
            }),
            #[cfg(feature = "wasm-opt")]
            None => Ok(Self::Linked),
            #[cfg(not(feature = "wasm-opt"))]
            None => first_new_enough(which::which_all("wasm-opt").into_iter().flatten()).map(Self::Program),
        }
    }

    pub fn is_linked(&self) -> bool {
        !matches!(self, Self::Program(_))
    }

    pub fn knows_relaxed_simd(&self) -> Result<bool> {
        Ok(!self.is_linked() && number_in(&self.identity()?).is_some_and(|number| number >= OLDEST_FOR_RELAXED_SIMD))
    }

    /// Changes whenever the program may have. Fails for one that is too old.
    pub fn identity(&self) -> Result<String> {
        match self {
            #[cfg(feature = "wasm-opt")]
            Self::Linked => Ok("linked".to_owned()),
            Self::Program(program) => Ok(format!("{} {:?}", version(program)?, cache::stamp(program))),
        }
    }

    pub fn run(&self, module: &[u8], flags: &[&str]) -> Result<Vec<u8>> {
        let folder = tempfile::tempdir().doing("make a folder in", &std::env::temp_dir())?;
        let (input, output) = (folder.path().join("in.wasm"), folder.path().join("out.wasm"));
        fs::write(&input, module).doing("write", &input)?;
        let mut arguments = vec![input.as_os_str(), "-o".as_ref(), output.as_os_str()];
        arguments.extend(flags.iter().map(OsStr::new));
        match self {
            #[cfg(feature = "wasm-opt")]
            Self::Linked => linked(&arguments)?,
            Self::Program(program) => drop(call(program, &arguments)?),
        }
        let module = fs::read(&output).map_err(|_| Error::build("wasm-opt wrote no module").help(WHERE_TO_GET))?;
        super::features::validate(&module)
            .map_err(|cause| Error::build(format!("wasm-opt wrote a module that is not valid: {cause}")))?;
        Ok(module)
    }
}

impl fmt::Display for Binaryen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            #[cfg(feature = "wasm-opt")]
            Self::Linked => f.write_str("wasm-opt"),
            Self::Program(program) => f.write_str(&ui::path(program)),
        }
    }
}

/// What the program says that it is. Fails for one that is too old.
fn version(program: &Path) -> Result<String> {
    let version = call(program, &["--version".as_ref()])?;
    if let Some(number) = number_in(&version).filter(|number| *number < OLDEST) {
        let message = format!("{} is Binaryen {number}, which is too old", ui::path(program));
        return Err(Error::build(message).help(WHERE_TO_GET));
    }
    Ok(version)
}

fn number_in(version: &str) -> Option<u32> {
    version.split_whitespace().find_map(|word| word.parse().ok())
}

/// Chooses among the programs on PATH, for a tool that has no linked one.
#[cfg(any(test, not(feature = "wasm-opt")))]
pub(super) fn first_new_enough(programs: impl Iterator<Item = PathBuf>) -> Result<PathBuf> {
    let mut first_fault = None;
    for program in programs {
        match version(&program) {
            Ok(_) => return Ok(program),
            Err(fault) => drop(first_fault.get_or_insert(fault.message)),
        }
    }
    let fault = first_fault.unwrap_or_else(|| "there is none on PATH".to_owned());
    Err(Error::build(format!("this stickfight-build was installed without its own wasm-opt, and {fault}"))
        .help("put the wasm-opt of Binaryen 116 or later on PATH, or install the tool again with its default features"))
}

/// Runs the program, and returns what it printed.
fn call(program: &Path, arguments: &[&OsStr]) -> Result<String> {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output().doing("run", program)?;
    if !output.status.success() {
        let complaint: String = String::from_utf8_lossy(&output.stderr).trim().chars().take(1_000).collect();
        let message = format!("the wasm-opt program {} failed ({})\n{complaint}", ui::path(program), output.status);
        return Err(Error::build(message.trim_end()).help(WHERE_TO_GET));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(feature = "wasm-opt")]
fn linked(arguments: &[&OsStr]) -> Result<()> {
    use wasm_opt::integration;

    let mut command = integration::Command::new("wasm-opt");
    command.args(arguments);
    integration::run_from_command_args(command).map_err(|error| {
        let error = anyhow::Error::from(error);
        Error::build(format!("the linked wasm-opt failed ({})", error.root_cause()))
    })
}

//! Ships a Rust game as one HTML file, under a size budget, that makes no request.
//!
//! The interface is the command line: see `stickfight-build --help`.

mod assets;
mod bind;
mod build;
mod built_in;
mod bundle;
mod cache;
mod cli;
mod compile;
mod edits;
mod error;
mod files;
mod gates;
mod inline;
mod js;
mod new;
mod pack;
mod page;
mod palette;
mod plan;
mod report;
mod serve;
mod shrink;
mod size;
mod ui;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use cli::{Cli, Command};
use error::{Failure, Result};

/// Runs the tool on this process's arguments, and returns its exit code.
pub fn run() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let failure = dispatch(&arguments).unwrap_or_else(|error| {
        ui::error(&error);
        Some(error.failure)
    });
    failure.map_or(ExitCode::SUCCESS, |failure| ExitCode::from(failure as u8))
}

/// A failed gate has been reported by the time it is returned; an error has not.
fn dispatch(arguments: &[OsString]) -> Result<Option<Failure>> {
    let cli = Cli::parse_from(arguments);
    match cli.command {
        None => return build::run(arguments, cli),
        Some(Command::Check { page, gates }) => return gates::check(&page, gates),
        Some(Command::Size { output, .. }) => size::run(&plan::plan(arguments)?, &output)?,
        Some(Command::Serve { .. }) => serve::run(arguments)?,
        Some(Command::New { folder }) => new::run(&folder)?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
            ui::result(String::from_utf8_lossy(&script));
        }
    }
    Ok(None)
}

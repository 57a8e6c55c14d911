//! Ships a Rust game as one HTML file, under a size budget, that makes no request.
//!
//! The interface is the command line: see `stickfight-build --help`.

mod commands;
mod compile;
mod engines;
mod gates;
mod link;
mod pack;
mod page;
mod project;
mod report;
mod settings;
mod shrink;
mod site;
mod support;
mod web;

use std::ffi::OsString;
use std::process::ExitCode;

use support::error::Error;

/// Runs the tool on this process's arguments, and returns its exit code.
pub fn run() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let outcome = match web::js::thread().spawn(move || commands::dispatch(&arguments)) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(cause) => Err(Error::build(format!("could not start a thread: {cause}"))),
    };
    let outcome = outcome.and_then(|failure| match support::ui::lost_result() {
        Some(cause) => Err(Error::build(format!("could not write to stdout: {cause}"))),
        None => Ok(failure),
    });
    let failure = outcome.unwrap_or_else(|error| {
        error.show();
        Some(error.failure)
    });
    failure.map_or(ExitCode::SUCCESS, |failure| ExitCode::from(failure as u8))
}

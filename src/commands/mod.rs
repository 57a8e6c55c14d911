//! The commands. Each wires stages together, and hands them the values that they need.

mod assemble;
mod build;
mod built;
mod check;
mod judge;
mod new;
mod outputs;
mod plan;
mod repaint;
mod serve;
mod size;
mod stand_in;

use std::ffi::OsString;

use clap::CommandFactory;

use crate::project::StandIn;
use crate::settings::flags::{Cli, Command};
use crate::settings::help;
use crate::support::error::{Failure, Result};
use crate::support::ui;

/// A failed gate has been reported by the time it is returned; an error has not.
pub fn dispatch(arguments: &[OsString]) -> Result<Option<Failure>> {
    if let Some(asked) = StandIn::asked(arguments) {
        return asked?.map_or(Ok(()), |(stand_in, request)| stand_in::run(&stand_in, &request)).map(|()| None);
    }
    let cli = help::parse(arguments)?;
    match cli.command {
        None | Some(Command::Pack { .. }) => return build::run(arguments, cli),
        Some(Command::Check { page, gates }) => return check::run(&page, gates),
        Some(Command::Repaint { page, palette, out, gates }) => {
            return repaint::run(&page, &palette, out.as_deref(), gates);
        }
        Some(Command::Size { output, .. }) => size::run(&plan::Plan::read(arguments)?, &output)?,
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

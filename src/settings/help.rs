//! Reads the command line, and answers those who ask for help or who type what cargo and Trunk take.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, CommandFactory, FromArgMatches};

use super::flags::Cli;
use crate::support::error::{Error, Result};

/// For `-h`. It fits a screen of 24 lines by 80 columns.
const SHORT_HELP: &str = "\
Ship a Rust game as one HTML file, under a size budget, that makes no request

Usage: stickfight-build [OPTIONS]   Build the game here to dist/index.html

  --play            Play it in Chromium, and fail on any error or request
  --budget <SIZE>   Fail if the page is larger than this, such as 500KB
  --zip             Also write dist/index.zip, for a portal
  --pack max        Make the smallest page, which takes longer to start
  --assets <DIR>    Embed a folder that the tool does not find by itself
  --palette <FILE>  Choose the colours: a TOML file, or a name such as felt
  --out <FILE>      Write the page somewhere else
  -p <NAME>         Build this package

Commands:
  serve             Rebuild and reload the page on every save
  size              Show where the bytes go
  pack <DIR>        Make one file of a folder that another tool has built
  check <PAGE>      Check the size and requests of any HTML file
  repaint <PAGE>    Give a built page another palette
  new <DIR>         Write a small, playable starter game

--help lists every option, command and exit code.
";

/// The flags that a command's `-h` lists.
const COMMON: [&str; 12] =
    ["play", "budget", "zip", "palette", "out", "package", "open", "port", "top", "json", "treemap", "help"];

/// Ends the process where clap has the answer.
pub fn parse(arguments: &[OsString]) -> Result<Cli> {
    let mut command = Cli::command();
    if arguments.iter().any(|word| word == "-h") {
        let shorten = |flag: Arg| {
            let is_common = flag.is_positional() || COMMON.contains(&flag.get_id().as_str());
            flag.hide_short_help(!is_common).help_heading(None)
        };
        command = command.override_help(SHORT_HELP).mut_subcommands(|own| own.mut_args(shorten));
    }
    let parsed = command.try_get_matches_from(arguments).and_then(|matches| Cli::from_arg_matches(&matches));
    parsed.map_err(|error| answer(&error, arguments).unwrap_or_else(|| error.exit()))
}

fn answer(error: &clap::Error, arguments: &[OsString]) -> Option<Error> {
    let unknown = match error.kind() {
        ErrorKind::InvalidSubcommand => error.get(ContextKind::InvalidSubcommand),
        ErrorKind::UnknownArgument => error.get(ContextKind::InvalidArg),
        _ => None,
    };
    let message = match unknown?.to_string().as_str() {
        "build" if arguments.get(1)? == "build" => {
            "there is no `build` command, since the tool builds when it is given none"
        }
        "--release" => {
            "there is no --release, since every build is optimised unless --debug or --profile says otherwise"
        }
        _ => return None,
    };
    let mut words = Vec::from_iter(arguments.iter().skip(1).map(|word| word.to_string_lossy()));
    words.retain(|word| word != "--release");
    // Anywhere else, `build` may be a flag's value.
    if words.first().is_some_and(|word| word == "build") {
        words.remove(0);
    }
    let line = shlex::try_join([env!("CARGO_PKG_NAME")].into_iter().chain(words.iter().map(AsRef::as_ref))).ok()?;
    Some(Error::input(message).help(format!("run `{line}`")))
}

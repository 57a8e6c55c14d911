//! Settings from `[package.metadata.stickfight]`.
//!
//! Each setting becomes the flag of the same name, so both are read and checked by the same code.

use std::ffi::OsString;
use std::path::Path;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, Command, CommandFactory, Parser, ValueHint};
use serde_json::Value;

use crate::settings::flags::Cli;
use crate::support::error::{Error, Result, nearest};
use crate::support::ui;

/// These choose the manifest, or only make sense on a command line.
const NOT_SETTINGS: [&str; 6] = ["package", "manifest-path", "debug", "force", "help", "version"];
/// These are meant for the page that is shipped, so `--debug` passes them over.
const LIMITS: [&str; 3] = ["budget", "zip-budget", "max-growth"];

/// The command line with the `settings` of `manifest` added, but for those that a flag overrules.
pub fn merge(arguments: &[OsString], settings: &Value, manifest: &Path) -> Result<Cli> {
    let place = format!("[package.metadata.stickfight] of {}", ui::path(manifest));
    let settings = settings.as_object().ok_or_else(|| Error::input(format!("{place} must be a table")))?;

    let mut root = Cli::command();
    root.build();
    let matches = root.clone().get_matches_from(arguments);
    let subcommand = matches.subcommand().and_then(|(name, matches)| Some((root.find_subcommand(name)?, matches)));
    let (command, given) = subcommand.unwrap_or((&root, &matches));
    let is_given = |flag: &&Arg| given.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine);
    let conflicts = |one: &Arg, other: &Arg| command.get_arg_conflicts_with(one).contains(&other);
    let serve = root.find_subcommand("serve");
    let known: Vec<&Arg> = [&root].into_iter().chain(serve).flat_map(settable).collect();

    let mut added = Vec::new();
    for (key, value) in settings {
        let name = key.to_lowercase().replace('_', "-");
        let Some(setting) = known.iter().find(|flag| flag.get_long() == Some(name.as_str())) else {
            let error = Error::input(format!("`{key}` in {place} is not a setting"));
            return Err(match nearest(&name, known.iter().filter_map(|flag| flag.get_long())) {
                _ if NOT_SETTINGS.contains(&name.as_str()) => error.help(format!("give --{name} on the command line")),
                Some(near) => error.help(format!("did you mean `{near}`?")),
                None => error.help("settings have the names of the flags: see `stickfight-build --help`"),
            });
        };
        let flags = as_flags(&name, setting, value, &manifest.with_file_name(""))
            .map_err(|expected| Error::input(format!("`{key}` in {place} must be {expected}, not {value}")))?;

        // `size` and `serve` have no use for some settings, such as `zip`.
        let Some(flag) = settable(command).find(|flag| flag.get_long() == Some(name.as_str())) else { continue };
        if subcommand.is_none() && given.get_flag("debug") && LIMITS.contains(&name.as_str()) {
            continue;
        }
        let mut on_command_line = command.get_arguments().filter(is_given);
        if !on_command_line.any(|other| other == flag || conflicts(other, flag) || conflicts(flag, other)) {
            added.extend(flags);
        }
    }

    let (head, tail) = arguments.split_at(1 + usize::from(subcommand.is_some()));
    Cli::try_parse_from(head.iter().chain(&added).chain(tail)).map_err(|error| {
        let said = error.to_string();
        let reason = said.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        Error::input(format!("in {place}: {reason}"))
    })
}

fn settable(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_arguments().filter(|flag| flag.get_long().is_some_and(|name| !NOT_SETTINGS.contains(&name)))
}

/// The flags that say what a setting says, or what its value should have been.
fn as_flags(name: &str, flag: &Arg, value: &Value, folder: &Path) -> std::result::Result<Vec<OsString>, &'static str> {
    let with_value = |value: &Value| {
        let mut argument = OsString::from(format!("--{name}="));
        match value {
            Value::String(text) if is_path(name, flag, text, folder) => argument.push(folder.join(text)),
            Value::String(text) => argument.push(text),
            Value::Number(number) => argument.push(number.to_string()),
            _ => return Err("a string or a number"),
        }
        Ok(argument)
    };
    match (flag.get_action(), value) {
        (ArgAction::SetTrue, Value::Bool(on)) => Ok(on.then(|| format!("--{name}").into()).into_iter().collect()),
        (ArgAction::SetTrue, _) => Err("true or false"),
        (ArgAction::Append, Value::Array(values)) => values.iter().map(with_value).collect(),
        _ => Ok(vec![with_value(value)?]),
    }
}

/// Whether a value is a path from the manifest's folder, as against a palette's or a program's bare name.
fn is_path(name: &str, flag: &Arg, value: &str, folder: &Path) -> bool {
    let has_folder = value.contains(std::path::is_separator);
    match flag.get_value_hint() {
        _ if name == "palette" => has_folder || folder.join(value).is_file(),
        ValueHint::CommandName => has_folder,
        hint => matches!(hint, ValueHint::FilePath | ValueHint::DirPath),
    }
}

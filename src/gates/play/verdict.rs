//! Which figures fail the play gate, and what to do about each.

use std::collections::BTreeSet;
use std::time::Duration;

use super::Options;
use crate::gates::{Failed, Gate, Play};
use crate::site::Flag;

const ITEMS_SHOWN: usize = 10;
pub const OR_WAIVE_MISSING_FILES: &str = "; if the game can do without them, pass `--waive missing-file`";

/// Returns the failures, and a warning in place of one that the machine is to blame for.
pub fn judge(figures: &Play, hang: Option<Failed>, options: &Options) -> (Vec<Failed>, Option<String>) {
    let (mut failures, mut warning) = (Vec::new(), None);
    if !figures.requests.is_empty() {
        let message = listed("in play, the page asked for:", &figures.requests);
        let remedy = "each was refused; put what the page needs inside it, or name a host with --allow-host";
        failures.push(Failed::new(Gate::PlayRequests, message, remedy));
    }
    if !figures.missing_files.is_empty() && !options.waives_missing_files {
        let message = listed("in play, the game asked for files that are not in the page:", &figures.missing_files);
        let remedy = missing_files_remedy(&figures.missing_files, options) + OR_WAIVE_MISSING_FILES;
        failures.push(Failed::new(Gate::PlayMissingFiles, message, remedy));
    }
    if !figures.errors.is_empty() {
        let message = listed("in play, the page had errors:", &figures.errors);
        failures.push(Failed::new(Gate::PlayErrors, message, "open the page with the browser's console showing"));
    }
    if figures.blank && !options.allow_blank {
        let remedy = "see it with --screenshot FILE; if it is meant to be so, pass --allow-blank";
        failures.push(Failed::new(Gate::PlayBlank, "the screen stayed blank: it was one colour throughout", remedy));
    }
    match figures.worst_fps.zip(figures.worst_window_start_ms) {
        Some((worst, at)) if worst < figures.min_fps => {
            let (at, least) = (at as f64 / 1000.0, figures.min_fps);
            let message =
                format!("too few frames: {worst:.1} a second in the five seconds from {at:.1} s, under {least}");
            if figures.software_webgl && options.min_fps.is_none() {
                warning = Some(format!("{message}; WebGL ran without a GPU, so only a rate given by --min-fps fails"));
            } else {
                let remedy = "do less in each frame, or lower --min-fps; a busy machine also costs frames";
                failures.push(Failed::new(Gate::PlayFrames, message, remedy));
            }
        }
        None if hang.is_none() => {
            let message = "no frames could be counted: the page drew none, or was gone before the end";
            failures.push(Failed::new(Gate::PlayFrames, message, "see what it showed with --screenshot FILE"));
        }
        _ => {}
    }
    failures.extend(hang);
    (failures, warning)
}

pub fn hang(has_crashed: bool, patience: Duration) -> Failed {
    let hung = format!("the page hung: it did not answer for {} seconds", patience.as_secs());
    let message = if has_crashed { "the page crashed its tab" } else { &hung };
    Failed::new(Gate::PlayHang, message, "look for a loop that never ends, or memory that only grows")
}

pub fn missing_files_remedy(files: &[String], options: &Options) -> String {
    const ABSENT: &str = "the project has no such file to publish: if a step of its own makes them, run that first";
    let by_name = format!("embed them with `{}`", for_shell(top_folders(files).into_iter().take(ITEMS_SHOWN)));
    let Some(omissions) = options.omissions else { return by_name };
    match (omissions.flags_for(files), omissions.withheld(files)) {
        (Some(flags), _) => format!("embed them with `{}`", for_shell(flags)),
        (None, Some(flag)) => format!(
            "what looks like a secret, a note or a source is never taken by a guess; to publish one, list the game's \
             files, with `{}` among them",
            for_shell([flag])
        ),
        (None, None) if omissions.is_guess => ABSENT.to_owned(),
        (None, None) => format!("{ABSENT}, and {by_name}"),
    }
}

/// One flag for each top folder, or for a file that lies in none.
fn top_folders(files: &[String]) -> BTreeSet<Flag> {
    let top = |file: &str| file.split_once('/').map_or_else(|| format!("{file}=."), |(top, _)| top.to_owned());
    files.iter().map(|file| ("--assets", top(file.trim_start_matches('/')))).collect()
}

fn for_shell(flags: impl IntoIterator<Item = Flag>) -> String {
    let quoted = |(flag, value): Flag| {
        let is_plain = value.chars().all(|character| character.is_alphanumeric() || "._-=/".contains(character));
        if is_plain { format!("{flag} {value}") } else { format!("{flag} '{}'", value.replace('\'', r"'\''")) }
    };
    flags.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}

pub fn listed(heading: &str, items: &[String]) -> String {
    let more = (items.len() > ITEMS_SHOWN).then(|| format!("and {} more", items.len() - ITEMS_SHOWN));
    items.iter().take(ITEMS_SHOWN).chain(&more).fold(heading.to_owned(), |text, item| text + "\n  " + item)
}

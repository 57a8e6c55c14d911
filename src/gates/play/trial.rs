//! The trial: a build that has a doubt starts its page in a browser, and sees whether the game gets under way.
//!
//! It plays nothing and times nothing. Where there is no browser, or the browser may be to blame, it only warns.

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::devtools::CallError;
use super::proxy::Proxy;
use super::tab::Tab;
use super::{Options, chrome, figures, player, verdict, visit};
use crate::gates::{Failed, Gate, Play, requests};
use crate::support::doubt::{Doubt, Sign};
use crate::support::error::{Error, Result};
use crate::support::ui;

const PROBE: &str = include_str!("probe/trial.js");
const ASK_EVERY: Duration = Duration::from_millis(100);
/// How long a game with no page may wait before it does anything.
const LONGEST_IDLE: Duration = Duration::from_secs(5);
const WAIVER: &str = "to see the page fail, pass --debug; to publish it as it is, pass `--waive start`";

/// What the probe says.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Start {
    /// Why the game has stopped, as the page tells its player.
    stop: Option<String>,
    is_quiet: bool,
    has_acted: bool,
    lacks_graphics: bool,
}

pub fn run(page: &[u8], doubts: &[&Doubt], options: &Options) -> Option<Failed> {
    let first = doubts.first()?;
    let tried = chrome::find().map_err(|_| Error::build("no Chrome or Chromium was found")).and_then(|program| {
        ui::step("Trying", format_args!("whether the game starts, since {}", first.cause));
        start(&program, page, doubts, options)
    });
    match tried {
        Ok((start, figures)) => {
            let (failure, warning) = judge(&start, &figures, doubts, options);
            warning.into_iter().for_each(ui::warn);
            failure
        }
        Err(fault) => {
            // A file that is named and not there has had its warning, and one that nothing names deserves none.
            for (cause, remedy) in remedies(doubts) {
                let fault = &fault.message;
                ui::warn(format_args!("the game may not start, since {cause}; {remedy}\nit was not tried: {fault}"));
            }
            None
        }
    }
}

fn start(program: &Path, page: &[u8], doubts: &[&Doubt], options: &Options) -> Result<(Start, Play)> {
    let proxy = Proxy::serving(page, requests::charset(page))?;
    let patience = player::patience(page.len());
    let mut start = Start::default();
    let visited = visit(program, &proxy, patience, |tab| {
        tab.add_probe(PROBE)?;
        tab.go_to(&proxy.page_url())?;
        wait(tab, patience, may_idle(doubts), &mut start)
    })?;
    if visited.has_hung {
        return Err(Error::build("the browser did not answer"));
    }
    Ok((start, figures::of(&visited.record, &proxy.origin(), &proxy.refused(), options)))
}

/// Waits until the game has stopped, or has loaded all that it starts with.
fn wait(tab: &Tab, patience: Duration, may_idle: bool, start: &mut Start) -> std::result::Result<(), CallError> {
    let opened = Instant::now();
    while opened.elapsed() < patience {
        sleep(ASK_EVERY);
        let answer = match tab.evaluate("this.stickfightTrial?.()") {
            // The page is between two documents.
            Err(CallError::Refused(_)) => continue,
            answer => answer?,
        };
        *start = answer.as_str().and_then(|answer| serde_json::from_str(answer).ok()).unwrap_or_default();
        let may_yet_act = may_idle && !start.has_acted && opened.elapsed() < LONGEST_IDLE;
        if start.stop.is_some() || (start.is_quiet && !may_yet_act) {
            break;
        }
    }
    Ok(())
}

/// Returns the failure, or a warning where the page may work for its players all the same.
fn judge(start: &Start, figures: &Play, doubts: &[&Doubt], options: &Options) -> (Option<Failed>, Option<String>) {
    let is_overlooked = |file: &String| options.omissions.is_some_and(|omissions| omissions.overlooks(file));
    // A page that holds no file answers for none, so there the game's asking is a request.
    let unanswered = figures.requests.iter().filter(|url| url.starts_with('/')).map(|path| figures::file_at(path));
    let missing = figures.missing_files.iter().cloned().chain(unanswered.filter(is_overlooked));
    let missing = &Vec::from_iter(missing.filter(|_| !options.waives_missing_files));
    let asked = verdict::listed("as it starts, the game asks for files that are not in the page:", missing);
    let stop = start.stop.as_ref().map(|notice| {
        // The rest of the notice names a missing file, or the last thing that the game logged.
        let reason = notice.lines().filter(|line| !line.contains(super::console::NOT_EMBEDDED));
        format!("the game stops as it starts: {}", ui::excerpt(&reason.collect::<Vec<_>>().join(" ")))
    });
    let advice = remedies(doubts).map(|(cause, remedy)| format!("{cause}; {remedy}\n")).collect::<String>() + WAIVER;

    let failure = match stop {
        Some(stop) if start.lacks_graphics => {
            return (
                None,
                Some(format!("{stop}\nthis browser lacks the graphics that it asked for, and may be to blame")),
            );
        }
        Some(stop) if !figures.allowed_requests.is_empty() => {
            return (None, Some(format!("{stop}\nwhat its host supplies was not there, which may be to blame")));
        }
        Some(stop) if !missing.is_empty() => {
            let remedy = verdict::missing_files_remedy(missing, options);
            Failed::new(Gate::PlayMissingFiles, format!("{stop}\n{asked}"), remedy)
        }
        Some(stop) => Failed::new(Gate::PlayErrors, stop, advice),
        None if missing.iter().any(is_overlooked) => {
            let remedy = verdict::missing_files_remedy(missing, options) + verdict::OR_WAIVE_MISSING_FILES;
            Failed::new(Gate::PlayMissingFiles, asked, remedy)
        }
        None if may_idle(doubts) && start.is_quiet && !start.has_acted => {
            Failed::new(Gate::PlayBlank, "nothing would show: the game starts, and does nothing to the page", advice)
        }
        None if !missing.is_empty() => {
            return (None, Some(format!("{asked}\n{}", verdict::missing_files_remedy(missing, options))));
        }
        None if !figures.requests.is_empty() => {
            let asked =
                verdict::listed("as it starts, the page is refused these, which fail --play:", &figures.requests);
            return (None, Some(asked));
        }
        None => return (None, None),
    };
    (Some(failure), None)
}

fn may_idle(doubts: &[&Doubt]) -> bool {
    doubts.iter().any(|doubt| matches!(doubt.sign, Sign::Idleness { .. }))
}

fn remedies<'a>(doubts: &[&'a Doubt]) -> impl Iterator<Item = (&'a str, &'static str)> {
    doubts.iter().filter_map(|doubt| Some((doubt.cause.as_str(), doubt.remedy()?)))
}

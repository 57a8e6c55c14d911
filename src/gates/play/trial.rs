//! The trial: a build that has a doubt starts its page in a browser, and sees whether the game gets under way.
//!
//! It plays nothing and times nothing. Where there is no browser, or the browser may be to blame, it only warns.

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::console::NOT_EMBEDDED;
use super::devtools::CallError;
use super::proxy::Proxy;
use super::tab::Tab;
use super::{Options, chrome, figures, player, verdict, visit};
use crate::gates::{Failed, Gate, Play, requests};
use crate::support::doubt::{Doubt, Sign};
use crate::support::error::Result;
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
    has_module: bool,
    has_acted: bool,
    lacks_graphics: bool,
}

enum Outcome {
    Passed,
    /// Something is amiss, but the page may work for its players all the same.
    Warned(String),
    Failed(Failed),
}

pub fn run(page: &[u8], doubts: &[&Doubt], options: &Options) -> Option<Failed> {
    let first = doubts.first()?;
    let Ok(program) = chrome::find() else {
        // A file that is named and not there has had its warning, and one that nothing names deserves none.
        for (cause, remedy) in remedies(doubts) {
            ui::warn(format_args!(
                "the game may not start, since {cause}; {remedy}\nit was not tried: no browser was found"
            ));
        }
        return None;
    };
    ui::step("Trying", format_args!("whether the game starts, since {}", first.cause));
    match start(&program, page, doubts, options) {
        Ok(Outcome::Passed) => {}
        Ok(Outcome::Warned(warning)) => ui::warn(warning),
        Ok(Outcome::Failed(failed)) => return Some(failed),
        Err(fault) => ui::warn(format_args!("the game may not start, and could not be tried: {}", fault.message)),
    }
    None
}

fn start(program: &Path, page: &[u8], doubts: &[&Doubt], options: &Options) -> Result<Outcome> {
    let proxy = Proxy::serving(page, requests::charset(page))?;
    let patience = player::patience(page.len());
    let mut start = Start::default();
    let visited = visit(program, &proxy, patience, |tab| {
        tab.add_probe(PROBE)?;
        tab.go_to(&proxy.page_url())?;
        wait(tab, patience, may_idle(doubts), &mut start)
    })?;
    if visited.has_hung {
        // A busy machine can do that to a page that works.
        return Ok(Outcome::Warned(verdict::hang(visited.record.has_crashed, patience).message + " as it started"));
    }
    let figures = figures::of(&visited.record, &proxy.origin(), &proxy.refused(), options);
    Ok(judge(&start, &figures, doubts, options))
}

/// Waits until the game has stopped, or has loaded all that it starts with.
fn wait(tab: &Tab, patience: Duration, may_idle: bool, start: &mut Start) -> std::result::Result<(), CallError> {
    let opened = Instant::now();
    let (mut end, mut has_pressed) = (opened + patience, false);
    while Instant::now() < end {
        sleep(ASK_EVERY);
        let answer = match tab.evaluate("this.stickfightTrial?.state()") {
            // The page is between two documents.
            Err(CallError::Refused(_)) => continue,
            answer => answer?,
        };
        *start = answer.as_str().and_then(|answer| serde_json::from_str(answer).ok()).unwrap_or_default();
        if start.has_module {
            // Some games never cease to load files.
            end = end.min(Instant::now() + patience / 2);
        }
        if start.stop.is_some() {
            break;
        } else if start.is_quiet && !start.has_module && !has_pressed {
            // Many pages start their game from a button, so that it may make sound.
            has_pressed = true;
            let _ = tab.evaluate("this.stickfightTrial?.pressButton()");
        } else if start.is_quiet && (start.has_acted || !may_idle || opened.elapsed() > LONGEST_IDLE) {
            break;
        }
    }
    Ok(())
}

fn judge(start: &Start, figures: &Play, doubts: &[&Doubt], options: &Options) -> Outcome {
    let is_overlooked = |file: &String| options.omissions.is_some_and(|omissions| omissions.overlooks(file));
    // A page that holds no file answers for none, so there the game's asking is a request.
    let unanswered = figures.requests.iter().filter(|url| url.starts_with('/')).map(|path| figures::file_at(path));
    let missing = figures.missing_files.iter().cloned().chain(unanswered.filter(is_overlooked));
    let missing = Vec::from_iter(missing.filter(|_| !options.waives_missing_files));
    let asked = verdict::listed("as it starts, the game asks for files that are not in the page:", &missing);
    let embed = || verdict::missing_files_remedy(&missing, options);
    let advice: String = remedies(doubts).map(|(cause, remedy)| format!("{cause}; {remedy}\n")).collect();
    let fail = |gate, message: String, remedy: String| Outcome::Failed(Failed::new(gate, message, remedy));

    match stop(start, figures).map(|reason| format!("the game stops as it starts: {reason}")) {
        Some(stop) if start.lacks_graphics => {
            Outcome::Warned(stop + "\nthis browser lacks the graphics that it asked for, and may be to blame")
        }
        Some(stop) if !figures.allowed_requests.is_empty() => {
            Outcome::Warned(stop + "\nwhat its host supplies was not there, which may be to blame")
        }
        Some(stop) if !missing.is_empty() => fail(Gate::PlayMissingFiles, format!("{stop}\n{asked}"), embed()),
        Some(stop) if !advice.is_empty() => fail(Gate::PlayErrors, stop, advice + WAIVER),
        Some(stop) => {
            Outcome::Warned(stop + "\nthe build knows of no cause: open the page, and see whether it does so for you")
        }
        None if missing.iter().any(is_overlooked) => {
            fail(Gate::PlayMissingFiles, asked, embed() + verdict::OR_WAIVE_MISSING_FILES)
        }
        None if may_idle(doubts) && start.is_quiet && !start.has_acted => fail(
            Gate::PlayBlank,
            "nothing would show: the game starts, and does nothing to the page".into(),
            advice + WAIVER,
        ),
        None if !missing.is_empty() => Outcome::Warned(format!("{asked}\n{}", embed())),
        None if !figures.requests.is_empty() => Outcome::Warned(verdict::listed(
            "as it starts, the page is refused these, which fail --play:",
            &figures.requests,
        )),
        None => Outcome::Passed,
    }
}

/// Why the game has stopped: as its notice says, or by a trap that the page caught and only logged.
fn stop(start: &Start, figures: &Play) -> Option<String> {
    let notice = start.stop.as_ref().map(|notice| {
        let reason: Vec<_> = notice.lines().filter(|line| !line.contains(NOT_EMBEDDED)).collect();
        ui::excerpt(&reason.join(" "))
    });
    notice.or_else(|| figures.errors.iter().find(|error| error.contains("RuntimeError: unreachable")).cloned())
}

fn may_idle(doubts: &[&Doubt]) -> bool {
    doubts.iter().any(|doubt| matches!(doubt.sign, Sign::Idleness { .. }))
}

fn remedies<'a>(doubts: &[&'a Doubt]) -> impl Iterator<Item = (&'a str, &'static str)> {
    doubts.iter().filter_map(|doubt| Some((doubt.cause.as_str(), doubt.remedy()?)))
}

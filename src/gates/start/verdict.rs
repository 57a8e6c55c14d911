//! What a start means, and what to do about it.

use serde::{Deserialize, Serialize};

use super::served::NOT_LOADED;
use super::trap;
use super::watch::{Halt, Observed};
use crate::gates::browser::{WebServer, file_at};
use crate::gates::remedies::{self, listed};
use crate::gates::results::{Failed, Gate};
use crate::settings::{Exceptions, Waiver};
use crate::site::{Site, missing};
use crate::support::ui;

const TO_SEE_IT: &str = "to see it fail in your browser, pass --debug; to publish it as it is, pass `--waive start`";
const NAME_THE_PAGE: &str = "no page of the game's own was found: name yours with --template FILE, or the script that starts it with --script FILE";

const OUR_FAULT: &str = "the same site does not do this on a web server, so the fault is this tool's: please report it";

const MINDS_BYTES: &str = "the same site does not do this on a web server. The page compresses PNG files anew: if the game \
    tests their bytes or their lengths, pass `--exact '*.png'`. If that is no help, the fault is this tool's: please report it";

/// What a build knows of its page, beyond the bytes.
#[derive(Clone, Copy)]
pub struct Build<'a> {
    pub site: &'a Site,
    pub server: &'a WebServer,
    /// The game's, as the page holds it.
    pub module: &'a [u8],
    /// Whether a PNG may come back with another compression.
    pub recodes_pictures: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Evidence {
    pub page: Observed,
    /// Whether the site was served too, and its game ran.
    pub runs_when_served: bool,
    /// What the page did, and that site did not.
    pub differences: Vec<String>,
}

pub enum StartVerdict {
    /// With the reason.
    NotStarted(String),
    Failed(Failed),
    Started {
        warning: Option<String>,
    },
}

/// Whether the served site could change the verdict or its remedy.
pub fn depends_on_site(evidence: &Evidence, build: Build, exceptions: &Exceptions) -> bool {
    match judge(evidence, build, exceptions) {
        StartVerdict::NotStarted(_) => false,
        StartVerdict::Started { .. } => true,
        StartVerdict::Failed(failed) => {
            let has_remedy =
                cause_of_stop(&evidence.page, build.module).is_none_or(|stop| remedies::for_error(&stop).is_some());
            failed.gate == Gate::PlayErrors && !has_remedy && !build.site.lacks_page()
        }
    }
}

pub fn judge(evidence: &Evidence, build: Build, exceptions: &Exceptions) -> StartVerdict {
    let (seen, site) = (&evidence.page, build.site.with_game());
    let fail = |gate, message: &str, remedy: &str| {
        StartVerdict::Failed(Failed::new(gate, message, format!("{remedy}\n{TO_SEE_IT}")))
    };
    let stop = cause_of_stop(seen, build.module);
    let has_left = matches!(seen.halt, Some(Halt::ReloadLoop | Halt::Left));
    let is_running = stop.is_none() && !has_left && seen.state.has_module && seen.has_acted;
    match (&seen.halt, &seen.awaited) {
        _ if seen.state.lacks_graphics => {
            return StartVerdict::NotStarted("this browser lacks the graphics that the game asks for".into());
        }
        (Some(Halt::Hang(seconds)), _) => {
            let message = format!("the game hangs as it starts: one script ran for {seconds} seconds of CPU time");
            let remedy = "a loop that never returns freezes a page: do one frame's work in each requestAnimationFrame";
            return fail(Gate::PlayHang, &message, remedy);
        }
        (_, Some(address)) if !is_running => {
            return StartVerdict::NotStarted(format!("the game waits for {address}, which only its host can supply"));
        }
        _ => {}
    }

    // A page that holds no file answers for none, so there the game's asking is a request.
    let (local, outside): (Vec<_>, Vec<_>) =
        seen.traffic.requests.iter().cloned().partition(|url| url.starts_with('/'));
    let mut missing: Vec<_> =
        seen.traffic.missing_files.iter().cloned().chain(local.iter().map(|path| file_at(path))).collect();
    // A file that is in the page, and was not answered, is no matter for a flag.
    let is_held = |file: &String| site.assets.inventory.files.iter().any(|own| own.name == *file);
    let unreached: Vec<_> = missing.extract_if(.., |file| is_held(file)).collect();
    let asked = listed("it asks for files that are not in the page:", &missing);
    let embed = |missing: &[String]| remedies::for_missing_files(missing, Some(build.site));
    let dropped = site.dropped_scripts(exceptions).into_iter().next().map(|(url, host)| {
        format!(
            "--drop has taken out {}, which the page may need: pass `--embed-host {host}` in its place",
            ui::excerpt(&url)
        )
    });
    let is_undefined = |error: &&String| error.contains("ReferenceError");
    if let (None, Some(remedy), Some(error)) = (&stop, &dropped, seen.traffic.errors.iter().find(is_undefined)) {
        return fail(Gate::PlayErrors, &format!("the page has an error as it starts: {error}"), remedy);
    }
    if let Some(stop) = stop {
        let message = format!("the game stops as it starts: {stop}");
        return match remedies::for_error(&stop).or(dropped.as_deref()) {
            Some(remedy) => fail(Gate::PlayErrors, &message, remedy),
            None if !missing.is_empty() => {
                fail(Gate::PlayMissingFiles, &format!("{message}\n{asked}"), &embed(&missing))
            }
            None if site.lacks_page() => fail(Gate::PlayErrors, &message, NAME_THE_PAGE),
            None if evidence.runs_when_served => fail(Gate::PlayErrors, &message, not_when_served(build)),
            None => fail(Gate::PlayErrors, &message, &general_remedy(seen, build.module)),
        };
    }
    match seen.halt {
        Some(Halt::Crash) => {
            return fail(Gate::PlayHang, "the page crashes its tab as it starts", "look for memory that only grows");
        }
        Some(Halt::ReloadLoop) => {
            let remedy =
                "look for a `location.reload()` whose condition never changes, as one that waits for a service worker";
            return fail(Gate::PlayHang, "the page reloads itself without end", remedy);
        }
        Some(Halt::Left) => {
            let message = listed("the page leaves for another address as it starts:", &seen.traffic.requests);
            return fail(
                Gate::PlayErrors,
                &message,
                "one file holds one page: give --template the page that the game runs in",
            );
        }
        Some(Halt::Silence) => {
            return StartVerdict::NotStarted("the browser stopped answering, though the page was not busy".into());
        }
        None if !seen.state.is_quiet && (!seen.state.is_unpacked || !seen.has_acted) => {
            return StartVerdict::NotStarted("the page was still loading when the wait ended".into());
        }
        _ => {}
    }

    if exceptions.waives(Waiver::MissingFile) {
        missing.clear();
    }
    if missing::find(&site.folders, &missing).is_served {
        let remedy = embed(&missing) + remedies::OR_WAIVE_MISSING_FILES;
        return StartVerdict::Failed(Failed::new(
            Gate::PlayMissingFiles,
            format!("as the game starts, {asked}"),
            remedy,
        ));
    }
    if site.lacks_page() && !seen.has_acted {
        return fail(
            Gate::PlayBlank,
            "nothing would show: the game starts, and does nothing to the page",
            NAME_THE_PAGE,
        );
    }
    let is_waived = |line: &&String| exceptions.waives(Waiver::MissingFile) && line.ends_with(NOT_LOADED);
    let differences: Vec<_> = evidence.differences.iter().filter(|line| !is_waived(line)).cloned().collect();
    if !differences.is_empty() {
        return fail(
            Gate::PlayErrors,
            &listed("the page does not start as its site does:", &differences),
            not_when_served(build),
        );
    }
    let missing = missing.iter().chain(&unreached).map(|file| format!("{file} is not in the page"));
    let refused = outside.iter().map(|url| format!("{url} was refused"));
    let survived: Vec<_> = seen.traffic.errors.iter().cloned().chain(missing).chain(refused).collect();
    StartVerdict::Started {
        warning: (!survived.is_empty()).then(|| listed("the game starts, but with errors:", &survived)),
    }
}

fn not_when_served(build: Build) -> &'static str {
    if build.recodes_pictures { MINDS_BYTES } else { OUR_FAULT }
}

/// The most telling of what the page said as it stopped.
fn cause_of_stop(seen: &Observed, module: &[u8]) -> Option<String> {
    let trap = seen.trap.as_deref().map(|stack| {
        let name = ui::excerpt(stack.lines().next().unwrap_or_default());
        trap::place_of_panic(stack, module).map_or(name, |place| format!("panicked at {}", ui::excerpt(&place)))
    });
    seen.panic.clone().or(trap).or_else(|| seen.state.stop.clone()).or_else(|| seen.fatal_error.clone())
}

fn general_remedy(seen: &Observed, module: &[u8]) -> String {
    let has_message = seen.panic.as_ref().is_some_and(|panic| panic.contains(": "));
    if (seen.panic.is_none() && seen.trap.is_none()) || has_message {
        return "mend that error".to_owned();
    }
    let may_use_files = memchr::memmem::find(module, remedies::UNSUPPORTED.as_bytes()).is_some();
    let files =
        if may_use_files { format!("; if that line opens a file, {}", remedies::NO_FILES) } else { String::new() };
    format!("the game logs no message with a panic, as the console_error_panic_hook crate would{files}")
}

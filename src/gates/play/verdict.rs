//! Which figures fail the play gate, and what to do about each.

use std::time::Duration;

use url::Url;

use super::PlayOptions;
use crate::gates::remedies::{self, listed};
use crate::gates::{Failed, Gate, Play};
use crate::settings::Waiver;

/// Returns the failures, and a warning in place of one that the machine is to blame for.
pub fn judge(figures: &Play, hang: Option<Failed>, options: &PlayOptions) -> (Vec<Failed>, Option<String>) {
    let (mut failures, mut warning) = (Vec::new(), None);
    let traffic = &figures.traffic;
    if !traffic.requests.is_empty() {
        let message = listed("in play, the page asked for:", &traffic.requests);
        let remedy = "each was refused; put what the page needs inside it, or name a host with --allow-host";
        failures.push(Failed::new(Gate::PlayRequests, message, remedy));
    }
    if !traffic.missing_files.is_empty() && !options.exceptions.waives(Waiver::MissingFile) {
        let message = listed("in play, the game asked for files that are not in the page:", &traffic.missing_files);
        let remedy =
            remedies::for_missing_files(&traffic.missing_files, options.site) + remedies::OR_WAIVE_MISSING_FILES;
        failures.push(Failed::new(Gate::PlayMissingFiles, message, remedy));
    }
    if !traffic.errors.is_empty() {
        let message = listed("in play, the page had errors:", &traffic.errors);
        let remedy = traffic.errors.iter().find_map(|error| remedies::for_error(error));
        failures.push(Failed::new(
            Gate::PlayErrors,
            message,
            remedy.unwrap_or("open the page with the browser's console showing"),
        ));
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
    let is_reached =
        |url: Url| options.exceptions.allow_host.iter().any(|host| host.is_loopback() && host.allows(&url));
    let refused: Vec<_> = traffic
        .allowed_requests
        .iter()
        .filter(|own| *own != "/favicon.ico" && !Url::parse(own).is_ok_and(is_reached))
        .cloned()
        .collect();
    let has_stopped = |failed: &&mut Failed| matches!(failed.gate, Gate::PlayErrors | Gate::PlayBlank | Gate::PlayHang);
    if let Some(failed) = failures.iter_mut().find(has_stopped).filter(|_| !refused.is_empty()) {
        failed.message += &listed("\nthat may be because the gate reaches no other machine, and so refused:", &refused);
        let stub = "let the game start without them, as it must under an ad blocker; or test against a stub on an allowed host such as localhost:8080";
        failed.help = Some(format!("{stub}\n{}", failed.help.take().unwrap_or_default()));
    }
    (failures, warning)
}

pub fn hang(has_crashed: bool, patience: Duration) -> Failed {
    let hung = format!("the page hung: it did not answer for {} seconds", patience.as_secs());
    let message = if has_crashed { "the page crashed its tab" } else { &hung };
    Failed::new(Gate::PlayHang, message, "look for a loop that never ends, or memory that only grows")
}

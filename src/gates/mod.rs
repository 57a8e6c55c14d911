//! The gates that a page must pass to be published: its size, its requests, its start, and how it plays.

mod baseline;
mod browser;
mod budget;
pub mod changes;
mod play;
mod remedies;
mod requests;
mod results;
mod start;
mod subject;
mod zip;

use std::path::Path;

pub use baseline::{Baseline, REPORT_VERSION};
pub use changes::{PartKind, Weight};
pub use requests::{Finding, Requests, find_requests};
pub use results::{Contents, Failed, Gate, Play, Report, Stage, Start, StartOutcome};
pub use start::Build;
pub use subject::Subject;
pub use zip::{archive as zip, holds as zip_holds};

pub use crate::pack::LARGEST_PAGE;
use crate::settings::{GateArgs, Host, Waiver};
use crate::support::error::{Doing, Error, Failure, Result};
use crate::support::ui;

/// What the gates found, and the files that they made on the way.
pub struct Verdict {
    pub report: Report,
    pub zip: Option<Vec<u8>>,
    pub screenshot: Option<Vec<u8>>,
}

impl Verdict {
    pub fn failure(&self) -> Option<Failure> {
        self.report.failure()
    }
}

/// Runs every gate, whichever of them fail.
pub fn judge(subject: &Subject, args: &GateArgs, baseline: Option<&Baseline>) -> Result<Verdict> {
    let page = subject.page;
    let bytes = page.len() as u64;
    if bytes > LARGEST_PAGE {
        let (bytes, limit) = (ui::bytes(bytes), ui::bytes(LARGEST_PAGE));
        return Err(Error::input(format!("the page is {bytes}, over the limit of {limit}")));
    }
    ui::step("Checking", format_args!("{} for requests", ui::path(subject.path)));
    let Requests { findings: mut requests, mut links } = find_requests(page, &args.exceptions, subject.sources)?;
    for finding in requests.iter_mut().chain(&mut links) {
        finding.file.get_or_insert_with(|| ui::path(subject.path));
    }
    let zip = (args.zip || args.zip_budget.is_some()).then(|| {
        ui::step("Zipping", ui::path(subject.path));
        zip::archive(page).doing("zip", subject.path)
    });
    let zip = zip.transpose()?;

    let parts = subject.weigh_parts.filter(|_| args.report.is_some() || baseline.is_some()).map(|weigh| weigh());
    let before = baseline.and_then(|baseline| baseline.parts.as_ref());
    let mut report = Report {
        changes: before.zip(parts.as_ref()).map(|(before, now)| changes::between(before, now)),
        parts,
        contents: subject.contents,
        bytes: Some(bytes),
        zip_bytes: zip.as_ref().map(|zip| zip.len() as u64),
        growth: baseline.map(|baseline| (bytes as i64).saturating_sub_unsigned(baseline.bytes)),
        zip_growth: zip
            .as_ref()
            .zip(baseline.and_then(|baseline| baseline.zip_bytes))
            .map(|(zip, before)| (zip.len() as i64).saturating_sub_unsigned(before)),
        facts: subject.facts.iter().map(|(name, value)| (*name, value.clone())).collect(),
        stages: subject.stages.iter().map(|&(name, bytes)| Stage { name, bytes: bytes as u64 }).collect(),
        inventory: subject.build.map(|build| build.site.assets.inventory.clone()).unwrap_or_default(),
        requests,
        links,
        ..blank_report(subject.path, args, baseline)
    };
    report.failures = budget::judge(&report, subject);
    if !report.requests.is_empty() {
        let message = format!("the page is not self-contained: {}", requests::tally(report.requests.len()));
        let waivers = Finding::waivers(&report.requests).join(" ");
        let help = (!waivers.is_empty()).then(|| format!("to accept those that can be waived, pass {waivers}"));
        report.failures.push(Failed { gate: Gate::Requests, message, help });
    }
    let mut screenshot = None;
    if args.plays() {
        let (exceptions, site) = (args.exceptions.clone(), subject.build.map(|build| build.site));
        let played = play::run(
            page,
            &play::PlayOptions { exceptions, min_fps: args.min_fps, allow_blank: args.allow_blank, site },
        )?;
        report.failures.extend(played.failures);
        (report.play, screenshot) = (Some(played.figures), played.screenshot);
    }
    let (start, failed) = start(subject, args, &report);
    report.start = start;
    report.failures.extend(failed);
    Ok(Verdict { report, zip, screenshot })
}

fn start(subject: &Subject, args: &GateArgs, report: &Report) -> (Start, Option<Failed>) {
    let is_waived = args.exceptions.waives(Waiver::Start);
    let build = subject.build.filter(|_| !is_waived && !subject.is_for_debugging && report.requests.is_empty());
    let has_stopped =
        |failed: &Failed| matches!(failed.gate, Gate::PlayErrors | Gate::PlayHang | Gate::PlayMissingFiles);
    let start = match (&report.play, build) {
        // The play gate has told of that fault already.
        (Some(play), _) if report.failures.iter().any(has_stopped) => Start::failed(&play.browser),
        // The play gate may have reached a host that the start waits for in vain.
        (Some(play), Some(_))
            if report.failures.is_empty() && args.exceptions.allow_host.iter().any(Host::is_loopback) =>
        {
            Start::started(&play.browser)
        }
        (_, Some(build)) => return start::run(subject.page, build, &args.exceptions),
        (Some(play), None) => Start::started(&play.browser),
        _ if subject.build.is_none() => Start::not_started("pass --play to try it in a browser"),
        _ if is_waived => Start::not_started("--waive start was given"),
        _ if subject.is_for_debugging => Start::not_started("--debug was given"),
        _ => Start::not_started("it makes a request"),
    };
    (start, None)
}

/// A report of the limits, with nothing measured.
pub fn blank_report(page: &Path, args: &GateArgs, baseline: Option<&Baseline>) -> Report {
    Report {
        page: ui::path(page),
        budget: args.budget,
        zip_budget: args.zip_budget,
        max_growth: args.max_growth,
        baseline: baseline.cloned(),
        embedded_hosts: args.exceptions.embed_host.iter().map(ToString::to_string).collect(),
        allowed_hosts: args.exceptions.allow_host.iter().map(ToString::to_string).collect(),
        allowed_files: args.exceptions.allow_file.clone(),
        dropped: args.exceptions.drop.iter().map(ToString::to_string).collect(),
        waived: args.exceptions.waive.iter().map(ToString::to_string).collect(),
        ..Report::default()
    }
}

//! The gates that a page must pass to be published: its size, its requests, and how it plays.

mod baseline;
mod budget;
mod play;
mod requests;
mod results;
mod zip;

use std::path::{Path, PathBuf};

pub use baseline::Baseline;
pub use requests::{Finding, Requests, find_requests};
pub use results::{Failed, Gate, Play, REPORT_VERSION, Report, Stage};
pub use zip::{archive as zip, holds as zip_holds, is_ours as is_our_zip};

pub use crate::pack::LARGEST_PAGE;
use crate::plan::{GateArgs, Waiver};
use crate::site::Omissions;
use crate::support::doubt::{Doubt, Sign};
use crate::support::error::{Doing, Error, Failure, Result};
use crate::support::ui;

/// A page to judge, and what is known of its making.
pub struct Subject<'a> {
    pub page: &'a [u8],
    pub path: &'a Path,
    /// Lines for the summary, such as the game and the palette.
    pub facts: Vec<(&'static str, String)>,
    /// The bytes after each stage.
    pub stages: &'a [(&'static str, usize)],
    /// The user's template and scripts, so that a finding can name the place in their file.
    pub sources: &'a [(PathBuf, String)],
    /// What may keep the game from starting.
    pub doubts: &'a [Doubt],
    pub omissions: Option<&'a Omissions>,
    /// Called only for a page that is too large.
    pub largest_parts: Option<&'a dyn Fn() -> Vec<(String, usize)>>,
}

impl<'a> Subject<'a> {
    /// A page of whose making nothing is known.
    pub fn finished(page: &'a [u8], path: &'a Path) -> Self {
        Self {
            page,
            path,
            facts: Vec::new(),
            stages: &[],
            sources: &[],
            doubts: &[],
            omissions: None,
            largest_parts: None,
        }
    }
}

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

    let mut report = Report {
        bytes: Some(bytes),
        zip_bytes: zip.as_ref().map(|zip| zip.len() as u64),
        growth: baseline.map(|baseline| (bytes as i64).saturating_sub_unsigned(baseline.bytes)),
        zip_growth: zip
            .as_ref()
            .zip(baseline.and_then(|baseline| baseline.zip_bytes))
            .map(|(zip, before)| (zip.len() as i64).saturating_sub_unsigned(before)),
        facts: subject.facts.iter().map(|(name, value)| (*name, value.clone())).collect(),
        stages: subject.stages.iter().map(|&(name, bytes)| Stage { name, bytes: bytes as u64 }).collect(),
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
    let (exceptions, mut screenshot) = (&args.exceptions, None);
    let options = play::Options {
        allowed_hosts: &exceptions.allow_host,
        min_fps: args.min_fps,
        allow_blank: args.allow_blank,
        allowed_files: &exceptions.allow_file,
        dropped_hosts: &Vec::from_iter(exceptions.dropped_hosts().cloned()),
        waives_missing_files: exceptions.waives(Waiver::MissingFile),
        waives_favicon: exceptions.waives(Waiver::Favicon),
        omissions: subject.omissions,
    };
    if args.plays() {
        let played = play::run(page, &options)?;
        report.failures.extend(played.failures);
        (report.play, screenshot) = (Some(played.figures), played.screenshot);
    } else if report.requests.is_empty() && !exceptions.waives(Waiver::Start) {
        let stands = |doubt: &&Doubt| doubt.sign != Sign::MissingFile || !options.waives_missing_files;
        report.failures.extend(play::trial::run(page, &Vec::from_iter(subject.doubts.iter().filter(stands)), &options));
    }
    Ok(Verdict { report, zip, screenshot })
}

/// A report of the limits, with nothing measured.
pub fn blank_report(page: &Path, args: &GateArgs, baseline: Option<&Baseline>) -> Report {
    Report {
        page: ui::path(page),
        budget: args.budget,
        zip_budget: args.zip_budget,
        max_growth: args.max_growth,
        baseline: baseline.cloned(),
        allowed_hosts: args.exceptions.allow_host.iter().map(ToString::to_string).collect(),
        allowed_files: args.exceptions.allow_file.clone(),
        dropped: args.exceptions.drop.iter().map(ToString::to_string).collect(),
        waived: args.exceptions.waive.iter().map(ToString::to_string).collect(),
        ..Report::default()
    }
}

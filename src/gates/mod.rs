//! The gates that a page must pass to be published: its size, its requests, and how it plays.

mod args;
mod budget;
mod host;
mod outputs;
mod play;
mod requests;
mod zip;

use std::path::{Path, PathBuf};

pub use args::GateArgs;
pub use host::Host;
pub use outputs::Named;
pub use requests::{Finding, find_requests, read_source};

use crate::error::{Doing, Error, Failure, Result};
use crate::report::{self, Baseline, Failed, Gate, Report, Stage};
use crate::{files, ui};

const LARGEST_PAGE: u64 = 256_000_000;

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
    /// Called only for a page that is too large.
    pub largest_parts: Option<&'a dyn Fn() -> Vec<(String, usize)>>,
}

/// What the gates found, and the files that they made on the way.
pub struct Verdict {
    report: Report,
    zip: Option<Vec<u8>>,
    screenshot: Option<Vec<u8>>,
}

impl Verdict {
    pub fn failure(&self) -> Option<Failure> {
        self.report.failure()
    }
}

pub struct Gates {
    args: GateArgs,
    page_path: PathBuf,
    baseline: Option<Baseline>,
}

impl Gates {
    /// The gates of a build that reads `inputs` and writes its page to `page_path`.
    pub fn for_build(args: GateArgs, page_path: &Path, inputs: &[Named]) -> Result<Self> {
        Self::new(args, page_path, inputs, &[(outputs::PAGE, page_path)])
    }

    /// Checks the flags and reads the baseline, so that a mistake in them costs no build.
    fn new(args: GateArgs, page_path: &Path, inputs: &[Named], outputs: &[Named]) -> Result<Self> {
        // The baseline is an input like any other: with the report over it, a run that failed on growth would pass
        // when it was run again.
        let baseline = args.baseline.as_deref().map(|path| ("--baseline", path));
        let own = args.outputs(page_path);
        let own: Vec<Named> = own.iter().map(|(role, path)| (*role, path.as_path())).collect();
        outputs::refuse_clashes(&[inputs, baseline.as_slice()].concat(), &[outputs, &own].concat())?;

        let gates = Self { args, page_path: page_path.to_owned(), baseline: None };
        let baseline = gates.read_baseline().inspect_err(|error| gates.report_error(error))?;
        Ok(Self { baseline, ..gates })
    }

    /// Runs every gate, whichever of them fail.
    pub fn judge(&self, subject: &Subject) -> Result<Verdict> {
        let (args, page) = (&self.args, subject.page);
        let bytes = page.len() as u64;
        if bytes > LARGEST_PAGE {
            let (bytes, limit) = (ui::bytes(bytes), ui::bytes(LARGEST_PAGE));
            return Err(Error::input(format!("the page is {bytes}, over the limit of {limit}")));
        }
        ui::step("Checking", format_args!("{} for requests", ui::path(subject.path)));
        let mut requests = find_requests(page, &args.allow_host, subject.sources)?;
        for finding in &mut requests {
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
            growth: self.baseline.as_ref().map(|baseline| (bytes as i64).saturating_sub_unsigned(baseline.bytes)),
            facts: subject.facts.iter().map(|(name, value)| (*name, value.clone())).collect(),
            stages: subject.stages.iter().map(|&(name, bytes)| Stage { name, bytes: bytes as u64 }).collect(),
            requests,
            ..self.blank_report()
        };
        report.failures = budget::judge(&report, subject);
        if !report.requests.is_empty() {
            let message = format!("the page is not self-contained: {}", requests::tally(report.requests.len()));
            report.failures.push(Failed { gate: Gate::Requests, message, help: None });
        }
        let mut screenshot = None;
        if args.plays() {
            let played = play::run(page, args)?;
            report.failures.extend(played.failures);
            (report.play, screenshot) = (Some(played.figures), played.screenshot);
        }
        Ok(Verdict { report, zip, screenshot })
    }

    /// Writes the files that were asked for. This comes before the page is published, since it can still fail.
    pub fn record(&self, verdict: &Verdict) -> Result<()> {
        report::tell_failures(&verdict.report);
        if let Some((path, picture)) = self.args.screenshot.as_ref().zip(verdict.screenshot.as_ref()) {
            files::publish(path, picture)?;
        }
        self.write_reports(&verdict.report)?;
        self.passed_zip(verdict).map_or(Ok(()), |(path, zip)| files::publish(&path, zip))
    }

    /// Prints the closing summary.
    pub fn conclude(&self, verdict: &Verdict) {
        let is_build = !verdict.report.stages.is_empty();
        let zip = self.passed_zip(verdict).map(|(path, _)| path);
        ui::result(report::closing_summary(&verdict.report, is_build, zip.as_deref()));
    }

    /// Writes the reports of a run that ended before its verdict, so that an older report cannot stand for it.
    pub fn report_error(&self, error: &Error) {
        let report = Report { failures: vec![Failed::from(error)], ..self.blank_report() };
        if let Err(error) = self.write_reports(&report) {
            ui::warn(error);
        }
    }

    fn read_baseline(&self) -> Result<Option<Baseline>> {
        if self.args.max_growth.is_some() && self.args.baseline.is_none() {
            return Err(Error::input("--max-growth has nothing to compare with")
                .help("add --baseline FILE.json, the --report of an earlier run"));
        }
        self.args.baseline.as_deref().map(Baseline::read).transpose()
    }

    fn blank_report(&self) -> Report {
        Report {
            page: ui::path(&self.page_path),
            budget: self.args.budget,
            zip_budget: self.args.zip_budget,
            max_growth: self.args.max_growth,
            baseline: self.baseline.clone(),
            allowed_hosts: self.args.allow_host.iter().map(Host::to_string).collect(),
            ..Report::default()
        }
    }

    fn write_reports(&self, report: &Report) -> Result<()> {
        let json = self.args.report.iter().try_for_each(|path| files::publish(path, report.json().as_bytes()));
        let markdown = self.args.summary.iter().try_for_each(|path| files::publish(path, report.markdown().as_bytes()));
        json.and(markdown)
    }

    fn passed_zip<'a>(&self, verdict: &'a Verdict) -> Option<(PathBuf, &'a [u8])> {
        self.args.zip_path(&self.page_path).zip(verdict.zip.as_deref()).filter(|_| verdict.failure().is_none())
    }
}

/// The `check` command: the gates alone, on anyone's page.
pub fn check(path: &Path, args: GateArgs) -> Result<Option<Failure>> {
    let gates = Gates::new(args, path, &[(outputs::PAGE, path)], &[])?;
    let report_error = |error: &Error| gates.report_error(error);
    let page = files::read("the page", path, LARGEST_PAGE).inspect_err(report_error)?;
    let subject = Subject { page: &page, path, facts: Vec::new(), stages: &[], sources: &[], largest_parts: None };
    let verdict = gates.judge(&subject).inspect_err(report_error)?;
    gates.record(&verdict)?;
    gates.conclude(&verdict);
    Ok(verdict.failure())
}

//! Runs the gates for a command, and writes what they found wherever the flags ask.

use std::path::{Path, PathBuf};

use super::outputs;
use crate::gates::{self, Baseline, Failed, Report, Subject, Verdict};
use crate::project::{self, Project};
use crate::report;
use crate::settings::GateArgs;
use crate::settings::flags::Named;
use crate::support::error::{Error, Result};
use crate::support::own_output::is_own_output;
use crate::support::{files, ui};

pub struct Judge {
    args: GateArgs,
    page_path: PathBuf,
    baseline: Option<Baseline>,
}

impl Judge {
    /// The gates of a build that reads `inputs` and writes its page to `page_path`.
    pub fn for_build(args: GateArgs, page_path: &Path, inputs: &[Named]) -> Result<Self> {
        Self::new(args, page_path, inputs, &[(outputs::PAGE, page_path)])
    }

    /// The gates on a page that is only read.
    pub fn for_page(args: GateArgs, page_path: &Path) -> Result<Self> {
        Self::new(args, page_path, &[(outputs::PAGE, page_path)], &[])
    }

    /// Checks the flags and reads the baseline, so that a mistake in them costs no build.
    fn new(args: GateArgs, page_path: &Path, inputs: &[Named], outputs: &[Named]) -> Result<Self> {
        // The baseline is an input like any other: with the report over it, a run that failed on growth would pass
        // when it was run again.
        let baseline = args.baseline.as_deref().map(|path| ("--baseline", path));
        let own = args.outputs(page_path);
        let own: Vec<Named> = own.iter().map(|(role, path)| (*role, path.as_path())).collect();
        outputs::refuse_clashes(&[inputs, baseline.as_slice()].concat(), &[outputs, &own].concat())?;

        let judge = Self { args, page_path: page_path.to_owned(), baseline: None };
        if !judge.args.force {
            own.into_iter()
                .try_for_each(outputs::refuse_to_overwrite)
                .inspect_err(|error| judge.report_error(error))?;
        }
        let baseline = judge.read_baseline().inspect_err(|error| judge.report_error(error))?;
        Ok(Self { baseline, ..judge })
    }

    /// Fails if the page would replace a file of the user's.
    pub fn refuse_to_overwrite_page(&self, project: Option<&Project>) -> Result<()> {
        if self.args.force || project::is_rebuilt_by_its_tool(&self.page_path, project) {
            return Ok(());
        }
        outputs::refuse_to_overwrite((outputs::PAGE, &self.page_path))
    }

    pub fn judge(&self, subject: &Subject) -> Result<Verdict> {
        gates::judge(subject, &self.args, self.baseline.as_ref())
    }

    /// Writes the files that were asked for, and last, if it has passed, a `page` that was built.
    pub fn record(&self, verdict: &Verdict, page: Option<&[u8]>) -> Result<()> {
        report::tell_failures(&verdict.report);
        if let Some((path, picture)) = self.args.screenshot.as_ref().zip(verdict.screenshot.as_ref()) {
            files::publish(path, &outputs::marked_picture(picture))?;
        }
        self.write_reports(&verdict.report, |_| true)?;

        let (zip, page) = (self.passed_zip(verdict), page.filter(|_| verdict.failure().is_none()));
        if page.is_some() {
            ui::step("Publishing", ui::path(&self.page_path));
        }
        let zip_file = zip.as_ref().map(|(path, zip)| (path.as_path(), *zip));
        files::publish_together(&Vec::from_iter(
            zip_file.into_iter().chain(page.map(|page| (self.page_path.as_path(), page))),
        ))?;

        let earlier = self.page_path.with_extension("zip");
        let is_stale = |page: &[u8]| {
            is_own_output(&earlier) && std::fs::read(&earlier).is_ok_and(|zip| !gates::zip_holds(&zip, page))
        };
        if zip.is_none() && page.is_some_and(is_stale) {
            ui::warn(format_args!(
                "{} holds an earlier page: pass --zip to write it again, or delete it",
                ui::path(&earlier)
            ));
        }
        Ok(())
    }

    /// Prints the closing summary.
    pub fn conclude(&self, verdict: &Verdict) {
        let is_build = !verdict.report.stages.is_empty();
        let zip = self.passed_zip(verdict).map(|(path, _)| path);
        ui::result(report::closing_summary(&verdict.report, is_build, zip.as_deref()));
    }

    /// Writes the reports of a run that ended before its verdict, so that an older report cannot stand for it.
    pub fn report_error(&self, error: &Error) {
        let report = Report {
            failures: vec![Failed::from(error)],
            ..gates::blank_report(&self.page_path, &self.args, self.baseline.as_ref())
        };
        // What the build would have read is not known, so even `--force` replaces no file of the user's here.
        if let Err(error) = self.write_reports(&report, outputs::is_replaceable) {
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

    fn write_reports(&self, report: &Report, may_replace: impl Fn(&Path) -> bool) -> Result<()> {
        let json = self
            .args
            .report
            .iter()
            .filter(|path| may_replace(path))
            .try_for_each(|path| files::publish(path, report.json().as_bytes()));
        let markdown = self
            .args
            .summary
            .iter()
            .filter(|path| may_replace(path))
            .try_for_each(|path| files::publish(path, report.markdown().as_bytes()));
        json.and(markdown)
    }

    fn passed_zip<'a>(&self, verdict: &'a Verdict) -> Option<(PathBuf, &'a [u8])> {
        self.args.zip_path(&self.page_path).zip(verdict.zip.as_deref()).filter(|_| verdict.failure().is_none())
    }
}

//! The flags of the gates and the reports.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::Exceptions;
use super::size::parse as parse_size;

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Gates")]
pub struct GateArgs {
    /// The most that the page may weigh, such as 35KB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub budget: Option<u64>,
    /// The most that its zip may weigh; js13kGames allows 13KiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub zip_budget: Option<u64>,
    /// Also write the zip, beside the page, with index.html at its root
    #[arg(long)]
    pub zip: bool,
    /// Play the page in Chrome or Chromium: fail on a request, an error, a blank screen or too few frames
    #[arg(long)]
    pub play: bool,
    /// The fewest frames a second in any five seconds; implies --play [default: 30]
    #[arg(long, value_name = "N", value_parser = parse_rate)]
    pub min_fps: Option<f64>,
    /// Pass a screen that stays one colour; implies --play
    #[arg(long)]
    pub allow_blank: bool,
    /// Save a PNG of the page in play; implies --play
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub screenshot: Option<PathBuf>,

    /// Write the results as JSON, also when a gate fails
    #[arg(long, value_name = "FILE.json", value_hint = ValueHint::FilePath, help_heading = "Reports")]
    pub report: Option<PathBuf>,
    /// Write the results as Markdown, for a pull request or a CI summary
    #[arg(long, value_name = "FILE.md", value_hint = ValueHint::FilePath, help_heading = "Reports")]
    pub summary: Option<PathBuf>,
    /// An earlier --report to compare the size with
    #[arg(long, value_name = "FILE.json", value_hint = ValueHint::FilePath, help_heading = "Reports")]
    pub baseline: Option<PathBuf>,
    /// The most that the page may have grown since the baseline
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = "Reports")]
    pub max_growth: Option<u64>,

    /// Replace an output file that this tool did not write; a file that the build reads is never replaced
    #[arg(long, help_heading = "Reports")]
    pub force: bool,

    #[command(flatten)]
    pub exceptions: Exceptions,
}

impl GateArgs {
    /// The files that these flags write for the page at `page`, each with what the user calls it.
    pub fn outputs(&self, page: &Path) -> Vec<(&'static str, PathBuf)> {
        let named = [
            ("the zip", self.zip_path(page)),
            ("--report", self.report.clone()),
            ("--summary", self.summary.clone()),
            ("--screenshot", self.screenshot.clone()),
        ];
        named.into_iter().filter_map(|(role, path)| Some((role, path?))).collect()
    }

    pub fn zip_path(&self, page: &Path) -> Option<PathBuf> {
        self.zip.then(|| page.with_extension("zip"))
    }

    /// A flag of the play gate turns it on, or a run could pass a limit that was never tried.
    pub fn plays(&self) -> bool {
        self.play || self.min_fps.is_some() || self.allow_blank || self.screenshot.is_some()
    }
}

fn parse_rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.trim().parse().ok().filter(|rate: &f64| rate.is_finite() && *rate >= 0.0);
    rate.ok_or("expected a number of frames a second, such as 30")
}

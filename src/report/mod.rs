//! The results of a run: as JSON for programs, as Markdown for pull requests, and for the terminal.

mod markdown;
pub mod size;
mod terminal;

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

pub use terminal::{closing_summary, tell_failures};

use crate::gates::{Play, REPORT_VERSION, Report, Start, StartOutcome};
use crate::support::ui;

impl Report {
    /// The first few of the links, each once.
    fn link_names(&self) -> Vec<String> {
        const SHOWN: usize = 8;
        let names: BTreeSet<_> = self.links.iter().map(|link| link.url.as_ref().unwrap_or(&link.what)).collect();
        let more = (names.len() > SHOWN).then(|| format!("and {} more", names.len() - SHOWN));
        names.into_iter().take(SHOWN).cloned().chain(more).collect()
    }

    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct Versioned<'a> {
            version: u64,
            tool: &'static str,
            passed: bool,
            exit_code: u8,
            #[serde(flatten)]
            report: &'a Report,
        }
        let versioned = Versioned {
            version: REPORT_VERSION,
            tool: concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION")),
            passed: self.failures.is_empty(),
            exit_code: self.failure().map_or(0, |failure| failure as u8),
            report: self,
        };
        serde_json::to_string_pretty(&versioned).expect("every key is a string") + "\n"
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let browser = self.browser.as_deref().unwrap_or_default();
        match self.outcome {
            StartOutcome::Started => write!(f, "started in {browser}"),
            StartOutcome::Failed => write!(f, "failed in {browser}"),
            StartOutcome::NotStarted => {
                write!(f, "not started: {}", self.reason.as_deref().unwrap_or("there is no page"))
            }
        }
    }
}

impl Play {
    fn figures(&self) -> String {
        let first = self.first_frame_ms.map(|time| format!("first frame at {} ms", ui::count(time)));
        let average = self.average_fps.map(|rate| format!("{rate:.1} fps on average"));
        let worst = self.worst_fps.map(|rate| format!("{rate:.1} in the worst five seconds"));
        let figures: Vec<_> = [first, average, worst].into_iter().flatten().collect();
        let figures = if figures.is_empty() { "no frame".to_owned() } else { figures.join(", ") };
        format!("{figures} ({}{})", self.browser, if self.software_webgl { ", software WebGL" } else { "" })
    }

    /// The rows of a summary for the links and the missing files, each item as `show` writes it.
    fn lists(&self, show: fn(&str) -> String) -> impl Iterator<Item = (&'static str, String)> {
        const SHOWN: usize = 5;
        let lists = [("links", &self.traffic.links), ("missing files", &self.traffic.missing_files)];
        lists.into_iter().filter(|(_, items)| !items.is_empty()).map(move |(name, items)| {
            let more = (items.len() > SHOWN).then(|| format!("and {} more", items.len() - SHOWN));
            (name, items.iter().take(SHOWN).map(|item| show(item)).chain(more).collect::<Vec<_>>().join(", "))
        })
    }
}

const ANY_HOST: &str = "any host, so the page is no longer self-contained";

/// "budget 35,000: 120 to spare".
pub fn against(bytes: u64, budget: u64) -> String {
    let side = if bytes > budget { "over" } else { "to spare" };
    format!("budget {}: {} {side}", ui::count(budget), ui::count(bytes.abs_diff(budget)))
}

/// "+120 bytes (+0.3%)".
fn change(bytes: u64, before: u64) -> String {
    if bytes == before {
        return "no change".to_owned();
    }
    let (sign, difference) = (if bytes > before { '+' } else { '-' }, bytes.abs_diff(before));
    let share = (before > 0).then(|| format!(" ({sign}{:.1}%)", difference as f64 * 100.0 / before as f64));
    format!("{sign}{}{}", ui::bytes(difference), share.unwrap_or_default())
}

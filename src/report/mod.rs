//! The results of a run: as JSON for programs, as Markdown for pull requests, and for the terminal.

mod baseline;
mod markdown;
mod terminal;

use std::collections::BTreeMap;

use serde::Serialize;

pub use baseline::Baseline;
pub use terminal::{closing_summary, tell_failures};

use crate::error::{Error, Failure};
use crate::gates::Finding;
use crate::ui;

/// Of the JSON. A field may be added within a version; none is removed or changes its meaning.
const VERSION: u64 = 1;

/// A size is `None` where it was not measured, and a limit where none was set.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub page: String,
    pub bytes: Option<u64>,
    pub budget: Option<u64>,
    pub zip_bytes: Option<u64>,
    pub zip_budget: Option<u64>,
    pub baseline: Option<Baseline>,
    pub growth: Option<i64>,
    pub max_growth: Option<u64>,
    pub facts: BTreeMap<&'static str, String>,
    pub stages: Vec<Stage>,
    pub allowed_hosts: Vec<String>,
    pub requests: Vec<Finding>,
    pub play: Option<Play>,
    pub failures: Vec<Failed>,
}

#[derive(Debug, Serialize)]
pub struct Stage {
    pub name: &'static str,
    pub bytes: u64,
}

/// What the browser showed.
#[derive(Debug, Default, Serialize)]
pub struct Play {
    pub browser: String,
    pub first_frame_ms: Option<u64>,
    pub average_fps: Option<f64>,
    pub worst_fps: Option<f64>,
    /// When the worst five seconds began. Like the first frame, it is timed from the start of loading.
    pub worst_window_start_ms: Option<u64>,
    pub min_fps: f64,
    pub blank: bool,
    pub requests: Vec<String>,
    /// Requests to allowed hosts. They are refused like the rest, and fail nothing.
    pub allowed_requests: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gate {
    Build,
    Input,
    Budget,
    ZipBudget,
    Growth,
    Requests,
    PlayRequests,
    PlayErrors,
    PlayBlank,
    PlayFrames,
    PlayHang,
}

impl Gate {
    fn failure(self) -> Failure {
        match self {
            Self::Build => Failure::Build,
            Self::Input => Failure::Input,
            Self::Budget | Self::ZipBudget | Self::Growth => Failure::Budget,
            Self::Requests | Self::PlayRequests => Failure::Request,
            Self::PlayErrors | Self::PlayBlank | Self::PlayFrames | Self::PlayHang => Failure::Play,
        }
    }
}

/// A gate that failed. The message's first line says how; any others give the details.
#[derive(Debug, Serialize)]
pub struct Failed {
    pub gate: Gate,
    pub message: String,
    pub help: Option<String>,
}

impl Failed {
    pub fn new(gate: Gate, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { gate, message: message.into(), help: Some(help.into()) }
    }
}

impl From<&Error> for Failed {
    fn from(error: &Error) -> Self {
        let gate = match error.failure {
            Failure::Build => Gate::Build,
            Failure::Input => Gate::Input,
            Failure::Budget => Gate::Budget,
            Failure::Request => Gate::Requests,
            Failure::Play => Gate::PlayErrors,
        };
        Self { gate, message: anstream::adapter::strip_str(&error.message).to_string(), help: error.help.clone() }
    }
}

impl Report {
    pub fn failure(&self) -> Option<Failure> {
        self.failures.iter().map(|failed| failed.gate.failure()).min()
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
            version: VERSION,
            tool: concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION")),
            passed: self.failures.is_empty(),
            exit_code: self.failure().map_or(0, |failure| failure as u8),
            report: self,
        };
        serde_json::to_string_pretty(&versioned).expect("every key is a string") + "\n"
    }
}

impl Play {
    fn figures(&self) -> String {
        let first = self.first_frame_ms.map(|time| format!("first frame at {} ms", ui::count(time)));
        let average = self.average_fps.map(|rate| format!("{rate:.1} fps on average"));
        let worst = self.worst_fps.map(|rate| format!("{rate:.1} in the worst five seconds"));
        let figures: Vec<_> = [first, average, worst].into_iter().flatten().collect();
        let figures = if figures.is_empty() { "no frame".to_owned() } else { figures.join(", ") };
        format!("{figures} ({})", self.browser)
    }
}

/// "budget 35,000: 120 to spare".
fn against(bytes: u64, budget: u64) -> String {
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

/// Text from a page, made safe for one line of a terminal or a log: short, and with nothing that moves the cursor or
/// reorders the line.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 300;
    let mut shown = String::new();
    for (index, character) in text.chars().enumerate() {
        match character {
            _ if index == LONGEST => return shown + "…",
            '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => shown.push(' '),
            '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                shown.extend(character.escape_unicode());
            }
            _ => shown.push(character),
        }
    }
    shown
}

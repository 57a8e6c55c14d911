//! What the gates found. As JSON, this is the file that `--report` writes.

use std::collections::BTreeMap;

use serde::Serialize;

use super::baseline::Baseline;
use super::browser::Traffic;
use super::changes::{Change, Weight};
use super::requests::Finding;
use crate::site::Inventory;
use crate::support::error::{Error, Failure};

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
    pub zip_growth: Option<i64>,
    pub max_growth: Option<u64>,
    pub facts: BTreeMap<&'static str, String>,
    pub stages: Vec<Stage>,
    pub contents: Option<Contents>,
    pub parts: Option<Vec<Weight>>,
    /// `None` unless both this run and the baseline have their parts.
    pub changes: Option<Vec<Change>>,
    #[serde(flatten)]
    pub inventory: Inventory,
    pub embedded_hosts: Vec<String>,
    pub allowed_hosts: Vec<String>,
    pub allowed_files: Vec<String>,
    pub dropped: Vec<String>,
    pub waived: Vec<String>,
    pub requests: Vec<Finding>,
    /// The pages that the player can open, which fail nothing.
    pub links: Vec<Finding>,
    pub start: Start,
    pub play: Option<Play>,
    pub failures: Vec<Failed>,
}

#[derive(Debug, Serialize)]
pub struct Stage {
    pub name: &'static str,
    pub bytes: u64,
}

/// The bytes that a build put beside the module, before it packed them.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Contents {
    pub scripts: u64,
    pub files: u64,
    /// Of the files that stand in the markup, and so are not packed.
    pub inlined: u64,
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
    /// Whether the page used WebGL, and the browser drew it without a GPU.
    pub software_webgl: bool,
    pub blank: bool,
    #[serde(flatten)]
    pub traffic: Traffic,
}

/// Whether the page was seen to start.
#[derive(Debug, Default, Serialize)]
pub struct Start {
    pub outcome: StartOutcome,
    /// Why it was not started.
    pub reason: Option<String>,
    pub browser: Option<String>,
    /// The errors that the game survived.
    pub warning: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StartOutcome {
    Started,
    Failed,
    #[default]
    #[serde(rename = "not started")]
    NotStarted,
}

impl Start {
    pub fn started(browser: &str) -> Self {
        Self { outcome: StartOutcome::Started, browser: Some(browser.to_owned()), ..Self::default() }
    }

    pub fn failed(browser: &str) -> Self {
        Self { outcome: StartOutcome::Failed, ..Self::started(browser) }
    }

    pub fn not_started(reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..Self::default() }
    }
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
    PlayMissingFiles,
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
            Self::PlayMissingFiles | Self::PlayErrors | Self::PlayBlank | Self::PlayFrames | Self::PlayHang => {
                Failure::Play
            }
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
}

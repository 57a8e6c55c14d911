//! A finished page, and what the gates and the reports can ask of it.

use std::path::PathBuf;
use std::sync::Arc;

use crate::link::bundle::is_own;
use crate::report::size;
use crate::settings::palette::Palette;
use crate::settings::{Method, Settings};
use crate::site::Site;
use crate::support::error::Result;
use crate::{gates, shrink};

/// A finished page that has not met the gates yet.
pub struct Built {
    pub page: String,
    pub site: Arc<Site>,
    pub palette: Palette,
    /// Every file of the user's that went in.
    pub inputs: Vec<PathBuf>,
    /// What was built, in words.
    pub facts: Vec<(&'static str, String)>,
    /// The bytes after each stage.
    pub stages: Vec<(&'static str, usize)>,
    pub payload: GamePayload,
    /// The game's crate, as its symbols spell it.
    pub crate_name: String,
}

/// What is known of the payload that holds the game.
pub struct GamePayload {
    pub shrunk: shrink::Shrunk,
    /// The page that it is in, if that is a frame's.
    pub frame: Option<String>,
    /// The module's size before it was shrunk, the payload's before it was encoded, and that of its text and its loader.
    pub sizes: [usize; 3],
    pub method: Method,
}

impl Built {
    pub fn module(&self) -> &[u8] {
        &self.payload.shrunk.bundle.module
    }

    /// What the page holds beside its module, before that is packed.
    pub fn contents(&self) -> gates::Contents {
        let bundle = &self.payload.shrunk.bundle;
        let sum =
            |are_own| bundle.files.iter().filter(move |file| is_own(file) == are_own).map(|file| file.bytes.len());
        gates::Contents {
            scripts: (bundle.script.len() + sum(true).sum::<usize>()) as u64,
            files: sum(false).sum::<usize>() as u64,
            inlined: self.site.with_game().inlined().map(|(_, file)| file.bytes.len() as u64).sum(),
        }
    }

    /// Where the page's bytes go.
    pub fn parts(&self) -> size::Part {
        let GamePayload { shrunk, frame, sizes: [.., length], .. } = &self.payload;
        let document = frame.as_ref().unwrap_or(&self.page);
        size::measure(&self.page, document, self.site.with_game(), shrunk, *length, &self.crate_name)
    }

    /// What would make it smaller, given its `parts`.
    pub fn advice(&self, parts: &size::Part, settings: &Settings) -> Vec<size::Culprit> {
        let making = size::Making {
            site: self.site.with_game(),
            bundle: &self.payload.shrunk.bundle,
            method: self.payload.method,
            asked: settings.pack,
            encoding: settings.encoding,
            opt_level: self.facts.iter().find(|(name, _)| *name == "opt-level").map(|(_, level)| level.as_str()),
            is_zipped: settings.zip_budget.is_some(),
        };
        size::advice(parts, &making)
    }

    /// Fails if the page makes a request.
    pub fn refuse_requests(&self, settings: &Settings) -> Result<()> {
        gates::find_requests(self.page.as_bytes(), &settings.exceptions, &self.site.sources())?.refuse()
    }
}

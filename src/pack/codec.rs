//! What a method of packing must do. It may code the start of an archive, and the payload's deflate takes the rest.

use std::ops::Range;
use std::path::Path;

use super::format::{Archive, Damage};
use super::progress::Progress;
use crate::support::error::Result;

pub trait Codec {
    /// Returns what takes the place of the archive's first bytes in the body, and how many those are.
    fn write(&self, archive: &Archive, wasm_opt: Option<&Path>) -> Result<(Vec<u8>, usize)>;

    /// Reads what [`Self::write`] gave, which begins at `start` in the body.
    fn read(&self, body: &[u8], start: usize) -> Result<Box<dyn Layout>, Damage>;

    /// About how many bytes `module` would take: good for comparing two forms of one module.
    fn estimate(&self, module: &[u8]) -> usize;

    /// How many bytes of a page arrive in the time that a thousand take to decode.
    fn price(&self) -> usize;
}

/// Where things are in one body.
pub trait Layout {
    /// The coded stream. The rest of the archive follows it.
    fn coded(&self) -> Range<usize>;

    /// How many of the archive's bytes that holds.
    fn held(&self) -> usize;

    fn decode(&self, body: &[u8]) -> Result<Vec<u8>, Damage>;

    /// How much of the body it takes to get to places among those bytes.
    fn progress(&self, body: &[u8]) -> Progress;

    /// What decodes them in a page, if anything must.
    fn script(&self) -> Option<DecodingScript>;
}

pub struct DecodingScript {
    /// One function, whose statements the loader takes in. `templates/loader.d.ts` describes it.
    pub function: &'static str,
    /// What to put in the place of its own names in capitals.
    pub values: Vec<(&'static str, usize)>,
    /// Whether it takes long enough to call for a progress bar.
    pub is_slow: bool,
    /// How much of a large page's bar stands for it.
    pub share: f32,
}

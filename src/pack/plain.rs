//! `none` and `deflate`, which leave the archive as it is.

use std::ops::Range;
use std::path::Path;

use super::codec::{Codec, DecodingScript, Layout};
use super::format::{Archive, Damage};
use super::progress::Progress;
use crate::support::error::Result;

/// With the estimate for a module.
pub struct Plain(pub fn(&[u8]) -> usize);

/// Where the archive begins.
struct Start(usize);

impl Codec for Plain {
    fn write(&self, _: &Archive, _: Option<&Path>) -> Result<(Vec<u8>, usize)> {
        Ok((Vec::new(), 0))
    }

    fn read(&self, _: &[u8], start: usize) -> Result<Box<dyn Layout>, Damage> {
        Ok(Box::new(Start(start)))
    }

    fn estimate(&self, module: &[u8]) -> usize {
        self.0(module)
    }

    fn price(&self) -> usize {
        0
    }
}

impl Layout for Start {
    fn coded(&self) -> Range<usize> {
        self.0..self.0
    }

    fn held(&self) -> usize {
        0
    }

    fn decode(&self, _: &[u8]) -> Result<Vec<u8>, Damage> {
        Ok(Vec::new())
    }

    fn progress(&self, _: &[u8]) -> Progress {
        Progress::starting_at(self.0)
    }

    fn script(&self) -> Option<DecodingScript> {
        None
    }
}

//! What the gates are given.

use std::path::{Path, PathBuf};

use super::changes::Weight;
use super::results::Contents;
use super::start::Build;

/// A page to judge, and what is known of its making.
pub struct Subject<'a> {
    pub page: &'a [u8],
    pub path: &'a Path,
    /// Lines for the summary, such as the game and the palette.
    pub facts: Vec<(&'static str, String)>,
    /// The bytes after each stage.
    pub stages: &'a [(&'static str, usize)],
    pub contents: Option<Contents>,
    /// It takes a while, so it is called only for a report or a baseline.
    pub weigh_parts: Option<&'a dyn Fn() -> Vec<Weight>>,
    /// The user's template and scripts, so that a finding can name the place in their file.
    pub sources: &'a [(PathBuf, String)],
    /// `None` for a page that was not built just now, which only `--play` starts.
    pub build: Option<Build<'a>>,
    /// Such a page is wanted most when it fails, so it is not started.
    pub is_for_debugging: bool,
    /// Called only for a page that is too large.
    pub explain_size: Option<&'a dyn Fn() -> String>,
}

impl<'a> Subject<'a> {
    /// A page of whose making nothing is known.
    pub fn finished(page: &'a [u8], path: &'a Path) -> Self {
        Self {
            page,
            path,
            facts: Vec::new(),
            stages: &[],
            contents: None,
            weigh_parts: None,
            sources: &[],
            build: None,
            is_for_debugging: false,
            explain_size: None,
        }
    }
}

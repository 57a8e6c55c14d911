//! Shows a mistake in its place in a palette's text.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::support::error::Error;
use crate::support::ui;

/// Where a palette's text came from.
#[derive(Clone, Debug)]
pub enum Origin {
    File(PathBuf),
    BuiltIn(&'static str),
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => f.write_str(&ui::path(path)),
            Self::BuiltIn(name) => write!(f, "{name}.toml (built in)"),
        }
    }
}

/// An error with the file, the line and a marked excerpt.
pub fn mistake(origin: &Origin, text: &str, span: Range<usize>, title: &str, label: &str) -> Error {
    let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
    let snippet =
        Snippet::source(text).path(origin.to_string()).annotation(AnnotationKind::Primary.span(span).label(label));
    let report = Renderer::plain().render(&[Level::ERROR.no_name().primary_title(title).element(snippet)]);
    Error::input(report.trim_end())
}

/// The line that holds `offset`.
pub fn line_at(text: &str, offset: usize) -> &str {
    let start = text[..text.floor_char_boundary(offset)].rfind('\n').map_or(0, |end| end + 1);
    text[start..].lines().next().unwrap_or_default()
}

//! Errors, and the exit codes that they become.

use std::fmt;
use std::path::Path;

use super::ui;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the tool failed. The numbers are the exit codes; of several, the lowest is returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Failure {
    /// Could not build: a compile error, an import that nothing supplies, a missing program, I/O.
    Build = 1,
    /// A bad flag or input file.
    Input = 2,
    /// Over a budget, or grown too much.
    Budget = 3,
    /// The page makes a request.
    Request = 4,
    /// The page failed in the browser.
    Play = 5,
}

/// What went wrong, where, and what to do next.
#[derive(Clone, Debug)]
pub struct Error {
    pub failure: Failure,
    pub message: String,
    pub help: Option<String>,
    /// The compiler's errors. The terminal has had them; a browser has not.
    pub shown_already: String,
}

impl Error {
    pub fn new(failure: Failure, message: impl Into<String>) -> Self {
        Self { failure, message: message.into(), help: None, shown_already: String::new() }
    }

    pub fn build(message: impl Into<String>) -> Self {
        Self::new(Failure::Build, message)
    }

    pub fn input(message: impl Into<String>) -> Self {
        Self::new(Failure::Input, message)
    }

    /// Puts a file and a line ahead of the message.
    pub fn at(self, path: &Path, line: usize) -> Self {
        Self { message: format!("{}:{line}: {}", ui::path(path), self.message), ..self }
    }

    pub fn show(&self) {
        ui::error(&self.message, self.help.as_deref());
    }

    /// Adds the remedy.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

/// Gives an I/O error its activity and its path.
pub trait Doing<T> {
    /// For the tool's own files: "could not `activity` `path`: …", exit 1.
    fn doing(self, activity: &str, path: &Path) -> Result<T>;

    /// For a file that the user named: "could not read `what` `path`: …", exit 2.
    fn reading(self, what: &str, path: &Path) -> Result<T>;
}

impl<T, E: fmt::Display> Doing<T> for std::result::Result<T, E> {
    fn doing(self, activity: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::build(format!("could not {activity} {}: {cause}", ui::path(path))))
    }

    fn reading(self, what: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::input(format!("could not read {what} {}: {cause}", ui::path(path))))
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let scored = candidates.into_iter().map(|candidate| (strsim::damerau_levenshtein(&word, candidate), candidate));
    scored.min().filter(|(distance, _)| *distance <= word.chars().count().div_ceil(3)).map(|(_, candidate)| candidate)
}

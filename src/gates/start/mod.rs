//! The start: every build opens its page in a browser, and sees whether the game gets under way.
//!
//! Nothing is played or timed. docs/checks.md has the table of verdicts.

mod trap;
mod verdict;
mod watch;

use self::verdict::Verdict;
use self::watch::Seen;
use super::{Failed, Start, browser};
use crate::plan::Exceptions;
use crate::site::Site;
use crate::support::error::Result;
use crate::support::{cache, files, ui};

/// What a build knows of its page, beyond the bytes.
#[derive(Clone, Copy)]
pub struct Build<'a> {
    pub site: &'a Site,
    /// The game's, as the page holds it.
    pub module: &'a [u8],
    /// Whether the game counts on a page of its own, and has none.
    pub lacks_page: bool,
}

pub fn run(page: &[u8], build: Build, exceptions: &Exceptions) -> (Start, Option<Failed>) {
    let seen = match see(page, build, exceptions) {
        Ok(seen) => seen,
        Err(fault) => {
            let first_line = fault.message.lines().next().unwrap_or_default();
            let help = fault.help.map(|help| format!("; {help}")).unwrap_or_default();
            return (Start::not_started(format!("{first_line}{help}")), None);
        }
    };
    match verdict::judge(&seen, build, exceptions) {
        Verdict::NotStarted(reason) => (Start::not_started(reason), None),
        Verdict::Failed(failed) => (Start::failed(&seen.browser), Some(failed)),
        Verdict::Started { warning } => {
            warning.iter().for_each(ui::warn);
            (Start { warning, ..Start::started(&seen.browser) }, None)
        }
    }
}

/// What a page that passed has shown is kept. It is judged afresh each time, since the project's files may have changed.
fn see(page: &[u8], build: Build, exceptions: &Exceptions) -> Result<Seen> {
    let program = browser::find()?;
    // Asking the browser for its version would take a third of a rebuild's time. An update replaces its file.
    let settings = format!("{exceptions:?} {:?}", cache::stamp(&files::real_path(&program)));
    let json = cache::remember_if_lasting("start", &[page, settings.as_bytes()], || {
        ui::step("Starting", format_args!("the page in {}", ui::path(&program)));
        let seen = watch::watch(&program, page, exceptions)?;
        let has_passed = matches!(verdict::judge(&seen, build, exceptions), Verdict::Started { .. });
        Ok((serde_json::json!(seen).to_string().into_bytes(), has_passed))
    })?;
    Ok(serde_json::from_slice(&json).expect("it was written above"))
}

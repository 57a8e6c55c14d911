//! The start: every build opens its page in a browser, and sees whether the game gets under way.
//!
//! Nothing is played or timed. docs/checks.md says what fails it.

mod served;
mod trap;
mod verdict;
mod watch;

pub use self::verdict::Build;
use self::verdict::{Evidence, StartVerdict};
use self::watch::Opening;
use super::browser;
use super::results::{Failed, Start};
use crate::settings::Exceptions;
use crate::support::error::Result;
use crate::support::{cache, files, ui};

pub fn run(page: &[u8], build: Build, exceptions: &Exceptions) -> (Start, Option<Failed>) {
    let evidence = match gather(page, build, exceptions) {
        Ok(evidence) => evidence,
        Err(fault) => {
            let first_line = fault.message.lines().next().unwrap_or_default();
            let help = fault.help.map(|help| format!("; {help}")).unwrap_or_default();
            return (Start::not_started(format!("{first_line}{help}")), None);
        }
    };
    match verdict::judge(&evidence, build, exceptions) {
        StartVerdict::NotStarted(reason) => (Start::not_started(reason), None),
        StartVerdict::Failed(failed) => (Start::failed(&evidence.page.browser), Some(failed)),
        StartVerdict::Started { warning } => {
            warning.iter().for_each(ui::warn);
            (Start { warning, ..Start::started(&evidence.page.browser) }, None)
        }
    }
}

/// What a page that passed has shown is kept. It is judged afresh each time, since the project's files may have changed.
fn gather(page: &[u8], build: Build, exceptions: &Exceptions) -> Result<Evidence> {
    let program = &browser::find()?;
    // Asking the browser for its version would take a third of a rebuild's time. An update replaces its file.
    let settings = format!("{exceptions:?} {:?}", cache::stamp(&files::real_path(program)));
    let json = cache::remember_if_lasting("start", &[page, settings.as_bytes()], || {
        ui::step("Starting", format_args!("the page in {}", ui::path(program)));
        let opening = Opening { program, page, server: None, exceptions };
        let mut evidence = Evidence { page: watch::watch(opening)?, runs_when_served: false, differences: Vec::new() };
        if served::is_worth_comparing(&evidence.page) && verdict::depends_on_site(&evidence, build, exceptions) {
            ui::step("Comparing", "it with the same site on a web server");
            let site = watch::watch(Opening { server: Some(build.server), ..opening })?;
            evidence.runs_when_served = served::runs(&site) && site.state.has_module;
            evidence.differences = served::differences(&evidence.page, &site);
            // A game may do something only by chance.
            if !evidence.differences.is_empty() && !evidence.page.has_stopped() && evidence.page.fatal_error.is_none() {
                evidence.page = watch::watch(opening)?;
                evidence.differences = served::differences(&evidence.page, &site);
            }
        }
        let has_passed = matches!(verdict::judge(&evidence, build, exceptions), StartVerdict::Started { .. });
        Ok((serde_json::json!(evidence).to_string().into_bytes(), has_passed))
    })?;
    Ok(serde_json::from_slice(&json).expect("it was written above"))
}

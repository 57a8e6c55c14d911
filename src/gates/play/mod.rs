//! The play gate: the page in a real browser, played as a newcomer would.

mod figures;
mod frames;
mod options;
mod player;
#[cfg(test)]
mod tests;
mod verdict;

use std::time::Duration;

pub use self::options::PlayOptions;
use self::player::Seen;
use super::browser::{self, Proxy, Visit};
use super::{Failed, Play, requests};
use crate::settings::Host;
use crate::support::error::Result;
use crate::support::ui;

/// A page's own clock is not started at quite the same moment on a second visit.
const WATCH_MARGIN: Duration = Duration::from_secs(2);

pub struct Played {
    pub figures: Play,
    pub failures: Vec<Failed>,
    pub screenshot: Option<Vec<u8>>,
}

pub fn run(page: &[u8], options: &PlayOptions) -> Result<Played> {
    let program = &browser::find()?;
    ui::step("Playing", format_args!("for {} seconds in {}", player::PLAY_TIME.as_secs(), ui::path(program)));
    let mut proxy = Proxy::serving(page, requests::charset(page))?;
    proxy.bypass =
        options.exceptions.allow_host.iter().filter(|host| host.is_loopback()).map(Host::authority).collect();
    let (url, patience) = (&proxy.page_url(), browser::patience(page.len()));
    let mut seen = Seen::default();
    let Visit { browser, mut record, mut outcome } = browser::visit(program, &proxy, patience, |tab, _| {
        player::play(tab, url, patience, options.allow_blank, &mut seen)
    })?;
    if record.has_late_link && outcome.is_ok() {
        ui::step("Watching", "whether the page opens its links with no player");
        let time = seen.played_for + WATCH_MARGIN;
        let unplayed = browser::visit(program, &proxy, patience, |tab, _| player::watch(tab, url, patience, time))?;
        outcome = unplayed.outcome;
        record.add_requests_of(unplayed.record);
    }

    let blank = seen.screenshot.is_some() && !seen.has_drawn;
    let figures = Play { browser, blank, ..figures::of(&record, &proxy.origin(), &proxy.refused(), options) };
    let hang = outcome.is_err().then(|| verdict::hang(record.has_crashed, patience));
    let (failures, warning) = verdict::judge(&figures, hang, options);
    if let Some(warning) = warning {
        ui::warn(warning);
    }
    Ok(Played { figures, failures, screenshot: seen.screenshot })
}

//! The play gate: the page in a real browser that can reach nothing else.

mod chrome;
mod console;
mod devtools;
mod figures;
mod frames;
mod input;
mod installed;
mod player;
mod proxy;
mod record;
mod tab;
#[cfg(test)]
mod tests;
pub mod trial;
mod verdict;

use std::path::Path;
use std::time::Duration;

use self::chrome::Chrome;
use self::devtools::CallError;
use self::player::Seen;
use self::proxy::Proxy;
use self::record::Record;
use self::tab::Tab;
use super::{Failed, Play, requests};
use crate::plan::Host;
use crate::site::Omissions;
use crate::support::error::{Error, Result};
use crate::support::ui;

/// A page's own clock is not started at quite the same moment on a second visit.
const WATCH_MARGIN: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Options<'a> {
    pub allowed_hosts: &'a [Host],
    /// A rate that was asked for holds even under software WebGL, as the default does not.
    pub min_fps: Option<f64>,
    pub allow_blank: bool,
    /// Paths, from the page's folder, of files that its host supplies.
    pub allowed_files: &'a [String],
    /// Hosts that the page may try, so long as its own policy stops it.
    pub dropped_hosts: &'a [Host],
    pub waives_missing_files: bool,
    pub waives_favicon: bool,
    /// What the page lacks of its project's files, where that is known.
    pub omissions: Option<&'a Omissions>,
}

pub struct Played {
    pub figures: Play,
    pub failures: Vec<Failed>,
    pub screenshot: Option<Vec<u8>>,
}

/// One visit to the page, not yet judged.
struct Visit {
    browser: String,
    record: Record,
    has_hung: bool,
}

pub fn run(page: &[u8], options: &Options) -> Result<Played> {
    let program = &chrome::find()?;
    ui::step("Playing", format_args!("for {} seconds in {}", player::PLAY_TIME.as_secs(), ui::path(program)));
    let proxy = Proxy::serving(page, requests::charset(page))?;
    let (url, patience) = (&proxy.page_url(), player::patience(page.len()));
    let mut seen = Seen::default();
    let Visit { browser, mut record, mut has_hung } =
        visit(program, &proxy, patience, |tab| player::play(tab, url, patience, options.allow_blank, &mut seen))?;
    if record.has_late_link && !has_hung {
        ui::step("Watching", "whether the page opens its links with no player");
        let time = seen.played_for + WATCH_MARGIN;
        let unplayed = visit(program, &proxy, patience, |tab| player::watch(tab, url, patience, time))?;
        has_hung = unplayed.has_hung;
        record.add_requests_of(unplayed.record);
    }

    let blank = seen.screenshot.is_some() && !seen.has_drawn;
    let figures = Play { browser, blank, ..figures::of(&record, &proxy.origin(), &proxy.refused(), options) };
    let hang = has_hung.then(|| verdict::hang(record.has_crashed, patience));
    let (failures, warning) = verdict::judge(&figures, hang, options);
    if let Some(warning) = warning {
        ui::warn(warning);
    }
    Ok(Played { figures, failures, screenshot: seen.screenshot })
}

/// Records a fresh browser while `drive` uses its tab.
fn visit(
    program: &Path,
    proxy: &Proxy,
    patience: Duration,
    drive: impl FnOnce(&Tab) -> std::result::Result<(), CallError>,
) -> Result<Visit> {
    let own_traffic = Proxy::closed()?;
    let (_chrome, socket) = Chrome::start(program, &own_traffic.origin())?;
    let (tab, events) = Tab::open(&socket, &proxy.origin(), patience).map_err(|cause| {
        Error::build(format!("could not drive {}: {cause}", ui::path(program)))
            .help("set CHROME to a recent Chrome or Chromium")
    })?;

    let listener = std::thread::spawn({
        let (tab, page_url) = (tab.clone(), proxy.page_url());
        move || {
            let mut record = Record::default();
            for event in events {
                tab.attend_to(&event);
                record.hear(&event, &page_url);
            }
            record
        }
    });
    let has_hung = drive(&tab).is_err();
    tab.session.disconnect();
    let record = listener.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    Ok(Visit { browser: tab.browser, record, has_hung })
}

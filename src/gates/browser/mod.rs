//! A real browser that can reach nothing but one page, and the record of what that page does.

mod chrome;
mod console;
mod devtools;
mod input;
mod installed;
mod proxy;
mod record;
mod tab;
mod traffic;

use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use self::chrome::Chrome;
pub use self::chrome::find;
pub use self::console::NOT_EMBEDDED;
pub use self::devtools::CallError;
pub use self::input::Input;
pub use self::proxy::{Proxy, WebServer};
pub use self::record::{Exception, Record};
pub use self::tab::{HEIGHT, Tab, WIDTH};
pub use self::traffic::{Traffic, file_at};
use crate::support::error::{Error, Result};
use crate::support::ui;

pub const LEAST_PATIENCE: Duration = Duration::from_secs(20);
const MOST_PATIENCE: Duration = Duration::from_secs(300);
/// With no GPU, compiling a large engine and its shaders can block a page for a minute.
const PATIENCE_PER_MEGABYTE: Duration = Duration::from_secs(15);

/// One visit to the page, not yet judged.
pub struct Visit<T> {
    /// Its name and version.
    pub browser: String,
    pub record: Record,
    pub outcome: T,
}

/// How long a page may take to start, or leave a call unanswered.
pub fn patience(page_bytes: usize) -> Duration {
    (LEAST_PATIENCE + PATIENCE_PER_MEGABYTE * (page_bytes / 1_000_000) as u32).min(MOST_PATIENCE)
}

/// Records a fresh browser while `drive` uses its tab, and may look at the record so far.
pub fn visit<T>(
    program: &Path,
    proxy: &Proxy,
    patience: Duration,
    drive: impl FnOnce(&Tab, &Mutex<Record>) -> T,
) -> Result<Visit<T>> {
    let own_traffic = Proxy::closed()?;
    let (_chrome, socket) = Chrome::start(program, &own_traffic.origin())?;
    let (tab, events) = Tab::open(&socket, proxy, patience).map_err(|cause| {
        Error::build(format!("could not drive {}: {cause}", ui::path(program)))
            .help("set CHROME to a recent Chrome or Chromium")
    })?;

    let (record, page_url) = (Mutex::new(Record::default()), proxy.page_url());
    let outcome = std::thread::scope(|scope| {
        scope.spawn(|| {
            for event in events {
                tab.attend_to(&event);
                record.lock().expect("no holder panics").hear(&event, &page_url);
            }
        });
        let outcome = drive(&tab, &record);
        tab.session.disconnect();
        outcome
    });
    Ok(Visit { browser: tab.browser, record: record.into_inner().expect("no holder panics"), outcome })
}

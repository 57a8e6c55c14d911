//! Headless Chromium, with its background traffic off. Without a browser a test fails; it is never skipped.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use headless_chrome::protocol::cdp::Log::LogEntryLevel;
use headless_chrome::protocol::cdp::Page::{CaptureScreenshotFormatOption, Navigate};
use headless_chrome::protocol::cdp::Runtime::ConsoleAPICalledEventTypeOption;
use headless_chrome::protocol::cdp::types::Event;
use headless_chrome::{LaunchOptions, Tab};
use serde_json::Value;

use super::wait_for;

const ARGUMENTS: [&str; 5] = [
    "--disable-component-update",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    // WebGL without a GPU.
    "--enable-unsafe-swiftshader",
    "--mute-audio",
];

pub struct Browser {
    pub tab: Arc<Tab>,
    errors: Arc<Mutex<Vec<String>>>,
    _process: headless_chrome::Browser,
}

impl Browser {
    pub fn open(url: &str) -> Self {
        let path = headless_chrome::browser::default_executable().expect("install Chromium, or name one in CHROME");
        let process = headless_chrome::Browser::new(LaunchOptions {
            path: Some(path),
            sandbox: !is_root(),
            window_size: Some((800, 600)),
            idle_browser_timeout: Duration::from_secs(300),
            args: ARGUMENTS.map(OsStr::new).to_vec(),
            ..LaunchOptions::default()
        })
        .unwrap();

        let tab = process.new_tab().unwrap();
        let errors = Arc::new(Mutex::new(Vec::new()));
        let log = errors.clone();
        tab.add_event_listener(Arc::new(move |event: &Event| log.lock().unwrap().extend(error_in(event)))).unwrap();
        tab.enable_runtime().unwrap().enable_log().unwrap();
        let navigate = Navigate {
            url: url.to_owned(),
            referrer: None,
            transition_Type: None,
            frame_id: None,
            referrer_policy: None,
        };
        tab.call_method(navigate).unwrap();

        let browser = Self { tab, errors, _process: process };
        browser.wait_until("location.href != 'about:blank' && document.readyState == 'complete'");
        browser
    }

    pub fn open_file(path: &Path) -> Self {
        Self::open(url::Url::from_file_path(path).unwrap().as_str())
    }

    /// The value of an expression, or of the promise that it gives.
    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        self.try_eval(expression).unwrap_or_else(|| panic!("could not evaluate {expression}: {:?}", self.errors()))
    }

    fn try_eval(&self, expression: &str) -> Option<Value> {
        let script = format!("(async () => JSON.stringify(await ({expression})) ?? 'null')()");
        serde_json::from_str(self.tab.evaluate(&script, true).ok()?.value?.as_str()?).ok()
    }

    /// Waits, across reloads too, for an expression to be truthy. An error in the page ends the wait.
    #[track_caller]
    pub fn wait_until(&self, condition: &str) {
        let mut polls_since_an_error = 0;
        wait_for(condition, || {
            polls_since_an_error += usize::from(!self.errors().is_empty());
            assert!(polls_since_an_error < 400, "{condition} never held: {:?}", self.errors());
            (self.try_eval(&format!("!!({condition})"))? == true).then_some(())
        });
    }

    /// Every exception, console error and refusal by the page's policy so far.
    pub fn errors(&self) -> Vec<String> {
        self.errors.lock().unwrap().clone()
    }

    /// The red, green and blue that the screen shows at a point.
    pub fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let png = self.tab.capture_screenshot(CaptureScreenshotFormatOption::Png, None, None, true).unwrap();
        let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        pixels[y * frame.line_size + x * frame.color_type.samples()..][..3].try_into().unwrap()
    }
}

fn error_in(event: &Event) -> Option<String> {
    match event {
        Event::RuntimeExceptionThrown(thrown) => {
            let details = &thrown.params.exception_details;
            Some(details.exception.as_ref().and_then(|error| error.description.clone()).unwrap_or(details.text.clone()))
        }
        Event::RuntimeConsoleAPICalled(call) if call.params.Type == ConsoleAPICalledEventTypeOption::Error => Some(
            format!("{:?}", call.params.args.iter().map(|part| (&part.value, &part.description)).collect::<Vec<_>>()),
        ),
        Event::LogEntryAdded(added) if added.params.entry.level == LogEntryLevel::Error => {
            Some(added.params.entry.text.clone())
        }
        _ => None,
    }
}

/// Chromium's sandbox does not start as root.
fn is_root() -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::uid(&tempfile::tempfile().unwrap().metadata().unwrap()) == 0;
    #[cfg(not(unix))]
    false
}

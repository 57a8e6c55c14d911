//! Headless Chromium, with its background traffic off. Without a browser a test fails; it is never skipped.

// The play gate's own client, of which the tests need only a part.
#[allow(dead_code)]
#[path = "../../../src/gates/browser/devtools.rs"]
mod devtools;
#[allow(dead_code)]
#[path = "../../../src/gates/browser/input.rs"]
mod input;
#[path = "../../../src/gates/browser/installed.rs"]
mod installed;

use std::cell::RefCell;
use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::Receiver;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use self::devtools::{Event, Session};
use self::input::Input;
use super::wait_for;

/// Only there to end a test that has failed.
const PATIENCE: Duration = Duration::from_secs(300);

const ARGUMENTS: &[&str] = &[
    "--headless",
    "--remote-debugging-port=0",
    "--window-size=800,600",
    "--force-color-profile=srgb",
    "--mute-audio",
    "--autoplay-policy=document-user-activation-required",
    "--disable-dev-shm-usage",
    // WebGL without a GPU.
    "--disable-gpu",
    "--enable-unsafe-swiftshader",
    // A page runs at full speed, and a window that it opens is seen in the server's log.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-hang-monitor",
    "--disable-popup-blocking",
    // The browser's own traffic, and what it would keep or ask.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-client-side-phishing-detection",
    "--disable-sync",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-breakpad",
    "--no-first-run",
    "--enable-automation",
    "--password-store=basic",
    "--use-mock-keychain",
    "about:blank",
];

pub struct Browser {
    tab: Session,
    events: Receiver<Event>,
    /// Each message's level and text.
    console: RefCell<Vec<(String, String)>>,
    _process: Process,
}

struct Process {
    child: Child,
    folder: TempDir,
}

impl Browser {
    pub fn open(url: &str) -> Self {
        let mut process = Process::start();
        let (browser, events) = Session::connect(&process.socket(), PATIENCE).unwrap();
        let tab = browser.new_tab(None).unwrap();
        for method in ["Page.enable", "Runtime.enable", "Log.enable"] {
            tab.call(method, json!({})).unwrap();
        }
        let browser = Self { tab, events, console: RefCell::default(), _process: process };
        browser.load(url);
        browser
    }

    pub fn open_file(path: &Path) -> Self {
        Self::open(url::Url::from_file_path(path).unwrap().as_str())
    }

    /// Opens another page in the same browser, and forgets the errors and warnings so far.
    pub fn goto(&self, url: &str) {
        // By way of an empty page, so that nothing of the last one is taken for the next one's.
        self.tab.call("Page.navigate", json!({ "url": "about:blank" })).unwrap();
        wait_for("an empty page", || self.try_eval("location.href").filter(|href| href == "about:blank"));
        self.events.try_iter().for_each(drop);
        self.console.borrow_mut().clear();
        self.load(url);
    }

    fn load(&self, url: &str) {
        self.tab.call("Page.navigate", json!({ "url": url })).unwrap();
        self.wait_until("location.href != 'about:blank' && document.readyState == 'complete'");
    }

    /// Presses and releases a key, named as in `KeyboardEvent.key`. The page takes it for a gesture.
    pub fn press_key(&self, key: &str) {
        self.press(Input::Key(key));
    }

    /// The page takes it for a gesture.
    pub fn click(&self, x: u32, y: u32) {
        self.press(Input::Click(x, y));
    }

    fn press(&self, input: Input) {
        for is_down in [true, false] {
            input.send(&self.tab, is_down).unwrap();
        }
    }

    /// The value of an expression, or of the promise that it gives. It is no gesture.
    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        self.try_eval(expression).unwrap_or_else(|| panic!("could not evaluate {expression}: {:?}", self.errors()))
    }

    fn try_eval(&self, expression: &str) -> Option<Value> {
        let script = format!("(async () => JSON.stringify(await ({expression})) ?? 'null')()");
        let call = json!({ "expression": script, "awaitPromise": true, "userGesture": false });
        let answer =
            self.tab.call("Runtime.evaluate", call).ok().filter(|answer| answer["exceptionDetails"].is_null())?;
        devtools::parse(answer["result"]["value"].as_str()?)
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
        self.messages("error")
    }

    /// Every warning so far, the page's and the browser's.
    pub fn warnings(&self) -> Vec<String> {
        self.messages("warning")
    }

    fn messages(&self, wanted: &str) -> Vec<String> {
        let mut console = self.console.borrow_mut();
        console.extend(self.events.try_iter().filter_map(|event| message_in(&event)));
        console.iter().filter(|(level, _)| level == wanted).map(|(_, text)| text.clone()).collect()
    }

    /// The red, green and blue that the screen shows at a point.
    pub fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let png = self.tab.screenshot().unwrap();
        let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        pixels[y * frame.line_size + x * frame.color_type.samples()..][..3].try_into().unwrap()
    }
}

impl Process {
    fn start() -> Self {
        let named = std::env::var_os("CHROME").and_then(|name| which::which(name).ok());
        let program = named.or_else(installed::browser).expect("install Chromium, or name one in CHROME");
        let folder = tempfile::Builder::new().prefix("browser").tempdir().unwrap();
        let mut command = Command::new(program);
        command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
        command.args(is_root().then_some("--no-sandbox")).args(ARGUMENTS).env("TMPDIR", folder.path());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(fs::File::create(folder.path().join("log")).unwrap());
        Self { child: command.spawn().unwrap(), folder }
    }

    fn socket(&mut self) -> url::Url {
        wait_for("the browser to start", || {
            let log = String::from_utf8_lossy(&fs::read(self.folder.path().join("log")).unwrap()).into_owned();
            assert!(self.child.try_wait().unwrap().is_none(), "the browser ended:\n{log}");
            devtools::socket_in(&log)
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        // The browser's helpers write to its folder a moment longer.
        for _ in 0..20 {
            std::thread::sleep(Duration::from_millis(50));
            if fs::remove_dir_all(self.folder.path()).is_ok() {
                break;
            }
        }
    }
}

/// The level and the text of what an event puts in the console.
fn message_in(Event { method, params }: &Event) -> Option<(String, String)> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match method.as_str() {
        "Runtime.exceptionThrown" => {
            let details = &params["exceptionDetails"];
            Some(("error".to_owned(), text(details["exception"].get("description").unwrap_or(&details["text"]))))
        }
        "Runtime.consoleAPICalled" => {
            let parts = params["args"].as_array()?.iter();
            let parts: Vec<_> = parts.map(|part| text(part.get("description").unwrap_or(&part["value"]))).collect();
            Some((text(&params["type"]), parts.join(" ")))
        }
        "Log.entryAdded" => Some((text(&params["entry"]["level"]), text(&params["entry"]["text"]))),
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

#[test]
fn only_input_is_a_gesture_and_each_page_has_its_own_console() {
    const HAS_GESTURE: &str = "navigator.userActivation.hasBeenActive";
    let page = |script: &str| super::Server::new(format!("<link rel=icon href=data:,><script>{script}</script>"));
    let first = page("console.warn('old', 1); console.error('wrong'); onclick = ({ x, y }) => self.at = [x, y]");
    let browser = Browser::open(&first.url());
    assert_eq!([browser.eval(HAS_GESTURE), browser.eval(HAS_GESTURE)], [false, false]);
    browser.click(30, 40);
    assert_eq!(browser.eval(&format!("[{HAS_GESTURE}, at]")), json!([true, [30, 40]]));
    assert_eq!([browser.warnings(), browser.errors()], [["old 1"], ["wrong"]]);

    let second = page("console.warn('new'); onkeydown = ({ code }) => self.code = code");
    browser.goto(&second.url());
    assert_eq!(browser.eval(HAS_GESTURE), false);
    browser.press_key("w");
    assert_eq!(browser.eval(&format!("[{HAS_GESTURE}, code]")), json!([true, "KeyW"]));
    assert_eq!([browser.warnings(), browser.errors()], [vec!["new"], vec![]]);
}

//! One tab, in a browser context of its own, with the probe in its every frame and worker.

use std::sync::mpsc::Receiver;
use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use super::devtools::{CallError, Event, Session};
use super::proxy::Proxy;

pub const WIDTH: u32 = 960;
pub const HEIGHT: u32 = 540;

/// Each part runs before the page's own code, and speaks through the binding.
const PROBE: &str =
    concat!(include_str!("probe/requests.js"), include_str!("probe/links.js"), include_str!("probe/frames.js"));
const START_PROBE: &str = include_str!("probe/start.js");
const BINDING: &str = "stickfightGate";

#[derive(Clone)]
pub struct Tab {
    pub session: Session,
    pub browser: String,
}

impl Tab {
    /// The context's own proxy hears only what the page asks for, and none of the browser's own traffic.
    pub fn open(socket: &Url, proxy: &Proxy, patience: Duration) -> Result<(Self, Receiver<Event>), String> {
        let (browser, events) = Session::connect(socket, patience).map_err(|cause| cause.to_string())?;
        Ok((Self::set_up(&browser, proxy).map_err(|cause| cause.to_string())?, events))
    }

    fn set_up(browser: &Session, proxy: &Proxy) -> Result<Self, CallError> {
        let version = browser.call("Browser.getVersion", json!({}))?;
        // Of these rules, a later one wins.
        let bypass =
            Vec::from_iter(["<-loopback>"].into_iter().chain(proxy.bypass.iter().map(String::as_str))).join(";");
        let settings = json!({ "proxyServer": proxy.origin(), "proxyBypassList": bypass });
        let context = &browser.call("Target.createBrowserContext", settings)?["browserContextId"];
        browser.call("Browser.setDownloadBehavior", json!({ "behavior": "deny", "browserContextId": context }))?;

        let session = browser.new_tab(Some(context))?;
        let screen = json!({ "width": WIDTH, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": false });
        let page_calls = [
            ("Page.enable", json!({})),
            ("Log.enable", json!({})),
            ("Page.addScriptToEvaluateOnNewDocument", json!({ "source": PROBE })),
            ("Emulation.setDeviceMetricsOverride", screen),
            ("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
        ];
        for (method, params) in listening_calls().into_iter().chain(page_calls) {
            session.call(method, params)?;
        }
        Ok(Self { session, browser: version["product"].as_str().unwrap_or_default().to_owned() })
    }

    /// Adds the start's probe to the page and its frames, and has the browser count the page's CPU time.
    pub fn watch_start(&self, is_served: bool) -> Result<(), CallError> {
        let source = format!("self.stickfightIsServed = {is_served};\n{START_PROBE}");
        self.session.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }))?;
        self.session.call("Performance.enable", json!({})).map(drop)
    }

    /// Has that probe tell when an exception is thrown. This slows the page's module down.
    pub fn watch_throws(&self) -> Result<(), CallError> {
        self.session.call("Debugger.enable", json!({}))?;
        // The debugger takes whatever is thrown under our runtime's own `try` for caught.
        self.session.call("Debugger.setPauseOnExceptions", json!({ "state": "all" })).map(drop)
    }

    /// The CPU time of the page's main thread. The browser interrupts a running script to answer.
    pub fn cpu_time(&self) -> Result<Duration, CallError> {
        let metrics = self.session.call("Performance.getMetrics", json!({}))?;
        let mut metrics = metrics["metrics"].as_array().into_iter().flatten();
        let seconds = metrics.find(|metric| metric["name"] == "ThreadTime").and_then(|metric| metric["value"].as_f64());
        Ok(Duration::try_from_secs_f64(seconds.unwrap_or_default()).unwrap_or_default())
    }

    pub fn go_to(&self, url: &str) -> Result<(), CallError> {
        self.session.call("Page.navigate", json!({ "url": url })).map(drop)
    }

    pub fn has_started(&self) -> Result<bool, CallError> {
        Ok(self.evaluate("this.stickfightFrames?.hasStarted()")? == true)
    }

    /// Has the probe send the time from which frames count.
    pub fn begin_count(&self) -> Result<(), CallError> {
        self.evaluate("this.stickfightFrames?.begin()").map(drop)
    }

    /// Has the probe send its last frames, and the time.
    pub fn end_count(&self) -> Result<(), CallError> {
        self.evaluate("this.stickfightFrames?.end()").map(drop)
    }

    pub fn evaluate(&self, expression: &str) -> Result<Value, CallError> {
        Ok(self.session.call("Runtime.evaluate", json!({ "expression": expression }))?["result"]["value"].take())
    }

    /// Answers the events that hold the page up: a dialog, a pause in the debugger, and a new worker, which waits for its probe.
    pub fn attend_to(&self, event: &Event) {
        // If a call fails, the dialog or the worker is gone already, or the player will meet the same fault.
        match event.method.as_str() {
            "Page.javascriptDialogOpening" => {
                let answer =
                    json!({ "accept": true, "promptText": event.params["defaultPrompt"].as_str().unwrap_or_default() });
                let _ = self.session.send("Page.handleJavaScriptDialog", answer);
            }
            "Debugger.paused" => {
                if event.params["reason"] != "other" {
                    let _ = self.evaluate("this.stickfightStart?.noteThrow()");
                }
                let _ = self.session.send("Debugger.resume", json!({}));
            }
            // The tab's own attachment is announced too.
            "Target.attachedToTarget" if event.params["targetInfo"]["type"] != "page" => {
                let worker = self.session.attached(&event.params);
                let start = [
                    ("Runtime.evaluate", json!({ "expression": PROBE })),
                    ("Runtime.runIfWaitingForDebugger", json!({})),
                ];
                for (method, params) in listening_calls().into_iter().chain(start) {
                    let _ = worker.send(method, params);
                }
            }
            _ => {}
        }
    }
}

/// What a page and a worker are both asked to tell.
fn listening_calls() -> [(&'static str, Value); 4] {
    [
        ("Runtime.enable", json!({})),
        ("Network.enable", json!({})),
        ("Runtime.addBinding", json!({ "name": BINDING })),
        ("Target.setAutoAttach", json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true })),
    ]
}

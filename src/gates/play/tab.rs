//! One tab, in a browser context of its own, over the DevTools protocol.
//!
//! This uses headless_chrome's transport and messages, but not its `Tab`, which can be given no proxy and does not
//! follow workers.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use anyhow::Result;
use base64::Engine;
use headless_chrome::browser::transport::{SessionId, Transport};
use headless_chrome::protocol::cdp::types::{Event, Method};
use headless_chrome::protocol::cdp::{Browser, Emulation, Input, Log, Network, Page, Runtime, Target};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

/// A page that leaves a call unanswered for this long has hung.
pub const PATIENCE: Duration = Duration::from_secs(20);
pub const WIDTH: u32 = 960;
pub const HEIGHT: u32 = 540;

const PROBE: &str = include_str!("probe.js");
const BINDING: &str = "stickfightGate";

#[derive(Clone)]
pub struct Tab {
    transport: Arc<Transport>,
    session: SessionId,
    pub browser: String,
}

/// A key as `KeyboardEvent` gives it: `key`, `code` and `keyCode`.
#[derive(Clone, Copy)]
pub struct Key(pub &'static str, pub &'static str, pub u8);

impl Tab {
    /// The context's own proxy hears only what the page asks for, and none of the browser's own traffic.
    pub fn open(socket: Url, proxy: &str) -> Result<(Self, Receiver<Event>)> {
        let transport = Arc::new(Transport::new(socket, None, PATIENCE, None)?);
        let browser = transport.call_method_on_browser(Browser::GetVersion(None))?.product;
        let settings = json!({ "proxyServer": proxy, "proxyBypassList": "<-loopback>" });
        let context = on_browser::<Target::CreateBrowserContext>(&transport, settings)?.browser_context_id;
        let downloads = json!({ "behavior": "deny", "browserContextId": context });
        on_browser::<Browser::SetDownloadBehavior>(&transport, downloads)?;
        let blank = json!({ "url": "about:blank", "browserContextId": context });
        let target = on_browser::<Target::CreateTarget>(&transport, blank)?.target_id;
        let session = on_browser::<Target::AttachToTarget>(&transport, json!({ "targetId": target }))?.session_id;

        let tab = Self { transport, session: session.into(), browser };
        let events = tab.transport.listen_to_target_events(tab.session.clone());
        tab.call::<Page::Enable>(json!({}))?;
        tab.call::<Network::Enable>(json!({}))?;
        tab.call::<Runtime::Enable>(Value::Null)?;
        tab.call::<Log::Enable>(Value::Null)?;
        tab.call::<Runtime::AddBinding>(json!({ "name": BINDING }))?;
        tab.call::<Page::AddScriptToEvaluateOnNewDocument>(json!({ "source": PROBE }))?;
        tab.call::<Target::SetAutoAttach>(auto_attach())?;
        let screen = json!({ "width": WIDTH, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": false });
        tab.call::<Emulation::SetDeviceMetricsOverride>(screen)?;
        tab.call::<Emulation::SetFocusEmulationEnabled>(json!({ "enabled": true }))?;
        Ok((tab, events))
    }

    fn call<M: Method + Serialize + DeserializeOwned>(&self, parameters: Value) -> Result<M::ReturnObject> {
        self.transport.call_method_on_target(self.session.clone(), serde_json::from_value::<M>(parameters)?)
    }

    pub fn go_to(&self, url: &str) -> Result<()> {
        self.call::<Page::Navigate>(json!({ "url": url })).map(drop)
    }

    /// Has the probe send its last frames, and the time.
    pub fn end_count(&self) -> Result<()> {
        self.call::<Runtime::Evaluate>(json!({ "expression": format!("self[Symbol.for('{BINDING}')]?.()") })).map(drop)
    }

    pub fn key(&self, Key(key, code, number): Key, is_down: bool) -> Result<()> {
        let text = if key == "Enter" { Some("\r") } else { Some(key).filter(|key| key.len() == 1) };
        let kind = if is_down { "keyDown" } else { "keyUp" };
        let text = text.filter(|_| is_down);
        let event = json!({ "type": kind, "key": key, "code": code, "windowsVirtualKeyCode": number, "text": text });
        self.call::<Input::DispatchKeyEvent>(event).map(drop)
    }

    pub fn mouse(&self, (x, y): (u32, u32), is_down: bool) -> Result<()> {
        if is_down {
            self.call::<Input::DispatchMouseEvent>(json!({ "type": "mouseMoved", "x": x, "y": y }))?;
        }
        let kind = if is_down { "mousePressed" } else { "mouseReleased" };
        let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
        self.call::<Input::DispatchMouseEvent>(event).map(drop)
    }

    pub fn touch(&self, (x, y): (u32, u32), is_down: bool) -> Result<()> {
        let (kind, points) =
            if is_down { ("touchStart", json!([{ "x": x, "y": y }])) } else { ("touchEnd", json!([])) };
        self.call::<Input::DispatchTouchEvent>(json!({ "type": kind, "touchPoints": points })).map(drop)
    }

    pub fn screenshot(&self) -> Result<Vec<u8>> {
        let picture = self.call::<Page::CaptureScreenshot>(json!({ "format": "png", "optimizeForSpeed": true }))?;
        Ok(base64::prelude::BASE64_STANDARD.decode(picture.data)?)
    }

    pub fn accept_dialog(&self) -> Result<()> {
        self.call::<Page::HandleJavaScriptDialog>(json!({ "accept": true })).map(drop)
    }

    /// Sets the probe up in a new worker, which waits for it. `path` is the sessions from the page down to the worker.
    pub fn watch_worker(&self, path: &[String]) -> Result<()> {
        let calls = [
            ("Runtime.enable", json!({})),
            ("Network.enable", json!({})),
            ("Runtime.addBinding", json!({ "name": BINDING })),
            ("Runtime.evaluate", json!({ "expression": PROBE })),
            ("Target.setAutoAttach", auto_attach()),
            ("Runtime.runIfWaitingForDebugger", json!({})),
        ];
        for (id, call) in calls.into_iter().enumerate() {
            let (_, envelope) = path.iter().rev().fold(call, |(method, params), session| {
                let message = json!({ "id": id, "method": method, "params": params }).to_string();
                ("Target.sendMessageToTarget", json!({ "sessionId": session, "message": message }))
            });
            self.call::<Target::SendMessageToTarget>(envelope)?;
        }
        Ok(())
    }

    /// Ends the stream of events.
    pub fn close(&self) {
        self.transport.shutdown();
    }
}

fn on_browser<M: Method + Serialize + DeserializeOwned>(
    transport: &Transport,
    parameters: Value,
) -> Result<M::ReturnObject> {
    transport.call_method_on_browser(serde_json::from_value::<M>(parameters)?)
}

fn auto_attach() -> Value {
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": false })
}

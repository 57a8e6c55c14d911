//! What the page did, gathered from the browser's events and the probe's messages.

use serde::Deserialize;
use serde_json::Value;

use super::console::{self, Complaint};
use super::devtools::{self, Event};

/// Of each list. A page that fails on every frame makes thousands of errors.
const MOST_KEPT: usize = 200;

/// Times are in milliseconds since the epoch.
#[derive(Clone, Default)]
pub struct Record {
    pub opened: Option<f64>,
    pub paint: Option<f64>,
    /// When the game had started, and play began.
    pub begin: Option<f64>,
    pub end: Option<f64>,
    pub frames: Vec<f64>,
    /// Of the page's first WebGL context.
    pub renderer: Option<String>,
    /// Each of these reaches the proxy, unless the page's own policy blocks it.
    pub requests: Vec<String>,
    /// Requests that would leave the page, but of which the proxy need not hear.
    pub unproxied: Vec<String>,
    pub links: Vec<String>,
    /// Whether a link opened just after an input, and not while it was being handled.
    pub has_late_link: bool,
    pub missing_files: Vec<String>,
    pub panics: Vec<String>,
    pub errors: Vec<String>,
    pub has_crashed: bool,
    /// The first trap, with its stack.
    pub trap: Option<String>,
    /// Each once, in order.
    pub exceptions: Vec<Exception>,
    /// Whether the page has drawn, or changed its document. Only the start's probe tells of that.
    pub has_acted: bool,
    /// The same since an exception was thrown, and before it is reported. Only a debugger sees it thrown.
    pub has_acted_since_throw: Option<bool>,
    /// How often the page was loaded, and how many dialogs it opened.
    pub loads: usize,
    pub dialogs: usize,
    /// Those of the requests that are for a font or a style sheet, which no script waits for.
    pub styles: Vec<String>,
}

#[derive(Clone)]
pub struct Exception {
    pub text: String,
    /// The page caught it and logged it, or it only tells that the browser wants a gesture first.
    pub is_expected: bool,
    /// Whether the page has drawn, or changed its document, since.
    pub is_survived: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum FromProbe {
    Opened(f64),
    Paint(f64),
    Begin(f64),
    End(f64),
    Frames(Vec<f64>),
    Renderer(String),
    Request(String),
    Unproxied(String),
    Link { url: String, late: bool },
    Error(String),
    Acted(()),
    Thrown(()),
}

impl Record {
    pub fn hear(&mut self, Event { method, params }: &Event, page_url: &str) {
        match method.as_str() {
            "Runtime.bindingCalled" => {
                if let Some(Ok(message)) = devtools::parse(text(&params["payload"])).map(serde_json::from_value) {
                    self.hear_probe(message);
                }
            }
            "Network.requestWillBeSent" => {
                let url = text(&params["request"]["url"]);
                if params["type"] != "Document" || url.split('?').next() != Some(page_url) {
                    keep_address(&mut self.requests, url);
                }
                if params["type"] == "Stylesheet" || params["type"] == "Font" {
                    keep_address(&mut self.styles, url);
                }
            }
            "Network.webSocketCreated" => keep_address(&mut self.requests, text(&params["url"])),
            "Network.webTransportCreated" | "Page.windowOpen" => {
                keep_address(&mut self.unproxied, text(&params["url"]))
            }
            "Page.frameNavigated" => self.loads += usize::from(params["frame"]["parentId"].is_null()),
            "Page.javascriptDialogOpening" => self.dialogs += 1,

            "Runtime.exceptionThrown" => {
                let details = &params["exceptionDetails"];
                let complaint = console::in_exception(details, page_url);
                let is_refusal = text(&details["exception"]["description"]).starts_with("NotAllowedError");
                self.note_trap(&details["exception"]);
                self.note_exception(complaint.as_ref(), is_refusal);
                self.complain(complaint);
            }
            "Runtime.consoleAPICalled" => {
                let (complaint, values) = (console::in_message(params), params["args"].as_array());
                values.into_iter().flatten().for_each(|value| self.note_trap(value));
                if values.into_iter().flatten().any(|value| value["subtype"] == "error") {
                    self.note_exception(complaint.as_ref(), true);
                }
                self.complain(complaint);
            }
            "Log.entryAdded" => {
                let entry = &params["entry"];
                let message = text(&entry["text"]);
                // Requests, violations and what workers log are each heard of in a better form.
                let is_echo = matches!(text(&entry["source"]), "network" | "worker")
                    || ["Content Security Policy", "CORS policy"].iter().any(|policy| message.contains(policy));
                if entry["level"] == "error" && !is_echo {
                    keep(&mut self.errors, message.to_owned());
                }
            }
            "Inspector.targetCrashed" => self.has_crashed = true,
            _ => {}
        }
    }

    fn hear_probe(&mut self, message: FromProbe) {
        match message {
            FromProbe::Opened(time) => self.opened = self.opened.or(Some(time)),
            FromProbe::Paint(time) => self.paint = self.paint.or(Some(time)),
            FromProbe::Begin(time) => self.begin = Some(time),
            FromProbe::End(time) => self.end = Some(time),
            FromProbe::Frames(times) => self.frames.extend(times),
            FromProbe::Renderer(name) => self.renderer = self.renderer.take().or(Some(name)),
            FromProbe::Request(url) => keep_address(&mut self.requests, &url),
            FromProbe::Unproxied(url) => keep_address(&mut self.unproxied, &url),
            FromProbe::Link { url, late } => {
                self.has_late_link |= late;
                keep(&mut self.links, url);
            }
            FromProbe::Error(text) => keep(&mut self.errors, text),
            FromProbe::Acted(()) => {
                self.has_acted = true;
                self.has_acted_since_throw = self.has_acted_since_throw.map(|_| true);
                self.exceptions.iter_mut().for_each(|exception| exception.is_survived = true);
            }
            FromProbe::Thrown(()) => self.has_acted_since_throw = Some(false),
        }
    }

    fn note_trap(&mut self, value: &Value) {
        let said = value["description"].as_str().or(value["value"].as_str()).unwrap_or_default();
        if self.trap.is_none() && (value["className"] == "RuntimeError" || said.contains("RuntimeError: unreachable")) {
            self.trap = Some(said.to_owned());
        }
    }

    fn note_exception(&mut self, complaint: Option<&Complaint>, is_expected: bool) {
        let is_survived = self.has_acted_since_throw.take() == Some(true);
        if let Some(Complaint::Error(text)) = complaint
            && self.exceptions.len() < MOST_KEPT
            && self.exceptions.iter().all(|known| known.text != *text)
        {
            self.exceptions.push(Exception { text: text.clone(), is_expected, is_survived });
        }
    }

    fn complain(&mut self, complaint: Option<Complaint>) {
        match complaint {
            Some(Complaint::Error(text)) => keep(&mut self.errors, text),
            Some(Complaint::Panic(text)) => keep(&mut self.panics, text),
            Some(Complaint::MissingFile(path)) => keep(&mut self.missing_files, path),
            None => {}
        }
    }

    /// Takes in a visit with no player. What the page opened then, no player opened.
    pub fn add_requests_of(&mut self, unplayed: Self) {
        // A form is listed without its fields, and an address may carry the time.
        let stem = |url: &String| url.split(['?', '#']).next().unwrap_or_default().to_owned();
        let opened: Vec<_> = unplayed.requests.iter().chain(&unplayed.unproxied).map(stem).collect();
        self.links.retain(|link| !opened.contains(&stem(link)));
        self.requests.extend(unplayed.requests);
        self.unproxied.extend(unplayed.unproxied);
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn keep_address(list: &mut Vec<String>, url: &str) {
    const INLINE: [&str; 5] = ["data:", "blob:", "about:", "javascript:", "chrome-error:"];
    if !url.is_empty() && !INLINE.iter().any(|scheme| url.starts_with(scheme)) {
        keep(list, url.to_owned());
    }
}

fn keep(list: &mut Vec<String>, item: String) {
    if list.len() < MOST_KEPT && !list.contains(&item) {
        list.push(item);
    }
}

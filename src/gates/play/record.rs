//! What the page did, gathered from the browser's events and the probe's messages.

use headless_chrome::protocol::cdp::Log::{LogEntryLevel, LogEntrySource};
use headless_chrome::protocol::cdp::Network::ResourceType;
use headless_chrome::protocol::cdp::Runtime::{ConsoleAPICalledEventTypeOption as Console, RemoteObject};
use headless_chrome::protocol::cdp::types::Event;
use headless_chrome::types::{Message, parse_raw_message};
use serde::Deserialize;

use super::tab::Tab;

/// Of requests and of errors. A page that fails on every frame makes thousands.
const MOST_KEPT: usize = 200;

/// Times are in milliseconds since the epoch.
#[derive(Default)]
pub struct Record {
    pub start: Option<f64>,
    pub paint: Option<f64>,
    pub end: Option<f64>,
    pub frames: Vec<f64>,
    pub requests: Vec<String>,
    pub errors: Vec<String>,
    pub has_crashed: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum FromProbe {
    Start(f64),
    Paint(f64),
    End(f64),
    Frames(Vec<f64>),
    Request(String),
    Error(String),
}

impl Record {
    /// `path` is the sessions that the event came up through: none from the page, one from its worker.
    pub fn hear(&mut self, event: Event, path: &[String], tab: &Tab, page_url: &str) {
        match event {
            Event::RuntimeBindingCalled(call) => match serde_json::from_str(&call.params.payload) {
                Ok(FromProbe::Start(time)) => self.start = self.start.or(Some(time)),
                Ok(FromProbe::Paint(time)) => self.paint = self.paint.or(Some(time)),
                Ok(FromProbe::End(time)) => self.end = Some(time),
                Ok(FromProbe::Frames(times)) => self.frames.extend(times),
                Ok(FromProbe::Request(url)) => self.request(url),
                Ok(FromProbe::Error(text)) => keep(&mut self.errors, text),
                Err(_) => {}
            },
            Event::NetworkRequestWillBeSent(sent) => {
                let url = sent.params.request.url;
                if sent.params.Type != Some(ResourceType::Document) || url.split('?').next() != Some(page_url) {
                    self.request(url);
                }
            }
            Event::NetworkWebSocketCreated(socket) => self.request(socket.params.url),
            Event::NetworkWebTransportCreated(transport) => self.request(transport.params.url),
            Event::PageWindowOpen(window) => self.request(window.params.url),

            Event::RuntimeExceptionThrown(thrown) => {
                let details = thrown.params.exception_details;
                let what = details.exception.as_ref().map(describe).unwrap_or_default();
                let (line, column) = (details.line_number + 1, details.column_number + 1);
                let place = if details.url.as_deref() == Some(page_url) {
                    ""
                } else {
                    " of a script that the page made or unpacked"
                };
                let text = if details.text.contains(&what) { details.text } else { format!("{} {what}", details.text) };
                keep(&mut self.errors, format!("{text} (line {line}, column {column}{place})"));
            }
            Event::RuntimeConsoleAPICalled(call) if matches!(call.params.Type, Console::Error | Console::Assert) => {
                let parts: Vec<_> = call.params.args.iter().map(describe).collect();
                keep(&mut self.errors, format!("console.error: {}", parts.join(" ")));
            }
            Event::LogEntryAdded(added) => {
                let entry = added.params.entry;
                // Requests, violations and what workers log are each heard of in a better form.
                let is_echo = matches!(entry.source, LogEntrySource::Network | LogEntrySource::Worker)
                    || ["Content Security Policy", "CORS policy"].iter().any(|policy| entry.text.contains(policy));
                if entry.level == LogEntryLevel::Error && !is_echo {
                    keep(&mut self.errors, entry.text);
                }
            }
            Event::InspectorTargetCrashed(_) => self.has_crashed = true,

            // If either call fails, the dialog or the worker is gone already, or the driver will meet the same hang.
            Event::PageJavascriptDialogOpening(_) => drop(tab.accept_dialog()),
            Event::AttachedToTarget(attached) => {
                drop(tab.watch_worker(&[path, &[attached.params.session_id]].concat()))
            }
            Event::ReceivedMessageFromTarget(received) => {
                if let Ok(Message::Event(event)) = parse_raw_message(&received.params.message) {
                    self.hear(event, &[path, &[received.params.session_id]].concat(), tab, page_url);
                }
            }
            _ => {}
        }
    }

    fn request(&mut self, url: String) {
        const INLINE: [&str; 5] = ["data:", "blob:", "about:", "javascript:", "chrome-error:"];
        if !url.is_empty() && !INLINE.iter().any(|scheme| url.starts_with(scheme)) {
            keep(&mut self.requests, url);
        }
    }
}

fn keep(list: &mut Vec<String>, item: String) {
    if list.len() < MOST_KEPT && !list.contains(&item) {
        list.push(item);
    }
}

/// A value as the console would show it, without an error's stack.
fn describe(value: &RemoteObject) -> String {
    match (&value.value, &value.description) {
        (Some(serde_json::Value::String(text)), _) => text.clone(),
        (_, Some(description)) => description.split("\n    at ").next().unwrap_or_default().to_owned(),
        (value, None) => value.as_ref().map(ToString::to_string).unwrap_or_default(),
    }
}

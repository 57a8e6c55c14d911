//! A client for Chrome's DevTools protocol: JSON calls and events over one WebSocket.
//!
//! The tests' browser driver includes this file, so it uses nothing else of the crate.

use std::collections::HashMap;
use std::fmt;
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use base64::Engine;
use serde_json::{Value, json};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};
use url::Url;

#[derive(Debug)]
pub enum CallError {
    /// The browser answered, with this complaint.
    Refused(String),
    TimedOut,
    Disconnected,
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Refused(complaint) => complaint,
            Self::TimedOut => "it did not answer",
            Self::Disconnected => "the connection is closed",
        })
    }
}

pub struct Event {
    pub method: String,
    pub params: Value,
}

/// The browser, or one of its tabs or workers.
#[derive(Clone)]
pub struct Session {
    connection: Arc<Connection>,
    id: Option<String>,
    patience: Duration,
}

struct Connection {
    writer: Mutex<WebSocket<TcpStream>>,
    next_call: AtomicU64,
    callers: Arc<Callers>,
}

/// Who waits for the answer to each call; `None` once no answer can come.
type Callers = Mutex<Option<HashMap<u64, Sender<Value>>>>;

/// The address that a starting browser prints.
pub fn socket_in(log: &str) -> Option<Url> {
    Url::parse(log.split_once("DevTools listening on ")?.1.split_once('\n')?.0).ok()
}

impl Session {
    /// Returns the browser's session and the events of all sessions, which end when the browser does. A call waits
    /// for `patience` at most.
    pub fn connect(socket: &Url, patience: Duration) -> Result<(Self, Receiver<Event>), Box<dyn std::error::Error>> {
        let stream = TcpStream::connect(&*socket.socket_addrs(|| None)?)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(patience))?;
        // An event may quote a `data:` address as large as the page.
        let unlimited = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let (reader, _) =
            tungstenite::client::client_with_config(socket.as_str(), stream.try_clone()?, Some(unlimited))?;
        stream.set_read_timeout(None)?;
        // Chrome sends no pings, so the reader never writes and the two halves need no common lock.
        let writer = Mutex::new(WebSocket::from_raw_socket(stream, Role::Client, None));

        let callers = Arc::new(Mutex::new(Some(HashMap::new())));
        let connection = Arc::new(Connection { writer, next_call: AtomicU64::new(1), callers: callers.clone() });
        let (listener, events) = mpsc::channel();
        std::thread::spawn(move || deliver(reader, &callers, &listener));
        Ok((Self { connection, id: None, patience }, events))
    }

    /// The session that an answer or an event names in its `sessionId`.
    pub fn attached(&self, attachment: &Value) -> Self {
        Self { id: attachment["sessionId"].as_str().map(str::to_owned), ..self.clone() }
    }

    /// Opens an empty tab, in the default browser context unless one is given.
    pub fn new_tab(&self, context: Option<&Value>) -> Result<Self, CallError> {
        let mut blank = json!({ "url": "about:blank" });
        if let Some(context) = context {
            blank["browserContextId"] = context.clone();
        }
        let target = &self.call("Target.createTarget", blank)?["targetId"];
        Ok(self.attached(&self.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }))?))
    }

    pub fn call(&self, method: &str, params: Value) -> Result<Value, CallError> {
        let mut answer = self.send(method, params)?.recv_timeout(self.patience).map_err(|cause| match cause {
            RecvTimeoutError::Timeout => CallError::TimedOut,
            RecvTimeoutError::Disconnected => CallError::Disconnected,
        })?;
        match answer["error"]["message"].as_str() {
            Some(complaint) => Err(CallError::Refused(format!("{method}: {complaint}"))),
            None => Ok(answer["result"].take()),
        }
    }

    /// Makes a call without waiting for its answer.
    pub fn send(&self, method: &str, params: Value) -> Result<Receiver<Value>, CallError> {
        let Connection { writer, next_call, callers } = &*self.connection;
        let id = next_call.fetch_add(1, Ordering::Relaxed);
        let mut call = json!({ "id": id, "method": method, "params": params });
        if let Some(session) = &self.id {
            call["sessionId"] = json!(session);
        }
        let (caller, answer) = mpsc::channel();
        callers.lock().expect("no holder panics").as_mut().ok_or(CallError::Disconnected)?.insert(id, caller);
        let sent = writer.lock().expect("no holder panics").send(Message::text(call.to_string()));
        sent.map(|()| answer).map_err(|_| CallError::Disconnected)
    }

    /// What the tab shows, as a PNG.
    pub fn screenshot(&self) -> Result<Vec<u8>, CallError> {
        let picture = self.call("Page.captureScreenshot", json!({ "format": "png", "optimizeForSpeed": true }))?;
        let picture = base64::prelude::BASE64_STANDARD.decode(picture["data"].as_str().unwrap_or_default());
        picture.map_err(|cause| CallError::Refused(cause.to_string()))
    }

    /// Ends every session, the calls that wait, and the stream of events.
    pub fn disconnect(&self) {
        let _ = self.connection.writer.lock().expect("no holder panics").get_ref().shutdown(Shutdown::Both);
    }
}

fn deliver(mut reader: WebSocket<TcpStream>, callers: &Callers, listener: &Sender<Event>) {
    while let Ok(message) = reader.read() {
        let Some(mut message) = message.to_text().ok().and_then(parse) else { continue };
        // A receiver that is gone has lost interest.
        if let Some(id) = message["id"].as_u64() {
            if let Some(caller) = callers.lock().expect("no holder panics").as_mut().and_then(|all| all.remove(&id)) {
                let _ = caller.send(message);
            }
        } else if let Value::String(method) = message["method"].take() {
            let _ = listener.send(Event { method, params: message["params"].take() });
        }
    }
    *callers.lock().expect("no holder panics") = None;
}

/// JSON from a browser. Its strings may hold half of a surrogate pair, as Rust's may not, and an error that quotes
/// one must still be heard.
pub fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().or_else(|| {
        let mut bytes = text.as_bytes().to_vec();
        for at in 0..bytes.len() {
            if let [b'\\', b'u', b'd', b'8' | b'9' | b'a'..=b'f', third, fourth, ..] = bytes[at..]
                && third.is_ascii_hexdigit()
                && fourth.is_ascii_hexdigit()
            {
                bytes[at..at + 6].copy_from_slice(br"\ufffd");
            }
        }
        serde_json::from_slice(&bytes).ok()
    })
}

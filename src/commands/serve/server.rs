//! The server. It has four addresses: the page, its status, its size, and its console. It reads no file.

use std::fmt;
use std::io::Read;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use tiny_http::{Header, Method, Request, Response, Server};

use super::event::Event;
use crate::support::error::{Error, Result};
use crate::support::http;
use crate::support::own_output::PAYLOAD_ID;
use crate::support::ui;
use crate::web::html::{Document, Syntax};

const CLIENT: &str = include_str!("../../../templates/serve.js");
const USUAL_PORTS: std::ops::Range<u16> = 8000..8020;
/// A browser opens six connections to a server, for all its tabs, and some must stay free for pages.
const MOST_WAITING: usize = 3;
const LONGEST_MESSAGE: u64 = 4_000;
const EMPTY_PAGE: &str = "<!doctype html><title>Building</title><link rel=icon href=data:,>";

#[derive(Clone)]
pub struct Preview {
    address: SocketAddr,
    state: Arc<Mutex<State>>,
    to_measure: Sender<Event>,
}

#[derive(Default)]
struct State {
    page: Option<String>,
    /// The page's hash. A browser reloads when it changes.
    page_id: String,
    /// Whether it is a page for finding faults.
    is_debug: bool,
    building: bool,
    error: Option<String>,
    size: Option<Size>,
    /// Whether the size will be worked out only once someone asks.
    waits_to_measure: bool,
    /// Browsers that have seen the present status, and wait for the next.
    waiting: Vec<Request>,
}

/// A page's size against its budget.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Size {
    pub bytes: u64,
    pub budget: Option<u64>,
    /// The zip's size and its budget, if it has one.
    pub zip: Option<(u64, u64)>,
}

impl Size {
    fn is_over(self) -> bool {
        self.budget.is_some_and(|budget| self.bytes > budget) || self.zip.is_some_and(|(bytes, budget)| bytes > budget)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let against = |bytes: u64, budget: u64| {
            let side = if bytes > budget { "OVER" } else { "under" };
            format!(", {} {side} the budget of {}", ui::count(bytes.abs_diff(budget)), ui::count(budget))
        };
        if let Some((bytes, budget)) = self.zip {
            write!(f, "zip: {}{}; page: ", ui::bytes(bytes), against(bytes, budget))?;
        }
        write!(
            f,
            "{}{}",
            ui::bytes(self.bytes),
            self.budget.map(|budget| against(self.bytes, budget)).unwrap_or_default()
        )
    }
}

impl Preview {
    pub fn listen(address: Option<IpAddr>, port: Option<u16>, to_measure: Sender<Event>) -> Result<Self> {
        let address = address.unwrap_or(Ipv4Addr::LOCALHOST.into());
        let bind = |port: u16| Server::http((address, port));
        let server = match port {
            Some(port) => bind(port),
            None => USUAL_PORTS.into_iter().find_map(|port| bind(port).ok()).map_or_else(|| bind(0), Ok),
        };
        let server = server.map_err(|cause| {
            Error::build(format!("could not listen on port {} of {address}: {cause}", port.unwrap_or_default()))
                .help("choose another with --port, or leave it out to take one that is free; --address must be this machine's")
        })?;
        let port = server.server_addr().to_ip().map_or(0, |address| address.port());
        let preview = Self { address: SocketAddr::new(address, port), state: Arc::default(), to_measure };
        thread::spawn({
            let preview = preview.clone();
            move || server.incoming_requests().for_each(|request| preview.answer(request))
        });
        Ok(preview)
    }

    /// For a browser on this machine.
    pub fn url(&self) -> String {
        let own = if self.address.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { self.address.ip() };
        format!("http://{}/", SocketAddr::new(own, self.address.port()))
    }

    pub fn building(&self) {
        self.update(|state| state.building = true);
    }

    /// Shows an error over the last good page.
    pub fn failed(&self, error: String) {
        self.update(|state| (state.building, state.error) = (false, Some(error)));
    }

    /// Serves a new page, and returns its id. A size that someone has asked for holds while the page is the same.
    pub fn show(&self, page: String, is_debug: bool, waits_to_measure: bool) -> String {
        self.update(|state| {
            let page_id = digest(&page);
            if !waits_to_measure || page_id != state.page_id {
                (state.size, state.waits_to_measure) = (None, waits_to_measure);
            }
            (state.page, state.building, state.error, state.is_debug) = (Some(page), false, None, is_debug);
            state.page_id = page_id.clone();
            page_id
        })
    }

    /// Shows what a real build of a page has come to, and says whether it did: a later page may have replaced that one.
    pub fn measured(&self, page_id: &str, outcome: Result<Size, String>) -> bool {
        self.update(|state| {
            if state.page_id == page_id {
                (state.size, state.error) = (outcome.clone().ok(), outcome.err());
            }
            state.page_id == page_id
        })
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.lock();
        let result = change(&mut state);
        let (_, status) = state.status();
        for request in state.waiting.drain(..) {
            respond(request, 200, "application/json", status.clone());
        }
        result
    }

    fn answer(&self, request: Request) {
        if !is_for_this_machine(&request) {
            return respond(
                request,
                403,
                "text/plain",
                "Open this page as localhost, or by its IP address.\n".to_owned(),
            );
        }
        let url = request.url().to_owned();
        let (path, query) = url.split_once('?').unwrap_or((&url, ""));
        let mut state = self.lock();
        match path {
            "/" | "/index.html" => respond(request, 200, "text/html; charset=utf-8", state.page_with_client()),
            "/status" => match state.status() {
                (id, _) if query.strip_prefix("seen=") == Some(id.as_str()) && state.waiting.len() < MOST_WAITING => {
                    state.waiting.push(request);
                }
                // The one that has waited longest may be of a tab that has closed.
                (id, status) if query.strip_prefix("seen=") == Some(id.as_str()) => {
                    respond(state.waiting.remove(0), 200, "application/json", status);
                    state.waiting.push(request);
                }
                (_, status) => respond(request, 200, "application/json", status),
            },
            "/measure" if *request.method() == Method::Post => {
                drop(state);
                self.update(|state| state.waits_to_measure = false);
                // The receiver lives as long as the process.
                let _ = self.to_measure.send(Event::Asked);
                respond(request, 200, "text/plain", String::new());
            }
            "/log" if *request.method() == Method::Post && is_from_the_page(&request) => {
                thread::spawn(move || repeat_message(request));
            }
            _ => respond(request, 404, "text/plain", "Only the page is served.\n".to_owned()),
        }
    }
}

impl State {
    /// The status as JSON, and its id. The id is a hash, so a browser that outlives the server is still told of a change.
    fn status(&self) -> (String, String) {
        let mut status = serde_json::json!({
            "page": self.page_id,
            "building": self.building,
            "error": self.error,
            "size": self.size.map(|size| size.to_string()),
            "waits": self.waits_to_measure,
            "over": self.size.is_some_and(Size::is_over),
        });
        let id = digest(&status.to_string());
        status["id"] = id.as_str().into();
        (id, status.to_string())
    }

    /// The built page, with the script that follows the status and a policy that lets it.
    fn page_with_client(&self) -> String {
        let page = self.page.as_deref().unwrap_or(EMPTY_PAGE);
        let policy =
            page.find("default-src ").map(|start| (start, page[start..].split('>').next().unwrap_or_default()));
        let mut page = page.to_owned();
        match policy {
            Some((start, policy)) if policy.contains("connect-src ") => {
                let widened = policy.replacen("connect-src ", "connect-src 'self' ", 1);
                page.replace_range(start..start + policy.len(), &widened);
            }
            Some((start, policy)) => {
                let hosts = policy.split([';', '"']).next().unwrap_or_default().replace("'none'", "");
                page.insert_str(start, &format!("{};", hosts.replacen("default-src", "connect-src 'self'", 1)));
            }
            None => {}
        }
        // First of all scripts, to take the browser's own `fetch` before a game's embedded files replace it.
        let start = Document::parse(&page[..page.find(PAYLOAD_ID).unwrap_or(page.len())], Syntax::Html)
            .map_or(0, |document| document.head_start);
        page.insert_str(
            start,
            &format!("<script data-page=\"{}\" data-debug={}>{CLIENT}</script>", self.page_id, self.is_debug),
        );
        page
    }
}

fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..16].to_owned()
}

/// Another preview can point its own name at 127.0.0.1, and could then read the game and the compiler's errors.
fn is_for_this_machine(request: &Request) -> bool {
    let host = request.headers().iter().find(|header| header.field.equiv("Host"));
    let url = host.and_then(|host| url::Url::parse(&format!("http://{}", host.value)).ok());
    url.is_some_and(|url| url.domain().is_none_or(|name| name == "localhost"))
}

/// Any preview can send a form here, but a browser then gives that preview as its origin.
fn is_from_the_page(request: &Request) -> bool {
    let header = |name| request.headers().iter().find(|header| header.field.equiv(name)).map(|it| it.value.as_str());
    header("Origin").is_some_and(|origin| origin.strip_prefix("http://") == header("Host"))
}

/// Shows a message of the page's console, as text that cannot steer the terminal.
fn repeat_message(mut request: Request) {
    let mut body = Vec::new();
    if request.as_reader().take(LONGEST_MESSAGE).read_to_end(&mut body).is_ok() {
        for (index, line) in String::from_utf8_lossy(&body).lines().enumerate() {
            ui::step(if index == 0 { "Game" } else { "" }, line.replace(char::is_control, " "));
        }
    }
    respond(request, 200, "text/plain", String::new());
}

/// Answers on a thread of its own, so that a slow reader holds up nobody. A browser that has gone is no error.
fn respond(request: Request, code: u16, kind: &str, body: String) {
    let headers = [("Content-Type", kind), ("Cache-Control", "no-store")];
    let headers = headers.into_iter().flat_map(|(name, value)| Header::from_bytes(name, value));
    let response = Response::from_data(body).with_status_code(code).with_chunked_threshold(usize::MAX);
    let response = headers.fold(response, Response::with_header);
    thread::spawn(move || http::respond(request, response));
}

//! A loopback server that gives one page at `/`, or the files of a folder, and logs every request.

#[path = "../../../src/support/http.rs"]
mod http;

use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread;

use tiny_http::{Header, Request, Response};

pub type Reply = Response<Cursor<Vec<u8>>>;

pub struct Server {
    server: Arc<tiny_http::Server>,
    log: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub fn new(page: impl Into<Vec<u8>>) -> Self {
        Self::with_policy(page, "")
    }

    /// A host that sends a Content-Security-Policy of its own.
    pub fn with_policy(page: impl Into<Vec<u8>>, policy: &'static str) -> Self {
        let page = page.into();
        Self::answering(move |request| match request.url() {
            "/" => with(
                with(Response::from_data(page.clone()), "Content-Type", "text/html"),
                "Content-Security-Policy",
                policy,
            ),
            _ => not_found(),
        })
    }

    /// A plain static server, with `Range`. Like most, it declares no charset.
    pub fn of_folder(folder: &Path) -> Self {
        let folder = folder.to_owned();
        Self::answering(move |request| {
            let path =
                percent_encoding::percent_decode_str(request.url().split('?').next().unwrap()).decode_utf8_lossy();
            let path = if path.ends_with('/') { path + "index.html" } else { path };
            let Ok(bytes) = std::fs::read(folder.join(path.trim_start_matches('/'))) else { return not_found() };
            let reply = match range(request, bytes.len()) {
                None => Response::from_data(bytes),
                Some((first, _)) if first >= bytes.len() => Response::from_data([]).with_status_code(416),
                Some((first, last)) => {
                    let part = Response::from_data(&bytes[first..=last]).with_status_code(206);
                    with(part, "Content-Range", &format!("bytes {first}-{last}/{}", bytes.len()))
                }
            };
            with(
                with(reply, "Accept-Ranges", "bytes"),
                "Content-Type",
                mime_guess::from_path(&*path).first_or_octet_stream().as_ref(),
            )
        })
    }

    pub fn answering(answer: impl Fn(&Request) -> Reply + Send + 'static) -> Self {
        let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let log = Arc::new(Mutex::new(Vec::new()));
        thread::spawn({
            let (server, log) = (server.clone(), log.clone());
            move || {
                for request in server.incoming_requests() {
                    log.lock().unwrap().push(request.url().to_owned());
                    let reply = answer(&request);
                    let _ = http::respond(request, reply);
                }
            }
        });
        Self { server, log }
    }

    /// As in `127.0.0.1:41234`.
    pub fn host(&self) -> String {
        self.server.server_addr().to_string()
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.host())
    }

    /// The path of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.log.lock().unwrap().clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

pub fn with(reply: Reply, name: &str, value: &str) -> Reply {
    if value.is_empty() { reply } else { reply.with_header(Header::from_bytes(name, value).unwrap()) }
}

pub fn not_found() -> Reply {
    with(Response::from_data([]).with_status_code(404), "Content-Type", "text/html")
}

/// The first and the last byte that are asked for.
fn range(request: &Request, length: usize) -> Option<(usize, usize)> {
    let header = request.headers().iter().find(|header| header.field.equiv("Range"))?;
    let (first, last) = header.value.as_str().strip_prefix("bytes=")?.split_once('-')?;
    let end = length.saturating_sub(1);
    Some(match (first.parse(), last.parse::<usize>()) {
        (Ok(first), last) => (first, last.map_or(end, |last| last.min(end))),
        (Err(_), last) => (length.saturating_sub(last.ok()?), end),
    })
}

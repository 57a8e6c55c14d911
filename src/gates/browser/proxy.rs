//! The only server that the browser can reach. It gives the page, or a site, and records and refuses everything else.

use std::sync::{Arc, Mutex};
use std::thread;

use tiny_http::{Header, Method, Response, Server};

use super::traffic::file_at;
use crate::support::error::{Error, Result};
use crate::support::http;

/// Gives the body and the media type for a path, which has no slash in front.
pub type WebServer = Arc<dyn Fn(&str) -> Option<(Vec<u8>, String)> + Send + Sync>;

pub struct Proxy {
    server: Arc<Server>,
    refused: Arc<Mutex<Vec<String>>>,
    /// The hosts on this machine that the browser may reach without it.
    pub bypass: Vec<String>,
}

impl Proxy {
    /// A proxy that refuses everything.
    pub fn closed() -> Result<Self> {
        Self::of(Arc::new(|_| None))
    }

    pub fn serving(page: &[u8], charset: &str) -> Result<Self> {
        let answer = (page.to_vec(), format!("text/html; charset={charset}"));
        Self::of(Arc::new(move |path| (path == "index.html").then(|| answer.clone())))
    }

    pub fn of(site: WebServer) -> Result<Self> {
        let server = Server::http("127.0.0.1:0");
        let server = server.map_err(|cause| Error::build(format!("could not listen on loopback: {cause}")))?;
        let proxy = Self { server: Arc::new(server), refused: Arc::default(), bypass: Vec::new() };
        let (server, refused, root) = (proxy.server.clone(), proxy.refused.clone(), proxy.origin());
        thread::spawn(move || {
            for request in server.incoming_requests() {
                // A request that has passed the proxy by, since all of this machine may be reached, has only its path.
                let path = Some(request.url().strip_prefix(&root).unwrap_or(request.url()))
                    .filter(|path| path.starts_with('/'));
                let answer = path.filter(|_| *request.method() == Method::Get).and_then(|path| site(&file_at(path)));
                // A browser that has hung up needs no answer.
                let _ = match answer
                    .and_then(|(body, kind)| Some((body, Header::from_bytes("Content-Type", kind).ok()?)))
                {
                    Some((body, kind)) => http::respond(request, Response::from_data(body).with_header(kind)),
                    None => {
                        refused
                            .lock()
                            .expect("no holder panics")
                            .push(path.map_or_else(|| request.url().to_owned(), |path| format!("{root}{path}")));
                        let status = if path.is_some() { 404 } else { 403 };
                        http::respond(request, Response::empty(status))
                    }
                };
            }
        });
        Ok(proxy)
    }

    pub fn origin(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    pub fn page_url(&self) -> String {
        self.origin() + "/index.html"
    }

    /// URLs, and `host:port` for a tunnel, whose URL a proxy is not told.
    pub fn refused(&self) -> Vec<String> {
        self.refused.lock().expect("no holder panics").clone()
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

//! The only server that the browser can reach. It gives the page, and records and refuses everything else.

use std::sync::{Arc, Mutex};
use std::thread;

use tiny_http::{Header, Method, Response, Server};

use crate::support::error::{Error, Result};

pub struct Proxy {
    server: Arc<Server>,
    refused: Arc<Mutex<Vec<String>>>,
}

impl Proxy {
    /// A proxy that refuses everything.
    pub fn closed() -> Result<Self> {
        Self::start(None)
    }

    pub fn serving(page: &[u8], charset: &str) -> Result<Self> {
        let kind = Header::from_bytes("Content-Type", format!("text/html; charset={charset}"));
        Self::start(kind.ok().map(|kind| (page.to_vec(), kind)))
    }

    fn start(page: Option<(Vec<u8>, Header)>) -> Result<Self> {
        let server = Server::http("127.0.0.1:0");
        let server = server.map_err(|cause| Error::build(format!("could not listen on loopback: {cause}")))?;
        let proxy = Self { server: Arc::new(server), refused: Arc::default() };
        let (server, refused, page_url) = (proxy.server.clone(), proxy.refused.clone(), proxy.page_url());
        thread::spawn(move || {
            for request in server.incoming_requests() {
                let is_page =
                    *request.method() == Method::Get && request.url().split('?').next() == Some(page_url.as_str());
                // A browser that has hung up needs no answer.
                let _ = match page.as_ref().filter(|_| is_page) {
                    Some((page, kind)) => request.respond(Response::new(
                        200.into(),
                        vec![kind.clone()],
                        &page[..],
                        Some(page.len()),
                        None,
                    )),
                    None => {
                        refused.lock().expect("no holder panics").push(request.url().to_owned());
                        request.respond(Response::empty(403))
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

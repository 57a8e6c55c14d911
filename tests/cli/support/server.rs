//! A loopback server that gives one page at `/`, and logs every request.

use std::sync::{Arc, Mutex};
use std::thread;

use tiny_http::{Header, Response};

pub struct Server {
    server: Arc<tiny_http::Server>,
    log: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub fn new(page: impl Into<Vec<u8>>) -> Self {
        let page = page.into();
        let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let log = Arc::new(Mutex::new(Vec::new()));
        thread::spawn({
            let (server, log) = (server.clone(), log.clone());
            move || {
                for request in server.incoming_requests() {
                    log.lock().unwrap().push(request.url().to_owned());
                    let response = match request.url() {
                        "/" => Response::from_data(page.clone()),
                        _ => Response::from_data([]).with_status_code(404),
                    };
                    let _ =
                        request.respond(response.with_header(Header::from_bytes("Content-Type", "text/html").unwrap()));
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

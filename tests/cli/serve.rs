//! `serve`, with a browser open on it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};

use crate::support::{Browser, Sandbox, game_source};

const PANEL: &str = "document.getElementById('stickfight-status')?.textContent";

struct Serving {
    child: Child,
    host: String,
}

impl Serving {
    fn start(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let mut command = sandbox.command(&["serve", "--port", "0"]);
        let mut child = command.args(flags).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let first_line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, host: first_line.split('/').nth(2).unwrap().to_owned() }
    }

    fn browser(&self) -> Browser {
        Browser::open(&format!("http://{}/", self.host))
    }

    fn status_of(&self, path: &str, host: &str) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response.split(' ').nth(1).unwrap().to_owned()
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn a_save_reloads_the_page_and_an_error_is_shown_until_it_is_mended() {
    let sandbox = Sandbox::new();
    sandbox
        .game_crate(".", "game", "")
        .write("look.toml", "")
        .write("src/lib.rs", game_source("\"broken from the start\""));
    let serving = Serving::start(&sandbox, &["--palette", "look.toml"]);
    let browser = serving.browser();
    browser.wait_until(&format!("{PANEL}?.includes('mismatched types')"));

    sandbox.write("answer.txt", "1").write("src/lib.rs", game_source("include!(\"../answer.txt\")"));
    browser.wait_until("document.body.dataset.answer == 1");
    sandbox.write("answer.txt", "2");
    browser.wait_until("document.body.dataset.answer == 2");

    sandbox.write("look.toml", "colors.paper = \"<b>blu\"");
    browser.wait_until(&format!("{PANEL}?.includes('\"<b>blu\"') && document.body.dataset.answer == 2"));
    sandbox.write("look.toml", "colors.paper = \"blue\"");
    browser.wait_until("document.body.style.backgroundColor == 'rgb(0, 0, 255)'");
    assert_eq!(browser.errors(), [""; 0]);
    assert!(!sandbox.path("dist").exists());
}

#[test]
fn the_size_shown_is_that_of_a_build_and_a_build_has_none_of_the_servers_code() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game().run(&["--wasm", "game.wasm"]).exits(0);
    let page = sandbox.read("dist/index.html");
    assert!(!page.contains("/status") && !page.contains("'self'"));

    let serving = Serving::start(&sandbox, &["--wasm", "game.wasm", "--budget", &(page.len() - 7).to_string()]);
    serving.browser().wait_until(&format!("{PANEL}?.includes(', 7 OVER the budget')"));
}

#[test]
fn only_the_page_is_served_and_only_to_this_machine() {
    let sandbox = Sandbox::new();
    let serving = Serving::start(sandbox.tiny_game(), &["--wasm", "game.wasm"]);
    assert!(serving.host.starts_with("127.0.0.1:"));
    assert_eq!(serving.status_of("/", &serving.host), "200");
    assert_eq!(serving.status_of("/game.wasm", &serving.host), "404");
    assert_eq!(serving.status_of("/../game.wasm", "localhost"), "404");
    assert_eq!(serving.status_of("/", "another-name.invalid"), "403");
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let sandbox = Sandbox::new();
    sandbox.tiny_game().run(&["serve", "--wasm", "game.wasm", "--port", &port]).exits(1).says(&format!("port {port}"));
}

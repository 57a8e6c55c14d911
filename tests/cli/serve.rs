//! `serve`, with a browser open on it.

use std::io::{BufRead, BufReader, Write, read_to_string};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use crate::starter::{PANICS, starter_with};
use crate::support::{Browser, Sandbox, game_source, wait_for};

const PANEL: &str = "document.getElementById('stickfight-status')?.textContent";

pub struct Serving {
    child: Child,
    host: String,
}

impl Serving {
    fn start(sandbox: &Sandbox, flags: &[&str]) -> Self {
        Self::of(sandbox.command(&["serve", "--port", "0"]).args(flags))
    }

    pub fn of(command: &mut Command) -> Self {
        Self::logging(command, Stdio::null())
    }

    fn logging(command: &mut Command, stderr: Stdio) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(stderr).spawn().unwrap();
        let first_line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, host: first_line.split('/').nth(2).unwrap().to_owned() }
    }

    pub fn browser(&self) -> Browser {
        Browser::open(&format!("http://{}/", self.host))
    }

    fn ask(&self, path: &str, host: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream
    }

    fn status_of(&self, path: &str, host: &str) -> String {
        read_to_string(self.ask(path, host)).unwrap().split(' ').nth(1).unwrap().to_owned()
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

#[test]
fn an_input_that_is_deleted_and_restored_is_heard_and_so_are_json_and_a_folder_named_dist() {
    let sandbox = Sandbox::new();
    let page =
        "<!-- first --><!doctype html><script type=module>import level from './level.json' with { type: 'json' };
        self.result = [level, await (await fetch('files/dist/a.txt')).text(), document.compatMode].join()</script>";
    sandbox
        .tiny_game()
        .write("www/index.html", page)
        .write("www/level.json", "1")
        .write("files/dist/a.txt", "a")
        .write("look/p.toml", "");
    let flags =
        ["--wasm", "game.wasm", "--template", "www/index.html", "--assets", "files", "--palette", "look/p.toml"];
    let serving = Serving::start(&sandbox, &flags);
    let browser = serving.browser();
    let shows = |result: &str| browser.wait_until(&format!("self.result == '{result},CSS1Compat'"));
    shows("1,a");
    sandbox.write("www/level.json", "2");
    shows("2,a");
    sandbox.write("files/dist/a.txt", "b");
    shows("2,b");

    for (folder, file, text, result) in [("files", "files/dist/a.txt", "c", "2,c"), ("look", "look/p.toml", "", "2,c")]
    {
        std::fs::remove_dir_all(sandbox.path(folder)).unwrap();
        browser.wait_until(&format!("{PANEL}?.includes('{folder}')"));
        sandbox.write(file, text);
        browser.wait_until(&format!("{PANEL}?.includes(' bytes')"));
        shows(result);
    }
    sandbox.write("files/dist/a.txt", "d");
    shows("2,d");
}

#[test]
fn many_tabs_all_show_the_status() {
    let sandbox = Sandbox::new();
    let serving = Serving::start(sandbox.tiny_game(), &["--wasm", "game.wasm"]);
    let browser = serving.browser();
    browser.wait_until(&format!("{PANEL}?.includes(' bytes')"));
    browser.eval("void (self.tabs = Array.from({ length: 9 }, () => open('/')))");
    browser.wait_until(&format!("tabs.every((tab) => tab.{PANEL}?.includes(' bytes'))"));
}

/// Chromium's tabs take some 20 seconds to fill its six connections, so this test opens its own.
#[test]
fn of_six_connections_that_wait_for_news_one_is_let_go() {
    let sandbox = Sandbox::new();
    let serving = Serving::start(sandbox.tiny_game(), &["--wasm", "game.wasm"]);
    let last_news = wait_for("the size", || {
        let response = read_to_string(serving.ask("/status", &serving.host)).unwrap();
        let status: serde_json::Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
        status["size"].is_string().then(|| status["id"].as_str().unwrap().to_owned())
    });
    let tabs = [(); 6].map(|()| serving.ask(&format!("/status?seen={last_news}"), &serving.host));
    tabs.iter().for_each(|tab| tab.set_nonblocking(true).unwrap());
    let let_go = wait_for("a free connection", || tabs.iter().find(|tab| tab.peek(&mut [0]).is_ok()));
    let_go.set_nonblocking(false).unwrap();
    assert!(read_to_string(let_go).unwrap().contains(&last_news), "it was answered with news");
}

#[test]
fn the_zip_is_shown_against_its_budget() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game().run(&["--wasm", "game.wasm", "--zip"]).exits(0);
    let budget = (sandbox.read_bytes("dist/index.zip").len() + 9).to_string();
    let flags = ["--wasm", "game.wasm", "--zip-budget", &budget];
    sandbox.run(&[&["size"], &flags[..]].concat()).exits(0).says(": 9 to spare");
    let serving = Serving::start(&sandbox, &flags);
    serving.browser().wait_until(&format!("/^zip: .*, 9 under the budget/.test({PANEL})"));
}

/// Linux answers on all of 127.0.0.0/8, and opens a page through `xdg-open`.
#[cfg(target_os = "linux")]
#[test]
fn another_address_and_a_browser_are_had_by_asking() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game().program("bin/xdg-open", &format!("echo \"$1\" > '{}'", sandbox.path("opened").display()));
    let mut command =
        sandbox.command(&["serve", "--port", "0", "--wasm", "game.wasm", "--address", "127.0.0.2", "--open"]);
    let serving = Serving::of(command.env("PATH", sandbox.path("bin")));
    assert!(serving.host.starts_with("127.0.0.2:"));
    assert_eq!(serving.status_of("/", &serving.host), "200");
    let opened = || std::fs::read_to_string(sandbox.path("opened")).ok().filter(|text| !text.is_empty());
    assert_eq!(crate::support::wait_for("the browser", opened), format!("http://{}/\n", serving.host));
}

#[test]
fn an_engine_game_is_compiled_incrementally_and_measured_when_asked() {
    let sandbox = Sandbox::new();
    let source = |answer: u32| game_source(&format!("{answer} + 100 * cfg!(debug_assertions) as i32"));
    sandbox.game_crate(".", "engine-game", "[package.metadata.bevy_cli]").write("src/lib.rs", source(1));
    let serving = Serving::start(&sandbox, &["--budget", "100"]);
    let browser = serving.browser();
    browser.wait_until("document.body.dataset.answer == 101");
    sandbox.write("src/lib.rs", source(2));
    browser.wait_until(&format!("document.body.dataset.answer == 102 && {PANEL}?.includes('click to measure')"));

    sandbox.run(&[]).exits(0);
    let over = sandbox.read("dist/index.html").len() - 100;
    browser.eval("document.getElementById('stickfight-status').click()");
    browser.wait_until(&format!("{PANEL}?.replaceAll(',', '').includes(' {over} OVER the budget')"));
}

#[test]
fn any_other_game_is_compiled_so_too_and_is_measured_without_asking() {
    let sandbox = Sandbox::new();
    let source = |answer: u32| game_source(&format!("{answer} + 100 * cfg!(debug_assertions) as i32"));
    sandbox.game_crate(".", "small-game", "").write("src/lib.rs", source(1)).run(&[]).exits(0);
    let budget = sandbox.read("dist/index.html").len() - 7;
    let serving = Serving::start(&sandbox, &["--budget", &budget.to_string()]);
    serving.browser().wait_until(&format!("document.body.dataset.answer == 101 && {PANEL}?.includes(', 7 OVER')"));
}

#[cfg(unix)]
#[test]
fn a_save_ends_the_build_that_measures() {
    let sandbox = Sandbox::new();
    let slow = r#"fn main() { if std::env::var("PROFILE").unwrap() == "release" {
        std::fs::write(".id", std::process::id().to_string()).unwrap(); loop { std::thread::park() } } }"#;
    sandbox.game_crate(".", "slow-game", "").write("build.rs", slow);
    let _serving = Serving::start(&sandbox, &[]);
    let id = wait_for("the build", || std::fs::read_to_string(sandbox.path(".id")).ok().filter(|id| !id.is_empty()));
    sandbox.write("src/lib.rs", game_source("2"));
    let state = || Command::new("ps").args(["-o", "stat=", "-p", &id]).output().unwrap().stdout;
    wait_for("its end", || matches!(state().trim_ascii(), [] | [b'Z', ..]).then_some(()));
}

#[test]
fn a_kit_games_log_and_panic_reach_the_screen_and_the_terminal() {
    let sandbox = starter_with(PANICS);
    let mut command = sandbox.command(&["serve", "--port", "0", "--offline"]);
    let log = std::fs::File::create(sandbox.path(".log")).unwrap();
    let serving = Serving::logging(&mut command, log.into());
    let browser = serving.browser();
    browser.wait_until("/panicked at src.lib.rs:\\d+[^]*level 0 has no exit/.test(document.body.innerText)");
    wait_for("the stack in the terminal", || sandbox.read(".log").contains("kit_frame").then_some(()));
    let log = sandbox.read(".log");
    assert!(log.contains("best is 0") && log.matches("level 0 has no exit").count() == 1, "{log}");

    let mut stream = TcpStream::connect(&serving.host).unwrap();
    let head =
        format!("Host: {}\r\nOrigin: http://127.0.0.1:1\r\nContent-Length: 0\r\nConnection: close", serving.host);
    write!(stream, "POST /log HTTP/1.1\r\n{head}\r\n\r\n").unwrap();
    assert!(std::io::read_to_string(stream).unwrap().starts_with("HTTP/1.0 404"));
}

//! `--embed-host`: files of other hosts, which are all servers of the test's own.

use tiny_http::Response;

use crate::support::server::{not_found, with};
use crate::support::{Run, Sandbox, Server, checkout, png};

const LIBRARY: &str = "var library = 'lib';";
/// From `openssl dgst -sha384 -binary | base64`.
const LIBRARY_HASH: &str = "MR2aFzVe3wN+xh4jMeH6j7qOZ5i/GgJO38DI10bET1Pn+TtD+CWK1Wh54fw4XTdA";

/// A service whose style sheet is behind a redirect, and loads a picture from `pictures`.
fn service(pictures: &Server) -> Server {
    let sheet = format!("@import 'more.css'; p {{ background: url({}red.png) }}", pictures.url());
    Server::answering(move |request| {
        let text = |text: &str, kind| with(Response::from_data(text), "Content-Type", kind);
        let moved = |to| with(Response::from_data([]).with_status_code(302), "Location", to);
        match request.url() {
            "/css?family=A" => moved("/v2/sheet"),
            "/v2/sheet" => text(&sheet, "text/css; charset=utf-8"),
            "/v2/more.css" => text("p { width: 41px }", "text/css"),
            "/lib.js" => text(LIBRARY, "text/javascript"),
            "/esm/main" => text("export { part } from './part.js'", "text/javascript"),
            "/esm/part.js" => text("export const part = 'part'", "text/javascript"),
            "/round.js" => moved("/round.js"),
            "/endless.js" => Response::from_data(vec![b' '; 50_000_001]),
            _ => not_found(),
        }
    })
}

fn build(sandbox: &Sandbox, page: &str, flags: &[&str]) -> Run {
    sandbox.idle_game().write("www/index.html", page);
    sandbox.run(&[&["--wasm", "game.wasm", "--template", "www/index.html"], flags].concat())
}

#[test]
fn a_hosts_files_and_all_that_they_load_are_downloaded_once() {
    let pictures = Server::answering(|_| with(Response::from_data(png([255, 0, 0])), "Content-Type", "image/png"));
    let (service, sandbox) = (service(&pictures), Sandbox::new().with_browser());
    let (url, host) = (service.url(), service.host());
    let page = format!(
        "<link rel=preconnect href={url}><link rel=stylesheet href='{url}css?family=A'><p id=text>Text</p>
        <script src={url}lib.js integrity=sha384-{LIBRARY_HASH} crossorigin></script>
        <script type=module>import {{ part }} from '{url}esm/main';
        const style = getComputedStyle(text), picture = new Image();
        picture.src = style.backgroundImage.slice(5, -2);
        await picture.decode();
        self.result = [library, part, style.width, picture.width].join()</script>"
    );
    build(&sandbox, &page, &[]).exits(4).says("--embed-host 127.0.0.1");
    assert_eq!(service.requests(), [""; 0]);

    build(&sandbox, &page, &["--embed-host", &host]).exits(0).says("passed every gate");
    let (first, asked) = (sandbox.read("dist/index.html"), service.requests().len() + pictures.requests().len());
    sandbox.plays_everywhere(|browser| {
        browser.wait_until("self.result");
        assert_eq!(browser.eval("result"), "lib,part,41px,4");
    });
    sandbox.run(&["check", "dist/index.html"]).exits(0);
    build(&sandbox, &page, &["--embed-host", &host, "--offline"]).exits(0);
    assert!(sandbox.read("dist/index.html") == first);
    assert_eq!(service.requests().len() + pictures.requests().len(), asked);
}

#[test]
fn a_failed_download_names_the_address_and_leaves_the_last_page() {
    let (service, sandbox) = (service(&Server::new("")), Sandbox::new());
    let (url, flags) = (service.url(), ["--embed-host", &service.host()].map(String::from));
    let load = |rest: &str| build(&sandbox, &format!("<script src={url}{rest}></script>"), &[&flags[0], &flags[1]]);
    load("lib.js").exits(0);
    let page = sandbox.read("dist/index.html");
    load("gone.js").exits(1).says(&format!("{url}gone.js")).says("404");
    load("round.js").exits(1).says("redirected more than 10 times");
    load("endless.js").exits(1).says("over the limit");
    load("lib.js integrity=sha256-AAAA").exits(2).says(&format!("it has sha384-{LIBRARY_HASH}"));

    let kept = sandbox.path(".stickfight/hosts").read_dir().unwrap().flatten().map(|entry| entry.path());
    kept.filter(|path| path.extension().is_some_and(|own| own == "js"))
        .for_each(|path| std::fs::write(path, "").unwrap());
    load("lib.js").exits(2).says("no longer what was downloaded");
    assert!(sandbox.read("dist/index.html") == page);
}

#[test]
fn a_folder_of_version_1_still_serves() {
    let (server, sandbox) = (Server::new(""), Sandbox::new());
    sandbox.copy(".stickfight/hosts", &checkout().join("tests/fixtures/hosts/version-1"));
    let list = ".stickfight/hosts/index.json";
    sandbox.write(list, sandbox.read(list).replace("{host}", &server.host()));
    let page = format!("<script src={}lib.txt></script>", server.url());
    build(&sandbox, &page, &["--embed-host", &server.host()]).exits(0);
    sandbox.plays(|browser| browser.wait_until("self.library == 'lib'"));
    assert_eq!(server.requests(), [""; 0]);
}

#[test]
fn dropping_a_script_that_the_page_needs_fails_the_start() {
    let (server, sandbox) = (Server::new(""), Sandbox::new().with_browser());
    let page = format!("<script src={}lib.js></script><script>document.title = library</script>", server.url());
    build(&sandbox, &page, &["--drop", &server.host()]).exits(5).says("--embed-host");
}

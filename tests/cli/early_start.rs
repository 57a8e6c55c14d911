//! A large page starts before its files have all arrived, and can tell its own loading screen of the download.

use std::sync::mpsc::Sender;

use serde_json::json;

use crate::engines::renamed_bindgen_fixture;
use crate::large::begin_download;
use crate::support::{Browser, Sandbox, noise, wav};

/// Builds a page with a small file and three large ones, none of which can be compressed.
fn build(sandbox: &Sandbox, page: &str) -> String {
    let mut picture = Vec::new();
    let mut encoder = png::Encoder::new(&mut picture, 600, 500);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&noise(1, 900_000)).unwrap();
    let sound = [&wav()[..40], &800_000_u32.to_le_bytes(), &noise(2, 800_000)].concat();
    sandbox.write("www/big.png", picture).write("www/big.wav", sound).write("www/big.dat", noise(3, 1_000_000));
    sandbox.idle_game().write("www/title.txt", "Title").write("www/index.html", format!("<!doctype html>{page}"));
    sandbox.run(&["--wasm", "game.wasm", "--template", "www/index.html"]).exits(0);
    sandbox.read("dist/index.html")
}

/// Opens the page with none of its large files.
fn begin(sandbox: &Sandbox, page: &str) -> (Browser, Sender<String>, String) {
    let (browser, parts) = begin_download(sandbox, page, 200_000);
    (browser, parts, page[200_000..].to_owned())
}

#[test]
fn every_way_of_loading_waits_for_its_file_and_the_page_does_not() {
    let sandbox = Sandbox::new().with_browser();
    sandbox.write(
        "www/worker.js",
        "onmessage = async ({ data }) => postMessage(data[0] + (await (await fetch('big.dat')).blob()).size)",
    );
    let page = build(
        &sandbox,
        r#"<body><p id=tile>a</p><div id=box></div><script>
        const on = (target, type) => new Promise((resume, fail) => { target.addEventListener(type, resume); target.onerror = fail });
        self.done = [];
        onload = async () => {
          const image = new Image(), sound = new Audio("big.wav"), request = new XMLHttpRequest(), worker = new Worker("worker.js");
          image.src = "big.png";
          request.open("GET", "big.dat");
          request.responseType = "arraybuffer";
          request.send();
          const list = [7];
          worker.postMessage(list);
          list[0] = 0;
          tile.style.backgroundImage = "url(big.png)";
          box.attachShadow({ mode: "open" }).innerHTML = "<img src=big.png>";
          const stop = new AbortController(), stopped = fetch("big.dat", stop).catch((error) => error.name);
          stop.abort();
          const loads = [
            fetch("big.dat").then((reply) => reply.blob()).then((blob) => blob.size),
            on(request, "load").then(() => request.response.byteLength),
            on(worker, "message").then(({ data }) => data),
            image.decode().then(() => image.width),
            on(sound, "loadedmetadata").then(() => sound.duration),
            on(box.shadowRoot.firstChild, "load").then(() => box.shadowRoot.firstChild.naturalHeight),
          ];
          loads.forEach((load) => load.finally(() => done.push(load)));
          const title = await (await fetch("title.txt")).text();
          self.early = [title, document.readyState, await stopped, image.getAttribute("src"), document.body.children.length];
          self.isComplete = () => image.complete;
          const results = await Promise.all(loads);
          image.src = getComputedStyle(tile).backgroundImage.slice(5, -2);
          await image.decode();
          self.result = [...results, image.width];
        };</script>"#,
    );
    let (browser, parts, rest) = begin(&sandbox, &page);
    browser.wait_until("self.early");
    assert_eq!(
        browser.eval("[early, done.length, isComplete()]"),
        json!([["Title", "complete", "AbortError", "big.png", 3], 0, false])
    );
    parts.send(rest).unwrap();
    let has_all = |browser: &Browser| {
        browser.wait_until("self.result && !document.querySelector('game-loading')");
        assert_eq!(browser.eval("result"), json!([1_000_000, 1_000_000, 1_000_007, 600, 100, 500, 600]));
    };
    has_all(&browser);
    assert_eq!(browser.errors(), [""; 0]);
    sandbox.plays_everywhere(has_all);
}

#[test]
fn the_load_event_waits_for_a_picture_that_a_script_has_asked_for() {
    let sandbox = Sandbox::new();
    let script = "const image = new Image(); image.src = 'big.png'; self.files = ['big.dat', 'big.wav'];
        self.widths = []; onload = () => widths.push(image.naturalWidth)";
    let (browser, parts, rest) = begin(&sandbox, &build(&sandbox, &format!("<script>{script}</script>")));
    browser.wait_until("self.widths");
    parts.send(rest).unwrap();
    browser.wait_until("widths.length && Reflect.get(Document.prototype, 'readyState', document) == 'complete'");
    assert_eq!(browser.eval("widths"), json!([600]));
}

#[test]
fn a_download_that_is_cut_after_the_start_gets_its_notice_and_fails_the_load() {
    let sandbox = Sandbox::new();
    let script = "self.files = ['big.png', 'big.wav']; fetch('big.dat').catch((error) => (self.result = error.name))";
    let page = build(&sandbox, &format!("<p>Game</p><script>{script}</script>"));
    let browser = Browser::open_file(&sandbox.write("short.html", &page[..page.len() / 2]).path("short.html"));
    browser.wait_until(
        "self.result == 'TypeError' && document.querySelector('dialog[open]')?.innerText.includes('cut short')",
    );
    assert_eq!(browser.eval("document.body.innerText"), "Game");
}

#[test]
fn a_page_whose_request_cannot_wait_starts_with_all_its_files() {
    let sandbox = Sandbox::new();
    let script = "self.files = ['big.png', 'big.wav']; const request = new XMLHttpRequest();
        request.open('GET', 'big.dat', false); request.send(); self.result = request.getResponseHeader('content-length')";
    build(&sandbox, &format!("<script>{script}</script>"));
    sandbox.plays(|browser| browser.wait_until("self.result == 1000000"));
}

#[test]
fn a_page_that_listens_hears_the_download_from_its_first_bytes_and_gets_no_bar() {
    let sandbox = Sandbox::new();
    let page = build(&sandbox, "<script>self.started = heard.length; fetch('big.dat'); self.files = ['big.png', 'big.wav']</script>
        <script>self.heard = []; addEventListener('stickfight:progress', (it) => heard.push([it.loaded, it.needed, it.total]))</script>");
    let first_piece = page.find("<script type=game/piece>").unwrap() + 100;
    let (browser, parts) = begin_download(&sandbox, &page, first_piece);
    browser.wait_until("self.heard?.[0]?.[0] === 0");
    assert_eq!(browser.eval("[self.started ?? 0, document.querySelectorAll('progress').length]"), json!([0, 0]));
    parts.send(page[first_piece..].to_owned()).unwrap();
    browser.wait_until("heard.at(-1)[0] == heard[0][2]");
    assert_eq!(
        browser.eval("heard.length > 20 && started > 0 && heard.some(([loaded, needed]) => loaded == needed)"),
        true
    );
}

#[test]
fn trunks_initializer_follows_the_download() {
    let sandbox = renamed_bindgen_fixture("bindgen-progress");
    let hooks =
        "export default () => ({ onStart: () => (self.log = []), onProgress: (it) => log.push(it.current / it.total),
        onSuccess: () => (self.result = log) })";
    sandbox.write("hooks.js", hooks).write("assets/big.dat", noise(1, 300_000));
    sandbox.write(
        "index.html",
        "<link data-trunk rel=rust data-initializer=hooks.js><link data-trunk rel=copy-dir href=assets>",
    );
    sandbox.build_fixture(&[]).exits(0);
    let page = sandbox.read("dist/index.html");
    let (browser, parts, rest) = begin(&sandbox, &page);
    browser.wait_until("self.log?.at(-1) > 0.2");
    assert_eq!(browser.eval("[log[0], 'result' in self]"), json!([0, false]));
    parts.send(rest).unwrap();
    browser.wait_until("self.result?.at(-1) === 1");

    sandbox.write(
        "index.html",
        "<script type=module>import './pkg/bindgen_progress.js'; onload = 'stickfight:progress'</script>",
    );
    sandbox.build_fixture(&[]).exits(2).says("does not import the game");
}

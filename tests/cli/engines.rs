//! Games of engines that open a window of their own, and what every game needs in a portal's frame.

use serde_json::json;

use crate::support::{Browser, Sandbox, Server, wait_for};

const NOTICE: &str = "document.querySelector('[role=alert]')?.innerText";

fn fixture(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.fixture_game(name);
    sandbox
}

/// Plays the built page in a frame of another origin, with a script of the host's at its end, on a page that can scroll.
/// `keys` gives the number of keys that the game has had.
fn takes_the_keyboard_in_a_portal(sandbox: &Sandbox, has_started: &str, keys: &str) {
    let appended = format!(
        "<script>addEventListener('DOMContentLoaded', () => (self.heard = (self.heard ?? 0) + 1));
         setInterval(() => parent.postMessage({{ heard: self.heard, started: {has_started}, keys: {keys} }}, '*'), 50)</script>"
    );
    let game = Server::new(sandbox.read("dist/index.html") + &appended);
    let portal = Server::new(format!(
        "<link rel=icon href=data:,><body style='margin: 0; height: 4000px'><iframe src='{}' width=500 height=400></iframe>
         <script>onmessage = ({{ data }}) => (self.game = data)</script>",
        game.url()
    ));
    let browser = Browser::open(&portal.url());
    browser.wait_until("self.game?.started");
    browser.eval("void (document.activeElement.blur(), focus())");
    browser.click(200, 200);
    [" ", "ArrowDown", "ArrowDown"].iter().for_each(|key| browser.press_key(key));
    browser.wait_until("game.keys == 3");
    let scrolled = browser.eval("new Promise((done) => setTimeout(() => done(scrollY), 500))");
    assert_eq!((scrolled, browser.eval("game.heard"), game.requests()), (json!(0), json!(1), vec!["/".to_owned()]));
}

#[test]
fn a_winit_game_with_no_page_fills_the_window_and_has_the_keyboard() {
    let sandbox = fixture("winit");
    sandbox.build_fixture(&[]).exits(0).says("links");
    sandbox.plays_everywhere(|browser| {
        browser.wait_until("document.body.dataset.size == `${innerWidth}x${innerHeight}`");
        browser.press_key("a");
        browser.wait_until("document.body.dataset.keys == 1");
        assert_eq!(browser.eval(NOTICE), json!(null));
    });
    takes_the_keyboard_in_a_portal(&sandbox, "!!document.body.dataset.size", "+document.body.dataset.keys");

    let browser = Browser::open_file(&sandbox.path("dist/index.html"));
    browser.wait_until("document.body.dataset.size");
    browser.press_key("p");
    browser.wait_until(&format!("/main.rs:\\d+[^]*the goblin has 3 legs/.test({NOTICE})"));
}

#[test]
fn a_macroquad_game_finds_its_files_and_has_the_keyboard_in_a_portal() {
    let sandbox = fixture("macroquad");
    sandbox.build_fixture(&[]).exits(0).says("named in the module");
    takes_the_keyboard_in_a_portal(&sandbox, "document.body.dataset.frame > 2", "+document.body.dataset.keys");

    let browser = Browser::open_file(&sandbox.path("dist/index.html"));
    browser.wait_until("document.body.dataset.frame > 2");
    browser.press_key("p");
    browser.wait_until(&format!("/panicked at src.main.rs:\\d+/.test({NOTICE})"));

    sandbox.build_fixture(&["--debug"]).exits(0);
    let browser = Browser::open_file(&sandbox.path("dist/index.html"));
    browser.wait_until("document.body.dataset.frame > 2");
    browser.press_key("p");
    browser.wait_until(&format!("/src.main.rs:\\d+[^]*assertion failed: !is_key_pressed/.test({NOTICE})"));
}

#[test]
fn a_script_may_add_the_glue_itself() {
    let sandbox = fixture("macroquad");
    for address in ["'mq_js_bundle.js?t=' + Date.now()", "'http://127.0.0.1:9/samples/gl.js'"] {
        let page = format!(
            "<canvas id=glcanvas></canvas><script>const glue = document.createElement('script'); glue.src = {address};
             glue.onload = () => load('game.wasm?t=' + Date.now()); document.body.append(glue)</script>"
        );
        sandbox.write("index.html", page).build_fixture(&[]).exits(0);
        sandbox.plays(|browser| browser.wait_until("document.body.dataset.frame > 2"));
    }
}

#[test]
fn a_page_that_was_only_found_is_passed_over_if_it_cannot_be_used() {
    let sandbox = fixture("macroquad");
    let font = format!("<link rel=stylesheet href={}font.css>", Server::new("").url());
    sandbox.write(
        "docs/play.html",
        font + "<canvas id=glcanvas></canvas><script src=gl.js></script><script>load('quad-game.wasm')</script>",
    );
    sandbox.build_fixture(&[]).exits(0).says("is passed over").says("--drop 127.0.0.1");
    sandbox.build_fixture(&["--drop", "127.0.0.1"]).exits(0).says("play.html as the page");
}

#[test]
fn an_import_that_gl_js_lacks_only_warns() {
    let module = r#"(module
        (import "env" "init_webgl" (func (param i32))) (import "env" "glNeverThere" (func $lacking))
        (memory (export "memory") 1) (data (i32.const 0) "/src/miniquad-0.4.11/src/lib.rs")
        (func (export "main") (call $lacking)))"#;
    let sandbox = Sandbox::new();
    sandbox
        .write("game.wasm", wat::parse_str(module).unwrap())
        .run(&["--wasm", "game.wasm"])
        .exits(0)
        .says("lacks glNeverThere");
    let browser = Browser::open_file(&sandbox.path("dist/index.html"));
    wait_for("the warning", || browser.warnings().iter().any(|text| text.contains("glNeverThere")).then_some(()));
    assert_eq!((browser.eval(NOTICE), browser.errors()), (json!(null), Vec::new()));
}

#[test]
fn wasm_bindgens_glue_is_found_by_a_bundlers_names_and_in_a_worker() {
    let sandbox = fixture("wasm-bindgen");
    let gives = |files: &[(&str, &str)]| {
        let _ = std::fs::remove_dir_all(sandbox.path("www"));
        for (name, text) in files {
            sandbox.write(&format!("www/{name}"), text);
        }
        sandbox.build_fixture(&["--template", "www/index.html", "--no-default-features"]).exits(0);
        sandbox.plays_everywhere(|browser| browser.wait_until("self.result == 'got it'"));
    };
    gives(&[
        ("index.html", "<script src='index.js?v=2'></script>"),
        ("package.json", r#"{ "dependencies": { "engine": "file:../pkg" } }"#),
        (
            "js/index.js",
            "import { describe } from 'engine'; import { memory } from 'engine/engine_bg'; self.result = memory && describe('it')",
        ),
    ]);
    gives(&[
        ("index.html", "<script type=module src=main.js></script>"),
        ("package.json", r#"{ "devDependencies": { "rules": "file:../built" } }"#),
        ("main.js", "import start, { describe } from 'rules'; await start(); self.result = describe('it')"),
    ]);
    let starter = |options: &str| {
        format!("<script>new Worker('think.js'{options}).onmessage = ({{ data }}) => (self.result = data)</script>")
    };
    gives(&[
        ("index.html", &starter("")),
        (
            "think.js",
            "importScripts('./pkg/bindgen_game.js'); wasm_bindgen('./pkg/bindgen_game_bg.wasm').then(() => postMessage(wasm_bindgen.describe('it')))",
        ),
    ]);
    gives(&[
        ("index.html", &starter(", { type: 'module' }")),
        (
            "think.js",
            "import init, { describe } from './pkg/bindgen_game.js'; await init(); postMessage(describe('it'))",
        ),
    ]);
}

/// The fixtures share a target folder, so a crate with other code needs another name.
pub fn renamed_bindgen_fixture(name: &str) -> Sandbox {
    let sandbox = fixture("wasm-bindgen");
    for file in ["Cargo.toml", "Cargo.lock"] {
        sandbox.write(file, sandbox.read(file).replace("bindgen-game", name));
    }
    sandbox
}

#[test]
fn a_library_that_starts_and_draws_nothing_is_not_shipped_without_its_page() {
    let sandbox = renamed_bindgen_fixture("bindgen-rules");
    sandbox.write(
        "src/lib.rs",
        r#"use wasm_bindgen::prelude::*;
        #[wasm_bindgen] extern "C" { #[wasm_bindgen(js_namespace = console)] fn log(text: &str); }
        #[wasm_bindgen(start)] fn start() { log("loaded") }
        #[wasm_bindgen] pub fn score(lines: u32) -> u32 { lines * 100 }"#,
    );
    let _ = std::fs::remove_file(sandbox.path("index.html"));
    sandbox.write(".git/HEAD", "").build_fixture(&[]).exits(1).says("nothing would show").says("--template");
    sandbox.write("www/view.ts", "export {}").write(
        "www/index.html",
        r#"<script type=module>import init from "./pkg/bindgen_rules.js"; import "./view.ts"; init()</script>"#,
    );
    sandbox.build_fixture(&[]).exits(2).says("TypeScript").never_says("passed over");
}

#[test]
fn an_import_map_supplies_env() {
    let sandbox = renamed_bindgen_fixture("bindgen-clock");
    let source = sandbox.read("src/lib.rs")
        + "\nunsafe extern \"C\" { safe fn ticks() -> u32; }\n#[wasm_bindgen]\npub fn now() -> u32 { ticks() }";
    sandbox.write("src/lib.rs", source).write("env.js", "export const ticks = () => 42").write(
        "index.html",
        r#"<script type=importmap>{ "imports": { "env": "./env.js" } }</script>
        <script type=module>import init, { now } from "./pkg/bindgen_clock.js"; await init(); self.result = now()</script>"#,
    );
    sandbox.build_fixture(&[]).exits(0);
    sandbox.plays(|browser| browser.wait_until("self.result == 42"));
    sandbox
        .write("env.js", "export const other = 1")
        .build_fixture(&[])
        .exits(1)
        .says("`env.ticks`")
        .says("import map");
}

#[test]
fn trunks_start_script_tells_the_page_and_its_initializer() {
    let sandbox = fixture("wasm-bindgen");
    sandbox.write(
        "web/hooks.js",
        "export default () => ({ onStart: () => (self.log = ['start']), onSuccess: () => log.push('success') })",
    );
    sandbox.write("web/boot.js", "addEventListener('TrunkApplicationStarted', () => (self.result = [...log, wasmBindings.describe('it'), hud.offsetWidth]))");
    sandbox.write("web/look.scss", "$side: 37px; body { #hud { width: $side } }").write("web/hud.html", "<div id=hud></div>").write(
        "index.html",
        "<link data-trunk rel=rust data-initializer=web/hooks.js><link data-trunk rel=scss href=web/look.scss>
         <link data-trunk rel=copy-dir href=assets><body><link data-trunk rel=inline href=web/hud.html><link data-trunk rel=inline href=web/boot.js>",
    );
    sandbox.build_fixture(&[]).exits(0);
    sandbox.plays(|browser| {
        browser.wait_until("self.result");
        assert_eq!(browser.eval("result"), json!(["start", "success", "got it", 37]));
    });
}

#[test]
fn sound_starts_at_the_first_key_unless_the_game_has_suspended_it() {
    let sandbox = Sandbox::new();
    sandbox.idle_game().write(
        "page.html",
        "<script>self.sounds = [new AudioContext(), new AudioContext()]; sounds[1].suspend()</script>",
    );
    sandbox.run(&["--wasm", "game.wasm", "--template", "page.html"]).exits(0);
    sandbox.plays(|browser| {
        browser.wait_until("self.sounds");
        assert_eq!(browser.eval("sounds[0].state"), "suspended");
        browser.press_key("a");
        browser.wait_until("sounds[0].state == 'running'");
        assert_eq!(browser.eval("sounds[1].state"), "suspended");
    });
}

#[test]
fn a_font_is_loaded_from_the_embedded_files_and_a_refusal_shows_no_notice() {
    let sandbox = Sandbox::new();
    sandbox.idle_game().write("box.ttf", "no font").write(
        "page.html",
        "<body><script type=module>document.body.requestFullscreen();
         await new FontFace('Box', 'url(box.ttf)').load().catch(() => {}); setTimeout(() => (self.result = 1), 900)</script>",
    );
    sandbox.run(&["--wasm", "game.wasm", "--template", "page.html"]).exits(0).says("box.ttf");
    let browser = Browser::open_file(&sandbox.path("dist/index.html"));
    browser.wait_until("self.result");
    // Only a font whose bytes reached the browser can fail to decode.
    assert!(browser.warnings().iter().any(|warning| warning.contains("decode")), "{:?}", browser.warnings());
    assert_eq!((browser.eval(NOTICE), browser.errors().len()), (json!(null), 1), "{:?}", browser.errors());
}

#[test]
fn a_game_with_threads_is_refused_by_name() {
    let module = r#"(module (import "env" "memory" (memory 1 1 shared)) (func (export "start")))"#;
    Sandbox::new()
        .write("game.wasm", wat::parse_str(module).unwrap())
        .run(&["--wasm", "game.wasm"])
        .exits(1)
        .says("threads");
}

#[test]
fn a_game_that_spawns_winits_loop_as_bevy_does_fills_the_window() {
    let sandbox = Sandbox::new();
    let module = r#"(module (import "wbg" "__wbg_begin" (func $begin)) (func (export "__wbindgen_start") (call $begin))
        (memory (export "memory") 1) (data (i32.const 0) "/winit-0.30.12/src/event_loop.rs"))"#;
    let begin = "__wbg_begin() { document.body.append(document.createElement('canvas')) }";
    let glue = sandbox.idle_game().read("game.js").replace("__wbg_begin() {}", begin);
    sandbox.write("game.wasm", wat::parse_str(module).unwrap()).write("game.js", glue);
    sandbox.run(&["--wasm", "game.wasm"]).exits(0);
    sandbox.plays(|browser| browser.wait_until("document.querySelector('canvas:focus')?.offsetWidth == innerWidth"));
}

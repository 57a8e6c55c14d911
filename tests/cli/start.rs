//! Every build starts its page, and does not publish one that fails.

use serde_json::{Value, json};

use crate::engines::renamed_bindgen_fixture;
use crate::files::embedded;
use crate::reports::read_report;
use crate::support::{Run, Sandbox, Server, manifest};

/// A page that runs `script` with the game's exports as `game`, and the paths that it wants as `asked`.
fn page(script: &str) -> String {
    format!(
        r#"<script type=module>
        const asked = [], load = (at, length) => asked.push(new TextDecoder().decode(new Uint8Array(game.memory.buffer, at, length)));
        const game = (await WebAssembly.instantiateStreaming(fetch("pond.wasm"), {{ env: {{ load }} }})).instance.exports;
        game.start(1);
        {script}</script>"#
    )
}

/// Loads one file a frame, as engines do, and panics at the first that is missing.
const NEEDS_ALL: &str =
    "for (const path of asked) { await new Promise(requestAnimationFrame); const reply = await fetch(path);
    reply.ok ? await reply.text() : game.give_up() } self.result = asked.length";
const GOES_ON: &str =
    "self.result = (await Promise.all(asked.map((path) => fetch(path)))).map((reply) => reply.status)";

/// A game whose `start` runs `code`, with `one` as a number that the compiler does not know.
fn project(code: &str, script: &str, files: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new().with_browser();
    let source = format!(
        r#"unsafe extern "C" {{ #[link_name = "load"] safe fn host_load(at: *const u8, length: usize); }}
        #[inline(never)] fn load(path: &str) {{ host_load(path.as_ptr(), path.len()) }}
        #[allow(unused)] fn reversed(text: &str) -> String {{ std::hint::black_box(text).chars().rev().collect() }}
        #[unsafe(no_mangle)] extern "C" fn give_up() {{ panic!() }}
        #[unsafe(no_mangle)] extern "C" fn start(one: u32) {{ if one == 9 {{ load("") }} {code} }}"#
    );
    sandbox.write(".git/HEAD", "").write("src/lib.rs", source).write("web/index.html", page(script));
    sandbox.write("Cargo.toml", manifest("pond", "[lib]\ncrate-type = [\"cdylib\"]"));
    for name in files {
        sandbox.write(name, "content");
    }
    sandbox
}

fn start_in_report(sandbox: &Sandbox) -> Value {
    read_report(sandbox)["start"].clone()
}

#[test]
fn a_page_that_passed_is_not_started_again_until_it_changes() {
    let sandbox = project("", "", &[]);
    let cache = sandbox.path(".cache");
    let build = |flags: &[&str]| Run::of(sandbox.command(flags).env("STICKFIGHT_CACHE", &cache));
    build(&[]).exits(0).says("Starting").says("built, and passed every gate").never_says("warning");
    build(&["--report", "report.json"]).exits(0).never_says("Starting").says("built, and passed every gate");
    assert_eq!(start_in_report(&sandbox)["outcome"], "started");
    let started = sandbox.read("dist/index.html");
    build(&["--waive", "start"]).exits(0).never_says("Starting").says("built, but not started");
    assert_eq!(sandbox.read("dist/index.html"), started);

    sandbox.write("web/index.html", page("game.give_up()"));
    for _ in 0..2 {
        build(&["--report", "report.json"]).exits(5).says("Starting").says("panicked at src/lib.rs:4:");
    }
    assert_eq!((&start_in_report(&sandbox)["outcome"], sandbox.read("dist/index.html")), (&json!("failed"), started));
    build(&["--debug"]).exits(0).says("not started");
    build(&["size"]).exits(0).never_says("Starting");
}

#[test]
fn a_game_that_stops_for_a_picture_that_the_project_lacks_is_not_published() {
    let code = r#"for _ in 0..150 { load("art/hero.png") } load("art/gone.png")"#;
    let sandbox = project(code, NEEDS_ALL, &["art/hero.png"]);
    let run = sandbox.run(&["--report", "report.json"]);
    run.exits(5).says("the game stops as it starts").says("\n  art/gone.png\n").says("the project has no such file");
    run.never_says("--assets");
    assert!(!sandbox.path("dist/index.html").exists());
    let report = read_report(&sandbox);
    assert_eq!((&report["failures"][0]["gate"], &report["play"]), (&json!("play-missing-files"), &Value::Null));
    sandbox.run(&["--min-fps", "0"]).exits(5).says("the project has no such file").never_says("Starting");
    sandbox.run(&["--waive", "missing-file"]).exits(5);
    sandbox.write("art/gone.png", "made").run(&[]).exits(0);
}

#[test]
fn a_game_that_goes_on_without_such_a_picture_is_published() {
    let sandbox = project(r#"load("art/hero.png"); load("art/gone.png")"#, GOES_ON, &["art/hero.png"]);
    sandbox.run(&[]).exits(0).says("the game starts, but with errors:\n  art/gone.png is not in the page");
}

#[test]
fn a_file_that_nothing_names_is_asked_for_with_the_flags_that_mend_the_page() {
    let code = r#"load("art/hero.png"); load("logo.png"); load(&reversed("lvl.1/spam")); load(&reversed("ggo.tih"))"#;
    let files = ["art/hero.png", "static/logo.png", "maps/1.lvl", "raw sounds/hit.ogg", "shot.png", "maps/make.py"];
    let sandbox = project(code, GOES_ON, &files);
    let flags = "`--assets maps --assets 'raw sounds=.' --exclude maps/make.py`";
    sandbox.run(&[]).exits(5).says(flags).says("--waive missing-file");

    let flags = ["--assets", "maps", "--assets", "raw sounds=.", "--exclude", "maps/make.py"];
    sandbox.run(&flags).exits(0).never_says("warning").says("maps/1.lvl: 7 bytes");
    sandbox.plays_everywhere(|browser| browser.wait_until("self.result?.join() == '200,200,200,200'"));
    // What the user has left out is no oversight of the tool's.
    sandbox.run(&["--exclude", "maps"]).exits(0).says("the game starts, but with errors");
}

#[test]
fn those_flags_keep_the_users_own_and_publish_nothing_private() {
    let private = ["maps/answers.json", "maps/deploy", "maps/saves/password.txt", "maps/notes.md", "maps/secrets.py"];
    let code = r#"load("art/hero.png"); load(&reversed("lvl.1/spam"))"#;
    let sandbox =
        project(code, NEEDS_ALL, &[&private[..], &["art/hero.png", "art/old.png", "maps/1.lvl", "maps/TWO"]].concat());
    sandbox.write("maps/deploy", "-----BEGIN PRIVATE KEY-----").write(".gitignore", "saves/");
    let settings = "\n[package.metadata.stickfight]\nassets = ['art']\nexclude = ['answers.json', 'old.png']";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + settings);
    let run = sandbox.run(&[]);
    let flags = run.exits(5).stderr.split("embed them with `").nth(1).unwrap().split('`').next().unwrap();
    assert_eq!(embedded(&sandbox, &Vec::from_iter(flags.split(' '))), ["art/hero.png", "maps/1.lvl", "maps/TWO"]);

    let run = project(r#"load(&reversed("dm.1/yrots"))"#, NEEDS_ALL, &["story/1.md", "story/id_rsa"]).run(&[]);
    run.exits(5).says("`--assets story/1.md=story/1.md`");
}

#[test]
fn a_file_that_was_withheld_and_that_the_game_asks_for_fails_the_start() {
    let sandbox = project(r#"load("config.json")"#, GOES_ON, &["config.json"]);
    sandbox.write(".gitignore", "config.json").run(&[]).exits(5).says("`--assets config.json=config.json`");
}

#[test]
fn a_file_that_nothing_names_may_be_a_picture_of_a_page_that_would_hold_no_file() {
    let show = "new Image().src = JSON.parse(JSON.stringify(asked[0]))";
    let sandbox = project(r#"load(&reversed("gnp.oreh/tra"))"#, show, &["art/hero.png"]);
    sandbox.run(&[]).exits(5).says("\n  art/hero.png\n").says("`--assets art`");
    sandbox.run(&["--exclude", "art"]).exits(0).says("art/hero.png is not in the page");
}

#[test]
fn what_the_standard_library_lacks_in_a_browser_gets_its_remedy_where_it_stops_the_game() {
    for (code, remedy) in [
        ("std::hint::black_box(std::time::Instant::now());", "web-time"),
        ("std::hint::black_box(std::time::SystemTime::now());", "web-time"),
        (r#"std::fs::File::open("settings").unwrap();"#, "include_bytes!"),
        ("std::thread::sleep(std::time::Duration::from_secs(1))", "over frames"),
        ("std::thread::spawn(|| ());", "over frames"),
    ] {
        project(code, "", &[]).run(&[]).exits(5).says("the game stops as it starts: panicked at").says(remedy);
    }
    let forgiving = r#"load(&format!("{:?}", std::fs::read("best score")))"#;
    project(forgiving, "", &[]).run(&[]).exits(0).never_says("warning");
}

#[test]
fn a_page_that_starts_its_game_from_a_button_has_it_pressed() {
    let sandbox = project("std::hint::black_box(std::time::Instant::now());", "", &[]);
    let script = "document.querySelectorAll('button')[1].onclick = async () =>
        (await WebAssembly.instantiateStreaming(fetch('pond.wasm'), { env: { load() {} } })).instance.exports.start(1)";
    sandbox
        .write("web/index.html", format!("<button hidden>Quit</button><button>Run</button><script>{script}</script>"));
    sandbox.run(&[]).exits(5).says("web-time");
}

#[test]
fn a_trap_that_the_page_catches_is_a_stop_and_a_game_that_runs_is_left_alone() {
    let code = "if one == 2 { std::hint::black_box(std::time::Instant::now()); }";
    let sandbox = project(code, "try { game.start(2) } catch (error) { console.error(error) }", &[]);
    sandbox.run(&[]).exits(5).says("web-time");
    sandbox.write("web/index.html", page("game.start(prompt('Players?', '1') || 2)"));
    sandbox.run(&[]).exits(0).says("passed every gate").never_says("warning");

    let script = "const module = await WebAssembly.compileStreaming(fetch('pond.wasm'));
        const { start } = new WebAssembly.Instance(module, { env: { load() {} } }).exports;
        document.querySelector('button').onclick = () => start(2)";
    sandbox.write("web/index.html", format!("<button>Quit</button><script type=module>{script}</script>"));
    sandbox.run(&[]).exits(0).says("passed every gate").never_says("warning");
}

#[test]
fn an_uncaught_error_fails_the_page_unless_the_game_goes_on() {
    let sandbox = project("", "", &[]);
    let build = |script: &str| sandbox.write("web/index.html", page(script)).run(&[]);
    let fail = "document.querySelector('#board').focus()";
    for script in [fail.to_owned(), format!("document.title = 'Loading'; setTimeout(() => {fail}, 300)")] {
        build(&script).exits(5).says("the game stops as it starts").says("reading 'focus'");
    }
    let draw = "const pen = document.createElement('canvas').getContext('2d'); setInterval(() => pen.fillRect(0, 0, 1, 1), 30)";
    for script in [
        format!("{draw}; {fail}"),
        format!("setTimeout(() => (document.title = 'Ready'), 500); {fail}"),
        format!("onkeydown = () => document.body.append('moved'); document.body.append('Press a key'); {fail}"),
        format!("(async () => {fail})(); document.body.append('Ready')"),
    ] {
        let run = build(&script);
        run.exits(0).says("the game starts, but with errors").says("reading 'focus'");
        assert_eq!(run.stderr.matches("warning").count(), 1, "{}", run.stderr);
    }
}

#[test]
fn a_loop_that_never_returns_is_a_hang() {
    let run = project("while std::hint::black_box(true) {}", "", &[]).run(&["--report", "report.json"]);
    run.exits(5).says("the game hangs as it starts").says("requestAnimationFrame");
}

#[test]
fn a_page_may_reload_once_but_not_without_end() {
    let sandbox = project("", "location.reload()", &[]);
    sandbox.run(&[]).exits(5).says("reloads itself without end");
    let once = "if (!sessionStorage.seen) { sessionStorage.seen = 1; location.reload() }";
    sandbox.write("web/index.html", page(once)).run(&[]).exits(0).says("passed every gate");
}

#[test]
fn a_start_that_could_not_tell_is_not_called_a_pass() {
    let sandbox = project("", "game.give_up()", &[]);
    let is_not_started = |run: Run, reason: &str| {
        run.exits(0).says("built, but not started").says(reason).never_says("passed every gate");
        let start = start_in_report(&sandbox);
        assert!(start["outcome"] == "not started" && start["reason"].as_str().unwrap().contains(reason), "{start}");
    };
    let report = ["--report", "report.json"];
    is_not_started(Run::of(sandbox.command(&report).env("CHROME", "no-browser")), "not a program");
    let no_browser = env!("CARGO_BIN_EXE_stickfight-build");
    is_not_started(Run::of(sandbox.command(&report).env("CHROME", no_browser)), "did not start");

    let host = Server::new("");
    sandbox.write("web/index.html", page(&format!("await fetch('{}').catch(() => game.give_up())", host.url())));
    is_not_started(sandbox.run(&[&report[..], &["--allow-host", &host.host()]].concat()), "only its host can supply");
    assert_eq!(host.requests(), [""; 0]);

    let needs_graphics = "document.createElement('canvas').getContext('webgl3') ?? game.give_up()";
    is_not_started(sandbox.write("web/index.html", page(needs_graphics)).run(&report), "lacks the graphics");
}

#[test]
fn a_game_that_counts_on_a_page_that_was_not_found_is_not_published() {
    let sandbox = renamed_bindgen_fixture("bindgen-board").with_browser();
    let build = |rest: &str| {
        let imports = r#"use wasm_bindgen::prelude::*;
            #[wasm_bindgen(js_namespace = document)] extern "C" {
                #[wasm_bindgen(js_name = getElementById)] fn element(id: &str) -> JsValue;
                fn write(text: &str);
            }"#;
        sandbox.write(".git/HEAD", "").write("src/lib.rs", format!("{imports}{rest}")).build_fixture(&[])
    };
    let run = build(r#"#[wasm_bindgen(start)] fn start() { assert!(!element("board").is_null()) }"#);
    run.exits(5).says("the game stops as it starts").says("--template FILE");
    let api = r#"#[wasm_bindgen] pub fn draw() { write("board") }"#;
    let run =
        build(&format!("{api} #[wasm_bindgen(start)] pub fn start() {{ std::panic::set_hook(Box::new(|_| ())) }}"));
    run.exits(5).says("nothing would show").says("--script FILE");
    build(&format!("{api} #[wasm_bindgen(start)] pub fn start() {{ draw() }}")).exits(0).says("passed every gate");
}

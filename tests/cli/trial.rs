//! A build that has a doubt starts its page, and does not publish one that fails.

use serde_json::{Value, json};

use crate::engines::renamed_bindgen_fixture;
use crate::files::embedded;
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
    let sandbox = Sandbox::new();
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

#[test]
fn a_game_that_stops_for_a_picture_that_the_project_lacks_is_not_published() {
    let code = r#"for _ in 0..150 { load("art/hero.png") } load("art/gone.png")"#;
    let sandbox = project(code, NEEDS_ALL, &["art/hero.png"]);
    let run = sandbox.run(&["--report", "dist/report.json"]);
    run.exits(5).says("the game stops as it starts").says("\n  art/gone.png\n").says("the project has no such file");
    run.never_says("--assets");
    assert!(!sandbox.path("dist/index.html").exists());
    let report: Value = serde_json::from_str(&sandbox.read("dist/report.json")).unwrap();
    assert_eq!((&report["failures"][0]["gate"], &report["play"]), (&json!("play-missing-files"), &Value::Null));
    sandbox.run(&["--min-fps", "0"]).exits(5).says("the project has no such file").never_says("Trying");

    for flags in [&["--waive", "start"][..], &["--waive", "missing-file"], &["--debug"]] {
        sandbox.run(flags).exits(0).never_says("Trying");
    }
    sandbox.write("art/gone.png", "made").run(&[]).exits(0).never_says("Trying");
}

#[test]
fn a_game_that_goes_on_without_such_a_picture_is_published() {
    let sandbox = project(r#"load("art/hero.png"); load("art/gone.png")"#, GOES_ON, &["art/hero.png"]);
    sandbox.run(&[]).exits(0).says("warning: as it starts, the game asks for files").says("\n  art/gone.png\n");
}

#[test]
fn a_file_that_nothing_names_is_asked_for_with_the_flags_that_mend_the_page() {
    let code = r#"load("art/hero.png"); load("logo.png"); load(&reversed("lvl.1/spam")); load(&reversed("ggo.tih"))"#;
    let files =
        ["art/hero.png", "static/logo.png", "maps/1.lvl", "raw sounds/hit.ogg", "shot.png", "maps/secrets.json"];
    let sandbox = project(code, GOES_ON, &files);
    let flags = "`--assets art --assets maps --assets 'raw sounds=.' --assets static --assets static=. --exclude maps/secrets.json`";
    sandbox.run(&[]).exits(5).says(flags).says("--waive missing-file");

    let values = ["art", "maps", "raw sounds=.", "static", "static=."];
    let flags = [values.map(|value| ["--assets", value]).concat(), vec!["--exclude", "maps/secrets.json"]].concat();
    sandbox.run(&flags).exits(0).never_says("warning").says("maps/1.lvl: 7 bytes");
    sandbox.plays_everywhere(|browser| browser.wait_until("self.result?.join() == '200,200,200,200'"));
    // What the user has left out is no oversight of the tool's.
    sandbox.run(&["--exclude", "maps"]).exits(0).says("warning: as it starts");
    sandbox.run(&["--assets", "art"]).exits(0);
}

#[test]
fn those_flags_keep_the_users_own_and_publish_nothing_private() {
    let private = ["maps/answers.json", "maps/deploy", "maps/dist/password.txt", "maps/notes.md", "maps/secrets.py"];
    let code = r#"load("art/hero.png"); load(&reversed("lvl.1/spam"))"#;
    let sandbox =
        project(code, NEEDS_ALL, &[&private[..], &["art/hero.png", "art/old.png", "maps/1.lvl", "maps/TWO"]].concat());
    sandbox.write("maps/deploy", "-----BEGIN PRIVATE KEY-----");
    let settings = "\n[package.metadata.stickfight]\nassets = ['art']\nexclude = ['answers.json', 'old.png']";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + settings);
    let run = sandbox.run(&["--min-fps", "0"]);
    let flags = run.exits(5).stderr.split("embed them with `").nth(1).unwrap().split('`').next().unwrap();
    assert_eq!(embedded(&sandbox, &Vec::from_iter(flags.split(' '))), ["art/hero.png", "maps/1.lvl", "maps/TWO"]);

    let run = project(r#"load(&reversed("dm.1/yrots"))"#, NEEDS_ALL, &["story/1.md", "story/id_rsa"]).run(&[]);
    run.exits(5).says("never taken by a guess").says("`--assets story/1.md=story/1.md`");
}

#[test]
fn a_file_that_nothing_names_may_be_a_picture_of_a_page_that_would_hold_no_file() {
    let show = "new Image().src = JSON.parse(JSON.stringify(asked[0]))";
    let sandbox = project(r#"load(&reversed("gnp.oreh/tra"))"#, show, &["art/hero.png"]);
    sandbox.run(&[]).exits(5).says("\n  art/hero.png\n").says("`--assets art`");
    sandbox.write("shot.png", "").run(&["--exclude", "art"]).exits(0).says("the page is refused these");
}

#[test]
fn what_the_standard_library_lacks_in_a_browser_is_named_where_it_stops_the_game() {
    for (code, part, remedy) in [
        ("std::hint::black_box(std::time::Instant::now());", "std::time", "web-time"),
        (r#"use std::{fs::File}; File::open("settings").unwrap();"#, "std::fs", "include_bytes!"),
        ("std::thread::sleep(std::time::Duration::from_secs(1))", "std::thread", "over frames"),
        ("std::thread::spawn(|| ());", "std::thread", "over frames"),
    ] {
        let run = project(code, "", &[]).run(&[]);
        run.exits(5).says("the game stops as it starts").says(&format!("lib.rs uses {part}; ")).says(remedy);
    }
    let forgiving = r#"load(&format!("{:?}", std::fs::read("best score")))"#;
    project(forgiving, "", &[]).run(&[]).exits(0).says("Trying").never_says("warning");
    let elsewhere = r#"#[cfg(unix)] std::hint::black_box(std::time::Instant::now());"#;
    project(elsewhere, "", &[]).run(&[]).exits(0).never_says("Trying");
}

#[test]
fn a_dependency_that_reads_the_calendar_is_tried_too() {
    let sandbox = project("std::hint::black_box(almanac::today());", "", &[]);
    // Cargo lists the sources of a path dependency, so this one's call is spelled in a way that no search finds.
    let source = "use std::time::SystemTime as Day; pub fn today() -> Day { Day::now() }";
    sandbox
        .write("almanac/src/lib.rs", source)
        .write("almanac/Cargo.toml", "[package]\nname = \"almanac\"\nedition = \"2024\"");
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + "\n[dependencies]\nalmanac.path = \"almanac\"\n");
    sandbox.run(&[]).exits(5).says("the module uses std::time");
}

#[test]
fn a_page_that_starts_its_game_from_a_button_has_it_pressed() {
    let sandbox = project("std::hint::black_box(std::time::Instant::now());", "", &[]);
    let script = "document.querySelectorAll('button')[1].onclick = async () =>
        (await WebAssembly.instantiateStreaming(fetch('pond.wasm'), { env: { load() {} } })).instance.exports.start(1)";
    sandbox
        .write("web/index.html", format!("<button hidden>Quit</button><button>Run</button><script>{script}</script>"));
    sandbox.run(&[]).exits(5).says("uses std::time");
}

#[test]
fn a_trap_that_the_page_catches_is_a_stop_and_a_game_that_runs_is_left_alone() {
    let code = "if one == 2 { std::hint::black_box(std::time::Instant::now()); }";
    let sandbox = project(code, "try { game.start(2) } catch (error) { console.error(error) }", &[]);
    sandbox.run(&[]).exits(5).says("uses std::time");
    sandbox.write("web/index.html", page("game.start(prompt('Players?', '1') || 2)"));
    sandbox.run(&[]).exits(0).says("Trying").never_says("warning");

    let script = "const module = await WebAssembly.compileStreaming(fetch('pond.wasm'));
        const { start } = new WebAssembly.Instance(module, { env: { load() {} } }).exports;
        document.querySelector('button').onclick = () => start(2)";
    sandbox.write("web/index.html", format!("<button>Quit</button><script type=module>{script}</script>"));
    sandbox.run(&[]).exits(0).says("Trying").never_says("warning");
}

#[test]
fn a_stop_or_a_hang_that_no_doubt_explains_only_warns() {
    project("", "game.give_up()", &["shot.png"]).run(&[]).exits(0).says("warning: the game stops as it starts");
    project("", "setTimeout(() => { for (;;); })", &["shot.png"]).run(&[]).exits(0).says("warning: the page hung");
}

#[test]
fn a_trial_that_cannot_be_trusted_only_warns() {
    let sandbox = project("if one == 2 { std::hint::black_box(std::time::Instant::now()); }", "game.start(2)", &[]);
    sandbox.run(&[]).exits(5);
    let run = Run::of(sandbox.command(&[]).env("CHROME", sandbox.path("no-browser")));
    run.exits(0).says("the game may not start, since").says("uses std::time").says("it was not tried");

    let host = Server::new("");
    let needs_host = format!("await fetch('{}').catch(() => game.give_up())", host.url());
    sandbox.write("web/index.html", page(&needs_host));
    sandbox.run(&["--allow-host", &host.host()]).exits(0).says("what its host supplies was not there");
    assert_eq!(host.requests(), [""; 0]);

    let needs_graphics = "document.createElement('canvas').getContext('webgl3') ?? game.give_up()";
    sandbox.write("web/index.html", page(needs_graphics)).run(&[]).exits(0).says("lacks the graphics");
}

#[test]
fn a_game_that_counts_on_a_page_that_was_not_found_is_not_published() {
    let sandbox = renamed_bindgen_fixture("bindgen-board");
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
    build(&format!("{api} #[wasm_bindgen(start)] pub fn start() {{ draw() }}")).exits(0).says("Trying");
}

//! A site may hold any number of modules, and the game may be in a frame.

use serde_json::json;

use crate::engines::renamed_bindgen_fixture;
use crate::support::{Sandbox, wait_for};

/// A wasm-bindgen library whose `number` gives `value`, and whose `count` goes up with each call.
fn library(value: u32) -> String {
    format!(
        "use std::sync::atomic::{{AtomicU32, Ordering::Relaxed}};
        use wasm_bindgen::prelude::*;
        static CALLS: AtomicU32 = AtomicU32::new(1);
        #[wasm_bindgen] pub fn number() -> u32 {{ {value} }}
        #[wasm_bindgen] pub fn count() -> u32 {{ CALLS.fetch_add(1, Relaxed) }}
        #[wasm_bindgen] pub fn greet(name: &JsValue) -> String {{ format!(\"{value} {{}}\", name.as_string().unwrap()) }}"
    )
}

fn project(name: &str) -> Sandbox {
    let sandbox = renamed_bindgen_fixture(name).with_browser();
    sandbox.write("src/lib.rs", library(3));
    sandbox
}

fn module(code: &str) -> String {
    format!("<script type=module>{code}</script>")
}

#[track_caller]
fn gives(sandbox: &Sandbox, expected: serde_json::Value) {
    sandbox.plays_everywhere(|browser| {
        browser.wait_until("self.result");
        assert_eq!(browser.eval("result"), expected);
    });
}

#[test]
fn each_crate_that_the_page_imports_gets_its_own_module() {
    let sandbox = project("modules-oars");
    let [manifest, lock] =
        ["Cargo.toml", "Cargo.lock"].map(|file| sandbox.read(file).replace("modules-oars", "modules-sails"));
    sandbox.write("sails/Cargo.toml", manifest).write("sails/Cargo.lock", lock).write("sails/src/lib.rs", library(5));
    let code =
        "import a, * as oars from './pkg/modules_oars.js'; import b, * as sails from './sails/pkg/modules_sails.js';
        await a(); await b(); self.result = [oars.greet('a'), sails.greet('b')]";
    sandbox
        .write("index.html", module(code))
        .build_fixture(&[])
        .exits(0)
        .says("modules-sails too")
        .never_says("warning");
    gives(&sandbox, json!(["3 a", "5 b"]));
}

#[test]
fn a_librarys_module_and_glue_are_its_own() {
    let sandbox = project("modules-hull");
    let physics = r#"(module (func (export "gravity") (result i32) (i32.const 9)))"#;
    sandbox.write("lib/tide_bg.wasm", wat::parse_str(physics).unwrap()).write(
        "lib/tide.js",
        "function __wbg_get_imports() { return {} }
        export default async function init() {
          const reply = fetch(new URL('tide_bg.wasm', import.meta.url));
          return (await WebAssembly.instantiateStreaming(reply, __wbg_get_imports())).instance.exports;
        }",
    );
    // The game's glue is renamed too, so that neither goes by the crate's name.
    let code = "import init, { number } from './pkg/index.js'; import tide from './lib/tide.js';
        await init(); self.result = [number(), (await tide()).gravity()]";
    sandbox.write("index.html", module(code)).build_fixture(&[]).exits(0).never_says("warning");
    gives(&sandbox, json!([3, 9]));

    sandbox.write("lib/same.wasm", wat::parse_str(physics.replace("gravity", "number")).unwrap());
    let code = "import init, { number } from './pkg/modules_hull.js'; await init();
        const { instance } = await WebAssembly.instantiateStreaming(fetch('lib/same.wasm'));
        self.result = [number(), instance.exports.number()]";
    sandbox.write("index.html", module(code)).build_fixture(&[]).exits(0);
    gives(&sandbox, json!([3, 9]));
}

#[test]
fn a_second_query_makes_a_second_instance_and_a_second_path_is_refused() {
    let sandbox = project("modules-twins");
    let page = |left: &str, right: &str| {
        module(&format!(
            "import a, * as left from './{left}'; import b, * as right from './{right}';
            await a(); await b(); self.result = [left.count(), left.count(), right.count()]"
        ))
    };
    sandbox.write("index.html", page("pkg/modules_twins.js?a", "pkg/modules_twins.js?b")).build_fixture(&[]).exits(0);
    gives(&sandbox, json!([1, 2, 1]));
    sandbox.write("index.html", page("fast/modules_twins.js", "slow/modules_twins.js"));
    sandbox.build_fixture(&[]).exits(2).says("fast/modules_twins.js and slow/modules_twins.js").says("pack DIR");
}

#[test]
fn the_module_is_there_gzipped() {
    let sandbox = project("modules-zipped");
    // It takes more than one block of deflate.
    let padding = "#[wasm_bindgen] pub fn at(n: usize) -> u8 { static PAD: [u8; 70_000] = [7; 70_000]; std::hint::black_box(&PAD)[n] }";
    let code = "import init, { at } from './pkg/modules_zipped.js';
        const { body } = await fetch('pkg/modules_zipped_bg.wasm.gz');
        const bytes = await new Response(body.pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
        await init({ module_or_path: bytes }); self.result = [WebAssembly.validate(bytes), bytes.byteLength > 65535, at(69999)]";
    sandbox.write("src/lib.rs", library(3) + padding).write("index.html", module(code));
    sandbox.build_fixture(&[]).exits(0).never_says("warning");
    gives(&sandbox, json!([true, true, 7]));
}

#[test]
fn trunks_worker_is_a_module_of_its_own() {
    let sandbox = project("modules-crew");
    let worker = r#"use wasm_bindgen::prelude::*;
        #[wasm_bindgen] extern "C" { fn postMessage(text: &str); }
        fn main() { postMessage("rowing") }"#;
    sandbox.write("src/bin/rower.rs", worker);
    for (attribute, options) in [("", "{}"), ("data-bindgen-target=web", "{ type: 'module' }")] {
        sandbox.write(
            "index.html",
            format!(
                "<link data-trunk rel=rust data-target-name=modules_crew>
                <link data-trunk rel=rust data-bin=rower data-type=worker data-loader-shim {attribute}>
                <script>new Worker('rower_loader.js', {options}).onmessage = ({{ data }}) => (self.result = data)</script>"
            ),
        );
        sandbox.build_fixture(&[]).exits(0).never_says("warning");
        gives(&sandbox, json!("rowing"));
    }
}

#[test]
fn a_page_in_a_frame_loads_its_files_and_the_game() {
    let sandbox = project("modules-framed");
    let code = "import init, { number } from './pkg/modules_framed.js'; await init();
        parent.result = [number(), await (await fetch('map.txt')).text(), getComputedStyle(document.body).order]";
    sandbox.write("play/page.html", format!("<link rel=stylesheet href=../look.css>{}", module(code)));
    sandbox.write("play/map.txt", "reef").write("look.css", "body { order: 4 }");
    sandbox.write("index.html", "<h1>Boats</h1><iframe src=play/page.html></iframe>");
    sandbox.build_fixture(&[]).exits(0).says("play/map.txt").never_says("warning");
    gives(&sandbox, json!([3, "reef", "4"]));
    sandbox.run(&["check", "dist/index.html"]).exits(0);

    sandbox.write("play/page.html", module(&format!("{code}; new WebSocket('ws://127.0.0.1:9/')")));
    sandbox.build_fixture(&[]).exits(4).says("page.html:2");
    sandbox.write("play/page.html", module(&format!("{code}; (await init()).memory.grow(1e9)")));
    sandbox.build_fixture(&[]).exits(5).says("RangeError");
}

#[test]
fn a_projects_own_gl_js_is_the_one_that_runs() {
    let sandbox = Sandbox::new();
    let game = r#"(module
        (import "env" "init_webgl" (func $begin (param i32)))
        (memory (export "memory") 1) (data (i32.const 0) "/src/miniquad-0.4.11/src/lib.rs")
        (func (export "main") (call $begin (i32.const 2))))"#;
    sandbox.write("game.wasm", wat::parse_str(game).unwrap()).write(
        "gl.js",
        "function miniquad_add_plugin() {}
        function ownWord() { return 'mine' }
        const importObject = { env: { init_webgl(version) { console.warn(`${ownWord()} ${version}`) }, unused() { new WebSocket('ws://127.0.0.1:9/') } } };
        async function load(path) { (await WebAssembly.instantiateStreaming(fetch(path), importObject)).instance.exports.main() }",
    );
    sandbox.write("page.html", "<script src=gl.js></script><script>load('renamed.wasm')</script>");
    sandbox.run(&["--wasm", "game.wasm", "--template", "page.html"]).exits(0);
    sandbox.plays(|browser| wait_for("the game", || (browser.warnings() == ["mine 2"]).then_some(())));
}

#[test]
fn what_a_projects_gl_js_is_too_old_to_have_is_taken_from_the_crates() {
    let sandbox = Sandbox::new();
    sandbox.fixture_game("macroquad").write(
        "index.html",
        "<canvas id=glcanvas></canvas><script src=gl.js></script><script>load('quad-game.wasm')</script>",
    );
    let metadata = cargo_metadata::MetadataCommand::new()
        .manifest_path(sandbox.path("Cargo.toml"))
        .other_options(["--filter-platform=wasm32-unknown-unknown".into()])
        .exec()
        .unwrap();
    let miniquad = metadata.packages.iter().find(|package| package.name == "miniquad").unwrap();
    let runtime = std::fs::read_to_string(miniquad.manifest_path.with_file_name("js").join("gl.js")).unwrap();
    sandbox.write("gl.js", runtime.replace("glClearColor:", "glOther:") + "\nself.isOwn = true");
    sandbox.build_fixture(&[]).exits(0).says("gl.js lacks glClearColor; the gl.js of miniquad");
    sandbox.plays(|browser| {
        browser.wait_until("self.isOwn && document.body.dataset.frame > 2");
        assert!(!browser.warnings().concat().contains("glClearColor"));
    });
}

#[test]
fn the_page_and_a_worker_may_load_the_glue_from_one_address() {
    let sandbox = project("modules-shared");
    let start = "wasm_bindgen('pkg/modules_shared_bg.wasm').then";
    sandbox.write(
        "think.js",
        format!("importScripts('pkg/modules_shared.js'); {start}(() => postMessage(wasm_bindgen.count()))"),
    );
    let page = format!(
        "<script src=pkg/modules_shared.js></script><script>{start}(() => {{
          new Worker('think.js').onmessage = ({{ data }}) => (self.result = [data, wasm_bindgen.count()]) }})</script>"
    );
    sandbox.write("index.html", page).build_fixture(&[]).exits(0).never_says("warning");
    gives(&sandbox, json!([1, 1]));
}

#[test]
fn a_page_is_found_by_an_older_builds_glue_that_spells_no_module() {
    let sandbox = project("modules-aged");
    let code = "import init, { number } from './modules_aged.js'; await init(); self.result = number()";
    sandbox.write("web/modules_aged.js", "export default () => fetch(import.meta.url.replace('.js', '_bg.wasm'))");
    sandbox.write("web/play.html", module(code)).build_fixture(&[]).exits(0).says("play.html as the page");
    gives(&sandbox, json!(3));
}

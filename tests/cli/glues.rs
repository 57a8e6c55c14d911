//! Games that are not the kit's: each glue builds, plays, and makes no request.

use serde_json::json;

use crate::support::{Browser, Sandbox};

const RED: [u8; 3] = [255, 0, 0];
const NOTICE: &str = "document.querySelector('[role=alert]')?.innerText";

fn fixture(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.fixture_game(name);
    sandbox
}

fn macroquad_draws(browser: &Browser) {
    browser.wait_until("document.body.dataset.frame > 2");
    assert_eq!([browser.pixel(50, 50), browser.pixel(300, 300)], [RED, [0, 0, 255]]);
    assert_eq!(browser.eval("document.body.dataset.missing"), "refused");
}

fn wasm_bindgen_draws(browser: &Browser) {
    browser.wait_until("document.body.dataset.drawn && document.body.dataset.level");
    assert_eq!(browser.pixel(50, 50), RED);
    let facts = browser.eval("['starts', 'caught', 'level'].map((name) => document.body.dataset[name])");
    assert_eq!(facts, json!(["x", "yes", "nível 1"]));
}

#[test]
fn macroquad_loads_a_texture_and_plays_a_sound() {
    let sandbox = fixture("macroquad");
    // Its plugin holds a socket that the module does not import, which would fail the request gate.
    sandbox.build_fixture(&["--assets", "assets"]).exits(0).says("Binding to miniquad 0.4");
    sandbox.plays_everywhere(|browser| {
        macroquad_draws(browser);
        browser
            .eval("void (AudioBufferSourceNode.prototype.start = function () { self.played = this.buffer.duration })");
        browser.press_key(" ");
        browser.wait_until("Math.abs(self.played - 0.1) < 0.001");
    });
}

#[test]
fn a_panic_over_a_missing_file_names_it() {
    let sandbox = fixture("macroquad");
    sandbox.build_fixture(&["--no-discover"]).exits(0).says("you may want `--assets assets`");
    let browser = Browser::open_file(&sandbox.path("dist/index.html"));
    browser.wait_until(&format!("{NOTICE}?.includes('assets/red tile.png')"));
}

#[test]
fn a_render_target_is_copied_to_its_texture_on_webgl_1() {
    let sandbox = fixture("macroquad");
    sandbox.build_fixture(&[]).exits(0);
    // The calls that miniquad makes at the end of a pass.
    let copy = "(() => {
        const gl = document.createElement('canvas').getContext('webgl'), pixel = new Uint8Array(4);
        const [from, to] = [[9, 8, 7, 255], [0, 0, 0, 0]].map((colour) => {
            const texture = gl.createTexture(), framebuffer = gl.createFramebuffer();
            gl.bindTexture(gl.TEXTURE_2D, texture);
            gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(colour));
            gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
            gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
            return framebuffer;
        });
        gl.bindFramebuffer(0x8ca8, from), gl.bindFramebuffer(0x8ca9, to), gl.readBuffer(gl.COLOR_ATTACHMENT0);
        gl.blitFramebuffer(0, 0, 1, 1, 0, 0, 1, 1, gl.COLOR_BUFFER_BIT, gl.LINEAR);
        gl.bindFramebuffer(gl.FRAMEBUFFER, to), gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
        return [...pixel, gl.getError()];
    })()";
    sandbox.plays(|browser| {
        macroquad_draws(browser);
        assert_eq!(browser.eval(copy), json!([9, 8, 7, 255, 0]));
    });
}

#[test]
fn a_macroquad_page_made_by_hand_gets_our_glue_once() {
    let sandbox = fixture("macroquad");
    sandbox.write(
        "index.html",
        r#"<style>body { margin: 0 } canvas { width: 100vw; height: 100vh }</style>
        <canvas id="glcanvas" tabindex="1"></canvas><button onclick="play()" style="position: fixed; top: 0; right: 0">Play</button>
        <script src="gl.js"></script>
        <script src="http://127.0.0.1:9/samples/mq_js_bundle.js"></script>
        <script src="audio.js"></script>
        <script src="js/report.js"></script>
        <script>
          let sounds = 0;
          function register_plugin() { sounds += 1 }
          miniquad_add_plugin({ register_plugin, name: "own", version: 1 });
          function play() { load("renamed.wasm") }
        </script>"#,
    );
    sandbox.build_fixture(&["--assets", "assets"]).exits(0).says("Using index.html");
    sandbox.plays(|browser| {
        browser.wait_until("self.play");
        assert_eq!(browser.eval("sounds"), 0, "the game must wait for the button");
        browser.eval("[1, 2].forEach(() => document.querySelector('button').click())");
        macroquad_draws(browser);
        assert_eq!(
            browser.eval("[sounds, plugins.map((plugin) => plugin.name).sort()]"),
            json!([1, ["macroquad_audio", "own", "report", "sapp_jsutils"]])
        );
    });
}

#[test]
fn an_import_that_no_plugin_supplies_is_named() {
    let sandbox = fixture("macroquad");
    std::fs::rename(sandbox.path("js/report.js"), sandbox.path("js/report.txt")).unwrap();
    sandbox.build_fixture(&[]).exits(1).says("`env.report`").says("--script");
    sandbox.build_fixture(&["--script", "js/report.txt", "--assets", "assets"]).exits(0);
    sandbox.plays(macroquad_draws);
}

#[test]
fn macroquad_and_wasm_bindgen_work_together() {
    let sandbox = fixture("macroquad");
    sandbox.build_fixture(&["--assets", "assets", "--features", "wasm-bindgen"]).exits(0).says("and wasm-bindgen 0.2");
    sandbox.plays(|browser| {
        macroquad_draws(browser);
        assert_eq!(browser.eval("document.body.dataset.encoded"), "a%20b");
    });
}

#[test]
fn wasm_bindgen_starts_by_itself_and_shows_a_failure() {
    let sandbox = fixture("wasm-bindgen");
    sandbox.build_fixture(&["--assets", "assets"]).exits(0).says("Binding to wasm-bindgen 0.2");
    sandbox.plays_everywhere(wasm_bindgen_draws);

    let page = url::Url::from_file_path(sandbox.path("dist/index.html")).unwrap();
    Browser::open(&format!("{page}#fail")).wait_until(&format!("{NOTICE}?.includes('the level is upside down')"));

    let browser = Browser::open(&format!("{page}#winit"));
    wasm_bindgen_draws(&browser);
    assert_eq!((browser.eval(NOTICE), browser.errors()), (json!(null), vec![]));
}

#[test]
fn every_way_to_name_wasm_bindgens_glue_leads_to_ours() {
    let use_it = "self.result = [describe('it'), new Counter(41).step()]";
    let module = |code: &str| format!("<script type=module>{code}; {use_it}</script>");
    let pages = [
        module("import init, { describe, Counter } from './pkg/bindgen_game.js'; await init(); await init()"),
        module("import init, { describe, Counter } from '/out/renamed.js'; await init({ module_or_path: 'a.wasm' })"),
        module("import * as all from './stale.js'; await all.default(); const { describe, Counter } = all"),
        module(
            "import { initSync, describe, Counter } from './pkg/bindgen_game.js';
             initSync({ module: await (await fetch('pkg/bindgen_game_bg.wasm')).arrayBuffer() })",
        ),
        module(
            "import { describe, Counter } from 'bindgen-game'; import { memory } from './pkg/x_bg.wasm'; memory.grow(0)",
        ),
        format!("<script>import('./pkg').then(({{ describe, Counter }}) => {{ {use_it} }})</script>"),
        format!(
            "<script src=pkg/bindgen_game.js></script><script>const {{ describe, Counter }} = wasm_bindgen;
             wasm_bindgen('pkg/bindgen_game_bg.wasm').then(() => {{ {use_it} }})</script>"
        ),
    ];
    let sandbox = fixture("wasm-bindgen");
    sandbox.write("stale.js", "function __wbg_get_imports() {} throw new Error('a stale copy')");
    for page in pages {
        sandbox.write("index.html", &page).build_fixture(&["--assets", "assets"]).exits(0);
        sandbox.plays(|browser| {
            wasm_bindgen_draws(browser);
            browser.wait_until("self.result");
            assert_eq!(browser.eval("result"), json!(["got it", 42]), "{page}");
        });
    }
}

#[test]
fn a_page_written_for_trunk_or_for_a_bundler_works() {
    let sandbox = fixture("wasm-bindgen");
    sandbox.write("main.css", "body { background: #00f }");
    sandbox.write("index.js", "import('./pkg').then((game) => (self.result = game.describe('it')))").write(
        "index.html",
        "<link data-trunk rel=rust><link data-trunk rel=css href=main.css><link data-trunk rel=copy-dir href=assets>",
    );
    sandbox.build_fixture(&[]).exits(0).says("Using index.js");
    sandbox.plays(|browser| {
        wasm_bindgen_draws(browser);
        browser.wait_until("self.result == 'got it'");
        assert_eq!(browser.pixel(400, 300), [0, 0, 255]);
    });
}

#[test]
fn a_wasm_bindgen_game_that_nothing_would_start_is_refused() {
    let sandbox = fixture("wasm-bindgen");
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml").replace("default = [\"start\"]", ""));
    sandbox.build_fixture(&[]).exits(1).says("nothing would run").says("#[wasm_bindgen(start)]");
    sandbox.write("main.js", "import { descrbe } from './pkg';");
    sandbox.build_fixture(&["--script", "main.js"]).exits(2).says("main.js:1").says("did you mean `describe`?");
}

/// The program on PATH is a shell script.
#[cfg(unix)]
#[test]
fn a_generator_on_path_is_used_only_if_its_version_matches() {
    let sandbox = Sandbox::new();
    let header = r#"\00\00\00\00{\"schema_version\":\"1\",\"version\":\"0.2.9999 (abc)\"}"#;
    sandbox.write(
        "game.wasm",
        wat::parse_str(format!(r#"(module (@custom "__wasm_bindgen_unstable" "{header}"))"#)).unwrap(),
    );
    let build = |version: &str| {
        sandbox.program("bin/wasm-bindgen", &format!("echo wasm-bindgen {version}\necho it ran >&2\nexit 1"));
        let inherited = std::env::var_os("PATH").unwrap();
        let path = std::env::join_paths(std::env::split_paths(&inherited).chain([sandbox.path("bin")])).unwrap();
        crate::support::Run::of(sandbox.command(&["--wasm", "game.wasm", "--offline"]).env("PATH", path))
    };
    build("0.2.9999").exits(1).says("wasm-bindgen 0.2.9999 failed: it ran");
    build("0.2.99")
        .exits(1)
        .never_says("it ran")
        .says("Building wasm-bindgen 0.2.9999's generator")
        .says("cargo install");
}

#[test]
fn a_ready_miniquad_module_gets_the_js_of_the_version_that_it_names() {
    let module = r#"(module
        (import "env" "init_webgl" (func (param i32)))
        (import "env" "sapp_set_cursor" (func $cursor (param i32 i32)))
        (memory (export "memory") 1)
        (data (i32.const 0) "wait /src/miniquad-0.4.11/src/lib.rs")
        (func (export "main") (call $cursor (i32.const 0) (i32.const 4))))"#;
    let sandbox = Sandbox::new();
    sandbox.write("game.wasm", wat::parse_str(module).unwrap());
    sandbox.run(&["--wasm", "game.wasm"]).exits(0).says("Binding to miniquad 0.4.11");
    sandbox.plays(|browser| browser.wait_until("glcanvas.style.cursor == 'wait'"));
}

#[test]
fn a_module_that_wasm_bindgen_has_processed_needs_its_glue_beside_it() {
    let module =
        r#"(module (import "wbg" "__wbg_greet" (func $greet)) (func (export "__wbindgen_start") (call $greet)))"#;
    let sandbox = Sandbox::new();
    sandbox.write("pkg/game_bg.wasm", wat::parse_str(module).unwrap());
    sandbox.run(&["--wasm", "pkg/game_bg.wasm"]).exits(2).says("no game.js for the web");
    sandbox.write(
        "pkg/game.js",
        "export default async function init(bytes) {
           const { instance } = await WebAssembly.instantiate(bytes, { wbg: { __wbg_greet() { self.greeted = true } } });
           instance.exports.__wbindgen_start();
         }",
    );
    sandbox.run(&["--wasm", "pkg/game_bg.wasm"]).exits(0);
    sandbox.plays(|browser| browser.wait_until("self.greeted"));
}

#[test]
fn a_script_of_the_users_hosts_any_module() {
    let sandbox = fixture("own-script");
    sandbox.build_fixture(&[]).exits(0).says("Binding to your own script");
    sandbox.plays_everywhere(|browser| {
        browser.wait_until("document.body.dataset.drawn");
        assert_eq!(browser.pixel(50, 50), [0, 255, 0]);
    });

    sandbox.write("host.js", sandbox.read("host.js").replace("fill_square", "fill_circle"));
    sandbox.build_fixture(&[]).exits(1).says("`screen.fill_square`");
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml").replace("script = \"host.js\"", ""));
    sandbox.build_fixture(&[]).exits(1).says("`screen.fill_square`").says("--script");
}

#[test]
fn a_module_of_20_mb_builds_and_starts() {
    let mut random = fastrand::Rng::with_seed(20);
    let data: String = (0..20_000_000).map(|_| random.alphanumeric()).collect();
    let sum = data.bytes().fold(0_i32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    let module = format!(r#"(module (memory (export "memory") 306) (data (i32.const 0) "{data}"))"#);
    let sandbox = Sandbox::new();
    sandbox.write("big.wasm", wat::parse_str(module).unwrap()).write(
        "host.js",
        "const { instance } = await WebAssembly.instantiateStreaming(fetch('big.wasm'));
         self.sum = new Uint8Array(instance.exports.memory.buffer, 0, 20e6).reduce((sum, byte) => (sum * 31 + byte) | 0, 0);",
    );
    sandbox.run(&["--wasm", "big.wasm", "--script", "host.js"]).exits(0);
    sandbox.plays(|browser| {
        browser.wait_until("'sum' in self");
        assert_eq!(browser.eval("sum"), sum);
    });
}

#[test]
fn a_kit_module_with_an_import_that_its_runtime_lacks_is_refused() {
    let mut module = crate::support::kit_module("materials = [\"pen\"]");
    let at = memchr::memmem::find(&module, b"kit_report").unwrap();
    module[at..][..10].copy_from_slice(b"kit_rocket");
    Sandbox::new().write("game.wasm", module).run(&["--wasm", "game.wasm"]).exits(1).says("`kit.kit_rocket`");
}

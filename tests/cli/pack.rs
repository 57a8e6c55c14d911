//! `pack`: a folder that another tool has built, and the served site that every page is held against.

use serde_json::json;

use crate::support::{Browser, Run, Sandbox, png};

/// A site in `folder` that works out each of its addresses as it runs.
fn write_site(sandbox: &Sandbox, folder: &str) {
    let game = r#"(module (func $idle) (func (export "__heap_base") (result i32) (i32.const 8)))"#;
    let script = "const path = (...parts) => parts.reverse().join('');
        WebAssembly.instantiateStreaming(fetch(path('sm', '.wa', 'e1f0'))).then(async ({ instance }) => {
          const picture = Object.assign(new Image(), { src: path('ng', 't/a.p', 'ar') });
          await picture.decode();
          const save = await (await fetch(path('b', 'save.d'))).text();
          document.title = self.result = [instance.exports.__heap_base(), picture.width, save].join();
        });
        if (globalThis.process) import('node:fs').then(() => import('fs'));";
    let file = |name: &str| format!("{folder}/{name}");
    sandbox.write(&file("e1f0.wasm"), wat::parse_str(game).unwrap()).write(&file("art/a.png"), png([0, 9, 0]));
    sandbox.write(&file("save.db"), "a\0b").write(&file("main.js"), script);
    sandbox.write(&file("index.html"), "<title>Reeds</title><script src=main.js></script>");
}

#[track_caller]
fn plays(sandbox: &Sandbox, page: &str) {
    let browser = Browser::open_file(&sandbox.path(page));
    browser.wait_until("self.result");
    assert_eq!((browser.eval("result"), browser.errors()), (json!("8,4,a\0b"), Vec::new()));
}

#[test]
fn a_folder_is_taken_whole_with_no_rust() {
    let sandbox = Sandbox::new();
    write_site(&sandbox, "out");
    sandbox
        .write(".gitignore", "out")
        .write("out/.env", "TOKEN=1")
        .write("out/site.pem", "key")
        .write("Cargo.toml", "[broken");
    let mut command = sandbox.command(&["pack", "out", "--pack", "max"]);
    Run::of(command.env("PATH", "").env("CARGO", "missing"))
        .exits(0)
        .says("site.pem: it is a secret")
        .never_says(".env");
    plays(&sandbox, "dist/index.html");
    sandbox.run(&["pack", "out", "--budget", "1KB"]).exits(3);
}

#[test]
fn the_page_goes_beside_a_folder_that_it_would_lie_in() {
    let sandbox = Sandbox::new().with_browser();
    write_site(&sandbox, "dist");
    let entry = sandbox.read("dist/index.html");
    sandbox.run(&["pack", "dist"]).exits(0).says("dist.html: built, and passed every gate").never_says("warning");
    assert_eq!(sandbox.read("dist/index.html"), entry);
    plays(&sandbox, "dist.html");

    // An earlier output in the folder is no part of the site.
    for name in ["dist/one.html", "dist/two.html"] {
        sandbox.run(&["pack", "dist", "--out", name]).exits(0);
        assert_eq!(sandbox.read(name), sandbox.read("dist.html"));
    }
    sandbox.run(&["pack", "dist", "--out", "dist/index.html", "--force"]).exits(2).says("which the page is made from");
}

#[test]
fn the_game_may_be_on_another_page_and_a_site_needs_no_module() {
    let sandbox = Sandbox::new();
    write_site(&sandbox, "out/game");
    sandbox.run(&["pack", "missing"]).exits(2).says("missing is not a folder");
    sandbox.run(&["pack", "out"]).exits(2).says("holds no index.html").says("--template out");
    sandbox.run(&["pack", "out", "--template", "game/index.html"]).exits(0);
    plays(&sandbox, "dist/index.html");

    sandbox
        .write("out/index.html", "<iframe src=game/></iframe>")
        .run(&["pack", "out"])
        .exits(0)
        .says("game/e1f0.wasm");
    sandbox.plays(|browser| browser.wait_until("frames[0].result?.startsWith('8,4')"));

    sandbox.write("plain/index.html", "<script type=module>import { word } from './a.js'; self.result = word</script>");
    sandbox.write("plain/a.js", "export const word = 'js'").run(&["pack", "plain"]).exits(0);
    sandbox.plays(|browser| browser.wait_until("self.result == 'js'"));
}

#[test]
fn a_script_of_the_page_is_still_there_for_a_worker_that_is_named_elsewhere() {
    let sandbox = Sandbox::new();
    sandbox
        .write("out/rules.js", "self.rule = 'odd'")
        .write("out/think.js", "importScripts('rules.js'); postMessage(rule)");
    sandbox.write(
        "out/index.html",
        "<script src=rules.js></script><script>const hire = (file) => new Worker(file);
        ['think.js'].map(hire)[0].onmessage = ({ data }) => (self.result = data + rule)</script>",
    );
    sandbox.run(&["pack", "out"]).exits(0);
    sandbox.plays_everywhere(|browser| browser.wait_until("self.result == 'oddodd'"));
}

#[test]
fn what_the_served_site_does_too_is_a_warning_and_what_it_does_not_fails() {
    let sandbox = Sandbox::new().with_browser();
    let pack = |script: &str| {
        sandbox.write("out/a.txt", "a").write("out/index.html", format!("<script type=module>{script}</script>"));
        sandbox.run(&["pack", "out"])
    };
    let goes_on = "setInterval(() => (document.title = Date.now()), 50);";
    pack(&format!("{goes_on} await fetch(['gone', 'txt'].join('.')); console.error('low on fuel', Math.random())"))
        .exits(0)
        .says("Comparing")
        .says("low on fuel")
        .says("gone.txt is not in the page");
    pack(&format!("{goes_on} await fetch('a.txt')")).exits(0).never_says("Comparing").never_says("warning");
    pack("await fetch('a.txt')").exits(0).says("Comparing").never_says("warning");

    // Only a web server leaves a timing entry for a file.
    let if_served = "await (await fetch('a.txt')).text(); await new Promise((done) => setTimeout(done, 300));
        if (performance.getEntriesByType('resource').some(({ name }) => name.endsWith('a.txt')))";
    pack(&format!("{goes_on} {if_served}; else console.error('no timing')"))
        .exits(5)
        .says("no timing")
        .says("this tool's");
    pack(&format!("{if_served} document.title = 'drawn'")).exits(5).says("nothing was drawn").says("this tool's");
}

#[test]
fn a_frame_that_reads_its_query_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("out/index.html", "<iframe src='play.html?level=2'></iframe>");
    sandbox.write("out/play.html", "<script src=play.js></script>").write("out/play.js", "document.title = 'level'");
    sandbox.run(&["pack", "out"]).exits(0);
    sandbox.write("out/play.js", "document.title = location.search");
    sandbox.run(&["pack", "out"]).exits(2).says("index.html:1: play.html reads its query");
}

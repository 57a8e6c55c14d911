//! The gate on growth says what grew.

use serde_json::json;

use crate::reports::read_report;
use crate::support::{Run, Sandbox, noise};

/// Writes a module with a function of so many calls for each crate.
fn write_module(sandbox: &Sandbox, crates: &[(&str, usize)]) {
    let functions = String::from_iter(crates.iter().map(|(name, calls)| {
        let mut random = fastrand::Rng::with_seed(name.len() as u64);
        let body = String::from_iter((0..*calls).map(|_| format!("(call $tell (i32.const {}))", random.i32(..))));
        format!(r#"(func (@name "{name}::run") (export "{name}") {body})"#)
    }));
    let text = format!(r#"(module (import "env" "tell" (func $tell (param i32))) {functions})"#);
    sandbox.write("game.wasm", wat::parse_str(text).unwrap());
}

fn build(sandbox: &Sandbox, flags: &str) -> Run {
    let game = "--wasm game.wasm --template page.html --assets assets --pack deflate";
    sandbox.run(&Vec::from_iter(game.split(' ').chain(flags.split(' '))))
}

fn with_baseline() -> Sandbox {
    let sandbox = Sandbox::new();
    let host = "WebAssembly.instantiateStreaming(fetch('game.wasm'), { env: { tell() {} } })";
    sandbox.write("page.html", format!("<img src=logo.gif><script>{host}</script>")).write("logo.gif", noise(1, 300));
    sandbox.write("assets/music.bin", noise(2, 60_000)).write("assets/old.bin", noise(3, 3_000));
    write_module(&sandbox, &[("seal", 100), ("physics", 200)]);
    build(&sandbox, "--report main.json").exits(0);
    sandbox
}

#[test]
fn the_failure_the_summary_and_the_report_say_what_is_new_gone_or_larger() {
    let sandbox = with_baseline();
    std::fs::remove_file(sandbox.path("assets/old.bin")).unwrap();
    sandbox.write("assets/@boss`.bin", noise(4, 9_000)).write("logo.gif", noise(1, 600));
    write_module(&sandbox, &[("seal", 400), ("physics", 200)]);
    let run = build(&sandbox, "--baseline main.json --max-growth 1KB --summary summary.md --report report.json");
    run.exits(3).says("assets/@boss`.bin: new\n").says("the crate seal: larger\n").says("assets/old.bin: gone\n");
    run.says("+400  logo.gif: larger").never_says("music.bin: larger").never_says("the largest parts");

    let report = read_report(&sandbox);
    let changes = report["changes"].as_array().unwrap();
    let (first, last) = (&changes[0], changes.last().unwrap());
    assert_eq!((&first["name"], &first["before"]), (&json!("assets/@boss`.bin"), &json!(null)));
    assert_eq!((&last["name"], &last["bytes"]), (&json!("assets/old.bin"), &json!(null)));
    assert!(first["growth"].as_u64().unwrap().abs_diff(12_000) < 200, "{first}");
    let parts = report["parts"].as_array().unwrap();
    assert_eq!(report["bytes"], parts.iter().map(|part| part["bytes"].as_u64().unwrap()).sum::<u64>());
    assert!(parts.iter().any(|part| part["kind"] == "crate" && part["name"] == "physics"));

    let summary = sandbox.read("summary.md");
    assert!(summary.contains("** `` assets/@boss`.bin ``: new\n") && summary.contains("** the crate `seal`: larger\n"));
}

#[test]
fn a_page_that_is_the_same_has_no_changes_and_one_that_passes_shows_them() {
    let sandbox = with_baseline();
    build(&sandbox, "--baseline main.json --report report.json").exits(0);
    assert_eq!(read_report(&sandbox)["changes"], json!([]));
    sandbox.write("assets/new.bin", noise(5, 600));
    build(&sandbox, "--baseline main.json --summary summary.md").exits(0).says("assets/new.bin: new");
    assert!(sandbox.read("summary.md").contains("`assets/new.bin`: new"));
}

#[test]
fn a_baseline_with_no_parts_gives_the_total_and_one_with_damaged_parts_is_refused() {
    let sandbox = with_baseline();
    sandbox.write("old.json", include_str!("../fixtures/reports/version-1.json"));
    let run = build(&sandbox, "--baseline old.json --max-growth 1KB");
    run.exits(3).says("does not list its parts").says("the largest parts").never_says(": new");
    sandbox.write("torn.json", r#"{"version": 1, "bytes": 1, "parts": [{"name": "a"}]}"#);
    build(&sandbox, "--baseline torn.json").exits(2).says("damaged entry");
}

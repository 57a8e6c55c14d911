//! Budgets, the zip, baselines, and the reports.

use std::io::Read;

use base64::Engine;
use serde_json::{Value, json};

use crate::requests::{HEAD, check};
use crate::support::{Run, Sandbox, noise};

/// Written by the first release, for a page of 1,000 bytes. Every later release must read it.
const VERSION_1: &str = include_str!("../fixtures/reports/version-1.json");

fn page_of(bytes: usize) -> String {
    format!("{HEAD:x<bytes$}")
}

fn run(sandbox: &Sandbox, flags: &str) -> Run {
    sandbox.run(&["check", "page.html"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

pub fn read_report(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read("report.json")).unwrap()
}

pub fn failed_gates(report: &Value) -> Vec<&str> {
    report["failures"].as_array().unwrap().iter().map(|failed| failed["gate"].as_str().unwrap()).collect()
}

/// Reads the one entry as an unzipper would: from the end record, through the directory.
fn unzip(zip: &[u8]) -> Vec<u8> {
    let word = |at: usize| u32::from_le_bytes(zip[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!(&zip[zip.len() - 22..][..4], b"PK\x05\x06");
    let entry = word(zip.len() - 6);
    assert_eq!((&zip[entry..][..4], &zip[entry + 46..][..10]), (&b"PK\x01\x02"[..], &b"index.html"[..]));
    let data = &zip[word(entry + 42) + 40..][..word(entry + 20)];
    let mut page = Vec::new();
    flate2::read::DeflateDecoder::new(data).read_to_end(&mut page).unwrap();
    assert_eq!((crc32fast::hash(&page) as usize, page.len()), (word(entry + 16), word(entry + 24)));
    page
}

#[test]
fn a_budget_is_inclusive() {
    check(page_of(1_000), &["--budget", "1KB"]).exits(0).says("1,000 bytes (budget 1,000: 0 to spare)");
    check(page_of(1_001), &["--budget", "1KB"]).exits(3).says("1 byte over its budget of 1,000 bytes");
}

#[test]
fn the_zip_is_reproducible_and_held_to_its_own_budget() {
    let (here, there) = (Sandbox::new(), Sandbox::new());
    run(here.write("page.html", page_of(5_000)), "--zip").exits(0).says("page.zip");
    let zip = here.read_bytes("page.zip");
    assert_eq!(unzip(&zip), page_of(5_000).as_bytes());

    there.write("page.html", page_of(5_000));
    run(&there, &format!("--zip --zip-budget {}", zip.len() - 1)).exits(3).says("the zip is").says("1 byte over");
    run(&there, &format!("--zip-budget {}", zip.len())).exits(0);
    assert!(!there.path("page.zip").exists());
    run(&there, "--zip").exits(0);
    assert_eq!(there.read_bytes("page.zip"), zip);
}

#[test]
fn the_zip_takes_back_nearly_all_that_base64_added() {
    let payload = noise(3, 12_000);
    let page = format!("{HEAD}<script type=data>{}</script>", base64::prelude::BASE64_STANDARD.encode(&payload));
    let sandbox = Sandbox::new();
    run(sandbox.write("page.html", &page), "--zip").exits(0);
    let zip = sandbox.read_bytes("page.zip");
    assert_eq!(unzip(&zip), page.as_bytes());
    let (headers, markup) = (118, page.len() - 16_000);
    assert!(zip.len() <= payload.len() + headers + markup + 70, "{} bytes", zip.len());
}

#[test]
fn growth_is_measured_from_a_version_1_report() {
    let sandbox = Sandbox::new();
    sandbox.write("base.json", VERSION_1);
    let flags = "--baseline base.json --max-growth 100 --summary summary.md";
    run(sandbox.write("page.html", page_of(1_100)), flags).exits(0).says("+100 bytes (+10.0%)");
    run(sandbox.write("page.html", page_of(500)), flags).exits(0).says("-500 bytes (-50.0%)");
    run(sandbox.write("page.html", page_of(1_101)), flags).exits(3).says("grew by 101 bytes");
    assert!(sandbox.read("summary.md").contains("| Page | 1,101 | none | +101 bytes (+10.1%) from 1,000 |"));
}

#[test]
fn a_report_still_has_every_field_of_version_1() {
    let sandbox = Sandbox::new();
    sandbox.write("page.html", format!("{:x<1000}", format!("{HEAD}<img src=a.png>")));
    run(&sandbox, "--budget 999 --allow-host localhost --report report.json").exits(3);
    let (old, new) = (serde_json::from_str::<Value>(VERSION_1).unwrap(), read_report(&sandbox));
    assert_keeps(&old, &new, "report");
}

/// Fields may be added, and words for people may change.
fn assert_keeps(old: &Value, new: &Value, name: &str) {
    match old {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, old)| assert_keeps(old, new.get(name).expect(name), name))
        }
        Value::Array(items) => items.iter().enumerate().for_each(|(index, old)| assert_keeps(old, &new[index], name)),
        Value::String(_) if ["tool", "message", "help", "remedy"].contains(&name) => assert!(new.is_string(), "{name}"),
        _ => assert_eq!(old, new, "{name}"),
    }
}

#[test]
fn a_baseline_that_cannot_be_trusted_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("page.html", HEAD);
    let baselines = [
        ("{", "is not JSON"),
        ("[1]", "is not a report"),
        (r#"{"version": 2, "bytes": 1}"#, "newer"),
        (r#"{"version": 1, "bytes": null}"#, "made no page"),
        (r#"{"version": 1, "bytes": -5}"#, "whole number"),
    ];
    for (text, reason) in baselines {
        run(sandbox.write("base.json", text), "--baseline base.json").exits(2).says("base.json").says(reason);
    }
    run(&sandbox, "--baseline gone.json").exits(2).says("gone.json");
    run(&sandbox, "--max-growth 1KB").exits(2).says("--baseline");

    let from_powershell: Vec<u8> = format!("\u{feff}{VERSION_1}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    run(sandbox.write("base.json", from_powershell), "--baseline base.json").exits(0).says("1,000 bytes");
}

#[test]
fn no_output_overwrites_an_input_or_another_output() {
    let sandbox = Sandbox::new();
    sandbox.write("page.html", HEAD).write("base.json", VERSION_1);
    for flags in ["--report ./page.html", "--report a --summary a", "--baseline base.json --report base.json"] {
        run(&sandbox, flags).exits(2).says("would overwrite");
    }
    assert_eq!((sandbox.read("page.html").as_str(), sandbox.read("base.json").as_str()), (HEAD, VERSION_1));
}

#[test]
fn every_failed_gate_is_reported_and_the_lowest_code_returned() {
    let sandbox = Sandbox::new();
    sandbox.write("page.html", format!("{HEAD}<img src=a.png>"));
    let flags = "--budget 1 --zip-budget 1 --allow-host localhost --report report.json --summary out/summary.md";
    run(&sandbox, flags).exits(3).says("the page is").says("the zip is").says("a.png");
    assert_eq!(failed_gates(&read_report(&sandbox)), ["budget", "zip-budget", "requests"]);
    let summary = sandbox.read("out/summary.md");
    assert!(
        ["Failed", "over its budget", "a.png", "`localhost`"].iter().all(|text| summary.contains(text)),
        "{summary}"
    );
}

#[test]
fn a_run_that_ends_early_replaces_the_last_report() {
    let sandbox = Sandbox::new();
    let flags = ["--wasm", "game.wasm", "--report", "report.json", "--summary", "summary.md"];
    sandbox.tiny_game().run(&flags).exits(0).says("palette").says("optimised").says("0 found");
    let report = read_report(&sandbox);
    assert_eq!((&report["passed"], &report["bytes"]), (&json!(true), &json!(sandbox.read("dist/index.html").len())));

    sandbox.write("game.wasm", "not a module").run(&flags).exits(2);
    assert_eq!(failed_gates(&read_report(&sandbox)), ["input"]);
    assert!(sandbox.read("summary.md").contains("Failed"));

    run(sandbox.write("page.html", HEAD), "--report report.json").exits(0);
    run(&sandbox, "--report report.json --baseline gone.json").exits(2);
    assert_eq!(failed_gates(&read_report(&sandbox)), ["input"]);
}

#[test]
fn text_from_the_page_stays_text() {
    let sandbox = Sandbox::new();
    let url = "a\n```\n# <b>@all</b> [x](y)\n::error::\u{1b}[2J\u{202e}";
    sandbox.write("page.html", format!("{HEAD}<img src=\"{url}\">"));
    run(&sandbox, "--report report.json --summary summary.md").exits(4).never_says("\n::error").never_says("\u{202e}");
    let shown = r"a ``` # <b>@all</b> [x](y) ::error::\u{1b}[2J\u{202e}";
    assert_eq!(read_report(&sandbox)["requests"][0]["url"], shown);
    let summary = sandbox.read("summary.md");
    let [before, fenced, after] = summary.split("\n````").collect::<Vec<_>>()[..] else { panic!("{summary}") };
    assert!(fenced.contains(shown) && !before.contains("@all") && after.trim().is_empty(), "{summary}");
}

#[test]
fn with_a_zip_budget_the_zips_growth_is_held_too() {
    let sandbox = Sandbox::new();
    run(sandbox.write("page.html", page_of(5_000)), "--zip-budget 13KiB --report before.json").exits(0);
    let mut random = fastrand::Rng::with_seed(1);
    sandbox.write("page.html", page_of(3_000) + &String::from_iter((0..2_000).map(|_| random.alphanumeric())));
    run(&sandbox, "--baseline before.json --max-growth 100").exits(0);
    run(&sandbox, "--baseline before.json --max-growth 100 --zip-budget 13KiB").exits(3).says("the zip grew by");
}

#[test]
fn findings_have_kinds_and_like_ones_are_told_once() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "page.html",
        "<img src=a.png><script>fetch(a);\nfetch(b);\nfetch(c); new RTCPeerConnection</script><script>let = =</script>",
    );
    let told = run(&sandbox, "--report report.json");
    told.exits(4).says("fetch() with a computed URL, and 2 more like it").never_says("page.html:2:");
    told.says("pass --waive favicon --waive computed --waive unreadable");
    let report = read_report(&sandbox);
    let kinds: Vec<_> =
        report["requests"].as_array().unwrap().iter().map(|finding| finding["kind"].as_str().unwrap()).collect();
    assert_eq!(kinds, ["favicon", "local", "computed", "computed", "computed", "peer", "unreadable"]);
}

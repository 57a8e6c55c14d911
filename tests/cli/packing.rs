//! Packed pages in a real browser, the choice of wasm-opt, and the cache between builds.

use std::fs;

use crate::support::{Browser, Run, Sandbox, noise};

/// Runs the module, and shows its answer beside a digest of the embedded files.
const HOST: &str = r#"
const { wasm, files = {} } = document.currentScript;
const sum = (bytes) => bytes.reduce((sum, byte) => (sum * 7 + byte) % 9973, 0);
WebAssembly.instantiate(wasm).then(({ instance }) => {
  window.result = { answer: instance.exports.answer(1, 3, 5, 0), word: "phoque 🦭", sums: Object.values(files).map(sum) };
});
"#;
pub const BUILD: [&str; 4] = ["--wasm", "game.wasm", "--script", "host.js"];

/// Writes a game with enough code for `max` to pay for its decoder. Returns what it answers.
pub fn write_game(sandbox: &Sandbox, seed: u64) -> i32 {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut locals, mut code) = ([1_i32, 3, 5], String::new());
    for _ in 0..3_000 {
        let ([to, from], number) = ([(); 2].map(|()| random.usize(..3)), random.i32(1..5) * 2);
        code +=
            &format!("(local.set {to} (i32.add (local.get {to}) (i32.mul (local.get {from}) (i32.const {number}))))");
        code += &format!("(i32.store8 (local.get 3) (local.get {to}))");
        locals[to] = locals[to].wrapping_add(locals[from].wrapping_mul(number));
    }
    let text = format!(
        r#"(module (memory (export "memory") 1)
            (func $game::answer (export "answer") (param i32 i32 i32 i32) (result i32) {code} (local.get 0)))"#
    );
    sandbox.write("game.wasm", wat::parse_str(text).unwrap()).write("host.js", HOST);
    locals[0]
}

fn build(sandbox: &Sandbox, flags: &[&str]) -> Run {
    sandbox.run(&[&BUILD, flags].concat())
}

fn open(sandbox: &Sandbox, page: &str) -> Browser {
    Browser::open_file(&sandbox.path(page))
}

pub fn sum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |sum, &byte| (sum * 7 + u32::from(byte)) % 9973)
}

#[test]
fn every_method_starts_the_game_and_says_so_when_the_page_is_damaged() {
    let sandbox = Sandbox::new();
    let answer = write_game(&sandbox, 1);
    let mut sizes = Vec::new();
    for method in ["none", "deflate", "near-max", "max"] {
        build(&sandbox, &["--pack", method]).exits(0);
        let page = sandbox.read("dist/index.html");
        sizes.push(page.len());
        let browser = open(&sandbox, "dist/index.html");
        browser.wait_until("window.result");
        assert_eq!(browser.eval("[result.answer, result.word]"), serde_json::json!([answer, "phoque 🦭"]));
        assert_eq!(browser.errors(), [""; 0]);
        drop(browser);

        let at = page.find(&format!("type={method}/")).unwrap() + 3_000;
        let other_letter = if page.as_bytes()[at] == b'A' { "B" } else { "A" };
        sandbox.write("damaged.html", [&page[..at], other_letter, &page[at + 1..]].concat());
        sandbox.run(&["check", "damaged.html"]).exits(2).says("damaged");
        let browser = open(&sandbox, "damaged.html");
        browser.wait_until("document.querySelector('dialog')?.innerText.includes('its file is damaged')");
        assert_eq!(browser.eval("'result' in window"), false);
    }
    assert!(sizes.is_sorted_by(|a, b| a > b), "{sizes:?}");
}

#[test]
fn an_old_browser_is_told_so() {
    let sandbox = Sandbox::new();
    write_game(&sandbox, 1);
    build(&sandbox, &[]).exits(0);
    let aged = "<script>delete window.DecompressionStream</script><script id=gamePayload";
    sandbox.write("old.html", sandbox.read("dist/index.html").replace("<script id=gamePayload", aged));
    open(&sandbox, "old.html").wait_until("document.querySelector('dialog')?.innerText.includes('newer browser')");
}

#[test]
fn a_host_that_forbids_webassembly_is_not_taken_for_an_old_browser() {
    let sandbox = Sandbox::new();
    write_game(&sandbox, 1);
    for method in ["max", "lzma"] {
        build(&sandbox, &["--pack", method]).exits(0);
        let strict =
            r#"<meta charset=utf-8><meta http-equiv=Content-Security-Policy content="script-src 'unsafe-inline'">"#;
        sandbox.write("strict.html", sandbox.read("dist/index.html").replacen("<meta charset=utf-8>", strict, 1));
        open(&sandbox, "strict.html")
            .wait_until("document.querySelector('dialog')?.innerText.includes('WebAssembly cannot run')");
    }
}

#[test]
fn a_long_unpacking_shows_progress_and_brings_every_file() {
    let sandbox = Sandbox::new();
    let answer = write_game(&sandbox, 1);
    let level = b"#..#.##\n".repeat(16_000);
    let mut picture = noise(1, 2_000);
    picture[..4].copy_from_slice(b"\x89PNG");
    sandbox.write("assets/level.txt", &level).write("assets/a.png", &picture);
    build(&sandbox, &["--pack", "max", "--assets", "assets"]).exits(0);

    let watcher = "<script>steps = []; new MutationObserver((changes) => steps.push(changes[0].target.value))
        .observe(document, { subtree: true, attributeFilter: ['value'] })</script><script id=gamePayload type=max/4>";
    sandbox
        .write("watched.html", sandbox.read("dist/index.html").replace("<script id=gamePayload type=max/4>", watcher));
    let browser = open(&sandbox, "watched.html");
    browser.wait_until("window.result");
    assert_eq!(browser.eval("result.answer"), answer);
    for file in [level, picture] {
        assert_eq!(browser.eval(&format!("result.sums.includes({})", sum(&file))), true);
    }
    assert_eq!(browser.eval("steps.length > 2 && steps[1] > 0 && !document.querySelector('progress')"), true);
}

#[test]
fn max_needs_no_rustc() {
    let sandbox = Sandbox::new();
    write_game(&sandbox, 1);
    for method in ["max", "near-max"] {
        let mut command = sandbox.command(&[&BUILD[..], &["--pack", method]].concat());
        Run::of(command.env("RUSTC", sandbox.path("missing")).env("PATH", "")).exits(0);
        assert!(sandbox.read("dist/index.html").contains(&format!("type={method}/")));
    }
}

/// Builds with a cache of the sandbox's own, and returns the page.
fn build_with_cache(sandbox: &Sandbox, cache: &str, flags: &[&str]) -> String {
    let mut command = sandbox.command(&[&BUILD, flags].concat());
    Run::of(command.env("STICKFIGHT_CACHE", sandbox.path(cache))).exits(0);
    sandbox.read("dist/index.html")
}

#[test]
fn no_stale_or_damaged_cache_entry_reaches_a_page() {
    let sandbox = Sandbox::new();
    write_game(&sandbox, 1);
    let mut last = build_with_cache(&sandbox, "warm", &[]);
    let changes: [(&dyn Fn(), &[&str]); 4] = [
        (&|| _ = write_game(&sandbox, 2), &[]),
        (&|| _ = sandbox.write("host.js", HOST.replace("phoque", "seal")), &[]),
        (&|| _ = sandbox.write("assets/a.txt", "one"), &["--assets", "assets"]),
        (&|| _ = sandbox.write("assets/a.txt", "two"), &["--assets", "assets"]),
    ];
    for (round, (change, flags)) in changes.iter().enumerate() {
        change();
        let page = build_with_cache(&sandbox, "warm", flags);
        assert!(page != last && page == build_with_cache(&sandbox, &format!("cold-{round}"), flags), "change {round}");
        last = page;
    }

    let page = build_with_cache(&sandbox, "warm", &["--pack", "max"]);
    for entry in fs::read_dir(sandbox.path("warm/stages-1")).unwrap() {
        let path = entry.unwrap().path();
        let mut bytes = fs::read(&path).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(path, bytes).unwrap();
    }
    assert!(build_with_cache(&sandbox, "warm", &["--pack", "max"]) == page);
}

#[test]
fn a_missing_wasm_opt_is_named() {
    let sandbox = Sandbox::new();
    write_game(&sandbox, 1);
    build(&sandbox, &["--wasm-opt", "no-such-wasm-opt"]).exits(1).says("no-such-wasm-opt").says("install Binaryen");
}

#[cfg(unix)]
mod with_a_stand_in_for_wasm_opt {
    use super::*;

    /// `action` has the input as `$1` and the output as `$3`.
    fn install(sandbox: &Sandbox, version: u32, action: &str) {
        let answer = format!("[ \"$1\" = --version ] && echo 'wasm-opt version {version}' && exit");
        sandbox.program("opt", &format!("{answer}\necho \"$@\" >> calls\n{action}"));
    }

    #[test]
    fn it_is_run_in_place_of_the_linked_one_and_only_when_something_has_changed() {
        let sandbox = Sandbox::new();
        write_game(&sandbox, 1);
        install(&sandbox, 120, "cp \"$1\" \"$3\"");
        sandbox.write("red.toml", "[colors]\npaper = \"red\"");
        let calls_after = |flags: &[&str]| {
            build_with_cache(&sandbox, "cache", &[&["--wasm-opt", "./opt"], flags].concat());
            sandbox.read("calls")
        };
        let calls = calls_after(&[]);
        assert!(calls.contains("--mvp-features") && calls.contains("-Oz"), "{calls}");
        assert_eq!(calls_after(&[]), calls);
        assert_eq!(calls_after(&["--palette", "red.toml"]), calls);
        install(&sandbox, 121, "cp \"$1\" \"$3\"");
        assert_ne!(calls_after(&[]), calls);
    }

    #[test]
    fn one_that_is_old_or_broken_stops_the_build() {
        let faults = [
            (108, "cp \"$1\" \"$3\"", "too old"),
            (120, "echo 'out of cheese' >&2; exit 3", "out of cheese"),
            (120, "true", "wrote no module"),
            (120, "head -c 100 \"$1\" > \"$3\"", "not valid"),
        ];
        for (version, action, word) in faults {
            let sandbox = Sandbox::new();
            write_game(&sandbox, 1);
            install(&sandbox, version, action);
            build(&sandbox, &["--wasm-opt", "./opt"]).exits(1).says(word);
            assert!(!sandbox.path("dist/index.html").exists());
        }
    }
}

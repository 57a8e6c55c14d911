//! No output replaces a file of the user's.

use crate::support::{Sandbox, checkout, game_source};

const GAME: [&str; 2] = ["--wasm", "game.wasm"];

#[test]
fn no_output_replaces_a_file_of_the_users() {
    let sandbox = Sandbox::new();
    sandbox.game_crate(".", "game", "").write("index.html", "mine").write("page", "mine").write("look", "# mine");
    let files = ["Cargo.toml", "src/lib.rs", "index.html", "page", "look"];
    let before = files.map(|file| sandbox.read(file));
    let slips: [&[&str]; 9] = [
        &["--out", "index.html"],
        &["--out", "src/lib.rs"],
        &["--summary", "Cargo.toml"],
        &["--summary", "index.html"],
        &["--template", "page", "--out", "./page"],
        &["--template", "page", "--summary", "page", "--palette", "none-such"],
        &["--palette", "look", "--report", "src/../look"],
        &["--out", "new/../both", "--report", "both"],
        &["--out", "dist/"],
    ];
    for flags in slips {
        sandbox.run(flags).exits(2);
        assert_eq!(files.map(|file| sandbox.read(file)), before, "{flags:?}");
    }
}

#[test]
fn a_built_page_beside_the_manifest_can_be_built_again() {
    let sandbox = Sandbox::new();
    sandbox.game_crate(".", "game", "").run(&["--out", "index.html"]).exits(0);
    sandbox.run(&["--out", "index.html", "--title", "Again"]).exits(0);
    assert!(sandbox.read("index.html").contains("Again"));
}

#[test]
fn outputs_among_the_assets_are_not_embedded_by_the_next_build() {
    let sandbox = Sandbox::new();
    sandbox.write("assets/a.txt", "a").write("empty.wasm", b"\0asm\x01\0\0\0");
    sandbox.write("host.js", "WebAssembly.instantiateStreaming(fetch('empty.wasm')); fetch('assets/a.txt')");
    let game = ["--wasm", "empty.wasm", "--script", "host.js", "--assets", "assets"];
    let flags = [&game[..], &["--out", "assets/page.html", "--zip", "--report", "assets/report.json"]].concat();
    for _ in 0..2 {
        sandbox.run(&flags).exits(0).says("Embedding 2 files,").says("host.js").says("assets/a.txt");
    }
}

#[test]
fn no_output_replaces_a_file_that_the_build_reads() {
    let sandbox = Sandbox::new();
    sandbox
        .game_crate(".", "game", "")
        .write("src/lib.rs", game_source("include_bytes!(\"../level.json\").len() as i32"));
    let files = ["level.json", "art/map.json", "art/story.md", "art/page.html", "art/page.zip", "art/shot.png"];
    for file in files {
        sandbox.write(file, "mine");
    }
    let slips: [&[&str]; 7] = [
        &["--report", "level.json"],
        &["--report", "art/map.json"],
        &["--report", "art/map.json", "--palette", "none-such"],
        &["--summary", "art/story.md"],
        &["--out", "art/page.html"],
        &["--out", "art/page.htm", "--zip"],
        &["--screenshot", "art/shot.png"],
    ];
    for flags in slips {
        sandbox.run(&[&["--assets", "art"], flags].concat()).exits(2);
        assert_eq!(files.map(|file| sandbox.read(file)), ["mine"; 6], "{flags:?}");
    }
}

#[test]
fn each_output_replaces_only_the_tools_own_file_unless_it_is_forced() {
    let sandbox = Sandbox::new().with_browser();
    sandbox.tiny_game().run(&[&GAME[..], &["--out", "built.html"]].concat()).exits(0);
    let commands: [(&str, &[&str]); 7] = [
        ("dist/index.html", &GAME),
        ("built.zip", &["check", "built.html", "--zip"]),
        ("report.json", &["check", "built.html", "--report", "report.json"]),
        ("summary.md", &["check", "built.html", "--summary", "summary.md"]),
        ("shot.png", &["check", "built.html", "--screenshot", "shot.png", "--min-fps", "0"]),
        ("map.html", &["size", "--wasm", "game.wasm", "--treemap", "map.html"]),
        ("night.html", &["repaint", "built.html", "--palette", "night-felt", "--out", "night.html"]),
    ];
    for (output, command) in commands {
        let mine = "Mine, with gamePayload and stickfight-build in it";
        sandbox.write(output, mine).run(command).exits(2).says(output).says("--force");
        assert_eq!(sandbox.read(output), mine);
        sandbox.run(&[command, &["--force"]].concat()).exits(0);
        assert_ne!(sandbox.read_bytes(output), mine.as_bytes());
        sandbox.run(command).exits(0);
    }
}

#[test]
fn force_is_no_setting_and_replaces_no_input() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game().write("page.html", "<img src=a.svg>").write("a.svg", "mine");
    for flags in [["--out", "page.html"], ["--report", "a.svg"]] {
        sandbox.run(&[&GAME[..], &["--template", "page.html", "--force"], &flags].concat()).exits(2);
    }
    assert_eq!([sandbox.read("page.html"), sandbox.read("a.svg")], ["<img src=a.svg>", "mine"]);
    sandbox.game_crate(".", "game", "[package.metadata.stickfight]\nforce = true");
    sandbox.run(&[]).exits(2).says("--force on the command line");
}

#[test]
fn an_empty_file_and_a_page_of_any_release_are_replaced() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game().write("dist/index.html", "").run(&GAME).exits(0);
    for page in std::fs::read_dir(checkout().join("tests/fixtures/payloads")).unwrap().flatten() {
        sandbox.write("dist/index.html", std::fs::read(page.path()).unwrap()).run(&GAME).exits(0);
    }
}

#[test]
fn a_dist_page_that_another_tool_can_write_again_is_replaced() {
    let projects = [
        (".gitignore", "/dist", 0),
        ("index.html", "<link data-trunk rel=rust>", 0),
        ("package.json", r#"{ "devDependencies": { "vite": "7" } }"#, 0),
        ("package.json", r#"{ "devDependencies": { "webpack": "5" } }"#, 2),
        (".gitignore", "/dist/*.js", 2),
    ];
    for (name, text, code) in projects {
        Sandbox::new().tiny_game().write(name, text).write("dist/index.html", "other").run(&GAME).exits(code);
    }
    let sandbox = Sandbox::new();
    sandbox.tiny_game().write(".gitignore", "*.html").write("mine.html", "mine");
    sandbox.run(&[&GAME[..], &["--out", "mine.html"]].concat()).exits(2);
}

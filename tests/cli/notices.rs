//! `--notice` and `--licenses`: texts, such as licences, that a page carries whole.

use crate::support::{Browser, Sandbox, manifest};

const NOTICES: &str = "document.getElementById('gameNotices').content.textContent";
const LICENCE: &str = "Copyright \u{a9} Zo\u{eb} <zoe@example.com> &amp; \u{4e2d}\n\n    https://example.com/licence\n\
                       </template><img src=a.png><script>throw 1</script><!-- {{ title }}";

#[test]
fn notices_stay_text_and_outlive_a_repaint() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game().write("MIT.txt", LICENCE).write("more.txt", "The second.\n");
    sandbox.run(&["--wasm", "game.wasm", "--notice", "MIT.txt", "--notice", "more.txt"]).exits(0);
    sandbox.run(&["repaint", "dist/index.html", "--palette", "night-felt"]).exits(0);
    sandbox.plays_everywhere(|browser| {
        browser.wait_until("document.body.dataset.answer");
        assert_eq!(browser.eval(NOTICES), format!("\n{LICENCE}\n\nThe second.\n"));
        assert_eq!(browser.eval("document.body.innerText"), "a tiny game");
    });
}

#[test]
fn a_page_with_scripts_of_its_own_can_show_them() {
    let sandbox = Sandbox::new();
    sandbox.idle_game().write("MIT.txt", "Free.");
    sandbox.write("www/index.html", format!("<p>Game</p><script>onload = () => (self.result = {NOTICES})</script>"));
    sandbox.run(&["--wasm", "game.wasm", "--template", "www/index.html", "--notice", "MIT.txt"]).exits(0);
    let browser = Browser::open_file(&sandbox.path("dist/index.html"));
    browser.wait_until("self.result");
    assert_eq!(browser.eval("result"), "\nFree.\n");
}

#[test]
fn a_notice_gives_the_same_page_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let page = |bytes: &[u8]| {
        sandbox.tiny_game().write("MIT.txt", bytes).run(&["--wasm", "game.wasm", "--notice", "MIT.txt"]).exits(0);
        sandbox.read("dist/index.html")
    };
    let clean = page("\u{a9} me\nFree.\n".as_bytes());
    let wide: Vec<u8> = "\u{feff}\u{a9} me\r\nFree.\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [&wide[..], "\u{feff}\u{a9} me\r\nFree.".as_bytes(), b"\xa9 me\rFree.\r"] {
        assert!(page(saved) == clean, "{saved:?}");
    }
}

#[test]
fn a_setting_names_notices_from_the_manifests_folder() {
    let sandbox = Sandbox::new();
    sandbox.game_crate("game", "game", "[package.metadata.stickfight]\nnotice = [\"MIT.txt\"]");
    sandbox.write("game/MIT.txt", "Free as a bird.").run(&["--manifest-path", "game/Cargo.toml"]).exits(0);
    assert!(sandbox.read("dist/index.html").contains("Free as a bird."));
}

#[test]
fn a_bad_notice_is_refused_and_a_good_one_is_never_replaced() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game().write("logo.png", b"\x89PNG\0\0\0\x01\xff\xfe\x03").write("notes.md", "Mine.");
    sandbox.write("long.txt", vec![b'a'; 10_000_001]);
    for name in ["missing.txt", "logo.png", "long.txt"] {
        sandbox.run(&["--wasm", "game.wasm", "--notice", name]).exits(2).says(name);
    }
    sandbox.run(&["--wasm", "game.wasm", "--notice", "notes.md", "--summary", "notes.md"]).exits(2);
    assert_eq!(sandbox.read("notes.md"), "Mine.");
}

#[test]
fn licenses_gives_each_text_once_and_every_copyright_line_and_names_a_crate_with_none() {
    let sandbox = Sandbox::new();
    let terms = "Use it as you like, so long as\nthis line stays with it.";
    for (name, licence) in [
        ("one", format!("Copyright (c) 2019 First Holder\n\n{terms}")),
        ("two", format!("The Own License\n\nCopyright 2021 Second Holder\n\n{}", terms.replace('\n', " "))),
        ("tool", "Copyright 2022 Only At Build Time\n\nOther terms.".to_owned()),
        ("bare", String::new()),
    ] {
        sandbox
            .write(&format!("{name}/Cargo.toml"), manifest(name, ""))
            .write(&format!("{name}/src/lib.rs"), "#![no_std]");
        sandbox.write(&format!("{name}/{}", if licence.is_empty() { "README" } else { "LICENSE" }), licence);
    }
    let uses = "[dependencies]\none.path = '../one'\ntwo.path = '../two'\nbare.path = '../bare'\n\
                [build-dependencies]\ntool.path = '../tool'";
    sandbox.game_crate("game", "game", uses).write("game/build.rs", "fn main() {}");
    let run = sandbox.run(&["--manifest-path", "game/Cargo.toml", "--licenses"]);
    run.exits(0).says("no licence was found for bare 0.1.0").never_says("for game 0.1.0");
    let page = sandbox.read("dist/index.html");
    let count = |text: &str| page.matches(text).count();
    assert_eq!(["First Holder", "Second Holder", "Use it as you like", "At Build Time"].map(count), [1, 1, 1, 0]);
    assert_eq!(["Rust Project Contributors", "Permission is hereby granted"].map(count), [1, 1]);
}

#[test]
fn the_licences_of_a_macroquad_game_take_under_20_kb() {
    let sandbox = Sandbox::new();
    sandbox.fixture_game("macroquad").build_fixture(&["--licenses"]).exits(0);
    let page = sandbox.read("dist/index.html");
    let notices = page.split_once("gameNotices").unwrap().1;
    assert!(notices.len() < 20_000, "{}", notices.len());
    assert_eq!(notices.matches("Grant of Patent License").count(), 1);
    assert!(notices.contains("Fedor Logachev"));
}

//! `new`, and the game that it writes.

use std::process::Command;

use serde_json::Value;

use crate::support::{Browser, Run, Sandbox};

const ANNOUNCED: &str = "document.querySelector('[aria-live]')?.textContent";

#[test]
fn the_starter_builds_at_once_and_plays() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "games/Apple \u{e9} 2"]).exits(0).says("cd \"games");
    let folder = sandbox.path("games/Apple \u{e9} 2");
    for file in [".gitignore", ".github/workflows/page.yml", "palette.toml", "kit/Cargo.toml"] {
        assert!(folder.join(file).is_file(), "{file}");
    }
    Run::of(sandbox.command(&["--offline"]).current_dir(&folder)).exits(0).says("budget").never_says("warning");

    let browser = Browser::open_file(&folder.join("dist/index.html"));
    browser.wait_until(&format!("{ANNOUNCED}?.includes('Press Enter')"));
    browser.press_key("Enter");
    browser.wait_until(&format!("/Go|You caught/.test({ANNOUNCED})"));
    assert_eq!(browser.eval("document.title"), "Apple \u{e9} 2");
    assert_eq!(browser.errors(), [""; 0]);

    let smallest = ["--offline", "--pack", "max", "--zip-budget", "10650"];
    Run::of(sandbox.command(&smallest).current_dir(&folder)).exits(0);

    let size = Run::of(sandbox.command(&["size", "--json", "--offline"]).current_dir(&folder));
    let size: Value = serde_json::from_str(&size.exits(0).stdout).unwrap();
    let code = size["page"]["parts"].as_array().unwrap().iter().find(|part| part["name"] == "code").unwrap();
    let crate_of = |name: &str| code["parts"].as_array().unwrap().iter().find(|part| part["name"] == name);
    assert!(crate_of("apple_2").is_some_and(|own| own.to_string().contains("kit_frame")), "{code:#}");

    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["test", "--offline", "--lib"]).env_remove("CARGO_TARGET_DIR").current_dir(&folder);
    Run::of(&mut cargo).exits(0).says("4 passed");
}

#[test]
fn a_game_of_one_blob_one_word_and_one_beep_zips_to_under_7000_bytes() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "."]).exits(0);
    let game = r#"#![cfg_attr(target_arch = "wasm32", no_std)]
        use stickfight_kit::{Align, Color, Game, Kit, Tone, Wave, math::vec2};
        pub struct Floor;
        impl Game for Floor {
            const NEW: Self = Self;
            fn step(&mut self, kit: &mut Kit) {
                if kit.tap().is_some() {
                    kit.play(&[Tone::new(Wave::Sine, 440, 440, 100)], 1.0);
                }
            }
            fn draw(&self, kit: &mut Kit) {
                kit.backdrop(vec2(0.0, 0.0));
                kit.blob(vec2(200.0, 200.0), vec2(40.0, 40.0), Color::PLAYER, 1);
                kit.text("HELLO", vec2(200.0, 100.0), 20.0, Color::INK, Align::Center);
            }
        }
        stickfight_kit::game! { Floor, name: "floor", materials: [felt], roles: {} }"#;
    sandbox.write("src/lib.rs", game).write("palette.toml", r#"material = "felt""#);
    sandbox.run(&["--offline", "--title", "floor", "--pack", "max", "--zip-budget", "6999"]).exits(0);
}

/// The starter, with `code` at the head of its first step.
pub fn starter_with(code: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "."]).exits(0);
    let step = "fn step(&mut self, kit: &mut Kit) {";
    sandbox.write("src/lib.rs", sandbox.read("src/lib.rs").replace(step, &format!("{step}\n{code}")));
    sandbox
}

pub const PANICS: &str =
    r#"stickfight_kit::log!("best is {}", self.best); assert!(self.best > 0, "level {} has no exit", self.best);"#;

#[test]
fn a_debug_page_tells_of_a_panic_and_an_ordinary_one_holds_no_word_of_it() {
    let sandbox = starter_with(PANICS).with_browser();
    let run = sandbox.run(&["--offline", "--debug", "--play", "--report", "report.json"]);
    run.exits(5).says("panicked at src/lib.rs:").says("level 0 has no exit").never_says("over the budget");
    let errors = serde_json::from_str::<Value>(&sandbox.read("report.json")).unwrap()["play"]["errors"].take();
    assert!(errors[0].as_str().unwrap().ends_with("level 0 has no exit") && errors[1].is_null(), "{errors}");
    sandbox.run(&["--offline", "--debug", "--budget", "1KB"]).exits(3);

    sandbox.run(&["--offline"]).exits(5).says("the game stops as it starts").says("--debug");
    sandbox.run(&["--offline", "--waive", "start"]).exits(0);
    let browser = Browser::open_file(&sandbox.path("dist/index.html"));
    browser.wait_until("document.body.innerText.includes('has stopped')");
    assert_eq!(browser.eval("/exit|browser/.test(document.body.innerText)"), false);
}

#[test]
fn a_game_that_wants_a_heap_is_told_of_the_feature() {
    let sandbox = starter_with(r#"let _ = format!("{}", self.best);"#);
    sandbox.run(&["--offline"]).exits(1).says(r#"features = ["alloc"]"#);
}

#[test]
fn any_folder_name_gives_a_package_name() {
    let sandbox = Sandbox::new();
    for (folder, name) in [("My Game!", "my-game"), ("2048", "game-2048"), ("test", "game-test"), ("游戏", "game")] {
        sandbox.run(&["new", folder]).exits(0);
        assert!(sandbox.read(&format!("{folder}/Cargo.toml")).contains(&format!("name = \"{name}\"")), "{folder}");
    }
}

#[test]
fn nothing_is_ever_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("a/src/lib.rs", "mine").write("b/kit", "mine").write("c", "mine").write("d/notes.txt", "mine");
    for folder in ["a", "b", "c"] {
        sandbox.run(&["new", folder]).exits(2).says("nothing was written");
        assert!(!sandbox.path(&format!("{folder}/Cargo.toml")).exists());
    }
    sandbox.run(&["new", "d"]).exits(0);
    for file in ["a/src/lib.rs", "b/kit", "c", "d/notes.txt"] {
        assert_eq!(sandbox.read(file), "mine");
    }
}

#[test]
fn the_workflow_installs_the_tool_from_where_this_copy_came() {
    let sandbox = Sandbox::new();
    let source = "git+https://me:token@git.example/team/tool?branch=next#0123abc";
    let record = format!("[v1]\n\"stickfight-build {} ({source})\" = []", env!("CARGO_PKG_VERSION"));
    sandbox.write("home/.crates.toml", record).write("home/bin/other", "");
    let tool = sandbox.path("home/bin/stickfight-build");
    // Copied by another process: a file that this one had open could be busy in another test's child.
    Run::of(Command::new("cp").arg(env!("CARGO_BIN_EXE_stickfight-build")).arg(&tool)).exits(0);

    Run::of(Command::new(tool).arg("new").arg(sandbox.path("game"))).exits(0).never_says("fill in");
    let workflow = sandbox.read("game/.github/workflows/page.yml");
    assert!(workflow.contains("TOOL_REPOSITORY: \"https://git.example/team/tool\"\n"), "{workflow}");
    assert!(workflow.contains("TOOL_REVISION: \"0123abc\"\n"), "{workflow}");
}

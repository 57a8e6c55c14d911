//! Cargo projects as people lay them out.

use std::fs;
use std::process::Command;

use crate::support::{Run, Sandbox, game_source, manifest};

const WORKSPACE: &str = "[workspace]\nresolver = \"3\"\nmembers = [\"games/*\"]\n";

/// A game that compiles only when a `cfg` condition holds.
pub fn needing(condition: &str) -> String {
    format!("#![allow(unexpected_cfgs)]\n#[cfg(not({condition}))]\ncompile_error!(\"not set\");\n{}", game_source("42"))
}

pub fn built_in_profile(sandbox: &Sandbox, folder: &str, module: &str) -> bool {
    sandbox.path(&format!("target/wasm32-unknown-unknown/{folder}/{module}.wasm")).exists()
}

/// Publishes a crate to a registry in the sandbox, which then stands in for crates.io.
fn publish(sandbox: &Sandbox, name: &str, version: &str, rest: &str, source: &str) {
    let folder = format!(".registry/{name}-{version}");
    sandbox.write(".cargo/config.toml", "source.crates-io.replace-with = 'own'\nsource.own.directory = '.registry'");
    sandbox.write(&format!("{folder}/Cargo.toml"), manifest(name, rest).replacen("0.1.0", version, 1));
    sandbox.write(&format!("{folder}/src/lib.rs"), source);
    sandbox.write(&format!("{folder}/.cargo-checksum.json"), r#"{"files":{}}"#);
}

fn files_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path(folder)).unwrap().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn hyphens_spaces_their_target_folder_and_strip_all_work_and_nothing_else_is_written() {
    let sandbox = Sandbox::new();
    sandbox.game_crate("my games/é", "my-game", "[profile.release]\nstrip = true");
    sandbox.write("my games/é/.cargo/config.toml", "build.target-dir = \"../built things\"");
    Run::of(sandbox.command(&[]).current_dir(sandbox.path("my games/é"))).exits(0).says("my-game");
    assert_eq!(files_in(&sandbox, "my games"), ["built things", "é"]);
    assert_eq!(files_in(&sandbox, "my games/é"), [".cargo", "Cargo.lock", "Cargo.toml", "dist", "src"]);
    assert_eq!(files_in(&sandbox, "my games/é/dist"), ["index.html"]);
}

#[test]
fn the_users_rustflags_are_kept_wherever_they_are_set() {
    let sandbox = Sandbox::new();
    sandbox.game_crate(".", "game", "").write("src/lib.rs", needing("mine"));
    sandbox.run(&[]).exits(1).says("not set");
    Run::of(sandbox.command(&[]).env("RUSTFLAGS", "--cfg mine")).exits(0);
    for table in ["build", "target.wasm32-unknown-unknown", "target.'cfg(target_arch = \"wasm32\")'"] {
        sandbox.write(".cargo/config.toml", format!("[{table}]\nrustflags = [\"--cfg\", \"mine\"]")).run(&[]).exits(0);
    }
}

#[test]
fn features_reach_cargo() {
    let sandbox = Sandbox::new();
    sandbox
        .game_crate(".", "game", "[features]\na = []\nb = []")
        .write("src/lib.rs", needing("all(feature = \"a\", feature = \"b\")"));
    sandbox.run(&["--features", "a"]).exits(1);
    sandbox.run(&["--features", "a,b"]).exits(0);
}

#[test]
fn default_features_can_be_left_off_and_all_turned_on() {
    let sandbox = Sandbox::new();
    sandbox.game_crate(".", "game", "[features]\ndefault = [\"a\"]\na = []\nb = []");
    sandbox.write("src/lib.rs", needing("any(not(feature = \"a\"), feature = \"b\")")).run(&[]).exits(1);
    sandbox.run(&["--no-default-features"]).exits(0);
    sandbox.run(&["--all-features"]).exits(0);
}

#[test]
fn rustflags_from_an_included_configuration_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.game_crate(".", "game", "").write("src/lib.rs", needing("all(mine, theirs, not(native))"));
    for table in ["build", "target.wasm32-unknown-unknown", "target.'cfg(target_arch = \"wasm32\")'"] {
        let flags = |name| format!("[{table}]\nrustflags = ['--cfg', '{name}']\n");
        sandbox.write(".cargo/config.toml", format!("include = [{{ path = 'more/web.toml' }}]\n{}", flags("mine")));
        sandbox.write(".cargo/more/web.toml", flags("theirs") + "[target.'cfg(unix)']\nrustflags = '--cfg native'");
        sandbox.run(&[]).exits(0);
    }
}

#[test]
fn the_users_values_for_our_profile_win_key_by_key() {
    let sandbox = Sandbox::new();
    let script = "fn main() { println!(\"cargo:warning=level {}\", std::env::var(\"OPT_LEVEL\").unwrap()) }";
    sandbox.game_crate(".", "game", "[profile.stickfight]\nlto = false").write("build.rs", script);
    sandbox.run(&[]).exits(0).says("warning: game@0.1.0: level 3");
    sandbox.game_crate(".", "game", "[profile.release]\nopt-level = 's'");
    let run = sandbox.run(&[]);
    run.exits(0).says("level s");
    assert!(run.stdout.lines().any(|line| line.split_whitespace().eq(["opt-level", "s"])), "{}", run.stdout);
    Run::of(sandbox.command(&[]).env("CARGO_PROFILE_STICKFIGHT_OPT_LEVEL", "1")).exits(0).says("level 1");
    sandbox.game_crate(".", "game", "[profile.stickfight]\nopt-level = 3").run(&[]).exits(0).says("level 3");
    sandbox.write(".cargo/config.toml", "profile.stickfight.opt-level = 2").run(&[]).exits(0).says("level 2");
}

#[test]
fn another_profile_is_built_as_cargo_would_but_keeps_its_names() {
    let sandbox = Sandbox::new();
    sandbox.game_crate(".", "game", "[profile.fast]\ninherits = 'release'\nstrip = true");
    sandbox.run(&["--profile", "fast"]).exits(0);
    let module = sandbox.read_bytes("target/wasm32-unknown-unknown/fast/game.wasm");
    assert!(String::from_utf8_lossy(&module).contains("\x04name"));
    sandbox.run(&["--profile", "dev"]).exits(0);
    assert!(built_in_profile(&sandbox, "debug", "game"));
    sandbox.run(&["--profile", "fats"]).exits(2).says("did you mean `--profile fast`?");
}

#[test]
fn getrandom_gets_its_backend_only_where_it_needs_one() {
    let backend = "getrandom_backend = \"wasm_js\"";
    for (version, table, condition) in [
        ("0.3.3", "dependencies", backend.to_owned()),
        ("0.3.3", "build-dependencies", format!("not({backend})")),
        ("0.3.4", "dependencies", format!("not({backend})")),
    ] {
        let sandbox = Sandbox::new();
        publish(&sandbox, "getrandom", version, "", "");
        sandbox.game_crate(".", "game", &format!("[{table}]\ngetrandom = '0.3'"));
        sandbox.write("src/lib.rs", needing(&condition)).run(&["--offline"]).exits(0);
    }
}

#[test]
fn getrandom_without_its_web_feature_gets_the_lines_to_add() {
    let sandbox = Sandbox::new();
    publish(&sandbox, "getrandom", "0.2.15", "", r#"compile_error!("enable the \"js\" feature");"#);
    sandbox.game_crate(".", "game", "[dependencies]\ngetrandom = '0.2'");
    sandbox.run(&["--offline"]).exits(1).says(r#"version = "0.2", features = ["js"]"#);
}

#[test]
fn a_lock_file_too_old_for_this_rust_gets_the_update_that_mends_it() {
    let sandbox = Sandbox::new();
    publish(&sandbox, "time", "0.3.20", "", "compile_error!(\"type annotations needed\");");
    sandbox.game_crate(".", "game", "[dependencies]\ntime = '0.3'");
    sandbox.run(&["--offline"]).exits(1).says("allow 0.3.35 or later");

    publish(&sandbox, "time", "0.3.36", "", "");
    sandbox.run(&["--offline"]).exits(1).says("too old for this Rust; run `cargo update -p time`");
    Run::of(sandbox.command(&["--offline"]).env("CARGO_TERM_QUIET", "true")).says("run `cargo update -p time`");
    Run::of(Command::new("cargo").args(["update", "--offline", "-p", "time"]).current_dir(sandbox.path("."))).exits(0);
    sandbox.run(&["--offline"]).exits(0);
}

#[test]
fn a_wasm_bindgen_that_is_too_old_is_found_before_the_compile() {
    let sandbox = Sandbox::new();
    publish(&sandbox, "wasm-bindgen", "0.2.80", "", "compile_error!(\"it was compiled\");");
    sandbox.game_crate(".", "game", "[dependencies]\nwasm-bindgen = '0.2'");
    Run::of(Command::new("cargo").args(["generate-lockfile", "--offline"]).current_dir(sandbox.path("."))).exits(0);
    sandbox.run(&["--offline"]).exits(1).says("too old for this Rust").never_says("it was compiled");
}

#[test]
fn a_game_that_fails_is_pointed_at_the_feature_that_its_project_passes() {
    let sandbox = Sandbox::new().with_browser();
    sandbox.game_crate(".", "game", "[features]\nsound = []\npages = []");
    sandbox.write("src/lib.rs", game_source("if cfg!(feature = \"pages\") { 42 } else { panic!() }"));
    let readme = "`cargo run --features sound`\n\n    cargo build --target wasm32-unknown-unknown --features pages";
    sandbox.write("README.md", readme).run(&[]).exits(5).says("README.md builds it with `--features pages`");
    sandbox.run(&["--features", "pages"]).exits(0);
}

#[test]
fn binaries_and_examples_are_chosen_by_name() {
    let sandbox = Sandbox::new();
    let program = format!("#![no_main]\n{}", game_source("42"));
    sandbox.write("Cargo.toml", manifest("game", "")).write("src/bin/first-one.rs", &program);
    sandbox.run(&[]).exits(0).says("first-one");

    sandbox.write("src/bin/second.rs", &program).write("examples/my-demo.rs", &program);
    sandbox.run(&[]).exits(2).says("several binaries").says("--bin first-one");
    sandbox.run(&["--bin", "second"]).exits(0).says("second");
    sandbox.run(&["--example", "my-demo"]).exits(0).says("my-demo");
    sandbox.run(&["--example", "mydemo"]).exits(2).says("did you mean `--example my-demo`?");
}

#[test]
fn a_workspace_builds_its_only_game_and_asks_about_two() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", WORKSPACE).game_crate("games/chess", "chess", "");
    sandbox.write("games/rules/Cargo.toml", manifest("rules", "")).write("games/rules/src/lib.rs", "");
    sandbox.run(&[]).exits(0).says("chess");

    sandbox.game_crate("games/tennis", "tennis", "");
    sandbox.run(&[]).exits(2).says("chess, tennis").says("-p chess");
    sandbox.run(&["-p", "tennis"]).exits(0).says("tennis");
    sandbox.run(&["-p", "tenis"]).exits(2).says("did you mean `-p tennis`?");
    sandbox.run(&["--manifest-path", "games/tennis/Cargo.toml"]).exits(0).says("tennis");
    Run::of(sandbox.command(&[]).current_dir(sandbox.path("games/tennis/src"))).exits(0).says("tennis");

    sandbox.write("Cargo.toml", format!("{WORKSPACE}[workspace.metadata.stickfight]\npackage = \"tennis\""));
    sandbox.run(&[]).exits(0).says("tennis");
}

#[test]
fn a_library_that_is_no_cdylib_gets_the_lines_to_add() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", manifest("game", "")).write("src/lib.rs", "");
    sandbox.run(&[]).exits(2).says("crate-type = [\"cdylib\", \"rlib\"]");
}

#[test]
fn a_missing_cargo_target_or_crate_gets_the_command_that_mends_it() {
    let sandbox = Sandbox::new();
    sandbox.game_crate(".", "game", "");
    Run::of(sandbox.command(&[]).env("CARGO", sandbox.path("no-cargo"))).exits(1).says("install Rust");

    // A sysroot with nothing in it is a toolchain without the target.
    fs::create_dir(sandbox.path("bare")).unwrap();
    let flags = format!("--sysroot={}", sandbox.path("bare").display());
    let run = Run::of(sandbox.command(&[]).env("CARGO_ENCODED_RUSTFLAGS", flags));
    run.exits(1).says("run `rustup target add wasm32-unknown-unknown`");

    sandbox.game_crate(".", "game", "[dependencies]\nnever-fetched-here = \"1\"");
    sandbox.run(&["--offline"]).exits(1).says("never-fetched-here").says("cargo fetch");
}

#[test]
fn a_broken_or_missing_manifest_is_a_bad_input() {
    let sandbox = Sandbox::new();
    sandbox.run(&["--manifest-path", "nowhere/Cargo.toml"]).exits(2).says("could not read the manifest");
    sandbox.write("Cargo.toml", "[package\n").run(&[]).exits(2).says("Cargo.toml:1");
}

#[test]
fn locked_refuses_to_write_a_lock_file() {
    let sandbox = Sandbox::new();
    sandbox.game_crate(".", "game", "").run(&["--locked"]).exits(1).says("cargo update");
    assert!(!sandbox.path("Cargo.lock").exists());
}

#[test]
fn a_file_that_is_no_whole_module_is_a_bad_input() {
    let sandbox = Sandbox::new();
    let module = sandbox.tiny_game().read_bytes("game.wasm");
    sandbox
        .write("cut.wasm", &module[..module.len() - 9])
        .write("text.wasm", "<!doctype html>")
        .write("empty.wasm", "");
    sandbox.run(&["--wasm", "cut.wasm"]).exits(2).says("cut.wasm is damaged or cut short");
    sandbox.run(&["--wasm", "text.wasm"]).exits(2).says("text.wasm is not a WebAssembly module");
    sandbox.run(&["--wasm", "empty.wasm"]).exits(2).says("empty.wasm is not a WebAssembly module");
    sandbox.run(&["--wasm", "gone.wasm"]).exits(2).says("gone.wasm does not exist");
}

#[test]
fn builds_in_two_folders_are_the_same_and_hold_no_path_of_the_builders() {
    let sandbox = Sandbox::new();
    let pages = ["one", "somewhere/else"].map(|folder| {
        // Each `file!()` is a path as a panic would hold it: from outside the workspace, and from the target folder.
        let answer = "(outside::PLACE.as_ptr() as usize + include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\")).as_ptr() as usize) as i32";
        let script = "fn main() { std::fs::write(std::env::var(\"OUT_DIR\").unwrap() + \"/made.rs\", \"made()\").unwrap() }";
        let script = script.replace("made()", "core::panic::Location::caller().file()");
        sandbox.game_crate(&format!("{folder}/game"), "game", "[dependencies]\noutside.path = \"../outside\"");
        sandbox.write(&format!("{folder}/game/src/lib.rs"), game_source(answer)).write(&format!("{folder}/game/build.rs"), script);
        sandbox.write(&format!("{folder}/outside/Cargo.toml"), manifest("outside", ""));
        sandbox.write(&format!("{folder}/outside/src/lib.rs"), "pub const PLACE: &str = file!();");
        Run::of(sandbox.command(&["--pack", "none"]).current_dir(sandbox.path(&format!("{folder}/game")))).exits(0);

        let module = sandbox.read_bytes(&format!("{folder}/game/target/wasm32-unknown-unknown/stickfight/game.wasm"));
        let module = String::from_utf8_lossy(&module).replace('\\', "/");
        assert!(module.contains("../outside/src/lib.rs") && !module.contains("stickfight-test-"), "{module}");
        sandbox.read(&format!("{folder}/game/dist/index.html"))
    });
    assert_eq!(pages[0], pages[1]);
}

#[test]
fn completions_are_printed_for_each_shell() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = Run::of(Command::new(env!("CARGO_BIN_EXE_stickfight-build")).args(["completions", shell]));
        assert!(run.exits(0).stdout.contains("palette"), "{shell}");
    }
}

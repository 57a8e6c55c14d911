//! Which crate and which target are the game, where nothing names them.

use crate::support::{Run, Sandbox, game_source, manifest};

/// Writes an empty library that stands in for a crate such as an engine, and returns the line that depends on it.
fn stand_in(sandbox: &Sandbox, name: &str) -> String {
    let folder = format!(".stand-ins/{name}");
    sandbox.write(&format!("{folder}/Cargo.toml"), manifest(name, "")).write(&format!("{folder}/src/lib.rs"), "");
    format!("[dependencies]\n{name}.path = '{}'", sandbox.path(&folder).display())
}

fn program() -> String {
    format!("#![no_main]\n{}", game_source("42"))
}

fn native_program(sandbox: &Sandbox, folder: &str, name: &str, rest: &str) {
    sandbox.write(&format!("{folder}/Cargo.toml"), manifest(name, rest));
    sandbox.write(&format!("{folder}/src/main.rs"), "compile_error!(\"not for the web\");");
}

#[test]
fn a_crate_below_is_built_in_its_own_folder() {
    let sandbox = Sandbox::new();
    sandbox.game_crate("code/client", "pond", "").game_crate("node_modules/other", "other", "");
    sandbox.write("code/client/.cargo/config.toml", "build.target-dir = 'built'");
    sandbox.run(&[]).exits(0).says("Building pond").never_says("(built in) for");
    assert!(sandbox.path("dist/index.html").exists() && sandbox.path("code/client/built").exists());

    Run::of(sandbox.command(&[]).env("CARGO_TARGET_DIR", "from-here")).exits(0);
    assert!(sandbox.path("from-here").exists());
}

#[test]
fn several_crates_below_are_listed_and_the_built_in_games_keep_their_names() {
    let sandbox = Sandbox::new();
    sandbox.game_crate("chess", "chess", "").game_crate("tennis", "tennis", "");
    let manifest = std::path::Path::new("tennis").join("Cargo.toml");
    sandbox.run(&[]).exits(2).says(&format!("--manifest-path {}", manifest.display()));
    sandbox.run(&["-p", "tennis"]).exits(0).says("Building tennis");
    sandbox.run(&["-p", "tenis"]).exits(2).says("did you mean `-p tennis`?");
    // A bad palette ends the run before the long compile, and names no crate below.
    sandbox
        .write("chess/Cargo.toml", "[package")
        .run(&["-p", "feltling", "--palette", "none-such"])
        .exits(2)
        .says("none-such");
}

#[test]
fn a_crate_below_that_cannot_be_read_is_not_passed_over_for_the_built_in_game() {
    Sandbox::new().write("game/Cargo.toml", "[package\n").run(&[]).exits(2).says("Cargo.toml:1");
}

#[test]
fn sources_in_no_crate_get_the_flags_for_a_module_built_by_hand() {
    let sandbox = Sandbox::new();
    sandbox.write("game.rs", "").write("game.wasm", "").write("index.html", "");
    sandbox.run(&["--palette", "none-such"]).exits(2).says("`--wasm game.wasm --template index.html`");
}

#[test]
fn the_package_is_chosen_by_facts_and_not_by_its_name() {
    let sandbox = Sandbox::new();
    let engine = stand_in(&sandbox, "macroquad");
    let members = "[workspace]\nmembers = ['crates/*']\nexclude = ['.stand-ins']";
    sandbox.write("Cargo.toml", members).game_crate("crates/runner", "test-runner", &engine);
    native_program(&sandbox, "crates/client", "web-client", "");
    native_program(&sandbox, "crates/xtask", "xtask", "");
    sandbox.run(&[]).exits(0).says("Building test-runner for");

    native_program(&sandbox, ".", "host", members);
    sandbox.run(&[]).exits(0).says("Building test-runner for");

    sandbox.write("Cargo.toml", members).game_crate("crates/mobile", "pond-mobile", &engine);
    sandbox.run(&[]).exits(2).says("-p test-runner").says("-p pond-mobile").never_says("web-client");
    sandbox.write("Cargo.toml", format!("{members}\ndefault-members = ['crates/mobile', 'crates/xtask']"));
    sandbox.run(&[]).exits(0).says("Building pond-mobile for");
}

#[test]
fn a_binary_whose_features_are_off_is_passed_over() {
    let sandbox = Sandbox::new();
    let rest = "[features]\nadmin = []\n[[bin]]\nname = 'admin'\nrequired-features = ['admin']";
    sandbox
        .write("Cargo.toml", manifest("pond", rest))
        .write("src/bin/admin.rs", "")
        .write("src/bin/play.rs", program());
    sandbox.run(&[]).exits(0).says("Building play for");
    sandbox.run(&["--features", "admin"]).exits(2).says("--bin admin").says("--bin play");
}

#[test]
fn the_binary_is_taken_only_where_the_library_would_run_nothing() {
    let sandbox = Sandbox::new();
    let rest = format!("[lib]\nname = 'shared'\ncrate-type = ['cdylib', 'rlib']\n{}", stand_in(&sandbox, "winit"));
    sandbox.write("Cargo.toml", manifest("pond", &rest)).write("src/bin/play.rs", program());
    sandbox.write("src/lib.rs", "#[unsafe(no_mangle)]\nfn android_main() {}");
    sandbox.run(&[]).exits(0).says("Building play for");

    sandbox.write("src/lib.rs", game_source("42")).write("src/bin/play.rs", "compile_error!(\"not for the web\");");
    sandbox.run(&[]).exits(0).says("Building pond for");
}

#[test]
fn of_several_binaries_the_one_that_a_page_loads_is_taken() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", manifest("pond", "")).write("src/bin/admin.rs", "").write("src/bin/play.rs", program());
    sandbox.write("web/index.html", "<script>load('play.wasm')</script>").run(&[]).says("Building play for");
}

#[test]
fn a_library_with_examples_is_told_to_name_one() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", manifest("engine", "")).write("src/lib.rs", "").write("examples/pong.rs", "");
    sandbox.run(&[]).exits(2).says("help: build its example: `--example pong`").never_says("crate-type");
}

#[test]
fn a_project_with_no_crate_in_reach_is_told_that_it_gets_the_built_in_game() {
    let sandbox = Sandbox::new();
    let size = || sandbox.run(&["size", "--pack", "deflate"]);
    size().exits(0).never_says("warning");
    sandbox.write("index.html", "<canvas></canvas>");
    size().exits(0).says("there is no crate for index.html");
    sandbox.write(".git/HEAD", "").game_crate("games/old/pond", "pond", "");
    size().exits(0).says("--manifest-path games").says("builds the built-in game");
    sandbox.write("game.rs", "");
    size().exits(0).says("game.rs is in no crate");
}

#[test]
fn a_load_that_only_a_rust_string_spells_is_answered() {
    let sandbox = crate::engines::renamed_bindgen_fixture("bindgen-spelled");
    sandbox
        .write("index.html", "<script type=module>import init from './pkg/bindgen_spelled.js'; init()</script>")
        .write(
            "src/lib.rs",
            r#"use wasm_bindgen::prelude::*;
        #[wasm_bindgen] extern "C" { fn eval(code: &str); }
        #[wasm_bindgen(start)] fn start() {
            eval("Object.assign(new Image(), { onload() { self.result = this.width }, src: 'art/tile.png' })");
        }"#,
        );
    sandbox.write("art/tile.png", crate::support::png([0, 0, 255])).build_fixture(&["--no-default-features"]).exits(0);
    sandbox.plays_everywhere(|browser| browser.wait_until("self.result == 4"));
}

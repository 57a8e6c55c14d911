//! Flags, and the settings in a manifest.

use crate::cargo::{built_in_profile, needing};
use crate::support::{Run, Sandbox};

fn game_with(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.game_crate(".", "game", &format!("[package.metadata.stickfight]\n{settings}"));
    sandbox
}

#[test]
fn settings_apply_and_a_flag_wins() {
    let sandbox = game_with("title = \"-Set\"\npalette = \"felt\"\nbudget = \"0.1 KB\"\nzip = true\nport = 1");
    sandbox.run(&[]).exits(3).says("felt.toml (built in)");
    sandbox.run(&["--budget", "1MB"]).exits(0);
    assert!(sandbox.read("dist/index.html").contains("<title>-Set</title>"));
    assert!(sandbox.path("dist/index.zip").exists());

    sandbox.run(&["--budget=1MB", "--title", "Flag", "--palette", "notebook"]).exits(0).says("notebook.toml");
    assert!(sandbox.read("dist/index.html").contains("<title>Flag</title>"));
    sandbox.run(&["size"]).exits(0);
}

#[test]
fn paths_in_settings_start_at_the_manifest_and_paths_in_flags_here() {
    let sandbox = game_with("out = \"web/game.html\"\npalette = \"look.toml\"");
    sandbox.write("look.toml", "colors.paper = \"#123abc\"").write("src/look.toml", "colors.paper = \"#456def\"");
    let from_src = |flags: &[&str]| Run::of(sandbox.command(flags).current_dir(sandbox.path("src")));
    from_src(&[]).exits(0);
    assert!(sandbox.read("web/game.html").contains("#123abc"));
    from_src(&["--out", "here.html", "--palette", "look.toml"]).exits(0);
    assert!(sandbox.read("src/here.html").contains("#456def"));
}

#[test]
fn a_bad_setting_is_named_with_its_manifest() {
    let mistakes = [
        ("budgit = 1", "did you mean `budget`?"),
        ("budget = \"1,5MB\"", "1.5MB"),
        ("budget = -1", "expected a size"),
        ("budget = [1]", "must be a string or a number"),
        ("zip = \"yes\"", "must be true or false"),
        ("pack = \"best\"", "deflate"),
        ("exclude = [\"a**\"]", "--exclude"),
        ("manifest-path = \"x\"", "is not a setting"),
    ];
    for (setting, fix) in mistakes {
        game_with(setting).run(&[]).exits(2).says("[package.metadata.stickfight] of Cargo.toml").says(fix);
    }
}

#[test]
fn a_bad_flag_exits_2() {
    let sandbox = Sandbox::new();
    sandbox.run(&["--pallete", "felt"]).exits(2).says("--palette");
    sandbox.run(&["--budget", "1,5MB"]).exits(2).says("1.5MB");
    sandbox.tiny_game().run(&["--wasm", "game.wasm", "--out", "."]).exits(2).says("name a file");
}

#[test]
fn settings_under_a_name_that_nothing_reads_are_refused() {
    for table in ["stickfight-build", "stickfight_build", "StickFight", "stikfight"] {
        let sandbox = Sandbox::new();
        sandbox.game_crate(".", "game", &format!("[package.metadata.{table}]\nbudget = 1"));
        sandbox.run(&[]).exits(2).says(table).says("name the table [package.metadata.stickfight]");
    }
}

#[test]
fn a_report_named_in_the_settings_is_rewritten_when_planning_fails() {
    let sandbox = game_with("report = \"report.json\"");
    sandbox.run(&[]).exits(0);
    sandbox.run(&["--palette", "none-such"]).exits(2);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&sandbox.read("report.json")).unwrap()["passed"], false);
}

#[test]
fn cargos_flags_are_settings_too() {
    let sandbox = game_with("no-default-features = true\nprofile = \"release\"\n[features]\ndefault = []");
    sandbox.write("src/lib.rs", needing("not(feature = \"default\")")).run(&[]).exits(0);
    assert!(built_in_profile(&sandbox, "release", "game"));
}

#[test]
fn an_asset_must_exist_and_stay_inside_the_site() {
    let sandbox = game_with("assets = [\"art=../up\"]");
    sandbox.write("art/a.txt", "");
    Run::of(sandbox.command(&[]).current_dir(sandbox.path("src"))).exits(2).says("outside the site");
    sandbox.run(&["--assets", "gone=."]).exits(2).says("gone, which does not exist");
    sandbox.run(&["--assets", "art/a.txt"]).exits(2).says("which is not a folder").says("a.txt=.");
}

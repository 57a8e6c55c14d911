//! Projects written for Trunk and for the Bevy CLI.

use crate::cargo::{built_in_profile, needing};
use crate::support::{Browser, Run, Sandbox, Server, manifest, png};

const FEATURES: &str = "[features]\ndefault = ['desktop']\ndesktop = []\nbrowser = []\nextra = []\n";
const FOR_THE_BROWSER: &str = "all(feature = \"browser\", not(feature = \"desktop\"))";

/// A crate in `folder` whose binary `play` compiles only with the browser's features.
fn two_binaries(sandbox: &Sandbox, folder: &str, rest: &str) {
    sandbox.write(&format!("{folder}/Cargo.toml"), manifest("pond", &format!("{FEATURES}{rest}")));
    sandbox.write(&format!("{folder}/src/bin/play.rs"), format!("#![no_main]\n{}", needing(FOR_THE_BROWSER)));
    sandbox.write(&format!("{folder}/src/bin/admin.rs"), "compile_error!(\"the other binary\");");
}

#[test]
fn the_rust_tag_chooses_the_package_binary_features_and_profile_and_a_flag_wins() {
    let sandbox = Sandbox::new();
    two_binaries(&sandbox, "pond", "");
    sandbox.write("Cargo.toml", "[workspace]\nmembers = ['pond', 'chess']\n[profile.small]\ninherits = 'release'");
    sandbox
        .game_crate("chess", "chess", "")
        .write("Trunk.toml", "[build]\ntarget = 'site/a.html'\nall_features = true");
    sandbox.write(
        "site/a.html",
        "<link data-trunk rel=rust href=../pond data-bin=play data-cargo-no-default-features
            data-cargo-features=browser data-cargo-profile=dev data-cargo-profile-release=small>",
    );
    sandbox.run(&[]).exits(0).says("Building play for");
    assert!(built_in_profile(&sandbox, "small", "play"));

    sandbox.run(&["--profile", "release"]).exits(0);
    assert!(built_in_profile(&sandbox, "release", "play"));
    sandbox.run(&["--features", "extra"]).exits(1).says("not set");
    sandbox.run(&["--bin", "admin"]).exits(1).says("the other binary");
    sandbox.run(&["-p", "chess"]).exits(0).says("Building chess for");
}

#[test]
fn trunks_settings_choose_features_where_the_tag_does_not() {
    let sandbox = Sandbox::new();
    two_binaries(&sandbox, ".", "");
    sandbox.write("Trunk.toml", "[build]\nno_default_features = true\nfeatures = 'browser'");
    sandbox.write("index.html", "<link data-trunk rel=rust data-target-name=play>").run(&[]).exits(0);
}

#[test]
fn a_missing_file_gets_the_hooks_command_which_is_not_run() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", manifest("pond", "")).write("src/main.rs", "fn main() {}").write("a b.in", "");
    sandbox
        .write("Trunk.toml", "[[hooks]]\nstage = 'pre_build'\ncommand = 'cp'\ncommand_arguments = ['a b.in', 'a.css']");
    sandbox.write("index.html", "<link data-trunk rel=css href=a.css>");
    sandbox.run(&[]).exits(2).says("index.html:1: a.css does not exist").says("cp 'a b.in' a.css");
    assert!(!sandbox.path("a.css").exists());
}

#[test]
fn the_bevy_clis_tables_are_merged_for_a_web_release() {
    let sandbox = Sandbox::new();
    let tables = "[package.metadata.bevy_cli]
        default-features = true
        features = ['extra']
        release.rustflags = ['--cfg released']
        web = { default-features = false, headers = [], release.features = ['browser'], dev.features = ['desktop'] }
        native.features = ['desktop']
        [profile.web-release]
        inherits = 'release'
        strip = true";
    sandbox.game_crate(".", "pond", &format!("{FEATURES}{tables}"));
    sandbox.write("src/lib.rs", needing(&format!("all(released, feature = \"extra\", {FOR_THE_BROWSER})")));
    sandbox.run(&[]).exits(0).says("`headers` under [package.metadata.bevy_cli.web] is ignored");
    assert!(built_in_profile(&sandbox, "web-release", "pond"));

    sandbox.write(".cargo/config.toml", "profile.stickfight.opt-level = 2").run(&[]).exits(0);
    assert!(built_in_profile(&sandbox, "stickfight", "pond"));
}

/// Trunk itself is the judge of its conventions. With no crate here, it builds the page alone.
#[test]
fn a_page_sees_the_same_as_under_the_real_trunk() {
    let sandbox = Sandbox::new();
    sandbox.write("Trunk.toml", "[build]\ntarget = 'site/play.html'\npublic_url = './'\ndist = 'by-trunk'").write(
        "site/play.html",
        r#"<!doctype html><html><head><link rel="icon" href="data:,"><base data-trunk-public-url>
        <link data-trunk rel="css" href="../look/main.css" data-target-path="css"><link data-trunk rel="inline" href="../look/small.css">
        <link data-trunk rel="copy-dir" href="../content/maps" data-target-path="data/world"><link data-trunk rel="copy-dir" href="../content/maps">
        <link data-trunk rel="copy-file" href="../content/words.txt" data-target-path="text"><link data-trunk rel="copy-file" href="../art/red.png">
        </head><body><link data-trunk rel="inline" href="hud.html"><link data-trunk rel="inline" href="first.txt" type="js">
        <script data-trunk src="../code/second.js"></script>
        <script type="module">
        const read = async (path) => { const answer = await fetch(path); return answer.ok && answer.text() };
        const style = getComputedStyle(hud), picture = new Image();
        picture.src = style.backgroundImage.slice(5, -2);
        await picture.decode();
        const paths = ["data/world/one.txt", "maps/one.txt", "text/words.txt", "data/world/maps/one.txt"];
        self.result = [log, style.width, style.height, picture.width, await Promise.all(paths.map(read))];
        </script></body></html>"#,
    );
    sandbox
        .write("look/main.css", "#hud { width: 37px; background: url(../red.png) }")
        .write("look/small.css", "#hud { height: 9px }");
    sandbox
        .write("content/maps/one.txt", "cave")
        .write("content/words.txt", "hello")
        .write("art/red.png", png([255, 0, 0]));
    sandbox
        .write("site/hud.html", "<div id=hud></div>")
        .write("site/first.txt", "var log = [typeof hud]")
        .write("code/second.js", "log.push(2)");

    let mut trunk = std::process::Command::new("trunk");
    trunk.args(["build", "--offline", "--skip-version-check"]).current_dir(sandbox.path("")).env_remove("NO_COLOR");
    assert!(which::which("trunk").is_ok(), "trunk is not on PATH: scripts/test installs it");
    Run::of(&mut trunk).exits(0);
    let server = Server::of_folder(&sandbox.path("by-trunk"));
    let browser = Browser::open(&format!("{}index.html", server.url()));
    browser.wait_until("self.result");
    let expected = browser.eval("result");
    assert_eq!(expected[4][0], "cave");

    sandbox.idle_game().run(&["--wasm", "game.wasm", "--template", "site/play.html"]).exits(0);
    sandbox.plays(|browser| {
        browser.wait_until("self.result");
        assert_eq!(browser.eval("result"), expected);
    });
}

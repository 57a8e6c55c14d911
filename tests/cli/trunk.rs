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
fn trunks_variables_overrule_its_settings() {
    let sandbox = Sandbox::new();
    two_binaries(&sandbox, ".", "");
    sandbox
        .write("Trunk.toml", "[build]\nfeatures = 'extra'")
        .write("index.html", "<link data-trunk rel=rust data-bin=play>");
    let variables = [("TRUNK_BUILD_FEATURES", "browser"), ("TRUNK_BUILD_NO_DEFAULT_FEATURES", "true")];
    Run::of(sandbox.command(&[]).envs(variables)).exits(0);
}

#[cfg(unix)]
#[test]
fn hooks_run_at_their_stages_with_trunks_environment() {
    let sandbox = Sandbox::new();
    let hook = |stage: &str, line: &str| {
        format!("[[hooks]]\nstage = '{stage}'\ncommand = 'sh'\ncommand_arguments = ['-c', '{line}']\n")
    };
    let hooks = [
        hook("post_build", r#"cd "$TRUNK_STAGING_DIR" && sed s/EARLY/late/ index.html > new && mv new index.html"#),
        hook("build", r#"echo "p { height: 9px }" > "$TRUNK_STAGING_DIR/all.css""#),
        hook("pre_build", r#"echo "p { width: 7px }" > "$TRUNK_SOURCE_DIR/a.css""#),
    ];
    let page = "<link data-trunk rel=css href=a.css><link rel=stylesheet href=/all.css><p id=text>EARLY</p>";
    sandbox.idle_game().write("Trunk.toml", hooks.concat()).write("index.html", page).write(".gitignore", "*.css");
    let build = || sandbox.run(&["--wasm", "game.wasm", "--template", "index.html"]);
    build().exits(0).says("Trunk's pre_build hook");
    sandbox.plays(|browser| {
        assert_eq!(browser.eval("[text.innerText, text.offsetWidth, text.offsetHeight].join()"), "late,7,9");
    });

    let page = sandbox.read("dist/index.html");
    sandbox.write("Trunk.toml", hook("pre_build", "exit 3"));
    build().exits(1).says("`sh -c 'exit 3'` failed");
    assert!(sandbox.read("dist/index.html") == page);
}

#[cfg(unix)]
#[test]
fn dart_sass_is_preferred_where_it_is_on_path() {
    let sandbox = Sandbox::new();
    sandbox.idle_game().write("index.html", "<link data-trunk rel=scss href=a.scss>").write("a.scss", "p { top: 0 }");
    sandbox.program("bin/sass", r#"[ "$1" = --version ] && echo 1.90.0 || echo ".by-dart{top:0}""#);
    let mut command = sandbox.command(&["--wasm", "game.wasm", "--template", "index.html"]);
    Run::of(command.env("PATH", sandbox.first_on_path("bin"))).exits(0);
    assert!(sandbox.read("dist/index.html").contains(".by-dart"));
}

#[cfg(unix)]
#[test]
fn a_node_package_is_downloaded_from_its_registry_once() {
    let (sandbox, files) = (Sandbox::new(), Sandbox::new());
    let registry = Server::of_folder(&files.path(""));
    files.write("package/dice.js", "var sides = 6");
    Run::of(std::process::Command::new("tar").args(["czf", "dice.tgz", "package"]).current_dir(files.path("")))
        .exits(0);
    files.write("dice/1.0.0", format!(r#"{{ "dist": {{ "tarball": "{}dice.tgz" }} }}"#, registry.url()));
    let package = format!("[[node_packages]]\nname = 'dice'\nversion = '1.0.0'\nregistry = '{}'", registry.url());
    sandbox.idle_game().write("Trunk.toml", package);
    sandbox.write("index.html", "<script data-trunk src=target/node_modules/dice/1.0.0/dice.js></script>");
    let arguments = ["--wasm", "game.wasm", "--template", "index.html", "--offline"];
    sandbox.run(&arguments).exits(1).says("without --offline");
    sandbox.run(&arguments[..4]).exits(0);
    sandbox.run(&arguments).exits(0);
    sandbox.plays(|browser| browser.wait_until("self.sides == 6"));
    assert_eq!(registry.requests(), ["/dice/1.0.0", "/dice.tgz"]);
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

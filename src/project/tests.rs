use std::ffi::OsString;
use std::fs;
use std::process::Command;

use clap::Parser;

use super::*;
use crate::settings::flags::Cli;
use crate::support::files;

const MANIFEST: &str = "[package]\nname = \"pond-life\"\nversion = \"0.1.0\"\nedition = \"2024\"\n";
const LOADS_IT: &str = "<script>load('pond-life.wasm')</script>";

/// The pages of a repository whose crate lies in `game/`, by their paths from its root.
fn found_with(flags: &[&str], written: &[(&str, &str)]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let root = files::real_path(folder.path());
    for (name, text) in [("game/Cargo.toml", MANIFEST), ("game/src/main.rs", "")].iter().chain(written) {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
    assert!(Command::new("git").args(["init", "-q"]).current_dir(&root).status().unwrap().success());
    let mut arguments: Vec<OsString> = vec!["tool".into(), "--manifest-path".into(), root.join("game").into()];
    arguments.extend(flags.iter().map(OsString::from));
    let (cli, engines) = (Cli::parse_from(arguments), EngineCrates::default());
    let project = Project::decide(&cli, CargoProject::find(&cli, &engines).unwrap(), &engines).unwrap();
    let pages = project.page.into_iter().map(|page| page.path).chain(project.other_pages);
    pages.map(|path| path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/")).collect()
}

fn found(written: &[(&str, &str)]) -> Vec<String> {
    found_with(&[], written)
}

#[test]
fn declared_pages_come_first_and_then_the_nearest() {
    let manifest = format!("{MANIFEST}[package.metadata.bevy_cli]");
    let written = [
        ("game/Cargo.toml", manifest.as_str()),
        ("index.html", LOADS_IT),
        ("game/docs/about.html", LOADS_IT),
        ("game/docs/index.html", LOADS_IT),
        ("game/web/index.html", ""),
        ("game/index.html", ""),
        ("game/Trunk.toml", "build.target = 'site/play.html'"),
        ("game/site/play.html", "<link data-trunk rel=rust href=..>"),
    ];
    let best = ["game/site/play.html", "game/index.html", "game/web/index.html"];
    assert_eq!(found(&written), [best, ["game/docs/index.html", "game/docs/about.html", "index.html"]].concat());
    assert_eq!(found_with(&["--no-discover"], &written), ["game/index.html"]);
}

#[test]
fn a_page_names_the_game_in_any_of_the_usual_ways() {
    for written in [
        &[("www/index.html", "<script type=module>import init from './out/pond_life.js?v=2'</script>")][..],
        &[("www/index.html", "<script src=pkg/pond_life.js></script>")],
        &[("www/index.html", "<script>load(\"game.wasm\")</script>")],
        &[("www/index.html", "<script type=module>import init from './renamed.js'; init()</script>")],
        &[("www/index.html", "<link data-trunk rel=rust href=../game/Cargo.toml>")],
        &[
            ("www/index.html", "<script src=a.js></script>"),
            ("www/a.js", "import('./b')"),
            ("www/b.js", "import 'pond-life'"),
        ],
        &[("www/index.html", ""), ("package.json", "{}"), ("js/index.js", "import('../pkg/index.js')")],
        &[
            ("www/index.html", ""),
            ("www/package.json", r#"{"dependencies":{"engine":"file:../game/pkg"}}"#),
            ("www/webpack.config.js", "entry: './go.js'"),
            ("www/go.js", "import * as game from 'engine'"),
        ],
        &[
            ("www/index.html", "<script type=module src=/src/main.ts></script>"),
            ("www/package.json", r#"{"devDependencies":{"rules":"file:../game/wasm"}}"#),
            ("www/src/main.ts", "import init, { Board } from 'rules'"),
        ],
    ] {
        assert_eq!(found(written), ["www/index.html"], "{written:?}");
    }
}

#[test]
fn build_output_is_no_candidate() {
    let marked = |mark| format!("{mark}{LOADS_IT}");
    let written = [
        ("game/dist/index.html", LOADS_IT),
        ("game/node_modules/a/index.html", LOADS_IT),
        ("game/.cache/index.html", LOADS_IT),
        ("game/out.html", &marked("<script id=\"gamePayload\" type=\"max+dense/2\"></script>")),
        (".gitignore", "deploy"),
        ("deploy/index.html", LOADS_IT),
        ("game/index.html", &marked("<script id=gamePayload type=deflate/1></script>")),
        ("book/index.html", &marked("<!-- Book generated using mdBook -->")),
        ("docs/index.html", "<script type=module>import init from '/a-0123456789abcdef.js'; init()</script>"),
    ];
    assert_eq!(found(&written), [""; 0]);
}

#[test]
fn a_page_for_another_module_is_not_this_games() {
    let other = MANIFEST.replace("pond-life", "chess");
    for written in [
        &[("game/examples/demo.rs", ""), ("www/index.html", "<script>load('demo.wasm')</script>")][..],
        &[("chess/Cargo.toml", &other), ("index.html", "<script>load('chess.wasm')</script>")],
        &[("chess/Cargo.toml", &other), ("chess/index.html", "<script>load('game.wasm')</script>")],
        &[("chapter-1/Cargo.toml", MANIFEST), ("chapter-1/index.html", LOADS_IT)],
        &[("a.html", "<script>load('snake.wasm')</script>"), ("b.html", "<script>load('tetris.wasm')</script>")],
        &[("licenses.html", "<p>pond-life.wasm</p><script src=menu.js></script>")],
    ] {
        assert_eq!(found(written), [""; 0], "{written:?}");
    }
}

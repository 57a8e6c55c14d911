//! The steps of the GitHub Action, run with the variables that a runner gives them.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Run, Sandbox, Server, checkout};

fn step(sandbox: &Sandbox, name: &str) -> Command {
    let mut command = Command::new("bash");
    command.arg(checkout().join("scripts/action").join(name)).current_dir(sandbox.path(""));
    command.env("GITHUB_ACTION_PATH", sandbox.path("action")).env("STICKFIGHT_CACHE", sandbox.path("cache"));
    for file in ["GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"] {
        command.env(file, sandbox.write(file, "").path(file));
    }
    command
}

fn build(sandbox: &Sandbox, event: &str, arguments: &str) -> Run {
    let tool = Path::new(env!("CARGO_BIN_EXE_stickfight-build"));
    let mut command = step(sandbox, "build");
    command.env("PATH", sandbox.first_on_path(tool.parent().unwrap())).env("RESULTS", sandbox.path("results"));
    Run::of(command.envs([("GITHUB_EVENT_NAME", event), ("ARGS", arguments), ("MAX_GROWTH", "100")]))
}

#[test]
fn only_a_pull_request_is_held_to_the_growth_since_main() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game().write("long.txt", "words ".repeat(100));
    build(&sandbox, "pull_request", "--wasm game.wasm").exits(0).says("no size to compare with");
    let main = sandbox.read("results/report.json");

    let grown = "--wasm game.wasm\n--notice long.txt";
    build(&sandbox, "pull_request", grown).exits(3);
    assert!(sandbox.read("GITHUB_STEP_SUMMARY").contains("+6"), "{}", sandbox.read("GITHUB_STEP_SUMMARY"));
    sandbox.write("results/report.json", &main);
    build(&sandbox, "push", grown).exits(0).never_says("no size to compare with");
    assert_ne!(sandbox.read("results/report.json"), main);
}

#[test]
fn arguments_are_words_and_never_commands() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game();
    build(&sandbox, "push", r#"--wasm game.wasm --title "$(touch ran) *; it's""#).exits(0);
    assert!(sandbox.read("dist/index.html").contains("<title>$(touch ran) *; it"));
    assert!(!sandbox.path("ran").exists());

    build(&sandbox, "push", r"--wasm game.wasm --title C:\new\''' 'game").exits(0);
    assert!(sandbox.read("dist/index.html").contains(r"<title>C:\new\ game<"));
    build(&sandbox, "push", "--wasm game.wasm --title it's").exits(2).says("never closed");

    sandbox.game_crate(".", "game", "");
    ["", " \n"].iter().for_each(|nothing| _ = build(&sandbox, "push", nothing).exits(0).says("game"));
}

#[test]
fn the_tools_key_follows_its_sources_and_a_baselines_its_name() {
    let sandbox = Sandbox::new();
    for file in ["Cargo.toml", "Cargo.lock", "build.rs", "src/a b.rs", "templates/a", "palettes/a", "game/a"] {
        sandbox.write(&format!("action/{file}"), "old");
    }
    let keys = |name: &str| {
        let runner = [("RUNNER_TEMP", "/temp"), ("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("NAME", name)];
        Run::of(step(&sandbox, "names").envs(runner)).exits(0);
        let outputs = sandbox.read("GITHUB_OUTPUT");
        ["tool-key=", "report-key="].map(|key| outputs.lines().find(|line| line.starts_with(key)).unwrap().to_owned())
    };
    let [tool, report] = keys("page");
    let [same_tool, other_report] = keys("other");
    sandbox.write("action/src/a b.rs", "new");
    let [other_tool, same_report] = keys("page");
    assert_eq!([&tool, &report], [&same_tool, &same_report]);
    assert!(tool != other_tool && report != other_report);
}

#[test]
fn a_release_is_downloaded_once_and_anything_else_is_compiled() {
    let sandbox = Sandbox::new();
    let host = Run::of(Command::new("rustc").args(["--print", "host-tuple"])).stdout;
    let name = format!("stickfight-build-{}", host.trim());
    let archive = format!("site/team/tool/releases/download/v1.0.0/{name}.tgz");
    sandbox.program(&format!("{name}/stickfight-build"), "echo released").write(&archive, "");
    Run::of(Command::new("tar").args(["-czf", &archive, &name]).current_dir(sandbox.path(""))).exits(0);
    sandbox.write("action/Cargo.toml", "").program("bin/cargo", r#"ls source; echo "cargo $1""#);

    let server = Server::of_folder(&sandbox.path("site"));
    let install = |revision: &str| {
        let mut command = step(&sandbox, "install");
        command.env("PATH", sandbox.first_on_path("bin")).env("TOOL_HOME", sandbox.path("home"));
        command.env("GITHUB_SERVER_URL", format!("http://{}", server.host())).env("no_proxy", "*");
        Run::of(command.envs([("ACTION_REPOSITORY", "team/tool"), ("ACTION_REF", revision)]))
    };
    install("v1.0.0").exits(0).says("released").never_says("cargo install");
    assert_eq!(sandbox.read("GITHUB_OUTPUT"), "is-new=true\n");
    install("v1.0.0").exits(0);
    assert_eq!((sandbox.read("GITHUB_OUTPUT").as_str(), server.requests().len()), ("", 1));
    assert!(Path::new(sandbox.read("GITHUB_PATH").trim()).join("stickfight-build").is_file());

    fs::remove_dir_all(sandbox.path("home")).unwrap();
    for revision in ["v2.0.0", "main", ""] {
        install(revision).exits(0).says("Cargo.toml\ncargo install");
    }
}

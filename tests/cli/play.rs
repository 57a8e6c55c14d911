//! The play gate. Only the tests of frame rates set a lowest rate, so the rest hold on a busy machine.

use std::sync::Mutex;

use serde_json::{Value, json};

use crate::reports::{failed_gates, read_report};
use crate::requests::{HEAD, cases};
use crate::support::{Run, Sandbox, Server, checkout};

/// One browser at a time leaves each enough of the machine.
static TURN: Mutex<()> = Mutex::new(());

fn fixture(name: &str, server: &Server) -> String {
    let page = std::fs::read_to_string(checkout().join("tests/fixtures/play").join(name)).unwrap();
    page.replace("{host}", &server.host())
}

/// Runs the tool with a temporary folder of its own, and sees that nothing is left in it.
fn run_in(sandbox: &Sandbox, arguments: &[&str]) -> (Run, Value) {
    let _turn = TURN.lock();
    let scratch = tempfile::tempdir().unwrap();
    let mut command = sandbox.command(arguments);
    let run = Run::of(command.args(["--report", "report.json"]).env("TMPDIR", scratch.path()));
    assert_eq!(scratch.path().read_dir().unwrap().count(), 0, "a temporary folder was left behind");
    #[cfg(target_os = "linux")]
    crate::support::wait_for("the browser to be gone", || (!is_in_use(scratch.path())).then_some(()));
    (run, read_report(sandbox))
}

fn play(page: &str, flags: &[&str]) -> (Run, Value) {
    run_in(
        Sandbox::new().with_browser().write("page.html", page),
        &[&["check", "page.html", "--play", "--min-fps", "0"], flags].concat(),
    )
}

/// Whether any process has the folder in its command line, as each of the browser's does.
#[cfg(target_os = "linux")]
fn is_in_use(folder: &std::path::Path) -> bool {
    let commands =
        std::fs::read_dir("/proc").unwrap().flatten().flat_map(|entry| std::fs::read(entry.path().join("cmdline")));
    commands.into_iter().any(|command| String::from_utf8_lossy(&command).contains(folder.to_str().unwrap()))
}

#[track_caller]
fn assert_lists(list: &Value, endings: &[&str]) {
    for ending in endings {
        let is_listed = list.as_array().unwrap().iter().any(|item| item.as_str().unwrap().contains(ending));
        assert!(is_listed, "no {ending} in {list:#}");
    }
}

#[test]
fn a_built_page_passes_and_is_measured() {
    let sandbox = Sandbox::new().with_browser();
    let (run, report) =
        run_in(sandbox.tiny_game(), &["--wasm", "game.wasm", "--min-fps", "1", "--screenshot", "seen.png"]);
    run.exits(0).says("first frame at").says("in the worst five seconds");
    assert!(report["play"]["first_frame_ms"].as_u64().unwrap() > 0);
    let picture = png::Decoder::new(std::io::Cursor::new(sandbox.read_bytes("seen.png"))).read_info().unwrap();
    assert_eq!(picture.info().size(), (960, 540));
}

#[test]
fn the_clean_pages_make_no_request_even_when_a_link_is_tapped() {
    let server = Server::new("");
    let link = format!("<a href='{}me' style='position: fixed; inset: 0'>made by</a>", server.url());
    let (run, _) = play(&format!("{HEAD}{}{link}", cases("clean.txt", &server).join("\n")), &[]);
    run.exits(0);
    assert_eq!(server.requests(), [""; 0]);
}

#[test]
fn requests_at_run_time_are_recorded_and_never_sent() {
    let server = Server::new("");
    let (run, report) = play(&fixture("hidden-requests.html", &server), &[]);
    run.exits(4);
    assert_eq!(failed_gates(&report), ["play-requests"]);
    let paths =
        ["/relative", "/key", "/click", "/tap", "/secure", "/socket", "/worker", "/shared-worker", "/hint", "/away"];
    assert_lists(&report["play"]["requests"], &paths);
    assert_lists(&report["play"]["requests"], &["WebRTC"]);
    assert_eq!(server.requests(), [""; 0]);
}

#[test]
fn requests_that_the_policy_blocked_still_fail() {
    let (run, report) = play(&fixture("blocked-requests.html", &Server::new("")), &[]);
    run.exits(4);
    assert_lists(&report["play"]["requests"], &["/page", "/frame", "/worker"]);
}

#[test]
fn an_allowed_host_on_loopback_is_reached_and_no_other_port_is() {
    let (stub, other) = (Server::new(""), Server::new(""));
    let page = format!("{HEAD}<script src='{}'></script>", stub.url());
    let (run, report) = play(&page, &["--allow-host", &stub.host(), "--allow-blank"]);
    run.exits(0);
    assert_eq!((&report["play"]["allowed_requests"], stub.requests()), (&json!([stub.url()]), vec!["/".to_owned()]));

    let page = format!("{page}<script src='{}sdk.js'></script>", other.url());
    play(&page, &["--allow-host", &stub.host(), "--allow-blank"]).0.exits(4);
    assert_eq!(other.requests(), [""; 0]);
}

#[test]
fn any_host_may_be_allowed_and_a_script_that_was_refused_is_named() {
    let server = Server::new("");
    let url = server.url();
    let page =
        format!("{HEAD}<script src='{url}sdk.js'></script><script>fetch('{url}scores').catch(() => {{}})</script>");
    let (run, report) = play(&page, &["--allow-host", "*", "--allow-blank"]);
    run.exits(0).says("no longer self-contained");
    assert_lists(&report["play"]["allowed_requests"], &["/sdk.js", "/scores"]);

    let (run, _) = play(&format!("{page}<script>sdk.start()</script>"), &["--allow-host", "*", "--allow-blank"]);
    run.exits(5).says("and so refused").says(&format!("{url}sdk.js"));
    assert_eq!(server.requests(), [""; 0]);
}

#[test]
fn links_that_the_player_opens_are_listed_and_not_followed() {
    let (server, sandbox) = (Server::new(""), Sandbox::new().with_browser());
    sandbox.write("page.html", fixture("players-links.html", &server));
    let (run, report) = run_in(&sandbox, &["check", "page.html", "--min-fps", "0", "--summary", "summary.md"]);
    run.exits(0).says(&format!("links     {}plain", server.url())).never_says("Watching");
    let paths = ["/plain", "/window", "/location", "/detached", "/attached", "/form", "/requested"];
    assert_lists(&report["play"]["links"], &paths);
    assert!(sandbox.read("summary.md").contains(&format!("- links: `{}plain`", server.url())));
    assert_eq!(server.requests(), [""; 0]);
}

#[test]
fn a_link_that_opens_by_the_clock_is_not_the_players_though_keys_are_down() {
    let server = Server::new("");
    let (run, report) = play(&fixture("late-links.html", &server), &[]);
    run.exits(4);
    assert_eq!(failed_gates(&report), ["play-requests"]);
    assert_eq!(report["play"]["links"], json!([server.url() + "credits"]));
    assert_lists(&report["play"]["requests"], &["/by-the-frame-clock", "/by-a-timer"]);
    assert_eq!((report["play"]["requests"].as_array().unwrap().len(), server.requests().len()), (2, 0));
}

#[test]
fn a_file_that_the_game_did_not_get_fails_by_name() {
    let sandbox = Sandbox::new().with_browser();
    let script = "for (const name of ['levels/1.txt', 'levels/1.txt.meta', 'sounds/hit/1.ogg', 'my map.txt']) fetch(atob(btoa(name)))";
    sandbox.tiny_game().write("levels/1.txt", "one");
    sandbox.write("page.html", format!("{HEAD}<body><script>{script}</script>"));
    let flags = ["--wasm", "game.wasm", "--template", "page.html", "--assets", "levels", "--min-fps", "0"];
    let (run, report) = run_in(&sandbox, &flags);
    run.exits(5).says("the project has no such file").says("--waive missing-file");
    assert_eq!(failed_gates(&report), ["play-missing-files"]);
    assert_eq!(report["play"]["missing_files"], json!(["sounds/hit/1.ogg", "my map.txt"]));

    sandbox.run(&[&flags[..6], &["--waive", "start"]].concat()).exits(0);
    let (run, _) = run_in(&sandbox, &["check", "dist/index.html", "--min-fps", "0"]);
    run.exits(5).says("`--assets 'my map.txt=.' --assets sounds`");
}

#[test]
fn what_working_games_say_fails_nothing() {
    play(&fixture("harmless.html", &Server::new("")), &[]).0.exits(0);
}

#[test]
fn a_panic_is_reported_first_with_its_message() {
    let (run, report) = play(&fixture("panic.html", &Server::new("")), &[]);
    run.exits(5).says("panicked at src/map.rs:7:5: no such level\n").says("panicked at src/main.rs:9:2\n");
    assert_lists(&report["play"]["errors"], &["half of a pair"]);
}

#[test]
fn a_page_that_shows_no_frames_fails_though_its_request_is_allowed() {
    let server = Server::new("");
    let (run, report) = play(&fixture("gone.html", &server), &["--allow-host", "*", "--allow-blank"]);
    run.exits(5).says("no frames");
    assert_eq!((failed_gates(&report), server.requests().len()), (vec!["play-frames"], 0));
}

#[test]
fn a_large_game_is_neither_played_nor_timed_until_it_has_started() {
    let sandbox = Sandbox::new().with_browser();
    let page = fixture("slow-start.html", &Server::new(""));
    sandbox.write("page.html", format!("{page}<!--{}-->", "x".repeat(3_000_000)));
    run_in(&sandbox, &["check", "page.html", "--min-fps", "1"]).0.exits(0);
}

#[test]
fn under_software_webgl_the_default_rate_only_warns() {
    let sandbox = Sandbox::new().with_browser();
    sandbox.write("page.html", fixture("slow-webgl.html", &Server::new("")));
    let (run, report) = run_in(&sandbox, &["check", "page.html", "--play"]);
    assert_eq!(report["play"]["software_webgl"], true, "this test needs a browser with no GPU");
    run.exits(0).says("warning: too few frames");
}

#[test]
fn exceptions_and_console_errors_fail() {
    let (run, report) = play(&fixture("errors.html", &Server::new("")), &[]);
    run.exits(5).says("thrown after a key (line 9");
    assert_eq!(failed_gates(&report), ["play-errors"]);
    assert_lists(&report["play"]["errors"], &["logged after a click 7", "rejected and unheard", "thrown in a worker"]);
}

#[test]
fn a_blank_screen_fails() {
    let (run, report) = play(&fixture("blank.html", &Server::new("")), &[]);
    run.exits(5).says("--allow-blank");
    assert_eq!(failed_gates(&report), ["play-blank"]);
}

#[test]
fn one_slow_window_fails_a_page_that_is_fast_on_average() {
    let sandbox = Sandbox::new().with_browser();
    sandbox.write("page.html", fixture("slow-window.html", &Server::new("")));
    let (run, report) = run_in(&sandbox, &["check", "page.html", "--min-fps", "3"]);
    run.exits(5).says("too few frames");
    assert_eq!(failed_gates(&report), ["play-frames"]);
    assert!(report["play"]["average_fps"].as_f64().unwrap() > 3.0, "{report:#}");
}

#[test]
fn a_page_that_hangs_is_stopped() {
    let (run, report) = play(&fixture("hang.html", &Server::new("")), &[]);
    run.exits(5).says("the page hung");
    assert_eq!(failed_gates(&report), ["play-hang"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_kill_leaves_no_browser_and_no_folder() {
    use crate::support::wait_for;

    let _turn = TURN.lock();
    let (sandbox, scratch) = (Sandbox::new().with_browser(), tempfile::tempdir().unwrap());
    let mut command = sandbox.write("page.html", HEAD).command(&["check", "page.html", "--play"]);
    let mut tool = command.env("TMPDIR", scratch.path()).stderr(std::process::Stdio::null()).spawn().unwrap();
    let folder = || scratch.path().read_dir().unwrap().flatten().next().map(|entry| entry.path());
    wait_for("the browser", || folder().filter(|folder| folder.join("profile/DevToolsActivePort").exists()));
    assert!(is_in_use(scratch.path()));
    tool.kill().unwrap();
    tool.wait().unwrap();
    wait_for("the browser and its folder to go", || (!is_in_use(scratch.path()) && folder().is_none()).then_some(()));
}

#[test]
fn a_missing_browser_is_named_with_the_remedy() {
    let sandbox = Sandbox::new().with_browser();
    let mut command = sandbox.write("page.html", HEAD).command(&["check", "page.html", "--play"]);
    Run::of(command.env("CHROME", "no-such-browser")).exits(1).says("no-such-browser").says("install Chrome");
    Run::of(command.env("CHROME", env!("CARGO_BIN_EXE_stickfight-build"))).exits(1).says("did not start");
}

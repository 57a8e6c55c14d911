//! Whatever goes wrong, the page that was there before is untouched.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::thread;

use crate::support::{Run, Sandbox, game_source};

#[test]
fn a_compile_error_is_shown_and_leaves_the_page() {
    let sandbox = Sandbox::new();
    sandbox.game_crate(".", "game", "").run(&[]).exits(0);
    let before = sandbox.read("dist/index.html");
    let run = sandbox.write("src/lib.rs", game_source("\"text\"")).run(&[]);
    run.exits(1).says("error[E0308]: mismatched types").says("lib.rs:").says("could not compile game");
    assert_eq!(run.stdout, "");
    assert_eq!(sandbox.read("dist/index.html"), before);
}

#[test]
fn a_kill_after_any_stage_leaves_the_old_page_or_the_whole_new_one() {
    let sandbox = Sandbox::new();
    let flags = ["--wasm", "game.wasm"];
    sandbox.tiny_game().run(&[&flags[..], &["--title", "Old"]].concat()).exits(0);
    let old = sandbox.read("dist/index.html");
    let stages = sandbox.run(&flags).exits(0).stderr.lines().count();
    let new = sandbox.read("dist/index.html");

    let mut old_pages = 0;
    for stage in 1..=stages {
        sandbox.write("dist/index.html", &old);
        // With a cache of its own, each build has all its work still to do.
        let cache = sandbox.path(&format!("cache{stage}"));
        let mut command = sandbox.command(&flags);
        let mut child =
            command.env("STICKFIGHT_CACHE", &cache).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
        progress.nth(stage - 1);
        child.kill().and_then(|()| child.wait()).unwrap();

        let page = sandbox.read("dist/index.html");
        assert!(page == old || page == new, "after stage {stage}: {page}");
        old_pages += usize::from(page == old);
        Run::of(sandbox.command(&flags).env("STICKFIGHT_CACHE", &cache)).exits(0);
        assert_eq!(sandbox.read("dist/index.html"), new);
    }
    assert!(old_pages > 0, "no kill came in time to test anything");
}

/// The zip is staged, and then the build waits for someone to read the page from a pipe.
#[cfg(unix)]
#[test]
fn ctrl_c_leaves_no_temporary_file() {
    use std::process::Command;

    let sandbox = Sandbox::new();
    sandbox.tiny_game().write("dist/index.zip", "");
    Run::of(Command::new("mkfifo").arg(sandbox.path("dist/index.html"))).exits(0);
    let files = || sandbox.path("dist").read_dir().unwrap().count();
    let mut build = sandbox.command(&["--wasm", "game.wasm", "--zip"]).stderr(Stdio::null()).spawn().unwrap();
    crate::support::wait_for("a temporary file", || (files() == 3).then_some(()));
    Run::of(Command::new("sh").args(["-c", &format!("kill -INT {}", build.id())])).exits(0);
    assert_eq!((build.wait().unwrap().code(), files()), (Some(130), 2));
}

#[test]
fn builds_at_once_each_get_their_own_game() {
    let sandbox = Sandbox::new();
    sandbox.game_crate(".", "game", "[features]\na = []\nb = []");
    sandbox.write("src/lib.rs", game_source("if cfg!(feature = \"a\") { 1 } else { 2 }"));
    let build = |feature: &str, out: &str| {
        sandbox.run(&["--features", feature, "--out", out]).exits(0);
    };
    thread::scope(|scope| {
        for (feature, out) in [("a", "a.html"), ("b", "b.html"), ("a", "both.html"), ("b", "both.html")] {
            scope.spawn(move || build(feature, out));
        }
    });
    let alone = ["a", "b"].map(|feature| {
        build(feature, "alone.html");
        sandbox.read("alone.html")
    });
    assert_ne!(alone[0], alone[1]);
    assert_eq!([sandbox.read("a.html"), sandbox.read("b.html")], alone);
    assert!(alone.contains(&sandbox.read("both.html")));
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let sandbox = Sandbox::new();
    sandbox
        .tiny_game()
        .write("dist", "a file")
        .run(&["--wasm", "game.wasm"])
        .exits(1)
        .says("could not create the folder dist");
}

#[cfg(unix)]
#[test]
fn the_page_gets_an_ordinary_mode_and_is_written_through_a_link() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game().run(&["--wasm", "game.wasm"]).exits(0);
    let mode = |name| std::fs::metadata(sandbox.path(name)).unwrap().permissions();
    assert_eq!(mode("dist/index.html"), mode("game.wasm"));

    std::os::unix::fs::symlink("dist/index.html", sandbox.path("link.html")).unwrap();
    sandbox.run(&["--wasm", "game.wasm", "--out", "link.html", "--title", "Linked"]).exits(0);
    assert!(sandbox.path("link.html").is_symlink() && sandbox.read("dist/index.html").contains("Linked"));
}

#[test]
fn a_report_that_cannot_be_written_leaves_the_page() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game().write("dist/index.html", "old").write("file", "");
    sandbox.run(&["--wasm", "game.wasm", "--report", "file/report.json", "--force"]).exits(1);
    assert_eq!(sandbox.read("dist/index.html"), "old");
}

#[test]
fn a_page_and_its_zip_change_together_and_an_old_zip_is_remarked_on() {
    let sandbox = Sandbox::new();
    let build = |flags: &[&str]| sandbox.run(&[&["--wasm", "game.wasm"], flags].concat());
    sandbox.tiny_game();
    build(&["--zip"]).exits(0);
    build(&[]).exits(0).never_says("earlier page");
    build(&["--title", "Newer"]).exits(0).says("index.zip holds an earlier page");

    // The page leads to a disk that is full.
    #[cfg(target_os = "linux")]
    {
        let zip = sandbox.read_bytes("dist/index.zip");
        std::fs::remove_file(sandbox.path("dist/index.html")).unwrap();
        std::os::unix::fs::symlink("/dev/full", sandbox.path("dist/index.html")).unwrap();
        build(&["--zip", "--title", "Newest"]).exits(1);
        assert_eq!(sandbox.read_bytes("dist/index.zip"), zip);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn stdout_is_added_to_and_its_loss_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game().write("log", "earlier\n");
    let append = |path: &std::path::Path| std::fs::File::options().append(true).open(path).unwrap();
    let mut build = sandbox.command(&["--wasm", "game.wasm", "--summary", "/dev/stdout"]);
    Run::of(build.stdout(append(&sandbox.path("log")))).exits(0);
    let log = sandbox.read("log");
    assert!(log.starts_with("earlier\n### ") && log.contains("built, but not started"), "{log}");

    let mut size = sandbox.command(&["size", "--json", "--wasm", "game.wasm"]);
    Run::of(size.stdout(append("/dev/full".as_ref()))).exits(1).says("could not write to stdout");
}

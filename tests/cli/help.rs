//! What the terminal tells a newcomer.

use crate::support::Sandbox;

pub const COMMANDS: [&str; 7] = ["", "pack", "check", "repaint", "size", "serve", "new"];

pub fn help(command: &str, flag: &str) -> String {
    let words = Vec::from_iter([command, flag].into_iter().filter(|word| !word.is_empty()));
    let sandbox = Sandbox::new();
    crate::support::Run::of(sandbox.command(&words).env("COLUMNS", "80")).exits(0).stdout.clone()
}

/// Every `--flag` in a text.
pub fn flags_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
    words.filter(|word| word.starts_with("--") && word[2..].starts_with(char::is_alphabetic))
}

#[test]
fn the_short_help_fits_one_screen_and_names_only_real_flags() {
    for command in COMMANDS {
        let (short, long) = (help(command, "-h"), help(command, "--help"));
        assert!(short.lines().count() <= 24 && short.lines().all(|line| line.chars().count() <= 80), "{short}");
        flags_in(&short).for_each(|flag| assert!(flags_in(&long).any(|own| own == flag), "{flag}"));
    }
    let (short, long) = (help("", "-h"), help("", "--help"));
    COMMANDS[1..].iter().for_each(|command| assert!(short.contains(&format!("\n  {command} ")), "{command}"));
    assert!(long.contains("--wasm-opt") && long.contains("Exit codes"), "{long}");
}

#[test]
fn what_cargo_and_trunk_take_gets_the_command_to_run() {
    let sandbox = Sandbox::new();
    sandbox.run(&["build"]).exits(2).says("no `build` command").says("run `stickfight-build`");
    let run = sandbox.run(&["build", "--release", "--title", "My game", "--out", "build"]);
    run.exits(2).says("run `stickfight-build --title 'My game' --out build`");
    sandbox.run(&["serve", "--release"]).exits(2).says("every build is optimised").says("run `stickfight-build serve`");
}

#[test]
fn the_closing_sizes_keep_the_module_and_the_files_apart_and_name_no_missing_palette() {
    let sandbox = Sandbox::new();
    sandbox.idle_game().write("levels/1.txt", "#".repeat(54_321)).write("logo.png", crate::support::png([1, 2, 3]));
    sandbox.write("page.html", "<img src=logo.png><script>fetch('levels/1.txt')</script>");
    let run = sandbox.run(&["--wasm", "game.wasm", "--template", "page.html"]);
    run.exits(0).never_says("palette");
    let row = |name: &str| run.stdout.lines().find_map(|line| line.trim().strip_prefix(name)).expect(name).trim();
    assert_eq!(row("files "), "54,321 bytes");
    assert!(row("optimised").ends_with("the module") && row("packed").ends_with("module, scripts and files"));
    assert!(row("inlined").starts_with(&format!("{} bytes", sandbox.read_bytes("logo.png").len())));
}

#[test]
fn scripts_run_in_the_order_that_they_are_given() {
    let sandbox = Sandbox::new();
    sandbox.idle_game().write("z.js", "var order = ['z']").write("more/a.js", "order.push('a')");
    sandbox.write("m.js", "export {}; order.push('m')");
    sandbox.run(&["--wasm", "game.wasm", "--script", "z.js", "--script", "m.js", "--script", "more/a.js"]).exits(0);
    sandbox.plays(|browser| {
        browser.wait_until("self.order?.length == 3");
        assert_eq!(browser.eval("order.join()"), "z,m,a");
    });
}

#[test]
fn a_secret_that_the_markup_loads_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.idle_game().write("site.pem", "a key").write("page.html", "<object data=site.pem></object>");
    sandbox
        .run(&["--wasm", "game.wasm", "--template", "page.html"])
        .exits(0)
        .says("site.pem, which looks like a secret");
}

//! `repaint`: another look for a finished page.

use crate::support::{Browser, Run, Sandbox, checkout};

/// A sandbox with Feltling as the first release built it.
fn released_page() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("seal.html", std::fs::read(checkout().join("tests/fixtures/payloads/max-1.html")).unwrap());
    sandbox
}

fn repaint(sandbox: &Sandbox, arguments: &[&str]) -> Run {
    Run::of(sandbox.command(&[&["repaint"], arguments].concat()).env("PATH", ""))
}

#[test]
fn a_released_page_gets_another_look_with_no_rust() {
    let sandbox = released_page();
    let before = sandbox.read("seal.html");
    sandbox.write("look.toml", "[colors]\npaper = 'wheat'");
    repaint(&sandbox, &["seal.html", "--palette", "look", "--out", "wheat.html"]).exits(0).says("look.toml, in felt");
    assert!(sandbox.read("seal.html") == before);
    assert!(sandbox.read("wheat.html").contains(r##""paper":"#f5deb3""##));

    repaint(&sandbox, &["seal.html", "--palette", "night-felt"]).exits(0).never_says("warning");
    let (after, payload) = (sandbox.read("seal.html"), before.split_once("}}</script>").unwrap().1);
    assert!(after != before && after.ends_with(payload));
    let browser = Browser::open_file(&sandbox.path("seal.html"));
    browser.wait_until("document.querySelector('[aria-live]')?.textContent");
    assert_eq!(browser.eval("document.body.innerText.includes('palette')"), false);
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
fn a_page_that_cannot_take_the_palette_or_fails_a_gate_is_left_alone() {
    let sandbox = released_page();
    let before = sandbox.read("seal.html");
    sandbox.write("typo.toml", "[colors]\npapr = 'wheat'").write("other.html", "<p>A page");
    sandbox.write("torn.html", before.replace(r#""colors":{"#, r#""colors":"#));
    repaint(&sandbox, &["seal.html", "--palette", "notebook"]).exits(2).says("cannot be drawn in pen");
    repaint(&sandbox, &["seal.html", "--palette", "typo"]).exits(2).says("did you mean `paper`?");
    repaint(&sandbox, &["seal.html", "--palette", "night-felt", "--budget", "1KB"]).exits(3);
    repaint(&sandbox, &["seal.html", "--palette", "felt", "--report", "seal.html"]).exits(2);
    repaint(&sandbox, &["other.html", "--palette", "felt"]).exits(2).says("not a page that stickfight-build made");
    repaint(&sandbox, &["torn.html", "--palette", "felt"]).exits(2).says("palette block of torn.html cannot be read");
    assert!(sandbox.read("seal.html") == before);
}

#[test]
fn any_other_game_keeps_the_names_of_its_colours() {
    let sandbox = Sandbox::new();
    sandbox.idle_game().write("day.toml", "[colors]\nsky = 'blue'\nsun = 'yellow'");
    sandbox.write("night.toml", "[colors]\nSky = 'black'\nmoon = 'white'");
    sandbox.run(&["--wasm", "game.wasm", "--palette", "day"]).exits(0);
    repaint(&sandbox, &["dist/index.html", "--palette", "night"])
        .exits(0)
        .says("does not have these colours")
        .says("moon");
    assert!(sandbox.read("dist/index.html").contains(r##"{"sky":"#000000","sun":"#ffff00"}"##));

    sandbox.run(&["--wasm", "game.wasm"]).exits(0);
    repaint(&sandbox, &["dist/index.html", "--palette", "night"]).exits(2).says("built with no palette");
}

#[test]
fn a_frame_is_repainted_with_its_page() {
    let sandbox = Sandbox::new();
    sandbox.write("site/index.html", "<iframe src=inner.html></iframe>").write("site/inner.js", "self.ran = true");
    sandbox.write("site/inner.html", "<p>A & \"B\"</p><script src=inner.js></script>");
    sandbox.write("day.toml", "[colors]\nsky = 'blue'").write("night.toml", "[colors]\nsky = 'black'");
    sandbox.run(&["pack", "site", "--palette", "day"]).exits(0);
    repaint(&sandbox, &["dist/index.html", "--palette", "night"]).exits(0);
    sandbox.plays(|browser| {
        browser.wait_until("frames[0].document.documentElement?.style.getPropertyValue('--sky') == '#000000'");
        browser.wait_until("frames[0].document.querySelector('p')?.textContent == 'A & \"B\"'");
    });
}

//! Hosts that change the page as they serve it, or forbid some of what it might do.

use crate::support::{Browser, Sandbox, Server, png};

const PAGE: &str = r#"<img src=a.png><script>var seen = []; onload = () => seen.push("load")</script>
    <script type=module>
      const path = "./level.js", { name } = await import(path), text = await (await fetch("a.txt")).text();
      while (!seen.length) await new Promise((resume) => setTimeout(resume, 10));
      self.result = name + text;
    </script>"#;

/// A kit game's page and a page with scripts and files of its own, each with the sign that it works.
fn pages() -> [(String, &'static str); 2] {
    let (kit, own) = (Sandbox::new(), Sandbox::new());
    kit.tiny_game().run(&["--wasm", "game.wasm"]).exits(0);
    own.write("www/index.html", PAGE).write("www/a.png", png([255, 0, 0])).write("www/a.txt", "ter");
    own.write("www/level.js", "export const name = 'ot'").run(&["pack", "www"]).exits(0);
    [
        (kit.read("dist/index.html"), "document.body.dataset.answer == 42"),
        (own.read("dist/index.html"), "self.result == 'otter'"),
    ]
}

/// What Rocket Loader does to each script that lacks the attribute, but for ever running it.
fn with_scripts_held(page: &str) -> String {
    let hold = |(index, part): (usize, &str)| {
        let tag = part.split('>').next().unwrap();
        let is_held = index > 0 && !tag.contains("type=") && !tag.replace('"', "").contains("data-cfasync=false");
        if is_held { format!(" type=held{part}") } else { part.to_owned() }
    };
    page.split("<script").enumerate().map(hold).collect::<Vec<_>>().join("<script")
}

#[test]
fn a_host_that_holds_scripts_back_leaves_ours_alone() {
    assert_eq!(with_scripts_held("<script>1</script>"), "<script type=held>1</script>");
    for (page, sign) in pages() {
        assert_eq!(with_scripts_held(&page), page);
        let server = Server::new(page);
        Browser::open(&server.url()).wait_until(sign);
    }
}

#[test]
fn a_script_that_a_host_adds_does_no_harm() {
    let added = "<script src=/beacon.js></script><script>var e, t, game, canvas; self.runs = (self.runs ?? 0) + 1; throw 1</script>\
                 <iframe width=1 height=1></iframe>";
    for (page, sign) in pages() {
        let server = Server::new(page + added);
        let browser = Browser::open(&server.url());
        browser.wait_until(sign);
        assert_eq!(
            browser.eval("[runs, document.querySelectorAll('[role=alert]:not(:empty), dialog').length]"),
            serde_json::json!([1, 0])
        );
        assert_eq!(server.requests(), ["/"]);
    }
}

#[test]
fn modules_need_no_script_but_an_inline_one() {
    let [_, (page, sign)] = pages();
    let server = Server::with_policy(page, "script-src 'unsafe-inline' 'wasm-unsafe-eval'");
    let browser = Browser::open(&server.url());
    browser.wait_until(sign);
    assert_eq!(browser.errors(), [""; 0]);
}

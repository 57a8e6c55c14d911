//! The user's own page: templates, inlining, scripts, and embedded files.

use serde_json::{Value, json};

use crate::support::{Browser, Run, Sandbox, Server, png, wav};

fn page(html: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.tiny_game().write("www/index.html", html);
    sandbox
}

fn build(sandbox: &Sandbox, flags: &[&str]) -> Run {
    sandbox.run(&[&["--wasm", "game.wasm", "--template", "www/index.html"], flags].concat())
}

/// Builds the page, and waits for the game to run and for the page to set `self.result` to `expected`.
#[track_caller]
fn gives(sandbox: &Sandbox, flags: &[&str], expected: Value) {
    build(sandbox, flags).exits(0);
    shows(sandbox, expected);
}

#[track_caller]
fn shows(sandbox: &Sandbox, expected: Value) {
    sandbox.plays(|browser| {
        browser.wait_until("document.body.dataset.answer == 42 && self.result");
        assert_eq!(browser.eval("result"), expected);
    });
}

#[test]
fn stylesheets_images_and_fonts_are_inlined() {
    let sandbox = page(
        r#"<!DOCTYPE html><html><head><meta charset="utf-8"><base href="/">
        <link rel="stylesheet" href="css/main.css?v=3"><link rel="icon" href="img/red.png"><link rel="preload" href="f.woff2">
        <link rel="stylesheet" href="css/odd.css">
        <style>body > * { position: fixed; top: 0; width: 50px; height: 50px } #b { background: url( 'img/red.png' ) }</style>
        </head><body><div id=a style="left: 0"></div><div id=b style="left: 50px"></div>
        <div style="left: 100px; background: url(&quot;/img/café green.png&quot;)"></div>
        <img style="left: 150px" srcset="img/red.png 0.1x, img/caf%C3%A9%20green.png 1x">
        <svg style="left: 200px" viewBox="0 0 1 1"><image href="img/red.png" width="1" height="1"/></svg>
        <div id=c style="left: 250px"></div></body></html>"#,
    );
    sandbox.write("www/img/red.png", png([255, 0, 0])).write("www/img/café green.png", png([0, 255, 0]));
    sandbox.write("www/f.woff2", "a font").write(
        "www/css/main.css",
        r#"@import "more/more.css" screen; @font-face { font-family: f; src: url(../f.woff2) format("woff2") }
        #a { background: image-set("../img/red.png" 1x) }"#,
    );
    sandbox.write("www/css/odd.css", "#a::after { content: '</style>é'; display: none }");
    sandbox.write("www/css/more/more.css", "@import '../main.css'; #c { background: url(../../img/red.png) }");
    build(&sandbox, &[]).exits(0);
    assert!(sandbox.read("dist/index.html").contains("data:font/woff2;base64,YSBmb250"));
    sandbox.plays_everywhere(|browser| {
        let (red, green) = ([255, 0, 0], [0, 255, 0]);
        assert_eq!([25, 75, 125, 175, 225, 275].map(|x| browser.pixel(x, 25)), [red, red, green, green, red, red]);
        assert_eq!(browser.eval("getComputedStyle(a, '::after').content"), "\"</style>é\"");
    });
}

#[test]
fn scripts_run_in_a_browsers_order_and_hear_the_page_load() {
    let sandbox = page(
        r#"<script>"use strict"; var log = []; function name() { return "first" } log.push(name())</script>
        <script type=module>log.push("module"); addEventListener("DOMContentLoaded", () => log.push("ready"))</script>
        <script nomodule>log.push("old")</script><script src=b.js></script>
        <script type=x-shader id=shader>void main() {{ }}</script>
        <body onload="finish()"><button onclick="clicked()"></button>"#,
    );
    sandbox.write(
        "www/b.js",
        r#"sloppy = name(); log.push(sloppy); function name() { return "second</script><!--é" }
        function clicked() { log.push(eval("'click'")) }
        function finish() { document.querySelector("button").click(); self.result = [...log, shader.text] } // the end"#,
    );
    let expected = json!(["first", "second</script><!--é", "module", "ready", "click", "void main() {{ }}"]);
    for method in ["deflate", "none"] {
        gives(&sandbox, &["--pack", method], expected.clone());
    }
}

#[test]
fn modules_are_linked_as_a_browser_would_run_them() {
    let sandbox = page(
        r#"<script type=importmap>{ "imports": { "lib/": "./vendor/" } }</script><script type=module src=js/main.js></script>"#,
    );
    sandbox.write(
        "www/vendor/count.js",
        "export let count = 0\nexport function step() { ({ count } = { count: count + 1 }) }",
    );
    sandbox.write(
        "www/js/all.js",
        "export * from 'lib/count.js'; export * as inner from './even.js'; export default class { size = 3 }",
    );
    sandbox
        .write("www/js/even.js", "import odd from './odd'; export const { even } = { even: (n) => !n || odd(n - 1) }");
    sandbox.write("www/js/odd.js", "import { even } from './even.js'\nexport default (n) => !!n && even(n - 1)\n");
    sandbox.write("www/js/lazy.js", "import { step } from './all.js'; step(); export const url = import.meta.url");
    sandbox.write("www/js/level.json", r#"{ "name": "one" }"#).write(
        "www/js/main.js",
        "import Box, { count, step as advance, inner } from './all.js'; import * as all from './all.js';
         import level from './level.json' with { type: 'json' };
         const step = 'mine', count$2 = 'mine too';
         advance();
         const before = { count };
         const { url } = await import('./lazy.js');
         await import(`./lazy.js`);
         self.result = [before, count, all.count, step, count$2, new Box().size, inner.even(4), level.name, new URL(url).pathname];",
    );
    gives(&sandbox, &[], json!([{ "count": 1 }, 2, 2, "mine", "mine too", 3, true, "one", "/js/lazy.js"]));
}

#[test]
fn markup_means_what_it_meant() {
    let sandbox = page(
        r#"<style>:root { --delay: 500ms } /* private */ [type=text], [type=submit] { order: 7 }</style><!-- private -->
        <div id=a><b>Score:</b> <span>10</span> <i>pts</i></div><div id=b style="white-space:pre"> a   b	</div>
        <input id=c type=text><button id=d type=submit></button><input id=e type=checkbox value=""><p id=f class="">
        <script>const style = (element) => getComputedStyle(element);
        self.result = [a.innerText, b.innerText, style(c).order, style(d).order, e.value, f.matches("[class]"),
          style(a).getPropertyValue("--delay")]</script>"#,
    );
    gives(&sandbox, &[], json!(["Score: 10 pts", " a   b\t", "7", "7", "", true, "500ms"]));
    assert!(!sandbox.read("dist/index.html").contains("private"));
}

#[test]
fn blocks_of_data_read_back_as_they_were_written() {
    let text = r"  café ♥ 🎲 100%25 \u00e9 <b>&amp;</b> ";
    let sandbox = page(format!(
        r#"<script id=a type=text/plain>{text}</script><script id=b type="x-shader/x-vertex">{text}</script>
        <template id=c><script type=text/template>{text}</script></template><xmp id=d>{text}</xmp>
        <script id=e type=application/ld+json>"é🎲"</script><style>#d::after {{ content: "\é\\é" }}</style>
        <script>self.result = [a.text, b.text, c.content.firstChild.text, d.textContent, JSON.parse(e.text),
          getComputedStyle(d, "::after").content, a.getAttributeNames()]</script>"#,
    ));
    gives(&sandbox, &[], json!([text, text, text, text, "é🎲", r#""é\\é""#, ["id", "type"]]));
}

#[test]
fn events_wait_for_the_scripts_that_handle_them() {
    let sandbox = page(
        r#"<script>var log = []; function note(word) { log.push(word) }
        document.onreadystatechange = () => note(document.readyState)</script>
        <body onpageshow="note('shown')"><img src=a.png onload="note('attribute')"><img id=b src=a.png>
        <img src="data:," onerror="note('error')">
        <script type=module>b.onload = () => note("property");
        addEventListener("load", () => note("load"));
        const ofImages = (word) => ["attribute", "error", "property"].includes(word);
        addEventListener("pageshow", () => (self.result = [log.filter(ofImages).sort(), log.filter((word) => !ofImages(word))]))</script>"#,
    );
    sandbox.write("www/a.png", png([255, 0, 0]));
    let expected = json!([["attribute", "error", "property"], ["interactive", "complete", "load", "shown"]]);
    build(&sandbox, &["--pack", "deflate"]).exits(0);
    // The stream is held until the images have loaded, so their events are early.
    let slow = "<script>{ const { arrayBuffer } = Response.prototype, loaded = new Promise((done) => {
          setInterval(() => [...document.images].every((image) => image.complete) && setTimeout(done, 100), 20) });
        Response.prototype.arrayBuffer = function () { return loaded.then(() => arrayBuffer.call(this)) } }</script>";
    let page =
        sandbox.read("dist/index.html").replace("<script id=gamePayload", &format!("{slow}<script id=gamePayload"));
    sandbox.write("dist/index.html", page).plays(|browser| {
        browser.wait_until("document.body.dataset.answer == 42 && self.result");
        assert_eq!(browser.eval("result"), expected);
    });
}

#[test]
fn linking_keeps_what_a_script_can_see_of_itself() {
    let sandbox = page(
        r#"<script>var log = [typeof later, typeof Later]; function probe() { return typeof later }</script>
        <script>/* document.write */ log.push("document.write".length)</script>
        <div id=host><script src=a.js data-level=3></script></div>
        <script>let later = 1; class Later {}
        (function () {
          function helper() { return "helped" }
          let lives = 1;
          log.push(probe(), eval("lives++, helper()"), lives);
        })()</script>
        <script type=module>import { Player, jump as leap, Map as Level } from "./b.js";
        const arrow = () => this, shadow = (jump) => leap() + jump, own = "mine";
        self.result = [log, new Player().constructor.name, arrow.name, typeof arrow(), shadow(1), own, Player.own,
          new Map().size, new Level().size]</script>"#,
    );
    sandbox.write(
        "www/a.js",
        "const tag = document.currentScript; log.push(tag.dataset.level, tag.parentNode.id, tag.getAttribute('src'))",
    );
    sandbox.write(
        "www/b.js",
        "const own = 'theirs'; export class Player { static own = own }
         export function jump() { return 1 } export class Map { size = 9 }",
    );
    let log = json!(["undefined", "undefined", 14, "3", "host", "a.js", "number", "helped", 2]);
    gives(&sandbox, &[], json!([log, "Player", "arrow", "undefined", 2, "mine", "theirs", 0, 9]));
}

#[test]
fn svg_noscript_and_an_icon_in_the_body_are_accepted() {
    let sandbox = page(
        r#"<body><svg><style/><title/><script/><foreignObject><p>a</p></foreignObject></svg><div><svg><g></div>
        <title>Mine</title><link rel=icon href=a.png><noscript><img src=a.png><script>self.ran = 1</script></noscript>
        <script>self.result = [document.title, document.querySelectorAll("body > svg > :not(script)").length, self.ran,
          document.head.querySelector("[rel=icon]").getAttributeNode("href").value.slice(0, 14),
          document.querySelector("noscript").textContent.includes("data:image/png")]</script>"#,
    );
    sandbox.write("www/a.png", png([255, 0, 0]));
    gives(&sandbox, &[], json!(["Mine", 3, null, "data:image/png", true]));
}

#[test]
fn a_tera_template_gets_the_title_and_the_palette() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game().write(
        "www/index.html.tera",
        "<title>{{ title }}!</title><h1>{{ title | upper }}</h1>{% if material == 'felt' %}<p id=p>{{ colors.paper }}</p>{% endif %}
        <script>self.result = [document.title, document.querySelector('h1').textContent, p.textContent.trim(),
          getComputedStyle(p).getPropertyValue('--paper')]</script>",
    );
    sandbox.write("p.toml", "material = 'felt'\n[colors]\npaper = '#123456'");
    let expected = json!(["</title>é{{ a }}!", "</TITLE>É{{ A }}", "#123456", "#123456"]);
    let template = ["--wasm", "game.wasm", "--template", "www/index.html.tera"];
    sandbox.run(&[&template[..], &["--palette", "p.toml", "--title", "</title>é{{ a }}"]].concat()).exits(0);
    shows(&sandbox, expected);
    sandbox
        .write("www/index.html.tera", "<h1>{{ titel }}</h1>")
        .run(&template)
        .exits(2)
        .says("the variables are title");
}

#[test]
fn braces_in_a_plain_page_are_its_own() {
    let script = "<script>self.result = document.querySelector('h1').textContent</script>";
    let sandbox = page(format!("<h1>{{{{ score }}}} {{% raw %}}</h1>{script}"));
    build(&sandbox, &[]).exits(0).never_says("warning");
    shows(&sandbox, json!("{{ score }} {% raw %}"));
    sandbox.write("www/index.html", format!("<h1>{{{{ title }}}}</h1>{script}"));
    build(&sandbox, &[]).exits(0).says("rename the file to www/index.html.tera");
    shows(&sandbox, json!("{{ title }}"));
}

#[test]
fn licence_comments_stay_in_the_page_and_our_own_comments_do_not() {
    let sandbox =
        page("<!-- Copyright the page's author --><link rel=stylesheet href=a.css><script src=a.js></script>");
    sandbox.write("www/a.css", "/*! Reset, MIT */ p { top: 0 }").write("www/a.js", "/*! Shake, BSD */ self.result = 1");
    gives(&sandbox, &[], json!(1));
    let built = sandbox.read("dist/index.html");
    for notice in ["Copyright the page's author", "Reset, MIT", "Shake, BSD"] {
        assert!(built.contains(notice), "{notice}");
    }

    let sdk = Server::new("");
    sandbox.write("www/index.html", format!("<script src={}sdk.js></script><script>onload = go</script>", sdk.url()));
    build(&sandbox, &["--allow-host", &sdk.host()]).exits(0);
    let built = sandbox.read("dist/index.html");
    assert!(!built.contains("// ") && !built.contains("/*"), "{built}");
}

#[test]
fn a_plain_page_keeps_its_title_unless_one_is_given() {
    let sandbox = page("<title>Mine &amp; yours</title><script>self.result = document.title</script>");
    gives(&sandbox, &[], json!("Mine & yours"));
    gives(&sandbox, &["--title", "game"], json!("game"));
}

#[test]
fn a_mistake_in_a_page_is_placed() {
    for (html, message) in [
        ("\n<img src=gone.png>", "index.html:2: could not read the file"),
        ("<style>\n\np { background: url(gone.png) }</style>", "index.html:3: could not read the file"),
        ("\n<script src=gone.js></script>", "index.html:2: could not read the script"),
        ("\n<script>\nlet = = 1</script>", "index.html:3: "),
        ("<script type=module>\nimport './gone.js'</script>", "index.html:2: there is no file"),
        ("<script type=module>import 'three'</script>", "`three` names a package"),
        ("<script>let a</script><script>let a</script>", "index.html:1: `a` is declared already"),
        ("<div id=palette></div>", "another id"),
        ("<p><!-- never closed", "swallows the game"),
        ("<body><template id=row><p>x</body>", "swallows the game"),
        ("<body><div><template></div></body>", "swallows the game"),
        ("<body><noscript><p>x</body>", "swallows the game"),
        ("<body><svg><g></body>", "swallows the game"),
        ("\n<p data-café=1>", "index.html:2: the name `data-café` is not ASCII"),
    ] {
        build(&page(html), &[]).exits(2).says(message);
    }
}

#[test]
fn what_lies_on_another_host_fails_the_gate_and_is_placed() {
    let server = Server::new("");
    let sandbox = page("<link rel=stylesheet href=a.css><script type=module src=a.js></script>");
    sandbox.write("www/a.css", format!("\n@font-face {{ font-family: f; src: url({}f.woff2) }}", server.url()));
    sandbox.write("www/a.js", format!("\n\nimport {{ a }} from '{}lib.js'; a()", server.url()));
    build(&sandbox, &[]).exits(4).says("a.css:2").says("a.js:3");
    build(&sandbox, &["--allow-host", &server.host()]).exits(0);
}

#[test]
fn fetch_xhr_and_media_are_answered_from_the_embedded_files() {
    let sandbox = page(
        r#"<script type=module>
        const get = async (address) => { const answer = await fetch(address); return `${answer.status} ${await answer.text()}` };
        const xhr = (address) => new Promise((done) => {
          const request = new XMLHttpRequest();
          request.open("GET", address);
          request.onload = () => done(`${request.status} ${request.responseText}`);
          request.send();
        });
        const names = ["assets/a b/café.txt", "./assets/a%20b/caf%C3%A9.txt?v=1", "/assets/100%.txt", "assets/empty", "assets/gone", "constructor"];
        const image = new Image();
        image.src = "assets/red.svg";
        await image.decode();
        const sound = new Audio("assets/beep.wav");
        await new Promise((done) => (sound.onloadedmetadata = done));
        self.result = [
          await Promise.all(names.map(get)), await Promise.all(names.map(xhr)), await get(new Request(names[0])),
          await get(new URL(names[0], import.meta.url)), await get("data:,hi"), image.width, sound.duration,
        ];
        </script>"#,
    );
    // The accent is a character of its own, as macOS stores it.
    sandbox.write("assets/a b/cafe\u{301}.txt", "crème").write("assets/100%.txt", "all").write("assets/empty", "");
    sandbox.write("assets/red.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='7' height='7'/>");
    sandbox.write("assets/beep.wav", wav());
    build(&sandbox, &["--assets", "assets/"]).exits(0).says("Embedding 5 files");
    let answers = ["200 crème", "200 crème", "200 all", "200 ", "404 ", "404 "];
    sandbox.plays_everywhere(|browser| {
        browser.wait_until("self.result");
        assert_eq!(browser.eval("result"), json!([answers, answers, "200 crème", "200 crème", "200 hi", 7, 0.1]));
    });
}

#[test]
fn a_computed_outside_address_reaches_no_host() {
    let outside = Server::new("");
    let sandbox = page(
        "<script>const address = location.hash.slice(1), request = new XMLHttpRequest();
         request.onerror = () => fetch(address).catch(() => (self.result = 'refused'));
         request.open('GET', address); request.send()</script>",
    );
    build(&sandbox, &[]).exits(0);
    let home = Server::new(sandbox.read("dist/index.html"));
    Browser::open(&format!("{}#{}", home.url(), outside.url())).wait_until("self.result == 'refused'");
    assert_eq!(outside.requests(), [""; 0]);
}

#[test]
fn hidden_files_and_links_that_lead_out_are_left_out_and_named() {
    let sandbox = page(
        "<script>Promise.all(['a', '.env', '.git/config', 'out', 'in'].map((name) => fetch(`assets/${name}`)))
        .then((answers) => (self.result = answers.map((answer) => answer.ok)))</script>",
    );
    sandbox.write("assets/a", "a").write("assets/.env", "private").write("assets/.git/config", "").write("private", "");
    #[cfg(unix)]
    for (target, link) in [("../private", "out"), ("a", "in"), (".", "circle"), ("gone", "broken"), (".env", "peek")] {
        std::os::unix::fs::symlink(target, sandbox.path("assets").join(link)).unwrap();
    }
    let run = build(&sandbox, &["--assets", "assets"]);
    run.says(".env is not embedded: it is hidden").says(".git is not embedded").never_says("config");
    if cfg!(unix) {
        run.says("out is not embedded: it is a link that leads out")
            .says("circle is not")
            .says("broken is not")
            .says("peek is not");
    }
    gives(&sandbox, &["--assets", "assets"], json!([true, false, false, false, cfg!(unix)]));
}

#[test]
fn two_files_cannot_take_one_name() {
    let sandbox = page("");
    sandbox.write("one/assets/a", "1").write("two/assets/a", "2");
    build(&sandbox, &["--assets", "one/assets", "--assets", "two/assets"])
        .exits(2)
        .says("both be embedded as assets/a");
}

#[test]
fn a_page_is_the_same_from_any_folder() {
    let [first, second] = [(); 2].map(|()| {
        let sandbox = page("<script type=module src=../lib/a.js></script>");
        sandbox.write("lib/a.js", "fetch(new URL('a', import.meta.url))").write("assets/a", "a");
        build(&sandbox, &["--assets", "assets"]).exits(0);
        sandbox.read("dist/index.html")
    });
    assert_eq!(first, second);
}

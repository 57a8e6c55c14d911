//! Large pages, which come in pieces behind a loading screen, and `--dense`.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;

use crate::packing::{BUILD, sum, write_game};
use crate::support::{Browser, Run, Sandbox, noise, wait_for};

const MARKUP: &str = "[...document.querySelectorAll('html > *, body > :not(script), script[type*=piece]')].map((it) => it.localName).join()";

/// A game with a file that makes its page large. Returns a condition that holds once it has started with all intact.
fn write_large_game(sandbox: &Sandbox) -> String {
    let answer = write_game(sandbox, 1);
    let mut song = noise(1, 2_100_000);
    song[..4].copy_from_slice(b"OggS");
    sandbox.write("assets/song.ogg", &song);
    format!("window.result?.answer == {answer} && result.word == 'phoque 🦭' && result.sums.includes({})", sum(&song))
}

fn build(sandbox: &Sandbox, flags: &[&str]) -> String {
    sandbox.run(&[&BUILD[..], &["--assets", "assets"], flags].concat()).exits(0);
    sandbox.read("dist/index.html")
}

/// Answers one request for `/` with `header`, and sends each part of the page that it is given. Returns its address.
fn serve_in_parts(header: String) -> (String, mpsc::Sender<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (parts, to_send)) = (format!("http://{}/", listener.local_addr().unwrap()), mpsc::channel::<String>());
    thread::spawn(move || {
        // A browser may open a connection that it never uses.
        let is_used = |stream: &TcpStream| (&*stream).read(&mut [0; 9_000]).is_ok_and(|length| length > 0);
        let mut stream = listener.incoming().flatten().find(is_used).unwrap();
        write!(stream, "HTTP/1.1 200 OK\r\n{header}\r\n\r\n").unwrap();
        to_send.iter().for_each(|part| stream.write_all(part.as_bytes()).unwrap());
    });
    (url, parts)
}

/// Opens a page of which only the first `bytes` have arrived.
pub fn begin_download(sandbox: &Sandbox, page: &str, bytes: usize) -> (Browser, mpsc::Sender<String>) {
    let (url, parts) = serve_in_parts(format!("Content-Type: text/html\r\nContent-Length: {}", page.len()));
    parts.send(page[..bytes].to_owned()).unwrap();
    let browser = Browser::open_file(&sandbox.write("empty.html", "<p>").path("empty.html"));
    browser.eval(&format!("void setTimeout(() => (location.href = '{url}'))"));
    (browser, parts)
}

fn wait_for_message(browser: &Browser, words: &str) {
    let message = "document.querySelector('dialog')?.innerText ?? ''";
    wait_for(words, || browser.eval(message).as_str().filter(|text| text.contains(words)).map(drop));
    assert_eq!(browser.eval("'result' in window || !!document.querySelector('progress')"), false);
}

#[test]
fn every_method_starts_a_large_game_and_says_so_when_the_page_is_damaged() {
    let sandbox = Sandbox::new();
    let has_started = write_large_game(&sandbox);
    let browser = Browser::open_file(&sandbox.write("empty.html", "<p>").path("empty.html"));
    let open = |name| browser.goto(url::Url::from_file_path(sandbox.path(name)).unwrap().as_str());
    for flags in [&["none"][..], &["deflate", "--dense"], &["lzma"], &["lzma", "--dense"], &["max"]] {
        let page = build(&sandbox, &[&["--pack"], flags].concat());
        open("dist/index.html");
        browser.wait_until(&has_started);
        assert_eq!(browser.eval(MARKUP), "head,body", "{flags:?}");
        assert_eq!(browser.errors(), [""; 0]);

        // In the decoder, and in the file.
        for at in [page.find("<script type=game/piece>").unwrap() + 900, page.len() - 900] {
            let other_letter = if page.as_bytes()[at] == b'A' { "B" } else { "A" };
            sandbox.write("damaged.html", [&page[..at], other_letter, &page[at + 1..]].concat());
            sandbox.run(&["check", "damaged.html"]).exits(2).says("damaged");
            open("damaged.html");
            wait_for_message(&browser, "its file is damaged");
        }
    }
}

#[test]
fn lzma_needs_no_rustc() {
    let sandbox = Sandbox::new();
    write_game(&sandbox, 1);
    let mut command = sandbox.command(&[&BUILD[..], &["--pack", "lzma"]].concat());
    Run::of(command.env("RUSTC", sandbox.path("missing")).env("PATH", "")).exits(0);
    assert!(sandbox.read("dist/index.html").contains("type=lzma/1>"));
}

#[test]
fn the_loading_screen_has_the_palettes_colours_and_follows_the_download() {
    let sandbox = Sandbox::new();
    let has_started = write_large_game(&sandbox);
    sandbox.write("look.toml", "[colors]\npaper = \"#102030\"\naccent = \"#ff8000\"");
    let page = build(&sandbox, &["--pack", "lzma", "--palette", "look.toml"]);
    let (start, middle) = (page.find("<script type=game/piece>").unwrap() + 100, page.len() * 2 / 3);

    let (browser, parts) = begin_download(&sandbox, &page, start);
    browser.wait_until("document.querySelector('progress')?.value === 0");
    assert_eq!(browser.eval("document.querySelector('progress').style.accentColor"), "rgb(255, 128, 0)");
    assert_eq!(browser.pixel(5, 5), [0x10, 0x20, 0x30]);
    parts.send(page[start..middle].to_owned()).unwrap();
    browser.wait_until("document.querySelector('progress').value > 0.5");
    parts.send(page[middle..].to_owned()).unwrap();
    browser.wait_until(&has_started);
    assert_eq!(browser.eval(MARKUP), "head,body");
}

#[test]
fn a_pages_own_cover_stays_in_view_and_a_download_that_is_cut_short_says_so() {
    let sandbox = Sandbox::new();
    let has_started = write_large_game(&sandbox);
    let cover = r#"<div style="position:fixed;inset:0;background:#0f0"></div><script>onload = () => (window.loaded = 1)</script>"#;
    sandbox.write("page.html", format!("<!doctype html><body>{cover}")).write("look.toml", "colors.paper = \"red\"");
    let page = build(&sandbox, &["--template", "page.html", "--palette", "look.toml"]);
    Browser::open_file(&sandbox.path("dist/index.html")).wait_until(&format!("window.loaded && {has_started}"));

    let (browser, parts) = begin_download(&sandbox, &page, page.len() / 2);
    browser.wait_until("document.querySelector('progress')?.value > 0.3");
    assert_eq!(browser.pixel(5, 5), [0, 255, 0]);
    drop(parts);
    browser.wait_until("document.querySelector('dialog[open]')?.innerText.includes('cut short')");
    sandbox.write("short.html", &page[..page.len() / 2]).run(&["check", "short.html"]).exits(2).says("cut short");
    wait_for_message(&Browser::open_file(&sandbox.path("short.html")), "cut short");
}

#[test]
fn a_dense_page_survives_any_charset_new_line_ends_and_a_hosts_script() {
    let sandbox = Sandbox::new();
    let answer = write_game(&sandbox, 1);
    let has_started = format!("window.result?.answer == {answer} && result.word == 'phoque 🦭'");
    let browser = Browser::open_file(&sandbox.write("empty.html", "<p>").path("empty.html"));
    sandbox.write("assets/every-byte", Vec::from_iter(0..=u8::MAX).repeat(7));
    for method in ["none", "lzma"] {
        let page = build(&sandbox, &["--pack", method, "--dense"]);
        assert!(page.contains('\n') && page.len() < build(&sandbox, &["--pack", method]).len());
        let altered = page.replace('\n', "\r\n") + "<script>window.host = 1</script>";
        sandbox.write("altered.html", &altered).run(&["check", "altered.html"]).exits(0);
        for charset in ["utf-8", "windows-1252", "shift_jis"] {
            let (url, parts) =
                serve_in_parts(format!("Content-Type: text/html; charset={charset}\r\nConnection: close"));
            parts.send(altered.clone()).unwrap();
            drop(parts);
            browser.goto(&url);
            browser.wait_until(&format!("window.host && {has_started}"));
            assert_eq!(browser.eval("document.characterSet.toLowerCase()"), charset);
        }
    }
}

#[test]
fn too_many_files_are_refused_before_the_compile() {
    let sandbox = Sandbox::new();
    sandbox.game_crate(".", "game", "").write("src/lib.rs", "not Rust").write("assets/film.webm", "");
    std::fs::File::create(sandbox.path("assets/film.webm")).unwrap().set_len(200_000_001).unwrap();
    sandbox.run(&["--assets", "assets"]).exits(2).says("over the limit").never_says("Building");
}

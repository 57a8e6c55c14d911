//! Pictures and sounds are coded without loss, and the advice on what else would save bytes.

use serde_json::json;

use crate::packing::sum;
use crate::support::{Sandbox, noise, wav};

/// Its rows repeat, too far apart for deflate. Some of its pixels are transparent, and still have a colour.
fn tiles(seed: u64) -> Vec<u8> {
    let (mut random, mut file) = (fastrand::Rng::with_seed(seed), Vec::new());
    let pixels =
        Vec::from_iter((0..200 * 60).flat_map(|_| [random.u8(..8) * 30, 9, random.u8(..4), random.u8(..2) * 255]));
    let mut encoder = png::Encoder::new(&mut file, 200, 240);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&pixels.repeat(4)).unwrap();
    file
}

fn recording() -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    let samples = (0..100_000)
        .flat_map(|at| (((f64::from(at) / 9.1).sin() * 9e3) as i16 + random.i16(..).signum()).to_le_bytes());
    let mut file = [&wav()[..40], &200_000_u32.to_le_bytes(), &Vec::from_iter(samples)].concat();
    (file[32], file[34]) = (2, 16);
    file
}

const READ: &str = "const read = async (name) => new Uint8Array(await (await fetch(name)).arrayBuffer());
    const sum = (bytes) => bytes.reduce((sum, byte) => (sum * 7 + byte) % 9973, 0);";

fn build(sandbox: &Sandbox, script: &str, flags: &[&str]) -> crate::support::Run {
    let start = "await WebAssembly.instantiate(await read('game.wasm'));";
    sandbox.write("game.wasm", b"\0asm\x01\0\0\0");
    sandbox.write("www/index.html", format!("<p>Game</p><script type=module>{READ}{start}{script}</script>"));
    sandbox.run(&[&["--wasm", "game.wasm", "--template", "www/index.html"], flags].concat())
}

fn pixels(file: &[u8]) -> (png::ColorType, Vec<u8>) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut pixels).unwrap().color_type, pixels)
}

#[test]
fn a_game_gets_the_same_pixels_and_samples_from_a_smaller_page() {
    let (sandbox, picture, sound) = (Sandbox::new(), tiles(1), recording());
    sandbox
        .write("www/a.png", &picture)
        .write("www/twin.png", &picture)
        .write("www/kept.png", tiles(2))
        .write("www/a.wav", &sound);
    let script = "const image = new Image(); image.src = 'twin.png'; await image.decode();
        self.picture = [...await read('a.png')]; self.result = [image.height, sum(await read('a.wav')), sum(await read('kept.png'))]";
    for method in ["deflate", "max"] {
        build(&sandbox, script, &["--exact", "kept.*", "--pack", method]).exits(0);
        let most = tiles(2).len() + (picture.len() + sound.len()) / 3;
        assert!(sandbox.read("dist/index.html").len() < most * 4 / 3 + 15_000);
        sandbox.plays_everywhere(|browser| {
            browser.wait_until("self.result");
            assert_eq!(browser.eval("result"), json!([240, sum(&sound), sum(&tiles(2))]));
            let restored: Vec<u8> = serde_json::from_value(browser.eval("picture")).unwrap();
            assert!(restored != picture && pixels(&restored) == pixels(&picture));
        });
    }
    sandbox.run(&["check", "dist/index.html"]).exits(0);
    let size = sandbox.run(&["size", "--json", "--wasm", "game.wasm", "--template", "www/index.html"]);
    let page = &serde_json::from_str::<serde_json::Value>(&size.exits(0).stdout).unwrap()["page"];
    let costs =
        Vec::from_iter(page["parts"][0]["parts"].as_array().unwrap().iter().map(|own| own["bytes"].as_u64().unwrap()));
    assert!(costs.len() == 4 && costs[2] > 5_000 && costs[3] == 0, "{costs:?}");
}

#[test]
fn a_picture_keeps_its_bytes_where_the_site_holds_its_checksum_and_the_start_names_the_flag_for_any_other() {
    let (sandbox, picture) = (Sandbox::new().with_browser(), tiles(1));
    sandbox
        .write("www/a.png", &picture)
        .write("www/list.json", json!({ "a.png": crc32fast::hash(&picture) }).to_string());
    let script = format!(
        "if (sum(await read('a.png')) != {}) throw new Error('tampered'); document.title = 'on';",
        sum(&picture)
    );
    build(&sandbox, &script, &[]).exits(5).says("--exact '*.png'");
    build(&sandbox, &script, &["--exact", "*.png"]).exits(0);
    build(&sandbox, &format!("{script} fetch('list.json')"), &[]).exits(0).says("passed every gate");
}

#[test]
fn a_failed_budget_leads_with_what_would_save_the_most() {
    let sandbox = Sandbox::new();
    let (glyphs, spare) = (noise(1, 300_000), noise(2, 9_000));
    let font = [&b"\0\x01\0\0\0\x01\0\0\0\0\0\0maxp\0\0\0\0\0\0\0\x1c\0\0\0\x06\0\0\x50\0\x10\0"[..], &glyphs].concat();
    sandbox.write("www/my font.ttf", font).write("www/a.wav", recording()).write("old/leftover.bin", spare);
    let run = build(&sandbox, "read('my font.ttf'); read('a.wav')", &["--budget", "1KB", "--assets", "old"]);
    run.exits(3)
        .says("`pyftsubset 'my font.ttf' --unicodes")
        .says("`oggenc -q 3 a.wav`")
        .says("`--exclude old/leftover.bin`");
    let first = run.stderr.lines().skip_while(|line| !line.contains("would save the most")).nth(1).unwrap();
    assert!(first.contains("a subset of my font.ttf") && first.trim().starts_with("38"), "{first}");
}

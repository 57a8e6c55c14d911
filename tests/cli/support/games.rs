//! The games under `tests/fixtures/games`, and the media that they load.

use std::path::Path;
use std::process::Command;

use walkdir::WalkDir;

use super::{Browser, Run, Sandbox, Server, checkout};

impl Sandbox {
    /// Copies a fixture game here, with a red texture, a tenth of a second of sound and a level in `assets/`.
    pub fn fixture_game(&self, name: &str) -> &Self {
        self.copy(".", &checkout().join("tests/fixtures/games").join(name));
        self.write("assets/red tile.png", png([255, 0, 0])).write("assets/bëep.wav", wav());
        self.write("assets/level.txt", "nível 1")
    }

    /// Copies the files under `root` into `folder`, and gives manifests their real names.
    pub fn copy(&self, folder: &str, root: &Path) -> &Self {
        for entry in WalkDir::new(root).into_iter().flatten().filter(|entry| entry.path().is_file()) {
            let name = entry.path().strip_prefix(root).unwrap().to_str().unwrap();
            let name = name.replace("manifest.toml", "Cargo.toml").replace("manifest.lock", "Cargo.lock");
            self.write(&format!("{folder}/{name}"), std::fs::read(entry.path()).unwrap());
        }
        self
    }

    /// Writes `game.wasm` and `game.js` as wasm-bindgen would. The game starts by itself, and leaves the page alone.
    pub fn idle_game(&self) -> &Self {
        let module =
            r#"(module (import "wbg" "__wbg_begin" (func $begin)) (func (export "__wbindgen_start") (call $begin)))"#;
        self.write("game.wasm", wat::parse_str(module).unwrap()).write(
            "game.js",
            "export default async function init(bytes) {
               const { instance } = await WebAssembly.instantiate(bytes, { wbg: { __wbg_begin() {} } });
               instance.exports.__wbindgen_start();
             }",
        )
    }

    /// Builds the fixture game. All share one target folder, so that their dependencies are compiled once.
    pub fn build_fixture(&self, arguments: &[&str]) -> Run {
        Run::of(self.fixture_command(arguments).arg("--locked"))
    }

    pub fn fixture_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(arguments);
        command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("fixture-games"));
        command
    }

    /// Opens the built page from a file and from a server. It must pass `check`, with no error and no other request.
    #[track_caller]
    pub fn plays_everywhere(&self, check: impl Fn(&Browser)) {
        self.plays(&check);
        let browser = Browser::open_file(&self.path("dist/index.html"));
        check(&browser);
        assert_eq!(browser.errors(), [""; 0]);
    }

    /// As [`Self::plays_everywhere`], from a server alone.
    #[track_caller]
    pub fn plays(&self, check: impl Fn(&Browser)) {
        let page = self.read("dist/index.html");
        assert!(page.is_ascii());
        let server = Server::new(page);
        let browser = Browser::open(&server.url());
        check(&browser);
        assert_eq!(browser.errors(), [""; 0]);
        assert_eq!(server.requests(), ["/"]);
    }
}

/// Bytes that no method can compress.
pub fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// A 4 by 4 image of one colour.
pub fn png(color: [u8; 3]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 4, 4);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&color.repeat(16)).unwrap();
    bytes
}

/// A tenth of a second of a square wave: 8-bit mono at 8,000 Hz.
pub fn wav() -> Vec<u8> {
    let samples = [[96; 10], [160; 10]].concat().repeat(40);
    let word = |value: usize| (value as u32).to_le_bytes();
    let format = [&[1, 0, 1, 0][..], &word(8000), &word(8000), &[1, 0, 8, 0]].concat();
    [b"RIFF", &word(36 + samples.len())[..], b"WAVEfmt ", &word(16), &format, b"data", &word(samples.len()), &samples]
        .concat()
}

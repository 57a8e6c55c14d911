//! A scratch folder, outside any Cargo project, to run the tool in.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A runtime that paints the page in the palette's `paper`, and shows that the module ran.
pub const TINY_RUNTIME: &str = r#"
const hostFunctions = { kit_report(number) { document.body.dataset.answer = number; } };
const { colors } = JSON.parse(document.getElementById("palette").textContent);
document.body.style.cssText = `background:${colors.paper};color:${colors.ink};font-size:60px`;
document.body.append("a tiny game");
WebAssembly.instantiate(document.currentScript.wasm, { kit: hostFunctions }).then(({ instance }) => {
  instance.exports.kit_start();
});
"#;

pub struct Sandbox {
    folder: TempDir,
    has_browser: bool,
}

/// How a run of the tool ended.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A minimal kit module, with the given `materials` and `[roles]`. It sets `document.body.dataset.answer` to 42.
pub fn kit_module(declaration: &str) -> Vec<u8> {
    let quoted = |text: &str| text.bytes().map(|byte| format!("\\{byte:02x}")).collect::<String>();
    let text = format!(
        r#"(module
            (import "kit" "kit_report" (func $report (param i32)))
            (memory (export "memory") 1)
            (func (export "kit_start") (call $report (i32.const 42)))
            (@custom "stickfight.runtime" "{}")
            (@custom "stickfight.game" "{}"))"#,
        quoted(TINY_RUNTIME),
        quoted(&format!("version = 1\nname = \"tiny\"\n{declaration}")),
    );
    wat::parse_str(text).unwrap()
}

impl Sandbox {
    /// Here the tool finds no browser, and so starts no page. Most tests open the page themselves, or need none.
    pub fn new() -> Self {
        Self { folder: tempfile::Builder::new().prefix("stickfight-test-").tempdir().unwrap(), has_browser: false }
    }

    pub fn with_browser(self) -> Self {
        Self { has_browser: true, ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    /// Writes a shell script that stands for a program.
    #[cfg(unix)]
    pub fn program(&self, name: &str, script: &str) -> &Self {
        self.write(name, "");
        // A shell writes it: a file that this process had open could be busy in another test's child.
        let write = r#"printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0""#;
        Run::of(Command::new("sh").args(["-c", write]).arg(self.path(name)).arg(script)).exits(0);
        self
    }

    /// This process's PATH, after a folder of the sandbox.
    pub fn first_on_path(&self, folder: impl AsRef<Path>) -> OsString {
        let rest = std::env::var_os("PATH").unwrap();
        std::env::join_paths([self.folder.path().join(folder)].into_iter().chain(std::env::split_paths(&rest))).unwrap()
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.read_bytes(name)).unwrap()
    }

    #[track_caller]
    pub fn read_bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// Writes `game.wasm`, a kit game for `--wasm` that reads `paper` and `ink`.
    pub fn tiny_game(&self) -> &Self {
        self.write("game.wasm", kit_module("materials = [\"pen\", \"felt\"]\n[roles]\npaper = \"\"\nink = \"\"\n"))
    }

    /// The tool, set to run here. Its cache is shared by all tests, and is not the user's.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_stickfight-build"));
        command.args(arguments).current_dir(self.folder.path()).stdin(Stdio::null());
        command.env("STICKFIGHT_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")).env("NO_COLOR", "1");
        for inherited in ["CARGO_TARGET_DIR", "RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "GITHUB_STEP_SUMMARY"] {
            command.env_remove(inherited);
        }
        command.envs((!self.has_browser).then_some(("CHROME", "no-browser")));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "\n{}{}", self.stderr, self.stdout);
        self
    }

    /// Asserts that either stream holds the text.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        let output = format!("{}{}", self.stderr, self.stdout);
        assert!(output.contains(text), "expected {text:?} in:\n{output}");
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        let output = format!("{}{}", self.stderr, self.stdout);
        assert!(!output.contains(text), "did not expect {text:?} in:\n{output}");
        self
    }
}

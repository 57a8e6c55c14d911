//! Finds or builds the one version of wasm-bindgen's generator that can read a module, and runs it.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::engines::scratch::{self, Scratch};
use crate::support::cargo::cargo_did_not_start;
use crate::support::error::{Doing, Error, Result};
use crate::support::ui;

const DRIVER: &str = include_str!("../../../templates/generator.rs");

pub struct Generator {
    pub version: String,
    /// The generator's own source, for a game that takes wasm-bindgen from a checkout.
    pub checkout: Option<PathBuf>,
    pub offline: bool,
}

impl Generator {
    /// Writes `NAME.js`, `NAME_bg.wasm` and `snippets/` into `folder`. For a package's `target`, it writes types too.
    pub fn run(&self, module: &Path, folder: &Path, name: &str, target: Option<&str>) -> Result<()> {
        let mut command;
        if let Some(program) = self.on_path() {
            command = Command::new(program);
            command.args(["--target", target.unwrap_or("web")]).args(target.is_none().then_some("--no-typescript"));
            command.args(["--out-name", name, "--out-dir"]).args([folder, module]);
        } else {
            command = Command::new(self.driver()?);
            command.args([module, folder]).args([name, target.unwrap_or("web")]).args(target.map(|_| "--typescript"));
        }
        let output = command.stdin(Stdio::null()).output().doing("run", Path::new(command.get_program()))?;
        let remarks = String::from_utf8_lossy(&output.stderr);
        if !output.status.success() {
            return Err(Error::build(format!("wasm-bindgen {} failed: {}", self.version, remarks.trim())));
        }
        ui::relay(remarks);
        Ok(())
    }

    fn on_path(&self) -> Option<PathBuf> {
        let mut programs = which::which_all("wasm-bindgen").ok().filter(|_| self.checkout.is_none())?;
        programs.find(|program| {
            let said = Command::new(program).arg("--version").stdin(Stdio::null()).output();
            said.is_ok_and(|said| {
                String::from_utf8_lossy(&said.stdout).split_whitespace().nth(1) == Some(self.version.as_str())
            })
        })
    }

    fn driver(&self) -> Result<PathBuf> {
        let path = self.checkout.as_ref().map(|folder| toml::Value::from(folder.to_string_lossy().into_owned()));
        let path = path.map(|path| format!(", path = {path}")).unwrap_or_default();
        let package =
            Scratch::new(format!("wasm-bindgen-cli-support = {{ version = \"={}\"{path} }}", self.version), DRIVER);
        let file_name = format!("{}{EXE_SUFFIX}", scratch::NAME);
        let program = package.folder.join(&file_name);
        if program.is_file() {
            return Ok(program);
        }
        let _turn = package.open(DRIVER)?;
        if program.is_file() {
            return Ok(program);
        }

        let (version, home) = (&self.version, ui::path(&package.folder));
        ui::step("Building", format_args!("wasm-bindgen {version}'s generator, once, into {home}"));
        // A target that the user's own cargo settings name must not apply.
        let about = package.cargo().arg("-vV").output().map_err(cargo_did_not_start)?;
        let about = String::from_utf8_lossy(&about.stdout);
        let host = about.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or("host-tuple");
        let target = package.folder.join("target");
        let mut build = package.cargo();
        build.args(["build", "--release", "--target", host, "--target-dir"]).arg(&target);
        if !build.args(self.offline.then_some("--offline")).status().map_err(cargo_did_not_start)?.success() {
            return Err(Error::build(format!("could not build wasm-bindgen {version}'s generator")).help(format!(
                "cargo's reason is above; or put one on PATH, as `cargo install wasm-bindgen-cli --version {version}` does"
            )));
        }
        fs::rename(target.join(host).join("release").join(file_name), &program).doing("keep", &program)?;
        let _ = fs::remove_dir_all(target);
        Ok(program)
    }
}

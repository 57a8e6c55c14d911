//! A package of our own in the cache, through which cargo fetches and builds what a glue needs.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use crate::support::cargo;
use crate::support::error::{Doing, Result};
use crate::support::{files, ui};

pub const NAME: &str = "stickfight-glue";

pub struct Scratch {
    pub folder: PathBuf,
    dependencies: String,
}

impl Scratch {
    /// `dependencies` are lines of a manifest. With the program, they decide the folder.
    pub fn new(dependencies: String, program: &str) -> Self {
        let key = blake3::Hasher::new().update(dependencies.as_bytes()).update(program.as_bytes()).finalize();
        Self { folder: files::cache_folder().join("glue").join(&key.to_hex()[..16]), dependencies }
    }

    /// Writes the package, and keeps other builds out of it for as long as the returned file is open.
    pub fn open(&self, program: &str) -> Result<File> {
        fs::create_dir_all(&self.folder).doing("create the folder", &self.folder)?;
        let path = self.folder.join("lock");
        let lock = File::create(&path).doing("write", &path)?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            ui::step("Waiting", format_args!("for another build in {}", ui::path(&self.folder)));
            lock.lock().doing("lock", &path)?;
        }
        let manifest = format!(
            "[workspace]\n[package]\nname = \"{NAME}\"\nedition = \"2024\"\n[dependencies]\n{}\n\
             [profile.release]\nopt-level = 1\n",
            self.dependencies
        );
        files::publish(&self.folder.join("Cargo.toml"), manifest.as_bytes())?;
        files::publish(&self.folder.join("src").join("main.rs"), program.as_bytes())?;
        Ok(lock)
    }

    /// Cargo, away from the settings of the user's project, which are meant for wasm.
    pub fn cargo(&self) -> Command {
        let mut command = cargo::cargo();
        command.current_dir(&self.folder).env("CARGO_ENCODED_RUSTFLAGS", "");
        command
    }
}

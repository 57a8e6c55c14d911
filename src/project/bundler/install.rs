//! Installs a package's dependencies, with the manager that its lock file names.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::manifest::Manifest;
use crate::support::error::{Error, Result};
use crate::support::{steps, ui};

const LOCK_FILES: [(&str, &str); 6] = [
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("package-lock.json", "npm"),
    ("npm-shrinkwrap.json", "npm"),
];
const GET_NODE: &str = "install Node.js, which brings npm: see https://nodejs.org";

pub struct Manager {
    name: &'static str,
    /// Where the lock file lies, or would.
    root: PathBuf,
    lock: Option<Vec<u8>>,
    offline: bool,
}

/// Fails, for a package that needs it, if Node.js is missing.
pub fn require_node(package: &Path) -> Result<()> {
    let message = || {
        format!(
            "the page is built by {}, which needs Node.js, and `node` is not on PATH",
            ui::path(&package.join("package.json"))
        )
    };
    which::which("node").map(drop).map_err(|_| Error::build(message()).help(GET_NODE))
}

impl Manager {
    pub fn of(manifest: &Manifest, repository: &Path, offline: bool) -> Self {
        let is_workspace = |up: &&Path| {
            up.join("pnpm-workspace.yaml").is_file()
                || Manifest::read(up).is_some_and(|own| own.json.get("workspaces").is_some())
        };
        let root = manifest
            .folder
            .ancestors()
            .take_while(|up| up.starts_with(repository))
            .find(is_workspace)
            .unwrap_or(&manifest.folder);
        let declared = Manifest::read(root)
            .and_then(|own| Some(own.json["packageManager"].as_str()?.split('@').next()?.to_owned()));
        let mut locks: Vec<_> = LOCK_FILES.iter().filter(|(file, _)| root.join(file).is_file()).collect();
        // Of several, one whose manager is at hand.
        locks.sort_by_key(|(_, name)| (declared.as_deref() != Some(*name), which::which(name).is_err()));
        let unlocked = LOCK_FILES.iter().map(|(_, name)| *name).find(|name| declared.as_deref() == Some(*name));
        let name = locks.first().map(|(_, name)| *name).or(unlocked).unwrap_or("npm");
        Self {
            name,
            root: root.to_owned(),
            lock: locks.first().and_then(|(file, _)| std::fs::read(root.join(file)).ok()),
            offline,
        }
    }

    /// The manager with `arguments`, to run in `folder`. npm fetches another that is not installed.
    pub fn command(&self, arguments: &[&str], folder: &Path) -> Result<Command> {
        let version = match (self.name, self.lock.as_deref().and_then(|lock| lock.strip_prefix(b"lockfileVersion: "))) {
            ("pnpm", Some([b'5', ..] | [b'\'', b'5', ..])) => "@7",
            ("pnpm", Some([b'\'', b'6', ..])) => "@8",
            ("pnpm", _) => "@9",
            _ => "@1",
        };
        let fetched = format!("{}{version}", self.name);
        let start = if self.name == "npm" || which::which(self.name).is_ok() {
            vec![self.name]
        } else {
            vec!["npx", "--yes", &fetched]
        };
        let mut command = steps::command(
            &Vec::from_iter([&start, arguments].concat().into_iter().map(String::from)),
            folder,
            GET_NODE,
        )?;
        // These reach whatever the project's scripts go on to run.
        let offline = [("npm_config_offline", "true"), ("CARGO_NET_OFFLINE", "true"), ("COREPACK_ENABLE_NETWORK", "0")];
        command.envs(offline.into_iter().filter(|_| self.offline)).env("npm_config_update_notifier", "false");
        Ok(command)
    }

    /// Runs a program of one of the packages.
    pub fn execute(&self, words: &[String], folder: &Path) -> Result<Command> {
        let start: &[&str] = match self.name {
            "npm" => &["exec", "--no", "--"],
            "pnpm" => &["exec"],
            _ => &["run"],
        };
        self.command(&Vec::from_iter(start.iter().copied().chain(words.iter().map(String::as_str))), folder)
    }

    /// Does nothing while the manifest and the lock file are as they were at the last install.
    pub fn install(&self, manifest: &Manifest, locked: bool) -> Result<()> {
        let stamp = self.root.join("node_modules").join(".stickfight-build");
        let state = blake3::Hasher::new()
            .update(manifest.json.to_string().as_bytes())
            .update(self.lock.as_deref().unwrap_or_default())
            .finalize();
        let (state, last) = (state.to_hex().to_string(), std::fs::read_to_string(&stamp).unwrap_or_default());
        let is_there = |name: &&str| manifest.installed(name).is_some();
        if manifest.dependencies().is_empty()
            || (last.starts_with(&state)
                && (!locked || last.ends_with("locked"))
                && manifest.dependencies().keys().all(is_there))
        {
            return Ok(());
        }
        let is_yarn_2 = self.name == "yarn" && self.root.join(".yarnrc.yml").is_file();
        let mut arguments = match (self.name, locked) {
            ("npm", true) => vec!["ci", "--include=dev", "--no-audit", "--no-fund"],
            ("npm", false) => vec!["install", "--no-save", "--include=dev", "--no-audit", "--no-fund"],
            (_, true) => vec!["install", if is_yarn_2 { "--immutable" } else { "--frozen-lockfile" }],
            ("pnpm", false) => vec!["install", "--no-frozen-lockfile"],
            (_, false) => vec!["install"],
        };
        arguments.extend((self.offline && !is_yarn_2 && self.name != "bun").then_some("--offline"));
        // npm's wasm-pack downloads a program as it is installed, which is not needed, and may fail.
        arguments
            .extend((manifest.dependencies().contains_key("wasm-pack") && !is_yarn_2).then_some("--ignore-scripts"));
        let mut install = self.command(&arguments, &self.root)?;
        install.env_remove("NODE_ENV").envs((self.offline && is_yarn_2).then_some(("YARN_ENABLE_NETWORK", "0")));
        steps::run(&mut install, "the packages that the page is built with")?;
        let _ = std::fs::write(stamp, state + if locked { " locked" } else { "" });
        Ok(())
    }
}

/// Installs the packages of the `package.json` in `folder`, if there is one.
pub fn install_in(folder: &Path, locked: bool, offline: bool) -> Result<()> {
    let Some(manifest) = Manifest::read(folder) else { return Ok(()) };
    require_node(folder)?;
    Manager::of(&manifest, folder, offline).install(&manifest, locked)
}

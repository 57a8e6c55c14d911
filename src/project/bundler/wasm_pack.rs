//! What wasm-pack is asked to write, and a program that takes its place while a project's build runs.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::project::recipes::{self, Recipe};
use crate::project::source::{Crate, Features};
use crate::support::error::{Doing, Error, Result};
use crate::support::{files, ui};

const NAME: &str = "wasm-pack";
/// Holds a [`StandIn`], for the tool that the project's build starts.
const VARIABLE: &str = "STICKFIGHT_STAND_IN";
const FLAG: &str = "--as-wasm-pack";
/// The flags that are followed by a value.
const WITH_VALUE: &str = "--target -t --out-dir -d --out-name --scope -s --mode -m --profile --log-level --features -F";

/// An npm package to make of a crate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackageRequest {
    pub manifest: PathBuf,
    pub folder: PathBuf,
    /// The stem of its files, where that is not the module's own.
    pub stem: Option<String>,
    /// As wasm-bindgen calls it.
    pub target: String,
    pub scope: Option<String>,
    pub features: Features,
}

impl PackageRequest {
    /// What a plain `wasm-pack build` asks for.
    pub fn usual(manifest: &Path) -> Self {
        let (folder, target) = (manifest.with_file_name("pkg"), "bundler".to_owned());
        Self { manifest: manifest.to_owned(), folder, stem: None, target, scope: None, features: Features::default() }
    }

    /// `None` for any command but `wasm-pack build`.
    pub(super) fn of(Recipe { words, folder, .. }: &Recipe) -> Option<Self> {
        let at =
            words.iter().position(|word| word.rsplit(['/', '\\']).next().is_some_and(|own| own.starts_with(NAME)))?;
        Self::parse(&words[at + 1..], folder)
    }

    fn parse(arguments: &[String], here: &Path) -> Option<Self> {
        let (mut values, mut plain, mut rest) = (Vec::new(), Vec::new(), arguments.iter().map(String::as_str));
        while let Some(word) = rest.next().filter(|word| *word != "--") {
            match word.split_once('=').filter(|_| word.starts_with('-')) {
                Some(pair) => values.push(pair),
                None if WITH_VALUE.split(' ').any(|flag| flag == word) => values.push((word, rest.next()?)),
                None => plain.extend((!word.starts_with('-')).then_some(word)),
            }
        }
        let value =
            |flags: &[&str]| values.iter().find(|(own, _)| flags.contains(own)).map(|(_, value)| value.to_string());
        let (&"build", path) = plain.split_first()? else { return None };
        let start = files::real_path(&here.join(path.first().unwrap_or(&".")));
        let manifest = start.ancestors().map(|up| up.join("Cargo.toml")).find(|own| own.is_file());
        let usual = Self::usual(&manifest.unwrap_or_else(|| start.join("Cargo.toml")));
        let folder =
            value(&["--out-dir", "-d"]).map(|folder| files::tidy(&usual.manifest.with_file_name("").join(folder)));
        Some(Self {
            folder: folder.unwrap_or(usual.folder),
            stem: value(&["--out-name"]),
            target: value(&["--target", "-t"]).filter(|own| own != "browser").unwrap_or(usual.target),
            scope: value(&["--scope", "-s"]),
            features: recipes::features(arguments),
            manifest: usual.manifest,
        })
    }

    /// `game`, with the features that are asked for beside its own.
    pub fn applied_to(&self, game: &Crate) -> Crate {
        let mut game = game.clone();
        let more: Vec<_> =
            self.features.named.iter().filter(|name| !game.features.named.contains(name)).cloned().collect();
        game.features.named.extend(more);
        game.features.no_default |= self.features.no_default;
        game.features.all |= self.features.all;
        game
    }
}

/// What the tool needs to know when a project's build starts it in the place of wasm-pack.
#[derive(Serialize, Deserialize)]
pub struct StandIn {
    pub game: Crate,
    /// Each package that is written gets a line here.
    log: PathBuf,
}

/// A package that was written, and the text that only its module holds.
#[derive(Clone, Serialize, Deserialize)]
pub struct Written {
    pub module: PathBuf,
    pub mark: String,
}

impl StandIn {
    /// Puts the program in `folder`, and that first on the PATH of `build`.
    pub(super) fn install(game: &Crate, folder: &Path, build: &mut Command) -> Result<Self> {
        let tool = std::env::current_exe().doing("find", Path::new("this program"))?;
        let (program, script) = if cfg!(windows) {
            (folder.join(format!("{NAME}.cmd")), format!("@\"%{VARIABLE}_TOOL%\" {FLAG} %*\r\n"))
        } else {
            (folder.join(NAME), format!("#!/bin/sh\nexec \"${VARIABLE}_TOOL\" {FLAG} \"$@\"\n"))
        };
        std::fs::write(&program, script).doing("write", &program)?;
        #[cfg(unix)]
        std::fs::set_permissions(&program, std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .doing("write", &program)?;

        let stand_in = Self { game: game.clone(), log: folder.join("written") };
        let rest = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths([folder.to_owned()].into_iter().chain(std::env::split_paths(&rest)));
        build.env("PATH", path.doing("put on PATH", folder)?).env("WASM_PACK_PATH", &program);
        // The project's build may go to another folder first.
        build.env("CARGO_TARGET_DIR", &game.target_folder).env("STICKFIGHT_CACHE", files::cache_folder());
        build.env(format!("{VARIABLE}_TOOL"), tool).env(VARIABLE, serde_json::json!(stand_in).to_string());
        Ok(stand_in)
    }

    /// If the tool was started in that place: what it knows, and what it is asked for. It answers any other question.
    pub fn asked(arguments: &[std::ffi::OsString]) -> Option<Result<Option<(Self, PackageRequest)>>> {
        let stand_in = serde_json::from_str(&std::env::var(VARIABLE).ok()?).ok()?;
        let words: Vec<_> = arguments.iter().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
        Some(match words.split_first().filter(|(flag, _)| *flag == FLAG)?.1 {
            [only] if ["--version", "-V"].contains(&only.as_str()) => {
                ui::result(format_args!("{NAME} 0.13.1\n"));
                Ok(None)
            }
            rest => {
                PackageRequest::parse(rest, Path::new(".")).map(|request| Some((stand_in, request))).ok_or_else(|| {
                    Error::build(format!(
                        "the project's build runs `{NAME} {}`, and this tool stands in only for `{NAME} build`",
                        rest.join(" ")
                    ))
                })
            }
        })
    }

    pub fn note(&self, written: &Written) -> Result<()> {
        let log = std::fs::File::options().create(true).append(true).open(&self.log);
        log.and_then(|mut log| writeln!(log, "{}", serde_json::json!(written))).doing("write", &self.log)
    }

    pub(super) fn written(&self) -> Vec<Written> {
        std::fs::read_to_string(&self.log).unwrap_or_default().lines().flat_map(serde_json::from_str).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_read_as_wasm_pack_reads_it() {
        let root = tempfile::tempdir().unwrap();
        let root = files::real_path(root.path());
        let read = |line| recipes::in_text(line, &root, &root).iter().find_map(PackageRequest::of);
        assert_eq!(read("npm ci && wasm-pack build"), Some(PackageRequest::usual(&root.join("Cargo.toml"))));
        assert_eq!(read("wasm-pack test --headless; cargo install wasm-pack"), None);
        let full = read("cd a && wasm-pack --verbose build b -t web --out-dir=../js --out-name i -- --features 'x y'")
            .unwrap();
        assert_eq!((full.manifest, full.folder), (root.join("a/b/Cargo.toml"), root.join("a/js")));
        assert_eq!(
            (&*full.target, full.stem.as_deref(), full.features.named),
            ("web", Some("i"), vec!["x".into(), "y".into()])
        );
    }
}

//! What to do about a compile error that the compiler's own message does not settle.

use std::process::Command;

use cargo_metadata::semver::Version;

use super::cargo_config::read_toml;
use super::getrandom;
use super::source::Crate;
use super::workspace::cargo_in;
use crate::support::cargo::TARGET;
use crate::support::error::{Error, Result};
use crate::support::ui;

/// Crates that newer compilers broke, each with its first version that compiles again.
static MENDED_IN: [(&str, Version); 2] = [("wasm-bindgen", Version::new(0, 2, 88)), ("time", Version::new(0, 3, 35))];

/// From this Rust on, the older calling convention for wasm is gone.
const REFUSES_OLD_WASM_BINDGEN: Version = Version::new(1, 89, 0);

/// A version that compiles beside the `web-sys` of old lock files, and reads what today's Rust emits.
const SOUND_WASM_BINDGEN: &str = "0.2.100";

/// These are released with wasm-bindgen, and an old one holds it back.
const WITH_WASM_BINDGEN: [&str; 4] = ["js-sys", "web-sys", "wasm-bindgen-futures", "wasm-bindgen-test"];

/// An error in a package from a registry.
pub struct Broken {
    pub name: String,
    pub version: String,
    pub error: String,
}

pub fn find(game: &Crate, broken: &[Broken]) -> Option<String> {
    let mut remedies = Vec::new();
    let mut seen = Vec::new();
    for package in broken {
        if !seen.contains(&(&package.name, &package.version)) {
            seen.push((&package.name, &package.version));
            remedies.push(for_package(game, package));
        }
    }
    remedies.extend(unread_configuration(game));
    (!remedies.is_empty()).then(|| remedies.join("\n\n"))
}

/// Fails if the compile is sure to, for a locked wasm-bindgen that today's Rust refuses.
pub fn refuse_old_lock(game: &Crate) -> Result<()> {
    let (name, mended) = &MENDED_IN[0];
    let Some(lock) = read_toml(&game.root.join("Cargo.lock")) else { return Ok(()) };
    let locked = lock.get("package").and_then(toml::Value::as_array).into_iter().flatten();
    let mut versions = locked.filter(|own| own.get("name").and_then(toml::Value::as_str) == Some(*name));
    let version =
        versions.find_map(|own| Version::parse(own.get("version")?.as_str()?).ok().filter(|own| own < mended));
    let Some(version) = version.map(|version| version.to_string()) else { return Ok(()) };

    let said = |command: &mut Command| {
        String::from_utf8_lossy(&command.output().map(|own| own.stdout).unwrap_or_default()).into_owned()
    };
    let cargo = said(cargo_in(&game.working_folder).arg("--version"));
    let rust = cargo.split([' ', '-']).nth(1).and_then(|own| Version::parse(own).ok());
    let mut tree = game.cargo("tree");
    tree.args(["--target", TARGET, "--prefix=none", "--color=never"]).args(game.features.flags());
    // Cargo may have to move the lock file on, for a manifest that has changed.
    if rust.is_none_or(|rust| rust < REFUSES_OLD_WASM_BINDGEN)
        || !said(tree.args(game.locked.then_some("--locked")))
            .lines()
            .any(|line| line.split(' ').take(2).eq([*name, &format!("v{version}")]))
    {
        return Ok(());
    }
    let remedy = for_package(game, &Broken { name: name.to_string(), version, error: String::new() });
    Err(Error::build(format!("could not compile {}", game.name)).help(remedy))
}

/// The kit has no allocator until a game asks for one. `errors` are the compiler's.
pub fn for_errors(game: &Crate, errors: &str) -> Option<String> {
    let is_missing = |line: &&str| line.contains("cannot find") || line.contains("undeclared type");
    let names_heap =
        |line: &str| ["`Vec`", "`String`", "`Box`", "`vec`", "`format`"].iter().any(|it| line.contains(it));
    let wants_heap = errors.lines().filter(is_missing).any(names_heap) || errors.contains("no global memory allocator");
    (game.is_self_contained && wants_heap).then(|| {
        "for `Vec`, `String` and `format!`, give stickfight-kit `features = [\"alloc\"]` in Cargo.toml, and add \
         `use stickfight_kit::heap::*;`"
            .to_owned()
    })
}

fn for_package(game: &Crate, package: &Broken) -> String {
    let Broken { name, version, error } = package;
    if name == "getrandom" && (error.contains("js\"") || error.contains("wasm_js")) {
        let (manifest, lines) = (ui::path(&game.manifest), getrandom::dependency_lines(version));
        return format!("getrandom {version} needs its feature for the web; add this to {manifest}:\n\n{lines}");
    }
    let current = Version::parse(version).unwrap_or(Version::new(0, 0, 0));
    let mended = MENDED_IN.iter().find(|(known, mended)| known == name && current < *mended).map(|(_, mended)| mended);
    let update = update_command(game, package, |newer| mended.map_or(*newer > current, |mended| newer >= mended));
    let place = manifest_flag(game);
    match (mended, update) {
        (Some(_), Some(update)) => {
            format!("Cargo.lock holds {name} {version}, which is too old for this Rust; run `{update}{place}`")
        }
        (Some(mended), None) => format!(
            "{name} {version} is too old for this Rust; let Cargo.toml and its dependencies allow {mended} or later, \
             then run `cargo update -p {name}{place}`"
        ),
        (None, update) => {
            let update = update.map(|update| format!("if it is too old for this Rust, run `{update}{place}`; "));
            format!(
                "{name} {version} does not compile; {}if it is not for the web, \
                 `cargo tree -i {name}@{version} --target {TARGET}{place}` shows what brings it in, \
                 and `--no-default-features` may leave it out",
                update.unwrap_or_default()
            )
        }
    }
}

/// The smallest update that reaches a version that `is_enough`, by cargo's own dry run. Other locked packages can
/// hold one back, and then `cargo update -p` succeeds without mending anything.
fn update_command(game: &Crate, package: &Broken, is_enough: impl Fn(&Version) -> bool) -> Option<String> {
    let Broken { name, version, .. } = package;
    let lock = std::fs::read_to_string(game.root.join("Cargo.lock")).unwrap_or_default();
    let is_ambiguous = lock.matches(&format!("name = \"{name}\"")).count() > 1;
    let spec = if is_ambiguous { format!("{name}@{version}") } else { name.clone() };
    let change = format!(" {name} v{version} -> v");

    let alone = ["-p", &spec];
    let kin =
        WITH_WASM_BINDGEN.iter().filter(|kin| name == "wasm-bindgen" && lock.contains(&format!("name = \"{kin}\"")));
    let together: Vec<_> = alone.iter().copied().chain(kin.flat_map(|kin| ["-p", kin])).collect();
    let recursive = [&together[..], &["--recursive"]].concat();
    let mut attempts = vec![&alone[..], &together, &recursive, &[]];
    // With a version to reach, cargo also moves what holds a package back, and nothing else.
    let precise = [&alone[..], &["--precise", SOUND_WASM_BINDGEN]].concat();
    if name == "wasm-bindgen" {
        attempts.insert(2, &precise);
    }
    attempts.dedup();
    let works = |arguments: &&[&str]| {
        let mut update = game.cargo("update");
        update.args(["--dry-run", "--color=never"]).args(*arguments).env("CARGO_TERM_QUIET", "false");
        let Ok(output) = update.output() else { return false };
        let said = String::from_utf8_lossy(&output.stderr);
        let newer = said.split_once(&change).and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        newer.is_some_and(|newer| is_enough(&newer))
    };
    attempts.into_iter().find(works).map(|arguments| [&["cargo", "update"], arguments].concat().join(" "))
}

/// What a cargo command needs in order to reach the game from the current folder.
fn manifest_flag(game: &Crate) -> String {
    let is_inside = std::env::current_dir().is_ok_and(|here| here.starts_with(&game.root));
    if is_inside { String::new() } else { format!(" --manifest-path {}", ui::path(&game.manifest)) }
}

/// Cargo reads its configuration from the folder that it runs in, not from the package's.
fn unread_configuration(game: &Crate) -> Option<String> {
    let unread = game.folder().ancestors().take_while(|folder| !game.working_folder.starts_with(folder));
    let mut files = unread.flat_map(|folder| ["config.toml", "config"].map(|name| folder.join(".cargo").join(name)));
    let file = files.find(|file| file.is_file())?;
    Some(format!("cargo does not read {} from here; run this in {}", ui::path(&file), ui::path(game.folder())))
}

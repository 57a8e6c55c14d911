//! The compiler's flags: ours, joined to the user's.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use cargo_config2::{Config, Flags};
use cargo_metadata::cargo_platform::{Cfg, Platform};

use crate::project::getrandom;
use crate::project::{CargoConfig, Crate};
use crate::support::cargo::TARGET;
use crate::support::error::{Error, Result};

/// The value for `CARGO_ENCODED_RUSTFLAGS`.
///
/// Cargo takes its flags from just one of `RUSTFLAGS`, `[target]` and `[build]`, so adding ours to any of them could
/// drop the user's. We work out theirs as cargo would, and put them last so that they win.
pub fn encoded(game: &Crate) -> Result<String> {
    let unreadable =
        |cause: cargo_config2::Error| Error::input(format!("could not read cargo's configuration: {cause}"));
    let config = Config::load_with_cwd(&game.working_folder).map_err(unreadable)?;

    let mut flags = Flags::default();
    // From Rust 1.96 a plain `extern` block no longer links without this. The imports are checked when they are bound.
    flags.push("-Clink-arg=--allow-undefined");
    for (folder, name) in aliases(game, &config) {
        flags.push(format!("--remap-path-prefix={}={name}", folder.display()));
    }
    if game.is_self_contained {
        // These passes trade regular code for a speed that the browser's own compiler finds again, and regular code packs better.
        flags.push("-Cllvm-args=-disable-lsr -enable-pre=false -enable-load-pre=false");
    }
    flags.flags.extend(game.rustflags.iter().cloned());
    let files = CargoConfig::read(&game.working_folder);
    let is_overruled = ["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS"].iter().any(|name| env::var_os(name).is_some());
    if files.has_includes && !is_overruled {
        flags.flags.extend(with_includes(&files, &config, game));
    } else {
        flags.flags.extend(config.rustflags(TARGET).map_err(unreadable)?.unwrap_or_default().flags);
    }
    if !flags.flags.iter().any(|flag| flag.contains("getrandom_backend")) && getrandom::needs_backend_flag(game) {
        flags.flags.extend(getrandom::BACKEND_FLAG.map(String::from));
    }
    flags.encode().map_err(unreadable)
}

/// The user's flags by cargo's rule, for configuration that `cargo_config2` reads only in part.
fn with_includes(files: &CargoConfig, config: &Config, game: &Crate) -> Vec<String> {
    let variable = |name: &str| Flags::from_space_separated(&env::var(name).unwrap_or_default()).flags;
    let mut flags = files.list(&["target", TARGET, "rustflags"]);
    flags.extend(variable(&format!("CARGO_TARGET_{}_RUSTFLAGS", TARGET.to_uppercase().replace('-', "_"))));

    let mut rustc = Command::from(config.rustc());
    let facts = rustc.args(["--print=cfg", "--target", TARGET]).current_dir(&game.working_folder).output();
    // A compiler that cannot answer is cargo's to report.
    let facts = facts.map(|output| output.stdout).unwrap_or_default();
    let facts: Vec<Cfg> = String::from_utf8_lossy(&facts).lines().filter_map(|line| line.parse().ok()).collect();
    for key in files.keys(&["target"]).iter().filter(|key| key.starts_with("cfg(")) {
        if key.parse::<Platform>().is_ok_and(|platform| platform.matches(TARGET, &facts)) {
            flags.extend(files.list(&["target", key, "rustflags"]));
        }
    }
    if flags.is_empty() {
        [files.list(&["build", "rustflags"]), variable("CARGO_BUILD_RUSTFLAGS")].concat()
    } else {
        flags
    }
}

/// What to call the builder's folders in panic messages. Where several match, the last wins.
fn aliases(game: &Crate, config: &Config) -> Vec<(PathBuf, String)> {
    let mut aliases = Vec::new();
    // Cargo names the workspace's own files by relative paths. Others become relative to it too, but only if there
    // are any, since flags that differ by folder would keep two checkouts from sharing a target folder.
    if !game.outside_folders.is_empty() {
        let above = game.root.ancestors().enumerate().skip(1).filter(|(_, folder)| folder.parent().is_some());
        aliases.extend(above.map(|(depth, folder)| (folder.to_owned(), vec![".."; depth].join("/"))));
        aliases.reverse();
        let unrelated =
            game.outside_folders.iter().filter(|folder| !aliases.iter().any(|(up, _)| folder.starts_with(up)));
        let unrelated: Vec<_> =
            unrelated.filter_map(|folder| Some((folder.parent()?.to_owned(), "..".into()))).collect();
        aliases.extend(unrelated);
    }
    aliases.extend(config.rustup_home().map(|home| (home, "rustup".into())));
    aliases.extend(config.cargo_home().map(|home| (home.to_owned(), "cargo".into())));
    aliases.push((game.target_folder.clone(), "target".into()));
    aliases
}

//! Chooses the target of a package that is the game.

use std::collections::BTreeSet;

use cargo_metadata::{Package, Target};

use super::bevy_cli;
use super::mentions::Mentions;
use super::package::unknown;
use super::source::{Features, TargetKind, Wanted};
use super::workspace::{EngineCrates, LocalPackages, is_cdylib};
use crate::support::error::{Error, Result};
use crate::support::ui;
use crate::web::address;

pub struct TargetChoice<'a> {
    pub kind: TargetKind,
    pub target: &'a Target,
    /// Where only the compiled library can tell whether it is the game, the binary to build if it is not.
    pub fallback: Option<String>,
}

/// `pages` gives what the project's pages name, for a package with several targets.
pub fn choose<'a>(
    packages: &LocalPackages<'a>,
    wanted: &Wanted,
    features: &Features,
    engines: &EngineCrates,
    pages: impl Fn() -> Vec<Mentions>,
) -> Result<TargetChoice<'a>> {
    let package = packages.0[0];
    let those = |keep: fn(&Target) -> bool| package.targets.iter().filter(|target| keep(target)).collect::<Vec<_>>();
    let (mut bins, examples, library) = (those(Target::is_bin), those(Target::is_example), those(is_cdylib).pop());
    let sure = |kind, target| Ok(TargetChoice { kind, target, fallback: None });

    if let Some(name) = &wanted.example {
        return sure(TargetKind::Example, named("example", "--example", name, &examples)?);
    }
    if let Some(library) = library
        && wanted.bin.is_none()
        && wanted.either.as_ref().is_some_and(|name| name.replace('-', "_") == library.name)
        && bins.iter().all(|bin| wanted.either.as_ref() != Some(&bin.name))
    {
        return sure(TargetKind::Lib, library);
    }
    // A name that both have decides nothing.
    let either = wanted.either.as_ref().filter(|name| library.is_none_or(|library| library.name != **name));
    if let Some(name) = wanted.bin.as_ref().or(either) {
        return sure(TargetKind::Bin, named("binary", "--bin", name, &bins)?);
    }

    // Cargo passes over a binary whose features are off. If that is all there is, its own message names them.
    let enabled = enabled_features(package, features);
    let is_built =
        |bin: &&Target| bin.required_features.iter().all(|name| enabled.contains(name) || name.contains('/'));
    if library.is_some() || bins.iter().any(is_built) {
        bins.retain(is_built);
    }
    let pages = if bins.len() + library.iter().len() > 1 { pages() } else { Vec::new() };
    let bin = binary(package, &bins, &examples, &pages);
    let Some(library) = library else { return sure(TargetKind::Bin, bin?) };
    if bins.is_empty() || packages.uses(&engines.self_contained) {
        return sure(TargetKind::Lib, library);
    }

    let files = || pages.iter().flat_map(|page| &page.list).map(|mention| mention.written.as_str());
    let is_named = |target: &Target| files().any(|file| stem(file) == target.name);
    // wasm-pack, which writes `pkg`, builds only libraries. The Bevy CLI builds only binaries.
    let is_for_wasm_pack = files().any(|file| file.split('/').any(|part| part == "pkg"));
    let is_binary = package.metadata.get(bevy_cli::TABLE).is_some()
        || LocalPackages(vec![package]).uses(&engines.start_a_binary)
        || (bevy_cli::is_bevy(packages) && !is_for_wasm_pack)
        || (!is_named(library) && bins.iter().any(|bin| is_named(bin)));
    if is_binary {
        return sure(TargetKind::Bin, bin?);
    }
    Ok(TargetChoice { kind: TargetKind::Lib, target: library, fallback: bin.ok().map(|bin| bin.name.clone()) })
}

fn stem(file: &str) -> &str {
    address::file_name(file).split('.').next().unwrap_or_default().trim_end_matches("_bg")
}

/// Those that are asked for, and those that they turn on.
pub fn enabled_features(package: &Package, asked: &Features) -> BTreeSet<String> {
    let mut pending: Vec<_> = asked.named.iter().flat_map(|list| list.split([',', ' '])).collect();
    pending.extend((!asked.no_default).then_some("default"));
    pending.extend(package.features.keys().filter(|_| asked.all).map(String::as_str));
    let mut enabled = BTreeSet::new();
    while let Some(name) = pending.pop() {
        if enabled.insert(name.to_owned()) {
            pending.extend(package.features.get(name).into_iter().flatten().filter_map(|on| on.split('/').next()));
        }
    }
    enabled
}

fn binary<'a>(package: &Package, bins: &[&'a Target], examples: &[&Target], pages: &[Mentions]) -> Result<&'a Target> {
    let shown: Vec<_> = bins.iter().copied().filter(|bin| pages.iter().any(|page| page.name(&bin.name))).collect();
    let default = bins.iter().find(|bin| package.default_run.as_ref() == Some(&bin.name));
    match (&shown[..], default, bins) {
        ([only], ..) | (_, Some(only), _) | (.., [only]) => Ok(only),
        (.., []) => Err(makes_no_module(package, examples)),
        _ => {
            let flags: String = names(bins).iter().map(|name| format!("\n    --bin {name}")).collect();
            Err(Error::input(format!("{} has several binaries: {}", package.name, names(bins).join(", ")))
                .help(format!("choose one:\n{flags}")))
        }
    }
}

fn makes_no_module(package: &Package, examples: &[&Target]) -> Error {
    let error = Error::input(format!("{} has no cdylib and no binary, so it makes no wasm module", package.name));
    let manifest = ui::path(package.manifest_path.as_std_path());
    let add = format!("add this to {manifest}:\n\n    [lib]\n    crate-type = [\"cdylib\", \"rlib\"]");
    match names(examples).as_slice() {
        [] => error.help(add),
        [only] => error.help(format!("build its example: `--example {only}`")),
        [first, rest @ ..] => {
            error.help(format!("build an example: `--example {first}`, or {}", ui::excerpt(&rest.join(", "))))
        }
    }
}

fn names<'a>(targets: &[&'a Target]) -> Vec<&'a str> {
    targets.iter().map(|target| target.name.as_str()).collect()
}

fn named<'a>(what: &str, flag: &str, name: &str, targets: &[&'a Target]) -> Result<&'a Target> {
    let found = targets.iter().copied().find(|target| target.name == name);
    found.ok_or_else(|| unknown(what, flag, name, &names(targets)))
}

//! Chooses the target of a package that is the game.

use std::path::{Path, PathBuf};

use cargo_metadata::{Package, Target};

use super::TargetKind;
use super::listing;
use super::package::unknown;
use super::repository::Page;
use super::workspace::{Family, KIT, is_cdylib};
use crate::support::error::{Error, Result};
use crate::support::ui;

const MOST_SOURCES: usize = 2_000;
/// Parts of the names that a phone's system calls.
const PHONE_ENTRIES: [&str; 6] = ["android_main", "ANativeActivity", "Java_", "JNI_", "main_rs", "_ios"];

/// The target that a flag or Trunk asks for.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    pub bin: Option<String>,
    pub example: Option<String>,
    /// A binary or the library.
    pub either: Option<String>,
}

pub struct Choice<'a> {
    pub kind: TargetKind,
    pub target: &'a Target,
    pub fallback: Option<(TargetKind, String)>,
}

/// `pages` lists the project's pages, which only a doubtful case needs.
pub fn choose<'a>(family: &Family<'a>, wanted: &Wanted, pages: &dyn Fn() -> Vec<Page>) -> Result<Choice<'a>> {
    let package = family.0[0];
    let those = |keep: fn(&Target) -> bool| package.targets.iter().filter(|target| keep(target)).collect::<Vec<_>>();
    let (bins, examples, library) = (those(Target::is_bin), those(Target::is_example), those(is_cdylib).pop());
    let sure = |kind, target| Ok(Choice { kind, target, fallback: None });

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
    let Some(library) = library else { return sure(TargetKind::Bin, binary(package, &bins, &examples, pages)?) };
    if bins.is_empty() {
        return sure(TargetKind::Lib, library);
    }

    let bin = binary(package, &bins, &examples, pages);
    // Miniquad starts a game through `main`, so there a cdylib beside a binary is the one for Android.
    if package.dependencies.iter().any(|dependency| ["macroquad", "miniquad"].contains(&&*dependency.name)) {
        return sure(TargetKind::Bin, bin?);
    }
    if family.uses(&[KIT]) {
        return sure(TargetKind::Lib, library);
    }
    if library_would_run_nothing(family, library) {
        Ok(Choice { kind: TargetKind::Bin, target: bin?, fallback: Some((TargetKind::Lib, library.name.clone())) })
    } else {
        let fallback = bin.ok().map(|bin| (TargetKind::Bin, bin.name.clone()));
        Ok(Choice { kind: TargetKind::Lib, target: library, fallback })
    }
}

fn binary<'a>(
    package: &Package,
    bins: &[&'a Target],
    examples: &[&Target],
    pages: &dyn Fn() -> Vec<Page>,
) -> Result<&'a Target> {
    match (bins, &package.default_run) {
        (_, Some(name)) => named("binary", "--bin", name, bins),
        ([], _) => Err(makes_no_module(package, examples)),
        ([only], _) => Ok(only),
        ([first, ..], _) => {
            let pages = pages();
            let shown: Vec<_> =
                bins.iter().filter(|bin| pages.iter().any(|page| page.names_module(&bin.name))).collect();
            if let [only] = shown.as_slice() {
                return Ok(only);
            }
            Err(Error::input(format!("{} has several binaries: {}", package.name, names(bins).join(", ")))
                .help(format!("choose one with `--bin {}`", first.name)))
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

/// True only where the sources leave no doubt, since a binary beside a working cdylib may not compile for the web.
fn library_would_run_nothing(family: &Family, library: &Target) -> bool {
    let targets = family.0.iter().flat_map(|package| &package.targets);
    let programs: Vec<_> =
        targets.clone().filter(|target| target.is_bin()).map(|bin| bin.src_path.as_std_path()).collect();
    let libraries = targets.filter(|target| target.is_lib() || target.is_rlib() || is_cdylib(target));
    let mut sources = libraries.flat_map(sources).filter(|path| !programs.contains(&path.as_path()));
    family.is_for_the_web()
        && !calls_a_macro(&code(library.src_path.as_std_path()))
        && !sources.any(|path| exports(&code(&path)))
}

/// Whether a binary's sources export to a host, or import from one.
pub fn meets_a_host(target: &Target) -> bool {
    sources(target).any(|path| ["no_mangle", "export_name", "extern \""].iter().any(|mark| code(&path).contains(mark)))
}

fn sources(target: &Target) -> impl Iterator<Item = PathBuf> {
    let folder = target.src_path.as_std_path().parent().unwrap_or(Path::new("."));
    let paths = listing::list(folder, &[], None).into_iter().map(|file| file.path);
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).take(MOST_SOURCES)
}

/// A source file without its lines of comment.
fn code(path: &Path) -> String {
    let text = std::fs::read_to_string(path).unwrap_or_default();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// A macro called at the top of a library may write its exports.
fn calls_a_macro(code: &str) -> bool {
    code.lines().filter_map(|line| line.split_once('!')).any(|(name, _)| {
        let is_path = name.chars().all(|letter| letter.is_alphanumeric() || "_:".contains(letter));
        is_path && !["", "macro_rules", "compile_error", "thread_local", "lazy_static"].contains(&name)
    })
}

/// Whether it has an item that a page could call, or that starts by itself.
fn exports(code: &str) -> bool {
    code.match_indices("#[").any(|(at, _)| {
        let (attribute, rest) = code[at..].split_once(']').unwrap_or_default();
        let (head, body) = rest.split_at(rest.find(['{', ';']).unwrap_or(rest.len()));
        let has = |word| head.split_whitespace().any(|own| own == word);
        if attribute.contains("no_mangle") || attribute.contains("export_name") {
            return !PHONE_ENTRIES.iter().any(|entry| head.contains(entry));
        }
        // What wasm-bindgen imports is an `extern` block, or a declaration in one, which has no body.
        let is_import = if body.starts_with('{') { has("extern") && !has("fn") } else { !has("struct") };
        attribute.contains("start)")
            || (attribute.contains("wasm_bindgen") && !attribute.contains("_test") && !is_import)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exports_are_told_from_imports_and_from_a_phones_entry() {
        for code in [
            "#[wasm_bindgen(start)] fn go() {}",
            "#[cfg_attr(target_arch = \"wasm32\", wasm_bindgen(start))]\n#[allow(unused)]\npub async fn go() {}",
            "#[wasm_bindgen] pub struct Game { a: u8 }",
            "#[wasm_bindgen] pub struct Game(u8);",
            "#[unsafe(no_mangle)] pub extern \"C\" fn frame() {}",
        ] {
            assert!(exports(code), "{code}");
        }
        for code in [
            "use wasm_bindgen::prelude::*; pub fn run() {}",
            "#[wasm_bindgen] extern \"C\" { #[wasm_bindgen(js_name = x)] pub fn y(); } pub fn run() {}",
            "#[no_mangle] fn android_main(app: AndroidApp) {}",
        ] {
            assert!(!exports(code), "{code}");
        }
    }
}

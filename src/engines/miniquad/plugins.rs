//! Finds the plugins for `gl.js` among the game's crates, and chooses those that the module needs.

use std::collections::BTreeSet;
use std::path::Path;

use walkdir::WalkDir;

use crate::compile::Dependency;
use crate::support::error::Result;
use crate::web::js::{Kind, Source, Survey};
use crate::web::text;

pub const ADD_PLUGIN: &str = "miniquad_add_plugin";

/// Whether a script is `gl.js`, or a bundle that holds it.
pub fn is_runtime(text: &str) -> bool {
    text.contains(&format!("function {ADD_PLUGIN}("))
}

pub fn is_plugin(survey: &Survey) -> bool {
    survey.free.contains(ADD_PLUGIN)
}

/// The plugins that supply something `missing`, and those whose helpers they or the user's plugins call.
pub fn choose(packages: &[Dependency], missing: &mut BTreeSet<&str>, own: &Survey) -> Vec<(Source, Survey)> {
    if missing.is_empty() && !is_plugin(own) {
        return Vec::new();
    }
    let mut candidates = all(packages);
    let mut chosen: Vec<(Source, Survey)> = Vec::new();
    loop {
        let users = || chosen.iter().map(|(_, survey)| survey).chain([own]);
        let is_helper = |name: &String| {
            name.contains("js_object")
                && users().any(|user| user.free.contains(name))
                && !users().any(|user| user.declared.contains(name))
        };
        let supplies = |survey: &Survey| missing.iter().any(|name| survey.defined.contains(*name));
        let Some(index) =
            candidates.iter().position(|(_, survey)| supplies(survey) || survey.declared.iter().any(is_helper))
        else {
            return chosen;
        };
        let (plugin, survey) = candidates.remove(index);
        missing.retain(|name| !survey.defined.contains(*name));
        chosen.push((plugin, survey));
    }
}

/// Every plugin in the game's crates, those in a `js` folder first: a copy elsewhere may be out of date.
pub fn all(packages: &[Dependency]) -> Vec<(Source, Survey)> {
    let is_skipped = |name: &str| name.starts_with('.') || ["target", "node_modules", "dist"].contains(&name);
    let walks = packages.iter().flat_map(|package| {
        let walk = WalkDir::new(&package.folder).max_depth(2).sort_by_file_name().into_iter();
        walk.filter_entry(|entry| entry.depth() == 0 || !is_skipped(&entry.file_name().to_string_lossy()))
    });
    let mut paths: Vec<_> = walks.flatten().map(|entry| entry.into_path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "js"));
    paths.sort_by_key(|path| !path.parent().is_some_and(|folder| folder.ends_with("js")));
    let scripts = paths.iter().flat_map(|path| read(path));
    let scripts = scripts.filter(|script| script.text.contains(ADD_PLUGIN) && !is_runtime(&script.text));
    scripts.filter_map(|script| Survey::of(&script).ok().filter(is_plugin).map(|survey| (script, survey))).collect()
}

pub fn read(path: &Path) -> Result<Source> {
    Ok(Source::glue(path, Kind::Classic, text::read("the script", path, text::LARGEST)?))
}

/// Plugins use the same names as each other and as pages do, so each gets a scope, and shares only what others use.
pub fn with_own_scope<'a>(plugin: Source, shared: impl Iterator<Item = &'a String>) -> Source {
    let shared: String = shared.map(|name| format!("globalThis.{name} = {name};\n")).collect();
    Source { text: format!("(function () {{\n{}\n;{shared}}})();", plugin.text), ..plugin }
}

/// The crates whose sources declare one of `imports`, each with its version.
pub fn declaring(packages: &[Dependency], imports: &BTreeSet<&str>) -> BTreeSet<String> {
    let declares = |package: &&Dependency| {
        let files = walkdir::WalkDir::new(package.folder.join("src")).into_iter().flatten();
        let mut sources = files.flat_map(|file| std::fs::read_to_string(file.path()));
        sources.any(|code| imports.iter().any(|name| code.contains(&format!("fn {name}("))))
    };
    let linked = packages.iter().filter(|package| package.is_linked);
    linked.filter(declares).map(|package| format!("{} {}", package.name, package.version)).collect()
}

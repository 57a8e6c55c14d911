//! Which of a `package.json`'s dependencies stand for the game.

use std::path::Path;

use super::repository;
use crate::web::text;

/// The dependencies of the package in `folder` that are wasm-pack's output.
pub fn linked_games(folder: &Path) -> Vec<String> {
    let manifest = text::read("the package", &folder.join("package.json"), text::LARGEST).unwrap_or_default();
    let manifest: serde_json::Value = serde_json::from_str(&manifest).unwrap_or_default();
    let all = ["dependencies", "devDependencies"].into_iter().filter_map(|table| manifest[table].as_object()).flatten();
    let linked = all.filter(|(_, source)| source.as_str().is_some_and(|source| is_output(folder, source)));
    linked.map(|(name, _)| name.clone()).collect()
}

/// The package that a bare specifier is of, as `@scope/name` of `@scope/name/file.js`.
pub fn package_name(specifier: &str) -> &str {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    &specifier[..slash.map_or(specifier.len(), |(at, _)| at)]
}

/// `--out-dir` can give the output any name, so a local folder counts if it is yet to be made, or holds a module.
fn is_output(folder: &Path, source: &str) -> bool {
    let local = ["file:", "link:"].into_iter().find_map(|scheme| source.strip_prefix(scheme));
    let local = local.or(source.starts_with('.').then_some(source)).map(|path| folder.join(path));
    let holds_module =
        |path: &Path| repository::entries(path).iter().any(|file| file.to_string_lossy().ends_with("_bg.wasm"));
    source.split([':', '/', '\\']).any(|part| part == "pkg")
        || local.is_some_and(|path| !path.exists() || holds_module(&path))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_local_dependency_is_the_game_unless_it_is_a_package_of_its_own() {
        let root = tempfile::tempdir().unwrap();
        let manifest = r#"{
            "dependencies": { "usual": "file:pkg", "built": "link:out", "menu": "file:menu", "howler": "^2.2.4" },
            "devDependencies": { "unbuilt": "file:wasm", "by-path": "./engine", "packed": "file:menu.tgz" }
        }"#;
        for (name, text) in [("package.json", manifest), ("out/a_bg.wasm", ""), ("menu/index.js", ""), ("menu.tgz", "")]
        {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut games = linked_games(root.path());
        games.sort();
        assert_eq!(games, ["built", "by-path", "unbuilt", "usual"]);
    }
}

//! The commands by which a project says that it is built: in its scripts, its workflows and its README.

use std::path::{Path, PathBuf};

use super::source::{Crate, Features};
use super::{listing, repository};
use crate::support::ui;
use crate::web::{address, text};

const LARGEST: u64 = 1_000_000;
const SCRIPT_ENDINGS: [&str; 6] = ["sh", "bash", "bat", "cmd", "ps1", "mk"];
const SCRIPT_NAMES: [&str; 5] = ["makefile", "justfile", "makefile.toml", "dockerfile", "package.json"];

/// One command.
pub struct Recipe {
    pub file: PathBuf,
    pub words: Vec<String>,
    /// Where a `cd` on its line has led.
    pub folder: PathBuf,
}

/// Those of scripts first, then those of workflows, then those of prose.
pub fn all(repository: &Path) -> Vec<Recipe> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let listed = listing::list(repository, &[], Some(4)).into_iter().filter(|file| !file.is_ignored);
    let (prose, mut files): (Vec<_>, Vec<_>) =
        listed.map(|file| file.path).partition(|path| name(path).starts_with("readme"));
    files.retain(|path| {
        SCRIPT_NAMES.contains(&&*name(path)) || SCRIPT_ENDINGS.contains(&&*address::extension(&name(path)))
    });
    files.extend(repository::entries(&repository.join(".github").join("workflows")));
    files.push(repository.join(".gitlab-ci.yml"));

    let of_file = |file: PathBuf| {
        let mut text = text::read("the file", &file, LARGEST).unwrap_or_default();
        if file.ends_with("package.json") {
            let manifest: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
            let scripts = manifest["scripts"].as_object().into_iter().flatten();
            text = scripts.filter_map(|(_, line)| line.as_str()).collect::<Vec<_>>().join("\n");
        }
        let is_workflow = address::extension(&name(&file)).starts_with('y');
        let folder = if is_workflow { repository.to_owned() } else { file.with_file_name("") };
        in_text(&text, &file, &folder)
    };
    files.into_iter().chain(prose).flat_map(of_file).collect()
}

/// The commands of `text`, which is from `file` and runs in `folder`.
pub fn in_text(text: &str, file: &Path, folder: &Path) -> Vec<Recipe> {
    let mut recipes = Vec::new();
    for line in
        text.replace("\\\r\n", " ").replace("\\\n", " ").lines().filter(|line| !line.trim_start().starts_with('#'))
    {
        let mut folder = folder.to_owned();
        for command in line.split(['&', '|', ';', '`', '(', ')']) {
            let words = shlex::split(command).unwrap_or_else(|| command.split_whitespace().map(String::from).collect());
            match &words[..] {
                [] => {}
                [cd, to] if cd == "cd" => folder.push(to),
                _ => recipes.push(Recipe { file: file.to_owned(), words, folder: folder.clone() }),
            }
        }
    }
    recipes
}

/// The cargo features that the words of a command choose.
pub fn features(words: &[String]) -> Features {
    let has = |flag: &str| words.iter().any(|word| word == flag);
    let lists = words.iter().enumerate().filter_map(|(at, word)| match word.as_str() {
        "--features" | "-F" => words.get(at + 1).map(String::as_str),
        _ => word.strip_prefix("--features="),
    });
    let named = lists.flat_map(|list| list.split([',', ' '])).filter(|name| !name.is_empty()).map(String::from);
    Features { named: named.collect(), no_default: has("--no-default-features"), all: has("--all-features") }
}

/// Advice for a game that fails, if the project's own commands turn on features that are off.
pub fn advice(game: &Crate, repository: &Path) -> Option<String> {
    let is_for_the_web = |recipe: &Recipe| {
        recipe.words.iter().any(|word| word.contains("wasm") || ["web", "trunk", "dx"].contains(&word.as_str()))
    };
    let mut recipes = if game.unused_features.is_empty() || game.built_in { Vec::new() } else { all(repository) };
    recipes.retain(|recipe| features(&recipe.words).named.iter().any(|name| game.unused_features.contains(name)));
    let recipe = recipes.iter().find(|recipe| is_for_the_web(recipe)).or(recipes.first())?;
    let Features { named, no_default, .. } = features(&recipe.words);
    let flags = format!("{}--features {}", if no_default { "--no-default-features " } else { "" }, named.join(","));
    Some(format!(
        "{} builds it with `{}`, which is off here: try that first",
        ui::path(&recipe.file),
        ui::excerpt(&flags)
    ))
}

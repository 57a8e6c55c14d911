//! A `package.json`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::project::recipes::{self, Recipe};
use crate::support::files;
use crate::web::text;

#[derive(Clone)]
pub struct Manifest {
    pub folder: PathBuf,
    pub json: Value,
}

impl Manifest {
    pub fn read(folder: &Path) -> Option<Self> {
        let json = serde_json::from_str(&text::read("the package", &folder.join("package.json"), text::LARGEST).ok()?);
        Some(Self { folder: files::real_path(folder), json: json.ok()? })
    }

    /// The entries of a table whose values are text.
    pub fn table(&self, name: &str) -> BTreeMap<&str, &str> {
        let entries = self.json[name].as_object().into_iter().flatten();
        entries.filter_map(|(key, value)| Some((key.as_str(), value.as_str()?))).collect()
    }

    /// Each with its version or its place.
    pub fn dependencies(&self) -> BTreeMap<&str, &str> {
        ["devDependencies", "dependencies"].into_iter().flat_map(|name| self.table(name)).collect()
    }

    /// The folder of a dependency that is named by its path.
    pub fn place_of(&self, name: &str) -> Option<PathBuf> {
        let source = *self.dependencies().get(name)?;
        let path = ["file:", "link:"].into_iter().find_map(|scheme| source.strip_prefix(scheme));
        path.or(source.starts_with('.').then_some(source)).map(|path| files::tidy(&self.folder.join(path)))
    }

    /// Where Node.js finds a package from here.
    pub fn installed(&self, name: &str) -> Option<PathBuf> {
        self.folder.ancestors().map(|up| up.join("node_modules").join(name)).find(|place| place.is_dir())
    }

    /// The commands that the `build` script runs: its own, those of the scripts that it names, and those in shell files.
    pub fn build_commands(&self) -> Vec<Recipe> {
        let (scripts, file) = (self.table("scripts"), self.folder.join("package.json"));
        let (mut pending, mut seen, mut commands) = (vec!["build".to_owned()], BTreeSet::new(), Vec::new());
        while let Some(name) = pending.pop() {
            let lines = ["pre", "", "post"].iter().filter_map(|stage| scripts.get(&*format!("{stage}{name}")).copied());
            let in_file = || text::read("the script", &self.folder.join(&name), text::LARGEST).unwrap_or_default();
            let text = if name.ends_with(".sh") { in_file() } else { lines.collect::<Vec<_>>().join("\n") };
            for command in recipes::in_text(&text, &file, &self.folder) {
                let runners = ["npm", "yarn", "pnpm", "bun", "run-s", "run-p", "npm-run-all"];
                let runs_scripts = command.words.iter().any(|word| runners.contains(&word.as_str()));
                let named = command.words.iter().flat_map(|word| {
                    let fits =
                        |script: &&&str| glob::Pattern::new(word).is_ok_and(|own| runs_scripts && own.matches(script));
                    Vec::from_iter(
                        scripts
                            .keys()
                            .filter(fits)
                            .map(ToString::to_string)
                            .chain(word.ends_with(".sh").then(|| word.clone())),
                    )
                });
                pending.extend(named.filter(|name| seen.insert(name.clone())));
                commands.push(command);
            }
        }
        commands
    }
}

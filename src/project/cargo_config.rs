//! Cargo's configuration files, with those that they `include`.

use std::collections::BTreeSet;
use std::path::Path;

use toml::Value;

/// Cargo refuses a circle of includes. This only has to end one.
const DEEPEST_INCLUDE: usize = 8;

#[derive(Default)]
pub struct CargoConfig {
    /// The weakest first.
    files: Vec<Value>,
    pub has_includes: bool,
}

impl CargoConfig {
    /// What cargo reads when it runs in `folder`. A file that cannot be read is left for cargo to report.
    pub fn read(folder: &Path) -> Self {
        let mut config = Self::default();
        let paths: Vec<_> = cargo_config2::Walk::new(folder).collect();
        paths.iter().rev().for_each(|path| config.add(path, 0));
        config
    }

    fn add(&mut self, path: &Path, depth: usize) {
        let Some(file) = read_toml(path).filter(|_| depth < DEEPEST_INCLUDE) else { return };
        if let Some(includes) = file.get("include") {
            self.has_includes = true;
            let includes = includes.as_array().map_or(std::slice::from_ref(includes), Vec::as_slice);
            for name in includes.iter().filter_map(|include| include.get("path").unwrap_or(include).as_str()) {
                self.add(&path.with_file_name("").join(name), depth + 1);
            }
        }
        self.files.push(file);
    }

    /// The keys that any file has in the table at `path`.
    pub fn keys(&self, path: &[&str]) -> BTreeSet<String> {
        self.values(path).filter_map(Value::as_table).flat_map(|table| table.keys().cloned()).collect()
    }

    /// A list of words. Arrays are joined, and a string replaces what came before.
    pub fn list(&self, path: &[&str]) -> Vec<String> {
        self.values(path).fold(Vec::new(), |mut words, value| match value {
            Value::String(text) => text.split_whitespace().map(String::from).collect(),
            _ => {
                words.extend(value.as_array().into_iter().flatten().filter_map(Value::as_str).map(String::from));
                words
            }
        })
    }

    fn values(&self, path: &[&str]) -> impl Iterator<Item = &Value> {
        self.files.iter().filter_map(|file| path.iter().try_fold(file, |table, key| table.get(key)))
    }
}

pub(super) fn read_toml(path: &Path) -> Option<Value> {
    toml::from_str(&std::fs::read_to_string(path).ok()?).ok().map(Value::Table)
}

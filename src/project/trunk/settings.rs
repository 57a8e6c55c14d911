//! `Trunk.toml`, and the other places where Trunk's settings may stand.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::project::bevy_cli::strings;
use crate::project::source::Features;
use crate::support::{files, ui};
use crate::web::text;

/// In the order that Trunk looks for them.
const FILES: [&str; 7] =
    ["Trunk.toml", ".trunk.toml", "Trunk.yaml", ".trunk.yaml", "Trunk.json", ".trunk.json", "Cargo.toml"];

/// Keys of `[build]` about Trunk's own output and downloads, which one file has no use for.
const NEEDLESS: [&str; 11] = [
    "release",
    "filehash",
    "minify",
    "no_sri",
    "html_output",
    "public_url_no_trailing_slash_fix",
    "root_certificate",
    "accept_invalid_certs",
    "allow_self_closing_script",
    "create_nonce",
    "nonce_placeholder",
];

/// Those that a `TRUNK_BUILD_` variable overrules.
const VARIABLES: [&str; 10] = [
    "features",
    "no_default_features",
    "all_features",
    "cargo_profile",
    "example",
    "public_url",
    "dist",
    "locked",
    "offline",
    "frozen",
];

#[derive(Clone, Debug, Default)]
pub struct TrunkSettings {
    /// `None` where the project has no settings.
    pub file: Option<PathBuf>,
    /// The page that they are for.
    pub target: Option<PathBuf>,
    /// Trunk's output folder, if they name one.
    pub dist: Option<PathBuf>,
    pub public_url: Option<String>,
    pub features: Features,
    pub profile: Option<String>,
    pub example: Option<String>,
    /// `inject_scripts = false`: the page starts the game itself.
    pub omits_script: bool,
    /// `pattern_script`, with its `pattern_params` filled in.
    pub script_pattern: Option<String>,
    pub locked: bool,
    pub offline: bool,
    pub hooks: Vec<Value>,
    pub node_packages: Vec<Value>,
    /// The keys that make no difference to one file.
    pub needless: Vec<String>,
    /// What is not followed, and might make a difference.
    pub warnings: Vec<String>,
}

impl TrunkSettings {
    /// The settings that Trunk reads when it runs in `folder`.
    pub fn read(folder: &Path) -> Option<Self> {
        let file = FILES.iter().map(|name| folder.join(name)).find(|file| file.is_file())?;
        let text = text::utf8(&std::fs::read(&file).unwrap_or_default()).into_owned();
        let parsed = match file.extension()?.to_str()? {
            "toml" => toml::from_str::<Value>(&text).map_err(|cause| cause.message().to_owned()),
            "json" => serde_json::from_str(&text).map_err(|cause| cause.to_string()),
            _ => Err("YAML is not supported; write the same settings in Trunk.toml".to_owned()),
        };
        let parsed = if file.ends_with("Cargo.toml") {
            Ok(parsed.ok()?.pointer("/package/metadata/trunk")?.clone())
        } else {
            parsed
        };
        let target = Some(files::real_path(&folder.join("index.html")));
        let mut settings = Self { file: Some(file), target, ..Self::default() };
        match parsed {
            Ok(all) => settings.take(&all, folder),
            Err(reason) => settings.warn(format!("it could not be read, so its settings are ignored: {reason}")),
        }
        Some(settings)
    }

    /// The nearest settings at or above a page's folder that are for that page, else those right beside it.
    pub fn around(page: &Path) -> Self {
        let page = files::real_path(page);
        let mut all = page.ancestors().skip(1).filter_map(Self::read);
        let named = all.find(|settings| settings.target.as_ref() == Some(&page));
        named.or_else(|| Self::read(page.parent()?)).unwrap_or_else(|| {
            let mut settings = Self::default();
            settings.take(&Value::Null, &page.with_file_name(""));
            settings
        })
    }

    /// Whether `page` is their target.
    pub fn names(&self, page: &Path) -> bool {
        self.target.as_ref() == Some(&files::real_path(page))
    }

    fn take(&mut self, all: &Value, folder: &Path) {
        let path = |name: &str| Some(files::real_path(&folder.join(name)));
        self.dist = all["dist"].as_str().and_then(path);
        let mut build = all["build"].as_object().cloned().unwrap_or_default();
        for (key, text) in VARIABLES
            .iter()
            .filter_map(|key| Some((key, std::env::var(format!("TRUNK_BUILD_{}", key.to_uppercase())).ok()?)))
        {
            build.insert(key.to_string(), text.parse().map_or(Value::String(text), Value::Bool));
        }
        for (key, value) in &build {
            match (key.as_str(), value) {
                ("target", Value::String(name)) => self.target = path(name),
                ("dist", Value::String(name)) => self.dist = path(name),
                ("public_url", Value::String(address)) => self.public_url = Some(address.clone()),
                ("features", Value::String(_) | Value::Array(_)) => self.features.named = strings(value),
                ("no_default_features", Value::Bool(is_on)) => self.features.no_default = *is_on,
                ("all_features", Value::Bool(is_on)) => self.features.all = *is_on,
                ("cargo_profile", Value::String(name)) => self.profile = Some(name.clone()),
                ("example", Value::String(name)) => self.example = Some(name.clone()),
                ("inject_scripts", Value::Bool(is_on)) => self.omits_script = !is_on,
                ("pattern_script", Value::String(pattern)) => {
                    self.script_pattern = Some(fill(pattern, &all["build"]["pattern_params"], folder));
                }
                ("pattern_params", _) => {}
                ("locked" | "offline" | "frozen", Value::Bool(is_on)) => {
                    self.locked |= *is_on && key != "offline";
                    self.offline |= *is_on && key != "locked";
                }
                _ if NEEDLESS.contains(&key.as_str()) => self.needless.push(key.clone()),
                _ => self.warn(format!("`{key}` under [build] is ignored")),
            }
        }
        let list = |name: &str| all[name].as_array().cloned().unwrap_or_default();
        (self.hooks, self.node_packages) = (list("hooks"), list("node_packages"));
    }

    fn warn(&mut self, message: String) {
        self.warnings.push(format!("{}: {message}", self.file.as_deref().map(ui::path).unwrap_or_default()));
    }
}

/// A value that starts with `@` stands for the text of a file.
fn fill(pattern: &str, parameters: &Value, folder: &Path) -> String {
    parameters.as_object().into_iter().flatten().fold(pattern.to_owned(), |pattern, (name, value)| {
        let value = value.as_str().unwrap_or_default();
        let text = value.strip_prefix('@').and_then(|file| std::fs::read_to_string(folder.join(file)).ok());
        pattern.replace(&format!("{{{name}}}"), text.as_deref().unwrap_or(value))
    })
}

//! The Bevy CLI's settings, as `bevy build --release web` reads them.

use cargo_metadata::Package;
use serde_json::Value;

use super::source::Features;
use super::workspace::LocalPackages;
use crate::support::cargo::TARGET;
use crate::support::ui;

pub const TABLE: &str = "bevy_cli";
pub const PROFILE: &str = "web-release";

/// The tables that apply, the weakest first. Lists add up; of other values, the last wins.
const LAYERS: [&str; 4] = ["", "/release", "/web", "/web/release"];

/// Whether the first of the packages depends on Bevy, or has settings for its CLI.
pub fn is_bevy(packages: &LocalPackages) -> bool {
    packages.uses(&["bevy", "bevy_app"]) || packages.0[0].metadata.get(TABLE).is_some()
}

/// Fills in the one placeholder that the Bevy CLI knows. This must come before Tera, whose braces it shares.
pub fn with_entrypoint(html: &str, module_name: &str) -> String {
    html.replace("{% entrypoint %}", &format!("./build/{module_name}"))
}

#[derive(Debug, Default)]
pub struct BevySettings {
    pub features: Features,
    pub rustflags: Vec<String>,
}

impl BevySettings {
    pub fn of(package: &Package) -> Self {
        let mut settings = Self::default();
        for layer in LAYERS {
            let table = package.metadata.get(TABLE).and_then(|table| table.pointer(layer)?.as_object());
            for (key, value) in table.into_iter().flatten() {
                if !settings.take(key, value) {
                    let (layer, manifest) = (layer.replace('/', "."), ui::path(package.manifest_path.as_std_path()));
                    ui::warn(format_args!("{manifest}: `{key}` under [package.metadata.{TABLE}{layer}] is ignored"));
                }
            }
        }
        settings
    }

    /// Whether the setting is followed, or has no bearing on the page.
    fn take(&mut self, key: &str, value: &Value) -> bool {
        match (key, value) {
            ("features", Value::Array(_)) => self.features.named.extend(strings(value)),
            ("default-features" | "default_features", Value::Bool(is_on)) => self.features.no_default = !is_on,
            // The Bevy CLI hands them over in `RUSTFLAGS`, which cargo splits at spaces.
            ("rustflags", Value::Array(_) | Value::String(_)) => {
                self.rustflags.extend(strings(value).join(" ").split_whitespace().map(String::from));
            }
            ("target", _) => return value == TARGET,
            ("dev" | "release" | "web" | "native" | "wasm-opt", _) => {}
            _ => return false,
        }
        true
    }
}

/// A string, or those of an array.
pub fn strings(value: &Value) -> Vec<String> {
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    values.iter().filter_map(Value::as_str).map(String::from).collect()
}

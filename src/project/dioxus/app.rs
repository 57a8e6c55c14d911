//! `Dioxus.toml`, and the page that `dx` writes by it.

use std::path::PathBuf;

use serde_json::Value;

use super::assets::BundledAsset;
use crate::project::bevy_cli::strings;
use crate::project::cargo_config::read_toml;
use crate::project::styles;
use crate::project::workspace::{self, LocalPackages};
use crate::settings::Mapping;
use crate::support::error::Result;
use crate::support::{files, ui};
use crate::web::{address, html};

#[derive(Clone)]
pub struct DioxusApp {
    folder: PathBuf,
    /// `None` where the project has no such file.
    settings: Option<Value>,
    /// Whether it is for a version before 0.7.
    is_older: bool,
}

impl DioxusApp {
    /// `None` unless the first of the `packages` is such an app.
    pub fn of(packages: &LocalPackages) -> Option<Self> {
        let dependency =
            packages.0.iter().flat_map(|package| &package.dependencies).find(|own| own.name == "dioxus")?;
        let is_older =
            dependency.req.comparators.iter().any(|own| own.major == 0 && own.minor.is_some_and(|minor| minor < 7));
        let folder = workspace::folder(packages.0[0]);
        let settings = ["Dioxus.toml", "dioxus.toml"].iter().find_map(|name| read_toml(&folder.join(name)));
        Some(Self { folder: folder.to_owned(), settings: settings.map(|table| serde_json::json!(table)), is_older })
    }

    /// Whether `dx` is seen to build it, which takes no page but the one beside the manifest.
    pub fn has_settings(&self) -> bool {
        self.settings.is_some()
    }

    fn get(&self, pointer: &str) -> Vec<String> {
        self.settings.as_ref().and_then(|all| all.pointer(pointer)).map(strings).unwrap_or_default()
    }

    fn path(&self, key: &str, usual: &str) -> PathBuf {
        self.folder.join(self.get(&format!("/application/{key}")).first().map_or(usual, String::as_str))
    }

    /// Has Tailwind write the sheet that `asset!()` names, as `dx` does ahead of cargo.
    pub fn prepare(&self) -> Result<()> {
        let (input, output) =
            (self.path("tailwind_input", "tailwind.css"), self.path("tailwind_output", "assets/tailwind.css"));
        match (input.is_file() && !self.is_older).then(|| styles::tailwind("tailwindcss", &input, None, &self.folder)) {
            Some(Ok(css)) if std::fs::read(&output).is_ok_and(|old| old == css.as_bytes()) => Ok(()),
            Some(Ok(css)) => files::publish(&output, css.as_bytes()),
            Some(Err(error)) if output.metadata().is_ok_and(|facts| facts.len() > 0) => {
                ui::warn(format_args!("{} is taken as it is: {}", ui::path(&output), error.message));
                Ok(())
            }
            other => other.transpose().map(drop),
        }
    }

    /// The folders that are copied to the site's root: 0.7's, and that of earlier versions.
    pub fn public_folders(&self) -> Vec<Mapping> {
        let older =
            self.get("/application/asset_dir").into_iter().filter(|_| self.is_older).map(|name| self.folder.join(name));
        let folders = [self.path("public_dir", "public")].into_iter().chain(older).filter(|folder| folder.is_dir());
        folders.map(|from| Mapping { from, to: Some(String::new()) }).collect()
    }

    pub fn title(&self) -> Option<String> {
        self.get("/web/app/title").pop()
    }

    /// `page`, filled in. The glue starts the app, so it gets no script for that.
    pub fn fill(&self, page: &str, title: &str, module: &str, assets: &[BundledAsset]) -> String {
        let early = assets
            .iter()
            .filter(|asset| asset.is_in_head)
            .map(|asset| format!("assets/{}", address::encode(&asset.name)));
        let (sheets, scripts): (Vec<_>, Vec<_>) = early.partition(|name| name.ends_with(".css"));
        let sheets = self.get("/web/resource/style").into_iter().chain(sheets);
        let scripts = self.get("/web/resource/script").into_iter().chain(scripts);
        let mut head: String =
            sheets.map(|own| format!("<link rel=\"stylesheet\" href=\"{}\">", html::escape(&own))).collect();
        head.extend(scripts.map(|own| format!("<script src=\"{}\"></script>", html::escape(&own))));

        let title = html::escape(title);
        let values = [
            ("</head", if page.contains("{style_include}") { "</head".to_owned() } else { format!("{head}</head") }),
            ("{style_include}", head),
            ("{script_include}", String::new()),
            ("<title></title>", format!("<title>{title}</title>")),
            ("{app_title}", title),
            ("{base_path}", ".".to_owned()),
            ("{wasm_path}", format!("wasm/{module}_bg.wasm")),
            ("{js_path}", format!("wasm/{module}.js")),
            ("{app_name}", module.to_owned()),
        ];
        values.iter().fold(page.to_owned(), |page, (name, value)| page.replace(name, value))
    }
}

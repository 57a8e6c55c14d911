//! Trunk's hooks, and the packages that it downloads ahead of them.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use url::Url;
use walkdir::WalkDir;

use super::expand::TrunkOutput;
use super::page::TrunkPage;
use crate::project::bevy_cli::strings;
use crate::project::{bundler, listing};
use crate::support::error::{Doing, Error, Result};
use crate::support::{download, files, steps, ui};
use crate::web::{address, text};

const STAGES: [&str; 3] = ["pre_build", "build", "post_build"];

#[derive(Deserialize)]
struct NodePackage {
    name: String,
    version: String,
    registry: Option<String>,
    target_path: Option<String>,
}

/// The folder that Trunk assembles its output in. Hooks may read it and change it.
pub struct Staging<'a> {
    trunk: &'a TrunkPage,
    folder: PathBuf,
}

fn words(hook: &Value) -> Vec<String> {
    let hook = hook.get(std::env::consts::OS).unwrap_or(hook);
    [strings(&hook["command"]), strings(&hook["command_arguments"])].concat()
}

impl<'a> Staging<'a> {
    /// Does all that comes before cargo.
    pub fn prepare(trunk: &'a TrunkPage, locked: bool, offline: bool) -> Result<()> {
        let TrunkPage { settings, .. } = trunk;
        let file = settings.file.as_deref().map(ui::path).unwrap_or_default();
        for package in &settings.node_packages {
            let package = NodePackage::deserialize(package)
                .map_err(|cause| Error::input(format!("{file}: in `node_packages`, {cause}")))?;
            package.provide(trunk.folder(), offline)?;
        }
        if let Some(hook) = settings.hooks.iter().find(|hook| !STAGES.iter().any(|stage| hook["stage"] == *stage)) {
            return Err(Error::input(format!("{file}: a hook's stage is {}", hook["stage"]))
                .help(format!("give one of: {}", STAGES.join(", "))));
        }
        if settings
            .hooks
            .iter()
            .flat_map(words)
            .any(|word| word.split(' ').any(|own| ["npx", "npm", "pnpm", "yarn"].contains(&own)))
        {
            bundler::install_in(trunk.folder(), locked, offline)?;
        }
        if settings.hooks.is_empty() {
            return Ok(());
        }
        Self { trunk, folder: files::work_folder(&trunk.path, "dist")?.join(".stage") }.run(STAGES[0])
    }

    /// The folder as [`Self::prepare`] has left it, after the hooks of the build. `None` where there are no hooks.
    pub fn build(trunk: &'a TrunkPage) -> Result<Option<Self>> {
        let staging = (!trunk.settings.hooks.is_empty())
            .then(|| Self { trunk, folder: files::work_place(&trunk.path, "dist").join(".stage") });
        staging.as_ref().map_or(Ok(()), |staging| staging.run(STAGES[1])).map(|()| staging)
    }

    fn run(&self, stage: &str) -> Result<()> {
        let TrunkPage { path, settings, .. } = self.trunk;
        fs::create_dir_all(&self.folder).doing("create the folder", &self.folder)?;
        for hook in settings.hooks.iter().filter(|hook| hook["stage"] == stage) {
            let remedy =
                format!("install it: a hook in {} runs it", settings.file.as_deref().map(ui::path).unwrap_or_default());
            let mut command = steps::command(&words(hook), self.trunk.folder(), &remedy)?;
            let places = [
                ("HTML_FILE", &**path),
                ("SOURCE_DIR", path.parent().unwrap_or(path)),
                ("STAGING_DIR", &self.folder),
                ("DIST_DIR", self.folder.parent().unwrap_or(path)),
            ];
            command.envs(places.map(|(name, place)| (format!("TRUNK_{name}"), place)));
            command
                .env("TRUNK_PROFILE", "release")
                .env("TRUNK_PUBLIC_URL", settings.public_url.as_deref().unwrap_or("/"));
            steps::run(&mut command, &format!("Trunk's {stage} hook"))?;
        }
        Ok(())
    }

    /// Lays `output` out with the game's `own` files, runs the last hooks, and takes the folder as they leave it.
    pub fn finish(self, output: &mut TrunkOutput, own: &[(String, Vec<u8>)]) -> Result<()> {
        let (page, has_last) =
            (self.folder.join("index.html"), self.trunk.settings.hooks.iter().any(|hook| hook["stage"] == STAGES[2]));
        if has_last {
            for copy in &mut output.copies {
                let staged = self.folder.join(copy.to.as_deref().unwrap_or_default());
                files::copy(&copy.from, &staged, listing::is_hidden)?;
                copy.from = staged;
            }
            let made = output.generated.iter().chain(own).map(|(name, bytes)| (self.folder.join(name), &bytes[..]));
            made.chain([(page.clone(), output.html.as_bytes())])
                .try_for_each(|(path, bytes)| files::publish(&path, bytes))?;
            self.run(STAGES[2])?;
            output.html = text::read("the page that the hooks left", &page, text::LARGEST)?;
            output.copies.retain(|copy| copy.from.exists());
            output.generated.clear();
        }
        for entry in
            WalkDir::new(&self.folder).sort_by_file_name().into_iter().flatten().filter(|own| own.file_type().is_file())
        {
            let within = entry.path().strip_prefix(&self.folder).unwrap_or(entry.path());
            let name = Vec::from_iter(within.iter().map(|part| part.to_string_lossy())).join("/");
            let is_compressed_copy =
                ["gz", "br", "zst"].contains(&&*address::extension(&name)) && entry.path().with_extension("").is_file();
            let is_taken = entry.path() == page
                || own.iter().any(|(own, _)| *own == name)
                || output.copies.iter().any(|copy| copy.from != self.folder && entry.path().starts_with(&copy.from));
            if !is_taken
                && !is_compressed_copy
                && !listing::is_hidden(within)
                && !output.copies.iter().any(|copy| copy.from == self.folder)
            {
                output.generated.push((name, fs::read(entry.path()).doing("read", entry.path())?));
            }
        }
        Ok(())
    }
}

impl NodePackage {
    fn provide(&self, folder: &Path, offline: bool) -> Result<()> {
        let Self { name, version, .. } = self;
        let place =
            folder.join(self.target_path.clone().unwrap_or_else(|| format!("target/node_modules/{name}/{version}")));
        if place.exists() {
            return Ok(());
        }
        if offline {
            return Err(Error::build(format!("Trunk's package {name} {version} is not in {}", ui::path(&place)))
                .help("build once without --offline"));
        }
        let registry = match &self.registry {
            Some(registry) => registry.clone(),
            None => {
                let words = ["npm", "config", "get", "registry"].map(String::from);
                let said = steps::command(
                    &words,
                    folder,
                    "install Node.js, or give each of Trunk's `node_packages` its `registry`",
                )?
                .output();
                String::from_utf8_lossy(&said.doing("ask npm for the registry of", Path::new(name))?.stdout)
                    .trim()
                    .to_owned()
            }
        };
        let url = |text: &str| {
            Url::parse(text).map_err(|cause| Error::input(format!("Trunk's package {name} has no address: {cause}")))
        };
        let about = download::get(&url(&format!(
            "{}/{}/{version}",
            registry.trim_end_matches('/'),
            name.replace('/', "%2F")
        ))?)?;
        let about: Value = serde_json::from_slice(&about.bytes).unwrap_or_default();
        let archive = download::get(&url(about["dist"]["tarball"].as_str().unwrap_or_default())?)?.bytes;

        let parent = place.with_file_name("");
        let scratch =
            fs::create_dir_all(&parent).and_then(|()| tempfile::tempdir_in(&parent)).doing("write in", &parent)?;
        tar::Archive::new(flate2::read::GzDecoder::new(&archive[..]))
            .unpack(scratch.path())
            .doing("unpack", Path::new(name))?;
        fs::rename(scratch.path().join("package"), &place).doing("write", &place)
    }
}

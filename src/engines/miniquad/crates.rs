//! Gets miniquad's crates for a module that comes without a lock file.

use memchr::memmem;

use crate::compile::Dependency;
use crate::engines::interface::ModuleInterface;
use crate::engines::scratch::Scratch;
use crate::support::cargo::{TARGET, cargo_did_not_start};
use crate::support::error::{Error, Result};
use crate::support::ui;

/// Each crate that carries JS, and the export by which a module shows that it holds that crate.
const CRATES: [(&str, &str); 6] = [
    ("miniquad", "crate_version"),
    ("quad-snd", "macroquad_audio_crate_version"),
    ("sapp-jsutils", "sapp_jsutils_crate_version"),
    ("quad-net", "quad_net_crate_version"),
    ("quad-storage", "quad_storage_crate_version"),
    ("quad-url", "quad_url_crate_version"),
];
const PROGRAM: &str = "fn main() {}\n";

pub fn fetch(module: &[u8], interface: &ModuleInterface, offline: bool) -> Result<Vec<Dependency>> {
    let mut lines = String::new();
    for (name, export) in CRATES {
        if name == "miniquad" || interface.export_names().any(|own| own == export) {
            let version = version(module, name).map(|version| format!("={version}"));
            if version.is_none() && name == "miniquad" {
                ui::warn("the module does not say which miniquad it holds, so the gl.js of the latest is used");
            }
            lines += &format!("{name} = \"{}\"\n", version.as_deref().unwrap_or("*"));
        }
    }
    let package = Scratch::new(lines, PROGRAM);
    let _turn = package.open(PROGRAM)?;
    let mut command = package.cargo();
    command.args(["metadata", "--format-version=1", "--filter-platform", TARGET]).args(offline.then_some("--offline"));
    let output = command.output().map_err(cargo_did_not_start)?;
    let metadata = cargo_metadata::MetadataCommand::parse(String::from_utf8_lossy(&output.stdout)).map_err(|_| {
        Error::build(format!("could not fetch miniquad's JS: {}", String::from_utf8_lossy(&output.stderr).trim()))
            .help("run this tool in the game's crate, or pass the gl.js that matches the module with --script")
    })?;
    let packages = metadata.packages.into_iter().filter_map(|package| {
        let folder = package.manifest_path.parent()?.into();
        Some(Dependency {
            name: package.name.to_string(),
            version: package.version.to_string(),
            folder,
            is_linked: true,
            is_local: false,
        })
    });
    Ok(packages.collect())
}

/// A panic's message holds its file's path, as in `miniquad-0.4.8/src/graphics.rs`.
fn version(module: &[u8], name: &str) -> Option<cargo_metadata::semver::Version> {
    let start = format!("{name}-");
    memmem::find_iter(module, &start).find_map(|at| {
        let rest = module[at + start.len()..].iter().take(32).take_while(|byte| !b"/\\".contains(byte));
        str::from_utf8(&rest.copied().collect::<Vec<_>>()).ok()?.parse().ok()
    })
}

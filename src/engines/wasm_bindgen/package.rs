//! Writes a module as the npm package that wasm-pack would make of it.

use std::fs;

use serde_json::json;

use super::output::{generator, is_unprocessed};
use crate::compile::Compiled;
use crate::engines::interface::ModuleInterface;
use crate::project::{Crate, PackageRequest, Written};
use crate::support::error::{Doing, Result};
use crate::support::{files, ui};

/// Gives nothing for a module that does not use wasm-bindgen.
pub fn write(compiled: &Compiled, game: &Crate, request: &PackageRequest) -> Result<Option<Written>> {
    let interface = ModuleInterface::read(&compiled.module)?;
    if !is_unprocessed(&interface) {
        return Ok(None);
    }
    let PackageRequest { folder, target, .. } = request;
    let stem = request.stem.as_ref().unwrap_or(&game.module_name);
    ui::step("Supplying", format_args!("{} in the place of wasm-pack, for the target `{target}`", ui::path(folder)));
    let scratch = tempfile::tempdir().doing("create a folder in", &std::env::temp_dir())?;
    let (input, made) = (scratch.path().join("input.wasm"), scratch.path().join("package"));
    fs::write(&input, &compiled.module).doing("write", &input)?;
    generator(compiled, &interface, game.offline)?.run(&input, &made, stem, Some(target))?;

    // Its length leaves one over when divided by three: see `Written::is_in`.
    let mark = format!("stickfight-build {}", &blake3::hash(&compiled.module).to_hex()[..20]);
    let name = format!("{stem}_bg.wasm");
    let mut module = fs::read(made.join(&name)).doing("read", &made.join(&name))?;
    // A custom section, whose size and whose name's each fit in one byte.
    module.extend([0, 1 + 3 * mark.len() as u8, mark.len() as u8]);
    module.extend(mark.repeat(3).as_bytes());
    let mut own = vec![(name.clone(), module)];

    let scope = request.scope.as_ref().map(|scope| format!("@{scope}/")).unwrap_or_default();
    let (glue, kind) =
        (format!("{stem}.js"), if ["web", "bundler"].contains(&&**target) { "module" } else { "commonjs" });
    let manifest = json!({
        "name": scope + &game.package, "version": game.version, "type": kind, "main": glue, "module": glue,
        "types": format!("{stem}.d.ts"), "sideEffects": [format!("./{glue}"), "./snippets/*"],
        "files": [name, glue, format!("{stem}_bg.js"), format!("{stem}.d.ts"), "snippets"],
    });
    // The folder may be one of the user's own.
    let is_generated = |text: String| text.contains("_bg.wasm\"");
    if fs::read_to_string(folder.join("package.json")).map_or(true, is_generated) {
        own.push(("package.json".into(), format!("{manifest:#}\n").into()));
    }
    own.extend((!folder.exists()).then(|| (".gitignore".into(), "*\n".into())));
    own.iter().try_for_each(|(name, bytes)| fs::write(made.join(name), bytes).doing("write", &made))?;

    for entry in walkdir::WalkDir::new(&made).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let place = folder.join(entry.path().strip_prefix(&made).unwrap_or(entry.path()));
        let bytes = fs::read(entry.path()).doing("read", entry.path())?;
        // A file that is written again would start `serve`'s next build.
        if fs::read(&place).ok().as_ref() != Some(&bytes) {
            files::publish(&place, &bytes)?;
        }
    }
    Ok(Some(Written { module: folder.join(format!("{stem}_bg.wasm")), mark }))
}

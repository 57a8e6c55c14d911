//! Keeps the files that a run writes off its inputs, off each other, and off the user's sources.

use std::path::{Path, PathBuf};

use crate::settings::flags::Named;
use crate::support::error::{Error, Result};
use crate::support::own_output::{PICTURE_MARK, PNG_HEADER_LENGTH, is_own_output};
use crate::support::{files, ui};

/// No output has one of these endings, so such a name is a slip that would cost a file.
const SOURCE_ENDINGS: [&str; 10] = ["rs", "toml", "lock", "js", "mjs", "css", "scss", "sass", "tera", "wasm"];
const PAGE_ENDINGS: [&str; 2] = ["html", "htm"];

pub const PAGE: &str = "the page";

pub fn refuse_clashes(inputs: &[Named], outputs: &[Named]) -> Result<()> {
    let mut seen: Vec<_> = inputs.iter().map(|(role, path)| (*role, files::real_path(path))).collect();
    for &(role, path) in outputs {
        let (shown, real) = (ui::path(path), files::real_path(path));
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(
                Error::input(format!("{role} must be a file, and {shown} is a folder")).help("name a file in it")
            );
        }
        if let Some((other, _)) = seen.iter().find(|(_, earlier)| *earlier == real) {
            return Err(
                Error::input(format!("{role} would overwrite {other}, {shown}")).help("give each a file of its own")
            );
        }
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if SOURCE_ENDINGS.contains(&&*ending) || (role != PAGE && PAGE_ENDINGS.contains(&&*ending)) {
            return Err(Error::input(format!("{role} cannot be written to {shown}: a .{ending} file may be a source"))
                .help("give it a name with another ending"));
        }
        seen.push((role, real));
    }
    Ok(())
}

/// For the inputs that are known only once the page is assembled. `--force` does not lift this.
pub fn refuse_to_replace_inputs(inputs: &[PathBuf], outputs: &[PathBuf]) -> Result<()> {
    let outputs: Vec<_> =
        outputs.iter().filter(|path| !is_replaceable(path)).map(|path| files::real_path(path)).collect();
    match inputs.iter().find(|input| outputs.contains(&files::real_path(input))) {
        Some(input) => {
            Err(Error::input(format!("an output would overwrite {}, which the page is made from", ui::path(input)))
                .help("give the output a file of its own"))
        }
        None => Ok(()),
    }
}

/// Fails if `path` holds a file of the user's. `role` is what would be written there.
pub fn refuse_to_overwrite((role, path): Named) -> Result<()> {
    if is_replaceable(path) {
        return Ok(());
    }
    let elsewhere = match role {
        PAGE => "send the page elsewhere with --out FILE",
        "the zip" => "send the page and its zip elsewhere with --out FILE",
        _ => "name another file",
    };
    Err(Error::input(format!("{role} would overwrite {}, which this tool did not write", ui::path(path)))
        .help(format!("{elsewhere}, or pass --force to replace it")))
}

/// Whether writing a file loses nothing: it is not there, or it is empty, or this tool wrote it.
pub fn is_replaceable(path: &Path) -> bool {
    files::is_stream(path) || !path.metadata().is_ok_and(|facts| facts.len() > 0) || is_own_output(path)
}

/// A PNG with a note after its header that says who made it.
pub fn marked_picture(png: &[u8]) -> Vec<u8> {
    let (header, rest) = png.split_at(PNG_HEADER_LENGTH.min(png.len()));
    let length = (PICTURE_MARK.len() as u32 - 4).to_be_bytes();
    [header, &length, PICTURE_MARK.as_bytes(), &crc32fast::hash(PICTURE_MARK.as_bytes()).to_be_bytes(), rest].concat()
}

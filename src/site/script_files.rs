//! Reads the user's scripts, and says what is wrong with one that cannot be run.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::asset::Asset;
use super::folders::Folders;
use crate::engines::ScriptLoad;
use crate::project::RUN_BUNDLER;
use crate::support::error::{Doing, Error, Result};
use crate::support::{files, ui};
use crate::web::js::{Author, Kind, Source};
use crate::web::{address, text};

/// Reads a file that no tag names. It is a module if it cannot be a classic script.
pub fn read_script(path: &Path) -> Result<Source> {
    let path = files::tidy(&std::path::absolute(path).reading("the script", path)?);
    read(&Asset::on_disk("", path), "", Kind::Classic, Some(UTF_8))?.of_either_kind()
}

/// `path` is the one that it was asked for by. `encoding` is the one that a classic script takes from its page or its tag.
pub fn read(file: &Asset, path: &str, kind: Kind, encoding: Option<&'static Encoding>) -> Result<Source> {
    let encoding = if kind == Kind::Module { Some(UTF_8) } else { encoding };
    let text = text::decode(&file.read("the script", text::LARGEST)?, encoding).into_owned();
    Ok(Source { path: file.path.clone(), address: path.to_owned(), text, kind, author: Author::User })
}

pub fn missing_script(folders: &Folders, path: &str) -> Error {
    let (file, name) = (ui::path(&folders.place(path)), address::within_root(path));
    Error::input(format!("could not read the script {file}: it does not exist")).help(format!(
        "if a bundler or a compiler writes it, run that first, and see `stickfight-build pack`; if the host supplies it, \
         pass `--allow-file {name}`; if the page does without it, `--waive missing-file`"
    ))
}

pub fn missing_import(ScriptLoad { written, path, .. }: &ScriptLoad, folders: &Folders) -> Error {
    if address::extension(path) == "wasm" {
        Error::input(format!("only a bundler can import `{written}`"))
            .help(format!("fetch it instead, or {RUN_BUNDLER}"))
    } else if written.starts_with(['.', '/']) {
        Error::input(format!("there is no file {} to import", ui::path(&folders.place(path)))).help(
            "if a step of the project's writes it, run that, then `stickfight-build pack DIR` on the finished site",
        )
    } else {
        Error::input(format!("`{written}` names a package, not a file"))
            .help(format!("name its file in an import map in the page, or {RUN_BUNDLER}"))
    }
}

/// A browser runs a file of any name, so one that is not called JS is a bundler's only if it is no JS.
pub fn refuse_what_is_no_js(source: &Source) -> Result<()> {
    let kind = match address::extension(&source.address).as_str() {
        "js" | "mjs" | "json" => return Ok(()),
        "css" | "scss" => "a style sheet",
        ending if (ending != "ts" || source.kind == Kind::Classic) && source.clone().of_either_kind().is_ok() => {
            return Ok(());
        }
        "ts" | "mts" | "tsx" => "TypeScript",
        "jsx" => "JSX",
        _ => "not JS",
    };
    Err(Error::input(format!("{} is {kind}, which only a bundler can make a script of", ui::path(&source.path)))
        .help(RUN_BUNDLER))
}

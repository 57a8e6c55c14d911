//! Lists the files of a folder that is embedded whole.

use std::path::Path;

use walkdir::WalkDir;

use super::asset::Asset;
use super::folders::Declared;
use crate::project::listing::is_hidden;
use crate::settings::Mapping;
use crate::support::error::{Doing, Error, Result};
use crate::support::own_output::is_own_output;
use crate::support::ui;
use crate::web::address;

const HIDDEN: &str = "it is hidden";

/// The files of `mappings`, which were declared `by` someone. Says what it leaves out.
pub fn of_mappings(mappings: &[Mapping], by: &'static str) -> Result<Vec<Declared>> {
    let mut declared = Vec::new();
    for mapping in mappings {
        let is_single = mapping.from.is_file();
        let files = list(mapping, warn_of_omission)?.into_iter();
        declared.extend(files.map(|entry| Declared { entry, by, is_single, is_spare: is_single }));
    }
    Ok(declared)
}

/// All of a folder that another tool built, but for what is hidden, its entry `page`, and what this tool wrote there.
pub fn of_built_folder(folder: &Path, page: Option<&Path>) -> Result<Vec<Declared>> {
    let whole = Mapping { from: folder.to_owned(), to: Some(String::new()) };
    let mut files = list(&whole, |path, reason| {
        if reason != HIDDEN {
            warn_of_omission(path, reason);
        }
    })?;
    files.retain(|file| Some(&*file.path) != page && !is_own_output(&file.path));
    let declared = |entry: Asset| {
        let is_spare = address::is_script(&entry.name) || address::extension(&entry.name) == "css";
        Declared { entry, by: "it lies in the folder", is_single: false, is_spare }
    };
    Ok(files.into_iter().map(declared).collect())
}

fn warn_of_omission(path: &Path, reason: &str) {
    ui::warn(format_args!("{} is not embedded: {reason}", ui::path(path)));
}

/// Each file to embed, with its real path. `leave_out` is told of the others, and why.
pub fn list(asset: &Mapping, leave_out: impl Fn(&Path, &str)) -> Result<Vec<Asset>> {
    let folder = &asset.from;
    if !folder.exists() {
        return Err(Error::input(format!("{} does not exist, so it cannot be embedded", ui::path(folder))));
    }
    let root = dunce::canonicalize(folder).reading("the assets folder", folder)?;
    // The folder may itself be a link, and the game knows it by the link's name.
    let own_name = Path::new(folder.file_name().or(root.file_name()).unwrap_or_default());
    // A file that is sent to the page's folder keeps its name.
    let own_name = asset.to.as_deref().filter(|to| !to.is_empty() || root.is_dir()).map_or(own_name, Path::new);

    let mut listed = Vec::new();
    let mut entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(cause) => match cause.path() {
                Some(path) if path.is_symlink() => {
                    leave_out(path, "it is a link that leads nowhere, or round in a circle");
                    continue;
                }
                path => return Err(&cause).reading("the assets at", path.unwrap_or(folder)),
            },
        };
        let real = dunce::canonicalize(entry.path()).reading("the file", entry.path())?;
        let within = entry.path().strip_prefix(folder).unwrap_or(Path::new(""));
        let name: Option<Vec<_>> = own_name.iter().chain(within).map(|part| part.to_str()).collect();
        let reason = match (real.strip_prefix(&root), name) {
            _ if is_hidden(within) => HIDDEN,
            (Err(_), _) => "it is a link that leads out of the folder",
            (Ok(target), _) if is_hidden(target) => "it is a link to a hidden file",
            (_, None) => "its name is not Unicode",
            _ if real.is_dir() => continue,
            _ if !real.is_file() => "it is not a regular file",
            (_, Some(parts)) => {
                listed.push(Asset::on_disk(&parts.join("/"), real));
                continue;
            }
        };
        leave_out(entry.path(), reason);
        if entry.file_type().is_dir() {
            entries.skip_current_dir();
        }
    }
    Ok(listed)
}

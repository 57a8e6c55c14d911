//! Lists the files of a folder that is embedded whole.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::plan::Asset;
use crate::plan::listing::is_hidden;
use crate::support::error::{Doing, Error, Result};
use crate::support::ui;

/// The name and the real path of each file to embed. Says what it leaves out.
pub fn list(asset: &Asset) -> Result<Vec<(String, PathBuf)>> {
    let folder = &asset.from;
    if !folder.exists() {
        return Err(Error::missing_file(format!("{} does not exist, so it cannot be embedded", ui::path(folder))));
    }
    let root = dunce::canonicalize(folder).reading("the assets folder", folder)?;
    // The folder may itself be a link, and the game knows it by the link's name.
    let own_name = Path::new(folder.file_name().or(root.file_name()).unwrap_or_default());
    // A file that is sent to the page's folder keeps its name.
    let own_name = asset.to.as_deref().filter(|to| !to.is_empty() || root.is_dir()).map_or(own_name, Path::new);
    let leave_out = |path: &Path, reason: &str| ui::warn(format_args!("{} is not embedded: {reason}", ui::path(path)));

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
            _ if is_hidden(within) => "it is hidden",
            (Err(_), _) => "it is a link that leads out of the folder",
            (Ok(target), _) if is_hidden(target) => "it is a link to a hidden file",
            (_, None) => "its name is not Unicode",
            _ if real.is_dir() => continue,
            _ if !real.is_file() => "it is not a regular file",
            (_, Some(parts)) => {
                listed.push((parts.join("/"), real));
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

//! A folder or a file to embed, and the address to give it.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::support::error::{Error, Result};
use crate::support::ui;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mapping {
    pub from: PathBuf,
    /// The address from the page's folder, with `/` between its parts and none at either end. A file's ends in its
    /// name there. It is empty for the page's folder itself, and `None` for a folder under its own name.
    pub to: Option<String>,
}

impl Mapping {
    /// Reads a value of `--assets`: a folder, or `FROM=TO`.
    pub(super) fn parse(value: &Path) -> Result<Self> {
        if value.is_dir() {
            return Ok(Self { from: value.to_owned(), to: None });
        }
        let text = value.to_str().filter(|_| !value.exists()).unwrap_or_default();
        // A name on either side may hold an equals sign of its own.
        let splits: Vec<_> =
            text.rmatch_indices('=').map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..])).collect();
        let Some((from, to)) = splits.iter().find(|(from, _)| from.exists()) else {
            return Err(match splits.first() {
                Some((from, _)) => Error::input(format!("--assets names {}, which does not exist", ui::path(from))),
                None => not_a_folder(value),
            });
        };
        let mut address = Self::address(to).ok_or_else(|| {
            Error::input(format!("--assets would put {} at {to}, which is outside the site", ui::path(from)))
                .help("after the `=`, give a path from the page's folder, or `.` for that folder itself")
        })?;
        if !from.is_dir() && (address.is_empty() || to.ends_with(['/', '\\'])) {
            address = Self::join(&address, &from.file_name().unwrap_or_default().to_string_lossy());
        }
        Ok(Self { from: from.to_path_buf(), to: Some(address) })
    }

    /// A path as people write it, in the form of [`Self::to`]. `None` if it leaves the site.
    pub fn address(written: &str) -> Option<String> {
        let mut parts = Vec::new();
        for part in written.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()?),
                _ if part.contains(':') => return None,
                _ => parts.push(part),
            }
        }
        (!written.starts_with("//")).then(|| parts.join("/"))
    }

    /// The address of `name` in the folder at the address `folder`.
    pub fn join(folder: &str, name: &str) -> String {
        if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
    }
}

impl fmt::Display for Mapping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&ui::path(&self.from))?;
        self.to.iter().try_for_each(|to| write!(f, "={}", if to.is_empty() { "." } else { to }))
    }
}

fn not_a_folder(path: &Path) -> Error {
    let error = Error::input(format!("--assets names {}, which is not a folder", ui::path(path)));
    if path.is_file() { error.help(format!("give a file its address: `--assets {}=.`", ui::path(path))) } else { error }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_split_where_the_left_side_exists() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("a=b")).unwrap();
        std::fs::write(folder.path().join("x.png"), "").unwrap();
        for (value, from, to) in [
            ("a=b", "a=b", None),
            ("a=b=.", "a=b", Some("")),
            ("a=b=/data//c=d/", "a=b", Some("data/c=d")),
            ("x.png=.", "x.png", Some("x.png")),
            ("x.png=img/", "x.png", Some("img/x.png")),
            ("x.png=img/../y.png", "x.png", Some("y.png")),
        ] {
            let expected = Mapping { from: folder.path().join(from), to: to.map(String::from) };
            assert_eq!(Mapping::parse(&folder.path().join(value)).unwrap(), expected, "{value}");
        }
    }
}

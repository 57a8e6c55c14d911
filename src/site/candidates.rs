//! The files of a project that could be the game's, and what may never be taken without being asked for.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::{Entry, Site, assets};
use crate::support::ui;
use crate::web::address;

/// The search stops here: the tool was run in a folder that is no project's.
const MOST_FILES: usize = 100_000;
/// What tools write.
const OUTPUT_FOLDERS: [&str; 4] = ["target", "node_modules", "dist", "pkg"];

const SOURCE_ENDINGS: &str =
    "rs ts tsx jsx c h cpp py sh bat ps1 nix lock scss sass less tera hbs html htm wasm d rlib";
const PROJECT_FILES: &str = "cargo.toml trunk.toml rustfmt.toml clippy.toml deny.toml netlify.toml book.toml rust-toolchain \
                             rust-toolchain.toml package.json package-lock.json tsconfig.json makefile dockerfile justfile";
const SECRET_ENDINGS: &str = "env pem key p12 pfx jks keystore kdbx gpg asc ppk tfstate";
const SECRET_WORDS: &str =
    "secret credential password passwd apikey api_key api-key private_key id_rsa id_ed25519 service-account";
/// What people keep beside a game's files, and what the files were made from.
const WORKING_ENDINGS: &str =
    "md rst org doc docx odt pdf psd xcf kra blend blend1 ai afdesign aup aup3 flp als zip 7z bak orig tmp log";
const WORKING_NAMES: &str = "notes note todo readme changelog ideas draft drafts private";

/// Why a file is not taken on evidence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reserve {
    Source,
    Secret,
    /// It is taken by its own name, but not as part of a folder.
    WorkingFile,
}

pub fn reserve(name: &str) -> Option<Reserve> {
    let name = name.to_lowercase();
    let (file, ending) = (name.rsplit('/').next().unwrap_or_default(), address::extension(&name));
    let says_secret = SECRET_WORDS.split(' ').any(|word| name.contains(word)) || stem(file) == "token";
    if is_among(SOURCE_ENDINGS, &ending) || is_among(PROJECT_FILES, file) || file.contains(".config.") {
        Some(Reserve::Source)
    } else if is_among(SECRET_ENDINGS, &ending) || (says_secret && !is_media(&name)) {
        Some(Reserve::Secret)
    } else {
        (is_writing(&name) || is_among(WORKING_ENDINGS, &ending) || file.ends_with('~')).then_some(Reserve::WorkingFile)
    }
}

pub fn holds_key(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, b"PRIVATE KEY-----").is_some()
}

/// Whether a file's name says that its author wrote it for people.
pub fn is_writing(name: &str) -> bool {
    !is_media(name) && name.to_lowercase().split('/').any(|part| is_among(WORKING_NAMES, stem(part)))
}

fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|own| own == word)
}

/// The first word of a name.
fn stem(name: &str) -> &str {
    name.split(['.', '-', '_', ' ']).next().unwrap_or_default()
}

/// A picture, a sound, a video or a font.
pub fn is_media(name: &str) -> bool {
    let kind = address::media_type(name);
    ["image/", "audio/", "video/"].iter().any(|start| kind.starts_with(start)) || kind.contains("font")
}

/// The files under the site's folders, each by the path that it would have beside the page. The nearest folder wins.
pub fn list(site: &Site) -> BTreeMap<String, Entry> {
    let mut found = BTreeMap::new();
    let mut roots = vec![&site.folders.root];
    site.folders.others.iter().for_each(|root| roots.extend((!roots.contains(&root)).then_some(root)));
    for root in &roots {
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        let entries = walk.filter_entry(|entry| entry.depth() == 0 || is_searched(entry, &roots)).flatten();
        for (count, entry) in entries.filter(|entry| entry.file_type().is_file()).enumerate() {
            if count == MOST_FILES {
                ui::warn(format_args!(
                    "{} is too large to search whole: name the game's files with --assets",
                    ui::path(root)
                ));
                break;
            }
            let within = entry.path().strip_prefix(root).ok();
            let parts: Option<Vec<_>> = within.into_iter().flatten().map(|part| part.to_str()).collect();
            if let Some(name) = parts.map(|parts| parts.join("/")) {
                found.entry(name.clone()).or_insert_with(|| Entry::on_disk(&name, entry.into_path()));
            }
        }
    }
    found
}

fn is_searched(entry: &DirEntry, roots: &[&std::path::PathBuf]) -> bool {
    let is_output = entry.file_type().is_dir()
        && (OUTPUT_FOLDERS.iter().any(|name| entry.file_name() == *name) || entry.path().join("CACHEDIR.TAG").exists());
    // A link may lead to any file of the user's.
    let stays_inside = |path: &Path| {
        let inside =
            |root: &&std::path::PathBuf| Some(path.strip_prefix(dunce::canonicalize(root).ok()?).ok()?.to_owned());
        roots.iter().filter_map(inside).any(|within| !assets::is_hidden(&within))
    };
    !is_output
        && !assets::is_hidden(Path::new(entry.file_name()))
        && (!entry.path_is_symlink() || dunce::canonicalize(entry.path()).is_ok_and(|real| stays_inside(&real)))
}

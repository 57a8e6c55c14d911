//! What JS bundlers write, and how a site that one of them built is known.
//!
//! Such a site holds wasm-bindgen's glue inside its own scripts, and that glue fits only the module that was generated
//! with it. So the site's module is the game, and not one that is compiled afresh.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{listing, repository};
use crate::web::html::{Document, Element, Syntax};
use crate::web::{address, text};

/// Bundlers write a module beside the page, or as deep as `static/media/`.
const DEEPEST: usize = 3;
const SCRIPT_LIMIT: u64 = 100_000_000;
/// The names of the glue's imports, which no minifier may change.
const MARKS_OF_GLUE: [&str; 2] = ["__wbg_", "__wbindgen_"];
/// A function of the glue's own, whose name a minifier takes away.
const MARK_OF_WHOLE_GLUE: &str = "__wbg_get_imports";

pub const RUN_BUNDLER: &str = "give the project's package.json a `build` script, which this tool runs; or run the bundler yourself, then `stickfight-build pack dist`";

#[derive(Clone, Debug)]
pub struct Bundled {
    /// The one module that its bundles were built with.
    pub module: PathBuf,
    /// The scripts that webpack loads by names which it works out from numbers.
    pub chunks: Vec<PathBuf>,
}

impl Bundled {
    /// `None` if no bundler wrote this page for a wasm-bindgen game.
    pub fn read(page: &Path) -> Option<Self> {
        let folder = std::path::absolute(Path::new(".").join(page.parent()?)).ok()?;
        let files: Vec<_> = listing::list(&folder, &[], Some(DEEPEST)).into_iter().map(|file| file.path).collect();
        let names: BTreeSet<_> = files.iter().map(|path| name(path)).collect();
        let mut modules: Vec<_> = files.iter().filter(|path| is_bundlers_module(name(path), &names)).collect();
        modules.first()?;

        // The page names only its first bundles, and those load the others from beside them.
        let first = first_scripts(page, &folder);
        let is_beside = |path: &&PathBuf| first.iter().any(|(_, bundle)| bundle.parent() == path.parent());
        let scripts = files.iter().filter(|path| address::is_script(name(path))).filter(is_beside);
        let read = |path: &PathBuf| Some((path.clone(), text::read("the script", path, SCRIPT_LIMIT).ok()?));
        let scripts: Vec<_> = scripts.filter_map(read).collect();
        let says = |word: &str| scripts.iter().any(|(_, code)| code.contains(word));

        // Glue that was only given another name is replaced as any other, and fits a fresh module.
        modules.retain(|path| says(stem(name(path))) && (is_hashed(name(path)) || !says(MARK_OF_WHOLE_GLUE)));
        let [module] = modules[..] else { return None };
        let is_chunk = |code: &str| ["webpackChunk", "webpackJsonp"].iter().any(|list| code.contains(list));
        let chunks = scripts.iter().filter(|(_, code)| is_chunk(code)).map(|(path, _)| path.clone()).collect();
        MARKS_OF_GLUE.into_iter().any(says).then(|| Self { module: module.to_owned(), chunks })
    }
}

/// The folder of its host that a built page in `folder` was made to lie in, as `/my-game/`.
pub fn public_url(page: &Path, folder: &Path) -> Option<String> {
    first_scripts(page, folder).into_iter().find(|(mount, _)| !mount.is_empty()).map(|(mount, _)| format!("/{mount}"))
}

/// The scripts and preloads of a built page, each with the part of its address that comes before `folder`.
fn first_scripts(page: &Path, folder: &Path) -> Vec<(String, PathBuf)> {
    let document = Document::parse(&repository::read_page(page).unwrap_or_default(), Syntax::Html).unwrap_or_default();
    let preload = |tag: &'_ Element| tag.get("href").filter(|_| tag.has_word("rel", "modulepreload")).map(String::from);
    let addresses = document.live().filter_map(|tag| tag.script_address().map(String::from).or_else(|| preload(tag)));
    let mounted = |written: String| {
        mounted(&address::path(&written, "")?, folder).filter(|(mount, _)| mount.is_empty() || written.starts_with('/'))
    };
    addresses.filter_map(mounted).collect()
}

/// The file in `folder` that `path` ends with, and the part of the path that comes before it.
fn mounted(path: &str, folder: &Path) -> Option<(String, PathBuf)> {
    let starts = [0].into_iter().chain(path.match_indices('/').map(|(slash, _)| slash + 1));
    starts.map(|at| (path[..at].to_owned(), folder.join(&path[at..]))).find(|(_, file)| file.is_file())
}

/// A bundler gives the module a hash for a name, or starts from the generator's name and leaves no glue under the name
/// that goes with it.
fn is_bundlers_module(name: &str, others: &BTreeSet<&str>) -> bool {
    let glue = name.split_once("_bg").map(|(game, _)| format!("{game}.js"));
    name.ends_with(".wasm") && glue.map_or_else(|| is_hashed(name), |glue| !others.contains(&*glue))
}

/// Vite, Parcel and esbuild add eight characters to the name, and webpack makes one of twenty digits.
fn is_hashed(name: &str) -> bool {
    let last = stem(name).rsplit('.').next().unwrap_or_default();
    let is_digits = last.len() >= 12 && last.chars().all(|digit| digit.is_ascii_hexdigit());
    is_digits || stem(name).rsplit_once("_bg").is_some_and(|(_, added)| added.len() == "-12345678".len())
}

/// webpack puts the ending on as it runs.
fn stem(name: &str) -> &str {
    name.trim_end_matches(".wasm").trim_end_matches(".module")
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Whether a bundler writes `dist/index.html` in the package of `folder`. webpack writes a page only through a plugin;
/// without one, its guide has that very file written by hand.
pub fn writes_index_page(folder: &Path) -> bool {
    const WRITERS: [&str; 7] = [
        "vite",
        "parcel",
        "rsbuild",
        "vue-cli-service",
        "html-webpack-plugin",
        "copy-webpack-plugin",
        "@rollup/plugin-html",
    ];
    let read = |path: &Path| text::read("the file", path, SCRIPT_LIMIT).unwrap_or_default();
    let configs = repository::entries(folder).into_iter().filter(|path| name(path).contains(".config."));
    let manifest = read(&folder.join("package.json"));
    let settings: String = configs.map(|path| read(&path)).chain([manifest.clone()]).collect();
    let builds_elsewhere =
        ["outDir", "distDir", "--dist-dir"].iter().filter_map(|key| settings.split_once(key)).any(|(_, rest)| {
            !rest
                .lines()
                .next()
                .unwrap_or_default()
                .split(|next: char| !next.is_alphanumeric())
                .any(|word| word == "dist")
        });
    let mut words = manifest.split(|next: char| next == '"' || next.is_whitespace());
    words.any(|word| WRITERS.contains(&word)) && !builds_elsewhere
}

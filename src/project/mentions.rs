//! The modules that a page names: itself, through its scripts, or in its frames.
//!
//! Scripts are read for their quoted words and not parsed, since they may be TypeScript, or a template.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::npm;
use super::repository::{self, HtmlFile};
use crate::support::files;
use crate::web::html::{Document, Syntax};
use crate::web::{address, text};

const MOST_SCRIPTS: usize = 40;
const SCRIPT_LIMIT: u64 = 2_000_000;
const SCRIPT_ENDINGS: [&str; 6] = [".js", ".mjs", ".ts", ".jsx", ".tsx", "/index.js"];
/// Where bundlers and their templates start, from the folder of `package.json`.
const ENTRIES: [&str; 6] = ["index", "bootstrap", "js/index", "src/index", "src/main", "main"];
const BUNDLERS: [&str; 5] = ["webpack", "rspack", "rollup", "vite", "esbuild"];
/// Where projects with no `package.json` near their page keep such a script.
const ENTRY_FOLDERS: [&str; 5] = ["", "js", "src", "www", "web"];
const ENTRY_NAMES: [&str; 4] = ["bootstrap.js", "index.js", "main.js", "app.js"];

#[derive(Clone)]
pub struct Mention {
    /// By its [`plain`] name. It is empty where only wasm-pack's folder is named.
    pub module: String,
    pub written: String,
    /// The script that says so, where the page itself does not.
    pub script: Option<PathBuf>,
    is_import: bool,
}

#[derive(Clone, Default)]
pub struct Mentions {
    pub list: Vec<Mention>,
    /// The script that a bundler would start from, where that imports a module and no tag of the page leads to it.
    pub entry: Option<PathBuf>,
    /// The text of all the scripts that were read.
    pub code: String,
    /// The ids of the page's elements.
    pub ids: Vec<String>,
    /// Whether one of its tags names a script that does not exist.
    lacks_script: bool,
    /// Whether it leads to a file that no browser runs as a script.
    has_source: bool,
    /// The packages that it imports, unless it has an import map.
    packages: BTreeSet<String>,
}

/// One spelling for a name that cargo, wasm-bindgen and npm each write in their own way.
pub fn plain(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

impl Mentions {
    /// `names` are those of the modules that are known, in their plain spelling.
    pub fn of(page: &HtmlFile, names: &[String]) -> Self {
        let mut scanner = Scanner::new(&page.path, names);
        scanner.page(page);
        // A bundler writes the tag for its entry, or the file that the tag names.
        let package = package_of(&page.path).filter(|_| repository::is_index(&page.path));
        scanner.found.with_entry(&page.path, names, package.map(bundler_entries).unwrap_or_default())
    }

    /// For the page that was chosen, the entry is also looked for in the usual places under the project's `folders`.
    pub fn with_usual_entry(self, page: &Path, names: &[String], folders: &[PathBuf]) -> Self {
        let mut candidates = vec![page.with_file_name("index.js")];
        if self.lacks_script {
            let near = page.ancestors().skip(1).take(2).enumerate();
            let near = near.filter(|(steps, up)| *steps == 0 || folders.iter().any(|folder| up.starts_with(folder)));
            let roots = near.map(|(_, up)| up).chain(folders.iter().map(PathBuf::as_path));
            let folders = roots.flat_map(|root| ENTRY_FOLDERS.map(|folder| root.join(folder)));
            candidates = folders.flat_map(|folder| ENTRY_NAMES.map(|name| folder.join(name))).collect();
        }
        self.with_entry(page, names, candidates)
    }

    /// If the page names no module, takes the first of the scripts that imports one.
    fn with_entry(self, page: &Path, names: &[String], candidates: Vec<PathBuf>) -> Self {
        let scan = |entry: PathBuf| {
            let mut scanner = Scanner::new(page, names);
            scanner.follow(&entry);
            let Self { list, code, has_source, packages, .. } = scanner.found;
            list.iter().any(|mention| mention.is_import).then(|| Self {
                list,
                code,
                has_source,
                packages,
                entry: Some(entry),
                ..self.clone()
            })
        };
        candidates.into_iter().filter(|_| self.list.is_empty()).find_map(scan).unwrap_or(self)
    }

    /// Whether the page cannot be linked as it stands. `is_installed` knows the packages that come from npm.
    pub fn needs_bundler(&self, is_installed: impl Fn(&str) -> bool) -> bool {
        self.has_source || self.list.is_empty() || self.packages.iter().any(|name| is_installed(name))
    }

    pub fn name(&self, module: &str) -> bool {
        self.list.iter().any(|mention| mention.module == plain(module))
    }

    /// Whether a module's name ends in a hash, which only a program writes.
    pub fn are_hashed(&self) -> bool {
        let mut hashes = self.list.iter().filter_map(|mention| mention.module.rsplit('_').next());
        hashes.any(|hash| hash.len() >= 12 && hash.chars().all(|digit| digit.is_ascii_hexdigit()))
    }
}

fn package_of(page: &Path) -> Option<&Path> {
    page.ancestors().skip(1).take(2).find(|up| up.join("package.json").is_file())
}

struct Scanner<'a> {
    /// The page's.
    folder: PathBuf,
    names: &'a [String],
    /// The npm packages that are wasm-pack's output.
    linked: Vec<String>,
    read: BTreeSet<PathBuf>,
    /// Whether the word at hand is what an import names.
    is_import: bool,
    found: Mentions,
}

impl<'a> Scanner<'a> {
    fn new(page: &Path, names: &'a [String]) -> Self {
        let linked = package_of(page).map(npm::linked_games).unwrap_or_default();
        let (read, is_import, found) = Default::default();
        Self { folder: page.with_file_name(""), names, linked, read, is_import, found }
    }

    fn page(&mut self, page: &HtmlFile) {
        let Ok(document) = Document::parse(&page.text, Syntax::Html) else { return };
        self.read.insert(files::real_path(&page.path));
        let starts_glue = document.live().any(|tag| tag.name == "script" && tag.text.contains("wasm_bindgen("));
        for element in document.live() {
            self.found.ids.extend(element.get("id").map(String::from));
            let source = element.get("src").and_then(|source| address::path(source, ""));
            let source = source.map(|path| self.folder.join(path));
            if element.name == "script" {
                self.found.lacks_script |= source.is_some_and(|path| !path.exists());
                element.script_address().into_iter().for_each(|address| self.word(address, starts_glue, None));
                self.script(&element.text, None);
            } else if let Some(frame) = source.filter(|_| element.name == "iframe").and_then(HtmlFile::read)
                && !self.read.contains(&files::real_path(&frame.path))
            {
                let outer = std::mem::replace(&mut self.folder, frame.path.with_file_name(""));
                self.page(&frame);
                self.folder = outer;
            }
            let handlers = element.attributes.iter().filter(|attribute| attribute.name.starts_with("on"));
            handlers.for_each(|handler| self.script(&handler.value, None));
        }
        if document.live().any(|tag| tag.name == "script" && tag.media_type() == "importmap") {
            self.found.packages.clear();
        }
    }

    fn script(&mut self, code: &str, path: Option<&Path>) {
        self.found.code.extend([code, "\n"]);
        let calls_init = code.contains("init(");
        for (before, word) in quoted_words(code) {
            let before = before.trim_end().trim_end_matches('(');
            let is_import = ["from", "import", "require"].iter().any(|keyword| before.ends_with(keyword));
            self.is_import = is_import;
            if is_import && !before.ends_with("require") && !word.starts_with(['.', '/']) {
                self.found.packages.insert(npm::package_name(word).to_owned());
            } else if is_import && word.starts_with(['.', '/']) {
                let ending = address::extension(without_query(word));
                let is_asset = address::has_file_type(word) || ["svelte", "vue", "scss"].contains(&&*ending);
                self.found.has_source |= is_asset && !["js", "mjs", "json", "wasm"].contains(&&*ending);
            }
            let package = word.split('/').nth(usize::from(word.starts_with('@'))).unwrap_or_default();
            if is_import && self.names.contains(&plain(package)) {
                self.mention(package, word, path);
            } else if is_import && self.linked.iter().any(|name| word.starts_with(name.as_str())) {
                self.mention("", word, path);
            } else if is_import || [".wasm", ".js"].iter().any(|ending| without_query(word).ends_with(ending)) {
                self.word(word, is_import && calls_init, path);
            }
        }
    }

    /// `may_be_glue`: the code around it uses it as wasm-bindgen's glue is used.
    fn word(&mut self, written: &str, may_be_glue: bool, script: Option<&Path>) {
        let address = without_query(written);
        if address.contains("//") && !address.starts_with('.') {
            return;
        }
        let name = address.rsplit('/').next().unwrap_or_default();
        let stem = name.trim_end_matches(".wasm").trim_end_matches(".js").trim_end_matches("_bg");
        if name.ends_with(".wasm") {
            if !stem.is_empty() {
                // What a script works out, as in `${name}.wasm`, could be any name.
                self.mention(if stem.contains('{') { "" } else { stem }, written, script);
            }
            return;
        }
        let is_own = self.names.contains(&plain(stem));
        if address.split('/').any(|part| part == "pkg") {
            return self.mention(if stem == "pkg" { "" } else { stem }, written, script);
        }
        let beside = script.and_then(Path::parent).filter(|_| !address.starts_with('/'));
        let mut folders = beside.into_iter().map(Path::to_owned).chain([self.folder.clone()]);
        let file = folders.find_map(|folder| script_at(&folder.join(address.trim_start_matches('/'))));
        match file {
            // An older build's glue may spell no name of its module.
            Some(_) if is_own && may_be_glue => self.mention(stem, written, script),
            Some(path) => self.follow(&path),
            None if is_own || (may_be_glue && name.ends_with(".js")) => self.mention(stem, written, script),
            None => {}
        }
    }

    fn follow(&mut self, path: &Path) {
        if self.read.len() == MOST_SCRIPTS || !self.read.insert(path.to_owned()) {
            return;
        }
        let code = text::read("the script", path, SCRIPT_LIMIT).unwrap_or_default();
        self.found.has_source |= !address::is_script(&path.to_string_lossy()) || code.contains("import.meta.glob");
        self.script(&code, Some(path));
    }

    fn mention(&mut self, name: &str, written: &str, script: Option<&Path>) {
        let (module, written, script) = (plain(name), written.to_owned(), script.map(Path::to_owned));
        self.found.list.push(Mention { module, written, script, is_import: self.is_import });
    }
}

/// Each run with no space between two quotes, and what stands before it. Lines of comment are left out.
pub fn quoted_words(code: &str) -> impl Iterator<Item = (&str, &str)> {
    code.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| {
        let pieces = line.split(['"', '\'', '`']);
        let pairs = pieces.clone().zip(pieces.skip(1));
        pairs.filter(|(_, word)| (1..200).contains(&word.len()) && !word.contains(char::is_whitespace))
    })
}

fn without_query(address: &str) -> &str {
    address.split(['?', '#']).next().unwrap_or_default()
}

/// The script at a path, to which a bundler may have to add the ending.
fn script_at(path: &Path) -> Option<PathBuf> {
    let spellings = [""].into_iter().chain(SCRIPT_ENDINGS).map(|ending| format!("{}{ending}", path.display()));
    let mut scripts = spellings.filter(|name| SCRIPT_ENDINGS.iter().any(|ending| name.ends_with(ending)));
    scripts.find(|name| Path::new(name).is_file()).map(|name| files::real_path(Path::new(&name)))
}

/// The scripts that a bundler's configuration names, then the usual ones.
fn bundler_entries(package: &Path) -> Vec<PathBuf> {
    let is_config = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        BUNDLERS.iter().any(|bundler| name.starts_with(&format!("{bundler}.")))
    };
    let configs = repository::entries(package).into_iter().filter(is_config);
    let code: String = configs.filter_map(|path| text::read("the script", &path, SCRIPT_LIMIT).ok()).collect();
    let named = quoted_words(&code).map(|(_, word)| word).filter(|word| word.starts_with("./"));
    named.chain(ENTRIES).filter_map(|name| script_at(&package.join(name))).collect()
}

//! The modules that a page names, itself or through its scripts.
//!
//! Scripts are read for their quoted words and not parsed, since they may be TypeScript, or a template.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::plan::repository::{self, Page};
use crate::site::npm;
use crate::support::files;
use crate::web::html::{Document, Syntax};
use crate::web::text;

const MOST_SCRIPTS: usize = 40;
const SCRIPT_LIMIT: u64 = 2_000_000;
const SCRIPT_ENDINGS: [&str; 6] = [".js", ".mjs", ".ts", ".jsx", ".tsx", "/index.js"];
/// Where bundlers and their templates start, from the folder of `package.json`.
const ENTRIES: [&str; 6] = ["index", "bootstrap", "js/index", "src/index", "src/main", "main"];
const BUNDLERS: [&str; 5] = ["webpack", "rspack", "rollup", "vite", "esbuild"];

pub struct Mention {
    /// By its [`plain`] name. It is empty where only wasm-pack's folder is named.
    pub module: String,
    pub written: String,
    /// The script that says so, where the page itself does not.
    pub script: Option<PathBuf>,
    /// The bundler's entry that led there.
    pub entry: Option<PathBuf>,
}

#[derive(Default)]
pub struct Evidence {
    pub mentions: Vec<Mention>,
    /// Whether a module's name ends in a hash, which only a program writes.
    pub is_output: bool,
}

/// One spelling for a name that cargo, wasm-bindgen and npm each write in their own way.
pub fn plain(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

impl Evidence {
    /// `own_names` are the game's, in their plain spelling.
    pub fn gather(page: &Page, own_names: &[String]) -> Self {
        let (Ok(document), Some(folder)) = (Document::parse(&page.text, Syntax::Html), page.path.parent()) else {
            return Self::default();
        };
        let package = folder.ancestors().take(2).find(|up| up.join("package.json").is_file());
        let linked = package.map(npm::linked_games).unwrap_or_default();
        let mut reader = Reader { folder, own_names, linked, entry: None, read: BTreeSet::new(), mentions: Vec::new() };

        let scripts: Vec<_> = document.live().filter(|element| element.name == "script").collect();
        let starts_glue = scripts.iter().any(|script| script.text.contains("wasm_bindgen("));
        for script in scripts {
            script.script_address().into_iter().for_each(|address| reader.word(address, starts_glue, None));
            reader.script(&script.text, None);
        }
        for (_, code) in document
            .live()
            .flat_map(|element| &element.attributes)
            .filter_map(|own| Some((own.name.strip_prefix("on")?, &own.value)))
        {
            reader.script(code, None);
        }
        // A bundler writes the tag for its entry, or the file that the tag names.
        let entries = package.filter(|_| repository::is_index(&page.path)).map(bundler_entries).unwrap_or_default();
        for entry in entries {
            if reader.mentions.is_empty() {
                reader.entry = Some(entry.clone());
                reader.follow(&entry);
            }
        }
        let is_hashed = |mention: &Mention| {
            let hash = mention.module.rsplit('_').next().unwrap_or_default();
            hash.len() >= 12 && hash.chars().all(|digit| digit.is_ascii_hexdigit())
        };
        Self { is_output: reader.mentions.iter().any(is_hashed), mentions: reader.mentions }
    }
}

struct Reader<'a> {
    /// The page's.
    folder: &'a Path,
    own_names: &'a [String],
    /// The npm packages that are wasm-pack's output.
    linked: Vec<String>,
    entry: Option<PathBuf>,
    read: BTreeSet<PathBuf>,
    mentions: Vec<Mention>,
}

impl Reader<'_> {
    fn script(&mut self, code: &str, path: Option<&Path>) {
        let calls_init = code.contains("init(");
        for (before, word) in quoted_words(code) {
            let before = before.trim_end().trim_end_matches('(');
            let is_import = ["from", "import", "require"].iter().any(|keyword| before.ends_with(keyword));
            let package = word.split('/').nth(usize::from(word.starts_with('@'))).unwrap_or_default();
            if is_import && self.own_names.contains(&plain(package)) {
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
        let is_own = self.own_names.contains(&plain(stem));
        if address.split('/').any(|part| part == "pkg") {
            return self.mention(if stem == "pkg" { "" } else { stem }, written, script);
        }
        let beside = script.and_then(Path::parent).filter(|_| !address.starts_with('/'));
        let mut folders = beside.into_iter().chain([self.folder]);
        match folders.find_map(|folder| script_at(&folder.join(address.trim_start_matches('/')))) {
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
        self.script(&code, Some(path));
    }

    fn mention(&mut self, name: &str, written: &str, script: Option<&Path>) {
        let (script, entry) = (script.map(Path::to_owned), self.entry.clone());
        self.mentions.push(Mention { module: plain(name), written: written.to_owned(), script, entry });
    }
}

/// Each run with no space between two quotes, and what stands before it. Lines of comment are left out.
fn quoted_words(code: &str) -> impl Iterator<Item = (&str, &str)> {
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

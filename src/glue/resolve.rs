//! Finds what a script imports: a file of the user's, one of our templates, or wasm-bindgen's output.

use std::collections::BTreeMap;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use serde::Deserialize;

use super::Host;
use super::wasm_bindgen::{self, WasmBindgen};
use crate::plan::Crate;
use crate::site::{self, Entry, FILE_LIMIT, GLUE, Page, Site};
use crate::support::error::{Error, Result};
use crate::support::{built_in, ui};
use crate::web::address::{self, HOLE};
use crate::web::js::{self, Author, Kind, Request, Resolve, Source};
use crate::web::text;

/// Starts the names by which generated code imports our own modules, from `templates/`.
const SCHEME: &str = "stickfight:";
/// The folder that they seem to lie in.
const TEMPLATE_FOLDER: &str = "<stickfight>";

pub(super) const RUN_BUNDLER: &str = "run the project's bundler, then pack the page that it writes, as with `--template dist/index.html --out game.html`";

/// Tells which of the user's names stand for the glue.
#[derive(Clone, Copy)]
pub(super) enum Naming<'a> {
    Of(&'a dyn Host),
    Unbuilt(&'a Unbuilt),
}

/// What is known of a game's glue before it is compiled.
pub struct Unbuilt {
    /// The stem of its module's file.
    module_name: String,
    /// miniquad's plugins may have any name.
    may_use_miniquad: bool,
}

impl Unbuilt {
    pub fn of(game: &Crate) -> Self {
        let [manifest, lock] =
            [game.manifest.clone(), game.root.join("Cargo.lock")].map(|path| std::fs::read_to_string(path).ok());
        let says = |file: &Option<String>, word: &str| file.as_ref().is_some_and(|text| text.contains(word));
        let is_known = lock.is_some() || game.uses_kit || game.is_bevy || says(&manifest, "wasm-bindgen");
        Self {
            module_name: game.module_name.clone(),
            may_use_miniquad: !is_known || says(&manifest, "quad") || says(&lock, "quad"),
        }
    }
}

impl<'a> Naming<'a> {
    pub fn stands_for(self, address: &str, text: Option<&str>) -> bool {
        match (self, text) {
            (Self::Of(host), _) => host.stands_for(address, text),
            (Self::Unbuilt(_), Some(text)) => wasm_bindgen::is_glue(text) || super::miniquad::is_runtime(text),
            (Self::Unbuilt(game), None) => game.may_use_miniquad || wasm_bindgen::is_named(address, &game.module_name),
        }
    }

    pub fn bindings(self) -> Option<&'a WasmBindgen> {
        if let Self::Of(host) = self { host.bindings() } else { None }
    }

    /// Whether the game may be one that its author builds with a bundler.
    pub fn is_bundled(self) -> bool {
        self.bindings().is_some() || matches!(self, Self::Unbuilt(_))
    }
}

#[derive(Default, Deserialize)]
pub(super) struct ImportMap {
    #[serde(default)]
    imports: BTreeMap<String, String>,
    #[serde(default)]
    scopes: BTreeMap<String, BTreeMap<String, String>>,
}

impl ImportMap {
    pub fn of(page: &Page, site: &Site) -> Result<Self> {
        let mut whole = Self::default();
        for element in
            page.document.live().filter(|element| element.name == "script" && element.media_type() == "importmap")
        {
            let unreadable =
                |cause| page.place(element.tag.start, Error::input(format!("could not read the import map: {cause}")));
            let mut map: Self = serde_json::from_str(&element.text).map_err(unreadable)?;
            map.imports.append(&mut whole.imports);
            whole.imports = map.imports;
            let scopes = map
                .scopes
                .into_iter()
                .filter_map(|(scope, imports)| Some((address::path(&scope, &site.base)?, imports)));
            whole.scopes.extend(scopes);
        }
        Ok(whole)
    }

    /// The address for a specifier in the script at `importer`: by the whole specifier, or by its longest prefix that
    /// ends in `/`.
    pub fn get(&self, specifier: &str, importer: &str) -> Option<String> {
        let scoped =
            self.scopes.iter().rev().filter(|(scope, _)| importer.starts_with(*scope)).map(|(_, imports)| imports);
        scoped.chain([&self.imports]).flat_map(|imports| imports.iter().rev()).find_map(|(key, address)| {
            let rest = specifier.strip_prefix(key.as_str()).filter(|rest| rest.is_empty() || key.ends_with('/'))?;
            Some(format!("{address}{rest}"))
        })
    }
}

/// What the user's scripts take of wasm-bindgen's glue.
#[derive(Clone, Copy, Default)]
pub(super) struct GlueUses {
    pub glue: bool,
    pub init: bool,
    pub namespace: bool,
    /// The script that stands for Trunk's starts it.
    pub by_trunk: bool,
}

pub(super) struct Resolver<'a> {
    site: &'a Site,
    import_map: &'a ImportMap,
    naming: Naming<'a>,
    /// The folder that `import.meta.url` is given from.
    pub home: String,
    /// Whether importing the glue starts the game, as it does under a bundler.
    pub starts_on_import: bool,
    pub uses: GlueUses,
}

/// `path` is the one that it was asked for by. `encoding` is the one that a classic script takes from its page or its tag.
pub(super) fn read_entry(entry: &Entry, path: &str, kind: Kind, encoding: Option<&'static Encoding>) -> Result<Source> {
    let encoding = if kind == Kind::Module { Some(UTF_8) } else { encoding };
    let text = text::decode(&entry.read("the script", FILE_LIMIT)?, encoding).into_owned();
    Ok(Source { path: entry.path.clone(), address: path.to_owned(), text, kind, author: Author::User })
}

impl<'a> Resolver<'a> {
    pub fn new(site: &'a Site, import_map: &'a ImportMap, naming: Naming<'a>) -> Self {
        Self { site, import_map, naming, home: site.base.clone(), starts_on_import: false, uses: GlueUses::default() }
    }

    /// What glue imports of other glue.
    fn ours(&self, importer: &Source, specifier: &str) -> Option<Source> {
        let beside = || Some(site::tidy(&importer.path.parent()?.join(specifier)));
        let path = specifier.strip_prefix(SCHEME).map(|name| Path::new(TEMPLATE_FOLDER).join(name)).or_else(beside)?;
        match path.strip_prefix(TEMPLATE_FOLDER) {
            _ if specifier == GLUE => self.naming.bindings().map(|bindings| bindings.glue.clone()),
            Ok(name) => {
                let (_, text) = built_in::under("templates").find(|(own, _)| Path::new(own) == name)?;
                Some(Source::glue(&path, Kind::Module, text))
            }
            // miniquad's start puts its own imports in this one's place.
            _ if specifier == "env" && self.import_map.get(specifier, "").is_none() => {
                Some(Source::glue("env", Kind::Module, ""))
            }
            _ => self.naming.bindings()?.snippet(&path),
        }
    }

    fn glue(&mut self, request: &Request) -> Source {
        self.uses.glue = true;
        self.uses.init |= request.names.iter().any(|name| wasm_bindgen::STARTERS.contains(&name.as_str()));
        self.uses.namespace |= request.names.is_empty();
        match self.naming.bindings() {
            Some(bindings) if !self.starts_on_import => bindings.glue.clone(),
            Some(_) => {
                let text =
                    format!("import init from '{GLUE}'; export * from '{GLUE}'; export default init; await init();");
                Source::glue("the started glue", Kind::Module, text)
            }
            None => js::stand_in("", "{}", &request.names),
        }
    }

    fn find(&mut self, importer: &Source, request: &Request) -> Result<Option<Source>> {
        let mapped = self.import_map.get(&request.specifier, &importer.address);
        let address = mapped.as_deref().unwrap_or(&request.specifier);
        let base = &self.site.base;
        let folders = match importer.author {
            _ if mapped.is_some() => vec![base.clone()],
            // A `raw_module` is named from where the glue would have been written.
            Author::Glue => vec![format!("{base}pkg/"), base.clone()],
            _ => vec![address::folder(&importer.address).to_owned()],
        };
        let may_be_glue = self.naming.is_bundled() && importer.author != Author::Glue;
        if address == GLUE {
            self.uses.by_trunk = true;
            // Any other glue starts the game itself.
            let idle = || Source::glue("no glue", Kind::Module, "export default async function init() {}");
            return Ok(Some(self.naming.bindings().map_or_else(idle, |bindings| bindings.glue.clone())));
        }
        let paths: Vec<_> = folders.iter().filter_map(|folder| address::path(address, folder)).collect();
        let Some(named) = paths.first() else {
            let import = format!("await import({})", js::quote(address));
            let is_left = request.call.is_some() && mapped.is_none();
            return Ok((!is_left).then(|| js::stand_in("", &import, &request.names)));
        };
        // Bundlers let an import leave out the ending.
        let spellings = paths
            .iter()
            .flat_map(|path| [path.clone(), format!("{path}.js"), format!("{}/index.js", path.trim_end_matches('/'))]);
        let is_bare = !address.starts_with(['.', '/']);
        let found = spellings.filter(|_| !is_bare).find_map(|path| Some((self.site.find(&path)?, path)));

        let name = address::file_name(address);
        let is_wasm = name.ends_with(".wasm") || name.ends_with("_bg");
        let source = found
            .filter(|_| !is_wasm)
            .map(|(entry, path)| read_entry(&entry, &path, Kind::Module, None))
            .transpose()?;
        if may_be_glue && name.trim_end_matches(".wasm").ends_with("_bg") {
            self.uses.glue = true;
            let preamble = self.naming.bindings().map(|_| format!("import init from '{GLUE}';")).unwrap_or_default();
            return Ok(Some(js::stand_in(&preamble, "await init()", &request.names)));
        }
        // Whatever `--out-name` was, a missing file whose default export is called `init` is the glue.
        let is_init = || importer.text[..request.offset].rsplit("import").next().is_some_and(names_init);
        let is_glue = match (&source, self.naming) {
            (Some(source), _) => wasm_bindgen::is_glue(&source.text),
            (None, Naming::Unbuilt(game)) if wasm_bindgen::is_named(address, &game.module_name) => true,
            (None, naming) => {
                is_init()
                    || naming.bindings().is_some_and(|glue| glue.stands_for(address, None))
                    || (is_bare && is_local_package(importer, address))
            }
        };
        match source {
            _ if may_be_glue && is_glue => Ok(Some(self.glue(request))),
            Some(source) => as_module(source).map(Some),
            None if is_wasm => {
                Err(Error::input(format!("only a bundler can import `{address}`")).help("fetch it instead"))
            }
            None if is_bare => Err(Error::input(format!("`{address}` names a package, not a file"))
                .help(format!("name its file in an import map in the page, or {RUN_BUNDLER}"))),
            None => {
                Err(Error::missing_file(format!("there is no file {} to import", ui::path(&self.site.place(named)))))
            }
        }
    }
}

/// Whether a `package.json` near the importer takes the package from wasm-pack's output.
fn is_local_package(importer: &Source, specifier: &str) -> bool {
    let folders = importer.path.ancestors().skip(1).take(3);
    folders.flat_map(site::npm::linked_games).any(|name| name == specifier)
}

fn names_init(clause: &str) -> bool {
    clause.split([',', ' ', '\n', '\r', '\t']).find(|word| !word.is_empty()) == Some("init")
}

fn as_module(source: Source) -> Result<Source> {
    match address::extension(&source.address).as_str() {
        "json" => Ok(Source { text: format!("export default JSON.parse({});", js::quote(&source.text)), ..source }),
        "css" | "scss" | "ts" => Err(needs_bundler(&source)),
        _ => unless_for_bundler(source),
    }
}

/// A browser runs a file of any name, so one that is not called JS is a bundler's only if it is no JS.
pub(super) fn unless_for_bundler(source: Source) -> Result<Source> {
    let is_js = address::is_script(&source.address) || source.clone().of_either_kind().is_ok();
    if is_js { Ok(source) } else { Err(needs_bundler(&source)) }
}

fn needs_bundler(source: &Source) -> Error {
    let kind = match address::extension(&source.address).as_str() {
        "ts" | "mts" | "tsx" => "TypeScript",
        "jsx" => "JSX",
        "css" | "scss" => "a style sheet",
        _ => "not JS",
    };
    Error::input(format!("{} is {kind}, which only a bundler can make a script of", ui::path(&source.path)))
        .help(RUN_BUNDLER)
}

impl Resolve for Resolver<'_> {
    fn resolve(&mut self, importer: &Source, request: &Request) -> Result<Option<Source>> {
        if let Some(source) = self.ours(importer, &request.specifier).filter(|_| importer.author == Author::Glue) {
            return Ok(Some(source));
        }
        self.find(importer, request).map_err(|error| importer.place(request.offset, error))
    }

    fn specifiers(&self, importer: &Source, pattern: &str) -> Vec<String> {
        let (folder, name) = pattern.split_at(address::folder(pattern).len());
        let is_listable = importer.author != Author::Glue && folder.starts_with(['.', '/']) && !folder.contains(HOLE);
        let Some(path) = address::path(folder, address::folder(&importer.address)).filter(|_| is_listable) else {
            return Vec::new();
        };
        let listing = std::fs::read_dir(self.site.place(&path)).into_iter().flatten().flatten();
        let mut names: Vec<_> = listing.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|own| address::fits(name, own) && !own.starts_with('.') && address::is_script(own));
        names.retain(|own| !self.site.ignores(&self.site.place(&format!("{path}{own}"))));
        names.sort();
        names.into_iter().map(|name| format!("{folder}{name}")).collect()
    }

    fn address(&self, source: &Source) -> String {
        // No path of the builder's may reach the page.
        let climb = "../".repeat(address::within_root(&self.home).matches('/').count());
        if source.author == Author::User {
            climb + &address::encode(address::within_root(&source.address))
        } else {
            String::new()
        }
    }
}

//! Follows a page's scripts: from its tags, through their imports, to those that they load as they run.
//!
//! Each load is offered to the engines first. What none of them claims is a file of the user's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};

use super::asset::Asset;
use super::folders::Folders;
use super::import_map::ImportMap;
use super::modules::{self, ModuleName};
use super::page::Page;
use super::scripts::{Body, Destination, Script, Scripts, Tag, Turn};
use crate::engines::{Claim, GlueFile, Hosted, OWN_FOLDER, Role, ScriptLoad, Way};
use crate::project::{Contents, GAME_GLUE, RUN_BUNDLER};
use crate::settings::{Exceptions, Waiver};
use crate::support::error::{Doing, Error, Result};
use crate::support::{files, ui};
use crate::web::address::{self, HOLE};
use crate::web::html::Element;
use crate::web::js::{self, Author, Kind, Request, Source, Survey, TEMPLATE_SCHEME};
use crate::web::loads::{Holder, Load, Reader, Target, Use, Via};
use crate::web::text;

/// What bundlers call their output.
const BUNDLE_NAMES: [&str; 6] = ["index.js", "bundle.js", "main.js", "app.js", "bootstrap.js", "index.bundle.js"];
/// How every module begins, in base64.
const INLINED_MODULE: &str = "AGFzbQE";

pub struct Crawl<'a> {
    page: &'a Page,
    folders: &'a Folders,
    contents: &'a Contents,
    exceptions: &'a Exceptions,
    modules: &'a [Hosted],
    pub scripts: Scripts,
    /// For each module, the loads that its engine supplies.
    pub claims: Vec<Vec<ScriptLoad>>,
    /// Loads that may be of the game's glue under another name.
    doubtful: Vec<Wanted>,
    /// Whether an import or a worker names that glue by its own.
    is_game_named: bool,
    /// The names that a script is seen to load as code while the page runs.
    pub asked: BTreeMap<String, Way>,
    pub module_names: Vec<ModuleName>,
    /// The strings that may name files, and have not been gathered from yet.
    pub unheard: Vec<Strings>,
}

pub struct Strings {
    pub list: Vec<String>,
    /// The script that holds them, and its folder in the site.
    pub script: PathBuf,
    pub folder: String,
}

/// A load, with the project's file for it.
struct Wanted {
    load: ScriptLoad,
    source: Option<Source>,
    /// The file and the line that ask.
    place: (PathBuf, usize),
}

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

impl<'a> Crawl<'a> {
    /// Follows the page's tags.
    pub fn new(
        page: &'a Page,
        folders: &'a Folders,
        contents: &'a Contents,
        exceptions: &'a Exceptions,
        modules: &'a [Hosted],
    ) -> Result<Self> {
        let (import_map, handlers) = (ImportMap::of(page, &folders.base)?, handlers(page));
        let scripts = Scripts { import_map, survey: handlers.clone(), handlers, ..Scripts::default() };
        let page_as_script = Source::glue(page.path.clone().unwrap_or_default(), Kind::Classic, "");
        let module_names = ModuleName::all_in(&page_as_script, &scripts.handlers, folders);
        let (claims, (doubtful, is_game_named, asked, unheard)) = (vec![Vec::new(); modules.len()], Default::default());
        let mut crawl = Self {
            page,
            folders,
            contents,
            exceptions,
            modules,
            scripts,
            claims,
            doubtful,
            is_game_named,
            asked,
            module_names,
            unheard,
        };
        for (index, element) in page.document.elements.iter().enumerate().filter(|(_, element)| !element.is_inert()) {
            element.script_kind().iter().try_for_each(|kind| crawl.tag(index, element, *kind))?;
        }
        for (path, kind) in &contents.workers {
            let source = folders.look_up(path).map(|file| read(&file, path, *kind, Some(UTF_8))).transpose()?;
            let way = if *kind == Kind::Module { Way::Import } else { Way::Worker };
            crawl.scripts.loaded_later.insert(path.clone());
            crawl.want(Wanted { load: load(path, path, way, source.as_ref()), source, place: Default::default() })?;
        }
        Ok(crawl)
    }

    fn tag(&mut self, index: usize, element: &Element, kind: Kind) -> Result<()> {
        let Self { page, folders, exceptions, .. } = *self;
        let place = (page.path.clone().unwrap_or_default(), text::line(&page.html, element.tag.start));
        let is_its_address = |load: &&Load| {
            matches!(load.slot.as_ref().map(|slot| slot.holder), Some(Holder::Attribute { element, .. }) if element == index)
                && load.usage == Use::Script
        };
        let (written, target) =
            (element.script_address(), page.loads.iter().find(is_its_address).map(|load| &load.target));
        let (mut kind, mut wanted) = (kind, None);
        let way = if kind == Kind::Module { Way::Import } else { Way::Tag };
        let body = match (written, target, written.and_then(|written| folders.path(written, &folders.base))) {
            _ if kind == Kind::Classic && element.get("nomodule").is_some() => Body::Nothing,
            (None, ..) => {
                let author = Author::Inline(text::line(&page.html, element.content.start) - 1);
                let (path, address, text) = (place.0.clone(), folders.base.clone(), element.text.clone());
                Body::Inline(self.follow(Source { path, address, text, kind, author })?)
            }
            (Some(written), Some(Target::Local(_)), Some(path)) if !exceptions.allows_file(&path) => {
                let own = element.get("charset").and_then(|label| Encoding::for_label(label.as_bytes()));
                let source =
                    folders.find(&path).map(|file| read(&file, &path, kind, own.or(page.encoding))).transpose();
                let source = source.map_err(|error| error.at(&place.0, place.1))?;
                wanted = Some(Wanted { load: load(written, &path, way, source.as_ref()), source, place });
                Body::File(path)
            }
            (Some(written), Some(Target::Outside(..)), _) if let Some(load) = self.hosted_glue(written, way) => {
                Body::File(wanted.insert(Wanted { load, source: None, place }).load.path.clone())
            }
            (_, Some(Target::Outside(_, Some(url))), _) if exceptions.drops_host(url) => Body::Nothing,
            (Some(written), ..) if written.trim().is_empty() => Body::Nothing,
            _ => Body::Outside,
        };
        // A bundler's output takes the name of its source, which may be a module whatever the tag says.
        if let Some(Wanted { source: Some(source), load, .. }) = &mut wanted
            && kind == Kind::Classic
            && self.owner(load).is_none()
            && let Ok(either) = source.clone().of_either_kind()
        {
            (kind, source.kind) = (either.kind, either.kind);
        }
        let is_async = written.is_some() && element.get("async").is_some();
        let waits = kind == Kind::Module || is_async || (written.is_some() && element.get("defer").is_some());
        // One that is `async` starts where it stands, and nothing waits for it.
        let turn = if waits && !(is_async && matches!(body, Body::Outside)) { Turn::Deferred } else { Turn::Blocking };
        self.scripts.tags.push(Tag { element: Some(index), turn, kind, body });
        wanted.map_or(Ok(()), |wanted| self.want(wanted))
    }

    /// A load of an engine's script from another host, as one from beside the page.
    fn hosted_glue(&self, written: &str, way: Way) -> Option<ScriptLoad> {
        let path = format!("{}{}", self.folders.base, address::file_name(written));
        Some(load(written, &path, way, None)).filter(|load| self.owner(load).is_some())
    }

    /// Adds a script that no tag names: the user's `--script`, or what a bundler would start from.
    pub fn add_unnamed(&mut self, script: &Source) -> Result<()> {
        let path = self.folders.address_of(&script.path);
        let runs = |tag: &Tag| self.scripts.code(tag).is_some_and(|code| code.path == script.path);
        if self.scripts.tags.iter().any(runs) || self.is_older_glue(&path, script) {
            return Ok(());
        }
        let is_runtime = |tag: &Tag| {
            let Body::File(path) = &tag.body else { return false };
            self.claims.iter().flatten().any(|load| load.way == Way::Tag && load.path == *path)
                || self.scripts.file(path).is_some_and(|own| self.role(&own.source) == Role::Runtime)
        };
        let tags = &self.scripts.tags;
        let (at, turn) = match (self.role(script), tags.iter().position(is_runtime)) {
            (Role::Page, _) => (tags.len(), Turn::Deferred),
            (Role::Runtime, _) => (0, Turn::First),
            (Role::Plugin, Some(runtime)) => (runtime + 1, tags[runtime].turn),
            (Role::Plugin, None) => (0, Turn::Blocking),
        };
        self.scripts.tags.insert(at, Tag { element: None, turn, kind: script.kind, body: Body::File(path.clone()) });
        self.add(Source { address: path, ..script.clone() })
    }

    fn role(&self, script: &Source) -> Role {
        self.modules.first().map_or(Role::Page, |game| game.engine.role(script))
    }

    /// The module whose engine supplies a load for certain. The game's is asked last, since it takes the most names.
    fn owner(&self, load: &ScriptLoad) -> Option<usize> {
        self.modules.iter().rposition(|module| module.engine.claim(load) == Claim::Yes)
    }

    fn may_be_games(&self, load: &ScriptLoad) -> bool {
        self.modules.first().is_some_and(|game| game.engine.claim(load) == Claim::IfRenamed)
    }

    /// Whether a file is the glue of a module of the project's, as an earlier build wrote it.
    pub fn is_older_glue(&self, path: &str, source: &Source) -> bool {
        let load = load(path, path, Way::Import, Some(source));
        self.owner(&load).is_some() || (self.may_be_games(&load) && !self.has_own_module(source))
    }

    /// Whether a script comes with a module that is not the game's, as a library does.
    fn has_own_module(&self, source: &Source) -> bool {
        let (game, survey) = (&self.modules[0], Survey::of(source).unwrap_or_default());
        let beside = self.folders.look_up(&format!("{}_bg.wasm", source.address.trim_end_matches(".js")));
        source.text.contains(INLINED_MODULE)
            || beside.is_some_and(|file| modules::is_another_module(&file, game))
            || ModuleName::all_in(source, &survey, self.folders).iter().any(|name| name.is_another_than(game))
    }

    /// Whether the scripts so far load the game, or may.
    pub fn loads_game(&self) -> bool {
        let Some(game) = self.modules.first() else {
            return !self.module_names.is_empty() || self.scripts.survey.reaches("WebAssembly");
        };
        !self.claims[0].is_empty()
            || self.doubtful.iter().any(|wanted| wanted.source.as_ref().is_none_or(|own| !self.has_own_module(own)))
            || self.module_names.iter().any(|name| !name.is_another_than(game))
    }

    fn want(&mut self, wanted: Wanted) -> Result<()> {
        match self.owner(&wanted.load) {
            Some(owner) => {
                self.is_game_named |= owner == 0 && matches!(wanted.load.way, Way::Import | Way::Worker);
                self.claim(owner, wanted.load);
            }
            None if self.may_be_games(&wanted.load) => self.doubtful.push(wanted),
            None => return self.take(wanted),
        }
        Ok(())
    }

    fn claim(&mut self, owner: usize, load: ScriptLoad) {
        self.scripts.loaded_later.extend(matches!(load.way, Way::Worker | Way::Element).then(|| load.path.clone()));
        self.claims[owner].push(load);
    }

    /// Decides the loads that may be of the game's glue, now that all else is known. Tells whether there were any.
    pub fn settle(&mut self) -> Result<bool> {
        let doubtful = std::mem::take(&mut self.doubtful);
        let had_any = !doubtful.is_empty();
        for wanted in doubtful {
            match &wanted.source {
                Some(source) if self.has_own_module(source) => self.take(wanted)?,
                None if self.is_game_named => self.take(wanted)?,
                _ => self.claim(0, wanted.load),
            }
        }
        Ok(had_any)
    }

    /// Takes the user's own file for a load.
    fn take(&mut self, Wanted { load, source, place }: Wanted) -> Result<()> {
        let placed = |error: Error| error.at(&place.0, place.1);
        match (load.way, source) {
            (Way::Worker | Way::Element, _) => {
                self.asked.insert(address::within_root(&load.path).into(), load.way);
            }
            (_, Some(source)) => {
                self.scripts
                    .redirects
                    .extend((source.address != load.path).then(|| (load.path, source.address.clone())));
                refuse_what_is_no_js(&source).map_err(placed)?;
                self.add(source)?;
            }
            // Any other glue starts the game itself.
            (_, None) if load.path == GAME_GLUE => {
                let path = format!("{OWN_FOLDER}idle.js");
                self.add_glue(GlueFile::new(&path, Kind::Module, "export default async function init() {}"));
                self.scripts.redirects.insert(load.path, path);
            }
            (_, None) if self.scripts.tags.iter().any(|tag| is_for(tag, &load.path)) => {
                self.do_without_tag(&load.path, placed(missing_script(self.folders, &load.path)))?;
            }
            (_, None) => return Err(placed(missing_import(&load, self.folders))),
        }
        Ok(())
    }

    /// A tag whose file does not exist may be there for what a bundler makes of the project's entry script.
    fn do_without_tag(&mut self, path: &str, error: Error) -> Result<()> {
        let entry = self.contents.entry.as_deref().filter(|_| BUNDLE_NAMES.contains(&address::file_name(path)));
        let entry = entry
            .map(read_script)
            .transpose()?
            .map(|own| Source { address: self.folders.address_of(&own.path), ..own });
        match &entry {
            None if !self.exceptions.waives(Waiver::MissingFile) => return Err(error),
            None => ui::warn(error.message),
            Some(_) => {}
        }
        for tag in self.scripts.tags.iter_mut().filter(|tag| is_for(tag, path)) {
            tag.body = entry.as_ref().map_or(Body::Nothing, |entry| Body::File(entry.address.clone()));
            (tag.turn, tag.kind) = (Turn::Deferred, entry.as_ref().map_or(tag.kind, |entry| entry.kind));
        }
        entry.map_or(Ok(()), |entry| self.add(entry))
    }

    /// Adds a file of the user's, and follows it.
    pub fn add(&mut self, source: Source) -> Result<()> {
        let path = source.address.clone();
        if self.scripts.files.contains_key(&path) {
            return Ok(());
        }
        let served = (address::extension(&path) == "json").then(|| source.text.clone());
        let as_module = served.as_ref().map(|json| format!("export default JSON.parse({});", js::quote(json)));
        let source = Source { text: as_module.unwrap_or(source.text), ..source };
        let keeps_globals = self.role(&source) == Role::Page;
        // It is there before it is followed, since it may be imported by what it imports.
        self.scripts.files.insert(path.clone(), Script { source: source.clone(), served: None, keeps_globals });
        let source = self.follow(source)?;
        self.scripts.files.insert(path, Script { source, served, keeps_globals });
        Ok(())
    }

    /// Puts an engine's file in the place of whatever was at its address.
    pub fn add_glue(&mut self, GlueFile { source, served }: GlueFile) {
        self.scripts.files.insert(source.address.clone(), Script { source, served, keeps_globals: false });
    }

    /// Follows what a script imports and loads, and notes what it names. Returns it, with any hosted copy of an engine's
    /// script asked for from beside the page.
    pub fn follow(&mut self, mut source: Source) -> Result<Source> {
        for request in js::requests(&source)? {
            self.import(&source, &request)?;
        }
        if source.author == Author::Glue && !js::is_as_written(&source.text) {
            return Ok(source);
        }
        let mut reader = Reader::default();
        // Code in a string that nests too deeply is refused by the request check.
        let _ = reader.script(&source.text, source.kind.into());
        let (loads, survey) = (reader.finish().0, Survey::of(&source)?);
        for load in &loads {
            self.load_later(&mut source, load)?;
        }

        let patterns = loads.iter().filter(|load| !matches!(&load.via, Via::Function(name) if name == "import"));
        let mut list: Vec<_> = patterns.filter_map(|load| load.target.address()).map(String::from).collect();
        // A string that is only a part of a pattern says less than the pattern does.
        let is_part = |text: &&String| list.iter().any(|whole| whole.contains(HOLE) && whole.starts_with(*text));
        list.extend(Vec::from_iter(survey.strings.iter().filter(|text| !is_part(text)).cloned()));
        self.unheard.push(Strings {
            list,
            script: source.path.clone(),
            folder: address::folder(&source.address).into(),
        });
        self.module_names.extend(ModuleName::all_in(&source, &survey, self.folders));
        if source.author != Author::Glue {
            self.scripts.survey.add(survey);
        }
        Ok(source)
    }

    fn load_later(&mut self, source: &mut Source, seen: &Load) -> Result<()> {
        let way = match seen.usage {
            Use::Script => Way::Element,
            _ if seen.usage == Use::Worker || seen.via == Via::Function("importScripts".into()) => Way::Worker,
            _ => return Ok(()),
        };
        match &seen.target {
            Target::Outside(written, _)
                if let Some(load) = self.hosted_glue(written, way).filter(|_| way == Way::Element) =>
            {
                let name = address::file_name(written);
                source.text = source.text.replace(&written[..written.find(name).unwrap_or(0) + name.len()], name);
                self.want(Wanted { load, source: None, place: Default::default() })
            }
            Target::Local(written) if !written.contains(HOLE) => {
                let folders = [address::folder(&source.address), &self.folders.base];
                for path in folders.map(|folder| self.folders.path(written, folder)).into_iter().flatten() {
                    let file = self.folders.look_up(&path);
                    let source = file.map(|file| read(&file, &path, Kind::Classic, Some(UTF_8))).transpose()?;
                    self.want(Wanted {
                        load: load(written, &path, way, source.as_ref()),
                        source,
                        place: Default::default(),
                    })?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn import(&mut self, importer: &Source, request: &Request) -> Result<()> {
        if request.specifier.contains(HOLE) {
            let each = |specifier| Request { specifier, ..request.clone() };
            return self
                .fitting(importer, &request.specifier)
                .into_iter()
                .try_for_each(|one| self.import(importer, &each(one)));
        }
        let (folders, is_glues) = (self.folders, importer.author == Author::Glue);
        let (path, mut spellings) = match self.scripts.destination(&request.specifier, &importer.address, folders) {
            Destination::Outside { .. } => return Ok(()),
            Destination::Package(name) if is_glues && name.starts_with(TEMPLATE_SCHEME) => return Ok(()),
            Destination::Package(name) => (name, Vec::new()),
            // Bundlers let an import leave out the ending.
            Destination::Path(path) => {
                let spellings =
                    [path.clone(), format!("{path}.js"), format!("{}/index.js", path.trim_end_matches('/'))];
                (path, spellings.into())
            }
        };
        if is_glues && self.scripts.file(&path).is_some() {
            return Ok(());
        }
        // A module of the user's that the glue imports was named from wherever the glue was written.
        spellings.extend(folders.path(&request.specifier, &folders.base).filter(|_| is_glues));
        spellings.retain(|path| address::extension(path) != "wasm");
        let found = spellings.iter().find_map(|path| Some((folders.find(path)?, path)));
        let place = importer.line_at(request.offset);
        let source = found.map(|(file, path)| read(&file, path, Kind::Module, None)).transpose();
        let source = source.map_err(|error| error.at(&place.0, place.1))?;
        // A site that is built already has all that it needs, so such a call is in a branch for another host than a browser.
        if source.is_none() && request.call.is_some() && self.modules.is_empty() {
            return Ok(());
        }

        let clause = importer.text[..request.offset].rsplit("import").next().unwrap_or_default();
        let written = self.scripts.import_map.get(&request.specifier, &importer.address);
        let load = ScriptLoad {
            names: request.names.clone(),
            default_name: clause.split([',', ' ', '\n', '\r', '\t']).find(|word| !word.is_empty()).map(String::from),
            is_games_package: self.contents.game_packages.contains(&path),
            ..load(written.as_deref().unwrap_or(&request.specifier), &path, Way::Import, source.as_ref())
        };
        if is_glues { self.take(Wanted { load, source, place }) } else { self.want(Wanted { load, source, place }) }
    }

    /// The specifiers of the files that a pattern with holes in its last part may import.
    fn fitting(&self, importer: &Source, pattern: &str) -> Vec<String> {
        let (folder, name) = pattern.split_at(address::folder(pattern).len());
        let is_listable = importer.author != Author::Glue && folder.starts_with(['.', '/']) && !folder.contains(HOLE);
        let Some(path) = self.folders.path(folder, address::folder(&importer.address)).filter(|_| is_listable) else {
            return Vec::new();
        };
        let listing = std::fs::read_dir(self.folders.place(&path)).into_iter().flatten().flatten();
        let mut names: Vec<_> = listing.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|own| address::fits(name, own) && !own.starts_with('.') && address::is_script(own));
        let is_declared = |path: &str| self.folders.declared.contains_key(path);
        names.retain(|own| {
            is_declared(&format!("{path}{own}")) || !self.folders.ignores(&self.folders.place(&format!("{path}{own}")))
        });
        names.sort();
        names.into_iter().map(|name| format!("{folder}{name}")).collect()
    }
}

fn load(written: &str, path: &str, way: Way, existing: Option<&Source>) -> ScriptLoad {
    ScriptLoad {
        written: written.to_owned(),
        path: path.to_owned(),
        way,
        existing: existing.map(|source| source.text.clone()),
        names: Vec::new(),
        default_name: None,
        is_games_package: false,
    }
}

fn is_for(tag: &Tag, path: &str) -> bool {
    matches!(&tag.body, Body::File(own) if own == path)
}

fn handlers(page: &Page) -> Survey {
    let mut handlers = Survey::default();
    for attribute in page.document.elements.iter().flat_map(|element| &element.attributes) {
        let value = attribute.value.trim();
        if let Some(code) = attribute.name.starts_with("on").then_some(value).or(value.strip_prefix("javascript:")) {
            // A handler that does not parse fails by itself in the browser, and takes nothing with it.
            let handler = Source::glue("a handler", Kind::Classic, format!("(function () {{ {code}\n}})"));
            handlers.add(Survey::of(&handler).unwrap_or_default());
        }
    }
    handlers
}

fn missing_script(folders: &Folders, path: &str) -> Error {
    let (file, name) = (ui::path(&folders.place(path)), address::within_root(path));
    Error::input(format!("could not read the script {file}: it does not exist")).help(format!(
        "if a bundler or a compiler writes it, run that first, and see `stickfight-build pack`; if the host supplies it, \
         pass `--allow-file {name}`; if the page does without it, `--waive missing-file`"
    ))
}

fn missing_import(ScriptLoad { written, path, .. }: &ScriptLoad, folders: &Folders) -> Error {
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
fn refuse_what_is_no_js(source: &Source) -> Result<()> {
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

//! Follows a page's scripts: from its tags, through their imports, to those that they load as they run.
//!
//! Each load is offered to the engines first. What none of them claims is a file of the user's.

use std::collections::BTreeMap;
use std::path::PathBuf;

use encoding_rs::UTF_8;

use super::asset::Asset;
use super::folders::Folders;
use super::import_map::ImportMap;
use super::modules::{self, ModuleName};
use super::page::Page;
use super::script_files::{missing_import, missing_script, read, refuse_what_is_no_js};
use super::scripts::{Script, Scripts, Tag, TagBody};
use crate::engines::{Claim, GlueFile, Hosted, OWN_FOLDER, Role, ScriptLoad, Way};
use crate::project::{Contents, GAME_GLUE};
use crate::settings::Exceptions;
use crate::support::error::{Error, Result};
use crate::web::address;
use crate::web::js::{self, Author, Kind, Source, Survey};

/// How every module begins, in base64.
const INLINED_MODULE: &str = "AGFzbQE";

pub struct Crawl<'a> {
    pub(super) page: &'a Page,
    pub(super) folders: &'a Folders,
    pub(super) contents: &'a Contents,
    pub(super) exceptions: &'a Exceptions,
    pub(super) modules: &'a [Hosted],
    pub scripts: Scripts,
    /// For each module, the loads that its engine supplies.
    pub claims: Vec<Vec<ScriptLoad>>,
    /// Loads that may be of the game's glue under another name.
    doubtful: Vec<PendingLoad>,
    /// Whether an import or a worker names that glue by its own.
    is_game_named: bool,
    /// The names that a script is seen to load as code while the page runs.
    pub asked: BTreeMap<String, Way>,
    pub module_names: Vec<ModuleName>,
    /// The strings that may name files, and have not been gathered from yet.
    pub unheard: Vec<Strings>,
    /// The files of other hosts that may be loaded as the page runs, and have not been gathered yet.
    pub hosted: Vec<Asset>,
}

pub struct Strings {
    pub list: Vec<String>,
    /// The script that holds them, and its folder in the site.
    pub script: PathBuf,
    pub folder: String,
}

/// A load, with the project's file for it.
pub struct PendingLoad {
    pub load: ScriptLoad,
    pub source: Option<Source>,
    /// The file and the line that ask.
    pub place: (PathBuf, usize),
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
        let (import_map, mut handlers) = (ImportMap::of(page, &folders.base)?, Survey::default());
        // A handler that does not parse fails by itself in the browser, and takes nothing with it.
        handlers_of(page, folders).for_each(|handler| handlers.add(Survey::of(&handler).unwrap_or_default()));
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
            hosted: Vec::new(),
        };
        for (index, element) in page.document.elements.iter().enumerate().filter(|(_, element)| !element.is_inert()) {
            element.script_kind().iter().try_for_each(|kind| crawl.tag(index, element, *kind))?;
        }
        for handler in handlers_of(page, folders) {
            for request in js::requests(&handler).unwrap_or_default() {
                crawl.scripts.imports_in_text = true;
                crawl.import_later(&handler, &request.specifier)?;
            }
        }
        for (path, kind) in &contents.workers {
            let source = folders.look_up(path).map(|file| read(&file, path, *kind, Some(UTF_8))).transpose()?;
            let way = if *kind == Kind::Module { Way::Import } else { Way::Worker };
            crawl.scripts.loaded_later.insert(path.clone(), Some(Way::Worker));
            crawl.want(PendingLoad {
                load: load(path, path, way, source.as_ref()),
                source,
                place: Default::default(),
            })?;
        }
        Ok(crawl)
    }

    /// A load of an engine's script from another host, as one from beside the page.
    pub(super) fn hosted_glue(&self, written: &str, way: Way) -> Option<ScriptLoad> {
        let path = format!("{}{}", self.folders.base, address::file_name(written));
        Some(load(written, &path, way, None)).filter(|load| self.owner(load).is_some())
    }

    pub(super) fn role(&self, script: &Source) -> Role {
        self.modules.first().map_or(Role::Page, |game| game.engine.role(script))
    }

    /// The module whose engine supplies a load for certain. The game's is asked last, since it takes the most names.
    pub(super) fn owner(&self, load: &ScriptLoad) -> Option<usize> {
        self.modules.iter().rposition(|module| module.engine.claim(load) == Claim::Yes)
    }

    fn may_be_games(&self, load: &ScriptLoad) -> bool {
        self.modules.first().is_some_and(|game| game.engine.claim(load) == Claim::IfRenamed)
    }

    /// Whether a file is the glue of a module of the project's, as an earlier build wrote it.
    pub fn is_older_glue(&self, path: &str, source: &Source) -> bool {
        let load = load(path, path, Way::Import, Some(source));
        self.owner(&load).is_some() || (self.may_be_games(&load) && self.is_renamed(Some(source)))
    }

    /// Whether a load that may be of the game's glue is so. `existing` is the project's file for it.
    fn is_renamed(&self, existing: Option<&Source>) -> bool {
        !self.is_game_named && existing.is_none_or(|source| !self.has_own_module(source))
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
        !self.claims[0].is_empty() || self.module_names.iter().any(|name| !name.is_another_than(game))
    }

    pub(super) fn want(&mut self, wanted: PendingLoad) -> Result<()> {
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
        let is_later = matches!(load.way, Way::Worker | Way::Element);
        if is_later && self.scripts.loaded_later.get(&load.path) != Some(&Some(Way::Worker)) {
            self.scripts.loaded_later.insert(load.path.clone(), Some(load.way));
        }
        self.claims[owner].push(load);
    }

    /// Decides the loads that may be of the game's glue, now that all else is known. Tells whether there were any.
    pub fn settle(&mut self) -> Result<bool> {
        let doubtful = std::mem::take(&mut self.doubtful);
        let had_any = !doubtful.is_empty();
        for wanted in doubtful {
            let is_module = address::file_name(&wanted.load.path).trim_end_matches(".wasm").ends_with("_bg");
            if is_module || self.is_renamed(wanted.source.as_ref()) {
                self.claim(0, wanted.load);
            } else {
                self.take(wanted)?;
            }
        }
        Ok(had_any)
    }

    /// Takes the user's own file for a load.
    pub(super) fn take(&mut self, PendingLoad { load, source, place }: PendingLoad) -> Result<()> {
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
}

pub fn load(written: &str, path: &str, way: Way, existing: Option<&Source>) -> ScriptLoad {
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

pub fn is_for(tag: &Tag, path: &str) -> bool {
    matches!(&tag.body, TagBody::File(own) if own == path)
}

/// Each as a script that declares a function.
fn handlers_of(page: &Page, folders: &Folders) -> impl Iterator<Item = Source> {
    page.document.elements.iter().flat_map(|element| &element.attributes).filter_map(|attribute| {
        let value = attribute.value.trim();
        let code = attribute.name.starts_with("on").then_some(value).or(value.strip_prefix("javascript:"))?;
        let (path, text) = (page.path.clone().unwrap_or_default(), format!("(function () {{ {code}\n}})"));
        Some(Source { path, address: folders.base.clone(), text, kind: Kind::Classic, author: Author::Inline(0) })
    })
}

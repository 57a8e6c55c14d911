//! The user's own scripts: those of the page, and `--script`.

use std::collections::BTreeSet;
use std::path::Path;

use super::resolve::{ImportMap, Naming, Resolver, Unbuilt, read_entry};
use super::tags::{self, Body, Tag};
use super::{miniquad, wasm_bindgen};
use crate::plan::Exceptions;
use crate::site::{Entry, Page, Site};
use crate::support::error::{Doing, Result};
use crate::support::ui;
use crate::web::js::{Author, Kind, Linker, Source, Survey};

/// A bundler adds the script of this name to the page beside it, so the page itself never names it.
const UNNAMED_ENTRY: &str = "index.js";
/// Where projects keep what their bundler starts from.
const ENTRY_FOLDERS: [&str; 5] = ["", "js", "src", "www", "web"];
const ENTRY_NAMES: [&str; 4] = ["bootstrap.js", "index.js", "main.js", "app.js"];

pub struct UserScripts {
    /// In the order of the page.
    pub tags: Vec<Tag>,
    pub import_map: ImportMap,
    /// Each script, and each module that they import.
    pub sources: Vec<Source>,
    /// Of all those, and of the handlers.
    pub survey: Survey,
    /// Of the handlers in the markup alone.
    pub handlers: Survey,
    /// Whether they import wasm-bindgen's glue.
    pub imports_glue: bool,
    /// Whether they start wasm-bindgen's glue themselves, where a bundler would start it on import.
    pub calls_init: bool,
    /// Whether the script that stands for Trunk's starts it.
    pub is_started_by_trunk: bool,
}

/// Reads a file that no tag names. It is a module if it cannot be a classic script.
pub fn read(path: &Path) -> Result<Source> {
    let path = crate::site::tidy(&std::path::absolute(path).reading("the script", path)?);
    read_entry(&Entry::on_disk("", path), "", Kind::Classic, Some(encoding_rs::UTF_8))?.of_either_kind()
}

/// Finds the mistakes in a page's scripts that no module could mend.
pub fn check_page_scripts(page: &Page, site: &Site, unbuilt: &Unbuilt, exceptions: &Exceptions) -> Result<()> {
    let naming = Naming::Unbuilt(unbuilt);
    UserScripts::link(tags::read(page, site, naming, exceptions)?, page, site, naming).map(drop)
}

impl UserScripts {
    pub fn gather(
        page: &Page,
        site: &Site,
        naming: Naming,
        extra: Option<&Source>,
        exceptions: &Exceptions,
    ) -> Result<Self> {
        let mut tags = tags::read(page, site, naming, exceptions)?;
        let imports_game = |source: &Source| {
            let alone = vec![Tag { element: None, is_deferred: true, body: Body::Code(source.clone()) }];
            Self::link(alone, page, site, naming).map(|scripts| scripts.imports_glue)
        };
        for tag in &mut tags {
            let Body::Bundle(path) = &tag.body else { continue };
            tag.body = match bundler_entry(page, site, &imports_game)? {
                Some(entry) => {
                    ui::step(
                        "Using",
                        format_args!("{} for {path}, which a bundler would make of it", ui::path(&entry.path)),
                    );
                    Body::Code(entry)
                }
                None => Body::Bundle(path.clone()),
            };
        }

        let is_on_page =
            |script: &Source| tags.iter().any(|tag| matches!(&tag.body, Body::Code(own) if own.path == script.path));
        let is_glue = |script: &Source| naming.stands_for(&script.path.to_string_lossy(), Some(&script.text));
        if let Some(script) = extra.filter(|script| !is_on_page(script) && !is_glue(script)) {
            // A plugin must be there before the page calls `load`.
            let is_plugin = script.kind == Kind::Classic && miniquad::is_plugin(&Survey::of(script)?);
            let glue = tags.iter().position(|tag| matches!(tag.body, Body::Glue));
            let is_deferred = !is_plugin || glue.is_some_and(|at| tags[at].is_deferred);
            let body = Body::Code(Source { address: site.address_of(&script.path), ..script.clone() });
            tags.insert(
                if is_plugin { glue.map_or(0, |at| at + 1) } else { tags.len() },
                Tag { element: None, is_deferred, body },
            );
        }
        let mut scripts = Self::link(tags, page, site, naming)?;

        if naming.is_bundled()
            && extra.is_none()
            && !scripts.imports_glue
            && !scripts.calls_init
            && let Ok(entry) = read(&page.entry.clone().unwrap_or_else(|| site.place(UNNAMED_ENTRY)))
            && let entry = (Source { address: site.address_of(&entry.path), ..entry })
            && imports_game(&entry).unwrap_or(false)
        {
            ui::step("Using", format_args!("{}, which imports the game", ui::path(&entry.path)));
            scripts.tags.push(Tag { element: None, is_deferred: true, body: Body::Code(entry) });
            scripts = Self::link(scripts.tags, page, site, naming)?;
        }
        Ok(scripts)
    }

    fn link(tags: Vec<Tag>, page: &Page, site: &Site, naming: Naming) -> Result<Self> {
        let mut handlers = Survey::default();
        for attribute in page.document.elements.iter().flat_map(|element| &element.attributes) {
            let value = attribute.value.trim();
            if let Some(code) = attribute.name.starts_with("on").then_some(value).or(value.strip_prefix("javascript:"))
            {
                // A handler that does not parse fails by itself in the browser, and takes nothing with it.
                let handler = Source::glue("a handler", Kind::Classic, format!("(function () {{ {code}\n}})"));
                handlers.add(Survey::of(&handler).unwrap_or_default());
            }
        }

        let import_map = ImportMap::of(page, site)?;
        let (mut resolver, mut linker, mut classics) =
            (Resolver::new(site, &import_map, naming), Linker::default(), Vec::new());
        for tag in &tags {
            if let Body::Code(source) = &tag.body {
                let unit = linker.add(source.clone(), &mut resolver)?;
                classics.extend((source.kind == Kind::Classic).then_some(unit));
            }
        }
        linker.check_globals(classics)?;
        let uses = resolver.uses;
        // The glue may import modules of the user's, through the import map.
        if let Some(bindings) = naming.bindings() {
            linker.add(bindings.glue.clone(), &mut resolver)?;
        }

        let sources: Vec<_> = linker.sources().filter(|source| source.author != Author::Glue).cloned().collect();
        let mut survey = handlers.clone();
        for source in &sources {
            survey.add(Survey::of(source)?);
        }
        let takes_init = wasm_bindgen::STARTERS.iter().any(|name| survey.members.contains(*name));
        let calls_init = uses.init || (uses.namespace && takes_init) || survey.reaches(wasm_bindgen::GLOBAL);
        Ok(Self {
            tags,
            import_map,
            sources,
            survey,
            handlers,
            imports_glue: uses.glue,
            calls_init,
            is_started_by_trunk: uses.by_trunk,
        })
    }

    /// Whether the page has no code of its own that could see the glue's globals.
    pub fn is_empty(&self) -> bool {
        self.handlers.free.is_empty() && self.tags.iter().all(|tag| !matches!(tag.body, Body::Code(_) | Body::Outside))
    }

    /// Whether the scripts may supply this import. Nothing can be told of a `Proxy`, which answers to any name.
    pub fn supplies(&self, module: &str, name: &str) -> bool {
        let is_built_in = ["Math", "console", "Date"].contains(&module) && self.survey.free.contains(module);
        self.survey.offers(name) || is_built_in || self.survey.free.contains("Proxy")
    }

    pub fn code_mut(&mut self) -> impl Iterator<Item = &mut Source> {
        self.tags.iter_mut().filter_map(|tag| if let Body::Code(source) = &mut tag.body { Some(source) } else { None })
    }
}

/// The script that a bundler starts from: the first, in the usual places, that imports the game.
fn bundler_entry(page: &Page, site: &Site, imports_game: &dyn Fn(&Source) -> Result<bool>) -> Result<Option<Source>> {
    let root = &site.folders.root;
    let parent = root.parent().filter(|parent| site.folders.others.iter().any(|folder| parent.starts_with(folder)));
    let roots = [root.as_path()].into_iter().chain(parent).chain(site.folders.others.iter().map(AsRef::as_ref));
    let folders = roots.flat_map(|root| ENTRY_FOLDERS.map(|folder| root.join(folder)));
    let mut seen = BTreeSet::new();
    for path in page.entry.iter().cloned().chain(folders.flat_map(|folder| ENTRY_NAMES.map(|name| folder.join(name)))) {
        if path.is_file() && seen.insert(path.clone()) {
            let source = read(&path)?;
            let source = Source { address: site.address_of(&source.path), ..source };
            if !wasm_bindgen::is_glue(&source.text) && imports_game(&source)? {
                return Ok(Some(source));
            }
        }
    }
    Ok(None)
}

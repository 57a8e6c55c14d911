//! Scripts that the page loads as it runs: those of workers and worklets, and those that a script adds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use encoding_rs::{Encoding, UTF_8};

use super::bundle::{File, SERVED_SCRIPT};
use super::resolve::{ImportMap, Naming, Resolver, read_entry};
use super::wasm_bindgen;
use crate::plan::repository;
use crate::site::{Entry, FILE_LIMIT, Gathering, Site};
use crate::support::error::Result;
use crate::support::ui;
use crate::web::js::{self, Author, Kind, Linker, Source, Survey};
use crate::web::loads::{Load, Reader, Target, Use, Via};
use crate::web::{address, text};

pub(super) struct Served<'a> {
    site: &'a Site,
    naming: Naming<'a>,
    /// The page's, which a classic script takes on if an element loads it. A worker's script is UTF-8.
    encoding: Option<&'static Encoding>,
    /// Each script's code, by its name in the site.
    scripts: BTreeMap<String, String>,
    /// The names that some script is seen to load as code.
    asked: BTreeSet<String>,
    /// Those of them that an element loads.
    of_elements: BTreeSet<String>,
    seen: BTreeSet<String>,
    /// The folders that were searched for webpack's chunks, each with the name of their list.
    searched: BTreeSet<(PathBuf, &'static str)>,
    /// The user's files that went in.
    pub sources: Vec<Source>,
    /// Whether one of them uses wasm-bindgen's glue.
    pub uses_glue: bool,
}

impl<'a> Served<'a> {
    pub fn new(site: &'a Site, naming: Naming<'a>, encoding: Option<&'static Encoding>) -> Self {
        let (scripts, asked, of_elements, seen, searched, sources) = Default::default();
        Self { site, naming, encoding, scripts, asked, of_elements, seen, searched, sources, uses_glue: false }
    }

    /// Takes in what a script names: the files that it may load, and the code that it is seen to.
    pub fn hear(&mut self, source: &Source, gathering: &mut Gathering) -> Result<()> {
        let folder = address::folder(&source.address);
        let loads = loads_of(source);
        for load in &loads {
            let Target::Local(written) = &load.target else { continue };
            let is_code =
                matches!(load.usage, Use::Worker | Use::Script) || load.via == Via::Function("importScripts".into());
            for path in [folder, &self.site.base]
                .into_iter()
                .filter(|_| is_code)
                .filter_map(|folder| address::path(written, folder))
            {
                self.ask(load, written, &path)?;
            }
        }
        let survey = Survey::of(source)?;
        let patterns = loads.iter().filter(|load| !matches!(&load.via, Via::Function(name) if name == "import"));
        let mut strings: Vec<_> = patterns.filter_map(|load| load.target.address()).collect();
        // A string that is only a part of a pattern says less than the pattern does.
        let is_part =
            |text: &&str| strings.iter().any(|whole| whole.contains(address::HOLE) && whole.starts_with(text));
        let plain: Vec<_> = survey.strings.iter().map(String::as_str).filter(|text| !is_part(text)).collect();
        let chunks = webpack_chunks(source, &mut self.searched);
        strings.extend(plain.into_iter().chain(chunks.iter().map(String::as_str)));
        gathering.hear(&strings, folder, &ui::path(&source.path))
    }

    fn ask(&mut self, load: &Load, written: &str, path: &str) -> Result<()> {
        let name = address::within_root(path).to_owned();
        let found =
            self.site.find(path).map(|entry| read_entry(&entry, path, Kind::Classic, Some(UTF_8))).transpose()?;
        if !self.naming.stands_for(written, found.as_ref().map(|source| source.text.as_str())) {
            self.of_elements.extend((load.usage == Use::Script).then(|| name.clone()));
            self.asked.insert(name);
        } else if load.usage == Use::Script {
            // The page has run the glue already.
            self.scripts.entry(name).or_default();
        } else if self.naming.bindings().is_some() {
            let (code, _) = self.link(Source::glue("the glue", Kind::Module, wasm_bindgen::as_global()), path)?;
            self.scripts.insert(name, code);
            self.uses_glue = true;
        }
        Ok(())
    }

    /// Links the JS files that were gathered, and gathers what those name, until there are no more.
    pub fn complete(&mut self, gathering: &mut Gathering, of_page: &[Source]) -> Result<()> {
        loop {
            let is_due = |(entry, is_declared): &(Entry, bool)| {
                let is_asked = self.asked.contains(&entry.name);
                // A declared file may as well be data, or be there for another page.
                let is_code = is_asked || !(*is_declared || of_page.iter().any(|source| source.path == entry.path));
                (is_code || self.scripts.contains_key(&entry.name)) && !self.seen.contains(&entry.name)
            };
            let due: Vec<_> = gathering.scripts().into_iter().filter(is_due).collect();
            if due.is_empty() {
                // An older build's glue is ignored by git, and the page has ours in its place.
                for entry in gathering.withheld_scripts() {
                    let source = read_entry(&entry, "", Kind::Module, None);
                    if source.is_ok_and(|source| self.naming.stands_for(&entry.name, Some(&source.text))) {
                        gathering.forget(&entry.name);
                    }
                }
                return Ok(());
            }
            for (entry, _) in due {
                self.seen.insert(entry.name.clone());
                self.serve(&entry, gathering)?;
            }
        }
    }

    fn serve(&mut self, entry: &Entry, gathering: &mut Gathering) -> Result<()> {
        let encoding = if self.of_elements.contains(&entry.name) { self.encoding } else { Some(UTF_8) };
        let source = read_entry(entry, &entry.name, Kind::Classic, encoding)?;
        if self.scripts.contains_key(&entry.name) || self.naming.stands_for(&entry.name, Some(&source.text)) {
            gathering.forget(&entry.name);
            return Ok(());
        }
        let source = match source.of_either_kind() {
            Err(_) if !self.asked.contains(&entry.name) => return Ok(()),
            Ok(source) if source.kind == Kind::Module => read_entry(entry, &entry.name, Kind::Module, None)?,
            source => source?,
        };
        gathering.forget(&entry.name);
        // One file needs no cache for use offline, and registering one does nothing.
        let survey = Survey::of(&source)?;
        if ["waitUntil", "respondWith"].iter().any(|name| survey.members.contains(*name))
            && !survey.reaches("postMessage")
        {
            return Ok(());
        }
        let (code, sources) = self.link(source, &entry.name)?;
        self.scripts.insert(entry.name.clone(), code);
        for source in &sources {
            // What it imports is inside it, unless something else loads that too.
            if !self.asked.contains(address::within_root(&source.address)) {
                gathering.forget(address::within_root(&source.address));
            }
        }
        sources.iter().try_for_each(|source| self.hear(source, gathering))?;
        self.sources.extend(sources);
        Ok(())
    }

    /// One script that runs `source` with all that it imports, and the user's files that are in it.
    fn link(&mut self, source: Source, path: &str) -> Result<(String, Vec<Source>)> {
        let (import_map, kind) = (ImportMap::default(), source.kind);
        let mut resolver = Resolver::new(self.site, &import_map, self.naming);
        resolver.home = address::folder(path).to_owned();
        let mut linker = Linker::default();
        let unit = linker.add(source, &mut resolver)?;
        self.uses_glue |= resolver.uses.glue;
        let sources = linker.sources().filter(|source| source.author != Author::Glue).cloned().collect();
        let code = match kind {
            Kind::Module => js::minifiable(&format!("{}({unit});", linker.modules()?)),
            Kind::Classic if linker.sources().count() == 1 => linker.classic(unit).text,
            Kind::Classic => format!("{};\n{}", linker.modules()?, linker.classic(unit).text),
        };
        Ok((js::prune(&Source::glue(path, Kind::Classic, code), |_| true)?, sources))
    }

    pub fn files(&self) -> impl Iterator<Item = File> {
        self.scripts
            .iter()
            .map(|(name, code)| File { name: format!("{SERVED_SCRIPT}{name}"), bytes: code.clone().into_bytes() })
    }
}

/// Has a script that adds a hosted copy of the glue ask for it beside the page, where it is answered.
pub(super) fn bring_glue_home(source: &mut Source, naming: Naming) {
    for load in loads_of(source).into_iter().filter(|load| load.usage == Use::Script) {
        if let Target::Outside(written, _) = &load.target
            && naming.stands_for(written, None)
        {
            let name = address::file_name(written);
            source.text = source.text.replace(&written[..written.find(name).unwrap_or(0) + name.len()], name);
        }
    }
}

/// webpack works out the names of its chunks from numbers. They lie beside the bundle that loads them, and each adds
/// itself to a list whose name they all share.
fn webpack_chunks(bundle: &Source, searched: &mut BTreeSet<(PathBuf, &'static str)>) -> Vec<String> {
    let Some(list) = ["webpackChunk", "webpackJsonp"].into_iter().find(|list| bundle.text.contains(list)) else {
        return Vec::new();
    };
    let folder = bundle.path.parent().filter(|folder| searched.insert((folder.to_path_buf(), list)));
    let beside = folder.map(repository::entries).unwrap_or_default();
    let is_chunk = |path: &PathBuf| text::read("the script", path, FILE_LIMIT).is_ok_and(|code| code.contains(list));
    let names = beside.iter().filter_map(|path| Some((path, path.file_name()?.to_str()?)));
    names.filter(|(path, name)| address::is_script(name) && is_chunk(path)).map(|(_, name)| name.to_owned()).collect()
}

fn loads_of(source: &Source) -> Vec<Load> {
    let mut reader = Reader::default();
    // Code in a string that nests too deeply is refused by the request check.
    let _ = reader.script(&source.text, source.kind.into());
    reader.finish().0
}

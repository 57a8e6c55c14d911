//! Runs the crawl and the gathering of files in turn, and has the engines add their glue.

use std::collections::{BTreeMap, BTreeSet};

use encoding_rs::UTF_8;

use super::asset::Asset;
use super::assets::Gathering;
use super::crawl::Crawl;
use super::folders::Declared;
use super::script_files::read;
use super::scripts::TagBody;
use crate::engines::{Glue, PageScripts, Way};
use crate::support::error::Result;
use crate::support::ui;
use crate::web::address;
use crate::web::js::{Author, Kind, Survey};

/// Scripts name files, and some of those files are scripts.
pub struct Filler<'a> {
    pub crawl: Crawl<'a>,
    pub gathering: Gathering<'a>,
    /// The JS files among the gathered that have been looked at.
    pub seen: BTreeSet<String>,
}

impl Filler<'_> {
    /// Completes the user's scripts, and adds the files of each engine that the page uses. Returns the rest of what
    /// those ask for, by the number of their module.
    pub fn add_glue(&mut self, has_game: bool) -> Result<BTreeMap<usize, Glue>> {
        self.complete()?;
        let mut glues = BTreeMap::new();
        for (index, module) in self.crawl.modules.iter().enumerate() {
            let mut claims = self.crawl.claims[index].len();
            let is_used = if index == 0 { has_game } else { claims > 0 };
            if !is_used {
                continue;
            }
            ui::step("Binding", format_args!("to {}", module.engine));
            let mut glue = module.engine.glue(&mut self.page_scripts(index))?;
            self.add_files(&mut glue)?;
            // What a crate brings of its own JS may start a worker, which loads the glue in another form.
            while std::mem::replace(&mut claims, self.crawl.claims[index].len()) < claims {
                let mut more = module.engine.glue(&mut self.page_scripts(index))?;
                more.files.retain(|file| !self.crawl.scripts.files.contains_key(&file.source.address));
                self.add_files(&mut more)?;
            }
            module.engine.check(&self.page_scripts(index))?;
            glues.insert(index, glue);
        }
        Ok(glues)
    }

    fn page_scripts(&mut self, module: usize) -> PageScripts<'_> {
        let Crawl { page, folders, scripts, claims, .. } = &mut self.crawl;
        let is_built_in = page.path.is_none() && scripts.are_only_glue();
        let inline = scripts
            .tags
            .iter_mut()
            .filter_map(|tag| if let TagBody::Inline(own) = &mut tag.body { Some(own) } else { None });
        let files =
            scripts.files.values_mut().map(|script| &mut script.source).filter(|own| own.author != Author::Glue);
        PageScripts {
            loads: &claims[module],
            sources: inline.chain(files).collect(),
            survey: &scripts.survey,
            base: &folders.base,
            maps_env: scripts.import_map.get("env", "").is_some(),
            is_built_in,
        }
    }

    fn add_files(&mut self, glue: &mut Glue) -> Result<()> {
        self.crawl.scripts.redirects.extend(glue.redirects.drain(..).filter(|(from, to)| from != to));
        let sources: Vec<_> = glue.files.iter().map(|file| file.source.clone()).collect();
        glue.files.drain(..).for_each(|file| self.crawl.add_glue(file));
        sources.into_iter().try_for_each(|source| self.crawl.follow(source).map(drop))?;
        self.complete()
    }

    /// Gathers what the scripts name, and follows the scripts among that, until there are no more.
    fn complete(&mut self) -> Result<()> {
        loop {
            for strings in std::mem::take(&mut self.crawl.unheard) {
                let list: Vec<_> = strings.list.iter().map(String::as_str).collect();
                self.gathering.hear(&list, &strings.folder, &ui::path(&strings.script))?;
            }
            let declared = |entry| Declared { entry, by: "loaded from its host", is_single: true, is_spare: false };
            let hosted: Vec<_> = std::mem::take(&mut self.crawl.hosted).into_iter().map(declared).collect();
            let is_new = |own: &Declared| {
                !self.seen.contains(&own.entry.name) && !self.crawl.scripts.files.contains_key(&own.entry.name)
            };
            self.gathering.take_declared(hosted.into_iter().filter(is_new))?;
            let is_due = |(file, may_be_data): &(&Asset, bool)| {
                let is_code = self.crawl.asked.contains_key(&file.name)
                    || !(*may_be_data || self.crawl.scripts.sources().any(|source| source.path == file.path));
                address::is_script(&file.name) && is_code && !self.seen.contains(&file.name)
            };
            let due: Vec<_> = self.gathering.taken().filter(is_due).map(|(file, _)| file.clone()).collect();
            due.iter().try_for_each(|file| self.add_later(file))?;
            if due.is_empty() && !self.crawl.settle()? {
                break;
            }
        }
        // An older build's glue is ignored by git, and the page has ours in its place.
        let scripts = self.gathering.withheld().filter(|file| address::is_script(&file.name));
        let sources: Vec<_> = scripts.flat_map(|file| read(file, &file.name, Kind::Module, None)).collect();
        let older = sources.iter().filter(|source| self.crawl.is_older_glue(&source.address, source));
        older.for_each(|source| self.gathering.forget(&source.address));
        Ok(())
    }

    /// Takes a gathered file as a script that the page loads while it runs.
    fn add_later(&mut self, file: &Asset) -> Result<()> {
        self.seen.insert(file.name.clone());
        let way = self.crawl.asked.get(&file.name).copied();
        let encoding = if way == Some(Way::Element) { self.crawl.page.encoding } else { Some(UTF_8) };
        let source = match read(file, &file.name, Kind::Classic, encoding)?.of_either_kind() {
            Err(_) if way.is_none() => return Ok(()),
            Ok(source) if source.kind == Kind::Module => read(file, &file.name, Kind::Module, None)?,
            source => source?,
        };
        self.gathering.forget(&file.name);
        // One file needs no cache for use offline, and registering a service worker does nothing.
        let survey = Survey::of(&source)?;
        let is_service_worker = ["waitUntil", "respondWith"].iter().any(|name| survey.members.contains(*name))
            && !survey.reaches("postMessage");
        if is_service_worker || (way.is_none() && self.crawl.is_older_glue(&file.name, &source)) {
            return Ok(());
        }
        self.crawl.scripts.loaded_later.insert(file.name.clone(), way);
        self.crawl.add(source)
    }
}

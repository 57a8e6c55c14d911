//! Fills a site: the page, its frames, its scripts, the engines' glue, and the files that all of those name.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::SystemTime;

use encoding_rs::UTF_8;

use super::asset::Asset;
use super::assets::Gathering;
use super::crawl::{self, Crawl};
use super::declared;
use super::folders::{Declared, Folders};
use super::modules::{self, GameModule};
use super::page::Page;
use super::references::References;
use super::scripts::{Body, Scripts, Tag, Turn};
use super::whole::Site;
use crate::engines::{Canvas, Glue, Hosted, PageScripts, Way, plain};
use crate::project::{Contents, Project};
use crate::settings::Settings;
use crate::support::error::{Doing, Result};
use crate::support::own_output::is_own_output;
use crate::support::{files, ui};
use crate::web::address;
use crate::web::js::{Author, Kind, Source, Survey};
use crate::web::loads::{Holder, Target};

/// What a site is made of, beside the project's [`Contents`].
pub struct Materials<'a> {
    pub project: &'a Project,
    pub settings: &'a Settings,
    /// The game's first.
    pub modules: &'a [Hosted],
    /// The user's `--script`.
    pub script: Option<&'a Source>,
    pub build_script_runs: Vec<RangeInclusive<SystemTime>>,
}

pub fn build(contents: &Contents, materials: &Materials) -> Result<Site> {
    let site = build_page(Page::of(contents)?, contents, folders(contents, materials)?, materials, &[])?;
    site.assets.inventory.show();
    Ok(site)
}

fn folders(contents: &Contents, Materials { project, settings, build_script_runs, .. }: &Materials) -> Result<Folders> {
    let game = project.modules.first().and_then(|module| module.as_crate()).filter(|game| !game.built_in);
    let beside = contents.path.as_deref().or(settings.script.as_deref()).and_then(Path::parent);
    let root = project.built_folder.as_deref().or(beside).or(game.map(|game| game.folder())).unwrap_or(Path::new(""));
    let outputs = settings.output_files().into_iter().filter(|path| is_own_output(path));
    let mut folders = Folders {
        root: files::tidy(&std::path::absolute(Path::new(".").join(root)).reading("the path", root)?),
        others: project.folders.clone(),
        outputs: outputs.map(|path| files::real_path(&path)).collect(),
        excluded: settings.exclude.clone(),
        build_script_runs: build_script_runs.clone(),
        listed: settings.assets.clone(),
        ..Folders::default()
    };
    folders.declare(declared::of_mappings(&settings.assets, "--assets")?)?;
    for (name, bytes) in &contents.generated {
        let entry = Asset::on_disk(name, folders.place(name)).with_bytes(bytes);
        folders.declare([Declared { entry, by: "made for the page", is_single: true, is_spare: true }])?;
    }
    for (mappings, by) in &contents.declared {
        folders.declare(declared::of_mappings(mappings, by)?)?;
    }
    let Some(built) = &project.built_folder else { return Ok(folders) };
    folders.declare(declared::of_built_folder(built, contents.path.as_deref())?)?;
    Ok(folders.inside(address::folder(&folders.address_of(contents.path.as_deref().unwrap_or(built)))))
}

/// `above` are the pages whose frames this one lies in.
fn build_page(
    page: Page,
    contents: &Contents,
    mut folders: Folders,
    materials: &Materials,
    above: &[&Page],
) -> Result<Site> {
    let Materials { settings, modules, .. } = *materials;
    folders.set_base(page.base(), contents.public_url.as_deref());
    let mut references = References::of(&page, &folders, &settings.exceptions)?;
    let frames = frames(&page, &folders, &references, materials, above)?;

    let mut crawl = Crawl::new(&page, &folders, contents, &settings.exceptions, modules)?;
    let entry = contents.entry.as_deref().filter(|_| materials.script.is_none()).map(crawl::read_script).transpose()?;
    let unnamed = materials.script.filter(|_| above.is_empty()).or(entry.as_ref());
    unnamed.map_or(Ok(()), |script| crawl.add_unnamed(script))?;
    let is_in_frame = frames.values().flat_map(Site::pages).any(|frame| frame.has_game);
    let has_game = crawl.loads_game() || (above.is_empty() && !is_in_frame);
    let game = modules.first().filter(|_| has_game);

    let mut gathering = Gathering::new(&folders, &references);
    let is_framed =
        |file: &Declared| frames.contains_key(&file.entry.name) || Some(&file.entry.path) == page.path.as_ref();
    gathering.take_declared(folders.declared.values().filter(|file| has_game && !is_framed(file)).cloned())?;
    let named: Vec<_> =
        contents.named.iter().map(|path| Asset::on_disk(&folders.address_of(path), path.clone())).collect();
    let at_hand = gathering.taken().map(|(file, _)| file).chain(&named).filter(|_| modules.is_empty());
    let ready_made = GameModule::largest_of(at_hand.cloned().collect())?;

    let can_load = crawl.scripts.survey.can_load() || game.is_some_and(|game| game.engine.can_load_files());
    if settings.discovers && can_load {
        let module = game.map(|game| game.engine.module()).or(ready_made.as_ref().map(|module| &module.bytes[..]));
        gathering.discover(module.unwrap_or_default(), &page)?;
        gathering.hear_page(&page, crawl.scripts.handlers.strings.iter().map(String::as_str))?;
        named.into_iter().for_each(|file| gathering.take_named(file, "a bundle"));
    }
    let mut filler = Filler { page: &page, folders: &folders, crawl, gathering, seen: BTreeSet::new() };
    let mut glues = filler.add_glue(modules, has_game)?;
    let Filler { crawl, mut gathering, .. } = filler;

    modules::take_libraries(&crawl.module_names, &folders, &mut gathering);
    let address = |index: usize| glues.get(&index).and_then(|glue| glue.module_address.as_deref());
    let mut other_modules = Vec::new();
    for (index, other) in modules.iter().enumerate().skip(1) {
        other_modules.extend(modules::take_other(
            other,
            &crawl.module_names,
            address(index),
            &folders,
            &mut gathering,
        )?);
    }
    let module =
        game.map(|game| GameModule::of_game(game, &modules[1..], &crawl.module_names, address(0))).or(ready_made);
    let mut scripts = crawl.scripts;
    let is_in_page = |file: &&Asset| {
        let is_glue = || scripts.files.get(&file.name).is_some_and(|script| script.source.author == Author::Glue);
        module.as_ref().is_some_and(|own| own.stands_for(file))
            || scripts.loaded_later.contains(&file.name)
            || is_glue()
    };
    let files = gathering.taken().map(|(file, _)| file).chain(gathering.withheld());
    for name in Vec::from_iter(files.filter(is_in_page).map(|file| file.name.clone())).iter().chain(frames.keys()) {
        gathering.forget(name);
    }

    let own = scripts.sources().filter(|source| source.author == Author::User);
    let own: Vec<_> =
        own.map(|source| Asset::on_disk(address::within_root(&source.address), source.path.clone())).collect();
    let mut assets = gathering.finish(&own)?;
    assets.other_modules = other_modules;
    frames.iter().for_each(|(name, frame)| assets.inventory.add(&frame.assets.inventory, address::folder(name)));
    if !can_load && assets.files.iter().any(|file| !references.files.contains_key(&file.name)) {
        ui::warn("nothing in the game can load a file, so what is embedded only makes the page larger");
    }
    let usual = folders.place("assets");
    if !settings.discovers && can_load && assets.files.is_empty() && usual.is_dir() {
        let flag = format!("--assets {}", ui::path(&usual));
        ui::warn(format_args!("the game can load files, and none is embedded: you may want `{flag}`"));
    }
    references.read()?;

    let mut glue = glues.remove(&0).unwrap_or_else(plain::glue);
    place_glue(&mut glue, &mut scripts, &page);
    Ok(Site {
        page,
        folders,
        scripts,
        references,
        assets,
        module,
        glue,
        has_game,
        frames,
        inlined: contents.inputs.clone(),
    })
}

/// The local pages in frames that load something of the site. Any other goes into its frame as it is.
fn frames(
    page: &Page,
    folders: &Folders,
    references: &References,
    materials: &Materials,
    above: &[&Page],
) -> Result<BTreeMap<String, Site>> {
    let (mut frames, above) = (BTreeMap::new(), [above, &[page]].concat());
    for reference in &references.of_page {
        let (Holder::Attribute { element, .. }, Some(name)) = (reference.slot.holder, &reference.file) else {
            continue;
        };
        let path = &references.files[name].entry.path;
        let is_page = page.document.elements[element].name == "iframe" && address::media_type(name) == "text/html";
        if !is_page
            || frames.contains_key(name)
            || is_own_output(path)
            || above.iter().any(|own| own.path.as_ref() == Some(path))
        {
            continue;
        }
        let contents = Contents::of_page(Some(path))?;
        let framed = Page::of(&contents)?;
        if framed.loads.iter().any(|load| matches!(load.target, Target::Local(_) | Target::Computed)) {
            let site = build_page(framed, &contents, folders.inside(address::folder(name)), materials, &above)?;
            frames.insert(name.clone(), site);
        }
    }
    Ok(frames)
}

/// Scripts name files, and some of those files are scripts.
struct Filler<'a> {
    page: &'a Page,
    folders: &'a Folders,
    crawl: Crawl<'a>,
    gathering: Gathering<'a>,
    /// The JS files among the gathered that have been looked at.
    seen: BTreeSet<String>,
}

impl Filler<'_> {
    /// Completes the user's scripts, and adds the files of each engine that the page uses. Returns the rest of what
    /// those ask for, by the number of their module.
    fn add_glue(&mut self, modules: &[Hosted], has_game: bool) -> Result<BTreeMap<usize, Glue>> {
        self.complete()?;
        let mut glues = BTreeMap::new();
        for (index, module) in modules.iter().enumerate() {
            let mut claims = self.crawl.claims[index].len();
            if if index == 0 { !has_game } else { claims == 0 } {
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
        let Crawl { scripts, claims, .. } = &mut self.crawl;
        let is_built_in = self.page.path.is_none() && scripts.are_only_glue();
        let inline = scripts
            .tags
            .iter_mut()
            .filter_map(|tag| if let Body::Inline(own) = &mut tag.body { Some(own) } else { None });
        let files =
            scripts.files.values_mut().map(|script| &mut script.source).filter(|own| own.author != Author::Glue);
        PageScripts {
            loads: &claims[module],
            sources: inline.chain(files).collect(),
            survey: &scripts.survey,
            base: &self.folders.base,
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
            let is_due = |(file, is_declared): &(&Asset, bool)| {
                // A declared file may as well be data, or be there for another page.
                let is_code = self.crawl.asked.contains_key(&file.name)
                    || !(*is_declared || self.crawl.scripts.sources().any(|source| source.path == file.path));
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
        let sources: Vec<_> = scripts.flat_map(|file| crawl::read(file, &file.name, Kind::Module, None)).collect();
        let older = sources.iter().filter(|source| self.crawl.is_older_glue(&source.address, source));
        older.for_each(|source| self.gathering.forget(&source.address));
        Ok(())
    }

    /// Takes a gathered file as a script that the page loads while it runs.
    fn add_later(&mut self, file: &Asset) -> Result<()> {
        self.seen.insert(file.name.clone());
        let way = self.crawl.asked.get(&file.name).copied();
        let encoding = if way == Some(Way::Element) { self.page.encoding } else { Some(UTF_8) };
        let source = match crawl::read(file, &file.name, Kind::Classic, encoding)?.of_either_kind() {
            Err(_) if way.is_none() => return Ok(()),
            Ok(source) if source.kind == Kind::Module => crawl::read(file, &file.name, Kind::Module, None)?,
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
        self.crawl.scripts.loaded_later.insert(file.name.clone());
        self.crawl.add(source)
    }
}

/// Gives the glue's first and last scripts their tags, and its canvas where the page has none in time.
fn place_glue(glue: &mut Glue, scripts: &mut Scripts, page: &Page) {
    let tag = |path: String, turn, kind| Tag { element: None, turn, kind, body: Body::File(path) };
    scripts.tags.splice(..0, glue.first.take().map(|path| tag(path, Turn::First, Kind::Classic)));
    scripts.tags.extend(glue.last.take().map(|path| tag(path, Turn::Deferred, Kind::Module)));

    let Some(Canvas { id, script, .. }) = &glue.canvas else { return };
    let own = page.document.elements.iter().position(|element| element.get("id") == Some(*id));
    let makes_it = |other: &Source| {
        other.author != Author::Glue
            && other.address != *script
            && [id, "createElement"].iter().all(|word| other.text.contains(word))
    };
    let is_made = own.is_none() && scripts.sources().any(makes_it);
    for tag in scripts.tags.iter_mut().filter(|tag| matches!(&tag.body, Body::File(path) if path == script)) {
        if !is_made && own.is_none_or(|own| tag.element < Some(own)) {
            tag.turn = Turn::First;
        }
    }
    glue.canvas.take_if(|_| own.is_some() || is_made);
}

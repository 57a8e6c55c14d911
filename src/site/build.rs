//! Fills a site: the page, its frames, its scripts, the engines' glue, and the files that all of those name.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use super::asset::Asset;
use super::assets::Gathering;
use super::crawl::Crawl;
use super::declared;
use super::filler::Filler;
use super::folders::{Declared, Folders};
use super::inventory::Published;
use super::mirror::Mirror;
use super::module_strings::ModuleStrings;
use super::modules::{self, GameModule};
use super::page::Page;
use super::references::References;
use super::script_files::read_script;
use super::scripts::{Scripts, Tag, TagBody, Turn};
use super::whole::Site;
use crate::engines::{self, Canvas, Glue, Hosted, ModuleInterface, plain};
use crate::project::{Contents, Project};
use crate::settings::Settings;
use crate::support::error::{Doing, Error, Result};
use crate::support::own_output::is_own_output;
use crate::support::{files, ui};
use crate::web::address;
use crate::web::js::{Author, Kind, Source};
use crate::web::loads::{Holder, Reach, Target};

/// What a site is made of, beside the project's [`Contents`].
pub struct Materials<'a> {
    pub project: &'a Project,
    pub settings: &'a Settings,
    /// The game's first.
    pub modules: &'a [Hosted],
    /// Each of the user's `--script`.
    pub scripts: &'a [Source],
    pub build_script_runs: Vec<RangeInclusive<SystemTime>>,
    pub mirror: Arc<Mirror>,
}

pub fn build(contents: &Contents, materials: &Materials) -> Result<Site> {
    let site = build_page(Page::of(contents)?, contents, folders(contents, materials)?, materials, &[])?;
    site.assets.inventory.show();
    Ok(site)
}

fn folders(
    contents: &Contents,
    Materials { project, settings, build_script_runs, mirror, .. }: &Materials,
) -> Result<Folders> {
    let game = project.modules.first().and_then(|module| module.as_crate()).filter(|game| !game.built_in);
    let beside = contents.path.as_deref().or(settings.scripts.first().map(AsRef::as_ref)).and_then(Path::parent);
    let root = project.built_folder.as_deref().or(beside).or(game.map(|game| game.folder())).unwrap_or(Path::new(""));
    let outputs = settings.output_files().into_iter().filter(|path| is_own_output(path));
    let mut folders = Folders {
        root: files::tidy(&std::path::absolute(Path::new(".").join(root)).reading("the path", root)?),
        others: project.folders.clone(),
        outputs: outputs.map(|path| files::real_path(&path)).collect(),
        excluded: settings.exclude.clone(),
        build_script_runs: build_script_runs.clone(),
        mirror: mirror.clone(),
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
    let entry = contents.entry.as_deref().filter(|_| materials.scripts.is_empty()).map(read_script).transpose()?;
    materials.scripts.iter().filter(|_| above.is_empty()).chain(&entry).try_for_each(|own| crawl.add_unnamed(own))?;
    while crawl.settle()? {}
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

    let module = game.map(|game| game.engine.module()).or(ready_made.as_ref().map(|module| &module.bytes[..]));
    let data = &ModuleInterface::read(module.unwrap_or_default()).unwrap_or_default().data;
    let can_load = Reach { scripts: &crawl.scripts.survey, data }.can_load()
        || modules.len() > 1
        || game.is_some_and(|game| game.engine.can_load_files());
    if settings.discovers && can_load {
        gathering.discover(module.unwrap_or_default(), &page)?;
        gathering.hear_page(&page, crawl.scripts.handlers.strings.iter().map(String::as_str))?;
        named.into_iter().for_each(|file| gathering.take_named(file, "a bundle"));
        gathering.take_variants(&crawl.scripts.survey)?;
    }
    if !settings.exceptions.embed_host.is_empty() {
        ModuleStrings::read(module.unwrap_or_default())
            .addresses()
            .iter()
            .for_each(|address| crawl.take_if_hosted(address, ""));
    }
    let mut filler = Filler { crawl, gathering, seen: BTreeSet::new() };
    let mut glues = filler.add_glue(has_game)?;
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
    let is_alone =
        |own: &&GameModule| gathering.taken().all(|(file, _)| own.stands_for(file) || !file.name.ends_with(".wasm"));
    if let Some(module) = module.as_ref().filter(|_| game.is_none()).filter(is_alone) {
        let mut sources: Vec<_> = scripts.files.values_mut().map(|script| &mut script.source).collect();
        for path in engines::trim(&module.bytes, &mut sources)? {
            scripts.files.entry(path).and_modify(|script| script.keeps_globals = false);
        }
    }
    let is_in_page = |file: &&Asset| {
        let is_glue = || scripts.files.get(&file.name).is_some_and(|script| script.source.author == Author::Glue);
        module.as_ref().is_some_and(|own| own.stands_for(file))
            || scripts.loaded_later.contains_key(&file.name)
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
    assets.inventory.files.extend(module.as_ref().and_then(|module| {
        let (name, bytes) = (folders.address_of(module.path.as_ref()?), module.bytes.len() as u64);
        Some(Published { name, bytes, reason: "the game's module".to_owned() })
    }));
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
            let tag = &page.document.elements[element];
            let reads_query = ["search", "searchParams"].iter().any(|name| site.scripts.survey.members.contains(*name));
            if reads_query && tag.get("src").is_some_and(|address| address.contains('?')) {
                let error = Error::input(format!("{name} reads its query, and a frame in one file can have none"))
                    .help(
                        "pass those values by postMessage, or in a data- attribute that it reads from `frameElement`",
                    );
                return Err(page.place(tag.tag.start, error));
            }
            frames.insert(name.clone(), site);
        }
    }
    Ok(frames)
}

/// Gives the glue's first and last scripts their tags, and its canvas where the page has none in time.
fn place_glue(glue: &mut Glue, scripts: &mut Scripts, page: &Page) {
    let tag = |path: String, turn, kind| Tag { element: None, turn, kind, body: TagBody::File(path) };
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
    for tag in scripts.tags.iter_mut().filter(|tag| matches!(&tag.body, TagBody::File(path) if path == script)) {
        if !is_made && own.is_none_or(|own| tag.element < Some(own)) {
            tag.turn = Turn::First;
        }
    }
    glue.canvas.take_if(|_| own.is_some() || is_made);
}

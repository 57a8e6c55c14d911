//! Joins a module, its glue, and the user's scripts and files into what a page carries.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::json;

use super::bundle::{Bundle, File, Linkage, PAGE_SCRIPT, WORKER_PRELUDE};
use super::interface::Interface;
use super::resolve::{ImportMap, Naming, Resolver};
use super::runtime::{self, Layer, call};
use super::schedule::{self, Schedule, Scheduled};
use super::served::{self, Served};
use super::tags::{Body, Placeholder};
use super::user_scripts::UserScripts;
use super::{Glue, Hosting};
use crate::plan::Exceptions;
use crate::site::{Entry, Gathered, Gathering, Inventory, Page, References, Site};
use crate::support::error::Result;
use crate::support::ui;
use crate::web::address;
use crate::web::js::{self, Author, Kind, Linker, Names, Source, Survey};

const LOADING_ELEMENTS: [&str; 7] = ["img", "image", "audio", "video", "iframe", "object", "embed"];
const LOADING_EVENTS: [&str; 6] = ["load", "error", "loadedmetadata", "loadeddata", "canplay", "canplaythrough"];
const PAGE_EVENTS: [&str; 4] = ["readystatechange", "DOMContentLoaded", "load", "pageshow"];

pub struct Inputs<'a> {
    pub page: &'a Page,
    pub site: &'a Site,
    pub references: &'a References,
    /// The user's `--script`.
    pub script: Option<&'a Source>,
    /// As in `my_game.wasm`.
    pub module_file: &'a str,
    /// Whether a file is taken because something names it.
    pub discovers: bool,
    pub exceptions: &'a Exceptions,
}

/// A module with its glue. The scripts are not minified yet, and the module still has its names.
pub struct Bound {
    pub bundle: Bundle,
    pub linkage: Linkage,
    pub names: Names,
    pub markup: MarkupNeeds,
    /// The user's scripts that went in, with their text.
    pub sources: Vec<(PathBuf, String)>,
    /// Where the embedded files lie.
    pub files: Vec<PathBuf>,
    pub inventory: Inventory,
    /// Whether the game counts on a page of its own, and has none.
    pub lacks_page: bool,
}

/// What the scripts need of the page's markup.
#[derive(Default)]
pub struct MarkupNeeds {
    /// Each in the place of its number.
    pub placeholders: Vec<Placeholder>,
    pub removed: Vec<usize>,
    /// For the end of the body.
    pub canvas: Option<&'static str>,
    /// The events that may come before the scripts that they are meant for are unpacked.
    pub held_events: BTreeSet<String>,
    /// Whether a script can tell when the page has loaded.
    pub holds_load: bool,
}

pub fn bind(glue: &Glue, inputs: &Inputs) -> Result<Bound> {
    let Inputs { page, site, exceptions, .. } = *inputs;
    let (host, naming) = (glue.host(), Naming::Of(glue.host()));
    let interface = Interface::read(host.module())?;
    let mut user = UserScripts::gather(page, site, naming, inputs.script, exceptions)?;
    ui::step("Binding", format_args!("to {host}"));
    user.code_mut().for_each(|source| served::bring_glue_home(source, naming));
    let mut hosting = host.hosting(&interface, &mut user)?;
    let (canvas, glue_runs_first) = place_canvas(&hosting, &user, page);

    // What the scripts can do is known only once their dead code is gone, and it decides what else they get.
    let mut survey = user.handlers.clone();
    for script in schedule::schedule(&hosting, &user, page, site, naming, glue_runs_first)?.scripts {
        survey.add(Survey::of(&Source::glue("the game's script", Kind::Classic, script))?);
    }
    let has_no_page = page.path.is_none() && user.is_empty();
    hosting.add_comforts(&survey, has_no_page);
    let scheduled = schedule::schedule(&hosting, &user, page, site, naming, glue_runs_first)?;

    let (gathered, served) = gather(inputs, &mut user, naming, host.module(), runtime::can_load(&survey))?;
    host.check_start(&interface, &user)?;
    let served: Vec<_> = served.files().collect();
    // A script that is loaded later may run in the page too.
    for file in &served {
        survey.add(Survey::of(&Source::glue(&file.name, Kind::Classic, String::from_utf8_lossy(&file.bytes)))?);
    }
    let is_embedded = |name: &String| gathered.files.binary_search_by(|file| file.name.cmp(name)).is_ok();
    let layer = Layer {
        scripts: &survey,
        module: host.module(),
        module_names: runtime::module_names(inputs.module_file, &user.survey, &gathered.files),
        gathered: &gathered,
        served: &served,
        has_waiting_markup: inputs.references.files.keys().any(is_embedded),
        exceptions,
    };
    let Scheduled { scripts, schedule, placeholders, removed } = scheduled;
    let is_replayed = schedule.is_some();
    let (script, mut files) = with_runtime(scripts, schedule, &layer, &user, site, naming)?;
    files.extend(served.into_iter().chain(gathered.files));
    files.sort_by(|a, b| a.name.cmp(&b.name));

    let sees_names = user.survey.members.contains("name");
    let (held_events, holds_load) =
        if is_replayed { (early_events(page), hears_loading(page, &user)) } else { Default::default() };
    let own_files = user.sources.into_iter().filter(|source| source.author == Author::User);
    Ok(Bound {
        bundle: Bundle { script, module: host.module().to_vec(), files },
        linkage: host.linkage(),
        names: if sees_names { Names::KeepVisible } else { Names::Shorten },
        markup: MarkupNeeds { placeholders, removed, canvas, held_events, holds_load },
        sources: own_files.map(|source| (source.path, source.text)).collect(),
        files: gathered.paths,
        inventory: gathered.inventory,
        lacks_page: has_no_page && !hosting.opens_window && host.counts_on_a_page(),
    })
}

impl Hosting {
    /// Adds what a game that was not written for a portal's frame lacks there. The kit sees to this itself.
    fn add_comforts(&mut self, scripts: &Survey, has_no_page: bool) {
        if self.setup.is_empty() {
            return;
        }
        if scripts.reaches("AudioContext") {
            self.setup.insert_str(0, &call("layer/sound.js", "resumeSound", ""));
        }
        if ["keydown", "onkeydown", "keyup", "onkeyup", "KeyboardEvent", "code", "key", "keyCode"]
            .iter()
            .any(|name| scripts.reaches(name) || scripts.defined.contains(*name))
        {
            self.setup += &call("layer/keyboard.js", "holdKeyboard", "");
        }
        if has_no_page && self.opens_window {
            self.setup += &call("layer/window.js", "fillWindow", "");
        }
    }
}

/// The canvas that the page must be given, and whether the glue has to run ahead of its tag to find one.
fn place_canvas(hosting: &Hosting, user: &UserScripts, page: &Page) -> (Option<&'static str>, bool) {
    let Some(canvas) = hosting.canvas else { return (None, false) };
    let glue = user.tags.iter().find(|tag| matches!(tag.body, Body::Glue)).and_then(|tag| tag.element);
    let own = page.document.elements.iter().position(|element| element.get("id") == Some(canvas.id));
    let is_made =
        user.sources.iter().any(|script| script.text.contains(canvas.id) && script.text.contains("createElement"));
    match own {
        Some(own) => (None, glue.is_some_and(|glue| glue < own)),
        None if is_made => (None, false),
        None => (Some(canvas.markup), true),
    }
}

/// The files that the game may load, and the scripts among them.
fn gather<'a>(
    inputs: &Inputs<'a>,
    user: &mut UserScripts,
    naming: Naming<'a>,
    module: &[u8],
    can_load: bool,
) -> Result<(Gathered, Served<'a>)> {
    let (mut gathering, mut served) =
        (Gathering::new(inputs.site, inputs.references)?, Served::new(inputs.site, naming, inputs.page.encoding));
    if inputs.discovers && can_load {
        gathering.discover(module, runtime::module_names(inputs.module_file, &user.survey, &[]), inputs.page)?;
        gathering.hear_page(inputs.page, user.handlers.strings.iter().map(String::as_str))?;
    }
    let of_tags =
        user.tags.iter().filter_map(|tag| if let Body::Code(source) = &tag.body { Some(source) } else { None });
    let imported = user.sources.iter().filter(|source| source.kind == Kind::Module);
    let snippets: Vec<_> = naming.bindings().into_iter().flat_map(|bindings| bindings.snippets()).collect();
    of_tags
        .filter(|source| source.kind == Kind::Classic)
        .chain(imported)
        .chain(&snippets)
        .try_for_each(|source| served.hear(source, &mut gathering))?;
    served.complete(&mut gathering, &user.sources)?;

    let own_files = user.sources.iter().chain(&served.sources).filter(|source| source.author == Author::User);
    let as_entry = |source: &Source| Entry::on_disk(address::within_root(&source.address), source.path.clone());
    let gathered = gathering.finish(&own_files.map(as_entry).collect::<Vec<_>>())?;
    let is_for_markup = |file: &File| inputs.references.files.contains_key(&file.name);
    if !can_load && !gathered.files.iter().all(is_for_markup) {
        ui::warn("nothing in the game can load a file, so what is embedded only makes the page larger");
    }
    let assets = inputs.site.place("assets");
    if !inputs.discovers && can_load && gathered.files.is_empty() && assets.is_dir() {
        ui::warn(format_args!(
            "the game can load files, and none is embedded: you may want `--assets {}`",
            ui::path(&assets)
        ));
    }
    user.imports_glue |= served.uses_glue;
    for source in std::mem::take(&mut served.sources) {
        user.survey.add(Survey::of(&source)?);
        user.sources.push(source);
    }
    Ok((gathered, served))
}

/// The script that the loader runs, and the files that hold the other scripts.
fn with_runtime(
    mut scripts: Vec<String>,
    schedule: Option<Schedule>,
    layer: &Layer,
    user: &UserScripts,
    site: &Site,
    naming: Naming,
) -> Result<(String, Vec<File>)> {
    let mut entry = layer.installer();
    match schedule.or_else(|| layer.has_waiting_markup.then(Schedule::of_one_script)) {
        None if entry.is_empty() => return Ok((scripts.remove(0), Vec::new())),
        None => entry += &call("replay/script.js", "runScript", "0"),
        Some(schedule) => {
            let may_write = user.survey.members.contains("write")
                || user.survey.members.contains("writeln")
                || user.tags.iter().any(|tag| matches!(tag.body, Body::Outside));
            entry += if may_write {
                "import { catchWrites } from 'stickfight:replay/write.js';"
            } else {
                "const catchWrites = undefined;"
            };
            let prepare = if layer.has_waiting_markup { "() => restoreAddresses(table)" } else { "undefined" };
            entry += &call("replay/run.js", "runPage", &format!("{}, catchWrites, {prepare}", json!(schedule)));
        }
    }
    let link = |entry: String| {
        let (mut linker, import_map) = (Linker::default(), ImportMap::default());
        let unit = linker
            .add(Source::glue("the runtime", Kind::Module, entry), &mut Resolver::new(site, &import_map, naming))?;
        let code = js::minifiable(&format!("{}({unit});", linker.modules()?));
        js::prune_alone(&Source::glue("the runtime", Kind::Classic, code))
    };
    let file = |name: String, code: String| File { name, bytes: code.into_bytes() };
    let mut files: Vec<_> =
        scripts.into_iter().enumerate().map(|(number, code)| file(format!("{PAGE_SCRIPT}{number}"), code)).collect();
    if layer.has_workers() {
        files.push(file(WORKER_PRELUDE.to_owned(), link("import 'stickfight:layer/worker.js';".to_owned())?));
    }
    Ok((link(entry)?, files))
}

fn early_events(page: &Page) -> BTreeSet<String> {
    let has_media = page.document.live().any(|element| LOADING_ELEMENTS.contains(&element.name.as_str()));
    let elements = page.document.live().filter(|element| element.name != "script");
    let handled =
        elements.flat_map(|element| &element.attributes).filter_map(|attribute| attribute.name.strip_prefix("on"));
    let handled = handled.filter(|event| event.chars().all(char::is_alphabetic));
    handled.chain(LOADING_EVENTS.into_iter().filter(|_| has_media)).map(String::from).collect()
}

fn hears_loading(page: &Page, user: &UserScripts) -> bool {
    let is_heard = |event: &&str| {
        let handler = format!("on{event}");
        let is_in_markup =
            page.document.live().any(|element| element.name == "body" && element.get(&handler).is_some());
        is_in_markup
            || user.survey.strings.contains(*event)
            || user.survey.defined.contains(&handler)
            || user.survey.free.contains(&handler)
    };
    PAGE_EVENTS.iter().any(is_heard)
        || user.survey.reaches("readyState")
        || user.tags.iter().any(|tag| matches!(tag.body, Body::Outside))
}

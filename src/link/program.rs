//! Joins a site's module, scripts and files into what a page carries.

use std::collections::BTreeSet;

use serde_json::json;

use super::adapters::Adapters;
use super::bundle::{Bundle, EMPTY_MODULE, File, PAGE_SCRIPT, SERVED_SCRIPT, WORKER_PRELUDE};
use super::late::late_files;
use super::later::{Later, standing_alone};
use super::listeners::listeners;
use super::schedule::{self, Placeholder, Schedule, Scheduled};
use super::sight::Sight;
use crate::engines::ModuleInterface;
use crate::settings::Exceptions;
use crate::site::{self, PALETTE_ID, Page, Site};
use crate::support::error::Result;
use crate::web::address;
use crate::web::html::Element;
use crate::web::js::{Kind, Names, Source, Survey, call_template};
use crate::web::loads::{Reach, Sink, meaning_on};

const LOADING_EVENTS: [&str; 6] = ["load", "error", "loadedmetadata", "loadeddata", "canplay", "canplaythrough"];
const PAGE_EVENTS: [&str; 4] = ["readystatechange", "DOMContentLoaded", "load", "pageshow"];

/// The scripts are not minified yet, and the module still has its names.
pub struct Program {
    pub bundle: Bundle,
    pub names: Names,
    pub markup: MarkupNeeds,
    /// The files that may arrive after the game has started.
    pub late: BTreeSet<String>,
}

/// What the scripts need of the page's markup.
#[derive(Default)]
pub struct MarkupNeeds {
    /// Each in the place of its number.
    pub placeholders: Vec<Placeholder>,
    pub removed: Vec<usize>,
    /// The events that may come before the scripts that they are meant for are unpacked.
    pub held_events: BTreeSet<String>,
    /// Whether a script can tell when the page has loaded.
    pub holds_load: bool,
    pub sight: Sight,
    /// Whether the palette block must give up its id before the scripts run.
    pub frees_palette: bool,
    /// An import map for the browser's own loader, to stand ahead of the page's.
    pub facades: Option<String>,
    /// The scripts that hear the download's progress, to stand ahead of the payload.
    pub listeners: Vec<String>,
    /// Whether the game starts before the page has ended.
    pub starts_early: bool,
}

pub fn link(site: &Site, exceptions: &Exceptions) -> Result<Program> {
    let mut files = Vec::new();
    for asset in &site.assets.files {
        files.push(File { name: asset.name.clone(), bytes: asset.read("the file", site::FILE_LIMIT)? });
    }
    let module = site.module.as_ref().map_or(EMPTY_MODULE, |own| &own.bytes);
    let modules = files.iter().filter(|file| file.name.ends_with(".wasm")).map(|file| &file.bytes[..]).chain([module]);
    let data = &Vec::from_iter(modules.flat_map(ModuleInterface::read).flat_map(|own| own.data));

    // What the scripts can do is known only once their dead code is gone, and it decides what else they get.
    let mut scheduled = schedule::schedule(site, &site.glue.setup, &Later::default())?;
    let mut survey = survey_of(&scheduled.scripts, site.scripts.handlers.clone())?;
    let setup = with_comforts(site, &survey).unwrap_or_else(|| site.glue.setup.clone());
    let mut wider = survey.clone();
    for script in
        site.scripts.loaded_later.keys().chain(&site.scripts.imported_later).filter_map(|path| site.scripts.file(path))
    {
        wider.add(Survey::of(&script.source)?);
    }
    let reach = Reach { scripts: &wider, data };
    let later = Later::of(site, reach);
    if later != Later::default() || setup != site.glue.setup {
        scheduled = schedule::schedule(site, &setup, &later)?;
    }
    if later != Later::default() {
        survey = survey_of(&scheduled.scripts, survey)?;
    }
    let Scheduled { scripts, schedule, placeholders, removed, mut served, facades } = scheduled;
    served.append(&mut later.alone(site, reach)?);
    let listeners = listeners(site)?;
    survey = survey_of(served.values().chain(&listeners), survey)?;
    // A file that nothing is seen to run may be run all the same.
    for file in files.iter().filter(|file| address::is_script(&file.name)) {
        let code = Source::glue(&file.name, Kind::Classic, String::from_utf8_lossy(&file.bytes)).of_either_kind();
        survey.add(code.and_then(|code| Survey::of(&code)).unwrap_or_default());
    }

    let reach = Reach { scripts: &survey, data };
    let (held_events, holds_load) =
        if schedule.is_some() { (early_events(&site.page), hears_loading(site)) } else { Default::default() };
    let mut adapters = Adapters::new(site, reach, exceptions, &later);
    let late = late_files(site, &files, &adapters.layer, reach);
    let starts_early = !late.is_empty();
    adapters.starts_early = starts_early;
    let (sight, frees_palette) = (adapters.sight, needs_palettes_id(site, reach));
    let (script, mut own) = with_runtime(scripts, schedule, &adapters, site)?;
    let served =
        served.into_iter().map(|(path, code)| (format!("{SERVED_SCRIPT}{}", address::within_root(&path)), code));
    own.extend(served.map(|(name, code)| File { name, bytes: code.into_bytes() }));
    files.append(&mut own);
    files.sort_by(|a, b| a.name.cmp(&b.name));
    files.dedup_by(|a, b| a.name == b.name);
    Ok(Program {
        bundle: Bundle { script, module: module.to_vec(), files },
        names: if site.scripts.survey.members.contains("name") { Names::KeepVisible } else { Names::Shorten },
        markup: MarkupNeeds {
            placeholders,
            removed,
            held_events,
            holds_load,
            sight,
            frees_palette,
            facades,
            listeners,
            starts_early,
        },
        late,
    })
}

fn survey_of<'a>(scripts: impl IntoIterator<Item = &'a String>, mut survey: Survey) -> Result<Survey> {
    for code in scripts {
        survey.add(Survey::of(&Source::glue("the game's script", Kind::Classic, code))?);
    }
    Ok(survey)
}

/// Whether the page may have a use of its own for the palette block's id, as a global or for an element.
fn needs_palettes_id(site: &Site, reach: Reach) -> bool {
    let Site { page, scripts, glue, .. } = site;
    let finds_elements = reach.any("getElementById querySelector") && !glue.is_self_contained;
    let is_named = |names: &BTreeSet<String>| names.contains(PALETTE_ID);
    page.document.by_id(PALETTE_ID).is_some()
        || [&scripts.survey.free, &scripts.survey.declared, &scripts.survey.members].into_iter().any(is_named)
        || (finds_elements && reach.holds(PALETTE_ID))
}

/// The glue's setup, with what a game that was not written for a portal's frame lacks there.
fn with_comforts(site: &Site, scripts: &Survey) -> Option<String> {
    const OF_KEYS: [&str; 8] = ["keydown", "onkeydown", "keyup", "onkeyup", "KeyboardEvent", "code", "key", "keyCode"];
    let hears_keys = OF_KEYS.iter().any(|name| scripts.reaches(name) || scripts.defined.contains(*name));
    let is_alone = site.glue.opens_window && site.is_built_in();
    let parts = [
        scripts.reaches("AudioContext").then(|| call_template("layer/sound.js", "resumeSound", "")),
        Some(site.glue.setup.clone()),
        hears_keys.then(|| call_template("layer/keyboard.js", "holdKeyboard", "")),
        is_alone.then(|| call_template("layer/window.js", "fillWindow", "")),
    ];
    (!site.glue.is_self_contained).then(|| parts.into_iter().flatten().collect())
}

/// The script that the loader runs, and the files that hold the other scripts.
fn with_runtime(
    mut scripts: Vec<String>,
    schedule: Option<Schedule>,
    adapters: &Adapters,
    site: &Site,
) -> Result<(String, Vec<File>)> {
    let (mut entry, mut files) = (adapters.installer(), Vec::from_iter(adapters.layer.record()));
    match schedule.or_else(|| adapters.restores_markup().then(Schedule::of_one_script)) {
        None if entry.is_empty() => return Ok((scripts.remove(0), files)),
        None => entry += &call_template("replay/script.js", "runScript", "0"),
        Some(schedule) => {
            let writes = ["write", "writeln"].iter().any(|name| site.scripts.survey.members.contains(*name));
            entry += if writes || site.scripts.has_outside() {
                "import { catchWrites } from 'stickfight:replay/write.js';"
            } else {
                "const catchWrites = undefined;"
            };
            let prepare = if adapters.restores_markup() { "() => restoreMarkup(table)" } else { "undefined" };
            let mut arguments = format!("{}, catchWrites, {prepare}", json!(schedule));
            if adapters.starts_early {
                entry += "import { loadsEarly } from 'stickfight:replay/early.js';";
                arguments += ", () => loadsEarly(table)";
            }
            entry += &call_template("replay/run.js", "runPage", &arguments);
        }
    }
    let link = |entry: &str| standing_alone(Source::glue("the runtime", Kind::Module, entry), "", site);
    let file = |name: String, code: String| File { name, bytes: code.into_bytes() };
    files.extend(scripts.into_iter().enumerate().map(|(number, code)| file(format!("{PAGE_SCRIPT}{number}"), code)));
    if adapters.layer.sinks.contains(&Sink::Worker) {
        files.push(file(WORKER_PRELUDE.to_owned(), link("import 'stickfight:layer/worker.js';")?));
    }
    Ok((link(&entry)?, files))
}

fn early_events(page: &Page) -> BTreeSet<String> {
    let elements = || page.document.live().filter(|element| element.name != "script");
    let loads = |element: &Element| {
        element.name != "link"
            && element
                .attributes
                .iter()
                .any(|own| meaning_on(element, &own.name).is_some_and(|meaning| meaning.is_content()))
    };
    let has_media = elements().any(loads);
    let handled =
        elements().flat_map(|element| &element.attributes).filter_map(|attribute| attribute.name.strip_prefix("on"));
    let handled = handled.filter(|event| event.chars().all(char::is_alphabetic));
    handled.chain(LOADING_EVENTS.into_iter().filter(|_| has_media)).map(String::from).collect()
}

fn hears_loading(Site { page, scripts, .. }: &Site) -> bool {
    let is_heard = |event: &&str| {
        let handler = format!("on{event}");
        page.document.live().any(|element| element.name == "body" && element.get(&handler).is_some())
            || scripts.survey.strings.contains(*event)
            || scripts.survey.defined.contains(&handler)
            || scripts.survey.free.contains(&handler)
    };
    PAGE_EVENTS.iter().any(is_heard) || scripts.survey.reaches("readyState") || scripts.has_outside()
}

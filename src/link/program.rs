//! Joins a site's module, scripts and files into what a page carries.

use std::collections::BTreeSet;

use serde_json::json;

use super::adapters::Adapters;
use super::bundle::{Bundle, File, PAGE_SCRIPT, SERVED_SCRIPT, WORKER_PRELUDE};
use super::resolve::Resolver;
use super::schedule::{self, Placeholder, Schedule, Scheduled};
use crate::settings::Exceptions;
use crate::site::{self, Page, Site};
use crate::support::error::Result;
use crate::web::address;
use crate::web::js::{self, Kind, Linker, Names, Source, Survey, call_template};

/// For a page that has none.
const EMPTY_MODULE: &[u8] = b"\0asm\x01\0\0\0";
const LOADING_ELEMENTS: [&str; 7] = ["img", "image", "audio", "video", "iframe", "object", "embed"];
const LOADING_EVENTS: [&str; 6] = ["load", "error", "loadedmetadata", "loadeddata", "canplay", "canplaythrough"];
const PAGE_EVENTS: [&str; 4] = ["readystatechange", "DOMContentLoaded", "load", "pageshow"];

/// The scripts are not minified yet, and the module still has its names.
pub struct Program {
    pub bundle: Bundle,
    pub names: Names,
    pub markup: MarkupNeeds,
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
}

pub fn link(site: &Site, exceptions: &Exceptions) -> Result<Program> {
    let survey_of = |code: &str| Survey::of(&Source::glue("the game's script", Kind::Classic, code));
    // What the scripts can do is known only once their dead code is gone, and it decides what else they get.
    let (mut survey, mut scheduled) = (site.scripts.handlers.clone(), schedule::schedule(site, &site.glue.setup)?);
    for script in &scheduled.scripts {
        survey.add(survey_of(script)?);
    }
    if let Some(setup) = with_comforts(site, &survey).filter(|setup| *setup != site.glue.setup) {
        scheduled = schedule::schedule(site, &setup)?;
    }

    let mut files = Vec::new();
    for (path, script) in site.scripts.loaded_later.iter().filter_map(|path| Some((path, site.scripts.file(path)?))) {
        let code = standing_alone(script.source.clone(), path, site)?;
        survey.add(survey_of(&code)?);
        files.push(File { name: format!("{SERVED_SCRIPT}{}", address::within_root(path)), bytes: code.into_bytes() });
    }
    for asset in &site.assets.files {
        let bytes = asset.read("the file", site::FILE_LIMIT)?;
        // A file that nothing is seen to run may be run all the same.
        let code = address::is_script(&asset.name)
            .then(|| Source::glue(&asset.name, Kind::Classic, String::from_utf8_lossy(&bytes)));
        code.iter()
            .flat_map(|code| code.clone().of_either_kind())
            .flat_map(|code| Survey::of(&code))
            .for_each(|own| survey.add(own));
        files.push(File { name: asset.name.clone(), bytes });
    }

    let Scheduled { scripts, schedule, placeholders, removed } = scheduled;
    let (held_events, holds_load) =
        if schedule.is_some() { (early_events(&site.page), hears_loading(site)) } else { Default::default() };
    let adapters = Adapters::new(site, &survey, exceptions);
    let script = with_runtime(scripts, schedule, &adapters, site, &mut files)?;
    files.sort_by(|a, b| a.name.cmp(&b.name));
    files.dedup_by(|a, b| a.name == b.name);
    Ok(Program {
        bundle: Bundle { script, module: site.module.as_ref().map_or(EMPTY_MODULE, |own| &own.bytes).to_vec(), files },
        names: if site.scripts.survey.members.contains("name") { Names::KeepVisible } else { Names::Shorten },
        markup: MarkupNeeds { placeholders, removed, held_events, holds_load },
    })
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

/// One classic script, for the address `path`, that runs `source` with all that it imports.
fn standing_alone(source: Source, path: &str, site: &Site) -> Result<String> {
    let (mut linker, kind) = (Linker::default(), source.kind);
    let unit = linker.add(source, &mut Resolver::new(site, address::folder(path)))?;
    let code = match kind {
        Kind::Module => js::minifiable(&format!("{}({unit});", linker.modules()?)),
        Kind::Classic if linker.sources().count() == 1 => linker.classic(unit).text,
        Kind::Classic => format!("{};\n{}", linker.modules()?, linker.classic(unit).text),
    };
    js::prune(&Source::glue(path, Kind::Classic, code), |_| true)
}

/// The script that the loader runs. The other scripts go among the `files`.
fn with_runtime(
    mut scripts: Vec<String>,
    schedule: Option<Schedule>,
    adapters: &Adapters,
    site: &Site,
    files: &mut Vec<File>,
) -> Result<String> {
    let mut entry = adapters.installer();
    match schedule.or_else(|| adapters.has_waiting_markup.then(Schedule::of_one_script)) {
        None if entry.is_empty() => return Ok(scripts.remove(0)),
        None => entry += &call_template("replay/script.js", "runScript", "0"),
        Some(schedule) => {
            let writes = ["write", "writeln"].iter().any(|name| site.scripts.survey.members.contains(*name));
            entry += if writes || site.scripts.has_outside() {
                "import { catchWrites } from 'stickfight:replay/write.js';"
            } else {
                "const catchWrites = undefined;"
            };
            let prepare = if adapters.has_waiting_markup { "() => restoreAddresses(table)" } else { "undefined" };
            entry +=
                &call_template("replay/run.js", "runPage", &format!("{}, catchWrites, {prepare}", json!(schedule)));
        }
    }
    let link = |entry: &str| standing_alone(Source::glue("the runtime", Kind::Module, entry), "", site);
    let file = |name: String, code: String| File { name, bytes: code.into_bytes() };
    files.extend(scripts.into_iter().enumerate().map(|(number, code)| file(format!("{PAGE_SCRIPT}{number}"), code)));
    if adapters.has_workers() {
        files.push(file(WORKER_PRELUDE.to_owned(), link("import 'stickfight:layer/worker.js';")?));
    }
    link(&entry)
}

fn early_events(page: &Page) -> BTreeSet<String> {
    let has_media = page.document.live().any(|element| LOADING_ELEMENTS.contains(&element.name.as_str()));
    let elements = page.document.live().filter(|element| element.name != "script");
    let handled =
        elements.flat_map(|element| &element.attributes).filter_map(|attribute| attribute.name.strip_prefix("on"));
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

//! Links the scripts of a page's tags, and puts them in the order in which a browser would run them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::later::{self, Later};
use super::listeners::is_listener;
use super::resolve::Resolver;
use crate::site::{Site, Tag, TagBody, Turn};
use crate::support::error::Result;
use crate::web::js::{self, Author, Kind, Linker, Source, Survey, Unit};

/// The variable that runs a module. Every module can see it, so no script may be using the name.
const RUN: &str = "$$runModule";

/// `templates/replay/run.js` says what each field means.
#[derive(Default, Serialize)]
pub struct Schedule {
    first: Vec<ScriptStep>,
    blocking: Vec<ScriptStep>,
    deferred: Vec<ScriptStep>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct ScriptStep {
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<usize>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    attributes: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    script: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    module: Option<Unit>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_outside: bool,
}

/// A `<script>` that must not run until the payload is unpacked.
pub struct Placeholder {
    pub element: usize,
    /// It keeps its address, for the request check and for hosts that look for their own script.
    pub is_outside: bool,
}

/// The scripts that run as the page loads.
#[derive(Default)]
pub struct Scheduled {
    /// Classic scripts. The first holds every module.
    pub scripts: Vec<String>,
    /// `None` where there is one script, which needs nothing of the page.
    pub schedule: Option<Schedule>,
    /// Each in the place of its number.
    pub placeholders: Vec<Placeholder>,
    /// The `<script>` elements that have nothing left to do.
    pub removed: Vec<usize>,
    /// The code of [`Later::with_page`], by path.
    pub served: BTreeMap<String, String>,
    /// See [`later::facades`].
    pub facades: Option<String>,
}

/// `setup` is a module that runs ahead of all else.
pub fn schedule(site: &Site, setup: &str, later: &Later) -> Result<Scheduled> {
    let (mut linker, mut resolver) = (Linker::default(), Resolver::new(site, &site.folders.base));
    let setup = (!setup.is_empty()).then(|| Source::glue("setup", Kind::Module, setup));
    let setup = setup.map(|source| linker.add(source, &mut resolver)).transpose()?;
    let (mut tags, mut users) = (Vec::new(), Vec::new());
    let (listeners, others): (Vec<_>, Vec<_>) = site.scripts.tags.iter().partition(|tag| is_listener(site, tag));
    for tag in others {
        let code = site.scripts.code(tag).filter(|code| code.author != Author::Glue || !code.text.is_empty());
        let is_users = code.as_ref().is_some_and(|code| code.kind == Kind::Classic && code.author != Author::Glue);
        let written = tag.element.and_then(|index| site.page.document.elements[index].script_address());
        let is_module_file = |code: &Source| code.kind == Kind::Module && written.is_some();
        let code = code.map(|code| if is_module_file(&code) { resolver.as_module(&code, written) } else { code });
        let unit = code.map(|code| linker.add(code, &mut resolver)).transpose()?;
        users.extend(unit.filter(|_| is_users));
        tags.push((tag, unit));
    }
    linker.check_globals(users)?;
    let mut served = BTreeMap::new();
    for (path, script) in later.with_page.iter().filter_map(|path| Some((path, site.scripts.file(path)?))) {
        let unit = linker.add(script.source.clone(), &mut resolver)?;
        served.insert(path.clone(), linker.classic(unit).text);
    }
    if later.exposes {
        later::expose(&mut linker, &mut resolver, site)?;
    }
    let facades = later.has_facades.then(|| later::facades(&linker, site));
    tags.sort_by_key(|(tag, _)| tag.turn);
    let modules = linker.sources().any(|source| source.kind == Kind::Module).then(|| linker.modules()).transpose()?;
    if site.scripts.are_only_glue() {
        return Ok(Scheduled { served, facades, ..as_one_script(&linker, modules, setup, &tags)? });
    }

    let mut builder =
        Builder { removed: listeners.iter().filter_map(|tag| tag.element).collect(), ..Builder::default() };
    if let Some(modules) = modules {
        let code = format!("{{ const {RUN} = document.currentScript.run = {modules};\n{} }}", run(setup));
        let script = builder.script(Source::glue("the modules", Kind::Classic, js::minifiable(&code)), false);
        builder.schedule.first.push(ScriptStep { script, ..ScriptStep::default() });
    }
    for (tag, unit) in tags {
        let mut step = ScriptStep::default();
        match (&tag.body, unit) {
            (_, Some(unit)) if tag.kind == Kind::Module => step.module = Some(unit),
            (TagBody::File(path), Some(unit)) => {
                let keeps_globals = site.scripts.file(path).is_some_and(|script| script.keeps_globals);
                step.script = builder.script(linker.classic(unit), keeps_globals);
            }
            (_, Some(unit)) => step.script = builder.script(linker.classic(unit), true),
            // Ahead of every script that waits for the payload, the browser can run it where it stands.
            (TagBody::Outside, _) if builder.schedule.blocking.is_empty() && builder.schedule.deferred.is_empty() => {
                continue;
            }
            (TagBody::Outside, _) => step.is_outside = true,
            (TagBody::File(_), None) if tag.element.is_some() => {}
            _ => {
                builder.removed.extend(tag.element);
                continue;
            }
        }
        if let Some(index) = tag.element {
            let withheld =
                |name: &str| name == "type" || (!step.is_outside && matches!(name, "src" | "href" | "xlink:href"));
            let attributes = site.page.document.elements[index].attributes.iter().filter(|own| withheld(&own.name));
            step.attributes = attributes.map(|attribute| (attribute.name.clone(), attribute.value.clone())).collect();
            step.place = Some(builder.placeholders.len());
            builder.placeholders.push(Placeholder { element: index, is_outside: step.is_outside });
        }
        match tag.turn {
            Turn::First => builder.schedule.first.push(step),
            Turn::Blocking => builder.schedule.blocking.push(step),
            Turn::Deferred => builder.schedule.deferred.push(step),
        }
    }
    let scripts = builder.pruned(&site.scripts.handlers)?;
    Ok(Scheduled {
        scripts,
        schedule: Some(builder.schedule),
        placeholders: builder.placeholders,
        removed: builder.removed,
        served,
        facades,
    })
}

fn run(module: Option<Unit>) -> String {
    module.map(|unit| format!("{RUN}({unit});\n")).unwrap_or_default()
}

/// With no script of the user's to see them, the glue's globals can be shortened too.
fn as_one_script(
    linker: &Linker,
    modules: Option<String>,
    setup: Option<Unit>,
    tags: &[(&Tag, Option<Unit>)],
) -> Result<Scheduled> {
    let code = |(tag, unit): &(&Tag, Option<Unit>)| match (tag.kind, *unit) {
        (Kind::Classic, Some(unit)) => linker.classic(unit).text + "\n;",
        (_, unit) => run(unit),
    };
    let code: String = tags.iter().map(code).collect();
    let pruned = |code: String| js::prune_alone(&Source::glue("the glue", Kind::Classic, code));
    let script = match modules {
        Some(modules) => {
            let code = pruned(format!("const {RUN} = {modules};\n{}{code}", run(setup)))?;
            js::enclose(&Source::glue("the glue", Kind::Classic, code))?
        }
        None => pruned(code)?,
    };
    let removed = tags.iter().filter_map(|(tag, _)| tag.element).collect();
    Ok(Scheduled { scripts: vec![js::minifiable(&script)], removed, ..Scheduled::default() })
}

impl Schedule {
    /// Runs one script, once the page is there.
    pub fn of_one_script() -> Self {
        Self { first: vec![ScriptStep { script: Some(0), ..ScriptStep::default() }], ..Self::default() }
    }
}

#[derive(Default)]
struct Builder {
    schedule: Schedule,
    /// Each with whether all of its globals are kept.
    scripts: Vec<(Source, bool)>,
    placeholders: Vec<Placeholder>,
    removed: Vec<usize>,
}

impl Builder {
    fn script(&mut self, source: Source, keeps_globals: bool) -> Option<usize> {
        self.scripts.push((source, keeps_globals));
        Some(self.scripts.len() - 1)
    }

    /// The scripts, without the functions that neither they nor the handlers can call.
    fn pruned(&self, handlers: &Survey) -> Result<Vec<String>> {
        let surveys = self.scripts.iter().map(|(source, _)| Survey::of(source)).collect::<Result<Vec<_>>>()?;
        let is_reached = |name: &str| {
            let reaches = |survey: &Survey| {
                [&survey.free, &survey.global_members, &survey.strings].iter().any(|names| names.contains(name))
            };
            handlers.reaches(name) || surveys.iter().any(reaches)
        };
        self.scripts
            .iter()
            .map(|(source, keeps_globals)| js::prune(source, |name| *keeps_globals || is_reached(name)))
            .collect()
    }
}

//! Links the glue with the user's scripts, and puts them in the order in which a browser would run them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::resolve::{Naming, Resolver};
use super::tags::{Body, Placeholder};
use super::user_scripts::UserScripts;
use super::{Hosting, miniquad};
use crate::site::{Page, Site};
use crate::support::error::Result;
use crate::web::js::{self, Kind, Linker, Source, Survey, Unit};

/// The variable that runs a module. Every module can see it, so no script may be using the name.
const RUN: &str = "$$runModule";

/// `templates/replay/run.js` says what each field means.
#[derive(Default, Serialize)]
pub struct Schedule {
    first: Vec<Step>,
    blocking: Vec<Step>,
    deferred: Vec<Step>,
    rewinds: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Step {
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

/// The scripts that run as the page loads.
pub struct Scheduled {
    /// Classic scripts. The first holds every module.
    pub scripts: Vec<String>,
    /// `None` where there is one script, which needs nothing of the page.
    pub schedule: Option<Schedule>,
    /// Each in the place of its number.
    pub placeholders: Vec<Placeholder>,
    /// The `<script>` elements that have nothing left to do.
    pub removed: Vec<usize>,
}

/// `glue_runs_first` is for a glue that needs an element which the page has only after its tag.
pub(super) fn schedule(
    hosting: &Hosting,
    user: &UserScripts,
    page: &Page,
    site: &Site,
    naming: Naming,
    glue_runs_first: bool,
) -> Result<Scheduled> {
    let mut resolver = Resolver::new(site, &user.import_map, naming);
    resolver.starts_on_import = !user.calls_init;
    let mut linker = Linker::default();
    let mut add = |source: Source| linker.add(source, &mut resolver);
    let mut ours =
        |name: &str, code: &str| (!code.is_empty()).then(|| add(Source::glue(name, Kind::Module, code))).transpose();
    let (setup, start) = (ours("setup", &hosting.setup)?, ours("start", &hosting.start)?);
    let code = user.tags.iter().map(|tag| if let Body::Code(source) = &tag.body { Some(source.clone()) } else { None });
    let units = code.map(|source| source.map(&mut add).transpose()).collect::<Result<Vec<_>>>()?;
    let has_modules = linker.sources().any(|source| source.kind == Kind::Module);
    let run = |unit: Option<Unit>| unit.map(|unit| format!("{RUN}({unit});\n")).unwrap_or_default();

    if user.is_empty() {
        let classic = hosting.classic.as_ref().map_or("", |source| &source.text);
        let whole = |code: String| js::prune_alone(&Source::glue("the glue", Kind::Classic, code));
        // With no script of the user's to see them, the glue's globals can be shortened too.
        let script = if has_modules {
            let code = format!("const {RUN} = {};\n{}{classic}\n;{}", linker.modules()?, run(setup), run(start));
            js::enclose(&Source::glue("the glue", Kind::Classic, whole(code)?))?
        } else {
            whole(classic.to_owned())?
        };
        let removed = user.tags.iter().filter_map(|tag| tag.element).collect();
        return Ok(Scheduled {
            scripts: vec![js::minifiable(&script)],
            schedule: None,
            placeholders: Vec::new(),
            removed,
        });
    }

    let mut builder = Builder::default();
    if has_modules {
        let code = format!("{{ const {RUN} = document.currentScript.run = {};\n{} }}", linker.modules()?, run(setup));
        let script = builder.script(Source::glue("the modules", Kind::Classic, js::minifiable(&code)), false);
        builder.schedule.first.push(Step { script, ..Step::default() });
    }
    let mut glue = hosting.classic.clone();
    if glue_runs_first || !user.tags.iter().any(|tag| matches!(tag.body, Body::Glue)) {
        let script = glue.take().and_then(|source| builder.script(source, false));
        builder.schedule.first.extend(script.map(|_| Step { script, ..Step::default() }));
    }

    let mut tags: Vec<_> = user.tags.iter().zip(units).collect();
    tags.sort_by_key(|(tag, _)| tag.is_deferred);
    for (tag, unit) in tags {
        let mut step = Step::default();
        match (&tag.body, unit) {
            (Body::Code(source), Some(unit)) if source.kind == Kind::Module => step.module = Some(unit),
            (Body::Code(source), Some(unit)) => {
                step.script = builder.script(linker.classic(unit), !miniquad::is_plugin(&Survey::of(source)?));
            }
            (Body::Glue, _) => step.script = glue.take().and_then(|source| builder.script(source, false)),
            // Ahead of every script that waits for the payload, the browser can run it where it stands.
            (Body::Outside, _) if builder.schedule.blocking.is_empty() && builder.schedule.deferred.is_empty() => {
                continue;
            }
            (Body::Outside, _) => step.is_outside = true,
            (Body::Nothing, _) => {
                builder.removed.extend(tag.element);
                continue;
            }
            _ => {}
        }
        if let Some(index) = tag.element {
            let withheld =
                |name: &str| name == "type" || (!step.is_outside && matches!(name, "src" | "href" | "xlink:href"));
            let attributes =
                page.document.elements[index].attributes.iter().filter(|attribute| withheld(&attribute.name));
            step.attributes = attributes.map(|attribute| (attribute.name.clone(), attribute.value.clone())).collect();
            step.place = Some(builder.placeholders.len());
            builder.placeholders.push(Placeholder { element: index, is_outside: step.is_outside });
        }
        if tag.is_deferred { &mut builder.schedule.deferred } else { &mut builder.schedule.blocking }.push(step);
    }
    builder.schedule.deferred.extend(start.map(|_| Step { module: start, ..Step::default() }));
    // A template is never served as it is, so its scripts have always had the whole page.
    builder.schedule.rewinds = !page.is_tera;
    let scripts = builder.pruned(&user.handlers)?;
    Ok(Scheduled {
        scripts,
        schedule: Some(builder.schedule),
        placeholders: builder.placeholders,
        removed: builder.removed,
    })
}

impl Schedule {
    /// Runs one script, once the page is there.
    pub fn of_one_script() -> Self {
        Self { first: vec![Step { script: Some(0), ..Step::default() }], ..Self::default() }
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

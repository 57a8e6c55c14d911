//! From a plan to a finished page: compile, engines, site, link, shrink, pack, page.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::built::{Built, GamePayload};
use super::plan::Plan;
use crate::compile::{self, Compiled};
use crate::engines::{self, Hosted, Linkage};
use crate::page::{self, Shell, Title};
use crate::project::{Contents, ModuleSource, PageVariables, Project};
use crate::settings::palette::{self, Palette};
use crate::settings::{Effort, Method, Settings};
use crate::site::{self, Materials, Mirror, Site};
use crate::support::error::Result;
use crate::support::{files, ui};
use crate::web::js::Source;
use crate::{link, pack, shrink};

/// A project's modules, each with its engine.
pub struct Game {
    pub name: String,
    /// The game's own first.
    pub compiled: Vec<Compiled>,
    modules: Vec<Hosted>,
    /// Each of the user's `--script`.
    scripts: Vec<Source>,
    /// The project, once its own tools have done their work.
    project: Project,
    /// What that puts on its web server. Its hooks run only once, however often the page is finished.
    contents: Contents,
    palette: Palette,
    /// The folders of the packages from npm that its bundler has used.
    packages: BTreeSet<PathBuf>,
}

/// Every stage up to the gates.
pub fn assemble(plan: &Plan) -> Result<Built> {
    if plan.settings.effort != Effort::Debug {
        shrink::require_optimiser(plan.settings.wasm_opt.as_deref())?;
    }
    finish(&compile(plan)?, plan)
}

pub fn compile(plan @ Plan { settings, .. }: &Plan) -> Result<Game> {
    let mut project = plan.project.clone();
    project.reasons.iter().for_each(|reason| ui::step("Using", reason));
    site::refuse_too_much(&settings.assets, &settings.exclude)?;
    let scripts = settings.scripts.iter().map(|path| site::read_script(path)).collect::<Result<Vec<_>>>()?;
    project.before_compiling(settings.offline)?;

    let (mut name, mut all, mut modules) = (project.name(), Vec::new(), Vec::new());
    for source in &plan.project.modules {
        let is_game = modules.is_empty();
        let mut host = |source: &ModuleSource| {
            let mut compiled = compile::compile(source)?;
            let crates: Vec<_> = compiled.packages.iter().map(|package| package.folder.as_path()).collect();
            is_game.then(|| project.complete_module(&mut compiled.module, &crates)).transpose()?;
            Ok((engines::host(&compiled, is_game, &scripts, settings.offline)?, compiled))
        };
        let (mut hosted, mut compiled) = host(source)?;
        let is_called = |export: &String| !scripts.is_empty() || plan.project.page_says(export);
        if let Some(binary) = source.as_crate().and_then(|library| library.with_fallback())
            && !hosted.engine.starts_itself()
            && !hosted.engine.exports().iter().any(is_called)
        {
            ui::step("Using", format_args!("{}, since nothing would run {}", binary.name, compiled.file_name));
            (hosted, compiled) = host(&ModuleSource::Crate(binary))?;
            name = if is_game { hosted.name.clone() } else { name };
        }
        modules.push(hosted);
        all.push(compiled);
    }
    let game = plan.project.modules.first().and_then(ModuleSource::as_crate).zip(all.first());
    let supply =
        |request: &_| game.map_or(Ok(None), |(game, compiled)| engines::write_package(compiled, game, request));
    let packages = project.after_compiling(&supply, &settings.out)?;
    modules.truncate(project.modules.len());

    let palette = palette::resolve(settings.palette.as_ref(), modules.first().and_then(|own| own.engine.theme()))?;
    let contents = contents(&project, &modules, settings.title.as_deref().unwrap_or(&name), &palette)?;
    Ok(Game { name, compiled: all, modules, scripts, project, contents, palette, packages })
}

fn contents(project: &Project, modules: &[Hosted], title: &str, palette: &Palette) -> Result<Contents> {
    let engine = modules.first().map(|own| &own.engine);
    let variables = PageVariables {
        title,
        palette: &palette.json(),
        module_names: &Vec::from_iter(modules.iter().map(|own| own.name.clone())),
        module: engine.map_or(&[], |engine| engine.module()),
        glue: engine.map_or("", |engine| engine.generated_glue()),
    };
    Contents::of(project, &variables)
}

/// Every stage between the engines and the gates. A page that was only guessed at, and that cannot be used, is passed
/// over where the game needs none.
pub fn finish(game: &Game, plan @ Plan { settings, .. }: &Plan) -> Result<Built> {
    let Game { project, modules, .. } = game;
    let built = finish_project(game, plan, project, &game.contents);
    let needs_none = |own: &Hosted| !game.scripts.is_empty() || own.engine.can_do_without(project.page_ids());
    let Some(page) = project.page.as_ref().filter(|page| page.is_a_guess && modules.first().is_some_and(needs_none))
    else {
        return built;
    };
    let Err(fault) = built.as_ref().map_err(Clone::clone).and_then(|built| built.refuse_requests(settings)) else {
        return built;
    };
    ui::step("Using", "the built-in page instead");
    let bare = project.without_page();
    let contents = contents(&bare, &modules[..1], settings.title.as_deref().unwrap_or(&game.name), &game.palette);
    let plain = contents.and_then(|contents| finish_project(game, plan, &bare, &contents));
    let Some(plain) = plain.ok().filter(|own| own.refuse_requests(settings).is_ok()) else { return built };
    let path = ui::path(&page.path);
    ui::warn(format_args!(
        "{path} looks like the game's page, and is passed over: {fault}\nto insist on it, pass --template {path}"
    ));
    Ok(plain)
}

fn finish_project(game: &Game, plan: &Plan, project: &Project, contents: &Contents) -> Result<Built> {
    let (settings, modules, palette) = (&plan.settings, &game.modules[..project.modules.len()], game.palette.clone());
    let of_crates = game.compiled.iter().flat_map(|own| own.build_script_runs.clone());
    let build_script_runs = of_crates.chain(plan.project.step_runs()).collect();
    let mirror = Arc::new(Mirror::new(settings, plan.project.own_folder()));
    let site = site::build(
        contents,
        &Materials { project, settings, modules, scripts: &game.scripts, build_script_runs, mirror },
    )?;
    let licences = settings.licenses.then(|| page::licences(&game.compiled, &game.packages, &site));
    let notices = settings.notices.iter().map(|(_, text)| text.trim_matches('\n')).chain(licences.as_deref()).collect();
    let (page, payload) = render(&site, &game.name, &palette, notices, settings)?;

    let compiled = game.compiled.first();
    let mut facts = vec![("game", game.name.clone())];
    facts.extend((!palette.origin.is_empty()).then(|| ("palette", palette.origin.clone())));
    facts.extend(compiled.and_then(|own| Some(("opt-level", own.opt_level.clone()?))));
    facts.extend(
        (settings.effort == Effort::Debug).then(|| ("debug", "not shrunk; build without --debug to ship".into())),
    );
    let stages = vec![
        ("compiled", compiled.map_or(payload.sizes[0], |own| own.module.len())),
        ("stripped", payload.shrunk.stripped_bytes),
        ("optimised", payload.shrunk.bundle.module.len()),
        ("packed", payload.sizes[1]),
        ("page", page.len()),
    ];
    let compiled_from = plan.project.modules.iter().filter_map(ModuleSource::as_crate).flat_map(compile::files_read);
    let named = plan.project.input_files().chain(settings.input_files()).map(PathBuf::from);
    let made = files::real_path(&files::cache_folder());
    let inputs =
        site.inputs().into_iter().filter(|file| !file.starts_with(&made)).chain(compiled_from).chain(named).collect();
    let crate_name = compiled.map_or("", |own| own.file_name.trim_end_matches(".wasm")).replace('-', "_");
    Ok(Built { page, site: Arc::new(site), palette, inputs, facts, stages, payload, crate_name })
}

/// The back half: one page of the site, with those of its frames, as one document.
fn render(
    site: &Site,
    name: &str,
    palette: &Palette,
    notices: Vec<&str>,
    settings: &Settings,
) -> Result<(String, GamePayload)> {
    let (mut frames, mut framed) = (BTreeMap::new(), None);
    for (address, frame) in &site.frames {
        let (page, payload) = render(frame, name, palette, Vec::new(), settings)?;
        if !site.has_game && frame.pages().iter().any(|own| own.has_game) {
            framed.get_or_insert(GamePayload { frame: payload.frame.or_else(|| Some(page.clone())), ..payload });
        }
        frames.insert(address.clone(), page);
    }

    let link::Program { mut bundle, names, markup, late } = link::link(site, &settings.exceptions)?;
    pack::refuse_too_much(&bundle, settings.encoding)?;
    let Settings { effort, pack: method, encoding, .. } = *settings;
    let (linkage, wasm_opt) =
        (site.module.as_ref().map_or(Linkage::OPEN, |own| own.linkage), settings.wasm_opt.as_deref());
    let options = shrink::ShrinkOptions { linkage, names, effort, wasm_opt, method, estimate: pack::estimate };
    for file in bundle.files.iter_mut().filter(|file| site.assets.other_modules.contains(&file.name)) {
        file.bytes = shrink::module_alone(std::mem::take(&mut file.bytes), options)?;
    }
    let module_bytes = bundle.module.len();
    let exact = site.assets.files.iter().filter(|file| file.matches(&settings.exact)).map(|file| file.name.as_str());
    let (exact, is_heard) = (&Vec::from_iter(exact), !markup.listeners.is_empty());
    let packing =
        pack::PackOptions { method, encoding, effort, wasm_opt, exact, markup: &site.page.html, late: &late, is_heard };
    let (shrunk, packed) = shrink_and_pack(bundle, options, packing)?;

    let (sizes, method) = ([module_bytes, packed.payload_bytes, packed.html.len()], packed.method);
    let shell = Shell {
        site,
        needs: &markup,
        frames: &frames,
        palette,
        title: settings.title.as_deref().map_or(Title::Fallback(name), Title::Given),
        notices: notices.into_iter().chain(shrunk.licences.iter().map(String::as_str)).collect(),
        exceptions: &settings.exceptions,
    };
    let page = shell.render(&shrunk.bundle, packed)?;
    Ok((page, framed.unwrap_or(GamePayload { shrunk, frame: None, sizes, method })))
}

/// A model promises the smallest page, so a method that comes close to it is also tried on a module that is shrunk for it.
fn shrink_and_pack(
    bundle: link::bundle::Bundle,
    shrinking: shrink::ShrinkOptions,
    packing: pack::PackOptions,
) -> Result<(shrink::Shrunk, pack::Packed)> {
    let attempt = |bundle, method| {
        let shrunk = shrink::shrink(bundle, shrink::ShrinkOptions { method, ..shrinking })?;
        pack::pack(&shrunk.bundle, pack::PackOptions { method, ..packing }).map(|packed| (shrunk, packed))
    };
    if !packing.method.is_some_and(Method::is_modelled) || packing.effort != Effort::Full {
        return attempt(bundle, packing.method);
    }
    let mut best = attempt(bundle.clone(), packing.method)?;
    for rival in best.1.rivals.clone() {
        let other = ui::quietly(|| attempt(bundle.clone(), Some(rival)))?;
        best = std::cmp::min_by_key(best, other, |(_, packed)| packed.html.len());
    }
    Ok(best)
}

//! From a plan to a finished page, as a straight line: site, compile, glue, shrink, pack, page.

use std::path::PathBuf;

use super::draft::{self, Draft};
use crate::compile::{self, Compiled};
use crate::glue::{self, Bound, Glue};
use crate::plan::{Effort, Plan, Source};
use crate::report::size;
use crate::site::find::{self, FoundPage, PageSearch};
use crate::site::{Inventory, Site};
use crate::support::error::Result;
use crate::support::ui;
use crate::{pack, shrink};

/// A module, and the pages that could be its own.
#[derive(Clone)]
pub struct Game {
    pub name: String,
    pub compiled: Compiled,
    pub pages: Vec<FoundPage>,
}

/// A finished page that has not met the gates yet.
pub struct Built {
    pub page: String,
    /// The user's pages, style sheets and scripts that went in, with their text.
    pub sources: Vec<(PathBuf, String)>,
    /// Every file of the user's that went in.
    pub inputs: Vec<PathBuf>,
    /// What was built, in words.
    pub facts: Vec<(&'static str, String)>,
    /// The bytes after each stage.
    pub stages: Vec<(&'static str, usize)>,
    pub inventory: Inventory,
    pub site: Site,
    /// Whether the game counts on a page of its own, and has none.
    pub lacks_page: bool,
    shrunk: shrink::Shrunk,
    /// How much of the page is the payload and its loader.
    packed_length: usize,
    /// The game's crate, as its symbols spell it.
    crate_name: String,
}

impl Built {
    pub fn module(&self) -> &[u8] {
        &self.shrunk.bundle.module
    }

    /// Where the page's bytes go.
    pub fn parts(&self) -> size::Part {
        size::measure(&self.page, &self.shrunk, self.packed_length, &self.crate_name)
    }
}

/// Every stage up to the gates.
pub fn assemble(plan: &Plan) -> Result<Built> {
    if plan.effort != Effort::Debug {
        shrink::require_optimiser(plan.wasm_opt.as_deref())?;
    }
    finish(&compile(plan)?, plan)
}

/// Checks the page, and then compiles.
pub fn compile(plan: &Plan) -> Result<Game> {
    let game = compile_source(&plan.source, plan)?;
    let Source::Crate(first) = &plan.source else { return Ok(game) };
    match first.with_fallback() {
        Some(other) if !ui::quietly(|| would_run(&game, plan)) => {
            ui::step("Using", format_args!("{}, since nothing would run {}", other.name, game.compiled.file_name));
            compile_source(&Source::Crate(other), plan)
        }
        _ => Ok(game),
    }
}

fn compile_source(source: &Source, plan: &Plan) -> Result<Game> {
    let game = if let Source::Crate(game) = source { Some(game) } else { None };
    let (template, trunk) = (plan.template.as_deref(), &plan.trunk);
    let pages = find::pages(&PageSearch { game, template, trunk, discovers: plan.discovers })?;
    if let Some(game) = game {
        draft::rehearse(game, pages.first(), plan)?;
    }
    Ok(Game { name: source.name(), compiled: compile::compile(source)?, pages })
}

fn would_run(game: &Game, plan: &Plan) -> bool {
    match choose_glue(game, plan) {
        Ok((glue, _)) if glue.starts_itself() => true,
        Ok((glue, _)) => glue.has_exports() && (plan.script.is_some() || !game.pages.is_empty()),
        // The error is reported when the glue is chosen again.
        Err(_) => true,
    }
}

/// Also returns the user's `--script`.
fn choose_glue(game: &Game, plan: &Plan) -> Result<(Glue, Option<crate::web::js::Source>)> {
    let script = plan.script.as_deref().map(glue::read_script).transpose()?;
    if plan.bundled.is_some() {
        return Ok((Glue::of_page(&game.compiled)?, script));
    }
    let ready_made = if let Source::Module(path) = &plan.source { Some(path.as_path()) } else { None };
    Ok((Glue::choose(&game.compiled, script.as_ref(), ready_made, plan.offline)?, script))
}

/// Every stage between the compiler and the gates.
pub fn finish(game: &Game, plan: &Plan) -> Result<Built> {
    let (glue, script) = choose_glue(game, plan)?;
    let mut draft = Draft::of_best_page(game, &glue, script.as_ref(), plan)?;
    drop(glue);
    pack::refuse_too_much(&draft.bound.bundle, plan.encoding)?;

    let (linkage, names, wasm_opt) = (draft.bound.linkage, draft.bound.names, plan.wasm_opt.as_deref());
    let options =
        shrink::Options { linkage, names, effort: plan.effort, wasm_opt, method: plan.pack, estimate: pack::estimate };
    let shrunk = shrink::shrink(std::mem::take(&mut draft.bound.bundle), options)?;
    let packed = pack::pack(
        &shrunk.bundle,
        pack::Options {
            method: plan.pack,
            encoding: plan.encoding,
            effort: plan.effort,
            wasm_opt,
            offline: plan.offline,
        },
    )?;
    let (payload_bytes, packed_length) = (packed.payload_bytes, packed.html.len());
    let mut shell = draft.shell(game, plan);
    shell.notices.extend(shrunk.licences.iter().map(String::as_str));
    let page = shell.render(&shrunk.bundle, packed)?;

    let mut facts = vec![("game", game.name.clone()), ("palette", draft.palette.origin.clone())];
    facts.extend(game.compiled.opt_level.clone().map(|level| ("opt-level", level)));
    facts.extend((plan.effort == Effort::Debug).then(|| ("debug", "not shrunk; build without --debug to ship".into())));
    let stages = vec![
        ("compiled", game.compiled.module.len()),
        ("stripped", shrunk.stripped_bytes),
        ("optimised", shrunk.bundle.module.len()),
        ("packed", payload_bytes),
        ("page", page.len()),
    ];
    let compiled_from = if let Source::Crate(game) = &plan.source { compile::files_read(game) } else { Vec::new() };
    let named = plan.input_files().chain(plan.trunk.file.as_deref()).map(PathBuf::from);
    let (sources, inputs) = (draft.sources(), draft.inputs().into_iter().chain(compiled_from).chain(named).collect());
    let (site, Bound { inventory, lacks_page, .. }) = (draft.site, draft.bound);
    let crate_name = game.compiled.file_name.trim_end_matches(".wasm").replace('-', "_");
    Ok(Built { crate_name, page, sources, inputs, facts, stages, inventory, site, lacks_page, shrunk, packed_length })
}

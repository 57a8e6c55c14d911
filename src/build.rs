//! The build, as a straight line: plan, compile, bind, shrink, pack, page, gates, publish.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::cli::Cli;
use crate::compile::Compiled;
use crate::error::{Failure, Result};
use crate::gates::{Gates, Subject};
use crate::plan::{Order, Plan};
use crate::{bind, compile, files, pack, page, palette, plan, shrink, size, ui};

/// A finished page that has not met the gates yet.
pub struct Built {
    pub page: String,
    /// The user's files that went into the page, with their text.
    pub sources: Vec<(PathBuf, String)>,
    pub shrunk: shrink::Shrunk,
    pub packed: pack::Packed,
    /// What was built, in words.
    pub facts: Vec<(&'static str, String)>,
    /// The bytes after each stage.
    pub stages: Vec<(&'static str, usize)>,
}

/// Builds the page and, if it passes every gate, publishes it.
pub fn run(arguments: &[OsString], flags: Cli) -> Result<Option<Failure>> {
    let order = Order::read(arguments);
    let cli = order.as_ref().map_or(&flags, |order| &order.cli);
    let gates = Gates::for_build(cli.gates.clone(), &plan::out(cli), &plan::named_inputs(cli))?;
    // A report from an earlier run must not outlive a build that could not even be planned.
    order
        .and_then(Order::plan)
        .and_then(|plan| gate_and_publish(&plan, &gates))
        .inspect_err(|error| gates.report_error(error))
}

fn gate_and_publish(plan: &Plan, gates: &Gates) -> Result<Option<Failure>> {
    let built = assemble(plan)?;
    let subject = Subject {
        page: built.page.as_bytes(),
        path: &plan.out,
        facts: built.facts.clone(),
        stages: &built.stages,
        sources: &built.sources,
        largest_parts: Some(&|| size::largest_parts(&built)),
    };
    let verdict = gates.judge(&subject)?;
    gates.record(&verdict)?;
    if verdict.failure().is_none() {
        ui::step("Publishing", ui::path(&plan.out));
        files::publish(&plan.out, subject.page)?;
    }
    gates.conclude(&verdict);
    Ok(verdict.failure())
}

/// Every stage up to the gates.
pub fn assemble(plan: &Plan) -> Result<Built> {
    finish(compile::compile(&plan.source)?, plan)
}

/// Every stage between the compiler and the gates.
pub fn finish(compiled: Compiled, plan: &Plan) -> Result<Built> {
    let compiled_bytes = compiled.module.len();
    let chosen = bind::choose(compiled, plan)?;
    let palette = palette::resolve(plan.palette.as_ref(), chosen.game.as_ref())?;
    let draft = page::draft(plan, &chosen, &palette)?;
    let bound = bind::link(chosen, &draft.inlined, &draft.site, plan)?;
    let shrunk = shrink::shrink(bound.bundle, bound.glue, plan)?;
    let packed = pack::pack(&shrunk.bundle, plan.pack, plan.effort, plan.wasm_opt.as_deref())?;
    let page = draft.finish(plan, &palette, &shrunk.bundle, bound.evaluates, &packed)?;

    let facts = vec![("game", plan.source.name()), ("palette", palette.origin)];
    let stages = vec![
        ("compiled", compiled_bytes),
        ("stripped", shrunk.stripped_bytes),
        ("optimised", shrunk.bundle.module.len()),
        ("packed", packed.payload_bytes),
        ("page", page.len()),
    ];
    let sources = [draft.sources(), bound.sources].concat();
    Ok(Built { page, sources, shrunk, packed, facts, stages })
}

//! The build: the page is assembled, judged, and published if it passes.

use std::ffi::OsString;

use super::assemble::{Built, assemble};
use super::judge::Judge;
use super::outputs;
use crate::gates::{Build, Subject};
use crate::plan::flags::Cli;
use crate::plan::{self, Effort, Order, Plan};
use crate::report::size;
use crate::support::error::{Error, Failure, Result};

/// Builds the page and, if it passes every gate, publishes it.
pub fn run(arguments: &[OsString], flags: Cli) -> Result<Option<Failure>> {
    let order = Order::read(arguments);
    let cli = order.as_ref().map_or(&flags, |order| &order.cli);
    let judge = Judge::for_build(cli.gates.clone(), &plan::out(cli), &plan::named_inputs(cli))?;
    // A report from an earlier run must not outlive a build that could not even be planned.
    let report_error = |error: &Error| judge.report_error(error);
    let plan = order.and_then(Order::plan).inspect_err(report_error)?;
    let plan = if flags.debug { plan.for_debugging() } else { plan };
    let refuse_to_overwrite = || judge.refuse_to_overwrite_page(plan.trunk.dist.as_deref());
    refuse_to_overwrite().inspect_err(report_error)?;
    let built = assemble(&plan).inspect_err(report_error)?;
    // A long compile gives the user, and a build script, time to write the file.
    refuse_to_overwrite().inspect_err(report_error)?;
    outputs::refuse_to_replace_inputs(&built.inputs, &plan.output_files()).inspect_err(report_error)?;
    gate_and_publish(&built, &plan, &judge).inspect_err(report_error)
}

fn gate_and_publish(built: &Built, plan: &Plan, judge: &Judge) -> Result<Option<Failure>> {
    let subject = Subject {
        page: built.page.as_bytes(),
        path: &plan.out,
        facts: built.facts.clone(),
        stages: &built.stages,
        sources: &built.sources,
        inventory: built.inventory.clone(),
        build: Some(Build { site: &built.site, module: built.module(), lacks_page: built.lacks_page }),
        is_for_debugging: plan.effort == Effort::Debug,
        largest_parts: Some(&|| size::largest_parts(&built.parts())),
    };
    let verdict = judge.judge(&subject)?;
    judge.record(&verdict, Some(subject.page))?;
    judge.conclude(&verdict);
    Ok(verdict.failure())
}

//! The build: the page is assembled, judged, and published if it passes.

use std::ffi::OsString;

use super::assemble::{Built, assemble};
use super::judge::Judge;
use super::outputs;
use crate::gates::Subject;
use crate::plan::flags::Cli;
use crate::plan::{self, Effort, Order, Plan};
use crate::report::size;
use crate::support::error::{Error, Failure, Result};

/// Builds the page and, if it passes every gate, publishes it.
pub fn run(arguments: &[OsString], flags: Cli) -> Result<Option<Failure>> {
    let order = Order::read(arguments);
    let cli = order.as_ref().map_or(&flags, |order| &order.cli);
    let mut judge = Judge::for_build(cli.gates.clone(), &plan::out(cli), &plan::named_inputs(cli))?;
    let reports = [(&cli.gates.report, &flags.gates.report), (&cli.gates.summary, &flags.gates.summary)];
    let settings = reports.into_iter().filter(|(_, flag)| flag.is_none());
    judge.standing_reports.extend(settings.filter_map(|(path, _)| path.clone()));
    // A report from an earlier run must not outlive a build that could not even be planned.
    let report_error = |error: &Error| judge.report_error(error);
    let plan = order.and_then(Order::plan).inspect_err(report_error)?;
    let plan = if flags.debug { plan.for_debugging() } else { plan };
    // These two errors write no report, which might be the very file.
    outputs::refuse_among_assets(&plan.assets, &plan.output_files())?;
    let built = assemble(&plan).inspect_err(report_error)?;
    outputs::refuse_to_replace(&built.inputs, &plan.output_files())?;
    gate_and_publish(&built, &plan, &judge).inspect_err(report_error)
}

fn gate_and_publish(built: &Built, plan: &Plan, judge: &Judge) -> Result<Option<Failure>> {
    let subject = Subject {
        page: built.page.as_bytes(),
        path: &plan.out,
        facts: built.facts.clone(),
        stages: &built.stages,
        sources: &built.sources,
        // A page for finding a fault is wanted most when it fails.
        doubts: if plan.effort == Effort::Debug { &[] } else { &built.doubts },
        omissions: built.omissions.as_ref(),
        largest_parts: Some(&|| size::largest_parts(&built.parts())),
    };
    let verdict = judge.judge(&subject)?;
    judge.record(&verdict, Some(subject.page))?;
    judge.conclude(&verdict);
    Ok(verdict.failure())
}

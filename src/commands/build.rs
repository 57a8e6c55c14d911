//! The build, and `pack`: the page is assembled, judged, and published if it passes.

use std::cell::LazyCell;
use std::ffi::OsString;
use std::sync::Arc;

use super::assemble::assemble;
use super::built::Built;
use super::judge::Judge;
use super::outputs;
use super::plan::{Invocation, Plan};
use crate::gates::{Build, Failed, Gate, Subject};
use crate::page;
use crate::project::Project;
use crate::report::size;
use crate::settings::Effort;
use crate::settings::flags::Cli;
use crate::support::error::{Error, Failure, Result};
use crate::web::address;

/// Builds the page and, if it passes every gate, publishes it.
pub fn run(arguments: &[OsString], flags: Cli) -> Result<Option<Failure>> {
    let invocation = Invocation::read(arguments);
    let cli = invocation.as_ref().map_or(&flags, |invocation| &invocation.cli);
    let judge = Judge::for_build(cli.gates().clone(), &cli.out(), &cli.named_inputs())?;
    // A report from an earlier run must not outlive a build that could not even be planned.
    let report_error = |error: &Error| judge.report_error(error);
    let plan = invocation.and_then(Invocation::plan).inspect_err(report_error)?;
    let plan = if flags.debug { plan.for_debugging() } else { plan };
    let refuse_to_overwrite = || judge.refuse_to_overwrite_page(Some(&plan.project));
    refuse_to_overwrite().inspect_err(report_error)?;
    let advised = |error: Error| {
        if error.failure == Failure::Build {
            Error { help: with_advice(&plan.project, error.help), ..error }
        } else {
            error
        }
    };
    let built = assemble(&plan).map_err(advised).inspect_err(report_error)?;
    // A long compile gives the user, and a build script, time to write the file.
    refuse_to_overwrite().inspect_err(report_error)?;
    outputs::refuse_to_replace_inputs(&built.inputs, &plan.settings.output_files()).inspect_err(report_error)?;
    gate_and_publish(&built, &plan, &judge).inspect_err(report_error)
}

fn gate_and_publish(built: &Built, Plan { settings, project }: &Plan, judge: &Judge) -> Result<Option<Failure>> {
    let (site, palette) = (built.site.clone(), built.palette.clone());
    let server = Arc::new(move |path: &str| page::served(&site, &palette, path)) as _;
    let mut files = built.site.with_game().assets.files.iter();
    let recodes_pictures = files.any(|file| address::extension(&file.name) == "png" && !file.matches(&settings.exact));
    let parts = LazyCell::new(|| built.parts());
    let subject = Subject {
        page: built.page.as_bytes(),
        path: &settings.out,
        facts: built.facts.clone(),
        stages: &built.stages,
        contents: Some(built.contents()),
        weigh_parts: Some(&|| size::weights(&parts)),
        sources: &built.site.sources(),
        build: Some(Build { site: &built.site, server: &server, module: built.module(), recodes_pictures }),
        is_for_debugging: settings.effort == Effort::Debug,
        explain_size: Some(&|| size::explain(&parts, &built.advice(&parts, settings))),
    };
    let mut verdict = judge.judge(&subject)?;
    let has_stopped = |failed: &&mut Failed| {
        matches!(failed.gate, Gate::PlayErrors | Gate::PlayMissingFiles | Gate::PlayHang | Gate::PlayBlank)
    };
    if let Some(failed) = verdict.report.failures.iter_mut().find(has_stopped) {
        failed.help = with_advice(project, failed.help.take());
    }
    judge.record(&verdict, Some(subject.page))?;
    judge.conclude(&verdict);
    Ok(verdict.failure())
}

/// The project's own way comes ahead of any remedy of ours.
fn with_advice(project: &Project, help: Option<String>) -> Option<String> {
    project.advice().into_iter().chain(help).reduce(|advice, help| format!("{advice}\n{help}"))
}

//! `check`: the gates alone, on anyone's page.

use std::path::Path;

use super::judge::Judge;
use crate::gates::{LARGEST_PAGE, Subject};
use crate::settings::GateArgs;
use crate::support::error::{Error, Failure, Result};
use crate::support::files;

pub fn run(path: &Path, args: GateArgs) -> Result<Option<Failure>> {
    let judge = Judge::for_page(args, path)?;
    let report_error = |error: &Error| judge.report_error(error);
    let page = files::read("the page", path, LARGEST_PAGE).inspect_err(report_error)?;
    let subject = Subject::finished(&page, path);
    let verdict = judge.judge(&subject).inspect_err(report_error)?;
    judge.record(&verdict, None)?;
    judge.conclude(&verdict);
    Ok(verdict.failure())
}

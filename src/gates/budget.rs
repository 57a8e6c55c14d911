//! The gates on size.

use super::{Failed, Gate, Report, Subject, changes};
use crate::support::ui;

const CHANGES_SHOWN: usize = 8;

/// Every limit is inclusive.
pub fn judge(report: &Report, subject: &Subject) -> Vec<Failed> {
    let mut failed = Vec::new();
    let limits = [
        (Gate::Budget, "page", "--budget", report.bytes, report.budget),
        (Gate::ZipBudget, "zip", "--zip-budget", report.zip_bytes, report.zip_budget),
    ];
    for (gate, what, flag, bytes, limit) in limits {
        if let Some((bytes, limit)) = bytes.zip(limit).filter(|(bytes, limit)| bytes > limit) {
            let (excess, bytes, limit) = (ui::bytes(bytes - limit), ui::bytes(bytes), ui::bytes(limit));
            let message = format!("the {what} is {bytes}: {excess} over its budget of {limit}");
            failed.push(Failed::new(gate, message, remedy(subject, flag)));
        }
    }
    // With a zip budget it is the zip that a portal counts.
    let zip_growth = report.zip_growth.filter(|_| report.zip_budget.is_some());
    for (what, growth) in [("page", report.growth), ("zip", zip_growth)] {
        let growth = growth.and_then(|growth| u64::try_from(growth).ok());
        if let Some((growth, limit)) = growth.zip(report.max_growth).filter(|(growth, limit)| growth > limit) {
            let (excess, growth, limit) = (ui::bytes(growth - limit), ui::bytes(growth), ui::bytes(limit));
            let message =
                format!("the {what} grew by {growth} since the baseline: {excess} more than the {limit} allowed");
            failed.push(Failed::new(Gate::Growth, message, remedy(subject, "--max-growth")));
        }
    }
    let Some(first) = failed.first_mut() else { return failed };
    let changes = changes::lines(report.changes.as_deref().unwrap_or_default(), CHANGES_SHOWN, ui::excerpt);
    if !changes.is_empty() {
        first.message += "\nwhat has changed since the baseline, in bytes:";
        first.message.extend(changes.iter().map(|(growth, what)| format!("\n{growth:>12}  {what}")));
    } else if report.changes.is_none() && report.baseline.is_some() && report.parts.is_some() {
        first.message += "\nthe baseline does not list its parts, so it cannot show which of them grew";
    }
    // What grew is the whole answer to a limit on growth.
    if let Some(explain_size) = subject.explain_size.filter(|_| changes.is_empty() || first.gate != Gate::Growth) {
        first.message += &explain_size();
    }
    failed
}

fn remedy(subject: &Subject, flag: &str) -> String {
    match subject.explain_size {
        Some(_) => format!("see where the bytes go with `stickfight-build size`, or raise {flag}"),
        None => format!("make the page smaller, or raise {flag}"),
    }
}

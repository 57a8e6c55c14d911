//! The gates on size.

use super::{Failed, Gate, Report, Subject};
use crate::support::ui;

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
    if let Some((first, explain_size)) = failed.first_mut().zip(subject.explain_size) {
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

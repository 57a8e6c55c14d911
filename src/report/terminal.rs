//! The results as the terminal shows them.

use std::path::Path;

use super::{ANY_HOST, against, change};
use crate::gates::{Finding, Gate, Report, StartOutcome, changes};
use crate::support::ui;

const FINDINGS_SHOWN: usize = 20;
const CHANGES_SHOWN: usize = 3;

pub fn tell_failures(report: &Report) {
    for failed in &report.failures {
        let mut message = failed.message.clone();
        if failed.gate == Gate::Requests {
            let findings = Finding::grouped(&report.requests);
            for finding in findings.iter().take(FINDINGS_SHOWN) {
                message += &format!("\n  {}", finding.replace('\n', "\n  "));
            }
            if findings.len() > FINDINGS_SHOWN {
                message += &format!("\n  and {} more, which --report lists", findings.len() - FINDINGS_SHOWN);
            }
        }
        ui::error(&message, failed.help.as_deref());
    }
}

/// Each size on the way to the page, with what it is of.
fn stages(report: &Report) -> Vec<(&'static str, u64, &'static str)> {
    let Some(contents) = report.contents else { return Vec::new() };
    let stage = |name| report.stages.iter().find(|stage| stage.name == name).map_or(0, |stage| stage.bytes);
    let rows = [
        ("compiled", stage("compiled"), ""),
        ("stripped", stage("stripped"), ""),
        ("optimised", stage("optimised"), ": the module"),
        ("scripts", contents.scripts, ""),
        ("files", contents.files, ""),
        (
            "packed",
            stage("packed"),
            if contents.files > 0 { ": module, scripts and files" } else { ": module and scripts" },
        ),
        ("inlined", contents.inlined, ": files in the markup"),
    ];
    rows.into_iter().filter(|(_, bytes, _)| *bytes > 0).collect()
}

/// `zip` is where the zip was written, if it was.
pub fn closing_summary(report: &Report, is_build: bool, zip: Option<&Path>) -> String {
    let is_started = report.start.outcome == StartOutcome::Started;
    let outcome = match (report.failures.is_empty(), is_build) {
        (true, true) if is_started => "built, and passed every gate",
        (true, false) if is_started => "passed every gate",
        (true, true) => "built, but not started",
        (true, false) => "passed the checks, but not started",
        (false, true) => "failed, so it was not written",
        (false, false) => "failed",
    };
    let mut rows: Vec<(&str, String)> = report.facts.iter().map(|(name, value)| (*name, value.clone())).collect();

    let stages = stages(report);
    let width = ui::count(stages.iter().map(|(_, bytes, _)| *bytes).chain(report.bytes).max().unwrap_or(0)).len();
    let size = |bytes: u64, budget: Option<u64>| {
        let budget = budget.map(|budget| format!(" ({})", against(bytes, budget)));
        format!("{:>width$} bytes{}", ui::count(bytes), budget.unwrap_or_default())
    };
    rows.extend(stages.into_iter().map(|(name, bytes, note)| (name, size(bytes, None) + note)));
    rows.extend(report.bytes.map(|bytes| ("page", size(bytes, report.budget))));
    let place = zip.map(|path| format!(" in {}", ui::path(path))).unwrap_or_default();
    rows.extend(report.zip_bytes.map(|bytes| ("zip", size(bytes, report.zip_budget) + &place)));
    if let Some((bytes, baseline)) = report.bytes.zip(report.baseline.as_ref()) {
        rows.push((
            "baseline",
            format!("{}; since then, {}", size(baseline.bytes, None), change(bytes, baseline.bytes)),
        ));
    }
    let changes = changes::lines(report.changes.as_deref().unwrap_or_default(), CHANGES_SHOWN, ui::excerpt);
    rows.extend(changes.into_iter().map(|(growth, what)| ("", format!("{growth:>width$}  {what}"))));

    let in_play = report.play.as_ref().map(|play| format!(", {} made in play", play.traffic.requests.len()));
    rows.push(("requests", format!("{} found{}", ui::count(report.requests.len()), in_play.unwrap_or_default())));
    let mut allowed = [&report.allowed_hosts[..], &report.allowed_files].concat();
    allowed.iter_mut().filter(|host| *host == "*").for_each(|host| *host = ANY_HOST.to_owned());
    let lists = [
        ("links", report.link_names()),
        ("embedded", report.embedded_hosts.clone()),
        ("allowed", allowed),
        ("dropped", report.dropped.clone()),
        ("waived", report.waived.clone()),
    ];
    rows.extend(lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(name, list)| (name, list.join(", "))));
    rows.push(("start", report.start.to_string()));
    rows.extend(report.play.as_ref().map(|play| ("play", play.figures())));
    rows.extend(report.play.iter().flat_map(|play| play.lists(str::to_owned)));

    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let rows: String = rows.iter().map(|(name, value)| format!("  {name:<width$}  {value}\n")).collect();
    format!("{}: {outcome}\n{rows}", report.page)
}

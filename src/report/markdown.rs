//! The results as GitHub's Markdown. Whatever came from the page or the user stands in a code span or a fenced block,
//! where it can make no link, image, tag or mention.

use super::{against, change};
use crate::gates::{Finding, Gate, Report, changes};
use crate::support::ui::{self, excerpt};

/// Keeps the summary under GitHub's limit on a comment, 65,536 characters.
const FINDINGS_SHOWN: usize = 30;
const CHANGES_SHOWN: usize = 15;

impl Report {
    pub fn markdown(&self) -> String {
        let outcome = if self.failures.is_empty() { "✅ Passed" } else { "❌ Failed" };
        let mut blocks = vec![format!("### {outcome}: {}", code(&self.page))];
        blocks.extend(self.sizes());
        blocks.extend(self.changes());
        blocks.push(self.facts());
        for failed in &self.failures {
            let mut text = failed.message.clone();
            if failed.gate == Gate::Requests {
                let findings = Finding::grouped(&self.requests);
                text.extend(findings.iter().take(FINDINGS_SHOWN).map(|finding| format!("\n{finding}")));
                if findings.len() > FINDINGS_SHOWN {
                    text += &format!("\nand {} more", findings.len() - FINDINGS_SHOWN);
                }
            }
            text.extend(failed.help.iter().map(|help| format!("\nhelp: {help}")));
            let fence = backticks(&text, 3);
            blocks.push(format!("{fence}text\n{text}\n{fence}"));
        }
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n") + "\n"
    }

    fn sizes(&self) -> Option<String> {
        let row = |name: &str, bytes: u64, budget: Option<u64>, before: Option<u64>| {
            let budget = budget.map_or("none".to_owned(), |budget| against(bytes, budget));
            let since = before.map(|before| format!("{} from {}", change(bytes, before), ui::count(before)));
            format!("\n| {name} | {} | {budget} | {} |", ui::count(bytes), since.as_deref().unwrap_or("no baseline"))
        };
        let baseline = self.baseline.as_ref();
        let mut table = "| | Bytes | Limit | Change |\n|---|--:|---|---|".to_owned();
        table += &row("Page", self.bytes?, self.budget, baseline.map(|baseline| baseline.bytes));
        if let Some(bytes) = self.zip_bytes {
            table += &row("Zip", bytes, self.zip_budget, baseline.and_then(|baseline| baseline.zip_bytes));
        }
        Some(table)
    }

    fn changes(&self) -> Option<String> {
        let lines = changes::lines(self.changes.as_deref().filter(|all| !all.is_empty())?, CHANGES_SHOWN, code);
        let items = String::from_iter(lines.iter().map(|(growth, what)| format!("\n- **{growth}** {what}")));
        // The rule keeps the list apart from the one that follows.
        Some(format!("Changed since the baseline, in bytes:\n{items}\n\n---"))
    }

    fn facts(&self) -> String {
        let mut items: Vec<_> = self.facts.iter().map(|(name, value)| format!("- {name}: {}", code(value))).collect();
        if self.bytes.is_some() {
            items.push(format!("- requests found: {}", ui::count(self.requests.len())));
            items.push(format!("- start: {}", code(&self.start.to_string())));
        }
        let links = self.link_names();
        let lists = [
            ("link", &links),
            ("embedded host", &self.embedded_hosts),
            (
                "allowed host",
                &Vec::from_iter(
                    self.allowed_hosts.iter().map(|host| if host == "*" { super::ANY_HOST } else { host }.to_owned()),
                ),
            ),
            ("allowed file", &self.allowed_files),
            ("dropped", &self.dropped),
            ("waived", &self.waived),
        ];
        items.extend(
            lists.iter().flat_map(|(name, list)| list.iter().map(move |item| format!("- {name}: {}", code(item)))),
        );
        if let Some(play) = &self.play {
            items.push(format!("- requests made in play: {}", play.traffic.requests.len()));
            items.push(format!("- play: {}", play.figures()));
            items.extend(play.lists(code).map(|(name, list)| format!("- {name}: {list}")));
        }
        items.join("\n")
    }
}

fn code(text: &str) -> String {
    let text = excerpt(text);
    let (ticks, gap) = (backticks(&text, 1), if text.contains('`') { " " } else { "" });
    format!("{ticks}{gap}{text}{gap}{ticks}")
}

/// A run of backticks that nothing in `text` can close.
fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

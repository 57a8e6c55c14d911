//! The parts of a page as a table for the terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::culprits::Culprit;
use super::parts::{CODE, Part};
use crate::support::ui;

const HEADING: Style = Style::new().bold();
const BAR: Style = AnsiColor::Cyan.on_default();
const BAR_WIDTH: usize = 20;
const NAME_WIDTH: usize = 64;

/// Shows at most `top` crates, files and functions, and sums the others.
pub fn render(page: &Part, culprits: &[Culprit], top: usize) -> String {
    let mut table = Table { text: String::new(), page_bytes: page.bytes };
    if !culprits.is_empty() {
        _ = writeln!(table.text, "{HEADING}What would save the most, roughly{HEADING:#}");
        table.text.extend(culprits.iter().map(|culprit| advice(culprit) + "\n").chain(["\n".to_owned()]));
    }
    table.heading("Part");
    for part in &page.parts {
        table.row(&part.name, part.bytes, part.raw_bytes);
        table.rows(&part.parts.iter().collect::<Vec<_>>(), top, "  ");
    }
    table.row("the whole page", page.bytes, page.raw_bytes);

    let functions = functions(page);
    if !functions.is_empty() {
        table.text.push('\n');
        table.heading("Function, with what was inlined into it");
        table.rows(&functions, top, "");
    }
    table.text
}

/// A file's name may hold anything.
pub fn advice(Culprit { name, bytes, remedy }: &Culprit) -> String {
    format!("{:>10}  {name}: {remedy}", ui::count(bytes)).replace(char::is_control, "\u{fffd}")
}

/// Largest first.
pub fn functions(page: &Part) -> Vec<&Part> {
    let crates = page.parts.iter().filter(|part| part.name == CODE).flat_map(|code| &code.parts);
    let mut functions: Vec<_> = crates.flat_map(|krate| &krate.parts).collect();
    functions.sort_by_key(|function| std::cmp::Reverse(function.bytes));
    functions
}

struct Table {
    text: String,
    page_bytes: usize,
}

impl Table {
    fn heading(&mut self, name: &str) {
        _ = writeln!(self.text, "{HEADING}   In page    Unpacked   Share  {:BAR_WIDTH$}  {name}{HEADING:#}", "");
    }

    fn rows(&mut self, parts: &[&Part], top: usize, indent: &str) {
        let (shown, others) = parts.split_at(top.min(parts.len()));
        for part in shown {
            self.row(&format!("{indent}{}", part.name), part.bytes, part.raw_bytes);
        }
        if !others.is_empty() {
            let sum = |field: fn(&&Part) -> usize| others.iter().map(field).sum();
            self.row(&format!("{indent}{} more", ui::count(others.len())), sum(|it| it.bytes), sum(|it| it.raw_bytes));
        }
    }

    fn row(&mut self, name: &str, bytes: usize, raw_bytes: usize) {
        let share = bytes as f64 / self.page_bytes as f64;
        let (bytes, raw_bytes, bar, name) = (ui::count(bytes), ui::count(raw_bytes), bar(share), shortened(name));
        let percent = share * 100.0;
        _ = writeln!(self.text, "{bytes:>10}  {raw_bytes:>10}  {percent:>5.1}%  {BAR}{bar:BAR_WIDTH$}{BAR:#}  {name}");
    }
}

fn bar(share: f64) -> String {
    const PARTIAL: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (share * (BAR_WIDTH * 8) as f64).round() as usize;
    "█".repeat(eighths / 8) + PARTIAL[eighths % 8]
}

/// Fits a name on one line. It comes from the module or a file's name, so it may hold anything.
pub fn shortened(name: &str) -> String {
    let name: Vec<char> =
        name.chars().map(|it| if it.is_control() { char::REPLACEMENT_CHARACTER } else { it }).collect();
    if name.len() <= NAME_WIDTH {
        return name.into_iter().collect();
    }
    name[..NAME_WIDTH / 2].iter().chain(&['…']).chain(&name[name.len() - NAME_WIDTH / 2 + 1..]).collect()
}

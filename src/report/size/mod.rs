//! Where a page's bytes go: as a table, as JSON and as a treemap.

mod culprits;
mod parts;
mod savings;
mod symbol;
mod table;
mod treemap;

pub use culprits::Culprit;
use parts::CODE;
pub use parts::{Part, measure, weights};
pub use savings::Making;
pub use table::render as table;
pub use treemap::render as treemap;

use crate::support::ui;

/// The version of the JSON's shape.
const VERSION: u32 = 1;
/// How many rows an over-budget error shows.
const LARGEST: usize = 6;
const MOST_ADVISED: usize = 4;
/// Advice that saves less than this many thousandths of the page is not worth the reader's time.
const LEAST_SHARE: usize = 5;

/// What would save the most comes first.
pub fn advice(page: &Part, making: &Making) -> Vec<Culprit> {
    let mut advice: Vec<_> = savings::find(page, making).into_iter().chain(culprits::find(page)).collect();
    advice.retain(|own| own.bytes * 1_000 >= page.bytes * LEAST_SHARE);
    advice.sort_by_key(|own| std::cmp::Reverse(own.bytes));
    advice
}

/// `zip` is the zip's size and its budget, if there is one.
pub fn json(page: &Part, advice: &[Culprit], zip: Option<(u64, u64)>) -> String {
    let mut json = serde_json::json!({"version": VERSION, "page": page, "culprits": advice});
    if let Some((bytes, budget)) = zip {
        (json["zip_bytes"], json["zip_budget"]) = (bytes.into(), budget.into());
    }
    format!("{json:#}\n")
}

/// What an over-budget error goes on to say.
pub fn explain(page: &Part, advice: &[Culprit]) -> String {
    let mut text = String::from(if advice.is_empty() { "" } else { "\nwhat would save the most, in bytes, roughly:" });
    text.extend(advice.iter().take(MOST_ADVISED).map(|own| format!("\n  {}", table::advice(own))));
    text += "\nthe largest parts, in bytes:";
    text.extend(largest_parts(page).iter().map(|(part, bytes)| format!("\n{:>12}  {part}", ui::count(bytes))));
    text
}

/// Crates, files and the page's other parts, largest first.
fn largest_parts(page: &Part) -> Vec<(String, usize)> {
    let mut rows = Vec::new();
    for part in &page.parts {
        if part.parts.is_empty() {
            rows.push((part.name.clone(), part.bytes));
        }
        let within = if part.name == CODE { "code of" } else { &format!("{}:", part.name) };
        rows.extend(part.parts.iter().map(|it| (format!("{within} {}", table::shortened(&it.name)), it.bytes)));
    }
    rows.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
    rows.truncate(LARGEST);
    rows
}

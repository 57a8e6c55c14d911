//! Where a page's bytes go: as a table, as JSON and as a treemap.

mod culprits;
mod parts;
mod symbol;
mod table;
mod treemap;

use parts::CODE;
pub use parts::{Part, measure};
pub use treemap::render as treemap;

/// The version of the JSON's shape.
const VERSION: u32 = 1;
/// How many rows an over-budget error shows.
const LARGEST: usize = 6;

/// Shows at most `top` crates, files and functions.
pub fn table(page: &Part, top: usize) -> String {
    table::render(page, &culprits::find(page), top)
}

/// `zip` is the zip's size and its budget, if there is one.
pub fn json(page: &Part, zip: Option<(u64, u64)>) -> String {
    let mut json = serde_json::json!({"version": VERSION, "page": page, "culprits": culprits::find(page)});
    if let Some((bytes, budget)) = zip {
        (json["zip_bytes"], json["zip_budget"]) = (bytes.into(), budget.into());
    }
    format!("{json:#}\n")
}

/// The rows for an over-budget error: crates, files and the page's other parts, largest first.
pub fn largest_parts(page: &Part) -> Vec<(String, usize)> {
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

//! `stickfight-build size`: where the bytes go.

mod culprits;
mod parts;
mod symbol;
mod table;
mod treemap;

use std::path::PathBuf;

use crate::build::{self, Built};
use crate::error::Result;
use crate::plan::Plan;
use crate::{files, ui};

use parts::{CODE, Part};

/// The version of the JSON's shape.
const VERSION: u32 = 1;
/// How many rows an over-budget error shows.
const LARGEST: usize = 6;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct SizeArgs {
    /// How many crates, files and functions to list
    #[arg(long, value_name = "N", default_value_t = 12)]
    top: usize,
    /// Print every part as JSON, in place of the table
    #[arg(long)]
    json: bool,
    /// Also write a treemap to explore, as one HTML file
    #[arg(long, value_name = "FILE.html", value_hint = clap::ValueHint::FilePath)]
    treemap: Option<PathBuf>,
}

pub fn run(plan: &Plan, args: &SizeArgs) -> Result<()> {
    let page = measure(&build::assemble(plan)?);
    let culprits = culprits::find(&page);
    if let Some(path) = &args.treemap {
        ui::step("Writing", ui::path(path));
        files::publish(path, treemap::render(&page).as_bytes())?;
    }
    if args.json {
        ui::result(format_args!("{:#}\n", serde_json::json!({"version": VERSION, "page": page, "culprits": culprits})));
    } else {
        ui::result(table::render(&page, &culprits, args.top));
    }
    Ok(())
}

/// The rows for an over-budget error: crates, files and the page's other parts, largest first.
pub fn largest_parts(built: &Built) -> Vec<(String, usize)> {
    let mut rows = Vec::new();
    for part in measure(built).parts {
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

fn measure(built: &Built) -> Part {
    parts::measure(built.page.len(), &built.shrunk, &built.packed)
}

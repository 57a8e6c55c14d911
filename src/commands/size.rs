//! `size`: where the bytes go.

use super::assemble::assemble;
use super::outputs;
use super::plan::Plan;
use crate::gates;
use crate::report::{self, size};
use crate::settings::flags::SizeArgs;
use crate::support::error::{Doing, Result};
use crate::support::{files, ui};

pub fn run(plan: &Plan, args: &SizeArgs) -> Result<()> {
    if let Some(path) = args.treemap.as_deref().filter(|_| !args.force) {
        outputs::refuse_to_overwrite(("--treemap", path))?;
    }
    let built = assemble(plan)?;
    let page = built.parts();
    let advice = built.advice(&page, &plan.settings);
    if let Some(path) = &args.treemap {
        outputs::refuse_to_replace_inputs(&built.inputs, std::slice::from_ref(path))?;
        ui::step("Writing", ui::path(path));
        files::publish(path, size::treemap(&page).as_bytes())?;
    }
    let zip =
        plan.settings.zip_budget.map(|budget| gates::zip(built.page.as_bytes()).map(|zip| (zip.len() as u64, budget)));
    let zip = zip.transpose().doing("zip", &plan.settings.out)?;
    if args.json {
        ui::result(size::json(&page, &advice, zip));
    } else {
        ui::result(size::table(&page, &advice, args.top));
        zip.iter().for_each(|&(bytes, budget)| {
            ui::result(format_args!("\nThe zip is {} ({}).\n", ui::bytes(bytes), report::against(bytes, budget)))
        });
    }
    Ok(())
}

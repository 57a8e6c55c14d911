//! `repaint`: another palette for a finished page, which needs no compiler.

use std::path::Path;

use super::judge::Judge;
use crate::gates::{LARGEST_PAGE, Subject};
use crate::settings::GateArgs;
use crate::settings::palette::{self, Block};
use crate::site::PALETTE_ID;
use crate::support::error::{Error, Failure, Result};
use crate::support::{files, ui};
use crate::web::html::{self, Document, Syntax};
use crate::{engines, pack};

/// With no `out`, the page is replaced.
pub fn run(path: &Path, palette: &Path, out: Option<&Path>, args: GateArgs) -> Result<Option<Failure>> {
    let out = out.unwrap_or(path);
    let mut inputs = vec![("--palette", palette)];
    inputs.extend((files::real_path(out) != files::real_path(path)).then_some(("the page to repaint", path)));
    let judge = Judge::for_build(args, out, &inputs)?;
    let report_error = |error: &Error| judge.report_error(error);

    if files::real_path(out) != files::real_path(path) {
        judge.refuse_to_overwrite_page(None).inspect_err(report_error)?;
    }
    let (page, origin) = repaint(path, palette).inspect_err(report_error)?;
    let (page, facts) = (page.as_bytes(), vec![("palette", origin)]);
    let stages = [("page", page.len())];
    let subject = Subject { facts, stages: &stages, ..Subject::finished(page, out) };
    let verdict = judge.judge(&subject).inspect_err(report_error)?;
    judge.record(&verdict, Some(page))?;
    judge.conclude(&verdict);
    Ok(verdict.failure())
}

/// The page with its new palette, and which palette that is.
fn repaint(path: &Path, palette: &Path) -> Result<(String, String)> {
    let sheet = palette::load(palette, &[])?;
    let (name, mut page) = (ui::path(path), html::decode(&files::read("the page", path, LARGEST_PAGE)?).into_owned());
    let document = Document::parse(&page, Syntax::Html).map_err(|refusal| refusal.into_error(&name, &page))?;
    let (Some(element), Some(bundle)) = (document.by_id(PALETTE_ID), pack::extract(&page)?) else {
        return Err(Error::input(format!(
            "{name} is not a page that stickfight-build made, or it has lost its palette"
        ))
        .help("give a built page, such as dist/index.html"));
    };
    let block = Block::parse(&element.text, &name)?;
    let palette = block.repainted(&sheet, engines::materials(&bundle.module))?;
    ui::step("Repainting", &name);
    page.replace_range(element.content.clone(), &palette.json());
    Ok((page, palette.origin))
}

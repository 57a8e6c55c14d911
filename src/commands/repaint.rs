//! `repaint`: another palette for a finished page, which needs no compiler.

use std::path::Path;

use super::judge::Judge;
use crate::gates::{LARGEST_PAGE, Subject};
use crate::settings::GateArgs;
use crate::settings::palette::{self, Block};
use crate::site::PALETTE_ID;
use crate::support::edits::Edits;
use crate::support::error::{Error, Failure, Result};
use crate::support::{files, ui};
use crate::web::html::{self, Document, Element, Syntax};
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
    let (name, page) = (ui::path(path), files::read("the page", path, LARGEST_PAGE)?);
    let page = html::decode(&page);
    let document = Document::parse(&page, Syntax::Html).map_err(|refusal| refusal.into_error(&name, &page))?;
    let (Some(element), Some(bundle)) = (document.by_id(PALETTE_ID), pack::extract(&page)?) else {
        return Err(Error::input(format!(
            "{name} is not a page that stickfight-build made, or it has lost its palette"
        ))
        .help("give a built page, such as dist/index.html"));
    };
    let block = Block::parse(&element.text, &name)?;
    let palette =
        block.repainted(&sheet, engines::materials(&bundle.module).or_else(|| framed_materials(&document)))?;
    ui::step("Repainting", &name);
    Ok((with_palette(&page, &document, &palette.json()), palette.origin))
}

/// The built pages in a page's frames, each with its element and its text.
fn frames(document: &Document) -> impl Iterator<Item = (&Element, &str, Document)> {
    document.live().filter(|element| element.name == "iframe").filter_map(|element| {
        let page = element.get("srcdoc")?;
        let document = Document::parse(page, Syntax::Html).ok()?;
        pack::find_payload(&document).map(|_| (element, page, document))
    })
}

fn framed_materials(document: &Document) -> Option<Vec<String>> {
    frames(document).find_map(|(_, page, inner)| {
        engines::materials(&pack::extract(page).ok()??.module).or_else(|| framed_materials(&inner))
    })
}

/// Each frame has a palette block of its own.
fn with_palette(page: &str, document: &Document, json: &str) -> String {
    let mut edits = Edits::default();
    if let Some(block) = document.by_id(PALETTE_ID) {
        edits.replace(block.content.clone(), json);
    }
    for (element, page, inner) in frames(document) {
        let mut frame = element.clone();
        frame.set("srcdoc", with_palette(page, &inner, json));
        edits.replace(element.tag.clone(), frame.start_tag());
    }
    edits.apply(page)
}

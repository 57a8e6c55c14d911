//! Renders the page around the payload, minifies it, and proves that the payload came through whole.

mod ascii;
mod policy;

use std::path::PathBuf;

use crate::bundle::{Bundle, Glue};
use crate::error::{Error, Result};
use crate::pack::{self, Packed};
use crate::palette::Palette;
use crate::plan::Plan;
use crate::{files, ui};

const DEFAULT_TEMPLATE: &str = include_str!("../../templates/page.html");
const PALETTE_SHIM: &str = include_str!("../../templates/palette.js");
const TEMPLATE_LIMIT: u64 = 16_000_000;

pub struct Page {
    pub html: String,
    /// The user's files that went into it, with their text.
    pub sources: Vec<(PathBuf, String)>,
}

pub fn render(plan: &Plan, glue: Glue, palette: &Palette, bundle: &Bundle, packed: &Packed) -> Result<Page> {
    let read = |path: &PathBuf| Ok((path.clone(), files::read_text("the template", path, TEMPLATE_LIMIT)?));
    let sources: Vec<(PathBuf, String)> = plan.template.iter().map(read).collect::<Result<_>>()?;
    let (name, template) = match sources.first() {
        Some((path, text)) => (ui::path(path), text.as_str()),
        None => ("the built-in template".to_owned(), DEFAULT_TEMPLATE),
    };
    ui::step("Rendering", &name);

    // The payload is minified already, and can be megabytes long, so only a stand-in goes through the minifier.
    let digest = blake3::Hasher::new().update(template.as_bytes()).update(plan.title.as_bytes()).finalize();
    let stand_in = format!("<script id=game-{}></script>", digest.to_hex());

    let mut context = tera::Context::new();
    context.insert("title", &plan.title);
    context.insert("head", &head(plan, glue, palette));
    context.insert("game", &stand_in);
    let rendered = tera::Tera::one_off(template, &context, true)
        .map_err(|cause| Error::input(format!("could not render {name}: {cause}")))?;

    let shell = ascii::escape(&minify(&rendered));
    if shell.matches(&stand_in).count() != 1 || !shell.contains("Content-Security-Policy") {
        return Err(Error::input(format!("{name} has no single place for the game"))
            .help("put `{{ head | safe }}` first in its <head>, and `{{ game | safe }}` last in its <body>"));
    }
    let html = shell.replacen(&stand_in, &packed.html, 1);
    if pack::extract(&html)?.as_ref() != Some(bundle) {
        return Err(Error::build("the finished page does not decode to the game that went into it"));
    }
    Ok(Page { html, sources })
}

/// What every page must declare before anything else.
fn head(plan: &Plan, glue: Glue, palette: &Palette) -> String {
    let mut head = format!(
        r#"<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{}">
        <script id="palette" type="application/json">{}</script><link rel="icon" href="data:,">"#,
        policy::policy(plan, glue),
        palette.json(),
    );
    // The kit reads the block for itself.
    if glue != Glue::Kit && palette.has_colors() {
        head += &format!("<script>{PALETTE_SHIM}</script>");
    }
    head
}

fn minify(html: &str) -> String {
    let settings = minify_html::Cfg { minify_css: true, minify_js: true, ..Default::default() };
    String::from_utf8_lossy(&minify_html::minify(html.as_bytes(), &settings)).into_owned()
}

//! The static check: every way in which a page's markup, styles, scripts and modules make a request.

mod address;
mod css;
mod encoding;
mod finding;
mod html;
mod markup;
mod module;
mod policy;
mod scan;
mod script;

use std::path::{Path, PathBuf};

pub use finding::Finding;

use self::finding::Cursor;
use self::html::Syntax;
use self::scan::Scan;
use self::script::Goal;
use super::Host;
use crate::error::{Error, Result};
use crate::ui;

/// How deep elements, CSS blocks and a script's brackets may nest.
const DEEPEST: usize = 1_000;
/// The check stops listing here: such a page has failed many times over.
const MOST_FINDINGS: usize = 1_000;
/// The JS parser recurses, and this holds the deepest script that is let through to it. Only the part used is paid for.
const STACK_BYTES: usize = 512 << 20;

/// Why a page cannot be checked at all.
struct Refusal {
    at: usize,
    error: Error,
}

impl Refusal {
    fn too_deep(at: usize, what: &str, limit: usize) -> Self {
        let error = Error::input(format!("{what} nest more than {} deep", ui::count(limit)));
        Self { at, error: error.help("flatten that part, or close what was left open") }
    }
}

type Scanned = std::result::Result<(), Refusal>;

/// The findings in `page`, in its order. One that comes from a file among `sources` is placed in that file.
pub fn find_requests(page: &[u8], allowed: &[Host], sources: &[(PathBuf, String)]) -> Result<Vec<Finding>> {
    let search = || {
        let mut findings = search_page(page, allowed)?;
        for (path, text) in sources {
            place_in_source(&mut findings, path, text, allowed);
        }
        Ok(findings)
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, search);
        let thread = thread.map_err(|cause| Error::build(format!("could not start the request check: {cause}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The name of the encoding that `page` is read in.
pub fn charset(page: &[u8]) -> &'static str {
    encoding::sniff(page).name()
}

/// "1 finding", "1,000 findings or more".
pub fn tally(findings: usize) -> String {
    let ending = match findings {
        1 => "",
        MOST_FINDINGS.. => "s or more",
        _ => "s",
    };
    format!("{} finding{ending}", ui::count(findings))
}

fn search_page(page: &[u8], allowed: &[Host]) -> Result<Vec<Finding>> {
    let text = encoding::decode(page);
    refuse_what_is_no_page(&text)?;
    let mut scan = Scan::new(allowed);
    if let Err(Refusal { at, error }) = scan.page(&text) {
        let (line, column) = Cursor::new(&text).advance_to(at);
        let message = format!("the page cannot be checked: at line {line}, column {column}, {}", error.message);
        return Err(Error { message, ..error });
    }
    Ok(scan.into_findings(&text))
}

/// A browser would show any file as a page, but a verdict on a zip or a module would mislead.
fn refuse_what_is_no_page(text: &str) -> Result<()> {
    let what = match text.as_bytes() {
        [b'P', b'K', 3, 4, ..] => "a zip",
        [0, b'a', b's', b'm', ..] => "a WebAssembly module",
        _ if text.trim().is_empty() => "empty",
        _ if !text.contains('<') => "text with no markup",
        _ => return Ok(()),
    };
    Err(Error::input(format!("the page is {what}")).help("give the game's HTML file"))
}

/// Minifying and packing lose the user's lines, so their file is searched alone and its findings are paired up.
fn place_in_source(findings: &mut [Finding], path: &Path, text: &str, allowed: &[Host]) {
    if findings.iter().all(|finding| finding.file.is_some()) {
        return;
    }
    let text = encoding::unify_newlines(text.into());
    let mut scan = Scan::new(allowed);
    // What could be read before a refusal still helps.
    let _ = match path.extension().and_then(|extension| extension.to_str()) {
        Some("js" | "mjs" | "cjs") => scan.script(&text, Goal::Either),
        Some("css") => scan.css(&text),
        _ => scan.markup(&text, Syntax::Html),
    };
    let mut own = scan.into_findings(&text);
    for finding in findings.iter_mut().filter(|finding| finding.file.is_none()) {
        let same = own.iter().position(|own| (&own.what, &own.url) == (&finding.what, &finding.url));
        if let Some(index) = same {
            *finding = Finding { file: Some(ui::path(path)), ..own.remove(index) };
        }
    }
}

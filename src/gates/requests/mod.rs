//! The static check: which of a page's loads are requests.

mod finding;
mod rules;

use std::path::{Path, PathBuf};

pub use finding::Finding;
use finding::FindingKind;

use self::rules::{PayloadLayer, Rules, Ruling};
use crate::link::bundle::{self, Bundle, PAGE_SCRIPT, SERVED_SCRIPT};
use crate::settings::{Exceptions, Waiver};
use crate::support::error::{Error, Failure, Result};
use crate::support::own_output::is_built_page;
use crate::support::ui::{self, excerpt};
use crate::web::address::HOLE;
use crate::web::html::{self, Document, Syntax};
use crate::web::js::Goal;
use crate::web::loads::{Load, Reader, Snippet};
use crate::web::text::{self, Cursor, TooDeep};
use crate::{pack, page};

/// The check stops listing here: such a page has failed many times over.
const MOST_FINDINGS: usize = 1_000;
const PACKED_SCRIPT: &str = "the packed script";

#[derive(Default)]
pub struct Requests {
    pub findings: Vec<Finding>,
    /// The pages that the player can open. They fail nothing.
    pub links: Vec<Finding>,
}

impl Requests {
    /// Fails, listing them, if there are any.
    pub fn refuse(&self) -> Result<()> {
        let list: String = self.findings.iter().map(|finding| format!("\n{finding}")).collect();
        if list.is_empty() {
            Ok(())
        } else {
            Err(Error::new(Failure::Request, format!("the page makes a request{list}")))
        }
    }
}

/// What `page` requests, in its order. What comes from a file among `sources` is placed in that file.
pub fn find_requests(page: &[u8], exceptions: &Exceptions, sources: &[(PathBuf, String)]) -> Result<Requests> {
    let text = html::decode(page);
    refuse_what_is_no_page(page, &text)?;
    let too_deep = |refusal: TooDeep| refusal.into_error("the page", &text);
    let mut document = Document::parse(&text, Syntax::Html).map_err(too_deep)?;
    let payload = pack::find_payload(&document).map(|at| {
        let bundle = pack::unpack(&mut document).map(Option::unwrap_or_default);
        let (line, column) = Cursor::new(&text).advance_to(at);
        let place = |error: Error| Error {
            message: format!("the page cannot be checked: at line {line}, column {column}, {}", error.message),
            ..error
        };
        Ok::<_, Error>((at, bundle.map_err(place)?))
    });
    let payload = payload.transpose()?;
    // A script that waits for its turn is loaded all the same.
    for script in document.elements.iter_mut().filter(|element| element.get(page::PLACEHOLDER).is_some()) {
        script.remove("type");
    }

    // A page of ours in a frame has its own payload, and its own layer to answer its loads.
    let mut requests = Requests::default();
    for frame in document.elements.iter_mut().filter(|element| element.name == "iframe") {
        if frame.get("srcdoc").is_some_and(|page| is_built_page(page.as_bytes())) {
            let inner = find_requests(frame.remove("srcdoc").unwrap_or_default().as_bytes(), exceptions, sources)?;
            let (line, column) = Cursor::new(&text).advance_to(frame.tag.start);
            let place = |mut finding: Finding| {
                if finding.file.is_none() {
                    finding.within.insert(0, format!("the frame's page, {}:{}", finding.line, finding.column));
                    (finding.line, finding.column) = (line, column);
                }
                finding
            };
            requests.findings.extend(inner.findings.into_iter().map(place));
            requests.links.extend(inner.links.into_iter().map(place));
        }
    }

    let mut reader = Reader::default();
    let packed = payload.iter().flat_map(|(at, bundle)| read_modules(&mut reader, *at, bundle)).collect();
    reader.document(&text, &document, packed).map_err(too_deep)?;
    if let Some((at, bundle)) = &payload {
        for file in bundle.files.iter().filter(|file| file.name.starts_with(SERVED_SCRIPT)) {
            let (name, code) = (&file.name[SERVED_SCRIPT.len()..], String::from_utf8_lossy(&file.bytes));
            reader
                .decoded(*at, &format!("the embedded {name}"), &code, |reader| reader.script(&code, Goal::Classic))
                .map_err(too_deep)?;
        }
    }
    let (loads, facts) = reader.finish();

    let base = document.live().filter(|element| element.name == "base").find_map(|base| base.get("href"));
    let layer = payload.as_ref().map(|(_, bundle)| PayloadLayer::of(bundle, base));
    let rules = Rules { exceptions, policies: &facts.policies, layer: layer.as_ref() };
    if !facts.has_icon && !exceptions.waives(Waiver::Favicon) {
        let remedy = r#"add <link rel="icon" href="data:,"> to the head, or pass --waive favicon"#.to_owned();
        let (what, url, kind) = (
            "a page that declares no icon".to_owned(),
            Some("/favicon.ico".to_owned()),
            FindingKind::Waivable(Waiver::Favicon),
        );
        requests.findings.push(Finding { file: None, line: 1, column: 1, within: Vec::new(), what, url, remedy, kind });
    }
    let mut cursor = Cursor::new(&text);
    for load in &loads {
        let (list, remedy, kind) = match rules.judge(load) {
            Ruling::Harmless => continue,
            Ruling::Link => (&mut requests.links, String::new(), FindingKind::Link),
            Ruling::Request { remedy, kind } => (&mut requests.findings, remedy, kind),
        };
        let finding = Finding { remedy, kind, ..placed(load, &mut cursor) };
        if list.len() < MOST_FINDINGS && list.last() != Some(&finding) {
            list.push(finding);
        }
    }
    for (path, text) in sources {
        place_in_source(requests.findings.iter_mut().chain(&mut requests.links), path, text);
    }
    Ok(requests)
}

/// Reads the payload's modules, and returns the scripts that share the page's globals.
fn read_modules(reader: &mut Reader, at: usize, bundle: &Bundle) -> Vec<Snippet> {
    reader.module(at, &bundle.module);
    bundle.files.iter().filter(|file| !bundle::is_script(file)).for_each(|file| reader.module(at, &file.bytes));
    let snippet = |code: &str| Snippet::decoded(at, PACKED_SCRIPT, code, Goal::Classic);
    if !bundle.has_page_scripts() {
        return vec![snippet(&bundle.script)];
    }
    // The main script is then the tool's own, which names each way to the network in order to take its place.
    let mut scripts: Vec<_> = bundle.files.iter().filter(|file| file.name.starts_with(PAGE_SCRIPT)).collect();
    scripts.sort_by_key(|file| file.name.len());
    scripts.iter().map(|file| snippet(&String::from_utf8_lossy(&file.bytes))).collect()
}

fn placed(load: &Load, cursor: &mut Cursor) -> Finding {
    let (line, column) = cursor.advance_to(load.at);
    let (what, url) = (excerpt(&load.what), load.target.address().map(|address| excerpt(address).replace(HOLE, "…")));
    Finding {
        file: None,
        line,
        column,
        within: load.within.clone(),
        what,
        url,
        remedy: String::new(),
        kind: FindingKind::Local,
    }
}

/// The name of the encoding that `page` is read in.
pub fn charset(page: &[u8]) -> &'static str {
    text::encoding(page, html::declared_encoding(page)).name()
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

/// A browser would show any file as a page, but a verdict on a zip or a module would mislead.
fn refuse_what_is_no_page(bytes: &[u8], text: &str) -> Result<()> {
    let what = match bytes {
        [b'P', b'K', 3, 4, ..] => "a zip",
        [0, b'a', b's', b'm', ..] => "a WebAssembly module",
        _ if text.trim().is_empty() => "empty",
        _ if !text.contains('<') => "text with no markup",
        _ => return Ok(()),
    };
    Err(Error::input(format!("the page is {what}")).help("give the game's HTML file"))
}

/// Minifying and packing lose the user's lines, so their file is read alone and its loads are paired with the findings.
fn place_in_source<'a>(findings: impl Iterator<Item = &'a mut Finding>, path: &Path, text: &str) {
    let unplaced: Vec<_> = findings.filter(|finding| finding.file.is_none()).collect();
    if unplaced.is_empty() {
        return;
    }
    let mut reader = Reader::default();
    // What could be read before a refusal still helps.
    let _ = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("js" | "mjs" | "cjs") => reader.script(text, Goal::Either),
        Some("css") => reader.sheet(text),
        _ => Document::parse(text, Syntax::Html).and_then(|document| reader.document(text, &document, Vec::new())),
    };
    let mut cursor = Cursor::new(text);
    let mut own: Vec<_> = reader.finish().0.iter().map(|load| placed(load, &mut cursor)).collect();
    for finding in unplaced {
        let same = own.iter().position(|own| (&own.what, &own.url) == (&finding.what, &finding.url));
        // Inlining may change the form of a request, as from `import` to `import()`.
        let same = same.or_else(|| own.iter().position(|own| own.url.is_some() && own.url == finding.url));
        if let Some(index) = same {
            let (remedy, kind) = (std::mem::take(&mut finding.remedy), finding.kind);
            *finding = Finding { file: Some(ui::path(path)), remedy, kind, ..own.remove(index) };
        }
    }
}

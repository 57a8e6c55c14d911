//! Shares a page's bytes out among its parts.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use wasmparser::{ExternalKind, Parser, Payload, TypeRef};

use crate::gates::{PartKind, Weight};
use crate::link::bundle::{File, is_own};
use crate::pack::Costs;
use crate::shrink::Shrunk;
use crate::site::Site;

use super::symbol;

/// A part of a page. Its own parts, if it has any, add up to it.
#[derive(Clone, Debug, Serialize)]
pub struct Part {
    pub name: String,
    /// In the page: after compression and encoding.
    pub bytes: usize,
    /// Before them.
    pub raw_bytes: usize,
    /// Largest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
}

pub const CODE: &str = "code";
pub const ASSETS: &str = "assets";

impl Part {
    fn leaf(name: impl Into<String>, bytes: usize, raw_bytes: usize) -> Self {
        Self { name: name.into(), bytes, raw_bytes, parts: Vec::new() }
    }

    fn group(name: impl Into<String>, mut parts: Vec<Part>) -> Self {
        parts.retain(|part| part.bytes + part.raw_bytes > 0);
        parts.sort_by(|a, b| (b.bytes, &a.name).cmp(&(a.bytes, &b.name)));
        let (bytes, raw_bytes) = (parts.iter().map(|it| it.bytes).sum(), parts.iter().map(|it| it.raw_bytes).sum());
        Self { name: name.into(), bytes, raw_bytes, parts }
    }
}

/// Each crate, each file, and the page's other parts.
pub fn weights(page: &Part) -> Vec<Weight> {
    let mut weights = Vec::new();
    for part in &page.parts {
        let (kind, members) = match part.name.as_str() {
            CODE => (PartKind::Crate, &part.parts[..]),
            ASSETS => (PartKind::File, &part.parts[..]),
            _ => (PartKind::Other, std::slice::from_ref(part)),
        };
        weights.extend(members.iter().map(|Part { name, bytes, raw_bytes, .. }| Weight {
            kind,
            name: name.clone(),
            bytes: *bytes as u64,
            raw_bytes: *raw_bytes as u64,
        }));
    }
    weights
}

/// `document` is the page, or the frame in it that holds the game, and `site` is that one's. `packed_length` is how
/// much of that is the payload and its loader, and `game` is the user's crate.
pub fn measure(page: &str, document: &str, site: &Site, shrunk: &Shrunk, packed_length: usize, game: &str) -> Part {
    let costs = Costs::measure(document);
    let bundle = &shrunk.bundle;
    let file = |(file, bytes): (&File, usize)| Part::leaf(&file.name, bytes, file.bytes.len());
    let mut parts = module(shrunk, &costs, game);
    let (scripts, assets): (Vec<_>, Vec<_>) =
        bundle.files.iter().map(|file| (file, costs.file(&file.name))).partition(|(file, _)| is_own(file));
    let (bytes, raw_bytes): (Vec<_>, Vec<_>) =
        scripts.into_iter().map(|(file, bytes)| (bytes, file.bytes.len())).unzip();
    let (bytes, raw_bytes) = (bytes.iter().sum::<usize>(), raw_bytes.iter().sum::<usize>());
    parts.push(Part::leaf("glue", costs.script() + bytes, bundle.script.len() + raw_bytes));
    let mut assets = Vec::from_iter(assets.into_iter().map(file));

    // What is left of the packed text is the loader, and what the payload needs to be unpacked.
    let unpacker = packed_length - parts.iter().chain(&assets).map(|part| part.bytes).sum::<usize>();
    let mut markup = page.len() - packed_length;
    for (name, file) in site.inlined() {
        // A style sheet stands as text, and anything else as base64.
        let once = if file.sheet.is_some() { file.bytes.len() } else { file.bytes.len().div_ceil(3) * 4 };
        let bytes = (once * file.uses).min(markup);
        markup -= bytes;
        assets.push(Part::leaf(name, bytes, file.bytes.len()));
    }
    parts.push(Part::group(ASSETS, assets));
    let shell = vec![Part::leaf("markup and palette", markup, markup), Part::leaf("unpacker", unpacker, unpacker)];
    parts.push(Part::group("shell", shell));
    Part::group("page", parts)
}

fn module(shrunk: &Shrunk, costs: &Costs, game: &str) -> Vec<Part> {
    let module = &shrunk.bundle.module;
    let mut crates: BTreeMap<String, BTreeMap<String, Part>> = BTreeMap::new();
    let mut data = Part::leaf("data", 0, 0);
    let mut symbols = shrunk.symbols.iter();
    // Unless the engine exports functions of its own, an export was written, or declared by a macro, in the game's crate.
    let has_others_exports = shrunk.symbols.iter().any(|symbol| crate::engines::has_own_exports(symbol));
    let (mut exported, mut index) = (BTreeSet::new(), 0);
    let mut body_start = 0;
    for payload in Parser::new(0).parse_all(module).flatten() {
        match payload {
            Payload::ImportSection(section) => {
                index = section.into_imports().flatten().filter(|it| matches!(it.ty, TypeRef::Func(_))).count() as u32;
            }
            Payload::ExportSection(section) => {
                exported.extend(
                    section.into_iter().flatten().filter(|it| it.kind == ExternalKind::Func).map(|it| it.index),
                );
            }
            Payload::CodeSectionStart { range, size, .. } => body_start = range.end - size as usize,
            Payload::CodeSectionEntry(body) => {
                // From the end of the last body, so that a function pays for its own length.
                let range = std::mem::replace(&mut body_start, body.range().end)..body.range().end;
                let symbol = symbols.next().map_or("", String::as_str);
                let is_games = ["main", "__main_void", "__original_main"].contains(&symbol)
                    || (exported.contains(&index) && !has_others_exports && !symbol.starts_with("__"));
                let (krate, name) = symbol::describe(symbol, is_games.then_some(game));
                index += 1;
                let function = crates.entry(krate).or_default().entry(name.clone()).or_insert(Part::leaf(name, 0, 0));
                function.raw_bytes += range.len();
                function.bytes += costs.of(range);
            }
            Payload::DataSection(section) => {
                data = Part::leaf("data", costs.of(section.range()), section.range().len());
            }
            _ => {}
        }
    }
    let crates = crates.into_iter().map(|(name, functions)| Part::group(name, functions.into_values().collect()));
    let code = Part::group(CODE, crates.collect());
    let rest = costs.of(0..module.len()) - code.bytes - data.bytes;
    let declarations = Part::leaf("declarations", rest, module.len() - code.raw_bytes - data.raw_bytes);
    vec![code, data, declarations]
}

//! The script in the page that unpacks the payload.

use super::body::Body;
use super::codec::DecodingScript;
use super::elements::Format;
use super::format;
use crate::link::PROGRESS_EVENT;
use crate::settings::{Encoding, Method};
use crate::support::error::Result;
use crate::web::js::{self, Kind, Names, Source};

const WHOLE: &str = include_str!("../../templates/loader.js");
const IN_PIECES: &str = include_str!("../../templates/loading/main.js");
/// They hold only functions, of which a page keeps those that it calls.
const HELPERS: [&str; 4] = [
    include_str!("../../templates/loading/dense.js"),
    include_str!("../../templates/loading/store.js"),
    include_str!("../../templates/loading/screen.js"),
    include_str!("../../templates/loading/pieces.js"),
];

/// How a payload reaches its page.
#[derive(Clone, Copy)]
pub struct Delivery {
    pub length: usize,
    /// How much of it the game needs to start.
    pub needed: usize,
    pub is_heard: bool,
    /// Whether its store has a decoder.
    pub restores: bool,
}

/// The loader for one body. `templates/loader.d.ts` says what each value means.
pub fn write(format: Format, Body { bytes, lengths, layout }: &Body, delivery: Delivery) -> Result<String> {
    let (coded, decoding) = (layout.coded(), layout.script());
    let module_start = if decoding.is_some() { 0 } else { coded.end };
    let script_start = module_start + lengths.module;
    let script_end = script_start + lengths.script;
    let checked = if format.method == Method::None && !format.is_in_pieces { bytes } else { &bytes[..coded.end] };

    let values: [(&str, &dyn ToString); _] = [
        ("HELPERS;", &HELPERS.concat()),
        ("DECODE;", &decoding.as_ref().map(statements).unwrap_or_default()),
        ("IS_DENSE", &(format.encoding == Encoding::Dense)),
        ("PAYLOAD_LENGTH", &delivery.length),
        ("NEEDED_LENGTH", &delivery.needed),
        ("STARTS_EARLY", &(delivery.needed < delivery.length)),
        ("IS_HEARD", &delivery.is_heard),
        ("PROGRESS_EVENT", &format!("{PROGRESS_EVENT:?}")),
        ("IS_DEFLATED", &(format.method != Method::None)),
        ("CHECKSUM", &format::checksum(checked)),
        ("HAS_DECODER", &decoding.is_some()),
        ("RUNS_WASM", &(decoding.is_some() || delivery.restores)),
        ("DECODING_SHARE", &decoding.as_ref().map_or(0.0, |own| own.share)),
        ("IS_SLOW", &(format.is_in_pieces || decoding.as_ref().is_some_and(|own| own.is_slow))),
        ("STREAM_START", &coded.start),
        ("STREAM_END", &coded.end),
        ("HELD_END", &layout.held()),
        ("ARCHIVE_END", &(layout.held() + bytes.len() - coded.end)),
        ("HAS_REST", &(coded.end < bytes.len())),
        ("MODULE_START", &module_start),
        ("SCRIPT_START", &script_start),
        ("SCRIPT_END", &script_end),
        ("HAS_FILES", &(lengths.index > 0)),
        ("INDEX_END", &(script_end + lengths.index)),
        ("HAS_STORE", &format.has_store),
        ("RESTORES", &delivery.restores),
    ];
    let source = (if format.is_in_pieces { IN_PIECES } else { WHOLE }).to_owned();
    let source = values.iter().fold(source, |source, (name, value)| source.replace(name, &value.to_string()));
    js::minify(&js::settle_branches(&Source::glue("the loader", Kind::Classic, source))?, Names::Shorten)
}

/// A call would cost the smallest pages bytes, so the function's statements stand in its place.
fn statements(DecodingScript { function, values, .. }: &DecodingScript) -> String {
    let inside = function.split_once("advance) {").and_then(|(_, rest)| rest.trim_end().strip_suffix('}'));
    let inside = inside.expect("each method's script is one function").to_owned();
    values.iter().fold(inside, |code, (name, value)| code.replace(name, &value.to_string()))
}

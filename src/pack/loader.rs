//! The script in the page that unpacks the payload.

use super::body::{Body, Coding};
use super::elements::Format;
use super::{format, max};
use crate::settings::{Encoding, Method};
use crate::support::error::Result;
use crate::web::js::{self, Kind, Names, Source};

const WHOLE: &str = include_str!("../../templates/loader.js");
const DENSE: &str = include_str!("../../templates/loading/dense.js");
/// They share one scope. The last starts the work.
const IN_PIECES: [&str; 4] = [
    include_str!("../../templates/loading/screen.js"),
    include_str!("../../templates/loading/pieces.js"),
    include_str!("../../templates/loading/decoders.js"),
    include_str!("../../templates/loading/main.js"),
];
/// The loader for `lzma` is at most this much longer than the one for `deflate`.
pub const LZMA_ALLOWANCE: usize = 4_000;
/// Decoding more than this takes long enough to call for a progress bar.
const MOST_WITHOUT_PROGRESS: usize = 150_000;

/// The loader for one body. `templates/loader.d.ts` says what each value means.
pub fn write(format: Format, body: &Body, pieces: usize) -> Result<String> {
    let unmodelled = max::MaxLayout::default();
    let model = if let Coding::Max(layout) = &body.coding { layout } else { &unmodelled };
    let (decoder, coded, streams) = match &body.coding {
        Coding::Plain => (0..0, 0..0, 0),
        Coding::Max(layout) => (layout.decoder.clone(), layout.coded.clone(), 0),
        Coding::Lzma(layout) => (layout.decoder.clone(), layout.coded.clone(), layout.streams),
    };
    let module_start = if matches!(body.coding, Coding::Plain) { body.start } else { 0 };
    let script_start = module_start + body.lengths.module;
    let script_end = script_start + body.lengths.script;
    let checked = match format.method {
        Method::None if !format.is_in_pieces => &body.bytes,
        _ => &body.bytes[..coded.end],
    };

    let values: [(&str, &dyn ToString); _] = [
        ("IS_DENSE", &(format.encoding == Encoding::Dense)),
        ("PIECES", &pieces),
        ("IS_DEFLATED", &(format.method != Method::None)),
        ("CHECKSUM", &format::checksum(checked)),
        ("IS_MODELLED", &format.method.is_modelled()),
        ("IS_SPLIT", &(format.method == Method::Lzma)),
        ("HAS_DECODER", &(format.method.is_modelled() || format.method == Method::Lzma)),
        ("STREAMS_LENGTH", &streams),
        ("DECODER_START", &decoder.start),
        ("PRIMER_START", &model.primer.start),
        ("PRIMER_END", &model.primer.end),
        ("STREAM_START", &coded.start),
        ("STREAM_END", &coded.end),
        ("CODE_START", &model.code.start),
        ("CODE_END", &model.code.end),
        ("HELD_END", &body.held()),
        ("ARCHIVE_END", &(body.held() + body.bytes.len() - coded.end)),
        ("HAS_REST", &(coded.end < body.bytes.len())),
        ("IS_SLOW", &(body.held() > MOST_WITHOUT_PROGRESS)),
        ("MODULE_START", &module_start),
        ("SCRIPT_START", &script_start),
        ("SCRIPT_END", &script_end),
        ("HAS_FILES", &(body.lengths.index > 0)),
        ("INDEX_END", &(script_end + body.lengths.index)),
    ];
    // A function around the parts keeps their names from the page.
    let source = match (format.is_in_pieces, format.encoding) {
        (false, Encoding::Base64) => WHOLE.to_owned(),
        (false, Encoding::Dense) => format!("(() => {{{DENSE}{WHOLE}}})()"),
        (true, _) => format!("(() => {{{DENSE}{}}})()", IN_PIECES.concat()),
    };
    let source = values.iter().fold(source, |source, (name, value)| source.replace(name, &value.to_string()));
    js::minify(&js::settle_branches(&Source::glue("the loader", Kind::Classic, source))?, Names::Shorten)
}

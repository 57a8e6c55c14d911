//! The script in the page that unpacks the payload.

use super::format::Lengths;
use crate::error::Result;
use crate::shrink::{self, Names};

const SOURCE: &str = include_str!("../../templates/loader.js");

/// The loader for an archive that begins at `start`, behind a zlib stream or else a `checksum`.
pub fn write(lengths: Lengths, start: usize, checksum: Option<u32>) -> Result<String> {
    let script_start = start + lengths.module;
    let script_end = script_start + lengths.script;
    let values: [(&str, &dyn ToString); _] = [
        ("IS_DEFLATED", &checksum.is_none()),
        ("CHECKSUM", &checksum.unwrap_or(0)),
        ("MODULE_START", &start),
        ("SCRIPT_START", &script_start),
        ("SCRIPT_END", &script_end),
        ("HAS_FILES", &(lengths.index > 0)),
        ("INDEX_END", &(script_end + lengths.index)),
    ];
    let source =
        values.iter().fold(SOURCE.to_owned(), |source, (name, value)| source.replace(name, &value.to_string()));
    shrink::minify(&source, Names::Shorten)
}

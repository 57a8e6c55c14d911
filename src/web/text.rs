//! Bytes as text, and places in a text.

use std::borrow::Cow;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::support::error::{Error, Result};
use crate::support::{files, ui};

/// The most that one page, script or style sheet may weigh.
pub const LARGEST: u64 = 100_000_000;

/// The encoding of a page, a style sheet or a classic script: by its byte-order mark, else as declared, else as Firefox
/// would detect it.
pub fn encoding(bytes: &[u8], declared: Option<&'static Encoding>) -> &'static Encoding {
    Encoding::for_bom(bytes).map(|(marked, _)| marked).or(declared).unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Allow)
    })
}

/// Every line ends in `\n`, as it does for the parsers of HTML, CSS and JS, so that their offsets hold.
pub fn decode<'a>(bytes: &'a [u8], declared: Option<&'static Encoding>) -> Cow<'a, str> {
    let text = encoding(bytes, declared).decode(bytes).0;
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// For modules, JSON, TOML and generated JS, which are UTF-8 unless a byte-order mark says otherwise.
pub fn utf8(bytes: &[u8]) -> Cow<'_, str> {
    decode(bytes, Some(UTF_8))
}

/// Reads a file as [`utf8`].
pub fn read(what: &str, path: &Path, limit: u64) -> Result<String> {
    Ok(utf8(&files::read(what, path, limit)?).into_owned())
}

/// The line that `offset` lies on, from 1.
pub fn line(text: &str, offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count()
}

/// Turns rising byte offsets into lines and columns, in one pass over the text.
pub struct Cursor<'a> {
    rest: std::str::CharIndices<'a>,
    line: usize,
    column: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text.char_indices(), line: 1, column: 1 }
    }

    pub fn advance_to(&mut self, offset: usize) -> (usize, usize) {
        while self.rest.offset() < offset {
            match self.rest.next() {
                Some((_, '\n')) => (self.line, self.column) = (self.line + 1, 1),
                Some(_) => self.column += 1,
                None => break,
            }
        }
        (self.line, self.column)
    }
}

/// A text nests past a limit of its reader, at the offset `at`.
#[derive(Clone, Copy, Debug)]
pub struct TooDeep {
    pub at: usize,
    pub what: &'static str,
    pub limit: usize,
}

/// How deep elements, CSS blocks and a script's brackets may nest.
pub const DEEPEST: usize = 1_000;
/// How deep documents, and code in strings, may lie inside one another.
pub const DEEPEST_TEXT: usize = 16;

impl TooDeep {
    pub fn moved(self, place: impl FnOnce(usize) -> usize) -> Self {
        Self { at: place(self.at), ..self }
    }

    /// `name` is what the user calls `text`.
    pub fn into_error(self, name: &str, text: &str) -> Error {
        let (line, column) = Cursor::new(text).advance_to(self.at);
        let reason = format!("{} nest more than {} deep", self.what, ui::count(self.limit));
        Error::input(format!("{name} cannot be checked: at line {line}, column {column}, {reason}"))
            .help("flatten that part, or close what was left open")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_decides_and_a_bad_byte_spoils_only_itself() {
        let utf16 = |order: fn(u16) -> [u8; 2]| "\u{feff}# café".encode_utf16().flat_map(order).collect::<Vec<_>>();
        for bytes in ["# café".into(), "\u{feff}# café".into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!([utf8(&bytes), decode(&bytes, None)], ["# café"; 2], "{bytes:?}");
        }
        assert_eq!(utf8(b"// caf\xe9\r\n'\xc3\xa9'"), "// caf\u{fffd}\n'é'");
    }

    #[test]
    fn a_document_that_declares_nothing_is_read_in_the_encoding_that_it_was_saved_in() {
        for (text, saved) in [
            ("<p>Un café très léger, s'il vous plaît", encoding_rs::WINDOWS_1252),
            ("<p>ゲームを始めるにはボタンを押してください", encoding_rs::SHIFT_JIS),
        ] {
            assert_eq!(decode(&saved.encode(text).0, None), text);
        }
    }
}

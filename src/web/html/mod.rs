//! HTML, as a list of elements with their places in the text.

mod document;
mod reader;
mod tree;

use std::borrow::Cow;

use encoding_rs::{Encoding, WINDOWS_1252};

use super::text;
pub use document::{Document, Element, Syntax, escape};

/// The standard asks for a charset within 1,024 bytes; browsers go on looking through a longer head.
const PRESCAN: usize = 16_384;

/// The encoding that a page's `<meta>` declares.
pub fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = WINDOWS_1252.decode_without_bom_handling(&bytes[..bytes.len().min(PRESCAN)]).0;
    // A refusal here comes again when the whole page is read.
    let declared = Document::parse(&start, Syntax::Html).ok()?.elements.iter().find_map(Element::charset);
    // A page whose <meta> could be read as ASCII is not UTF-16, whatever it says.
    declared.map(Encoding::output_encoding)
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    text::decode(bytes, declared_encoding(bytes))
}

/// The attribute that keeps Cloudflare's Rocket Loader from holding a script back.
pub const UNDEFERRED: (&str, &str) = ("data-cfasync", "false");

/// A classic script that runs where it stands, on any host.
pub fn script(attributes: &str, code: &str) -> String {
    format!("<script {}=\"{}\"{attributes}>{code}</script>", UNDEFERRED.0, UNDEFERRED.1)
}

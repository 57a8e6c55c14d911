//! A page's bytes as text, by the HTML standard's order: the byte-order mark, then `<meta>`, then a guess.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::html::{self, Element, Syntax};

/// The standard asks for 1,024 bytes; browsers go on looking through a longer head.
const PRESCAN: usize = 16_384;

pub fn sniff(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (_, [0, 1..=0x7f, 0, ..]) => UTF_16BE,
        (_, [1..=0x7f, 0, _, 0, ..]) => UTF_16LE,
        _ => declared(bytes).unwrap_or_else(|| if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }),
    }
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    unify_newlines(sniff(bytes).decode(bytes).0)
}

/// The tokenizer would do the same, and the offsets in what it returns would then be off.
pub fn unify_newlines(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = WINDOWS_1252.decode_without_bom_handling(&bytes[..bytes.len().min(PRESCAN)]).0;
    let mut found = None;
    // A refusal here comes again when the whole page is read.
    let _ = html::parse(&start, Syntax::Html, &mut |element| {
        found = found.or_else(|| charset(&element));
        Ok(())
    });
    // A page whose <meta> could be read as ASCII is not UTF-16, whatever it says.
    found.map(Encoding::output_encoding)
}

fn charset(element: &Element) -> Option<&'static Encoding> {
    if element.name != "meta" {
        return None;
    }
    if let Some(label) = element.value("charset") {
        return Encoding::for_label(label.as_bytes());
    }
    let content = element.value("content").filter(|_| element.is("http-equiv", "content-type"))?.to_ascii_lowercase();
    let label = content.split_once("charset")?.1.trim_start().strip_prefix('=')?.trim_start_matches([' ', '"', '\'']);
    Encoding::for_label(label.split([' ', '"', '\'', ';']).next()?.as_bytes())
}

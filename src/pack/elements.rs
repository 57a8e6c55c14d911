//! The payload as elements of a page.
//!
//! The element `gamePayload` names the format in its `type`, as in `deflate/1` or `lzma+dense/2`, and the loader follows
//! it. In version 1 that element holds the payload. In version 2, for large pages, it is empty: the payload comes after
//! the loader, in pieces that are encoded apart, and an empty piece ends it. So the loader runs while the page is still
//! arriving, and never needs all of the text at once. Version 3 has a store of files, and comes in either way.
//! Versions 4 to 6 are those three again, with the present model of `max` in place of its first.

use std::fmt;
use std::io::{self, BufRead, Read};

use clap::ValueEnum;

use super::codec::Codec;
use super::format::Damage;
use super::max::Strength;
use super::{encoding, methods};
use crate::settings::{Encoding, Method};
use crate::support::error::{Error, Result};
use crate::support::own_output::PAYLOAD_ID;
use crate::web::html::{self, Document, Element};

const PIECE_TYPE: &str = "game/piece";
/// Of the payload. A multiple of three, so that base64 wastes nothing.
const PIECE_BYTES: usize = 180_000;
/// The first pieces are shorter where someone waits for them, and grow with what has come.
const FIRST_PIECE_BYTES: usize = 24_000;
const DENSE: &str = "+dense";
/// Each has a version, and with `max` one for each of its two models.
const LAYOUTS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub method: Method,
    pub encoding: Encoding,
    pub is_in_pieces: bool,
    pub has_store: bool,
    /// Whether it is `max`, as an earlier release wrote it.
    pub has_first_model: bool,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let encoding = if self.encoding == Encoding::Dense { DENSE } else { "" };
        let layout = if self.has_store { 3 } else { 1 + u32::from(self.is_in_pieces) };
        let model = if self.method == Method::Max && !self.has_first_model { LAYOUTS } else { 0 };
        write!(f, "{}{encoding}/{}", self.method, layout + model)
    }
}

impl Format {
    fn parse(kind: &str, is_empty: bool) -> Result<Self> {
        let Some((name, Ok(version))) = kind.split_once('/').map(|(name, version)| (name, version.parse::<u32>()))
        else {
            return Err(damaged("its `type` names no method and version"));
        };
        let (name, encoding) = name.strip_suffix(DENSE).map_or((name, Encoding::Base64), |it| (it, Encoding::Dense));
        let method = Method::from_str(name, false);
        let latest = LAYOUTS + if method == Ok(Method::Max) { LAYOUTS } else { 0 };
        if !(1..=latest).contains(&version) {
            let message = format!("the page's payload is of format {version}, and this tool reads 1 to {latest}");
            return Err(Error::input(message).help("install the latest stickfight-build"));
        }
        let method = method.map_err(|_| damaged("its `type` names an unknown method"))?;
        let (layout, has_first_model) = ((version - 1) % LAYOUTS + 1, method == Method::Max && version <= LAYOUTS);
        let is_in_pieces = layout == 2 || (layout == 3 && is_empty);
        Ok(Self { method, encoding, is_in_pieces, has_store: layout == 3, has_first_model })
    }

    pub fn codec(self) -> &'static dyn Codec {
        if self.has_first_model { &Strength::First } else { methods::codec(self.method) }
    }
}

pub fn damaged(damage: Damage) -> Error {
    Error::input(format!("the page's payload is damaged: {damage}")).help("build the page again")
}

fn pieces(mut bytes: &[u8], is_awaited: bool) -> impl Iterator<Item = &[u8]> {
    let length = bytes.len();
    std::iter::from_fn(move || {
        let grown = ((length - bytes.len()) / 24 * 3).clamp(FIRST_PIECE_BYTES, PIECE_BYTES);
        bytes.split_off(..bytes.len().min(if is_awaited { grown } else { PIECE_BYTES })).filter(|own| !own.is_empty())
    })
}

/// The game starts after `needed` bytes, so a piece ends there. `is_heard` tells that the page hears of each piece.
pub fn write(format: Format, payload: &[u8], loader: &str, needed: usize, is_heard: bool) -> String {
    let mut html = format!("<script id={PAYLOAD_ID} type={format}>");
    if !format.is_in_pieces {
        encoding::encode(format.encoding, payload, &mut html);
    }
    html.extend(["</script>", &html::script("", loader)]);
    if format.is_in_pieces {
        let (first, rest) = payload.split_at(needed);
        for piece in pieces(first, is_heard).chain(pieces(rest, true)).chain([&[][..]]) {
            html.extend(["<script type=", PIECE_TYPE, ">"]);
            encoding::encode(format.encoding, piece, &mut html);
            html += "</script>";
        }
    }
    html
}

fn is_payload(element: &Element) -> bool {
    element.name == "script" && element.get("id") == Some(PAYLOAD_ID)
}

/// Where the element that names a page's payload begins.
pub fn find(document: &Document) -> Option<usize> {
    document.live().find(|element| is_payload(element)).map(|element| element.tag.start)
}

/// A payload's bytes, decoded a piece at a time.
pub struct Payload {
    pub format: Format,
    texts: std::vec::IntoIter<String>,
    piece: io::Cursor<Vec<u8>>,
    /// Why the text could not be read.
    pub damage: Option<Damage>,
}

impl Payload {
    /// Takes the text out of the document, so that it can be let go of as it is read.
    pub fn take(document: &mut Document) -> Result<Option<Self>> {
        let mut live: Vec<_> = document.elements.iter_mut().filter(|element| !element.is_inert()).collect();
        let Some(own) = live.iter_mut().find(|element| is_payload(element)) else { return Ok(None) };
        let format = Format::parse(&own.media_type(), own.text.is_empty())?;
        let mut texts = vec![std::mem::take(&mut own.text)];
        if format.is_in_pieces {
            let pieces = live.into_iter().filter(|it| it.name == "script" && it.get("type") == Some(PIECE_TYPE));
            texts = pieces.map(|piece| std::mem::take(&mut piece.text)).collect();
            if texts.pop().is_none_or(|last| !last.is_empty()) {
                return Err(damaged("it is cut short"));
            }
        }
        Ok(Some(Self { format, texts: texts.into_iter(), piece: io::Cursor::default(), damage: None }))
    }

    /// The length of the text that is still to be read.
    pub fn characters(&self) -> usize {
        self.texts.as_slice().iter().map(String::len).sum()
    }
}

impl BufRead for Payload {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.piece.fill_buf()?.is_empty()
            && let Some(text) = self.texts.next()
        {
            let piece = encoding::decode(self.format.encoding, &text);
            self.damage = piece.as_ref().err().copied();
            self.piece = io::Cursor::new(piece.map_err(io::Error::other)?);
        }
        self.piece.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.piece.consume(amount);
    }
}

impl Read for Payload {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.piece.read(buffer)
    }
}

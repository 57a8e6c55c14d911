//! Compresses a bundle into the payload of a page, and reads it back.

mod format;
mod loader;
mod zlib;

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD as BASE64;
use clap::ValueEnum;
use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::bundle::{Bundle, Effort};
use crate::error::{Error, Result};
use crate::{cache, ui};
use format::{Archive, Damage, Lengths};

/// The id of the element that holds the payload. Its `type` is the method and the format's version, as in `max/1`.
pub const PAYLOAD_ID: &str = "gamePayload";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Method {
    /// No compression
    None,
    /// Unpacks at once
    Deflate,
    /// The smallest page; slower to build and to unpack
    Max,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no method is hidden").get_name())
    }
}

pub struct Packed {
    /// The payload's element and then the loader, minified and in ASCII, for the end of `<body>`.
    pub html: String,
    /// Before base64.
    pub payload_bytes: usize,
    /// The method that was used: `Deflate` where `Max` would have given a larger page.
    pub method: Method,
    payload: Vec<u8>,
}

impl Packed {
    fn new(method: Method, payload: Vec<u8>, loader: &str) -> Self {
        let (version, text) = (format::VERSION, BASE64.encode(&payload));
        let html = format!("<script id={PAYLOAD_ID} type={method}/{version}>{text}</script><script>{loader}</script>");
        Self { html, payload_bytes: payload.len(), method, payload }
    }
}

pub fn pack(bundle: &Bundle, method: Method, effort: Effort) -> Result<Packed> {
    let archive = Archive::new(bundle);
    let mut body = Vec::new();
    archive.lengths.write(&mut body);
    let start = body.len();
    body.extend_from_slice(&archive.bytes);
    if body.len() > format::MOST_BYTES {
        let (size, most) = (ui::bytes(body.len()), ui::bytes(format::MOST_BYTES));
        return Err(Error::input(format!("the game and its files come to {size}, and a page holds at most {most}"))
            .help("embed fewer or smaller assets"));
    }

    if method == Method::None {
        let checksum = format::checksum(&body);
        body.extend(checksum.to_le_bytes());
        return Ok(Packed::new(method, body, &loader::write(archive.lengths, start, Some(checksum))?));
    }
    let payload = cache::remember("deflate", &[&body, &[effort as u8]], || Ok(zlib::compress(&body, effort)))?;
    Ok(Packed::new(Method::Deflate, payload, &loader::write(archive.lengths, start, None)?))
}

/// About how many bytes `module` would take in a payload: quick, and good for comparing two forms of one module.
pub fn estimate(module: &[u8], method: Method) -> usize {
    match method {
        Method::None => module.len(),
        Method::Deflate | Method::Max => zlib::compress(module, Effort::Quick).len(),
    }
}

/// Reads the bundle out of a payload element, which may be anyone's.
pub fn unpack(attributes: &[(String, String)], text: &str) -> Result<Bundle> {
    let damaged =
        |damage| Error::input(format!("the page's payload is damaged: {damage}")).help("build the page again");
    let kind = attributes.iter().find(|(name, _)| name == "type").and_then(|(_, kind)| kind.split_once('/'));
    let Some((method, Ok(version))) = kind.map(|(method, version)| (method, version.parse::<u32>())) else {
        return Err(damaged("its `type` names no method and version"));
    };
    if version != format::VERSION {
        let known = format::VERSION;
        return Err(Error::input(format!("the page's payload is of format {version}, and this tool reads {known}"))
            .help("install the latest stickfight-build"));
    }
    let method = Method::from_str(method, false).map_err(|_| damaged("its `type` names an unknown method"))?;
    // By the browser's rules, which forgive white space and padding.
    let payload =
        data_url::forgiving_base64::decode_to_vec(text.as_bytes()).map_err(|_| damaged("it is not base64"))?;
    open(method, &payload).map_err(damaged)
}

fn open(method: Method, payload: &[u8]) -> std::result::Result<Bundle, Damage> {
    let body = match method {
        Method::None => match payload.split_last_chunk() {
            Some((body, checksum)) if format::checksum(body).to_le_bytes() == *checksum => body.to_vec(),
            _ => return Err("its checksum is wrong"),
        },
        Method::Deflate | Method::Max => zlib::decompress(payload)?,
    };
    let mut rest = body.as_slice();
    let lengths = Lengths::read(&mut rest)?;
    Archive { lengths, bytes: rest.to_vec() }.open()
}

/// Finds the payload in a finished page and unpacks it.
pub fn extract(page: &str) -> Result<Option<Bundle>> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut tokens = Tokenizer::new_with_emitter(page, emitter).flatten();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    while let Some(token) = tokens.next() {
        let Token::StartTag(tag) = token else { continue };
        let attributes: Vec<_> = tag.attributes.iter().map(|(name, value)| (text(name), text(value))).collect();
        if tag.name.as_slice() == b"script" && attributes.iter().any(|(name, id)| name == "id" && id == PAYLOAD_ID) {
            let content = if let Some(Token::String(content)) = tokens.next() { text(&content) } else { String::new() };
            return unpack(&attributes, &content).map(Some);
        }
    }
    Ok(None)
}

/// What each stretch of a bundle takes of the page, after compression and base64.
pub struct Costs {
    /// For each offset in the archive, its end included, the bytes of payload that it takes to get that far.
    progress: Vec<u32>,
    lengths: Lengths,
}

impl Costs {
    pub fn measure(packed: &Packed) -> Self {
        let own = "the payload was just packed";
        let (body, progress) = match packed.method {
            Method::None => (packed.payload.clone(), (0..=packed.payload.len() as u32).collect()),
            _ => (zlib::decompress(&packed.payload).expect(own), zlib::progress(&packed.payload)),
        };
        let mut rest = body.as_slice();
        let lengths = Lengths::read(&mut rest).expect(own);
        Self { progress: progress[body.len() - rest.len()..].to_vec(), lengths }
    }

    /// Of a range of the module. Ranges that meet add up exactly.
    pub fn module(&self, range: std::ops::Range<usize>) -> usize {
        let in_base64 = |offset: usize| self.progress[offset] as usize * 4 / 3;
        in_base64(range.end) - in_base64(range.start)
    }

    pub fn script(&self) -> usize {
        self.module(self.lengths.module..self.lengths.module + self.lengths.script)
    }

    pub fn files<'a>(&self, bundle: &'a Bundle) -> Vec<(&'a crate::bundle::File, usize)> {
        let mut end = self.lengths.module + self.lengths.script + self.lengths.index;
        let cost = |file: &'a crate::bundle::File| {
            end += file.bytes.len();
            (file, self.module(end - file.bytes.len()..end))
        };
        format::in_order(&bundle.files).into_iter().map(cost).collect()
    }
}

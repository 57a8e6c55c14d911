//! Compresses a bundle into the payload of a page, and reads it back.

mod body;
mod costs;
mod elements;
mod encoding;
mod format;
mod loader;
mod lzma;
mod max;
mod progress;
#[cfg(test)]
mod tests;
mod zlib;

use std::path::Path;

use crate::link::bundle::Bundle;
use crate::settings::{Effort, Encoding, Method};
use crate::support::error::{Error, Result};
use crate::support::{cache, ui};
use crate::web::html::{Document, Syntax};
use body::Body;
pub use costs::Costs;
pub use elements::find as find_payload;
use elements::{Format, Payload, damaged};
use format::Archive;

pub const LARGEST_PAGE: u64 = 256_000_000;
/// A larger bundle takes long enough to arrive to call for a loading screen, whose code then hardly counts.
const MOST_IN_ONE_PIECE: usize = 2_000_000;
/// A larger payload would drive everything else out of the cache.
const MOST_TO_CACHE: usize = 50_000_000;

#[derive(Clone, Copy)]
pub struct PackOptions<'a> {
    /// `None` leaves the choice to the module's size.
    pub method: Option<Method>,
    pub encoding: Encoding,
    pub effort: Effort,
    /// The user's program, if any, which shrinks the decoder of `max`.
    pub wasm_opt: Option<&'a Path>,
}

pub struct Packed {
    /// The payload's elements and the loader, minified and in ASCII, for the end of `<body>`.
    pub html: String,
    /// Before it is encoded as text.
    pub payload_bytes: usize,
    /// The method that was used: another than was asked for, where that gives the smaller page.
    pub method: Method,
}

pub fn pack(bundle: &Bundle, options: PackOptions) -> Result<Packed> {
    refuse_too_much(bundle, options.encoding)?;
    let usual = Method::usual_for(bundle.module.len());
    let method = match options.method.unwrap_or(usual) {
        _ if matches!(options.effort, Effort::Debug | Effort::Least) => Method::None,
        Method::NearMax | Method::Max | Method::Lzma if options.effort == Effort::Quick => Method::Deflate,
        method => method,
    };
    ui::step("Packing", format_args!("{} with {method}", ui::bytes(Archive::length(bundle))));
    let packed = match method {
        Method::None | Method::Deflate => pack_plainly(bundle, method, options)?,
        Method::Lzma => pack_with_lzma(bundle, options)?,
        Method::NearMax | Method::Max => pack_with_model(bundle, method, usual, options)?,
    };
    if packed.method != method {
        ui::step("Packing", format_args!("with {}, which gives the smaller page here", packed.method));
    }
    Ok(packed)
}

/// Refuses what no method could fit into a page, so that no time is spent on it.
pub fn refuse_too_much(bundle: &Bundle, encoding: Encoding) -> Result<()> {
    let (total, least_page) = (Archive::length(bundle), encoding::length(encoding, format::compressed_length(bundle)));
    let message = if total + format::LONGEST_HEADER > format::MOST_BYTES {
        let (size, most) = (ui::bytes(total), ui::bytes(format::MOST_BYTES));
        format!("the game and its files come to {size}, and a page holds at most {most}")
    } else if least_page as u64 > LARGEST_PAGE {
        format!(
            "the files would take {} of the page, over the limit of {}",
            ui::bytes(least_page),
            ui::bytes(LARGEST_PAGE)
        )
    } else {
        return Ok(());
    };
    Err(Error::input(message).help("embed fewer or smaller assets"))
}

fn pack_plainly(bundle: &Bundle, method: Method, options: PackOptions) -> Result<Packed> {
    finish(bundle, method, Archive::new(bundle).into_body(Vec::new(), 0), options)
}

fn pack_with_lzma(bundle: &Bundle, options: PackOptions) -> Result<Packed> {
    let archive = Archive::new(bundle);
    let (front, held) = lzma::write(&archive);
    // Only the coded bytes are compared: the rest is deflated either way, and may be very long.
    if options.method != Some(Method::Lzma)
        && !zlib::is_longer_than(&archive.bytes()[..held], front.len() + loader::LZMA_ALLOWANCE)
    {
        return finish(bundle, Method::Deflate, archive.into_body(Vec::new(), 0), options);
    }
    finish(bundle, Method::Lzma, archive.into_body(front, held), options)
}

/// `usual` is the default method, whose page this one must not exceed.
fn pack_with_model(bundle: &Bundle, method: Method, usual: Method, options: PackOptions) -> Result<Packed> {
    let archive = Archive::new(bundle);
    let decoder = max::decoder(method.into(), options.wasm_opt)?;
    let (front, held) = max::write(method.into(), &archive, &decoder);
    let packed = finish(bundle, method, archive.into_body(front, held), options)?;
    let other = if usual == Method::Lzma {
        pack_with_lzma(bundle, options)?
    } else {
        // Deflate at its best is slow, and only a few percent better than at its quickest, so it seldom needs to be tried.
        let quick = pack_plainly(bundle, Method::Deflate, PackOptions { effort: Effort::Quick, ..options })?.html.len();
        if packed.html.len() * 10 < quick * 9 {
            return Ok(packed);
        }
        pack_plainly(bundle, Method::Deflate, options)?
    };
    Ok(if packed.html.len() < other.html.len() { packed } else { other })
}

/// Each form of the payload is let go of once the next is made, since each can be very long.
fn finish(bundle: &Bundle, method: Method, body: Vec<u8>, options: PackOptions) -> Result<Packed> {
    let PackOptions { encoding, effort, .. } = options;
    let is_in_pieces = method == Method::Lzma || Archive::length(bundle) > MOST_IN_ONE_PIECE;
    let format = Format { method, encoding, is_in_pieces };
    let payload = match method {
        Method::None if is_in_pieces => zlib::store(&body),
        Method::None => [&body, &format::checksum(&body).to_le_bytes()[..]].concat(),
        _ if body.len() > MOST_TO_CACHE => zlib::compress(&body, effort),
        _ => cache::remember("deflate", &[&body, &[effort as u8]], || Ok(zlib::compress(&body, effort)))?,
    };
    let body = Body::read(method, body).expect("the body was just written");
    let loader = loader::write(format, &body, elements::count_pieces(&payload))?;
    drop(body);
    Ok(Packed { html: elements::write(format, &payload, &loader), payload_bytes: payload.len(), method })
}

/// About how many bytes `module` would take in a payload: good for comparing two forms of one module.
pub fn estimate(module: &[u8], method: Method) -> usize {
    match method {
        Method::None => module.len(),
        Method::Deflate | Method::Lzma => zlib::estimate(module),
        Method::NearMax | Method::Max => max::estimate(method.into(), module),
    }
}

/// Reads the bundle out of a page, which may be anyone's. The payload's elements are left empty.
pub fn unpack(document: &mut Document) -> Result<Option<Bundle>> {
    let Some(mut payload) = Payload::take(document)? else { return Ok(None) };
    let bundle = Body::open(payload.format, &mut payload).and_then(Body::into_bundle);
    bundle.map(Some).map_err(|damage| damaged(payload.damage.unwrap_or(damage)))
}

/// Finds the payload in a finished page and unpacks it.
pub fn extract(page: &str) -> Result<Option<Bundle>> {
    unpack(&mut Document::parse(page, Syntax::Html).map_err(|refusal| refusal.into_error("the page", page))?)
}

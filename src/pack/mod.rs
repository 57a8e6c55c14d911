//! Compresses a bundle into the payload of a page, and reads it back.

mod body;
mod choice;
mod codec;
mod costs;
mod elements;
mod encoding;
mod format;
mod loader;
mod lzma;
mod max;
mod methods;
mod plain;
mod progress;
mod store;
#[cfg(test)]
mod tests;
mod zlib;

use crate::link::bundle::Bundle;
use crate::settings::Encoding;
use crate::support::cache;
use crate::support::error::{Error, Result};
use crate::support::ui;
use crate::web::html::{Document, Syntax};
use body::{Body, Unpacked};
pub use choice::{PackOptions, Packed};
pub use costs::Costs;
pub use elements::find as find_payload;
use elements::{Payload, damaged};
use format::Archive;
pub use max::MOST_MODELLED;
pub use methods::estimate;
pub use store::Sound;

pub const LARGEST_PAGE: u64 = 256_000_000;

pub fn pack(bundle: &Bundle, options: PackOptions) -> Result<Packed> {
    refuse_too_much(bundle, options.encoding)?;
    choice::choose(bundle, options)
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

fn open(document: &mut Document) -> Result<Option<Unpacked>> {
    let Some(mut payload) = Payload::take(document)? else { return Ok(None) };
    let format = payload.format;
    let unpacked = Body::open(format, &mut payload).and_then(|body| body.unpack(format.has_store));
    unpacked.map(Some).map_err(|damage| damaged(payload.damage.unwrap_or(damage)))
}

fn parse(page: &str) -> Result<Document> {
    Document::parse(page, Syntax::Html).map_err(|refusal| refusal.into_error("the page", page))
}

/// Reads the bundle out of a page, which may be anyone's. The payload's elements are left empty, and so are the files of
/// its store, but for modules.
pub fn unpack(document: &mut Document) -> Result<Option<Bundle>> {
    let Some(Unpacked { mut bundle, store, .. }) = open(document)? else { return Ok(None) };
    bundle.files.extend(store.skimmed().map_err(damaged)?);
    bundle.files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Some(bundle))
}

/// Finds the payload in a finished page, and unpacks it as [`unpack`] does.
pub fn extract(page: &str) -> Result<Option<Bundle>> {
    unpack(&mut parse(page)?)
}

/// Fails unless a finished page gives all of `original` back: each file byte for byte, and a picture in all but its
/// compression.
pub fn prove(page: &str, original: &Bundle) -> Result<()> {
    let find = |name: &str| {
        let at = original.files.binary_search_by(|file| file.name.as_str().cmp(name)).ok()?;
        Some(&original.files[at].bytes[..])
    };
    let is_whole = |Unpacked { bundle, store, .. }: Unpacked| {
        (&bundle.module, &bundle.script) == (&original.module, &original.script)
            && bundle.files.iter().all(|file| find(&file.name) == Some(&file.bytes[..]))
            && store.count_intact(find) == original.files.len().checked_sub(bundle.files.len())
    };
    let files = original.files.iter().flat_map(|file| [file.name.as_bytes(), &file.bytes]);
    let inputs =
        Vec::from_iter([page.as_bytes(), &original.module, original.script.as_bytes()].into_iter().chain(files));
    let proof = cache::remember("proof", &inputs, || {
        let fault = || Error::build("the finished page does not decode to the game that went into it");
        open(&mut parse(page)?)?.is_some_and(is_whole).then(Vec::new).ok_or_else(fault)
    });
    proof.map(drop)
}

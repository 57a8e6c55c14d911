//! The smallest zip that we can make of a page: one entry, no extra field, a fixed date.

use std::io::{self, Write};
use std::num::NonZeroU64;

use crate::support::own_output::{ZIP_DATE as DATE, ZIP_ENTRY as NAME};

const STORED: u16 = 0;
const DEFLATED: u16 = 8;
/// Past this, zopfli takes minutes to gain a fraction of a percent.
const ZOPFLI_LIMIT: usize = 2_000_000;
/// A shorter run of base64 does not repay a Huffman table of its own.
const LONG_RUN: usize = 1_000;
const PAYLOAD_ROUNDS: NonZeroU64 = NonZeroU64::new(5).unwrap();

/// Whether one of our zips holds this page, by its checksum.
pub fn holds(zip: &[u8], page: &[u8]) -> bool {
    zip.get(14..18) == Some(&crc32fast::hash(page).to_le_bytes()[..])
}

/// `page` must be under 4 GB.
pub fn archive(page: &[u8]) -> io::Result<Vec<u8>> {
    let deflated = deflate(page)?;
    let (method, data) = if deflated.len() < page.len() { (DEFLATED, &deflated[..]) } else { (STORED, page) };
    let halves = |numbers: &[u16]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>();
    let word = |number: usize| (number as u32).to_le_bytes();

    // The fields that both headers share, from "version needed" to "extra field length".
    let entry = [
        &halves(&[20, 0, method, 0, DATE])[..],
        &crc32fast::hash(page).to_le_bytes(),
        &word(data.len()),
        &word(page.len()),
        &halves(&[NAME.len() as u16, 0]),
    ]
    .concat();
    let local = [b"PK\x03\x04", &entry[..], NAME, data].concat();
    let central = [b"PK\x01\x02", &halves(&[20])[..], &entry, &[0; 14], NAME].concat();
    let end = [b"PK\x05\x06", &halves(&[0, 0, 1, 1])[..], &word(central.len()), &word(local.len()), &[0; 2]].concat();
    Ok([local, central, end].concat())
}

fn deflate(page: &[u8]) -> io::Result<Vec<u8>> {
    let mut compressor = libdeflater::Compressor::new(libdeflater::CompressionLvl::best());
    let mut best = vec![0; compressor.deflate_compress_bound(page.len())];
    let length = compressor.deflate_compress(page, &mut best).map_err(io::Error::other)?;
    best.truncate(length);
    if page.is_empty() || page.len() > ZOPFLI_LIMIT {
        return Ok(best);
    }
    let parts = around_base64(page);
    let text: usize = parts.iter().filter(|part| !part.iter().all(is_base64)).map(|part| part.len()).sum();
    let rounds = NonZeroU64::new((4_000_000 / page.len() as u64).clamp(5, 100)).unwrap_or(NonZeroU64::MIN);
    let options = match text < page.len() / 4 {
        // A packed payload is the same noise throughout, so the search for matches and for blocks finds nothing.
        true => zopfli::Options { iteration_count: PAYLOAD_ROUNDS, maximum_block_splits: 1, ..Default::default() },
        false => zopfli::Options { iteration_count: rounds, ..Default::default() },
    };
    let candidate = zopfli(&parts, options)?;
    Ok(if candidate.len() < best.len() { candidate } else { best })
}

/// Each part begins a new block, and can still refer back to the parts before it.
fn zopfli(parts: &[&[u8]], options: zopfli::Options) -> io::Result<Vec<u8>> {
    let mut encoder = zopfli::DeflateEncoder::new(options, zopfli::BlockType::Dynamic, Vec::new());
    parts.iter().try_for_each(|part| encoder.write_all(part))?;
    encoder.finish()
}

/// Cuts a page where long runs of base64 begin and end. Alone in a block, such a run costs six bits a character.
fn around_base64(page: &[u8]) -> Vec<&[u8]> {
    let (mut parts, mut cut, mut at) = (Vec::new(), 0, 0);
    for run in page.chunk_by(|a, b| is_base64(a) == is_base64(b)) {
        if run.len() >= LONG_RUN && is_base64(&run[0]) {
            parts.extend([&page[cut..at], run]);
            cut = at + run.len();
        }
        at += run.len();
    }
    parts.push(&page[cut..]);
    parts.retain(|part| !part.is_empty());
    parts
}

fn is_base64(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

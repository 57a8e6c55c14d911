//! The `lzma` method: an archive split into streams, each coded by LZMA, behind the decoder for them.
//!
//! Its part of the body is three LEB128 numbers (the lengths of the decoder and of the coded form, and how many of the
//! archive's bytes that holds), then the decoder, the coded form, and the rest of the archive as it is.

mod coder;
mod join;
mod split;
pub(super) mod stream;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::Path;

use super::codec::{Codec, DecodingScript, Layout};
use super::format::{self, Archive, Damage, MOST_BYTES};
use super::progress::Progress;
use crate::support::cache;
use crate::support::error::Result;
pub use coder::compress;
use join::{Entry, STREAMS, Stream};
pub use stream::Contexts;

/// `scripts/build-decoder` makes this.
const DECODER: &[u8] = include_bytes!("decoder.wasm");
/// Files are coded too while they come to less than the module divided by this. Deflate unpacks the rest, and sooner.
const MODULE_TO_FILES: usize = 4;
/// So much is coded whatever the module's size.
const LEAST_HELD: usize = 2_000_000;

pub struct Lzma;

/// Where the loader finds things.
struct LzmaLayout {
    // In the body.
    decoder: Range<usize>,
    coded: Range<usize>,
    /// How many of the archive's bytes are coded.
    held: usize,
    /// The length of all the streams together.
    streams: usize,
}

impl Codec for Lzma {
    fn write(&self, archive: &Archive, _: Option<&Path>) -> Result<(Vec<u8>, usize)> {
        let most = (archive.lengths.module + archive.lengths.module / MODULE_TO_FILES).max(LEAST_HELD);
        let held = &archive.bytes()[..archive.compressible.min(most)];
        let parts = archive.parts();
        let coded =
            cache::remember("lzma", &[held, format!("{parts:?}").as_bytes()], || Ok(coder::encode(held, &parts)))?;
        let mut front = Vec::new();
        format::write_numbers(&mut front, &[DECODER.len(), coded.len(), held.len()]);
        Ok(([&front, DECODER, &coded].concat(), held.len()))
    }

    fn read(&self, body: &[u8], start: usize) -> Result<Box<dyn Layout>, Damage> {
        let mut rest = &body[start..];
        let [decoder_length, coded_length, held] = format::read_numbers(&mut rest)?;
        let start = body.len() - rest.len();
        format::take(&mut rest, decoder_length)?;
        let streams = coder::streams_length(format::take(&mut rest, coded_length)?).ok_or("it is cut short")?;
        if held + rest.len() > MOST_BYTES || streams > 2 * MOST_BYTES {
            return Err(format::TOO_MUCH);
        }
        let decoder = start..start + decoder_length;
        Ok(Box::new(LzmaLayout { coded: decoder.end..decoder.end + coded_length, decoder, held, streams }))
    }

    fn estimate(&self, module: &[u8]) -> usize {
        coder::encode(module, &[module.len()]).len()
    }

    fn price(&self) -> usize {
        25
    }
}

impl Layout for LzmaLayout {
    fn coded(&self) -> Range<usize> {
        self.coded.clone()
    }

    fn held(&self) -> usize {
        self.held
    }

    fn script(&self) -> Option<DecodingScript> {
        let Self { decoder, coded, streams, .. } = self;
        let values =
            vec![("DECODER_START", decoder.start), ("CODED_LENGTH", coded.len()), ("STREAMS_LENGTH", *streams)];
        let function = include_str!("../../../templates/loading/lzma.js");
        Some(DecodingScript { function, values, is_slow: false, share: 0.25 })
    }

    fn decode(&self, body: &[u8]) -> Result<Vec<u8>, Damage> {
        coder::decode(&body[self.coded.clone()], self.held, MOST_BYTES, |_| ()).ok_or("its compressed data is damaged")
    }

    /// It has the end of each token's bytes.
    fn progress(&self, body: &[u8]) -> Progress {
        let coded = &body[self.coded.clone()];
        let streams: Vec<_> = (0..STREAMS).filter_map(|number| Stream::read(coded, number)).collect();
        // For each place in the streams, laid end to end, how much of its own stream's coded form leads up to it.
        let mut costs = vec![0_u32];
        let mut starts = Vec::new();
        let (mut stream, mut before) = (0, 0);
        let mut progress = Progress::starting_at(self.coded.start + STREAMS * size_of::<Entry>());
        let table_end = progress.at(0);
        coder::decode(coded, self.held, 1, |joiner| {
            let Some(Stream { coded_length, contexts, .. }) = streams.get(stream) else {
                let read = joiner.cursors.iter().zip(&starts).map(|(&cursor, &start)| costs[cursor] - start);
                return progress.note(joiner.written, table_end + read.sum::<u32>() as usize);
            };
            let is_done = joiner.streams_done > stream;
            match contexts {
                None => costs.extend((1..=*coded_length).map(|read| (before + read) as u32)),
                Some(_) => costs.resize(joiner.decoded() + 1, (before + joiner.lzma.read.min(*coded_length)) as u32),
            }
            if is_done {
                starts.push(costs[joiner.cursors[stream]]);
                (stream, before) = (stream + 1, before + coded_length);
            }
        });
        progress
    }
}

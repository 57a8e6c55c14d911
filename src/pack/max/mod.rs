//! `max` and `near-max`: an archive coded by a context-mixing model, behind the decoder for it.
//!
//! Its part of the body is five LEB128 numbers (the lengths of the decoder and of the coded stream, how many of the
//! archive's bytes that stream holds, and where among them the wasm code starts and ends), then the decoder, the coded
//! stream, and the rest of the archive as it is. The model first learns from the decoder's code, which is there anyway.

mod coder;
mod lanes;
mod model;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::Path;

use wasmparser::{Parser, Payload};

use super::format::{self, Archive, Damage};
use super::progress::Progress;
use crate::shrink;
use crate::support::cache;
use crate::support::error::Error;
use coder::Strength;

/// The decoder's one export.
const DECODE: &str = "a";
/// Decoding this much takes a browser some eight seconds. What lies beyond is left to deflate.
const MOST_MODELLED: usize = 4_000_000;

/// The decoder that a page carries. `scripts/build-decoder` compiles them.
pub fn decoder(strength: Strength, wasm_opt: Option<&Path>) -> Result<Vec<u8>, Error> {
    let compiled: &[u8] =
        if strength == Strength::Light { include_bytes!("light.wasm") } else { include_bytes!("full.wasm") };
    shrink::decoder(compiled, DECODE, wasm_opt)
}

/// Where the loader finds things.
#[derive(Default)]
pub struct MaxLayout {
    strength: Strength,
    // In the body.
    pub decoder: Range<usize>,
    pub primer: Range<usize>,
    pub coded: Range<usize>,
    // In the archive.
    pub modelled: usize,
    pub code: Range<usize>,
}

/// Returns what takes the place of the archive's first bytes in the body, and how many those are.
pub fn write(strength: Strength, archive: &Archive, decoder: &[u8]) -> (Vec<u8>, usize) {
    let modelled = &archive.bytes()[..archive.compressible.min(MOST_MODELLED)];
    let code = code_in(&archive.bytes()[..archive.lengths.module]);
    let encode = || Ok(coder::encode(strength, &decoder[code_in(decoder)], modelled, code.clone()));
    let coded = cache::remember("max", &[modelled, decoder, format!("{strength:?} {code:?}").as_bytes()], encode);
    let coded = coded.expect("encoding cannot fail");
    let mut front = Vec::new();
    format::write_numbers(&mut front, &[decoder.len(), coded.len(), modelled.len(), code.start, code.end]);
    ([&front, decoder, &coded].concat(), modelled.len())
}

/// The bytes that `module` would be coded in.
pub fn estimate(strength: Strength, module: &[u8]) -> usize {
    coder::encode(strength, &[], module, code_in(module)).len()
}

impl MaxLayout {
    /// Reads the numbers that begin at `start` in the body.
    pub fn read(strength: Strength, body: &[u8], start: usize) -> Result<Self, Damage> {
        let mut rest = &body[start..];
        let [decoder_length, coded_length, modelled, code_start, code_end] = format::read_numbers(&mut rest)?;
        if modelled > MOST_MODELLED {
            return Err("it claims more than the packer ever codes");
        }
        let start = body.len() - rest.len();
        let primer = code_in(format::take(&mut rest, decoder_length)?);
        format::take(&mut rest, coded_length)?;
        let decoder = start..start + decoder_length;
        let (primer, coded) = (start + primer.start..start + primer.end, decoder.end..decoder.end + coded_length);
        if primer.len() > MOST_MODELLED {
            return Err("its decoder is too long");
        }
        Ok(Self { strength, decoder, primer, coded, modelled, code: code_start..code_end })
    }

    /// The archive's first bytes.
    pub fn decode(&self, body: &[u8]) -> Vec<u8> {
        // A build reads its own payload back more than once, and so does every rebuild.
        let inputs = [&body[..self.coded.end], &[self.strength as u8]];
        let decoded = cache::remember("decode", &inputs, || Ok(self.run(body, |_| ())));
        decoded.expect("decoding cannot fail")
    }

    /// How much of the body it takes to get to each of those bytes.
    pub fn progress(&self, body: &[u8]) -> Progress {
        let (mut progress, mut written) = (Progress::starting_at(self.coded.start), 0);
        self.run(body, |read| {
            written += 1;
            progress.note(written, self.coded.start + read);
        });
        progress
    }

    fn run(&self, body: &[u8], each_byte: impl FnMut(usize)) -> Vec<u8> {
        coder::decode(
            self.strength,
            &body[self.primer.clone()],
            &body[self.coded.clone()],
            self.modelled,
            self.code.clone(),
            each_byte,
        )
    }
}

/// Where a module's function bodies are. Anything else has none.
fn code_in(module: &[u8]) -> Range<usize> {
    let bodies = |payload| match payload {
        Payload::CodeSectionStart { range, size, .. } if range.end <= module.len() => {
            Some(range.end - size as usize..range.end)
        }
        _ => None,
    };
    Parser::new(0).parse_all(module).map_while(Result::ok).find_map(bodies).unwrap_or_default()
}

//! `max` and `near-max`: an archive coded by a context-mixing model, behind the decoder for it.
//!
//! Its part of the body is five LEB128 numbers (the lengths of the decoder and of the coded stream, how many of the
//! archive's bytes that stream holds, and where among them the wasm code starts and ends), then the decoder, the coded
//! stream, and the rest of the archive as it is. The model first learns from the decoder's code, which is there anyway.

mod coder;
mod designs;
mod facts;
mod lanes;
mod model;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::Path;

use wasmparser::{Parser, Payload};

use super::codec::{Codec, DecodingScript, Layout};
use super::format::{self, Archive, Damage};
use super::progress::Progress;
use crate::shrink;
use crate::support::cache;
use crate::support::error::Result;
use coder::Parts;
pub use coder::Strength;

/// The decoder's one export.
const DECODE: &str = "a";
/// Decoding this much takes a browser some ten seconds. What lies beyond is left to deflate.
pub const MOST_MODELLED: usize = 4_000_000;
/// Decoding more than this takes long enough to call for a progress bar.
const MOST_WITHOUT_PROGRESS: usize = 150_000;

/// The decoder that a page carries. `scripts/build-decoder` compiles them.
fn decoder(strength: Strength, wasm_opt: Option<&Path>) -> Result<Vec<u8>> {
    let compiled: &[u8] =
        if strength == Strength::Light { include_bytes!("light.wasm") } else { include_bytes!("full.wasm") };
    shrink::decoder(compiled, DECODE, wasm_opt)
}

/// Where the loader finds things.
struct MaxLayout {
    strength: Strength,
    // In the body.
    decoder: Range<usize>,
    primer: Range<usize>,
    coded: Range<usize>,
    // In the archive.
    modelled: usize,
    parts: Parts,
}

impl Codec for Strength {
    fn write(&self, archive: &Archive, wasm_opt: Option<&Path>) -> Result<(Vec<u8>, usize)> {
        let (strength, decoder) = (*self, &decoder(*self, wasm_opt)?[..]);
        let modelled = &archive.bytes()[..archive.compressible.min(MOST_MODELLED)];
        let parts @ Parts { code, .. } = &parts_of(&archive.bytes()[..archive.lengths.module]);
        let encode = || Ok(coder::encode(strength, &decoder[code_in(decoder)], modelled, parts));
        let coded = cache::remember("max", &[modelled, decoder, format!("{strength:?} {parts:?}").as_bytes()], encode)?;
        let mut front = Vec::new();
        format::write_numbers(&mut front, &[decoder.len(), coded.len(), modelled.len(), code.start, code.end]);
        Ok(([&front, decoder, &coded].concat(), modelled.len()))
    }

    fn estimate(&self, module: &[u8]) -> usize {
        coder::encode(*self, &[], module, &parts_of(module)).len()
    }

    fn price(&self) -> usize {
        3_000
    }

    fn read(&self, body: &[u8], start: usize) -> Result<Box<dyn Layout>, Damage> {
        let [module_end] = format::read_numbers(&mut &body[..start])?;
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
        let parts = Parts { module_end, code: code_start..code_end };
        Ok(Box::new(MaxLayout { strength: *self, decoder, primer, coded, modelled, parts }))
    }
}

impl Layout for MaxLayout {
    fn coded(&self) -> Range<usize> {
        self.coded.clone()
    }

    fn held(&self) -> usize {
        self.modelled
    }

    fn script(&self) -> Option<DecodingScript> {
        let Self { decoder, primer, parts: Parts { code, .. }, .. } = self;
        let values = vec![
            ("DECODER_START", decoder.start),
            ("PRIMER_START", primer.start),
            ("PRIMER_END", primer.end),
            ("CODE_START", code.start),
            ("CODE_END", code.end),
        ];
        let function = include_str!("../../../templates/loading/max.js");
        Some(DecodingScript { function, values, is_slow: self.modelled > MOST_WITHOUT_PROGRESS, share: 0.6 })
    }

    fn decode(&self, body: &[u8]) -> Result<Vec<u8>, Damage> {
        // A build reads its own payload back more than once, and so does every rebuild.
        let inputs = [&body[..self.coded.end], &[self.strength as u8]];
        let decoded = cache::remember("decode", &inputs, || Ok(self.run(body, |_| ())));
        Ok(decoded.expect("decoding cannot fail"))
    }

    fn progress(&self, body: &[u8]) -> Progress {
        let (mut progress, mut written) = (Progress::starting_at(self.coded.start), 0);
        self.run(body, |read| {
            written += 1;
            progress.note(written, self.coded.start + read);
        });
        progress
    }
}

impl MaxLayout {
    fn run(&self, body: &[u8], each_byte: impl FnMut(usize)) -> Vec<u8> {
        coder::decode(
            self.strength,
            &body[self.primer.clone()],
            &body[self.coded.clone()],
            self.modelled,
            &self.parts,
            each_byte,
        )
    }
}

fn parts_of(module: &[u8]) -> Parts {
    Parts { module_end: module.len(), code: code_in(module) }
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

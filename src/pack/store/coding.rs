//! Codes a few files of one kind, where that pays for the time that a page takes to restore them.

use std::collections::BTreeMap;

use super::block::{Block, Entry, MOST_UNPACKED, form};
use super::picture::Picture;
use super::sound::Sound;
use crate::pack::lzma::{Contexts, compress};
use crate::pack::zlib;

/// Restoring this many bytes takes as long as one byte of a page takes to arrive.
const RESTORED_TO_A_BYTE: usize = 1_000;
/// So does decoding this many bytes of LZMA's stream.
const DECODED_TO_A_BYTE: usize = 12;
/// The first file that is asked for waits for all of its block.
const FULL_BLOCK: usize = 4_000_000;
/// LZMA is compared with prediction on so much of a sound.
const SAMPLE: usize = 2_000_000;
/// LZMA's own limit. Pictures have long runs.
const LONGEST_MATCH: u32 = 273;

/// One file's bytes, under all of their names.
pub struct Item<'a> {
    pub names: Vec<String>,
    pub bytes: &'a [u8],
    /// Whether it must come back byte for byte, even if it is a picture.
    pub is_exact: bool,
}

/// A block with its bytes.
pub type Coded = (Block, Vec<u8>);

/// A file that is to go through LZMA.
struct Formed<'a> {
    original: &'a [u8],
    entry: Entry,
    bytes: Vec<u8>,
}

/// For bytes that come in units of this many.
fn contexts(unit: usize) -> Contexts {
    let (previous_bits, literal_position_bits, position_bits) = match unit {
        1 => (4, 0, 0),
        2 => (2, 1, 1),
        4 | 8 => (2, 2, 2),
        _ => (3, 0, 0),
    };
    Contexts { previous_bits, literal_position_bits, position_bits }
}

/// The blocks that pay. A file that is in none is best left as it is.
pub fn code(items: &[&Item]) -> Vec<Coded> {
    let (mut blocks, mut by_unit) = (Vec::new(), BTreeMap::<usize, Vec<Formed>>::new());
    let estimate = |bytes: &[u8], unit| compress(bytes, contexts(unit), 1, LONGEST_MATCH).len();
    for &Item { names, bytes: original, is_exact } in
        items.iter().filter(|item| item.bytes.len() < MOST_UNPACKED - FULL_BLOCK)
    {
        let entry = |form, bytes: &[u8], restored| Entry(form, bytes.len(), restored, names.clone());
        let most = (original.len() * RESTORED_TO_A_BYTE / 2).min(MOST_UNPACKED / 5 * 4);
        let picture = Picture::read(original, most).filter(|own| !is_exact && own.restored_length() < MOST_UNPACKED);
        let (formed, unit) = if let Some(picture) = picture {
            let (bytes, unit) = picture.form(estimate);
            (Formed { original, entry: entry(form::PICTURE, &bytes, picture.restored_length()), bytes }, unit)
        } else {
            let sound = Sound::read(original);
            let unit = sound.as_ref().map_or(0, |sound| sound.sample_bytes);
            let by_lzma = |bytes: &[u8]| {
                let sample = &bytes[..bytes.len().min(SAMPLE)];
                (estimate(sample, unit) as u64 * bytes.len() as u64 / sample.len().max(1) as u64) as usize
            };
            let (mut form, mut bytes) = (form::AS_IT_IS, original.to_vec());
            if let Some(sound) = sound {
                let mut least = by_lzma(original);
                if let Some((cost, steps)) =
                    sound.differences().map(|steps| (by_lzma(&steps), steps)).filter(|own| own.0 < least)
                {
                    (least, form, bytes) = (cost, form::DIFFERENCES, steps);
                }
                // Prediction is for recordings. A sound that was generated may repeat itself exactly.
                if let Some(bytes) = sound.form().filter(|bytes| zlib::quick_length(bytes) < least) {
                    let block = Block(bytes.len(), 0, vec![entry(form::SOUND, &bytes, original.len())]);
                    blocks.extend(if_it_pays((block, bytes), original));
                    continue;
                }
            } else if zlib::is_incompressible(&original[..original.len().min(SAMPLE)]) {
                continue;
            }
            (Formed { original, entry: entry(form, &bytes, original.len()), bytes }, unit)
        };
        let waiting = by_unit.entry(unit).or_default();
        if waiting.iter().map(|own| own.bytes.len()).sum::<usize>() + formed.bytes.len() > FULL_BLOCK {
            blocks.extend(pack(&std::mem::take(waiting), unit));
        }
        waiting.push(formed);
    }
    blocks.extend(by_unit.iter().filter_map(|(unit, waiting)| pack(waiting, *unit)));
    blocks
}

fn pack(files: &[Formed], unit: usize) -> Option<Coded> {
    let forms = Vec::from_iter(files.iter().map(|own| &own.bytes[..])).concat();
    let contexts @ Contexts { previous_bits, literal_position_bits, position_bits } = contexts(unit);
    let stream = (!forms.is_empty()).then(|| compress(&forms, contexts, 9, LONGEST_MATCH))?;
    let bytes = [&[previous_bits, literal_position_bits, position_bits], &stream[..]].concat();
    let block = Block(bytes.len(), forms.len(), files.iter().map(|own| own.entry.clone()).collect());
    if_it_pays((block, bytes), &Vec::from_iter(files.iter().map(|own| own.original)).concat())
}

fn if_it_pays(coded: Coded, originals: &[u8]) -> Option<Coded> {
    let (Block(length, _, entries), bytes) = &coded;
    let time = length / DECODED_TO_A_BYTE + entries.iter().map(|entry| entry.2).sum::<usize>() / RESTORED_TO_A_BYTE;
    (zlib::quick_length(bytes) + time < zlib::quick_length(originals)).then_some(coded)
}

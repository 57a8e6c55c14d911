//! The store: files that follow the archive in blocks. They are coded without loss, and restored when they are asked for.
//!
//! The archive holds its catalogue as a file, in JSON: `[early, [block, …]]`, where the game starts once the first
//! `early` [`Block`]s are there. If any is coded, the archive holds the decoder too.

mod block;
mod checksums;
mod coding;
mod picture;
mod plan;
mod restore;
mod sound;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::format::Damage;
use crate::link::bundle::File;
use block::{Block, Entry, MOST_UNPACKED, form};
pub use checksums::pictures_with_checksums;
use picture::Picture;
pub use plan::{Plan, Policy};
pub use sound::Sound;

const CATALOGUE: &str = "/catalogue";
const DECODER_NAME: &str = "/restore";
/// `scripts/build-decoder` makes this.
const DECODER: &[u8] = include_bytes!("decoder.wasm");
const DAMAGED: Damage = "its store of files is damaged";

/// A store that was read from a page.
#[derive(Default)]
pub struct Store {
    blocks: Vec<Block>,
    bytes: Vec<u8>,
}

impl Store {
    /// Takes what belongs to the store out of the archive's `files`. `bytes` are all that follow those.
    pub fn read(files: &mut Vec<File>, bytes: Vec<u8>) -> Result<Self, Damage> {
        let own: Vec<_> = files.extract_if(.., |file| [CATALOGUE, DECODER_NAME].contains(&&*file.name)).collect();
        let catalogue = own.iter().rfind(|file| file.name == CATALOGUE).ok_or(DAMAGED)?;
        let (_, blocks): (usize, Vec<Block>) = serde_json::from_slice(&catalogue.bytes).map_err(|_| DAMAGED)?;
        let length = blocks.iter().try_fold(0_usize, |sum, block| sum.checked_add(block.0));
        (length == Some(bytes.len())).then_some(Self { blocks, bytes }).ok_or(DAMAGED)
    }

    fn blocks(&self) -> impl Iterator<Item = (&Block, Range<usize>)> {
        self.blocks.iter().scan(0, |end, block| Some((block, std::mem::replace(end, *end + block.0)..*end)))
    }

    /// Every file by its name, but only a module with its bytes.
    pub fn skimmed(&self) -> Result<Vec<File>, Damage> {
        let (mut files, mut room) = (Vec::new(), super::format::MOST_BYTES);
        for (block, place) in self.blocks() {
            let mut add = |Entry(.., names): &Entry, stored: &[u8]| {
                let mut bytes = if stored.starts_with(b"\0asm") { stored.to_vec() } else { Vec::new() };
                files.extend(names.iter().map(|name| File { name: name.clone(), bytes: std::mem::take(&mut bytes) }));
                Some(())
            };
            if block.1 == 0 || block.2.iter().flat_map(|entry| &entry.3).any(|name| name.ends_with(".wasm")) {
                room = room.checked_sub(block.1).ok_or(super::format::TOO_MUCH)?;
                block.open(&self.bytes[place], |entry, stored, _| add(entry, stored)).ok_or(DAMAGED)?;
            } else {
                block.2.iter().for_each(|entry| _ = add(entry, &[]));
            }
        }
        Ok(files)
    }

    /// How many files it holds, if each comes back as `original` gives it: a picture in all but its compression.
    pub fn count_intact<'a>(&self, original: impl Fn(&str) -> Option<&'a [u8]>) -> Option<usize> {
        let mut count = 0;
        for (block, place) in self.blocks() {
            block.open(&self.bytes[place], |entry @ Entry(form, .., names), stored, _| {
                let (restored, first) = (entry.restore(stored)?, original(names.first()?)?);
                let read = |file| Picture::read(file, MOST_UNPACKED);
                let is_same =
                    if *form == form::PICTURE { read(first)?.is_same(&read(&restored)?) } else { *restored == *first };
                count += names.len();
                (is_same && names.iter().all(|name| original(name) == Some(first))).then_some(())
            })?;
        }
        Some(count)
    }

    /// The stretch of the store that each file takes, under its first name.
    pub fn places(&self) -> Vec<(String, Range<usize>)> {
        let mut places = Vec::new();
        for (block, place) in self.blocks() {
            let mut end = place.start;
            block.open(&self.bytes[place.clone()], |Entry(.., names), _, read| {
                places.push((names.first()?.clone(), std::mem::replace(&mut end, place.start + read)..end));
                Some(())
            });
        }
        places
    }
}

/// Whether a page with these files in its archive must run the decoder.
pub fn has_decoder(files: &[File]) -> bool {
    files.iter().any(|file| file.name == DECODER_NAME)
}

//! Reads a payload's body, by whichever method it was packed. [`super::format`] describes it.

use std::io::BufRead;
use std::ops::Range;

use super::codec::{Codec, Layout};
use super::elements::Format;
use super::format::{Damage, Lengths, checksum, read_numbers, take};
use super::store::Store;
use super::zlib;
use crate::link::bundle::{Bundle, File};
use crate::settings::Method;

/// A body whose header has been read.
pub struct Body {
    pub bytes: Vec<u8>,
    pub lengths: Lengths,
    pub layout: Box<dyn Layout>,
}

pub struct Unpacked {
    /// Without the files of the store.
    pub bundle: Bundle,
    pub store: Store,
    /// Where the archive holds each of its own files.
    pub places: Vec<(String, Range<usize>)>,
}

impl Body {
    pub fn read(codec: &dyn Codec, bytes: Vec<u8>) -> Result<Self, Damage> {
        let mut rest = bytes.as_slice();
        let [module, script, index] = read_numbers(&mut rest)?;
        let layout = codec.read(&bytes, bytes.len() - rest.len())?;
        Ok(Self { bytes, lengths: Lengths { module, script, index }, layout })
    }

    /// Takes the body out of a payload.
    pub fn open(format: Format, mut payload: impl BufRead) -> Result<Self, Damage> {
        if format.method != Method::None || format.is_in_pieces {
            return Self::read(format.codec(), zlib::decompress(payload)?);
        }
        let mut bytes = Vec::new();
        payload.read_to_end(&mut bytes).map_err(|_| "it cannot be read")?;
        let sum = bytes.split_off(bytes.len().saturating_sub(size_of::<u32>()));
        if checksum(&bytes).to_le_bytes() == *sum {
            Self::read(format.codec(), bytes)
        } else {
            Err("its checksum is wrong")
        }
    }

    pub fn unpack(self, has_store: bool) -> Result<Unpacked, Damage> {
        let Self { bytes: mut archive, lengths, layout } = self;
        let decoded = layout.decode(&archive)?;
        archive.splice(..layout.coded().end, decoded);

        let mut rest = archive.as_slice();
        let module = take(&mut rest, lengths.module)?.to_vec();
        let script =
            str::from_utf8(take(&mut rest, lengths.script)?).map_err(|_| "its script is not UTF-8")?.to_owned();
        let index: Vec<(String, usize)> = match take(&mut rest, lengths.index)? {
            [] => Vec::new(),
            index => serde_json::from_slice(index).map_err(|_| "its index of files cannot be read")?,
        };
        let (mut files, mut places) = (Vec::new(), Vec::new());
        for (name, length) in index {
            let start = archive.len() - rest.len();
            files.push(File { name: name.clone(), bytes: take(&mut rest, length)?.to_vec() });
            places.push((name, start..start + length));
        }
        archive.drain(..archive.len() - rest.len());
        let store = match has_store {
            true => Store::read(&mut files, archive)?,
            false if archive.is_empty() => Store::default(),
            false => return Err("it is too long"),
        };
        // Of two files with one name the loader keeps the later, and so must whoever reads these in order.
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Unpacked { bundle: Bundle { script, module, files }, store, places })
    }
}

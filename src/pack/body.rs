//! Reads a payload's body, by whichever method it was packed. [`super::format`] describes it.

use std::io::BufRead;

use super::elements::Format;
use super::format::{Damage, Lengths, checksum, read_numbers, take};
use super::{lzma, max, zlib};
use crate::link::bundle::{Bundle, File};
use crate::settings::Method;

/// How the start of the archive stands in a body.
pub enum Coding {
    Plain,
    Max(max::MaxLayout),
    Lzma(lzma::LzmaLayout),
}

/// A body whose header has been read.
pub struct Body {
    pub bytes: Vec<u8>,
    pub lengths: Lengths,
    /// Where the header ends.
    pub start: usize,
    pub coding: Coding,
}

impl Body {
    pub fn read(method: Method, bytes: Vec<u8>) -> Result<Self, Damage> {
        let mut rest = bytes.as_slice();
        let [module, script, index] = read_numbers(&mut rest)?;
        let start = bytes.len() - rest.len();
        let coding = match method {
            Method::None | Method::Deflate => Coding::Plain,
            Method::NearMax | Method::Max => Coding::Max(max::MaxLayout::read(method.into(), &bytes, start)?),
            Method::Lzma => Coding::Lzma(lzma::LzmaLayout::read(&bytes, start)?),
        };
        Ok(Self { bytes, lengths: Lengths { module, script, index }, start, coding })
    }

    /// Takes the body out of a payload.
    pub fn open(format: Format, mut payload: impl BufRead) -> Result<Self, Damage> {
        if format.method != Method::None || format.is_in_pieces {
            return Self::read(format.method, zlib::decompress(payload)?);
        }
        let mut bytes = Vec::new();
        payload.read_to_end(&mut bytes).map_err(|_| "it cannot be read")?;
        let sum = bytes.split_off(bytes.len().saturating_sub(size_of::<u32>()));
        if checksum(&bytes).to_le_bytes() == *sum {
            Self::read(format.method, bytes)
        } else {
            Err("its checksum is wrong")
        }
    }

    /// How many of the archive's bytes are coded.
    pub fn held(&self) -> usize {
        match &self.coding {
            Coding::Plain => 0,
            Coding::Max(layout) => layout.modelled,
            Coding::Lzma(layout) => layout.held,
        }
    }

    /// Where the rest of the archive begins.
    pub fn rest_start(&self) -> usize {
        match &self.coding {
            Coding::Plain => self.start,
            Coding::Max(layout) => layout.coded.end,
            Coding::Lzma(layout) => layout.coded.end,
        }
    }

    pub fn into_bundle(mut self) -> Result<Bundle, Damage> {
        let decoded = match &self.coding {
            Coding::Plain => Vec::new(),
            Coding::Max(layout) => layout.decode(&self.bytes),
            Coding::Lzma(layout) => layout.decode(&self.bytes)?,
        };
        let front = ..self.rest_start();
        self.bytes.splice(front, decoded);
        let Self { bytes: mut archive, lengths, .. } = self;

        let mut rest = archive.as_slice();
        take(&mut rest, lengths.module)?;
        let script =
            str::from_utf8(take(&mut rest, lengths.script)?).map_err(|_| "its script is not UTF-8")?.to_owned();
        let index: Vec<(String, usize)> = match take(&mut rest, lengths.index)? {
            [] => Vec::new(),
            index => serde_json::from_slice(index).map_err(|_| "its index of files cannot be read")?,
        };
        index.iter().try_for_each(|(_, length)| take(&mut rest, *length).map(drop))?;
        if !rest.is_empty() {
            return Err("it is too long");
        }
        // From the end, so that the archive shrinks as the files grow.
        let file = |(name, length)| {
            let bytes = archive.split_off(archive.len() - length);
            archive.shrink_to_fit();
            File { name, bytes }
        };
        let mut files: Vec<_> = index.into_iter().rev().map(file).collect();
        // Of two files with one name the loader keeps the later, and so must whoever reads these in order.
        files.reverse();
        files.sort_by(|a, b| a.name.cmp(&b.name));
        archive.truncate(lengths.module);
        Ok(Bundle { script, module: archive, files })
    }
}

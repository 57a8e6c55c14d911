//! The payload. Pages outlive the tool, so any change here is a new version.
//!
//! The *archive* is the module, the script, and, if there are files, an index (JSON: `[[name, length], …]`) and the
//! files in the index's order. The *body* is a header of LEB128 numbers and then the archive. The header gives the
//! lengths of the module, the script and the index. The payload is the body:
//!
//! - for `none`, with a checksum after it; or, in version 2, as a zlib stream of stored blocks;
//! - for `deflate`, as a zlib stream;
//! - for `max` and `lzma`, as a zlib stream too, but with the archive in the form that [`max`] or [`lzma`] describes.

use std::io::BufRead;

use super::elements::Format;
use super::{Method, lzma, max, zlib};
use crate::link::bundle::{Bundle, File};

/// No payload unpacks to more than this.
pub const MOST_BYTES: usize = 256_000_000;
pub const TOO_MUCH: Damage = "it unpacks to more than 256 MB";
/// Three numbers of five bytes.
pub const LONGEST_HEADER: usize = 15;

/// Why a payload cannot be read.
pub type Damage = &'static str;

/// How files that are compressed already begin: PNG, JPEG, GIF, Ogg, MP3, FLAC, WOFF, zip, gzip, zstd and WebM.
const COMPRESSED: [&[u8]; 12] = [
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF8",
    b"OggS",
    b"ID3",
    b"\xff\xfb",
    b"fLaC",
    b"wOF",
    b"PK\x03\x04",
    b"\x1f\x8b",
    b"\x28\xb5\x2f\xfd",
    b"\x1a\x45\xdf\xa3",
];

/// The lengths of an archive's first parts.
#[derive(Clone, Copy, Debug)]
pub struct Lengths {
    pub module: usize,
    pub script: usize,
    pub index: usize,
}

pub struct Archive {
    pub lengths: Lengths,
    /// With the header in front, so that the archive need not be copied to make a body.
    body: Vec<u8>,
    start: usize,
    file_lengths: Vec<usize>,
    /// Where the files that are compressed already begin.
    pub compressible: usize,
}

impl Archive {
    pub fn new(bundle: &Bundle) -> Self {
        let (files, index) = (in_order(&bundle.files), index(bundle));
        let lengths = Lengths { module: bundle.module.len(), script: bundle.script.len(), index: index.len() };
        let mut header = Vec::new();
        write_numbers(&mut header, &[lengths.module, lengths.script, lengths.index]);
        let first = [&header, &bundle.module, bundle.script.as_bytes(), index.as_bytes()];
        let body = Vec::from_iter(first.into_iter().chain(files.iter().map(|file| file.bytes.as_slice()))).concat();
        let (start, file_lengths) = (header.len(), files.iter().map(|file| file.bytes.len()).collect());
        Self { lengths, compressible: body.len() - start - compressed_length(bundle), body, start, file_lengths }
    }

    /// What the length of a bundle's archive would be.
    pub fn length(bundle: &Bundle) -> usize {
        let files: usize = bundle.files.iter().map(|file| file.bytes.len()).sum();
        bundle.module.len() + bundle.script.len() + index(bundle).len() + files
    }

    pub fn bytes(&self) -> &[u8] {
        &self.body[self.start..]
    }

    /// The length of each part, in order.
    pub fn parts(&self) -> Vec<usize> {
        [&[self.lengths.module, self.lengths.script, self.lengths.index], &self.file_lengths[..]].concat()
    }

    /// The body in which `front` takes the place of the archive's first `held` bytes.
    pub fn into_body(mut self, front: Vec<u8>, held: usize) -> Vec<u8> {
        self.body.splice(self.start..self.start + held, front);
        self.body
    }
}

fn index(bundle: &Bundle) -> String {
    let index: Vec<_> = in_order(&bundle.files).into_iter().map(|file| (&file.name, file.bytes.len())).collect();
    if index.is_empty() { String::new() } else { serde_json::json!(index).to_string() }
}

/// How the start of the archive stands in a body.
pub enum Coding {
    Plain,
    Max(max::Layout),
    Lzma(lzma::Layout),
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
            Method::NearMax | Method::Max => Coding::Max(max::Layout::read(method.into(), &bytes, start)?),
            Method::Lzma => Coding::Lzma(lzma::Layout::read(&bytes, start)?),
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

/// Of the files that are compressed already.
pub fn compressed_length(bundle: &Bundle) -> usize {
    bundle.files.iter().filter(|file| is_compressed(file)).map(|file| file.bytes.len()).sum()
}

/// The files as an archive holds them: those that are compressed already come last.
pub fn in_order(files: &[File]) -> Vec<&File> {
    let mut files: Vec<_> = files.iter().collect();
    files.sort_by_key(|file| is_compressed(file));
    files
}

fn is_compressed(file: &File) -> bool {
    // WebP, and the MP4 family with AVIF, name themselves a little way in.
    let holds = |at: usize, mark: &[u8]| file.bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
    COMPRESSED.iter().any(|mark| holds(0, mark)) || holds(8, b"WEBP") || holds(4, b"ftyp")
}

/// Guards what must be trusted before a zlib checksum, or without one. The loader computes the same.
pub fn checksum(body: &[u8]) -> u32 {
    body.iter().fold(0, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
}

pub fn take<'a>(bytes: &mut &'a [u8], length: usize) -> Result<&'a [u8], Damage> {
    bytes.split_off(..length).ok_or("it is cut short")
}

pub fn write_numbers(body: &mut Vec<u8>, numbers: &[usize]) {
    for &(mut number) in numbers {
        while number >= 0x80 {
            body.push(number as u8 | 0x80);
            number >>= 7;
        }
        body.push(number as u8);
    }
}

pub fn read_numbers<const N: usize>(body: &mut &[u8]) -> Result<[usize; N], Damage> {
    let mut reader = wasmparser::BinaryReader::new(body, 0);
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = reader.read_var_u32().map_err(|_| "its header cannot be read")? as usize;
    }
    take(body, reader.current_position())?;
    Ok(numbers)
}

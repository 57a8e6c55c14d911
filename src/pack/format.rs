//! The payload. Pages outlive the tool, so any change here is a new version.
//!
//! The *archive* is the module, the script, and, if there are files, an index (JSON: `[[name, length], …]`) and the
//! files in the index's order. The *body* is a header of LEB128 numbers and then the archive. The header gives the
//! lengths of the module, the script and the index. The payload is the body:
//!
//! - for `none`, with a checksum after it; or, in pieces, as a zlib stream of stored blocks;
//! - for `deflate`, as a zlib stream;
//! - for `max` and `lzma`, as a zlib stream too, but with the archive in the form that its own module describes.
//!
//! In version 3 the body goes on with [the store](super::store).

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

/// Of the files that are compressed already.
pub fn compressed_length(bundle: &Bundle) -> usize {
    bundle.files.iter().filter(|file| is_compressed(&file.bytes)).map(|file| file.bytes.len()).sum()
}

/// The files as an archive holds them: those that are compressed already come last.
fn in_order(files: &[File]) -> Vec<&File> {
    let mut files: Vec<_> = files.iter().collect();
    files.sort_by_key(|file| is_compressed(&file.bytes));
    files
}

pub fn is_compressed(file: &[u8]) -> bool {
    // WebP, and the MP4 family with AVIF, name themselves a little way in.
    let holds = |at: usize, mark: &[u8]| file.get(at..).is_some_and(|rest| rest.starts_with(mark));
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

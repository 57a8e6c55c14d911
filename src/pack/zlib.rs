//! Deflate, in the zlib wrapper that gives it a checksum.

use std::io::{BufRead, Read};
use std::num::NonZeroU64;

use libdeflater::{CompressionLvl, Compressor};

use super::format::{Damage, MOST_BYTES, TOO_MUCH};
use super::progress::Progress;
use crate::settings::Effort;

/// Past this, zopfli's seconds a megabyte are too long a wait for its last percent.
const MOST_FOR_ZOPFLI: usize = 2_000_000;
/// Past this, so are those of libdeflate's best level, on every save.
const MOST_FOR_QUICK_BEST: usize = 100_000;
/// Past this, they are in any build.
const MOST_FOR_BEST: usize = 50_000_000;
/// The start of a stream is measured to the byte. What lies past this is files, for which a kilobyte is near enough.
const MOST_MEASURED_EXACTLY: usize = 16_000_000;

pub fn compress(bytes: &[u8], effort: Effort) -> Vec<u8> {
    match effort {
        Effort::Quick if bytes.len() > MOST_FOR_QUICK_BEST => libdeflate(bytes, CompressionLvl::default()),
        Effort::Full if bytes.len() <= MOST_FOR_ZOPFLI => {
            std::cmp::min_by_key(zopfli(bytes), libdeflate(bytes, CompressionLvl::best()), Vec::len)
        }
        _ if bytes.len() > MOST_FOR_BEST => libdeflate(bytes, CompressionLvl::default()),
        _ => libdeflate(bytes, CompressionLvl::best()),
    }
}

/// A stream that holds the bytes as they are.
pub fn store(bytes: &[u8]) -> Vec<u8> {
    libdeflate(bytes, level(0))
}

/// A few percent more than [`compress`] would give.
pub fn quick_length(bytes: &[u8]) -> usize {
    libdeflate(bytes, CompressionLvl::default()).len()
}

/// Whether it is plain that nothing will save much. That cannot be told of a few bytes.
pub fn is_incompressible(bytes: &[u8]) -> bool {
    bytes.len() > 1_000 && libdeflate(bytes, level(1)).len() * 100 > bytes.len() * 98
}

pub fn estimate(bytes: &[u8]) -> usize {
    libdeflate(bytes, CompressionLvl::best()).len()
}

fn level(number: i32) -> CompressionLvl {
    CompressionLvl::new(number).expect("levels run from 0 to 12")
}

fn libdeflate(bytes: &[u8], level: CompressionLvl) -> Vec<u8> {
    let mut compressor = Compressor::new(level);
    let mut stream = vec![0; compressor.zlib_compress_bound(bytes.len())];
    let length = compressor.zlib_compress(bytes, &mut stream).expect("the bound leaves room for any stream");
    stream.truncate(length);
    stream
}

fn zopfli(bytes: &[u8]) -> Vec<u8> {
    // A small input can afford more rounds.
    let rounds = (2_000_000 / (bytes.len() as u64 + 1)).clamp(3, 30);
    let iteration_count = NonZeroU64::new(rounds).expect("there are at least three rounds");
    let mut stream = Vec::new();
    zopfli::compress(
        zopfli::Options { iteration_count, ..Default::default() },
        zopfli::Format::Zlib,
        bytes,
        &mut stream,
    )
    .expect("writing to memory cannot fail");
    stream
}

pub fn decompress(stream: impl BufRead) -> Result<Vec<u8>, Damage> {
    let mut bytes = Vec::new();
    let mut reader = flate2::bufread::ZlibDecoder::new(stream).take(MOST_BYTES as u64 + 1);
    reader.read_to_end(&mut bytes).map_err(|_| "its compressed data is damaged")?;
    if bytes.len() > MOST_BYTES {
        return Err(TOO_MUCH);
    }
    // A browser refuses anything after the stream's end.
    if reader.into_inner().into_inner().fill_buf().is_ok_and(<[u8]>::is_empty) {
        Ok(bytes)
    } else {
        Err("it is too long")
    }
}

/// How much of the stream it takes to get to places in the unpacked bytes.
pub fn progress(stream: &[u8]) -> Progress {
    let mut inflater = flate2::Decompress::new(true);
    // A kilobyte of a stream never stands for this many.
    let mut scratch = vec![0; 1 << 21];
    let mut progress = Progress::starting_at(0);
    let (start, rest) = stream.split_at(stream.len().min(MOST_MEASURED_EXACTLY));
    let mut read = 0;
    for input in start.chunks(1).chain(rest.chunks(1_000)) {
        if inflater.decompress(input, &mut scratch, flate2::FlushDecompress::None).is_err() {
            break;
        }
        read += input.len();
        progress.note(inflater.total_out() as usize, read);
    }
    progress
}

/// How much of the stream it takes to get so many bytes.
pub fn needed(stream: &[u8], bytes: usize) -> usize {
    let (mut inflater, mut scratch) = (flate2::Decompress::new(true), vec![0; 1 << 21]);
    let is_short = |input: &&[u8]| {
        inflater.total_out() < bytes as u64
            && inflater.decompress(input, &mut scratch, flate2::FlushDecompress::None).is_ok()
    };
    stream.chunks(1_000).take_while(is_short).map(<[u8]>::len).sum()
}

//! Turns an archive into its coded form, and back.

use std::io::Write;

use lzma_rust2::{LzmaOptions, LzmaWriter};

use super::join::{Entry, Joiner, SLACK, STREAMS, Stream};
use super::split;
use super::stream::Contexts;

/// The encoder needs about ten times this much memory.
const LARGEST_DICTIONARY: usize = 1 << 24;
/// A match of this length is taken without looking further.
const NICE_LENGTH: u32 = 128;

/// `parts` are the lengths of the archive's parts, of which the first is the module.
pub fn encode(archive: &[u8], parts: &[usize]) -> Vec<u8> {
    let streams = split::split(archive, parts);
    let coded: Vec<(Entry, Vec<u8>)> = std::thread::scope(|scope| {
        let job = |(number, bytes)| scope.spawn(move || encode_stream(bytes, split::contexts(number)));
        let jobs: Vec<_> = streams.iter().map(Vec::as_slice).enumerate().map(job).collect();
        jobs.into_iter().map(|job| job.join().expect("encoding does not panic")).collect()
    });
    let (table, streams): (Vec<_>, Vec<_>) = coded.into_iter().unzip();
    [table.concat(), streams.concat()].concat()
}

fn encode_stream(bytes: &[u8], contexts: Option<Contexts>) -> (Entry, Vec<u8>) {
    let contexts = contexts.filter(|_| !bytes.is_empty());
    let coded = contexts.map_or_else(|| bytes.to_vec(), |contexts| compress(bytes, contexts, 9, NICE_LENGTH));
    let kind = contexts.map_or([0; 4], |it| [it.previous_bits, it.literal_position_bits, it.position_bits, 1]);
    let entry = [(bytes.len() as u32).to_le_bytes(), (coded.len() as u32).to_le_bytes(), kind];
    (entry.as_flattened().try_into().expect("an entry is three words"), coded)
}

/// One raw stream. `preset` and `nice_len` are as for xz.
pub fn compress(bytes: &[u8], contexts: Contexts, preset: u32, nice_len: u32) -> Vec<u8> {
    let options = LzmaOptions {
        dict_size: bytes.len().clamp(4_096, LARGEST_DICTIONARY) as u32,
        lc: contexts.previous_bits.into(),
        lp: contexts.literal_position_bits.into(),
        pb: contexts.position_bits.into(),
        nice_len,
        ..LzmaOptions::with_preset(preset)
    };
    let write = || {
        let mut writer = LzmaWriter::new_no_header(Vec::new(), &options, false)?;
        writer.write_all(bytes)?;
        writer.finish()
    };
    write().expect("the options are valid, and writing to memory cannot fail")
}

/// The length of all the streams together.
pub fn streams_length(coded: &[u8]) -> Option<usize> {
    (0..STREAMS).map(|number| Some(Stream::read(coded, number)?.length)).sum()
}

/// Undoes [`encode`], unless the coded form is damaged. `watch` sees the decoder after each `step` bytes of work.
pub fn decode(coded: &[u8], length: usize, step: usize, mut watch: impl FnMut(&Joiner)) -> Option<Vec<u8>> {
    // SAFETY: a joiner is made of integers, and begins as all zeros. It is too large to be built on the stack.
    let mut joiner = unsafe { Box::<Joiner>::new_zeroed().assume_init() };
    let (mut room, mut output) = (vec![0; streams_length(coded)?], vec![0; length + SLACK]);
    loop {
        let is_done = joiner.step(coded, &mut room, &mut output, step)?;
        watch(&joiner);
        if is_done {
            output.truncate(length);
            return (joiner.written == length).then_some(output);
        }
    }
}

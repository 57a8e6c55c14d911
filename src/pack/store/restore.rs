//! Turns the forms that a page stores back into files.
//!
//! This is compiled into the page's decoder too, so it allocates nothing. No input makes it panic: `None` means that a
//! form is damaged. Each form begins with a header of numbers, of four bytes each, low byte first.

use crate::pack::lzma::stream::{Contexts, Lzma};

/// A sample is predicted from at most so many before it, of all channels together.
pub const MOST_TAPS: usize = 32;
/// Each channel gets new weights after this many samples.
pub const BLOCK_FRAMES: usize = 4_096;
pub const MOST_CHANNELS: usize = 2;
/// So many zeros in a Rice code are followed by the number itself.
pub const ESCAPE: u32 = 24;
/// A browser puts its optimised code to use only between calls, so each is short.
const STEP: usize = 1 << 15;

/// It begins as all zeros.
pub struct Restorer {
    pub lzma: Lzma,
    crc_tables: [[u32; 256]; 8],
    samples: [f32; MOST_TAPS + BLOCK_FRAMES * MOST_CHANNELS],
}

fn take<'a>(bytes: &mut &'a [u8], length: usize) -> Option<&'a [u8]> {
    bytes.split_off(..length)
}

fn header<const N: usize>(form: &mut &[u8]) -> Option<[usize; N]> {
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = u32::from_le_bytes(*take(form, 4)?.first_chunk()?) as usize;
    }
    Some(numbers)
}

/// Writes `bytes`, and moves `output` on.
#[inline(never)]
fn put(output: &mut &mut [u8], bytes: &[u8]) -> Option<()> {
    output.split_off_mut(..bytes.len())?.copy_from_slice(bytes);
    Some(())
}

impl Restorer {
    /// A block is LZMA's three [`Contexts`], and its stream. Fills `output` at least as far as `until`, going on from the
    /// last call unless this is the first.
    pub fn unpack(&mut self, block: &[u8], output: &mut [u8], is_first: bool, until: usize) -> Option<()> {
        let (&[previous_bits, literal_position_bits, position_bits], input) = block.split_first_chunk()?;
        if is_first {
            self.lzma.begin(input)?;
        }
        let contexts = Contexts { previous_bits, literal_position_bits, position_bits };
        while self.lzma.written < until {
            self.step(contexts, input, output, until.min(self.lzma.written + STEP))?;
        }
        Some(())
    }

    #[inline(never)]
    fn step(&mut self, contexts: Contexts, input: &[u8], output: &mut [u8], until: usize) -> Option<()> {
        self.lzma.run(contexts, input, output, until)
    }

    /// Makes a PNG whose rows are stored, and not compressed.
    ///
    /// After the header come the rows, a palette, each row's filter, and the file's bytes before and after its pixels. With
    /// a palette, a row has a byte for each pixel. Otherwise it may have had its green taken from its red and its blue.
    pub fn picture(&mut self, mut form: &[u8], mut output: &mut [u8]) -> Option<()> {
        let [rows, row_bytes, pixel_bytes, colours, lacks_green, before, after] = header(&mut form)?;
        let stored_row = if colours > 0 { row_bytes.checked_div(pixel_bytes)? } else { row_bytes };
        let mut pixels = take(&mut form, rows.checked_mul(stored_row)?)?;
        let (palette, filters) = (take(&mut form, colours.checked_mul(pixel_bytes)?)?, take(&mut form, rows)?);
        put(&mut output, take(&mut form, before)?)?;
        let length = output.len().checked_sub(after)?.checked_sub(12)?;
        put(&mut output, &(length as u32).to_be_bytes())?;
        let chunk = output.split_off_mut(..4 + length)?;

        let (mut rest, mut sums) = (&mut *chunk, (1, 0));
        put(&mut rest, b"IDAT\x78\x01")?;
        let [low, high] = u16::try_from(row_bytes).ok()?.checked_add(1)?.to_le_bytes();
        for (number, &filter) in filters.iter().enumerate() {
            put(&mut rest, &[u8::from(number + 1 == rows), low, high, !low, !high])?;
            let line = rest.split_off_mut(..1 + row_bytes)?;
            let (first, row) = line.split_first_mut()?;
            *first = filter;
            fill_row(row, take(&mut pixels, stored_row)?, palette, pixel_bytes, lacks_green > 0)?;
            sums = adler(sums, line);
        }
        put(&mut rest, &(sums.1 << 16 | sums.0).to_be_bytes())?;
        put(&mut output, &self.crc(chunk).to_be_bytes())?;
        put(&mut output, take(&mut form, after)?)
    }

    fn crc(&mut self, bytes: &[u8]) -> u32 {
        let tables = &mut self.crc_tables;
        if tables[0][1] == 0 {
            for (number, table) in tables.iter_mut().enumerate() {
                for (byte, entry) in table.iter_mut().enumerate() {
                    *entry = (0..8 * (number + 1)).fold(byte as u32, |crc, _| crc >> 1 ^ ((crc & 1) * 0xedb8_8320));
                }
            }
        }
        let (words, rest) = bytes.as_chunks();
        let crc = words.chunks(STEP).fold(u32::MAX, |crc, words| crc_of_words(tables, crc, words));
        !rest.iter().fold(crc, |crc, &byte| crc >> 8 ^ tables[0][usize::from(crc as u8 ^ byte)])
    }

    /// Makes any file of 16-bit words. After the header, each stands as what it differs by from the word so many bytes back.
    pub fn sums(&mut self, mut form: &[u8], output: &mut [u8]) -> Option<()> {
        let [distance] = header(&mut form)?;
        put(&mut &mut *output, form)?;
        let words = output.as_chunks_mut::<2>().0;
        for at in distance / 2..words.len() {
            let earlier = u16::from_le_bytes(*words.get(at - distance / 2)?);
            words[at] = u16::from_le_bytes(words[at]).wrapping_add(earlier).to_le_bytes();
        }
        Some(())
    }

    /// Makes a WAV file.
    ///
    /// After the header come the file's bytes before and after its samples, and then bits, low ones first. Each block has
    /// a [`Predictor`] for each channel, and then what each sample differs from its prediction by.
    pub fn sound(&mut self, mut form: &[u8], mut output: &mut [u8]) -> Option<()> {
        let [channels, sample_bytes, unused_bits, before, after] = header(&mut form)?;
        if !(1..=MOST_CHANNELS).contains(&channels) || !(1..=3).contains(&sample_bytes) || unused_bits > 23 {
            return None;
        }
        put(&mut output, take(&mut form, before)?)?;
        let data = output.split_off_mut(..output.len().checked_sub(after)?)?;
        put(&mut output, take(&mut form, after)?)?;
        let (mut bits, mut predictors) = (BitReader { bytes: form, at: 0 }, [Predictor::SILENT; MOST_CHANNELS]);
        self.samples[..MOST_TAPS].fill(0.0);
        for block in data.chunks_mut(BLOCK_FRAMES * channels * sample_bytes) {
            self.sound_block(&mut bits, predictors.get_mut(..channels)?, sample_bytes, unused_bits, block)?;
        }
        Some(())
    }

    #[inline(never)]
    fn sound_block(
        &mut self,
        bits: &mut BitReader,
        predictors: &mut [Predictor],
        sample_bytes: usize,
        unused_bits: usize,
        output: &mut [u8],
    ) -> Option<()> {
        for predictor in predictors.iter_mut() {
            predictor.taps = 4 * bits.take(4) as usize;
            let scale = (1 << bits.take(4)) as f32;
            for weight in predictor.weights.get_mut(..predictor.taps)? {
                *weight = f32::from(bits.take(16) as i16) / scale;
            }
        }
        let (mut at, mut output) = (MOST_TAPS, output.iter_mut());
        while output.len() > 0 {
            let predictor = predictors.get_mut(at & (predictors.len() - 1))?;
            let (zeros, width) = ((bits.peek() as u32 | 1 << ESCAPE).trailing_zeros(), predictor.width());
            bits.at += zeros as usize + 1;
            let code = if zeros == ESCAPE { bits.take(32) } else { zeros << width | bits.take(width) };
            predictor.learn(code);
            let error = (code >> 1) as i32 ^ -((code & 1) as i32);
            let sample = predictor.predict(self.samples.get(..at)?)?.wrapping_add(error);
            *self.samples.get_mut(at)? = sample as f32;
            at += 1;
            // Samples of one byte have no sign.
            let mut rest = sample << unused_bits ^ if sample_bytes == 1 { 0x80 } else { 0 };
            for byte in output.by_ref().take(sample_bytes) {
                (*byte, rest) = (rest as u8, rest >> 8);
            }
        }
        let last: [f32; MOST_TAPS] = *self.samples.get(..at)?.last_chunk()?;
        self.samples[..MOST_TAPS].copy_from_slice(&last);
        Some(())
    }
}

#[inline(never)]
fn fill_row(row: &mut [u8], stored: &[u8], palette: &[u8], pixel_bytes: usize, lacks_green: bool) -> Option<()> {
    fn paint<const N: usize>(row: &mut [u8], indices: &[u8], palette: &[u8]) -> Option<()> {
        let colours = palette.as_chunks::<N>().0;
        for (pixel, &index) in row.as_chunks_mut().0.iter_mut().zip(indices) {
            *pixel = *colours.get(usize::from(index))?;
        }
        Some(())
    }
    match (palette.is_empty(), pixel_bytes) {
        (false, 3) => return paint::<3>(row, stored, palette),
        (false, _) => return paint::<4>(row, stored, palette),
        (true, _) => put(&mut &mut *row, stored)?,
    }
    for pixel in row.chunks_exact_mut(pixel_bytes.max(3)).take_while(|_| lacks_green) {
        let [red, green, blue] = pixel.first_chunk_mut()?;
        (*red, *blue) = (red.wrapping_add(*green), blue.wrapping_add(*green));
    }
    Some(())
}

/// Adds one row to Adler-32's sums, eight bytes at a time: a product sums the 16-bit lanes of a word, each by its weight.
#[inline(never)]
fn adler((low, high): (u32, u32), row: &[u8]) -> (u32, u32) {
    const LANES: u64 = 0x00ff_00ff_00ff_00ff;
    let (mut low, mut high) = (u64::from(low), u64::from(high));
    let (words, rest) = row.as_chunks();
    for word in words.iter().map(|word| u64::from_le_bytes(*word)) {
        let (even, odd) = (word & LANES, word >> 8 & LANES);
        let weighted = even.wrapping_mul(0x0008_0006_0004_0002).wrapping_add(odd.wrapping_mul(0x0007_0005_0003_0001));
        high += 8 * low + (weighted >> 48);
        low += (even + odd).wrapping_mul(0x0001_0001_0001_0001) >> 48;
    }
    for &byte in rest {
        low += u64::from(byte);
        high += low;
    }
    ((low % 65_521) as u32, (high % 65_521) as u32)
}

#[inline(never)]
fn crc_of_words(tables: &[[u32; 256]; 8], crc: u32, words: &[[u8; 8]]) -> u32 {
    words.iter().fold(crc, |crc, word| {
        let word = u64::from_le_bytes(*word) ^ u64::from(crc);
        let of = |at: usize| tables[7 - at][usize::from((word >> (8 * at)) as u8)];
        (of(4) ^ of(5) ^ of(6) ^ of(7)) ^ (of(0) ^ of(1) ^ of(2) ^ of(3))
    })
}

/// One channel's model. In a form it is a quarter of its taps and the power of two that divides its weights, in four
/// bits each, and then the weights, in 16 bits each and the oldest sample's first.
#[derive(Clone, Copy)]
pub struct Predictor {
    pub taps: usize,
    pub weights: [f32; MOST_TAPS],
    /// Sixteen times the mean of the latest codes.
    recent: u32,
}

impl Predictor {
    pub const SILENT: Self = Self { taps: 0, weights: [0.0; MOST_TAPS], recent: 0 };

    /// Every machine gives the same result, since the order of the sums is fixed.
    #[inline(always)]
    pub fn predict(&self, before: &[f32]) -> Option<i32> {
        let samples = before.get(before.len().checked_sub(self.taps)?..)?.as_chunks::<4>().0;
        let mut sums = [0.0; 4];
        for ([a, b, c, d], [w, x, y, z]) in samples.iter().zip(self.weights.as_chunks().0) {
            sums = [sums[0] + a * w, sums[1] + b * x, sums[2] + c * y, sums[3] + d * z];
        }
        let sum: f32 = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        Some((sum + 0.5_f32.copysign(sum)) as i32)
    }

    /// How many of the next code's low bits are written as they are. The rest are that many zeros, and a one.
    pub fn width(&self) -> u32 {
        (self.recent >> 4 | 1).ilog2()
    }

    pub fn learn(&mut self, code: u32) {
        self.recent = self.recent - (self.recent >> 4) + code.min(1 << 26);
    }
}

struct BitReader<'a> {
    /// They end in eight zeros.
    bytes: &'a [u8],
    at: usize,
}

impl BitReader<'_> {
    #[inline(always)]
    fn peek(&self) -> u64 {
        let word = self.bytes.get(self.at / 8..).and_then(<[u8]>::first_chunk);
        word.map_or(0, |word| u64::from_le_bytes(*word) >> (self.at % 8))
    }

    #[inline(always)]
    fn take(&mut self, count: u32) -> u32 {
        let bits = self.peek() & ((1 << count) - 1);
        self.at += count as usize;
        bits as u32
    }
}

//! Codes a WAV file by linear prediction. [`super::restore`] describes the form, and undoes this.
//!
//! A sample is predicted from those of both channels, which also takes care of stereo that is really mono.

use super::restore::{BLOCK_FRAMES, ESCAPE, MOST_CHANNELS, MOST_TAPS, Predictor};

/// The silence ahead of the first sample.
const LEAD: usize = MOST_TAPS + MOST_CHANNELS;
/// A tap must shrink a block's squared error by this many samples' worth, to pay for its weight and its time.
const PRICE_OF_TAP: f64 = 32.0;

pub struct Sound<'a> {
    before: &'a [u8],
    data: &'a [u8],
    after: &'a [u8],
    channels: usize,
    pub sample_bytes: usize,
    is_integer: bool,
}

impl<'a> Sound<'a> {
    pub fn read(file: &'a [u8]) -> Option<Self> {
        let number = |at: usize, bytes: usize| {
            Some(file.get(at..at + bytes)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
        };
        (file.starts_with(b"RIFF") && file.get(8..12)? == b"WAVE").then_some(())?;
        let (mut at, mut format) = (12, None);
        while file.get(at..at + 4)? != b"data" {
            format = format.or((file[at..at + 4] == *b"fmt ").then_some(at + 8));
            at = at.checked_add(number(at + 4, 4)?.checked_next_multiple_of(2)?)?.checked_add(8)?;
        }
        let (format, length, (before, rest)) = (format?, number(at + 4, 4)?, file.split_at(at + 8));
        let (channels, frame_bytes) = (number(format + 2, 2)?, number(format + 12, 2)?);
        let kind = if number(format, 2)? == 0xfffe { number(format + 24, 2)? } else { number(format, 2)? };
        let (data, after) = rest.split_at(length.min(rest.len()).checked_div(frame_bytes)? * frame_bytes);
        let sample_bytes = frame_bytes.checked_div(channels)?;
        let is_integer = kind == 1 && sample_bytes * channels == frame_bytes;
        Some(Self { before, data, after, channels, sample_bytes, is_integer })
    }

    /// Of all channels together.
    pub fn samples(&self) -> usize {
        self.data.len() / self.sample_bytes.max(1)
    }

    /// The form for LZMA of a 16-bit sound that was generated: its steps repeat, where its levels drift.
    pub fn differences(&self) -> Option<Vec<u8>> {
        let (file, distance) = ([self.before, self.data, self.after].concat(), 2 * self.channels);
        let (mut form, words) = ([&(distance as u32).to_le_bytes(), &file[..]].concat(), file.as_chunks().0);
        let steps = words.iter().skip(self.channels).zip(words);
        for (place, (word, earlier)) in form[4..].as_chunks_mut().0.iter_mut().skip(self.channels).zip(steps) {
            *place = u16::from_le_bytes(*word).wrapping_sub(u16::from_le_bytes(*earlier)).to_le_bytes();
        }
        (self.sample_bytes == 2).then_some(form)
    }

    /// `None` for a kind of sample that is not predicted.
    pub fn form(&self) -> Option<Vec<u8>> {
        let Self { before, data, after, channels, sample_bytes, .. } = *self;
        (self.is_integer && channels <= MOST_CHANNELS && sample_bytes <= 3).then_some(())?;
        let samples = data.chunks(sample_bytes).map(|sample| match *sample {
            [low, middle, high] => i32::from_le_bytes([0, low, middle, high]) >> 8,
            [low, high] => i16::from_le_bytes([low, high]).into(),
            _ => i32::from(sample[0]) - 0x80,
        });
        let unused_bits = samples.clone().fold(0, |all, sample| all | sample).trailing_zeros() as usize % 32;
        let samples = Vec::from_iter([0.0; LEAD].into_iter().chain(samples.map(|own| (own >> unused_bits) as f32)));

        let header = [channels, sample_bytes, unused_bits, before.len(), after.len()];
        let bytes = [header.map(|number| (number as u32).to_le_bytes()).as_flattened(), before, after].concat();
        let (mut bits, mut predictors) = (BitWriter { bytes, bits: 0, count: 0 }, [Predictor::SILENT; MOST_CHANNELS]);
        for start in (LEAD..samples.len()).step_by(BLOCK_FRAMES * channels) {
            let block = &samples[start - LEAD..samples.len().min(start + BLOCK_FRAMES * channels)];
            for (channel, predictor) in predictors[..channels].iter_mut().enumerate() {
                bits.weights(&fit(&covariances(block, LEAD + channel, channels), block.len() / channels), predictor);
            }
            for at in LEAD..block.len() {
                let predictor = &mut predictors[(at - LEAD) % channels];
                let error = (block[at] as i32).wrapping_sub(predictor.predict(&block[..at])?);
                bits.code((error << 1 ^ error >> 31) as u32, predictor);
            }
        }
        bits.put(0, 7);
        bits.bytes.extend([0; 8]);
        Some(bits.bytes)
    }
}

type Matrix = [[f64; MOST_TAPS + 1]; MOST_TAPS + 1];

/// For two distances back, the sum of products over one channel's samples, of which the first is at `first`.
fn covariances(block: &[f32], first: usize, channels: usize) -> Matrix {
    let mut sums = [[0.0; MOST_TAPS + 1]; MOST_TAPS + 1];
    let (sample, places) = (|at: usize| f64::from(block[at]), (first..block.len()).step_by(channels));
    let last = places.clone().next_back().unwrap_or(first);
    for near in 0..=MOST_TAPS {
        for far in near..=MOST_TAPS {
            let product = |at: usize| sample(at - near) * sample(at - far);
            // One frame further back, only the ends of the sum differ.
            sums[near][far] = if near < channels {
                places.clone().map(product).sum()
            } else {
                sums[near - channels][far - channels] + product(first) - product(last + channels)
            };
        }
    }
    sums
}

/// The weights with the least squared error, the nearest sample's first, by an LDL decomposition. It gives the error for
/// each number of taps on the way.
fn fit(sums: &Matrix, frames: usize) -> Vec<f64> {
    let (mut lower, mut pivots, mut gains) = ([[0.0; MOST_TAPS]; MOST_TAPS], [0.0; MOST_TAPS], [0.0; MOST_TAPS]);
    // Rounding leaves so much, however good the prediction.
    let (mut error, mut price) = (sums[0][0] + frames as f64 / 12.0, 1.0);
    let mut best = (error, 0);
    for tap in 0..MOST_TAPS {
        for other in 0..=tap {
            let known: f64 = (0..other).map(|at| lower[tap][at] * lower[other][at] * pivots[at]).sum();
            let rest = sums[other + 1][tap + 1] - known;
            if other < tap {
                lower[tap][other] = rest / pivots[other];
            } else {
                pivots[tap] = rest.max(0.0) + sums[tap + 1][tap + 1] * 1e-11 + 1e-3;
            }
        }
        let known: f64 = (0..tap).map(|at| lower[tap][at] * gains[at] * pivots[at]).sum();
        gains[tap] = (sums[0][tap + 1] - known) / pivots[tap];
        error -= gains[tap] * gains[tap] * pivots[tap];
        price *= 1.0 + PRICE_OF_TAP / frames as f64;
        if (tap + 1) % 4 == 0 && error * price < best.0 {
            best = (error * price, tap + 1);
        }
    }
    let mut weights = gains[..best.1].to_vec();
    for tap in (0..weights.len()).rev() {
        weights[tap] -= (tap + 1..weights.len()).map(|later| lower[later][tap] * weights[later]).sum::<f64>();
    }
    weights
}

struct BitWriter {
    bytes: Vec<u8>,
    bits: u64,
    count: u32,
}

impl BitWriter {
    fn put(&mut self, value: u32, count: u32) {
        self.bits |= (u64::from(value) & ((1 << count) - 1)) << self.count;
        self.count += count;
        while self.count >= 8 {
            self.bytes.push(self.bits as u8);
            (self.bits, self.count) = (self.bits >> 8, self.count - 8);
        }
    }

    /// Gives them to the predictor as they were rounded.
    fn weights(&mut self, weights: &[f64], predictor: &mut Predictor) {
        let largest = weights.iter().fold(0.0, |largest, weight| weight.abs().max(largest));
        let power = (0..16).rfind(|power| largest * f64::from(1 << power) < 32_000.0).unwrap_or(0);
        predictor.taps = weights.len();
        self.put(weights.len() as u32 / 4, 4);
        self.put(power, 4);
        // Neighbouring samples are alike, so what one weight loses is given to the next.
        let mut lost = 0.0;
        for (weight, rounded) in weights.iter().rev().zip(&mut predictor.weights) {
            let wanted = weight * f64::from(1 << power) + lost;
            let whole = wanted.round() as i16;
            (*rounded, lost) = (f32::from(whole) / (1 << power) as f32, wanted - f64::from(whole));
            self.put(whole as u32, 16);
        }
    }

    fn code(&mut self, code: u32, predictor: &mut Predictor) {
        let zeros = (code >> predictor.width()).min(ESCAPE);
        self.put(1 << zeros, zeros + 1);
        self.put(code, if zeros == ESCAPE { 32 } else { predictor.width() });
        predictor.learn(code);
    }
}

//! Turns the model's predictions into a stream and back, by asymmetric numeral systems.

use std::ops::Range;

use super::designs::{First, Full, Light};
use super::facts::Part;
use super::model::{CERTAIN, LEAST_STATE, Model, Reader};

/// Which of the designs codes the archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Light,
    Full,
    First,
}

/// Where an archive's module ends, and where its functions are.
#[derive(Clone, Debug, Default)]
pub struct Parts {
    pub module_end: usize,
    pub code: Range<usize>,
}

impl Parts {
    pub fn at(&self, offset: usize) -> Part {
        match offset {
            _ if self.code.contains(&offset) => Part::Code,
            _ if offset < self.module_end => Part::Data,
            _ => Part::Text,
        }
    }
}

/// Codes `bytes` with a model that has learned from the wasm code in `primer`.
pub fn encode(strength: Strength, primer: &[u8], bytes: &[u8], parts: &Parts) -> Vec<u8> {
    let mut model = taught(strength, primer);
    let mut chances = Vec::with_capacity(bytes.len() * 8);
    for (at, &byte) in bytes.iter().enumerate() {
        show(&mut model, parts.at(at), byte, |chance| chances.push(chance as u16));
    }

    // The reader takes the steps back in the opposite order, so the last bit goes in first.
    let (mut state, mut stream) = (LEAST_STATE, Vec::new());
    for (at, &chance) in chances.iter().enumerate().rev() {
        let (chance, certain) = (u32::from(chance), CERTAIN as u32);
        let (start, width) = if bytes[at / 8] << (at % 8) >= 0x80 { (0, chance) } else { (chance, certain - chance) };
        while state / certain >= width {
            stream.push(state as u8);
            state >>= 8;
        }
        state = state / width * certain + start + state % width;
    }
    stream.extend(state.to_le_bytes());
    stream.reverse();
    stream
}

/// Undoes [`encode`]. Any stream gives `length` bytes. After each, `each_byte` is told how much has been read.
pub fn decode(
    strength: Strength,
    primer: &[u8],
    stream: &[u8],
    length: usize,
    parts: &Parts,
    mut each_byte: impl FnMut(usize),
) -> Vec<u8> {
    let (mut model, mut reader, mut unread) = (taught(strength, primer), Reader::default(), stream.iter());
    let next = |at| {
        // Past the end, zeros would never fill the reader.
        let bit = |chance| reader.bit(chance, || unread.next().map_or(1, |&byte| byte.into()));
        let byte = model.byte(parts.at(at), bit);
        each_byte(stream.len() - unread.len());
        byte
    };
    (0..length).map(next).collect()
}

enum AnyModel {
    Light(Box<Model<Light>>),
    Full(Box<Model<Full>>),
    First(Box<Model<First>>),
}

impl AnyModel {
    fn byte(&mut self, part: Part, bit: impl FnMut(i32) -> bool) -> u8 {
        match self {
            Self::Light(model) => model.byte(part, bit),
            Self::Full(model) => model.byte(part, bit),
            Self::First(model) => model.byte(part, bit),
        }
    }
}

fn taught(strength: Strength, primer: &[u8]) -> AnyModel {
    // SAFETY: a model is made of integers, and begins as all zeros. It is too large to be built on the stack.
    let mut model = match strength {
        Strength::Light => AnyModel::Light(unsafe { Box::new_zeroed().assume_init() }),
        Strength::Full => AnyModel::Full(unsafe { Box::new_zeroed().assume_init() }),
        Strength::First => AnyModel::First(unsafe { Box::new_zeroed().assume_init() }),
    };
    primer.iter().for_each(|&byte| show(&mut model, Part::Code, byte, |_| ()));
    model
}

/// Takes a known byte through the model, and passes on the chance that it gave each bit of being 1.
fn show(model: &mut AnyModel, part: Part, byte: u8, mut predicted: impl FnMut(i32)) {
    let mut bits = u32::from(byte);
    model.byte(part, |chance| {
        predicted(chance);
        bits <<= 1;
        bits & 0x100 != 0
    });
}

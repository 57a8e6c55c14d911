//! Predicts each bit of an archive from what came before it.
//!
//! This file, with those that it uses, is compiled into the tool and, by `decoder.rs`, into the decoder that a page
//! carries. It uses integers only, so the two agree to the bit. It is part of the payload's format: any change to what it
//! computes is a new version.
//!
//! A *context* is a hash of a few facts about the latest bytes, and keeps a *history* of the bits that followed it. Each
//! history gives an *opinion* on the next bit, as log-odds. A logistic mixer weighs the opinions, and learns which to trust.

use core::marker::PhantomData;

use super::designs::Design;
use super::facts::{Facts, Part, hash};
use super::lanes::{Lanes, add, dot, scale};

const MOST_CONTEXTS: usize = 16;
const MOST_RECIPES: usize = MOST_CONTEXTS + 6;

/// Chances are out of this.
pub const CERTAIN: i32 = 1 << 16;
/// Log-odds are in 256ths. At minus this, the chance is one in `CERTAIN`.
const SUREST: i32 = 2839;
/// An opinion starts as `FIRST_TRUST * (ones - zeros) / (ones + zeros + FIRST_DOUBT)`, in 65,536ths.
const FIRST_TRUST: i32 = 393_216;
const FIRST_DOUBT: i32 = 5;
/// It moves by each miss divided by this.
const STUBBORNNESS: i32 = 16;
/// In a refined design, the latest bit of a history adds this to the first opinion, and each earlier one 11/16 of the next.
const LATEST_BIT: i32 = 73_728;
/// There an opinion moves by each miss times its weight, divided by this.
const WEIGHTED_STUBBORNNESS: i32 = 49_152;

/// A bucket is what one context has seen of the next four bits. Its first byte tells it from other contexts that hash
/// to the same place. The others are histories, found by the bits so far after a leading 1. A history is the latest
/// seven bits at most, also after a leading 1.
const BUCKET: usize = 16;
/// Two tables have this length, so that one loop fills both.
const STEPS: usize = 3 * MOST_RECIPES * 256;

#[repr(C, align(16))]
struct Row {
    weights: [Lanes; 2],
    uses: i32,
}

/// Begins as all zeros. The small fields come first, where their addresses are short.
#[repr(C)]
pub struct Model<D> {
    facts: Facts,
    hashes: [u32; MOST_RECIPES],
    /// Where each context's next history is.
    places: [usize; MOST_CONTEXTS],
    inputs: [Lanes; 2],
    weights: [Lanes; 2],
    /// By log-odds.
    chances: [i32; STEPS],
    /// By recipe and history.
    opinions: [i32; STEPS],
    rows: [Row; 1 << 16],
    buckets: [u8; BUCKET << 20],
    design: PhantomData<D>,
}

impl<D: Design> Model<D> {
    const IS_WIDE: bool = D::CONTEXTS > 8;

    /// Takes the next byte through the model, high bit first. `bit` is told the chance of a 1, which is more than 0 and
    /// less than `CERTAIN`, and says what the bit is.
    pub fn byte(&mut self, part: Part, mut bit: impl FnMut(i32) -> bool) -> u8 {
        if self.chances[0] == 0 {
            self.fill_tables();
        }
        let first_recipe = (if D::IS_REFINED { part as usize } else { part as usize / 2 }) * (D::CONTEXTS + D::ROWS);
        self.hash_contexts(first_recipe);
        // Each is the bits so far, after a leading 1.
        let (mut bits, mut nibble) = (1, BUCKET);
        while bits < 0x100 {
            if nibble >= BUCKET {
                nibble = 1;
                self.find_buckets(bits);
            }
            let chance = self.predict(first_recipe, bits, nibble);
            let bit = bit(chance);
            self.learn(first_recipe, bits, nibble, bit, chance);
            bits = bits << 1 | u32::from(bit);
            nibble = nibble << 1 | usize::from(bit);
        }
        self.facts.follow(part, bits as u8, D::IS_REFINED);
        bits as u8
    }

    fn fill_tables(&mut self) {
        // They are zeros already. But new memory that is read before it is written takes two page faults, not one.
        self.buckets.fill(0);
        // Out of 2^32. Stepping along p' = p(1 - p) gives the logistic curve with no need of `exp`.
        let mut chance = CERTAIN as u32;
        for step in 0..STEPS {
            self.chances[step] = (chance >> 16) as i32;
            chance += ((u64::from(chance) * u64::from(!chance)) >> 40) as u32;

            let history = step as u32 & 0xff;
            self.opinions[step] = if D::IS_REFINED {
                ((self.opinions[history as usize / 2] * 11) >> 4) + (history as i32 % 2 * 2 - 1) * LATEST_BIT
            } else {
                let (seen, ones) = (31 - history.leading_zeros() as i32, history.count_ones() as i32 - 1);
                FIRST_TRUST * (2 * ones - seen) / (seen + FIRST_DOUBT)
            };
        }
    }

    fn hash_contexts(&mut self, first_recipe: usize) {
        for context in 0..D::CONTEXTS + D::ROWS {
            let recipe = first_recipe + context;
            // A function's length and its closing `end` are nothing like its other bytes, so they get contexts apart.
            let mut hashed = recipe as u32 | (self.facts.left.min(2) as u32) << 8;
            for fact in &D::RECIPES[recipe] {
                hashed = hash(hashed, self.facts.values[*fact as usize]);
            }
            self.hashes[context] = hashed;
        }
    }

    fn find_buckets(&mut self, bits: u32) {
        for context in 0..D::CONTEXTS {
            let hashed = hash(self.hashes[context], bits);
            let (place, check) = ((hashed >> 12) as usize * BUCKET, (hashed >> 4) as u8);
            self.places[context] = place;
            let bucket = &mut self.buckets[place..][..BUCKET];
            if bucket[0] != check {
                bucket.copy_from_slice(&[1; BUCKET]);
                bucket[0] = check;
            }
        }
    }

    /// Every other row is chosen by this byte's bits as well.
    fn row(&mut self, choice: usize, bits: u32) -> &mut Row {
        &mut self.rows[((self.hashes[D::CONTEXTS + choice] >> 16) ^ (choice as u32 % 2 * bits)) as usize]
    }

    fn predict(&mut self, first_recipe: usize, bits: u32, nibble: usize) -> i32 {
        for context in 0..D::CONTEXTS {
            let history = self.buckets[self.places[context] + nibble];
            let opinion = self.opinions[(first_recipe + context) * 256 + history as usize];
            self.inputs.as_flattened_mut()[context] = (opinion >> 8) as i16;
        }
        let [mut low, mut high] = const { [[D::FIRST_WEIGHT; 8]; 2] };
        for choice in 0..D::ROWS {
            let row = self.row(choice, bits);
            low = add(low, row.weights[0]);
            if Self::IS_WIDE {
                high = add(high, row.weights[1]);
            }
        }
        if D::IS_REFINED {
            self.weights = [low, high];
        }
        let log_odds = dot([low, high], self.inputs) >> 15;
        self.chances[(log_odds + SUREST).clamp(0, STEPS as i32 - 1) as usize]
    }

    /// Input that drives a number past its range packs badly, but both sides still agree.
    fn learn(&mut self, first_recipe: usize, bits: u32, nibble: usize, bit: bool, chance: i32) {
        let miss = i32::from(bit) * CERTAIN - chance;
        let [low, high] = self.inputs;
        for choice in 0..D::ROWS {
            let row = self.row(choice, bits);
            let rate = D::SETTLED_RATE + D::EAGER_RATE * D::EAGER_FOR / (D::EAGER_FOR + row.uses);
            let step = ((miss * rate) >> 10) as i16;
            row.uses += 1;
            row.weights[0] = add(row.weights[0], scale(low, step));
            if Self::IS_WIDE {
                row.weights[1] = add(row.weights[1], scale(high, step));
            }
        }
        for context in 0..D::CONTEXTS {
            let history = &mut self.buckets[self.places[context] + nibble];
            let opinion = &mut self.opinions[(first_recipe + context) * 256 + *history as usize];
            *opinion = opinion.wrapping_add(if D::IS_REFINED {
                miss * i32::from(self.weights.as_flattened()[context]) / WEIGHTED_STUBBORNNESS
            } else {
                miss / STUBBORNNESS
            });
            *history = *history & 0x80 | *history << 1 | u8::from(bit);
        }
    }
}

/// Reads bits from a stream that was coded by asymmetric numeral systems. Begins as zero.
#[derive(Default)]
pub struct Reader {
    state: u32,
}

/// Before each bit, the state is brought up to this with bytes from the stream.
pub const LEAST_STATE: u32 = 1 << 24;

impl Reader {
    pub fn bit(&mut self, chance: i32, mut next_byte: impl FnMut() -> u32) -> bool {
        while self.state < LEAST_STATE {
            self.state = self.state << 8 | next_byte();
        }
        let (chance, rounds, rest) = (chance as u32, self.state / CERTAIN as u32, self.state % CERTAIN as u32);
        let bit = rest < chance;
        let taken = rounds * chance;
        self.state = if bit { taken + rest } else { self.state - taken - chance };
        bit
    }
}

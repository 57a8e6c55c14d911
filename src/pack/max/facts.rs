//! Follows an archive byte by byte, and keeps the facts that the model's contexts are made from.
//!
//! The input is read as *tokens*: instructions in wasm code, and words or single signs elsewhere.

/// Which part of an archive a byte is in. The loader has the same numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Part {
    /// All that follows the module.
    Text,
    /// The module, apart from its functions.
    Data,
    Code,
}

/// The facts, as places in [`Facts::values`].
pub mod fact {
    /// Always zero; fills a short recipe.
    pub const NONE: u8 = 0;
    /// A hash of this token's bytes so far.
    pub const TOKEN: u8 = 1;
    /// This token's opcode, and how many bytes it has so far.
    pub const PLACE: u8 = 2;
    /// The last token that had the same opcode. Outside code, a token's latest byte counts as its opcode.
    pub const SAME: u8 = 3;
    /// The offset modulo 4, for tables of numbers.
    pub const ALIGN: u8 = 4;
    /// The four opcodes before `OP_1`.
    pub const OLDER_OPS: u8 = 5;
    /// The latest eight bytes, the last first.
    pub const BYTE_1: u8 = 6;
    pub const BYTE_2: u8 = 7;
    pub const BYTE_3: u8 = 8;
    pub const BYTE_4: u8 = 9;
    pub const BYTE_5: u8 = 10;
    pub const BYTE_8: u8 = 13;
    /// The latest tokens, the last first: the opcode of each, and its hash.
    pub const OP_1: u8 = 14;
    pub const TOKEN_1: u8 = 15;
    pub const OP_2: u8 = 16;
    pub const TOKEN_2: u8 = 17;
    pub const OP_3: u8 = 18;
    pub const TOKEN_3: u8 = 19;
    /// The opcodes that made the top four values on wasm's operand stack, as far as they can be told.
    pub const STACK: u8 = 20;
    /// Of those, the one under the top.
    pub const UNDER_TOP: u8 = 21;
    /// The offset modulo 8.
    pub const COLUMN: u8 = 22;
    /// Tells this function from every other.
    pub const FUNCTION: u8 = 23;
    /// What closes the innermost bracket or template literal that is open.
    pub const CLOSER: u8 = 24;
}
use fact::*;

const F32_CONST: u8 = 0x43;
const F64_CONST: u8 = 0x44;
/// Stands for a byte of a function's length. No instruction has this opcode.
const LENGTH: u8 = 0xff;

/// How many numbers follow each opcode; for a float, how many bytes. What is rare is left out: its operands are read as
/// instructions, which costs a few bits until the model falls into step again.
static OPERANDS: [u8; 256] = {
    let mut operands = [0; 256];
    let mut opcode = 0;
    while opcode < operands.len() {
        operands[opcode] = match opcode as u8 {
            // Blocks, branches, call, variables and tables, memory.size to i64.const, and the prefix of the rest.
            0x02..=0x04 | 0x0c..=0x0e | 0x10 | 0x20..=0x26 | 0x3f..=0x42 | 0xfc => 1,
            // call_indirect, loads and stores.
            0x11 | 0x28..=0x3e => 2,
            F32_CONST => 4,
            F64_CONST => 8,
            _ => 0,
        };
        opcode += 1;
    }
    operands
};

/// For each opcode, 8 for every value that it pops, and `PUSHES` if it pushes one. Roughly right is enough.
static EFFECTS: [u8; 256] = {
    let mut effects = [0; 256];
    let mut opcode = 0;
    while opcode < effects.len() {
        let (pops, pushes) = match opcode as u8 {
            // Variables and constants.
            0x20 | 0x23 | 0x41..=0x44 => (0, true),
            0x22 => (0, false),
            // if, br_if, drop, and setting a variable.
            0x04 | 0x0d | 0x1a | 0x21 | 0x24 => (1, false),
            // Stores.
            0x36..=0x3e => (2, false),
            // Comparisons and arithmetic.
            0x46..=0x8a | 0x92..=0x98 => (2, true),
            // select.
            0x1b => (3, true),
            // block, loop, end and call mostly leave nothing that matters.
            0x02 | 0x03 | 0x0b | 0x10 => (3, false),
            _ => (1, true),
        };
        effects[opcode] = pops * 8 + if pushes { PUSHES } else { 0 };
        opcode += 1;
    }
    effects
};
const PUSHES: u8 = 32;

/// For each byte that opens something in a script, the one that closes it.
static CLOSERS: [u8; 256] = {
    let mut closers = [0; 256];
    closers[b'(' as usize] = b')';
    closers[b'[' as usize] = b']';
    closers[b'{' as usize] = b'}';
    closers[b'`' as usize] = b'`';
    closers
};

/// Begins as all zeros.
#[repr(C)]
pub struct Facts {
    /// The bytes that are left of this function. While its length is being read, minus the bytes read.
    pub left: i32,
    /// The function's length, as far as it has been read.
    length: i32,
    /// Those that are left of this instruction.
    operands: u32,
    /// For the four innermost brackets that are open, the innermost in the lowest byte.
    closers: u32,
    pub values: [u32; CLOSER as usize + 1],
    /// By opcode.
    last_tokens: [u32; 256],
}

impl Facts {
    /// `is_refined` is that of the model's design.
    pub fn follow(&mut self, part: Part, byte: u8, is_refined: bool) {
        let facts = &mut self.values;
        let mut newer = u32::from(byte);
        for older in &mut facts[BYTE_1 as usize..=BYTE_8 as usize] {
            newer = core::mem::replace(older, newer);
        }
        facts[ALIGN as usize] = (facts[ALIGN as usize] + 1) % 4;
        if is_refined {
            facts[COLUMN as usize] = (facts[COLUMN as usize] + 1) % 8;
        }

        let mut opcode = byte;
        if part != Part::Code {
            self.operands = byte.is_ascii_alphabetic().into();
            if is_refined {
                self.closers = match byte {
                    _ if byte == self.closers as u8 => self.closers >> 8,
                    _ if CLOSERS[byte as usize] == 0 => self.closers,
                    _ => self.closers << 8 | u32::from(CLOSERS[byte as usize]),
                };
                facts[CLOSER as usize] = self.closers & 0xff;
            }
        } else if self.left <= 0 {
            self.length |= i32::from(byte & 0x7f).wrapping_shl(self.left.wrapping_mul(-7) as u32);
            self.left = if byte < 0x80 { core::mem::take(&mut self.length) } else { self.left.wrapping_sub(1) };
            (opcode, self.operands) = (LENGTH, 0);
            facts[FUNCTION as usize] += u32::from(is_refined);
        } else {
            self.left -= 1;
            if self.operands == 0 {
                self.operands = OPERANDS[byte as usize].into();
            } else {
                opcode = facts[PLACE as usize] as u8;
                self.operands -= u32::from(byte < 0x80 || matches!(opcode, F32_CONST | F64_CONST));
            }
        }
        facts[TOKEN as usize] = hash(facts[TOKEN as usize], byte.into());
        facts[PLACE as usize] = (facts[PLACE as usize] | 0xff).wrapping_add(1) | u32::from(opcode);
        facts[SAME as usize] = self.last_tokens[opcode as usize];

        if self.operands == 0 {
            facts[OLDER_OPS as usize] = facts[OLDER_OPS as usize] << 8 | facts[OP_1 as usize];
            facts.copy_within(OP_1 as usize..OP_3 as usize, OP_2 as usize);
            facts[OP_1 as usize] = opcode.into();
            facts[TOKEN_1 as usize] = facts[TOKEN as usize];
            self.last_tokens[opcode as usize] = facts[TOKEN as usize];
            (facts[TOKEN as usize], facts[PLACE as usize]) = (0, 0);

            let effect = EFFECTS[opcode as usize];
            let below = facts[STACK as usize] >> (effect % PUSHES);
            facts[STACK as usize] = if effect < PUSHES { below } else { below << 8 | u32::from(opcode) };
            facts[UNDER_TOP as usize] = facts[STACK as usize] & 0xff00;
        }
    }
}

pub fn hash(hash: u32, value: u32) -> u32 {
    (hash.rotate_left(15) ^ value).wrapping_add(1).wrapping_mul(0x2c92_77b5)
}

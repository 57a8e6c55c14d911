//! The models that a page can be coded by. Each is part of the payload's format: any change to one is a new version.

use super::facts::fact::*;

/// The facts of one context.
pub type Recipe = [u8; 4];

pub trait Design {
    /// At most 16, the mixer's lanes. Each one costs about a twentieth of the time.
    const CONTEXTS: usize;
    /// The mixer's weights are the sum of this many rows, each chosen by a context of its own.
    const ROWS: usize;
    /// For each part of the input: the contexts, followed by those that choose the mixer's rows.
    const RECIPES: &[Recipe];
    /// Weights are in 32,768ths, and start from this.
    const FIRST_WEIGHT: i16;
    /// A row learns at the sum of these at first, and settles to the one.
    const SETTLED_RATE: i32;
    const EAGER_RATE: i32;
    /// Half of a row's eagerness to learn is gone after this many bits.
    const EAGER_FOR: i32 = 256;
    /// Whether it tells text from data, knows the facts from `COLUMN` on, and learns by the gradient.
    const IS_REFINED: bool = false;
}

/// The model of `max`. Its recipes were found by a search over this project's games and miniquad's JS.
pub struct Full;

impl Design for Full {
    const CONTEXTS: usize = 16;
    const ROWS: usize = 6;
    const FIRST_WEIGHT: i16 = 3584;
    const SETTLED_RATE: i32 = 20;
    const EAGER_RATE: i32 = 256;
    const EAGER_FOR: i32 = 160;
    const IS_REFINED: bool = true;
    const RECIPES: &[Recipe] = &[
        // Text
        [BYTE_1, NONE, NONE, NONE],
        [BYTE_1, BYTE_2, NONE, NONE],
        [BYTE_1, BYTE_2, BYTE_3, NONE],
        [TOKEN, NONE, NONE, NONE],
        [TOKEN, BYTE_2, TOKEN_1, NONE],
        [PLACE, OP_1, OP_2, OP_3],
        [NONE, NONE, NONE, NONE],
        [BYTE_2, CLOSER, NONE, NONE],
        [BYTE_2, BYTE_3, BYTE_4, NONE],
        [CLOSER, NONE, NONE, NONE],
        [SAME, OP_1, CLOSER, NONE],
        [BYTE_1, BYTE_3, BYTE_4, NONE],
        [BYTE_1, CLOSER, NONE, NONE],
        [BYTE_3, TOKEN_1, CLOSER, NONE],
        [TOKEN, BYTE_3, BYTE_4, NONE],
        [TOKEN, CLOSER, NONE, NONE],
        [BYTE_1, OP_1, CLOSER, NONE],
        [NONE, NONE, NONE, NONE],
        [TOKEN, NONE, NONE, NONE],
        [BYTE_3, OP_1, NONE, NONE],
        [BYTE_2, BYTE_3, NONE, NONE],
        [SAME, NONE, NONE, NONE],
        // Data
        [BYTE_1, NONE, NONE, NONE],
        [BYTE_1, BYTE_2, NONE, NONE],
        [BYTE_2, BYTE_3, CLOSER, NONE],
        [PLACE, ALIGN, BYTE_1, CLOSER],
        [TOKEN, NONE, NONE, NONE],
        [BYTE_4, BYTE_5, COLUMN, NONE],
        [NONE, NONE, NONE, NONE],
        [BYTE_2, NONE, NONE, NONE],
        [ALIGN, BYTE_2, BYTE_4, NONE],
        [BYTE_4, OP_1, NONE, NONE],
        [SAME, OP_2, NONE, NONE],
        [BYTE_1, BYTE_3, NONE, NONE],
        [PLACE, COLUMN, NONE, NONE],
        [BYTE_8, NONE, NONE, NONE],
        [ALIGN, BYTE_1, BYTE_8, CLOSER],
        [PLACE, BYTE_4, BYTE_8, NONE],
        [BYTE_1, NONE, NONE, NONE],
        [NONE, NONE, NONE, NONE],
        [TOKEN_3, NONE, NONE, NONE],
        [BYTE_4, OP_3, NONE, NONE],
        [ALIGN, BYTE_2, BYTE_5, NONE],
        [SAME, NONE, NONE, NONE],
        // Code
        [FUNCTION, NONE, NONE, NONE],
        [PLACE, NONE, NONE, NONE],
        [PLACE, UNDER_TOP, NONE, NONE],
        [PLACE, STACK, NONE, NONE],
        [TOKEN, OP_1, OP_2, OP_3],
        [PLACE, TOKEN_1, NONE, NONE],
        [TOKEN, OP_1, TOKEN_3, BYTE_8],
        [SAME, BYTE_1, NONE, NONE],
        [PLACE, OLDER_OPS, OP_1, NONE],
        [PLACE, BYTE_3, OP_1, NONE],
        [TOKEN, BYTE_4, BYTE_5, NONE],
        [BYTE_1, NONE, NONE, NONE],
        [PLACE, BYTE_1, FUNCTION, NONE],
        [TOKEN, OP_1, NONE, NONE],
        [TOKEN, NONE, NONE, NONE],
        [BYTE_1, BYTE_2, TOKEN_2, NONE],
        [SAME, TOKEN_1, TOKEN_2, NONE],
        [BYTE_2, OP_1, NONE, NONE],
        [PLACE, NONE, NONE, NONE],
        [PLACE, NONE, NONE, NONE],
        [TOKEN, OP_1, NONE, NONE],
        [TOKEN, PLACE, UNDER_TOP, NONE],
    ];
}

/// The model of `near-max`, whose contexts fill one vector. Its search was over this project's games and one on macroquad.
pub struct Light;

impl Design for Light {
    const CONTEXTS: usize = 8;
    const ROWS: usize = 3;
    const FIRST_WEIGHT: i16 = 6656;
    const SETTLED_RATE: i32 = 64;
    const EAGER_RATE: i32 = 448;
    const RECIPES: &[Recipe] = &[
        // Text and data
        [BYTE_1, NONE, NONE, NONE],
        [BYTE_1, BYTE_2, NONE, NONE],
        [BYTE_1, BYTE_2, BYTE_3, NONE],
        [TOKEN, NONE, NONE, NONE],
        [OP_1, OP_2, NONE, NONE],
        [ALIGN, NONE, NONE, NONE],
        [BYTE_2, NONE, NONE, NONE],
        [BYTE_1, BYTE_3, BYTE_4, NONE],
        [PLACE, NONE, NONE, NONE],
        [NONE, NONE, NONE, NONE],
        [OP_1, BYTE_3, PLACE, NONE],
        // Code
        [PLACE, NONE, NONE, NONE],
        [TOKEN, BYTE_2, NONE, NONE],
        [PLACE, STACK, UNDER_TOP, NONE],
        [TOKEN, OP_1, OP_2, NONE],
        [BYTE_2, TOKEN_1, NONE, NONE],
        [PLACE, OLDER_OPS, OP_1, OP_2],
        [TOKEN, BYTE_4, TOKEN_3, OP_1],
        [BYTE_1, NONE, NONE, NONE],
        [PLACE, BYTE_1, NONE, NONE],
        [PLACE, NONE, NONE, NONE],
        [BYTE_2, OP_1, PLACE, UNDER_TOP],
    ];
}

/// The model of `max` in versions 1 to 3 of the payload. Pages are read by it, and no longer written.
pub struct First;

impl Design for First {
    const CONTEXTS: usize = 12;
    const ROWS: usize = 6;
    const FIRST_WEIGHT: i16 = 4096;
    const SETTLED_RATE: i32 = 32;
    const EAGER_RATE: i32 = 192;
    const RECIPES: &[Recipe] = &[
        // Text and data
        [BYTE_1, NONE, NONE, NONE],
        [BYTE_1, BYTE_2, NONE, NONE],
        [BYTE_1, BYTE_2, BYTE_3, NONE],
        [TOKEN, TOKEN_1, NONE, NONE],
        [TOKEN, NONE, NONE, NONE],
        [PLACE, OP_1, OP_2, NONE],
        [NONE, NONE, NONE, NONE],
        [BYTE_2, NONE, NONE, NONE],
        [BYTE_4, ALIGN, NONE, NONE],
        [ALIGN, NONE, NONE, NONE],
        [SAME, OP_1, NONE, NONE],
        [BYTE_1, BYTE_3, BYTE_4, BYTE_5],
        [BYTE_1, NONE, NONE, NONE],
        [NONE, NONE, NONE, NONE],
        [PLACE, NONE, NONE, NONE],
        [OP_1, NONE, NONE, NONE],
        [ALIGN, BYTE_2, NONE, NONE],
        [SAME, NONE, NONE, NONE],
        // Code
        [NONE, NONE, NONE, NONE],
        [PLACE, NONE, NONE, NONE],
        [TOKEN, UNDER_TOP, NONE, NONE],
        [PLACE, STACK, NONE, NONE],
        [TOKEN, OP_1, OP_2, NONE],
        [TOKEN, OP_1, TOKEN_1, NONE],
        [BYTE_1, TOKEN_1, TOKEN_2, OP_3],
        [SAME, BYTE_1, NONE, NONE],
        [PLACE, OLDER_OPS, OP_1, NONE],
        [PLACE, BYTE_3, NONE, NONE],
        [TOKEN, BYTE_4, TOKEN_3, UNDER_TOP],
        [BYTE_1, NONE, NONE, NONE],
        [PLACE, NONE, NONE, NONE],
        [BYTE_2, OP_1, NONE, NONE],
        [PLACE, OLDER_OPS, NONE, NONE],
        [PLACE, NONE, NONE, NONE],
        [PLACE, OP_1, NONE, NONE],
        [PLACE, UNDER_TOP, NONE, NONE],
    ];
}

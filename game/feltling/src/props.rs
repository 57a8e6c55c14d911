//! The things that grow in the meadow: how each kind is sewn, and how it sounds.

use stickfight_kit::{Kit, Tone, Wave};

use crate::layout::PROPS;
use crate::pieces::{Cut::*, Cutout, Felt, Felt::*, Piece};

pub struct Kind {
    pattern: &'static [Piece],
    pub sound: &'static [Tone],
}

const MUSHROOM: Kind = Kind {
    sound: &[Tone::new(Wave::Sine, 170, 420, 260).volume(80)],
    pattern: &[
        (Roll, Wool, [21, -3, 23, -11, 4, 0]),
        (Ball, Own, [24, -16, 11, 7, 3, 0]),
        (Ball, Wool, [26, -18, 2, 2, 0, 0]),
        (Ball, Sand, [-2, -29, 24, 7, -1, 0]),
        (Ball, Wool, [0, -13, 9, 16, -1, 0]),
        (Ball, Own, [-3, -39, 28, 16, -1, 0]),
        (Seam, Thread, [-25, -32, -2, -23, 21, -36]),
        (Ball, Wool, [-15, -42, 5, 4, -5, 0]),
        (Ball, Wool, [0, -48, 5, 3, 0, 0]),
        (Ball, Wool, [12, -42, 4, 4, 0, 0]),
        (Ball, Wool, [-2, -37, 3, 3, 0, 0]),
    ],
};

const DAISY: Kind = Kind {
    sound: &[
        Tone::new(Wave::Sine, 1046, 1046, 500).volume(35),
        Tone::new(Wave::Sine, 1568, 1568, 400).volume(20).delay(70),
    ],
    pattern: &[
        (Yarn, Leaf, [0, 0, -5, -20, 1, -40]),
        (Ball, Leaf, [10, -11, 12, 5, -7, 0]),
        (Ball, Leaf, [-11, -9, 11, 5, 6, 0]),
        (Ball, Own, [1, -53, 9, 7, 16, 0]),
        (Ball, Own, [12, -45, 9, 7, -3, 0]),
        (Ball, Own, [-10, -45, 9, 7, 3, 0]),
        (Ball, Own, [8, -33, 9, 7, 9, 0]),
        (Ball, Own, [-6, -33, 9, 7, -9, 0]),
        (Ball, Yellow, [1, -42, 7, 7, 0, 0]),
    ],
};

const BUSH: Kind = Kind {
    sound: &[Tone::new(Wave::Noise, 2400, 4200, 160).attack(30), Tone::new(Wave::Noise, 3800, 2000, 180).delay(120)],
    pattern: &[
        (Ball, Leaf, [0, -28, 20, 19, 0, 0]),
        (Ball, Leaf, [-18, -13, 17, 15, 0, 0]),
        (Ball, Leaf, [18, -14, 17, 16, 0, 0]),
        (Ball, Leaf, [0, -10, 15, 12, 0, 0]),
        (Ball, Own, [-7, -35, 4, 4, 0, 0]),
        (Ball, Own, [8, -29, 4, 4, 0, 0]),
        (Ball, Own, [-22, -16, 4, 4, 0, 0]),
        (Ball, Own, [23, -14, 4, 4, 0, 0]),
        (Ball, Own, [-1, -12, 4, 4, 0, 0]),
    ],
};

const STONES: Kind = Kind {
    sound: &[Tone::new(Wave::Triangle, 620, 380, 50).volume(80), Tone::new(Wave::Triangle, 470, 300, 50).delay(90)],
    pattern: &[
        (Ball, Stone, [-3, -13, 23, 16, -1, 0]),
        (Ring, Thread, [-3, -13, 18, 11, -1, 0]),
        (Ball, Stone, [19, -4, 12, 8, 2, 0]),
        (Ball, Dark, [3, -31, 4, 4, 0, 0]),
        (Ball, Own, [-5, -31, 8, 6, 0, 0]),
        (Ball, Dark, [-7, -33, 1, 1, 0, 0]),
        (Ball, Dark, [-3, -30, 1, 1, 0, 0]),
    ],
};

const SNAIL: Kind = Kind {
    sound: &[Tone::new(Wave::Square, 300, 150, 640).attack(60).lowpass(700)],
    pattern: &[
        (Line, Sand, [-21, -22, -23, -30, -27, -33]),
        (Line, Sand, [-17, -22, -16, -30, -13, -34]),
        (Roll, Sand, [-16, -4, 20, -3, 5, 0]),
        (Ball, Sand, [-19, -14, 8, 12, -2, 0]),
        (Ball, Own, [5, -20, 17, 16, 0, 0]),
        (Ring, Thread, [5, -20, 12, 11, 0, 0]),
        (Ball, OwnPale, [5, -19, 6, 6, 0, 0]),
        (Ball, Dark, [-23, -18, 1, 1, 0, 0]),
        (Ball, Dark, [-17, -18, 1, 1, 0, 0]),
        (Line, Dark, [-22, -14, -20, -11, -18, -14]),
    ],
};

const TREE: Kind = Kind {
    sound: &[
        Tone::new(Wave::Triangle, 170, 120, 120).volume(90),
        Tone::new(Wave::Triangle, 170, 120, 120).volume(90).delay(180),
    ],
    pattern: &[
        (Roll, Bark, [0, -3, 1, -36, 6, 0]),
        (Ball, Leaf, [-17, -45, 17, 15, 0, 0]),
        (Ball, Leaf, [18, -46, 17, 15, 0, 0]),
        (Ball, Moss, [0, -58, 24, 21, 0, 0]),
        (Ring, Thread, [0, -58, 19, 16, 0, 0]),
        (Ball, Own, [-21, -42, 4, 4, 0, 0]),
        (Ball, Own, [6, -61, 4, 4, 0, 0]),
        (Ball, Own, [22, -44, 4, 4, 0, 0]),
    ],
};

const KINDS: [Kind; 6] = [MUSHROOM, DAISY, BUSH, STONES, SNAIL, TREE];

/// Each prop's index in `KINDS`, and its own colour.
#[rustfmt::skip]
const MEADOW: [(u8, Felt); PROPS] = [
    (5, Red), (1, Wool), (2, Plum), (5, Ginger), (0, Red), (0, Ginger),
    (2, Red), (1, Pink), (4, Plum), (3, Red), (1, Blue), (0, Red),
];

/// The shadow that every prop stands in.
const SHADOW: &[Piece] = &[(Shadow, Dark, [0, 0, 27, 0, 0, 0])];

pub fn kind(prop: usize) -> &'static Kind {
    &KINDS[usize::from(MEADOW[prop % PROPS].0) % KINDS.len()]
}

pub fn draw(kit: &mut Kit, prop: usize) {
    let own = MEADOW[prop % PROPS].1;
    Cutout { slot: prop as u8, middle: -35, reach: 48, own, layers: [SHADOW, kind(prop).pattern] }.draw(kit);
}

//! Sewing patterns: a figure is a table of pieces, listed back to front, with its foot at (0, 0).

use stickfight_kit::math::vec2;
use stickfight_kit::{Color, Kit};

use crate::{CAT, LEAF, SAND, SEAL, SKY, WOOL};

/// The felts and threads in the workbox.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Felt {
    /// The colour that the figure is drawn with.
    Own,
    OwnDark,
    OwnPale,
    Wool,
    Thread,
    Dark,
    Glint,
    Red,
    Pink,
    Blush,
    Yellow,
    Blue,
    Leaf,
    Moss,
    Bark,
    Sand,
    Stone,
    Ginger,
    Plum,
    FarHill,
    NearHill,
    Wine,
}

/// Each felt as two roles, and how many sixteenths of it are the second. The figure's own colour replaces the first role of
/// its own three felts.
const BLENDS: [(Color, Color, u8); 22] = [
    (WOOL, WOOL, 0),
    (WOOL, Color::SHADE, 6),
    (WOOL, WOOL, 9),
    (WOOL, WOOL, 0),
    (Color::STITCH, Color::STITCH, 0),
    (Color::SHADE, Color::BLACK, 11),
    (Color::WHITE, Color::WHITE, 0),
    (Color::MARGIN, Color::MARGIN, 0),
    (Color::RIVAL, WOOL, 8),
    (Color::RIVAL, WOOL, 5),
    (Color::ACCENT, Color::ACCENT, 0),
    (Color::PLAYER, Color::RULE, 4),
    (LEAF, LEAF, 0),
    (Color::GROUND, Color::ACCENT, 5),
    (Color::SHADE, CAT, 5),
    (SAND, SAND, 0),
    (SEAL, SAND, 4),
    (CAT, CAT, 0),
    (Color::RIVAL, Color::PLAYER, 8),
    (LEAF, SKY, 9),
    (LEAF, Color::GROUND, 5),
    (Color::MARGIN, Color::BLACK, 7),
];

impl Felt {
    pub fn color(self, kit: &Kit, own: Color) -> Color {
        let (from, to, sixteenths) = BLENDS[self as usize];
        kit.mix(if self < Self::Wool { own } else { from }, to, f32::from(sixteenths) / 16.0)
    }
}

/// How a piece is made, and what its six numbers mean.
#[derive(Clone, Copy)]
pub enum Cut {
    /// A stuffed oval: its middle, its radii, and its turn in tenths of a radian.
    Ball,
    /// The same oval, stitched.
    Ring,
    /// A soft spot of colour: its middle and its radii.
    Haze,
    /// The same, very faint.
    Tint,
    /// The shadow on the ground: its middle and its radius.
    Shadow,
    /// A sausage: its two ends, and its radius.
    Roll,
    /// An arch of felt: a start, the point that it leans towards, and an end.
    Arch,
    /// The same curve in thread.
    Line,
    /// The same curve in a wisp of fibre.
    Wisp,
    /// The same curve in thick yarn.
    Yarn,
    /// The same curve in cord, thicker still.
    Cord,
    /// The same curve, stitched.
    Seam,
}

pub type Piece = (Cut, Felt, [i8; 6]);

/// Draws a pattern, with `own` for its own colour.
pub fn sew(kit: &mut Kit, pattern: &[Piece], own: Color, mut seed: u32) {
    for piece in pattern {
        seed += 1;
        sew_piece(kit, piece, own, seed);
    }
}

fn sew_piece(kit: &mut Kit, &(cut, felt, numbers): &Piece, own: Color, seed: u32) {
    let point = |index: usize| vec2(numbers[index].into(), numbers[index + 1].into());
    let (first, second, third, color) = (point(0), point(2), point(4), felt.color(kit, own));
    let shape = match cut {
        Cut::Haze => return kit.glow(first, second, color.alpha(0.75)),
        Cut::Tint => return kit.glow(first, second, color.alpha(0.125)),
        Cut::Shadow => return kit.shadow(first, second.x),
        Cut::Ball | Cut::Ring => kit.oval(first, second, third.x * 0.1, seed),
        Cut::Roll => kit.capsule(first, second, third.x, seed),
        _ => kit.curve(&[first, second, third], seed),
    };
    match cut {
        Cut::Ring | Cut::Seam => shape.stitch(1.25, color),
        Cut::Line => shape.stroke(1.25, color),
        Cut::Wisp => shape.stroke(1.0, color.alpha(0.625)),
        Cut::Yarn => shape.stroke(3.0, color),
        Cut::Cord => shape.stroke(4.0, color),
        _ => shape.solid(color),
    }
}

/// The sprites' slots, after those of the props.
#[derive(Clone, Copy)]
pub enum Slot {
    Seal = 12,
    Expression,
    Thread,
    Tail,
    Paw,
    Sitting,
    Leaping,
    Head,
    HappyHead,
    Wool,
    Thought,
    Heart,
    Tally,
    Arrow,
    /// One for each of the three buttons.
    Buttons,
    /// One for each visitor, from here on.
    Visitors = Self::Buttons as isize + 3,
}

/// A figure that never changes, and so is sewn once and kept as a sprite.
pub struct Cutout {
    pub slot: u8,
    /// The height of its middle, and how far it reaches from there.
    pub middle: i8,
    pub reach: u8,
    pub own: Felt,
    pub layers: [&'static [Piece]; 2],
}

impl Cutout {
    pub const fn new(slot: Slot, middle: i8, reach: u8, own: Felt, pattern: &'static [Piece]) -> Self {
        Self { slot: slot as u8, middle, reach, own, layers: [pattern, &[]] }
    }

    /// The same with more pieces sewn on top.
    pub const fn with(mut self, top: &'static [Piece]) -> Self {
        self.layers[1] = top;
        self
    }

    pub fn draw(&self, kit: &mut Kit) {
        kit.sprite(self.slot, 0, vec2(0.0, self.middle.into()), f32::from(self.reach), |kit| {
            for pattern in &self.layers {
                sew(kit, pattern, self.own.color(kit, WOOL), u32::from(self.slot) * 20);
            }
        });
    }
}

/// A ball of wool.
pub const BALL_OF_WOOL: &[Piece] = &[
    (Cut::Ball, Felt::Wool, [0, 0, 9, 9, 0, 0]),
    (Cut::Line, Felt::Sand, [-7, -3, 1, -6, 7, 2]),
    (Cut::Line, Felt::Sand, [-7, 2, -1, -1, 4, 6]),
    (Cut::Line, Felt::Sand, [-2, -8, 4, -7, 7, -2]),
];

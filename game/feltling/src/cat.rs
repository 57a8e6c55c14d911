//! The cat, which faces right in its patterns.

use stickfight_kit::Kit;
use stickfight_kit::math::{Vec2, sin, vec2};

use crate::Feltling;
use crate::pieces::{BALL_OF_WOOL, Cut::*, Cutout, Felt::*, Piece, Slot};

const SITTING: &[Piece] = &[
    (Ball, Own, [-4, -17, 17, 19, 2, 0]),
    (Ball, Wool, [3, -16, 8, 12, 0, 0]),
    (Ball, Own, [-12, -8, 11, 9, 0, 0]),
    (Line, OwnDark, [-19, -24, -15, -25, -11, -22]),
    (Ball, Wool, [-5, -2, 7, 4, 0, 0]),
    (Ball, Wool, [9, -2, 6, 4, 0, 0]),
];

const LEAPING: &[Piece] = &[
    (Roll, OwnDark, [-14, -16, -28, -7, 4, 0]),
    (Ball, Own, [-6, -21, 22, 14, -3, 0]),
    (Roll, Own, [-14, -14, -21, -2, 5, 0]),
    (Ball, Wool, [-22, 0, 5, 4, 0, 0]),
];

const HEAD: &[Piece] = &[
    (Yarn, Blue, [-9, -31, 4, -22, 16, -31]),
    (Ball, Yellow, [5, -25, 3, 3, 0, 0]),
    (Arch, Own, [-16, -47, -19, -86, 1, -57]),
    (Arch, Own, [7, -57, 26, -86, 24, -47]),
    (Arch, Pink, [-12, -53, -15, -74, -4, -57]),
    (Arch, Pink, [12, -57, 22, -74, 20, -53]),
    (Ball, Own, [4, -44, 22, 17, 0, 0]),
    (Line, OwnDark, [0, -59, 1, -57, 1, -54]),
    (Line, OwnDark, [5, -60, 5, -57, 5, -52]),
    (Line, OwnDark, [10, -59, 9, -57, 9, -54]),
    (Haze, Blush, [-9, -38, 7, 5, 0, 0]),
    (Haze, Blush, [20, -38, 6, 5, 0, 0]),
    (Ball, Wool, [6, -37, 8, 6, 0, 0]),
    (Ball, Blush, [6, -41, 2, 2, 0, 0]),
    (Line, Dark, [2, -37, 4, -34, 6, -38]),
    (Line, Dark, [6, -38, 8, -34, 10, -37]),
    (Line, Thread, [-13, -41, -19, -43, -25, -42]),
    (Line, Thread, [-13, -38, -19, -38, -24, -35]),
    (Line, Thread, [22, -41, 27, -43, 32, -42]),
    (Line, Thread, [22, -38, 27, -38, 31, -35]),
];

const OPEN_EYES: &[Piece] = &[
    (Ball, Dark, [-3, -45, 3, 4, 0, 0]),
    (Ball, Dark, [15, -45, 3, 4, 0, 0]),
    (Ball, Glint, [-4, -47, 1, 1, 0, 0]),
    (Ball, Glint, [14, -47, 1, 1, 0, 0]),
];

const HAPPY_EYES: &[Piece] = &[(Line, Dark, [-7, -44, -3, -50, 1, -44]), (Line, Dark, [11, -44, 15, -50, 19, -44])];

/// The tail and the paw are moved by stretching them about their roots, at (0, 0).
const TAIL: &[Piece] =
    &[(Roll, Own, [0, 0, -11, -6, 4, 0]), (Roll, Own, [-11, -6, -13, -22, 4, 0]), (Ball, Wool, [-13, -24, 5, 5, 0, 0])];
const PAW: &[Piece] = &[(Roll, Own, [0, 0, 20, -6, 4, 0]), (Ball, Wool, [21, -6, 5, 5, 0, 0])];

const WAGGING_TAIL: Cutout = Cutout::new(Slot::Tail, -10, 26, Ginger, TAIL);
const RAISED_PAW: Cutout = Cutout::new(Slot::Paw, 0, 32, Ginger, PAW);
const CARRIED_WOOL: Cutout = Cutout::new(Slot::Wool, 0, 16, Wool, BALL_OF_WOOL);
const BODIES: [Cutout; 2] =
    [Cutout::new(Slot::Sitting, -16, 38, Ginger, SITTING), Cutout::new(Slot::Leaping, -16, 40, Ginger, LEAPING)];
const HEADS: [Cutout; 2] = [
    Cutout::new(Slot::Head, -46, 36, Ginger, HEAD).with(OPEN_EYES),
    Cutout::new(Slot::HappyHead, -46, 36, Ginger, HEAD).with(HAPPY_EYES),
];

/// Draws a part of the cat, with its root at `at` in the cat's own pattern.
fn pin(kit: &mut Kit, part: &Cutout, at: Vec2, stretch: Vec2, foot: Vec2, facing: f32, zoom: f32) {
    kit.place(foot + vec2(at.x * facing, at.y) * zoom, zoom);
    kit.stretch(vec2(stretch.x * facing, stretch.y));
    part.draw(kit);
}

/// Draws the cat with its feet at `foot`.
pub fn draw(game: &Feltling, kit: &mut Kit, foot: Vec2, zoom: f32) {
    let (leaping, beat) = (game.hops_shown > 0, game.pose as f32);
    kit.place(foot, zoom);
    kit.shadow(Vec2::ZERO, 22.0);
    let rise = if leaping { 8.0 + 10.0 * f32::from(game.hops_shown % 2) } else { 0.0 };
    let (foot, facing) = (vec2(foot.x, foot.y - rise * zoom), if game.facing_left { -1.0 } else { 1.0 });

    let wag = 1.0 + 0.25 * sin(beat * 0.5);
    pin(kit, &WAGGING_TAIL, vec2(-18.0, -8.0 - rise), vec2(wag, 1.0), foot, facing, zoom);
    pin(kit, &BODIES[usize::from(leaping)], Vec2::ZERO, vec2(1.0, 1.0), foot, facing, zoom);
    if leaping || game.patting > 0 {
        let raised = if game.patting % 2 == 1 { 1.0 } else { -1.0 };
        pin(kit, &RAISED_PAW, vec2(8.0, -21.0), vec2(1.0, raised), foot, facing, zoom);
    }
    let smiling = game.patting > 0 || game.delight > 0 || game.pose % 41 == 40;
    pin(kit, &HEADS[usize::from(smiling)], vec2(0.0, 0.75 * sin(beat * 0.375)), vec2(1.0, 1.0), foot, facing, zoom);
    if game.carrying {
        // It balances the wool on its head, where the player cannot miss it.
        pin(kit, &CARRIED_WOOL, vec2(4.0, -69.0), vec2(1.25, 1.25), foot, facing, zoom);
    }
}

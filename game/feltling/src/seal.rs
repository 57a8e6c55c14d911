//! The seal, with the middle of its body at (0, 0).

use stickfight_kit::math::{Vec2, min, noise, sqrt, vec2};
use stickfight_kit::{Color, Kit};

use crate::coat::{CLUMPS, Coat, LAST_STAGE};
use crate::pieces::{Cut::*, Felt::*, Piece, sew};
use crate::{SEAL, WOOL};

pub const BODY_RADIUS: f32 = 60.0;
const CLUMP_RADIUS: f32 = 0.29 * BODY_RADIUS;
const SEED: u32 = 400;

const TAIL: &[Piece] = &[
    (Ball, OwnDark, [101, -2, 18, 9, -16, 0]),
    (Ball, Own, [113, 7, 19, 10, -6, 0]),
    (Seam, Thread, [103, 14, 114, 6, 127, -2]),
    (Ball, Own, [84, 28, 28, 17, -8, 0]),
    (Ball, Own, [52, 29, 42, 28, -1, 0]),
];

const BODY: &[Piece] = &[(Ball, Own, [0, 0, 60, 58, 0, 0]), (Seam, Thread, [0, 20, 3, 40, 0, 57])];

const FLIPPERS: &[Piece] = &[(Ball, Own, [-52, 48, 22, 10, -5, 0]), (Ball, Own, [44, 53, 22, 10, 3, 0])];

/// The clean oval that goes back on over the wool, and what never changes in it.
const FACE: &[Piece] = &[
    (Haze, OwnPale, [-19, -27, 5, 4, 0, 0]),
    (Haze, OwnPale, [19, -27, 5, 4, 0, 0]),
    (Ball, OwnPale, [-7, 0, 9, 7, 0, 0]),
    (Ball, OwnPale, [7, 0, 9, 7, 0, 0]),
    (Ball, Dark, [0, -5, 5, 4, 0, 0]),
    (Line, Thread, [-12, -1, -22, -4, -32, -2]),
    (Line, Thread, [-12, 2, -22, 2, -30, 6]),
    (Line, Thread, [12, -1, 22, -4, 32, -2]),
    (Line, Thread, [12, 2, 22, 2, 30, 6]),
];

/// Expressions are sewn on the left side of the face, and mirrored.
const OPEN_EYE: &[Piece] = &[
    (Ball, Dark, [-18, -14, 6, 7, 0, 0]),
    (Ball, Glint, [-19, -17, 2, 2, 0, 0]),
    (Ball, Glint, [-16, -11, 1, 1, 0, 0]),
];
const HAPPY_EYE: &[Piece] = &[(Yarn, Dark, [-24, -12, -18, -23, -12, -12])];

const WORRY: Piece = (Line, Dark, [-26, -23, -19, -24, -14, -29]);
const HOPE: Piece = (Line, Dark, [-24, -25, -19, -30, -14, -26]);
const FROWN: Piece = (Line, Dark, [-4, 11, -3, 8, 0, 8]);
const SMILE: Piece = (Line, Dark, [-12, 3, -6, 11, 0, 2]);
const FLUSH: Piece = (Haze, Blush, [-26, -3, 8, 6, 0, 0]);
const GLOW: Piece = (Haze, Blush, [-26, -3, 12, 9, 0, 0]);

/// What each stage adds to the face.
const EXPRESSIONS: [&[Piece]; LAST_STAGE + 1] =
    [&[WORRY, FROWN], &[HOPE], &[HOPE, SMILE], &[FLUSH, SMILE], &[FLUSH, SMILE], &[GLOW, SMILE], &[GLOW, SMILE]];

/// The stages from which the seal laughs, and keeps its eyes shut for joy.
const LAUGHING_STAGE: usize = 4;
const BEAMING_STAGE: usize = 5;
const LAUGH: &[Piece] = &[(Ball, Dark, [0, 8, 6, 7, 0, 0]), (Ball, Blush, [0, 11, 4, 3, 0, 0])];

/// The whole coat is crowned with flowers.
const GARLAND: &[Piece] = &[
    (Ball, Leaf, [-42, -48, 11, 5, -9, 0]),
    (Ball, Leaf, [42, -48, 11, 5, 9, 0]),
    (Ball, Pink, [-29, -56, 9, 9, 0, 0]),
    (Ball, Blue, [29, -56, 9, 9, 0, 0]),
    (Ball, Yellow, [-15, -61, 8, 8, 0, 0]),
    (Ball, Ginger, [15, -61, 8, 8, 0, 0]),
    (Ball, Red, [0, -63, 10, 10, 0, 0]),
    (Ball, Yellow, [0, -63, 3, 3, 0, 0]),
    (Ball, Wool, [-29, -56, 3, 3, 0, 0]),
    (Ball, Wool, [29, -56, 3, 3, 0, 0]),
];

/// The skin warms from grey towards cream, so that gaps in a thick coat do not show.
fn skin(kit: &Kit, coat: &Coat) -> Color {
    kit.mix(SEAL, WOOL, coat.stage as f32 * 0.1)
}

/// Draws the clumps that have grown, from the belly up, so that each hangs over those below it.
fn draw_clumps(kit: &mut Kit, coat: &Coat, spread: f32, color: Color) {
    for (index, &(x, y)) in CLUMPS.iter().enumerate().rev() {
        let (seed, at) = (index as u32 + spread as u32, vec2(x.into(), y.into()));
        let radius = CLUMP_RADIUS * sqrt(min(coat.clumps - index as f32, 1.0)) * (0.9 + 0.25 * noise(seed));
        if radius > 0.0 {
            // Pushed out and a little round the body, the back clumps show between the front ones.
            let at = at + (at.unit() + at.unit().perp() * (at.x / 70.0)) * spread;
            let at = vec2(at.x, min(at.y, 48.0));
            kit.oval(at, vec2(radius * 1.08, radius * 0.92), 6.0 * noise(seed + 50), seed).solid(color);
        }
    }
}

/// Everything that changes only when a thread is given.
pub fn draw_body(kit: &mut Kit, coat: &Coat) {
    let skin = skin(kit, coat);
    sew(kit, TAIL, skin, SEED);
    draw_clumps(kit, coat, 7.0 + coat.stage as f32, kit.mix(WOOL, crate::SAND, 0.25));
    sew(kit, BODY, skin, SEED);
    draw_clumps(kit, coat, 0.0, WOOL);
    sew(kit, FLIPPERS, skin, SEED);
    if coat.stage > 0 {
        kit.blob(vec2(0.0, -10.0), vec2(39.0, 30.0), skin, SEED);
    }
    if coat.stage >= LAUGHING_STAGE {
        sew(kit, LAUGH, skin, SEED);
    }
    sew(kit, FACE, skin, SEED);
    if coat.stage == LAST_STAGE {
        sew(kit, GARLAND, skin, SEED);
    }
}

/// The expression, which a blink or a pat changes.
pub fn draw_expression(kit: &mut Kit, coat: &Coat, eyes_shut: bool) {
    for _ in 0..2 {
        sew(kit, EXPRESSIONS[coat.stage % EXPRESSIONS.len()], SEAL, SEED);
        sew(kit, if eyes_shut != (coat.stage >= BEAMING_STAGE) { HAPPY_EYE } else { OPEN_EYE }, SEAL, SEED);
        kit.stretch(vec2(-1.0, 1.0));
    }
}

/// From the seal's foot to the middle of its body.
pub const MIDDLE: Vec2 = vec2(0.0, -54.0);

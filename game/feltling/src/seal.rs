//! The seal, with the middle of its body at (0, 0).

use stickfight_kit::math::{Vec2, min, noise, sqrt, vec2};
use stickfight_kit::{Color, Kit};

use crate::coat::{CLUMPS, Coat, LAST_STAGE};
use crate::pieces::{Cut::*, Felt::*, Piece, sew};
use crate::{SEAL, WOOL};

const BODY_RADIUS: i8 = 60;
const CLUMP_RADIUS: i8 = (0.29 * BODY_RADIUS as f32) as i8;
/// From the seal's foot to the middle of its body.
pub const MIDDLE: Vec2 = vec2(0.0, -54.0);
const SEED: u32 = 0;

const TAIL: &[Piece] = &[
    (Ball, OwnDark, [106, -2, 18, 9, -16, 0]),
    (Ball, Own, [118, 7, 19, 10, -6, 0]),
    (Seam, Thread, [106, 15, 116, 8, 127, 0]),
    (Ball, Own, [86, 28, 30, 17, -7, 0]),
    (Ball, Own, [52, 29, 42, 28, -1, 0]),
];

const BODY: &[Piece] =
    &[(Ball, Own, [0, 0, BODY_RADIUS, BODY_RADIUS - 2, 0, 0]), (Seam, Thread, [0, 20, 3, 40, 0, 57])];

const FLIPPERS: &[Piece] = &[(Ball, Own, [-52, 48, 22, 10, -5, 0]), (Ball, Own, [44, 53, 22, 10, 3, 0])];

/// The oval that goes back on over the wool.
const CLEAN_FACE: &[Piece] = &[(Ball, Own, [0, -10, 40, 31, 0, 0])];

/// What never changes in the face.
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
const SMILE: Piece = (Line, Dark, [-14, 3, -7, 12, 0, 1]);
const FLUSH: Piece = (Haze, Blush, [-26, -3, 8, 6, 0, 0]);
const GLOW: Piece = (Haze, Blush, [-26, -3, 12, 9, 0, 0]);

/// What each stage adds to the face.
const EXPRESSIONS: [&[Piece]; LAST_STAGE + 1] =
    [&[WORRY, FROWN], &[HOPE], &[HOPE, SMILE], &[FLUSH, SMILE], &[FLUSH], &[GLOW], &[GLOW]];

/// The stages from which the seal blushes, laughs, and keeps its eyes shut for joy.
pub const BLUSHING_STAGE: usize = 3;
const LAUGHING_STAGE: usize = 4;
pub const BEAMING_STAGE: usize = 5;
const LAUGH: &[Piece] = &[(Ball, Dark, [0, 8, 8, 7, 0, 0]), (Ball, Blush, [0, 11, 5, 3, 0, 0])];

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
    kit.mix(SEAL, WOOL, coat.stage as f32 * 0.125)
}

/// A clump of wool; and what is laid over the clumps to card them together, with a curl teased out of each.
const CLUMP: &[Piece] = &[(Ball, Own, [0, 0, CLUMP_RADIUS + 1, CLUMP_RADIUS - 1, 5, 0])];
const CARDING: &[Piece] = &[
    (Tint, Own, [0, 3, 24, 24, 0, 0]),
    (Haze, Own, [0, 5, 16, 16, 0, 0]),
    (Wisp, Sand, [0, 1, -6, 1, -3, -4]),
    (Wisp, Sand, [-3, -4, 4, -8, 6, 0]),
    (Wisp, Sand, [6, 0, 5, 10, -7, 8]),
];

/// Draws the clumps that have grown, pushed `spread` out from where they belong.
fn draw_clumps(kit: &mut Kit, coat: &Coat, middle: Vec2, zoom: f32, spread: f32, color: Color) {
    for pattern in &[CLUMP, CARDING] {
        for (index, &(x, y)) in CLUMPS.iter().enumerate() {
            let (seed, at) = (index as u32 + spread as u32, vec2(x.into(), y.into()));
            let size = sqrt(min(coat.clumps - index as f32, 1.0)) * (0.875 + 0.25 * noise(seed));
            // Pushed out and a little round the body, the back clumps show between the front ones.
            let at = at + (at + at.perp() * (at.x * 0.01)) * (spread / at.length());
            if size > 0.0 {
                kit.place(middle + vec2(at.x, min(at.y, 46.0)) * zoom, zoom * size);
                kit.stretch(vec2(1.0 - (seed & 2) as f32, 1.0));
                sew(kit, pattern, color, seed);
            }
        }
    }
    kit.place(middle, zoom);
}

/// Everything that changes only when a thread is given.
pub fn draw_body(kit: &mut Kit, coat: &Coat, zoom: f32) {
    let (skin, middle) = (skin(kit, coat), kit.to_view(Vec2::ZERO));
    sew(kit, TAIL, skin, SEED);
    draw_clumps(kit, coat, middle, zoom, 6.0 + coat.stage as f32, kit.mix(WOOL, crate::SAND, 0.125));
    sew(kit, BODY, skin, SEED);
    draw_clumps(kit, coat, middle, zoom, 0.0, WOOL);
    sew(kit, FLIPPERS, skin, SEED);
    if coat.clumps > 0.0 {
        sew(kit, CLEAN_FACE, skin, SEED);
    }
    if coat.stage >= LAUGHING_STAGE {
        sew(kit, LAUGH, skin, SEED);
    }
    sew(kit, FACE, skin, SEED);
    if coat.stage == LAST_STAGE {
        sew(kit, GARLAND, skin, SEED);
    }
}

/// The expression that belongs to the stage `mood`.
pub fn draw_expression(kit: &mut Kit, mood: usize, eyes_shut: bool) {
    for _ in 0..2 {
        sew(kit, EXPRESSIONS[mood % EXPRESSIONS.len()], SEAL, SEED);
        sew(kit, if eyes_shut { HAPPY_EYE } else { OPEN_EYE }, SEAL, SEED);
        kit.stretch(vec2(-1.0, 1.0));
    }
}

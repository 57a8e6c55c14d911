//! The back of the diorama: sky, hills, meadow and sand. It is drawn once and kept.

use stickfight_kit::math::{Rng, Vec2, vec2};
use stickfight_kit::{Align, Color, Kit};

use crate::layout::Layout;
use crate::pieces::{Cut::*, Felt, Felt::*, Piece, sew};
use crate::{SKY, WOOL};

const CLOUD: &[Piece] = &[
    (Line, Thread, [0, -16, 1, -70, 0, -128]),
    (Ball, Own, [-22, 3, 17, 11, 0, 0]),
    (Ball, Own, [23, 3, 18, 11, 0, 0]),
    (Ball, Own, [-6, -7, 18, 16, 0, 0]),
    (Ball, Own, [9, 2, 19, 14, 0, 0]),
];

const SUN: &[Piece] =
    &[(Ring, Yellow, [0, 0, 33, 33, 0, 0]), (Ball, Yellow, [0, 0, 26, 26, 0, 0]), (Ring, Thread, [0, 0, 20, 20, 0, 0])];

const FAR_TREE: &[Piece] = &[(Yarn, Bark, [0, 4, 0, 0, 0, -6]), (Ball, Leaf, [0, -14, 8, 12, 0, 0])];

/// A tuft darkens the felt around it, so that the meadow is not one even green.
const TUFT: &[Piece] = &[
    (Tint, Own, [0, 0, 60, 24, 0, 0]),
    (Line, Own, [-1, 0, -2, -4, -5, -7]),
    (Line, Own, [0, 0, 0, -5, 1, -10]),
    (Line, Own, [2, 0, 3, -4, 6, -6]),
];

const BUD: &[Piece] = &[
    (Ball, Own, [-2, -1, 2, 2, 0, 0]),
    (Ball, Own, [2, -1, 2, 2, 0, 0]),
    (Ball, Own, [0, 2, 2, 2, 0, 0]),
    (Ball, Yellow, [0, 0, 1, 1, 0, 0]),
];

/// The hills are stretched so that -100 to 100 spans the view.
#[rustfmt::skip]
const HILLS: &[Piece] = &[
    (Arch, FarHill, [-127, 16, -55, -128, 10, 16]), (Seam, Thread, [-127, 23, -55, -121, 10, 23]),
    (Arch, FarHill, [-10, 16, 65, -128, 127, 16]), (Seam, Thread, [-10, 23, 65, -121, 127, 23]),
    (Arch, NearHill, [-60, 16, 10, -80, 80, 16]), (Seam, Thread, [-60, 23, 10, -73, 80, 23]),
    (Arch, NearHill, [-127, 16, -100, -90, -40, 16]), (Seam, Thread, [-127, 23, -100, -83, -40, 23]),
];

#[rustfmt::skip]
const RAINBOW: &[Piece] = &[
    (Cord, Red, [-100, 30, 0, -128, 100, 30]), (Cord, Ginger, [-100, 35, 0, -123, 100, 35]),
    (Cord, Yellow, [-100, 40, 0, -118, 100, 40]), (Cord, Leaf, [-100, 45, 0, -113, 100, 45]),
    (Cord, Blue, [-100, 50, 0, -108, 100, 50]), (Cord, Plum, [-100, 55, 0, -103, 100, 55]),
];

const SAND_PATCH: &[Piece] = &[(Ball, Sand, [6, -3, 120, 43, 0, 0]), (Ring, Thread, [6, -3, 114, 37, 0, 0])];

/// What hangs in the sky or stands on the hills, in hundredths of the view's width and the sky's height.
#[rustfmt::skip]
const DISTANCE: [(u8, u8, &[Piece]); 7] = [
    (10, 36, SUN), (18, 50, CLOUD), (82, 46, CLOUD),
    (33, 88, FAR_TREE), (36, 92, FAR_TREE), (60, 91, FAR_TREE), (79, 85, FAR_TREE),
];

const UNDERFOOT: [(&[Piece], Felt); 5] = [(TUFT, Leaf), (TUFT, Moss), (TUFT, Leaf), (BUD, Wool), (BUD, Pink)];
/// With this seed the meadow's edge is level.
const MEADOW_SEED: u32 = 15;

/// Draws it all, with the sand patch around `seal`, whose size there is `seal_zoom`.
pub fn draw(kit: &mut Kit, layout: &Layout, finished: bool, seal: Vec2, seal_zoom: f32) {
    let Layout { view, zoom, horizon, .. } = *layout;
    let middle = view.x * 0.5;
    kit.backdrop(Vec2::ZERO);
    kit.glow(vec2(middle, 0.0), vec2(view.x * 4.0, horizon * 1.75), SKY);
    if finished {
        kit.place(vec2(middle, horizon * 0.5), zoom * 1.5);
        kit.stretch(vec2(1.5, 1.0));
        sew(kit, RAINBOW, WOOL, 0);
    }
    kit.place(vec2(middle, horizon), zoom);
    kit.stretch(vec2(middle / zoom * 0.01, 1.0));
    sew(kit, HILLS, WOOL, 0);
    for &(x, y, pattern) in &DISTANCE {
        kit.place(vec2(view.x * f32::from(x), horizon * f32::from(y)) * 0.01, zoom);
        sew(kit, pattern, WOOL, x.into());
    }
    kit.place(vec2(middle, horizon * 0.5), zoom);
    kit.text("Feltling", Vec2::ZERO, 24.0, Color::INK, Align::Center);

    // The meadow is one great sausage, whose ends are out of sight.
    let radius = (view.y - horizon) * 0.625;
    let (left, right) = (vec2(0.0, horizon + radius), vec2(view.x, horizon + radius));
    kit.screen();
    kit.capsule(left, right, radius, MEADOW_SEED).solid(Color::GROUND);
    kit.capsule(left, right, radius - 6.0 * zoom, MEADOW_SEED).stitch(1.5 * zoom, Color::STITCH);

    let mut rng = Rng::new(4);
    for index in 0..90 {
        let (pattern, felt) = UNDERFOOT[index % UNDERFOOT.len()];
        kit.place(vec2(rng.unit() * view.x, rng.range(horizon + 24.0 * zoom, view.y)), zoom * rng.range(0.75, 1.25));
        sew(kit, pattern, felt.color(kit, WOOL), 0);
    }

    kit.place(seal, seal_zoom * 1.25);
    sew(kit, SAND_PATCH, WOOL, 1);
}

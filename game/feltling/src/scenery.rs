//! The back of the diorama: sky, hills, meadow and sand. It is drawn once and kept.

use stickfight_kit::math::{Rng, Vec2, sin, vec2};
use stickfight_kit::{Color, Kit};

use crate::layout::Layout;
use crate::pieces::{Cut::*, Felt, Felt::*, Piece, sew};
use crate::{LEAF, SAND, SKY, WOOL};

const CLOUD: &[Piece] = &[
    (Line, Thread, [0, -16, 1, -70, 0, -128]),
    (Ball, Own, [-22, 3, 17, 11, 0, 0]),
    (Ball, Own, [23, 3, 18, 11, 0, 0]),
    (Ball, Own, [-6, -7, 18, 16, 0, 0]),
    (Ball, Own, [9, 2, 19, 14, 0, 0]),
];

const SUN: &[Piece] =
    &[(Ring, Yellow, [0, 0, 33, 33, 0, 0]), (Ball, Yellow, [0, 0, 26, 26, 0, 0]), (Ring, Thread, [0, 0, 20, 20, 0, 0])];

/// The game's name in cord. One word is not worth linking the kit's alphabet for.
#[rustfmt::skip]
const TITLE: &[Piece] = &[
    (Cord, Red, [-62, 14, -64, -22, -46, -16]), (Cord, Red, [-70, 0, -60, -3, -51, -2]),
    (Cord, Red, [-46, 7, -30, 4, -38, -2]), (Cord, Red, [-38, -2, -46, -2, -45, 8]), (Cord, Red, [-45, 8, -42, 18, -31, 11]),
    (Cord, Red, [-23, -17, -29, 20, -19, 12]),
    (Cord, Red, [-9, -12, -14, 21, -2, 11]), (Cord, Red, [-16, -2, -9, -3, -3, -3]),
    (Cord, Red, [7, -17, 1, 20, 11, 12]),
    (Cord, Red, [19, -1, 16, 17, 23, 12]), (Ball, Red, [20, -11, 3, 3, 0, 0]),
    (Cord, Red, [31, -2, 31, 6, 30, 13]), (Cord, Red, [31, 5, 46, -14, 43, 13]),
    (Cord, Red, [64, 0, 53, -6, 51, 6]), (Cord, Red, [51, 6, 53, 18, 64, 6]), (Cord, Red, [65, -2, 66, 32, 51, 22]),
];

const FAR_TREE: &[Piece] = &[(Yarn, Bark, [0, 4, 0, 0, 0, -6]), (Ball, Own, [0, -14, 8, 12, 0, 0])];

const TUFT: &[Piece] =
    &[(Line, Own, [-1, 0, -2, -4, -5, -7]), (Line, Own, [0, 0, 0, -5, 1, -10]), (Line, Own, [2, 0, 3, -4, 6, -6])];

const BUD: &[Piece] = &[
    (Ball, Own, [-2, -1, 2, 2, 0, 0]),
    (Ball, Own, [2, -1, 2, 2, 0, 0]),
    (Ball, Own, [0, 2, 2, 2, 0, 0]),
    (Ball, Yellow, [0, 0, 1, 1, 0, 0]),
];

pub const RAINBOW: [Felt; 6] = [Red, Ginger, Yellow, Leaf, Blue, Plum];

/// A strip of felt from a wavy edge down to `bottom`, sewn on along that edge.
fn draw_strip(kit: &mut Kit, layout: &Layout, top: f32, bottom: f32, swell: f32, color: Color, seed: u32) {
    const POINTS: usize = 40;
    let (size, phase) = (layout.view * (1.0 / layout.zoom), seed as f32);
    let mut edge = [vec2(-20.0, bottom); POINTS + 2];
    for (index, point) in edge.iter_mut().enumerate().take(POINTS) {
        let x = (size.x + 40.0) * index as f32 / (POINTS - 1) as f32 - 20.0;
        *point = vec2(x, top + swell * (sin(x * 0.013 + phase * 2.0) + 0.4 * sin(x * 0.029 + phase)));
    }
    edge[POINTS].x = size.x + 20.0;
    kit.place(Vec2::ZERO, layout.zoom);
    kit.path(&edge, seed).solid(color);
    kit.place(vec2(0.0, 6.0 * layout.zoom), layout.zoom);
    kit.path(&edge[..POINTS], seed).stitch(1.4, Color::STITCH);
    if swell > 10.0 && top > 60.0 {
        let mut rng = Rng::new(seed);
        for _ in 0..(size.x / 130.0) as u32 {
            let at = edge[rng.below(POINTS as u32) as usize % POINTS] + vec2(0.0, rng.range(10.0, 20.0));
            kit.place(at * layout.zoom, layout.zoom * rng.range(0.7, 1.1));
            sew(kit, FAR_TREE, kit.mix(color, LEAF, 0.7), rng.bits() >> 8);
        }
    }
}

/// Draws it all, with the sand patch around `seal`, whose size there is `seal_zoom`.
pub fn draw(kit: &mut Kit, layout: &Layout, finished: bool, seal: Vec2, seal_zoom: f32) {
    let Layout { view, zoom, horizon, .. } = *layout;
    let skyline = horizon / zoom;
    kit.rect(Vec2::ZERO, view, 1).wash(SKY);
    kit.glow(vec2(view.x * 0.5, horizon), vec2(view.x * 0.9, horizon * 0.9), Color::PAPER.alpha(0.55));
    if finished {
        kit.place(vec2(view.x * 0.5, horizon), zoom);
        for (band, felt) in (0..).zip(RAINBOW) {
            let (radius, color) = (skyline * 0.9 - 6.0 * band as f32, felt.color(kit, WOOL));
            kit.oval(Vec2::ZERO, vec2(radius * 1.15, radius), 0.0, 5).stroke(6.0, color);
        }
    }
    for (seed, (x, y, pattern)) in
        (0..).zip([(0.1, 0.36, SUN), (0.18, 0.5, CLOUD), (0.82, 0.46, CLOUD), (0.5, 0.52, TITLE)])
    {
        kit.place(vec2(view.x * x, horizon * y), zoom);
        sew(kit, pattern, WOOL, seed * 10);
    }

    draw_strip(kit, layout, skyline - 42.0, skyline + 10.0, 15.0, kit.mix(LEAF, SKY, 0.55), 1);
    draw_strip(kit, layout, skyline - 22.0, skyline + 10.0, 12.0, kit.mix(LEAF, Color::GROUND, 0.3), 2);
    draw_strip(kit, layout, skyline - 2.0, view.y / zoom + 20.0, 4.0, Color::GROUND, 3);

    let mut rng = Rng::new(4);
    for index in 0..110 {
        kit.place(vec2(rng.unit() * view.x, rng.range(horizon + 24.0 * zoom, view.y)), zoom * rng.range(0.7, 1.2));
        match index {
            0..20 => kit.glow(
                Vec2::ZERO,
                vec2(90.0, 34.0),
                if index % 2 == 0 { LEAF } else { Color::ACCENT.alpha(0.4) }.alpha(0.35),
            ),
            _ => {
                let (pattern, felt) = [(TUFT, Leaf), (TUFT, Moss), (TUFT, Leaf), (BUD, Wool), (BUD, Pink)][index % 5];
                sew(kit, pattern, felt.color(kit, WOOL), 0);
            }
        }
    }

    kit.place(seal, seal_zoom);
    kit.blob(vec2(8.0, -4.0), vec2(150.0, 54.0), SAND, 2);
    kit.oval(vec2(8.0, -4.0), vec2(142.0, 47.0), 0.0, 2).stitch(1.5, Color::STITCH);
}

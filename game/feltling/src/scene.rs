//! Puts the picture together, back to front, and the share card.

use stickfight_kit::Kit;
use stickfight_kit::math::{Vec2, fract, noise, sin, vec2};

use crate::coat::{Coat, LAST_STAGE};
use crate::layout::{Layout, PROPS, SEAL_PLACE};
use crate::pieces::{BALL_OF_WOOL, Cut::*, Cutout, Felt::*, Piece, Slot, sew};
use crate::{Feltling, WOOL, cat, props, scenery, seal, visitors};

/// The arrow points the way until the seal has this many threads, and later whenever the cat is idle.
const GUIDED_THREADS: u8 = 2;

const ARROW: Cutout = Cutout::new(
    Slot::Arrow,
    -10,
    24,
    Yellow,
    &[(Roll, Own, [0, -22, 0, -10, 4, 0]), (Arch, Own, [-12, -12, 0, 16, 12, -12])],
);

const HEART: Cutout =
    Cutout::new(Slot::Heart, 0, 20, Blush, &[(Roll, Own, [-5, -5, 0, 2, 6, 0]), (Roll, Own, [5, -5, 0, 2, 6, 0])]);

/// What the bare seal is thinking of.
const THOUGHT: Cutout = Cutout::new(
    Slot::Thought,
    0,
    36,
    Blue,
    &[
        (Ball, OwnPale, [-27, 22, 3, 3, 0, 0]),
        (Ball, OwnPale, [-19, 15, 5, 4, 0, 0]),
        (Ball, OwnPale, [0, 0, 19, 16, 0, 0]),
    ],
)
.with(BALL_OF_WOOL);

/// A thread that has worked loose, from (0, 0).
const LOOSE_THREAD: Cutout = Cutout::new(
    Slot::Thread,
    -16,
    52,
    Wool,
    &[
        (Haze, OwnPale, [21, -18, 17, 17, 0, 0]),
        (Cord, Own, [0, 0, 26, -2, 28, -20]),
        (Cord, Own, [28, -20, 27, -35, 16, -27]),
        (Cord, Own, [16, -27, 8, -14, 25, -12]),
        (Cord, Own, [25, -12, 44, -14, 38, -40]),
    ],
);

const fn button(index: u8, face: &'static [Piece]) -> Cutout {
    const BUTTON: &[Piece] = &[(Ball, Own, [0, 0, 19, 19, 0, 0]), (Ring, Thread, [0, 0, 15, 15, 0, 0])];
    Cutout { slot: Slot::Buttons as u8 + index, middle: 0, reach: 30, own: Blue, layers: [BUTTON, face] }
}

/// A note, a camera and a ball of wool: sound, the share card and starting again.
const BUTTONS: [Cutout; 3] = [
    button(
        0,
        &[(Ball, Wool, [-3, 5, 4, 3, -4, 0]), (Yarn, Wool, [0, 4, 0, 0, 0, -8]), (Yarn, Wool, [0, -8, 3, -4, 6, -4])],
    ),
    button(
        1,
        &[(Yarn, Wool, [-2, -6, 0, -7, 2, -6]), (Roll, Wool, [-4, 1, 4, 1, 6, 0]), (Ball, Own, [0, 1, 3, 3, 0, 0])],
    ),
    button(2, BALL_OF_WOOL),
];
const CROSSED_OUT: &[Piece] = &[(Yarn, Red, [-12, -12, 0, 0, 12, 12])];

pub fn draw(game: &Feltling, kit: &mut Kit) {
    let layout = Layout::of(kit.view());
    let (zoom, seal_foot) = (layout.zoom, layout.foot(SEAL_PLACE));
    draw_meadow(game, kit, &layout, seal_foot, zoom);

    // No two places overlap, so only the cat needs sorting: what stands behind it first, and then the rest.
    let cat_foot = layout.pixel(game.cat);
    for &in_front in &[false, true] {
        for place in 0..PROPS + 1 {
            let foot = layout.foot(place);
            if (foot.y > cat_foot.y) != in_front {
                continue;
            }
            if place == SEAL_PLACE {
                draw_seal(game, kit, foot, zoom);
            } else {
                draw_prop(game, kit, place, foot, zoom);
            }
        }
        if !in_front {
            cat::draw(game, kit, cat_foot, zoom);
        }
    }

    for (index, button) in (0..game.buttons()).zip(&BUTTONS) {
        kit.place(layout.button(index), layout.button_zoom());
        button.draw(kit);
        if index == 0 && kit.muted() {
            sew(kit, CROSSED_OUT, WOOL, 0);
        }
        draw_key(kit, "MCN".get(index..index + 1).unwrap_or_default(), vec2(0.0, 28.0));
    }
    let helpful = game.most_helpful(&layout);
    if (game.threads < GUIDED_THREADS || game.patience == 0) && (game.carrying || helpful != SEAL_PLACE) {
        let height = if game.carrying { 64.0 } else { 36.0 } + 4.0 * sin(game.pose as f32 * 0.875);
        kit.place(layout.middle(helpful) - vec2(0.0, height * zoom), zoom);
        ARROW.draw(kit);
        draw_key(kit, "Space", vec2(0.0, -24.0));
    }
}

/// All that lies behind the figures, with the seal's sand at `seal_foot`.
fn draw_meadow(game: &Feltling, kit: &mut Kit, layout: &Layout, seal_foot: Vec2, zoom: f32) {
    kit.still(game.is_finished().into(), |kit| scenery::draw(kit, layout, game.is_finished(), seal_foot, zoom));
    visitors::draw(kit, layout, Coat::of(game.threads).stage, game.pose);
    draw_tally(game, kit, seal_foot, zoom);
}

/// Names the key for something, unless the player has no keyboard.
fn draw_key(kit: &mut Kit, name: &str, at: Vec2) {
    if !kit.is_touch_device() {
        kit.label(name, at);
    }
}

/// How many poses of a pat are left for this place.
fn pat_left(game: &Feltling, place: usize) -> u8 {
    if game.patted == place { game.patting } else { 0 }
}

fn draw_prop(game: &Feltling, kit: &mut Kit, prop: usize, foot: Vec2, zoom: f32) {
    let pat = pat_left(game, prop);
    // It squashes and springs back, less each time.
    let squash = f32::from(pat) * if pat % 2 == 1 { 0.03125 } else { -0.03125 };
    kit.place(foot, zoom);
    kit.stretch(vec2(1.0 + squash, 1.0 - squash));
    props::draw(kit, prop);
    if game.is_loose(prop) {
        let sway = 0.125 * sin((game.pose + prop as u32 * 5) as f32 * 0.625);
        kit.place(foot + vec2(3.0, -22.0) * zoom, zoom);
        kit.stretch(vec2(1.0 + sway, 1.0 - sway));
        LOOSE_THREAD.draw(kit);
    }
}

fn draw_seal(game: &Feltling, kit: &mut Kit, foot: Vec2, zoom: f32) {
    let (coat, beat) = (Coat::of(game.threads), game.pose as f32);
    let pleased = game.delight > 0 || pat_left(game, SEAL_PLACE) > 0;
    // A bare seal shivers now and then, and a pleased one bounces.
    let shiver = if coat.stage == 0 && game.pose % 32 < 8 { (game.pose % 2) as f32 } else { 0.0 };
    let bounce = if pleased { 9.0 * sin(beat * 0.75).abs() } else { 0.75 * sin(beat * 0.25) };
    kit.place(foot, zoom);
    kit.shadow(vec2(16.0, 2.0), 76.0);
    let middle = foot + (seal::MIDDLE + vec2(shiver, -bounce)) * zoom;
    kit.place(middle, zoom);
    kit.sprite(Slot::Seal as u8, game.threads.into(), vec2(26.0, -10.0), vec2(122.0, 88.0), |kit| {
        seal::draw_body(kit, &coat, zoom)
    });
    let blinking = game.pose % 47 == 46;
    let eyes_shut = pleased || blinking || coat.stage >= seal::BEAMING_STAGE;
    let mood = if pleased { coat.stage.max(seal::BLUSHING_STAGE) } else { coat.stage };
    kit.sprite(Slot::Expression as u8, mood as u32 * 2 + u32::from(eyes_shut), Vec2::ZERO, 40.0, |kit| {
        seal::draw_expression(kit, mood, eyes_shut);
    });

    if game.delight > 0 {
        for heart in 0..u32::from(game.delight.min(40)) / 5 + 1 {
            let age = fract(noise(heart) - f32::from(game.delight) / 16.0);
            let way = vec2((noise(heart + 9) - 0.5) * 256.0 * (0.5 + age), -54.0 - 96.0 * age);
            kit.place(middle + way * zoom, zoom);
            kit.stretch(vec2(1.0, 1.0) * (0.5 + 2.0 * age * (1.0 - age)));
            HEART.draw(kit);
        }
    } else if coat.stage == 0 {
        kit.place(middle + vec2(76.0, -64.0) * zoom, zoom);
        THOUGHT.draw(kit);
    }
}

/// A stitch in the sand for each thread of the next stage, sewn over in colour as the threads arrive; and under them
/// a bead for each stage, which turns to wool when that is done.
fn draw_tally(game: &Feltling, kit: &mut Kit, seal_foot: Vec2, zoom: f32) {
    let Coat { stage, given, cost, .. } = Coat::of(game.threads);
    kit.place(seal_foot, zoom);
    kit.sprite(Slot::Tally as u8, game.threads.into(), vec2(8.0, 32.0), vec2(96.0, 32.0), |kit| {
        for thread in 0..cost {
            let aside = (2 * i32::from(thread) + 1 - i32::from(cost)) * 110 / (i32::from(cost) + 8);
            let (x, y) = (aside as i8 + 8, 28 - (aside * aside / 1024) as i8);
            let (cut, felt) = if thread < given { (Cord, Wine) } else { (Line, Dark) };
            sew(kit, &[(cut, felt, [x + 1, y - 3, x, y, x - 1, y + 3])], WOOL, 0);
        }
        for bead in 0..LAST_STAGE {
            sew(
                kit,
                &[(Ball, if bead < stage { Wool } else { Wine }, [bead as i8 * 16 - 32, 46, 6, 6, 0, 0])],
                WOOL,
                0,
            );
        }
    });
}

/// A portrait of the seal and the cat.
pub fn draw_card(game: &Feltling, kit: &mut Kit) {
    const ZOOM: f32 = 2.25;
    let (layout, foot) = (Layout::of(kit.view()), vec2(624.0, 496.0));
    draw_meadow(game, kit, &layout, foot, ZOOM);
    draw_prop(game, kit, 4, vec2(128.0, 448.0), ZOOM);
    draw_prop(game, kit, 7, vec2(1088.0, 448.0), ZOOM);
    draw_seal(game, kit, foot, ZOOM);
    cat::draw(game, kit, vec2(384.0, 512.0), ZOOM);
}

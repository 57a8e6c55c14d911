//! Keys, gamepads and the touch pad, all turned into the duel's buttons.

use stickfight_kit::math::{Vec2, min, vec2};
use stickfight_kit::{Button, Color, Key, Kit};

use crate::rules::*;
use crate::show::art::Art;
use crate::show::doodle::Frame;
use crate::show::{SIDES, cutout, hud};
use crate::words::cell;

/// Each player's keys, in the order of the bits of [`Buttons`]; a button may have two.
const KEYS: [[Key; 16]; 2] = [
    keys(["KeyA", "KeyD", "KeyW", "KeyS", "KeyJ", "KeyK", "KeyL", "ShiftLeft"], ["", "", "Space", "", "", "", "", ""]),
    keys(
        ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Comma", "Period", "Slash", "ShiftRight"],
        ["", "", "", "", "Numpad1", "Numpad2", "Numpad3", "Numpad0"],
    ),
];

/// A gamepad's buttons, in the same order.
#[rustfmt::skip]
const PAD: [Button; 16] = {
    use Button::*;
    [
        Left, Right, South, Down, West, North, RightBumper, East,
        Left, Right, Up, Down, West, North, RightTrigger, LeftBumper,
    ]
};

const fn keys(first: [&str; 8], second: [&str; 8]) -> [Key; 16] {
    let mut keys = [Key::ENTER; 16];
    let mut bit = 0;
    while bit < 8 {
        keys[bit] = Key::code(first[bit]);
        keys[bit + 8] = if second[bit].is_empty() { keys[bit] } else { Key::code(second[bit]) };
        bit += 1;
    }
    keys
}

/// The touch buttons, in the same order: four around the left thumb, then four around the right.
const TOUCH_OFFSETS: [(i8, i8); 8] = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, 0), (0, -1), (1, 0), (0, 1)];
const TOUCH_LABELS: &str = "||||Cut|Heavy|Guard|Dash\n";
/// On the sheet. The narrowest view makes a button 45 pixels across.
const TOUCH_RADIUS: f32 = 28.0;
/// From a thumb's resting place to each of its buttons, and to the edges of the screen.
const TOUCH_SPREAD: f32 = 46.0;
const TOUCH_INSET: f32 = 85.0;
/// A thumb this near presses a direction, so that between two it presses both.
const DIRECTION_REACH: f32 = 43.0;
/// The same for the other buttons, where it must never press two.
const ACTION_REACH: f32 = 32.5;
/// Where the pause button is, on the sheet.
const PAUSE: Vec2 = vec2(0.0, 46.0);

/// Whether a key, or a button of either gamepad, has just been pressed.
pub fn pressed(kit: &Kit, key: Key, button: Button) -> bool {
    kit.pressed(key) || kit.pressed(Key::pad(0, button)) || kit.pressed(Key::pad(1, button))
}

/// Whether the pause button has just been tapped or clicked.
pub fn pause_tapped(kit: &Kit) -> bool {
    kit.tap().is_some_and(|tap| (hud::on_sheet(kit, tap) - PAUSE).length() < 32.0)
}

/// Thumbs do not grow with the screen, so on a tablet the touch buttons take less of the sheet.
fn touch_scale(kit: &Kit) -> f32 {
    min(1.25 / hud::unit(kit), 1.0)
}

/// Where a player's touch button is. Two players get half of a wide screen each, or a row each of a narrow one.
fn touch_button(kit: &Kit, bit: usize, player: usize, versus: bool) -> Vec2 {
    let scale = touch_scale(kit);
    let corner = hud::corner(kit) * (1.0 / scale);
    let (mut left, mut right, mut bottom) = (-corner.x, corner.x, corner.y);
    if versus && corner.x >= 4.0 * TOUCH_INSET {
        *if player == 0 { &mut right } else { &mut left } = 0.0;
    } else if versus {
        bottom -= 2.1 * TOUCH_INSET * player as f32;
    } else if corner.y > corner.x * 2.0 {
        bottom -= 50.0;
    }
    let (x, y) = TOUCH_OFFSETS[bit % 8];
    let thumb = vec2(if bit < 4 { left + TOUCH_INSET } else { right - TOUCH_INSET }, bottom - TOUCH_INSET);
    (thumb + vec2(x.into(), y.into()) * TOUCH_SPREAD) * scale
}

/// What a player holds on a gamepad.
pub fn gamepad(kit: &Kit, player: usize) -> Buttons {
    let held = |(index, button): (usize, &Button)| u8::from(kit.held(Key::pad(player as u8, *button))) << (index % 8);
    PAD.iter().enumerate().map(held).fold(0, |all, one| all | one)
}

/// What a player holds, on anything.
pub fn held(kit: &Kit, player: usize, versus: bool) -> Buttons {
    let mut buttons = gamepad(kit, player);
    for (index, key) in KEYS[player].iter().enumerate() {
        let bit = index % 8;
        let centre = touch_button(kit, bit, player, versus);
        let reach = touch_scale(kit) * if bit < 4 { DIRECTION_REACH } else { ACTION_REACH };
        let touched = kit.pointers().any(|pointer| (hud::on_sheet(kit, pointer.at) - centre).length() < reach);
        buttons |= u8::from(kit.held(*key) || (touched && kit.is_touch_device())) << bit;
    }
    buttons
}

/// Draws the pause button.
pub fn draw_pause(kit: &mut Kit) {
    Frame::upright(PAUSE, 1.0, hud::loose_ink(kit), 0.7).draw(kit, Art::Pause);
}

/// Draws a player's touch buttons. Those that are held, or in `wanted`, stand out.
pub fn draw_touch(kit: &mut Kit, player: usize, versus: bool, wanted: Buttons) {
    let (lit, scale) = (held(kit, player, versus) | wanted, touch_scale(kit));
    let radius = TOUCH_RADIUS * scale;
    for (bit, (x, y)) in TOUCH_OFFSETS.into_iter().enumerate() {
        let (origin, color) = (touch_button(kit, bit, player, versus), SIDES[player]);
        let fill = if lit >> bit & 1 == 1 { Color::ACCENT } else { Color::PAPER };
        kit.speck(origin, origin, radius * 2.0, fill.alpha(0.6));
        kit.sprite(cutout::TOUCH_BUTTONS + (player * 8 + bit) as u8, 0, origin, radius + 4.0, |kit| {
            kit.oval(origin, vec2(radius, radius), 0.0, bit as u32).stroke(1.2, color);
            if bit < 4 {
                let right = vec2(x.into(), y.into()) * scale;
                Frame { origin, right, up: right.perp(), color, strength: 1.0 }.draw(kit, Art::Arrow);
            } else {
                hud::label(kit, cell(TOUCH_LABELS, 0, bit), origin, 11.0 * scale, radius * 1.6, Color::INK);
            }
        });
    }
}

#[cfg(test)]
#[test]
fn touch_buttons_are_large_and_apart_on_every_screen() {
    use stickfight_kit::{Material, testing::Harness};
    const GRID: usize = 4;

    for (width, height) in [(320, 568), (390, 844), (568, 320), (844, 390), (500, 400), (1024, 768), (768, 1024)] {
        let mut play = Harness::<super::StickFight>::new(Material::Pen);
        (play.view, play.touch_device) = (vec2(width as f32, height as f32), true);
        play.steps(1);
        play.touch(1, Vec2::ZERO);
        let mut areas = [0; 16];
        for (x, y) in (0..width).step_by(GRID).flat_map(|x| (0..height).step_by(GRID).map(move |y| (x, y))) {
            play.slide(1, vec2(x as f32, y as f32));
            let both = u16::from_le_bytes([0, 1].map(|player| held(play.kit(), player, true)));
            let diagonal = both & 0xf0f0 == 0 && (both < 0x100 || both & 0xff == 0);
            assert!(both.count_ones() <= 1 || diagonal, "{width} by {height} at {x}, {y}: {both:b}");
            (0..16).for_each(|bit| areas[bit] += usize::from(both >> bit & 1) * GRID * GRID);
        }
        assert!(areas.iter().all(|area| *area >= 44 * 44), "{width} by {height}: {areas:?}");
    }
}

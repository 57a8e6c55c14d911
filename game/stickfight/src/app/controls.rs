//! Keys, gamepads and the touch pad, all turned into the duel's buttons.

use stickfight_kit::math::{Vec2, vec2};
use stickfight_kit::{Button, Color, Key, Kit};

use crate::rules::*;
use crate::show::art::Art;
use crate::show::doodle::Frame;
use crate::show::{SIDES, hud};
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
const TOUCH_SPREAD: f32 = 46.0;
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

/// Where a player's touch button is. Two players get half of a wide screen each, or a row each of a tall one.
fn touch_button(kit: &Kit, bit: usize, player: usize, versus: bool) -> Vec2 {
    let corner = hud::corner(kit);
    let (mut left, mut right, mut bottom) = (-corner.x, corner.x, corner.y);
    if corner.y > corner.x * 2.0 {
        bottom -= if versus { 160.0 * player as f32 } else { 50.0 };
    } else if versus {
        *if player == 0 { &mut right } else { &mut left } = 0.0;
    }
    let (x, y) = TOUCH_OFFSETS[bit % 8];
    vec2(if bit < 4 { left + 82.0 } else { right - 82.0 }, bottom - 82.0) + vec2(x.into(), y.into()) * TOUCH_SPREAD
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
        let (centre, reach) =
            (touch_button(kit, bit, player, versus), if bit < 4 { DIRECTION_REACH } else { ACTION_REACH });
        let touched = kit.pointers().any(|pointer| (hud::on_sheet(kit, pointer.at) - centre).length() < reach);
        buttons |= u8::from(kit.held(*key) || (touched && kit.is_touch_device())) << bit;
    }
    buttons
}

/// Draws the pause button.
pub fn draw_pause(kit: &mut Kit) {
    Frame::upright(PAUSE, 1.0, Color::INK, 0.7).draw(kit, Art::Pause);
}

/// Draws a player's touch buttons. Those that are held, or in `wanted`, stand out.
pub fn draw_touch(kit: &mut Kit, player: usize, versus: bool, wanted: Buttons) {
    let lit = held(kit, player, versus) | wanted;
    for (bit, (x, y)) in TOUCH_OFFSETS.into_iter().enumerate() {
        let (origin, color) = (touch_button(kit, bit, player, versus), SIDES[player]);
        let fill = if lit >> bit & 1 == 1 { Color::ACCENT } else { Color::PAPER };
        kit.speck(origin, origin, TOUCH_RADIUS * 2.0, fill.alpha(0.6));
        kit.oval(origin, vec2(TOUCH_RADIUS, TOUCH_RADIUS), 0.0, bit as u32).stroke(1.2, color);
        if bit < 4 {
            let right = vec2(x.into(), y.into());
            Frame { origin, right, up: right.perp(), color, strength: 1.0 }.draw(kit, Art::Arrow);
        } else {
            hud::label(kit, cell(TOUCH_LABELS, 0, bit), origin, 11.0, 44.0, Color::INK);
        }
    }
}

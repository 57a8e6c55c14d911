//! Keys, gamepads and the touch pad, all turned into the duel's buttons.

use stickfight_kit::{Button, Key, Kit, Text};

use super::pads;
use crate::rules::Buttons;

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

/// The letters by which the game's words name keys, and those keys.
const NAMED: (&str, [Key; 8]) = ("ADWSJKLM", {
    let [a, d, w, s, j, k, l, ..] = KEYS[0];
    [a, d, w, s, j, k, l, MUTE]
});

/// What QWERTY prints on player 2's keys for cut, heavy and guard, and where among the keys those start.
const SIGNS: &[u8] = b",./";
const FIRST_SIGN: usize = 4;

pub const MUTE: Key = Key::code("KeyM");

/// Words about keys, in which each letter that stands alone becomes what the player's keyboard prints in its place.
pub fn as_printed(kit: &Kit, words: &str) -> Text {
    let is_letter = |at: usize| words.as_bytes().get(at).is_some_and(u8::is_ascii_alphabetic);
    let mut text = Text::new("");
    for (at, byte) in words.bytes().enumerate() {
        let sign = words.get(at..at + 1).unwrap_or_default();
        match NAMED.0.bytes().zip(&NAMED.1).find(|(letter, _)| *letter == byte) {
            Some((_, key)) if !is_letter(at.wrapping_sub(1)) && !is_letter(at + 1) => {
                text.push(&kit.key_name(*key, sign))
            }
            _ => text.push(sign),
        };
    }
    text
}

/// The name of one of player 2's three signs, which is a word where the layout has the usual one.
pub fn sign_name(kit: &Kit, index: usize, usual: &str) -> Text {
    let name = kit.key_name(KEYS[1][FIRST_SIGN + index % SIGNS.len()], usual);
    if name.as_bytes().first() == SIGNS.get(index) { Text::new(usual) } else { name }
}

/// Whether a key, or a button of either gamepad, has just been pressed.
pub fn pressed(kit: &Kit, key: Key, button: Button) -> bool {
    kit.pressed(key) || kit.pressed(Key::pad(0, button)) || kit.pressed(Key::pad(1, button))
}

/// Whether either Enter key has just been pressed.
pub fn entered(kit: &Kit) -> bool {
    kit.pressed(Key::ENTER) || kit.pressed(const { Key::code("NumpadEnter") })
}

/// What a player holds on a gamepad.
pub fn gamepad(kit: &Kit, player: usize) -> Buttons {
    let held = |(index, button): (usize, &Button)| u8::from(kit.held(Key::pad(player as u8, *button))) << (index % 8);
    PAD.iter().enumerate().map(held).fold(0, |all, one| all | one)
}

/// What a player holds, on anything.
pub fn held(kit: &Kit, player: usize, versus: bool) -> Buttons {
    let mut buttons = gamepad(kit, player) | pads::held(kit, player, versus);
    for (index, key) in KEYS[player].iter().enumerate() {
        buttons |= u8::from(kit.held(*key)) << (index % 8);
    }
    buttons
}

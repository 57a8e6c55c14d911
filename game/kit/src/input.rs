//! Keys, gamepads and pointers, as each fixed step sees them.

use crate::host::Feature;
#[cfg(debug_assertions)]
use crate::key_names::{ADVICE, WrongName};
use crate::math::Vec2;
use crate::{Kit, Text};

/// A key's slot is a hash of its `code`, so neither side needs a table of names. With these two numbers no two keys
/// of a full keyboard share a slot. The runtime's `hash` is the same.
pub(crate) const KEY_SLOTS: usize = 1021;
pub(crate) const HASH_FACTOR: usize = 25;
const GAMEPADS: usize = 4;
pub(crate) const BUTTONS: usize = 16;
pub(crate) const NOTICE_SLOTS: usize = KEY_SLOTS + GAMEPADS * BUTTONS;
pub(crate) const LETTER_SLOTS: usize = NOTICE_SLOTS + KEY_SLOTS;
const SLOTS: usize = LETTER_SLOTS + 128;
const POINTERS: usize = 10;

const HELD: u8 = 1;
const PRESSED: u8 = 2;

/// A key, usually by its place on the keyboard, whatever the layout prints on it; or a gamepad's button.
///
/// ```
/// use stickfight_kit::{Button, Key, key};
/// const JUMP: [Key; 3] = [key!("KeyW"), Key::SPACE, Key::pad(0, Button::South)];
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(pub(crate) u16, #[cfg(debug_assertions)] Option<WrongName>);

impl Key {
    /// The left arrow.
    pub const LEFT: Self = Self::code("ArrowLeft");
    /// The right arrow.
    pub const RIGHT: Self = Self::code("ArrowRight");
    /// The up arrow.
    pub const UP: Self = Self::code("ArrowUp");
    /// The down arrow.
    pub const DOWN: Self = Self::code("ArrowDown");
    /// The space bar.
    pub const SPACE: Self = Self::code("Space");
    /// The main Enter key.
    pub const ENTER: Self = Self::code("Enter");
    /// Escape.
    pub const ESCAPE: Self = Self::code("Escape");

    /// The key with this `KeyboardEvent.code`, such as `"KeyA"`, `"ShiftLeft"` or `"Numpad1"`. Use it in a `const`,
    /// so that the name stays out of the module. [`key!`](crate::key) does that, and checks the name too.
    pub const fn code(code: &str) -> Self {
        let (mut slot, mut index) = (0, 0);
        while index < code.len() {
            slot = (slot * HASH_FACTOR + code.as_bytes()[index] as usize) % KEY_SLOTS;
            index += 1;
        }
        Self(
            slot as u16,
            #[cfg(debug_assertions)]
            WrongName::of(code),
        )
    }

    /// A tap on the [notice](Kit::notice) that has this text, which makes a button of it.
    pub const fn notice(text: &str) -> Self {
        Self(
            NOTICE_SLOTS as u16 + Self::code(text).0,
            #[cfg(debug_assertions)]
            None,
        )
    }

    /// The key that prints this letter, from `a` to `z`, wherever the player's layout has it.
    pub const fn letter(letter: &str) -> Self {
        let &[letter @ b'a'..=b'z'] = letter.as_bytes() else { panic!("give one small letter, from a to z") };
        Self(
            LETTER_SLOTS as u16 + letter as u16,
            #[cfg(debug_assertions)]
            None,
        )
    }

    /// A button of a gamepad. Connected gamepads count from 0 to 3, with no gaps.
    pub const fn pad(gamepad: u8, button: Button) -> Self {
        Self(
            (KEY_SLOTS + gamepad as usize * BUTTONS + button as usize) as u16,
            #[cfg(debug_assertions)]
            None,
        )
    }
}

/// A button of the standard gamepad. The left stick presses the four directions too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say where the buttons are")]
pub enum Button {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    Select,
    Start,
    LeftStick,
    RightStick,
    Up,
    Down,
    Left,
    Right,
}

/// A finger, pen or mouse that is down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    /// Where it is, in view pixels. [`Kit::to_world`] gives the game's own units.
    pub at: Vec2,
    /// Whether it went down since the last step.
    pub pressed: bool,
}

/// What happened to a pointer. The runtime's `Phase` has the same numbers.
pub(crate) mod phase {
    pub const DOWN: u32 = 1;
    pub const UP: u32 = 2;
}

#[derive(Clone, Copy)]
struct Contact {
    id: i32,
    at: Vec2,
    state: u8,
}

#[repr(C)]
pub(crate) struct Input {
    pub focus_lost: bool,
    hovered: bool,
    hover: Vec2,
    contacts: [Contact; POINTERS],
    keys: [u8; SLOTS],
}

/// A press is remembered until a step has seen it, however soon it is let go.
fn after_event(state: u8, down: bool) -> u8 {
    match (down, state & HELD) {
        (true, 0) => HELD | PRESSED,
        (true, _) => state,
        (false, _) => state & PRESSED,
    }
}

impl Input {
    pub const NEW: Self = Self {
        focus_lost: false,
        hovered: false,
        hover: Vec2::ZERO,
        contacts: [Contact { id: 0, at: Vec2::ZERO, state: 0 }; POINTERS],
        keys: [0; SLOTS],
    };

    pub fn key(&mut self, slot: usize, down: bool) {
        if let Some(state) = self.keys.get_mut(slot) {
            *state = after_event(*state, down);
        }
    }

    pub fn pointer(&mut self, id: i32, phase: u32, at: Vec2) {
        for contact in &mut self.contacts {
            if if phase == phase::DOWN { contact.state == 0 } else { contact.state & HELD != 0 && contact.id == id } {
                *contact = Contact { id, at, state: after_event(contact.state, phase != phase::UP) };
                return;
            }
        }
        (self.hover, self.hovered) = (at, true);
    }

    /// Forgets the presses that a step has seen, and, if focus was lost, all that was held.
    pub fn settle(&mut self) {
        let keep = if self.focus_lost { 0 } else { HELD };
        self.keys.iter_mut().for_each(|state| *state &= keep);
        self.contacts.iter_mut().for_each(|contact| contact.state &= keep);
        self.hovered = false;
    }
}

impl Kit {
    #[cfg_attr(debug_assertions, track_caller)]
    fn key_state(&self, key: Key) -> u8 {
        #[cfg(debug_assertions)]
        if let Some(name) = key.1 {
            crate::debug::mistake(format_args!("no key {:?} reaches a game: {ADVICE}", name.as_str()));
        }
        self.host.uses(Feature::Keys);
        if usize::from(key.0) >= KEY_SLOTS {
            self.host.uses(Feature::Gamepads);
        }
        self.input.keys.get(usize::from(key.0)).copied().unwrap_or(0)
    }

    /// Whether a key is down, or was at any time since the last step.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn held(&self, key: Key) -> bool {
        self.key_state(key) != 0
    }

    /// Whether a key went down since the last step.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn pressed(&self, key: Key) -> bool {
        self.key_state(key) & PRESSED != 0
    }

    /// What the player's keyboard prints on a key. It is `usual` where that is not known, or not in the alphabet.
    pub fn key_name(&self, key: Key, usual: &str) -> Text {
        let mut name = Text::new("");
        match self.host.key_letter(key.0) {
            0 => _ = name.push(usual),
            letter => name.push_byte(letter.to_ascii_uppercase()),
        }
        name
    }

    /// Every pointer that is down, or was at any time since the last step.
    pub fn pointers(&self) -> impl Iterator<Item = Pointer> {
        self.host.uses(Feature::Pointers);
        self.host.uses(Feature::Moves);
        let down = self.input.contacts.iter().filter(|contact| contact.state != 0);
        down.map(|contact| Pointer { at: contact.at, pressed: contact.state & PRESSED != 0 })
    }

    /// Where a pointer went down since the last step.
    pub fn tap(&self) -> Option<Vec2> {
        self.host.uses(Feature::Pointers);
        self.input.contacts.iter().find(|contact| contact.state & PRESSED != 0).map(|contact| contact.at)
    }

    /// Where the mouse is, if it moved since the last step with no button down.
    pub fn hover(&self) -> Option<Vec2> {
        self.host.uses(Feature::Pointers);
        self.host.uses(Feature::Moves);
        self.input.hovered.then_some(self.input.hover)
    }

    /// True for one step when the tab is hidden or loses focus: the moment to open a pause menu. Every key is
    /// released, and no further step runs until the player is back.
    pub fn focus_lost(&self) -> bool {
        self.input.focus_lost
    }
}

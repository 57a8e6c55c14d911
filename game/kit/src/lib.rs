//! A kit for small games drawn in ballpoint or felt.
//!
//! A game is a type that implements [`Game`], named once in [`game!`]. It steps 60 times a second and describes
//! things; the palette's material decides whether they come out as a doodle or as wool. There is no image, font or
//! sound file, and no allocator unless the `alloc` feature is on.
//!
//! ```
//! use stickfight_kit::{Color, Game, Key, Kit, math::vec2};
//!
//! pub struct Ball {
//!     x: f32,
//! }
//!
//! impl Game for Ball {
//!     const NEW: Self = Self { x: 0.0 };
//!
//!     fn step(&mut self, kit: &mut Kit) {
//!         if kit.held(Key::RIGHT) {
//!             self.x += 3.0;
//!         }
//!     }
//!
//!     fn draw(&self, kit: &mut Kit) {
//!         kit.backdrop(vec2(0.0, 0.0));
//!         kit.blob(vec2(self.x, 200.0), vec2(40.0, 40.0), Color::PLAYER, 1);
//!     }
//! }
//!
//! stickfight_kit::game! { Ball, name: "ball", materials: [pen, felt], roles: {} }
//! # fn main() {}
//! ```
//!
//! The crate that holds the game starts with `#![cfg_attr(target_arch = "wasm32", no_std)]`.
#![cfg_attr(target_arch = "wasm32", no_std)]
#![warn(missing_docs)]
// The few `inline` attributes in this crate each made the packed module smaller.

mod alphabet;
mod canvas;
mod clock;
mod color;
mod debug;
mod draw;
mod felt;
mod game;
#[cfg_attr(
    not(feature = "alloc"),
    deprecated = "it is empty until you add `features = [\"alloc\"]` to the kit's line in Cargo.toml; \
        docs/kit.md says what that costs"
)]
pub mod heap;
mod host;
mod input;
mod kept;
mod key_names;
pub mod math;
mod outline;
mod page;
mod pen;
mod shape;
mod sound;
mod sprite;
#[cfg(not(target_arch = "wasm32"))]
pub mod testing;
#[cfg(test)]
mod tests;
mod text;
mod tune;

pub use clock::{STEPS_PER_POSE, STEPS_PER_SECOND};
pub use color::Color;
pub use game::{Game, Material};
pub use input::{Button, Key, Pointer};
pub use kept::POINTING_SLOTS;
pub use shape::Shape;
pub use sound::{Tone, Wave};
pub use sprite::{PointingSprite, Sprite};
pub use text::{Align, Text, text_width};
pub use tune::{Note, Tune, Voice, note};

/// What [`game!`] expands to. It is no part of the API.
#[doc(hidden)]
pub mod internal {
    pub use crate::color::own_role;
    pub use crate::debug::log;
    pub use crate::game::{Declared, Driver, section};
    #[cfg(target_arch = "wasm32")]
    pub use crate::host::Global;
    pub use crate::key_names::known_key;
    pub use crate::sprite::check_slots;
    pub use crate::text::known_letters;

    /// The JS that hosts a game. Its files share one scope.
    pub const RUNTIME: &str = concat!(
        include_str!("../runtime/page.js"),
        include_str!("../runtime/paint.js"),
        include_str!("../runtime/sound.js"),
        include_str!("../runtime/tune.js"),
        include_str!("../runtime/input.js"),
        include_str!("../runtime/keep.js"),
        include_str!("../runtime/debug.js"),
        include_str!("../runtime/pace.js"),
        include_str!("../runtime/main.js"),
    );
}

/// A game's way to the screen, the controls, the speaker and the page around it.
// The small fields come first, because short offsets make short wasm instructions.
#[repr(C)]
pub struct Kit {
    stage: draw::Stage,
    clock: clock::Clock,
    muted: bool,
    has_started: bool,
    palette: color::Palette,
    input: input::Input,
    outline: outline::Outline,
    canvas: canvas::Canvas,
    host: host::Host,
    #[cfg(debug_assertions)]
    authors: kept::Authors,
}

impl Kit {
    /// All zeros, so that it takes no room in the module.
    const fn new() -> Self {
        Self {
            stage: draw::Stage::NEW,
            clock: clock::Clock::NEW,
            muted: false,
            has_started: false,
            palette: [0; _],
            input: input::Input::NEW,
            outline: outline::Outline::NEW,
            canvas: canvas::Canvas::NEW,
            host: host::Host::NEW,
            #[cfg(debug_assertions)]
            authors: [None; _],
        }
    }
}

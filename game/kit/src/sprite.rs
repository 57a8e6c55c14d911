//! Sprites by name, whose slots [`game!`](crate::game) numbers.

use crate::kept::SPRITES;
use crate::math::Vec2;
use crate::{Kit, POINTING_SLOTS};

/// A thing that is drawn once and then copied. Name it under `sprites` in [`game!`](crate::game).
///
/// ```
/// # use stickfight_kit::{Color, Game, Kit, math::{Vec2, vec2}};
/// # pub struct Orchard;
/// stickfight_kit::game! {
///     Orchard,
///     name: "orchard",
///     materials: [felt],
///     roles: {},
///     sprites: { APPLE: Sprite, FACES: Sprite[5], SWORD: PointingSprite },
/// }
///
/// impl Game for Orchard {
/// #   const NEW: Self = Self;
/// #   fn step(&mut self, _: &mut Kit) {}
///     fn draw(&self, kit: &mut Kit) {
///         APPLE.draw(kit, 0, Vec2::ZERO, 20.0, |kit| kit.blob(Vec2::ZERO, vec2(12.0, 12.0), Color::ACCENT, 1));
///     }
/// }
/// # fn main() {}
/// ```
///
/// More than fit in the 255 slots do not compile:
///
/// ```compile_fail,E0080
/// # use stickfight_kit::{Game, Kit};
/// # pub struct Army;
/// # impl Game for Army {
/// #     const NEW: Self = Self;
/// #     fn step(&mut self, _: &mut Kit) {}
/// #     fn draw(&self, _: &mut Kit) {}
/// # }
/// stickfight_kit::game! { Army, name: "army", materials: [pen], roles: {}, sprites: { SWORDS: PointingSprite[32] } }
/// # fn main() {}
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sprite(u8);

/// A [`Sprite`] for a rigid thing that turns, such as a limb or a sword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointingSprite(u8);

impl Sprite {
    /// As [`Kit::sprite`], except that it may be used inside the still or another sprite. It becomes part of
    /// that, and is redrawn only with it.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn draw(self, kit: &mut Kit, key: u32, middle: Vec2, reach: impl Into<Vec2>, draw: impl FnOnce(&mut Kit)) {
        if kit.host.is_lavish() { draw_within(kit, draw) } else { kit.sprite(self.0, key, middle, reach, draw) }
    }
}

impl PointingSprite {
    /// As [`Kit::pointing_sprite`], except that it may be used inside the still or another sprite. There it is turned
    /// towards `to`, and keeps its `length`.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn draw(self, kit: &mut Kit, key: u32, length: f32, margin: f32, to: Vec2, draw: impl FnOnce(&mut Kit, Vec2)) {
        if kit.host.is_lavish() {
            draw_within(kit, |kit| draw(kit, to.unit()))
        } else {
            kit.pointing_sprite(self.0, key, length, margin, to, draw)
        }
    }
}

/// Draws straight onto the layer that is open, and leaves the placing as a sprite would.
fn draw_within(kit: &mut Kit, draw: impl FnOnce(&mut Kit)) {
    let placing = kit.stage.placing;
    draw(kit);
    kit.stage.placing = placing;
}

macro_rules! numbered {
    ($kind:ident, $slots:expr) => {
        #[doc(hidden)]
        impl $kind {
            pub const SLOTS: usize = $slots;

            pub const fn from_slot<const COUNT: usize>(first: usize) -> [Self; COUNT] {
                let (mut sprites, mut index) = ([Self(0); COUNT], 0);
                while index < COUNT {
                    sprites[index] = Self((first + index * Self::SLOTS) as u8);
                    index += 1;
                }
                sprites
            }
        }
    };
}

numbered!(Sprite, 1);
numbered!(PointingSprite, POINTING_SLOTS as usize);

/// Stops the build of a game whose sprites take more slots than there are.
pub const fn check_slots(taken: usize) {
    assert!(taken <= SPRITES, "a game has 255 slots for sprites, and a pointing sprite takes 8");
}

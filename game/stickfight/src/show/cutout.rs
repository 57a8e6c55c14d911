//! Things that are drawn once and then copied, at whatever size the camera wants.

use stickfight_kit::Kit;
use stickfight_kit::math::{Vec2, vec2};

use super::hud;

/// The first of the kit's sprite slots for the 4 props.
pub const PROPS: u8 = 0;
/// For 2 players' 8 touch buttons.
pub const TOUCH_BUTTONS: u8 = 4;
/// For 2 fighters' 5 faces, in 3 drawings each.
pub const HEADS: u8 = 20;
/// For 2 fighters' cries.
pub const CRIES: u8 = 50;
/// For the round's clock.
pub const CLOCK: u8 = 52;
/// For a puppet's hand and its boot.
pub const EXTREMITIES: u8 = 53;

/// A sprite in the world.
pub struct Cutout {
    /// Where it is kept.
    pub slot: u8,
    /// It is drawn again when this changes.
    pub key: u32,
    /// How far above its (0, 0) its middle is.
    pub height: f32,
    /// How far it reaches from there.
    pub reach: f32,
}

impl Cutout {
    /// Puts the (0, 0) of `draw` at a point of the world, mirrored if `scale` is negative.
    pub fn paste(&self, kit: &mut Kit, at: Vec2, scale: f32, draw: &dyn Fn(&mut Kit)) {
        let origin = kit.to_view(Vec2::ZERO);
        let zoom = (kit.to_view(vec2(256.0, 0.0)).x - origin.x) / 256.0;
        // About the closest that the camera comes, so that a copy is seldom enlarged.
        let sharp = hud::unit(kit) * 1.9;
        kit.place(kit.to_view(at), sharp);
        kit.stretch(vec2(scale, scale.abs()) * (zoom / sharp));
        kit.sprite(self.slot, self.key, vec2(0.0, -self.height), self.reach, draw);
        kit.place(origin, zoom);
    }
}

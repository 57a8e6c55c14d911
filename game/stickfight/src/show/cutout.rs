//! Things that are drawn once and then copied, at whatever size the camera wants.

use stickfight_kit::math::{Vec2, vec2};
use stickfight_kit::{Kit, POINTING_SLOTS};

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
/// For a puppet's boot.
pub const BOOT: u8 = 53;
/// For a pinch of stuffing.
pub const FLUFF: u8 = 54;
/// For the words under the scoreboard.
pub const FOOTNOTE: u8 = 55;
/// For the cup at the end of the ladder.
pub const CUP: u8 = 56;
/// For a fighter's shadow.
pub const SHADOW: u8 = 57;
/// For the 9 who cheer at the end of the ladder.
pub const CLASS: u8 = 58;
/// For 2 fighters' 9 [`Part`]s, which each take several.
const PARTS: u8 = 67;

/// A sprite in the world.
pub struct Cutout {
    /// Where it is kept.
    pub slot: u8,
    /// It is drawn again when this changes.
    pub key: u32,
    /// Its middle, from its (0, 0).
    pub middle: Vec2,
    /// How far it reaches from there, across and down.
    pub reach: Vec2,
}

impl Cutout {
    /// Puts the (0, 0) of `draw` at a point of the world, mirrored if `scale` is negative.
    pub fn paste(&self, kit: &mut Kit, at: Vec2, scale: f32, draw: impl FnOnce(&mut Kit)) {
        if is_in_view(kit, at, (self.reach.x + self.middle.x.abs()) * scale.abs()) {
            let camera = focus(kit, at, scale);
            kit.sprite(self.slot, self.key, self.middle, self.reach, draw);
            kit.place(camera.0, camera.1);
        }
    }
}

/// A piece of a fighter that keeps its shape, and points any way.
pub struct Part {
    /// Whose it is.
    pub side: usize,
    /// Which of that fighter's, from 0 to 8.
    pub index: u8,
    /// It is drawn again when this changes.
    pub key: u32,
    /// How long it is drawn.
    pub length: f32,
    /// How far it reaches around that line.
    pub margin: f32,
}

impl Part {
    /// Lays it between two points of the world, mirrored if `scale` is negative. `draw` is told which way to point it.
    pub fn lay(&self, kit: &mut Kit, from: Vec2, to: Vec2, scale: f32, draw: impl FnOnce(&mut Kit, Vec2)) {
        let camera = focus(kit, from, scale);
        let slot = PARTS + (self.index * 2 + self.side as u8) * POINTING_SLOTS;
        let span = vec2((to.x - from.x) / scale, (to.y - from.y) / scale.abs());
        kit.pointing_sprite(slot, self.key, self.length, self.margin, span, draw);
        kit.place(camera.0, camera.1);
    }
}

fn is_in_view(kit: &Kit, at: Vec2, reach: f32) -> bool {
    let reach = vec2(reach, 0.0);
    kit.to_view(at + reach).x >= 0.0 && kit.to_view(at - reach).x <= kit.view().x
}

/// Places the next sprite at a point of the world, with a zoom that never changes. Returns the camera's origin and zoom.
fn focus(kit: &mut Kit, at: Vec2, scale: f32) -> (Vec2, f32) {
    let origin = kit.to_view(Vec2::ZERO);
    let zoom = (kit.to_view(vec2(256.0, 0.0)).x - origin.x) / 256.0;
    // About the closest that the camera comes, so that a copy is seldom enlarged.
    let sharp = hud::unit(kit) * 1.9;
    kit.place(kit.to_view(at), sharp);
    kit.stretch(vec2(scale, scale.abs()) * (zoom / sharp));
    (origin, zoom)
}

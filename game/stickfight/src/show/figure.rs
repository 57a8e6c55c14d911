//! A fighter as it is seen: a stick figure in pen, a stuffed puppet in felt.

use stickfight_kit::math::{Vec2, max, sin, vec2};
use stickfight_kit::{Color, Kit, Material, STEPS_PER_POSE};

use super::SIDES;
use super::art::Art;
use super::cutout::{self, Cutout, Part};
use super::doodle::{Frame, dark};
use crate::SKIN;
use crate::rules::fighter::{Action, Fighter};
use crate::rules::skeleton::{ARM_BONE, Blade, HEAD_RADIUS, LEG_BONE, Limb, Skeleton, TORSO};

/// The places of the blade that its trail joins.
const TRAIL: usize = 5;
const SHADOW_RADIUS: f32 = 28.0;
/// From the knot of a headband to its loose ends.
const RIBBON_LENGTH: f32 = 22.0;
/// The length that weapons are drawn at, and the radius that faces and hats are drawn for.
const ART_BLADE: f32 = 44.0;
const ART_HEAD: f32 = 12.0;
/// Which [`Part`] is which. Limbs have a near one and then a far one.
const UPPER_ARM: u8 = 0;
const FOREARM: u8 = 2;
const LEG: u8 = 4;
const TRUNK: u8 = 6;
const WEAPON: u8 = 7;
const RIBBON: u8 = 8;

/// A fighter, with the little that its picture needs to remember.
#[derive(Clone, Copy)]
pub struct Figure {
    /// The fighter, as of the frame that is shown.
    pub fighter: Fighter,
    /// Where the blade has been in this swing, newest first.
    trail: [Blade; TRAIL],
    /// From the head to the loose end of a headband, which streams behind it.
    ribbon: Vec2,
}

impl Figure {
    /// All zeroes.
    pub const ZERO: Self = Self { fighter: Fighter::ZERO, trail: [Skeleton::ZERO.blade; TRAIL], ribbon: Vec2::ZERO };

    /// Takes the fighter's next frame.
    pub fn follow(&mut self, fighter: &Fighter) {
        self.fighter = *fighter;
        let (body, cutting) = (&fighter.body, self.cutting());
        let mut newer = body.blade;
        for blade in &mut self.trail {
            newer = core::mem::replace(blade, newer);
            if !cutting {
                newer = body.blade;
            }
        }
        let flutter = vec2(-34.0 * body.facing, 6.0 + 7.0 * sin(fighter.frame as f32 * 0.17));
        self.ribbon = self.ribbon.lerp(flutter - fighter.velocity * 4.0, 0.25).unit() * 32.0;
    }

    fn cutting(&self) -> bool {
        let Fighter { action, frame, startup, .. } = self.fighter;
        action == Action::Attack && (startup - 2..startup + 7).contains(&frame)
    }

    /// Draws it, in the world.
    pub fn draw(&self, kit: &mut Kit, side: usize, hat: Art) {
        let (Self { fighter, ribbon, .. }, color) = (self, SIDES[side]);
        let body = &fighter.body;
        let (scale, felt) = (body.scale, kit.material() == Material::Felt);
        let up = (body.neck - body.hips).unit();
        let forward = up.perp() * body.facing;
        let (foot, spread) = (vec2(body.hips.x, 1.0), max(scale + fighter.at.y * 0.004, 0.3));
        let shadow = Cutout { slot: cutout::SHADOW, key: 0, middle: Vec2::ZERO, reach: vec2(38.0, 11.0) };
        shadow.paste(kit, foot, spread, |kit| kit.shadow(Vec2::ZERO, SHADOW_RADIUS));
        if hat == Art::Headband && fighter.action != Action::Down {
            let knot = body.head - vec2(11.0 * body.facing, 5.0);
            let tails = Part { side, index: RIBBON, key: 0, length: RIBBON_LENGTH, margin: 12.0 };
            tails.lay(kit, knot, body.head + *ribbon, body.facing, |kit, way| {
                let (end, down) = (way * RIBBON_LENGTH, way.perp() * -1.0);
                for droop in [0.0, 7.0] {
                    let tail = [Vec2::ZERO, end * 0.5 + down * (4.0 - droop), end + down * droop];
                    kit.curve(&tail, 5).stroke(if felt { 3.0 } else { 1.6 }, Color::ACCENT);
                }
            });
        }

        draw_limb(kit, body, side, false, true);
        draw_limb(kit, body, side, true, true);
        draw_limb(kit, body, side, true, false);
        if felt {
            let trunk = Part { side, index: TRUNK, key: 0, length: TORSO, margin: 15.0 };
            trunk.lay(kit, body.hips, body.neck, scale * body.facing, |kit, up| {
                let (belt, forward) = (up * 6.0, up.perp());
                kit.capsule(up * 3.0, up * (TORSO - 10.0), 11.5, 2).solid(color);
                kit.path(&[belt + forward * 5.0, up * TORSO + forward * 4.0], 3).stitch(0.9, Color::STITCH);
                kit.limb(belt - forward * 10.0, belt + forward * 10.0, 2.4, Color::ACCENT, 4);
            });
        } else {
            let bowed = body.hips.lerp(body.neck, 0.5) - forward * 3.0;
            kit.curve(&[body.hips, bowed, body.neck], 2).stroke(3.8 * scale, color);
        }

        let face = match fighter.action {
            Action::Down | Action::Slump => Art::Out,
            Action::Hurt | Action::Stagger => Art::Ouch,
            Action::Salute => Art::Glad,
            Action::Free if !fighter.enraged() => Art::Calm,
            _ => Art::Fierce,
        };
        let size = scale * if felt { 1.15 } else { HEAD_RADIUS / ART_HEAD };
        if fighter.action == Action::Down {
            let frame = Frame { origin: body.head, right: forward * size, up: up * size, color, strength: 1.0 };
            draw_head(kit, &frame, face, hat);
        } else {
            // A fighter keeps its eyes level, so its head can be a cutout; in pen, three of them take turns to boil.
            let drawing = if felt { 0 } else { kit.steps() / STEPS_PER_POSE % 3 };
            let slot = cutout::HEADS + (side as u8 * 5 + face as u8) * 3 + drawing as u8;
            let (middle, reach) = hat.extent();
            Cutout { slot, key: hat as u32, middle, reach }.paste(kit, body.head, size * body.facing, |kit| {
                draw_head(kit, &Frame::upright(Vec2::ZERO, 1.0, color, 1.0), face, hat);
            });
        }

        self.draw_weapon(kit, side);
        draw_limb(kit, body, side, false, false);
    }

    fn draw_weapon(&self, kit: &mut Kit, side: usize) {
        // In the order of `Weapon`.
        const ARTS: [Art; 7] =
            [Art::Sword, Art::Ruler, Art::Dagger, Art::Mallet, Art::Axe, Art::Spear, Art::Greatsword];
        const WEAPON_MARGINS: [u8; 7] = [12, 12, 12, 21, 22, 36, 17];
        let fighter = &self.fighter;
        let Skeleton { blade: Blade { hilt, tip }, facing, scale, .. } = fighter.body;
        let (weapon, length) = (fighter.build.weapon as usize, fighter.build.weapon.heft().length.into());
        let part = Part { side, index: WEAPON, key: weapon as u32, length, margin: WEAPON_MARGINS[weapon].into() };
        part.lay(kit, hilt, tip, scale * facing, |kit, way| {
            let (right, up) = (way * (length / ART_BLADE), way.perp() * -1.15);
            Frame { origin: Vec2::ZERO, right, up, color: SIDES[side], strength: 1.0 }.draw(kit, ARTS[weapon]);
            // A dark spine along the very line that hits, so that it reads against any sky.
            kit.speck(way * (length * 0.14), way * (length * 0.9), 0.7, dark(kit).alpha(0.8));
        });
        if fighter.action == Action::Attack && fighter.attack.is_heavy() && fighter.frame < fighter.startup - 2 {
            let swell = 0.5 + fighter.frame as f32 / fighter.startup as f32;
            Frame::upright(hilt.lerp(tip, 0.8), swell, Color::ACCENT, 1.0).draw(kit, Art::Star);
        }
    }

    /// Draws a swing as speed lines, each nearer the hand and shorter than the last. Felt adds a crescent of gauze.
    pub fn draw_trail(&self, kit: &mut Kit, color: Color) {
        if !self.cutting() {
            return;
        }
        let felt = kit.material() == Material::Felt;
        let mut outline = [Vec2::ZERO; 2 * TRAIL];
        for line in 0..if felt { 1 } else { 4 } {
            for (age, blade) in self.trail.iter().enumerate() {
                // A curve cuts inside the points that it leans towards, so the older ones are pushed out.
                let along = if age == 0 { 1.0 } else { 1.15 } - 0.17 * line as f32;
                outline[age] = blade.hilt.lerp(blade.tip, along);
                outline[2 * TRAIL - 1 - age] = blade.hilt.lerp(blade.tip, 0.3 + 0.2 * age as f32);
            }
            let color = if felt { Color::STITCH } else { color };
            kit.curve(&outline[..TRAIL - line / 2], line as u32).stroke(1.0 - 0.15 * line as f32, color);
        }
        if felt {
            kit.curve(&outline, 6).wash(Color::STITCH.alpha(0.55));
        }
    }
}

fn draw_limb(kit: &mut Kit, body: &Skeleton, side: usize, leg: bool, far: bool) {
    let (root, limbs) = if leg { (body.hips, &body.legs) } else { (body.shoulder, &body.arms) };
    let Limb { joint, end } = limbs[usize::from(far)];
    let (scale, color, seed) = (body.scale, SIDES[side], u32::from(leg) * 7 + 11);
    let to_toe = vec2(if leg { 7.0 } else { 1.0 }, 0.0);
    if kit.material() == Material::Felt {
        let (length, girth, sole) = if leg { (LEG_BONE, 6.0, vec2(0.0, -3.0)) } else { (ARM_BONE, 4.8, Vec2::ZERO) };
        for (from, to, taper, of_arm) in [(joint, end + sole * 2.0, 0.88, FOREARM), (root, joint, 1.0, UPPER_ARM)] {
            let kind = if leg { LEG } else { of_arm };
            let bone = Part { side, index: kind + u8::from(far), key: 0, length, margin: 8.5 };
            bone.lay(kit, from, to, scale * taper * body.facing, |kit, way| {
                // The far limbs are in the puppet's shadow, and too hidden to need a seam.
                let (end, color) = (way * length, kit.mix(color, Color::BLACK, if far { 0.22 } else { 0.0 }));
                kit.limb(Vec2::ZERO, end, girth, color, seed);
                if !far {
                    kit.path(&[Vec2::ZERO, end], seed).stitch(0.7, Color::STITCH);
                }
                if kind == FOREARM {
                    kit.limb(end, end + way, 5.5, SKIN, seed + 2);
                }
            });
        }
        if leg {
            let boot = Cutout { slot: cutout::BOOT, key: 0, middle: vec2(3.5, 1.0), reach: vec2(11.5, 8.5) };
            boot.paste(kit, end + sole, scale * body.facing, |kit| {
                kit.limb(Vec2::ZERO, to_toe, 4.8, kit.mix(Color::SHADE, Color::BLACK, 0.1), seed + 2);
            });
        }
    } else {
        // The last short stroke is a foot, or a fist.
        let toe = end + to_toe * (body.facing * scale);
        kit.path(&[root, joint, end, toe], seed).stroke(3.1 * scale, color);
    }
}

/// Draws a head with a face and a hat.
pub fn draw_head(kit: &mut Kit, frame: &Frame, face: Art, hat: Art) {
    let size = frame.up.length();
    let radii = vec2(ART_HEAD, ART_HEAD) * size;
    if kit.material() == Material::Felt {
        kit.blob(frame.origin, radii, SKIN, hat as u32);
        kit.glow(frame.origin - frame.up * 4.0 - frame.right * 3.0, radii * 0.4, Color::MARGIN.alpha(0.5));
    } else {
        kit.speck(frame.origin, frame.origin, radii.x * 2.0, Color::PAPER);
        kit.oval(frame.origin, radii, 0.0, 8).stroke(2.6 * size, frame.color);
    }
    frame.draw(kit, face);
    frame.draw(kit, hat);
}

//! A fighter as it is seen: a stick figure in pen, a stuffed puppet in felt.

use stickfight_kit::math::{Vec2, max, sin, vec2};
use stickfight_kit::{Color, Kit, Material, STEPS_PER_POSE};

use super::SIDES;
use super::art::Art;
use super::cutout::{self, Cutout};
use super::doodle::{Frame, dark};
use crate::SKIN;
use crate::rules::fighter::{Action, Fighter};
use crate::rules::skeleton::{Blade, HEAD_RADIUS, Limb, Skeleton};

/// The places of the blade that its trail joins.
const TRAIL: usize = 5;
/// The length that weapons are drawn at, and the radius that faces and hats are drawn for.
const ART_BLADE: f32 = 44.0;
const ART_HEAD: f32 = 12.0;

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
        kit.shadow(vec2(body.hips.x, 1.0), max(28.0 * scale + fighter.at.y * 0.12, 8.0));
        if hat == Art::Headband && fighter.action != Action::Down {
            let (knot, end) = (body.head - vec2(11.0 * body.facing, 5.0), body.head + *ribbon);
            for droop in [0.0, 8.0] {
                let tail = [knot, knot.lerp(end, 0.5) - up * (5.0 - droop), end - up * droop];
                kit.curve(&tail, 5).stroke(if felt { 3.0 } else { 1.6 }, Color::ACCENT);
            }
        }

        // The far limbs of a puppet are in its shadow.
        let far = if felt { kit.mix(color, Color::BLACK, 0.22) } else { color };
        draw_limb(kit, body, body.shoulder, &body.arms[1], far, false);
        draw_limb(kit, body, body.hips, &body.legs[1], far, true);
        draw_limb(kit, body, body.hips, &body.legs[0], color, true);
        if felt {
            let (waist, chest) = (body.hips + up * (3.0 * scale), body.neck - up * (10.0 * scale));
            let belt = body.hips + up * (6.0 * scale);
            kit.capsule(waist, chest, 11.5 * scale, 2).solid(color);
            kit.path(&[belt + forward * (5.0 * scale), body.neck + forward * 4.0], 3).stitch(0.9, Color::STITCH);
            kit.limb(belt - forward * (10.0 * scale), belt + forward * (10.0 * scale), 2.4, Color::ACCENT, 4);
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
            Cutout { slot, key: hat as u32, height: 6.0, reach: 38.0 }.paste(
                kit,
                body.head,
                size * body.facing,
                &|kit| {
                    draw_head(kit, &Frame::upright(Vec2::ZERO, 1.0, color, 1.0), face, hat);
                },
            );
        }

        self.draw_weapon(kit, color);
        draw_limb(kit, body, body.shoulder, &body.arms[0], color, false);
    }

    fn draw_weapon(&self, kit: &mut Kit, color: Color) {
        // In the order of `Weapon`.
        const ARTS: [Art; 7] =
            [Art::Sword, Art::Ruler, Art::Dagger, Art::Mallet, Art::Axe, Art::Spear, Art::Greatsword];
        let fighter = &self.fighter;
        let Skeleton { blade: Blade { hilt, tip }, facing, scale, .. } = fighter.body;
        let right = (tip - hilt) * (1.0 / ART_BLADE);
        let up = right.unit().perp() * (-facing * scale * 1.15);
        Frame { origin: hilt, right, up, color, strength: 1.0 }.draw(kit, ARTS[fighter.build.weapon as usize]);
        // A dark spine along the very line that hits, so that it reads against any sky.
        kit.speck(hilt.lerp(tip, 0.14), hilt.lerp(tip, 0.9), 0.7, dark(kit).alpha(0.8));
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

fn draw_limb(kit: &mut Kit, body: &Skeleton, root: Vec2, limb: &Limb, color: Color, leg: bool) {
    let Limb { joint, end } = *limb;
    let (scale, seed) = (body.scale, u32::from(leg) * 7 + 11);
    let to_toe = vec2(if leg { 7.0 } else { 1.0 }, 0.0);
    if kit.material() == Material::Felt {
        let (girth, sole) = if leg { (6.0 * scale, vec2(0.0, -3.0)) } else { (4.8 * scale, Vec2::ZERO) };
        let extremity = if leg { kit.mix(Color::SHADE, Color::BLACK, 0.1) } else { SKIN };
        kit.limb(joint, end + sole * 2.0, girth * 0.88, color, seed);
        kit.limb(root, joint, girth, color, seed + 1);
        // The far limbs have a mixed colour, and are too hidden to need a seam.
        if SIDES.contains(&color) {
            kit.path(&[root, joint], seed).stitch(0.7, Color::STITCH);
        }
        let cutout = Cutout { slot: cutout::EXTREMITIES + u8::from(leg), key: 0, height: 0.0, reach: 9.0 + to_toe.x };
        cutout
            .paste(kit, end + sole, scale * body.facing, &|kit| kit.limb(Vec2::ZERO, to_toe, 4.8, extremity, seed + 2));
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

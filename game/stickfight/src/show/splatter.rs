//! What a hit throws: ink that dries where it lands on the page, or fluff that drifts to the ground.

use stickfight_kit::math::{Rng, Vec2, noise, vec2};
use stickfight_kit::{Color, Kit, Material};

use super::cutout::{self, Cutout};

/// Drops kept for each fighter; the oldest make way.
const DROPS: usize = 60;

/// One way of marking drops in ink. Each is a single stroke, however many drops there are.
struct Layer {
    /// It marks one drop in this many.
    every: u8,
    /// With this many marks, each this wide in tenths of a unit, whose ends stray up to this far from the drop.
    marks: u8,
    width: u8,
    stray: u8,
}

/// Fine spray, drops, and ragged blots.
static INK: [Layer; 3] = [
    Layer { every: 2, marks: 1, width: 6, stray: 1 },
    Layer { every: 3, marks: 1, width: 15, stray: 1 },
    Layer { every: 9, marks: 5, width: 22, stray: 3 },
];
/// One drop in this many is a pinch of stuffing.
const FLUFF_EVERY: usize = 12;

#[derive(Clone, Copy)]
struct Drop {
    at: Vec2,
    velocity: Vec2,
}

/// All that one fighter has lost in a match.
pub struct Splatter {
    drops: [Drop; DROPS],
    thrown: usize,
}

impl Splatter {
    /// None yet.
    pub const ZERO: Self = Self { drops: [Drop { at: Vec2::ZERO, velocity: Vec2::ZERO }; DROPS], thrown: 0 };

    /// Throws drops from a wound, mostly along x in the direction `away`.
    pub fn throw(&mut self, from: Vec2, away: f32, count: u32, rng: &mut Rng) {
        for _ in 0..count {
            let velocity = vec2(away * rng.range(-0.25, 1.0), rng.range(-0.8, 0.3)) * rng.range(3.0, 13.0);
            self.drops[self.thrown % DROPS] = Drop { at: from, velocity };
            self.thrown += 1;
        }
    }

    /// Moves the drops on by a frame.
    pub fn step(&mut self, material: Material) {
        for (index, drop) in (0..).zip(&mut self.drops) {
            let speed = drop.velocity.length();
            let (moving, fall) = match material {
                Material::Pen => (speed > 1.2, speed * 0.05),
                Material::Felt => (drop.at.y < noise(index) * 22.0, 0.14),
            };
            if moving {
                drop.at += drop.velocity;
                drop.velocity = drop.velocity * 0.86 + vec2(0.0, fall);
            }
        }
    }

    #[cfg(test)]
    pub fn places(&self) -> Vec<Vec2> {
        self.drops.iter().take(self.thrown).map(|drop| drop.at).collect()
    }

    /// Draws the drops, in the world. Fluff is stuffing, so it takes no `color`.
    pub fn draw(&self, kit: &mut Kit, color: Color) {
        if kit.material() == Material::Felt {
            for (index, drop) in self.drops.iter().enumerate().take(self.thrown).step_by(FLUFF_EVERY) {
                let size = (0.8 + 0.5 * noise(index as u32)).copysign(drop.velocity.x);
                Cutout { slot: cutout::FLUFF, key: 0, middle: Vec2::ZERO, reach: vec2(15.0, 9.0) }
                    .paste(kit, drop.at, size, draw_fluff);
            }
            return;
        }
        let color = color.alpha(0.75);
        for layer in &INK {
            let (mut rng, stray) = (Rng::new(1), f32::from(layer.stray));
            let mut near = |point: Vec2| point + vec2(rng.range(-stray, stray), rng.range(-stray, stray));
            for (index, drop) in self.drops.iter().enumerate().take(self.thrown) {
                for _ in 0..if (index as u8).is_multiple_of(layer.every) { layer.marks } else { 0 } {
                    kit.speck(near(drop.at), near(drop.at - drop.velocity), f32::from(layer.width) * 0.1, color);
                }
            }
        }
    }
}

/// Three tufts of loose fibres, each around a soft core.
fn draw_fluff(kit: &mut Kit) {
    let mut rng = Rng::new(1);
    for (centre, size) in [(vec2(-6.0, 1.0), 4.0), (vec2(1.0, 3.0), 2.5), (vec2(10.0, -5.0), 2.0)] {
        kit.glow(centre + vec2(0.0, size * 0.75), vec2(1.5, 0.75) * size, Color::BLACK.alpha(0.25));
        kit.glow(centre, vec2(1.25, 1.0) * size, Color::STITCH.alpha(0.85));
        for _ in 0..20 {
            let curl =
                [1.25, 2.5, 2.0].map(|reach| centre + vec2(rng.range(-reach, reach), rng.range(-1.5, 1.5)) * size);
            kit.curve(&curl, 0).stroke(0.3, Color::STITCH.alpha(0.7));
        }
    }
}

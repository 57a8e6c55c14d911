//! What a hit throws: ink that dries where it lands on the page, or fluff that drifts to the ground.

use stickfight_kit::math::{Rng, Vec2, noise, vec2};
use stickfight_kit::{Color, Kit, Material};

/// Drops kept for each fighter; the oldest make way.
const DROPS: usize = 64;
/// The widths of drops, from spray to blots. Each width is one stroke.
const WIDTHS: [f32; 3] = [1.2, 2.6, 5.0];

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

    /// Draws the drops, in the world. Fluff is stuffing, so it takes no `color`.
    pub fn draw(&self, kit: &mut Kit, color: Color) {
        let felt = kit.material() == Material::Felt;
        for (size, width) in WIDTHS.into_iter().enumerate() {
            for (index, Drop { at, velocity }) in self.drops.iter().enumerate().take(self.thrown) {
                if felt {
                    // A tuft is crossed wisps, each wider and fainter than the last.
                    let wisp = Vec2::from_angle((index + size) as f32 * 2.2) * ((6.0 - width) * noise(index as u32));
                    kit.speck(*at - wisp, *at + wisp, width * 1.4 - 0.9, Color::STITCH.alpha(0.9 - width * 0.09));
                } else if index % 7 / 3 == size {
                    kit.speck(*at, *at - *velocity * (2.6 - width * 0.5), width, color.alpha(0.7));
                }
            }
        }
    }
}

//! Maths that gives the same bits on every machine.
//!
//! Everything here is built from IEEE addition, multiplication and division, so a replay recorded in one browser
//! plays back exactly in another, and in native tests. Use [`min`], [`max`], [`clamp`] and [`fract`] in place of the
//! methods of `f32` and its `%`: those link a maths library or a panic message.

mod overlap;

use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

pub use core::f32::consts::{PI, TAU};

pub use overlap::{Circle, Rect};

/// The sine of an angle in radians, within 0.00001 for angles of a few turns.
///
/// ```
/// use stickfight_kit::math::{PI, sin};
/// assert!((sin(PI / 6.0) - 0.5).abs() < 1e-5);
/// ```
pub fn sin(angle: f32) -> f32 {
    // Working on the magnitude keeps sin(-a) exactly -sin(a), which mirrored fighters rely on.
    let half_turns = angle.abs() * (1.0 / PI);
    let whole = (half_turns + 0.5) as i32;
    let x = (half_turns - whole as f32) * PI;
    let square = x * x;
    let sine = x * (0.999_996_6 + square * (-0.166_648_28 + square * (0.008_306_325 - square * 0.000_183_636_54)));
    if (whole & 1 == 1) == (angle < 0.0) { sine } else { -sine }
}

/// The cosine of an angle in radians.
pub fn cos(angle: f32) -> f32 {
    sin(angle.abs() + PI / 2.0)
}

/// The angle of the direction (`x`, `y`), from -π to π and within 0.00002. It is 0 for no direction.
pub fn atan2(y: f32, x: f32) -> f32 {
    let (across, down) = (x.abs(), y.abs());
    let slope = min(across, down) / max(max(across, down), f32::MIN_POSITIVE);
    // Abramowitz and Stegun's polynomial 4.4.47, for the first eighth of a turn. The rest are its reflections.
    let square = slope * slope;
    let tail = 0.180_141 + square * (-0.085_133 + square * 0.020_835_1);
    let eighth = slope * (0.999_866 + square * (-0.330_299_5 + square * tail));
    let quarter = if down > across { PI / 2.0 - eighth } else { eighth };
    let half = if x < 0.0 { PI - quarter } else { quarter };
    if y < 0.0 { -half } else { half }
}

/// `base` to the power of `exponent`, to about five digits. A negative base needs a whole exponent, or gives NaN.
pub fn powf(base: f32, exponent: f32) -> f32 {
    if base == 0.0 || exponent == 0.0 {
        return if exponent == 0.0 {
            1.0
        } else if exponent > 0.0 {
            0.0
        } else {
            f32::INFINITY
        };
    }
    // Each bit of the exponent's whole part stands for a repeated square, and each of its fraction for a repeated root.
    let (mut whole, mut square, mut power) = (exponent.abs() as u32, base, 1.0);
    let (mut fraction, mut root) = (exponent.abs() - whole as f32, base);
    if base < 0.0 && fraction > 0.0 {
        return f32::NAN;
    }
    for _ in 0..u32::BITS {
        if whole & 1 == 1 {
            power *= square;
        }
        (whole, square, fraction, root) = (whole >> 1, square * square, fraction * 2.0, sqrt(root));
        if fraction >= 1.0 {
            (power, fraction) = (power * root, fraction - 1.0);
        }
    }
    if exponent < 0.0 { 1.0 / power } else { power }
}

/// The square root, or 0 for anything that is not positive.
pub fn sqrt(x: f32) -> f32 {
    if x > 0.0 {
        // Halving the exponent gives a first guess within 4%, and each Newton step doubles the correct digits.
        let mut root = f32::from_bits((x.to_bits() >> 1) + 0x1fbd_1df5);
        for _ in 0..3 {
            root = 0.5 * (root + x / root);
        }
        root
    } else {
        0.0
    }
}

/// The greatest whole number not above `x`, for values that fit an `i32`.
pub fn floor(x: f32) -> f32 {
    let whole = x as i32 as f32;
    if whole > x { whole - 1.0 } else { whole }
}

/// How far `x` lies above its [`floor`].
pub fn fract(x: f32) -> f32 {
    x - floor(x)
}

/// The lesser of two numbers.
pub fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The greater of two numbers.
pub fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// `x` held between `low` and `high`.
#[inline(never)]
pub fn clamp(x: f32, low: f32, high: f32) -> f32 {
    min(max(x, low), high)
}

/// `from` at `t` = 0, `to` at `t` = 1, and a straight line between and beyond.
pub fn lerp(from: f32, to: f32, t: f32) -> f32 {
    from + (to - from) * t
}

/// A fixed number from 0 up to 1 for each seed: randomness that needs no state.
pub fn noise(seed: u32) -> f32 {
    Rng::new(seed).unit()
}

/// A point or a direction. On screen, x grows to the right and y downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2 {
    /// Rightwards.
    pub x: f32,
    /// Downwards.
    pub y: f32,
}

/// Shorthand for a [`Vec2`].
pub const fn vec2(x: f32, y: f32) -> Vec2 {
    Vec2 { x, y }
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = vec2(0.0, 0.0);

    /// The unit vector at an angle in radians: 0 points right, and a quarter turn points down.
    #[inline(always)]
    pub fn from_angle(angle: f32) -> Self {
        vec2(cos(angle), sin(angle))
    }

    /// The reverse of [`from_angle`](Self::from_angle), from -π to π.
    pub fn angle(self) -> f32 {
        atan2(self.y, self.x)
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// The cross product: positive when `other` lies clockwise of `self` on screen.
    pub fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    /// The distance from the origin.
    pub fn length(self) -> f32 {
        sqrt(self.dot(self))
    }

    /// The same direction with a length of 1. Zero stays zero.
    #[inline(always)]
    pub fn unit(self) -> Self {
        self * (1.0 / max(self.length(), 1e-9))
    }

    /// A quarter turn clockwise on screen.
    pub fn perp(self) -> Self {
        vec2(-self.y, self.x)
    }

    /// Turned clockwise on screen by an angle in radians.
    pub fn rotate(self, angle: f32) -> Self {
        self * cos(angle) + self.perp() * sin(angle)
    }

    /// `self` at `t` = 0 and `to` at `t` = 1.
    pub fn lerp(self, to: Self, t: f32) -> Self {
        self + (to - self) * t
    }
}

/// The same number on both axes.
impl From<f32> for Vec2 {
    fn from(both: f32) -> Self {
        vec2(both, both)
    }
}

impl Add for Vec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        vec2(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        vec2(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Vec2 {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        vec2(self.x * factor, self.y * factor)
    }
}

impl Div<f32> for Vec2 {
    type Output = Self;
    fn div(self, divisor: f32) -> Self {
        vec2(self.x / divisor, self.y / divisor)
    }
}

impl Neg for Vec2 {
    type Output = Self;
    fn neg(self) -> Self {
        vec2(-self.x, -self.y)
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec2 {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl MulAssign<f32> for Vec2 {
    fn mul_assign(&mut self, factor: f32) {
        *self = *self * factor;
    }
}

impl DivAssign<f32> for Vec2 {
    fn div_assign(&mut self, divisor: f32) {
        *self = *self / divisor;
    }
}

/// A seeded stream of random numbers. Every seed is good, zero included.
///
/// ```
/// use stickfight_kit::math::Rng;
/// assert_eq!(Rng::new(7).below(100), Rng::new(7).below(100));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rng(u32);

impl Rng {
    /// The stream for a seed.
    pub const fn new(seed: u32) -> Self {
        Self(seed)
    }

    /// 32 random bits.
    pub fn bits(&mut self) -> u32 {
        // A counter stepped by the golden ratio, then scrambled, so that neighbouring seeds are unrelated.
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        let mut bits = self.0;
        for _ in 0..2 {
            bits = (bits ^ (bits >> 16)).wrapping_mul(0x21f0_aaad);
        }
        bits ^ (bits >> 15)
    }

    /// A whole number from 0 up to, but not including, `limit`; 0 if `limit` is 0.
    pub fn below(&mut self, limit: u32) -> u32 {
        ((u64::from(self.bits()) * u64::from(limit)) >> 32) as u32
    }

    /// A number from 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 8) as f32 / 16_777_216.0
    }

    /// A number from `low` up to `high`.
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        lerp(low, high, self.unit())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trigonometry_matches_the_standard_library_and_mirrors_exactly() {
        for step in -2000..2000 {
            let angle = step as f32 * 0.01;
            assert!((sin(angle) - angle.sin()).abs() < 1e-5, "sin {angle}");
            assert!((cos(angle) - angle.cos()).abs() < 1e-5, "cos {angle}");
            assert_eq!((sin(-angle), cos(-angle)), (-sin(angle), cos(angle)));
        }
    }

    #[test]
    fn angles_match_the_standard_library_all_the_way_round() {
        for (x, y) in (-40..=40).flat_map(|x| (-40..=40).map(move |y| (x as f32 * 0.7, y as f32))) {
            assert!((vec2(x, y).angle() - y.atan2(x)).abs() < 2e-5, "{x}, {y}");
        }
    }

    #[test]
    fn powers_match_the_standard_library() {
        for base in [1e-3, 0.5, 0.98, 1.0, 2.0, 440.0_f32] {
            for exponent in (-100..100).map(|step| step as f32 * 0.083) {
                assert!((powf(base, exponent) / base.powf(exponent) - 1.0).abs() < 1e-5, "{base}, {exponent}");
            }
        }
        assert_eq!([powf(2.0, 10.0), powf(-2.0, 3.0), powf(0.0, 0.0), powf(0.0, 0.5)], [1024.0, -8.0, 1.0, 0.0]);
        assert!(powf(-2.0, 0.5).is_nan());
    }

    #[test]
    fn vectors_scale_both_ways() {
        let mut pace = vec2(6.0, -3.0) / 3.0;
        pace *= 4.0;
        pace /= 2.0;
        assert_eq!(pace, vec2(4.0, -2.0));
    }

    #[test]
    fn square_roots_are_right_to_the_last_bits() {
        for x in [1e-12, 0.3, 1.0, 2.0, 9.0, 12345.678, 1e20_f32] {
            assert!((sqrt(x) / x.sqrt() - 1.0).abs() < 3e-7, "{x}");
        }
        assert_eq!([sqrt(0.0), sqrt(-4.0), sqrt(f32::NAN)], [0.0; 3]);
    }

    #[test]
    fn floor_rounds_negative_numbers_down() {
        assert_eq!([floor(-1.5), floor(-2.0), floor(1.9), fract(-0.25)], [-2.0, -2.0, 1.0, 0.75]);
    }

    #[test]
    fn random_numbers_spread_evenly_along_a_stream_and_across_seeds() {
        let mut rng = Rng::new(0);
        let mut counts = [[0; 10]; 2];
        for seed in 0..10_000 {
            counts[0][rng.below(10) as usize] += 1;
            counts[1][(noise(seed) * 10.0) as usize] += 1;
        }
        assert!(counts.as_flattened().iter().all(|count| (880..1120).contains(count)), "{counts:?}");
    }
}

//! The shape being drawn: runs of points in view pixels, which a material then traces as often as it likes.

use crate::math::{PI, Rng, Vec2, max, min, sin, sqrt, vec2};
use crate::{Kit, Material};

const CAPACITY: usize = 2048;
/// A blob's outline turns by π/16 from point to point.
const BLOB_STEPS: u32 = 32;
const BLOB_LOBES: f32 = 3.0;

#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub at: Vec2,
    /// False at the start of a run.
    pub joined: bool,
}

#[repr(C)]
pub(crate) struct Outline {
    pub length: usize,
    pub seed: u32,
    /// The corners of the box around every point.
    pub low: Vec2,
    pub high: Vec2,
    /// Whether the shape is round, with `across` and `down` as the half axes of the ellipse that it fills.
    pub round: bool,
    pub across: Vec2,
    pub down: Vec2,
    points: [Point; CAPACITY],
}

impl Outline {
    pub const NEW: Self = Self {
        length: 0,
        seed: 0,
        low: Vec2::ZERO,
        high: Vec2::ZERO,
        round: false,
        across: Vec2::ZERO,
        down: Vec2::ZERO,
        points: [Point { at: Vec2::ZERO, joined: false }; CAPACITY],
    };

    #[inline(never)]
    pub fn clear(&mut self, seed: u32) {
        (self.length, self.seed, self.round) = (0, seed, false);
        (self.low, self.high) = (vec2(f32::MAX, f32::MAX), vec2(f32::MIN, f32::MIN));
    }

    /// Adds a point, or drops it if the outline is full.
    pub fn push(&mut self, at: Vec2, joined: bool) {
        if let Some(point) = self.points.get_mut(self.length) {
            *point = Point { at, joined: joined && self.length > 0 };
            self.length += 1;
            self.low = vec2(min(self.low.x, at.x), min(self.low.y, at.y));
            self.high = vec2(max(self.high.x, at.x), max(self.high.y, at.y));
        }
    }

    pub fn get(&self, index: usize) -> Point {
        self.points[index % CAPACITY]
    }

    /// Roughens long straight edges, as scissors leave them.
    pub fn roughen(&mut self) {
        let (count, mut rng) = (self.length, Rng::new(self.seed));
        for index in 0..count {
            let (from, to) = (self.get(index.saturating_sub(1)).at, self.get(index).at);
            let cuts = min((to - from).length() / 40.0, 40.0) as u32 + 1;
            for cut in 1..cuts {
                self.push(
                    from.lerp(to, cut as f32 / cuts as f32) + (to - from).unit().perp() * rng.range(-1.6, 1.6),
                    true,
                );
            }
            self.push(to, true);
        }
        self.drop_first(count);
    }

    /// Continues the run with a curve that leans towards `control`.
    pub fn bend(&mut self, control: Vec2, to: Vec2) {
        let from = self.get(self.length.wrapping_sub(1)).at;
        // This many pieces keep within about a third of a pixel of the curve.
        let pieces = min(sqrt((from + to - control * 2.0).length() * 0.75), 10.0) as u32 + 1;
        for piece in 0..pieces {
            let t = (piece + 1) as f32 / pieces as f32;
            self.push(from.lerp(control, t).lerp(control.lerp(to, t), t), true);
        }
    }

    /// Keeps only the points after the first `count`.
    pub fn drop_first(&mut self, count: usize) {
        let length = self.length;
        self.clear(self.seed);
        for index in count..length {
            let Point { at, joined } = self.get(index);
            self.push(at, joined);
        }
    }

    pub fn centre(&self) -> Vec2 {
        self.low.lerp(self.high, 0.5)
    }

    pub fn size(&self) -> Vec2 {
        self.high - self.low
    }
}

/// A seed as the formulas take it: small enough that its sines keep their precision.
pub(crate) fn phase_of(seed: u32) -> f32 {
    (seed % 1021) as f32
}

/// How far a blob's edge lies from its centre at an angle, where a true ellipse has 1.
pub(crate) fn blob_radius(angle: f32, seed: f32) -> f32 {
    1.0 + 0.035 * sin(BLOB_LOBES * angle + seed) + 0.016 * sin(7.0 * angle + 2.0 * seed)
}

/// The same for a loop of the pen, at one of its steps.
fn loop_radius(step: u32, seed: f32) -> f32 {
    1.03 - 0.002 * step as f32 + 0.025 * sin(step as f32 * (PI / 8.0) + seed)
}

impl Kit {
    /// Makes the outline a blob whose halves are pulled `reach` apart along `axis`, each way.
    pub(crate) fn outline_blob(&mut self, centre: Vec2, axis: Vec2, radii: Vec2, reach: f32, seed: u32) {
        self.outline.clear(seed);
        let (centre, across, down) = (self.to_view(centre), self.stage.scaled(axis), self.stage.scaled(axis.perp()));
        // A pen never closes a loop exactly: it runs on past the start, and a little inside it.
        let by_pen = self.material() == Material::Pen;
        let (first, last) = if by_pen { (seed % 8 * 4, BLOB_STEPS + 4) } else { (0, BLOB_STEPS) };
        // On a small blob the points between these would lie within a pixel of the outline anyway.
        let size = max(radii.x, radii.y) * self.zoom();
        let stride = if self.host.is_lavish() || size > 40.0 {
            1
        } else if size > 6.0 {
            2
        } else {
            4
        };
        let mut step = 0;
        while step <= last {
            let angle = (first + step) as f32 * (PI / 16.0);
            let radius = if by_pen { loop_radius(step, phase_of(seed)) } else { blob_radius(angle, phase_of(seed)) };
            let edge = Vec2::from_angle(angle) * radius;
            let pull = if (8..24).contains(&((first + step) % BLOB_STEPS)) { -reach } else { reach };
            self.outline.push(centre + across * (edge.x * radii.x + pull) + down * (edge.y * radii.y), true);
            step += stride;
        }
        // An ellipse only holds the ends of a capsule if it is longer than the capsule.
        self.outline.across = across * (radii.x + reach * 1.375);
        self.outline.down = down * radii.y;
        self.outline.round = true;
    }

    /// Whether any of the outline, with this much around it, is in view. A sprite may be larger than the view.
    pub(crate) fn outline_shows(&self, margin: f32) -> bool {
        let Outline { low, high, .. } = self.outline;
        let beyond = max(low.x - self.view().x, low.y - self.view().y);
        min(high.x, high.y) > -margin && (beyond < margin || self.host.is_lavish())
    }

    /// Makes the outline, moved down by `drop`, the canvas's path.
    pub(crate) fn trace(&mut self, drop: f32) {
        self.begin();
        // What is moved down is a faint shadow, mostly hidden, and a blob's needs only every other point.
        let stride = 1 + usize::from(drop > 0.0 && self.outline.round && self.outline.length < BLOB_STEPS as usize);
        let mut index = 0;
        while index < self.outline.length {
            let Point { at, joined } = self.outline.get(index);
            self.point(vec2(at.x, at.y + drop), joined);
            index += stride;
        }
    }
}

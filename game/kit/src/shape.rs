//! Shapes, and the ways in which a material can finish one.

use crate::math::{Rng, Vec2, clamp, vec2};
use crate::outline::Point;
use crate::{Color, Kit, Material};

/// A line longer than this many stitches is left unfinished.
const MOST_STITCHES: u32 = 1000;

/// An outline that is waiting to be drawn.
///
/// A shape's `seed` fixes its wobble: give each thing its own, and keep it from frame to frame.
///
/// ```
/// # use stickfight_kit::{Color, Kit, math::vec2};
/// fn draw_pond(kit: &mut Kit) {
///     kit.oval(vec2(300.0, 400.0), vec2(120.0, 40.0), 0.0, 7).solid(Color::ACCENT);
///     kit.oval(vec2(300.0, 400.0), vec2(110.0, 32.0), 0.0, 7).stitch(2.0, Color::STITCH);
/// }
/// ```
#[must_use = "a shape shows nothing until it is finished, with `solid` or `stroke` for example"]
pub struct Shape<'a> {
    kit: &'a mut Kit,
    /// Whether it is made of straight edges, which felt must roughen.
    straight: bool,
}

impl Kit {
    /// A wobbly ellipse, turned clockwise by `angle` radians.
    #[inline(always)]
    pub fn oval(&mut self, centre: Vec2, radii: Vec2, angle: f32, seed: u32) -> Shape<'_> {
        self.outline_blob(centre, Vec2::from_angle(angle), radii, 0.0, seed);
        Shape { kit: self, straight: false }
    }

    /// A sausage whose round ends are centred on `from` and `to`.
    pub fn capsule(&mut self, from: Vec2, to: Vec2, radius: f32, seed: u32) -> Shape<'_> {
        // The nudge gives a sausage of no length a direction.
        let along = to - from + vec2(0.01, 0.0);
        let length = along.length();
        self.outline_blob(from.lerp(to, 0.5), along / length, vec2(radius, radius), length / 2.0, seed);
        Shape { kit: self, straight: false }
    }

    /// Straight lines from point to point.
    #[inline(always)]
    pub fn path(&mut self, points: &[Vec2], seed: u32) -> Shape<'_> {
        self.outline_path(points, seed);
        Shape { kit: self, straight: true }
    }

    fn outline_path(&mut self, points: &[Vec2], seed: u32) {
        self.outline.clear(seed);
        for &point in points {
            self.outline.push(self.to_view(point), true);
        }
    }

    /// A [`path`](Self::path) that returns to its first point.
    #[inline(always)]
    pub fn polygon(&mut self, points: &[Vec2], seed: u32) -> Shape<'_> {
        let shape = self.path(points, seed);
        if !points.is_empty() {
            shape.kit.outline.push(shape.kit.outline.get(0).at, true);
        }
        shape
    }

    /// An upright rectangle.
    pub fn rect(&mut self, top_left: Vec2, size: Vec2, seed: u32) -> Shape<'_> {
        let far = top_left + size;
        self.polygon(&[top_left, vec2(far.x, top_left.y), far, vec2(top_left.x, far.y)], seed)
    }

    /// A smooth line from the first point to the last, which leans towards those between. Repeat a point for a corner.
    pub fn curve(&mut self, points: &[Vec2], seed: u32) -> Shape<'_> {
        self.outline.clear(seed);
        if let [first, between @ .., last] = points {
            self.outline.push(self.to_view(*first), true);
            for (index, &control) in between.iter().enumerate() {
                let to = between.get(index + 1).map_or(*last, |&next| control.lerp(next, 0.5));
                self.outline.bend(self.to_view(control), self.to_view(to));
            }
            if between.is_empty() {
                self.outline.push(self.to_view(*last), true);
            }
        }
        Shape { kit: self, straight: false }
    }
}

impl Shape<'_> {
    /// A thing with a body: outlined and hatched in pen, a thick piece of wool in felt.
    pub fn solid(self, color: Color) {
        let Self { kit, straight } = self;
        if straight && kit.material() == Material::Felt {
            kit.outline.roughen();
        }
        if kit.outline_shows(20.0) {
            match kit.material() {
                Material::Pen => kit.pen_solid(color),
                Material::Felt => kit.felt_solid(color),
            }
        }
    }

    /// A line: ballpoint gone over twice, or more often if it is wide; in felt, a strand of yarn.
    pub fn stroke(self, width: f32, color: Color) {
        let size = self.kit.outline.size();
        self.kit.stroke_outline(width * self.kit.zoom(), color, size.x + size.y);
    }

    /// A row of running stitches, or of pen dashes.
    pub fn stitch(self, width: f32, color: Color) {
        let kit = self.kit;
        let width = clamp(width * kit.zoom(), 0.5, 40.0);
        let outline = &mut kit.outline;
        // The stitches are added after the line that they follow, and then take its place.
        let (points, mut rng) = (outline.length, Rng::new(outline.seed));
        let (mut ahead, mut holes) = (width, 0);
        for index in 1..points {
            let (from, Point { at: to, .. }) = (outline.get(index - 1).at, outline.get(index));
            let length = (to - from).length();
            while ahead < length && holes < 2 * MOST_STITCHES {
                let stray = (to - from).perp() * (rng.range(-0.375, 0.375) * width / length);
                outline.push(from.lerp(to, ahead / length) + stray, holes % 2 == 1);
                ahead += width * rng.range(0.875, 1.125) * if holes % 2 == 0 { 3.5 } else { 3.0 };
                holes += 1;
            }
            ahead -= length;
        }
        outline.drop_first(points);
        kit.stroke_outline(width, color, 8.0);
    }

    /// A flat tint with no edge or texture, the same in both materials: for trails, glows and dimming.
    pub fn wash(self, color: Color) {
        self.kit.trace(0.0);
        self.kit.fill_path(color);
    }
}

impl Kit {
    /// Strokes the outline. `width` is in view pixels, as is `extent`, the size of the marks that it is made of.
    pub(crate) fn stroke_outline(&mut self, width: f32, color: Color, extent: f32) {
        if self.outline_shows(width + 4.0) {
            match self.material() {
                Material::Pen => self.pen_stroke(width, color, extent),
                Material::Felt => self.felt_stroke(width, color),
            }
        }
    }
}

//! Ballpoint on ruled paper.

use crate::canvas::Layer;
use crate::math::{Rng, Vec2, clamp, cos, fract, max, min, noise, sin, vec2};
use crate::outline::{Point, phase_of};
use crate::{Color, Kit, STEPS_PER_POSE};

const BOIL_OFFSETS: u32 = 8;
const JITTER_PIXELS: f32 = 1.5;
const PIECE_PIXELS: f32 = 20.0;
/// No line needs more pieces than this to cross the widest view.
const MOST_PIECES: f32 = 255.0;
/// How far the jitter's seed moves from piece to piece. This turns its sines by less than a radian, so a line drifts
/// as a hand does; a step of 1 would zigzag.
const SEED_PER_PIECE: f32 = 0.0085;
/// The mark that a ballpoint makes. A wider line is gone over side by side, and pressed harder.
const NIB_PIXELS: f32 = 2.0;
const HATCH_PIXELS: f32 = 5.0;

const GRAIN_TILE: f32 = 256.0;
const GRAIN_STRENGTH: f32 = 0.65;
const RULE_PITCH: f32 = 32.0;
const MARGIN_X: f32 = 80.0;

/// The hand's tremor for a seed, in one of the boil's drawings: an offset in pixels, and a factor for the width.
pub(crate) fn jitter(seed: f32, boil: u32) -> (Vec2, f32) {
    let s = sin(91.345 * seed + 43.123 * boil as f32);
    let c = cos(54.123 * seed + 67.456 * boil as f32);
    (vec2(s, c) * JITTER_PIXELS, 1.0 + 0.5 * s.abs())
}

impl Kit {
    /// Which of the eight drawings is showing.
    pub(crate) fn boil(&self) -> u32 {
        if self.reduced_motion() { 0 } else { self.steps() / STEPS_PER_POSE % BOIL_OFFSETS }
    }

    /// Adds the outline to the canvas's path, as a hand would follow it, `aside` pixels to its right.
    fn trace_by_hand(&mut self, mut seed: f32, tremor: f32, aside: f32) {
        let (boil, mut from) = (self.boil(), Vec2::ZERO);
        for index in 0..self.outline.length {
            let Point { at, joined } = self.outline.get(index);
            let along = if joined { at - from } else { self.outline.get(index + 1).at - at };
            let length = along.length();
            let side = along.perp() * (aside / max(length, 0.01));
            let pieces = if joined { min((length - 0.01) / PIECE_PIXELS, MOST_PIECES) as u32 + 1 } else { 1 };
            for left in (0..pieces).rev() {
                // An uneven pace keeps a long line from becoming a regular wave, and passes from running parallel.
                let pace = 1.0 + 0.6 * sin(seed * 37.0);
                seed += if joined { SEED_PER_PIECE * pace * length / (PIECE_PIXELS * pieces as f32) } else { 0.37 };
                let place = at - along * (left as f32 / pieces as f32);
                self.point(place + side * pace + jitter(seed, boil).0 * tremor, joined);
            }
            from = at;
        }
    }

    /// Strokes the path in ink that skips over the paper's grain.
    fn ink_path(&mut self, width: f32, color: Color) {
        // Each paint needs a texture of its own, which is not worth making for a line that is fading out.
        if color.is_unfaded() {
            self.texture_path(width, color);
        } else {
            self.stroke_path(width, color.alpha(0.75));
        }
    }

    pub(crate) fn pen_stroke(&mut self, width: f32, color: Color, extent: f32) {
        let seed = phase_of(self.outline.seed);
        let tremor = clamp(extent / 60.0, 0.15, 1.0);
        let passes = clamp(width / NIB_PIXELS + 1.3, 2.0, 4.0) as u32;
        let nib = max(min(width, NIB_PIXELS), width * 0.3);
        // Only neighbouring passes overlap and pool, so every other one can share a stroke.
        for (first, pressure) in [(0, 1.05), (1, 0.85)] {
            self.begin();
            for pass in (first..passes).step_by(2) {
                let aside = (pass as f32 / (passes - 1) as f32 - 0.5) * (width - nib) * 0.62;
                self.trace_by_hand(seed + pass as f32 * 0.31, tremor, aside);
            }
            self.ink_path(nib * 0.72 * pressure * jitter(seed + first as f32 * 0.31, self.boil()).1, color);
        }
        // A bead would be lost in a wider line.
        if color.is_unfaded() && extent > 16.0 && passes == 2 {
            self.pool_ink(seed, tremor, nib, color);
        }
    }

    /// Leaves a bead of ink where the pen came down, at the start of each run.
    fn pool_ink(&mut self, seed: f32, tremor: f32, nib: f32, color: Color) {
        self.begin();
        let offset = jitter(seed + 0.37, self.boil()).0 * (tremor * 0.5);
        for index in 0..self.outline.length {
            let Point { at, joined } = self.outline.get(index);
            if !joined && index % 3 == 0 {
                self.point(at + offset, false);
                self.point(at + offset + vec2(0.4, 0.6), true);
            }
        }
        self.stroke_path(nib * 1.3, color.alpha(0.6));
    }

    pub(crate) fn pen_solid(&mut self, color: Color) {
        let size = self.outline.size();
        self.pen_stroke(1.7, color, size.x + size.y);
        self.hatch(color);
    }

    /// Shades the inside of the outline with quick slanting strokes.
    fn hatch(&mut self, color: Color) {
        let (centre, size) = (self.outline.centre(), self.outline.size());
        let mut rng = Rng::new(self.outline.seed ^ self.boil() << 20);
        let reach = min(size.x + size.y, 4000.0) * 0.4;
        // A hand shades a large or faint thing more loosely.
        let pitch = clamp(reach * 0.16, 2.0, if color.is_unfaded() { HATCH_PIXELS } else { HATCH_PIXELS * 2.0 });
        self.begin();
        const FAR_AWAY: Vec2 = vec2(1e9, 0.0);
        let (mut offset, mut pen) = (-reach, FAR_AWAY);
        while offset < reach {
            offset += pitch * rng.range(0.55, 1.45);
            let normal = vec2(0.8, 0.6 + rng.range(-0.05, 0.05) * min(1.0, 30.0 / reach));
            // The line's crossings with the outline, in order along it, pair up into the stretches that lie inside.
            let (mut crossings, mut count) = ([Vec2::ZERO; 8], 0);
            let (level, mut from) =
                (centre.dot(normal) + offset, self.outline.get(self.outline.length.wrapping_sub(1)).at);
            let mut before = from.dot(normal) - level;
            for index in 0..self.outline.length {
                let to = self.outline.get(index).at;
                let after = to.dot(normal) - level;
                if (before < 0.0) != (after < 0.0) && count < crossings.len() {
                    let mut crossing = from.lerp(to, before / (before - after));
                    for earlier in crossings.iter_mut().take(count) {
                        if earlier.y > crossing.y {
                            core::mem::swap(earlier, &mut crossing);
                        }
                    }
                    crossings[count] = crossing;
                    count += 1;
                }
                (from, before) = (to, after);
            }
            // The pen runs on from one stretch to the next, there and back, unless the shape has parted in two.
            let mut ends = crossings.iter().take(count);
            while let (Some(&top), Some(&bottom)) = (ends.next(), ends.next()) {
                let length = (bottom.y - top.y) * 1.25;
                let slack = normal.perp() * min(pitch, length * 0.2);
                let (top, bottom) = (top + slack * rng.range(-0.2, 1.2), bottom - slack * rng.range(-0.2, 1.2));
                let runs_on = count == 2 && (top.x - pen.x).abs() < pitch * 5.0 + length;
                self.point(top, runs_on && rng.below(5) < 2);
                if length > 40.0 {
                    self.point(top.lerp(bottom, 0.4) - normal * min(length * 0.025, 3.0), true);
                }
                self.point(bottom, true);
                pen = if count == 2 { bottom } else { FAR_AWAY };
            }
        }
        self.ink_path(0.85, color);
    }

    pub(crate) fn pen_shadow(&mut self, foot: Vec2, radius: f32) {
        let scribble = [(-1.0, 0.06), (0.9, 0.08), (-0.7, 0.16), (0.55, 0.19), (-0.25, 0.27)];
        let width = 1.0 / self.zoom();
        self.path(&scribble.map(|(x, y)| foot + vec2(x, y) * radius), 3).stroke(width, Color::INK.alpha(0.4));
    }

    pub(crate) fn pen_ground(&mut self, left: f32, right: f32, y: f32) {
        let zoom = self.zoom();
        self.line(vec2(left, y), vec2(right, y), 2.6 / zoom, Color::INK, 1);
        self.begin();
        for mark in 0..min((right - left) / 7.0, 4000.0) as u32 {
            let mut rng = Rng::new(mark);
            let top = self.to_view(vec2(left + (mark as f32 + rng.unit() * 0.6) * 7.0, y + rng.range(0.5, 2.5)));
            // The marks come in bursts, as a wrist makes them.
            let length = zoom * (rng.range(3.0, 6.0) + 9.0 * noise(mark / 7) * fract(mark as f32 / -7.0));
            if top.x > 0.0 && top.x < self.view().x + 40.0 {
                self.point(top, false);
                self.point(top + vec2(-0.7, 0.8) * length + jitter(mark as f32, self.boil()).0 * 0.5, true);
            }
        }
        self.stroke_path(1.0, Color::INK.alpha(0.5));
    }

    pub(crate) fn pen_backdrop(&mut self, scroll: Vec2) {
        // The sheet is one tile larger than the view, and the rules repeat with the tile.
        self.copy(Layer::SHEET, vec2(fract(scroll.x / GRAIN_TILE), fract(scroll.y / GRAIN_TILE)) * -GRAIN_TILE);
        self.begin();
        self.point(vec2(MARGIN_X - scroll.x, 0.0), false);
        self.point(vec2(MARGIN_X - scroll.x, self.view().y), true);
        self.stroke_path(1.5, Color::MARGIN);
        if self.clock.lightning_left > 0 {
            self.everywhere();
            self.fill_path(Color::INK.alpha(0.3));
        }
    }

    pub(crate) fn pen_prepare(&mut self, new_tiles: bool) {
        if new_tiles {
            self.draw_ink_texture();
            self.draw_grain();
        }
        if !self.stage.sheet_ready {
            self.draw_page();
        }
    }

    /// Ink is thin in some places and thick in others, and misses the pits of the paper.
    fn draw_ink_texture(&mut self) {
        self.begin_texture();
        self.everywhere();
        self.fill_path(Color::WHITE.alpha(0.62));
        self.scatter(0.25, 12.0, 11.0, Color::WHITE.alpha(0.4));
        self.scatter(30.0, 1.0, self.hair(), Color::WHITE.alpha(0.5));
    }

    fn draw_grain(&mut self) {
        const PIT: Color = Color::SHADE.alpha(0.11 * GRAIN_STRENGTH);
        self.begin_tile(Layer::TILE, GRAIN_TILE, 8.0);
        self.scatter(9.0, 1.5, self.hair(), PIT);
        self.scatter(4.0, 2.0, self.hair(), const { Color::WHITE.alpha(0.12 * GRAIN_STRENGTH) });
        self.scatter(1.5, 7.0, self.hair(), PIT);
        self.scatter(0.012, 3.0, 0.6, const { Color::SHADE.alpha(0.25 * GRAIN_STRENGTH) });
    }

    fn draw_page(&mut self) {
        let size = self.view() + vec2(GRAIN_TILE, GRAIN_TILE);
        self.target(Layer::SHEET, size);
        self.everywhere();
        self.fill_path(self.mix(Color::PAPER, Color::PAPER, 0.0));
        self.repeat_tile(GRAIN_TILE);
        self.begin();
        let mut y = RULE_PITCH / 2.0;
        while y < size.y {
            self.point(vec2(0.0, y), false);
            self.point(vec2(size.x / 2.0, y + 0.4 * sin(0.1 * y)), true);
            self.point(vec2(size.x, y), true);
            y += RULE_PITCH;
        }
        self.stroke_path(1.1, Color::RULE);
        self.target_screen();
    }
}

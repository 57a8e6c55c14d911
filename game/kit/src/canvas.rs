//! The command buffer that the runtime plays on a 2-D canvas.
//!
//! Every operand is an integer, because JS boxes each float that it hands to the canvas, and that is garbage.

use crate::math::{Rng, TAU, Vec2, max, min, vec2};
use crate::{Color, Kit};

/// Coordinates count sixteenths of a device pixel.
pub(crate) const SUBPIXELS: f32 = 16.0;
/// The texture's side in device pixels. It is small because the runtime keeps a copy in each colour.
const TEXTURE_PIXELS: f32 = 128.0;
/// A copy's stretch counts in these parts of 1.
pub(crate) const STRETCH_STEPS: f32 = 256.0;
/// In device pixels. A browser fails to make a much larger canvas, and then throws when it is copied.
const LARGEST_LAYER: u32 = 8192;
const CAPACITY: usize = 8192;
/// The runtime keeps a gradient for each of this many soft spots, in the slots after the materials' own.
const SPOTS: usize = 1021;
const FIRST_SPOT_SLOT: i32 = 4;

/// The runtime's `Op` lists the same names in the same order, and a test holds the two together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub(crate) enum Op {
    /// Starts a new path.
    Begin,
    /// x, y.
    Move,
    /// x, y.
    Line,
    /// Paint.
    Fill,
    /// Paint, width, and the length of a dash and its gap, or 0. An inverted paint shows through the texture layer.
    Stroke,
    /// Slot, and whether it is radial: makes a gradient that runs from 0 to 1, downwards or outwards.
    Gradient,
    /// Slot, offset in percent, paint.
    Stop,
    /// The x and y axes of the next `Shade`, in device pixels, or of the next `Copy`, in `STRETCH_STEPS`.
    Axes,
    /// Slot, and the origin's x and y in device pixels: fills the path with a gradient.
    Shade,
    /// Blur and drop in device pixels: the shadow of what follows.
    Blur,
    /// Layer, width and height in device pixels: clears the layer and draws there. Layer 0 is the screen, and stays.
    Target,
    /// Layer, and x and y in device pixels.
    Copy,
    /// Layer: blends it over everything in `overlay`, at half strength.
    Overlay,
}

/// One of the canvases that the runtime keeps.
#[derive(Clone, Copy)]
pub(crate) struct Layer(pub i32);

impl Layer {
    pub const SCREEN: Self = Self(0);
    /// The mask that textured strokes show through.
    pub const TEXTURE: Self = Self(1);
    /// One repeat of the paper's grain or the felt's fibre.
    pub const TILE: Self = Self(2);
    /// The whole ruled page, or the whole fibre overlay.
    pub const SHEET: Self = Self(3);

    /// The game's still, and after it the sprites.
    pub fn kept(index: usize) -> Self {
        Self(4 + index as i32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Command {
    pub op: Op,
    pub operands: [i32; 4],
}

#[repr(C)]
pub(crate) struct Canvas {
    length: usize,
    tile_pitch: f32,
    tile_border: f32,
    fibres: Rng,
    /// The inverted paint of each soft spot, so that zero is none.
    spots: [i32; SPOTS],
    commands: [Command; CAPACITY],
}

impl Canvas {
    pub const NEW: Self = Self {
        length: 0,
        tile_pitch: 0.0,
        tile_border: 0.0,
        fibres: Rng::new(0),
        spots: [0; SPOTS],
        commands: [Command { op: Op::Begin, operands: [0; 4] }; CAPACITY],
    };
}

/// The nearest whole number to so many sixteenths.
fn nearest(sixteenths: f32) -> i32 {
    ((sixteenths as i32 >> 3) + 1) >> 1
}

impl Kit {
    pub(crate) fn emit(&mut self, op: Op, a: i32, b: i32, c: i32, d: i32) {
        // `Axes` must reach the runtime together with the command after it.
        if self.canvas.length >= CAPACITY - usize::from(op == Op::Axes) {
            self.flush();
        }
        self.canvas.commands[self.canvas.length % CAPACITY] = Command { op, operands: [a, b, c, d] };
        self.canvas.length += 1;
    }

    /// Has the runtime play the buffer, and empties it.
    pub(crate) fn flush(&mut self) {
        self.host.paint(&self.canvas.commands[..self.canvas.length.min(CAPACITY)]);
        self.canvas.length = 0;
    }

    /// A length in view pixels, as the buffer counts it.
    fn units(&self, length: f32) -> i32 {
        (length * self.stage.ratio * SUBPIXELS) as i32
    }

    /// A length in view pixels, in whole device pixels.
    pub(crate) fn pixels(&self, length: f32) -> i32 {
        nearest(length * self.stage.ratio * SUBPIXELS)
    }

    pub(crate) fn begin(&mut self) {
        self.emit(Op::Begin, 0, 0, 0, 0);
    }

    /// Adds a point to the path, joined to the one before or not.
    pub(crate) fn point(&mut self, at: Vec2, joined: bool) {
        self.emit(if joined { Op::Line } else { Op::Move }, self.units(at.x), self.units(at.y), 0, 0);
    }

    pub(crate) fn fill_path(&mut self, color: Color) {
        self.emit(Op::Fill, self.paint(color), 0, 0, 0);
    }

    pub(crate) fn stroke_path(&mut self, width: f32, color: Color) {
        self.dash_path(width, color, 0.0);
    }

    pub(crate) fn dash_path(&mut self, width: f32, color: Color, period: f32) {
        self.emit(Op::Stroke, self.paint(color), self.units(width), self.units(period), 0);
    }

    /// Strokes through the material's texture.
    pub(crate) fn texture_path(&mut self, width: f32, color: Color) {
        self.emit(Op::Stroke, !self.paint(color), self.units(width), 0, 0);
    }

    /// Strokes one line, as part of the last path if that was stroked alike.
    pub(crate) fn batch_line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        // A line only just wider than a device pixel looks no different at a pixel, and is drawn far faster.
        let (paint, width) = (self.paint(color), self.units(width));
        let width = if (17..23).contains(&width) { 16 } else { width };
        let last = self.canvas.length.wrapping_sub(1);
        if let Some(&Command { op: Op::Stroke, operands: [last_paint, last_width, 0, _] }) =
            self.canvas.commands.get(last)
            && (last_paint, last_width) == (paint, width)
        {
            self.canvas.length = last;
        } else {
            self.begin();
        }
        self.point(from, false);
        // Some browsers draw nothing for a line of no length.
        self.point(to + vec2(0.2, 0.0), true);
        self.emit(Op::Stroke, paint, width, 0, 0);
    }

    /// Makes the path an upright rectangle, between two opposite corners.
    pub(crate) fn quad(&mut self, low: Vec2, high: Vec2) {
        self.begin();
        self.point(low, false);
        self.point(vec2(high.x, low.y), true);
        self.point(high, true);
        self.point(vec2(low.x, high.y), true);
    }

    /// Makes the path cover any layer.
    pub(crate) fn everywhere(&mut self) {
        self.quad(Vec2::ZERO, self.view() + vec2(512.0, 512.0));
    }

    /// Defines a gradient from stops of an offset in percent and a colour.
    pub(crate) fn gradient(&mut self, slot: i32, radial: bool, stops: &[(i32, Color)]) {
        self.emit(Op::Gradient, slot, radial.into(), 0, 0);
        for &(offset, color) in stops {
            self.emit(Op::Stop, slot, offset, self.paint(color), 0);
        }
    }

    /// Fills the path with a gradient laid along two axes.
    pub(crate) fn shade_path(&mut self, slot: i32, origin: Vec2, across: Vec2, down: Vec2) {
        self.emit(Op::Axes, self.pixels(across.x), self.pixels(across.y), self.pixels(down.x), self.pixels(down.y));
        self.emit(Op::Shade, slot, self.pixels(origin.x), self.pixels(origin.y), 0);
    }

    /// An ellipse of colour that fades to nothing at its edge.
    pub(crate) fn soft_spot(&mut self, centre: Vec2, radii: Vec2, color: Color) {
        let paint = self.paint(color);
        let index = paint as usize % SPOTS;
        let slot = FIRST_SPOT_SLOT + index as i32;
        if core::mem::replace(&mut self.canvas.spots[index], !paint) != !paint {
            self.gradient(slot, true, &[(30, color), (75, color.alpha(0.25)), (100, color.alpha(0.0))]);
        }
        self.quad(centre - radii, centre + radii);
        self.shade_path(slot, centre, vec2(radii.x, 0.0), vec2(0.0, radii.y));
    }

    /// Clears a layer to a size in view pixels, and draws there from now on.
    pub(crate) fn target(&mut self, layer: Layer, size: Vec2) {
        let side = |length| (self.pixels(length) as u32).min(LARGEST_LAYER) as i32;
        self.emit(Op::Target, layer.0, side(size.x), side(size.y), 0);
    }

    pub(crate) fn target_screen(&mut self) {
        self.target(Layer::SCREEN, Vec2::ZERO);
    }

    /// Copies a layer to whole device pixels, which is both crisp and quick.
    pub(crate) fn copy(&mut self, layer: Layer, at: Vec2) {
        self.copy_along(layer, at, vec2(1.0, 0.0), vec2(0.0, 1.0));
    }

    /// Copies a layer so that a pixel's top edge becomes `across`, and its left edge `down`.
    pub(crate) fn copy_along(&mut self, layer: Layer, at: Vec2, across: Vec2, down: Vec2) {
        let steps = |factor: f32| nearest(factor * STRETCH_STEPS * SUBPIXELS);
        self.emit(Op::Axes, steps(across.x), steps(across.y), steps(down.x), steps(down.y));
        self.emit(Op::Copy, layer.0, self.pixels(at.x), self.pixels(at.y), 0);
    }

    /// The width of one fibre. It is under a device pixel, which browsers draw many times faster than anything wider.
    pub(crate) fn hair(&self) -> f32 {
        0.1875 + 0.375 / max(self.stage.ratio, 1.0)
    }

    /// Adds a short curly fibre to the path.
    pub(crate) fn fibre(&mut self, mut at: Vec2, length: f32, rng: &mut Rng) {
        let (mut heading, curl) = (rng.unit() * TAU, rng.range(-0.875, 0.875));
        // Most fibres are too short to show a bend, and there are tens of thousands before the first frame.
        let pieces = min(length * 0.25, 3.0) as u32 + 1;
        self.point(at, false);
        for _ in 0..pieces {
            at += Vec2::from_angle(heading) * (length / pieces as f32);
            heading += curl;
            self.point(at, true);
        }
    }

    /// Clears a layer to be a tile that repeats every `pitch` pixels. A border catches the fibres that stray over the
    /// edge, except on the texture, which the runtime repeats as it is.
    pub(crate) fn begin_tile(&mut self, layer: Layer, pitch: f32, border: f32) {
        (self.canvas.tile_pitch, self.canvas.tile_border) = (pitch, border);
        self.target(layer, vec2(pitch + 2.0 * border, pitch + 2.0 * border));
    }

    pub(crate) fn begin_texture(&mut self) {
        self.begin_tile(Layer::TEXTURE, TEXTURE_PIXELS / max(self.stage.ratio, 1.0), 0.0);
    }

    /// Strews fibres evenly over the tile, `density` of them to 100 square pixels.
    pub(crate) fn scatter(&mut self, density: f32, length: f32, width: f32, color: Color) {
        let Canvas { tile_pitch: side, tile_border: border, mut fibres, .. } = self.canvas;
        self.begin();
        for _ in 0..(side * side * density * 0.01) as u32 {
            let at = vec2(fibres.unit() * side + border, fibres.unit() * side + border);
            self.fibre(at, length, &mut fibres);
        }
        self.canvas.fibres = fibres;
        self.stroke_path(width, color);
    }

    /// Repeats the tile every `pitch` pixels over the view and one repeat more. What a tile holds beyond its pitch
    /// overlaps its neighbours, so there are no seams.
    pub(crate) fn repeat_tile(&mut self, pitch: f32) {
        let count = |length: f32| (length / pitch) as u32 + 3;
        for row in 0..count(self.view().y) {
            for column in 0..count(self.view().x) {
                self.copy(Layer::TILE, vec2(column as f32 - 1.0, row as f32 - 1.0) * pitch);
            }
        }
    }
}

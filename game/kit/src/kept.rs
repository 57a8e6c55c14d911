//! Pictures that are drawn once and then copied: the still, and sprites.

use crate::canvas::Layer;
use crate::math::{Vec2, vec2};
use crate::{Kit, Material};

pub(crate) const SPRITES: usize = 255;
/// The drawings that a [pointing sprite](Kit::pointing_sprite) keeps, and so the slots that it takes.
pub const POINTING_SLOTS: u8 = 8;

/// For the still and each sprite, the call that last drew it, and the name of the function that it was given.
#[cfg(debug_assertions)]
pub(crate) type Authors = [Option<(&'static core::panic::Location<'static>, &'static str)>; SPRITES + 1];

impl Kit {
    /// Scenery that never moves. `draw` runs only when `key` or the view has changed, and other frames get a copy, so
    /// it may be as rich as you like; felt casts softer shadows in it. A game has one such layer.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn still(&mut self, key: u32, draw: impl FnOnce(&mut Self)) {
        #[cfg(debug_assertions)]
        self.check_kept(0, key, &draw);
        if self.begin_kept(0, key, self.view()) {
            draw(self);
            self.end_kept();
        }
        self.copy(Layer::kept(0), Vec2::ZERO);
    }

    /// A [`still`](Self::still) that can move: a thing that reaches at most `reach` from `middle`. That is one
    /// number for a square, or a half width and a half height.
    ///
    /// Each sprite needs a `slot` of its own, from 0 to 254, and may be drawn many times in a frame. It is redrawn when
    /// its `key` or the zoom changes, but not for a [`stretch`](Self::stretch): under a camera that zooms, place it at
    /// a fixed zoom and stretch it to size. Sprites and the still do not nest.
    ///
    /// A [`Sprite`](crate::Sprite) needs no number, and nests.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn sprite(&mut self, slot: u8, key: u32, middle: Vec2, reach: impl Into<Vec2>, draw: impl FnOnce(&mut Self)) {
        #[cfg(debug_assertions)]
        self.check_kept(layer_of(slot), self.zoomed(key), &draw);
        if self.begin_sprite(slot, key, middle, reach.into()) {
            draw(self);
            self.end_kept();
        }
        self.show_sprite(vec2(1.0, 0.0), vec2(0.0, 1.0));
    }

    /// A [`sprite`](Self::sprite) that points from (0, 0) to `to`: a limb or a sword.
    ///
    /// `draw` is given a unit vector. It draws the thing pointing that way, `length` long and within `margin` of that
    /// line, and each copy is turned and stretched to fit. It takes [`POINTING_SLOTS`] slots from `slot` on. Felt
    /// keeps a drawing for each of that many headings, so that the light stays above, and pen one for each of the boil.
    ///
    /// ```
    /// # use stickfight_kit::{Color, Kit, math::Vec2};
    /// fn draw_clock_hand(kit: &mut Kit, angle: f32) {
    ///     kit.pointing_sprite(0, 0, 40.0, 10.0, Vec2::from_angle(angle) * 40.0, |kit, way| {
    ///         kit.limb(Vec2::ZERO, way * 40.0, 4.0, Color::INK, 1);
    ///     });
    /// }
    /// ```
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn pointing_sprite(
        &mut self,
        slot: u8,
        key: u32,
        length: f32,
        margin: f32,
        to: Vec2,
        draw: impl FnOnce(&mut Self, Vec2),
    ) {
        let (drawing, way) = self.heading(to);
        #[cfg(debug_assertions)]
        self.check_kept(layer_of(slot.wrapping_add(drawing)), self.zoomed(key), &draw);
        if self.begin_pointing(slot.wrapping_add(drawing), key, way * (length * 0.5), margin) {
            draw(self, way);
            self.end_kept();
        }
        self.show_pointing(way, to, length);
    }

    /// Which of a pointing sprite's drawings to show, and the way that it is drawn.
    fn heading(&self, to: Vec2) -> (u8, Vec2) {
        let (mut drawing, mut way) = (self.boil() as u8, vec2(1.0, 0.0));
        if self.material() == Material::Felt {
            // The nearest heading is a neighbour in a grid of nine, whose last cell takes the number of the middle.
            const TAN_HALF_STEP: f32 = 0.414;
            let cell = |a: f32, b: f32| if a.abs() < b.abs() * TAN_HALF_STEP { 1 } else { 2 * u8::from(a > 0.0) };
            let (column, row) = (cell(to.x, to.y), cell(to.y, to.x));
            drawing = if column + row == 4 { 4 } else { row * 3 + column };
            way = vec2(f32::from(column) - 1.0, f32::from(row) - 1.0).unit();
        }
        (drawing, way)
    }

    fn begin_pointing(&mut self, slot: u8, key: u32, middle: Vec2, margin: f32) -> bool {
        self.begin_sprite(slot, key, middle, vec2(middle.x.abs() + margin, middle.y.abs() + margin))
    }

    fn show_pointing(&mut self, way: Vec2, to: Vec2, length: f32) {
        let (along, aside) = (to * (1.0 / length), to.unit().perp());
        self.show_sprite(along * way.x - aside * way.y, along * way.y + aside * way.x);
    }

    fn begin_sprite(&mut self, slot: u8, key: u32, middle: Vec2, reach: Vec2) -> bool {
        let (index, corner, zoom) = (layer_of(slot), middle - reach, self.zoom());
        self.stage.sprite = (index, corner, self.stage.placing);
        self.place(corner * -zoom, zoom);
        self.begin_kept(index, self.zoomed(key), reach * (2.0 * zoom))
    }

    /// A key that also changes with the zoom.
    #[inline(always)]
    fn zoomed(&self, key: u32) -> u32 {
        key ^ self.zoom().to_bits().rotate_left(16)
    }

    /// Tells of a layer that is begun inside another, or that is about to show what some other call drew.
    #[cfg(debug_assertions)]
    #[track_caller]
    fn check_kept<Drawing>(&mut self, index: usize, key: u32, _: &Drawing) {
        if self.host.is_lavish() {
            crate::debug::mistake(format_args!(
                "`still` and `sprite` do not nest, so the rest of the outer picture is lost: a `Sprite` named in \
                 `game!` may go inside either"
            ));
        }
        let (here, name) = (core::panic::Location::caller(), core::any::type_name::<Drawing>());
        // Two calls may share a named function. The name of a closure or a pointer does not say what it draws.
        let is_named_function = size_of::<Drawing>() == 0 && !name.contains("{{closure}}");
        if self.stage.kept[index] != mark(key) {
            self.authors[index] = Some((here, name));
        } else if let Some((author, drawing)) = self.authors[index]
            && (drawing != name || (author != here && !is_named_function))
        {
            let (file, line) = (author.file(), author.line());
            crate::debug::mistake(format_args!(
                "this shows the drawing from {file}:{line}, which has the same slot and key: name a sprite for each in \
                 `game!`, or draw both through one function"
            ));
        }
    }

    /// Copies the latest sprite, with its units rightwards and downwards turned into these.
    #[inline(never)]
    fn show_sprite(&mut self, across: Vec2, down: Vec2) {
        let (index, corner, placing) = self.stage.sprite;
        self.stage.placing = placing;
        let (at, shrink) = (self.to_view(across * corner.x + down * corner.y), 1.0 / placing.zoom);
        self.copy_along(Layer::kept(index), at, self.stage.scaled(across * shrink), self.stage.scaled(down * shrink));
    }

    /// Starts drawing to a kept layer, unless it already holds the picture for this key.
    fn begin_kept(&mut self, index: usize, key: u32, size: Vec2) -> bool {
        let mark = mark(key);
        let stale = core::mem::replace(&mut self.stage.kept[index % (SPRITES + 1)], mark) != mark;
        if stale {
            self.host.set_lavish(true);
            self.target(Layer::kept(index), size);
        }
        stale
    }

    fn end_kept(&mut self) {
        self.host.set_lavish(false);
        self.target_screen();
    }
}

/// The still is layer 0.
fn layer_of(slot: u8) -> usize {
    usize::from(slot) % SPRITES + 1
}

/// What a layer remembers of its key. It is never 0, which stands for an empty layer.
fn mark(key: u32) -> u32 {
    !key | 1 << 31
}

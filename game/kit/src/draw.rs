//! The view, the camera, and the things that every game draws.

use crate::canvas::Layer;
use crate::math::{Vec2, max, min, vec2};
use crate::{Color, Kit, Material, host};

const SPRITES: usize = 255;
/// The drawings that a [pointing sprite](Kit::pointing_sprite) keeps, and so the slots that it takes.
pub const POINTING_SLOTS: u8 = 8;

/// How the game's units map to view pixels.
#[derive(Clone, Copy)]
struct Placing {
    origin: Vec2,
    /// The zoom, with any stretch.
    scale: Vec2,
    zoom: f32,
}

const NOWHERE: Placing = Placing { origin: Vec2::ZERO, scale: Vec2::ZERO, zoom: 0.0 };

/// Where and how drawing happens.
#[repr(C)]
pub(crate) struct Stage {
    /// Device pixels to a view pixel.
    pub ratio: f32,
    view: Vec2,
    placing: Placing,
    /// The sprite that is being drawn: its layer, its corner, and where it will go.
    sprite: (usize, Vec2, Placing),
    pub flags: u32,
    pub felt: bool,
    /// Whether drawing goes to the still or a sprite, where time is no object.
    pub lavish: bool,
    /// What the cached layers were last drawn for.
    tile_ratio: f32,
    pub sheet_ready: bool,
    /// For the still and each sprite, a number made from its key and zoom, or 0.
    kept: [u32; SPRITES + 1],
}

impl Stage {
    pub const NEW: Self = Self {
        ratio: 0.0,
        view: Vec2::ZERO,
        placing: NOWHERE,
        sprite: (0, Vec2::ZERO, NOWHERE),
        flags: 0,
        felt: false,
        lavish: false,
        tile_ratio: 0.0,
        sheet_ready: false,
        kept: [0; _],
    };

    /// A direction in the game's units, in view pixels.
    pub fn scaled(&self, direction: Vec2) -> Vec2 {
        vec2(direction.x * self.placing.scale.x, direction.y * self.placing.scale.y)
    }
}

impl Kit {
    /// The material that the palette chose.
    #[inline(always)]
    pub fn material(&self) -> Material {
        let carried = host::carried_materials();
        if carried == 2 || (carried == 3 && self.stage.felt) { Material::Felt } else { Material::Pen }
    }

    /// The view's width and height.
    ///
    /// View pixels are CSS pixels, except that the shorter side is always from 320 to 1080 of them: a thumbnail or a
    /// 4K screen gets a scaled picture.
    pub fn view(&self) -> Vec2 {
        self.stage.view
    }

    /// Draws in view pixels, as at the start of each frame.
    pub fn screen(&mut self) {
        self.place(Vec2::ZERO, 1.0);
    }

    /// Draws with the game's point `centre` in the middle of the view, and each of its units `zoom` pixels long.
    pub fn camera(&mut self, centre: Vec2, zoom: f32) {
        self.place(self.view() * 0.5 - centre * zoom, zoom);
    }

    /// Draws with (0, 0) at the view pixel `origin`, and each unit `zoom` pixels long.
    #[inline(never)]
    pub fn place(&mut self, origin: Vec2, zoom: f32) {
        self.stage.placing = Placing { origin, scale: vec2(zoom, zoom), zoom };
    }

    /// Squashes what follows about (0, 0), until the next placing. An x of -1 mirrors it, and the light stays above.
    #[inline(never)]
    pub fn stretch(&mut self, by: Vec2) {
        self.stage.placing.scale = self.stage.scaled(by);
    }

    /// The view pixel where a point would be drawn.
    #[inline(always)]
    pub fn to_view(&self, point: Vec2) -> Vec2 {
        self.stage.placing.origin + self.stage.scaled(point)
    }

    /// Covers the view with the ruled page, moved left and up by `scroll` pixels, or with plain felt. Draw it first.
    pub fn backdrop(&mut self, scroll: Vec2) {
        match self.material() {
            Material::Pen => self.pen_backdrop(scroll),
            Material::Felt => self.felt_backdrop(),
        }
    }

    /// Scenery that never moves. `draw` runs only when `key` or the view has changed, and other frames get a copy, so
    /// it may be as rich as you like; felt casts softer shadows in it. A game has one such layer.
    pub fn still(&mut self, key: u32, draw: impl FnOnce(&mut Self)) {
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
    pub fn sprite(&mut self, slot: u8, key: u32, middle: Vec2, reach: impl Into<Vec2>, draw: impl FnOnce(&mut Self)) {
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
    pub fn pointing_sprite(
        &mut self,
        slot: u8,
        key: u32,
        length: f32,
        margin: f32,
        to: Vec2,
        draw: impl FnOnce(&mut Self, Vec2),
    ) {
        let (mut drawing, mut way) = (self.boil() as u8, vec2(1.0, 0.0));
        if self.material() == Material::Felt {
            // The nearest heading is a neighbour in a grid of nine, whose last cell takes the number of the middle.
            const TAN_HALF_STEP: f32 = 0.414;
            let cell = |a: f32, b: f32| if a.abs() < b.abs() * TAN_HALF_STEP { 1 } else { 2 * u8::from(a > 0.0) };
            let (column, row) = (cell(to.x, to.y), cell(to.y, to.x));
            drawing = if column + row == 4 { 4 } else { row * 3 + column };
            way = vec2(f32::from(column) - 1.0, f32::from(row) - 1.0).unit();
        }
        let middle = way * (length * 0.5);
        let reach = vec2(middle.x.abs() + margin, middle.y.abs() + margin);
        if self.begin_sprite(slot.wrapping_add(drawing), key, middle, reach) {
            draw(self, way);
            self.end_kept();
        }
        let (along, aside) = (to * (1.0 / length), to.unit().perp());
        self.show_sprite(along * way.x - aside * way.y, along * way.y + aside * way.x);
    }

    fn begin_sprite(&mut self, slot: u8, key: u32, middle: Vec2, reach: Vec2) -> bool {
        let (index, corner, zoom) = (usize::from(slot) % SPRITES + 1, middle - reach, self.zoom());
        self.stage.sprite = (index, corner, self.stage.placing);
        self.place(corner * -zoom, zoom);
        self.begin_kept(index, key ^ zoom.to_bits().rotate_left(16), reach * (2.0 * zoom))
    }

    /// Copies the latest sprite, with its units rightwards and downwards turned into these.
    #[inline(never)]
    fn show_sprite(&mut self, across: Vec2, down: Vec2) {
        let (index, corner, placing) = self.stage.sprite;
        self.stage.placing = placing;
        let (at, shrink) = (self.to_view(across * corner.x + down * corner.y), 1.0 / placing.zoom);
        self.copy_along(Layer::kept(index), at, self.stage.scaled(across * shrink), self.stage.scaled(down * shrink));
    }

    /// What widths are multiplied by.
    pub(crate) fn zoom(&self) -> f32 {
        self.stage.placing.zoom
    }

    /// Starts drawing to a kept layer, unless it already holds the picture for this key.
    fn begin_kept(&mut self, index: usize, key: u32, size: Vec2) -> bool {
        let mark = !key | 1 << 31;
        let stale = core::mem::replace(&mut self.stage.kept[index % (SPRITES + 1)], mark) != mark;
        if stale {
            self.stage.lavish = true;
            self.target(Layer::kept(index), size);
        }
        stale
    }

    fn end_kept(&mut self) {
        self.stage.lavish = false;
        self.target_screen();
    }

    /// The ground, from the height `y` down, between `left` and `right`: a hatched line, or a stitched slab of felt.
    pub fn ground(&mut self, left: f32, right: f32, y: f32) {
        match self.material() {
            Material::Pen => self.pen_ground(left, right, y),
            Material::Felt => self.felt_ground(left, right, y),
        }
    }

    /// An upright [`oval`](Self::oval), made [`solid`](crate::Shape::solid).
    pub fn blob(&mut self, centre: Vec2, radii: Vec2, color: Color, seed: u32) {
        self.oval(centre, radii, 0.0, seed).solid(color);
    }

    /// A straight [`stroke`](crate::Shape::stroke).
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color, seed: u32) {
        self.path(&[from, to], seed).stroke(width, color);
    }

    /// An arm or a leg: a stuffed sausage of this radius in felt, and in pen a stick half as wide as the radius.
    pub fn limb(&mut self, from: Vec2, to: Vec2, radius: f32, color: Color, seed: u32) {
        match self.material() {
            Material::Pen => self.line(from, to, radius * 0.5, color, seed),
            Material::Felt => self.capsule(from, to, radius, seed).solid(color),
        }
    }

    /// The shadow under something that stands at `foot` and reaches `radius` to each side.
    pub fn shadow(&mut self, foot: Vec2, radius: f32) {
        match self.material() {
            Material::Pen => self.pen_shadow(foot, radius),
            Material::Felt => self.felt_shadow(foot, radius),
        }
    }

    /// A soft-edged spot of colour: a blush, a glow or a puff of fluff.
    pub fn glow(&mut self, centre: Vec2, radii: Vec2, color: Color) {
        let (centre, radii) = (self.to_view(centre), self.stage.scaled(radii));
        self.soft_spot(centre, vec2(radii.x, 0.0), vec2(0.0, radii.y), color);
    }

    /// A plain mark with round ends, or a dot if they meet: a drop of ink, rain, a fibre.
    ///
    /// Specks of one width and colour that follow each other are drawn in a single stroke, so hundreds are cheap.
    pub fn speck(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let (from, to, width) = (self.to_view(from), self.to_view(to), width * self.zoom());
        if max(from.x, to.x) > -width && (min(from.x, to.x) < self.view().x + width || self.stage.lavish) {
            self.batch_line(from, to, width, color);
        }
    }

    pub(crate) fn set_view(&mut self, view: Vec2, ratio: f32) {
        let stage = &mut self.stage;
        if stage.view != view || stage.ratio != ratio {
            (stage.view, stage.ratio, stage.sheet_ready, stage.kept) = (view, ratio, false, [0; _]);
        }
    }

    /// Brings the material's cached layers up to date.
    pub(crate) fn begin_picture(&mut self) {
        self.screen();
        let new_tiles = self.stage.tile_ratio != self.stage.ratio;
        self.stage.tile_ratio = self.stage.ratio;
        match self.material() {
            Material::Pen => self.pen_prepare(new_tiles),
            Material::Felt => self.felt_prepare(new_tiles),
        }
        self.stage.sheet_ready = true;
    }

    pub(crate) fn lay_flash(&mut self) {
        if self.clock.flash_left > 0 {
            self.everywhere();
            self.fill_path(Color::WHITE.alpha(0.75));
        }
    }

    pub(crate) fn finish_picture(&mut self) {
        if self.material() == Material::Felt {
            self.felt_finish();
        }
        self.flush();
    }
}

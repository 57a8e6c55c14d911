//! The view, the camera, and the things that every game draws.

use crate::kept::SPRITES;
use crate::math::{Vec2, max, min, vec2};
use crate::{Align, Color, Kit, Material, host};

/// How the game's units map to view pixels.
#[derive(Clone, Copy)]
pub(crate) struct Placing {
    origin: Vec2,
    /// The zoom, with any stretch.
    scale: Vec2,
    pub zoom: f32,
}

const NOWHERE: Placing = Placing { origin: Vec2::ZERO, scale: Vec2::ZERO, zoom: 0.0 };

/// Where and how drawing happens.
#[repr(C)]
pub(crate) struct Stage {
    /// Device pixels to a view pixel.
    pub ratio: f32,
    view: Vec2,
    pub placing: Placing,
    /// The sprite that is being drawn: its layer, its corner, and where it will go.
    pub sprite: (usize, Vec2, Placing),
    /// Whether the page had lost the focus in the last frame.
    pub away: bool,
    pub felt: bool,
    /// What the cached layers were last drawn for.
    tile_ratio: f32,
    pub sheet_ready: bool,
    /// For the still and each sprite, a number made from its key and zoom, or 0.
    pub kept: [u32; SPRITES + 1],
}

impl Stage {
    pub const NEW: Self = Self {
        ratio: 0.0,
        view: Vec2::ZERO,
        placing: NOWHERE,
        sprite: (0, Vec2::ZERO, NOWHERE),
        away: false,
        felt: false,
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

    /// The game's point at a view pixel, such as a pointer's: the reverse of [`to_view`](Self::to_view).
    ///
    /// It goes by the latest placing, so in a step, first set the camera that the picture uses.
    ///
    /// ```
    /// # use stickfight_kit::{Kit, math::{Vec2, vec2}};
    /// fn tapped_spot(kit: &mut Kit) -> Option<Vec2> {
    ///     kit.camera(vec2(0.0, -100.0), 2.0);
    ///     kit.tap().map(|at| kit.to_world(at))
    /// }
    /// ```
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn to_world(&self, pixel: Vec2) -> Vec2 {
        let Placing { origin, scale, zoom } = self.stage.placing;
        if cfg!(debug_assertions) && zoom == 0.0 {
            crate::debug::mistake(format_args!("`to_world` has no camera to go by: call `camera` or `place` first"));
        }
        vec2((pixel.x - origin.x) / scale.x, (pixel.y - origin.y) / scale.y)
    }

    /// Covers the view with the ruled page, moved left and up by `scroll` pixels, or with plain felt. Draw it first.
    pub fn backdrop(&mut self, scroll: Vec2) {
        match self.material() {
            Material::Pen => self.pen_backdrop(scroll),
            Material::Felt => self.felt_backdrop(),
        }
    }

    /// What widths are multiplied by.
    pub(crate) fn zoom(&self) -> f32 {
        self.stage.placing.zoom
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
        self.soft_spot(self.to_view(centre), self.stage.scaled(radii), color);
    }

    /// A plain mark with round ends, or a dot if they meet: a drop of ink, rain, a fibre.
    ///
    /// Specks of one width and colour that follow each other are drawn in a single stroke, so hundreds are cheap.
    pub fn speck(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let (from, to, width) = (self.to_view(from), self.to_view(to), width * self.zoom());
        if max(from.x, to.x) > -width && (min(from.x, to.x) < self.view().x + width || self.host.is_lavish()) {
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

    /// Felt's fibres are slow to make, and faded thread needs none of them.
    pub(crate) fn draw_opening(&mut self, words: &str) {
        if self.material() == Material::Pen {
            self.begin_picture();
        }
        let view = self.view();
        self.screen();
        self.backdrop(Vec2::ZERO);
        self.text(words, view * 0.5, min(view.x, view.y) * 0.1, Color::INK.alpha(0.9), Align::Center);
        self.flush();
    }

    pub(crate) fn lay_flash(&mut self) {
        if crate::clock::flashing(self.clock.flash_left) > 0 {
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

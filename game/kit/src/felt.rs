//! Stuffed and stitched wool.

use crate::canvas::{Layer, Op};
use crate::host::Feature;
use crate::math::{Rng, Vec2, min, noise, vec2};
use crate::{Color, Kit};

const FIBRE_TILE: f32 = 200.0;
const CONTACT_SHADOW: Color = Color::BLACK.alpha(0.11);

/// The slots of the gradients.
const THICKNESS: i32 = 0;
const ROUNDNESS: i32 = 1;
const VIGNETTE: i32 = 2;

impl Kit {
    pub(crate) fn felt_solid(&mut self, color: Color) {
        let (centre, size, round) = (self.outline.centre(), self.outline.size(), self.outline.round);
        if !round {
            (self.outline.across, self.outline.down) = (vec2(size.x * 0.625, 0.0), vec2(0.0, size.y * 0.625));
        }
        let (across, down) = (self.outline.across, self.outline.down);
        let girth = min(across.length(), down.length());
        // How far the piece stands off what is behind it.
        let lift = min(girth * 0.2 + 0.5, 6.0);
        if !color.is_unfaded() || girth < 2.5 {
            self.trace(0.0);
            return self.fill_path(color);
        }

        let lavish = self.host.is_lavish();
        if lavish {
            self.host.uses(Feature::Blur);
            self.emit(Op::Blur, self.pixels(lift * 2.25), self.pixels(lift * 0.75), 0, 0);
        } else if girth > 6.0 {
            // Blurring is too slow for every frame.
            self.trace(lift * 0.75);
            self.fill_path(const { Color::BLACK.alpha(0.2) });
        }
        self.trace(0.0);
        self.fill_path(color);
        if lavish {
            self.emit(Op::Blur, 0, 0, 0, 0);
        }
        self.shade_path(THICKNESS, vec2(0.0, self.outline.low.y), vec2(size.y, 0.0), vec2(0.0, size.y));
        // Stray fibres hide the clean edge that the fill has left. They lie half in its shadow.
        let fuzz = self.mix(color, Color::SHADE, 0.125);
        self.texture_path(lift * 0.5 + 2.0, fuzz);
        // A large cut piece lies flat, and a small live one is not worth another fill.
        let stuffed = if lavish { round || girth < 96.0 } else { round && girth > 9.0 };
        if stuffed {
            self.shade_path(ROUNDNESS, centre - vec2(0.0, girth * 0.25), across * 1.25, down * 1.25);
        }
        if lavish {
            self.fray(lift + 2.0, fuzz);
        }
    }

    /// Pulls single hairs out of the outline.
    fn fray(&mut self, length: f32, color: Color) {
        let mut rng = Rng::new(self.outline.seed);
        self.begin();
        for index in 1..self.outline.length {
            let (from, to) = (self.outline.get(index - 1).at, self.outline.get(index).at);
            for _ in 0..(min((to - from).length(), 100.0) * 0.625 + rng.unit()) as u32 {
                // Most are short, and a few stand well out.
                let (at, reach) = (from.lerp(to, rng.unit()), length / rng.range(0.625, 3.25));
                self.fibre(at, reach, &mut rng);
            }
        }
        self.stroke_path(self.hair(), color.alpha(0.5));
    }

    pub(crate) fn felt_stroke(&mut self, width: f32, color: Color) {
        if color.is_unfaded() {
            self.trace(width * 0.25 + 0.5);
            self.stroke_path(width * 1.25 + 0.5, const { Color::BLACK.alpha(0.2) });
        }
        self.trace(0.0);
        self.stroke_path(width, color);
        if color.is_unfaded() && width > 3.0 {
            // The twist of the yarn catches the light at even steps.
            self.texture_path(width + 2.0, color);
            self.dash_path(width * 0.625, const { Color::WHITE.alpha(0.18) }, width * 1.5);
        }
    }

    pub(crate) fn felt_shadow(&mut self, foot: Vec2, radius: f32) {
        // The outer ellipse is a penumbra, without which the shadow looks cut from paper.
        self.glow(foot, vec2(radius * 1.5, radius * 0.4375), Color::BLACK.alpha(0.22));
        self.oval(foot, vec2(radius * 0.875, radius * 0.2), 0.0, 0).wash(CONTACT_SHADOW);
    }

    pub(crate) fn felt_ground(&mut self, left: f32, right: f32, y: f32) {
        const CUTS: u32 = 48;
        let floor = self.view().y + 20.0;
        let edge = |cut: u32| vec2(left + (right - left) * cut as f32 / CUTS as f32, y - 1.0 - 2.5 * noise(cut));
        self.outline.clear(1);
        for cut in 0..CUTS + 1 {
            self.outline.push(self.to_view(edge(cut)), true);
        }
        for x in [right, left] {
            self.outline.push(vec2(self.to_view(vec2(x, y)).x, floor), true);
        }
        self.felt_solid(self.mix(Color::GROUND, Color::GROUND, 0.0));
        self.path(&[vec2(left, y + 6.0), vec2(right, y + 6.0)], 1).stitch(1.6, Color::STITCH);
    }

    pub(crate) fn felt_backdrop(&mut self) {
        self.everywhere();
        self.fill_path(self.mix(
            Color::PAPER,
            Color::WHITE,
            f32::from(crate::clock::flashing(self.clock.lightning_left)) * 0.0625,
        ));
    }

    pub(crate) fn felt_finish(&mut self) {
        self.host.uses(Feature::Overlay);
        self.emit(Op::Overlay, Layer::SHEET.0, 0, 0, 0);
    }

    pub(crate) fn felt_prepare(&mut self, new_tiles: bool) {
        if new_tiles {
            const CLEAR: Color = Color::SHADE.alpha(0.0);
            const LIT: Color = Color::WHITE.alpha(0.22);
            const UNLIT: Color = Color::WHITE.alpha(0.0);
            const BASE: Color = Color::SHADE.alpha(0.2);
            self.gradient(THICKNESS, false, &[(0, LIT), (45, UNLIT), (45, CLEAR), (100, BASE)]);
            self.gradient(
                ROUNDNESS,
                true,
                &const { [(40, CLEAR), (72, Color::SHADE.alpha(0.12)), (100, Color::SHADE.alpha(0.5))] },
            );
            self.gradient(VIGNETTE, true, &const { [(40, Color::BLACK.alpha(0.0)), (100, Color::BLACK.alpha(0.8))] });
            self.draw_fuzz();
            self.draw_fibre();
        }
        if !self.stage.sheet_ready {
            self.draw_overlay();
        }
    }

    /// The stray fibres that stand out from an edge.
    fn draw_fuzz(&mut self) {
        self.begin_texture();
        self.scatter(16.0 / self.hair(), 3.5, self.hair(), const { Color::WHITE.alpha(0.7) });
    }

    fn draw_fibre(&mut self) {
        self.begin_tile(Layer::TILE, FIBRE_TILE, 16.0);
        // Layers of dark and light by turns, so that the fibres cross over and under each other: a dense short nap
        // first, and a few long hairs last.
        for layer in 1..11 {
            let color = if layer % 2 == 0 { Color::WHITE } else { Color::BLACK };
            let pair = ((layer + 1) / 2) as f32;
            self.scatter(
                9.0 / (pair * pair * self.hair()),
                pair * (1.25 + self.hair() * 3.0),
                self.hair(),
                color.alpha(0.1875 + pair * 0.0625),
            );
        }
    }

    /// The fibre over the whole view, with the vignette above it, so that one copy a frame lays both.
    fn draw_overlay(&mut self) {
        let (view, mut rng) = (self.view(), Rng::new(1));
        self.target(Layer::SHEET, view);
        self.repeat_tile(FIBRE_TILE);
        // Wool is never carded evenly, and the patches hide the tile's repeat.
        for patch in 0..(view.x * view.y / 3072.0) as u32 {
            let color = if patch % 2 == 0 { Color::BLACK } else { Color::WHITE };
            let radii = vec2(rng.range(6.0, 32.0), rng.range(6.0, 24.0));
            self.glow(vec2(rng.unit() * view.x, rng.unit() * view.y), radii, color.alpha(0.08));
        }
        self.everywhere();
        self.shade_path(VIGNETTE, view * 0.5, vec2(view.x * 0.75, 0.0), vec2(0.0, view.y * 0.75));
        self.target_screen();
    }
}

//! Lettering and gauges over the picture.
//!
//! They are laid out on a sheet whose shorter side is [`SHORT_SIDE`] units, with (0, 0) at the middle of its top edge.

use stickfight_kit::math::{Vec2, clamp, max, min, vec2};
use stickfight_kit::{Align, Color, Kit, Material, Text, text_width};

use super::doodle::Frame;
use super::figure::draw_head;
use super::{SIDES, Show, art::Art, cast, cutout};
use crate::LEAF;
use crate::rules::bout::{Bout, VERSUS};
use crate::rules::duel::{Duel, Phase, ROUND_FRAMES, ROUNDS_TO_WIN};
use crate::rules::fighter::FULL_STAMINA;
use crate::rules::ladder::PAGES;

const SHORT_SIDE: f32 = 400.0;
/// The top edges of the gauges.
const HEALTH_Y: f32 = 27.0;
const STAMINA_Y: f32 = 44.0;
/// The pause button's middle, from the top of the stage.
const PAUSE_Y: f32 = 44.0;

/// The part of the sheet that no control covers.
pub struct Stage {
    /// How far it reaches to each side.
    pub half_width: f32,
    /// Where the scoreboard starts.
    pub top: f32,
    /// Where the fighters stand.
    pub ground: f32,
}

impl Stage {
    /// With no touch buttons.
    pub fn whole(kit: &Kit) -> Self {
        let corner = corner(kit);
        Self { half_width: corner.x, top: 0.0, ground: corner.y * if is_upright(kit) { 0.6 } else { 0.8 } }
    }

    /// Draws on the sheet, with (0, 0) at the top of the stage.
    fn enter(&self, kit: &mut Kit) {
        kit.place(vec2(kit.view().x * 0.5, self.top * unit(kit)), unit(kit));
    }
}

/// Whether the view is taller than it is wide.
pub fn is_upright(kit: &Kit) -> bool {
    kit.view().y > kit.view().x
}

/// Whether the pause button has just been tapped or clicked.
pub fn pause_tapped(kit: &Kit, stage: &Stage) -> bool {
    kit.tap().is_some_and(|tap| (on_sheet(kit, tap) - vec2(0.0, stage.top + PAUSE_Y)).length() < 32.0)
}

/// View pixels to a unit of the sheet.
pub fn unit(kit: &Kit) -> f32 {
    min(kit.view().x, kit.view().y) / SHORT_SIDE
}

/// Half the sheet's width, and its whole height: its bottom right corner.
pub fn corner(kit: &Kit) -> Vec2 {
    vec2(kit.view().x * 0.5, kit.view().y) * (1.0 / unit(kit))
}

/// Where a point of the view is on the sheet.
pub fn on_sheet(kit: &Kit, point: Vec2) -> Vec2 {
    vec2(point.x - kit.view().x * 0.5, point.y) * (1.0 / unit(kit))
}

/// Draws on the sheet from here on.
pub fn use_sheet(kit: &mut Kit) {
    kit.place(vec2(kit.view().x * 0.5, 0.0), unit(kit));
}

/// A colour drawn towards the ink, until it reads on paper.
pub fn legible(kit: &Kit, color: Color) -> Color {
    kit.mix(color, Color::INK, 0.45)
}

/// Centred lettering, made smaller if it would be wider than `width`.
pub fn label(kit: &mut Kit, text: &str, at: Vec2, size: f32, width: f32, color: Color) {
    kit.text(text, at, min(size, width / text_width(text, 1.0)), legible(kit, color), Align::Center);
}

/// Something for words to stand on: a clear patch of the page, or a patch of felt sewn on.
pub fn patch(kit: &mut Kit, centre: Vec2, size: Vec2, color: Color) {
    let top_left = centre - size * 0.5;
    if kit.material() == Material::Felt {
        kit.rect(top_left, size, 3).solid(Color::PAPER);
        kit.rect(top_left + vec2(3.5, 3.5), size - vec2(7.0, 7.0), 3).stitch(1.0, color);
    } else {
        kit.rect(top_left, size, 3).wash(Color::PAPER.alpha(0.85));
        kit.rect(top_left, size, centre.x as i32 as u32).stroke(1.0, color);
    }
}

/// A heading and a smaller line under it, on a patch whose middle is `y` down the sheet.
pub fn banner(kit: &mut Kit, stage: &Stage, heading: &str, line: &str, y: f32, size: f32, color: Color) {
    let width =
        min(max(text_width(heading, size), text_width(line, 11.0)), min(stage.half_width * 2.0, SHORT_SIDE) - 50.0);
    let below = if line.is_empty() { 0.0 } else { 10.0 };
    patch(kit, vec2(0.0, y), vec2(width + 32.0, size + 24.0 + below * 2.0), color);
    label(kit, heading, vec2(0.0, y - below), size, width, color);
    label(kit, line, vec2(0.0, y + size * 0.5 + 4.0), 11.0, width, Color::INK);
}

/// A few small words on a strip of their own, if there are any.
pub fn footnote(kit: &mut Kit, words: &str, y: f32) {
    let (at, half) = (vec2(0.0, y), vec2(text_width(words, 9.0) * 0.5, 0.0));
    if !words.is_empty() {
        kit.sprite(cutout::FOOTNOTE, words.bytes().map(u32::from).sum(), at, half + vec2(10.0, 10.0), |kit| {
            kit.speck(at - half, at + half, 18.0, Color::PAPER);
            kit.text(words, at, 9.0, Color::INK, Align::Center);
        });
    }
}

/// Draws the ladder's opponents in a row: those beaten, the next, and a question for each of the rest.
pub fn draw_ladder(kit: &mut Kit, y: f32, beaten: usize) {
    patch(kit, vec2(0.0, y - 4.0), vec2(392.0, 52.0), Color::INK.alpha(0.3));
    for page in 0..PAGES {
        let at = vec2((page as f32 - 4.5) * 38.0, y);
        if page > beaten {
            label(kit, "?", at, 16.0, 20.0, Color::INK);
        } else {
            // In the end they all turn out to cheer.
            let face =
                [Art::Out, Art::Fierce, Art::Glad][usize::from(page == beaten) + 2 * usize::from(beaten == PAGES)];
            draw_head(kit, &Frame::upright(at, -0.9, Color::RIVAL, 1.0), face, cast::setting(page).hat);
        }
    }
}

/// Where a side's gauges have their outer end, and how far they run from there towards the middle.
fn gauge_span(stage: &Stage, side: usize) -> (f32, f32) {
    let (outer, way) = (clamp(stage.half_width - 44.0, 90.0, 300.0), side as f32 * 2.0 - 1.0);
    (outer * way, (28.0 - outer) * way)
}

impl Show {
    /// Draws each side's face, name and rounds won, with full gauges of health and stamina, and the pause button. None
    /// of it moves in a round.
    pub fn draw_scoreboard(&self, kit: &mut Kit, stage: &Stage, bout: &Bout, replay: bool) {
        stage.enter(kit);
        patch(kit, vec2(0.0, 31.0), vec2(40.0, 50.0), Color::INK.alpha(0.3));
        Frame::upright(vec2(0.0, PAUSE_Y), 0.8, Color::INK, 1.0).draw(kit, Art::Pause);
        for (side, color) in SIDES.into_iter().enumerate() {
            let ((x, length), way) = (gauge_span(stage, side), side as f32 * 2.0 - 1.0);
            let name = match side {
                0 if bout.page == VERSUS => "Player 1",
                0 if replay => "Challenger",
                0 => "You",
                _ => cast::name(bout.page),
            };
            patch(kit, vec2(x + length * 0.5, 31.0), vec2(length.abs() + 12.0, 50.0), Color::INK.alpha(0.3));
            for (y, height, color) in
                [(HEALTH_Y, 12.0, kit.mix(color, Color::INK, 0.125)), (STAMINA_Y, 4.0, kit.mix(LEAF, Color::INK, 0.6))]
            {
                // A tint fills the gaps in the hatching, and a pen goes over it again and again.
                kit.rect(vec2(x, y), vec2(length, height), 0).wash(color.alpha(0.6));
                for seed in 0..if kit.material() == Material::Pen { 3 } else { 1 } {
                    kit.rect(vec2(x, y), vec2(length, height), seed).solid(color);
                }
            }
            let size = min(9.0, (length.abs() - 34.0) / text_width(name, 1.0));
            kit.text(name, vec2(x, 18.0), size, Color::INK, if side == 0 { Align::Left } else { Align::Right });
            for round in 0..if bout.duel.practice { 0 } else { ROUNDS_TO_WIN } {
                let pip = vec2((34.0 + 13.0 * round as f32) * way, 18.0);
                kit.oval(pip, vec2(4.0, 4.0), 0.0, round).stroke(1.0, color);
                if round < bout.duel.wins[side] {
                    kit.speck(pip, pip, 8.0, color);
                }
            }
            let portrait = Frame::upright(vec2(x + 24.0 * way, 38.0), -0.95 * way, color, 1.0);
            draw_head(kit, &portrait, Art::Calm, self.hat(bout.page, side));
        }
    }

    /// Rubs out of the scoreboard's gauges what each side has lost, and draws the clock.
    pub fn draw_losses(&self, kit: &mut Kit, stage: &Stage, duel: &Duel) {
        stage.enter(kit);
        for (side, (fighter, actor)) in duel.fighters.iter().zip(&self.actors).enumerate() {
            let (x, length) = gauge_span(stage, side);
            for (y, height, left) in
                [(HEALTH_Y, 12.0, fighter.vigour()), (STAMINA_Y, 4.0, fighter.stamina / FULL_STAMINA)]
            {
                let lost = vec2(length * (1.0 - left), height + 2.0);
                kit.rect(vec2(x + length * left, y - 1.0), lost, 0).wash(Color::PAPER.alpha(0.9));
            }
            let fresh = length * (actor.ebbing - fighter.vigour());
            if fresh != 0.0 {
                kit.rect(vec2(x + length * fighter.vigour(), HEALTH_Y), vec2(fresh, 12.0), 0).solid(Color::ACCENT);
            }
        }
        if duel.phase == Phase::Fight && !duel.practice {
            let seconds = (ROUND_FRAMES - duel.clock + 59) / 60;
            let middle = vec2(0.0, 22.0);
            kit.sprite(cutout::CLOCK, seconds as u32, middle, vec2(16.0, 11.0), |kit| {
                label(kit, Text::new("").number(seconds), middle, 14.0, 28.0, Color::INK);
            });
        }
    }
}

//! The duel as a picture and as sound. Nothing here changes how a match goes.

pub mod art;
pub mod cast;
pub mod cutout;
pub mod doodle;
pub mod figure;
pub mod hud;
mod scenery;
pub mod sounds;
mod splatter;
#[cfg(test)]
mod tests;

use stickfight_kit::math::{Rng, Vec2, clamp, lerp, max, min, sin, vec2};
use stickfight_kit::{Align, Color, Kit, Material, STEPS_PER_POSE, text_width};

use crate::rules::Event;
use crate::rules::bout::Bout;
use crate::rules::fighter::{ARENA, Action};
use crate::words::cell;
use art::Art;
use cast::{Weather, setting};
use cutout::Cutout;
use doodle::Frame;
use figure::Figure;
use hud::Stage;
use sounds::Cue;
use splatter::Splatter;

/// The colour of each side.
pub const SIDES: [Color; 2] = [Color::PLAYER, Color::RIVAL];

/// What is written beside a fighter for each event from [`Event::Winded`] on.
const CRIES: &str = "Winded\n\nParry!\nClang!\n\nWham!\nGuard broken!\n\nGrrr!\n";
/// For the same events: how far the camera shakes, and how many drops fly.
const JOLTS: [(u8, u8); 9] = [(0, 0), (1, 0), (3, 0), (3, 0), (3, 12), (7, 24), (7, 0), (10, 30), (8, 0)];
const CRY_FRAMES: i32 = 36;
const SPARK_FRAMES: i32 = 10;
const DUST_FRAMES: i32 = 12;
const BOLT_FRAMES: i32 = 12;
/// How far the tallest hat rises over the middle of a head.
const HAT_ROOM: f32 = 50.0;

/// A mark that shows for a moment.
#[derive(Clone, Copy)]
struct Flare {
    at: Vec2,
    left: i32,
}

/// All that is shown of one fighter.
struct Actor {
    /// Up to date with the rules.
    live: Figure,
    /// What is drawn: in felt, a pose held for several frames.
    shown: Figure,
    held_for: u32,
    splatter: Splatter,
    dust: Flare,
    spark: Flare,
    cry: Flare,
    cry_row: usize,
    /// Vigour as the health bar's slower half has it.
    ebbing: f32,
}

/// The stage on which a match is shown.
pub struct Show {
    /// Whether the hero wears the crown that the ladder earns.
    pub crowned: bool,
    actors: [Actor; 2],
    /// The middle of the picture, and how much of the world must fit across it and above the ground.
    pan: f32,
    span: Vec2,
    shake: f32,
    weather: Weather,
    bolt: Flare,
    rng: Rng,
    /// Frames since the match began.
    time: u32,
}

impl Show {
    /// All zeroes, which is also the start of a match.
    pub const ZERO: Self = {
        const FLARE: Flare = Flare { at: Vec2::ZERO, left: 0 };
        const ACTOR: Actor = Actor {
            live: Figure::ZERO,
            shown: Figure::ZERO,
            held_for: 0,
            splatter: Splatter::ZERO,
            dust: FLARE,
            spark: FLARE,
            cry: FLARE,
            cry_row: 0,
            ebbing: 0.0,
        };
        Self {
            crowned: false,
            actors: [ACTOR; 2],
            pan: 0.0,
            span: Vec2::ZERO,
            shake: 0.0,
            weather: Weather::Fair,
            bolt: FLARE,
            rng: Rng::new(0),
            time: 0,
        }
    };

    /// Takes in a frame of the match. One that is not `live`, as behind the title, is silent and never flashes.
    pub fn follow(&mut self, kit: &mut Kit, bout: &Bout, live: bool) {
        let duel = &bout.duel;
        self.shake *= 0.84;
        for (actor, fighter) in self.actors.iter_mut().zip(&duel.fighters) {
            // A stop-motion pose is also taken when a move starts or lands, so that a parry can still be read.
            let moved = fighter.serial != actor.live.fighter.serial || duel.freeze > 0;
            // In hitstop the fighter stands still, and so does its trail.
            if (fighter.serial, fighter.frame) != (actor.live.fighter.serial, actor.live.fighter.frame) {
                actor.live.follow(fighter);
            }
            let arriving = fighter.action == Action::Attack && fighter.frame == fighter.startup;
            actor.held_for += 1;
            if moved || arriving || actor.held_for >= STEPS_PER_POSE || kit.material() == Material::Pen {
                (actor.shown, actor.held_for) = (actor.live, 0);
            }

            for flare in [&mut actor.dust, &mut actor.spark, &mut actor.cry] {
                flare.left -= 1;
            }
            actor.splatter.step(kit.material());
            actor.ebbing =
                max(actor.ebbing - if fighter.action == Action::Hurt { 0.0 } else { 0.008 }, fighter.vigour());
            for event in 0..Event::COUNT {
                if fighter.events.0 >> event & 1 == 0 {
                    continue;
                }
                if live {
                    sounds::play(kit, event, self.rng.range(0.95, 1.05) / fighter.body.scale);
                }
                if (Event::Jumped as u8..=Event::Dashed as u8).contains(&event) {
                    actor.dust = Flare { at: vec2(fighter.at.x, 0.0), left: DUST_FRAMES };
                }
                let row = usize::from(event).wrapping_sub(Event::Winded as usize);
                if let Some(&(shake, drops)) = JOLTS.get(row) {
                    self.shake = max(self.shake, shake.into());
                    actor.splatter.throw(fighter.impact, -fighter.body.facing, drops.into(), &mut self.rng);
                    if shake > 0 {
                        actor.spark = Flare { at: fighter.impact, left: SPARK_FRAMES };
                    }
                    let at = vec2(fighter.at.x - 16.0 * fighter.body.facing, fighter.at.y - 128.0);
                    (actor.cry, actor.cry_row) = (Flare { at, left: CRY_FRAMES }, row);
                }
            }
            if live && fighter.events.has(Event::Parried) {
                kit.flash();
            }
        }

        self.weather = if bout.ends_ladder() { Weather::Festive } else { setting(bout.page).weather };
        self.bolt.left -= 1;
        let enraged = duel.fighters[1].events.has(Event::Enraged);
        if self.weather == Weather::Storm && live && (enraged || self.time % 400 == 150) {
            self.bolt = Flare { at: vec2(self.pan + self.rng.range(-150.0, 150.0), -70.0), left: BOLT_FRAMES };
            kit.lightning();
            Cue::Thunder.play(kit);
        }
        self.aim(bout);
        self.time += 1;
    }

    /// Eases the camera to hold both fighters, hats and all.
    fn aim(&mut self, bout: &Bout) {
        let [left, right] = &bout.duel.fighters;
        let (left, right) = (left.body.head.lerp(left.at, 0.1), right.body.head.lerp(right.at, 0.1));
        let span = vec2((left.x - right.x).abs() + 116.0, max(-min(left.y, right.y) * 1.1, 96.0) + HAT_ROOM);
        let ease = if self.time == 0 { 1.0 } else { 0.09 };
        self.pan = lerp(self.pan, clamp((left.x + right.x) * 0.5, -ARENA, ARENA), ease);
        self.span = self.span.lerp(vec2(max(span.x, 196.0), span.y), ease);
    }

    /// Draws the page and all that stays still on it: the horizon, then whatever `fixtures` adds. Both are drawn again
    /// only when the page, the weather or `key` changes.
    pub fn draw_page(&self, kit: &mut Kit, stage: &Stage, page: usize, key: u32, fixtures: impl FnOnce(&mut Kit)) {
        kit.backdrop(vec2(self.pan * 1.5, 0.0));
        kit.still((key * 16 + page as u32) * 8 + self.weather as u32, |kit| {
            scenery::draw_horizon(kit, page, self.weather, stage.ground * hud::unit(kit));
            hud::use_sheet(kit);
            fixtures(kit);
        });
    }

    /// Draws all that moves, between `ceiling` and the stage's ground, with what can hit and be hit if `shapes` is set.
    pub fn draw_action(&self, kit: &mut Kit, stage: &Stage, ceiling: f32, page: usize, shapes: bool) {
        let (view, ground) = (kit.view(), stage.ground * hud::unit(kit));
        let zoom = min(stage.half_width * 2.0 / self.span.x, (stage.ground - ceiling) / self.span.y) * hud::unit(kit);
        let felt = kit.material() == Material::Felt;
        let time = (self.time - if felt { self.time % STEPS_PER_POSE } else { 0 }) as f32;
        let shake = if kit.reduced_motion() { 0.0 } else { self.shake };
        let pan = self.pan * zoom;
        let tremble = Vec2::from_angle(self.time as f32 * 2.4) * shake;
        kit.place(vec2(view.x * 0.5 - pan, ground) + tremble, zoom);
        scenery::draw_ground(kit, page);
        if self.weather == Weather::Festive {
            scenery::draw_prizes(kit, self.pan, time);
        }
        if self.bolt.left > 0 && !kit.reduced_motion() {
            Frame::upright(self.bolt.at, 1.3, Color::INK, 1.0).draw(kit, Art::Bolt);
        }
        for (actor, color) in self.actors.iter().zip(SIDES) {
            actor.splatter.draw(kit, color);
            actor.shown.draw_trail(kit, color);
        }
        // Whoever is attacking is drawn in front, so that the blade is never hidden.
        let front = usize::from(self.actors[1].shown.fighter.action == Action::Attack);
        for side in [1 - front, front] {
            self.actors[side].shown.draw(kit, side, self.hat(page, side));
        }
        for (side, actor) in self.actors.iter().enumerate() {
            actor.draw_flares(kit, side);
            if shapes {
                actor.draw_shapes(kit);
            }
        }
        scenery::draw_weather(kit, self.weather, ground, pan, time);
    }

    /// What a side wears on a page. In the end the hero has the crown, and the boss the dunce's cap.
    fn hat(&self, page: usize, side: usize) -> Art {
        match (side, self.weather == Weather::Festive) {
            (0, false) if !self.crowned => Art::Headband,
            (0, _) => Art::Champion,
            (_, true) => Art::Dunce,
            _ => setting(page).hat,
        }
    }
}

impl Actor {
    fn draw_flares(&self, kit: &mut Kit, side: usize) {
        let (Self { dust, spark, cry, .. }, color) = (self, SIDES[side]);
        if dust.left > 0 {
            Frame::upright(dust.at, 1.8 - dust.left as f32 * 0.08, color, 0.5).draw(kit, Art::Dust);
        }
        if spark.left > 0 {
            let reach = 34.0 - spark.left as f32 * 2.4;
            for ray in 0..9 {
                let way = Vec2::from_angle(ray as f32 * 0.7 + spark.at.x) * (1.0 + 0.3 * sin(ray as f32 * 9.0));
                let start = spark.at + way * reach;
                kit.speck(start, start + way * (3.0 + spark.left as f32), 1.25, Color::ACCENT);
            }
        }
        let words = cell(CRIES, self.cry_row, 0);
        if cry.left > 0 && !words.is_empty() {
            let at = cry.at + vec2(0.0, (cry.left * cry.left) as f32 * 0.008);
            let half = vec2(text_width(words, 9.0) * 0.5, 0.0);
            let slot = cutout::CRIES + side as u8;
            Cutout { slot, key: self.cry_row as u32, middle: Vec2::ZERO, reach: half + vec2(10.0, 10.0) }.paste(
                kit,
                at,
                1.0,
                |kit| {
                    kit.speck(half * -1.0, half, 17.0, Color::PAPER);
                    kit.text(words, Vec2::ZERO, 9.0, hud::legible(kit, color), Align::Center);
                },
            );
        }
    }

    fn draw_shapes(&self, kit: &mut Kit) {
        let fighter = &self.live.fighter;
        for circle in fighter.body.hurt_circles() {
            kit.speck(circle.centre, circle.centre, circle.radius * 2.0, crate::LEAF.alpha(0.35));
        }
        if fighter.swinging() {
            let (from, to) = (fighter.sweep.from, fighter.sweep.to);
            kit.polygon(&[from.hilt, from.tip, to.tip, to.hilt], 0).wash(Color::RIVAL.alpha(0.5));
            kit.speck(to.hilt, to.tip, 2.0, Color::RIVAL);
        }
    }
}

//! What is around the fighters: the horizon, the ground, the props and the weather.

use stickfight_kit::math::{Rng, Vec2, fract, max, min, sin, vec2};
use stickfight_kit::{Align, Color, Kit, Material};

use super::SIDES;
use super::art::Art;
use super::cast::{Weather, setting};
use super::cutout::{self, Cutout};
use super::doodle::{Frame, dark};
use super::figure::draw_head;
use crate::rules::fighter::ARENA;
use crate::rules::ladder::PAGES;
use crate::{LEAF, SKY};

/// How strongly a pen draws things on the horizon, and things just behind the fighters.
const FAR: f32 = 0.3;
const NEAR: f32 = 0.45;

/// Draws the sky and the horizon, above a ground line at `ground` in the view. They do not move.
pub fn draw_horizon(kit: &mut Kit, page: usize, weather: Weather, ground: f32) {
    let (view, mut rng) = (kit.view(), Rng::new(page as u32));
    let felt = kit.material() == Material::Felt;
    let zoom = min(view.x / 480.0, ground / 300.0);
    let (half, top) = (view.x * 0.5 / zoom, -ground / zoom);
    let gloom = [0.0, 0.0, 0.55, 0.3, 0.5][weather as usize];
    if felt {
        // It is a little clear, so that lightning shows through from the backdrop.
        let sky = kit.mix(SKY, kit.mix(Color::PLAYER, Color::BLACK, 0.6), gloom);
        kit.rect(Vec2::ZERO, view, 0).wash(sky.alpha(0.85));
    }
    kit.place(vec2(view.x * 0.5, ground), zoom);
    let light = if weather < Weather::Night { Art::Sun } else { Art::Moon };
    if weather < Weather::Rain {
        Frame::upright(vec2(half * 0.72, top * 0.66), 1.0, Color::INK, NEAR).draw(kit, light);
    }
    let vapour = if felt { kit.mix(Color::STITCH, Color::SHADE, gloom * 0.7) } else { Color::INK };
    for cloud in 0..if weather < Weather::Rain { 3 } else { 6 } {
        let at = vec2(half * (fract(cloud as f32 * 0.31 + 0.06) * 2.0 - 1.0), top * rng.range(0.6, 0.76));
        Frame::upright(at, rng.range(0.6, 1.0), vapour, FAR).draw(kit, Art::Cloud);
    }
    for layer in 0..3 {
        // Each ridge is nearer, lower and greener, and the landmarks stand between the first two.
        let mut ridge = [Vec2::ZERO; 9];
        for (index, point) in ridge.iter_mut().enumerate() {
            let height = rng.range(0.3, 1.0) * (110.0 - 36.0 * layer as f32) + 16.0;
            *point = vec2((index as f32 - 4.0) * max(half * 0.4, 90.0), if index % 8 == 0 { 20.0 } else { -height });
        }
        if felt {
            let color = kit.mix(kit.mix(SKY, LEAF, 0.3), Color::GROUND, 0.45 * layer as f32);
            kit.curve(&ridge, layer).solid(color);
            kit.curve(&ridge.map(|point| point + vec2(0.0, 5.0)), layer).stitch(0.9, Color::STITCH);
        } else if layer == 0 {
            kit.curve(&ridge, layer).stroke(0.7, Color::INK.alpha(FAR));
        }
        if layer == 0 {
            for (across, scale) in [(-0.62, 1.2), (0.6, -0.85)] {
                let at = vec2(half * across, if felt { -44.0 } else { 0.0 });
                Frame::upright(at, scale, Color::INK, FAR).draw(kit, setting(page).landmark);
            }
        }
    }
    if felt {
        kit.ground(-half - 9.0, half + 9.0, -24.0);
    } else {
        kit.line(vec2(-half, 1.0), vec2(half, 1.0), 2.6 / zoom, Color::INK, 1);
    }
}

/// Draws the ground and what stands on it, in the world.
pub fn draw_ground(kit: &mut Kit, page: usize) {
    let felt = kit.material() == Material::Felt;
    for (slot, (x, art, color)) in (cutout::PROPS..).zip([
        (-ARENA - 40.0, Art::Flag, Color::PLAYER),
        (ARENA + 40.0, Art::Flag, Color::RIVAL),
        (30.0 - ARENA, setting(page).prop, LEAF),
        (ARENA - 16.0, setting(page).prop, LEAF),
    ]) {
        let (middle, reach) = art.extent();
        Cutout { slot, key: page as u32, middle, reach }.paste(kit, vec2(x, 0.0), 0.9_f32.copysign(x), |kit| {
            kit.shadow(Vec2::ZERO, 11.0);
            Frame::upright(Vec2::ZERO, 1.0, color, NEAR).draw(kit, art);
        });
    }
    let mut rng = Rng::new(page as u32);
    // The pen's ground line is part of the horizon; the hatching under it moves with the world.
    for mark in 0..if felt { 0 } else { 100 } {
        let top = vec2((mark as f32 - 50.0 + rng.unit()) * 10.0, 2.0);
        kit.speck(top, top + vec2(-0.7, 0.8) * rng.range(3.0, 11.0), 0.35, Color::INK.alpha(0.5));
    }
    for tuft in -7..7 {
        let at = vec2((tuft as f32 + rng.unit()) * 56.0, if felt { rng.range(12.0, 50.0) } else { 0.0 });
        for blade in -1..2 {
            let tip = vec2(blade as f32 * 4.0, -rng.range(4.0, 9.0));
            kit.speck(at + vec2(blade as f32, 0.0), at + tip, if felt { 1.4 } else { 0.6 }, LEAF.alpha(0.8));
        }
    }
}

/// Draws the prize-giving behind the fighters, about `x` in the world: the cup, and the class bouncing for joy.
pub fn draw_prizes(kit: &mut Kit, x: f32, time: f32) {
    /// Half the room that a body takes under a head.
    const BODY: Vec2 = vec2(0.0, 13.0);
    let cup = Cutout { slot: cutout::CUP, key: 0, middle: vec2(0.0, -32.0), reach: vec2(38.0, 38.0) };
    cup.paste(kit, vec2(x, -8.0), 1.2, |kit| {
        Frame::upright(Vec2::ZERO, 1.0, Color::ACCENT, 1.0).draw(kit, Art::Cup);
        kit.text("A+", vec2(0.0, -48.0), 15.0, dark(kit), Align::Center);
    });
    for page in 0..PAGES - 1 {
        let (way, hat) = (1.0 - (page % 2 * 2) as f32, setting(page).hat);
        let hop = if kit.reduced_motion() { 0.0 } else { sin(time * 0.1 + page as f32).abs() * 14.0 };
        let (middle, reach) = hat.extent();
        let head = Cutout { slot: cutout::CLASS + page as u8, key: 0, middle: middle + BODY, reach: reach + BODY };
        head.paste(kit, vec2(x + way * (84.0 + (page / 2) as f32 * 32.0), -34.0 - hop), -0.8 * way, |kit| {
            kit.blob(vec2(0.0, 22.0), vec2(10.0, 14.0), SIDES[page / 2 % 2], page as u32);
            draw_head(kit, &Frame::upright(Vec2::ZERO, 1.0, Color::RIVAL, 1.0), Art::Glad, hat);
        });
    }
}

/// Draws rain, confetti, or leaves on the wind, over the view. Each follows from the time alone.
pub fn draw_weather(kit: &mut Kit, weather: Weather, ground: f32, pan: f32, time: f32) {
    const LEAVES: u32 = 9;
    const CONFETTI: [Color; 4] = [LEAF, Color::ACCENT, Color::PLAYER, Color::RIVAL];
    let (view, mut rng) = (kit.view(), Rng::new(1));
    let felt = kit.material() == Material::Felt;
    kit.screen();
    for index in 0..if matches!(weather, Weather::Fair | Weather::Night) { LEAVES } else { 56 } {
        let (x, y, pace) = (rng.unit() - pan / view.x, rng.unit(), rng.range(0.7, 1.3) * time);
        let sway = sin(pace * 0.05 + x * 9.0);
        let (drift, fall, mark, width, color) = if index < LEAVES || weather == Weather::Festive {
            let color = CONFETTI[(index / LEAVES % 4) as usize].alpha(0.7);
            (0.0022, 0.0016, Vec2::from_angle(sway * 2.0) * 7.0, if felt { 6.0 } else { 2.4 }, color)
        } else {
            let color = if felt { Color::STITCH.alpha(0.7) } else { Color::PLAYER.alpha(0.5) };
            (0.003, 0.024, vec2(-4.0, 18.0), 0.9, color)
        };
        let at = vec2(fract(x - pace * drift) * view.x, fract(y + pace * fall) * ground - 12.0 + sway * 6.0);
        kit.speck(at, at + mark, width, color);
    }
}

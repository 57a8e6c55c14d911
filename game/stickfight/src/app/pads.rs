//! The touch buttons, and the stage that they leave clear.

use stickfight_kit::math::{Vec2, max, min, vec2};
use stickfight_kit::{Color, Kit};

use crate::rules::Buttons;
use crate::show::art::Art;
use crate::show::doodle::Frame;
use crate::show::hud::{self, Stage};
use crate::show::{SIDES, cutout};
use crate::words::cell;

/// In the order of the bits of [`Buttons`]: four around the left thumb, then four around the right.
const OFFSETS: [(i8, i8); 8] = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, 0), (0, -1), (1, 0), (0, 1)];
const LABELS: &str = "||||Cut|Heavy|Guard|Dash\n";
/// On the sheet. The narrowest view makes a button 45 pixels across.
const RADIUS: f32 = 28.0;
/// From a thumb's resting place to each of its buttons, and to the edges of the screen.
const SPREAD: f32 = 46.0;
const INSET: f32 = 85.0;
/// How much higher a lone player's thumbs rest on an upright phone.
const LIFT: f32 = 50.0;
/// How far up an upright screen any of the nearer player's buttons reaches.
pub const REACH: f32 = 2.0 * INSET + LIFT;
/// A thumb this near presses a direction, so that between two it presses both.
const DIRECTION_REACH: f32 = 43.0;
/// The same for the other buttons, where it must never press two.
const ACTION_REACH: f32 = 32.5;

/// Thumbs do not grow with the screen, so on a tablet the buttons take less of the sheet.
fn scale(kit: &Kit) -> f32 {
    min(1.25 / hud::unit(kit), 1.0)
}

/// What a touch screen's buttons leave of the sheet.
pub fn stage(kit: &Kit, versus: bool) -> Stage {
    let (mut stage, corner, pad) = (Stage::whole(kit), hud::corner(kit), 2.0 * INSET * scale(kit));
    if hud::is_upright(kit) && versus {
        (stage.top, stage.ground) = (pad, corner.y - pad - 16.0);
    } else if hud::is_upright(kit) {
        stage.ground = min(stage.ground, corner.y - pad - LIFT);
    } else {
        stage.half_width = max(corner.x - pad, 80.0);
    }
    stage
}

/// -1 for the player who sits at the far end of an upright screen, and sees it upside down.
fn seat(kit: &Kit, player: usize, versus: bool) -> f32 {
    if versus && player == 1 && hud::is_upright(kit) { -1.0 } else { 1.0 }
}

/// Which way a button lies from its thumb. Left and right are the fighter's, wherever the player sits.
fn offset(bit: usize, seat: f32) -> Vec2 {
    let (x, y) = OFFSETS[bit % 8];
    vec2(x.into(), y.into()) * if bit < 2 { 1.0 } else { seat }
}

/// Where a button is. Two players take an end of the screen each.
fn button(kit: &Kit, bit: usize, player: usize, versus: bool) -> Vec2 {
    let (scale, seat) = (scale(kit), seat(kit, player, versus));
    let corner = hud::corner(kit) * (1.0 / scale);
    let mut thumb = vec2((corner.x - INSET) * if bit < 4 { -seat } else { seat }, corner.y - INSET);
    if seat < 0.0 {
        thumb.y = INSET;
    } else if hud::is_upright(kit) {
        thumb.y -= if versus { 0.0 } else { LIFT };
    } else if versus {
        thumb.x = (corner.x - INSET) * (player as f32 * 2.0 - 1.0);
        thumb.y -= if bit < 4 { 0.0 } else { 2.1 * INSET };
    }
    (thumb + offset(bit, seat) * SPREAD) * scale
}

/// The buttons under a player's thumbs.
pub fn held(kit: &Kit, player: usize, versus: bool) -> Buttons {
    let mut buttons = 0;
    for bit in 0..8 {
        let centre = button(kit, bit, player, versus);
        let reach = scale(kit) * if bit < 4 { DIRECTION_REACH } else { ACTION_REACH };
        let touched = kit.pointers().any(|pointer| (hud::on_sheet(kit, pointer.at) - centre).length() < reach);
        buttons |= u8::from(touched && kit.is_touch_device()) << bit;
    }
    buttons
}

/// Draws a player's buttons. Those that are held, or in `wanted`, stand out.
pub fn draw(kit: &mut Kit, player: usize, versus: bool, wanted: Buttons) {
    let (lit, scale, seat) = (held(kit, player, versus) | wanted, scale(kit), seat(kit, player, versus));
    let (radius, color) = (RADIUS * scale, SIDES[player]);
    for bit in 0..8 {
        hud::use_sheet(kit);
        kit.place(kit.to_view(button(kit, bit, player, versus)), hud::unit(kit));
        kit.stretch(vec2(seat, seat));
        if lit >> bit & 1 == 1 {
            kit.speck(Vec2::ZERO, Vec2::ZERO, radius * 2.5, Color::ACCENT);
        }
        kit.sprite(cutout::TOUCH_BUTTONS + (player * 8 + bit) as u8, 0, Vec2::ZERO, radius + 4.0, |kit| {
            kit.speck(Vec2::ZERO, Vec2::ZERO, radius * 2.0, Color::PAPER.alpha(0.85));
            kit.oval(Vec2::ZERO, vec2(radius, radius), 0.0, bit as u32).stroke(1.2, color);
            if bit < 4 {
                let right = offset(bit, seat) * (scale * seat);
                Frame { origin: Vec2::ZERO, right, up: right.perp(), color, strength: 1.0 }.draw(kit, Art::Arrow);
            } else {
                hud::label(kit, cell(LABELS, 0, bit), Vec2::ZERO, 11.0 * scale, radius * 1.6, Color::INK);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use stickfight_kit::{Material, testing::Harness};

    use super::*;
    use crate::app::StickFight;
    use crate::app::menu::{Item, Menu};

    fn screens() -> impl Iterator<Item = Harness<StickFight>> {
        [(320, 568), (390, 844), (568, 320), (844, 390), (500, 400), (1024, 768), (768, 1024)].into_iter().map(
            |(x, y)| {
                let mut play = Harness::new(Material::Pen);
                (play.view, play.touch_device) = (vec2(x as f32, y as f32), true);
                play.steps(1);
                play
            },
        )
    }

    #[test]
    fn touch_buttons_are_large_and_apart_on_every_screen() {
        const GRID: usize = 4;
        for mut play in screens() {
            let (width, height) = (play.view.x as usize, play.view.y as usize);
            play.touch(1, Vec2::ZERO);
            let mut areas = [0; 16];
            for (x, y) in (0..width).step_by(GRID).flat_map(|x| (0..height).step_by(GRID).map(move |y| (x, y))) {
                play.slide(1, vec2(x as f32, y as f32));
                let both = u16::from_le_bytes([0, 1].map(|player| held(play.kit(), player, true)));
                let diagonal = both & 0xf0f0 == 0 && (both < 0x100 || both & 0xff == 0);
                assert!(both.count_ones() <= 1 || diagonal, "{width} by {height} at {x}, {y}: {both:b}");
                (0..16).for_each(|bit| areas[bit] += usize::from(both >> bit & 1) * GRID * GRID);
            }
            assert!(areas.iter().all(|area| *area >= 44 * 44), "{width} by {height}: {areas:?}");
        }
    }

    #[test]
    fn no_button_reaches_into_the_stage() {
        for mut play in screens() {
            let kit = play.kit();
            for (player, versus) in [(0, false), (0, true), (1, true)] {
                let (stage, radius) = (stage(kit, versus), RADIUS * scale(kit));
                for at in (0..8).map(|bit| button(kit, bit, player, versus)) {
                    let outside = max(at.x.abs() - stage.half_width, max(stage.top - at.y, at.y - stage.ground));
                    assert!(outside >= radius, "{at:?} in {:?}", kit.view());
                }
            }
        }
    }

    #[test]
    fn no_choice_of_the_pause_menu_lies_where_a_button_was() {
        let mut menu = Menu::ZERO;
        menu.interrupts = true;
        [Item::Resume, Item::Rematch, Item::Sound, Item::Quit].into_iter().for_each(|item| menu.offer(item, true));
        for mut play in screens() {
            let (width, height) = (play.view.x as usize, play.view.y as usize);
            let mut choices = 0;
            for (x, y) in (0..width).step_by(6).flat_map(|x| (0..height).step_by(6).map(move |y| (x, y))) {
                let at = vec2(x as f32, y as f32);
                let is_near = |(player, versus)| {
                    let kit = play.kit();
                    (0..8).any(|bit| {
                        (button(kit, bit, player, versus) - hud::on_sheet(kit, at)).length() < ACTION_REACH * scale(kit)
                    })
                };
                let is_on_button = [(0, false), (0, true), (1, true)].into_iter().any(is_near);
                let choice = menu.under(play.kit(), Some(at));
                assert!(!is_on_button || choice.is_none(), "{width} by {height} at {x}, {y}");
                choices |= choice.map_or(0, |index| 1 << index);
            }
            assert_eq!(choices, 0b1111);
        }
    }

    #[test]
    fn on_an_upright_phone_two_players_sit_opposite_each_other() {
        let mut play = screens().nth(1).unwrap();
        let turned = |at: Vec2| vec2(-at.x, 844.0 / 0.975 - at.y);
        for bit in 2..8 {
            assert!((turned(button(play.kit(), bit, 0, true)) - button(play.kit(), bit, 1, true)).length() < 0.1);
        }
    }
}

//! The whole game, played through its controls with no browser.

use stickfight::app::{Mode, Screen, StickFight};
use stickfight::rules::bout::VERSUS;
use stickfight::rules::duel::{Duel, Phase};
use stickfight::rules::fighter::Action;
use stickfight::rules::moves::Attack;
use stickfight::rules::*;
use stickfight_kit::math::{Rng, vec2};
use stickfight_kit::testing::Harness;
use stickfight_kit::{Button, Key, Material};

use crate::formats::recorded;
use crate::support::*;

pub type Play = Harness<StickFight>;

const KEYS: [&str; 8] = ["KeyA", "KeyD", "KeyW", "KeyS", "KeyJ", "KeyK", "KeyL", "ShiftLeft"];
/// Steps after which a new menu listens.
pub const CALM: u32 = 31;
const MATERIALS: [Material; 2] = [Material::Pen, Material::Felt];

/// The title, for someone who has won this many pages.
pub fn title(material: Material, cleared: u8) -> Play {
    let mut play = Play::new(material);
    play.host().save = Some((1, vec![cleared, 0]));
    play.steps(1);
    play
}

pub fn said(play: &mut Play) -> String {
    play.host().announcements.last().cloned().unwrap_or_default()
}

pub fn duel(play: &mut Play) -> Duel {
    play.game().bout().duel.clone()
}

/// Takes the menu's choice that starts with these words.
pub fn choose(play: &mut Play, label: &str) {
    play.steps(CALM);
    for _ in 0..8 {
        play.press(Key::RIGHT);
        if said(play).starts_with(label) {
            return play.press(Key::ENTER);
        }
    }
    panic!("the menu has no {label}");
}

pub fn hold_keys(play: &mut Play, buttons: Buttons, steps: u32) {
    for (bit, code) in KEYS.iter().enumerate() {
        play.hold(Key::code(code), buttons >> bit & 1 == 1);
    }
    play.steps(steps);
}

pub fn steps_until(play: &mut Play, done: impl Fn(&mut Play) -> bool) {
    for _ in 0..LONGEST_MATCH {
        if done(play) {
            return;
        }
        play.steps(1);
    }
    panic!("still waiting, after: {}", said(play));
}

/// A round under way, reached by this choice on the title.
pub fn fighting(material: Material, label: &str) -> Play {
    let mut play = title(material, 1);
    choose(&mut play, label);
    steps_until(&mut play, |play| duel(play).phase == Phase::Fight);
    play
}

/// Plays to the result as a person would.
pub fn fight(play: &mut Play, seed: u32) {
    let mut person = Person::new(seed);
    while play.game().scene().0 == Screen::Duel {
        let buttons = person.press(&duel(play));
        hold_keys(play, buttons, 1);
    }
    hold_keys(play, 0, CALM);
}

/// Does as each task of the lesson says, and nothing else.
fn follow_lesson(play: &mut Play) {
    for frame in 0..LONGEST_MATCH as i32 {
        if play.game().scene().1 != Mode::Lesson {
            return hold_keys(play, 0, 1);
        }
        let (task, now, beat) = (said(play), duel(play), frame % 90);
        let far = (now.fighters[0].at.x - now.fighters[1].at.x).abs() > 90.0;
        let attack = |attack| if far { forward(&now, 0) } else { perform(attack, beat) * u8::from(beat < 50) };
        let buttons = match task.rsplit(". ").next().unwrap() {
            "Good!" | "It is your breath" => 0,
            "A and D" => RIGHT,
            "J, J" => attack(Attack::Backhand),
            "K" => attack(Attack::Heavy),
            "Hold S, then J" => attack(Attack::Low),
            "W, then J" => attack(Attack::Air),
            "Shift" => DASH * u8::from(beat < 9),
            "Hold L" => GUARD,
            "Tap L" => {
                play.frame(0.0);
                let called = play.host().lettering.contains(&"Now!".into());
                // The call leaves time for a reaction of 300 ms.
                hold_keys(play, 0, 18 * u32::from(called));
                GUARD * u8::from(called)
            }
            other => panic!("a task that says {other}"),
        };
        hold_keys(play, buttons, 1);
    }
    panic!("stuck in the lesson at: {}", said(play));
}

#[test]
fn a_newcomer_goes_from_the_title_through_the_lesson_to_the_ending() {
    let mut play = Play::new(Material::Pen);
    play.steps(1);
    assert_eq!(said(&mut play), "StickFight. Notebook Duel. Play");
    play.press(Key::ENTER);
    follow_lesson(&mut play);
    assert!(said(&mut play).starts_with("Page 1: Doodle"));
    let ended = (0..60).any(|seed| {
        fight(&mut play, seed);
        let ending = said(&mut play).starts_with("Top of the class!");
        // The first choice is the next page after a win, and a rematch after a loss.
        play.press(Key::ENTER);
        ending
    });
    assert!(ended);
    choose(&mut play, "Share card");
    assert_eq!(play.host().shared_cards, 1);
    assert_eq!(play.host().save, Some((1, vec![10, 0])));
}

#[test]
fn play_goes_on_from_the_saved_page_and_earlier_pages_can_be_chosen() {
    let mut play = title(Material::Pen, 2);
    play.press(Key::ENTER);
    assert!(said(&mut play).starts_with("Page 3: Big Blot"));

    let mut play = title(Material::Pen, 2);
    choose(&mut play, "Page >");
    choose(&mut play, "Play");
    assert!(said(&mut play).starts_with("Page 1: Doodle"));
    fight(&mut play, 0);
    assert!(said(&mut play).starts_with("You beat Doodle"));
    assert_eq!(play.host().save, Some((1, vec![2, 0])));
}

#[test]
fn an_impossible_save_gets_a_notice_and_a_fresh_start() {
    let mut play = title(Material::Pen, 200);
    assert_eq!(play.host().notices.len(), 1);
    play.press(Key::ENTER);
    assert_eq!(play.game().scene(), (Screen::Duel, Mode::Lesson));
}

#[test]
fn escape_and_losing_focus_pause_the_duel() {
    let mut play = fighting(Material::Pen, "Play");
    play.press(Key::ESCAPE);
    let paused = duel(&mut play);
    play.steps(100);
    assert_eq!((duel(&mut play), said(&mut play)), (paused.clone(), "Paused. Resume".into()));
    play.press(Key::ESCAPE);
    play.steps(10);
    assert_eq!(duel(&mut play).clock, paused.clock + 10);
    play.focused = false;
    play.steps(1);
    assert_eq!(play.game().scene().0, Screen::Paused);
}

#[test]
fn m_mutes_and_is_remembered() {
    let mut play = fighting(Material::Pen, "Play");
    play.press(Key::code("KeyM"));
    play.host().tones.clear();
    hold_keys(&mut play, HEAVY, 60);
    assert_eq!((play.host().tones.len(), play.host().save.clone()), (0, Some((1, vec![1, 1]))));
    assert_eq!((play.host().notice.clone(), play.host().hushed), (Some("Sound off".into()), true));
    play.press(Key::code("KeyM"));
    hold_keys(&mut play, JUMP, 60);
    assert!(!play.host().tones.is_empty());
}

#[test]
fn two_players_have_their_own_keys_and_gamepads() {
    for keys in [[Key::code("KeyK"), Key::code("Comma")], [Key::pad(0, Button::North), Key::pad(1, Button::West)]] {
        let mut play = fighting(Material::Pen, "2 players");
        keys.into_iter().for_each(|key| play.press(key));
        let doing = duel(&mut play).fighters.map(|fighter| (fighter.action, fighter.attack));
        assert_eq!(doing, [(Action::Attack, Attack::Heavy), (Action::Attack, Attack::Light)]);
    }
}

#[test]
fn alone_the_arrows_move_too_and_a_gamepad_works_the_menus() {
    let mut play = title(Material::Pen, 1);
    play.press(Key::pad(0, Button::South));
    steps_until(&mut play, |play| duel(play).phase == Phase::Fight);
    play.hold(Key::LEFT, true);
    play.steps(10);
    assert!(duel(&mut play).fighters[0].at.x < -115.0);
    play.press(Key::pad(0, Button::Start));
    play.steps(CALM);
    play.press(Key::pad(0, Button::Right));
    assert_eq!(said(&mut play), "Rematch");
}

#[test]
fn training_shows_frame_advantage_and_changes_its_dummy() {
    let mut play = fighting(Material::Pen, "Training");
    let advantage_of_a_cut = |play: &mut Play| {
        hold_keys(play, RIGHT, 70);
        hold_keys(play, LIGHT, 40);
        play.frame(0.0);
        play.host().lettering.iter().find(|text| text.starts_with("Frame")).cloned().unwrap()
    };
    assert_eq!(advantage_of_a_cut(&mut play), "Frame advantage +2");
    play.press(Key::ESCAPE);
    choose(&mut play, "Dummy");
    assert_eq!(said(&mut play), "Dummy: guards");
    play.press(Key::ESCAPE);
    assert_eq!(advantage_of_a_cut(&mut play), "Frame advantage -8");
}

#[test]
fn a_shared_link_ends_the_same_in_either_material_and_is_no_progress() {
    let mut original = fighting(Material::Pen, "Play");
    fight(&mut original, 3);
    assert!(said(&mut original).starts_with("You beat Scribble"));
    let (result, wins) = (said(&mut original).replace("You", "The challenger"), duel(&mut original).wins);
    choose(&mut original, "Share link");
    for material in MATERIALS {
        let mut play = title(material, 1);
        play.host().link = original.host().shared_links.last().cloned();
        steps_until(&mut play, |play| play.game().scene() == (Screen::Result, Mode::Replay));
        assert_eq!(said(&mut play).rsplit_once(". ").unwrap().0, result.rsplit_once(". ").unwrap().0);
        assert_eq!((duel(&mut play).wins, play.host().save.clone()), (wins, Some((1, vec![1, 0]))));
    }
}

#[test]
fn a_bad_link_gets_a_notice_and_the_title() {
    let (good, _) = recorded(VERSUS, 1);
    for (link, notice) in [(good[..40].to_vec(), "damaged"), ([&[99], &good[1..]].concat(), "another version")] {
        let mut play = fighting(Material::Pen, "Play");
        play.host().link = Some(link);
        play.steps(1);
        assert!(play.host().notice.as_ref().unwrap().contains(notice));
        assert_eq!(play.game().scene().0, Screen::Title);
    }
}

#[test]
fn random_keys_and_taps_never_crash_any_screen() {
    let codes = ["Enter", "Escape", "ArrowRight", "ArrowRight", "KeyM", "Space", "Comma", "KeyD", "KeyJ", "KeyK"];
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let mut play = title(MATERIALS[seed as usize % 2], seed as u8);
        play.touch_device = seed % 3 == 0;
        for _ in 0..150 {
            play.view = vec2(rng.range(320.0, 1400.0), rng.range(320.0, 1000.0));
            play.press(Key::code(codes[rng.below(10) as usize]));
            let at = vec2(rng.unit() * play.view.x, rng.unit() * play.view.y);
            play.tap(at);
            play.steps(rng.below(120));
            play.frame(16.0);
            assert!(!play.host().lettering.is_empty());
        }
    }
}

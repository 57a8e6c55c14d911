//! What keeps a player from losing anything, getting stuck or being misled.

use stickfight::app::{Mode, Screen};
use stickfight::rules::bout::VERSUS;
use stickfight::rules::duel::Phase;
use stickfight::rules::fighter::Action;
use stickfight::rules::*;
use stickfight_kit::math::vec2;
use stickfight_kit::{Button, Key, Material};

use crate::app::*;
use crate::formats::recorded;
use crate::support::Person;

fn lettered(play: &mut Play, words: &str) -> bool {
    play.frame(0.0);
    play.host().lettering.iter().any(|text| text.contains(words))
}

/// Plays as a person would, until something has happened.
fn fight_until(play: &mut Play, done: impl Fn(&mut Play) -> bool) {
    let mut person = Person::new(3);
    while !done(play) {
        assert_eq!(play.game().scene().0, Screen::Duel);
        let buttons = person.press(&duel(play));
        hold_keys(play, buttons, 1);
    }
}

#[test]
fn a_win_is_saved_at_the_blow_that_decides_it() {
    let mut play = fighting(Material::Pen, "Play");
    fight_until(&mut play, |play| duel(play).wins[0] == 1);
    assert_eq!(play.host().save, Some((1, vec![1, 0])));
    fight_until(&mut play, |play| duel(play).wins[0] == 2);
    assert_eq!((duel(&mut play).phase, play.host().save.clone()), (Phase::Aftermath, Some((1, vec![2, 0]))));
}

#[test]
fn a_double_enter_does_not_skip_the_lesson_and_a_later_one_does() {
    let mut play = title(Material::Pen, 0);
    for _ in 0..2 {
        play.press(Key::ENTER);
        play.steps(50);
        assert_eq!(play.game().scene(), (Screen::Duel, Mode::Lesson));
    }
    play.press(Key::code("NumpadEnter"));
    assert_eq!(play.game().scene(), (Screen::Duel, Mode::Match));
}

#[test]
fn the_lesson_can_be_taken_again_names_the_other_keys_and_hints_when_it_stalls() {
    let mut play = title(Material::Pen, 4);
    choose(&mut play, "Lesson");
    assert!(lettered(&mut play, "Esc pauses, M mutes"));
    hold_keys(&mut play, RIGHT, 60);
    play.steps(60);
    assert_eq!(said(&mut play), "Cut, then cut again. J, J");
    hold_keys(&mut play, 0, 300);
    assert_eq!(said(&mut play), "Cut again just as the first lands. J, J");
    hold_keys(&mut play, LEFT, 300);
    assert_eq!(said(&mut play), "Step closer. A and D");
    play.press(Key::ENTER);
    assert_eq!((play.game().scene().0, play.host().save.clone()), (Screen::Title, Some((1, vec![4, 0]))));
}

#[test]
fn pages_turn_both_ways_and_numpad_enter_confirms() {
    let mut play = title(Material::Pen, 4);
    choose(&mut play, "< Page");
    play.press(Key::code("NumpadEnter"));
    assert_eq!(said(&mut play), "Page 3: Big Blot");
    choose(&mut play, "Page >");
    assert_eq!(said(&mut play), "Page 4: Hopscotch");
}

#[test]
fn the_results_menu_waits_half_a_second_and_then_works_whatever_the_thumbs_do() {
    let mut play = fighting(Material::Pen, "Play");
    fight_until(&mut play, |play| play.game().scene().0 == Screen::Result);
    hold_keys(&mut play, DASH, 0);
    for _ in 0..10 {
        assert!(!lettered(&mut play, "Next page"));
        play.press(Key::SPACE);
        play.tap(vec2(640.0, 655.0));
        play.press(Key::code("KeyJ"));
    }
    assert_eq!((play.game().scene().0, play.host().shared_links.len()), (Screen::Result, 0));
    assert!(lettered(&mut play, "Next page"));
    play.press(Key::ENTER);
    assert!(said(&mut play).starts_with("Page 3"));
}

#[test]
fn a_pause_outlasts_the_other_players_keys() {
    let mut play = fighting(Material::Pen, "2 players");
    play.press(Key::ESCAPE);
    let paused = duel(&mut play);
    play.press(Key::ENTER);
    for _ in 0..40 {
        ["KeyD", "Space", "KeyJ", "Comma"].into_iter().for_each(|code| play.press(Key::code(code)));
    }
    assert_eq!((play.game().scene().0, duel(&mut play)), (Screen::Paused, paused));
}

#[test]
fn a_double_click_on_title_does_not_land_on_sound() {
    let mut play = fighting(Material::Pen, "Play");
    play.press(Key::ESCAPE);
    play.steps(CALM);
    for _ in 0..2 {
        play.tap(vec2(1150.0, 655.0));
        play.steps(15);
    }
    assert_eq!((play.game().scene().0, play.kit().muted()), (Screen::Title, false));
    play.tap(vec2(1150.0, 655.0));
    assert!(play.kit().muted());
}

#[test]
fn the_ending_is_seen_after_quitting_in_the_last_knockout_and_again_from_the_title() {
    let won = (0..40).find_map(|seed| {
        let (mut play, mut person) = (title(Material::Pen, 9), Person::new(seed));
        play.press(Key::ENTER);
        while !duel(&mut play).wins.contains(&2) {
            let buttons = person.press(&duel(&mut play));
            hold_keys(&mut play, buttons, 1);
        }
        (duel(&mut play).leader() == Some(0)).then_some(play)
    });
    let mut play = won.unwrap();
    hold_keys(&mut play, 0, 0);
    play.press(Key::ESCAPE);
    choose(&mut play, "Title");
    assert!(said(&mut play).starts_with("Top of the class! 2-"));

    assert!(!lettered(&mut title(Material::Pen, 9), "Ending"));
    let mut play = title(Material::Pen, 10);
    choose(&mut play, "Ending");
    steps_until(&mut play, |play| play.game().scene().0 == Screen::Result);
    assert_eq!(said(&mut play), "Top of the class!");
    choose(&mut play, "Share card");
    assert!(lettered(&mut play, "A+") && !lettered(&mut play, "Share link") && play.host().shared_cards == 1);
}

#[test]
fn a_finished_lesson_is_not_given_again_before_the_first_win() {
    let mut play = title(Material::Pen, 0);
    play.press(Key::ENTER);
    play.steps(100);
    play.press(Key::ENTER);
    steps_until(&mut play, |play| play.game().scene().0 == Screen::Result);
    choose(&mut play, "Title");
    let mut reloaded = Play::new(Material::Pen);
    reloaded.host().save = play.host().save.clone();
    for mut play in [play, reloaded] {
        play.steps(CALM);
        assert!(lettered(&mut play, "Lesson"));
        play.press(Key::ENTER);
        assert_eq!(play.game().scene(), (Screen::Duel, Mode::Match));
    }
}

#[test]
fn a_replay_can_be_skipped_to_the_same_result() {
    let skips: [fn(&mut Play); 3] = [
        |play| steps_until(play, |play| play.game().scene().0 == Screen::Result),
        |play| play.press(Key::ENTER),
        |play| {
            play.press(Key::pad(0, Button::Start));
            choose(play, "Skip replay");
        },
    ];
    let results = skips.map(|skip| {
        let mut play = title(Material::Pen, 0);
        play.host().link = Some(recorded(2, 1).0);
        play.steps(200);
        skip(&mut play);
        (play.game().scene(), said(&mut play), duel(&mut play).hash)
    });
    assert!(
        results[0].0 == (Screen::Result, Mode::Replay) && results.iter().all(|own| *own == results[0]),
        "{results:?}"
    );
}

#[test]
fn training_says_how_to_parry_and_how_a_try_went() {
    for (frames_early, verdict) in [(3, "Parried!"), (15, "Too early"), (-4, "Too late")] {
        let mut play = fighting(Material::Pen, "Training");
        assert!(lettered(&mut play, "Tap L just before a blow to parry"));
        play.press(Key::ESCAPE);
        choose(&mut play, "Dummy");
        play.press(Key::ENTER);
        play.press(Key::ESCAPE);
        steps_until(&mut play, |play| duel(play).fighters[1].action == Action::Attack);
        let startup = duel(&mut play).fighters[1].startup;
        play.steps((startup - frames_early) as u32);
        hold_keys(&mut play, GUARD, 2);
        hold_keys(&mut play, 0, 20);
        assert!(lettered(&mut play, verdict) && said(&mut play).starts_with(verdict), "{}", said(&mut play));
    }
}

#[test]
fn a_level_round_says_that_it_is_a_draw() {
    let mut play = fighting(Material::Pen, "2 players");
    steps_until(&mut play, |play| duel(play).phase == Phase::Aftermath);
    assert_eq!(said(&mut play), "Time! A draw: a round to each");
}

#[test]
fn keys_are_named_as_the_players_keyboard_prints_them() {
    let mut play = title(Material::Pen, 0);
    play.host().layout = [("KeyA", 'Q'), ("KeyM", ','), ("Comma", ';'), ("Period", '.')]
        .map(|(code, sign)| (Key::code(code), sign))
        .into();
    play.press(Key::ENTER);
    assert_eq!(said(&mut play), "Walk up to Doodle. Q and D");
    assert!(lettered(&mut play, "Esc pauses, , mutes"));
    play.press(Key::ESCAPE);
    assert!(
        ["Q D", ";", "Period", "Slash"].iter().all(|name| lettered(&mut play, name)) && !lettered(&mut play, "Comma")
    );
}

#[test]
fn a_notice_covers_no_words_on_any_screen() {
    for view in [vec2(1280.0, 720.0), vec2(390.0, 844.0), vec2(844.0, 390.0)] {
        let is_clear = |play: &mut Play| {
            play.view = view;
            play.steps(CALM);
            let covered = play.covered_by_notice("Nothing can be saved.");
            assert!(covered.is_empty(), "{covered:?} at {view:?} in {:?}", play.game().scene());
        };
        is_clear(&mut title(Material::Pen, 3));
        let mut play = fighting(Material::Pen, "Play");
        is_clear(&mut play);
        play.press(Key::ESCAPE);
        is_clear(&mut play);
        play.press(Key::ESCAPE);
        fight_until(&mut play, |play| duel(play).wins[0] == 2);
        is_clear(&mut play);
        steps_until(&mut play, |play| play.game().scene().0 != Screen::Duel);
        is_clear(&mut play);
    }
}

#[test]
fn a_notice_goes_with_its_screen() {
    let mut play = title(Material::Pen, 1);
    play.host().link = Some(vec![0; 3]);
    play.steps(CALM);
    assert!(play.host().notice.is_some());
    play.press(Key::ENTER);
    assert_eq!(play.host().notice, None);
}

#[test]
fn the_winners_rounds_come_first() {
    let (link, _) = (0..).map(|seed| recorded(VERSUS, seed)).find(|(_, duel)| duel.wins == [1, 2]).unwrap();
    let mut play = title(Material::Pen, 0);
    play.host().link = Some(link);
    steps_until(&mut play, |play| play.game().scene().0 == Screen::Result);
    assert!(said(&mut play).starts_with("Player 2 wins. 2-1 in"));
}

#[test]
fn the_last_win_earns_a_cup_and_leads_to_the_card() {
    let mut play = title(Material::Felt, 9);
    play.press(Key::ENTER);
    let ended = (0..40).any(|seed| {
        fight(&mut play, seed);
        let (won, cup) = (duel(&mut play).leader() == Some(0), lettered(&mut play, "A+"));
        assert_eq!(cup, won);
        play.press(Key::ENTER);
        won
    });
    // The Enter that has turned every page takes nothing here.
    assert_eq!((ended, play.game().scene().0, play.host().shared_cards), (true, Screen::Result, 0));
    play.press(Key::RIGHT);
    play.press(Key::ENTER);
    assert_eq!(play.host().shared_cards, 1);
}

#[test]
fn another_tabs_pages_are_followed_and_this_tabs_are_never_given_up() {
    for (here, there, both) in [(1, 6, 6), (6, 1, 6)] {
        let mut play = title(Material::Pen, here);
        (play.host().save, play.host().save_changed) = (Some((1, vec![there, 0])), true);
        play.press(Key::code("KeyM"));
        assert_eq!(play.host().save, Some((1, vec![both, 1])));
        play.press(Key::ENTER);
        assert!(said(&mut play).starts_with("Page 7"));
    }
}

#[test]
fn a_link_leaves_the_address_with_its_replay() {
    let mut play = title(Material::Pen, 0);
    play.host().link = Some(recorded(2, 1).0);
    play.steps(9);
    play.press(Key::ESCAPE);
    assert!(play.host().link_in_address);
    choose(&mut play, "Title");
    assert!(!play.host().link_in_address);
}

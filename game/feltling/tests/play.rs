//! Plays Feltling natively, through its real controls.

use feltling::coat::{ALL_THREADS, Coat, STAGE_COSTS};
use feltling::layout::{Layout, PROPS, SEAL_PLACE};
use feltling::{Errand, Feltling, WOOL};
use stickfight_kit::math::{Rng, TAU, Vec2, vec2};
use stickfight_kit::testing::Harness;
use stickfight_kit::{Button, Color, Key, Material, Tone, Wave};

type Play = Harness<Feltling>;

const HALF_A_SECOND: u32 = 30;
const TIME_TO_READ: u32 = 40;
const VIEWS: [Vec2; 5] =
    [vec2(1280.0, 720.0), vec2(390.0, 844.0), vec2(844.0, 390.0), vec2(320.0, 320.0), vec2(768.0, 1024.0)];
const STAGE_THREADS: [u8; 7] = [0, 3, 8, 16, 28, 46, 71];

fn resumed(version: u8, save: &[u8]) -> Play {
    let mut play = Play::new(Material::Felt);
    play.host().save = Some((version, save.into()));
    play.steps(1);
    play
}

fn with_threads(threads: u8) -> Play {
    resumed(1, &[threads, 0])
}

/// Taps a place, and waits as long as the cat may take.
fn pat(play: &mut Play, place: usize) {
    play.tap(Layout::of(play.view).middle(place));
    play.steps(HALF_A_SECOND - 1);
}

fn loose_prop(play: &mut Play) -> usize {
    for _ in 0..600 {
        if play.game().loose != 0 {
            return play.game().loose.trailing_zeros() as usize;
        }
        play.steps(1);
    }
    panic!("no thread worked loose in ten seconds");
}

/// Whether wool is uppermost at a point of the seal, whose body has a radius of 60 about (0, 0).
fn is_woolly(play: &Play, point: Vec2) -> bool {
    let layout = Layout::of(play.view);
    play.shows(layout.middle(SEAL_PLACE) + point * layout.zoom, WOOL)
}

fn woolly_points(threads: u8) -> Vec<Vec2> {
    let mut play = with_threads(threads);
    play.frame(0.0);
    let grid = (-15..30).flat_map(|x| (-18..16).map(move |y| vec2(x as f32, y as f32) * 4.0));
    grid.filter(|&point| is_woolly(&play, point)).collect()
}

#[test]
fn taps_play_it_from_the_first_thread_to_the_ending() {
    let mut play = Play::new(Material::Felt);
    let mut stages = Vec::new();
    for thread in 1..=ALL_THREADS {
        assert!(!play.game().is_finished());
        let prop = loose_prop(&mut play);
        pat(&mut play, prop);
        assert!(play.game().carrying);
        pat(&mut play, SEAL_PLACE);
        assert_eq!((play.game().threads, play.game().carrying), (thread, false));
        stages.push(Coat::of(thread - 1).stage);
    }
    assert_eq!(stages.chunk_by(|a, b| a == b).map(<[_]>::len).collect::<Vec<_>>(), [3, 5, 8, 12, 18, 25]);
    assert_eq!(STAGE_COSTS.iter().sum::<u8>(), ALL_THREADS);
    assert!(play.game().is_finished() && play.game().delight > 100);
    assert_eq!(play.host().announcements.last().unwrap(), "Threads: 71. Coat: 6 of 6. The seal is warm at last.");
    assert_eq!(play.host().save, Some((1, vec![71, 0])));
}

#[test]
fn one_key_or_one_gamepad_button_finishes_it_too() {
    for key in [Key::SPACE, Key::ENTER, Key::pad(0, Button::South)] {
        let mut play = Play::new(Material::Felt);
        for _ in 0..400 {
            play.press(key);
            play.steps(HALF_A_SECOND);
        }
        assert!(play.game().is_finished());
    }
}

#[test]
fn a_tap_reaches_every_place_in_every_view() {
    for view in VIEWS {
        let mut play = Play::new(Material::Felt);
        play.view = view;
        for place in 0..=PROPS {
            pat(&mut play, place);
            assert_eq!((play.game().errand, play.game().hops), (Errand::Pat(place), 0), "{view:?}");
            assert!([play.game().cat.x, play.game().cat.y].iter().all(|part| (0.03..1.0).contains(part)));
        }
    }
}

#[test]
fn the_arrows_reach_every_place_in_every_view() {
    for view in VIEWS {
        let (mut play, mut rng, mut reached) = (Play::new(Material::Felt), Rng::new(1), [false; PROPS + 1]);
        play.view = view;
        for _ in 0..1000 {
            play.press([Key::LEFT, Key::RIGHT, Key::UP, Key::DOWN][rng.below(4) as usize]);
            let Errand::Pat(place) = play.game().errand else { panic!("an arrow always picks a place") };
            reached[place] = true;
        }
        assert_eq!(reached, [true; PROPS + 1], "{view:?}");
    }
}

#[test]
fn the_cat_moves_and_the_picture_changes_12_times_a_second() {
    let mut play = with_threads(0);
    play.steps(3);
    play.frame(0.0);
    let (mut moves, mut picture) = (Vec::new(), play.frame(0.0));
    for frame in 0..60 {
        // Sent to and fro, the cat never arrives.
        let corner = vec2(if frame / 10 % 2 == 0 { 1270.0 } else { 10.0 }, 300.0);
        play.touch(0, corner);
        play.lift(0, corner);
        let before = play.game().cat;
        play.steps(1);
        play.frame(0.0);
        let changed = std::mem::replace(&mut picture, play.frame(0.0)) != picture;
        assert_eq!(changed, play.game().cat != before, "frame {frame}");
        moves.push(changed);
    }
    assert_eq!(moves, [true, false, false, false, false].repeat(12));
}

#[test]
fn the_cat_holds_one_thread_at_a_time_and_only_a_loose_one() {
    let mut play = with_threads(0);
    play.game().loose = 0b110;
    pat(&mut play, 0);
    assert!(!play.game().carrying);
    pat(&mut play, 1);
    pat(&mut play, 2);
    assert!(play.game().carrying);
    assert_eq!(play.game().loose & 0b110, 0b100);
    pat(&mut play, SEAL_PLACE);
    pat(&mut play, SEAL_PLACE);
    assert_eq!(play.game().threads, 1);
}

#[test]
fn the_coat_fills_from_crown_to_belly() {
    let first_stage = |point| {
        STAGE_THREADS.iter().position(|&threads| {
            let mut play = with_threads(threads);
            play.frame(0.0);
            is_woolly(&play, point)
        })
    };
    let crown_to_belly = [(0.0, -47.0), (48.0, -28.0), (54.0, 4.0), (0.0, 30.0), (78.0, 38.0), (0.0, 53.0)];
    assert_eq!(crown_to_belly.map(|(x, y)| first_stage(vec2(x, y))), [1, 2, 3, 4, 5, 6].map(Some));
}

#[test]
fn each_stage_adds_a_plain_amount_of_wool_and_each_thread_some() {
    let areas = STAGE_THREADS.map(|threads| woolly_points(threads).len() * 16);
    assert!(areas[..6].windows(2).all(|pair| pair[1] > pair[0] + 1000), "{areas:?}");
    assert!((0..ALL_THREADS).all(|threads| Coat::of(threads + 1).clumps > Coat::of(threads).clumps));
}

#[test]
fn no_wool_ever_covers_the_face() {
    let ring = |size: f32| (0..24).map(move |step| Vec2::from_angle(step as f32 * TAU / 24.0) * size);
    let face: Vec<_> =
        [0.0, 0.4, 0.7, 1.0].into_iter().flat_map(ring).map(|at| vec2(at.x * 34.0, at.y * 26.0 - 9.0)).collect();
    for threads in 0..=ALL_THREADS {
        let mut play = with_threads(threads);
        play.frame(0.0);
        assert!(!face.iter().any(|&point| is_woolly(&play, point)), "{threads} threads");
    }
}

fn sound_of(play: &mut Play, place: usize) -> Tone {
    // The first pat brings the cat there, so the second has one hop before it.
    pat(play, place);
    play.host().tones.clear();
    pat(play, place);
    play.host().tones[1].0
}

#[test]
fn six_kinds_of_prop_have_six_sounds() {
    let mut play = with_threads(0);
    let mut sounds: Vec<_> = (0..PROPS).map(|prop| format!("{:?}", sound_of(&mut play, prop))).collect();
    sounds.sort();
    sounds.dedup();
    assert_eq!(sounds.len(), 6);
}

#[test]
fn the_coat_muffles_the_seal() {
    let squeak = Tone::new(Wave::Sawtooth, 330, 520, 200).attack(40);
    let cutoffs = STAGE_THREADS.map(|threads| {
        let heard = sound_of(&mut with_threads(threads), SEAL_PLACE);
        (1..20_000).find(|&hz| squeak.lowpass(hz) == heard).unwrap()
    });
    assert!(cutoffs.windows(2).all(|pair| pair[1] < pair[0] * 5 / 6), "{cutoffs:?}");
}

#[test]
fn a_save_keeps_the_threads_given_and_the_one_in_hand() {
    let mut play = resumed(1, &[20, 1]);
    assert_eq!((play.game().threads, play.game().carrying, play.host().notices.len()), (20, true, 0));
}

#[test]
fn an_impossible_save_starts_afresh_with_a_notice() {
    for (version, save) in [(1, &[72, 0][..]), (1, &[5, 4]), (1, &[5]), (2, &[5, 0])] {
        let mut play = resumed(version, save);
        assert_eq!((play.game().threads, play.host().notices.len()), (0, 1), "{save:?}");
    }
}

#[test]
fn starting_again_is_only_for_the_end_and_must_be_asked_twice() {
    const NEW_GAME: Key = Key::code("KeyN");
    for (threads, presses, left) in [(70, 2, 70), (71, 1, 71), (71, 2, 0)] {
        let mut play = with_threads(threads);
        for _ in 0..presses {
            play.press(NEW_GAME);
            play.steps(TIME_TO_READ);
        }
        assert_eq!((play.game().threads, play.host().save.take()), (left, Some((1, vec![left, 0]))));
    }
}

#[test]
fn the_question_must_have_been_seen_and_is_cancelled_by_dismissing_it() {
    let ball = Layout::of(VIEWS[0]).button(2);
    let mut play = with_threads(ALL_THREADS);
    for _ in 0..30 {
        play.tap(ball);
        play.steps(HALF_A_SECOND - 2);
    }
    let dismissals: [fn(&mut Play); 4] = [
        |play| play.press(Key::ESCAPE),
        Play::tap_notice,
        |play| play.tap(vec2(600.0, 600.0)),
        |play| play.press(Key::code("KeyC")),
    ];
    for dismiss in dismissals {
        dismiss(&mut play);
        play.steps(TIME_TO_READ);
        play.tap(ball);
        assert_eq!(play.game().threads, ALL_THREADS);
    }
    play.steps(TIME_TO_READ);
    play.tap(ball);
    assert_eq!((play.game().threads, play.host().notice.clone(), play.host().shared_cards), (0, None, 1));
}

#[test]
fn the_buttons_are_a_fingertip_wide_and_leave_the_cat_alone() {
    for view in VIEWS {
        let (mut play, layout) = (with_threads(9), Layout::of(view));
        play.view = view;
        play.tap(layout.button(0) + vec2(22.0, 0.0));
        play.tap(layout.button(1) - vec2(0.0, 22.0));
        assert!(play.kit().muted());
        assert_eq!((play.host().shared_cards, play.game().hops), (1, 0));
    }
}

#[test]
fn random_play_in_changing_views_keeps_the_cat_in_sight() {
    let (mut play, mut rng) = (with_threads(60), Rng::new(5));
    for turn in 0..3000 {
        match rng.below(20) {
            0 => play.view = VIEWS[rng.below(5) as usize],
            1..6 => play.press(Key::SPACE),
            _ => play.tap(vec2(rng.unit() * play.view.x, rng.range(0.3, 1.0) * play.view.y)),
        }
        play.steps(rng.below(40));
        if turn % 200 == 0 {
            play.frame(0.0);
        }
        let Feltling { cat, threads, .. } = *play.game();
        assert!((0.0..=1.0).contains(&cat.x) && (0.2..=1.0).contains(&cat.y) && threads <= ALL_THREADS);
    }
}

#[test]
fn mute_is_remembered() {
    let mut play = resumed(1, &[20, 1]);
    play.press(Key::code("KeyM"));
    let (version, save) = play.host().save.take().unwrap();
    let mut play = resumed(version, &save);
    assert_eq!((play.kit().muted(), play.game().threads, play.game().carrying), (true, 20, true));
}

#[test]
fn the_question_of_starting_again_expires() {
    // No step runs while the player is away, however long that is.
    for (steps, focused) in [(8 * 60, true), (1, false)] {
        let mut play = with_threads(ALL_THREADS);
        play.press(Key::code("KeyN"));
        play.focused = focused;
        play.steps(steps);
        play.focused = true;
        play.press(Key::code("KeyN"));
        assert_eq!((play.game().threads, play.host().notices.len()), (ALL_THREADS, 2));
    }
}

#[test]
fn the_arrow_the_tip_of_a_thread_and_the_tail_take_the_tap_of_their_owner() {
    let of_a_prop = [vec2(0.0, -62.0), vec2(41.0, -36.0), vec2(0.0, 24.0), vec2(-28.0, 0.0)];
    let of_the_seal = [vec2(0.0, -94.0), vec2(130.0, 0.0), vec2(76.0, -62.0), vec2(-70.0, 52.0)];
    for view in VIEWS {
        let (mut play, layout) = (with_threads(0), Layout::of(view));
        play.view = view;
        for place in 0..=SEAL_PLACE {
            for part in if place == SEAL_PLACE { of_the_seal } else { of_a_prop } {
                let at = layout.middle(place) + part * layout.zoom;
                play.tap(at);
                // Where one thing is drawn over another, either may have it.
                let Errand::Pat(patted) = play.game().errand else { panic!("{part:?} of {place} in {view:?}") };
                let on_top = (layout.middle(patted) - at).length() < 50.0 * layout.zoom;
                assert!(patted == place || on_top, "{part:?} of {place} went to {patted} in {view:?}");
            }
        }
    }
}

#[test]
fn the_cat_stays_on_the_grass_when_the_phone_is_turned() {
    let mut play = with_threads(0);
    play.view = vec2(390.0, 844.0);
    play.tap(vec2(130.0, 100.0));
    play.steps(HALF_A_SECOND);
    play.view = vec2(844.0, 390.0);
    play.steps(5);
    assert!(play.game().cat.y * play.view.y > Layout::of(play.view).horizon);
}

#[test]
fn a_keyboard_is_shown_its_keys_and_the_next_step_when_it_is_idle() {
    let mut play = with_threads(9);
    // The first picture letters the title too.
    play.frame(0.0);
    play.press(Key::LEFT);
    for (steps, touch, keys) in [(1, false, &["M", "C"][..]), (360, false, &["M", "C", "Space"]), (1, true, &[])] {
        play.touch_device = touch;
        play.steps(steps);
        play.frame(0.0);
        assert_eq!(play.host().lettering, keys);
    }
}

#[test]
fn a_bead_turns_to_wool_for_each_stage() {
    for (stage, threads) in STAGE_THREADS.into_iter().enumerate() {
        let mut play = with_threads(threads);
        play.frame(0.0);
        assert_eq!((0..6).filter(|bead| is_woolly(&play, vec2(*bead as f32 * 16.0 - 32.0, 101.0))).count(), stage);
    }
}

#[test]
fn each_stage_before_the_last_brings_a_visitor() {
    // The height at which each roams, and a colour of its own.
    let visitors = [(296.0, None), (183.0, Some(Color::ACCENT)), (243.0, Some(WOOL)), (324.0, Some(Color::ACCENT))];
    for (stage, (height, color)) in visitors.into_iter().chain([(56.0, Some(WOOL))]).enumerate() {
        let [before, after] = [stage, stage + 1].map(|stage| {
            let mut play = with_threads(STAGE_THREADS[stage]);
            play.frame(0.0);
            let color = color.unwrap_or(play.kit().mix(Color::RIVAL, WOOL, 0.5));
            (600..680).filter(|x| play.shows(vec2(*x as f32, height), color)).count()
        });
        assert!(after > before, "stage {}", stage + 1);
    }
}

#[test]
fn the_ending_invites_the_player_to_share_it_once() {
    let mut play = resumed(1, &[70, 1]);
    pat(&mut play, SEAL_PLACE);
    assert!(play.host().notices.is_empty());
    play.steps(1200);
    assert_eq!(play.host().notices, ["Share a picture?"]);
}

#[test]
fn a_tap_on_the_invitation_shares_and_mute_stops_the_lullaby() {
    let mut play = resumed(1, &[70, 1]);
    pat(&mut play, SEAL_PLACE);
    play.press(Key::code("KeyM"));
    assert!(play.host().hushed);
    play.steps(360);
    play.tap_notice();
    assert_eq!(play.host().shared_cards, 1);
}

#[test]
fn a_notice_covers_no_words() {
    for view in VIEWS {
        let mut play = with_threads(71);
        play.view = view;
        assert_eq!(play.covered_by_notice("Once more to start again."), [""; 0], "{view:?}");
    }
}

#[test]
fn a_button_answers_to_the_letter_on_its_label_and_to_that_place_on_qwerty() {
    let mut play = with_threads(3);
    play.press(Key::letter("m"));
    assert!(play.kit().muted());
    // On QWERTY one press is both.
    play.hold(Key::letter("m"), true);
    play.press(Key::code("KeyM"));
    assert!(!play.kit().muted());
    play.press(Key::letter("c"));
    assert_eq!(play.host().shared_cards, 1);
}

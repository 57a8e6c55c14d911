use super::*;
use crate::math::Rng;
use crate::{Key, Tone, Wave};

fn space(kit: &mut Kit) -> u32 {
    u32::from(kit.held(Key::SPACE)) + 2 * u32::from(kit.pressed(Key::SPACE))
}

fn steps_in(play: &mut Harness<Probe>, milliseconds: f32) -> usize {
    play.frame(milliseconds);
    std::mem::take(&mut play.game().seen).len()
}

#[test]
fn ten_seconds_are_600_steps_at_any_refresh_rate() {
    for hz in [24, 30, 60, 75, 120, 144] {
        let mut play = stepping(space);
        let steps: usize = (0..10 * hz).map(|_| steps_in(&mut play, 1000.0 / hz as f32)).sum();
        assert!((599..=600).contains(&steps), "{steps} steps at {hz} Hz");
    }
}

#[test]
fn jittery_timestamps_at_60_hz_still_give_one_step_a_frame() {
    for phase in 0..16 {
        let (mut play, mut rng, mut late) = (stepping(space), Rng::new(phase), 0.0);
        play.frame(phase as f32);
        let mut uneven = 0;
        for _ in 0..300 {
            let was_late = std::mem::replace(&mut late, rng.range(-2.0, 2.0));
            uneven += usize::from(steps_in(&mut play, FRAME + late - was_late) != 1);
        }
        assert!(uneven <= 2, "{uneven} uneven frames");
    }
}

#[test]
fn a_stall_is_not_caught_up_and_time_never_runs_backwards() {
    let mut play = stepping(space);
    assert!((5..=6).contains(&steps_in(&mut play, 60_000.0)));
    assert!(steps_in(&mut play, -500.0) + steps_in(&mut play, f32::NAN) <= 1);
    assert_eq!(steps_in(&mut play, FRAME), 1);
}

#[test]
fn twelve_steps_a_second_start_a_pose() {
    let mut play = stepping(|kit| kit.is_pose_step().into());
    play.steps(60);
    assert_eq!(play.game().seen, [0, 0, 0, 0, 1].repeat(12));
}

#[test]
fn a_press_shorter_than_a_step_counts_once() {
    let mut play = stepping(space);
    play.hold(Key::SPACE, true);
    play.frame(1.0);
    play.hold(Key::SPACE, false);
    play.steps(2);
    assert_eq!(play.game().seen, [3, 0]);
}

#[test]
fn a_repeating_key_is_pressed_once() {
    let mut play = stepping(space);
    for _ in 0..3 {
        play.hold(Key::SPACE, true);
        play.steps(1);
    }
    assert_eq!(play.game().seen, [3, 1, 1]);
}

#[test]
fn losing_focus_releases_keys_tells_the_game_once_and_stops_it() {
    let mut play = stepping(|kit| space(kit) + 10 * u32::from(kit.focus_lost()));
    play.hold(Key::SPACE, true);
    play.steps(1);
    play.focused = false;
    play.steps(30);
    play.focused = true;
    play.steps(1);
    assert_eq!(play.game().seen, [3, 10, 0]);
}

#[test]
fn fingers_are_followed_apart_and_too_many_are_ignored() {
    let mut play = stepping(|kit| kit.pointers().map(|pointer| pointer.at.x as u32).sum());
    play.touch(7, vec2(1.0, 0.0));
    play.touch(9, vec2(20.0, 0.0));
    play.steps(1);
    play.slide(9, vec2(300.0, 0.0));
    play.lift(7, vec2(1.0, 0.0));
    play.steps(1);
    (10..40).for_each(|finger| play.touch(finger, vec2(1.0, 0.0)));
    play.steps(1);
    assert_eq!(play.game().seen, [21, 300, 309]);
}

#[test]
fn a_mouse_hovers_only_in_the_step_after_it_moves() {
    let mut play = stepping(|kit| kit.hover().map_or(0, |at| at.x as u32));
    play.slide(1, vec2(40.0, 0.0));
    play.steps(2);
    assert_eq!(play.game().seen, [40, 0]);
}

#[test]
fn a_flash_lasts_two_steps() {
    let mut play = stepping(|kit| {
        if kit.steps() == 2 {
            kit.flash();
        }
        0
    });
    play.frame(0.0);
    assert_eq!([(); 5].map(|()| play.frame(FRAME).all(Op::Fill).len()), [0, 1, 1, 0, 0]);
}

/// Asks for a flash or for lightning in every step, and says whether it began.
fn storm(kit: &mut Kit) -> u32 {
    (kit.clock.flash_left, kit.clock.lightning_left) = (0, 0);
    if kit.is_pose_step() {
        kit.lightning()
    } else {
        kit.flash()
    }
    (kit.clock.flash_left + kit.clock.lightning_left > 0).into()
}

#[test]
fn no_second_holds_more_than_three_flashes() {
    let mut play = stepping(storm);
    play.steps(600);
    assert_eq!(play.game().seen.windows(61).map(|second| second.iter().sum::<u32>()).max(), Some(3));
}

#[test]
fn reduced_motion_allows_no_flash() {
    let mut play = stepping(storm);
    play.reduced_motion = true;
    play.steps(100);
    assert_eq!(play.game().seen, [0; 100]);
}

#[test]
fn muting_stops_tones() {
    let mut play = stepping(|kit| {
        kit.play(&[Tone::new(Wave::Sine, 440, 440, 100)], 1.0);
        kit.set_muted(!kit.muted());
        0
    });
    play.steps(4);
    assert_eq!(play.host().tones.len(), 2);
}

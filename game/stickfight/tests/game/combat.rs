//! Frame data, collision, guard and parry.

use stickfight::rules::bout::VERSUS;
use stickfight::rules::collision::Sweep;
use stickfight::rules::duel::{AFTERMATH_FRAMES, Duel, Phase, ROUND_FRAMES};
use stickfight::rules::fighter::{ARENA, Action, Fighter};
use stickfight::rules::ladder::{HERO, LADDER};
use stickfight::rules::moves::Attack;
use stickfight::rules::skeleton::{Blade, Circle};
use stickfight::rules::*;
use stickfight_kit::math::vec2;

use crate::support::*;

const CLOSE: f32 = 90.0;
const FAR: f32 = 400.0;

/// The duel at the moment when a heavy attack meets a defender who presses `defence`.
fn heavy_against(defence: impl Fn(i32) -> Buttons) -> Duel {
    let mut duel = duel_at(CLOSE);
    assert_eq!(until_contact(&mut duel, |frame| [HEAVY, defence(frame)]), Some(24));
    duel
}

fn guard_from(start: i32) -> impl Fn(i32) -> Buttons {
    move |frame| if frame >= start { GUARD } else { 0 }
}

#[test]
fn light_and_heavy_have_their_frame_data() {
    for (button, expected) in [(LIGHT, [9, 3, 15]), (HEAVY, [24, 4, 26])] {
        let mut duel = duel_at(FAR);
        let mut counted = [0; 3];
        for _ in 0..80 {
            duel.step([button, 0]);
            let fighter = &duel.fighters[0];
            if fighter.action == Action::Attack {
                counted[if fighter.swinging() { 1 } else { 2 * usize::from(counted[1] > 0) }] += 1;
            }
        }
        assert_eq!(counted, expected);
    }
}

#[test]
fn guard_six_frames_before_impact_parries_and_seven_only_guards() {
    for early in 0..=6 {
        let duel = heavy_against(guard_from(24 - early));
        assert!(duel.fighters[1].events.has(Event::Parried), "{early} frames early");
        assert_eq!((duel.freeze, duel.fighters[0].action), (9, Action::Stagger));
    }
    let duel = heavy_against(guard_from(24 - 7));
    assert!(duel.fighters[1].events.has(Event::Guarded));
    assert_eq!((duel.freeze, duel.fighters[0].action, duel.fighters[1].health), (3, Action::Attack, 100.0));
}

#[test]
fn a_parry_leaves_time_for_a_heavy_answer() {
    let mut duel = heavy_against(guard_from(20));
    hold(&mut duel, [GUARD, 0], 9 + 6);
    until_contact(&mut duel, |_| [GUARD, HEAVY]);
    assert!(duel.fighters[0].events.has(Event::Smashed));
}

#[test]
fn the_parry_rearms_22_frames_after_a_press() {
    let twice = |gap: i32| heavy_against(move |frame| if frame == 23 - gap || frame >= 23 { GUARD } else { 0 });
    assert!(twice(21).fighters[1].events.has(Event::Guarded));
    assert!(twice(22).fighters[1].events.has(Event::Parried));
}

#[test]
fn the_parry_rearms_at_once_when_it_works() {
    let mut duel = heavy_against(guard_from(22));
    hold(&mut duel, [0, 0], 9);
    let mut attacker = duel_at(CLOSE);
    hold(&mut attacker, [LIGHT, 0], 6);
    duel.fighters[0] = attacker.fighters[0];
    until_contact(&mut duel, |_| [0, GUARD]);
    assert!(duel.fighters[1].events.has(Event::Parried));
}

#[test]
fn hitstop_grows_with_the_blow() {
    let mut light = duel_at(CLOSE);
    until_contact(&mut light, |_| [LIGHT, 0]);
    assert_eq!((light.freeze, heavy_against(|_| 0).freeze), (5, 8));

    let before = light.fighters.map(|fighter| fighter.body);
    hold(&mut light, [LEFT, RIGHT], 5);
    assert_eq!(light.fighters.map(|fighter| fighter.body), before);
}

#[test]
fn a_guard_without_stamina_breaks() {
    let mut duel = duel_at(CLOSE);
    duel.fighters[1].stamina = 20.0;
    until_contact(&mut duel, |_| [HEAVY, GUARD]);
    assert!(duel.fighters[1].events.has(Event::GuardBroken));
    assert_eq!((duel.freeze, duel.fighters[1].health), (12, 100.0));
    assert!(duel.advantage() > 24, "a broken guard is open to a heavy attack");
}

#[test]
fn an_attack_without_stamina_is_slow_and_weak() {
    let mut duel = duel_at(CLOSE);
    duel.fighters[0].stamina = 0.0;
    assert_eq!(until_contact(&mut duel, |_| [LIGHT, 0]), Some(9 + 14));
    assert_eq!(duel.fighters[1].health, 95.5);
}

#[test]
fn low_attacks_pass_a_standing_guard_and_air_attacks_a_crouching_one() {
    for (attack, guard, stopped) in [
        (Attack::Low, GUARD, false),
        (Attack::Low, GUARD | CROUCH, true),
        (Attack::Air, GUARD, true),
        (Attack::Air, GUARD | CROUCH, false),
        (Attack::Light, GUARD | CROUCH, true),
    ] {
        let mut duel = duel_at(64.0);
        until_contact(&mut duel, |frame| [perform(attack, frame), guard]).expect("it lands");
        assert_eq!(duel.fighters[1].health == 100.0, stopped, "{attack:?} against {guard}");
    }
}

#[test]
fn a_missed_heavy_can_be_punished() {
    let mut duel = duel_at(110.0);
    let dodge = |frame| match frame {
        ..14 => 0,
        14..30 => DASH,
        30..34 => LEFT | (DASH * u8::from(frame > 30)),
        _ => LIGHT,
    };
    until_contact(&mut duel, |frame| [HEAVY | GUARD, dodge(frame)]);
    assert!(duel.fighters[0].events.has(Event::Cut));
    assert_eq!(duel.fighters[1].health, 100.0);
}

#[test]
fn a_press_five_frames_early_is_buffered_and_six_is_not() {
    for (early, attacks) in [(5, true), (6, false)] {
        let mut duel = duel_at(FAR);
        for frame in 0..=27 {
            duel.step([if frame == 0 { LIGHT } else { HEAVY * u8::from(frame == 27 - early) }, 0]);
        }
        assert_eq!(duel.fighters[0].action == Action::Attack, attacks);
    }
}

#[test]
fn the_buffer_does_not_age_in_hitstop() {
    let mut duel = duel_at(CLOSE);
    until_contact(&mut duel, |_| [LIGHT, 0]);
    hold(&mut duel, [0, 0], 1);
    hold(&mut duel, [LIGHT, 0], 1);
    hold(&mut duel, [0, 0], 3 + 3);
    assert_eq!(duel.fighters[0].attack, Attack::Backhand);
    until_contact(&mut duel, |_| [0, GUARD]);
    assert!(duel.fighters[1].events.has(Event::Cut), "the backhand follows before the guard can rise");
}

#[test]
fn a_held_jump_goes_higher_than_a_tapped_one() {
    let peak = |held_for: i32| {
        let mut duel = duel_at(FAR);
        (0..60).fold(0.0_f32, |peak, frame| {
            duel.step([JUMP * u8::from(frame < held_for), 0]);
            peak.max(-duel.fighters[0].at.y)
        })
    };
    assert!(peak(3) > 40.0 && peak(60) > peak(3) * 1.5, "{} and {}", peak(3), peak(60));
}

fn upright(x: f32) -> Blade {
    Blade { hilt: vec2(x, -22.0), tip: vec2(x, 22.0) }
}

#[test]
fn a_fast_cut_cannot_pass_through() {
    let head = [Circle { centre: vec2(0.0, 0.0), radius: 9.0 }];
    for start in 10..190 {
        let (from, to) = (upright(-start as f32), upright(200.0 - start as f32));
        assert!(Sweep { from, to: from }.hit(&head).is_none() && Sweep { from: to, to }.hit(&head).is_none());
        assert!(Sweep { from, to }.hit(&head).is_some(), "from {start}");
    }
}

#[test]
fn a_blade_just_outside_a_circle_misses() {
    let hits = |x, y| {
        let circle = [Circle { centre: vec2(x, y), radius: 11.0 }];
        Sweep { from: upright(-40.0), to: upright(0.0) }.hit(&circle).is_some()
    };
    assert_eq!([hits(10.99, 0.0), hits(11.01, 0.0)], [true, false], "beside the edge");
    assert_eq!([hits(0.0, 32.99), hits(0.0, 33.01)], [true, false], "beyond the tip");
}

#[test]
fn simultaneous_hits_trade() {
    // Two stabs from so close that the blades are past each other's hilts.
    let mut duel = duel_at(50.0);
    until_contact(&mut duel, |_| [CROUCH | LIGHT; 2]);
    assert_eq!(duel.fighters.map(|fighter| (fighter.health, fighter.action)), [(92.0, Action::Hurt); 2]);
}

#[test]
fn crossing_blades_clash() {
    for button in [LIGHT, HEAVY] {
        let mut duel = duel_at(130.0);
        until_contact(&mut duel, |_| [button; 2]);
        assert!(duel.fighters.iter().all(|fighter| fighter.events.has(Event::Clashed) && fighter.health == 100.0));
    }
}

#[test]
fn a_round_goes_to_the_healthier_fighter_when_time_runs_out() {
    let mut duel = duel_at(FAR);
    duel.fighters[0].health = 99.0;
    hold(&mut duel, [0, 0], ROUND_FRAMES + AFTERMATH_FRAMES);
    assert_eq!((duel.wins, duel.round, duel.fighters[0].health), ([0, 1], 2, 100.0));
}

#[test]
fn two_idle_people_draw() {
    let duel = play_page(VERSUS, 0, |_, _| 0);
    assert_eq!((duel.wins, duel.leader()), ([2, 2], None));
}

#[test]
fn practice_never_ends() {
    let mut duel = duel_at(CLOSE);
    duel.practise();
    for frame in 0..2 * ROUND_FRAMES {
        duel.step([forward(&duel, 0) | (HEAVY * u8::from(frame % 2 == 0)), 0]);
        assert!(duel.phase == Phase::Fight && duel.fighters[1].action != Action::Down);
    }
}

#[test]
fn the_boss_speeds_up_at_half_health() {
    let startup = |health| {
        let mut duel = duel_with(LADDER[9].build, CLOSE);
        duel.fighters[0].health = health;
        until_contact(&mut duel, |_| [LIGHT, 0]).unwrap()
    };
    assert!(startup(40.0) < startup(140.0));
}

#[test]
fn swapping_sides_mirrors_the_result() {
    let flip = |buttons: Buttons| buttons & !(LEFT | RIGHT) | (buttons & LEFT) << 1 | (buttons & RIGHT) >> 1;
    let state = |fighter: &Fighter, side: f32| {
        let tip = fighter.body.blade.tip;
        (fighter.at.x * side, fighter.at.y, tip.x * side, tip.y, fighter.health, fighter.stamina, fighter.action)
    };
    for seed in 0..60 {
        let rival = LADDER[seed as usize % 10].build;
        let (mut duel, mut mirror) = (Duel::ZERO, Duel::ZERO);
        duel.start(HERO, rival);
        mirror.start(rival, HERO);
        let mut monkeys = [Monkey::new(seed), Monkey::new(!seed)];
        while duel.phase != Phase::Over {
            let buttons = [0, 1].map(|side| monkeys[side].press(&duel, side));
            duel.step(buttons);
            mirror.step([flip(buttons[1]), flip(buttons[0])]);
            for side in 0..2 {
                assert_eq!(state(&duel.fighters[side], 1.0), state(&mirror.fighters[1 - side], -1.0), "seed {seed}");
            }
        }
        assert_eq!(duel.wins, [mirror.wins[1], mirror.wins[0]]);
    }
}

#[test]
fn random_buttons_keep_both_fighters_finite_and_in_the_arena() {
    for seed in 0..200 {
        let mut monkey = Monkey::new(seed);
        play_page(seed as usize % 10, seed, |duel, _| {
            for fighter in &duel.fighters {
                assert!(fighter.at.x.abs() <= ARENA && (-260.0..=0.0).contains(&fighter.at.y), "{:?}", fighter.at);
                assert!((0.0..=1.0).contains(&fighter.vigour()) && (0.0..=100.0).contains(&fighter.stamina));
                let body = &fighter.body;
                let limbs = body.arms.iter().chain(&body.legs).flat_map(|limb| [limb.joint, limb.end]);
                for joint in limbs.chain([body.head, body.blade.tip]) {
                    assert!((joint - fighter.at).length() < 200.0, "seed {seed}: {joint:?} from {:?}", fighter.at);
                }
            }
            monkey.press(duel, 0)
        });
    }
}

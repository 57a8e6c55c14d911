//! What must be true of every frame that a player sees.

use stickfight::rules::duel::Phase;
use stickfight::rules::fighter::Action;
use stickfight::rules::ladder::{HERO, LADDER};
use stickfight::rules::moves::Attack;
use stickfight::rules::*;

use crate::support::*;

#[test]
fn the_skeleton_has_its_proportions_and_points_at_the_opponent() {
    let mut duel = duel_at(200.0);
    for buttons in [0, GUARD] {
        hold(&mut duel, [buttons; 2], 20);
        for (fighter, facing) in duel.fighters.iter().zip([1.0, -1.0]) {
            let body = &fighter.body;
            let bones = [
                (body.neck - body.hips, 38.0),
                (body.head - body.neck, 11.0),
                (body.arms[0].joint - body.shoulder, 18.0),
                (body.arms[0].end - body.arms[0].joint, 18.0),
                (body.legs[0].joint - body.hips, 22.0),
                (body.legs[0].end - body.legs[0].joint, 22.0),
                (body.blade.tip - body.blade.hilt, 44.0),
            ];
            for (bone, length) in bones {
                assert!((bone.length() / length - 1.0).abs() < 0.02, "{bone:?} should be {length} long");
            }
            assert!((body.blade.tip.x - body.blade.hilt.x) * facing > 0.0);
        }
    }
}

#[test]
fn planted_feet_never_slide_and_joints_bend_the_right_way() {
    for seed in 0..40 {
        let mut monkey = Monkey::new(seed);
        let mut last = duel_at(200.0);
        play_page(seed as usize % 10, seed, |duel, _| {
            for (fighter, before) in duel.fighters.iter().zip(&last.fighters) {
                let body = &fighter.body;
                for (leg, was) in body.legs.iter().zip(&before.body.legs) {
                    if duel.phase != Phase::Ready && leg.end.y == 0.0 && was.end.y == 0.0 {
                        assert_eq!(leg.end.x, was.end.x, "seed {seed}: a foot slid in {:?}", fighter.action);
                    }
                    let knee = (leg.joint - body.hips).cross(leg.end - leg.joint) * body.facing;
                    assert!(knee > -0.1 || leg.joint.y == -2.0, "seed {seed}: a knee bent backwards");
                }
                for arm in &body.arms {
                    let elbow = (arm.joint - body.shoulder).cross(arm.end - arm.joint) * body.facing;
                    assert!(elbow < 0.1, "seed {seed}: an elbow bent backwards in {:?}", fighter.action);
                }
                assert!(body.blade.tip.y <= 0.0, "seed {seed}: a blade is in the ground");
            }
            last = duel.clone();
            monkey.press(duel, 0)
        });
    }
}

#[test]
fn every_attack_of_every_weapon_lands_from_touching_distance_outwards() {
    for build in LADDER.iter().map(|opponent| opponent.build).chain([HERO]) {
        for attack in [Attack::Light, Attack::Low, Attack::Lunge, Attack::Heavy, Attack::Rising] {
            for (gap, stance) in [(56.0, 0), (75.0, 0), (90.0, 0), (75.0, CROUCH)] {
                let mut duel = duel_with(build, gap);
                let contact = until_contact(&mut duel, |frame| [perform(attack, frame), stance]);
                assert!(contact.is_some(), "{attack:?} by {build:?} from {gap} against {stance}");
            }
        }
    }
}

#[test]
fn each_attack_winds_up_before_it_strikes_and_hits_with_the_blade_that_is_shown() {
    for attack in ATTACKS {
        let mut duel = duel_at(if attack == Attack::Lunge { 170.0 } else { 80.0 });
        let mut drawn_back = f32::MAX;
        let landed = (0..120).any(|frame| {
            duel.step([perform(attack, frame), 0]);
            let fighter = &duel.fighters[0];
            if fighter.action != Action::Attack || fighter.attack != attack {
                return false;
            }
            drawn_back = drawn_back.min(fighter.body.blade.tip.x - fighter.at.x);
            fighter.touched
        });
        assert!(landed, "{attack:?}");
        let [attacker, target] = &duel.fighters;
        let blade = attacker.body.blade;
        assert!(attacker.swinging() && attacker.sweep.to == blade);
        assert!(blade.tip.x - attacker.at.x > drawn_back + 12.0, "{attack:?} has no wind-up");
        assert!((target.impact - blade.middle()).length() < 50.0, "{attack:?}");
    }
}

#[test]
fn a_knockout_ends_flat_on_the_ground() {
    let mut duel = duel_at(90.0);
    duel.fighters[1].health = 1.0;
    hold(&mut duel, [LIGHT, 0], 120);
    assert_eq!(duel.fighters.map(|fighter| fighter.action), [Action::Salute, Action::Down]);
    assert!((-16.0..-9.0).contains(&duel.fighters[1].body.head.y));
}

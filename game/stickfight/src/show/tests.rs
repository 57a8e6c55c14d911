use stickfight_kit::testing::Harness;

use super::*;
use crate::app::StickFight;
use crate::rules::bout::VERSUS;
use crate::rules::*;

/// A round between two people, being shown.
struct Stage {
    play: Harness<StickFight>,
    bout: Bout,
    show: Show,
}

impl Stage {
    fn new(material: Material) -> Self {
        let mut stage = Self { play: Harness::new(material), bout: Bout::ZERO, show: Show::ZERO };
        stage.play.steps(1);
        stage.bout.start(VERSUS, 0);
        stage.bout.duel.practise();
        stage
    }

    /// Plays frames, and says for each whether the first fighter was shown exactly as the rules have it.
    fn hold(&mut self, buttons: [Buttons; 2], frames: usize) -> Vec<bool> {
        let step = |_| {
            self.bout.step(buttons);
            self.show.follow(self.play.kit(), &self.bout, true);
            self.show.actors[0].shown.fighter.body == self.bout.duel.fighters[0].body
        };
        (0..frames).map(step).collect()
    }
}

#[test]
fn pen_shows_every_pose_and_felt_twelve_a_second() {
    for (material, poses) in [(Material::Pen, 60), (Material::Felt, 12)] {
        assert_eq!(Stage::new(material).hold([LEFT, 0], 60).iter().filter(|fresh| **fresh).count(), poses);
    }
}

#[test]
fn felt_takes_a_pose_at_once_when_a_move_starts_and_when_it_arrives() {
    for wait in 1..=5 {
        let mut stage = Stage::new(Material::Felt);
        stage.hold([0, 0], wait);
        let fresh = stage.hold([HEAVY, 0], 25);
        assert_eq!([fresh[0], fresh[1], fresh[23], fresh[24]], [true, false, false, true]);
    }
}

#[test]
fn hitstop_shows_the_very_pose_that_hit() {
    for (material, defence) in [(Material::Pen, 0), (Material::Felt, 0), (Material::Felt, GUARD)] {
        let mut stage = Stage::new(material);
        stage.hold([RIGHT, 0], 50);
        let mut frozen = 0;
        for _ in 0..50 {
            stage.hold([HEAVY, defence], 1);
            if stage.bout.duel.freeze > 0 {
                frozen += 1;
                let shown = [0, 1].map(|side| stage.show.actors[side].shown.fighter.body);
                assert_eq!(shown, stage.bout.duel.fighters.map(|fighter| fighter.body));
            }
        }
        assert!(frozen > 0);
    }
}

#[test]
fn the_camera_keeps_both_heads_in_view() {
    let (mut stage, mut rng) = (Stage::new(Material::Pen), Rng::new(1));
    for _ in 0..600 {
        let buttons = [rng.bits() as Buttons, rng.bits() as Buttons];
        for _ in 0..rng.below(40) {
            stage.hold(buttons, 1);
            let Show { pan, span, .. } = stage.show;
            for head in stage.bout.duel.fighters.map(|fighter| fighter.body.head) {
                assert!((head.x - pan).abs() < span.x / 2.0 && -head.y < span.y, "{head:?} in {span:?} at {pan}");
            }
        }
    }
}

#[test]
fn ink_dries_where_it_lands_and_fluff_falls_to_the_ground() {
    for material in [Material::Pen, Material::Felt] {
        let mut stage = Stage::new(material);
        stage.hold([RIGHT, 0], 50);
        stage.hold([HEAVY, 0], 400);
        let settled = stage.show.actors[1].splatter.places();
        stage.hold([0, 0], 400);
        assert_eq!(stage.show.actors[1].splatter.places(), settled);
        assert_eq!((settled.len(), stage.show.actors[0].splatter.places().len()), (24, 0));
        assert_eq!(settled.iter().all(|at| at.y >= 0.0), material == Material::Felt);
    }
}

/// Draws one fighter and nothing else, with 3 pixels to a unit of the world.
pub struct Portrait(Figure);

stickfight_kit::game! { Portrait, name: "portrait", materials: [felt], roles: {} }

impl stickfight_kit::Game for Portrait {
    const NEW: Self = Self(Figure::ZERO);

    fn step(&mut self, _: &mut Kit) {}

    fn draw(&self, kit: &mut Kit) {
        kit.camera(self.0.fighter.body.hips, 3.0);
        self.0.draw(kit, 0, Art::Dunce);
    }
}

#[test]
fn the_blade_that_is_drawn_is_the_blade_that_hits() {
    let (mut stage, mut portrait) = (Stage::new(Material::Pen), Harness::<Portrait>::new(Material::Felt));
    for buttons in [HEAVY, JUMP | HEAVY, CROUCH | HEAVY, GUARD].into_iter().flat_map(|buttons| [buttons; 60]) {
        stage.hold([buttons; 2], 1);
        for fighter in stage.bout.duel.fighters {
            portrait.game().0.follow(&fighter);
            portrait.frame(0.0);
            let steel = portrait.kit().mix(crate::STEEL, Color::STITCH, 0.5);
            let (blade, middle) = (fighter.body.blade, portrait.view * 0.5);
            let at = |along: f32| middle + (blade.hilt.lerp(blade.tip, along) - fighter.body.hips) * 3.0;
            // A wind-up's glint lies over the blade at 0.8.
            assert!(portrait.shows(at(0.4), steel) && !portrait.shows(at(1.03), steel), "{blade:?}");
            let glints = fighter.action == Action::Attack && fighter.frame < fighter.startup;
            assert!(glints || portrait.shows(at(0.95), steel), "{blade:?}");
        }
    }
}

//! Duels set up for a test, and the players that drive them.

use stickfight::rules::bout::Bout;
use stickfight::rules::duel::{Duel, Phase};
use stickfight::rules::fighter::Build;
use stickfight::rules::ladder::HERO;
use stickfight::rules::moves::Attack;
use stickfight::rules::*;
use stickfight_kit::math::Rng;

pub const ATTACKS: [Attack; 8] = [
    Attack::Light,
    Attack::Backhand,
    Attack::Low,
    Attack::Air,
    Attack::Lunge,
    Attack::Heavy,
    Attack::Rising,
    Attack::Plunge,
];

/// Longer than three full rounds with all the hitstop that they could hold.
pub const LONGEST_MATCH: u32 = 16_000;

/// A round under way between `left` and the hero, standing `gap` apart.
pub fn duel_with(left: Build, gap: f32) -> Duel {
    let mut duel = Duel::ZERO;
    duel.start(left, HERO);
    duel.phase = Phase::Fight;
    duel.fighters[0].enter(left, -gap / 2.0);
    duel.fighters[1].enter(HERO, gap / 2.0);
    duel
}

pub fn duel_at(gap: f32) -> Duel {
    duel_with(HERO, gap)
}

pub fn hold(duel: &mut Duel, buttons: [Buttons; 2], frames: i32) {
    for _ in 0..frames {
        duel.step(buttons);
    }
}

/// Plays until a blow or a clash freezes the duel, and returns the frame on which it did.
pub fn until_contact(duel: &mut Duel, buttons: impl Fn(i32) -> [Buttons; 2]) -> Option<i32> {
    (0..120).find(|frame| {
        duel.step(buttons(*frame));
        duel.freeze > 0
    })
}

/// The buttons, frame by frame, with which a fighter facing right makes an attack.
pub fn perform(attack: Attack, frame: i32) -> Buttons {
    let at = |start: i32, buttons: Buttons| if frame >= start { buttons } else { 0 };
    match attack {
        Attack::Light => LIGHT,
        Attack::Backhand if frame == 14 => 0,
        Attack::Backhand => LIGHT,
        Attack::Low => CROUCH | LIGHT,
        Attack::Air => JUMP | at(24, LIGHT),
        Attack::Lunge => RIGHT | DASH | at(4, LIGHT),
        Attack::Heavy => HEAVY,
        Attack::Rising => CROUCH | HEAVY,
        Attack::Plunge => JUMP | at(16, HEAVY),
    }
}

/// Someone who holds random buttons for random spells, with a lean towards the opponent.
pub struct Monkey {
    rng: Rng,
    held: Buttons,
}

impl Monkey {
    pub fn new(seed: u32) -> Self {
        Self { rng: Rng::new(seed), held: 0 }
    }

    pub fn press(&mut self, duel: &Duel, side: usize) -> Buttons {
        if self.rng.below(7) == 0 {
            self.held = (self.rng.bits() & self.rng.bits()) as Buttons;
            if self.rng.below(2) == 0 {
                self.held = self.held & !(LEFT | RIGHT) | forward(duel, side);
            }
        }
        self.held
    }
}

pub fn forward(duel: &Duel, side: usize) -> Buttons {
    towards(duel.fighters[1 - side].at.x - duel.fighters[side].at.x)
}

/// Plays a page of the ladder to its end.
pub fn play_page(page: usize, seed: u32, mut player: impl FnMut(&Duel, u32) -> Buttons) -> Duel {
    let mut bout = Bout::ZERO;
    bout.start(page, seed);
    for frame in 0..LONGEST_MATCH {
        if bout.duel.phase == Phase::Over {
            return bout.duel;
        }
        bout.step([player(&bout.duel, frame), 0]);
    }
    panic!("page {page} with seed {seed} never ended");
}

//! A whole match as it is played and replayed: a duel, and the computer's side of it.

use super::Buttons;
use super::cpu::Cpu;
use super::duel::{Duel, Phase};
use super::ladder::{HERO, LADDER, PAGES};

/// The page that stands for a match between two people.
pub const VERSUS: usize = PAGES;

/// A match that follows wholly from its page, its seed and the people's buttons.
#[derive(Clone)]
pub struct Bout {
    /// A page of the ladder, counted from 0, or [`VERSUS`].
    pub page: usize,
    /// The fight itself.
    pub duel: Duel,
    cpu: Cpu,
}

impl Bout {
    /// All zeroes.
    pub const ZERO: Self = Self { page: 0, duel: Duel::ZERO, cpu: Cpu::ZERO };

    /// Begins a match.
    pub fn start(&mut self, page: usize, seed: u32) {
        self.page = page;
        self.cpu.start(seed);
        self.duel.start(HERO, LADDER.get(page).map_or(HERO, |opponent| opponent.build));
    }

    /// Whether it is over, and was a win on the last page.
    pub fn ends_ladder(&self) -> bool {
        self.duel.phase == Phase::Over && self.duel.leader() == Some(0) && self.page == PAGES - 1
    }

    /// Plays one frame. On a page of the ladder the computer presses the second fighter's buttons.
    pub fn step(&mut self, mut buttons: [Buttons; 2]) {
        if let Some(opponent) = LADDER.get(self.page) {
            buttons[1] = self.cpu.press(&opponent.temper, &self.duel, 1);
        }
        self.duel.step(buttons);
    }
}

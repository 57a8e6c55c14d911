//! The ten pages of the notebook, who waits on each, and how far the player has got.

use super::fighter::Build;
use super::moves::Weapon;

/// The pages in the ladder.
pub const PAGES: usize = 10;

/// The player, and both sides of a two-player match.
pub const HERO: Build = Build { size: 100, health: 100, weapon: Weapon::Sword, fury: 0 };

/// How a CPU fighter thinks. Chances are in percent.
#[derive(Clone, Copy, Debug)]
pub struct Temper {
    /// Frames by which it sees the world late.
    pub delay: u8,
    /// The chance of the right answer to an attack, an opening or a guard.
    pub skill: u8,
    /// The chance of attacking when in range.
    pub boldness: u8,
    /// The chance of guarding when it does not attack.
    pub caution: u8,
    /// The chance that an attack is a heavy one.
    pub heavy: u8,
    /// The chance that an attack is made crouching.
    pub low: u8,
    /// The chance of closing in through the air.
    pub leap: u8,
    /// The chance of closing in with a dash.
    pub dash: u8,
    /// The chance of being ready for a blow that keeps to a beat.
    pub wit: u8,
}

/// A page's opponent.
#[derive(Clone, Copy, Debug)]
pub struct Opponent {
    /// Its body and weapon.
    pub build: Build,
    /// Its mind.
    pub temper: Temper,
}

const fn opponent(weapon: Weapon, [size, health, fury]: [u8; 3], temper: [u8; 9]) -> Opponent {
    let [delay, skill, boldness, caution, heavy, low, leap, dash, wit] = temper;
    Opponent {
        build: Build { size, health, weapon, fury },
        temper: Temper { delay, skill, boldness, caution, heavy, low, leap, dash, wit },
    }
}

/// The opponents, from the first page to the boss.
#[rustfmt::skip]
pub static LADDER: [Opponent; PAGES] = [
    //       weapon              size health fury  delay skill bold caution heavy low leap dash  wit
    opponent(Weapon::Ruler,      [ 96,  60, 0],    [30,   0,  25,  10,  35,   0,   0,   0,   0]), // a teacher
    opponent(Weapon::Dagger,     [ 84,  70, 0],    [28,  10,  50,  10,   5,  10,  10,  25,   0]), // a pest
    opponent(Weapon::Mallet,     [116,  90, 0],    [27,  20,  40,  15,  65,   5,   0,   0,   0]), // a brute
    opponent(Weapon::Sword,      [ 92,  85, 0],    [25,  35,  45,  30,  30,  10,  60,  10,   0]), // a jumper
    opponent(Weapon::Sword,      [104, 100, 0],    [23,  60,  40,  85,  20,  15,   0,  10,  60]), // a wall
    opponent(Weapon::Axe,        [106, 105, 0],    [22,  60,  65,  50,  30,  15,  15,  25,  70]), // a brawler
    opponent(Weapon::Spear,      [102, 105, 0],    [20,  70,  60,  35,  12,  30,   0,  10,  80]), // a keeper of distance
    opponent(Weapon::Dagger,     [ 96, 130, 0],    [19,  85,  70,  80,  10,  40,  15,  20, 100]), // a sneak
    opponent(Weapon::Sword,      [100, 115, 0],    [17,  95,  65,  85,  12,  25,  10,  20, 100]), // a mirror
    opponent(Weapon::Greatsword, [120, 130, 3],    [16,  85,  65,  60,  35,  20,  12,  20, 100]), // the boss
];

/// What is kept between visits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Pages won, from 0 to [`PAGES`].
    pub cleared: u8,
    /// Whether the sound is off.
    pub muted: bool,
    /// Whether the first page's lesson is done, and the page has yet to be won.
    pub taught: bool,
}

impl Progress {
    /// The version of the save.
    pub const VERSION: u8 = 1;

    /// The save.
    pub fn encode(self) -> [u8; 2] {
        [self.cleared, u8::from(self.muted) + 2 * u8::from(self.taught)]
    }

    /// Reads a save, unless no game could have made it.
    pub fn decode([cleared, bits]: [u8; 2]) -> Option<Self> {
        let is_possible = usize::from(cleared) <= PAGES && bits < if cleared == 0 { 4 } else { 2 };
        is_possible.then_some(Self { cleared, muted: bits % 2 == 1, taught: bits > 1 })
    }
}

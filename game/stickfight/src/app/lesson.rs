//! The first page's lesson, and the dummy that it shares with training.

use crate::rules::duel::Duel;
use crate::rules::fighter::Action;
use crate::rules::moves::Attack;
use crate::rules::*;
use crate::words::cell;

/// What a practice partner does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dummy {
    /// Nothing.
    Still,
    /// Holds a standing guard.
    Guards,
    /// Walks up and swings a heavy attack, again and again.
    Attacks,
    /// Fights as it would on its own page.
    Fights,
}

/// What each [`Dummy`] is called, in their order.
pub const DUMMIES: &str = "still|guards|attacks|fights\n";

impl Dummy {
    /// The one after it, in a ring.
    pub fn next(self) -> Self {
        [Self::Guards, Self::Attacks, Self::Fights, Self::Still][self as usize]
    }

    /// Its buttons, unless the computer is to choose them.
    pub fn press(self, duel: &Duel) -> Option<Buttons> {
        let [player, dummy] = &duel.fighters;
        let offset = player.at.x - dummy.at.x;
        match self {
            Self::Fights => None,
            Self::Guards => Some(GUARD),
            Self::Attacks if offset.abs() > 105.0 => Some(towards(offset)),
            Self::Attacks if dummy.action == Action::Free && dummy.frame > 45 => Some(HEAVY),
            _ => Some(0),
        }
    }
}

/// For each task: what to do; how with keys, with a gamepad and by touch; and a hint for a player who is stuck. The
/// last row is a parting word.
pub const TASKS: &str = "\
Walk up to Doodle|A and D|Stick|Left and right|Keep walking to Doodle
Cut, then cut again|J, J|X, X|Cut, cut|Cut again just as the first lands
Now a heavy blow|K|Y|Heavy|Stand up for a heavy blow
Go under the guard|Hold S, then J|Hold down, then X|Hold down, then cut|Stay down as you cut
Strike from the air|W, then J|A, then X|Up, then cut|Cut on the way down
Dash|Shift|B|Dash|Dash from the ground
Hold your guard|Hold L|Hold RB|Hold guard|Keep it up until the blow lands
Parry: guard at the last moment|Tap L|Tap RB|Tap guard|Let go, and wait for the call
Well done! Now mind the thin bar|It is your breath|It is your breath|It is your breath
";
/// The column of [`TASKS`] that holds the hints.
pub const HINT: usize = 4;

/// For each task: what Doodle does, and the touch buttons that light up.
pub const STAGING: [(Dummy, Buttons); 8] = [
    (Dummy::Still, RIGHT),
    (Dummy::Still, LIGHT),
    (Dummy::Still, HEAVY),
    (Dummy::Guards, CROUCH | LIGHT),
    (Dummy::Still, JUMP | LIGHT),
    (Dummy::Still, DASH),
    (Dummy::Attacks, GUARD),
    (Dummy::Attacks, GUARD),
];

/// The task that teaches the parry, which is the last.
pub const PARRY_TASK: usize = STAGING.len() - 1;

/// Whether the last frame did what a task asks.
pub fn done(task: usize, duel: &Duel) -> bool {
    let [player, doodle] = &duel.fighters;
    let landed = doodle.events.has(Event::Cut) || doodle.events.has(Event::Smashed);
    match task {
        0 => (player.at.x - doodle.at.x).abs() < 110.0,
        1 => landed && player.attack == Attack::Backhand,
        2 => landed && player.attack.is_heavy(),
        3 => landed && player.attack == Attack::Low,
        4 => landed && matches!(player.attack, Attack::Air | Attack::Plunge),
        5 => player.events.has(Event::Dashed),
        _ => player.events.has(Event::Parried) || (task != PARRY_TASK && player.events.has(Event::Guarded)),
    }
}

/// Whether a task is to strike Doodle, who is too far away for that.
pub fn out_of_reach(task: usize, duel: &Duel) -> bool {
    (1..5).contains(&task) && (duel.fighters[0].at.x - duel.fighters[1].at.x).abs() > 105.0
}

/// Says how an attempt at a parry went.
pub struct Coach {
    /// A column of [`VERDICTS`].
    verdict: usize,
    /// Frames for which that stays up.
    left: i32,
    /// Frames for which the last press of guard still counts as an attempt.
    trying: i32,
    was_guarding: bool,
}

const VERDICTS: &str = "|Parried!|Too early|Too late\n";
const VERDICT_FRAMES: i32 = 70;
/// A press this long before a blow, or half as long after it, was meant for it.
const ATTEMPT_FRAMES: i32 = 30;

impl Coach {
    /// With nothing to say.
    pub const ZERO: Self = Self { verdict: 0, left: 0, trying: 0, was_guarding: false };

    /// Looks at the frame that was just played with these buttons. Returns whether there is a new verdict.
    pub fn watch(&mut self, duel: &Duel, buttons: Buttons) -> bool {
        let (player, is_guarding) = (&duel.fighters[0], buttons & GUARD != 0);
        let is_press = is_guarding && !self.was_guarding;
        self.was_guarding = is_guarding;
        (self.left, self.trying) = (self.left - 1, if is_press { ATTEMPT_FRAMES } else { self.trying - 1 });
        let is_struck = player.events.has(Event::Cut) || player.events.has(Event::Smashed);
        self.verdict = match () {
            _ if player.events.has(Event::Parried) => 1,
            _ if is_press && player.action == Action::Hurt && player.frame < ATTEMPT_FRAMES / 2 => 3,
            _ if player.events.has(Event::Guarded) || (is_struck && self.trying > 0) => 2,
            _ => return false,
        };
        self.left = VERDICT_FRAMES;
        true
    }

    /// What it has to say now, or else `usual`.
    pub fn says(&self, usual: &'static str) -> &'static str {
        if self.left > 0 { cell(VERDICTS, 0, self.verdict) } else { usual }
    }
}

/// Whether this is the moment to parry, which the lesson calls out and slows down.
pub fn parry_now(task: usize, duel: &Duel) -> bool {
    let doodle = &duel.fighters[1];
    task == PARRY_TASK && doodle.action == Action::Attack && (0..7).contains(&(doodle.startup - doodle.frame))
}

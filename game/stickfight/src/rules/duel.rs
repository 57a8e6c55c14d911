//! Two fighters, what their blades do to each other, and the rounds that make a match.

use stickfight_kit::math::{Vec2, clamp, max, min};

use super::fighter::{ARENA, Action, Build, FULL_STAMINA, Fighter};
use super::moves::Attack;
use super::{Buttons, Event, poses};

/// Rounds that win a match.
pub const ROUNDS_TO_WIN: u32 = 2;
/// Frames before a round starts.
pub const READY_FRAMES: i32 = 70;
/// Frames in a round, after which the healthier fighter takes it.
pub const ROUND_FRAMES: i32 = 60 * 60;
/// Frames from the end of a round to whatever comes next.
pub const AFTERMATH_FRAMES: i32 = 130;

/// Frames for which both fighters freeze, by what happened.
mod hitstop {
    pub const GUARD: i32 = 3;
    pub const LIGHT: i32 = 5;
    pub const CLASH: i32 = 7;
    pub const HEAVY: i32 = 8;
    pub const PARRY: i32 = 9;
    pub const GUARD_BREAK: i32 = 12;
    pub const KNOCKOUT: i32 = 16;
}

const START_X: f32 = 100.0;
/// How close two fighters of scale 1 can stand.
const ELBOW_ROOM: f32 = 54.0;
/// How close their heads can come.
const HEAD_ROOM: f32 = 46.0;
/// The difference in height at which one passes over the other.
const CLEARANCE: f32 = 62.0;
const PARRIED_FRAMES: i32 = 44;
const CLASHED_FRAMES: i32 = 18;
const GUARD_BROKEN_FRAMES: i32 = 64;
/// Stamina that a guard loses, by the square of the damage that it stops: 7 for a light cut and 39 for a heavy one.
const GUARD_DRAIN: f32 = 0.08;
/// Stamina that a parry wins back.
const PARRY_REWARD: f32 = 30.0;

/// Where a match has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// A round is about to start.
    Ready,
    /// The buttons work.
    Fight,
    /// A round has just ended.
    Aftermath,
    /// The match is decided.
    Over,
}

/// A match between two fighters.
#[derive(Clone, Debug, PartialEq)]
pub struct Duel {
    /// The one who starts on the left, then the other.
    pub fighters: [Fighter; 2],
    /// Where the match has got to.
    pub phase: Phase,
    /// With no clock and no knockout.
    pub practice: bool,
    /// Frames since the phase began, hitstop aside.
    pub clock: i32,
    /// Frames of hitstop to come.
    pub freeze: i32,
    /// Counted from 1.
    pub round: u32,
    /// Rounds won by each. A drawn round counts for both.
    pub wins: [u32; 2],
    /// A digest of every frame so far: equal digests mean the same match.
    pub hash: u32,
}

impl Duel {
    /// All zeroes.
    pub const ZERO: Self = Self {
        fighters: [Fighter::ZERO; 2],
        phase: Phase::Ready,
        practice: false,
        clock: 0,
        freeze: 0,
        round: 0,
        wins: [0; 2],
        hash: 0,
    };

    /// Begins a match.
    pub fn start(&mut self, left: Build, right: Build) {
        *self = Self::ZERO;
        (self.fighters[0].build, self.fighters[1].build) = (left, right);
        self.next_round();
    }

    /// Turns a match that has just begun into practice, which starts at once and never ends.
    pub fn practise(&mut self) {
        self.practice = true;
        self.enter(Phase::Fight);
    }

    /// Turns a match that has just begun into its last moment, with the second fighter beaten.
    pub fn concede(&mut self) {
        (self.wins[0], self.fighters[1].health) = (ROUNDS_TO_WIN, 0.0);
        self.fighters[1].begin(Action::Down, 0);
        self.enter(Phase::Aftermath);
    }

    /// Who has won more rounds, if either.
    pub fn leader(&self) -> Option<usize> {
        (self.wins[0] != self.wins[1]).then_some(usize::from(self.wins[1] > self.wins[0]))
    }

    /// How many frames sooner than the second fighter the first can act.
    pub fn advantage(&self) -> i32 {
        self.fighters[1].frames_left() - self.fighters[0].frames_left()
    }

    /// Plays one frame. What happened in it is left in each fighter's `events`.
    pub fn step(&mut self, buttons: [Buttons; 2]) {
        let fighting = self.phase == Phase::Fight;
        let [left, right] = &mut self.fighters;
        left.listen(if fighting { buttons[0] } else { 0 });
        right.listen(if fighting { buttons[1] } else { 0 });
        if self.freeze > 0 {
            self.freeze -= 1;
            return;
        }
        let left_x = left.at.x;
        left.step(right.at.x);
        right.step(left_x);
        keep_apart(left, right);
        if fighting {
            self.freeze = cross_swords(left, right);
        }
        self.clock += 1;
        self.referee();
        for fighter in &self.fighters {
            // The tip depends on the position and on every joint between, so it stands for them all.
            let tip = fighter.body.blade.tip;
            for value in [tip.x, tip.y, fighter.health, fighter.stamina] {
                self.hash = (self.hash.rotate_left(5) ^ value.to_bits()).wrapping_mul(0x0100_0193);
            }
        }
    }

    fn enter(&mut self, phase: Phase) {
        (self.phase, self.clock) = (phase, 0);
    }

    fn next_round(&mut self) {
        let [left, right] = &mut self.fighters;
        left.enter(left.build, -START_X);
        right.enter(right.build, START_X);
        self.round += 1;
        self.enter(Phase::Ready);
    }

    fn referee(&mut self) {
        if self.practice {
            for fighter in &mut self.fighters {
                // Health comes back between exchanges, and never falls to where one blow could take it all.
                let rested = fighter.action == Action::Free && fighter.frame > 40;
                fighter.health = clamp(fighter.health + f32::from(rested), 35.0, f32::from(fighter.build.health));
            }
            return;
        }
        let (left, right) = (self.fighters[0].vigour(), self.fighters[1].vigour());
        match self.phase {
            Phase::Ready if self.clock >= READY_FRAMES => self.enter(Phase::Fight),
            Phase::Fight if min(left, right) == 0.0 || self.clock >= ROUND_FRAMES => {
                self.wins[0] += u32::from(left >= right);
                self.wins[1] += u32::from(right >= left);
                self.enter(Phase::Aftermath);
            }
            Phase::Aftermath if self.clock == AFTERMATH_FRAMES / 2 && left != right => {
                self.fighters[usize::from(right > left)].begin(Action::Salute, 0);
            }
            Phase::Aftermath if self.clock >= AFTERMATH_FRAMES => {
                if self.wins.contains(&ROUNDS_TO_WIN) {
                    self.enter(Phase::Over);
                } else {
                    self.next_round();
                }
            }
            _ => {}
        }
    }
}

/// Eases overlapping fighters apart.
fn keep_apart(left: &mut Fighter, right: &mut Fighter) {
    let gap = right.at - left.at;
    // Two who share a corner exactly are parted by the way they face, which favours neither side.
    let way = if gap.x == 0.0 { (left.body.facing - right.body.facing) * 0.5 } else { 1.0_f32.copysign(gap.x) };
    let scale = 0.5 * (left.body.scale + right.body.scale);
    // Heads count too, so that a deep lunge shoves its target instead of reaching past it.
    let head_gap = (right.body.head.x - left.body.head.x) * way;
    let overlap = max(ELBOW_ROOM * scale - gap.x.abs(), HEAD_ROOM * scale - head_gap);
    if overlap > 0.0 && gap.y.abs() < CLEARANCE {
        let push = min(overlap * 0.5, 12.0) * way;
        left.at.x = clamp(left.at.x - push, -ARENA, ARENA);
        right.at.x = clamp(right.at.x + push, -ARENA, ARENA);
    }
}

fn dangerous(fighter: &Fighter) -> bool {
    fighter.swinging() && !fighter.touched
}

/// Settles what both blades did this frame, and returns the hitstop.
fn cross_swords(left: &mut Fighter, right: &mut Fighter) -> i32 {
    if dangerous(left)
        && dangerous(right)
        && let Some(point) = left.sweep.crossing(&right.sweep)
    {
        for fighter in [left, right] {
            fighter.impact = point;
            fighter.events.add(Event::Clashed);
            fighter.begin(Action::Stagger, CLASHED_FRAMES);
            fighter.velocity.x = -6.0 * fighter.body.facing;
        }
        return hitstop::CLASH;
    }
    // Both blows are found before either lands, so that neither side has the edge.
    let (by_left, by_right) = (blow(left, right), blow(right, left));
    let freeze = by_left.map_or(0, |point| land(left, right, point));
    freeze.max(by_right.map_or(0, |point| land(right, left, point)))
}

fn blow(attacker: &Fighter, target: &Fighter) -> Option<Vec2> {
    if dangerous(attacker) { attacker.sweep.hit(&target.body.hurt_circles()) } else { None }
}

/// Applies a blow that has reached its target, and returns the hitstop.
fn land(attacker: &mut Fighter, target: &mut Fighter, point: Vec2) -> i32 {
    let (attack, away) = (attacker.attack, attacker.body.facing);
    let damage = f32::from(attack.data().damage) * f32::from(attacker.build.weapon.heft().power) / 100.0;
    let damage = if attacker.winded { damage * 0.5 } else { damage };
    let stun = i32::from(attack.data().stun);
    attacker.touched = true;
    target.impact = point;

    if target.take_parry() {
        target.stamina = min(target.stamina + PARRY_REWARD, FULL_STAMINA);
        target.events.add(Event::Parried);
        target.begin(Action::Parry, 6);
        target.pose(&poses::PARRY, 0.8, 0.0);
        target.impact = target.body.blade.middle();
        attacker.begin(Action::Stagger, PARRIED_FRAMES);
        attacker.pose(&poses::STAGGER, 0.3, 0.0);
        attacker.velocity.x = -2.0 * away;
        return hitstop::PARRY;
    }

    let push = (2.0 + damage * 0.22) * away;
    target.velocity.x = push;
    // A corner cannot give way, so the attacker does.
    if target.at.x * away > ARENA - 10.0 && attacker.action == Action::Attack {
        attacker.velocity.x = -push;
    }
    target.body.squash = 0.1;
    if target.guarding() && !attack.passes_guard(target.crouching) {
        target.impact = target.body.blade.middle();
        target.stamina = max(target.stamina - damage * damage * GUARD_DRAIN, 0.0);
        if target.stamina > 0.0 {
            attacker.deflected = true;
            attacker.pose(&attack.data().poses[0], 0.2, 0.0);
            target.events.add(Event::Guarded);
            target.begin(Action::Block, stun / 2);
            return hitstop::GUARD;
        }
        target.stamina = FULL_STAMINA / 2.0;
        target.events.add(Event::GuardBroken);
        target.begin(Action::Slump, GUARD_BROKEN_FRAMES);
        target.pose(&poses::STAGGER, 0.6, 0.0);
        return hitstop::GUARD_BREAK;
    }

    let was_enraged = target.enraged();
    target.health = max(target.health - damage, 0.0);
    target.crouching = false;
    target.events.add(if attack.is_heavy() { Event::Smashed } else { Event::Cut });
    // The flinch shows in the hitstop itself, which is when the player is looking at it.
    target.pose(&poses::HURT, 0.35, 0.0);
    if target.health == 0.0 {
        target.events.add(Event::KnockedOut);
        target.begin(Action::Down, 0);
        target.velocity = Vec2 { x: 3.6 * away, y: -6.5 };
        return hitstop::KNOCKOUT;
    }
    if target.enraged() != was_enraged {
        target.events.add(Event::Enraged);
    }
    target.begin(Action::Hurt, stun);
    if attack == Attack::Rising || target.airborne() {
        target.velocity = Vec2 { x: 2.6 * away, y: if attack == Attack::Rising { -9.0 } else { -3.0 } };
    }
    if attack.is_heavy() { hitstop::HEAVY } else { hitstop::LIGHT }
}

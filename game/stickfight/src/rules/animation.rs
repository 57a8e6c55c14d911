//! Which pose a fighter reaches for, and how fast. The blade that this moves is the one that hits.

use stickfight_kit::math::{min, sin};

use super::Event;
use super::fighter::{Action, Fighter, SWING_FRAMES};
use super::poses::{self, KeyPose};

impl Fighter {
    /// The pose that it is reaching for, and the share of the way there that it goes this frame.
    fn goal(&self) -> (&'static KeyPose, f32) {
        let rest = if self.airborne() {
            if self.velocity.y < 0.0 { &poses::RISE } else { &poses::FALL }
        } else if self.crouching {
            &poses::CROUCH
        } else if self.action == Action::Free && self.velocity.x.abs() > 1.0 {
            &poses::WALK
        } else {
            &poses::STANCE
        };
        match self.action {
            Action::Free => (rest, 0.25),
            Action::Guard | Action::Block => (if self.crouching { &poses::LOW_GUARD } else { &poses::GUARD }, 0.55),
            Action::Salute => (&poses::SALUTE, 0.12),
            Action::Down if self.velocity.y < 0.0 => (&poses::STAGGER, 0.2),
            Action::Down => (&poses::FALLEN, if self.airborne() { 0.08 } else { 0.3 }),
            Action::Parry => (&poses::PARRY, 0.5),
            Action::Attack => self.attack_goal(rest),
            _ if self.frames_left() < 7 && !self.airborne() => (rest, 0.2),
            Action::Dash if self.velocity.x * self.body.facing > 0.0 => (&poses::DASH, 0.4),
            Action::Dash => (&poses::BACKSTEP, 0.4),
            Action::Hurt => (&poses::HURT, 0.3),
            Action::Stagger => (&poses::STAGGER, 0.25),
            Action::Slump => (&poses::SLUMP, 0.15),
        }
    }

    /// Whatever pose an attack starts from, the blade is exactly at its point of impact on the first active frame.
    fn attack_goal(&self, rest: &'static KeyPose) -> (&'static KeyPose, f32) {
        let data = self.attack.data();
        let [wind_up, impact, follow_through] = &data.poses;
        let until_impact = self.startup - self.frame;
        if until_impact > SWING_FRAMES {
            (wind_up, min(3.5 / until_impact as f32, 0.7))
        } else if until_impact >= 0 {
            (impact, 1.0 / (until_impact * until_impact + 1) as f32)
        } else if self.frames_left() > i32::from(data.recovery / 2) {
            if self.deflected { (wind_up, 0.05) } else { (follow_through, 0.4) }
        } else {
            (rest, 0.2)
        }
    }

    /// Moves the body on by a frame, and notes the blade's travel.
    pub(super) fn animate(&mut self) {
        let (key, share) = self.goal();
        // The squash dies away, into breathing or, behind a broken guard, heaving.
        let breath = if self.action == Action::Slump { 0.012 } else { 0.003 };
        self.body.squash = self.body.squash * 0.8 + breath * sin(self.frame as f32 * 0.1);
        self.sweep.from = self.body.blade;
        self.pose(key, share, self.velocity.x);
        self.sweep.to = self.body.blade;
    }

    /// Moves the body a share of the way to a pose.
    pub(super) fn pose(&mut self, key: &KeyPose, share: f32, speed: f32) {
        self.body.blend(key, share);
        if self.body.place(self.at, speed, f32::from(self.build.weapon.heft().length)) {
            self.events.add(Event::Stepped);
        }
    }
}

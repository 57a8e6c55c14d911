//! Runs the duel behind the screens, frame by frame, and acts on what comes of it.

use stickfight_kit::Kit;

use super::lesson::{self, Coach, STAGING};
use super::menu::Item;
use super::{Mode, SHOWCASE_MIND, STUCK, Screen, StickFight, controls};
use crate::rules::duel::Phase;
use crate::rules::ladder::{LADDER, PAGES};
use crate::rules::{Buttons, Event};
use crate::show::sounds::Cue;

/// Steps for which a finished task of the lesson is praised.
const PRAISE: i32 = 50;
/// Steps for which the lesson's parting word stays up.
const PARTING_WORD: i32 = 200;

impl StickFight {
    /// Moves the duel on, unless it is waiting or in slow motion.
    pub(super) fn play(&mut self, kit: &mut Kit) {
        let (versus, duel) = (self.versus(), &self.bout.duel);
        let (first, second) = (controls::held(kit, 0, versus), controls::held(kit, 1, versus));
        self.pending[0] |= if versus { first } else { first | second };
        self.pending[1] |= second;
        self.wait -= 1;
        let knockout = duel.phase == Phase::Aftermath && duel.clock < 24;
        let steps_a_frame = if self.parry_now() { 6 } else { 1 + u32::from(knockout) };
        if !kit.steps().is_multiple_of(steps_a_frame) {
            return;
        }
        let (phase, buttons) = (duel.phase, self.pending[0]);
        self.next_frame(kit, self.mode != Mode::Showcase);
        let is_coached = self.mode == Mode::Training || (self.mode == Mode::Lesson && self.task == lesson::PARRY_TASK);
        if is_coached && self.coach.watch(&self.bout.duel, buttons) {
            self.announce(kit);
        }
        if self.mode == Mode::Lesson {
            self.teach(kit);
        } else if self.mode == Mode::Match && self.wait == 0 {
            self.announce(kit);
        } else if self.bout.duel.phase != phase {
            self.enter_phase(kit);
        }
    }

    /// Plays a frame, with its sounds if it is `live`, and keeps count.
    fn next_frame(&mut self, kit: &mut Kit, live: bool) {
        self.frames += i32::from(self.bout.duel.phase == Phase::Fight);
        if self.mode != Mode::Match || self.wait <= 0 {
            let buttons = core::mem::take(&mut self.pending);
            self.step_duel(buttons);
        }
        self.show.follow(kit, &self.bout, live);
        let duel = &self.bout.duel;
        let parried = |side: usize| duel.fighters[side].events.has(Event::Parried);
        self.parries += i32::from(parried(0) || (self.versus() && parried(1)));
        if duel.freeze > 0 {
            self.advantage = duel.advantage();
        }
    }

    /// Goes straight to the result of a replay, or of a match that is decided.
    pub(super) fn finish(&mut self, kit: &mut Kit) {
        while self.bout.duel.phase != Phase::Over {
            self.next_frame(kit, false);
        }
        self.enter_phase(kit);
    }

    fn step_duel(&mut self, mut buttons: [Buttons; 2]) {
        let duel = &mut self.bout.duel;
        let recording = self.mode == Mode::Match && duel.phase != Phase::Over;
        match self.mode {
            Mode::Showcase => buttons[0] = self.showcase_mind.press(&LADDER[SHOWCASE_MIND].temper, duel, 0),
            Mode::Replay => buttons = self.replay.next_frame().unwrap_or_default(),
            Mode::Match => {}
            Mode::Lesson | Mode::Training => {
                let dummy = if self.mode == Mode::Lesson { STAGING[self.task % STAGING.len()].0 } else { self.dummy };
                if let Some(pressed) = dummy.press(duel) {
                    return duel.step([buttons[0], pressed]);
                }
            }
        }
        self.bout.step(buttons);
        if recording {
            self.replay.record(buttons, self.bout.duel.hash);
        }
    }

    pub(super) fn parry_now(&self) -> bool {
        self.mode == Mode::Lesson && lesson::parry_now(self.task, &self.bout.duel)
    }

    fn teach(&mut self, kit: &mut Kit) {
        if self.wait == 0 && self.task == STAGING.len() {
            self.choose(kit, Item::Skip);
        } else if self.wait == 0 {
            self.announce(kit);
        } else if self.task < STAGING.len() && lesson::done(self.task, &self.bout.duel) {
            (self.task, self.coach) = (self.task + 1, Coach::ZERO);
            self.wait = if self.task == STAGING.len() { PARTING_WORD } else { PRAISE };
            self.announce(kit);
            Cue::Chime.play(kit);
        } else if self.wait < 0 && self.wait % STUCK == 0 {
            self.announce(kit);
        }
    }

    fn enter_phase(&mut self, kit: &mut Kit) {
        let (phase, page) = (self.bout.duel.phase, self.bout.page);
        // A win is stored at the blow that decides it. A friend's link can lead to any page, but only the next one in
        // order is progress.
        if self.has_won_match() && page == usize::from(self.progress.cleared) && page < PAGES {
            (self.progress.cleared, self.progress.taught) = (self.progress.cleared + 1, false);
            self.save(kit);
        }
        if self.mode == Mode::Showcase {
            if phase == Phase::Over {
                self.begin(kit, Mode::Showcase, page);
            }
        } else if phase == Phase::Over {
            (if self.won() || self.versus() { Cue::Fanfare } else { Cue::Dirge }).play(kit);
            if self.bout.ends_ladder() {
                Cue::Encore.play(kit);
            }
            self.open(kit, Screen::Result);
        } else {
            if phase == Phase::Fight {
                Cue::Gong.play(kit);
            }
            self.announce(kit);
        }
    }
}

//! Fixed steps at any refresh rate, and the limit on flashes.

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::Kit;

/// How often [`Game::step`](crate::Game::step) runs, on any screen.
pub const STEPS_PER_SECOND: u32 = 60;
/// Pen lines boil and felt figures move once in this many steps: 12 times a second.
pub const STEPS_PER_POSE: u32 = 5;

/// After a stall the game catches up by this many steps at most, and lets the rest of the time go.
const MOST_STEPS_A_FRAME: f32 = 6.0;
const FLASH_STEPS: u8 = 2;
const LIGHTNING_STEPS: u8 = 8;

/// Whether the game has ever flashed. In one that cannot, nothing sets this, and the code for flashes is left out.
static FLASHES: AtomicBool = AtomicBool::new(false);

/// What is left of a flash or of lightning.
pub(crate) fn flashing(steps_left: u8) -> u8 {
    if FLASHES.load(Relaxed) { steps_left } else { 0 }
}

pub(crate) struct Clock {
    steps: u32,
    /// Time that has passed and has not been stepped, in steps.
    owed: f32,
    /// For each of the three flashes that a second may hold, the step from which it may be used again.
    flash_ready: [u32; 3],
    pub flash_left: u8,
    pub lightning_left: u8,
}

impl Clock {
    pub const NEW: Self = Self { steps: 0, owed: 0.0, flash_ready: [0; 3], flash_left: 0, lightning_left: 0 };

    /// How many steps to run now that more time has passed.
    pub fn steps_due(&mut self, milliseconds: f32) -> u32 {
        self.owed += crate::math::clamp(milliseconds * (STEPS_PER_SECOND as f32 / 1000.0), 0.0, MOST_STEPS_A_FRAME);
        // A frame's first step may come a little early and its second a little late. Otherwise the jitter in a
        // 60 Hz screen's timestamps would give frames of no steps and of two.
        let due = (self.owed + if self.owed < 1.5 { 0.25 } else { -0.25 }) as u32;
        self.owed -= due as f32;
        due
    }

    pub fn end_flashes(&mut self) {
        if FLASHES.load(Relaxed) {
            (self.flash_left, self.lightning_left) = (0, 0);
        }
    }

    pub fn tick(&mut self) {
        self.steps = self.steps.wrapping_add(1);
        if FLASHES.load(Relaxed) {
            self.flash_left = self.flash_left.saturating_sub(1);
            self.lightning_left = self.lightning_left.saturating_sub(1);
        }
    }
}

impl Kit {
    /// How many steps have begun since the game started.
    pub fn steps(&self) -> u32 {
        self.clock.steps
    }

    /// Whether this step starts a new stop-motion pose, as 12 in each second do.
    pub fn is_pose_step(&self) -> bool {
        self.clock.steps.is_multiple_of(STEPS_PER_POSE)
    }

    /// Flashes the view white for two steps.
    ///
    /// It does nothing under [reduced motion](Self::reduced_motion), or if it would be the fourth flash in a second.
    pub fn flash(&mut self) {
        if self.may_flash() {
            self.clock.flash_left = FLASH_STEPS;
        }
    }

    /// Lights the [backdrop](Self::backdrop) for a moment. It counts as a [flash](Self::flash), under the same limits.
    pub fn lightning(&mut self) {
        if self.may_flash() {
            self.clock.lightning_left = LIGHTNING_STEPS;
        }
    }

    fn may_flash(&mut self) -> bool {
        FLASHES.store(true, Relaxed);
        let [oldest, middle, newest] = self.clock.flash_ready;
        let allowed = !self.reduced_motion() && self.clock.steps >= oldest;
        if allowed {
            self.clock.flash_ready = [middle, newest, self.clock.steps + STEPS_PER_SECOND + 1];
        }
        allowed
    }
}

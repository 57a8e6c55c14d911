//! The state of the game, which moves on 12 times a second.

use stickfight_kit::math::{Vec2, max, min, noise, vec2};
use stickfight_kit::{Kit, Text};

use crate::coat::{ALL_THREADS, Coat, LAST_STAGE};
use crate::layout::{Layout, PROPS, SEAL_PLACE};
use crate::{props, sounds};

const SAVE_VERSION: u8 = 1;
/// The bits of the save's second byte.
const CARRYING: u8 = 1;
const MUTED: u8 = 2;
/// With the wait for the first of them, five hops take less than half a second.
const MOST_HOPS: f32 = 5.0;
/// How far one hop goes when there is no hurry, in the patterns' units.
const HOP_LENGTH: f32 = 48.0;
/// Another thread works loose once in this many poses, while fewer than `MOST_LOOSE` show.
const POSES_TO_LOOSEN: u32 = 20;
const MOST_LOOSE: u32 = 4;
/// The mushroom nearest the cat shows the first thread.
const FIRST_LOOSE: u32 = 1 << 4;

/// How many poses each reaction lasts.
const PAT_POSES: u8 = 5;
const THANKS_POSES: u8 = 8;
const STAGE_POSES: u8 = 30;
const ENDING_POSES: u8 = 120;
const IDLE_POSES: u8 = 60;
/// With this much of the ending left, the player is invited to share it.
const INVITATION_POSE: u8 = 60;
pub(crate) const INVITATION: &str = "Share a picture?";
/// It stands for as long as its notice, and takes an answer once it has been up for half a second with no other press.
const QUESTION: &str = "Once more to start again.";
const READING_POSES: u8 = 7;

/// Where the cat has been sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Errand {
    /// To a spot on the grass, as fractions of the view.
    Stroll(Vec2),
    /// To pat a prop or the seal.
    Pat(usize),
}

/// The whole game.
pub struct Feltling {
    /// The threads that the seal has been given.
    pub threads: u8,
    /// Whether the cat holds a thread.
    pub carrying: bool,
    /// One bit for each prop that shows a loose thread.
    pub loose: u32,
    /// Where the cat's feet are, as fractions of the view.
    pub cat: Vec2,
    /// Where it is going, or went last.
    pub errand: Errand,
    /// How many hops it has yet to make.
    pub hops: u8,
    /// How many poses of the seal's delight are left.
    pub delight: u8,
    pub(crate) facing_left: bool,
    /// `hops` as it was at the last pose: an errand given since then does not show until the next.
    pub(crate) hops_shown: u8,
    /// The place that it patted last, and how many poses of that pat are left.
    pub(crate) patted: usize,
    pub(crate) patting: u8,
    pub(crate) pose: u32,
    /// How many poses are left before the question can have been read.
    unread: u8,
    /// How many poses are left before an idle player is shown the next step.
    pub(crate) patience: u8,
}

impl Feltling {
    pub(crate) const UNSTARTED: Self = Self {
        threads: 0,
        carrying: false,
        loose: 0,
        cat: Vec2::ZERO,
        errand: Errand::Stroll(Vec2::ZERO),
        hops: 0,
        delight: 0,
        facing_left: false,
        hops_shown: 0,
        patted: 0,
        patting: 0,
        pose: 0,
        unread: 0,
        patience: 0,
    };

    pub(crate) fn begin(&mut self, kit: &mut Kit) {
        self.load(kit);
        (self.loose, self.errand) = (FIRST_LOOSE, Errand::Pat(SEAL_PLACE));
        self.cat = self.goal(&Layout::of(kit.view()));
        kit.announce("Feltling. Space takes a thread to the seal.");
    }

    pub(crate) fn load(&mut self, kit: &mut Kit) {
        let mut save = [0; 2];
        kit.load(SAVE_VERSION, &mut save);
        let [threads, bits] = save;
        if threads <= ALL_THREADS && bits <= CARRYING | MUTED {
            (self.threads, self.carrying) = (threads, bits & CARRYING != 0);
            kit.set_muted(bits & MUTED != 0);
        } else {
            kit.notice("The save cannot be read.");
        }
    }

    /// Whether the seal has its whole coat.
    pub fn is_finished(&self) -> bool {
        self.threads == ALL_THREADS
    }

    pub(crate) fn is_loose(&self, place: usize) -> bool {
        self.loose >> place & 1 == 1
    }

    fn goal(&self, layout: &Layout) -> Vec2 {
        match self.errand {
            // The horizon moves when the view changes shape.
            Errand::Stroll(spot) => vec2(spot.x, max(spot.y, layout.back_of_meadow())),
            Errand::Pat(place) => layout.fraction(layout.beside(place)),
        }
    }

    #[inline(always)]
    pub(crate) fn send(&mut self, errand: Errand, layout: &Layout) {
        self.errand = errand;
        self.set_off(layout);
    }

    fn set_off(&mut self, layout: &Layout) {
        let way = layout.pixel(self.goal(layout) - self.cat);
        self.hops = min(way.length() / (HOP_LENGTH * layout.zoom) + 1.0, MOST_HOPS) as u32 as u8;
        self.patience = IDLE_POSES;
    }

    pub(crate) fn next_pose(&mut self, kit: &mut Kit) {
        let layout = Layout::of(kit.view());
        self.pose += 1;
        self.patting = self.patting.saturating_sub(1);
        self.delight = self.delight.saturating_sub(1);
        self.patience = self.patience.saturating_sub(1);
        self.unread = self.unread.saturating_sub(1);
        if self.is_finished() {
            self.loose = 0;
            if self.delight == INVITATION_POSE {
                kit.notice(INVITATION);
            }
        } else if self.pose.is_multiple_of(POSES_TO_LOOSEN) && self.loose.count_ones() < MOST_LOOSE {
            self.loose |= 1 << (noise(self.pose) * PROPS as f32) as u32;
        }

        // A cat at rest makes the whole way at once, which keeps it beside its prop when the view changes shape.
        let way = self.goal(&layout) - self.cat;
        self.cat += way * (1.0 / f32::from(self.hops.max(1)));
        if self.hops > 0 {
            self.hops -= 1;
            (self.hops_shown, self.patting) = (self.hops, 0);
            self.facing_left = way.x < 0.0;
            kit.play(sounds::HOP, 0.75 + 0.5 * noise(self.pose));
            if let (0, Errand::Pat(place)) = (self.hops, self.errand) {
                self.facing_left = layout.foot(place).x < layout.beside(place).x;
                self.pat(place, kit);
            }
        }
    }

    fn pat(&mut self, place: usize, kit: &mut Kit) {
        (self.patted, self.patting) = (place, PAT_POSES);
        if place == SEAL_PLACE {
            kit.play(&sounds::seal(self.threads), 1.0);
            if self.carrying && !self.is_finished() {
                self.give(kit);
            }
        } else {
            kit.play(props::kind(place).sound, sounds::note((place / 3) as u8));
            if self.is_loose(place) && !self.carrying {
                self.loose ^= 1 << place;
                self.carrying = true;
                kit.play(sounds::PLUCK, 1.0);
                kit.announce("The cat has a thread.");
            }
        }
        self.keep(kit);
    }

    fn give(&mut self, kit: &mut Kit) {
        self.carrying = false;
        self.threads += 1;
        let coat = Coat::of(self.threads);
        let mut news = Text::new("Threads: ");
        news.number(self.threads.into()).push(". Coat: ").number((coat.stage as u8).into()).push(" of 6.");
        let (poses, tune) = match (coat.given, coat.stage) {
            (_, LAST_STAGE) => {
                news.push(" The seal is warm at last.");
                (ENDING_POSES, sounds::LULLABY)
            }
            (0, _) => (STAGE_POSES, sounds::FANFARE),
            _ => (THANKS_POSES, &[coat.given][..]),
        };
        self.delight = poses;
        sounds::play_tune(kit, tune);
        kit.announce(&news);
    }

    /// Unravels the coat, if the player asks twice.
    pub(crate) fn ask_to_restart(&mut self, kit: &mut Kit) {
        if kit.shows_notice(QUESTION) && self.unread == 0 {
            (self.threads, self.delight, self.carrying) = (0, 0, false);
            kit.clear_notice();
            self.keep(kit);
            self.begin(kit);
        } else {
            self.unread = READING_POSES;
            kit.notice(QUESTION);
        }
    }

    pub(crate) fn keep(&self, kit: &mut Kit) {
        kit.save(SAVE_VERSION, &[self.threads, u8::from(self.carrying) * CARRYING + u8::from(kit.muted()) * MUTED]);
    }
}

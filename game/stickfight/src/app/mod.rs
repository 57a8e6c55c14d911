//! The game around the duel: its screens, its modes and what it remembers.

mod controls;
mod lesson;
mod menu;
mod pads;
mod play;
mod screens;

use stickfight_kit::{Button, Game, Key, Kit, Text};

use crate::rules::Buttons;
use crate::rules::bout::{Bout, VERSUS};
use crate::rules::cpu::Cpu;
use crate::rules::duel::ROUNDS_TO_WIN;
use crate::rules::ladder::{PAGES, Progress};
use crate::rules::replay::{Fault, Replay};
use crate::show::{Show, cast, hud};
use controls::pressed;
use lesson::{Coach, Dummy};
use menu::{Item, Menu};

/// Steps for which a match waits while its opponent is introduced.
const INTRODUCTION: i32 = 110;
/// Steps for which a task of the lesson goes undone before its hint is shown.
const STUCK: i32 = 300;
/// Steps for which the lesson cannot be skipped, so that a double Enter on the title does not.
const SETTLING: i32 = 90;
/// Steps before a new screen shows its menu and listens, so that a press that was meant for the last screen does nothing.
const MENU_DUE: i32 = 30;
/// The page behind the title until there is one to choose, and the page whose mind plays the hero there.
const SHOWCASE_PAGE: usize = 5;
const SHOWCASE_MIND: usize = 6;

/// What is in front of the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    /// The first menu, over a duel between two computers.
    Title,
    /// A duel.
    Duel,
    /// A duel that is waiting.
    Paused,
    /// A duel that is over.
    Result,
}

/// What kind of duel it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Behind the title.
    Showcase,
    /// A page of the ladder, or two players.
    Match,
    /// A match played back.
    Replay,
    /// The first page's lesson.
    Lesson,
    /// Practice, with hit shapes and frame advantage.
    Training,
}

/// The whole game.
// The small fields come first, because short offsets make short wasm instructions.
#[repr(C)]
pub struct StickFight {
    screen: Screen,
    mode: Mode,
    dummy: Dummy,
    progress: Progress,
    /// Whether the lesson should name a gamepad's buttons.
    gamepad_used: bool,
    /// Whether the page's address holds a replay.
    linked: bool,
    /// Buttons pressed since the duel's last frame, which slow motion can make several steps ago.
    pending: [Buttons; 2],
    /// The page that Play starts.
    page: usize,
    /// The lesson's task.
    task: usize,
    /// Steps left of an introduction or of praise. It counts on below zero.
    wait: i32,
    /// Steps for which this screen has been open, and for which its menu has yet to wait.
    age: i32,
    deaf: i32,
    /// For the result: the people's parries, and the frames fought.
    parries: i32,
    frames: i32,
    /// For training: the frame advantage after the last touch.
    advantage: i32,
    coach: Coach,
    menu: Menu,
    show: Show,
    bout: Bout,
    showcase_mind: Cpu,
    replay: Replay,
}

impl Game for StickFight {
    const OPENING: &str = "StickFight";

    const NEW: Self = Self {
        screen: Screen::Title,
        mode: Mode::Showcase,
        dummy: Dummy::Still,
        progress: Progress { cleared: 0, muted: false, taught: false },
        gamepad_used: false,
        linked: false,
        pending: [0; 2],
        page: 0,
        task: 0,
        wait: 0,
        age: 0,
        deaf: 0,
        parries: 0,
        frames: 0,
        advantage: 0,
        coach: Coach::ZERO,
        menu: Menu::ZERO,
        show: Show::ZERO,
        bout: Bout::ZERO,
        showcase_mind: Cpu::ZERO,
        replay: Replay::ZERO,
    };

    fn start(&mut self, kit: &mut Kit) {
        self.load(kit);
        self.choose(kit, Item::Quit);
    }

    fn step(&mut self, kit: &mut Kit) {
        if let Some(link) = kit.opened_link(self.replay.inbox()) {
            let length = link.len();
            self.open_replay(kit, length);
        }
        if kit.pressed(controls::MUTE) {
            self.choose(kit, Item::Sound);
            if !self.menu.items().contains(&Item::Sound) {
                kit.notice(&self.label(Item::Sound));
            }
        }
        self.age += 1;
        self.gamepad_used |= controls::gamepad(kit, 0) != 0;
        let escape = pressed(kit, Key::ESCAPE, Button::Start);
        if self.screen == Screen::Duel {
            if escape || kit.focus_lost() || hud::pause_tapped(kit, &self.stage(kit)) {
                return self.open(kit, Screen::Paused);
            }
            if controls::entered(kit) && self.mode == Mode::Match {
                self.wait = 0;
            } else if controls::entered(kit) && self.mode == Mode::Lesson && self.age > SETTLING {
                self.choose(kit, Item::Skip);
            } else if controls::entered(kit) && self.mode == Mode::Replay && self.age > MENU_DUE {
                return self.choose(kit, Item::Outcome);
            }
        } else if escape && self.screen == Screen::Paused {
            return self.choose(kit, Item::Resume);
        } else if self.deaf > 0 {
            self.deaf -= 1;
        } else if escape && self.screen == Screen::Result {
            return self.choose(kit, Item::Quit);
        } else if let Some((item, taken)) = self.menu.step(kit) {
            if taken {
                return self.choose(kit, item);
            }
            kit.announce(&self.label(item));
        }
        if self.screen != Screen::Paused {
            self.play(kit);
        }
    }

    fn draw(&self, kit: &mut Kit) {
        kit.keep_pace();
        self.draw_screen(kit);
    }

    fn follow_save(&mut self, kit: &mut Kit) {
        let cleared = self.progress.cleared;
        self.load(kit);
        // Pages that were won here are kept, even if the other tab saved first.
        self.save(kit);
        if self.screen == Screen::Title && self.progress.cleared != cleared {
            self.choose(kit, Item::Quit);
        }
    }

    fn notice_height(&self, kit: &Kit) -> f32 {
        self.notice_line(kit) * hud::unit(kit)
    }
}

impl StickFight {
    /// What is in front of the player, and what kind of duel is behind it.
    pub fn scene(&self) -> (Screen, Mode) {
        (self.screen, self.mode)
    }

    /// The duel that is showing.
    pub fn bout(&self) -> &Bout {
        &self.bout
    }

    fn versus(&self) -> bool {
        self.bout.page == VERSUS
    }

    fn won(&self) -> bool {
        self.bout.duel.leader() == Some(0)
    }

    /// Whether the player has struck the blow that wins the match.
    fn has_won_match(&self) -> bool {
        self.mode == Mode::Match && self.won() && self.bout.duel.wins[0] == ROUNDS_TO_WIN
    }

    fn wins_ladder(&self) -> bool {
        self.has_won_match() && self.bout.page == PAGES - 1
    }

    /// Whether the player has won every page.
    fn champion(&self) -> bool {
        usize::from(self.progress.cleared) == PAGES
    }

    fn load(&mut self, kit: &mut Kit) {
        let mut save = [0; 2];
        kit.load(Progress::VERSION, &mut save);
        match Progress::decode(save) {
            Some(saved) => {
                let cleared = saved.cleared.max(self.progress.cleared);
                let taught = cleared == 0 && (saved.taught || self.progress.taught);
                self.progress = Progress { cleared, taught, ..saved };
            }
            None => kit.notice("The save cannot be read."),
        }
        kit.set_muted(self.progress.muted);
    }

    fn save(&self, kit: &mut Kit) {
        kit.save(Progress::VERSION, &self.progress.encode());
    }

    fn open_replay(&mut self, kit: &mut Kit, length: usize) {
        let loaded = self.replay.load(length, &mut self.bout);
        self.linked = true;
        self.choose(kit, if loaded.is_ok() { Item::Watch } else { Item::Quit });
        if let Err(fault) = loaded {
            kit.notice(match fault {
                Fault::OtherRules => "This replay is from another version of the game.",
                Fault::Damaged => "This replay is damaged.",
            });
        }
    }

    fn needs_lesson(&self) -> bool {
        self.progress.cleared == 0 && !self.progress.taught
    }

    /// Does what a menu's item says.
    fn choose(&mut self, kit: &mut Kit, item: Item) {
        let (page, cleared) = (self.bout.page, usize::from(self.progress.cleared));
        match item {
            // The last win is not left without its ending.
            Item::Quit | Item::Rematch if self.screen == Screen::Paused && self.wins_ladder() => self.finish(kit),
            Item::Outcome => self.finish(kit),
            Item::Ending => {
                self.begin(kit, Mode::Match, PAGES - 1);
                self.bout.duel.concede();
                self.wait = 0;
                self.announce(kit);
            }
            Item::Play => self.begin(kit, if self.needs_lesson() { Mode::Lesson } else { Mode::Match }, self.page),
            Item::Lesson => self.begin(kit, Mode::Lesson, 0),
            Item::Versus => self.begin(kit, Mode::Match, VERSUS),
            Item::Training => self.begin(kit, Mode::Training, self.page),
            Item::Skip if cleared > 0 => self.choose(kit, Item::Quit),
            Item::Skip => {
                self.progress.taught = true;
                self.save(kit);
                self.begin(kit, Mode::Match, page);
            }
            Item::Rematch => self.begin(kit, Mode::Match, page),
            Item::Next => self.begin(kit, Mode::Match, page + 1),
            Item::Watch => self.begin(kit, Mode::Replay, page),
            Item::Resume => self.open(kit, Screen::Duel),
            Item::Quit => {
                self.page = cleared.min(PAGES - 1);
                self.begin(kit, Mode::Showcase, if cleared == 0 { SHOWCASE_PAGE } else { self.page });
                self.open(kit, Screen::Title);
            }
            Item::Link => match self.replay.bytes() {
                Some(bytes) => kit.share_link(bytes),
                None => kit.notice("This match is too long for a link."),
            },
            Item::Card | Item::Trophy => kit.share_card(|kit| self.draw_card(kit)),
            Item::Back | Item::Forward => {
                let last = cleared.min(PAGES - 1);
                self.page = (self.page + if item == Item::Back { last } else { 1 }) % (last + 1);
                self.begin(kit, Mode::Showcase, self.page);
                kit.announce(Text::new("Page ").number(self.page as i32 + 1).push(": ").push(cast::name(self.page)));
            }
            Item::Dummy | Item::Sound => {
                if item == Item::Dummy {
                    self.dummy = self.dummy.next();
                } else {
                    self.progress.muted ^= true;
                    kit.set_muted(self.progress.muted);
                    self.save(kit);
                }
                kit.announce(&self.label(item));
            }
        }
    }

    /// Starts a duel.
    fn begin(&mut self, kit: &mut Kit, mode: Mode, page: usize) {
        let seed = kit.seed();
        (self.mode, self.task, self.wait, self.parries, self.frames, self.advantage) = (mode, 0, 0, 0, 0, 0);
        self.coach = Coach::ZERO;
        self.bout.start(page, seed);
        match mode {
            Mode::Showcase => self.showcase_mind.start(!seed),
            Mode::Match => {
                self.replay.start(page, seed);
                self.wait = INTRODUCTION;
            }
            Mode::Replay => self.replay.rewind(&mut self.bout),
            Mode::Lesson | Mode::Training => self.bout.duel.practise(),
        }
        if mode != Mode::Replay && core::mem::take(&mut self.linked) {
            kit.close_link();
        }
        self.show = Show::ZERO;
        self.show.crowned = self.champion() && mode != Mode::Replay && page != VERSUS;
        self.show.follow(kit, &self.bout, false);
        if mode != Mode::Showcase {
            self.open(kit, Screen::Duel);
        }
    }

    /// Shows a screen, with its menu.
    fn open(&mut self, kit: &mut Kit, screen: Screen) {
        let (page, cleared, mode) = (self.bout.page, usize::from(self.progress.cleared), self.mode);
        let (title, paused, result) = (screen == Screen::Title, screen == Screen::Paused, screen == Screen::Result);
        let trophy = result && self.bout.ends_ladder();
        // The ending that the title offers has no match behind it.
        let fought = result && self.frames > 0;
        if screen != self.screen {
            self.deaf = MENU_DUE;
            kit.clear_notice();
        }
        (self.screen, self.menu, self.age) = (screen, Menu::ZERO, 0);
        self.menu.interrupts = paused;
        for (item, applies) in [
            (Item::Play, title),
            (Item::Back, title && cleared > 0),
            (Item::Forward, title && cleared > 0),
            (Item::Versus, title),
            (Item::Training, title),
            (Item::Lesson, title && !self.needs_lesson()),
            (Item::Ending, title && self.champion()),
            (Item::Resume, paused),
            (Item::Outcome, paused && mode == Mode::Replay),
            (Item::Skip, paused && mode == Mode::Lesson),
            (Item::Dummy, paused && mode == Mode::Training),
            (Item::Trophy, trophy),
            (Item::Next, result && self.won() && page < cleared.min(PAGES - 1)),
            (Item::Rematch, result || (paused && mode == Mode::Match)),
            (Item::Watch, fought && self.replay.bytes().is_some()),
            (Item::Link, fought),
            (Item::Card, result && !trophy),
            (Item::Sound, title || paused),
            (Item::Quit, paused || result),
        ] {
            self.menu.offer(item, applies);
        }
        if trophy {
            self.menu.blur();
        }
        self.announce(kit);
    }
}

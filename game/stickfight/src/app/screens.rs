//! What each screen says, to the eye and to a screen reader.

use stickfight_kit::math::vec2;
use stickfight_kit::{Align, Color, Kit, Text};

use super::lesson::{DUMMIES, HINT, PARRY_TASK, STAGING, TASKS, out_of_reach};
use super::menu::{Item, LABELS};
use super::{Mode, STUCK, Screen, StickFight, controls, pads};
use crate::rules::duel::Phase;
use crate::show::hud::Stage;
use crate::show::{cast, hud};
use crate::words::cell;

/// The pause screen's table: a move, then its key for each player and its button on a gamepad.
const CONTROLS: &str = "\
|Keys|Player 2|Gamepad
Move|A D|Arrows|Stick
Jump|W|Up|A
Crouch|S|Down|Down
Cut|J|Comma|X
Heavy|K|Period|Y
Guard, parry|L|Slash|RB
Dash|Shift|R shift|B
Pause|Esc|Esc|Start
Mute|M|M
";

/// The words under the scoreboard in each [`Mode`]: with keys, then on a touch screen.
const FOOTNOTES: &str = "\
|Esc pauses, M mutes|Replay: Enter skips|Enter skips, Esc pauses, M mutes|Esc changes the dummy
||Replay||Pause to change the dummy
";

/// Frames for which the call to fight stays up.
const CALL_FRAMES: i32 = 36;

impl StickFight {
    /// What a menu's item says.
    pub(super) fn label(&self, item: Item) -> Text {
        let mut label = Text::new(cell(LABELS, 0, item as usize));
        match item {
            Item::Dummy => label.push(cell(DUMMIES, 0, self.dummy as usize)),
            Item::Sound => label.push(if self.progress.muted { "off" } else { "on" }),
            _ => &mut label,
        };
        label
    }

    /// How to do a task of the lesson, with what the player has in hand.
    fn how(&self, kit: &Kit, task: usize) -> Text {
        match () {
            _ if self.gamepad_used => Text::new(cell(TASKS, task, 2)),
            _ if kit.is_touch_device() => Text::new(cell(TASKS, task, 3)),
            _ => controls::as_printed(kit, cell(TASKS, task, 1)),
        }
    }

    /// Writes the heading that the screen has now, and the line under it.
    fn caption(&self, kit: &Kit, heading: &mut Text, line: &mut Text) {
        let (duel, page) = (&self.bout.duel, self.bout.page);
        let rival = cast::name(page);
        match (self.screen, self.mode) {
            (Screen::Title, _) => {
                heading.push("StickFight");
                line.push("Notebook Duel");
                if self.progress.cleared > 0 {
                    line.push(", page ").number(self.page as i32 + 1);
                }
            }
            (Screen::Paused, _) => _ = heading.push("Paused"),
            (Screen::Result, _) => {
                match duel.leader() {
                    None => heading.push("A draw"),
                    Some(0) if self.bout.ends_ladder() => heading.push("Top of the class!"),
                    Some(0) if self.versus() => heading.push("Player 1 wins"),
                    Some(0) if self.mode == Mode::Replay => heading.push("The challenger beat ").push(rival),
                    Some(0) => heading.push("You beat ").push(rival),
                    Some(_) => heading.push(rival).push(" wins"),
                };
                let [first, second] = duel.wins;
                if self.frames > 0 {
                    line.number(first.max(second) as i32).push("-").number(first.min(second) as i32);
                    line.push(" in ").number(self.frames / 60).push(" seconds, ").number(self.parries).push(" parried");
                }
            }
            (_, Mode::Lesson) if self.wait > 0 && self.task < STAGING.len() => _ = heading.push("Good!"),
            (_, Mode::Lesson) => {
                let stuck = self.wait <= -STUCK;
                let far = stuck && out_of_reach(self.task, duel);
                heading.push(match () {
                    _ if self.parry_now() => "Now!",
                    _ if far => "Step closer",
                    _ => self.coach.says(cell(TASKS, self.task, if stuck { HINT } else { 0 })),
                });
                line.push(&self.how(kit, if far { 0 } else { self.task }));
            }
            (_, Mode::Training) => {
                match self.coach.says("") {
                    "" => heading.push(&self.how(kit, PARRY_TASK)).push(" just before a blow to parry"),
                    verdict => heading.push(verdict),
                };
                line.push(if self.advantage > 0 { "Frame advantage +" } else { "Frame advantage " })
                    .number(self.advantage);
            }
            _ if self.wait > 0 && self.versus() => {
                heading.push("2 players");
                line.push(if kit.is_touch_device() { cast::boast(page) } else { "Esc shows each player's keys" });
            }
            _ if self.wait > 0 => {
                heading.push("Page ").number(page as i32 + 1).push(": ").push(rival);
                line.push(cast::boast(page));
            }
            _ => match duel.phase {
                Phase::Ready => _ = heading.push("Round ").number(duel.round as i32),
                Phase::Fight if duel.clock < CALL_FRAMES => _ = heading.push("Fight!"),
                Phase::Fight => {}
                _ => {
                    let [first, second] = &duel.fighters;
                    heading.push(if first.health == 0.0 || second.health == 0.0 { "K.O." } else { "Time!" });
                    line.push(if first.vigour() == second.vigour() { "A draw: a round to each" } else { "" });
                }
            },
        }
    }

    /// Tells a screen reader the caption, and what Enter would choose.
    pub(super) fn announce(&self, kit: &mut Kit) {
        let (mut heading, mut line) = (Text::new(""), Text::new(""));
        self.caption(kit, &mut heading, &mut line);
        if heading.is_empty() {
            heading.push("Fight!");
        }
        let choice = self.menu.focused().map_or(Text::new(""), |item| self.label(item));
        for part in [&line, &choice] {
            if !part.is_empty() {
                let stop = if heading.as_bytes().last() == Some(&b'!') { " " } else { ". " };
                heading.push(stop).push(part);
            }
        }
        kit.announce(&heading);
    }

    /// The part of the sheet that the duel has to itself.
    pub(super) fn stage(&self, kit: &Kit) -> Stage {
        if self.shows_pads(kit) { pads::stage(kit, self.versus()) } else { Stage::whole(kit) }
    }

    fn shows_pads(&self, kit: &Kit) -> bool {
        self.screen == Screen::Duel && kit.is_touch_device() && self.mode != Mode::Replay
    }

    /// Where on the sheet a notice goes: under the words at its top, and over the fighters' heads.
    pub(super) fn notice_line(&self, kit: &Kit) -> f32 {
        let stage = self.stage(kit);
        match self.screen {
            Screen::Duel if !hud::is_upright(kit) => 96.0,
            Screen::Title => 126.0 + drop(kit, &stage),
            // The table of controls takes the room below.
            Screen::Paused => 11.0 + drop(kit, &stage),
            _ => 156.0 + drop(kit, &stage),
        }
    }

    /// Draws the duel, and the caption clear of it.
    fn draw_scene(&self, kit: &mut Kit) {
        let (mut heading, mut line) = (Text::new(""), Text::new(""));
        self.caption(kit, &mut heading, &mut line);
        let (playing, practice) = (self.screen == Screen::Duel, self.bout.duel.practice);
        let (wins, touch, stage) = (self.bout.duel.wins, kit.is_touch_device(), self.stage(kit));
        let drop = drop(kit, &stage);
        // Where the caption's middle is, its size, and how far down the sheet the fighters' room starts.
        let size = if playing && practice { 15.0 } else { 26.0 };
        let (y, size, ceiling) = match self.screen {
            Screen::Title => (62.0 + drop, 44.0, 106.0 + drop),
            Screen::Duel if hud::is_upright(kit) => (100.0 + drop, size, 136.0 + drop),
            Screen::Duel => (stage.ground + 43.0, size, 58.0),
            _ => (48.0 + drop, size, 142.0 + drop),
        };
        // The still layer's key must hold all that its fixtures depend on.
        let key = (wins[0] * 4 + wins[1]) * 64 + self.mode as u32 * 8 + self.screen as u32 * 2 + u32::from(touch);
        self.show.draw_page(kit, &stage, self.bout.page, if self.screen == Screen::Title { 0 } else { key }, |kit| {
            if playing {
                self.show.draw_scoreboard(kit, &stage, &self.bout, self.mode == Mode::Replay);
            } else if self.screen == Screen::Result && !self.versus() {
                let beaten = usize::from(self.progress.cleared).max(self.bout.page + usize::from(self.won()));
                hud::draw_ladder(kit, 118.0 + drop, beaten);
            }
        });
        if playing {
            self.show.draw_losses(kit, &stage, &self.bout.duel);
            if self.mode != Mode::Match || self.wait > 0 {
                let words = cell(FOOTNOTES, usize::from(touch), self.mode as usize);
                hud::footnote(kit, &controls::as_printed(kit, words), 70.0);
            }
        }
        self.show.draw_action(kit, &stage, ceiling, self.bout.page, self.mode == Mode::Training);
        hud::use_sheet(kit);
        if !heading.is_empty() {
            let color = if self.parry_now() { Color::RIVAL } else { Color::PLAYER };
            hud::banner(kit, &stage, &heading, &line, y, size, color);
        }
        if self.screen == Screen::Paused && !touch {
            draw_controls(kit, 206.0 + drop);
        }
    }

    /// Draws everything.
    pub(super) fn draw_screen(&self, kit: &mut Kit) {
        self.draw_scene(kit);
        if self.deaf == 0 {
            for (index, item) in self.menu.items().iter().enumerate() {
                self.menu.draw_item(kit, index, &self.label(*item));
            }
        }
        if self.shows_pads(kit) {
            let wanted = STAGING.get(self.task).filter(|_| self.mode == Mode::Lesson).map_or(0, |staging| staging.1);
            for player in 0..1 + usize::from(self.versus()) {
                pads::draw(kit, player, self.versus(), wanted);
            }
        }
    }

    /// Draws the share card: the last moment of the match, and its result.
    pub(super) fn draw_card(&self, kit: &mut Kit) {
        self.draw_scene(kit);
        hud::footnote(kit, "StickFight: Notebook Duel", 376.0);
    }
}

/// An upright screen has sky to spare, so its words come this far down towards the fighters.
fn drop(kit: &Kit, stage: &Stage) -> f32 {
    if stage.top > 0.0 { stage.top } else { (hud::corner(kit).y - 400.0) * 0.22 }
}

fn draw_controls(kit: &mut Kit, y: f32) {
    hud::patch(kit, vec2(0.0, y), vec2(384.0, 232.0), Color::INK);
    for row in 0..10 {
        for column in 0..4 {
            let at =
                vec2(if column == 0 { -176.0 } else { column as f32 * 80.0 - 140.0 }, y + (row as f32 - 4.5) * 21.0);
            let color = if row == 0 || column == 0 { hud::legible(kit, Color::PLAYER) } else { Color::INK };
            let words = cell(CONTROLS, row, column);
            let words = match (column, row) {
                (3, _) => Text::new(words),
                (2, 4..7) => controls::sign_name(kit, row - 4, words),
                _ => controls::as_printed(kit, words),
            };
            kit.text(&words, at, 10.0, color, Align::Left);
        }
    }
}

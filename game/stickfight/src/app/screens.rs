//! What each screen says, to the eye and to a screen reader.

use stickfight_kit::math::vec2;
use stickfight_kit::{Align, Color, Kit, Text};

use super::lesson::{DUMMIES, STAGING, TASKS};
use super::menu::{Item, LABELS};
use super::{Mode, Screen, StickFight, controls};
use crate::rules::duel::Phase;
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
";

/// The words at the foot of a duel in each [`Mode`]: with keys, then on a touch screen.
const FOOTNOTES: &str = "||Replay|Enter skips the lesson|Esc changes the dummy\n||Replay\n";

/// Frames for which the call to fight stays up.
const CALL_FRAMES: i32 = 36;

impl StickFight {
    /// What a menu's item says.
    pub(super) fn label(&self, item: Item) -> Text {
        let mut label = Text::new(cell(LABELS, 0, item as usize));
        match item {
            Item::Page => label.number(self.page as i32 + 1).push(" >"),
            Item::Dummy => label.push(cell(DUMMIES, 0, self.dummy as usize)),
            Item::Sound => label.push(if self.progress.muted { "off" } else { "on" }),
            _ => &mut label,
        };
        label
    }

    /// Writes the heading that the screen has now, and the line under it.
    fn caption(&self, kit: &Kit, heading: &mut Text, line: &mut Text) {
        let (duel, page) = (&self.bout.duel, self.bout.page);
        let rival = cast::name(page);
        match (self.screen, self.mode) {
            (Screen::Title, _) => {
                heading.push("StickFight");
                line.push("Notebook Duel");
            }
            (Screen::Paused, _) => _ = heading.push("Paused"),
            (Screen::Result, _) => {
                match duel.leader() {
                    None => heading.push("A draw"),
                    Some(0) if self.bout.ends_ladder() => heading.push("Top of the class!"),
                    Some(0) if self.versus() => heading.push("Player 1 wins"),
                    Some(0) => heading.push("You beat ").push(rival),
                    Some(_) => heading.push(rival).push(" wins"),
                };
                line.number(duel.wins[0] as i32).push("-").number(duel.wins[1] as i32);
                line.push(" in ").number(self.frames / 60).push(" seconds, ").number(self.parries).push(" parried");
            }
            (_, Mode::Lesson) if self.wait > 0 && self.task < STAGING.len() => _ = heading.push("Good!"),
            (_, Mode::Lesson) => {
                let device = if self.gamepad_used { 2 } else { 1 + 2 * usize::from(kit.is_touch_device()) };
                heading.push(if self.parry_now() { "Now!" } else { cell(TASKS, self.task, 0) });
                line.push(cell(TASKS, self.task, device));
            }
            (_, Mode::Training) => {
                heading.push("Training");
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
                _ => _ = heading.push(if duel.fighters.iter().any(|one| one.health == 0.0) { "K.O." } else { "Time!" }),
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
        let choice = if self.screen == Screen::Duel { Text::new("") } else { self.label(self.menu.focused()) };
        for part in [&line, &choice] {
            if !part.is_empty() {
                let stop = if heading.as_bytes().last() == Some(&b'!') { " " } else { ". " };
                heading.push(stop).push(part);
            }
        }
        kit.announce(&heading);
    }

    /// Draws the duel and the caption over it.
    fn draw_scene(&self, kit: &mut Kit) {
        let (mut heading, mut line) = (Text::new(""), Text::new(""));
        self.caption(kit, &mut heading, &mut line);
        let (playing, practice) = (self.screen == Screen::Duel, self.bout.duel.practice);
        let room = match self.screen {
            Screen::Result => 0.75,
            screen if practice || screen == Screen::Title => 0.85,
            _ => 1.0,
        };
        let (wins, touch) = (self.bout.duel.wins, kit.is_touch_device());
        // An upright screen has sky to spare, so its words come down towards the fighters.
        let drop = (hud::corner(kit).y - 400.0) * 0.22;
        // The still layer's key must hold all that its fixtures depend on.
        let key = (wins[0] * 4 + wins[1]) * 64 + self.mode as u32 * 8 + self.screen as u32 * 2 + u32::from(touch);
        self.show.draw_page(kit, self.bout.page, if self.screen == Screen::Title { 0 } else { key }, |kit| {
            if playing {
                hud::draw_scoreboard(kit, &self.bout);
                controls::draw_pause(kit);
                footnote(kit, cell(FOOTNOTES, usize::from(touch), self.mode as usize));
            } else if self.screen == Screen::Result && !self.versus() {
                let beaten = usize::from(self.progress.cleared).max(self.bout.page + usize::from(self.won()));
                hud::draw_ladder(kit, 118.0 + drop, beaten);
            }
        });
        hud::use_sheet(kit);
        if playing {
            self.show.draw_losses(kit, &self.bout.duel);
        }
        self.show.draw_action(kit, self.bout.page, room, self.mode == Mode::Training);
        hud::use_sheet(kit);
        let (y, size) = match self.screen {
            Screen::Title => (62.0, 44.0),
            Screen::Duel if practice => (92.0, 15.0),
            Screen::Duel => (102.0, 26.0),
            _ => (48.0, 26.0),
        };
        if !heading.is_empty() {
            hud::banner(
                kit,
                &heading,
                &line,
                y + drop,
                size,
                if self.parry_now() { Color::RIVAL } else { Color::PLAYER },
            );
        }
        if self.screen == Screen::Paused && !touch {
            draw_controls(kit, 190.0 + drop);
        }
    }

    /// Draws everything.
    pub(super) fn draw_screen(&self, kit: &mut Kit) {
        self.draw_scene(kit);
        for (index, item) in self.menu.items().iter().enumerate() {
            self.menu.draw_item(kit, index, &self.label(*item));
        }
        if self.screen == Screen::Duel && kit.is_touch_device() && self.mode != Mode::Replay {
            let wanted = STAGING.get(self.task).filter(|_| self.mode == Mode::Lesson).map_or(0, |staging| staging.1);
            for player in 0..1 + usize::from(self.versus()) {
                controls::draw_touch(kit, player, self.versus(), wanted);
            }
        }
    }

    /// Draws the share card: the last moment of the match, and its result.
    pub(super) fn draw_card(&self, kit: &mut Kit) {
        self.draw_scene(kit);
        footnote(kit, "StickFight: Notebook Duel");
    }
}

fn footnote(kit: &mut Kit, text: &str) {
    hud::label(kit, text, vec2(0.0, hud::corner(kit).y - 24.0), 12.0, 380.0, hud::loose_ink(kit));
}

fn draw_controls(kit: &mut Kit, y: f32) {
    hud::patch(kit, vec2(0.0, y), vec2(384.0, 200.0), Color::INK);
    for row in 0..8 {
        for column in 0..4 {
            let at =
                vec2(if column == 0 { -176.0 } else { column as f32 * 80.0 - 140.0 }, y + (row as f32 - 3.5) * 23.0);
            let color = if row == 0 || column == 0 { Color::PLAYER } else { Color::INK };
            kit.text(cell(CONTROLS, row, column), at, 10.0, color, Align::Left);
        }
    }
}

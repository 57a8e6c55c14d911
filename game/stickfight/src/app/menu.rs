//! A row of choices under the fighters, or a column on an upright screen.

use stickfight_kit::math::{Vec2, max, min, vec2};
use stickfight_kit::{Button, Color, Key, Kit};

use super::controls::{entered, pressed};
use super::pads;
use crate::show::hud;
use crate::show::sounds::Cue;

/// Something that a menu can offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Play,
    Back,
    Forward,
    Versus,
    Training,
    Lesson,
    /// The end of the ladder, for a player who has earned it.
    Ending,
    Resume,
    Skip,
    /// From a replay to its result.
    Outcome,
    Dummy,
    /// The share card, where it comes first: at the end of the ladder.
    Trophy,
    Next,
    Rematch,
    Watch,
    Link,
    Card,
    Sound,
    Quit,
}

/// What each [`Item`] says, in their order.
pub const LABELS: &str = "\
Play|< Page|Page >|2 players|Training|Lesson|Ending|Resume|Skip lesson|Skip replay|Dummy: |\
Share card|Next page|Rematch|Replay|Share link|Share card|Sound |Title\n";

/// The room for one choice on the sheet. The narrowest view makes it 45 pixels tall.
const PITCH: f32 = 56.0;
const MOST_ITEMS: usize = 8;
/// On an upright screen, so many choices take three columns.
const MANY_ITEMS: usize = 7;
/// No choice is made narrower than this to keep it from under a thumb.
const LEAST_WIDTH: f32 = 84.0;

/// The choices on offer, and the one that Enter would take.
pub struct Menu {
    items: [Item; MOST_ITEMS],
    count: usize,
    /// It is `count` while there is none.
    focus: usize,
    /// Whether it has opened in the midst of a fight, while fingers and thumbs may still be at work.
    pub interrupts: bool,
}

impl Menu {
    /// No choices.
    pub const ZERO: Self = Self { items: [Item::Play; MOST_ITEMS], count: 0, focus: 0, interrupts: false };

    /// Adds a choice, if it `applies`.
    pub fn offer(&mut self, item: Item, applies: bool) {
        if applies {
            self.items[self.count % MOST_ITEMS] = item;
            self.count += 1;
        }
    }

    /// The choices.
    pub fn items(&self) -> &[Item] {
        self.items.get(..self.count).unwrap_or_default()
    }

    /// The one that Enter would take.
    pub fn focused(&self) -> Option<Item> {
        self.items().get(self.focus).copied()
    }

    /// Leaves Enter nothing to take, until the player has moved.
    pub fn blur(&mut self) {
        self.focus = self.count;
    }

    /// The middle and the size of a choice, on the sheet.
    fn place(&self, kit: &Kit, index: usize) -> (Vec2, Vec2) {
        let (corner, count) = (hud::corner(kit), self.count as f32);
        let mut columns = if hud::is_upright(kit) { 2 + self.count / MANY_ITEMS } else { self.count.max(1) };
        let mut bottom = if hud::is_upright(kit) { corner.y * 0.88 } else { corner.y - 36.0 };
        let (clear, mut least_width) = (pads::stage(kit, false), LEAST_WIDTH);
        if self.interrupts && kit.is_touch_device() {
            // No choice may lie where a touch button was.
            (columns, least_width) = (columns.min((clear.half_width * 2.0 / LEAST_WIDTH) as usize).max(1), 0.0);
            bottom = if hud::is_upright(kit) { corner.y - pads::REACH - PITCH * 0.5 } else { bottom };
        }
        let rows = (count - 1.0) as usize / columns;
        let in_row = if index / columns == rows { self.count - rows * columns } else { columns };
        let mut width = min((corner.x * 2.0 - 12.0) / columns as f32, 180.0);
        if kit.is_touch_device() {
            width = min(width, max(clear.half_width * 2.0 / columns as f32, least_width));
        }
        let x = ((index % columns) as f32 - (in_row as f32 - 1.0) * 0.5) * width;
        (vec2(x, bottom - (rows - index / columns) as f32 * PITCH), vec2(width, PITCH))
    }

    /// The choice at a point of the view.
    pub fn under(&self, kit: &Kit, pointer: Option<Vec2>) -> Option<usize> {
        let point = hud::on_sheet(kit, pointer?);
        (0..self.count).find(|index| {
            let (centre, size) = self.place(kit, *index);
            (point.x - centre.x).abs() * 2.0 < size.x && (point.y - centre.y).abs() * 2.0 < size.y
        })
    }

    /// Moves the focus as the controls ask. Returns the choice, if it has moved to one or taken one, and whether it was taken.
    pub fn step(&mut self, kit: &mut Kit) -> Option<(Item, bool)> {
        const MOVES: [(Key, Key, Button); 4] = [
            (Key::LEFT, Key::code("KeyA"), Button::Left),
            (Key::UP, Key::code("KeyW"), Button::Up),
            (Key::RIGHT, Key::code("KeyD"), Button::Right),
            (Key::DOWN, Key::code("KeyS"), Button::Down),
        ];
        let (before, last) = (self.focus, self.count.saturating_sub(1));
        for (index, (arrow, letter, button)) in MOVES.iter().enumerate() {
            if kit.pressed(*letter) || pressed(kit, *arrow, *button) {
                let ahead = if self.focus + 1 < self.count { self.focus + 1 } else { 0 };
                self.focus = if index < 2 { self.focus.checked_sub(1).unwrap_or(last) } else { ahead };
            }
        }
        let tapped = self.under(kit, kit.tap());
        self.focus = tapped.or(self.under(kit, kit.hover())).unwrap_or(self.focus);
        // Space is also the key that jumps.
        let confirm = if self.interrupts { Key::ENTER } else { Key::SPACE };
        let mut taken = tapped.is_some() || entered(kit) || pressed(kit, confirm, Button::South);
        if taken && self.focus > last {
            (self.focus, taken) = (last, false);
        }
        if taken {
            Cue::Chime.play(kit);
        } else if self.focus != before {
            Cue::Tick.play(kit);
        }
        self.focused().filter(|_| taken || self.focus != before).map(|item| (item, taken))
    }

    /// Draws one choice.
    pub fn draw_item(&self, kit: &mut Kit, index: usize, label: &str) {
        let (centre, size) = self.place(kit, index);
        let focused = index == self.focus;
        let (inset, color) = if focused { (6.0, Color::RIVAL) } else { (16.0, Color::INK) };
        hud::patch(kit, centre, size - vec2(inset, inset + 4.0), color);
        hud::label(kit, label, centre, if focused { 17.0 } else { 13.0 }, size.x - 16.0 - inset, color);
    }
}

//! Turns taps, keys and gamepad buttons into errands for the cat.

use stickfight_kit::math::{Vec2, vec2};
use stickfight_kit::{Button, Key, Kit};

use crate::layout::{Layout, SEAL_PLACE};
use crate::rules::INVITATION;
use crate::{Errand, Feltling, scene};

/// The circles in which a tap means a thing: from the thing's middle to the circle's, and the radius, in the patterns'
/// units. They take in the hint's arrow, a loose thread, and the seal's tail and thought.
const PROP_AREA: (Vec2, f32) = (vec2(8.0, -16.0), 56.0);
const SEAL_AREA: (Vec2, f32) = (vec2(24.0, 0.0), 120.0);
const BUTTON_REACH: f32 = 24.0;

#[derive(Clone, Copy)]
enum Action {
    Mute,
    Share,
    Restart,
    /// Whatever helps most: fetch a thread, or hand it over.
    Help,
    /// Pat the nearest thing in a direction.
    Go(i8, i8),
}

/// The first of them are the buttons on screen, from the right. Each is labelled with a letter, so it answers to that too.
const BINDINGS: [(Action, [Key; 3]); 9] = [
    (Action::Mute, [Key::code("KeyM"), Key::letter("m"), Key::pad(0, Button::Select)]),
    (Action::Share, [Key::code("KeyC"), Key::letter("c"), Key::pad(0, Button::North)]),
    (Action::Restart, [Key::code("KeyN"), Key::letter("n"), Key::pad(0, Button::Start)]),
    (Action::Help, [Key::SPACE, Key::ENTER, Key::pad(0, Button::South)]),
    (Action::Go(-1, 0), [Key::LEFT, Key::code("KeyA"), Key::pad(0, Button::Left)]),
    (Action::Go(1, 0), [Key::RIGHT, Key::code("KeyD"), Key::pad(0, Button::Right)]),
    (Action::Go(0, -1), [Key::UP, Key::code("KeyW"), Key::pad(0, Button::Up)]),
    (Action::Go(0, 1), [Key::DOWN, Key::code("KeyS"), Key::pad(0, Button::Down)]),
    (Action::Share, [Key::notice(INVITATION); 3]),
];

const EVERY_PLACE: u32 = u32::MAX;
const NOWHERE: usize = usize::MAX;

/// The place nearest a pixel, of those with a bit set in `among`, or else `otherwise`. With a `heading`, only places that way
/// count, and straying from it costs extra.
fn nearest(layout: &Layout, from: Vec2, heading: Vec2, among: u32, otherwise: usize) -> usize {
    let (mut least, mut best) = (f32::MAX, otherwise);
    for place in 0..SEAL_PLACE + 1 {
        let way = layout.middle(place) - from;
        let (ahead, astray) = (way.dot(heading), way.cross(heading).abs());
        let cost = way.length() + astray;
        if among >> place & 1 == 1 && ahead >= astray * 0.5 && cost < least {
            (least, best) = (cost, place);
        }
    }
    best
}

impl Feltling {
    /// How many buttons are on screen. Starting again is offered only at the end.
    pub(crate) fn buttons(&self) -> usize {
        2 + usize::from(self.is_finished())
    }

    /// What the cat should pat next: the seal, or the nearest loose thread.
    pub(crate) fn most_helpful(&self, layout: &Layout) -> usize {
        let wanted = if self.carrying { 0 } else { self.loose };
        nearest(layout, layout.pixel(self.cat), Vec2::ZERO, wanted, SEAL_PLACE)
    }

    pub(crate) fn obey(&mut self, kit: &mut Kit) {
        let (layout, mut tap) = (Layout::of(kit.view()), kit.tap());
        for (index, (action, keys)) in BINDINGS.iter().enumerate() {
            let on_button = |at: Vec2| (at - layout.button(index)).length() < BUTTON_REACH * layout.button_zoom();
            let tapped = index < self.buttons() && tap.is_some_and(on_button);
            if tapped {
                tap = None;
            }
            if tapped || keys.iter().any(|&key| kit.pressed(key)) {
                self.act(*action, &layout, kit);
            }
        }
        if kit.focus_lost() {
            kit.clear_notice();
        }
        if let Some(at) = tap {
            kit.clear_notice();
            // Where two circles overlap, the tap goes to the one that it is deeper in.
            let (mut errand, mut least) = (Errand::Stroll(layout.fraction(at)), 1.0);
            for place in 0..SEAL_PLACE + 1 {
                let (offset, radius) = if place == SEAL_PLACE { SEAL_AREA } else { PROP_AREA };
                let depth = (layout.middle(place) + offset * layout.zoom - at).length() / (radius * layout.zoom);
                if depth < least {
                    (errand, least) = (Errand::Pat(place), depth);
                }
            }
            self.send(errand, &layout);
        }
    }

    fn act(&mut self, action: Action, layout: &Layout, kit: &mut Kit) {
        if !matches!(action, Action::Restart) {
            kit.clear_notice();
        }
        match action {
            Action::Mute => {
                kit.set_muted(!kit.muted());
                self.keep(kit);
            }
            Action::Share => kit.share_card(|kit| scene::draw_card(self, kit)),
            Action::Restart if self.is_finished() => self.ask_to_restart(kit),
            Action::Restart => {}
            Action::Help => self.send(Errand::Pat(self.most_helpful(layout)), layout),
            Action::Go(x, y) => {
                let (from, among) = match self.errand {
                    Errand::Pat(place) => (layout.middle(place), !(1 << place)),
                    Errand::Stroll(spot) => (layout.pixel(spot), EVERY_PLACE),
                };
                let place = nearest(layout, from, vec2(x.into(), y.into()), among, NOWHERE);
                if place != NOWHERE {
                    self.send(Errand::Pat(place), layout);
                }
            }
        }
    }
}

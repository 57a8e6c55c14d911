//! Plays a game natively, with no browser.
//!
//! ```
//! use stickfight_kit::{Game, Key, Kit, Material, testing::Harness};
//!
//! pub struct Counter(u32);
//!
//! impl Game for Counter {
//!     const NEW: Self = Self(0);
//!     fn step(&mut self, kit: &mut Kit) {
//!         self.0 += u32::from(kit.pressed(Key::SPACE));
//!     }
//!     fn draw(&self, _: &mut Kit) {}
//! }
//!
//! stickfight_kit::game! { Counter, name: "counter", materials: [pen], roles: {} }
//!
//! fn main() {
//!     let mut play = Harness::<Counter>::new(Material::Pen);
//!     play.press(Key::SPACE);
//!     play.steps(10);
//!     assert_eq!(play.game().0, 1);
//! }
//! ```

use crate::canvas::Command;
use crate::game::{Declared, Driver};
pub use crate::host::Host;
use crate::host::MISTAKES;
use crate::input::phase;
use crate::math::{Rect, Vec2, vec2};
use crate::page::notice_zoom;
use crate::text::{LABEL_SIZE, text_width};
use crate::{Color, Key, Kit, Material, STEPS_PER_SECOND};

/// A game in a make-believe browser. It starts at its first step or frame, so set up its [`Host`] before that.
pub struct Harness<G> {
    /// The view's size in pixels: 1280×720 at first.
    pub view: Vec2,
    /// Whether this is a touch device.
    pub touch_device: bool,
    /// Whether the player asks for less motion.
    pub reduced_motion: bool,
    /// Whether the page has focus.
    pub focused: bool,
    driver: Box<Driver<G>>,
}

/// Everything drawn in one frame. Equal pictures look the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture(pub(crate) Vec<Command>);

impl<G: Declared> Harness<G> {
    /// A game that has not started yet.
    pub fn new(material: Material) -> Self {
        MISTAKES.take();
        let mut driver = Box::new(Driver::NEW);
        driver.kit.host.felt = material == Material::Felt;
        Self { view: vec2(1280.0, 720.0), touch_device: false, reduced_motion: false, focused: true, driver }
    }

    /// The game's state.
    pub fn game(&mut self) -> &mut G {
        &mut self.driver.game
    }

    /// The game's kit.
    pub fn kit(&mut self) -> &mut Kit {
        &mut self.driver.kit
    }

    /// The page around the game.
    pub fn host(&mut self) -> &mut Host {
        &mut self.driver.kit.host
    }

    /// Each mistake that `serve` would have shown since this thread last made a harness. There are none without debug
    /// assertions.
    pub fn mistakes(&self) -> Vec<String> {
        MISTAKES.with_borrow(Vec::clone)
    }

    fn tell_host(&mut self) {
        let host = &mut self.driver.kit.host;
        (host.touch_device, host.reduced_motion) = (self.touch_device, self.reduced_motion);
    }

    /// Runs steps without drawing.
    pub fn steps(&mut self, count: u32) {
        self.tell_host();
        for _ in 0..count {
            self.driver.advance(1000.0 / STEPS_PER_SECOND as f32, self.view, 1.0, !self.focused);
        }
    }

    /// Lets time pass as one animation frame does, and draws. With 0 milliseconds it only draws.
    pub fn frame(&mut self, milliseconds: f32) -> Picture {
        self.host().commands.clear();
        self.host().lettering.clear();
        self.host().lettering_boxes.clear();
        self.host().easel.clear_screen();
        self.tell_host();
        self.driver.frame(milliseconds, self.view.x, self.view.y, 1.0, !self.focused);
        Picture(std::mem::take(&mut self.host().commands))
    }

    /// Whether the uppermost opaque piece at a pixel of the latest frame has this colour. Lines and tints do not count.
    pub fn shows(&self, at: Vec2, color: Color) -> bool {
        self.driver.kit.host.easel.paint_at(at) == Some(self.driver.kit.paint(color))
    }

    /// Draws the picture afresh, and gives the texts that a notice of one line would cover.
    pub fn covered_by_notice(&mut self, notice: &str) -> Vec<String> {
        self.kit().stage.kept.fill(0);
        self.frame(0.0);
        let middle = vec2(self.view.x / 2.0, self.driver.game.notice_height(&self.driver.kit));
        let size = vec2(text_width(notice, LABEL_SIZE), LABEL_SIZE) * notice_zoom(self.view);
        let (place, host) = (Rect { top_left: middle - size / 2.0, size }, self.host());
        let texts = host.lettering.iter().zip(&host.lettering_boxes);
        texts.filter(|(_, own)| own.overlaps(place)).map(|(text, _)| text.clone()).collect()
    }

    /// Holds a key down, or lets it go.
    pub fn hold(&mut self, key: Key, down: bool) {
        self.host().notice.take_if(|_| down && key == Key::ESCAPE);
        self.driver.key(key.0.into(), down);
    }

    /// Presses a key and lets it go, then runs a step.
    pub fn press(&mut self, key: Key) {
        self.hold(key, true);
        self.hold(key, false);
        self.steps(1);
    }

    /// Taps the notice that is up, then runs a step.
    pub fn tap_notice(&mut self) {
        let text = self.host().notice.take().expect("no notice is up");
        self.press(Key::notice(&text));
    }

    /// Puts a finger down.
    pub fn touch(&mut self, finger: i32, at: Vec2) {
        self.driver.pointer(finger, phase::DOWN, at.x, at.y);
    }

    /// Moves a finger that is down, or else the mouse.
    pub fn slide(&mut self, finger: i32, to: Vec2) {
        self.driver.pointer(finger, 0, to.x, to.y);
    }

    /// Lifts a finger.
    pub fn lift(&mut self, finger: i32, at: Vec2) {
        self.driver.pointer(finger, phase::UP, at.x, at.y);
    }

    /// Touches a place and lets go, then runs a step.
    pub fn tap(&mut self, at: Vec2) {
        self.touch(-1, at);
        self.lift(-1, at);
        self.steps(1);
    }
}

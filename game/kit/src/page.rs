//! The page around the game: the device, messages, saves and sharing.

use crate::math::{Vec2, vec2};
use crate::{Kit, Text};

/// A notice grows with the view.
pub(crate) fn notice_zoom(view: Vec2) -> f32 {
    (view.x + view.y) * (1.25 / 1024.0)
}

impl Kit {
    /// Whether to show touch controls: the device's main pointer is a finger or the screen has been touched, and no key has
    /// been pressed since.
    pub fn is_touch_device(&self) -> bool {
        self.host.is_touch_device()
    }

    /// Whether the player asks for less motion. The kit then stops its flashes and the pen's boil; a game should stop
    /// shaking the camera, and change no rule.
    pub fn reduced_motion(&self) -> bool {
        self.host.reduced_motion()
    }

    /// A different number at each call, to seed an [`Rng`](crate::math::Rng).
    pub fn seed(&mut self) -> u32 {
        self.host.seed()
    }

    /// Tells a screen reader what has just happened.
    pub fn announce(&mut self, text: &str) {
        self.host.announce(text);
    }

    /// Shows a message for seven seconds, in place of any other, or until it is tapped or Escape is pressed.
    ///
    /// It is lettered at the game's [`notice_height`](crate::Game::notice_height), and read to screen readers. One with
    /// a character that the alphabet lacks is shown in the system's font.
    pub fn notice(&mut self, text: &str) {
        self.host.notice(text);
    }

    /// Takes away the game's notice, or the link or picture that it has shared, once their cause has passed.
    pub fn clear_notice(&mut self) {
        self.host.clear_notice();
    }

    /// Whether this notice is still up. A question that was put in one stands only for as long as that.
    pub fn shows_notice(&self, text: &str) -> bool {
        self.host.shows_notice(text)
    }

    pub(crate) fn draw_notice(&mut self, y: f32) {
        let view = self.view();
        self.place(vec2(view.x * 0.5, y), notice_zoom(view));
        for row in 0.. {
            let mut line = Text::new("");
            while let byte @ 1.. = self.host.notice_byte(row, line.len(), y as u32) {
                line.push_byte(byte);
            }
            if line.is_empty() {
                break;
            }
            self.label(&line, vec2(0.0, row as f32 * 16.0));
        }
    }

    /// Lets the picture grow softer while frames run late, down to 0.75 canvas pixels to a CSS pixel, and sharpens it
    /// again when they recover. Call it once in every [`draw`](crate::Game::draw).
    pub fn keep_pace(&mut self) {
        self.host.keep_pace();
    }

    /// Keeps bytes for the next visit, with the game's name, a version and a checksum. Where the browser forbids
    /// storage, the player is told once.
    ///
    /// It never replaces what another tab has saved since this one [loaded](Self::load): the game is asked to
    /// [follow](crate::Game::follow_save) that instead.
    pub fn save(&mut self, version: u8, bytes: &[u8]) {
        self.host.save(version, bytes);
    }

    /// Fills `bytes` from the save, and says whether it did.
    ///
    /// A save that is damaged, or has another version or length, gets a notice and leaves `bytes` alone. Players can
    /// still forge one, so check the values.
    pub fn load(&mut self, version: u8, bytes: &mut [u8]) -> bool {
        self.host.load(version, bytes)
    }

    /// The bytes in the address's `#fragment`, once for each link that the player opens. Call it in every step.
    ///
    /// A fragment that is not from [`share_link`](Self::share_link), or does not fit `buffer`, gets a notice.
    pub fn opened_link<'a>(&mut self, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
        let length = self.host.opened_link(buffer);
        buffer.get(..length).filter(|bytes| !bytes.is_empty())
    }

    /// Takes the link out of the address, so that a reload does not open it again.
    pub fn close_link(&mut self) {
        self.host.close_link();
    }

    /// Offers the page's address with `bytes` in its `#fragment`: by Web Share, else on the clipboard, else on screen.
    pub fn share_link(&mut self, bytes: &[u8]) {
        self.host.share_link(bytes);
    }

    /// Offers a 1200×630 PNG of what `draw` draws: by Web Share, else as a download. Call it from a step.
    pub fn share_card(&mut self, draw: impl FnOnce(&mut Self)) {
        let (view, ratio) = (self.view(), self.stage.ratio);
        self.host.begin_card();
        self.set_view(vec2(1200.0, 630.0), 1.0);
        self.begin_picture();
        draw(self);
        self.finish_picture();
        self.host.share_card();
        self.set_view(view, ratio);
    }
}

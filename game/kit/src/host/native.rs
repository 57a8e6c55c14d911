//! A stand-in for the browser, which records what a game asks of it.

use std::cell::RefCell;
use std::fmt::Arguments;

use super::easel::Easel;
use crate::canvas::Command;
use crate::debug::Report;
use crate::math::{Rect, Rng};
use crate::{Key, STEPS_PER_SECOND, Tone, Tune};

const NOTICE_STEPS: u32 = 7 * STEPS_PER_SECOND;

thread_local! {
    /// These are no part of a `Host`, because some are made with no kit at hand.
    pub(crate) static MISTAKES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn report(kind: Report, text: Arguments) {
    let line = text.to_string();
    if let Report::Mistake = kind {
        if MISTAKES.with_borrow(|told| told.contains(&line)) {
            return;
        }
        MISTAKES.with_borrow_mut(|told| told.push(line.clone()));
    }
    eprintln!("{line}");
}

/// Native builds keep both materials, since their size does not matter.
pub(crate) fn carried_materials() -> u32 {
    3
}

/// The page around a game under test: what it will hand to the game, and what the game has asked of it.
#[non_exhaustive]
pub struct Host {
    /// The stored version and bytes.
    pub save: Option<(u8, Vec<u8>)>,
    /// Set it with `save`, to stand for another tab that has just saved.
    pub save_changed: bool,
    /// Whether the address holds a link.
    pub link_in_address: bool,
    /// The bytes of a link that the game has yet to open.
    pub link: Option<Vec<u8>>,
    /// Where [`Kit::seed`](crate::Kit::seed) gets its numbers.
    pub seeds: Rng,
    /// Every tone played, with its pitch.
    pub tones: Vec<(Tone, f32)>,
    /// The tune that was last started, unless it has been stopped.
    pub tune: Option<Tune>,
    /// Everything said to screen readers.
    pub announcements: Vec<String>,
    /// Every notice shown.
    pub notices: Vec<String>,
    /// The one that is up now.
    pub notice: Option<String>,
    /// Whether sounds that had already begun are silenced.
    pub hushed: bool,
    /// The keys on which the player's layout prints another character than QWERTY does.
    pub layout: Vec<(Key, char)>,
    /// The bytes of every link shared.
    pub shared_links: Vec<Vec<u8>>,
    /// How many cards were shared.
    pub shared_cards: usize,
    /// Every text lettered in the latest picture.
    pub lettering: Vec<String>,
    /// The box around each of them, in pixels of the view or of its sprite.
    pub lettering_boxes: Vec<Rect>,
    pub(crate) felt: bool,
    is_lavish: bool,
    pub(crate) touch_device: bool,
    pub(crate) reduced_motion: bool,
    notice_steps: u32,
    pub(crate) commands: Vec<Command>,
    pub(crate) easel: Easel,
}

impl Host {
    pub(crate) const NEW: Self = Self {
        save: None,
        save_changed: false,
        link_in_address: false,
        link: None,
        seeds: Rng::new(0),
        tones: Vec::new(),
        tune: None,
        announcements: Vec::new(),
        notices: Vec::new(),
        notice: None,
        hushed: false,
        layout: Vec::new(),
        shared_links: Vec::new(),
        shared_cards: 0,
        lettering: Vec::new(),
        lettering_boxes: Vec::new(),
        felt: false,
        is_lavish: false,
        touch_device: false,
        reduced_motion: false,
        notice_steps: 0,
        commands: Vec::new(),
        easel: Easel::NEW,
    };

    pub(crate) fn paint(&mut self, commands: &[Command]) {
        self.commands.extend(commands);
        self.easel.play(commands);
    }

    pub(crate) fn is_lavish(&self) -> bool {
        self.is_lavish
    }

    pub(crate) fn set_lavish(&mut self, is_lavish: bool) {
        self.is_lavish = is_lavish;
    }

    pub(crate) fn is_felt(&mut self, materials: &str) -> bool {
        let wanted = if self.felt { "felt" } else { "pen" };
        assert!(materials.contains(wanted), "this game does not carry {wanted}");
        self.felt
    }

    /// Gives each role an opaque colour of its own.
    pub(crate) fn read_colors(&mut self, roles: &str, colors: &mut [u32]) {
        for (role, color) in roles.split_whitespace().zip(colors) {
            *color = 63 << 24 | role.bytes().fold(0, |hash, byte| Rng::new(hash ^ u32::from(byte)).bits()) >> 8;
        }
    }

    pub(crate) fn tone(&mut self, tone: &Tone, pitch: f32) {
        self.tones.push((*tone, pitch));
    }

    pub(crate) fn play_tune(&mut self, tune: &Tune, _muted: &bool) {
        self.tune = Some(*tune);
    }

    pub(crate) fn hush(&mut self, muted: bool) {
        self.hushed = muted;
    }

    pub(crate) fn stop_tune(&mut self) {
        self.tune = None;
    }

    pub(crate) fn seed(&mut self) -> u32 {
        self.seeds.bits()
    }

    pub(crate) fn announce(&mut self, text: &str) {
        self.announcements.push(text.into());
    }

    pub(crate) fn notice(&mut self, text: &str) {
        self.notices.push(text.into());
        (self.notice, self.notice_steps) = (Some(text.into()), 0);
    }

    pub(crate) fn has_news(&self) -> bool {
        true
    }

    pub(crate) fn clear_notice(&mut self) {
        self.notice = None;
    }

    pub(crate) fn shows_notice(&self, text: &str) -> bool {
        self.notice.as_deref() == Some(text)
    }

    pub(crate) fn is_touch_device(&self) -> bool {
        self.touch_device
    }

    pub(crate) fn reduced_motion(&self) -> bool {
        self.reduced_motion
    }

    pub(crate) fn key_letter(&self, slot: u16) -> u8 {
        self.layout.iter().find(|(key, _)| key.0 == slot).map_or(0, |(_, letter)| *letter as u8)
    }

    pub(crate) fn uses(&self, _feature: super::Feature) {}

    /// A step's time passes.
    pub(crate) fn tick(&mut self) {
        self.notice_steps += 1;
        self.notice.take_if(|_| self.notice_steps > NOTICE_STEPS);
    }

    /// Notices are only recorded, so that a test sees the game's own picture.
    pub(crate) fn notice_byte(&mut self, _row: u32, _column: usize, _y: u32) -> u8 {
        0
    }

    pub(crate) fn keep_pace(&mut self) {}

    pub(crate) fn save_changed(&mut self) -> bool {
        std::mem::take(&mut self.save_changed)
    }

    pub(crate) fn close_link(&mut self) {
        self.link_in_address = false;
    }

    pub(crate) fn save(&mut self, version: u8, bytes: &[u8]) {
        self.save = Some((version, bytes.into()));
    }

    pub(crate) fn load(&mut self, version: u8, bytes: &mut [u8]) -> bool {
        let Some((saved_version, saved)) = &self.save else { return false };
        let usable = *saved_version == version && saved.len() == bytes.len();
        if usable {
            bytes.copy_from_slice(saved);
        } else {
            self.notice("The save cannot be read.");
        }
        usable
    }

    pub(crate) fn opened_link(&mut self, buffer: &mut [u8]) -> usize {
        self.link_in_address |= self.link.is_some();
        let link = self.link.take().unwrap_or_default();
        let Some(room) = buffer.get_mut(..link.len()) else {
            self.notice("The link cannot be read.");
            return 0;
        };
        room.copy_from_slice(&link);
        link.len()
    }

    pub(crate) fn share_link(&mut self, bytes: &[u8]) {
        self.shared_links.push(bytes.into());
    }

    pub(crate) fn begin_card(&mut self) {
        self.lettering.clear();
    }

    pub(crate) fn share_card(&mut self) {
        self.shared_cards += 1;
    }
}

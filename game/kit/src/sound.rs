//! Sounds, as tables of tones for the runtime's synthesiser.

use crate::Kit;

/// What a [`Tone`] is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub enum Wave {
    /// Pure and round.
    Sine,
    /// Soft and hollow.
    Triangle,
    /// Hard and hollow.
    Square,
    /// Bright and buzzing.
    Sawtooth,
    /// White noise through a band-pass filter, which the tone's pitch steers.
    Noise,
}

/// One voice of a sound: a wave that glides between two pitches while it dies away.
///
/// ```
/// use stickfight_kit::{Tone, Wave};
/// const THUD: &[Tone] = &[
///     Tone::new(Wave::Sine, 160, 50, 180).volume(80),
///     Tone::new(Wave::Noise, 1800, 400, 60).lowpass(2000),
/// ];
/// ```
// The runtime reads the fields in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Tone {
    wave: Wave,
    from_hz: u16,
    to_hz: u16,
    length_ms: u16,
    percent: u16,
    delay_ms: u16,
    attack_ms: u16,
    lowpass_hz: u16,
}

impl Tone {
    /// A tone at half volume that starts at once and lasts `length_ms` after its attack.
    pub const fn new(wave: Wave, from_hz: u16, to_hz: u16, length_ms: u16) -> Self {
        Self { wave, from_hz, to_hz, length_ms, percent: 50, delay_ms: 0, attack_ms: 0, lowpass_hz: 0 }
    }

    /// Sets the peak volume, from 0 to 100.
    pub const fn volume(self, percent: u16) -> Self {
        Self { percent, ..self }
    }

    /// Starts later than the rest of the sound.
    pub const fn delay(self, delay_ms: u16) -> Self {
        Self { delay_ms, ..self }
    }

    /// Swells to its peak over this long.
    pub const fn attack(self, attack_ms: u16) -> Self {
        Self { attack_ms, ..self }
    }

    /// Muffles everything above a frequency.
    pub const fn lowpass(self, lowpass_hz: u16) -> Self {
        Self { lowpass_hz, ..self }
    }
}

impl Kit {
    /// Plays tones together, with their frequencies multiplied by `pitch`. Browsers keep a page silent until the
    /// player's first key press or tap.
    pub fn play(&mut self, sound: &[Tone], pitch: f32) {
        if !self.muted {
            sound.iter().for_each(|tone| self.host.tone(tone, pitch));
        }
    }

    /// Whether [`play`](Self::play) is silenced.
    pub fn muted(&self) -> bool {
        self.muted
    }

    /// Silences [`play`](Self::play), what it has begun, and any tune, or lets them sound again.
    pub fn set_muted(&mut self, muted: bool) {
        self.muted = muted;
        self.host.hush(muted);
    }
}

//! Every sound but the props' own. All are soft, and the notes are pentatonic, so any order makes a tune.

use stickfight_kit::{Kit, Tone, Wave};

pub const HOP: &[Tone] = &[Tone::new(Wave::Noise, 500, 250, 50).volume(14)];
pub const PLUCK: &[Tone] = &[Tone::new(Wave::Triangle, 500, 1320, 220).volume(35).delay(90)];

/// Tunes, as steps of the scale.
pub const FANFARE: &[u8] = &[0, 2, 3, 5, 7];
pub const LULLABY: &[u8] = &[0, 2, 3, 5, 4, 3, 4, 2, 3, 5, 7, 6, 5, 4, 6, 5];
const BEAT_MS: u16 = 190;

/// The pitch of a step of the scale, where the first is 1.
pub fn note(step: u8) -> f32 {
    const TWENTY_FOURTHS: [u8; 8] = [24, 27, 30, 36, 40, 48, 54, 60];
    f32::from(TWENTY_FOURTHS[usize::from(step % 8)]) / 24.0
}

/// Plays a tune on a music box.
pub fn play_tune(kit: &mut Kit, tune: &[u8]) {
    for (beat, &step) in (1..).zip(tune) {
        kit.play(&[Tone::new(Wave::Triangle, 523, 523, 700).volume(40).delay(beat * BEAT_MS)], note(step));
    }
}

/// The seal's squeak, which the coat muffles more with every thread.
pub fn seal(threads: u8) -> [Tone; 1] {
    [Tone::new(Wave::Sawtooth, 330, 520, 200).attack(40).lowpass(40_000 / (u16::from(threads) + 12))]
}

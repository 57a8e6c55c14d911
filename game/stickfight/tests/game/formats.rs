//! Replays and saves.

use std::{env, fs};

use stickfight::rules::Buttons;
use stickfight::rules::bout::{Bout, VERSUS};
use stickfight::rules::duel::{Duel, Phase};
use stickfight::rules::ladder::{PAGES, Progress};
use stickfight::rules::replay::{CAPACITY, Fault, RULES, Replay};
use stickfight_kit::math::Rng;

use crate::support::*;

/// A match between whoever `press` stands for: its replay, and how it ended.
fn record(page: usize, seed: u32, mut press: impl FnMut(&Duel) -> [Buttons; 2]) -> (Vec<u8>, Duel) {
    let (mut bout, mut replay) = (Bout::ZERO, Replay::ZERO);
    bout.start(page, seed);
    replay.start(page, seed);
    while bout.duel.phase != Phase::Over {
        let buttons = press(&bout.duel);
        bout.step(buttons);
        replay.record(buttons, bout.duel.hash);
    }
    (replay.bytes().unwrap().to_vec(), bout.duel)
}

/// A match of random buttons.
pub fn recorded(page: usize, seed: u32) -> (Vec<u8>, Duel) {
    let mut monkeys = [Monkey::new(seed), Monkey::new(!seed)];
    record(page, seed, |duel| [0, 1].map(|side| monkeys[side].press(duel, side)))
}

fn load(bytes: &[u8]) -> Result<Duel, Fault> {
    let (mut bout, mut replay) = (Bout::ZERO, Replay::ZERO);
    replay.inbox().iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = *byte);
    replay.load(bytes.len(), &mut bout).map(|()| bout.duel)
}

#[test]
fn a_replay_plays_back_exactly() {
    for page in 0..=VERSUS {
        let (bytes, ending) = recorded(page, 7 + page as u32);
        assert_eq!(load(&bytes), Ok(ending));
    }
}

#[test]
fn a_long_hold_is_split_into_runs() {
    let (mut bout, mut replay) = (Bout::ZERO, Replay::ZERO);
    replay.start(3, 1);
    (0..600).for_each(|_| replay.record([2, 9], 0));
    assert_eq!(replay.bytes().unwrap()[10..], [255, 2, 255, 2, 90, 2]);
    replay.rewind(&mut bout);
    assert_eq!(std::iter::from_fn(|| replay.next_frame()).count(), 600);
}

#[test]
fn a_recording_that_overflows_gives_no_link() {
    let mut replay = Replay::ZERO;
    replay.start(VERSUS, 1);
    (0..CAPACITY).for_each(|frame| replay.record([frame as u8, 0], 0));
    assert_eq!(replay.bytes(), None);
}

#[test]
fn other_rules_are_told_apart_from_damage() {
    let (mut bytes, _) = recorded(2, 1);
    assert_eq!(load(&bytes[..bytes.len() / 2]), Err(Fault::Damaged));
    bytes[2] ^= 1;
    assert_eq!(load(&bytes), Err(Fault::Damaged));
    bytes[0] = RULES + 1;
    assert_eq!(load(&bytes), Err(Fault::OtherRules));
}

#[test]
fn random_bytes_are_never_a_replay() {
    let mut rng = Rng::new(1);
    for round in 0..400 {
        let size = if round % 20 == 0 { CAPACITY + 100 } else { rng.below(300) as usize };
        let mut bytes: Vec<u8> = (0..size).map(|_| rng.bits() as u8).collect();
        // Most get a true header, so that the rest of them is played.
        if let [rules, page, ..] = &mut bytes[..]
            && round % 4 != 1
        {
            (*rules, *page) = (RULES, *page % 12);
        }
        assert!(load(&bytes).is_err());
    }
}

#[test]
fn every_possible_save_is_either_refused_or_reads_back() {
    let read: Vec<_> = (0..=u16::MAX).filter_map(|save| Some((save, Progress::decode(save.to_le_bytes())?))).collect();
    // Before the first page is won, its lesson may be done or not.
    assert_eq!(read.len(), (PAGES + 2) * 2);
    assert!(read.iter().all(|(save, progress)| progress.encode() == save.to_le_bytes()));
}

/// The browser tests open this same file as a link, which shows that wasm reaches the hash that is recorded natively.
#[test]
fn the_recorded_boss_fight_still_plays_out() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/boss.replay");
    if env::var_os("REFRESH").is_some() {
        let fights = (0..).map(|seed| {
            let mut person = Person::new(seed);
            record(PAGES - 1, seed, |duel| [person.press(duel), 0])
        });
        let (bytes, _) = fights.into_iter().find(|(_, duel)| duel.wins == [2, 1]).unwrap();
        fs::write(path, bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>() + "\n").unwrap();
    }
    let hex = fs::read_to_string(path).unwrap();
    let bytes: Vec<_> = (0..hex.len() / 2).map(|at| u8::from_str_radix(&hex[2 * at..][..2], 16).unwrap()).collect();
    let wins = load(&bytes).map(|duel| duel.wins);
    assert_eq!(wins, Ok([2, 1]), "if the rules were meant to change, raise RULES and run this test with REFRESH=1");
}

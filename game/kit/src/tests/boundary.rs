//! Holds the Rust and JS sides together.

use std::collections::BTreeSet;

use super::*;
use crate::canvas::{Command, Layer, STRETCH_STEPS};
use crate::debug::Report;
use crate::input::{BUTTONS, HASH_FACTOR, KEY_SLOTS, LETTER_SLOTS, NOTICE_SLOTS, phase};
use crate::internal::{Declared, RUNTIME};
use crate::key_names::is_known;
use crate::{Button, Key, Tone};

#[track_caller]
fn assert_declared(name: &str, value: impl std::fmt::Display) {
    assert!(RUNTIME.contains(&format!("const {name} = {value};")), "the runtime's {name} is not {value}");
}

#[test]
fn the_runtime_numbers_commands_as_the_kit_does() {
    use Op::*;
    // `Axes` is read by the command after it, and has no case of its own.
    for op in [Begin, Move, Line, Fill, Stroke, Gradient, Stop, Shade, Blur, Target, Copy, Overlay] {
        let name = format!("OP_{op:?}").to_uppercase();
        assert_declared(&name, op as i32);
        assert!(RUNTIME.contains(&format!("case {name}:")));
    }
}

#[test]
fn the_runtime_shares_the_kits_constants() {
    assert_declared("COMMAND_WORDS", size_of::<Command>() / 4);
    assert_declared("SUBPIXELS", SUBPIXELS);
    assert_declared("STRETCH_STEPS", STRETCH_STEPS);
    assert_declared("TEXTURE_LAYER", Layer::TEXTURE.0);
    assert_declared("TONE_FIELDS", size_of::<Tone>() / 2);
    assert_declared("KEY_SLOTS", KEY_SLOTS);
    assert_declared("HASH_FACTOR", HASH_FACTOR);
    assert_declared("BUTTONS", BUTTONS);
    assert_declared("FIRST_DIRECTION", Button::Up as u8);
    assert_declared("PHASE_DOWN", phase::DOWN);
    assert_declared("PHASE_UP", phase::UP);
    assert_declared("REPORT_LOG", Report::Log as u8);
    assert_declared("REPORT_PANIC", Report::Panic as u8);
    assert_declared("NOTE_A4", crate::note::A4.0);
    assert_declared("NOTICE_SLOTS", NOTICE_SLOTS);
    assert_declared("LETTER_SLOTS", LETTER_SLOTS);
}

#[test]
fn the_runtime_supplies_exactly_the_imports_with_as_many_parameters() {
    let signatures = |source: &str, prefixes: &[&str]| -> BTreeSet<(String, usize)> {
        let lines = source.lines().filter_map(|line| prefixes.iter().find_map(|prefix| line.strip_prefix(prefix)));
        let signature = |line: &str| {
            let (name, rest) = line.split_once('(').unwrap();
            (name.to_owned(), rest.split(')').next().unwrap().split_terminator(',').count())
        };
        lines.map(signature).filter(|(name, _)| !["materials", "name"].contains(&name.as_str())).collect()
    };
    let imports = signatures(include_str!("../host/web.rs"), &["    fn kit_", "    safe fn kit_"]);
    assert!(imports.len() > 10);
    assert_eq!(imports, signatures(RUNTIME, &["  kit_"]));
}

#[test]
fn no_two_keys_of_a_full_keyboard_share_a_slot() {
    let named = "ArrowLeft ArrowRight ArrowUp ArrowDown Space Enter Escape Tab Backspace ShiftLeft ShiftRight \
        ControlLeft ControlRight AltLeft AltRight MetaLeft MetaRight CapsLock Comma Period Slash Semicolon Quote \
        BracketLeft BracketRight Backslash Backquote Minus Equal Insert Delete Home End PageUp PageDown NumLock \
        NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter IntlBackslash ContextMenu \
        PrintScreen ScrollLock Pause";
    let mut codes: Vec<_> = named.split(' ').map(String::from).collect();
    codes.extend(('A'..='Z').map(|letter| format!("Key{letter}")));
    codes.extend((0..10).flat_map(|digit| [format!("Digit{digit}"), format!("Numpad{digit}")]));
    codes.extend((1..=12).map(|number| format!("F{number}")));
    assert_eq!(codes.iter().map(|code| Key::code(code).0).collect::<BTreeSet<_>>().len(), codes.len());

    let kept_by_browser =
        |code: &str| ["Control", "Alt", "Meta", "Tab", "F"].iter().any(|start| code.starts_with(start));
    for code in &codes {
        assert_eq!(is_known(code), !kept_by_browser(code), "{code}");
    }
    assert!(!["", "W", "8", "Keyw", "Arrow", "ArrowUpp", "Space Enter"].into_iter().any(is_known));
}

#[test]
fn the_manifest_declares_every_role_that_is_read() {
    let roles = crate::color::BASE_ROLES.split_whitespace().map(|role| format!("{role} = \"\"\n")).collect::<String>();
    let expected = format!(
        "version = 1\nname = \"probe\"\nmaterials = [\"pen\", \"felt\", ]\n[roles]\n\
         {roles}moss = \"#00ff00\"\nrust = \"#aa3300\"\n"
    );
    assert_eq!(Probe::MANIFEST, expected);
}

#[test]
#[expect(dead_code, reason = "only the manifest is read")]
fn the_manifest_lists_the_defaults_for_dark_paper() {
    struct Dusk;
    impl Game for Dusk {
        const NEW: Self = Self;
        fn step(&mut self, _: &mut Kit) {}
        fn draw(&self, _: &mut Kit) {}
    }
    crate::game! {
        Dusk,
        name: "dusk",
        materials: [pen],
        roles: { BAT: bat = "black" on_dark "silver", MOON: moon = "gold", OWL: owl = "brown" on_dark "tan" },
    }
    assert!(Dusk::MANIFEST.ends_with("owl = \"brown\"\n[dark_roles]\nbat = \"silver\"\nowl = \"tan\"\n"));
}

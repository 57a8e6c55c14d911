//! StickFight: Notebook Duel.
//!
//! [`rules`] is the duel itself, a pure simulation. `show` turns it into a picture and sound, and [`app`] puts the
//! controls, the menus and the ladder around both.
#![cfg_attr(target_arch = "wasm32", no_std)]

pub mod app;
pub mod rules;
mod show;
mod words;

stickfight_kit::game! {
    app::StickFight,
    name: "stickfight",
    materials: [pen, felt],
    roles: { SKY: sky = "#a9c8d2", SKIN: skin = "#efcfa8", STEEL: steel = "#8d96a3", LEAF: leaf = "#4c8449" },
}

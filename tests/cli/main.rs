//! Tests that run the real command in scratch folders, and its pages in a real browser.

mod cargo;
mod default_game;
mod palettes;
mod publish;
mod serve;
mod settings;
mod starter;
mod support;

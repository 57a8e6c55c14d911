//! Tests that run the real command in scratch folders, and its pages in a real browser.

#[cfg(unix)]
mod action;
mod bundlers;
mod cargo;
mod damage;
mod default_game;
mod dioxus;
mod early_start;
mod embedded_hosts;
mod engines;
mod exceptions;
mod files;
mod finding;
mod glues;
mod growth;
mod help;
mod hosts;
mod large;
mod layout;
mod lossless;
#[cfg(unix)]
mod manual;
mod modules;
mod notices;
mod outputs;
#[cfg(unix)]
mod own_build;
mod own_page;
mod pack;
mod packing;
mod palettes;
mod play;
mod publish;
mod repaint;
mod reports;
mod requests;
mod same_meaning;
mod serve;
mod settings;
mod size;
mod start;
mod starter;
mod support;
#[cfg(unix)]
mod toolchain;
mod trunk;

//! What this project is, decided once and with reasons: its crates, its page, and the tool that it was written for.

mod below;
mod bevy_cli;
mod bundled;
mod bundler;
mod cargo_config;
mod cargo_project;
mod contents;
mod decision;
mod dioxus;
pub mod getrandom;
pub mod listing;
mod mentions;
mod npm;
mod package;
mod pages;
mod profile;
mod recipes;
pub mod remedy;
mod repository;
mod source;
mod stages;
mod styles;
mod target;
mod template;
#[cfg(test)]
mod tests;
mod trunk;
mod workspace;

pub use bundled::RUN_BUNDLER;
pub use bundler::{PackageRequest, StandIn, Written};
pub use cargo_config::CargoConfig;
pub use cargo_project::CargoProject;
pub use contents::{Contents, PageVariables};
pub use decision::{Project, is_rebuilt_by_its_tool};
pub use profile::Profile;
pub use source::{Crate, GAME_GLUE, ModuleSource, TargetKind};
pub use workspace::EngineCrates;

//! Projects whose page is built by a script of their `package.json`.

mod build;
mod choice;
mod install;
mod manifest;
mod output;
mod wasm_pack;

pub use build::Supply;
pub use choice::Bundler;
pub use install::install_in;
pub use output::Made;
pub use wasm_pack::{PackageRequest, StandIn, Written};

//! Projects that are written for Trunk.

mod attributes;
mod expand;
mod hooks;
mod page;
mod settings;
mod start;
#[cfg(test)]
mod tests;

pub use expand::{TrunkOutput, expand};
pub use hooks::Staging;
pub use page::{RustTag, TrunkPage, builds_into};

//! Projects that are written for Trunk.

mod attributes;
mod expand;
mod page;
mod settings;
mod start;
mod styles;
#[cfg(test)]
mod tests;

pub use expand::{TrunkOutput, expand};
pub use page::{RustTag, TrunkPage, builds_into};

//! Puts a site's scripts in their order, with the adapters that they need, and its files beside them.

mod adapters;
pub mod bundle;
mod later;
mod layer;
mod program;
mod resolve;
mod schedule;
mod sight;

pub use layer::Layer;
pub use program::{MarkupNeeds, Program, link};

//! Puts a site's scripts in their order, with the adapters that they need, and its files beside them.

mod adapters;
pub mod bundle;
mod late;
mod later;
mod layer;
mod listeners;
mod program;
mod resolve;
mod schedule;
mod sight;

pub use layer::Layer;
pub use listeners::PROGRESS_EVENT;
pub use program::{MarkupNeeds, Program, link};

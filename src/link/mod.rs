//! Puts a site's scripts in their order, with the adapters that they need, and its files beside them.

mod adapters;
pub mod bundle;
mod program;
mod resolve;
mod schedule;

pub use program::{MarkupNeeds, Program, link};

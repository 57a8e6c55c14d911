//! Projects that are written for Dioxus, as its `dx` builds them for the web.

mod app;
mod assets;
mod features;

pub use app::DioxusApp;
pub use assets::{BundledAsset, bundle_assets};
pub use features::for_the_web;

//! wasm-bindgen, and all that is built on it. Its glue is the generator's output for the web.

mod engine;
mod generator;
mod output;
pub mod package;

#[cfg(test)]
pub use engine::LINKAGE;
pub use engine::{JOINED_START, KIND, WasmBindgen, is_glue};
pub use output::is_unprocessed;

//! miniquad, which macroquad uses. Its glue is `gl.js` and plugins: the project's own, or those of the game's crates.

mod crates;
mod engine;
mod imports;
mod plugins;

pub use engine::KIND;
#[cfg(test)]
pub use engine::LINKAGE;
pub use plugins::is_runtime;

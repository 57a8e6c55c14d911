//! The other side of the kit: the JS runtime in a browser, and a recorder in native tests.

#[cfg(all(feature = "alloc", any(target_arch = "wasm32", test)))]
mod blocks;
#[cfg(not(target_arch = "wasm32"))]
mod easel;
#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(not(target_arch = "wasm32"))]
pub use native::*;
#[cfg(target_arch = "wasm32")]
pub use web::*;

/// A part of the runtime that a page carries only if its game uses it.
#[derive(Clone, Copy)]
pub(crate) enum Feature {
    Keys,
    /// And every other slot after the keys'.
    Gamepads,
    Pointers,
    Moves,
    Blur,
    Overlay,
}

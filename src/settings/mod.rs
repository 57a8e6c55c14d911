//! Flags and manifest settings as checked values, and the palette.

mod checked;
mod exceptions;
pub mod flags;
mod gate_flags;
pub mod help;
mod host;
pub mod manifest;
mod mapping;
mod packing;
pub mod palette;
mod size;

pub use checked::Settings;
pub use exceptions::{Dropped, Exceptions, Waiver};
pub use gate_flags::GateArgs;
pub use host::Host;
pub use mapping::Mapping;
pub use packing::{Effort, Encoding, Method};

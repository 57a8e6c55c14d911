//! The user's page and files: finding them, and the address of each.

mod assets;
mod evidence;
pub mod find;
mod gather;
mod inventory;
mod kinds;
pub mod missing;
mod module_strings;
pub mod npm;
mod page;
mod references;
mod server;
mod template;
mod trunk;

pub use gather::{Gathered, Gathering};
pub use inventory::Inventory;
pub use page::{Page, PageOptions, ids, shows_palette};
pub use references::{Reference, References, is_hint};
pub use server::{Entry, Folders, Site, tidy};
pub use trunk::GLUE;

/// The most that one page, script or style sheet may weigh.
pub const FILE_LIMIT: u64 = 100_000_000;
/// The id that the tool gives to the palette block.
pub const PALETTE_ID: &str = "palette";

/// An embedded file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// With `/` between its parts, as in `assets/a.png`.
    pub name: String,
    pub bytes: Vec<u8>,
}

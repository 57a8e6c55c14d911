//! The site: what a web server would have held, and the one crawl that fills it.

mod asset;
mod assets;
mod build;
mod crawl;
mod declared;
mod filler;
mod folders;
mod import_map;
mod imports;
mod inventory;
mod kinds;
mod mirror;
pub mod missing;
mod module_strings;
mod modules;
mod names;
mod page;
mod references;
mod script_files;
mod scripts;
mod tags;
mod whole;

pub use asset::LIMIT as FILE_LIMIT;
pub use assets::refuse_too_much;
pub use build::{Materials, build};
pub use inventory::Inventory;
pub use mirror::Mirror;
pub use page::{PALETTE_ID, Page};
pub use references::{Reference, is_hint};
pub use script_files::read_script;
pub use scripts::{Destination, Tag, TagBody, Turn};
pub use whole::Site;

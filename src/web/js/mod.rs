//! Reading, linking and minifying JS. Each tool finds places with oxc's parser, then edits the text at those places.

mod branches;
mod compact;
mod constants;
mod enclose;
mod interface;
mod linked;
mod linker;
mod marks;
mod minify;
mod nesting;
mod parse;
mod prune;
mod source;
mod survey;
#[cfg(test)]
mod tests;

pub use branches::settle_branches;
pub use compact::compact;
pub use enclose::enclose;
pub use interface::{Call, Request, requests};
pub use linked::facade;
pub use linker::{Linker, Resolve, Unit, stand_in};
pub use marks::{as_written, is_as_written, minifiable, minifiable_parts};
pub use minify::{Names, minify};
pub use parse::{Fault, Goal, parse_without_parentheses, thread};
pub use prune::{prune, prune_alone, replace_function};
pub use source::{Author, Kind, Source, TEMPLATE_SCHEME, call_template, quote, range};
pub use survey::Survey;

//! The finished document, and the same page as a web server would give it.

mod ascii;
mod licences;
mod markup;
mod policy;
mod served;
mod shell;

pub use licences::licences;
pub use markup::PLACEHOLDER;
pub use served::served;
pub use shell::{Shell, Title};

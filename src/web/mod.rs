//! The web's formats, and nothing of this tool: text, addresses, HTML, CSS and JS, and the loads that they make.

pub mod address;
pub mod css;
pub mod html;
pub mod js;
pub mod licence;
pub mod loads;
pub mod policy;
pub mod text;

//! The places where a document loads something. Finding files, inlining and the request check all read this list.

mod address;
mod attributes;
mod css;
mod markup;
mod module;
mod reader;
mod script;
mod sink;
#[cfg(test)]
mod tests;

use std::ops::Range;

use url::Url;

pub use attributes::{content_attributes, has_address_selector, loading_attributes, meaning_on};
pub use reader::Reader;
pub use script::Snippet;
pub use sink::{Reach, Sink};

use super::text::TooDeep;

/// A text was read to its end, or refused.
type Read = Result<(), TooDeep>;

#[derive(Clone, Debug)]
pub struct Load {
    /// A byte offset in the text that was read.
    pub at: usize,
    /// The way in from that place, outermost first, such as "a data: URL, 1:520".
    pub within: Vec<String>,
    /// The markup, rule or call, such as `<img src>` or `fetch()`.
    pub what: String,
    pub usage: Use,
    pub target: Target,
    pub via: Via,
    /// In a frame or a worker, which has globals of its own.
    pub is_inner: bool,
    /// It is seen to happen only when the player clicks or presses something, or when the module asks for it.
    pub follows_gesture: bool,
    /// Where another address can be put in its place.
    pub slot: Option<Slot>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// An address on the page's own server. It may have holes.
    Local(String),
    /// An address elsewhere, as it is written and, if it is well formed, as a URL.
    Outside(String, Option<Url>),
    /// Nothing is known of it before the page runs.
    Computed,
    /// A script that cannot be parsed, and so may load anything.
    Unreadable,
}

impl Target {
    pub fn address(&self) -> Option<&str> {
        match self {
            Self::Local(address) | Self::Outside(address, _) => Some(address),
            Self::Computed | Self::Unreadable => None,
        }
    }
}

/// What the browser does with an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// An image, a font or a sound. An SVG used as an image can load nothing.
    Media,
    /// As `Media`, but `#id` names an element of this document.
    Reference,
    Style,
    Script,
    Import,
    Worker,
    Frame,
    Navigation,
    /// A resource hint, a ping or a form's target.
    Notice,
    /// `fetch` and XHR.
    Fetch,
    /// A socket, a stream or a beacon.
    Connection,
    /// WebRTC and the like, which name no address, and which no policy stops.
    Peer,
}

/// How the address reaches the browser.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Via {
    /// It stands in the document's own markup or styles.
    #[default]
    Document,
    /// A script gives it to the function at this path from the window, such as `navigator.sendBeacon`.
    Function(String),
    Property,
    Attribute,
    /// Markup that a script makes.
    Markup,
    /// CSS that a script makes.
    Style,
}

/// The place of an address in a document or a style sheet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    pub holder: Holder,
    /// Within the holder's text. In CSS it takes in the quotes or the `url()`.
    pub range: Range<usize>,
    pub is_css: bool,
}

/// An element is given by its index in the document, and an attribute by its index in the element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Attribute { element: usize, attribute: usize },
    Text { element: usize },
    Sheet,
}

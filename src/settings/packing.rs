//! How a page is to be compressed.

use std::fmt;

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Method {
    /// No compression
    None,
    /// Unpacks at once
    Deflate,
    /// Smaller than deflate, and quick to unpack
    Lzma,
    /// A little larger than max, and unpacks in two thirds of its time
    NearMax,
    /// The smallest page; slower to build and to unpack
    Max,
}

impl Method {
    /// Whether it codes by a context-mixing model.
    pub fn is_modelled(self) -> bool {
        matches!(self, Self::NearMax | Self::Max)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no method is hidden").get_name())
    }
}

/// How the payload is written as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Base64,
    Dense,
}

/// How hard to work for the last few bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// For a page to find faults with: nothing is shrunk, and functions keep their names.
    Debug,
    /// For a large page that is rebuilt on every save: nothing is shrunk or compressed.
    Least,
    /// For a small one.
    Quick,
    Full,
}

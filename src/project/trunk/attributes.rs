//! What becomes of each attribute of a Trunk tag.

/// About hashes, integrity, minifying, wasm-opt and the form of the glue, all of which the tool settles by itself.
const NEEDLESS: [&str; 11] = [
    "data-integrity",
    "data-cross-origin",
    "data-no-minify",
    "data-wasm-opt",
    "data-wasm-opt-params",
    "data-keep-debug",
    "data-no-demangle",
    "data-reference-types",
    "data-weak-refs",
    "data-typescript",
    "data-cargo-profile-dev",
];

const OF_RUST: [&str; 15] = [
    "data-bindgen-target",
    "data-loader-shim",
    "data-bin",
    "data-target-name",
    "data-type",
    "data-cargo-features",
    "data-cargo-no-default-features",
    "data-cargo-all-features",
    "data-cargo-profile",
    "data-cargo-profile-release",
    "data-wasm-no-import",
    "data-wasm-import-name",
    "data-initializer",
    "data-target-path",
    "data-trunk-skip",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TagKind {
    Rust,
    Css,
    Sass,
    /// With the name of its program.
    Tailwind(&'static str),
    Icon,
    Inline,
    CopyFile,
    CopyDir,
    Script,
    /// A manifest or a hint, which Trunk has no pipeline for, and which is of no use in one file.
    Hint,
}

pub enum Fate {
    /// It steers the expansion, and goes.
    Read,
    /// It stays on the element that takes the tag's place.
    Kept,
    Needless,
    Unknown,
}

impl TagKind {
    pub fn of_link(rel: &str) -> Option<Self> {
        Some(match rel.trim().to_ascii_lowercase().as_str() {
            "rust" => Self::Rust,
            "css" | "stylesheet" => Self::Css,
            "sass" | "scss" => Self::Sass,
            "tailwind-css" => Self::Tailwind("tailwindcss"),
            "tailwind-css-extra" => Self::Tailwind("tailwindcss-extra"),
            "inline" => Self::Inline,
            "copy-file" => Self::CopyFile,
            "copy-dir" => Self::CopyDir,
            "manifest" | "preload" | "modulepreload" | "prefetch" => Self::Hint,
            other if other.contains("icon") => Self::Icon,
            _ => return None,
        })
    }

    pub fn fate(self, attribute: &str) -> Fate {
        match (self, attribute) {
            (_, "data-trunk") | (Self::Hint, _) | (Self::Script, "src") => Fate::Read,
            (_, "rel" | "href") | (Self::Inline, "type") => Fate::Read,
            _ if NEEDLESS.contains(&attribute) => Fate::Needless,
            (Self::Rust, _) if OF_RUST.contains(&attribute) => Fate::Read,
            (Self::Rust | Self::Inline, _) => Fate::Unknown,
            (_, "data-target-path") | (Self::Sass | Self::Tailwind(_), "data-inline") => Fate::Read,
            (Self::Tailwind(_), "data-config") => Fate::Read,
            (Self::CopyFile | Self::CopyDir, _) => Fate::Unknown,
            _ if attribute.starts_with("data-trunk") => Fate::Unknown,
            _ => Fate::Kept,
        }
    }
}

//! What a page carries in its payload, and what later stages must know of it.

/// An embedded file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path from the page's folder, with `/` between the parts.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// For a page that has none.
pub const EMPTY_MODULE: &[u8] = b"\0asm\x01\0\0\0";
/// Begins the name of each of a bundle's files that is no file of the site. No address can ask for such a name.
const OWN: &str = "/";
/// See [`super::Layer`].
pub const LAYER_RECORD: &str = "/layer";
/// A script that runs as the page loads, by its number.
pub const PAGE_SCRIPT: &str = "/page/";
/// A script that the page can ask for, by its address.
pub const SERVED_SCRIPT: &str = "/script/";
/// What each worker starts as.
pub const WORKER_PRELUDE: &str = "/worker";

/// A game, ready to pack. The loader unpacks it and runs `script` as a classic script, whose element
/// (`document.currentScript`) has the module as `wasm`, a `Uint8Array`, and, if there are any, the files as
/// `files`, an object of `Uint8Array`s by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bundle {
    /// The game's one script; or, where there are page scripts, the tool's runtime, which runs them.
    pub script: String,
    pub module: Vec<u8>,
    /// Sorted by name.
    pub files: Vec<File>,
}

impl Bundle {
    pub fn has_page_scripts(&self) -> bool {
        self.files.iter().any(|file| file.name.starts_with(PAGE_SCRIPT))
    }

    /// The main script, then those among the files.
    pub fn scripts(&self) -> Vec<String> {
        let others =
            self.files.iter().filter(|file| is_script(file)).map(|file| String::from_utf8_lossy(&file.bytes).into());
        [self.script.clone()].into_iter().chain(others).collect()
    }

    /// Undoes [`Self::scripts`].
    pub fn set_scripts(&mut self, scripts: Vec<String>) {
        let mut scripts = scripts.into_iter();
        self.script = scripts.next().unwrap_or_default();
        for (file, text) in self.files.iter_mut().filter(|file| is_script(file)).zip(scripts) {
            file.bytes = text.into_bytes();
        }
    }
}

pub fn is_script(file: &File) -> bool {
    is_own(file) && file.name != LAYER_RECORD
}

pub fn is_own(file: &File) -> bool {
    file.name.starts_with(OWN)
}

//! The scripts of a site: which files there are, which of them the page's tags run, and where an import leads.

use std::collections::{BTreeMap, BTreeSet};

use super::folders::Folders;
use super::import_map::ImportMap;
use crate::engines::Way;
use crate::web::address;
use crate::web::js::{Author, Kind, Source, Survey, TEMPLATE_SCHEME};

#[derive(Default)]
pub struct Scripts {
    /// In the order of the page.
    pub tags: Vec<Tag>,
    /// The user's and the engines', by their paths.
    pub files: BTreeMap<String, Script>,
    /// The paths of those that the page loads as it runs, each with the way if that is known: for a worker or a worklet,
    /// or by an element that it makes.
    pub loaded_later: BTreeMap<String, Option<Way>>,
    /// The paths that an `import()` with a computed address is seen to ask for.
    pub imported_later: BTreeSet<String>,
    /// Whether a handler, or code that is made from text, imports anything.
    pub imports_in_text: bool,
    /// Imports that only a bundler could follow, each by its path or its package, and the path of its file.
    pub redirects: BTreeMap<String, String>,
    pub import_map: ImportMap,
    /// Of the user's scripts, and of the handlers in the markup.
    pub survey: Survey,
    /// Of those handlers alone.
    pub handlers: Survey,
}

pub struct Script {
    pub source: Source,
    /// What a web server gives, where that differs.
    pub served: Option<String>,
    /// Whether any of its functions may be called by a name that is worked out.
    pub keeps_globals: bool,
}

pub struct Tag {
    /// The index of its element; `None` for a script that the page does not name.
    pub element: Option<usize>,
    pub turn: Turn,
    pub kind: Kind,
    pub body: TagBody,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    /// Ahead of the page's own scripts, and with all of its markup in place.
    First,
    Blocking,
    Deferred,
}

pub enum TagBody {
    Inline(Source),
    /// By its path.
    File(String),
    /// The browser loads it, from the host or from another.
    Outside,
    Nothing,
}

/// What an import asks for.
pub enum Destination {
    Path(String),
    Package(String),
    Outside { address: String, is_mapped: bool },
}

impl Scripts {
    /// The file at a path, or of a package.
    pub fn file(&self, key: &str) -> Option<&Script> {
        self.files.get(self.redirects.get(key).map_or(key, String::as_str))
    }

    /// What a tag runs.
    pub fn code(&self, tag: &Tag) -> Option<Source> {
        match &tag.body {
            TagBody::Inline(source) => Some(source.clone()),
            TagBody::File(path) => {
                let Script { source, .. } = self.file(path)?;
                // An engine's module at a classic tag's address is there for workers. The page has it from the glue's setup.
                let is_for_workers =
                    source.author == Author::Glue && (source.kind, tag.kind) == (Kind::Module, Kind::Classic);
                (!is_for_workers).then(|| Source { kind: tag.kind, ..source.clone() })
            }
            TagBody::Outside | TagBody::Nothing => None,
        }
    }

    /// All that stand in the page or in a file.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let inline =
            self.tags.iter().filter_map(|tag| if let TagBody::Inline(own) = &tag.body { Some(own) } else { None });
        inline.chain(self.files.values().map(|script| &script.source))
    }

    /// Whether the page has no code of its own that could see the glue's globals.
    pub fn are_only_glue(&self) -> bool {
        let is_users = |tag: &Tag| match &tag.body {
            TagBody::File(path) => self.file(path).is_some_and(|script| script.source.author != Author::Glue),
            body => !matches!(body, TagBody::Nothing),
        };
        self.handlers.free.is_empty() && !self.tags.iter().any(is_users)
    }

    pub fn has_outside(&self) -> bool {
        self.tags.iter().any(|tag| matches!(tag.body, TagBody::Outside))
    }

    /// `importer` is the address of the script that holds the specifier.
    pub fn destination(&self, specifier: &str, importer: &str, folders: &Folders) -> Destination {
        let mapped = self.import_map.get(specifier, importer);
        let folder = if mapped.is_some() { &folders.base } else { address::folder(importer) };
        let address = mapped.as_deref().unwrap_or(specifier).to_owned();
        match folders.path(&address, folder) {
            Some(path) if folders.mirror.file(&path).is_some() => Destination::Path(path),
            Some(path) if address.starts_with(['.', '/']) => Destination::Path(path),
            None if ![TEMPLATE_SCHEME, "node:"].iter().any(|scheme| address.starts_with(scheme)) => {
                Destination::Outside { address, is_mapped: mapped.is_some() }
            }
            _ => Destination::Package(address),
        }
    }
}

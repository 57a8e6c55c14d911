//! The ways in which a script hands the browser an address, and whether some scripts can reach each.

use std::collections::BTreeSet;

use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::attributes::content_attributes;
use super::{Load, Use, Via};
use crate::web::js::Survey;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sink {
    Fetch,
    Xhr,
    Property,
    Attribute,
    Markup,
    Style,
    Font,
    Script,
    /// An `import()` in a script's own code.
    Import,
    /// An import in a handler, or in code that is made from text.
    ImportInText,
    Worker,
    Worklet,
    ServiceWorker,
}

/// Each sink, with the browser's functions and properties that lead to it.
const NAMES: [(Sink, &str); 11] = [
    (Sink::Fetch, "fetch"),
    (Sink::Xhr, "XMLHttpRequest"),
    (Sink::Property, "Audio"),
    (Sink::Attribute, "setAttribute setAttributeNS"),
    (
        Sink::Markup,
        "innerHTML outerHTML insertAdjacentHTML createContextualFragment setHTMLUnsafe DOMParser write writeln",
    ),
    (Sink::Font, "FontFace"),
    (Sink::Script, "createElement write writeln"),
    (Sink::Import, "import $$linked_resolve"),
    (Sink::Worker, "Worker SharedWorker importScripts"),
    (Sink::Worklet, "addModule"),
    (Sink::ServiceWorker, "serviceWorker"),
];

impl Sink {
    /// The one that a load goes through. `None` where no script has a hand in it, or in a way that is none of these.
    pub fn of(load: &Load) -> Option<Self> {
        Some(match &load.via {
            Via::Document => return None,
            Via::Property | Via::Attribute | Via::Markup if load.usage == Use::Script => Self::Script,
            Via::Property => Self::Property,
            Via::Attribute => Self::Attribute,
            Via::Markup => Self::Markup,
            Via::Style => Self::Style,
            Via::Function(path) => {
                NAMES.iter().find(|(_, names)| names.split(' ').any(|name| path.split('.').any(|part| part == name)))?.0
            }
        })
    }
}

/// What scripts can get at, by their own words and by those of a module that they may run or look up.
#[derive(Clone, Copy)]
pub struct Reach<'a> {
    pub scripts: &'a Survey,
    /// The data segments of the modules.
    pub data: &'a [&'a [u8]],
}

impl Reach<'_> {
    pub fn has(self, sink: Sink) -> bool {
        NAMES.iter().any(|(own, names)| *own == sink && self.any(names))
            || match sink {
                // These two are everyday words.
                Sink::Property => {
                    let mut names = content_attributes().filter(|name| !["data", "background"].contains(name));
                    names.any(|name| self.sets(name))
                        || ["baseVal", "download"].iter().any(|name| self.sets(name))
                        || (self.sets("data") && (self.holds(".svg") || self.holds(".html")))
                }
                Sink::Style => ["url(", "@import", "image-set("].iter().any(|start| self.holds(start)),
                Sink::ImportInText => self.spells("import("),
                _ => false,
            }
    }

    /// Whether there is any way to load a file.
    pub fn can_load(self) -> bool {
        let mut sinks = NAMES.iter().map(|(sink, _)| *sink).chain([Sink::Style, Sink::ImportInText]);
        // An element that is made loads nothing until it is given an address.
        sinks.any(|sink| !matches!(sink, Sink::Script | Sink::ServiceWorker) && self.has(sink))
            || self.any("setProperty insertRule backgroundImage")
    }

    /// Whether any of the `names`, which have spaces between them, may be reached.
    pub fn any(self, names: &str) -> bool {
        names.split(' ').any(|name| self.scripts.reaches(name) || (name != "import" && self.spells(name)))
    }

    /// Whether a property may be given a value.
    pub fn sets(self, name: &str) -> bool {
        self.scripts.defined.contains(name) || self.scripts.strings.contains(name) || self.spells(name)
    }

    /// Whether a `<link>` may be looked for by what it is.
    pub fn sees_links(self) -> bool {
        let looks = self.any("querySelector querySelectorAll getElementsByTagName createElement");
        self.any("styleSheets")
            || (looks
                && (self.any("link") || ["link[", "stylesheet", "[href", "[rel"].iter().any(|part| self.holds(part))))
    }

    /// Whether a string holds `text`. The module's name its sources, as `src/main.rs`, which does not count.
    pub fn holds(self, text: &str) -> bool {
        let is_folder = |after: &[u8]| !text.ends_with('(') && matches!(after, [b'/' | b'\\', ..]);
        let is_in = |data: &&[u8]| memmem::find_iter(data, text).any(|at| !is_folder(&data[at + text.len()..]));
        self.scripts.strings.iter().any(|own| own.contains(text)) || self.data.iter().any(is_in)
    }

    /// Whether a string holds `text`, and strings can become code or the names of properties.
    fn spells(self, text: &str) -> bool {
        let Survey { free, defined, members, .. } = self.scripts;
        let has = |names: &[&str], among: &BTreeSet<String>| names.iter().any(|name| among.contains(*name));
        let is_open = has(&["eval", "Function", "Reflect"], free)
            || has(&["eval", "insertAdjacentHTML", "createContextualFragment"], members)
            || has(&["innerHTML", "outerHTML"], defined)
            || (members.contains("createElement") && has(&["text", "textContent"], defined));
        is_open && self.holds(text)
    }
}

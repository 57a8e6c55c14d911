//! The state of one reading, as it goes down through documents, styles and scripts.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use url::Url;

use super::{Holder, Load, Read, Slot, Target, Use, Via};
use crate::web::text::{Cursor, DEEPEST_TEXT, TooDeep};

/// What a document says of itself.
#[derive(Default)]
pub struct Facts {
    pub has_icon: bool,
    /// The Content-Security-Policies that hold for all of its scripts.
    pub policies: Vec<String>,
}

/// What is known of the document or the worker being read.
#[derive(Default)]
pub(super) struct Realm {
    pub facts: Facts,
    pub is_inner: bool,
    /// The first `<base>` that has an address, if that is on another host.
    pub base: Option<Option<Url>>,
    pub import_map: HashMap<String, String>,
    /// The tag of each element that has an id.
    pub tags: HashMap<String, String>,
    pub css_variables: Variables,
    /// Names that its scripts declared, which hide the browser's own.
    pub globals: HashSet<String>,
    pub has_run_script: bool,
}

/// A custom property's string is a URL once the property is used where a URL goes. Either may come first.
#[derive(Default)]
pub(super) struct Variables {
    /// What the properties that are not yet used so hold.
    pub held: HashMap<String, Vec<Held>>,
    pub urls: HashSet<String>,
}

pub(super) enum Held {
    Text(String),
    Variable(String),
}

#[derive(Default)]
pub struct Reader {
    /// The names of a module's imports. A function by one of these names runs when the module asks.
    pub(super) host_functions: HashSet<String>,
    pub(super) realm: Realm,
    pub(super) loads: Vec<Load>,
    pub(super) via: Via,
    /// What holds the text being read, if that text can be rewritten.
    pub(super) holder: Option<Holder>,
    /// Whether the text being read was decoded from something else.
    pub(super) is_decoded: bool,
    depth: usize,
}

impl Reader {
    /// The loads in the order of the text.
    pub fn finish(mut self) -> (Vec<Load>, Facts) {
        self.loads.sort_by_key(|load| load.at);
        (self.loads, self.realm.facts)
    }

    pub(super) fn note(&mut self, at: usize, what: &str, usage: Use, target: Target) {
        self.loads.push(Load {
            at,
            within: Vec::new(),
            what: what.to_owned(),
            usage,
            target,
            via: self.via.clone(),
            is_inner: self.realm.is_inner,
            follows_gesture: false,
            slot: None,
        });
    }

    /// Reads an address that stands at `range` in the holder's text.
    pub(super) fn slotted(&mut self, range: Range<usize>, is_css: bool, read: impl FnOnce(&mut Self) -> Read) -> Read {
        let (first, slot) = (self.loads.len(), self.holder.map(|holder| Slot { holder, range, is_css }));
        read(self)?;
        // What a `data:` URL holds is not the address itself.
        self.loads[first..].iter_mut().filter(|load| load.within.is_empty()).for_each(|load| load.slot = slot.clone());
        Ok(())
    }

    pub(super) fn held_by(&mut self, holder: Holder, read: impl FnOnce(&mut Self) -> Read) -> Read {
        let outer = std::mem::replace(&mut self.holder, Some(holder).filter(|_| !self.is_decoded));
        let result = read(self);
        self.holder = outer;
        result
    }

    /// Reads `part`, which was written at `at` in `whole`, perhaps with escapes.
    pub(super) fn part(&mut self, whole: &str, at: usize, part: &str, read: impl FnOnce(&mut Self) -> Read) -> Read {
        let is_verbatim = whole.get(at..).is_some_and(|rest| rest.starts_with(part));
        let (first, place) = (self.loads.len(), |inner| if is_verbatim { at + inner } else { at });
        self.descend(read).map_err(|refusal| refusal.moved(place))?;
        self.loads[first..].iter_mut().for_each(|load| load.at = place(load.at));
        Ok(())
    }

    /// Reads `text`, which was decoded from something at `at`, and so has lines and columns of its own.
    pub fn decoded(&mut self, at: usize, name: &str, text: &str, read: impl FnOnce(&mut Self) -> Read) -> Read {
        let first = self.loads.len();
        let outer = (self.holder.take(), std::mem::replace(&mut self.is_decoded, true), self.via.clone());
        let result = self.descend(read);
        (self.holder, self.is_decoded, self.via) = outer;
        result.map_err(|refusal| refusal.moved(|_| at))?;
        place_within(&mut self.loads[first..], at, name, text);
        Ok(())
    }

    /// Reads a frame's or a worker's content, which has globals of its own.
    pub(super) fn inner_realm(&mut self, read: impl FnOnce(&mut Self) -> Read) -> Read {
        let outer = std::mem::replace(&mut self.realm, Realm { is_inner: true, ..Realm::default() });
        let result = read(self);
        self.realm = outer;
        result
    }

    pub(super) fn descend(&mut self, read: impl FnOnce(&mut Self) -> Read) -> Read {
        if self.depth == DEEPEST_TEXT {
            return Err(TooDeep { at: 0, what: "documents, styles and scripts", limit: DEEPEST_TEXT });
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }
}

/// Moves loads from their places in `text` to `at`, and keeps those places as lines and columns under `name`.
pub(super) fn place_within(loads: &mut [Load], at: usize, name: &str, text: &str) {
    loads.sort_by_key(|load| load.at);
    let mut cursor = Cursor::new(text);
    for load in loads {
        let (line, column) = cursor.advance_to(load.at);
        load.within.insert(0, format!("{name}, {line}:{column}"));
        load.at = at;
    }
}

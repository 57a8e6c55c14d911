//! The crawl's start: what each `<script>` of the page runs, and when.

use encoding_rs::Encoding;

use super::crawl::{Crawl, PendingLoad, is_for, load};
use super::script_files::{read, read_script};
use super::scripts::{Tag, TagBody, Turn};
use crate::engines::{Role, Way};
use crate::settings::Waiver;
use crate::support::error::{Error, Result};
use crate::support::ui;
use crate::web::html::Element;
use crate::web::js::{Author, Kind, Source};
use crate::web::loads::{Holder, Load, Target, Use};
use crate::web::{address, text};

/// What bundlers call their output.
const BUNDLE_NAMES: [&str; 6] = ["index.js", "bundle.js", "main.js", "app.js", "bootstrap.js", "index.bundle.js"];

impl Crawl<'_> {
    pub(super) fn tag(&mut self, index: usize, element: &Element, kind: Kind) -> Result<()> {
        let Self { page, folders, exceptions, .. } = *self;
        let place = (page.path.clone().unwrap_or_default(), text::line(&page.html, element.tag.start));
        let is_its_address = |load: &&Load| {
            matches!(load.slot.as_ref().map(|slot| slot.holder), Some(Holder::Attribute { element, .. }) if element == index)
                && load.usage == Use::Script
        };
        let (written, target) =
            (element.script_address(), page.loads.iter().find(is_its_address).map(|load| &load.target));
        let (mut kind, mut wanted) = (kind, None);
        let way = if kind == Kind::Module { Way::Import } else { Way::Tag };
        let hosted = written.map(|written| folders.mirror.take(written, &folders.base, element.get("integrity")));
        let hosted = hosted.transpose().map_err(|error| error.at(&place.0, place.1))?.flatten();
        let body = match (written, target, written.and_then(|written| folders.path(written, &folders.base))) {
            _ if kind == Kind::Classic && element.get("nomodule").is_some() => TagBody::Nothing,
            (None, ..) => {
                let author = Author::Inline(text::line(&page.html, element.content.start) - 1);
                let (path, address, text) = (place.0.clone(), folders.base.clone(), element.text.clone());
                TagBody::Inline(self.follow(Source { path, address, text, kind, author })?)
            }
            (Some(written), _, Some(path))
                if (hosted.is_some() || matches!(target, Some(Target::Local(_)))) && !exceptions.allows_file(&path) =>
            {
                let own = element.get("charset").and_then(|label| Encoding::for_label(label.as_bytes()));
                let source =
                    folders.find(&path).map(|file| read(&file, &path, kind, own.or(page.encoding))).transpose();
                let source = source.map_err(|error| error.at(&place.0, place.1))?;
                wanted = Some(PendingLoad { load: load(written, &path, way, source.as_ref()), source, place });
                TagBody::File(path)
            }
            (Some(written), Some(Target::Outside(..)), _) if let Some(load) = self.hosted_glue(written, way) => {
                TagBody::File(wanted.insert(PendingLoad { load, source: None, place }).load.path.clone())
            }
            (_, Some(Target::Outside(_, Some(url))), _) if exceptions.drops_host(url) => TagBody::Nothing,
            (Some(written), ..) if written.trim().is_empty() => TagBody::Nothing,
            _ => TagBody::Outside,
        };
        // A bundler's output takes the name of its source, which may be a module whatever the tag says.
        if let Some(PendingLoad { source: Some(source), load, .. }) = &mut wanted
            && kind == Kind::Classic
            && self.owner(load).is_none()
            && let Ok(either) = source.clone().of_either_kind()
        {
            (kind, source.kind) = (either.kind, either.kind);
        }
        let is_async = written.is_some() && element.get("async").is_some();
        let waits = kind == Kind::Module || is_async || (written.is_some() && element.get("defer").is_some());
        // One that is `async` starts where it stands, and nothing waits for it.
        let turn =
            if waits && !(is_async && matches!(body, TagBody::Outside)) { Turn::Deferred } else { Turn::Blocking };
        self.scripts.tags.push(Tag { element: Some(index), turn, kind, body });
        wanted.map_or(Ok(()), |wanted| self.want(wanted))
    }

    /// Adds a script that no tag names: the user's `--script`, or what a bundler would start from.
    pub fn add_unnamed(&mut self, script: &Source) -> Result<()> {
        let path = self.folders.address_of(&script.path);
        let runs = |tag: &Tag| self.scripts.code(tag).is_some_and(|code| code.path == script.path);
        if self.scripts.tags.iter().any(runs) || self.is_older_glue(&path, script) {
            return Ok(());
        }
        let is_runtime = |tag: &Tag| {
            let TagBody::File(path) = &tag.body else { return false };
            self.claims.iter().flatten().any(|load| load.way == Way::Tag && load.path == *path)
                || self.scripts.file(path).is_some_and(|own| self.role(&own.source) == Role::Runtime)
        };
        let tags = &self.scripts.tags;
        // Plugins keep the order in which they were given.
        let is_added_plugin = |tag: &&Tag| {
            tag.element.is_none() && self.scripts.code(tag).is_some_and(|code| self.role(&code) == Role::Plugin)
        };
        let after_plugins = |start: usize| start + tags[start..].iter().take_while(is_added_plugin).count();
        let (at, turn) = match (self.role(script), tags.iter().position(is_runtime)) {
            (Role::Page, _) => (tags.len(), Turn::Deferred),
            (Role::Runtime, _) => (0, Turn::First),
            (Role::Plugin, Some(runtime)) => (after_plugins(runtime + 1), tags[runtime].turn),
            (Role::Plugin, None) => (after_plugins(0), Turn::Blocking),
        };
        self.scripts.tags.insert(at, Tag { element: None, turn, kind: script.kind, body: TagBody::File(path.clone()) });
        self.add(Source { address: path, ..script.clone() })
    }

    /// A tag whose file does not exist may be there for what a bundler makes of the project's entry script.
    pub(super) fn do_without_tag(&mut self, path: &str, error: Error) -> Result<()> {
        let entry = self.contents.entry.as_deref().filter(|_| BUNDLE_NAMES.contains(&address::file_name(path)));
        let entry = entry
            .map(read_script)
            .transpose()?
            .map(|own| Source { address: self.folders.address_of(&own.path), ..own });
        match &entry {
            None if !self.exceptions.waives(Waiver::MissingFile) => return Err(error),
            None => ui::warn(error.message),
            Some(_) => {}
        }
        for tag in self.scripts.tags.iter_mut().filter(|tag| is_for(tag, path)) {
            tag.body = entry.as_ref().map_or(TagBody::Nothing, |entry| TagBody::File(entry.address.clone()));
            (tag.turn, tag.kind) = (Turn::Deferred, entry.as_ref().map_or(tag.kind, |entry| entry.kind));
        }
        entry.map_or(Ok(()), |entry| self.add(entry))
    }
}

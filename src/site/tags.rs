//! A page's `<script>` elements: what each runs, and when.

use std::collections::BTreeMap;

use super::resolve::{Naming, read_entry, unless_for_bundler};
use crate::settings::Exceptions;
use crate::site::{Page, Site};
use crate::support::error::{Error, Result};
use crate::support::ui;
use crate::web::html::Element;
use crate::web::js::{Author, Kind, Source};
use crate::web::loads::{Holder, Target};
use crate::web::{address, text};

pub struct Tag {
    /// The index of its element; `None` for a script that the page does not name.
    pub element: Option<usize>,
    pub is_deferred: bool,
    pub body: Body,
}

pub enum Body {
    Code(Source),
    /// The page loads the glue here.
    Glue,
    /// What a bundler would have written at this path.
    Bundle(String),
    /// The browser loads it, from the host or from another.
    Outside,
    Nothing,
}

/// A `<script>` that must not run until the payload is unpacked.
pub struct Placeholder {
    pub element: usize,
    /// It keeps its address, for the request check and for hosts that look for their own script.
    pub is_outside: bool,
}

/// What bundlers call their output.
const BUNDLE_NAMES: [&str; 6] = ["index.js", "bundle.js", "main.js", "app.js", "bootstrap.js", "index.bundle.js"];

pub fn read(page: &Page, site: &Site, naming: Naming, exceptions: &Exceptions) -> Result<Vec<Tag>> {
    let mut targets = BTreeMap::new();
    for load in &page.loads {
        if let Some(Holder::Attribute { element, attribute }) = load.slot.as_ref().map(|slot| slot.holder) {
            let script = &page.document.elements[element];
            if script.name == "script" && script.script_address() == Some(script.attributes[attribute].value.as_str()) {
                targets.insert(element, &load.target);
            }
        }
    }
    let reader = Reader { page, site, naming, exceptions };
    let mut tags = Vec::new();
    for (index, element) in page.document.elements.iter().enumerate().filter(|(_, element)| !element.is_inert()) {
        let Some(kind) = element.script_kind() else { continue };
        let body = reader.body(element, kind, targets.get(&index).copied());
        let body = body.map_err(|error| page.place(element.tag.start, error))?;
        let waits =
            element.script_address().is_some() && (element.get("defer").is_some() || element.get("async").is_some());
        let is_deferred = match &body {
            Body::Code(source) => source.kind == Kind::Module || waits,
            // One that is `async` starts where it stands, and nothing waits for it.
            Body::Outside if element.get("async").is_some() => false,
            other => kind == Kind::Module || waits || matches!(other, Body::Bundle(_)),
        };
        tags.push(Tag { element: Some(index), is_deferred, body });
    }
    Ok(tags)
}

struct Reader<'a> {
    page: &'a Page,
    site: &'a Site,
    naming: Naming<'a>,
    exceptions: &'a Exceptions,
}

impl Reader<'_> {
    fn body(&self, element: &Element, kind: Kind, target: Option<&Target>) -> Result<Body> {
        if kind == Kind::Classic && element.get("nomodule").is_some() {
            return Ok(Body::Nothing);
        }
        let Some(written) = element.script_address() else {
            let author = Author::Inline(text::line(&self.page.html, element.content.start) - 1);
            let (path, address) = (self.page.path.clone().unwrap_or_default(), self.site.base.clone());
            return Ok(Body::Code(Source { path, address, text: element.text.clone(), kind, author }));
        };
        match (target, address::path(written, &self.site.base)) {
            (Some(Target::Local(_)), Some(path)) if !self.exceptions.allows_file(&path) => {
                self.file(element, kind, written, path)
            }
            (Some(Target::Outside(..)), _) if self.naming.stands_for(written, None) => Ok(Body::Glue),
            (Some(Target::Outside(_, Some(url))), _) if self.exceptions.drops_host(url) => Ok(Body::Nothing),
            _ if written.trim().is_empty() => Ok(Body::Nothing),
            _ => Ok(Body::Outside),
        }
    }

    fn file(&self, element: &Element, kind: Kind, written: &str, path: String) -> Result<Body> {
        let Some(entry) = self.site.find(&path) else {
            if self.naming.stands_for(written, None) {
                return Ok(Body::Glue);
            }
            if self.naming.is_bundled() && BUNDLE_NAMES.contains(&address::file_name(&path)) {
                return Ok(Body::Bundle(path));
            }
            let error = missing_script(self.site, &path);
            if !self.exceptions.waives(crate::settings::Waiver::MissingFile) {
                return Err(error);
            }
            ui::warn(self.page.place(element.tag.start, error).message);
            return Ok(Body::Nothing);
        };
        let own = element.get("charset").and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes()));
        let source = unless_for_bundler(read_entry(&entry, &path, kind, own.or(self.page.encoding))?)?;
        if self.naming.stands_for(written, Some(&source.text)) {
            return Ok(Body::Glue);
        }
        // A bundler's output takes the name of its source, which may be a module whatever the tag says.
        let is_source = kind == Kind::Classic && self.naming.is_bundled();
        Ok(Body::Code(if is_source { source.clone().of_either_kind().unwrap_or(source) } else { source }))
    }
}

pub fn missing_script(site: &Site, path: &str) -> Error {
    let (file, name) = (ui::path(&site.place(path)), address::within_root(path));
    Error::input(format!("could not read the script {file}: it does not exist")).help(format!(
        "if a bundler or a compiler writes it, run that first; if the host supplies it, pass `--allow-file {name}`; \
         if the page does without it, `--waive missing-file`"
    ))
}

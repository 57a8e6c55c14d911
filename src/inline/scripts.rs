//! Takes a page's scripts out of its markup. They need the glue and the embedded files, which come out of the payload.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Inliner;
use super::site::FILE_LIMIT;
use super::tag::Tag;
use crate::error::{Error, Result};
use crate::gates;
use crate::js::{Author, Kind, Source};

#[derive(Clone, Debug)]
pub enum Script {
    Code(Source),
    /// The place where the page loaded the glue.
    Glue,
}

#[derive(Clone, Debug, Default)]
pub struct Scripts {
    /// Those that run as they are met.
    pub blocking: Vec<Script>,
    /// Those that wait for the whole page.
    pub deferred: Vec<Source>,
    /// The code of attributes such as `onclick`, which stays in the markup.
    pub handlers: Vec<String>,
    pub import_map: BTreeMap<String, String>,
}

impl Scripts {
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let blocking = self.blocking.iter().filter_map(|script| match script {
            Script::Code(source) => Some(source),
            Script::Glue => None,
        });
        blocking.chain(&self.deferred)
    }
}

impl Inliner<'_> {
    pub(super) fn script(&mut self, tag: &Tag) -> Result<()> {
        let text = &self.html[tag.content.clone()];
        let kind = match tag.get("type").unwrap_or_default().trim().to_lowercase().as_str() {
            _ if tag.is_inert => return Ok(()),
            "module" => Kind::Module,
            "importmap" => return self.import_map(tag),
            name if name.is_empty() || name.contains("javascript") || name.contains("ecmascript") => Kind::Classic,
            _ => return Ok(()),
        };
        let script = match tag.get("src") {
            _ if kind == Kind::Classic && tag.get("nomodule").is_some() => None,
            Some(address) => match self.script_file(address, kind).map_err(|error| self.place(tag, error))? {
                None => return Ok(()),
                found => found,
            },
            // Run any later, it would replace the whole page.
            None if text.contains("document.write") => return Ok(()),
            None => Some(Script::Code(self.inline_source(tag.content.start, kind, text))),
        };
        let is_deferred = kind == Kind::Module || (tag.get("src").is_some() && tag.get("defer").is_some());
        let on_load = tag.get("onload").map(|code| self.inline_source(tag.range.start, Kind::Classic, code));
        for script in script.into_iter().chain(on_load.map(Script::Code)) {
            match script {
                Script::Code(source) if is_deferred => self.scripts.deferred.push(source),
                other => self.scripts.blocking.push(other),
            }
        }
        self.edits.remove(tag.whole());
        Ok(())
    }

    fn script_file(&self, address: &str, kind: Kind) -> Result<Option<Script>> {
        let file = self.locate(address).map(|path| (gates::read_source("the script", &path, FILE_LIMIT), path));
        if (self.names_glue)(address, file.as_ref().and_then(|(text, _)| text.as_deref().ok())) {
            return Ok(Some(Script::Glue));
        }
        file.map(|(text, path)| Ok(Script::Code(Source { path, text: text?, kind, author: Author::User }))).transpose()
    }

    fn inline_source(&self, offset: usize, kind: Kind, text: &str) -> Source {
        let author = Author::Inline(self.lines_before(offset));
        Source { path: self.path.to_owned(), text: text.to_owned(), kind, author }
    }

    fn import_map(&mut self, tag: &Tag) -> Result<()> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct ImportMap {
            #[serde(default)]
            imports: BTreeMap<String, String>,
        }

        let map: ImportMap = serde_json::from_str(&self.html[tag.content.clone()])
            .map_err(|cause| self.place(tag, Error::input(format!("could not read the import map: {cause}"))))?;
        self.scripts.import_map.extend(map.imports);
        self.edits.remove(tag.whole());
        Ok(())
    }

    /// Notes the tag's handlers. The body's `onload` joins the scripts, since it would run before them.
    pub(super) fn take_handlers(&mut self, tag: &mut Tag) {
        if tag.name == "body"
            && let Some(code) = tag.attributes.remove("onload")
        {
            let listener = format!("addEventListener(\"load\", function (event) {{ {code}\n}});");
            self.scripts.blocking.push(Script::Code(self.inline_source(tag.range.start, Kind::Classic, &listener)));
        }
        for (name, value) in &tag.attributes {
            let code = if name.starts_with("on") { Some(&**value) } else { value.trim().strip_prefix("javascript:") };
            self.scripts.handlers.extend(code.map(String::from));
        }
    }
}

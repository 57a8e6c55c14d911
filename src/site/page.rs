//! A page of the site: parsed once, and checked for what would keep it from holding a game.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use crate::project::Contents;
use crate::support::error::{Error, Result};
use crate::support::own_output::PAYLOAD_ID;
use crate::web::html::{Document, Element, Syntax};
use crate::web::loads::{Load, Reader};
use crate::web::text;

/// The id that the tool gives to the palette block.
pub const PALETTE_ID: &str = "palette";

/// [`Contents`] says what its first fields are.
pub struct Page {
    pub path: Option<PathBuf>,
    pub name: String,
    pub source: String,
    pub encoding: Option<&'static Encoding>,
    pub html: String,
    pub shows_title: bool,
    pub document: Document,
    pub loads: Vec<Load>,
}

impl Page {
    pub fn of(contents: &Contents) -> Result<Self> {
        let (name, html, mut reader) = (contents.name(), contents.html.clone(), Reader::default());
        let read = |document: Document| reader.document(&html, &document, Vec::new()).map(|()| document);
        let document =
            Document::parse(&html, Syntax::Html).and_then(read).map_err(|deep| deep.into_error(&name, &html))?;
        let (path, source, loads) = (contents.path.clone(), contents.source.clone(), reader.finish().0);
        let Contents { encoding, shows_title, .. } = *contents;
        let page = Self { path, name, source, encoding, html, shows_title, document, loads };
        page.document.elements.iter().try_for_each(|element| page.check_names(element))?;
        page.check_ending().map(|()| page)
    }

    /// The `href` of its `<base>`.
    pub fn base(&self) -> Option<&str> {
        self.document.live().filter(|element| element.name == "base").find_map(|base| base.get("href"))
    }

    /// Puts the page's file, and the line of `offset`, ahead of an error's message.
    pub fn place(&self, offset: usize, error: Error) -> Error {
        error.at(self.path.as_deref().unwrap_or(Path::new("")), text::line(&self.html, offset))
    }

    /// What must come at the end of the body ahead of the game. Unless something opens the body, that is in the head.
    pub fn body_opener(&self) -> &'static str {
        if self.document.live().any(|element| element.name == "body") { "" } else { "<body>" }
    }

    fn check_names(&self, element: &Element) -> Result<()> {
        let mut names = element.attributes.iter().map(|attribute| &attribute.name).chain([&element.name]);
        if let Some(name) = names.find(|name| !name.is_ascii()) {
            let error = Error::input(format!("the name `{name}` is not ASCII, and HTML has no escape for a name"));
            return Err(self.place(element.tag.start, error).help("rename it"));
        }
        match element.get("id") {
            Some(id) if id == PAYLOAD_ID => {
                Err(Error::input(format!("{} has an element with the id `{id}`, which this tool needs", self.name))
                    .help("give the element another id"))
            }
            _ => Ok(()),
        }
    }

    fn check_ending(&self) -> Result<()> {
        let with_game =
            format!("{}{}<script id={PAYLOAD_ID}>", &self.html[..self.document.body_end], self.body_opener());
        match Document::parse(&with_game, Syntax::Html) {
            Ok(document) if document.by_id(PAYLOAD_ID).is_some_and(|game| !game.is_foreign) => Ok(()),
            _ => Err(Error::input(format!("{} ends inside an element or a comment, which swallows the game", self.name)).help(
                "look for a <script>, <style>, <title>, <textarea>, <template>, <noscript>, <svg> or <!-- that is never closed",
            )),
        }
    }
}

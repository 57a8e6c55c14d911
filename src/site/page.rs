//! The user's page: read, rendered, parsed, and checked for what would keep it from holding a game.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use walkdir::WalkDir;

use super::find::{self, FoundPage};
use super::template::{self, Template};
use super::trunk::{self, TrunkPage};
use super::{FILE_LIMIT, PALETTE_ID, tidy};
use crate::plan::TrunkSettings;
use crate::support::error::{Error, Result};
use crate::support::own_output::{self, PAYLOAD_ID};
use crate::support::{files, ui};
use crate::web::html::{self, Document, Element, Syntax};
use crate::web::loads::{Load, Reader};
use crate::web::text;

const BUILT_IN: &str = include_str!("../../templates/page.html");

pub struct Page {
    /// `None` for the built-in one.
    pub path: Option<PathBuf>,
    /// As the user wrote it.
    pub source: String,
    /// What it declares, which its style sheets and classic scripts take on.
    pub encoding: Option<&'static Encoding>,
    /// Plain HTML, with Tera's and Trunk's work done.
    pub html: String,
    pub document: Document,
    pub loads: Vec<Load>,
    pub is_tera: bool,
    /// Whether it puts the title that it is given into its own `<title>`.
    pub shows_title: bool,
    pub trunk: Option<TrunkPage>,
    /// The script that a bundler would start from, where no tag of the page leads to it.
    pub entry: Option<PathBuf>,
}

/// What a page may be filled in with.
pub struct PageOptions<'a> {
    pub title: &'a str,
    /// The JSON of the palette block.
    pub palette: &'a str,
    pub trunk: &'a TrunkSettings,
    pub module_name: &'a str,
    /// Empty before it is compiled.
    pub module: &'a [u8],
}

impl Page {
    pub fn read(found: Option<&FoundPage>, options: &PageOptions) -> Result<Self> {
        let (path, entry) = (found.map(|found| tidy(&found.path)), found.and_then(|found| found.entry.clone()));
        let path = path.as_deref();
        let bytes = path.map(|path| files::read("the template", path, FILE_LIMIT)).transpose()?;
        let bytes = bytes.as_deref().unwrap_or(BUILT_IN.as_bytes());
        let encoding =
            Encoding::for_bom(bytes).map(|(marked, _)| marked.output_encoding()).or(html::declared_encoding(bytes));
        let source = find::with_bevy_entrypoint(&text::decode(bytes, encoding), options.module_name);
        let name = name(path);
        let parse = |html: &str| Document::parse(html, Syntax::Html).map_err(|refusal| refusal.into_error(&name, html));

        let template = Template { name: &name, text: &source, document: parse(&source)? };
        if own_output::is_built_page(bytes) {
            return Err(Error::input(format!("{name} is a page that this tool built"))
                .help("give --template the page that it was built from"));
        }
        let is_tera = path.is_none_or(template::is_tera);
        let shows_title = is_tera && template.shows_title();
        if let Some(variable) = template.variable_used().filter(|_| !is_tera) {
            ui::warn(format_args!(
                "{name} has `{variable}` in braces, which is left as it is; if Tera should fill it in, rename the file \
                 to {name}.tera"
            ));
        }
        let html = if is_tera { template.render(options.title, options.palette)? } else { source.clone() };
        let mut trunk = path.map(|path| trunk::expand(&html, path, options.trunk)).transpose()?.flatten();
        if let Some((trunk, _)) =
            trunk.as_mut().zip(path).filter(|(trunk, path)| uses_bindings(trunk, path, options.module))
        {
            trunk.publish_bindings();
        }
        let html = trunk.as_mut().map_or(html, |trunk| std::mem::take(&mut trunk.html));
        let html = text::utf8(html.as_bytes()).into_owned();

        let (document, mut reader) = (parse(&html)?, Reader::default());
        reader.document(&html, &document, Vec::new()).map_err(|refusal| refusal.into_error(&name, &html))?;
        let (path, loads) = (path.map(Path::to_owned), reader.finish().0);
        let page = Self { path, source, encoding, html, document, loads, is_tera, shows_title, trunk, entry };
        page.document.elements.iter().try_for_each(|element| page.check_names(element))?;
        page.check_ending()?;
        Ok(page)
    }

    pub fn name(&self) -> String {
        name(self.path.as_deref())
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
            Some(id) if id == PAYLOAD_ID || (id == PALETTE_ID && element.name != "script") => {
                Err(Error::input(format!("{} has an element with the id `{id}`, which this tool needs", self.name()))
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
            _ => Err(Error::input(format!("{} ends inside an element or a comment, which swallows the game", self.name())).help(
                "look for a <script>, <style>, <title>, <textarea>, <template>, <noscript>, <svg> or <!-- that is never closed",
            )),
        }
    }
}

/// Whether anything that runs in the page names the global that Trunk gives the game's exports to.
fn uses_bindings(trunk: &TrunkPage, page: &Path, module: &[u8]) -> bool {
    let Some(name) = &trunk.bindings_name else { return false };
    let holds = |bytes: &[u8]| memchr::memmem::find(bytes, name.as_bytes()).is_some();
    let beside =
        std::fs::read_dir(page.parent().unwrap_or(page)).into_iter().flatten().flatten().map(|entry| entry.path());
    let copied = trunk.copies.iter().flat_map(|copy| WalkDir::new(&copy.from)).flatten().map(|entry| entry.into_path());
    let mut scripts =
        beside.chain(copied).filter(|path| path.extension().is_some_and(|ending| ending == "js" || ending == "mjs"));
    holds(trunk.html.as_bytes())
        || holds(module)
        || scripts.any(|path| std::fs::read(path).is_ok_and(|bytes| holds(&bytes)))
}

/// Whether the page at `path` may be a template that shows the palette.
pub fn shows_palette(path: &Path) -> bool {
    let text = text::read("the template", path, FILE_LIMIT).unwrap_or_default();
    template::is_tera(path) && (text.contains("colors") || text.contains("material"))
}

/// The ids of the elements of the page at `path`, as far as it can be read.
pub fn ids(path: &Path) -> Vec<String> {
    let bytes = files::read("the template", path, FILE_LIMIT).unwrap_or_default();
    let document = Document::parse(&html::decode(&bytes), Syntax::Html).unwrap_or_default();
    document.live().filter_map(|element| element.get("id").map(String::from)).collect()
}

fn name(path: Option<&Path>) -> String {
    path.map_or_else(|| "the built-in template".to_owned(), ui::path)
}

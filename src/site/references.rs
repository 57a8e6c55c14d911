//! The files that a page's markup and style sheets load, and those that they load in turn.

use std::collections::BTreeMap;
use std::path::Path;

use super::asset::Asset;
use super::folders::Folders;
use super::page::Page;
use crate::settings::{Exceptions, Mapping, Waiver};
use crate::support::error::{Error, Result};
use crate::support::ui;
use crate::web::html::Element;
use crate::web::loads::{Holder, Load, Reader, Slot, Target, Use};
use crate::web::{address, css, text};

/// Links that only speed up or describe a page of several files.
const HINTS: [&str; 9] = [
    "preload",
    "modulepreload",
    "prefetch",
    "prerender",
    "preconnect",
    "dns-prefetch",
    "next",
    "compression-dictionary",
    "manifest",
];
/// Past this many, missing files are only counted.
const MOST_NAMED: usize = 20;

#[derive(Default)]
pub struct References {
    pub of_page: Vec<Reference>,
    /// By name.
    pub files: BTreeMap<String, Referenced>,
}

/// An address that must change, since the finished page has no server.
pub struct Reference {
    pub slot: Slot,
    pub usage: Use,
    /// The name of its file. `None` where the page is to load nothing.
    pub file: Option<String>,
    pub written: String,
}

pub struct Referenced {
    pub entry: Asset,
    /// Those of a style sheet are UTF-8. Any other file has none before [`References::read`].
    pub bytes: Vec<u8>,
    /// For a style sheet, its own references.
    pub sheet: Option<Vec<Reference>>,
    pub uses: usize,
    /// SVG's `<use>` takes no `data:` URL, and a document at one would be of another origin.
    pub needs_address: bool,
    /// It is a sheet that an `@import` loads.
    pub is_imported: bool,
}

/// Whether an element is of no use once the page is one file.
pub fn is_hint(element: &Element) -> bool {
    let mut relations = element.get("rel").unwrap_or_default().split_ascii_whitespace();
    let only_hints = element.get("rel").is_some_and(|words| !words.trim().is_empty())
        && relations.all(|relation| HINTS.iter().any(|hint| relation.eq_ignore_ascii_case(hint)));
    (element.name == "link" && only_hints && !element.is_style_link())
        || (element.name == "script" && element.media_type() == "speculationrules")
}

impl References {
    pub fn of(page: &Page, folders: &Folders, exceptions: &Exceptions) -> Result<Self> {
        let mut finder =
            Finder { page, folders, exceptions, files: BTreeMap::new(), open: Vec::new(), missing: Vec::new() };
        let of_page =
            finder.resolve(&page.loads, &folders.base, page.path.as_deref().unwrap_or(Path::new("")), &page.html)?;
        warn_of_local_links(page, folders, exceptions);
        let Some((first, _)) = finder.missing.first() else { return Ok(Self { of_page, files: finder.files }) };

        let mut lines: Vec<_> = finder.missing.iter().take(MOST_NAMED).map(|(_, line)| line.clone()).collect();
        lines.extend(
            (finder.missing.len() > MOST_NAMED).then(|| format!("and {} more", finder.missing.len() - MOST_NAMED)),
        );
        Err(Error::input(lines.join("\n       ")).help(format!(
            "if it lies elsewhere, pass `--assets FILE={first}`; if the host supplies it, `--allow-file {first}`; \
             if the page does without it, `--waive missing-file`"
        )))
    }

    /// Reads the files, which is put off until their sizes are known to fit in a page.
    pub fn read(&mut self) -> Result<()> {
        for file in self.files.values_mut().filter(|file| file.sheet.is_none()) {
            file.bytes = file.entry.read("the file", text::LARGEST)?;
            if super::kinds::is_secret(&file.entry.name, &file.bytes) {
                let name = ui::excerpt(&file.entry.name);
                ui::warn(format_args!(
                    "the page loads {name}, which looks like a secret: anyone who has the page can read it"
                ));
            }
        }
        Ok(())
    }
}

/// A link is no load, but one to another file of the site leads nowhere once the page stands alone.
fn warn_of_local_links(page: &Page, folders: &Folders, exceptions: &Exceptions) {
    for link in page.document.live().filter(|element| element.name == "a") {
        let Some(path) = link.get("href").and_then(|href| address::path(href, &folders.base)) else { continue };
        let place = folders.place(&path);
        if place.is_file() && Some(&place) != page.path.as_ref() && !exceptions.allows_file(&path) {
            let message =
                format!("the link to {path} leads out of the page; upload that file too, and pass --allow-file {path}");
            ui::warn(page.place(link.tag.start, Error::input(message)));
        }
    }
}

struct Finder<'a> {
    page: &'a Page,
    folders: &'a Folders,
    exceptions: &'a Exceptions,
    files: BTreeMap<String, Referenced>,
    /// The style sheets that are being read, each imported by the one before.
    open: Vec<String>,
    /// Each file that is not there, and the line that says so.
    missing: Vec<(String, String)>,
}

impl Finder<'_> {
    /// `loads` are those of `text`, which is the file at `path`, and whose addresses start from `folder`.
    fn resolve(&mut self, loads: &[Load], folder: &str, path: &Path, text: &str) -> Result<Vec<Reference>> {
        let mut references = Vec::new();
        for load in loads {
            let (Some(slot), Some(written)) = (&load.slot, load.target.address()) else { continue };
            let element = match slot.holder {
                Holder::Attribute { element, .. } => Some(&self.page.document.elements[element]),
                Holder::Text { .. } | Holder::Sheet => None,
            };
            if !matches!(load.usage, Use::Media | Use::Reference | Use::Style | Use::Frame)
                || element.is_some_and(is_hint)
            {
                continue;
            }
            let place = |error: Error| error.at(path, text::line(text, load.at));
            let integrity = element.and_then(|element| element.get("integrity"));
            let hosted = (load.usage != Use::Frame).then(|| self.folders.mirror.take(written, folder, integrity));
            let hosted = hosted.transpose().map_err(place)?.flatten();
            let file = match (&load.target, hosted.clone().or_else(|| address::path(written, folder))) {
                (Target::Outside(_, Some(url)), _) if hosted.is_none() && self.exceptions.drops_host(url) => None,
                (_, Some(asked))
                    if (hosted.is_some() || matches!(load.target, Target::Local(_)))
                        && !self.exceptions.allows_file(&asked) =>
                {
                    let is_folder = load.usage == Use::Frame && self.folders.place(&asked).is_dir();
                    let asked =
                        if is_folder { Mapping::join(asked.trim_end_matches('/'), "index.html") } else { asked };
                    match self.find(&asked, written, path) {
                        Some(entry) if self.folders.excludes(&entry) => None,
                        Some(entry) => self.take(entry, &asked, load.usage).map_err(place)?,
                        None => {
                            let is_icon = element.is_some_and(|link| link.name == "link" && load.usage == Use::Media);
                            self.miss(&asked, is_icon, place);
                            None
                        }
                    }
                }
                _ => continue,
            };
            if let Some(file) = file.as_ref().and_then(|name| self.files.get_mut(name)) {
                file.is_imported |= slot.is_css && load.usage == Use::Style;
                let tag = element.filter(|_| !slot.is_css).map_or("", |element| &element.name);
                let is_srcdoc = tag == "iframe" && address::media_type(&file.entry.name) == "text/html";
                file.needs_address |= tag == "use" || (load.usage == Use::Frame && !is_srcdoc);
            }
            references.push(Reference { slot: slot.clone(), usage: load.usage, file, written: written.to_owned() });
        }
        Ok(references)
    }

    /// A sheet that is copied to another address may still name its files from where it lies, which is `path`.
    fn find(&self, asked: &str, written: &str, path: &Path) -> Option<Asset> {
        let beside = || self.folders.find(&address::path(written, address::folder(&self.folders.address_of(path)))?);
        self.folders.find(asked).or_else(|| if self.open.is_empty() { None } else { beside() })
    }

    fn miss(&mut self, asked: &str, is_icon: bool, place: impl Fn(Error) -> Error) {
        let file = ui::path(&self.folders.place(asked));
        if is_icon {
            return ui::warn(place(Error::input(format!("there is no icon {file}"))));
        }
        let line = place(Error::input(format!("could not read the file {file}: it does not exist"))).message;
        if self.exceptions.waives(Waiver::MissingFile) {
            ui::warn(line);
        } else {
            self.missing.push((address::within_root(asked).to_owned(), line));
        }
    }

    fn take(&mut self, entry: Asset, asked: &str, usage: Use) -> Result<Option<String>> {
        let name = entry.name.clone();
        // A browser, too, ignores the import that closes a circle.
        if self.open.contains(&name) {
            return Ok(None);
        }
        if let Some(known) = self.files.get_mut(&name) {
            known.uses += 1;
            return Ok(Some(name));
        }
        let (mut bytes, mut sheet) = (Vec::new(), None);
        if usage == Use::Style {
            bytes = entry.read("the stylesheet", text::LARGEST)?;
            let text = text::decode(&bytes, css::declared_encoding(&bytes).or(self.page.encoding)).into_owned();
            let mut reader = Reader::default();
            reader
                .sheet(&text)
                .map_err(|refusal| refusal.into_error(&format!("the stylesheet {}", ui::path(&entry.path)), &text))?;
            self.open.push(name.clone());
            sheet = Some(self.resolve(&reader.finish().0, address::folder(asked), &entry.path, &text)?);
            self.open.pop();
            bytes = text.into_bytes();
        }
        self.files.insert(
            name.clone(),
            Referenced { entry, bytes, sheet, uses: 1, needs_address: false, is_imported: false },
        );
        Ok(Some(name))
    }
}

//! Turns a page written for Trunk into the plain page and the files that Trunk would put in its `dist`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::attributes::{Fate, TagKind};
use super::page::{is_rust_tag, is_tag, is_worker, locate};
use super::settings::TrunkSettings;
use super::start;
use crate::project::source::GAME_GLUE;
use crate::project::styles;
use crate::settings::Mapping;
use crate::support::edits::Edits;
use crate::support::error::{Error, Result};
use crate::support::{files, ui};
use crate::web::html::{Document, Element, Syntax};
use crate::web::js;
use crate::web::text;

/// What a file's name may hold and an address may not.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'?').add(b'%').add(b':');

#[derive(Clone, Debug, Default)]
pub struct TrunkOutput {
    /// Plain HTML. Its lines keep their numbers, as far as the first file that is spliced in.
    pub html: String,
    /// Each folder and file, at its address in Trunk's output, less any hash.
    pub copies: Vec<Mapping>,
    /// The files that were spliced in.
    pub inlined: Vec<PathBuf>,
    /// The stylesheets that were compiled and the scripts that start workers, by address.
    pub generated: Vec<(String, Vec<u8>)>,
    /// The scripts that the game starts its workers with.
    pub workers: Vec<(String, js::Kind)>,
    /// A prefix such as `/my-game/`, under which the site is served.
    pub public_url: Option<String>,
    /// The property of `window` that is to hold the game's exports. See [`Self::publish_bindings`].
    pub bindings_name: Option<String>,
    /// What in the page and in Trunk's settings was not followed.
    pub warnings: Vec<String>,
    pub needless: BTreeSet<String>,
}

impl TrunkOutput {
    /// Makes the start script set [`Self::bindings_name`]. That keeps all of the glue alive, so it is on request.
    pub fn publish_bindings(&mut self) {
        if let Some(name) = &self.bindings_name {
            self.html = self.html.replacen(start::BINDINGS_PLACE, &start::publish_bindings(name), 1);
        }
    }
}

/// `html` is the text of the file `page`, and `modules` are the names of the game's module and of those that its worker tags build.
pub fn expand(html: &str, page: &Path, trunk: &TrunkSettings, modules: &[String]) -> Result<TrunkOutput> {
    let (game, workers) = modules.split_first().map_or(("", &[][..]), |(own, rest)| (own, rest));
    let document = Document::parse(html, Syntax::Html).map_err(|deep| deep.into_error(&ui::path(page), html))?;
    let tags: Vec<_> = document.elements.iter().filter(|element| is_tag(element)).collect();
    let made = TrunkOutput {
        public_url: trunk.public_url.as_deref().and_then(prefix),
        warnings: trunk.warnings.clone(),
        needless: trunk.needless.iter().cloned().collect(),
        ..TrunkOutput::default()
    };
    let mut expander = Expander { html, page, trunk, game, made };
    let rust_tags = tags.iter().copied().filter(|tag| is_rust_tag(tag));
    let (worker_tags, rust_tags): (Vec<_>, Vec<_>) = rust_tags.partition(|tag| is_worker(tag));
    if let Some(second) = rust_tags.get(1) {
        let error = Error::input("this is a second rel=\"rust\" tag for the game");
        return Err(expander.place(second, error.help("keep one, or give the other data-type=\"worker\"")));
    }
    worker_tags.into_iter().zip(workers).try_for_each(|(tag, name)| expander.worker(tag, name))?;

    // Files that keep their names go first, so that those which Trunk would hash can make way for them.
    let (copies, others): (Vec<_>, Vec<_>) = tags.into_iter().partition(|tag| tag.has_word("rel", "copy-file"));
    let mut edits = Edits::default();
    for tag in copies.into_iter().chain(others) {
        let markup = expander.tag(tag).map_err(|error| expander.place(tag, error))?;
        let lost_lines = html[tag.tag.clone()].matches('\n').count().saturating_sub(markup.matches('\n').count());
        edits.replace(tag.tag.clone(), markup + &"\n".repeat(lost_lines));
    }
    if rust_tags.is_empty() {
        edits.insert(document.body_end, expander.rust(&Element::default())?);
    }
    Ok(TrunkOutput { html: edits.apply(html), ..expander.made })
}

fn missing(path: &Path) -> Error {
    Error::input(format!("{} does not exist", ui::path(path)))
        .help("mend the path, which starts at the page's folder, or make the file first")
}

/// The path of a public URL, unless it is relative or the root.
pub(super) fn prefix(public_url: &str) -> Option<String> {
    let whole = url::Url::parse(public_url).ok();
    let path = whole.as_ref().map_or(public_url, url::Url::path).strip_prefix('/')?.trim_matches('/');
    (!path.is_empty()).then(|| format!("/{path}/"))
}

fn encoded(address: &str) -> String {
    utf8_percent_encode(address, ESCAPED).to_string()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The folder that `data-target-path` names.
fn target_folder(tag: &Element) -> Result<Option<String>> {
    let address = |written| {
        Mapping::address(written).ok_or_else(|| {
            Error::input(format!("data-target-path=\"{written}\" is outside the site")).help("give a path with no `..`")
        })
    };
    tag.get("data-target-path").map(address).transpose()
}

struct Expander<'a> {
    html: &'a str,
    page: &'a Path,
    trunk: &'a TrunkSettings,
    game: &'a str,
    made: TrunkOutput,
}

impl Expander<'_> {
    /// A worker's files keep their names, since the game asks for them.
    fn worker(&mut self, tag: &Element, name: &str) -> Result<()> {
        let (kind, loader) = match tag.get("data-bindgen-target") {
            Some("web") => (js::Kind::Module, format!("import init from './{name}.js'; await init();")),
            _ => (js::Kind::Classic, format!("importScripts('./{name}.js'); wasm_bindgen('./{name}_bg.wasm');")),
        };
        let name = Mapping::join(&target_folder(tag)?.unwrap_or_default(), name);
        self.made.workers.push((format!("{name}.js"), kind));
        if tag.get("data-loader-shim").is_some() {
            self.made.workers.push((format!("{name}_loader.js"), kind));
            self.made.generated.push((format!("{name}_loader.js"), loader.into_bytes()));
        }
        Ok(())
    }

    /// What takes the place of a start tag.
    fn tag(&mut self, tag: &Element) -> Result<String> {
        let kind = match tag.name.as_str() {
            "base" => {
                let mut base = tag.clone();
                base.attributes.retain(|own| !["data-trunk-public-url", "data-trunk"].contains(&&*own.name));
                base.set("href", "./");
                return Ok(base.start_tag());
            }
            "script" => TagKind::Script,
            _ => TagKind::of_link(tag.get("rel").unwrap_or_default()).ok_or_else(|| {
                Error::input(format!("rel=\"{}\" is no kind of Trunk tag", tag.get("rel").unwrap_or_default()))
                    .help("use rust, css, scss, sass, tailwind-css, icon, inline, copy-file or copy-dir")
            })?,
        };
        let mut plain = self.without_trunks_attributes(tag, kind);
        let key = if kind == TagKind::Script { "src" } else { "href" };
        let written = match (kind, tag.get(key)) {
            (TagKind::Rust, _) if is_worker(tag) => return Ok(String::new()),
            (TagKind::Rust, _) => return self.rust(tag),
            (TagKind::Hint, _) => return Ok(String::new()),
            (TagKind::Script, None) => return Ok(plain.start_tag()),
            (_, None) => return Err(Error::input("this Trunk tag has no href").help("give it the path of its file")),
            (_, Some(written)) => written,
        };
        if kind == TagKind::Icon {
            plain.set("rel", tag.get("rel").unwrap_or_default());
        } else if kind != TagKind::Script {
            plain.set("rel", "stylesheet");
        }
        let path = locate(self.page, written);
        if !path.exists() {
            let is_elsewhere = written.starts_with("//") || url::Url::parse(written).is_ok();
            match kind {
                TagKind::Css | TagKind::Icon | TagKind::Script if is_elsewhere => plain.set(key, written),
                TagKind::Icon => {
                    self.warn(tag, format!("there is no icon {}", ui::path(&path)));
                    return Ok(String::new());
                }
                _ => return Err(missing(&path)),
            }
            return Ok(plain.start_tag());
        }

        let folder = target_folder(tag)?;
        let address = Mapping::join(folder.as_deref().unwrap_or_default(), &file_name(&path));
        let css = match kind {
            TagKind::Inline => {
                self.made.inlined.push(path.clone());
                return inline(tag, &path);
            }
            TagKind::CopyDir | TagKind::CopyFile => {
                let from = files::real_path(&path);
                let to = if from.is_dir() { folder.unwrap_or_else(|| file_name(&from)) } else { address };
                self.made.copies.push(Mapping { from, to: Some(to) });
                return Ok(String::new());
            }
            TagKind::Sass => styles::sass(&path)?,
            TagKind::Tailwind(program) => {
                let folder = self.trunk.file.as_deref().unwrap_or(self.page).with_file_name(".");
                styles::tailwind(program, &files::real_path(&path), tag.get("data-config"), &folder)?
            }
            _ => {
                plain.set(key, self.copy(&path, &address));
                return Ok(plain.start_tag());
            }
        };
        if tag.get("data-inline").is_some() {
            plain.attributes.retain(|own| !["rel", "type"].contains(&&*own.name));
            return Ok(format!("{}{css}</style>", Element { name: "style".to_owned(), ..plain }.start_tag()));
        }
        let address =
            self.free_address(&format!("{}.css", address.rsplit_once('.').map_or(&*address, |(stem, _)| stem)));
        plain.set("href", encoded(&address));
        self.made.generated.push((address, css.into_bytes()));
        Ok(plain.start_tag())
    }

    fn without_trunks_attributes(&mut self, tag: &Element, kind: TagKind) -> Element {
        let mut plain = Element { name: tag.name.clone(), ..Element::default() };
        for attribute in &tag.attributes {
            match kind.fate(&attribute.name) {
                Fate::Read => {}
                Fate::Kept => plain.attributes.push(attribute.clone()),
                Fate::Needless => drop(self.made.needless.insert(attribute.name.clone())),
                Fate::Unknown => self.warn(tag, format!("`{}` is ignored on this tag", ui::excerpt(&attribute.name))),
            }
        }
        plain
    }

    fn rust(&mut self, tag: &Element) -> Result<String> {
        if let Some(kind) = tag.get("data-type").filter(|kind| *kind != "main") {
            return Err(Error::input(format!("data-type=\"{kind}\" is not known")).help("use \"main\" or \"worker\""));
        }
        if self.trunk.omits_script || tag.get("data-trunk-skip").is_some() {
            return Ok(String::new());
        }
        if let Some(pattern) = &self.trunk.script_pattern {
            return Ok(start::from_pattern(pattern));
        }
        let name = tag.get("data-wasm-import-name").unwrap_or("wasmBindings");
        self.made.bindings_name = tag.get("data-wasm-no-import").is_none().then(|| name.to_owned());
        let folder = target_folder(tag)?.unwrap_or_default();
        let initializer = match tag.get("data-initializer").map(|written| locate(self.page, written)) {
            Some(path) if !path.is_file() => return Err(missing(&path)),
            Some(path) => Some(self.copy(&path, &Mapping::join(&folder, &file_name(&path)))),
            None => None,
        };
        let glue =
            if folder.is_empty() { GAME_GLUE.to_owned() } else { format!("./{}/{}.js", encoded(&folder), self.game) };
        Ok(start::script(&glue, initializer.as_deref()))
    }

    /// Copies a file whose name Trunk would hash, and returns how the page refers to it.
    fn copy(&mut self, path: &Path, address: &str) -> String {
        let from: PathBuf = files::real_path(path);
        if self.made.copies.iter().any(|copy| copy.from == from && copy.to.as_deref() == Some(address)) {
            return encoded(address);
        }
        let address = self.free_address(address);
        self.made.copies.push(Mapping { from, to: Some(address.clone()) });
        encoded(&address)
    }

    /// Trunk's hashes keep two files of one name apart. A number does that here.
    fn free_address(&self, wanted: &str) -> String {
        let is_free = |address: &String| {
            self.made.copies.iter().all(|copy| copy.to.as_ref() != Some(address))
                && self.made.generated.iter().all(|(taken, _)| taken != address)
        };
        let (stem, ending) = wanted.split_at(wanted.rfind('.').unwrap_or(wanted.len()));
        let numbered = (2..).map(|number| format!("{stem}-{number}{ending}"));
        [wanted.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }

    fn warn(&mut self, tag: &Element, message: String) {
        self.made.warnings.push(self.place(tag, Error::input(message)).message);
    }

    /// Puts the tag's file and line ahead of an error's message.
    fn place(&self, tag: &Element, error: Error) -> Error {
        let line = text::line(self.html, tag.tag.start);
        Error { message: format!("{}:{line}: {}", ui::path(self.page), error.message), ..error }
    }
}

fn inline(tag: &Element, path: &Path) -> Result<String> {
    let content = text::read("the file", path, text::LARGEST)?;
    let ending = path.extension().unwrap_or_default().to_string_lossy();
    match tag.get("type").unwrap_or(&ending).trim_start_matches("text/") {
        "html" | "svg" => Ok(content),
        "css" => Ok(format!("<style>{content}</style>")),
        "js" => Ok(format!("<script>{content}</script>")),
        "mjs" | "module" => Ok(format!("<script type=\"module\">{content}</script>")),
        other => Err(Error::input(format!("a file of the type `{other}` cannot be inlined"))
            .help("give the tag a type: html, svg, css, js or module")),
    }
}

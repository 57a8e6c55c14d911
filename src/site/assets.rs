//! Gathers the files that a page embeds: those that are declared, and those that something names. docs/files.md has
//! the rules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::asset::{Asset, LIMIT};
use super::folders::{Declared, Folders};
use super::inventory::{Inventory, Published, Withheld};
use super::module_strings::ModuleStrings;
use super::names::{FileIndex, NamedFile};
use super::page::Page;
use super::references::References;
use super::{declared, kinds, missing};
use crate::project::listing;
use crate::settings::Mapping;
use crate::support::error::{Error, Result};
use crate::support::{files, ui};
use crate::web::html::Element;
use crate::web::js::Survey;
use crate::web::loads::content_attributes;
use crate::web::{address, text};

/// A larger file is data, and is searched neither for names nor for keys.
const LONGEST_TEXT: u64 = 20_000_000;
/// A shorter file may be in the module's data by chance.
const SHORTEST_INCLUDED: usize = 64;
/// A file that the markup uses again and again stays there, while its copies come to no more than this.
const MOST_REPEATED: u64 = 2_000;
/// Of a WAV that stays in the markup, and of any other sound or video.
const LONGEST_INLINED: (u64, u64) = (100_000, 2_000_000);

pub struct Gathering<'a> {
    folders: &'a Folders,
    /// What the page's markup loads.
    references: &'a References,
    /// `None` where only what is declared is taken.
    index: Option<FileIndex<'a>>,
    module: Option<ModuleStrings>,
    taken: BTreeMap<String, Taken>,
    /// Those of them that have not been opened yet.
    unopened: Vec<String>,
    /// Each with the reason.
    withheld: BTreeMap<String, (Asset, &'static str)>,
    /// The names that have been settled for good.
    seen: BTreeSet<String>,
    /// The folders that the game leaves out of its paths.
    omitted: BTreeSet<String>,
    /// The size of each file that would be in the page, and their sum. A file with several names is stored once.
    sizes: BTreeMap<PathBuf, u64>,
    total: u64,
}

struct Taken {
    entry: Asset,
    why: String,
    is_declared: bool,
    /// It was declared alone, which publishes even a secret.
    is_single: bool,
    /// Nothing else has named such a file, so it can go once the page has its content in another way.
    is_spare: bool,
    /// A declared script may as well be data, or be there for another page. In a built folder, one that is named is code.
    may_be_data: bool,
}

impl Taken {
    fn named(entry: Asset, why: String) -> Self {
        Self { entry, why, is_declared: false, is_single: false, is_spare: false, may_be_data: false }
    }
}

/// The files that a page embeds for its scripts and its module.
pub struct Assets {
    /// Sorted by name.
    pub files: Vec<Asset>,
    /// A path that begins with the first of a pair, and that no file has, is tried with the second in its place.
    pub aliases: Vec<(String, String)>,
    pub inventory: Inventory,
    /// The names of those that are modules of the project's, as the compiler left them.
    pub other_modules: Vec<String>,
}

impl Assets {
    pub fn get(&self, name: &str) -> Option<&Asset> {
        self.files.binary_search_by(|file| file.name.as_str().cmp(name)).ok().map(|at| &self.files[at])
    }
}

/// Fails if the user's `--assets` alone are more than a page can hold, so that nobody waits for the compiler to hear of it.
pub fn refuse_too_much(mappings: &[Mapping], excluded: &[glob::Pattern]) -> Result<()> {
    let (folders, references) = (Folders { excluded: excluded.to_vec(), ..Folders::default() }, References::default());
    let mut gathering = Gathering::new(&folders, &references);
    for mapping in mappings {
        let files = declared::list(mapping, |_, _| ())?;
        files.iter().filter(|file| !folders.excludes(file)).for_each(|file| gathering.count(file));
    }
    gathering.refuse_too_much()
}

impl<'a> Gathering<'a> {
    pub fn new(folders: &'a Folders, references: &'a References) -> Self {
        let (index, module, taken, unopened, withheld, seen, omitted, sizes, total) = Default::default();
        let mut gathering =
            Self { folders, references, index, module, taken, unopened, withheld, seen, omitted, sizes, total };
        references.files.values().for_each(|file| gathering.count(&file.entry));
        gathering
    }

    /// No file is opened until all of them are known to fit.
    pub fn take_declared(&mut self, declared: impl Iterator<Item = Declared>) -> Result<()> {
        for Declared { entry, by, is_single, is_spare } in declared.filter(|own| !self.folders.leaves_out(&own.entry)) {
            self.add(Taken { entry, why: by.to_owned(), is_declared: true, is_single, is_spare, may_be_data: true });
        }
        self.refuse_too_much()
    }

    /// From here on, a file is also taken if something names it. The module is the first to do so.
    pub fn discover(&mut self, module: &[u8], page: &Page) -> Result<()> {
        let (mut index, strings) = (FileIndex::new(self.folders), ModuleStrings::read(module));
        let named = index.in_module(&strings);
        warn_of_absent("the module", index.absent_from_module(&strings).iter().map(String::as_str));
        (self.index, self.module) = (Some(index), Some(strings));
        self.seen.extend(page.path.iter().map(|path| self.folders.address_of(path)));
        self.take(named, "the module");
        self.open_new_files()
    }

    /// Takes a file that `who` is known to load, by the rules for one that is named.
    pub fn take_named(&mut self, entry: Asset, who: &str) {
        let named = NamedFile { entry, spelling: None, omitted: None, is_by_folder: false };
        self.take(self.index.iter().map(|_| named.clone()).collect(), who);
    }

    /// Takes what `strings` name, from the page's base or from `folder`. `who` is the file that holds them.
    pub fn hear(&mut self, strings: &[&str], folder: &str, who: &str) -> Result<()> {
        let folders = [self.folders.base.as_str(), folder];
        let named = self.index.as_mut().map(|index| index.in_strings(strings, &folders));
        self.take(named.unwrap_or_default(), who);
        self.open_new_files()
    }

    /// Takes what a page names for its scripts to load: in attributes of its own making, in blocks of data, and in the
    /// strings of its `handlers`.
    pub fn hear_page<'p>(&mut self, page: &'p Page, handlers: impl Iterator<Item = &'p str>) -> Result<()> {
        let attributes = page.document.elements.iter().flat_map(|element| &element.attributes);
        let values = attributes.filter(|attribute| attribute.name.starts_with("data-") || attribute.name == "value");
        let strings: Vec<_> = values.map(|attribute| attribute.value.as_str()).chain(handlers).collect();
        self.hear(&strings, &self.folders.base, &page.name)?;
        let is_data = |element: &&Element| {
            element.name == "script" && element.script_kind().is_none() && element.media_type() != "importmap"
        };
        for block in page.document.elements.iter().filter(is_data) {
            let named = self.index.as_ref().map(|index| index.in_text(&block.text, &self.folders.base));
            self.take(named.unwrap_or_default(), &page.name);
        }
        self.open_new_files()
    }

    /// Takes what a script may make of an address in the markup, as `sound_off.png` of `sound_on.png`.
    pub fn take_variants(&mut self, scripts: &Survey) -> Result<()> {
        let edits = ["replace", "replaceAll", "slice", "substring"].iter().any(|name| scripts.members.contains(*name));
        let reads = content_attributes().chain(["currentSrc", "backgroundImage"]).any(|name| scripts.reaches(name));
        let Some(index) = self.index.as_ref().filter(|_| edits && reads) else { return Ok(()) };
        let loaded = self.references.of_page.iter().filter_map(|reference| reference.file.as_ref());
        let named = loaded.flat_map(|name| index.variants(name, &scripts.strings));
        let named = named.filter(|named| !self.references.files.contains_key(&named.entry.name)).collect();
        self.take(named, "a script, by a part of its name");
        self.open_new_files()
    }

    /// The files that are taken, each with whether it may be data, if it is JS.
    pub fn taken(&self) -> impl Iterator<Item = (&Asset, bool)> {
        self.taken.values().map(|taken| (&taken.entry, taken.may_be_data))
    }

    pub fn withheld(&self) -> impl Iterator<Item = &Asset> {
        self.withheld.values().map(|(entry, _)| entry)
    }

    /// Leaves out a file that the page has in another form, or has no use for.
    pub fn forget(&mut self, name: &str) {
        if let Some(taken) = self.taken.remove(name) {
            self.total -= self.sizes.remove(&taken.entry.path).unwrap_or(0);
        }
        self.withheld.remove(name);
        self.seen.insert(name.to_owned());
    }

    fn take(&mut self, named: Vec<NamedFile>, who: &str) {
        for NamedFile { entry, spelling, omitted, is_by_folder } in named {
            let known = self.taken.get_mut(&entry.name);
            self.omitted.extend(omitted.filter(|_| !known.as_ref().is_some_and(|taken| taken.is_declared)));
            if let Some(known) = known {
                known.may_be_data &= known.is_single || !known.is_spare;
                // A bundle names its chunks, to have them loaded early.
                known.is_spare &= address::is_script(&entry.name);
                continue;
            }
            if self.seen.contains(&entry.name) || self.folders.leaves_out(&entry) {
                continue;
            }
            if let Some(reason) = self.reason_to_withhold(&entry, is_by_folder, who) {
                self.withheld.insert(entry.name.clone(), (entry, reason));
                continue;
            }
            spelling.iter().for_each(|spelling| entry.warn_of_case(spelling));
            self.withheld.remove(&entry.name);
            self.add(Taken::named(entry, format!("named in {who}")));
        }
    }

    fn reason_to_withhold(&self, entry: &Asset, is_by_folder: bool, who: &str) -> Option<&'static str> {
        let Asset { name, path, .. } = entry;
        // What a model names, such as its buffer of vertices, is a part of it.
        let is_art = kinds::is_media(name) || kinds::is_model(name) || kinds::is_model(who);
        if self.references.files.contains_key(name) {
            None
        } else if listing::is_hidden(Path::new(name)) {
            Some("it is hidden")
        } else if path.is_symlink() && !listing::stays_inside(path, &self.folders.all()) {
            Some("it is a link to a hidden file, or out of the project")
        } else if entry.is_ignored && (is_by_folder || !is_art) {
            Some("git ignores it")
        } else if is_by_folder && !kinds::is_asset(name, &entry.start()) {
            Some("only its folder is named, and it is no media, model, map or text data")
        } else {
            None
        }
    }

    fn add(&mut self, taken: Taken) {
        self.count(&taken.entry);
        self.unopened.push(taken.entry.name.clone());
        self.taken.insert(taken.entry.name.clone(), taken);
    }

    fn count(&mut self, entry: &Asset) {
        let size = entry.size();
        self.total = self.total + size - self.sizes.insert(entry.path.clone(), size).unwrap_or(0);
    }

    fn refuse_too_much(&self) -> Result<()> {
        if self.total <= LIMIT {
            return Ok(());
        }
        let (total, limit) = (ui::bytes(self.total), ui::bytes(LIMIT));
        let (largest, bytes) = self.sizes.iter().max_by_key(|(_, bytes)| **bytes).expect("there is a total");
        let message = format!("the files to embed come to {total}, over the limit of {limit}");
        Err(Error::input(message).help(format!(
            "leave some out with --exclude; the largest is {}, of {}",
            ui::path(largest),
            ui::bytes(bytes)
        )))
    }

    /// Puts back a secret, and a file that the module includes. A text file that stays may name more.
    fn open_new_files(&mut self) -> Result<()> {
        while let Some(name) = self.refuse_too_much().map(|()| self.unopened.pop())? {
            let Some(Taken { entry, is_declared, is_single, .. }) = self.taken.get(&name) else { continue };
            let (entry, is_media) = (entry.clone(), kinds::is_media(&name));
            let data = self.module.as_ref().filter(|_| !is_declared).map_or(&[][..], |module| &module.data);
            let most = (data.len() as u64).max(if is_media { 0 } else { LONGEST_TEXT });
            let bytes =
                (entry.size() <= most).then(|| entry.read("the file", LIMIT).ok()).flatten().unwrap_or_default();

            let is_insisted_on = *is_single || self.references.files.contains_key(&name);
            if !is_insisted_on && kinds::is_secret(&name, &bytes) {
                self.forget(&name);
                self.withheld.insert(name, (entry, "it is a secret, by its ending or by the private key in it"));
            } else if bytes.len() >= SHORTEST_INCLUDED && memmem::find(data, &bytes).is_some() {
                self.forget(&name);
            } else if !is_media && !address::is_script(&name) && !kinds::is_writing(&name) {
                // Scripts are read as scripts, by those who link them.
                self.follow(&entry, &text::utf8(&bytes));
            }
        }
        Ok(())
    }

    /// Takes what a text file names.
    fn follow(&mut self, entry: &Asset, text: &str) {
        let Some(index) = self.index.as_ref().filter(|_| !text.contains('\0')) else { return };
        let (named, who) = (index.in_text(text, address::folder(&entry.name)), ui::path(&entry.path));
        // An atlas names the pictures that it was made of, beside the one that is there.
        if !named.iter().any(|named| kinds::is_media(&named.entry.name)) {
            warn_of_absent(&who, index.absent_from_text(text).into_iter());
        }
        self.take(named, &who);
    }

    /// `scripts` are the user's that the page runs, each with its address.
    pub fn finish(mut self, scripts: &[Asset]) -> Result<Assets> {
        self.open_new_files()?;
        let references = self.references;
        let is_run = |entry: &Asset| scripts.iter().any(|script| script.path == entry.path);
        self.withheld.retain(|_, (entry, _)| !is_run(entry));
        self.taken.retain(|name, taken| {
            let is_script_of_page = is_run(&taken.entry) && (taken.is_spare || !taken.is_declared);
            !(is_script_of_page || (taken.is_spare && references.files.contains_key(name)))
        });
        self.share_with_markup();
        let inventory = self.inventory(scripts);

        let mut aliases: Vec<_> = self.folders.mount.iter().map(|mount| (mount.clone(), String::new())).collect();
        let is_used = |folder: &&String| self.taken.keys().any(|name| name.starts_with(*folder));
        aliases.extend(self.omitted.iter().filter(is_used).map(|folder| (String::new(), folder.clone())));
        let mut first_names = BTreeMap::new();
        self.taken.retain(|name, taken| {
            let first =
                first_names.entry((files::real_path(&taken.entry.path), taken.entry.size())).or_insert(name.clone());
            aliases.extend((first != name).then(|| (name.clone(), first.clone())));
            first == name || references.files.contains_key(name)
        });

        let as_stored = |(name, Taken { entry, .. })| match references.files.get(&name) {
            Some(file) if file.sheet.is_some() => entry.with_bytes(&file.bytes),
            _ => entry,
        };
        Ok(Assets {
            files: self.taken.into_iter().map(as_stored).collect(),
            aliases,
            inventory,
            other_modules: Vec::new(),
        })
    }

    /// A file is stored once, so what the markup would hold many times over joins the others. So does a long recording.
    fn share_with_markup(&mut self) {
        let files = &self.references.files;
        let shared = files.iter().filter(|(name, file)| {
            file.entry.size() * (file.uses as u64 - 1) > MOST_REPEATED
                || file.needs_address
                || is_long_recording(&file.entry)
                || self.taken.contains_key(*name)
        });
        let mut pending: Vec<_> = shared.map(|(name, _)| name).collect();
        // A sheet that another imports would be a `data:` URL, in which no address can wait for its file.
        let inner = |name: &String| files[name].sheet.iter().flatten().filter_map(|inner| inner.file.as_ref());
        while let Some((name, _)) = files.iter().find(|(name, file)| {
            file.is_imported && !pending.contains(name) && inner(name).any(|inner| pending.contains(&inner))
        }) {
            pending.push(name);
        }
        let mut done = BTreeSet::new();
        while let Some(name) = pending.pop() {
            let fresh = Taken::named(files[name].entry.clone(), "loaded by the page".to_owned());
            self.taken.entry(name.clone()).or_insert(fresh);
            pending.extend(inner(name).filter(|inner| done.insert(*inner)));
        }
    }

    fn inventory(&self, scripts: &[Asset]) -> Inventory {
        let scripts = scripts.iter().map(|entry| (entry, "a script of the page"));
        let inlined = self.references.files.values().map(|file| (&file.entry, "loaded by the page"));
        let taken = self.taken.values().map(|taken| (&taken.entry, taken.why.as_str()));
        let all: BTreeMap<_, _> = scripts.chain(inlined).chain(taken).map(|file| (&file.0.name, file)).collect();
        let published = |(entry, why): (&Asset, &str)| Published {
            name: entry.name.clone(),
            bytes: entry.size(),
            reason: why.to_owned(),
        };
        let withheld = |(entry, reason): &(Asset, &'static str)| Withheld {
            name: entry.name.clone(),
            reason,
            flag: missing::flags_for(self.folders, entry),
        };
        Inventory {
            files: all.into_values().map(published).collect(),
            withheld: self.withheld.values().map(withheld).collect(),
        }
    }
}

/// In the markup it would come ahead of the game, and a WAV would not be coded.
fn is_long_recording(file: &Asset) -> bool {
    let kind = address::media_type(&file.name);
    let longest = if kind.contains("wav") { LONGEST_INLINED.0 } else { LONGEST_INLINED.1 };
    (kind.starts_with("audio/") || kind.starts_with("video/")) && file.size() > longest
}

fn warn_of_absent<'n>(who: &str, mut names: impl Iterator<Item = &'n str>) {
    let Some(first) = names.next() else { return };
    let what = match names.count() {
        0 => format!("{}, which is", ui::excerpt(first)),
        more => format!("{} and {} more, which are", ui::excerpt(first), ui::count(more)),
    };
    ui::warn(format_args!(
        "{who} names {what} not in the project; if a step of the project's makes them, run it first"
    ));
}

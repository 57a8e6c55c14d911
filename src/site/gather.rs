//! Gathers the files that a page embeds: those that are declared, and those that there is evidence for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use memchr::memmem;

use super::candidates::{Reserve, holds_key, is_media, reserve};
use super::evidence::{Evidence, Named};
use super::module_strings::ModuleStrings;
use super::server::warn_of_case;
use super::{Entry, File, Omissions, Page, References, Site};
use crate::support::doubt::{Doubt, Sign};
use crate::support::error::{Error, Result};
use crate::support::{files, ui};
use crate::web::html::Element;
use crate::web::{address, text};

/// No browser is sure to load a page that holds more.
const LIMIT: u64 = 200_000_000;
/// A larger file is data, and is not searched for names.
const LONGEST_TEXT: u64 = 20_000_000;
/// A shorter file may be in the module's data by chance.
const SHORTEST_INCLUDED: usize = 64;
/// A file that the markup uses again and again stays there, while its copies come to no more than this.
const MOST_REPEATED: usize = 2_000;
const FOLDERS_SHOWN: usize = 8;

pub struct Gathering<'a> {
    site: &'a Site,
    /// `None` where only what is declared is taken.
    evidence: Option<Evidence<'a>>,
    module: Option<ModuleStrings>,
    taken: BTreeMap<String, Taken>,
    /// The files that were looked at, taken or not.
    seen: BTreeSet<String>,
    /// The folders that the game leaves out of its paths.
    omitted: BTreeSet<String>,
    /// Where the user has listed the files, those that are named and that the list lacks.
    unlisted: Option<BTreeMap<String, Entry>>,
    doubts: Vec<Doubt>,
}

struct Taken {
    entry: Entry,
    why: String,
    is_declared: bool,
    /// It was declared alone and nothing else has named it, so it can go once the page has its content in another way.
    is_spare: bool,
}

pub struct Gathered {
    /// Sorted by name.
    pub files: Vec<File>,
    /// A path that begins with the first of a pair, and that no file has, is tried with the second in its place.
    pub aliases: Vec<(String, String)>,
    /// Where the files lie.
    pub paths: Vec<PathBuf>,
    /// `None` where the project was not searched.
    pub omissions: Option<Omissions>,
    pub doubts: Vec<Doubt>,
}

impl<'a> Gathering<'a> {
    pub fn of_declared(site: &'a Site) -> Self {
        let declared = site.declared.iter().filter(|(_, declared)| !site.leaves_out(&declared.entry));
        let taken = declared.map(|(name, declared)| {
            let (entry, why) = (declared.entry.clone(), declared.by.to_owned());
            (name.clone(), Taken { entry, why, is_declared: true, is_spare: declared.is_single })
        });
        Self {
            site,
            evidence: None,
            module: None,
            taken: taken.collect(),
            seen: BTreeSet::new(),
            omitted: BTreeSet::new(),
            unlisted: None,
            doubts: Vec::new(),
        }
    }

    /// From here on, a file is also taken if something names it. The module is the first to do so. Where the user has
    /// listed the files, one that the list lacks only gets a warning.
    pub fn discover(&mut self, module: &[u8], is_listed: bool) {
        self.unlisted = is_listed.then(BTreeMap::new);
        let (mut evidence, strings) = (Evidence::new(self.site), ModuleStrings::read(module));
        let named = evidence.in_module(&strings);
        self.doubts
            .extend(warn_of_absent("the module", evidence.absent_from_module(&strings).iter().map(String::as_str)));
        (self.evidence, self.module) = (Some(evidence), Some(strings));
        self.take(named, "the module");
        let declared: Vec<_> =
            self.taken.values().filter(|taken| taken.is_declared).map(|taken| taken.entry.clone()).collect();
        declared.iter().for_each(|entry| self.follow(entry));
    }

    /// Takes what `strings` name, from the page's base or from `folder`. `who` is the file that holds them.
    pub fn hear(&mut self, strings: &[&str], folder: &str, who: &str) {
        let folders = [self.site.base.as_str(), folder];
        let named = self.evidence.as_mut().map(|evidence| evidence.in_strings(strings, &folders));
        self.take(named.unwrap_or_default(), who);
    }

    /// Takes what a page names for its scripts to load: in attributes of its own making, in blocks of data, and in the
    /// strings of its `handlers`.
    pub fn hear_page<'p>(&mut self, page: &'p Page, handlers: impl Iterator<Item = &'p str>) {
        let attributes = page.document.elements.iter().flat_map(|element| &element.attributes);
        let values = attributes.filter(|attribute| attribute.name.starts_with("data-") || attribute.name == "value");
        let strings: Vec<_> = values.map(|attribute| attribute.value.as_str()).chain(handlers).collect();
        self.hear(&strings, &self.site.base, &page.name());
        let is_data = |element: &&Element| {
            element.name == "script" && element.script_kind().is_none() && element.media_type() != "importmap"
        };
        for block in page.document.elements.iter().filter(is_data) {
            let named = self.evidence.as_ref().map(|evidence| evidence.in_text(&block.text, &self.site.base));
            self.take(named.unwrap_or_default(), &page.name());
        }
    }

    /// The JS files that are taken, each with whether it was declared.
    pub fn scripts(&self) -> Vec<(Entry, bool)> {
        let scripts = self.taken.values().filter(|taken| address::is_script(&taken.entry.name));
        scripts.map(|taken| (taken.entry.clone(), taken.is_declared)).collect()
    }

    /// Leaves out a file that the page has in another form, or has no use for.
    pub fn forget(&mut self, name: &str) {
        self.taken.remove(name);
        self.seen.insert(name.to_owned());
    }

    fn take(&mut self, named: Vec<Named>, who: &str) {
        for Named { entry, spelling, omitted } in named {
            let is_declared = self.taken.get(&entry.name).is_some_and(|taken| taken.is_declared);
            self.omitted.extend(omitted.filter(|_| !is_declared));
            if !self.seen.insert(entry.name.clone()) {
                continue;
            }
            if is_declared || self.may_take(&entry, who) {
                if let Some(unlisted) = self.unlisted.as_mut().filter(|_| !is_declared) {
                    unlisted.insert(entry.name.clone(), entry);
                    continue;
                }
                spelling.iter().for_each(|spelling| warn_of_case(spelling, &entry));
                let why = format!("named in {who}");
                let fresh = Taken { entry: entry.clone(), why, is_declared: false, is_spare: false };
                self.taken.entry(entry.name.clone()).or_insert(fresh).is_spare = false;
                if !is_declared {
                    self.follow(&entry);
                }
            }
        }
    }

    fn may_take(&self, entry: &Entry, who: &str) -> bool {
        if reserve(&entry.name) == Some(Reserve::Source) || self.site.leaves_out(entry) {
            return false;
        }
        let data = self.module.as_ref().map_or(&[][..], |module| &module.data);
        let is_looked_into = entry.size() <= LONGEST_TEXT.max(data.len() as u64);
        let bytes = is_looked_into.then(|| entry.read("the file", LIMIT).ok()).flatten().unwrap_or_default();
        if reserve(&entry.name) == Some(Reserve::Secret) || holds_key(&bytes) {
            let (file, name) = (ui::path(&entry.path), &entry.name);
            ui::warn(format_args!(
                "{who} names {file}, which looks like a secret and is left out; to publish it, list the game's files, \
                 with `--assets {file}={name}` among them"
            ));
            return false;
        }
        bytes.len() < SHORTEST_INCLUDED || memmem::find(data, &bytes).is_none()
    }

    /// Takes what a text file names. Scripts are read as scripts, by those who link them.
    fn follow(&mut self, entry: &Entry) {
        let is_text = !is_media(&entry.name) && !address::is_script(&entry.name) && entry.size() <= LONGEST_TEXT;
        let Some(bytes) = is_text.then(|| entry.read("the file", LIMIT).ok()).flatten() else { return };
        let text = text::decode(&bytes, None);
        // Prose mentions files that it does not load.
        if !text.contains('\0') && reserve(&entry.name).is_none() {
            let (Some(evidence), who) = (&self.evidence, ui::path(&entry.path)) else { return };
            let named = evidence.in_text(&text, address::folder(&entry.name));
            // An atlas names the pictures that it was made of, beside the one that is there.
            if !named.iter().any(|named| is_media(&named.entry.name)) {
                self.doubts.extend(warn_of_absent(&who, evidence.absent_from_text(&text).into_iter()));
            }
            self.take(named, &who);
        }
    }

    /// `references` are those of the page's markup, and `packed` are the scripts that the page runs.
    pub fn finish(mut self, references: &References, packed: &[PathBuf]) -> Result<Gathered> {
        self.taken.retain(|name, taken| {
            let is_script_of_page = packed.contains(&taken.entry.path) && (taken.is_spare || !taken.is_declared);
            !(is_script_of_page || (taken.is_spare && references.files.contains_key(name)))
        });
        // A file is stored once, so what the markup would hold many times over joins the others.
        let is_repeated = |file: &super::references::Referenced| file.bytes.len() * (file.uses - 1) > MOST_REPEATED;
        let shared = references
            .files
            .iter()
            .filter(|(name, file)| is_repeated(file) || file.needs_address || self.taken.contains_key(*name));
        let mut pending: Vec<_> = shared.map(|(name, _)| name).collect();
        // A sheet that another imports would be a `data:` URL, in which no address can wait for its file.
        let inner =
            |name: &String| references.files[name].sheet.iter().flatten().filter_map(|inner| inner.file.as_ref());
        while let Some((name, _)) = references.files.iter().find(|(name, file)| {
            file.is_imported && !pending.contains(name) && inner(name).any(|inner| pending.contains(&inner))
        }) {
            pending.push(name);
        }
        let mut done = BTreeSet::new();
        while let Some(name) = pending.pop() {
            let file = &references.files[name];
            let fresh = Taken {
                entry: file.entry.clone(),
                why: "used by the page".into(),
                is_declared: false,
                is_spare: false,
            };
            self.taken.entry(name.clone()).or_insert(fresh);
            pending.extend(inner(name).filter(|inner| done.insert(*inner)));
        }

        let omissions = self.omissions(references, packed);
        if omissions.as_ref().is_some_and(Omissions::may_overlook) {
            let cause = "it may work out the path of a file that nothing names".to_owned();
            self.doubts.push(Doubt { cause, sign: Sign::MissingFile });
        }

        let mut aliases: Vec<_> = self.site.mount.iter().map(|mount| (mount.clone(), String::new())).collect();
        let is_used = |folder: &&String| self.taken.keys().any(|name| name.starts_with(*folder));
        aliases.extend(self.omitted.iter().filter(is_used).map(|folder| (String::new(), folder.clone())));
        let mut first_names = BTreeMap::new();
        self.taken.retain(|name, taken| {
            let first =
                first_names.entry((files::real_path(&taken.entry.path), taken.entry.size())).or_insert(name.clone());
            aliases.extend((first != name).then(|| (name.clone(), first.clone())));
            first == name || references.files.contains_key(name)
        });

        self.announce()?;
        let is_embedded = |entry: &Entry| {
            packed.contains(&entry.path) || first_names.contains_key(&(files::real_path(&entry.path), entry.size()))
        };
        let mut unlisted = self.unlisted.iter().flat_map(BTreeMap::values).filter(|entry| !is_embedded(entry));
        if let Some(Entry { name, path, .. }) = unlisted.next() {
            let others = if unlisted.next().is_some() { ", and others" } else { "" };
            let path = ui::path(path);
            ui::warn(format_args!(
                "the game names {path}{others}, which --assets does not list; add `--assets {path}={name}`, or leave \
                 --assets out to take all that the game names"
            ));
            self.doubts.push(Doubt { cause: format!("--assets does not list {path}"), sign: Sign::MissingFile });
        }
        let read = |(name, taken): (&String, &Taken)| {
            let known = references.files.get(name).map(|file| Ok(file.bytes.clone()));
            Ok(File { name: name.clone(), bytes: known.unwrap_or_else(|| taken.entry.read("the file", LIMIT))? })
        };
        let files = self.taken.iter().map(read).collect::<Result<_>>()?;
        let paths = self.taken.into_values().map(|taken| taken.entry.path).collect();
        Ok(Gathered { files, aliases, paths, omissions, doubts: self.doubts })
    }

    fn omissions(&self, references: &References, packed: &[PathBuf]) -> Option<Omissions> {
        let used =
            self.taken.values().map(|taken| &taken.entry).chain(references.files.values().map(|file| &file.entry));
        let used: BTreeSet<_> = used.map(|entry| &entry.path).chain(packed).cloned().collect();
        let is_linked = |entry: &Entry| address::is_script(&entry.name) && self.seen.contains(&entry.name);
        let is_left_out =
            |entry: &&Entry| !(used.contains(&entry.path) || is_linked(entry) || self.site.leaves_out(entry));
        let left_out = self.evidence.as_ref()?.candidates().filter(is_left_out).cloned().collect();

        let found = self.taken.values().filter(|taken| !taken.is_declared).map(|taken| &taken.entry);
        let addresses = |entry: &Entry| -> Vec<Entry> {
            let short = self.omitted.iter().filter_map(|folder| entry.name.strip_prefix(folder));
            short.chain([&*entry.name]).map(|name| Entry::on_disk(name, entry.path.clone())).collect()
        };
        let is_guess = self.unlisted.is_none() && self.site.declared.values().all(|declared| declared.is_single);
        Some(Omissions { left_out, used, found: found.flat_map(addresses).collect(), is_guess, in_force: Vec::new() })
    }

    /// Says what is taken and why, by folder, and refuses too much.
    fn announce(&self) -> Result<()> {
        let mut folders: BTreeMap<_, (usize, u64, Vec<&str>, &str)> = BTreeMap::new();
        for (name, taken) in &self.taken {
            let folder = name.find('/').map_or("", |end| &name[..=end]);
            let (count, bytes, reasons, last) = folders.entry(folder).or_default();
            (*count, *bytes, *last) = (*count + 1, *bytes + taken.entry.size(), name);
            reasons.extend((!reasons.contains(&taken.why.as_str())).then_some(taken.why.as_str()));
        }
        let total: u64 = folders.values().map(|(_, bytes, ..)| bytes).sum();
        let tally = |count: usize, bytes: u64| {
            format!("{} file{}, {}", ui::count(count), if count == 1 { "" } else { "s" }, ui::bytes(bytes))
        };
        if !folders.is_empty() {
            ui::step("Embedding", tally(self.taken.len(), total));
        }
        for (folder, (count, bytes, reasons, last)) in folders.iter().take(FOLDERS_SHOWN) {
            let what = match (count, *folder) {
                (1, _) => format!("{last}: {}", ui::bytes(bytes)),
                (_, "") => format!("beside the page: {}", tally(*count, *bytes)),
                _ => format!("{folder}: {}", tally(*count, *bytes)),
            };
            let more = if reasons.len() > 2 { "; and others" } else { "" };
            ui::step("", format_args!("{} ({}{more})", ui::excerpt(&what), reasons[..reasons.len().min(2)].join("; ")));
        }
        if folders.len() > FOLDERS_SHOWN {
            ui::step(
                "",
                format_args!("and {} more folders, which `stickfight-build size` lists", folders.len() - FOLDERS_SHOWN),
            );
        }
        self.refuse_too_much()
    }

    /// A file with several names counts once, as it is stored once.
    pub fn refuse_too_much(&self) -> Result<()> {
        let files: BTreeSet<_> = self.taken.values().map(|taken| (&taken.entry.path, taken.entry.size())).collect();
        let total: u64 = files.iter().map(|(_, bytes)| bytes).sum();
        if total > LIMIT {
            let (total, limit) = (ui::bytes(total), ui::bytes(LIMIT));
            return Err(Error::input(format!("the files to embed come to {total}, over the limit of {limit}"))
                .help("leave some out with --exclude, or give --assets only the folders that the game loads from"));
        }
        Ok(())
    }
}

fn warn_of_absent<'n>(who: &str, mut names: impl Iterator<Item = &'n str>) -> Option<Doubt> {
    let first = names.next()?;
    let what = match names.count() {
        0 => format!("{}, which is", ui::excerpt(first)),
        more => format!("{} and {} more, which are", ui::excerpt(first), ui::count(more)),
    };
    ui::warn(format_args!(
        "{who} names {what} not in the project; if a step of the project's makes them, run it first"
    ));
    Some(Doubt { cause: format!("{} is not there", ui::excerpt(first)), sign: Sign::MissingFile })
}

//! Which files a string names: by their path, by the start of it, or by a pattern with holes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use aho_corasick::{AhoCorasick, MatchKind};

use super::asset::Asset;
use super::folders::Folders;
use super::kinds::{self, is_media};
use super::module_strings::ModuleStrings;
use crate::project::listing::is_hidden;
use crate::web::address::{self, HOLE};

/// Folders that engines and bundlers take as the root of a game's files, so that the game leaves them out of its paths.
pub const ASSET_FOLDERS: [&str; 3] = ["assets/", "res/", "resources/"];
pub const PUBLIC_FOLDERS: [&str; 2] = ["static/", "public/"];

/// A file that something names.
#[derive(Clone)]
pub struct NamedFile {
    pub entry: Asset,
    /// The path that named it alone, as it was spelled; `None` where it is one of many that fit.
    pub spelling: Option<String>,
    /// The folder that the path leaves out.
    pub omitted: Option<String>,
    /// Whether it only lies in a folder that is named, as against being named by its path or by a pattern with its ending.
    pub is_by_folder: bool,
}

pub struct FileIndex<'a> {
    folders: &'a Folders,
    /// By folded name. More than one entry means names that differ only in letter case.
    files: BTreeMap<String, Vec<Asset>>,
    /// The last part of each of those names.
    file_names: BTreeSet<String>,
    /// Folders that a path may leave out: the usual ones, and any that a string names by itself.
    bases: BTreeSet<String>,
    /// Every string so far, folded. One of them may be what fills a hole.
    words: BTreeSet<String>,
    /// The page has a folder to itself, so that whatever lies there is served.
    has_own_folder: bool,
}

impl<'a> FileIndex<'a> {
    pub fn new(folders: &'a Folders) -> Self {
        let mut files: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for (name, entry) in folders.project_files().into_iter().filter(|(name, _)| !kinds::is_project_file(name)) {
            files.entry(address::folded(&name)).or_default().push(entry);
        }
        let bases = ASSET_FOLDERS.iter().chain(&PUBLIC_FOLDERS).map(ToString::to_string).collect();
        let has_own_folder = !folders.others.is_empty() && !folders.others.contains(&folders.root);
        let file_names = files.keys().map(|name| name[address::folder(name).len()..].to_owned()).collect();
        Self { folders, files, file_names, bases, words: BTreeSet::new(), has_own_folder }
    }

    /// What a module's data names.
    pub fn in_module(&mut self, module: &ModuleStrings) -> Vec<NamedFile> {
        let paths = module.paths();
        // A whole string that is a file's name is found below, where a longer name can overrule it.
        let parts: Vec<_> = paths
            .iter()
            .map(String::as_str)
            .filter(|path| path.contains(['/', '\\', HOLE]) || !path.contains('.'))
            .collect();
        let mut named = self.in_strings(&parts, &[&self.folders.base]);

        let mut names = Vec::new();
        for base in [String::new(), address::folded(&self.folders.base)].iter().chain(&self.bases) {
            let within = self.under(base).map(|(name, _)| &name[base.len()..]);
            names.extend(within.filter(|name| name.contains(['.', '/'])));
        }
        let finder =
            AhoCorasick::builder().ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest).build(&names);
        for hit in finder.iter().flat_map(|finder| finder.find_iter(&module.data)) {
            let path = String::from_utf8_lossy(&module.data[hit.range()]);
            let start = hit.start()
                - ["./", "/"]
                    .iter()
                    .find(|lead| module.data[..hit.start()].ends_with(lead.as_bytes()))
                    .map_or(0, |lead| lead.len());
            // A short name may be the end of any other text, and a name after a slash is of another folder or host.
            if module.begins_at(hit.start())
                || module.begins_at(start)
                || (start == hit.start() && (path.contains('/') || is_media(&path)))
            {
                let paths = [format!("{}{path}", self.folders.base), path.to_string()];
                named.extend(paths.iter().find_map(|path| self.exactly(path)));
            }
        }
        named
    }

    /// What the strings of one script or file name, from any of `folders`.
    pub fn in_strings(&mut self, strings: &[&str], folders: &[&str]) -> Vec<NamedFile> {
        let mut named = Vec::new();
        self.words.extend(strings.iter().map(|text| address::folded(text)));
        let paths = strings
            .iter()
            .flat_map(|text| folders.iter().filter_map(|folder| Some((*text, address::path(text, folder)?))));
        let paths: Vec<_> = paths.map(|(text, path)| (text, self.folders.unmounted(&path).to_owned())).collect();
        for (text, path) in &paths {
            // As in `set_pc_assets_folder("assets")`, or `Path::new("levels").join(name)`.
            let folder = format!("{}/", address::within_root(path).trim_end_matches('/'));
            if !text.contains(HOLE) && self.under(&folder).next().is_some() {
                if ASSET_FOLDERS.contains(&folder.as_str()) {
                    named.extend(self.fitting(&format!("{folder}{HOLE}")));
                }
                self.bases.insert(folder);
            }
        }
        // Markup, CSS or a `srcset` may name a picture or a sheet anywhere in it. So may prose, which loads nothing else.
        for text in strings.iter().filter(|text| text.contains([' ', '(', '<']) && text.contains('.')) {
            let inner = folders.iter().flat_map(|folder| self.in_text(text, folder));
            named.extend(inner.filter(|inner| is_media(&inner.entry.name) || inner.entry.name.ends_with(".css")));
        }
        for (text, path) in &paths {
            let is_start =
                address::within_root(path).contains('/') && text.trim_start_matches(['.', '/']).contains(['/', '\\']);
            if path.contains(HOLE) {
                named.extend(self.fitting(address::within_root(path)));
            } else if let Some(file) = self.exactly(path).filter(|_| text.contains(['.', '/'])) {
                named.push(file);
            } else if is_start && !address::has_file_type(path) {
                named.extend(self.fitting(&format!("{}{HOLE}", address::within_root(path))));
                named.extend(path.ends_with('/').then(|| self.exactly(&format!("{path}index.html"))).flatten());
            }
        }
        named
    }

    /// What a text file names by whole paths, as a map names its tiles, or a manifest its sounds.
    pub fn in_text(&self, text: &str, folder: &str) -> Vec<NamedFile> {
        let quoted = text.split(['"', '\'', '\n', '<', '>', '(', ')']);
        let words = text.split(|next: char| next.is_whitespace() || "\"'<>()[]{}=,;:".contains(next));
        let names: BTreeSet<_> =
            quoted.chain(words).map(str::trim).filter(|word| word.contains('.') && word.len() < 300).collect();
        names.into_iter().filter_map(|name| self.find(name, folder)).collect()
    }

    /// The files whose path is that of the picture, sound or sheet `name`, with a part exchanged for one of the `words`.
    pub fn variants(&self, name: &str, words: &BTreeSet<String>) -> Vec<NamedFile> {
        let ending = format!(".{}", address::extension(name));
        let is_variant = |other: &str| {
            let places = words.iter().filter(|word| word.len() > 1).flat_map(|word| other.match_indices(word.as_str()));
            places.map(|(at, word)| (&other[..at], &other[at + word.len()..])).any(|(start, end)| {
                let Some(old) = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)) else { return false };
                // A word that stands for the whole name must take the place of another word.
                address::folder(start) != start || end.len() > ending.len() || words.contains(old)
            })
        };
        let files = self.files.iter().filter(|(own, _)| own.ends_with(&ending) && (is_media(name) || ending == ".css"));
        let files = files.flat_map(|(_, entries)| entries).filter(|entry| is_variant(&entry.name));
        files
            .map(|entry| NamedFile { entry: entry.clone(), spelling: None, omitted: None, is_by_folder: false })
            .collect()
    }

    /// The pictures, sounds and fonts that a text file names in quotes, and that the project has under no folder.
    pub fn absent_from_text<'t>(&self, text: &'t str) -> BTreeSet<&'t str> {
        let is_path =
            |name: &&str| name.len() < 300 && is_media(name) && !name.contains(['\n', ':', '{', '*', '%', '$']);
        let quoted = text.split('"').skip(1).step_by(2).filter(is_path);
        quoted.filter(|name| !self.has_anywhere(name)).collect()
    }

    /// The same for a module, whose dependencies' strings count only if they lie in a folder of the project's.
    pub fn absent_from_module(&self, module: &ModuleStrings) -> BTreeSet<String> {
        let is_in_project = |path: &str| {
            let top = path.trim_start_matches("./").split_inclusive('/').next().filter(|top| top.ends_with('/'));
            let bases = || [""].into_iter().chain(self.bases.iter().map(String::as_str));
            top.is_some_and(|top| bases().any(|base| self.under(&format!("{base}{top}")).next().is_some()))
        };
        let mut paths = module.paths();
        paths.retain(|path| is_media(path) && !path.contains(HOLE) && is_in_project(path) && !self.has_anywhere(path));
        paths
    }

    fn has_anywhere(&self, path: &str) -> bool {
        let name = address::folded(path.rsplit(['/', '\\']).next().unwrap_or_default());
        self.file_names.contains(&name)
    }

    fn find(&self, name: &str, folder: &str) -> Option<NamedFile> {
        let name = name.replace("\\/", "/");
        [folder, &self.folders.base, ""].iter().find_map(|folder| self.exactly(&address::path(&name, folder)?))
    }

    fn under(&self, folder: &str) -> impl Iterator<Item = (&String, &Vec<Asset>)> {
        self.files.range(folder.to_owned()..).take_while(move |(name, _)| name.starts_with(folder))
    }

    fn exactly(&self, path: &str) -> Option<NamedFile> {
        let name = address::within_root(path);
        let at = |base: &str| {
            let spelling = format!("{base}{name}");
            let entry = match &self.files.get(&address::folded(&spelling))?[..] {
                [only] => only,
                several => several.iter().find(|entry| entry.name == spelling)?,
            };
            let omitted = Some(base.to_owned()).filter(|base| !base.is_empty());
            Some(NamedFile { entry: entry.clone(), spelling: Some(spelling), omitted, is_by_folder: false })
        };
        // A path that climbs out of the page's folder may end in a folder that is not searched by that name.
        let above = || {
            let place = Some(self.folders.place(path)).filter(|place| name != path && place.is_file())?;
            let mut entry = self.files.values().flatten().find(|entry| entry.path == place)?.clone();
            entry.name = name.to_owned();
            Some(NamedFile { entry, spelling: Some(name.to_owned()), omitted: None, is_by_folder: false })
        };
        above().or_else(|| at("")).or_else(|| self.bases.iter().find_map(|base| at(base)))
    }

    /// The files that a path with holes may be.
    fn fitting(&self, pattern: &str) -> Vec<NamedFile> {
        let pattern = address::folded(pattern);
        let (start, end) =
            (pattern.split(HOLE).next().unwrap_or_default(), pattern.rsplit(HOLE).next().unwrap_or_default());
        let names_a_folder = pattern.split(HOLE).enumerate().any(|(index, part)| {
            part.rsplit_once('/')
                .is_some_and(|(folders, _)| if index == 0 { !folders.is_empty() } else { folders.contains('/') })
        });
        let has_ending = end.contains('.') && end.len() > 2;
        let is_meant = |name: &str, entry: &Asset| {
            let filling = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)).unwrap_or_default();
            let is_served = self.has_own_folder && entry.path.starts_with(&self.folders.root);
            names_a_folder
                || (has_ending
                    && (is_served || start.len() > 2 || self.words.contains(filling) || filling.parse::<u32>().is_ok()))
        };
        let in_base = |base: &str| -> Vec<NamedFile> {
            let front = format!("{base}{start}");
            let files = self.under(&front).filter(|(name, _)| {
                let name = &name[base.len()..];
                address::fits(&pattern, name) || (start.is_empty() && address::fits(&pattern, &format!("/{name}")))
            });
            let files =
                files.flat_map(|(name, entries)| entries.iter().filter(|entry| is_meant(&name[base.len()..], entry)));
            let files = files.filter(|entry| !is_hidden(Path::new(&entry.name)));
            let omitted = Some(base.to_owned()).filter(|base| !base.is_empty());
            files
                .map(|entry| NamedFile {
                    entry: entry.clone(),
                    spelling: None,
                    omitted: omitted.clone(),
                    is_by_folder: !has_ending,
                })
                .collect()
        };
        if !names_a_folder && !has_ending {
            return Vec::new();
        }
        let mut results = [""].into_iter().chain(self.bases.iter().map(String::as_str)).map(in_base);
        results.find(|named| !named.is_empty()).unwrap_or_default()
    }
}

//! The value in the middle: an entry page, and what each address answers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::asset::LIMIT;
use super::assets::Assets;
use super::folders::Folders;
use super::modules::{self, GameModule};
use super::page::Page;
use super::references::{Referenced, References};
use super::scripts::Scripts;
use crate::engines::Glue;
use crate::project::listing::is_hidden;
use crate::settings::Exceptions;
use crate::web::address;
use crate::web::js::Author;
use crate::web::loads::{Target, Use};

pub struct Site {
    pub page: Page,
    pub folders: Folders,
    pub scripts: Scripts,
    /// What the markup and its style sheets load.
    pub references: References,
    /// What the scripts and the module may load.
    pub assets: Assets,
    /// `None` where the game is in a frame, or has no module.
    pub module: Option<GameModule>,
    /// What the game's engine asks of the page. Its files are among the scripts.
    pub glue: Glue,
    /// Whether the game is in this page, as against one of its frames.
    pub has_game: bool,
    /// The pages in its frames that load something themselves, by their names among the references.
    pub frames: BTreeMap<String, Site>,
    /// Files that went into the page before it was crawled.
    pub(super) inlined: Vec<PathBuf>,
}

impl Site {
    /// This page, and those in its frames.
    pub fn pages(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.frames.values().flat_map(Self::pages)).collect()
    }

    /// The one among those that holds the game.
    pub fn with_game(&self) -> &Self {
        self.pages().into_iter().find(|page| page.has_game).unwrap_or(self)
    }

    /// The files that stand in the markup, and not in the payload.
    pub fn inlined(&self) -> impl Iterator<Item = (&String, &Referenced)> {
        self.references
            .files
            .iter()
            .filter(|(name, _)| self.assets.get(name).is_none() && !self.frames.contains_key(*name))
    }

    /// Whether it is the built-in page, with no script of the user's.
    pub fn is_built_in(&self) -> bool {
        self.page.path.is_none() && self.scripts.are_only_glue()
    }

    /// Whether the game counts on a page of its own, and has none.
    pub fn lacks_page(&self) -> bool {
        self.glue.needs_page && self.is_built_in()
    }

    /// Whether it is the built-in page around an engine that sees to everything, so that its needs are known.
    pub fn is_self_contained(&self) -> bool {
        self.glue.is_self_contained && self.is_built_in()
    }

    /// The address and the host of each script that the page goes without.
    pub fn dropped_scripts(&self, exceptions: &Exceptions) -> Vec<(String, String)> {
        let scripts = self.page.loads.iter().filter(|load| matches!(load.usage, Use::Script | Use::Import));
        let urls =
            scripts.filter_map(|load| if let Target::Outside(_, url) = &load.target { url.as_ref() } else { None });
        urls.filter(|url| exceptions.drops_host(url)).map(|url| (url.to_string(), url.authority().to_owned())).collect()
    }

    /// The `href` of a `<base>` that leads to the page's own folder.
    pub fn own_base(&self) -> Option<&str> {
        self.page.base().filter(|base| self.folders.base.is_empty() && address::is_local(base))
    }

    /// What a web server gives for a path from the page's folder, other than a page's own.
    pub fn answer(&self, path: &str) -> Option<Vec<u8>> {
        let path = self.folders.unmounted(path);
        if let Some((_, script)) = self.scripts.files.iter().find(|(own, _)| address::within_root(own) == path) {
            return Some(script.served.clone().unwrap_or_else(|| script.source.text.clone()).into_bytes());
        }
        match &self.module {
            Some(module) if module.names.contains(address::file_name(path)) => return Some(module.bytes.clone()),
            Some(module) if module.gzipped.contains(path) => return Some(modules::gzip(&module.bytes)),
            _ => {}
        }
        let aliased = self.assets.aliases.iter().filter_map(|(from, to)| Some(to.clone() + path.strip_prefix(from)?));
        let find = |path: String| {
            let on_disk = || self.folders.look_up(&path).filter(|_| !is_hidden(Path::new(&path)));
            self.assets.get(&path).cloned().or_else(on_disk).filter(|file| !self.folders.leaves_out(file))
        };
        [path.to_owned()].into_iter().chain(aliased).find_map(find)?.read("the file", LIMIT).ok()
    }

    /// The user's pages, style sheets and scripts, with their text.
    pub fn sources(&self) -> Vec<(PathBuf, String)> {
        let mut sources = Vec::new();
        for Self { page, references, scripts, .. } in self.pages() {
            sources.extend(page.path.iter().map(|path| (path.clone(), page.source.clone())));
            let sheets = references.files.values().filter(|file| file.sheet.is_some());
            sources.extend(sheets.map(|file| (file.entry.path.clone(), String::from_utf8_lossy(&file.bytes).into())));
            let own = scripts.sources().filter(|source| source.author == Author::User);
            sources.extend(own.map(|source| (source.path.clone(), source.text.clone())));
        }
        sources
    }

    /// Every file of the user's that is in it.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs: Vec<_> = self.sources().into_iter().map(|(path, _)| path).collect();
        for Self { references, assets, module, inlined, .. } in self.pages() {
            let files = references.files.values().map(|file| &file.entry).chain(&assets.files);
            let module = module.iter().flat_map(|module| &module.path);
            inputs.extend(
                files.filter(|file| !file.is_made()).map(|file| &file.path).chain(module).chain(inlined).cloned(),
            );
        }
        inputs
    }
}

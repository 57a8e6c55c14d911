//! Which file of the project each path of the site leads to.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::asset::Asset;
use super::mirror::Mirror;
use crate::project::listing;
use crate::settings::Mapping;
use crate::support::error::{Error, Result};
use crate::support::{files, ui};
use crate::web::address;

#[derive(Clone, Default)]
pub struct Folders {
    /// The page's folder, which is the root of the site.
    pub root: PathBuf,
    /// See [`crate::project::Project::folders`].
    pub others: Vec<PathBuf>,
    /// What earlier builds wrote where this one writes, which is never part of the site.
    pub outputs: Vec<PathBuf>,
    pub excluded: Vec<glob::Pattern>,
    /// When the project's build scripts have run. What was written then does not count as ignored.
    pub build_script_runs: Vec<RangeInclusive<SystemTime>>,
    /// The folder that relative addresses in the page start from. It is empty, or ends in `/`.
    pub base: String,
    /// The folder of its host that the site was written to lie in, as `my-game/`.
    pub mount: Option<String>,
    /// The user's `--assets`. A flag replaces its setting, so advice that adds one repeats these.
    pub listed: Vec<Mapping>,
    pub mirror: Arc<Mirror>,
    /// What the user or the project has put at an address, by that address.
    pub(super) declared: BTreeMap<String, Declared>,
}

#[derive(Clone)]
pub(super) struct Declared {
    pub entry: Asset,
    /// Who declared it, in words.
    pub by: &'static str,
    /// It was named alone, which publishes even a secret.
    pub is_single: bool,
    /// It may be there only so that the page's markup finds it.
    pub is_spare: bool,
}

impl Folders {
    /// `base` is the `href` of the page's `<base>`, and `public_url` is where the project says that it is served.
    pub fn set_base(&mut self, base: Option<&str>, public_url: Option<&str>) {
        let folder = |text: &str| {
            address::path(text, "").map(|path| address::folder(&path).to_owned()).filter(|path| !path.is_empty())
        };
        let is_mount =
            |text: &&str| text.starts_with('/') && folder(text).is_some_and(|path| !self.root.join(path).is_dir());
        let mount = public_url.filter(|url| url.starts_with('/')).or(base.filter(is_mount)).and_then(folder);
        self.mount = mount.or(self.mount.take());
        self.base = self.unmounted(&base.and_then(folder).unwrap_or_default()).to_owned();
    }

    /// The same files, as a page in the folder `inner` of the site reaches them.
    pub fn inside(&self, inner: &str) -> Self {
        let mut folders = Self { root: self.place(inner), ..self.clone() };
        if !inner.is_empty() {
            folders.others.insert(0, self.root.clone());
            folders.mount = Some(self.mount.clone().unwrap_or_default() + inner);
            let within: Vec<_> = folders.declared.extract_if(.., |name, _| name.starts_with(inner)).collect();
            for (name, mut declared) in within {
                declared.entry.name = name[inner.len()..].to_owned();
                folders.declared.insert(declared.entry.name.clone(), declared);
            }
        }
        folders
    }

    /// Each once, the page's first.
    pub(super) fn all(&self) -> Vec<PathBuf> {
        let mut all = vec![self.root.clone()];
        self.others.iter().for_each(|folder| all.extend((!all.contains(folder)).then(|| folder.clone())));
        all
    }

    /// Puts files at their addresses. Two files at one address are a mistake, unless the address was taken before.
    pub(super) fn declare(&mut self, files: impl IntoIterator<Item = Declared>) -> Result<()> {
        let mut fresh: BTreeMap<String, Declared> = BTreeMap::new();
        for mut file in files {
            let Asset { name, path, .. } = file.entry.clone();
            if let Some(other) = fresh.get(&name) {
                if other.entry.path != path {
                    let (first, second) = (ui::path(&other.entry.path), ui::path(&path));
                    return Err(Error::input(format!("{first} and {second} would both be embedded as {name}"))
                        .help("rename one of them"));
                }
                (file.is_single, file.is_spare) = (file.is_single || other.is_single, file.is_spare && other.is_spare);
            }
            fresh.insert(name, file);
        }
        fresh.append(&mut self.declared);
        self.declared = fresh;
        Ok(())
    }

    /// The path from the site's root that a local address asks for from `folder`.
    pub fn path(&self, written: &str, folder: &str) -> Option<String> {
        self.mirror
            .path(written, folder)
            .or_else(|| address::path(written, folder).map(|path| self.unmounted(&path).to_owned()))
    }

    /// The files under the site's folders, each by the path that it would have beside the page. The nearest folder wins.
    pub(super) fn project_files(&self) -> BTreeMap<String, Asset> {
        let (mut found, folders) = (BTreeMap::new(), self.all());
        for folder in &folders {
            for file in listing::list(folder, &folders, None) {
                let within = file.path.strip_prefix(folder).ok();
                let parts: Option<Vec<_>> = within.into_iter().flatten().map(|part| part.to_str()).collect();
                let Some(name) = parts.map(|parts| parts.join("/")) else { continue };
                let is_ignored = file.is_ignored && !self.is_from_build_script(&file.path);
                found.entry(name.clone()).or_insert_with(|| Asset { is_ignored, ..Asset::on_disk(&name, file.path) });
            }
        }
        found
    }

    /// Whether git ignores a file that was found by its address.
    pub fn ignores(&self, file: &Path) -> bool {
        listing::is_ignored(&files::real_path(file), &self.root) && !self.is_from_build_script(file)
    }

    /// On some systems a copy keeps the time of its original, and only the time of its making is its own.
    fn is_from_build_script(&self, file: &Path) -> bool {
        let runs = &self.build_script_runs;
        let Some(facts) = (!runs.is_empty()).then(|| file.metadata().ok()).flatten() else { return false };
        let written = facts.modified().ok().max(facts.created().ok());
        written.is_some_and(|time| runs.iter().any(|run| run.contains(&time)))
    }

    /// The file that the page loads from a path, with a warning if most servers would not find it.
    pub fn find(&self, path: &str) -> Option<Asset> {
        self.look_up(path).inspect(|entry| entry.warn_of_case(address::within_root(self.unmounted(path))))
    }

    /// The file at a path from the site's root.
    pub fn look_up(&self, path: &str) -> Option<Asset> {
        let own = self.unmounted(path);
        // A page for GitHub Pages begins its addresses with the name of its repository.
        let repository = self.others.last().and_then(|folder| folder.file_name()?.to_str());
        let inside = repository.and_then(|name| own.strip_prefix(name)?.strip_prefix('/'));
        let in_repository = || Some(Asset { name: own.to_owned(), ..self.find_exactly(inside?)? });
        self.mirror
            .file(path)
            .or_else(|| self.find_exactly(own))
            .or_else(in_repository)
            .or_else(|| self.find_in_other_case(own))
    }

    pub(super) fn unmounted<'a>(&self, path: &'a str) -> &'a str {
        self.mount.as_deref().and_then(|mount| path.strip_prefix(mount)).unwrap_or(path)
    }

    fn find_exactly(&self, path: &str) -> Option<Asset> {
        let name = address::within_root(path);
        let declared = self.declared.get(name).map(|declared| declared.entry.clone());
        declared.or_else(|| self.places(path).find(|place| place.is_file()).map(|place| Asset::on_disk(name, place)))
    }

    fn places<'a>(&'a self, path: &'a str) -> impl Iterator<Item = PathBuf> + 'a {
        let elsewhere = self.others.iter().map(move |folder| folder.join(address::within_root(path)));
        [self.place(path)].into_iter().chain(elsewhere)
    }

    /// Where the file at a path would lie.
    pub fn place(&self, path: &str) -> PathBuf {
        files::tidy(&self.root.join(path))
    }

    /// A page that was written on Windows or macOS works there in any letter case.
    fn find_in_other_case(&self, path: &str) -> Option<Asset> {
        let (name, wanted) = (address::within_root(path), address::folded(address::within_root(path)));
        let mut declared = self.declared.iter().filter(|(other, _)| address::folded(other) == wanted);
        Some(match (declared.next(), declared.next()) {
            (Some((_, only)), None) => only.entry.clone(),
            _ => {
                let place = self.places(path).find_map(|place| respelled(&place).filter(|place| place.is_file()))?;
                let parts: Vec<_> = place.iter().map(|part| part.to_string_lossy()).collect();
                Asset::on_disk(&parts[parts.len() - name.split('/').count()..].join("/"), place.clone())
            }
        })
    }

    /// The path from the site's root to a file that no address names.
    pub fn address_of(&self, file: &Path) -> String {
        let root = &self.root;
        let (depth, common) =
            root.ancestors().enumerate().find(|(_, folder)| file.starts_with(folder)).unwrap_or((0, root));
        let parts: Vec<_> =
            file.strip_prefix(common).unwrap_or(file).iter().map(|part| part.to_string_lossy()).collect();
        "../".repeat(depth) + &parts.join("/")
    }

    /// Whether the user has asked for a file to stay out, or it is the build's own output.
    pub(super) fn leaves_out(&self, entry: &Asset) -> bool {
        self.excludes(entry) || self.outputs.contains(&files::real_path(&entry.path))
    }

    pub(super) fn excludes(&self, entry: &Asset) -> bool {
        entry.matches(&self.excluded)
    }
}

/// The one path that exists and differs from `path` only in letter case or in the form of its accents.
fn respelled(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return Some(path.to_owned());
    }
    let wanted = address::folded(path.file_name()?.to_str()?);
    let listing = std::fs::read_dir(respelled(path.parent()?)?).ok()?;
    let mut same = listing.flatten().filter(|entry| address::folded(&entry.file_name().to_string_lossy()) == wanted);
    same.next().filter(|_| same.next().is_none()).map(|entry| entry.path())
}

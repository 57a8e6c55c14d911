//! Waits for the user to save something that the page is made from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::event::{EventKind, ModifyKind};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use walkdir::WalkDir;

use crate::commands::plan::Plan;
use crate::compile;
use crate::project::{Crate, ModuleSource, Project};
use crate::support::error::{Error, Result};
use crate::support::files::real_path;
use crate::support::steps::Run;
use crate::support::ui;

/// An editor's save is often several events. They count as one until this long has passed without another.
const SETTLE: Duration = Duration::from_millis(15);

/// Files that are sources wherever they lie. Any other counts only if the build is known to read it, so that a log
/// written into the project cannot start one build after another.
const SOURCE_ENDINGS: &str = "rs toml lock html htm tera js mjs json css scss sass ts mts tsx jsx svelte vue";
const MEDIA_KINDS: [&str; 4] = ["image", "font", "audio", "video"];

pub struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    crates: Vec<Crate>,
    /// Folders whose sources count, with all under them.
    trees: BTreeSet<PathBuf>,
    /// Files, and folders of assets, in which any change counts.
    inputs: BTreeSet<PathBuf>,
    watched: BTreeSet<PathBuf>,
    project: Project,
    /// What each file held when a step of the project's last wrote it.
    written: BTreeMap<PathBuf, blake3::Hash>,
}

impl Watch {
    pub fn new() -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(sender).map_err(cannot_watch)?;
        Ok(Self {
            watcher,
            events,
            crates: Vec::new(),
            trees: BTreeSet::new(),
            inputs: BTreeSet::new(),
            watched: BTreeSet::new(),
            project: Project::default(),
            written: BTreeMap::new(),
        })
    }

    /// Watches all that a plan reads. Folders are watched one by one, to keep out of cargo's large target folder.
    /// What an earlier build read stays watched: it may be gone only for now.
    pub fn cover(&mut self, plan: &Plan) {
        let Plan { settings, project } = plan;
        let pages = project.page.iter().map(|page| &page.path).chain(&settings.scripts);
        self.trees.extend(pages.filter_map(|file| Some(real_path(file).parent()?.to_owned())));
        self.trees.extend(project.bundler_folder().map(Path::to_owned));
        self.project = project.clone();
        self.crates = project.modules.iter().filter_map(ModuleSource::as_crate).cloned().collect();
        let folders = self.crates.iter().flat_map(|game| [&game.root].into_iter().chain(&game.outside_folders));
        self.trees.extend(folders.map(|folder| real_path(folder)));
        self.inputs
            .extend(plan.input_files().chain(settings.assets.iter().map(|own| own.from.as_path())).map(real_path));
        self.watch_folders();
    }

    /// Also watches what a build has turned out to read.
    pub fn include(&mut self, files: &[PathBuf]) {
        let known = self.inputs.len();
        self.inputs.extend(files.iter().map(|file| real_path(file)));
        if self.inputs.len() > known {
            self.watch_folders();
        }
    }

    fn watch_folders(&mut self) {
        let under = |root: &PathBuf, skips: fn(&Path) -> bool| {
            let walk =
                WalkDir::new(root).into_iter().filter_entry(move |entry| entry.depth() == 0 || !skips(entry.path()));
            walk.flatten().filter(|entry| entry.file_type().is_dir()).map(|entry| entry.into_path())
        };
        let mut folders: BTreeSet<_> = self.trees.iter().flat_map(|tree| under(tree, is_skipped)).collect();
        folders.extend(self.inputs.iter().flat_map(|input| under(input, is_hidden)));
        // A save may replace a file, and a checkout its folder, so it is the nearest folder above that is watched.
        let above = |path: &PathBuf| path.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned);
        folders.extend(self.inputs.iter().chain(self.trees.iter().filter(|tree| !tree.exists())).filter_map(above));
        self.watched.retain(|folder| folder.is_dir());
        folders.into_iter().for_each(|folder| self.add(folder));
    }

    /// Returns once something has changed, and the changes have stopped.
    pub fn wait(&mut self) -> Result<()> {
        self.include(&Vec::from_iter(self.crates.iter().flat_map(compile::files_read)));
        let runs = self.project.step_runs();
        let is_due = |watch: &mut Self, event: notify::Result<Event>, is_from_build| {
            // A lost event might have been a save.
            event.map_or(true, |event| watch.matters(&event) && !watch.is_written_again(&event, &runs, is_from_build))
        };
        let during_build: Vec<_> = self.events.try_iter().collect();
        let mut has_changed =
            during_build.into_iter().map(|event| is_due(self, event, true)).filter(|due| *due).count() > 0;
        while !has_changed {
            let event = self.events.recv().map_err(cannot_watch)?;
            has_changed = is_due(self, event, false);
        }
        while self.events.recv_timeout(SETTLE).is_ok_and(|event| event.is_ok_and(|event| is_change(&event))) {}
        self.events.try_iter().for_each(drop);
        Ok(())
    }

    /// Whether it only tells of a hook or a bundler that has written the same again, which must not start a build.
    fn is_written_again(&mut self, event: &Event, runs: &[Run], is_from_build: bool) -> bool {
        let mut is_same = |path: &PathBuf| match path.metadata().and_then(|facts| facts.modified()) {
            Ok(time) if runs.iter().any(|run| run.contains(&time)) => {
                let hash = blake3::hash(&std::fs::read(path).unwrap_or_default());
                self.written.insert(path.clone(), hash) == Some(hash)
            }
            Ok(_) => false,
            // It came and went during the build, as a bundler's own copy of its settings does.
            Err(_) => is_from_build,
        };
        !runs.is_empty() && !event.need_rescan() && event.paths.iter().filter(|path| !is_same(path)).count() == 0
    }

    fn add(&mut self, folder: PathBuf) {
        // Watching again is harmless, and catches a folder that was deleted and made anew.
        match self.watcher.watch(&folder, RecursiveMode::NonRecursive) {
            Err(cause) if !self.watched.contains(&folder) => {
                ui::warn(format_args!("changes in {} will be missed: {cause}", ui::path(&folder)));
            }
            _ => {}
        }
        self.watched.insert(folder);
    }

    fn matters(&self, event: &Event) -> bool {
        let counts = |path: &PathBuf| {
            let in_tree = self.trees.iter().any(|tree| path.starts_with(tree));
            let in_input = path.ancestors().any(|above| self.inputs.contains(above));
            // It is an input, or a folder on the way to one.
            let leads_to_input = self.inputs.range(path.clone()..).next().is_some_and(|input| input.starts_with(path));
            leads_to_input
                || (in_input && !is_hidden(path))
                || (in_tree && !is_skipped(path) && (is_source(path) || path.is_dir()))
        };
        event.need_rescan() || (is_change(event) && event.paths.iter().any(counts))
    }
}

fn is_change(event: &Event) -> bool {
    !matches!(
        event.kind,
        EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(notify::event::MetadataKind::AccessTime))
    )
}

fn is_source(path: &Path) -> bool {
    let is_code = path.extension().is_some_and(|ending| SOURCE_ENDINGS.split(' ').any(|known| ending == known));
    is_code || mime_guess::from_path(path).first().is_some_and(|kind| MEDIA_KINDS.contains(&kind.type_().as_str()))
}

/// Hidden files and editors' backups.
fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    (name.starts_with('.') && name != ".cargo") || name.ends_with('~')
}

/// Those, and what tools write: cargo marks its folders with CACHEDIR.TAG.
fn is_skipped(path: &Path) -> bool {
    is_hidden(path)
        || ["node_modules", "dist", "target", "pkg"].iter().any(|name| path.ends_with(name))
        || path.join("CACHEDIR.TAG").exists()
}

fn cannot_watch(cause: impl std::fmt::Display) -> Error {
    Error::build(format!("could not watch for changes: {cause}"))
}

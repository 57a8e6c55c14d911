//! What a project's own tools do around the compiler: ahead of it, to its module, and after it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::bundler::{Made, Supply};
use super::decision::{Project, named_page};
use super::source::{Crate, ModuleSource};
use super::trunk::Staging;
use super::{dioxus, recipes};
use crate::support::error::Result;
use crate::support::steps::{self, Run};
use crate::support::ui;

impl Project {
    fn game(&self) -> Option<&Crate> {
        self.modules.first().and_then(ModuleSource::as_crate)
    }

    pub fn before_compiling(&self, offline: bool) -> Result<()> {
        let (locked, offline) = self.game().map_or((false, offline), |game| (game.locked, game.offline));
        self.bundler.iter().try_for_each(|bundler| bundler.require_node())?;
        self.trunk.iter().try_for_each(|trunk| Staging::prepare(trunk, locked, offline))?;
        self.dioxus.iter().try_for_each(|app| app.prepare())
    }

    /// `crates` are the folders of those that the game's `module` was built from.
    pub fn complete_module(&mut self, module: &mut [u8], crates: &[&Path]) -> Result<()> {
        if self.dioxus.is_some() {
            self.dioxus_assets = dioxus::bundle_assets(module, crates)?;
        }
        Ok(())
    }

    /// Runs the build that makes the page, if there is one, and becomes its site. `out` is where the finished page goes.
    /// Returns the folders of the packages that the page may hold.
    pub fn after_compiling(&mut self, supply: Supply, out: &Path) -> Result<BTreeSet<PathBuf>> {
        let (Some(bundler), Some(game)) = (self.bundler.take(), self.game()) else { return Ok(BTreeSet::new()) };
        let source = self.page.as_ref().map(|page| page.path.as_path());
        let Made { page, site, files, has_module, .. } = match bundler.build(game, supply, source, out) {
            Err(error) if !bundler.is_needed => {
                ui::warn(format_args!("{}, so the page is linked as it stands", error.message));
                return Ok(BTreeSet::new());
            }
            made => made?,
        };
        let modules = if has_module { Vec::new() } else { self.modules.clone() };
        let folders = if site.is_some() { Vec::new() } else { self.folders.clone() };
        let (page, assets) = (Some(named_page(&page)?), self.assets.clone());
        *self = Self { modules, page, folders, built_folder: site, made: files, assets, ..Self::default() };
        Ok(bundler.packages())
    }

    /// When its hooks and its bundler have run.
    pub fn step_runs(&self) -> Vec<Run> {
        let trunks = self.trunk.iter().filter(|trunk| !trunk.settings.hooks.is_empty()).map(|trunk| trunk.folder());
        trunks.chain(self.bundler_folder()).flat_map(|folder| steps::runs(folder, [])).collect()
    }

    /// Where to keep files that the user may commit.
    pub fn own_folder(&self) -> &Path {
        self.game().filter(|game| !game.built_in).map_or(Path::new(""), Crate::folder)
    }

    pub fn bundler_folder(&self) -> Option<&Path> {
        self.bundler.as_ref().map(|bundler| bundler.folder())
    }

    /// What to try first for a game that fails, by the project's own account of how it is built.
    pub fn advice(&self) -> Option<String> {
        let game = self.game()?;
        recipes::advice(game, self.folders.last().unwrap_or(&game.root))
    }
}

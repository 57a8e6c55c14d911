//! Runs a package's build, with the crate's package in place.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::choice::Bundler;
use super::install::{Manager, require_node};
use super::manifest::Manifest;
use super::output::{Made, Watching};
use super::wasm_pack::{PackageRequest, StandIn, Written};
use crate::project::source::Crate;
use crate::support::error::{Error, Result};
use crate::support::{files, steps, ui};

/// Writes the game's package as it is asked for. Gives nothing for a module of which there can be none.
pub type Supply<'a> = &'a dyn Fn(&PackageRequest) -> Result<Option<Written>>;

/// A program of `node_modules/.bin` that is out of the way, since a script would take it before ours.
struct Hidden(PathBuf);

impl Hidden {
    fn new(program: PathBuf) -> Self {
        let _ = std::fs::rename(&program, program.with_added_extension("hidden"));
        Self(program)
    }
}

impl Drop for Hidden {
    fn drop(&mut self) {
        let _ = std::fs::rename(self.0.with_added_extension("hidden"), &self.0);
    }
}

impl Bundler {
    /// Fails as [`Self::build`] would for want of Node.js, so that the user need not wait for the compiler to hear of it.
    pub fn require_node(&self) -> Result<()> {
        require_node(self.folder())
    }

    /// `page` is the source of the page, if that is known, and `out` is where the finished page goes.
    pub fn build(&self, game: &Crate, supply: Supply, page: Option<&Path>, out: &Path) -> Result<Made> {
        let _turn = files::wait_for_turn(self.folder());
        let (manifest, manager) = (&self.manifest, Manager::of(&self.manifest, &self.repository, game.offline));
        let mut written = Vec::new();
        for request in &self.requests {
            written.extend(supply(request)?);
        }
        manager.install(manifest, game.locked)?;
        // A manager may have copied an earlier package, or downloaded one that was published.
        for place in self.game_packages.iter().filter_map(|name| manifest.installed(name)) {
            let is_supplied =
                self.requests.iter().any(|request| files::real_path(&request.folder) == files::real_path(&place));
            if let Some(request) = self.requests.first().filter(|_| !is_supplied) {
                written.extend(supply(&PackageRequest { folder: place, ..request.clone() })?);
            }
        }

        let mut command = match &self.program {
            Some(words) => manager.execute(words, self.folder())?,
            None => manager.command(&["run", "build"], self.folder())?,
        };
        let work = files::work_folder(self.folder(), game.profile.name())?;
        let stand_in = StandIn::install(game, &work, &mut command)?;
        let programs = self
            .folder()
            .ancestors()
            .take_while(|up| up.starts_with(&self.repository))
            .map(|up| up.join("node_modules/.bin"));
        let _hidden: Vec<_> =
            programs.flat_map(|bin| ["wasm-pack", "wasm-pack.cmd"].map(|name| Hidden::new(bin.join(name)))).collect();

        let watching = Watching::begin(self.folder(), &self.repository, page, out)?;
        steps::run(&mut command, "the project's own build")?;
        written.extend(stand_in.written());
        let made = watching.end(&written, &work.join("site"))?;
        match &made.other_module {
            Some(_) if self.compiles && game.features.named.is_empty() => Ok(made),
            Some(module) => {
                let places: BTreeSet<_> = written.iter().filter_map(|own| own.module.parent()).map(ui::path).collect();
                let message = format!("the project's build took {}, and not the module that was just compiled", module);
                Err(Error::build(message).help(format!(
                    "import the game from {}; or build it yourself, then run `stickfight-build pack DIR`",
                    places.first().map_or("the folder that wasm-pack writes", String::as_str)
                )))
            }
            None => Ok(made),
        }
    }

    /// The folders of the packages that the page may hold: those that its sources import, and all that they depend on.
    pub fn packages(&self) -> BTreeSet<PathBuf> {
        let own = self.imported.iter();
        let (mut pending, mut found): (Vec<_>, _) =
            (own.filter_map(|name| self.manifest.installed(name)).collect(), BTreeSet::new());
        while let Some(folder) = pending.pop() {
            if let Some(package) = Manifest::read(&folder).filter(|package| found.insert(package.folder.clone())) {
                pending.extend(package.table("dependencies").keys().filter_map(|name| package.installed(name)));
            }
        }
        found
    }
}

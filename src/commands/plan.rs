//! From a command line to all that one build needs to know.

use std::ffi::OsString;
use std::path::Path;

use clap::Parser;

use crate::engines;
use crate::project::{CargoProject, Profile, Project};
use crate::settings::flags::Cli;
use crate::settings::{Effort, Settings, manifest};
use crate::support::error::{Error, Result};
use crate::support::ui;

/// The command line, with the settings of its Cargo project merged in.
pub struct Invocation {
    pub cli: Cli,
    cargo: Option<CargoProject>,
}

#[derive(Clone)]
pub struct Plan {
    pub settings: Settings,
    pub project: Project,
}

impl Invocation {
    /// The arguments are known to parse.
    pub fn read(arguments: &[OsString]) -> Result<Self> {
        let flags = Cli::parse_from(arguments);
        let cargo = CargoProject::find(&flags, &engines::crates())?;
        let merged =
            cargo.as_ref().and_then(|cargo| Some(manifest::merge(arguments, cargo.settings()?, cargo.manifest())));
        Ok(Self { cli: merged.unwrap_or(Ok(flags))?, cargo })
    }

    pub fn plan(self) -> Result<Plan> {
        let folders = self.cargo.as_ref().map(CargoProject::folders).unwrap_or_default();
        let project = Project::decide(&self.cli, self.cargo, &engines::crates())?;
        let plan = Plan { project, settings: Settings::of(&self.cli, &folders)? };
        // This would otherwise show after a long compile.
        if let Some(path) = plan.input_files().find(|path| !path.exists()) {
            return Err(Error::input(format!("{} does not exist", ui::path(path))));
        }
        Ok(plan)
    }
}

impl Plan {
    pub fn read(arguments: &[OsString]) -> Result<Self> {
        Invocation::read(arguments)?.plan()
    }

    /// The same game, as a page for finding faults.
    pub fn for_debugging(mut self) -> Self {
        self.settings.effort = Effort::Debug;
        self.project.crates_mut().for_each(|own| own.profile = Profile::Debug(Box::new(own.profile.clone())));
        self
    }

    /// The files that the build is known to read, as they were found.
    pub fn input_files(&self) -> impl Iterator<Item = &Path> {
        self.project.input_files().chain(self.settings.input_files())
    }
}

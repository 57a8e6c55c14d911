//! The tool as a project's own build starts it, to make a crate into a package for npm.

use std::ffi::OsString;

use super::plan::Plan;
use crate::project::{Crate, ModuleSource, PackageRequest, StandIn};
use crate::support::error::{Error, Result};
use crate::support::{files, ui};
use crate::{compile, engines};

pub fn run(stand_in: &StandIn, request: &PackageRequest) -> Result<()> {
    let is_game = files::real_path(&request.manifest) == files::real_path(&stand_in.game.manifest);
    let own = request.applied_to(&if is_game { stand_in.game.clone() } else { other_crate(&stand_in.game, request)? });
    let written = engines::write_package(&compile::compile(&ModuleSource::Crate(own.clone()))?, &own, request)?;
    stand_in.note(
        &written.ok_or_else(|| Error::build(format!("{} has no bindings for JS to make a package of", own.name)))?,
    )
}

fn other_crate(game: &Crate, request: &PackageRequest) -> Result<Crate> {
    let mut arguments: Vec<OsString> =
        vec!["".into(), "--no-discover".into(), "--manifest-path".into(), (&request.manifest).into()];
    arguments.extend(
        [(game.locked, "--locked"), (game.offline, "--offline")]
            .into_iter()
            .filter(|(is_on, _)| *is_on)
            .map(|(_, flag)| flag.into()),
    );
    let first = Plan::read(&arguments)?.project.crates_mut().next().cloned();
    first.ok_or_else(|| Error::build(format!("{} is no crate's", ui::path(&request.manifest))))
}

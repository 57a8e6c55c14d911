//! Gets a module: from cargo, or from a file.

mod build_scripts;
mod cargo;
mod compiled;
mod rustflags;

use crate::project::ModuleSource;
use crate::support::cargo::TARGET;
use crate::support::error::Result;
use crate::support::ui;
pub use cargo::files_read;
pub use compiled::{Compiled, Dependency};

pub fn compile(source: &ModuleSource) -> Result<Compiled> {
    match source {
        ModuleSource::Crate(game) => {
            let origin = if game.built_in { " (built in)" } else { "" };
            ui::step("Building", format_args!("{}{origin} for {TARGET}", game.name));
            cargo::build(game)
        }
        ModuleSource::File(path) => {
            ui::step("Reading", ui::path(path));
            let compiled = Compiled { ready_made: Some(path.clone()), ..compiled::read(path)? };
            compiled::validate(&compiled.module, path).map(|()| compiled)
        }
    }
}

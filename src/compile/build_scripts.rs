//! When the project's own build scripts have run, so that the files which they wrote can be told from the user's.

use std::path::Path;
use std::time::SystemTime;

use super::Dependency;
use crate::project::Crate;
use crate::support::steps::{self, Run};

/// Each run that cargo has a record of, in any profile, and each that an earlier build saw: cargo keeps only the last.
pub fn runs(game: &Crate, packages: &[Dependency]) -> Vec<Run> {
    let root = glob::Pattern::escape(&game.build_folder.to_string_lossy());
    let patterns = packages.iter().filter(|package| package.is_local).flat_map(|package| {
        ["*", "*/*"].map(|profile| format!("{root}/{profile}/build/{}-{}", package.name, "?".repeat(16)))
    });
    let folders = patterns.flat_map(|pattern| glob::glob(&pattern).into_iter().flatten().flatten());
    steps::runs(&game.root, folders.filter_map(|folder| last_run(&folder)))
}

/// Cargo writes the first of these files just before it runs a script, and the second just after.
fn last_run(folder: &Path) -> Option<(SystemTime, SystemTime)> {
    let written = |name: &str| folder.join(name).metadata().and_then(|facts| facts.modified()).ok();
    written("invoked.timestamp").zip(written("root-output"))
}

//! When the project's own build scripts have run, so that the files which they wrote can be told from the user's.

use std::collections::BTreeSet;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::SystemTime;

use super::Dependency;
use crate::project::Crate;
use crate::support::files;

/// Each run that cargo has a record of, in any profile, and each that an earlier build saw. A script that writes only
/// what has changed leaves older files behind, and cargo keeps only its last run.
pub fn runs(game: &Crate, packages: &[Dependency]) -> Vec<RangeInclusive<SystemTime>> {
    let name = blake3::hash(game.root.as_os_str().as_encoded_bytes()).to_hex();
    let record = files::cache_folder().join("build-scripts").join(&name[..16]);
    let mut runs: BTreeSet<(SystemTime, SystemTime)> =
        fs::read(&record).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
    let known = runs.len();

    let root = glob::Pattern::escape(&game.build_folder.to_string_lossy());
    for package in packages.iter().filter(|package| package.is_local) {
        let patterns =
            ["*", "*/*"].map(|profile| format!("{root}/{profile}/build/{}-{}", package.name, "?".repeat(16)));
        let folders = patterns.iter().flat_map(|pattern| glob::glob(pattern).into_iter().flatten().flatten());
        runs.extend(folders.filter_map(|folder| last_run(&folder)));
    }
    if runs.len() > known {
        // Without the record, such a file is withheld by name and can be given with --assets.
        let _ = files::publish(&record, serde_json::json!(runs).to_string().as_bytes());
    }
    runs.into_iter().map(|(start, end)| start..=end).collect()
}

/// Cargo writes the first of these files just before it runs a script, and the second just after.
fn last_run(folder: &Path) -> Option<(SystemTime, SystemTime)> {
    let written = |name: &str| folder.join(name).metadata().and_then(|facts| facts.modified()).ok();
    written("invoked.timestamp").zip(written("root-output"))
}

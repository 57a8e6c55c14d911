//! What to do about what a browser showed.

use std::collections::BTreeSet;

use crate::engines;
use crate::site::{Site, missing};

const ITEMS_SHOWN: usize = 10;
pub const OR_WAIVE_MISSING_FILES: &str = "; if the game can do without them, pass `--waive missing-file`";

pub const NO_FILES: &str = "a browser gives std::fs no files: load them through your engine, or with include_bytes!";
/// The message of the error that `std` gives for all that the target lacks.
pub const UNSUPPORTED: &str = "operation not supported on this platform";

/// Each remedy, after the words by which an error calls for it: those of a panic's message, or of its place.
const REMEDIES: [(&[&str], &str); 4] = [
    (
        &["time not implemented on this platform", "std/src/sys/time/", "unsupported/time.rs"],
        "a browser gives std::time no clock: take the time from your engine, or from the web-time crate",
    ),
    (
        &[
            "failed to spawn thread",
            "can't sleep",
            "std/src/thread/mod.rs",
            "std/src/thread/functions.rs",
            "std/src/sys/thread/",
            "unsupported/thread.rs",
        ],
        "in a browser std::thread can neither spawn nor sleep: spread the work over frames",
    ),
    (&[UNSUPPORTED], NO_FILES),
    (&["NotAllowedError"], "a browser allows that only after a click or a key: wait for one, or catch the refusal"),
];

pub fn for_error(text: &str) -> Option<&'static str> {
    let text = text.replace('\\', "/");
    let own = REMEDIES.iter().find(|(signs, _)| signs.iter().any(|sign| text.contains(sign)));
    own.map(|(_, remedy)| *remedy).or_else(|| engines::remedy(&text))
}

/// `site` has the project's files, where the page was built just now.
pub fn for_missing_files(files: &[String], site: Option<&Site>) -> String {
    // One flag for each top folder, or for a file that lies in none.
    let top = |file: &str| file.split_once('/').map_or_else(|| format!("{file}=."), |(top, _)| top.to_owned());
    let by_name = || {
        let flags: BTreeSet<_> = files.iter().map(|file| ("--assets", top(file.trim_start_matches('/')))).collect();
        Some(missing::for_shell(flags.into_iter().take(ITEMS_SHOWN)))
    };
    match site.map_or_else(by_name, |site| missing::find(&site.with_game().folders, files).flags()) {
        Some(flags) => format!("embed them with `{flags}`"),
        None => "the project has no such file to publish: if a step of its own makes them, run that first".to_owned(),
    }
}

pub fn listed(heading: &str, items: &[String]) -> String {
    let more = (items.len() > ITEMS_SHOWN).then(|| format!("and {} more", items.len() - ITEMS_SHOWN));
    items.iter().take(ITEMS_SHOWN).chain(&more).fold(heading.to_owned(), |text, item| text + "\n  " + item)
}

//! Which files may still be on their way when the game starts.

use std::collections::BTreeSet;

use memchr::memmem;

use super::bundle::File;
use super::layer::Layer;
use crate::site::Site;
use crate::web::address;
use crate::web::loads::{Reach, Sink};

/// Less than this arrives too soon to be worth the code that waits for it.
const LEAST: usize = 2_000_000;

/// None, where there is too little of them, or a request that could not wait.
pub fn late_files(site: &Site, files: &[File], layer: &Layer, reach: Reach) -> BTreeSet<String> {
    let has = |sink| layer.sinks.contains(&sink);
    let sheets = Vec::from_iter(files.iter().filter(|file| address::extension(&file.name) == "css"));
    let can_wait = |File { name, .. }: &&File| {
        let kind = address::media_type(name);
        let is_played = kind.starts_with("audio/") || kind.starts_with("video/");
        let is_code = ["css", "script", "html", "svg"].iter().any(|part| kind.contains(part));
        let is_in_sheet =
            |sheet: &&File| memmem::find(&sheet.bytes, address::encode(address::file_name(name)).as_bytes()).is_some();
        // The page's own pictures hold its `load` back, and its sounds do not.
        is_played
            || !(is_code
                || site.references.files.contains_key(name)
                || sheets.iter().any(is_in_sheet)
                || (kind.contains("json") && has(Sink::Import))
                || (kind.contains("font") && [Sink::Font, Sink::Style, Sink::Markup].into_iter().any(has)))
    };
    let late = Vec::from_iter(files.iter().filter(can_wait));
    let is_worth_it = late.iter().map(|file| file.bytes.len()).sum::<usize>() > LEAST;
    let is_answered =
        [Sink::Fetch, Sink::Xhr, Sink::Property].into_iter().any(has) || !site.references.files.is_empty();
    let starts_early = is_worth_it && is_answered && !(has(Sink::Xhr) && reach.scripts.may_block);
    late.iter().filter(|_| starts_early).map(|file| file.name.clone()).collect()
}

//! Holds what a page did against what its site does on a web server.

use std::collections::BTreeSet;

use super::watch::Observed;
use crate::gates::browser::file_at;

pub const NOT_LOADED: &str = " was not loaded";

/// Whether there is anything that the served site could tell apart from the project's own doing.
pub fn is_worth_comparing(page: &Observed) -> bool {
    !page.has_acted || page.has_stopped() || !complaints(page).is_empty() || !unanswered(page).is_empty()
}

/// Whether the site came to rest, so that what it did not say, it would not have.
pub fn runs(served: &Observed) -> bool {
    served.state.is_quiet && !served.has_stopped() && served.fatal_error.is_none()
}

/// What the page did, and the served site did not.
///
/// One fault may be worded in two ways, and an address may be made up afresh. So a page differs only where it has more
/// of either kind than the site has.
pub fn differences(page: &Observed, served: &Observed) -> Vec<String> {
    if !runs(served) {
        return Vec::new();
    }
    let only_in_page = |list: fn(&Observed) -> BTreeSet<String>| {
        let (own, sites) = (list(page), list(served));
        Vec::from_iter(own.difference(&sites).filter(|_| own.len() > sites.len()).cloned())
    };
    let errors = only_in_page(complaints);
    let errors = page.traffic.errors.iter().filter(|error| errors.contains(&gist(error))).cloned();
    let loads = only_in_page(unanswered).into_iter().map(|address| address + NOT_LOADED);
    let blank =
        (served.has_acted && !page.has_acted).then(|| "nothing was drawn, and the document did not change".to_owned());
    errors.chain(loads).chain(blank).collect()
}

fn complaints(seen: &Observed) -> BTreeSet<String> {
    seen.traffic.errors.iter().map(|error| gist(error)).collect()
}

/// An error without its place and its numbers.
fn gist(error: &str) -> String {
    error.split(" (line ").next().unwrap_or_default().replace(|character: char| character.is_ascii_digit(), "")
}

/// The files and the outside addresses that were asked for in vain.
fn unanswered(seen: &Observed) -> BTreeSet<String> {
    let plain = |url: &String| {
        if url.starts_with('/') { file_at(url) } else { url.split('?').next().unwrap_or_default().into() }
    };
    seen.traffic.requests.iter().map(plain).chain(seen.traffic.missing_files.iter().cloned()).collect()
}

//! The files in our payload, as the page's layer finds them.

use icu_normalizer::ComposingNormalizerBorrowed;

use super::scan::HOLE;

/// Their names, sorted, with accents composed as the layer composes them.
#[derive(Default)]
pub struct Embedded(Vec<String>);

impl Embedded {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut names: Vec<_> = names.map(composed).collect();
        names.sort();
        Self(names)
    }

    /// Whether an address, which may be partly computed, can be that of one of the files.
    pub fn may_hold(&self, address: &str) -> bool {
        if self.0.is_empty() || address.starts_with("data:") {
            return false;
        }
        let path = address.split(['?', '#']).next().unwrap_or_default().trim_start_matches("./");
        let path = percent_encoding::percent_decode_str(path.strip_prefix('/').unwrap_or(path)).decode_utf8_lossy();
        let path = composed(&path);
        match path.split_once(HOLE) {
            None => self.0.binary_search(&path).is_ok(),
            Some(("", rest)) => {
                let end = rest.rsplit(HOLE).next().unwrap_or_default();
                self.0.iter().any(|name| name.ends_with(end) || end.strip_prefix('/') == Some(name.as_str()))
            }
            Some((front, _)) => {
                let next = self.0.get(self.0.partition_point(|name| name.as_str() < front));
                next.is_some_and(|name| name.starts_with(front))
            }
        }
    }
}

fn composed(name: &str) -> String {
    ComposingNormalizerBorrowed::new_nfc().normalize(name).into_owned()
}

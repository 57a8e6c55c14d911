//! Finds the pictures whose checksums a site holds. A game may test those, so they keep their bytes.

use std::collections::BTreeSet;

use aho_corasick::AhoCorasick;
use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD, Engine};
use ring::digest;

use super::picture::SIGNATURE;
use crate::link::bundle::Bundle;
use crate::pack::format::is_compressed;

/// So many bytes of a hash are no accident, and a manifest may hold no more.
const TELLING: usize = 6;

/// The ways in which the checksums of a file are written.
fn spellings(file: &[u8]) -> Vec<Vec<u8>> {
    let shas = [&digest::SHA1_FOR_LEGACY_USE_ONLY, &digest::SHA256, &digest::SHA384, &digest::SHA512];
    let shas = shas.map(|kind| digest::digest(kind, file));
    let (md5, blake3, crc) = (md5::compute(file).0, blake3::hash(file), crc32fast::hash(file));
    let (mut texts, mut spellings) = (vec![format!("{crc:08x}"), format!("{crc:08X}")], Vec::new());
    texts.extend((crc > 9_999_999).then(|| crc.to_string()));
    for hash in shas.iter().map(AsRef::as_ref).chain([&md5[..], blake3.as_bytes()]).map(|hash| &hash[..TELLING]) {
        let hex = String::from_iter(hash.iter().map(|byte| format!("{byte:02x}")));
        texts.extend([
            hex.to_uppercase(),
            hex,
            BASE64_STANDARD_NO_PAD.encode(hash),
            BASE64_URL_SAFE_NO_PAD.encode(hash),
        ]);
        spellings.push(hash.to_vec());
    }
    spellings.extend(texts.into_iter().map(String::into_bytes));
    spellings
}

/// Their names. `page` is the markup that the bundle is for.
pub fn pictures_with_checksums<'a>(bundle: &'a Bundle, page: &str) -> BTreeSet<&'a str> {
    let (mut names, mut patterns) = (Vec::new(), Vec::new());
    for file in bundle.files.iter().filter(|file| file.bytes.starts_with(SIGNATURE)) {
        // A bundler puts a hash in a file's name only to tell its versions apart.
        let is_in_name = |spelling: &Vec<u8>| memchr::memmem::find(file.name.as_bytes(), spelling).is_some();
        patterns.extend(spellings(&file.bytes).into_iter().filter(|spelling| !is_in_name(spelling)));
        names.resize(patterns.len(), file.name.as_str());
    }
    let Some(finder) = AhoCorasick::new(&patterns).ok().filter(|_| !patterns.is_empty()) else {
        return names.into_iter().collect();
    };
    let files = bundle.files.iter().filter(|file| !is_compressed(&file.bytes)).map(|file| &file.bytes[..]);
    let places = files.chain([&bundle.module, bundle.script.as_bytes(), page.as_bytes()]);
    places.flat_map(|place| finder.find_overlapping_iter(place)).map(|found| names[found.pattern()]).collect()
}

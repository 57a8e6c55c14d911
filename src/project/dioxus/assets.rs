//! The files that `asset!()` names. The macro leaves a record of each in the module: where it lies, and its address.
//!
//! In 0.6 the address is worked out already, and the records are in a section of their own. In 0.7 they are among the
//! data, and `dx` writes the address in the place of a placeholder. A record has either of two forms: two strings of 256
//! bytes that are each followed by their length, or CBOR.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use memchr::memmem;

use crate::support::error::{Error, Result};
use crate::support::{files, ui};
use crate::web::address;

const PLACEHOLDER: &[u8] = b"This should be replaced by dx";
const FIXED: usize = 256;

#[derive(Clone)]
pub struct BundledAsset {
    pub source: PathBuf,
    /// Its path under `assets/`.
    pub name: String,
    /// Whether it asks for a tag in the page's head.
    pub is_in_head: bool,
}

/// Gives each record in `module` its address, and takes the builder's own paths out. `crates` are the folders of those
/// that the module was built from.
pub fn bundle_assets(module: &mut [u8], crates: &[&Path]) -> Result<Vec<BundledAsset>> {
    let folders: Vec<_> = crates.iter().map(|folder| files::real_path(folder).to_string_lossy().into_owned()).collect();
    let finder = aho_corasick::AhoCorasick::new(&folders).map_err(|cause| Error::build(cause.to_string()))?;
    let mut records: Vec<_> = finder.find_iter(&*module).filter_map(|hit| record_at(module, hit.start())).collect();
    records.sort_by_key(|(source, ..)| module[source.clone()].to_vec());

    let mut assets: BTreeMap<Vec<u8>, BundledAsset> = BTreeMap::new();
    for (source, address, options) in records {
        let path = PathBuf::from(&*String::from_utf8_lossy(&module[source.clone()]));
        let is_named_by_macro = !module[address.clone()].starts_with(PLACEHOLDER);
        let name = if is_named_by_macro {
            String::from_utf8_lossy(&module[address.clone()]).into_owned()
        } else {
            free_name(&path, &assets)
        };
        let key = if is_named_by_macro { module[address.clone()].to_vec() } else { module[source.clone()].to_vec() };
        let asset = assets.entry(key).or_insert(BundledAsset { source: path, name, is_in_head: false });
        let holds = |text: &[u8]| memmem::find(&module[options.clone()], text).is_some();
        asset.is_in_head |= holds(b"static_head\x01");
        if holds(b"\x63tag\x03") {
            return Err(Error::build(format!(
                "{} is a CSS module, whose classes only dx can rename",
                ui::path(&asset.source)
            ))
            .help("run `dx bundle`, then `stickfight-build pack` on the `public` folder that it writes"));
        }
        // Slashes ahead of an address are dropped, so the record keeps its length.
        let padded = format!("{:/>width$}", "", width = address.len().saturating_sub(asset.name.len())) + &asset.name;
        module[address.clone()].copy_from_slice(&padded.as_bytes()[..address.len()]);
    }
    // The longest first, since a folder's path begins those of its files.
    let mut sources: Vec<_> = assets.values().map(|asset| asset.source.to_string_lossy().into_owned()).collect();
    sources.sort_by_key(|source| std::cmp::Reverse(source.len()));
    for source in sources {
        for at in Vec::from_iter(memmem::find_iter(module, &source)) {
            module[at..at + source.len()].fill(b'/');
        }
    }
    Ok(assets.into_values().collect())
}

/// The places of the source, the address and, in CBOR, the options.
fn record_at(module: &[u8], at: usize) -> Option<(Range<usize>, Range<usize>, Range<usize>)> {
    let fixed = |at: usize| {
        let length = u32::from_le_bytes(*module.get(at + FIXED..)?.first_chunk()?) as usize;
        let end = module[at..at + FIXED].iter().position(|byte| *byte == 0).unwrap_or(FIXED);
        (length > 0 && length == end).then_some(at..at + length)
    };
    let in_cbor = || {
        const KEY: &[u8] = b"\x6cbundled_path\x58";
        let end = at + memmem::find(module.get(at..at + FIXED + KEY.len())?, KEY)?;
        let start = end + KEY.len() + 1;
        let address = start..start + usize::from(*module.get(start - 1)?);
        let options = address.end..module.len().min(address.end + 100);
        module.get(address.clone())?.starts_with(PLACEHOLDER).then_some((at..end, address, options))
    };
    let record =
        fixed(at).zip(fixed(at + FIXED + 4)).map(|(source, address)| (source, address, 0..0)).or_else(in_cbor)?;
    let is_path = |range: &Range<usize>| {
        str::from_utf8(&module[range.clone()])
            .is_ok_and(|path| Path::new(path).is_absolute() && Path::new(path).exists())
    };
    (is_path(&record.0) && !is_path(&record.1)).then_some(record)
}

/// The hashes of `dx` keep two files of one name apart. A number does that here.
fn free_name(source: &Path, taken: &BTreeMap<Vec<u8>, BundledAsset>) -> String {
    let name = source.file_name().unwrap_or_default().to_string_lossy();
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let ending = if ["scss", "sass"].contains(&&*address::extension(&name)) { ".css" } else { ending };
    let mut names = [String::new()]
        .into_iter()
        .chain((2..).map(|number| format!("-{number}")))
        .map(|number| format!("{stem}{number}{ending}"));
    names.find(|name| taken.values().all(|asset| asset.name != *name)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fixed(text: &[u8]) -> Vec<u8> {
        [text, &vec![0; FIXED - text.len()], &(text.len() as u32).to_le_bytes()].concat()
    }

    #[test]
    fn each_form_of_record_gets_its_address_and_loses_the_builders_path() {
        let folder = tempfile::tempdir().unwrap();
        let root = files::real_path(folder.path());
        let [old, one, two] = ["old.png", "a/look.css", "b/look.scss"].map(|name| {
            files::publish(&root.join(name), b"").unwrap();
            root.join(name).to_string_lossy().into_owned().into_bytes()
        });
        let cbor =
            [&two[..], b"\x6cbundled_path\x58", &[PLACEHOLDER.len() as u8], PLACEHOLDER, b"static_head\x01"].concat();
        let mut module =
            [fixed(&old), fixed(b"old-1f.png"), fixed(&one), fixed(PLACEHOLDER), cbor, vec![0; 300]].concat();

        let assets = bundle_assets(&mut module, &[&root]).unwrap();
        let found: Vec<_> = assets.iter().map(|asset| (asset.name.as_str(), asset.is_in_head)).collect();
        assert_eq!(found, [("look.css", false), ("look-2.css", true), ("old-1f.png", false)]);
        let text = String::from_utf8_lossy(&module);
        assert!(text.contains("//look.css") && text.contains("//look-2.cssstatic_head"));
        assert!(!text.contains(&*root.to_string_lossy()) && !text.contains("replaced"));
    }
}

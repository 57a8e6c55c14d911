//! What would make a page smaller without a change to its code. The tool itself loses nothing, so these are the user's to do.

use aho_corasick::AhoCorasick;

use super::culprits::Culprit;
use super::parts::{ASSETS, CODE, Part};
use crate::link::bundle::{Bundle, is_own};
use crate::pack::{MOST_MODELLED, Sound};
use crate::settings::{Encoding, Method};
use crate::site::Site;
use crate::web::address;

/// ASCII, and what a font needs beside it.
const GLYPHS_KEPT: usize = 120;
/// What Vorbis at quality 3 takes of a page: for a file, and for a hundred samples.
const OGG_BYTES: (usize, usize) = (5_000, 20);

/// How a page was made.
pub struct Making<'a> {
    pub site: &'a Site,
    pub bundle: &'a Bundle,
    pub method: Method,
    /// The one that the user named.
    pub asked: Option<Method>,
    pub encoding: Encoding,
    pub opt_level: Option<&'a str>,
    /// Whether it is the zip that counts.
    pub is_zipped: bool,
}

/// A file, with the bytes that it takes of the page.
type Held<'a> = (&'a str, &'a [u8], usize);

pub fn find(page: &Part, making: &Making) -> Vec<Culprit> {
    let Making { site, bundle, method, asked, encoding, opt_level, is_zipped } = *making;
    let part = |name: &str| page.parts.iter().find(|part| part.name == name);
    let cost = |name: &str| part(ASSETS)?.parts.iter().find(|own| own.name == name).map(|own| own.bytes);
    let packed = bundle.files.iter().map(|file| (&file.name, &file.bytes));
    let all = packed.chain(site.inlined().map(|(name, file)| (name, &file.bytes)));
    let files: Vec<Held> = all.filter_map(|(name, bytes)| Some((&**name, &bytes[..], cost(name)?))).collect();

    let mut savings = Vec::from_iter(files.iter().filter_map(font));
    let as_ogg = |&(name, bytes, cost): &Held| {
        Some((name.to_owned(), cost.checked_sub(OGG_BYTES.0 + Sound::read(bytes)?.samples() * OGG_BYTES.1 / 100)?))
    };
    savings.extend(together("as Ogg", files.iter().filter_map(as_ogg), |name| {
        format!("`oggenc -q 3 {name}` codes it with a little loss; then load the .ogg")
    }));
    savings.extend(together("left out", unnamed(&files, making), |name| {
        format!("nothing names it; if the game does not load it, pass `--exclude {name}`")
    }));

    let bytes = |name: &str| part(name).map_or(0, |part| part.bytes);
    let program = bytes(CODE) + bytes("data") + bytes("declarations") + bytes("glue");
    let mut add = |is_open: bool, name: &str, bytes: usize, remedy: &str| {
        savings.extend(is_open.then(|| Culprit { name: name.to_owned(), bytes, remedy: remedy.to_owned() }));
    };
    let by_model = if method == Method::Lzma { program / 6 + 3_000 } else { (program / 4).saturating_sub(3_000) };
    let could_model = !asked.is_some_and(Method::is_modelled) && bundle.module.len() < MOST_MODELLED;
    add(could_model, "a stronger packer", by_model, "pass `--pack max`; the game then takes longer to start");
    let is_plain = encoding == Encoding::Base64 && !is_zipped;
    let dense = "pass `--dense`; it gains little where the host compresses the page";
    add(is_plain, "a denser text", ((program + bytes(ASSETS)) * 13 / 100).saturating_sub(400), dense);
    let level =
        "set `opt-level = \"z\"` and `inherits = \"release\"` under [profile.stickfight]; the game may run slower";
    add(opt_level.is_some_and(|own| ["2", "3"].contains(&own)), "code compiled for size", bytes(CODE) / 10, level);
    savings
}

fn quoted(name: &str) -> String {
    shlex::try_quote(name).map_or_else(|_| name.to_owned(), String::from)
}

fn font(&(name, bytes, cost): &Held) -> Option<Culprit> {
    let number = |at: usize, width: usize| {
        Some(bytes.get(at..at.checked_add(width)?)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    let glyphs = match bytes.get(..4)? {
        b"\0\x01\0\0" | b"OTTO" | b"true" => {
            let mut tables = (0..number(4, 2)?).map(|table| 12 + 16 * table);
            let profile = tables.find(|at| bytes.get(*at..at + 4) == Some(&b"maxp"[..]))?;
            number(number(profile + 8, 4)?.checked_add(4)?, 2)?
        }
        // Their tables are compressed, to about this much a glyph.
        b"wOFF" | b"wOF2" => bytes.len() / 120,
        _ => return None,
    };
    let remedy = format!("`pyftsubset {} --unicodes=20-7e`, of fonttools, keeps only ASCII", quoted(name));
    let saved = cost as u64 * glyphs.checked_sub(GLYPHS_KEPT)? as u64 / glyphs as u64;
    Some(Culprit { name: format!("a subset of {name}"), bytes: saved as usize, remedy })
}

/// One piece of advice for several files, with the command for the one that saves the most.
fn together(
    what: &str,
    files: impl Iterator<Item = (String, usize)>,
    remedy: impl Fn(&str) -> String,
) -> Option<Culprit> {
    let files: Vec<_> = files.collect();
    let (first, _) = files.iter().max_by_key(|(_, bytes)| *bytes)?;
    let others = if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
    let bytes = files.iter().map(|(_, bytes)| bytes).sum();
    Some(Culprit { name: format!("{first}{others} {what}"), bytes, remedy: remedy(&quoted(first)) })
}

/// Those that are only declared, and whose names, less any number and ending, are nowhere in the game.
fn unnamed<'a>(files: &'a [Held], Making { site, bundle, .. }: &Making) -> impl Iterator<Item = (String, usize)> + 'a {
    let stem = |name: &'a str| {
        let stem = address::file_name(name).split('.').next().unwrap_or_default();
        stem.trim_end_matches(|last: char| !last.is_alphabetic())
    };
    let finder = AhoCorasick::builder().ascii_case_insensitive(true).build(files.iter().map(|(name, ..)| stem(name)));
    let texts = bundle.files.iter().filter(|file| is_own(file) || str::from_utf8(&file.bytes).is_ok());
    let places =
        texts.map(|file| &file.bytes[..]).chain([&bundle.module, bundle.script.as_bytes(), site.page.html.as_bytes()]);
    let mut is_named = vec![finder.is_err(); files.len()];
    for (finder, place) in places.filter_map(|place| Some((finder.as_ref().ok()?, place))) {
        finder.find_overlapping_iter(place).for_each(|found| is_named[found.pattern()] = true);
    }
    for (is_named, (name, ..)) in is_named.iter_mut().zip(files) {
        let published = site.assets.inventory.files.iter().find(|own| own.name == *name);
        *is_named |=
            site.references.files.contains_key(*name) || published.is_some_and(|own| own.reason.starts_with("named"));
    }
    files.iter().zip(is_named).filter(|(_, is_named)| !is_named).map(|((name, _, cost), _)| (name.to_string(), *cost))
}

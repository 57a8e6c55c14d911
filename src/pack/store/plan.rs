//! Decides which files go into the store, and in what order.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use super::block::{Block, Entry, form};
use super::coding::{self, Coded, Item};
use super::picture::SIGNATURE;
use super::{CATALOGUE, DECODER, DECODER_NAME};
use crate::link::bundle::{Bundle, File, is_own};
use crate::pack::format::is_compressed;
use crate::pack::zlib;
use crate::support::{cache, ui};

/// A larger file is coded alone.
const MOST_TO_SHARE: usize = 64_000;
/// The files that are coded together come to this much. Those that the game may have to wait for come to less.
const FULL_GROUP: usize = 1_000_000;
const FULL_LATE_GROUP: usize = 128_000;
/// A shorter file costs less a second time than its entry in the catalogue.
const SHORTEST_TO_SHARE: usize = 100;

#[derive(Clone, Copy)]
pub struct Policy<'a> {
    /// Whether to code files at all.
    pub codes: bool,
    /// So many bytes of the files that are neither pictures nor sounds stay with the module. `None` is for all.
    pub room: Option<usize>,
    /// The pictures that keep their bytes.
    pub exact: &'a BTreeSet<&'a str>,
    /// The files that may arrive after the game has started.
    pub late: &'a BTreeSet<String>,
}

/// A bundle as a payload holds it.
pub struct Plan<'a> {
    /// With the files that are not in the store, and what is needed to open that.
    pub head: Cow<'a, Bundle>,
    pub blocks: Vec<Cow<'a, [u8]>>,
    /// How many of the blocks' last bytes the game starts without.
    pub late_bytes: usize,
    /// About how much the coded blocks, and the files that they stand for, would take in a payload.
    pub coded: (usize, usize),
    /// The same for all the blocks.
    pub estimate: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Picture,
    Sound,
    Compressible,
    Other,
}

fn kind(File { name, bytes }: &File) -> Kind {
    match bytes {
        _ if bytes.starts_with(SIGNATURE) => Kind::Picture,
        _ if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(&b"WAVE"[..]) => Kind::Sound,
        // The request check unpacks only the modules that are named so.
        _ if is_compressed(bytes) || (bytes.starts_with(b"\0asm") && !name.ends_with(".wasm")) => Kind::Other,
        _ => Kind::Compressible,
    }
}

impl<'a> Plan<'a> {
    pub fn without_store(bundle: &'a Bundle) -> Self {
        Self { head: Cow::Borrowed(bundle), blocks: Vec::new(), late_bytes: 0, coded: (0, 0), estimate: 0 }
    }

    pub fn of(bundle: &'a Bundle, policy: Policy) -> Self {
        let mut alike = BTreeMap::<_, Vec<&File>>::new();
        for file in bundle.files.iter().filter(|file| !is_own(file)) {
            let apart = (file.bytes.len() < SHORTEST_TO_SHARE).then_some(&file.name);
            alike.entry((file.bytes.len(), &file.bytes, apart)).or_default().push(file);
        }
        // The smallest come first: a title screen is most likely to need those.
        let (mut items, mut room) = (Vec::new(), policy.room.unwrap_or(usize::MAX));
        for files in alike.values() {
            let (names, bytes) = (Vec::from_iter(files.iter().map(|file| file.name.clone())), &files[0].bytes[..]);
            let kind = files.iter().map(|file| kind(file)).max().unwrap_or(Kind::Other);
            let is_late = names.iter().all(|name| policy.late.contains(name));
            if kind == Kind::Compressible && names.len() == 1 && bytes.len() <= room {
                room -= bytes.len();
            } else {
                let is_exact = names.iter().any(|name| policy.exact.contains(name.as_str()));
                items.push((is_late, kind, Item { names, bytes, is_exact }));
            }
        }

        let coded = if policy.codes { code_all(&groups(&items)) } else { Vec::new() };
        let is_coded: BTreeSet<_> = coded.iter().flat_map(|(block, _)| names(block)).cloned().collect();
        let (done, mut rest): (Vec<_>, Vec<_>) = items.iter().partition(|(.., item)| is_coded.contains(&item.names[0]));
        let estimates = (
            coded.iter().map(|(_, bytes)| zlib::quick_length(bytes)).sum(),
            done.iter().map(|(.., item)| zlib::quick_length(item.bytes)).sum(),
        );
        rest.retain(|(.., item)| policy.room.is_some() || item.names.len() > 1);
        let estimate = estimates.0 + rest.iter().map(|(.., item)| item.bytes.len()).sum::<usize>();
        let plain = rest.iter().map(|(.., item)| {
            let length = item.bytes.len();
            (Block(length, 0, vec![Entry(form::AS_IT_IS, length, length, item.names.clone())]), item.bytes.into())
        });
        let mut blocks: Vec<(Block, Cow<[u8]>)> =
            coded.into_iter().map(|(block, bytes)| (block, bytes.into())).chain(plain).collect();
        if blocks.is_empty() {
            return Self::without_store(bundle);
        }
        let is_late = |block: &Block| names(block).all(|name| policy.late.contains(name));
        blocks.sort_by_cached_key(|(block, _)| (is_late(block), block.0 / block.2.len()));

        let stored: BTreeSet<_> = blocks.iter().flat_map(|(block, _)| names(block)).collect();
        let mut files: Vec<_> = bundle.files.iter().filter(|file| !stored.contains(&file.name)).cloned().collect();
        let early = blocks.partition_point(|(block, _)| !is_late(block));
        let (catalogue, blocks): (Vec<_>, Vec<_>) = blocks.into_iter().unzip();
        let own = |name: &str, bytes: &[u8]| File { name: name.to_owned(), bytes: bytes.to_vec() };
        files.push(own(CATALOGUE, serde_json::json!((early, catalogue)).to_string().as_bytes()));
        files.extend((!is_coded.is_empty()).then(|| own(DECODER_NAME, DECODER)));
        let head = Bundle { script: bundle.script.clone(), module: bundle.module.clone(), files };
        let late_bytes = blocks[early..].iter().map(|bytes| bytes.len()).sum();
        Self { head: Cow::Owned(head), blocks, late_bytes, coded: estimates, estimate }
    }
}

fn names(block: &Block) -> impl Iterator<Item = &String> {
    block.2.iter().flat_map(|entry| &entry.3)
}

fn groups<'a>(items: &'a [(bool, Kind, Item)]) -> Vec<Vec<&'a Item<'a>>> {
    let mut items: Vec<_> = items.iter().filter(|(_, kind, _)| *kind != Kind::Other).collect();
    // Files of like names are alike. Those that the game waits for stay in the order of their sizes, roughly.
    items.sort_by_key(|(is_late, kind, item)| {
        (is_late, kind, is_late.then(|| (item.bytes.len() | 1).ilog(8)), &item.names)
    });
    let (alone, shared): (Vec<_>, Vec<_>) = items.into_iter().partition(|(.., item)| item.bytes.len() > MOST_TO_SHARE);
    let mut groups = Vec::from_iter(alone.iter().map(|(.., item)| vec![item]));
    for alike in shared.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1)) {
        let mut total = usize::MAX;
        for (is_late, _, item) in alike {
            if total > if *is_late { FULL_LATE_GROUP } else { FULL_GROUP } {
                total = 0;
                groups.push(Vec::new());
            }
            total += item.bytes.len();
            groups.last_mut().expect("one was just begun").push(item);
        }
    }
    groups
}

/// On every core, and in the order of the groups.
fn code_all(groups: &[Vec<&Item>]) -> Vec<Coded> {
    let bytes: usize = groups.iter().flatten().map(|item| item.bytes.len()).sum();
    if bytes > FULL_GROUP {
        ui::step("Coding", format_args!("{} of files, without loss", ui::bytes(bytes)));
    }
    let mut results = vec![Vec::new(); groups.len()];
    let jobs = Mutex::new(groups.iter().zip(&mut results));
    let next = || jobs.lock().expect("no holder panics").next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from).min(groups.len()) {
            scope.spawn(|| std::iter::from_fn(next).for_each(|(group, result)| *result = remembered(group)));
        }
    });
    results.concat()
}

fn remembered(group: &[&Item]) -> Vec<Coded> {
    let settings = format!("{:?}", Vec::from_iter(group.iter().map(|item| (&item.names, item.is_exact))));
    let inputs = Vec::from_iter(group.iter().map(|item| item.bytes).chain([settings.as_bytes()]));
    let value = cache::remember("files", &inputs, || {
        let (blocks, bytes): (Vec<_>, Vec<_>) = coding::code(group).into_iter().unzip();
        Ok(cache::join(&[serde_json::json!(blocks).to_string().as_bytes(), &bytes.concat()]))
    });
    let value = value.expect("coding cannot fail");
    let [blocks, mut bytes] = cache::split(&value);
    let blocks: Vec<Block> = serde_json::from_slice(blocks).expect("it was written above");
    let with_bytes = |block: Block| {
        let own = bytes.split_off(..block.0).expect("it was written above").to_vec();
        (block, own)
    };
    blocks.into_iter().map(with_bytes).collect()
}

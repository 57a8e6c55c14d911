//! Files come back from their forms, natively and through the decoder that pages carry.

use std::collections::BTreeSet;

use png::{BitDepth, ColorType};
use wasmi::{Engine, Linker, Module};

use super::*;
use crate::link::bundle::Bundle;

/// Patches of `colours` colours, under some noise.
fn png(random: &mut fastrand::Rng, kind: (ColorType, BitDepth), colours: usize) -> Vec<u8> {
    let (width, height) = (random.u32(1..90), random.u32(1..70));
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(kind.0);
    encoder.set_depth(kind.1);
    encoder.set_compression(png::Compression::NoCompression);
    encoder.add_text_chunk("Author".into(), "Seal".into()).unwrap();
    if kind.0 == ColorType::Indexed {
        encoder.set_palette(vec![7; 3 << kind.1 as usize]);
    }
    let bits = kind.0.samples() * kind.1 as usize;
    let palette = Vec::from_iter((0..colours).map(|_| random.u64(..).to_le_bytes()));
    let mut rows = Vec::new();
    for y in 0..height as usize {
        let pixels = (0..width as usize).flat_map(|x| palette[(x / 3 + y * 30) % colours][..bits.div_ceil(8)].to_vec());
        rows.extend(pixels.take((width as usize * bits).div_ceil(8)));
    }
    encoder.write_header().unwrap().write_image_data(&rows).unwrap();
    file
}

fn wav(random: &mut fastrand::Rng, channels: usize, sample_bytes: usize, frames: usize) -> Vec<u8> {
    let mut data = Vec::new();
    for time in (0..frames * channels).map(|sample| (sample / channels) as f64) {
        let level = 0.4 * (time * 0.0713).sin() + 0.3 * (time * 0.3119).sin() + random.f64() * 0.0002;
        data.extend(&((level * 2e9) as i32).to_le_bytes()[4 - sample_bytes..]);
    }
    let format =
        [1, channels, 8_000, 0, 0, 0, channels * sample_bytes, sample_bytes * 8].map(|own| (own as u16).to_le_bytes());
    let length = (data.len() as u32).to_le_bytes();
    [b"RIFF\0\0\0\0WAVEodd \x01\0\0\0!\0fmt \x10\0\0\0", format.as_flattened(), b"data", &length, &data, b"LIST"]
        .concat()
}

fn samples() -> Vec<Vec<u8>> {
    use {BitDepth::*, ColorType::*};
    let random = &mut fastrand::Rng::with_seed(1);
    let kinds =
        [(Rgba, Eight), (Rgb, Eight), (Rgba, Sixteen), (GrayscaleAlpha, Sixteen), (Grayscale, One), (Indexed, Four)];
    let mut files = Vec::new();
    for (kind, colours) in kinds.into_iter().flat_map(|kind| [1, 5, 256, 700].map(|colours| (kind, colours))) {
        files.push(png(random, kind, colours));
    }
    let sounds = [(1, 1, 5_000), (2, 2, 9_000), (1, 3, 4_096), (2, 3, 6_000), (2, 2, 1), (1, 2, 0), (3, 2, 900)];
    for (channels, bytes, frames) in sounds {
        files.push(wav(random, channels, bytes, frames));
    }
    // A saw whose level drifts.
    let saw = (0..36_000_i32).flat_map(|at| ((at % 97 * (at % 97) + 3 * at) as i16).to_le_bytes());
    let mut generated = wav(random, 1, 2, 36_001);
    generated.splice(54..54 + 72_000, saw);
    files.push(generated);
    files
}

/// As the page's loader calls it.
fn in_page(form: u8, input: &[u8], length: usize) -> Vec<u8> {
    let (engine, lengths) = (Engine::default(), (input.len() as u32, length as u32));
    let (module, mut store) = (Module::new(&engine, DECODER).unwrap(), wasmi::Store::new(&engine, ()));
    let instance = Linker::new(&engine).instantiate_and_start(&mut store, &module).unwrap();
    let memory = instance.get_memory(&store, "memory").unwrap();
    let reserve = instance.get_typed_func::<u32, u32>(&store, "reserve").unwrap();
    let start = reserve.call(&mut store, lengths.0 + lengths.1).unwrap() as usize;
    memory.write(&mut store, start, input).unwrap();
    let restore = instance.get_typed_func::<(u32, u32, u32), ()>(&store, "restore").unwrap();
    restore.call(&mut store, (form.into(), lengths.0, lengths.1)).unwrap();
    memory.data(&store)[start + input.len()..][..length].to_vec()
}

fn bundle(files: Vec<Vec<u8>>) -> Bundle {
    let files = files.into_iter().enumerate().map(|(number, bytes)| File { name: format!("{number:02}"), bytes });
    Bundle { files: files.collect(), ..Bundle::default() }
}

fn stored(bundle: &Bundle, exact: &BTreeSet<&str>) -> Store {
    let plan = Plan::of(bundle, Policy { codes: true, room: Some(0), exact, late: &BTreeSet::new() });
    Store::read(&mut plan.head.files.clone(), plan.blocks.concat()).unwrap()
}

fn forms(store: &Store) -> Vec<u8> {
    let mut entries = Vec::from_iter(store.blocks.iter().flat_map(|block| &block.2));
    entries.sort_by_key(|entry| &entry.3);
    entries.iter().map(|entry| entry.0).collect()
}

#[test]
fn every_kind_of_picture_and_sound_comes_back_and_the_pages_decoder_agrees() {
    let bundle = bundle(samples());
    let store = stored(&bundle, &BTreeSet::new());
    let original = |name: &str| Some(&bundle.files[name.parse::<usize>().unwrap()].bytes[..]);
    assert_eq!(store.count_intact(original), Some(bundle.files.len()));
    assert_eq!(store.count_intact(|_| original("00")), None);
    let count = |form| forms(&store).iter().filter(|own| **own == form).count();
    assert!(
        count(form::PICTURE) >= 16 && count(form::SOUND) >= 2 && count(form::DIFFERENCES) > 0,
        "{:?}",
        forms(&store)
    );

    for (block, place) in store.blocks() {
        let (bytes, mut all) = (&store.bytes[place], Vec::<u8>::new());
        block.open(bytes, |entry, stored, _| {
            all.extend(stored);
            assert!(
                entry.0 == 0 || in_page(entry.0, stored, entry.2) == *entry.restore(stored)?,
                "run scripts/build-decoder"
            );
            Some(())
        });
        assert!(block.1 == 0 || in_page(0, bytes, block.1) == all);
    }
}

#[test]
fn any_samples_come_back_from_prediction() {
    let random = &mut fastrand::Rng::with_seed(2);
    for round in 0..36 {
        let frames = random.usize(..5_000);
        let mut file = wav(random, 1 + round % 2, 1 + round % 3, frames);
        let mask = [0, 0xff, 0xf0, 0x80][round / 9];
        file[54..].fill_with(|| random.u8(..) & mask);
        file.truncate(file.len() - round % 5);
        let sound = Sound::read(&file).unwrap();
        let steps = sound.differences().map(|bytes| (form::DIFFERENCES, bytes));
        for (form, bytes) in [(form::SOUND, sound.form().unwrap())].into_iter().chain(steps) {
            assert!(*Entry(form, 0, file.len(), Vec::new()).restore(&bytes).unwrap() == file, "round {round}");
        }
    }
}

#[test]
fn a_picture_that_is_damaged_exact_or_checked_keeps_its_bytes_and_twins_are_stored_once() {
    let good = |seed| png(&mut fastrand::Rng::with_seed(seed), (ColorType::Rgba, BitDepth::Eight), 700);
    let (mut flipped, mut cut) = (good(3), good(4));
    flipped[200] ^= 1;
    cut.truncate(cut.len() - 5);
    let manifest = format!("{{ \"md5\": \"{:x}\" }}", md5::compute(good(6))).into_bytes();
    let bundle = bundle(vec![flipped, cut, good(5), good(6), manifest, good(7), good(7)]);
    let mut exact = pictures_with_checksums(&bundle, "");
    assert_eq!(exact, BTreeSet::from(["03"]));
    exact.insert("02");
    assert_eq!(forms(&stored(&bundle, &exact)), [0, 0, 0, 0, 0, form::PICTURE]);
}

#[test]
fn a_damaged_form_never_panics() {
    let random = &mut fastrand::Rng::with_seed(8);
    let (store, mut refused) = (stored(&bundle(samples()), &BTreeSet::new()), 0);
    for (block, place) in store.blocks() {
        block.open(&store.bytes[place], |entry, stored, _| {
            for _ in 0..20 {
                let mut form = stored.to_vec();
                form[random.usize(..stored.len().min(40))] = random.u8(..);
                refused += usize::from(entry.restore(&form).is_none());
            }
            Some(())
        });
    }
    assert!(refused > 100, "{refused}");
}

/// The page is kept as it was first written. If this fails, the format has changed: give it a new version.
#[test]
fn a_store_of_version_3_still_gives_its_files() {
    let page = include_str!("../../../tests/fixtures/payloads/deflate-3.html");
    let store = crate::pack::open(&mut crate::pack::parse(page).unwrap()).unwrap().unwrap().store;
    assert_eq!(BTreeSet::from_iter(forms(&store)), BTreeSet::from([form::PICTURE, form::SOUND, form::DIFFERENCES]));
    let mut files = blake3::Hasher::new();
    for (block, place) in store.blocks() {
        block.open(&store.bytes[place], |entry, stored, _| entry.restore(stored).map(|file| _ = files.update(&file)));
    }
    assert_eq!(&files.finalize().to_hex()[..16], "f32d1645ce753ac5");
}

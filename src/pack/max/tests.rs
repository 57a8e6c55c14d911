//! The coder gives back what it was given, natively and through the wasm decoder.

use std::sync::LazyLock;

use wasmi::{Caller, Engine, Linker, Module, Store};

use super::Strength::{First, Full, Light};
use super::facts::Part;
use super::*;

static DECODER: LazyLock<Vec<u8>> = LazyLock::new(|| decoder(Full, None).unwrap());

/// Empty, tiny, random, repetitive and malformed inputs, each with the parts that it is to be read as.
fn inputs(seed: u64) -> Vec<(Vec<u8>, Parts)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut noise = |length| Vec::from_iter(std::iter::repeat_with(|| random.u8(..)).take(length));
    let mut mangled = DECODER.clone();
    noise(40).chunks(2).for_each(|pair| mangled[pair[0] as usize * 7] = pair[1]);
    let samples = [
        vec![],
        noise(1),
        noise(2),
        noise(300),
        noise(3).repeat(200),
        vec![0; 500],
        // As code, this is one endless length.
        vec![0xff; 500],
        [vec![0; 300], vec![0xff; 3], vec![0; 100]].concat(),
        b"let word = (a, b) => a.word + b.word;".repeat(8),
        mangled[..900].to_vec(),
    ];
    let with_range = |bytes: Vec<u8>| {
        let ranges = [0..0, 0..bytes.len(), random.usize(..=bytes.len())..random.usize(..=bytes.len())];
        let parts = Parts { module_end: random.usize(..=bytes.len()), code: random.choice(ranges).unwrap() };
        (bytes, parts)
    };
    samples.into_iter().map(with_range).collect()
}

/// Decodes as the loader does.
fn decode_in_wasm(decoder: &[u8], primer: &[u8], stream: &[u8], length: usize, parts: &Parts) -> Vec<u8> {
    let engine = Engine::default();
    let mut linker = Linker::new(&engine);
    let next_byte = |mut caller: Caller<std::vec::IntoIter<u8>>| u32::from(caller.data_mut().next().unwrap());
    linker.func_wrap("a", "a", next_byte).unwrap();
    let mut store = Store::new(&engine, Vec::from(stream).into_iter());
    let instance = linker.instantiate_and_start(&mut store, &Module::new(&engine, decoder).unwrap()).unwrap();
    let decode = instance.get_typed_func::<(u32, u32), u32>(&store, DECODE).unwrap();
    let mut decode = |part: Part, known| decode.call(&mut store, (part as u32, known)).unwrap() as u8;
    primer.iter().for_each(|&byte| assert_eq!(decode(Part::Code, u32::from(byte) + 256), byte));
    (0..length).map(|at| decode(parts.at(at), 0)).collect()
}

#[test]
fn any_input_comes_back_from_both_decoders() {
    for (seed, strength) in (0..3).flat_map(|seed| [(seed, Light), (seed, Full)]) {
        let decoder = super::decoder(strength, None).unwrap();
        let primer = &DECODER[code_in(&DECODER)][..seed as usize * 50];
        for (bytes, parts) in inputs(seed) {
            let stream = coder::encode(strength, primer, &bytes, &parts);
            assert_eq!(coder::decode(strength, primer, &stream, bytes.len(), &parts, |_| ()), bytes, "seed {seed}");
            assert_eq!(decode_in_wasm(&decoder, primer, &stream, bytes.len(), &parts), bytes, "seed {seed}");
        }
    }
}

#[test]
fn any_stream_decodes_to_something() {
    for (stream, parts) in inputs(7) {
        for strength in [Light, Full, First] {
            assert_eq!(coder::decode(strength, &[], &stream, 1_000, &parts, |_| ()).len(), 1_000);
        }
    }
}

#[test]
fn following_instructions_pays() {
    let code = code_in(&DECODER);
    let [as_code, as_data] =
        [code, 0..0].map(|code| coder::encode(Full, &[], &DECODER, &Parts { module_end: 0, code }).len());
    assert!(as_code < as_data && as_code < crate::pack::zlib::estimate(&DECODER), "{as_code} against {as_data}");
}

#[test]
fn noise_hardly_grows_and_repeats_all_but_vanish() {
    let mut noise = vec![0; 4_000];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    assert!(coder::encode(Full, &[], &noise, &Parts::default()).len() < 4_100);
    assert!(coder::encode(Full, &[], &noise[..40].repeat(100), &Parts::default()).len() < 120);
}

#[test]
fn the_decoder_is_small_needs_little_memory_and_holds_no_path() {
    let module = walrus::Module::from_buffer(&DECODER).unwrap();
    assert!(module.memories.iter().map(|memory| memory.initial << 16).sum::<u64>() <= 32_000_000);
    assert!(crate::pack::zlib::estimate(&DECODER) < 1_400);
    assert!(memchr::memmem::find(&DECODER, b".rs").is_none());
}

#[test]
fn the_lanes_saturate_and_round_as_wasm_does() {
    let module = wat::parse_str(
        r#"(module (func (export "each") (param $a i32) (param $b i32) (result i32 i32 i32)
            (local $x v128) (local $y v128)
            (local.set $x (i16x8.splat (local.get $a))) (local.set $y (i16x8.splat (local.get $b)))
            (i16x8.extract_lane_s 0 (i16x8.add_sat_s (local.get $x) (local.get $y)))
            (i16x8.extract_lane_s 0 (i16x8.q15mulr_sat_s (local.get $x) (local.get $y)))
            (i32.mul (i32.const 8) (i32x4.extract_lane 0 (i32x4.dot_i16x8_s (local.get $x) (local.get $y))))))"#,
    );
    let mut store = Store::new(&Engine::default(), ());
    let module = Module::new(store.engine(), module.unwrap()).unwrap();
    let instance = wasmi::Instance::new(&mut store, &module, &[]).unwrap();
    let each = instance.get_typed_func::<(i32, i32), (i32, i32, i32)>(&store, "each").unwrap();
    let edges = [i16::MIN, -16_385, -16_384, -1, 0, 1, 3, 16_384, i16::MAX];
    for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
        let (x, y) = ([a; 8], [b; 8]);
        let ours = (lanes::add(x, y)[0].into(), lanes::scale(x, b)[0].into(), lanes::dot([x; 2], [y; 2]));
        assert_eq!(ours, each.call(&mut store, (a.into(), b.into())).unwrap(), "{a} and {b}");
    }
}

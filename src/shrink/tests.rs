//! No pass may change behaviour: each test runs a module before and after, and compares.

use wasmi::{Caller, Engine, ExternType, Linker, Module, Store, Val};

use super::*;
use crate::engines::{kit, miniquad, wasm_bindgen};
use crate::settings::Method;
use crate::web::js::Names;

/// What each export returned for each argument, with `None` for a trap; what the module told its host; its memory.
#[derive(Debug, PartialEq)]
struct Behaviour {
    results: Vec<Option<i32>>,
    told: Vec<i32>,
    memory: blake3::Hash,
}

/// Calls `exports`, all of type `i32 -> i32`, in turn. Every import is taken to be `i32 -> ()`.
fn run(module: &[u8], exports: &[&str]) -> Behaviour {
    let engine = Engine::default();
    let module = Module::new(&engine, module).unwrap();
    let mut linker = Linker::new(&engine);
    for import in module.imports().filter(|import| matches!(import.ty(), ExternType::Func(_))) {
        let tell = |mut caller: Caller<Vec<i32>>, value: i32| caller.data_mut().push(value);
        linker.func_wrap(import.module(), import.name(), tell).unwrap();
    }
    let mut store = Store::new(&engine, Vec::new());
    let instance = linker.instantiate_and_start(&mut store, &module).unwrap();
    let mut results = Vec::new();
    for argument in (-2..12).chain([i32::MIN, i32::MAX]) {
        for export in exports {
            let mut result = [Val::I32(0)];
            let ended = instance.get_func(&store, export).unwrap().call(&mut store, &[argument.into()], &mut result);
            results.push(ended.ok().and(result[0].i32()));
        }
    }
    let memory = blake3::hash(instance.get_memory(&store, "memory").map_or(&[], |memory| memory.data(&store)));
    Behaviour { results, told: store.into_data(), memory }
}

fn shrunk(text: &str, script: &str, linkage: Linkage) -> Shrunk {
    let bundle = Bundle { script: js::minifiable(script), module: wat::parse_str(text).unwrap(), files: Vec::new() };
    let estimate = |module: &[u8], _| {
        let mut stream = flate2::read::DeflateEncoder::new(module, flate2::Compression::best());
        std::io::copy(&mut stream, &mut std::io::sink()).unwrap() as usize
    };
    let (names, method, effort) = (Names::Shorten, Some(Method::Deflate), Effort::Full);
    shrink(bundle, ShrinkOptions { linkage, names, method, effort, wasm_opt: None, estimate }).unwrap()
}

/// Shrinks a module whose export is `run`, and asserts that it still does the same.
#[track_caller]
fn same_after_shrinking(text: &str) -> Shrunk {
    let after = shrunk(text, "", Linkage::OPEN);
    let before = run(&wat::parse_str(text).unwrap(), &["run"]);
    assert!(before.results.iter().any(Option::is_some), "the module only ever traps");
    assert_eq!(run(&after.bundle.module, &["run"]), before, "{text}");
    after
}

fn holds(module: &[u8], bytes: &[u8]) -> bool {
    memchr::memmem::find(module, bytes).is_some()
}

fn exports(module: &[u8]) -> Vec<String> {
    let module = walrus::Module::from_buffer(module).unwrap();
    module.exports.iter().map(|export| export.name.clone()).collect()
}

#[test]
fn a_marker_goes_with_its_calls_and_its_function_in_the_glue() {
    let text = r#"(module (import "env" "uses_keys" (func $mark)) (import "env" "tell" (func $tell))
        (func (export "run") (call $mark) (call $tell)))"#;
    let linkage = Linkage { imports: &["uses_"], marker: Some("uses_"), ..Linkage::default() };
    let Bundle { module, script, .. } = shrunk(text, "start({ uses_keys() {}, tell() {} })", linkage).bundle;
    assert_eq!(Vec::from_iter(sections::import_names(&module).unwrap()), ["tell"]);
    assert_eq!(script, "start({tell(){}});");
}

/// `$late` is reached only through `$first`, which is itself reached through the table. `$unreached` has a signature
/// that only dead code calls.
fn table_module(more: &str) -> String {
    format!(
        r#"(module
            (import "env" "only_for_unreached" (func $tell (param i32)))
            (table $table 6 funcref)
            (elem (i32.const 1) $first $late $unreached $double)
            (func $first (param i32) (result i32)
                (i32.wrap_i64 (call_indirect (result i64) (i32.add (local.get 0) (i32.const 1)))))
            (func $late (result i64) (i64.const 77))
            (func $unreached (param f32) (call $tell (i32.const 1)))
            (func $double (param i32) (result i32) (i32.mul (local.get 0) (i32.const 2)))
            (func $dead (param i32) (call_indirect (param f32) (f32.const 0) (local.get 0)))
            (func (export "run") (param i32) (result i32)
                (call_indirect (param i32) (result i32) (local.get 0) (local.get 0)))
            {more})"#
    )
}

#[test]
fn table_entries_that_no_live_call_can_reach_are_dropped() {
    let after = same_after_shrinking(&table_module(""));
    assert!(!holds(&after.bundle.module, b"only_for_unreached"));
    assert!(run(&after.bundle.module, &["run"]).results.contains(&Some(77)));
}

#[test]
fn a_table_that_can_be_got_at_keeps_every_entry() {
    let ways = [
        r#"(export "table" (table $table))"#,
        r#"(func (export "get") (param i32) (result funcref) (table.get $table (local.get 0)))"#,
        r#"(export "dead" (func $dead))"#,
    ];
    for way in ways {
        assert!(holds(&same_after_shrinking(&table_module(way)).bundle.module, b"only_for_unreached"), "{way}");
    }
}

#[test]
fn table_fill_becomes_a_loop_that_fills_and_traps_alike() {
    // Fills `n` places from place 3 with a function, or for an odd `n` with null, and returns which places are null.
    let text = r#"(module
        (table $table 8 funcref)
        (func $entry (export "entry"))
        (func $nulls (export "nulls") (param $place i32) (result i32)
            (if (result i32) (i32.ge_u (local.get $place) (i32.const 8)) (then (i32.const 0)) (else
                (i32.or (ref.is_null (table.get $table (local.get $place)))
                        (i32.shl (call $nulls (i32.add (local.get $place) (i32.const 1))) (i32.const 1))))))
        (func (export "run") (param $n i32) (result i32)
            (table.fill $table (i32.const 3)
                (select (result funcref) (ref.null func) (ref.func $entry) (i32.and (local.get $n) (i32.const 1)))
                (local.get $n))
            (call $nulls (i32.const 0))))"#;
    let (before, after) = (wat::parse_str(text).unwrap(), shrunk(text, "", Linkage::OPEN));
    let table_fill = [0xfc, 0x11];
    assert!(holds(&before, &table_fill) && !holds(&after.bundle.module, &table_fill));
    assert!(after.bundle.module.len() < after.stripped_bytes, "wasm-opt did not run");
    assert_eq!(run(&after.bundle.module, &["run", "nulls"]), run(&before, &["run", "nulls"]));
}

#[test]
fn wasm_opt_is_given_the_features_in_use_and_no_others() {
    let uses = [
        ("(local.get 0)", None),
        ("(i32.extend8_s (local.get 0))", Some("--enable-sign-ext")),
        ("(i32.trunc_sat_f32_s (f32.reinterpret_i32 (local.get 0)))", Some("--enable-nontrapping-float-to-int")),
        ("(memory.fill (i32.const 0) (i32.const 7) (local.get 0)) (i32.const 1)", Some("--enable-bulk-memory")),
        ("(i32x4.bitmask (i32x4.splat (local.get 0)))", Some("--enable-simd")),
        ("(return_call $same (local.get 0))", Some("--enable-tail-call")),
        // With sign extension allowed, wasm-opt would use it for this.
        ("(i32.shr_s (i32.shl (local.get 0) (i32.const 24)) (i32.const 24))", None),
    ];
    for (code, flag) in uses {
        let text = format!(
            r#"(module (memory (export "memory") 1) (func $same (param i32) (result i32) (local.get 0))
                (func (export "run") (param i32) (result i32) (drop (i32.const 0)) {code}))"#
        );
        let expected: Vec<_> = ["--mvp-features"].into_iter().chain(flag).collect();
        assert_eq!(features::flags(&wat::parse_str(&text).unwrap()), expected);
        let after = same_after_shrinking(&text);
        assert!(after.bundle.module.len() < after.stripped_bytes, "wasm-opt did not run on {code}");
        assert!(features::flags(&after.bundle.module).iter().all(|flag| expected.contains(flag)), "{code}");
    }
}

/// Random code that calls, branches, loops, stores, tells the host and traps. Function `index` calls only earlier ones
/// by name; the fuel ends what goes round through the table.
fn random_expression(random: &mut fastrand::Rng, depth: u32, index: usize) -> String {
    let kind = if depth == 0 { random.u32(..3) } else { random.u32(3..13) };
    let (number, local, callee) = (random.i32(-3..9), random.u32(..3), random.usize(..index.max(1)));
    let operator = random.choice(["add", "sub", "mul", "xor", "shl", "lt_s", "or", "div_s"]).unwrap();
    let mut inner = || random_expression(random, depth - 1, index);
    match kind {
        0 => format!("(i32.const {number})"),
        1 | 2 => format!("(local.get {local})"),
        3 => format!("(local.tee {local} {})", inner()),
        4 => format!("(if (result i32) {} (then {}) (else {}))", inner(), inner(), inner()),
        5 if index > 0 => format!("(call $f{callee} {})", inner()),
        6 => format!("(call_indirect (param i32) (result i32) {} (i32.and (i32.const 7) {}))", inner(), inner()),
        7 => format!("(block (result i32) (call $tell {}) {})", inner(), inner()),
        8 => format!(
            "(block (result i32) (i32.store8 (i32.and (i32.const 63) {}) {}) (i32.load (i32.const 0)))",
            inner(),
            inner()
        ),
        9 => format!("(loop (result i32) (br_if 0 (i32.and (call $fuel) {})) {})", inner(), inner()),
        10 => format!("(i32.trunc_sat_f32_s (local.tee 3 (f32.add (local.get 3) (f32.convert_i32_s {}))))", inner()),
        _ => format!("(i32.{operator} {} {})", inner(), inner()),
    }
}

#[test]
fn random_programs_do_the_same_after_every_pass() {
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        let function = |index| {
            let code = random_expression(&mut random, 4, index);
            format!(
                "(func $f{index} (param i32) (result i32) (local i32 i32 f32)
                    (if (result i32) (call $fuel) (then {code}) (else (i32.const 1))))"
            )
        };
        let functions: String = (0..8).map(function).collect();
        let text = format!(
            r#"(module
                (import "env" "tell" (func $tell (param i32)))
                (memory (export "memory") 1)
                (global $fuel (mut i32) (i32.const 0))
                (table funcref (elem $f0 $f1 $f2 $f3 $f4 $f5 $f6 $other))
                (func $other (param f64))
                (func $fuel (result i32)
                    (global.set $fuel (i32.sub (global.get $fuel) (i32.const 1)))
                    (i32.gt_s (global.get $fuel) (i32.const 0)))
                {functions}
                (func (export "run") (param i32) (result i32)
                    (global.set $fuel (i32.const 30)) (call $f7 (local.get 0)))
                (func (export "safe") (param i32) (result i32) (local.get 0)))"#
        );
        let (before, after) = (wat::parse_str(&text).unwrap(), shrunk(&text, "", Linkage::OPEN).bundle.module);
        let (behaviour, now) = (run(&before, &["run", "safe"]), run(&after, &["run", "safe"]));
        assert_eq!(now, behaviour, "seed {seed}");
        assert!(after.len() < before.len());
    }
}

const KIT_MODULE: &str = r#"(module
    (import "kit" "kit_used" (func $used (param i32)))
    (import "kit" "kit_only_for_spare" (func $spare (param i32)))
    (global (export "__heap_base") i32 (i32.const 8))
    (memory (export "memory") 1)
    (func $frame (export "kit_frame") (param i32) (result i32) (call $used (local.get 0)) (i32.const 5))
    (func (export "kit_spare") (call $spare (i32.const 1)))
    (@custom "notes" "written by hand"))"#;

#[test]
fn the_kit_loses_what_neither_side_uses_and_its_names_are_shortened_on_both() {
    let script = "{ const hostFunctions = {
            kit_only_for_spare() { gone1(); }, kit_used(n) { kept(n); }, kit_never() { gone2(); } };
        start({ kit: hostFunctions }).then(({ kit_frame }) => kit_frame(1)); }";
    let Bundle { script, module, .. } = shrunk(KIT_MODULE, script, kit::LINKAGE).bundle;
    assert_eq!(exports(&module), ["memory", "b"]);
    assert_eq!(Vec::from_iter(sections::import_names(&module).unwrap()), ["a"]);
    assert!(script.contains("{a(e){kept(e)}}") && script.contains("{b:e}"), "{script}");
    assert!(!script.contains("gone") && !script.contains("kit_") && !holds(&module, b"notes"), "{script}");
    assert_eq!(run(&module, &["b"]), run(&wat::parse_str(KIT_MODULE).unwrap(), &["kit_frame"]));
}

#[test]
fn a_name_that_may_be_looked_up_by_a_string_stays() {
    let script =
        "start({ kit: { kit_used() {}, kit_only_for_spare() {} } }).then((game) => game[pick('kit_spare')]());";
    let module = shrunk(KIT_MODULE, script, kit::LINKAGE).bundle.module;
    assert_eq!(exports(&module), ["memory", "kit_spare"]);
}

#[test]
fn the_users_own_script_keeps_every_name() {
    let own = "function unusedGlobal() { class Visible {} return new Visible(); } start({ kit: { kit_never() {} } });";
    let Bundle { script, module, .. } = shrunk(KIT_MODULE, &js::as_written(own), Linkage::OPEN).bundle;
    assert_eq!(exports(&module), ["__heap_base", "memory", "kit_frame", "kit_spare"]);
    assert_eq!(script, own);
}

#[test]
fn wasm_bindgens_generated_names_are_shortened_and_the_games_own_are_not() {
    let text = r#"(module
        (import "./game_bg.js" "__wbg_log_0123" (func $log (param i32)))
        (func (export "a") (call $log (i32.const 1)))
        (func (export "__wbindgen_start") (call $log (i32.const 2)))
        (func (export "__wbindgen_malloc") (call $log (i32.const 3))))"#;
    let script = "start({ './game_bg.js': { __wbg_log_0123: function () {},
        __wbg_gone_4567: function () {} } }).__wbindgen_start();";
    let Bundle { script, module, .. } = shrunk(text, script, wasm_bindgen::LINKAGE).bundle;
    assert_eq!(script, "start({b:{c:function(){}}}).d();");
    assert_eq!(exports(&module), ["a", "d"]);
    assert!(holds(&module, b"\x01b\x01c"));
}

#[test]
fn miniquad_keeps_its_names_and_what_other_scripts_use() {
    let text = r#"(module (import "env" "glClear" (func $clear (param i32)))
        (import "env" "glGone" (func)) (import "env" "glWrapped" (func))
        (func (export "frame") (call $clear (i32.const 1))))"#;
    let script = "var all = { env: { glClear() {}, glGone() {}, glWrapped() {} } };
        wrap(all.env.glWrapped, { env: { mine() {} } });";
    let Bundle { script, module, .. } = shrunk(text, script, miniquad::LINKAGE).bundle;
    assert_eq!(script, "var all={env:{glClear(){},glWrapped(){}}};wrap(all.env.glWrapped,{env:{mine(){}}});");
    assert_eq!(exports(&module), ["frame"]);
}

#[test]
fn symbols_follow_their_functions_and_do_not_change_the_module() {
    let text = |first: &str, second: &str| {
        format!(
            r#"(module (import "env" "tell" (func $tell (param i32)))
                (func ${first} (export "x") (call $tell (i32.const 1)))
                (func ${second} (export "y") (call $tell (i32.const 2)) (call $tell (i32.const 3))))"#
        )
    };
    let [one, other] = [text("alpha", "beta"), text("zeta", "eta")].map(|text| shrunk(&text, "", Linkage::OPEN));
    assert_eq!(one.bundle.module, other.bundle.module);
    let module = walrus::Module::from_buffer(&one.bundle.module).unwrap();
    let place = module.funcs.iter_local().position(|(id, _)| id == module.exports.get_func("y").unwrap()).unwrap();
    assert_eq!([&one.symbols[place], &other.symbols[place]], ["beta", "eta"]);
}

#[test]
fn a_module_that_the_linked_wasm_opt_cannot_read_is_still_stripped() {
    // Binaryen 116 does not know `table.copy`.
    let after = same_after_shrinking(&table_module(
        r#"(func (export "copy") (table.copy (i32.const 0) (i32.const 1) (i32.const 2))) (@custom "notes" "")"#,
    ));
    assert!(!holds(&after.bundle.module, b"notes"));
}

#[test]
fn relaxed_simd_gives_the_same_answer() {
    let after = same_after_shrinking(
        r#"(module (func (export "run") (param i32) (result i32)
            (i32.trunc_f32_s (f32x4.extract_lane 0 (f32x4.relaxed_madd
                (v128.const f32x4 2 2 2 2) (v128.const f32x4 3 3 3 3) (v128.const f32x4 10 10 10 10))))))"#,
    );
    assert_eq!(run(&after.bundle.module, &["run"]).results[0], Some(16));
}

#[cfg(unix)]
#[test]
fn the_first_wasm_opt_on_path_that_is_new_enough_is_taken() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new, newer] = [115, 116, 130].map(|version| {
        let program = folder.path().join(format!("opt-{version}"));
        // A shell writes it: a file that this process had open could be busy in another test's child.
        let write = format!("printf '#!/bin/sh\\necho wasm-opt version {version}' > \"$0\" && chmod +x \"$0\"");
        assert!(std::process::Command::new("sh").args(["-c", &write]).arg(&program).status().unwrap().success());
        program
    });
    let choose =
        |programs: &[&std::path::PathBuf]| super::binaryen::first_new_enough(programs.iter().copied().cloned());
    assert_eq!(choose(&[&old, &new, &newer]).unwrap(), new);
    assert!(choose(&[&old]).unwrap_err().message.ends_with("opt-115 is Binaryen 115, which is too old"));
    assert!(choose(&[]).unwrap_err().message.ends_with("there is none on PATH"));
}

//! Finds the WebAssembly features that a module really uses.
//!
//! The `target_features` section cannot say: stripping removes it, and it lists what the compiler was allowed. Given
//! more than the module uses, wasm-opt may write instructions that the game's browsers lack.

use wasmparser::{Validator, WasmFeatures};

/// What rustc uses unless told otherwise, with wasm-opt's flag for each.
const USUAL: [(WasmFeatures, &str); 6] = [
    (WasmFeatures::MULTI_VALUE, "--enable-multivalue"),
    (WasmFeatures::REFERENCE_TYPES, "--enable-reference-types"),
    (WasmFeatures::BULK_MEMORY, "--enable-bulk-memory"),
    (WasmFeatures::SATURATING_FLOAT_TO_INT, "--enable-nontrapping-float-to-int"),
    (WasmFeatures::SIGN_EXTENSION, "--enable-sign-ext"),
    (WasmFeatures::MUTABLE_GLOBAL, "--enable-mutable-globals"),
];

/// A feature comes before those that it builds on.
const RARE: [(WasmFeatures, &str); 9] = [
    (WasmFeatures::GC.union(WasmFeatures::FUNCTION_REFERENCES), "--enable-gc"),
    (WasmFeatures::EXCEPTIONS.union(WasmFeatures::LEGACY_EXCEPTIONS), "--enable-exception-handling"),
    (WasmFeatures::RELAXED_SIMD, "--enable-relaxed-simd"),
    (WasmFeatures::SIMD, "--enable-simd"),
    (WasmFeatures::THREADS, "--enable-threads"),
    (WasmFeatures::TAIL_CALL, "--enable-tail-call"),
    (WasmFeatures::EXTENDED_CONST, "--enable-extended-const"),
    (WasmFeatures::MULTI_MEMORY, "--enable-multimemory"),
    (WasmFeatures::MEMORY64, "--enable-memory64"),
];

/// wasm-opt's flags for each feature without which `module` is not valid.
pub fn flags(module: &[u8]) -> Vec<&'static str> {
    let mut features = every_feature();
    // One trial rules out all the rare features of most modules.
    let doubtful = if are_usual(module) {
        features = usual_features();
        USUAL.to_vec()
    } else {
        [&RARE[..], &USUAL].concat()
    };

    let mut flags = vec!["--mvp-features"];
    for (feature, flag) in doubtful {
        if is_valid(module, features.difference(feature)) {
            features.remove(feature);
        } else {
            flags.push(flag);
        }
    }
    flags
}

/// Whether the module does without every feature that rustc leaves off.
pub fn are_usual(module: &[u8]) -> bool {
    is_valid(module, usual_features())
}

pub fn has_relaxed_simd(module: &[u8]) -> bool {
    !is_valid(module, every_feature().difference(WasmFeatures::RELAXED_SIMD))
}

fn usual_features() -> WasmFeatures {
    RARE.iter().fold(every_feature(), |features, (rare, _)| features.difference(*rare))
}

fn is_valid(module: &[u8], features: WasmFeatures) -> bool {
    Validator::new_with_features(features).validate_all(module).is_ok()
}

pub fn validate(module: &[u8]) -> wasmparser::Result<()> {
    Validator::new_with_features(every_feature()).validate_all(module).map(drop)
}

fn every_feature() -> WasmFeatures {
    WasmFeatures::default() | WasmFeatures::LEGACY_EXCEPTIONS | WasmFeatures::WIDE_ARITHMETIC
}

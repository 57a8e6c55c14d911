//! The usual reasons for a large module, and what to do about each.

use serde::Serialize;

use super::parts::{CODE, Part};
use super::symbol::UNNAMED;
use crate::engines::{self, Feature};

struct Suspect {
    name: &'static str,
    /// Parts of its functions' names. A function counts for the first suspect that it fits.
    marks: &'static [&'static str],
    remedy: &'static str,
}

const SUSPECTS: [Suspect; 8] = [
    Suspect {
        name: "float formatting and parsing",
        marks: &["core::fmt::float", "flt2dec", "dec2flt", "core::num::bignum"],
        remedy: "round to an integer before `format!`, and parse integers",
    },
    Suspect {
        name: "core::fmt",
        marks: &["core::fmt", "alloc::fmt"],
        remedy: "`format!`, `{:?}`, `unwrap` and `expect` bring it in; write digits yourself, and match on errors",
    },
    Suspect {
        name: "panics",
        marks: &["::panicking::", "rust_panic", "_index_len_fail", "slice_index_fail", "slice_error_fail"],
        remedy: "use `get` and iterators in place of indexing; in a no_std game, trap in the panic handler",
    },
    Suspect {
        name: "the allocator",
        marks: &["dlmalloc", "__rust_alloc", "__rust_realloc", "__rdl_"],
        remedy: "keep state in fixed arrays, or set a smaller #[global_allocator]",
    },
    Suspect {
        name: "general maths",
        marks: &["libm::", "compiler_builtins::math"],
        remedy: "`sin`, `powf` and `%` on floats are exact and large; a short polynomial is enough for a game",
    },
    Suspect {
        name: "sorting",
        marks: &["core::slice::sort"],
        remedy: "each use of `sort` is a copy of it; prefer `sort_unstable`, or an insertion sort for a short list",
    },
    Suspect {
        name: "hash maps",
        marks: &["hashbrown::", "core::hash::sip"],
        remedy: "for a few keys, search an array or a Vec",
    },
    Suspect {
        name: "code without names",
        marks: &[UNNAMED],
        remedy: "the module was stripped before it came here; build it without `strip` to see its functions",
    },
];

#[derive(Debug, Serialize)]
pub struct Culprit {
    pub name: String,
    /// About how many could be saved.
    pub bytes: usize,
    pub remedy: String,
}

pub fn find(page: &Part) -> Vec<Culprit> {
    let crates: Vec<_> = page.parts.iter().filter(|part| part.name == CODE).flat_map(|code| &code.parts).collect();
    let in_feature = |Feature { name, crates: starts, remedy }: &Feature| {
        let own = crates.iter().filter(|krate| starts.iter().any(|start| krate.name.starts_with(start)));
        Culprit { name: name.to_string(), bytes: own.map(|krate| krate.bytes).sum(), remedy: remedy.to_string() }
    };
    // An author cannot rid a large engine of `core::fmt`, but can turn its features off.
    let features = engines::features(&Vec::from_iter(crates.iter().map(|krate| krate.name.as_str())));
    features.map_or_else(|| in_functions(&crates), |all| all.iter().map(in_feature).collect())
}

fn in_functions(crates: &[&Part]) -> Vec<Culprit> {
    let mut culprits =
        SUSPECTS.map(|Suspect { name, remedy, .. }| Culprit { name: name.into(), bytes: 0, remedy: remedy.into() });
    for function in crates.iter().flat_map(|krate| &krate.parts) {
        let fits = |suspect: &Suspect| suspect.marks.iter().any(|mark| function.name.contains(mark));
        if let Some(suspect) = SUSPECTS.iter().position(fits) {
            culprits[suspect].bytes += function.bytes;
        }
    }
    culprits.into()
}

//! Tries several forms of a module, and keeps the one that packs smallest. That is often not the shortest.

use super::binaryen::Binaryen;
use super::sections::{self, unreadable};
use super::strip::{self, Order};
use super::{ShrinkOptions, features};
use crate::settings::{Effort, Method};
use crate::support::error::Result;
use crate::support::ui;

/// A larger module takes too long to optimise several times over.
const MOST_TO_COMPARE: usize = 500_000;

/// A recipe is a list of runs of wasm-opt. None lets it assume anything, such as that traps never happen.
type Passes = &'static [&'static [&'static str]];
const PLAIN: Passes = &[&["-Oz"]];
const AGAIN: Passes = &[&["-Oz", "--converge"]];
/// Takes the control flow apart and builds it anew. It cannot read exceptions or GC.
const RELOOPED: Passes = &[&["--flatten", "--rereloop"], &["-Oz", "--converge"]];

/// Also tells whether every run of wasm-opt succeeded. One may fail for want of memory or disk, and do better next time.
pub fn optimise(module: &[u8], binaryen: &Binaryen, options: ShrinkOptions) -> Result<(Vec<u8>, bool)> {
    if features::has_relaxed_simd(module) && !binaryen.knows_relaxed_simd()? {
        ui::step(
            "Skipping",
            "wasm-opt, which gets relaxed SIMD wrong in this version; a newer --wasm-opt can be given",
        );
        return Ok((module.to_vec(), true));
    }
    let plain = match cook(module, PLAIN, binaryen) {
        Err(error) if binaryen.is_linked() => {
            let reason = error.message;
            ui::warn(format!("{reason}; the module is left unoptimised, and a newer --wasm-opt may do better"));
            return Ok((module.to_vec(), false));
        }
        result => result?,
    };
    if options.effort == Effort::Quick {
        return Ok((plain, true));
    }
    if plain.len() > MOST_TO_COMPARE {
        let is_deflated = matches!(options.method, Some(Method::None | Method::Deflate));
        return Ok((if is_deflated { plain } else { strip::arrange_by_likeness(&plain)? }, true));
    }

    // The plain form is there to fall back on, so a recipe that fails is only passed over.
    let recipes = if features::are_usual(&plain) { &[AGAIN, RELOOPED][..] } else { &[AGAIN] };
    let mut forms: Vec<_> = recipes.iter().filter_map(|recipe| cook(&plain, recipe, binaryen).ok()).collect();
    let is_whole = forms.len() == recipes.len();
    forms.push(plain);
    let best = smallest(forms, options)?;

    let mut forms = Order::ALL.iter().map(|order| strip::arrange(&best, *order)).collect::<Result<Vec<_>>>()?;
    forms.extend([strip::arrange_by_likeness(&best)?, best]);
    Ok((smallest(forms, options)?, is_whole))
}

fn cook(module: &[u8], recipe: Passes, binaryen: &Binaryen) -> Result<Vec<u8>> {
    let mut flags = features::flags(module);
    // This keeps the functions' labels.
    flags.push("--debuginfo");
    recipe.iter().try_fold(module.to_vec(), |module, passes| binaryen.run(&module, &[&flags, *passes].concat()))
}

fn smallest(forms: Vec<Vec<u8>>, options: ShrinkOptions) -> Result<Vec<u8>> {
    let bare = |form: &Vec<u8>| sections::without_custom(form).map_err(unreadable);
    let bare = forms.iter().map(bare).collect::<Result<Vec<_>>>()?;
    let sizes: Vec<usize> = std::thread::scope(|scope| {
        let jobs: Vec<_> =
            bare.iter().map(|form| scope.spawn(move || (options.estimate)(form, options.method))).collect();
        jobs.into_iter().map(|job| job.join().expect("estimating does not panic")).collect()
    });
    let best = sizes.into_iter().zip(forms).min_by_key(|(size, _)| *size);
    Ok(best.expect("there is always a form").1)
}

//! Makes the module and its scripts smaller, and leaves what they do alone.

mod binaryen;
mod features;
mod likeness;
mod link;
mod optimise;
mod options;
mod sections;
mod strip;
mod table;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Once;

use serde::{Deserialize, Serialize};

use crate::engines::Linkage;
use crate::link::bundle::{Bundle, EMPTY_MODULE};
use crate::settings::Effort;
use crate::support::error::Result;
use crate::support::{cache, ui};
use crate::web::js;
use binaryen::Binaryen;
use link::Link;
pub use options::ShrinkOptions;
use sections::unreadable;

pub struct Shrunk {
    pub bundle: Bundle,
    /// The module's size after walrus, before wasm-opt.
    pub stripped_bytes: usize,
    /// The symbol of each function that the module defines, in order; empty where it had none.
    pub symbols: Vec<String>,
    /// The licence comments that the scripts had, each once.
    pub licences: Vec<String>,
}

/// What is kept in the cache beside the module.
#[derive(Serialize, Deserialize)]
struct Kept {
    scripts: Vec<String>,
    stripped_bytes: usize,
    symbols: Vec<String>,
    licences: Vec<String>,
}

/// Fails as [`shrink`] would for want of a wasm-opt, so that the user need not wait for the compiler to hear of it.
pub fn require_optimiser(wasm_opt: Option<&Path>) -> Result<()> {
    Binaryen::find(wasm_opt).map(drop)
}

pub fn shrink(mut bundle: Bundle, options: ShrinkOptions) -> Result<Shrunk> {
    match options.effort {
        Effort::Debug => return only_linked(bundle, options.linkage, sections::with_only_names),
        Effort::Least => return only_linked(bundle, options.linkage, sections::without_custom),
        Effort::Quick | Effort::Full => {}
    }
    let binaryen = Binaryen::find(options.wasm_opt)?;
    if bundle.module != EMPTY_MODULE {
        ui::step("Stripping", format_args!("{} with walrus", ui::bytes(bundle.module.len())));
    }
    let ShrinkOptions { linkage, names, effort, method, .. } = options;
    let optimiser = format!("{effort:?} {method:?} {}", binaryen.identity()?);
    let settings = format!("{linkage:?} {names:?} {optimiser}");
    let scripts = bundle.scripts();
    let inputs: Vec<_> =
        [&bundle.module, settings.as_bytes()].into_iter().chain(scripts.iter().map(String::as_bytes)).collect();
    let announce = Once::new();
    let announce = || announce.call_once(|| ui::step("Optimising", format_args!("with {binaryen}")));

    let value = cache::remember_if_lasting("shrink", &inputs, || {
        let imports = sections::import_names(&bundle.module).map_err(unreadable)?;
        let link = Link::read(&scripts, linkage, imports)?;
        let stripped = strip::strip(&bundle.module, &link)?;
        announce();
        // Kept apart too, so that a change to a script does not cost a large module its minutes again.
        let mut is_lasting = true;
        let optimised = cache::remember_if_lasting("optimise", &[&stripped.module, optimiser.as_bytes()], || {
            optimise::optimise(&stripped.module, &binaryen, options).inspect(|(_, lasts)| is_lasting = *lasts)
        })?;
        let symbols = stripped.symbols_of(&optimised).map_err(unreadable)?;
        let module = sections::without_custom(&optimised).map_err(unreadable)?;

        let imports = sections::import_names(&module).map_err(unreadable)?;
        let (mut scripts, mut licences) = (Vec::new(), Vec::new());
        for script in link.rewrite(&stripped.renamed, &imports) {
            let compacted = js::compact(&script, names)?;
            scripts.push(compacted.code);
            licences.extend(compacted.licences);
        }
        let mut seen = HashSet::new();
        licences.retain(|licence| seen.insert(licence.clone()));
        let stripped_bytes = sections::without_custom(&stripped.module).map_err(unreadable)?.len();
        let symbols = symbols.into_iter().map(String::from).collect();
        let kept = Kept { scripts, stripped_bytes, symbols, licences };
        Ok((cache::join(&[&module, serde_json::json!(kept).to_string().as_bytes()]), is_lasting))
    })?;
    announce();

    let [module, kept] = cache::split(&value);
    let Kept { scripts, stripped_bytes, symbols, licences } =
        serde_json::from_slice(kept).expect("it was written above");
    bundle.module = module.to_vec();
    bundle.set_scripts(scripts);
    Ok(Shrunk { bundle, stripped_bytes, symbols, licences })
}

/// Shrinks a module whose scripts are to know nothing of it.
pub fn module_alone(module: Vec<u8>, options: ShrinkOptions) -> Result<Vec<u8>> {
    let bundle = Bundle { module, ..Bundle::default() };
    shrink(bundle, ShrinkOptions { linkage: Linkage::OPEN, ..options }).map(|shrunk| shrunk.bundle.module)
}

/// Drops custom sections by `trim`, and the glue that is never imported, which needs no look at the code.
fn only_linked(mut bundle: Bundle, linkage: Linkage, trim: fn(&[u8]) -> wasmparser::Result<Vec<u8>>) -> Result<Shrunk> {
    bundle.module = trim(&bundle.module).map_err(unreadable)?;
    let (scripts, imports) = (bundle.scripts(), sections::import_names(&bundle.module).map_err(unreadable)?);
    let scripts = Link::read(&scripts, linkage, imports.clone())?.rewrite(&Default::default(), &imports);
    bundle.set_scripts(scripts);
    Ok(Shrunk { stripped_bytes: bundle.module.len(), bundle, symbols: Vec::new(), licences: Vec::new() })
}

/// Shrinks the decoder that a `max` page carries, of which only `export` is used.
pub fn decoder(module: &[u8], export: &str, wasm_opt: Option<&Path>) -> Result<Vec<u8>> {
    let binaryen = Binaryen::find(wasm_opt)?;
    cache::remember("shrink the decoder", &[module, binaryen.identity()?.as_bytes()], || {
        let stripped = strip::only(module, export)?;
        let flags = [&features::flags(&stripped)[..], &["-Oz", "--converge", "--low-memory-unused"]].concat();
        sections::without_custom(&binaryen.run(&stripped, &flags)?).map_err(unreadable)
    })
}

//! The walrus passes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use walrus::{FunctionInfo, ImportKind, Module, ModuleConfig};

use super::link::Link;
use super::sections::{self, unreadable};
use super::{likeness, table};
use crate::support::error::Result;

pub struct Stripped {
    /// Its one custom section gives each function a label, by which it is followed through wasm-opt.
    pub module: Vec<u8>,
    /// The new name of each import and export that has one.
    pub renamed: BTreeMap<String, String>,
    /// By label.
    symbols: Vec<String>,
}

impl Stripped {
    /// The symbol of each function that `optimised` defines.
    pub fn symbols_of(&self, optimised: &[u8]) -> wasmparser::Result<Vec<&str>> {
        let symbol = |name| self.symbols.get(label_in(name)?).map(String::as_str);
        Ok(sections::function_names(optimised)?.into_iter().map(|name| symbol(name).unwrap_or_default()).collect())
    }
}

const LABEL: &str = "fn_";
const LABEL_DIGITS: usize = 7;

/// wasm-opt names a function that it makes after the one that it made it from.
fn label_in(name: &str) -> Option<usize> {
    name.split_once(LABEL)?.1.get(..LABEL_DIGITS)?.parse().ok()
}

/// How many functions can be named in one byte.
const SHORT_INDICES: usize = 128;

/// An order for a module's functions.
#[derive(Clone, Copy)]
pub enum Order {
    /// The compiler's, which keeps like code together.
    Compiled,
    /// The same, but those that are called most come first, where their indices are short.
    BusiestFirst,
    /// Those of one type together, and the longest first.
    ByType,
}

impl Order {
    pub const ALL: [Self; 3] = [Self::Compiled, Self::BusiestFirst, Self::ByType];
}

pub fn strip(module: &[u8], link: &Link) -> Result<Stripped> {
    let mut module = parse(module, |_, functions| functions.sort_by_key(FunctionInfo::id))?;
    keep_exports(&mut module, |name| link.needs_export(name));
    empty_markers(&mut module, link).map_err(unreadable)?;
    table::drop_unreachable(&mut module);
    table::lower_fill(&mut module);
    walrus::passes::gc::run(&mut module);

    let renamed = rename(&mut module, link);
    let symbols = label(&mut module);
    Ok(Stripped { module: module.emit_wasm(), renamed, symbols })
}

/// The module with one export.
pub fn only(module: &[u8], export: &str) -> Result<Vec<u8>> {
    let mut module = parse(module, |_, functions| functions.sort_by_key(FunctionInfo::id))?;
    keep_exports(&mut module, |name| name == export);
    Ok(module.emit_wasm())
}

/// Writes a labelled module again with its functions in another order. Its locals come out sorted by type, which also
/// packs better than wasm-opt's order.
pub fn arrange(module: &[u8], order: Order) -> Result<Vec<u8>> {
    let sort = move |module: &Module, functions: &mut [FunctionInfo]| {
        let short = match order {
            Order::Compiled | Order::ByType => 0,
            Order::BusiestFirst => SHORT_INDICES.saturating_sub(module.funcs.iter().count() - functions.len()),
        };
        functions.sort_by_key(|function| (Reverse(function.uses()), function.id()));
        let (busiest, others) = functions.split_at_mut(short.min(functions.len()));
        for group in [busiest, others] {
            group.sort_by_key(|function| module.funcs.get(function.id()).name.as_deref().and_then(label_in));
        }
        if let Order::ByType = order {
            let ty = |function: &FunctionInfo| module.types.get(module.funcs.get(function.id()).ty());
            functions
                .sort_by_key(|own| (ty(own).params().len(), ty(own).params(), ty(own).results(), Reverse(own.size())));
        }
    };
    Ok(parse(module, sort)?.emit_wasm())
}

/// Writes a labelled module again with like functions together.
pub fn arrange_by_likeness(module: &[u8]) -> Result<Vec<u8>> {
    // The compiler's order comes first, since it settles ties well.
    let module = arrange(module, Order::Compiled)?;
    let mut places = Vec::from_iter(likeness::order(&module).into_iter().zip(0_usize..));
    places.sort();
    let sort = move |module: &Module, functions: &mut [FunctionInfo]| {
        let imported = module.funcs.iter().count() - functions.len();
        functions.sort_by_key(|function| places[function.id().index() - imported].1);
    };
    Ok(parse(&module, sort)?.emit_wasm())
}

/// `sort` gives the order that the functions will be written in.
fn parse(module: &[u8], sort: impl Fn(&Module, &mut [FunctionInfo]) + Send + Sync + 'static) -> Result<Module> {
    let mut config = ModuleConfig::new();
    config.generate_producers_section(false).generate_dwarf(false).function_order(sort);
    config.parse(&sections::with_only_names(module).map_err(unreadable)?).map_err(unreadable)
}

fn keep_exports(module: &mut Module, is_needed: impl Fn(&str) -> bool) {
    let unused = module.exports.iter().filter(|export| !is_needed(&export.name));
    for export in unused.map(|export| export.id()).collect::<Vec<_>>() {
        module.exports.delete(export);
    }
}

/// They have done their work by now. wasm-opt goes on to remove the calls of an empty function.
fn empty_markers(module: &mut Module, link: &Link) -> walrus::Result<()> {
    let markers = module.imports.iter().filter(|import| link.is_marker(&import.name));
    let functions = markers.filter_map(|own| if let ImportKind::Function(id) = own.kind { Some(id) } else { None });
    Vec::from_iter(functions).into_iter().try_for_each(|id| module.replace_imported_func(id, |_| ()).map(drop))
}

fn rename(module: &mut Module, link: &Link) -> BTreeMap<String, String> {
    let imports = module.imports.iter().flat_map(|import| [import.module.clone(), import.name.clone()]);
    let taken: BTreeSet<_> = imports.chain(module.exports.iter().map(|export| export.name.clone())).collect();
    let mut fresh = (0..).map(short_name).filter(|name| !taken.contains(name));
    let mut renamed = BTreeMap::new();
    let mut shorten = |name: &mut String| {
        let short = renamed.entry(name.clone()).or_insert_with(|| fresh.next().expect("names never run out"));
        name.clone_from(short);
    };
    for import in module.imports.iter_mut() {
        if link.may_rename_module(&import.module) {
            shorten(&mut import.module);
        }
        if link.may_rename_import(&import.name) {
            shorten(&mut import.name);
        }
    }
    module.exports.iter_mut().filter(|it| link.may_rename_export(&it.name)).for_each(|it| shorten(&mut it.name));
    renamed
}

/// a, b, … Z, aa, ab, …
fn short_name(number: usize) -> String {
    const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let mut name = (number / LETTERS.len()).checked_sub(1).map(short_name).unwrap_or_default();
    name.push(LETTERS[number % LETTERS.len()].into());
    name
}

/// Puts a label in place of each function's symbol, and returns the symbols. wasm-opt breaks ties by name, and a symbol
/// holds a hash that can differ from one folder to the next.
fn label(module: &mut Module) -> Vec<String> {
    let mut symbols = Vec::new();
    for function in module.funcs.iter_mut() {
        let label = format!("{LABEL}{:0LABEL_DIGITS$}", symbols.len());
        symbols.push(function.name.replace(label).unwrap_or_default());
    }
    symbols
}

//! Gathers ES modules, with all that they import, to be linked into one classic script.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::interface::{Binding, DEFAULT, Interface, NAMESPACE};
use super::{Author, Kind, Request, Source, quote};
use crate::support::error::{Result, nearest};

/// Finds what scripts import.
pub trait Resolve {
    /// `None` leaves a call of `import()` to the browser.
    fn resolve(&mut self, importer: &Source, request: &Request) -> Result<Option<Source>>;

    /// The script's `import.meta.url`, relative to the document's base, or to the worker's own address.
    fn address(&self, source: &Source) -> String;

    /// What other scripts of its realm know a module by.
    fn key(&self, source: &Source) -> String {
        source.address.clone()
    }
}

/// A script that the linker holds.
pub type Unit = usize;

/// The module that declares a variable, and its name there.
pub(super) type Origin = (Unit, String);

pub(super) struct Linked {
    pub source: Source,
    pub interface: Interface,
    pub address: String,
    pub key: String,
    /// What each of its requests leads to, where that is known before the page runs.
    pub targets: Vec<Option<Unit>>,
}

impl Linked {
    /// The modules that run ahead of it, in order.
    pub fn imports(&self) -> impl Iterator<Item = Unit> {
        let requests = self.interface.requests.iter().zip(&self.targets);
        requests.filter(|(request, _)| request.call.is_none()).filter_map(|(_, target)| *target)
    }
}

#[derive(Default)]
pub struct Linker {
    pub(super) units: Vec<Linked>,
    by_path: BTreeMap<PathBuf, Unit>,
    /// The modules that may be asked for by an address that is only known as the page runs.
    pub(super) exposed: BTreeMap<String, Unit>,
}

/// A module whose exports are the properties of a value that is only known as the page runs.
pub fn stand_in(preamble: &str, value: &str, names: &[String]) -> Source {
    let mut text = format!("{preamble}\nconst all = {value};\nexport {{ all as {} }};\n", quote(NAMESPACE));
    for (index, name) in BTreeSet::from_iter(names).into_iter().map(|name| quote(name)).enumerate() {
        text += &format!("const part{index} = all[{name}];\nexport {{ part{index} as {name} }};\n");
    }
    Source::glue(format!("{value} {names:?}"), Kind::Module, text)
}

impl Linker {
    /// Adds a script with all that it imports. A module is added once, however often it is named.
    pub fn add(&mut self, source: Source, resolver: &mut dyn Resolve) -> Result<Unit> {
        let unit = self.units.len();
        if source.kind == Kind::Module && !matches!(source.author, Author::Inline(_)) {
            let known = *self.by_path.entry(source.path.clone()).or_insert(unit);
            if known != unit {
                return Ok(known);
            }
        }
        let interface = Interface::read(&source)?;
        let find =
            |request: &Request| if request.is_computed() { Ok(None) } else { resolver.resolve(&source, request) };
        let found = interface.requests.iter().map(find).collect::<Result<Vec<_>>>()?;
        let (address, key) = (resolver.address(&source), resolver.key(&source));
        self.units.push(Linked { source, interface, address, key, targets: Vec::new() });
        for module in found {
            let target = module.map(|module| self.add(module, resolver)).transpose()?;
            self.units[unit].targets.push(target);
        }
        Ok(unit)
    }

    /// Lets scripts ask, as they run, for each module that has an address, and for those of `more` by their keys.
    pub fn expose(&mut self, more: Vec<(String, Unit)>) {
        let has_address = |(_, own): &(Unit, &Linked)| {
            let Source { kind, author, address, .. } = &own.source;
            *kind == Kind::Module && !matches!(author, Author::Inline(_)) && !address.is_empty()
        };
        let all = self.units.iter().enumerate().filter(has_address).map(|(unit, own)| (own.key.clone(), unit));
        self.exposed = all.chain(more).collect();
    }

    /// The keys of those modules, each with the names that it exports.
    pub fn exposed(&self) -> impl Iterator<Item = (&String, Vec<String>)> {
        self.exposed.iter().map(|(key, unit)| (key, self.exports(*unit).into_keys().collect()))
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.units.iter().map(|unit| &unit.source)
    }

    pub fn has_computed_import(&self) -> bool {
        self.units.iter().flat_map(|unit| &unit.interface.requests).any(Request::is_computed)
    }

    /// Fails where two classic scripts declare a name that only one may, since a browser would not run the second.
    pub fn check_globals(&self, classics: impl IntoIterator<Item = Unit>) -> Result<()> {
        let mut declared = BTreeMap::new();
        for Linked { source, interface, .. } in classics.into_iter().map(|unit| &self.units[unit]) {
            for (name, offset, may_repeat) in &interface.globals {
                if let Some((first, first_may_repeat)) = declared.insert(name, (source, *may_repeat))
                    && !(*may_repeat && first_may_repeat)
                {
                    let message = format!("`{name}` is declared already, in {}", crate::support::ui::path(&first.path));
                    return Err(source.mistake(*offset, &message).help("classic scripts share one scope: rename it"));
                }
            }
        }
        Ok(())
    }

    /// Fails where a module asks another for a name that it does not export.
    pub(super) fn check_imports(&self) -> Result<()> {
        for Linked { source, interface, targets, .. } in &self.units {
            for (request, target) in interface.requests.iter().zip(targets) {
                let Some(exports) = target.filter(|_| !request.names.is_empty()).map(|own| self.exports(own)) else {
                    continue;
                };
                let Some(name) = request.names.iter().find(|name| !exports.contains_key(*name)) else { continue };
                let error = source.mistake(request.offset, &format!("`{}` exports no `{name}`", request.specifier));
                return Err(match nearest(name, exports.keys().map(String::as_str)) {
                    Some(near) => error.help(format!("did you mean `{near}`?")),
                    None if exports.is_empty() => error.help("it exports nothing"),
                    None => error.help(format!("it exports: {}", Vec::from_iter(exports.into_keys()).join(", "))),
                });
            }
        }
        Ok(())
    }

    /// Whether a module imports itself, however far round. Its functions may then be called before its imports have run.
    pub(super) fn is_in_cycle(&self, unit: Unit) -> bool {
        let (mut pending, mut seen) = (vec![unit], BTreeSet::new());
        while let Some(next) = pending.pop() {
            pending.extend(self.units[next].imports().filter(|import| seen.insert(*import)));
        }
        seen.contains(&unit)
    }

    /// What a module's namespace holds. A name that two `export *` give different meanings is not there.
    pub(super) fn exports(&self, unit: Unit) -> BTreeMap<String, Origin> {
        let (mut pending, mut seen, mut names) = (vec![unit], BTreeSet::new(), BTreeSet::new());
        while let Some(Linked { interface, targets, .. }) = pending.pop().map(|next| &self.units[next]) {
            names.extend(interface.exports.keys().filter(|name| *name != NAMESPACE));
            pending.extend(interface.stars.iter().filter_map(|star| targets[*star]).filter(|own| seen.insert(*own)));
        }
        let only = |name: &String| {
            let mut origins = self.exported(unit, name, &mut BTreeSet::new());
            Some((name.clone(), origins.pop_first().filter(|_| origins.is_empty())?))
        };
        names.into_iter().filter_map(only).collect()
    }

    /// All that a name of `unit` may stand for. `seen` ends a circle of exports.
    pub(super) fn origins(&self, unit: Unit, binding: &Binding, seen: &mut BTreeSet<Origin>) -> BTreeSet<Origin> {
        let Linked { interface, targets, .. } = &self.units[unit];
        match binding {
            Binding::Own(name) => match interface.imports.get(name) {
                Some(imported) => self.origins(unit, imported, seen),
                None => [(unit, name.clone())].into(),
            },
            Binding::Imported(request, name) => {
                targets[*request].map(|target| self.exported(target, name, seen)).unwrap_or_default()
            }
        }
    }

    fn exported(&self, unit: Unit, name: &str, seen: &mut BTreeSet<Origin>) -> BTreeSet<Origin> {
        let Linked { interface, targets, .. } = &self.units[unit];
        match interface.exports.get(name) {
            None if name == NAMESPACE => [(unit, name.to_owned())].into(),
            _ if !seen.insert((unit, name.to_owned())) => BTreeSet::new(),
            Some(binding) => self.origins(unit, binding, seen),
            None if name == DEFAULT => BTreeSet::new(),
            None => {
                let stars = interface.stars.iter().filter_map(|star| targets[*star]);
                stars.flat_map(|star| self.exported(star, name, seen)).collect()
            }
        }
    }
}

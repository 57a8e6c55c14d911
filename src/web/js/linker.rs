//! Links ES modules into one classic script.
//!
//! Each module becomes a function, so it keeps its names, fails alone and runs only when it is asked for;
//! `templates/modules.js` runs them. An export that is used gets a *link*, a variable that all the functions share. It
//! holds the export itself if that is a function which never changes, and otherwise a function that reads it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::interface::{Binding, DEFAULT, Interface, NAMESPACE};
use super::marks::{PREFIX, as_written, is_as_written, minifiable};
use super::{Author, Kind, Request, Source, quote};
use crate::support::edits::Edits;
use crate::support::error::{Result, nearest};
use crate::web::address::HOLE;

const RUNTIME: &str = include_str!("../../../templates/modules.js");
/// The name of each module's function.
pub(super) const MODULE: &str = "$$linked_module";
/// Carries `import()` out to classic scripts, without a global that they could see by name.
const CLASSIC_IMPORT: &str = "globalThis[Symbol.for(\"import\")]";

/// Finds what scripts import.
pub trait Resolve {
    /// `None` leaves a call of `import()` to the browser.
    fn resolve(&mut self, importer: &Source, request: &Request) -> Result<Option<Source>>;

    /// Each specifier that fits one with holes, and names a module.
    fn specifiers(&self, importer: &Source, pattern: &str) -> Vec<String>;

    /// The script's `import.meta.url`, relative to the document's base, or to the worker's own address.
    fn address(&self, source: &Source) -> String;
}

/// A script that the linker holds.
pub type Unit = usize;

struct Linked {
    source: Source,
    interface: Interface,
    address: String,
    /// What each of its requests leads to, by specifier: one module, none, or several if the specifier is computed.
    targets: Vec<Vec<(String, Unit)>>,
}

impl Linked {
    fn target(&self, request: usize) -> Option<Unit> {
        self.targets[request].first().map(|(_, unit)| *unit)
    }
}

#[derive(Default)]
pub struct Linker {
    units: Vec<Linked>,
    by_path: BTreeMap<PathBuf, Unit>,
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
        let mut found = Vec::new();
        for request in &interface.requests {
            let is_computed = request.specifier.contains(HOLE);
            let specifiers = if is_computed {
                resolver.specifiers(&source, &request.specifier)
            } else {
                vec![request.specifier.clone()]
            };
            let mut modules = Vec::new();
            for specifier in specifiers {
                let one = Request { specifier, ..request.clone() };
                modules.extend(resolver.resolve(&source, &one)?.map(|module| (one.specifier, module)));
            }
            found.push(modules);
        }
        self.units.push(Linked { address: resolver.address(&source), source, interface, targets: Vec::new() });
        for modules in found {
            let targets = modules.into_iter().map(|(specifier, module)| Ok((specifier, self.add(module, resolver)?)));
            let targets = targets.collect::<Result<_>>()?;
            self.units[unit].targets.push(targets);
        }
        Ok(unit)
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.units.iter().map(|unit| &unit.source)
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

    /// A classic script, with its calls of `import()` led to the modules.
    pub fn classic(&self, unit: Unit) -> Source {
        let Linked { source, .. } = &self.units[unit];
        let mut edits = Edits::default();
        self.lead_calls(unit, &mut edits, |target| format!("{CLASSIC_IMPORT}[{target}]"));
        Source { text: edits.apply(&source.text), ..source.clone() }
    }

    /// An expression that sets up every module. Its value is a function that runs one, given its unit.
    pub fn modules(&self) -> Result<String> {
        let mut writer = Writer { linker: self, links: BTreeMap::new(), namespaces: BTreeSet::new() };
        let bodies = (0..self.units.len()).map(|unit| writer.body(unit)).collect::<Result<Vec<_>>>()?;

        let mut shared = String::new();
        let called = |kind: Option<Kind>| -> BTreeSet<Unit> {
            let units = self.units.iter().filter(|linked| kind.is_none_or(|kind| linked.source.kind == kind));
            let requests = units.flat_map(|linked| linked.interface.requests.iter().zip(&linked.targets));
            requests
                .filter(|(request, _)| request.call.is_some())
                .flat_map(|(_, targets)| targets)
                .map(|(_, unit)| *unit)
                .collect()
        };
        for unit in called(None) {
            let namespace = writer.namespace(unit);
            shared += &format!(
                "async function {PREFIX}import{unit}() {{ await 0; await {PREFIX}run({unit}); return {namespace}; }}\n"
            );
        }
        let carried: Vec<_> =
            called(Some(Kind::Classic)).iter().map(|unit| format!("{unit}: {PREFIX}import{unit}")).collect();
        if !carried.is_empty() {
            shared += &format!("{CLASSIC_IMPORT} = {{ ...{CLASSIC_IMPORT}, {} }};\n", carried.join(", "));
        }
        shared += &writer.namespace_objects();

        // The user's modules stand outside the part that is minified, and share only global and linked names with it.
        let (mut users, mut entries) = (String::new(), Vec::new());
        for (unit, body) in bodies.into_iter().enumerate() {
            let Some(body) = body else {
                entries.push("[function* () {}]".to_owned());
                continue;
            };
            let linked @ Linked { source, interface, .. } = &self.units[unit];
            let mut function = writer.function(unit, body);
            if source.author != Author::Glue || is_as_written(&source.text) {
                users += &as_written(&format!("var {MODULE}{unit} = {function};"));
                function = format!("{MODULE}{unit}");
            }
            let statics = interface.requests.iter().enumerate().filter(|(_, request)| request.call.is_none());
            let imports: String =
                statics.filter_map(|(index, _)| linked.target(index)).map(|unit| format!(", {unit}")).collect();
            entries.push(format!("[{function}{imports}]"));
        }
        let variables: String = writer.links.values().map(|link| format!("var {link};\n")).collect();
        let entries = entries.join(",\n");
        let glue = minifiable(&format!("{variables}{shared}const {PREFIX}run = ({RUNTIME})([\n{entries}\n]);"));
        Ok(format!("(() => {{\n{users}{glue}return {PREFIX}run;\n}})()"))
    }

    /// `loader` names the function that imports a module.
    fn lead_calls(&self, unit: Unit, edits: &mut Edits, loader: impl Fn(Unit) -> String) {
        let Linked { interface, targets, .. } = &self.units[unit];
        for (request, targets) in interface.requests.iter().zip(targets) {
            let (Some(call), [(_, first), ..]) = (&request.call, &targets[..]) else { continue };
            if !request.specifier.contains(HOLE) {
                edits.replace(call.clone(), format!("{}()", loader(*first)));
                continue;
            }
            // It starts with a word, as `import` does, so that it cannot join the line before.
            let choices: String =
                targets.iter().map(|(name, unit)| format!("{}: {}, ", quote(name), loader(*unit))).collect();
            let missing = "Promise.reject(new TypeError(`Failed to fetch dynamically imported module: ${name}`))";
            let choose = format!("Object((name) => ({{ {choices} }})[name.replace(/[?#].*/, '')]?.() ?? {missing})");
            edits.replace(call.start..call.start + "import".len(), choose);
        }
    }
}

/// A module's code, before its exports are known to be used.
struct ModuleCode {
    text: String,
    /// The imports that an `eval` in it may name, as the properties of an object.
    for_eval: Option<String>,
}

struct Writer<'a> {
    linker: &'a Linker,
    /// The link to each top-level variable that another module uses.
    links: BTreeMap<(Unit, String), String>,
    /// The modules whose namespace object is used.
    namespaces: BTreeSet<Unit>,
}

impl Writer<'_> {
    /// `None` for a classic script.
    fn body(&mut self, unit: Unit) -> Result<Option<ModuleCode>> {
        let linked @ Linked { source, interface, address, .. } = &self.linker.units[unit];
        if source.kind == Kind::Classic {
            return Ok(None);
        }
        for (index, request) in interface.requests.iter().enumerate() {
            linked.target(index).iter().try_for_each(|target| self.check_names(source, request, *target))?;
        }
        let mut edits = interface.edits.clone();
        self.linker.lead_calls(unit, &mut edits, |target| format!("{PREFIX}import{target}"));
        for mention in &interface.mentions {
            if mention.is_written {
                return Err(
                    source.mistake(mention.range.start, &format!("`{}` is an import, and cannot be set", mention.name))
                );
            }
            let value = self.value(unit, &Binding::Own(mention.name.clone()));
            let key = if mention.is_shorthand { format!("{}: ", mention.name) } else { String::new() };
            edits.replace(mention.range.clone(), if mention.follows_new { format!("({value})") } else { key + &value });
        }
        for meta in &interface.metas {
            let url = format!("new URL({}, globalThis.document?.baseURI ?? location).href", quote(address));
            edits.replace(meta.clone(), format!("Object({{ url: {url} }})"));
        }
        let for_eval = interface.has_eval.then(|| {
            let getter = |(name, binding)| format!("get {name}() {{ return {}; }},", self.value(unit, binding));
            interface.imports.iter().map(getter).collect()
        });
        Ok(Some(ModuleCode { text: edits.apply(&source.text), for_eval }))
    }

    fn function(&self, unit: Unit, ModuleCode { text, for_eval }: ModuleCode) -> String {
        let Linked { interface, .. } = &self.linker.units[unit];
        let mut exports = String::new();
        for ((_, name), link) in self.links.range((unit, String::new())..(unit + 1, String::new())) {
            let variable = if name == DEFAULT { &format!("{PREFIX}{DEFAULT}") } else { name };
            let reader = if interface.constant_functions.contains(name) { "" } else { "() => " };
            exports += &format!("{link} = {reader}{variable};\n");
        }
        let keyword = if interface.awaits { "async function*" } else { "function*" };
        let function = format!("{keyword} {MODULE}() {{\n\"use strict\";\n{exports}yield;\n{text}\n}}");
        match for_eval {
            Some(imports) => format!("(() => {{ with ({{ {imports} }}) return {function}; }})()"),
            None => function,
        }
    }

    fn check_names(&self, importer: &Source, request: &Request, target: Unit) -> Result<()> {
        let Some(name) = request.names.iter().find(|name| self.export(target, name, &mut Vec::new()).is_none()) else {
            return Ok(());
        };
        let error = importer.mistake(request.offset, &format!("`{}` exports no `{name}`", request.specifier));
        let names = self.export_names(target, &mut BTreeSet::new());
        Err(match nearest(name, names.iter().map(String::as_str)) {
            Some(near) => error.help(format!("did you mean `{near}`?")),
            None if names.is_empty() => error.help("it exports nothing"),
            None => error.help(format!("it exports: {}", Vec::from_iter(names).join(", "))),
        })
    }

    /// An expression for what a name of `unit` stands for, as another module sees it.
    fn value(&mut self, unit: Unit, binding: &Binding) -> String {
        let origin = self.origin(unit, binding, &mut Vec::new());
        origin.map_or_else(|| "undefined".to_owned(), |origin| self.read(origin))
    }

    fn read(&mut self, (unit, name): (Unit, String)) -> String {
        if name == NAMESPACE {
            return self.namespace(unit);
        }
        let call = if self.linker.units[unit].interface.constant_functions.contains(&name) { "" } else { "()" };
        let fresh = format!("{PREFIX}{}", self.links.len());
        format!("{}{call}", self.links.entry((unit, name)).or_insert(fresh))
    }

    /// The module that declares what a name stands for, and its name there. `trail` ends a circle of exports.
    fn origin(&self, unit: Unit, binding: &Binding, trail: &mut Vec<(Unit, String)>) -> Option<(Unit, String)> {
        let linked = &self.linker.units[unit];
        match binding {
            Binding::Own(name) => match linked.interface.imports.get(name) {
                Some(imported) => self.origin(unit, imported, trail),
                None => Some((unit, name.clone())),
            },
            Binding::Imported(request, name) if name == NAMESPACE => Some((linked.target(*request)?, name.clone())),
            Binding::Imported(request, name) => self.export(linked.target(*request)?, name, trail),
        }
    }

    fn export(&self, unit: Unit, name: &str, trail: &mut Vec<(Unit, String)>) -> Option<(Unit, String)> {
        let step = (unit, name.to_owned());
        if trail.contains(&step) {
            return None;
        }
        trail.push(step);
        let linked = &self.linker.units[unit];
        match linked.interface.exports.get(name) {
            Some(binding) => self.origin(unit, binding, trail),
            None if name == DEFAULT => None,
            None => linked.interface.stars.iter().find_map(|&star| self.export(linked.target(star)?, name, trail)),
        }
    }

    fn export_names(&self, unit: Unit, seen: &mut BTreeSet<Unit>) -> BTreeSet<String> {
        let linked = &self.linker.units[unit];
        let mut names: BTreeSet<_> = linked.interface.exports.keys().cloned().collect();
        for target in linked.interface.stars.iter().filter_map(|&star| linked.target(star)) {
            if seen.insert(target) {
                names.extend(self.export_names(target, seen).into_iter().filter(|name| name != DEFAULT));
            }
        }
        names
    }

    fn namespace(&mut self, unit: Unit) -> String {
        if let Some(Binding::Own(value)) = self.linker.units[unit].interface.exports.get(NAMESPACE) {
            return self.read((unit, value.clone()));
        }
        self.namespaces.insert(unit);
        format!("{PREFIX}namespace{unit}()")
    }

    /// A function for each namespace object that is used, those that other namespaces hold included.
    fn namespace_objects(&mut self) -> String {
        let (mut done, mut text) = (BTreeSet::new(), String::new());
        while let Some(&unit) = self.namespaces.difference(&done).next() {
            done.insert(unit);
            let mut getters = String::new();
            for name in self.export_names(unit, &mut BTreeSet::new()) {
                if let Some(origin) = self.export(unit, &name, &mut Vec::new()) {
                    getters += &format!("get {}() {{ return {}; }},\n", quote(&name), self.read(origin));
                }
            }
            let object = format!(
                "Object.defineProperty({{ __proto__: null,\n{getters}}}, Symbol.toStringTag, {{ value: \"Module\" }})"
            );
            let name = format!("{PREFIX}namespace{unit}");
            text += &format!("function {name}() {{ return {name}.object ??= {object}; }}\n");
        }
        text
    }
}

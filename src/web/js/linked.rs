//! Writes what a [`Linker`] has gathered as one classic script.
//!
//! Each module becomes a function, so it keeps its names, fails alone and runs only when it is asked for;
//! `templates/modules.js` runs them. An export that is used gets a *link*, a variable that all the functions share. It
//! holds the export itself if that is there before the module runs, and otherwise a function that reads it.
//!
//! An import that cannot change is a constant of the same name, so the code that uses it stays as it was written. Any
//! other is read through its link wherever it stands.

use std::collections::{BTreeMap, BTreeSet};

use super::interface::{Binding, DEFAULT, NAMESPACE};
use super::linker::{Linked, Linker, Origin, Unit, stand_in};
use super::marks::{MODULE, PREFIX, as_written, is_as_written, minifiable};
use super::{Author, Kind, Source, quote};
use crate::support::edits::Edits;
use crate::support::error::Result;

const RUNTIME: &str = include_str!("../../../templates/modules.js");

/// A module for the browser's own loader, which hands on the exports of the linked one that has `key`.
pub fn facade(key: &str, exports: &[String]) -> String {
    stand_in("", &format!("await {PREFIX}modules[{}]()", quote(key)), exports).text
}

impl Linker {
    /// A classic script, with its calls of `import()` led to the modules.
    pub fn classic(&self, unit: Unit) -> Source {
        let Linked { source, .. } = &self.units[unit];
        let mut edits = Edits::default();
        self.lead_calls(unit, &mut edits, |target| format!("{PREFIX}modules[{}]()", quote(&self.units[target].key)));
        Source { text: edits.apply(&source.text), ..source.clone() }
    }

    /// An expression that sets up every module. Its value is a function that runs one, given its unit.
    pub fn modules(&self) -> Result<String> {
        self.check_imports()?;
        let called_by = |kind: Kind| {
            let units = self.units.iter().filter(move |linked| linked.source.kind == kind);
            let requests = units.flat_map(|linked| linked.interface.requests.iter().zip(&linked.targets));
            requests.filter(|(request, _)| request.call.is_some()).filter_map(|(_, target)| *target)
        };
        let mut by_key = self.exposed.clone();
        by_key.extend(called_by(Kind::Classic).map(|unit| (self.units[unit].key.clone(), unit)));
        let on_demand: BTreeSet<_> = called_by(Kind::Module).chain(by_key.values().copied()).collect();

        let mut writer = Writer { linker: self, links: BTreeMap::new(), namespaces: BTreeMap::new() };
        let modules = (0..self.units.len()).filter(|unit| self.units[*unit].source.kind == Kind::Module);
        let bodies: BTreeMap<_, _> = modules.map(|unit| (unit, writer.body(unit))).collect();
        on_demand.iter().for_each(|unit| writer.namespace(*unit));

        // The user's modules stand outside the part that is minified, and share only global and linked names with it.
        let (mut users, mut entries) = (String::new(), Vec::new());
        for (unit, linked @ Linked { source, .. }) in self.units.iter().enumerate() {
            let Some(body) = bodies.get(&unit) else {
                entries.push("[function* () {}]".to_owned());
                continue;
            };
            let mut function = writer.function(unit, body, on_demand.contains(&unit));
            if source.author != Author::Glue || is_as_written(&source.text) {
                users += &as_written(&format!("var {MODULE}{unit} = {function};"));
                function = format!("{MODULE}{unit}");
            }
            entries.push(format!("[{function}{}]", String::from_iter(linked.imports().map(|own| format!(", {own}")))));
        }

        let variables: String = writer.links.values().map(|link| format!("var {link};\n")).collect();
        let waits = !on_demand.is_empty() || self.units.iter().any(|linked| linked.interface.awaits);
        let runner = if waits { "waiting" } else { "inOrder" };
        let mut glue =
            format!("{variables}{RUNTIME}const {PREFIX}run = {PREFIX}{runner}([\n{}\n]);", entries.join(",\n"));
        if !by_key.is_empty() {
            glue += &format!("{PREFIX}publish({PREFIX}run, {});", serde_json::json!(Vec::from_iter(by_key)));
        }
        Ok(format!("(() => {{\n{users}{}return {PREFIX}run;\n}})()", minifiable(&glue)))
    }

    /// A statement that sets up every module, and runs one.
    pub fn run(&self, unit: Unit) -> Result<String> {
        // A module that awaits is ready to run only a moment after it is set up, and `load` waits for that.
        let waits = self.units.iter().any(|linked| linked.interface.awaits);
        Ok(self.modules()?
            + &if waits { format!(".load({unit}).catch(globalThis.reportError);") } else { format!("({unit});") })
    }

    /// `load` gives the call that imports a module. Any other address is for `templates/layer/imports.js`, and then for
    /// the browser.
    fn lead_calls(&self, unit: Unit, edits: &mut Edits, load: impl Fn(Unit) -> String) {
        let Linked { interface, targets, address, .. } = &self.units[unit];
        for (request, target) in interface.requests.iter().zip(targets) {
            match (&request.call, target) {
                (Some(call), Some(target)) => edits.replace(call.range.clone(), load(*target)),
                (Some(call), None) if call.is_computed => {
                    let (start, parts) = (call.range.start, if call.has_options { "name, options" } else { "name" });
                    let ours = format!("globalThis.{PREFIX}import?.({}, name)", quote(address));
                    let function = interface.in_brackets(start, &format!("({parts}) => {ours} ?? import({parts})"));
                    edits.replace(start..start + "import".len(), function);
                }
                _ => {}
            }
        }
    }
}

/// A module's code, before it is known which of its exports are used.
struct Body {
    /// What runs as the module is set up.
    setup: String,
    text: String,
}

struct Writer<'a> {
    linker: &'a Linker,
    /// The link to each top-level variable that another module uses.
    links: BTreeMap<Origin, String>,
    /// The getters of each namespace object that is used.
    namespaces: BTreeMap<Unit, String>,
}

impl Writer<'_> {
    fn body(&mut self, unit: Unit) -> Body {
        let Linked { source, interface, address, .. } = &self.linker.units[unit];
        let (mut setup, mut constants, mut edits) = (String::new(), String::new(), interface.edits.clone());
        self.linker.lead_calls(unit, &mut edits, |target| format!("{PREFIX}run.load({target})"));

        let (is_in_cycle, mut refresh) = (self.linker.is_in_cycle(unit), String::new());
        for name in interface.imports.keys() {
            let mentions = interface.mentions.get(name).map_or(&[][..], Vec::as_slice);
            let origin = self.linker.origins(unit, &Binding::Own(name.clone()), &mut BTreeSet::new()).pop_first();
            let Some(origin) = origin.filter(|_| !mentions.is_empty() || !interface.evals.is_empty()) else { continue };
            let can_change = is_in_cycle || self.linker.units[origin.0].interface.variables.contains(&origin.1);
            let (link, value) = self.read(origin);
            if !can_change {
                constants += &format!("const {name} = {value};\n");
                continue;
            }
            // Where a function's text is run elsewhere, as in a worker, there is no link and the name counts.
            let value_or_name = format!("typeof {link} == \"undefined\" ? {name} : {value}");
            for mention in mentions.iter().filter(|mention| !mention.is_written) {
                let key = if mention.is_shorthand { format!("{name}: ") } else { String::new() };
                edits.replace(mention.range.clone(), key + &interface.in_brackets(mention.range.start, &value_or_name));
            }
            setup += &if interface.evals.is_empty() {
                format!("const {name} = void 0;\n")
            } else {
                format!("let {name};\n")
            };
            refresh += &format!("try {{ {name} = {value}; }} catch {{}}\n");
        }
        // Code that is given to `eval` has only the names, so those are brought up to date ahead of it.
        if !refresh.is_empty() && !interface.evals.is_empty() {
            setup += &format!("function {PREFIX}refresh() {{\n{refresh}}}\n");
            for call in &interface.evals {
                edits.insert(call.start, format!("{}({PREFIX}refresh(), ", interface.separator(call.start)));
                edits.insert(call.end, ")");
            }
        }

        if !interface.metas.is_empty() {
            interface.metas.iter().for_each(|meta| edits.replace(meta.clone(), format!("{PREFIX}meta")));
            setup += &format!("const {PREFIX}meta = {PREFIX}describe({}, {PREFIX}own);\n", quote(address));
        }
        if interface.may_resolve {
            setup += &format!("{PREFIX}meta.resolve = (name) => {PREFIX}resolve({PREFIX}meta.url, name);\n");
        }
        Body { setup: setup + &interface.setup, text: constants + &edits.apply(&source.text) }
    }

    fn function(&self, unit: Unit, Body { setup, text }: &Body, is_on_demand: bool) -> String {
        let Linked { interface, .. } = &self.linker.units[unit];
        let mut setup = setup.clone();
        if let Some(getters) = self.namespaces.get(&unit) {
            setup += &format!("const {PREFIX}namespace = {PREFIX}seal({{\n{getters}}});\n");
        }
        if is_on_demand {
            let (own, whole) = (format!("{PREFIX}namespace"), interface.exports.get(NAMESPACE));
            let namespace = if let Some(Binding::Own(whole)) = whole { whole } else { &own };
            setup += &format!("{PREFIX}own.namespace = () => {namespace};\n");
        }
        // A copy that a query makes of the module leaves the links to the first.
        let assign = if self.linker.exposed.is_empty() { "=" } else { "??=" };
        for (origin @ (_, name), link) in self.links.range((unit, String::new())..(unit + 1, String::new())) {
            let reader = if self.is_there_at_setup(origin) { "" } else { "() => " };
            setup += &format!("{link} {assign} {reader}{};\n", variable(name));
        }
        let keyword = if interface.awaits { "async function*" } else { "function*" };
        let own = if is_on_demand || !interface.metas.is_empty() { format!("{PREFIX}own") } else { String::new() };
        format!("{keyword} {MODULE}({own}) {{\n\"use strict\";\n{setup}yield;\n{text}\n}}")
    }

    fn is_there_at_setup(&self, (unit, name): &Origin) -> bool {
        name == NAMESPACE || self.linker.units[*unit].interface.constant_functions.contains(name)
    }

    /// The link to a variable, and an expression for its value in another module.
    fn read(&mut self, origin: Origin) -> (String, String) {
        if origin.1 == NAMESPACE {
            self.namespace(origin.0);
        }
        let (call, fresh) =
            (if self.is_there_at_setup(&origin) { "" } else { "()" }, format!("{PREFIX}{}", self.links.len()));
        let link = self.links.entry(origin).or_insert(fresh);
        (link.clone(), format!("{link}{call}"))
    }

    fn namespace(&mut self, unit: Unit) {
        if self.namespaces.contains_key(&unit) {
            return;
        }
        // It may hold itself.
        self.namespaces.insert(unit, String::new());
        let mut getters = String::new();
        for (name, origin) in self.linker.exports(unit) {
            let value = if origin.0 == unit { variable(&origin.1) } else { self.read(origin).1 };
            getters += &format!("get {}() {{ return {value}; }},\n", quote(&name));
        }
        self.namespaces.insert(unit, getters);
    }
}

/// What holds a top-level name inside its module's function.
fn variable(name: &str) -> String {
    match name {
        NAMESPACE => format!("{PREFIX}namespace"),
        DEFAULT => format!("{PREFIX}{DEFAULT}"),
        _ => name.to_owned(),
    }
}

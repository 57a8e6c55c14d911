//! What a module asks of its host, and what it says about itself.

use wasmparser::{Export, FunctionBody, Operator, Parser, Payload, TypeRef};

use crate::support::error::{Error, Result};

/// Past this many, a list of missing imports is only counted.
const MOST_NAMED: usize = 12;

#[derive(Clone, Copy, Debug)]
pub struct Import<'a> {
    pub module: &'a str,
    pub name: &'a str,
}

#[derive(Default)]
pub struct ModuleInterface<'a> {
    pub imports: Vec<Import<'a>>,
    /// Whether its memory is shared.
    pub has_threads: bool,
    /// Its data segments, where its strings are.
    pub data: Vec<&'a [u8]>,
    exports: Vec<Export<'a>>,
    imported_functions: Vec<&'a str>,
    bodies: Vec<FunctionBody<'a>>,
    custom_sections: Vec<(&'a str, &'a [u8])>,
}

impl<'a> ModuleInterface<'a> {
    pub fn read(module: &'a [u8]) -> Result<Self> {
        Self::parse(module).map_err(|cause| Error::build(format!("could not read the module: {cause}")))
    }

    fn parse(module: &'a [u8]) -> wasmparser::Result<Self> {
        let mut interface = Self::default();
        for payload in Parser::new(0).parse_all(module) {
            match payload? {
                Payload::ImportSection(section) => {
                    for import in section.into_imports() {
                        let import = import?;
                        interface.imports.push(Import { module: import.module, name: import.name });
                        interface.has_threads |= matches!(import.ty, TypeRef::Memory(memory) if memory.shared);
                        if matches!(import.ty, TypeRef::Func(_)) {
                            interface.imported_functions.push(import.name);
                        }
                    }
                }
                Payload::ExportSection(section) => {
                    interface.exports = section.into_iter().collect::<wasmparser::Result<_>>()?
                }
                Payload::MemorySection(section) => {
                    interface.has_threads |= section.into_iter().flatten().any(|memory| memory.shared);
                }
                Payload::DataSection(section) => {
                    interface.data = section.into_iter().flatten().map(|own| own.data).collect()
                }
                Payload::CodeSectionEntry(body) => interface.bodies.push(body),
                Payload::CustomSection(section) => interface.custom_sections.push((section.name(), section.data())),
                _ => {}
            }
        }
        Ok(interface)
    }

    pub fn custom_section(&self, name: &str) -> Option<&'a [u8]> {
        self.custom_sections.iter().find(|section| section.0 == name).map(|section| section.1)
    }

    pub fn export_names(&self) -> impl Iterator<Item = &'a str> {
        self.exports.iter().map(|export| export.name)
    }

    /// Those that neither the linker nor wasm-bindgen has added.
    pub fn own_exports(&self) -> impl Iterator<Item = &'a str> {
        self.export_names().filter(|name| !name.starts_with("__") && *name != "memory")
    }

    /// Whether the function `export` is there, and does anything but call the import `chore`.
    pub fn does_more_than(&self, export: &str, chore: &str) -> bool {
        let Some(function) = self.exports.iter().find(|candidate| candidate.name == export) else { return false };
        let is_chore = |index: u32| self.imported_functions.get(index as usize) == Some(&chore);
        let own = (function.index as usize).checked_sub(self.imported_functions.len());
        let Some(Ok(code)) = own.and_then(|own| self.bodies.get(own)).map(FunctionBody::get_operators_reader) else {
            return !is_chore(function.index);
        };
        code.into_iter().flatten().any(|operator| match operator {
            Operator::Call { function_index } => !is_chore(function_index),
            other => other != Operator::End,
        })
    }

    /// Fails, naming them, if there are imports that are not supplied. `lack` ends the message.
    pub fn check(&self, lack: &str, supplies: impl Fn(Import) -> bool) -> Result<()> {
        let missing: Vec<_> = self.imports.iter().filter(|import| !supplies(**import)).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let mut names: Vec<_> =
            missing.iter().take(MOST_NAMED).map(|import| format!("`{}.{}`", import.module, import.name)).collect();
        if missing.len() > MOST_NAMED {
            names.push(format!("and {} more", missing.len() - MOST_NAMED));
        }
        Err(Error::build(format!("the module imports {}, which {lack}", names.join(", "))))
    }
}

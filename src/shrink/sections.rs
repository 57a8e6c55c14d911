//! Reads a module's sections without rebuilding it.

use std::collections::{BTreeMap, BTreeSet};

use wasmparser::{BinaryReader, KnownCustom, Name, Parser, Payload, Result, TypeRef};

use crate::support::error::Error;

pub fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::build(format!("could not shrink the module: {cause:#}"))
}

/// The magic number and the version.
const PREAMBLE: usize = 8;
const CUSTOM: u8 = 0;

pub fn without_custom(module: &[u8]) -> Result<Vec<u8>> {
    keep_custom(module, None)
}

pub fn with_only_names(module: &[u8]) -> Result<Vec<u8>> {
    keep_custom(module, Some("name"))
}

fn keep_custom(module: &[u8], name: Option<&str>) -> Result<Vec<u8>> {
    let mut reader = BinaryReader::new(module, 0);
    let mut kept = reader.read_bytes(PREAMBLE)?.to_vec();
    while !reader.eof() {
        let start = reader.current_position();
        let id = reader.read_u8()?;
        let mut content = reader.read_reader()?;
        if id != CUSTOM || Some(content.read_string()?) == name {
            kept.extend_from_slice(&module[start..reader.current_position()]);
        }
    }
    Ok(kept)
}

pub fn import_names(module: &[u8]) -> Result<BTreeSet<&str>> {
    for payload in Parser::new(0).parse_all(module) {
        if let Payload::ImportSection(section) = payload? {
            return section.into_imports().map(|import| Ok(import?.name)).collect();
        }
    }
    Ok(BTreeSet::new())
}

/// The name of each function that the module defines, in order; empty where it has none.
pub fn function_names(module: &[u8]) -> Result<Vec<&str>> {
    let (mut imported, mut defined, mut names) = (0, 0, BTreeMap::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::FunctionSection(section) => defined = section.count(),
            Payload::CustomSection(section) => {
                let KnownCustom::Name(subsections) = section.as_known() else { continue };
                for subsection in subsections {
                    let Name::Function(map) = subsection? else { continue };
                    names =
                        map.into_iter().map(|naming| naming.map(|it| (it.index, it.name))).collect::<Result<_>>()?;
                }
            }
            _ => {}
        }
    }
    Ok((imported..imported + defined).map(|index| names.get(&index).copied().unwrap_or_default()).collect())
}

//! A page's import maps, as one.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::page::Page;
use crate::support::error::{Error, Result};
use crate::web::address;

#[derive(Default, Deserialize)]
pub struct ImportMap {
    #[serde(default)]
    imports: BTreeMap<String, String>,
    #[serde(default)]
    scopes: BTreeMap<String, BTreeMap<String, String>>,
}

impl ImportMap {
    pub fn of(page: &Page, base: &str) -> Result<Self> {
        let mut whole = Self::default();
        for element in
            page.document.live().filter(|element| element.name == "script" && element.media_type() == "importmap")
        {
            let unreadable =
                |cause| page.place(element.tag.start, Error::input(format!("could not read the import map: {cause}")));
            let mut map: Self = serde_json::from_str(&element.text).map_err(unreadable)?;
            map.imports.append(&mut whole.imports);
            whole.imports = map.imports;
            let scopes =
                map.scopes.into_iter().filter_map(|(scope, imports)| Some((address::path(&scope, base)?, imports)));
            whole.scopes.extend(scopes);
        }
        Ok(whole)
    }

    /// What holds for the document's own code.
    pub fn imports(&self) -> &BTreeMap<String, String> {
        &self.imports
    }

    /// The address for a specifier in the script at `importer`: by the whole specifier, or by its longest prefix that
    /// ends in `/`.
    pub fn get(&self, specifier: &str, importer: &str) -> Option<String> {
        let scoped =
            self.scopes.iter().rev().filter(|(scope, _)| importer.starts_with(*scope)).map(|(_, imports)| imports);
        scoped.chain([&self.imports]).flat_map(|imports| imports.iter().rev()).find_map(|(key, address)| {
            let rest = specifier.strip_prefix(key.as_str()).filter(|rest| rest.is_empty() || key.ends_with('/'))?;
            Some(format!("{address}{rest}"))
        })
    }
}

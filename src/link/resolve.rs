//! Leads each import to its script: one of the site's, or one of our templates.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::site::{Destination, Site};
use crate::support::error::Result;
use crate::support::{built_in, files};
use crate::web::address;
use crate::web::js::{self, Author, Kind, Request, Resolve, Source, TEMPLATE_SCHEME};

/// The folder that the templates seem to lie in.
const TEMPLATE_FOLDER: &str = "<stickfight>";

pub struct Resolver<'a> {
    site: &'a Site,
    /// The folder that `import.meta.url` is given from.
    home: &'a str,
    /// The query that each file was first asked for under.
    first_queries: BTreeMap<String, String>,
    /// The query of each module, by its path.
    queries: BTreeMap<PathBuf, String>,
}

impl<'a> Resolver<'a> {
    pub fn new(site: &'a Site, home: &'a str) -> Self {
        Self { site, home, first_queries: BTreeMap::new(), queries: BTreeMap::new() }
    }

    /// A file under a second query is a second module, as it is in a browser. With no address `written`, it is the first.
    pub fn as_module(&mut self, file: &Source, written: Option<&str>) -> Source {
        let mut module = Source { kind: Kind::Module, ..file.clone() };
        if let Some(query) = written.map(|written| &written[written.find(['?', '#']).unwrap_or(written.len())..]) {
            if self.first_queries.entry(file.address.clone()).or_insert(query.into()) != query {
                module.path.as_mut_os_string().push(format!(" ({query})"));
            }
            self.queries.insert(module.path.clone(), query.into());
        }
        module
    }

    fn query(&self, source: &Source) -> &str {
        self.queries.get(&source.path).map_or("", String::as_str)
    }
}

fn template(importer: &Source, specifier: &str) -> Option<Source> {
    let beside = || Some(files::tidy(&importer.path.parent()?.join(specifier)));
    let path =
        specifier.strip_prefix(TEMPLATE_SCHEME).map(|name| Path::new(TEMPLATE_FOLDER).join(name)).or_else(beside)?;
    let name = path.strip_prefix(TEMPLATE_FOLDER).ok()?;
    let (_, text) = built_in::under("templates").find(|(own, _)| Path::new(own) == name)?;
    Some(Source::glue(&path, Kind::Module, text))
}

impl Resolve for Resolver<'_> {
    fn resolve(&mut self, importer: &Source, request: &Request) -> Result<Option<Source>> {
        let (Site { scripts, folders, .. }, specifier) = (self.site, &request.specifier);
        if let Some(template) = template(importer, specifier).filter(|_| importer.author == Author::Glue) {
            return Ok(Some(template));
        }
        match scripts.destination(specifier, &importer.address, folders) {
            Destination::Outside { is_mapped: false, .. } if request.call.is_some() => Ok(None),
            Destination::Outside { address, .. } => {
                Ok(Some(js::stand_in("", &format!("await import({})", js::quote(&address)), &request.names)))
            }
            Destination::Path(key) | Destination::Package(key) => Ok(Some(match scripts.file(&key) {
                Some(script) => {
                    let mapped = scripts.import_map.get(specifier, &importer.address);
                    let written = (importer.author != Author::Glue).then_some(mapped.as_ref().unwrap_or(specifier));
                    self.as_module(&script.source, written.map(String::as_str))
                }
                None => {
                    let message = js::quote(&format!("Failed to fetch dynamically imported module: {specifier}"));
                    Source::glue(key, Kind::Module, format!("throw new TypeError({message});"))
                }
            })),
        }
    }

    fn address(&self, source: &Source) -> String {
        // No path of the builder's may reach the page.
        let climb = "../".repeat(address::within_root(self.home).matches('/').count());
        let is_inline = matches!(source.author, Author::Inline(_));
        let path = address::encode(address::within_root(&source.address));
        if is_inline { String::new() } else { climb + &path + self.query(source) }
    }

    fn key(&self, source: &Source) -> String {
        match address::within_root(&source.address) {
            "" => source.path.to_string_lossy().into(),
            path => path.to_owned() + self.query(source),
        }
    }
}

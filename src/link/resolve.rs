//! Leads each import to its script: one of the site's, or one of our templates.

use std::collections::BTreeMap;
use std::path::Path;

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
    /// The query that each file was first imported under.
    queries: BTreeMap<String, String>,
}

impl<'a> Resolver<'a> {
    pub fn new(site: &'a Site, home: &'a str) -> Self {
        Self { site, home, queries: BTreeMap::new() }
    }

    /// A file under a second query is a second module, as it is in a browser.
    fn as_imported(&mut self, file: &Source, importer: &Source, specifier: &str) -> Source {
        let mut module = Source { kind: Kind::Module, ..file.clone() };
        let query = specifier.find(['?', '#']).map_or("", |start| &specifier[start..]);
        if importer.author != Author::Glue && self.queries.entry(file.address.clone()).or_insert(query.into()) != query
        {
            module.path.as_mut_os_string().push(format!(" ({query})"));
        }
        module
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
                Some(script) => self.as_imported(&script.source, importer, specifier),
                None => {
                    let message = js::quote(&format!("Failed to fetch dynamically imported module: {specifier}"));
                    Source::glue(key, Kind::Module, format!("throw new TypeError({message});"))
                }
            })),
        }
    }

    fn specifiers(&self, importer: &Source, pattern: &str) -> Vec<String> {
        let (folder, name) = pattern.split_at(address::folder(pattern).len());
        let is_listable = importer.author != Author::Glue && folder.starts_with(['.', '/']);
        let Some(path) = self.site.folders.path(folder, address::folder(&importer.address)).filter(|_| is_listable)
        else {
            return Vec::new();
        };
        let files = self.site.scripts.files.keys().filter_map(|own| own.strip_prefix(&path));
        files.filter(|own| !own.contains('/') && address::fits(name, own)).map(|own| format!("{folder}{own}")).collect()
    }

    fn address(&self, source: &Source) -> String {
        // No path of the builder's may reach the page.
        let climb = "../".repeat(address::within_root(self.home).matches('/').count());
        let is_inline = matches!(source.author, Author::Inline(_));
        if is_inline { String::new() } else { climb + &address::encode(address::within_root(&source.address)) }
    }
}

//! Links the scripts that a page loads as it runs. Those for the page share its modules, and a worker has its own.

use std::collections::BTreeMap;

use serde_json::json;

use super::resolve::Resolver;
use crate::engines::Way;
use crate::site::{Destination, Site};
use crate::support::error::Result;
use crate::web::address;
use crate::web::js::{self, Kind, Linker, Source};
use crate::web::loads::{Reach, Sink};

/// Where each of those scripts is linked.
#[derive(Default, PartialEq, Eq)]
pub struct Later {
    /// Whether the page can ask for a module by an address that is only known as it runs.
    pub exposes: bool,
    /// Whether it may do so through the browser's own loader.
    pub has_facades: bool,
    /// The classic scripts whose `import()` leads to the page's modules, by their paths.
    pub with_page: Vec<String>,
}

impl Later {
    pub fn of(Site { scripts, .. }: &Site, reach: Reach) -> Self {
        let files =
            || scripts.loaded_later.iter().filter_map(|(path, way)| Some((path, way, &scripts.file(path)?.source)));
        let has_facades = scripts.imports_in_text || reach.has(Sink::ImportInText);
        let names_a_module = |text: &String| {
            scripts
                .files
                .iter()
                .any(|(path, own)| own.source.kind == Kind::Module && path.ends_with(address::file_name(text)))
        };
        let adds_modules = reach.any("script") && reach.any("module") && {
            files().any(|(.., source)| source.kind == Kind::Module)
                || reach
                    .scripts
                    .strings
                    .iter()
                    .filter(|text| address::is_script(address::file_name(text)))
                    .any(names_a_module)
        };
        let is_for_page = |way: &Option<Way>| way.map_or(!has_workers(reach), |way| way != Way::Worker);
        let classics = files().filter(|(_, way, source)| source.kind == Kind::Classic && is_for_page(way));
        let imports = |source: &Source| js::requests(source).is_ok_and(|requests| !requests.is_empty());
        Self {
            exposes: has_facades || adds_modules || reach.has(Sink::Import),
            has_facades,
            with_page: classics.filter(|(.., source)| imports(source)).map(|(path, ..)| path.clone()).collect(),
        }
    }

    /// The others, by their paths. Each is a classic script that holds all that it imports.
    pub fn alone(&self, site: &Site, reach: Reach) -> Result<BTreeMap<String, String>> {
        let mut scripts = BTreeMap::new();
        for (path, way) in site.scripts.loaded_later.iter().filter(|(path, _)| !self.with_page.contains(path)) {
            let Some(source) = site.scripts.file(path).map(|script| &script.source) else { continue };
            let is_only_for_page = way.map_or(!has_workers(reach), |way| way != Way::Worker);
            if !(self.exposes && is_only_for_page && source.kind == Kind::Module) {
                scripts.insert(path.clone(), standing_alone(source.clone(), path, site)?);
            }
        }
        Ok(scripts)
    }
}

fn has_workers(reach: Reach) -> bool {
    reach.has(Sink::Worker) || reach.has(Sink::Worklet)
}

/// Adds every module that an address may name as the page runs.
pub fn expose(linker: &mut Linker, resolver: &mut Resolver, Site { scripts, .. }: &Site) -> Result<()> {
    let later = scripts.loaded_later.iter().filter(|(_, way)| **way != Some(Way::Worker)).map(|(path, _)| path);
    let mut more = Vec::new();
    for path in scripts.imported_later.iter().chain(later) {
        let is_module = |source: &&Source| source.kind == Kind::Module || scripts.imported_later.contains(path);
        let Some(source) = scripts.file(path).map(|script| &script.source).filter(is_module) else { continue };
        let module = resolver.as_module(source, Some(""));
        more.push((address::within_root(path).to_owned(), linker.add(module, resolver)?));
    }
    linker.expose(more);
    Ok(())
}

/// The import map that leads the browser's own loader to the linked modules. It holds the page's own map, too.
pub fn facades(linker: &Linker, site: &Site) -> String {
    let Site { scripts, folders, .. } = site;
    let facade = |(key, exports): (&String, Vec<String>)| {
        (key.clone(), address::data_url("text/javascript", js::facade(key, &exports).as_bytes()))
    };
    let facades: BTreeMap<_, _> = linker.exposed().map(facade).collect();
    let mut imports = scripts.import_map.imports().clone();
    for specifier in scripts.import_map.imports().keys() {
        let Destination::Path(path) = scripts.destination(specifier, &folders.base, folders) else { continue };
        let within =
            facades.iter().filter_map(|(key, url)| Some((key.strip_prefix(address::within_root(&path))?, url)));
        let named = within.filter(|(rest, _)| rest.is_empty() || specifier.ends_with('/'));
        imports.extend(named.map(|(rest, url)| (format!("{specifier}{rest}"), url.clone())));
    }
    let climb = "../".repeat(address::within_root(&folders.base).matches('/').count());
    for (key, url) in facades {
        imports.extend([format!("./{climb}{key}"), format!("/{key}")].map(|specifier| (specifier, url.clone())));
    }
    json!({ "imports": imports }).to_string().replace('<', "\\u003c")
}

/// One classic script, for the address `path`, that runs `source` with all that it imports.
pub fn standing_alone(source: Source, path: &str, site: &Site) -> Result<String> {
    let (mut linker, mut resolver) = (Linker::default(), Resolver::new(site, address::folder(path)));
    let (kind, is_ours) = (source.kind, path.is_empty());
    let unit = linker.add(source, &mut resolver)?;
    if linker.has_computed_import() && !is_ours {
        expose(&mut linker, &mut resolver, site)?;
    }
    let code = match kind {
        Kind::Module => js::minifiable(&linker.run(unit)?),
        Kind::Classic if linker.sources().count() == 1 => linker.classic(unit).text,
        Kind::Classic => format!("{};\n{}", linker.modules()?, linker.classic(unit).text),
    };
    js::prune(&Source::glue(path, Kind::Classic, code), |_| true)
}

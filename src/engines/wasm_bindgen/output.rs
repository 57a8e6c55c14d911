//! What the generator writes for a module: the module as it can run, its glue, and the JS that its crates bring.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use memchr::memmem;
use walkdir::WalkDir;

use super::generator::Generator;
use crate::compile::Compiled;
use crate::engines::engine::Candidate;
use crate::engines::interface::ModuleInterface;
use crate::support::error::{Doing, Error, Result};
use crate::support::{cache, ui};
use crate::web::js::{self, Kind, Linker, Request, Resolve, Source};
use crate::web::{address, text};

const SECTION: &str = "__wasm_bindgen_unstable";
const PLACEHOLDER: &str = "__wbindgen_placeholder__";

pub struct Generated {
    pub module: Vec<u8>,
    pub glue: String,
    /// By their paths from the glue, with `/`.
    pub snippets: BTreeMap<String, String>,
    /// The generator's, if it was run here.
    pub version: Option<String>,
}

impl Generated {
    /// `None` for a module that does not use wasm-bindgen.
    pub fn of(input: &Candidate) -> Result<Option<Self>> {
        let Candidate { compiled, interface, offline, .. } = *input;
        let (output, version) = match &compiled.ready_made {
            _ if is_unprocessed(interface) => {
                let generator = generator(compiled, interface, offline)?;
                (run(&generator, &compiled.module, &input.name())?, Some(generator.version))
            }
            Some(path) if interface.imports.iter().any(|import| import.name.starts_with("__wb")) => {
                (beside(path, &input.name(), &compiled.module)?, None)
            }
            _ => return Ok(None),
        };
        let [module, glue, snippets] = cache::split(&output);
        let snippets =
            serde_json::from_slice(snippets).doing("read the snippets of", Path::new(&compiled.file_name))?;
        Ok(Some(Self { module: module.to_vec(), glue: text::utf8(glue).into_owned(), snippets, version }))
    }

    /// `entry`, a module that imports the glue, as a classic script that stands at `path`. That is what
    /// `--target no-modules` would write.
    pub fn as_classic(&self, entry: &str, path: &str) -> Result<String> {
        let mut linker = Linker::default();
        let unit = linker.add(Source::glue("the global", Kind::Module, entry), &mut Snippets { of: self, path })?;
        Ok(format!("{}({unit});", linker.modules()?))
    }
}

/// Gives the glue its snippets, and anything else the glue.
struct Snippets<'a> {
    of: &'a Generated,
    path: &'a str,
}

impl Resolve for Snippets<'_> {
    fn resolve(&mut self, importer: &Source, request: &Request) -> Result<Option<Source>> {
        let name = address::path(&request.specifier, address::folder(&importer.address)).unwrap_or_default();
        let text = if name.is_empty() { Some(&self.of.glue) } else { self.of.snippets.get(&name) };
        // The names in it are not the game's, and must stay as they are.
        let file =
            |text: &String| Source { address: name.clone(), ..Source::glue(&name, Kind::Module, js::as_written(text)) };
        Ok(Some(text.map_or_else(|| js::stand_in("", "{}", &request.names), file)))
    }

    fn address(&self, _: &Source) -> String {
        format!("/{}", address::encode(address::within_root(self.path)))
    }
}

/// Whether the module is as the compiler left it, and cannot run until the generator has been through it.
pub fn is_unprocessed(interface: &ModuleInterface) -> bool {
    interface.custom_section(SECTION).is_some() || interface.imports.iter().any(|import| import.module == PLACEHOLDER)
}

pub fn generator(compiled: &Compiled, interface: &ModuleInterface, offline: bool) -> Result<Generator> {
    let locked = compiled.packages.iter().find(|package| package.name == "wasm-bindgen");
    let version =
        locked.map(|package| package.version.clone()).or_else(|| declared_version(interface)).ok_or_else(|| {
            Error::input(format!(
                "{} uses wasm-bindgen, but has lost the section that describes its imports",
                compiled.file_name
            ))
            .help("give the module as cargo wrote it: wasm-opt and wasm-strip remove the section")
        })?;
    let checkout = locked.map(|package| package.folder.join("crates").join("cli-support"));
    Ok(Generator { version, checkout: checkout.filter(|folder| folder.is_dir()), offline })
}

/// The section starts with a length and `{"schema_version": …, "version": "0.2.100 (commit)"}`.
fn declared_version(interface: &ModuleInterface) -> Option<String> {
    let section = interface.custom_section(SECTION)?.get(4..)?;
    let header: serde_json::Value = serde_json::Deserializer::from_slice(section).into_iter().next()?.ok()?;
    let version = header["version"].as_str()?.split(' ').next()?;
    cargo_metadata::semver::Version::parse(version).ok().map(|version| version.to_string())
}

fn run(generator: &Generator, module: &[u8], name: &str) -> Result<Vec<u8>> {
    cache::remember("wasm-bindgen", &[generator.version.as_bytes(), name.as_bytes(), module], || {
        let folder = tempfile::tempdir().doing("create a folder in", &std::env::temp_dir())?;
        let (input, output) = (folder.path().join("input.in.wasm"), folder.path().join(format!("{name}_bg.wasm")));
        fs::write(&input, module).doing("write", &input)?;
        generator.run(&input, folder.path(), name, None)?;
        collect(folder.path(), name, &fs::read(&output).doing("read", &output)?)
    })
}

/// The glue that was generated with a module that is processed already.
fn beside(path: &Path, stem: &str, module: &[u8]) -> Result<Vec<u8>> {
    let output = collect(path.parent().unwrap_or(path), stem, module).ok();
    let is_for_web = |output: &Vec<u8>| {
        let [_, glue, _] = cache::split(output);
        ["as default", "export default"].iter().any(|words| memmem::find(glue, words.as_bytes()).is_some())
    };
    output.filter(is_for_web).ok_or_else(|| {
        Error::input(format!(
            "wasm-bindgen has processed {}, and no {stem}.js for the web lies beside it",
            ui::path(path)
        ))
        .help("give --wasm the module as cargo wrote it, or run this tool in the game's crate")
    })
}

/// The module, the glue and the snippets, as one value for the cache.
fn collect(folder: &Path, name: &str, module: &[u8]) -> Result<Vec<u8>> {
    let glue = text::read("the glue", &folder.join(format!("{name}.js")), text::LARGEST)?;
    let mut snippets = BTreeMap::new();
    for entry in WalkDir::new(folder.join("snippets")).into_iter().flatten().filter(|entry| entry.path().is_file()) {
        let name = slashed(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
        snippets.insert(name, text::read("the snippet", entry.path(), text::LARGEST)?);
    }
    Ok(cache::join(&[module, glue.as_bytes(), serde_json::json!(snippets).to_string().as_bytes()]))
}

fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

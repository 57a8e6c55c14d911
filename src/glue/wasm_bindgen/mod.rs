//! wasm-bindgen's glue: the generator's output for the web, started from the payload.

mod generator;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use memchr::memmem;
use walkdir::WalkDir;

use super::bundle::Linkage;
use super::interface::{Import, Interface};
use super::resolve::RUN_BUNDLER;
use super::tags::Body;
use super::user_scripts::UserScripts;
use super::{Host, Hosting, miniquad, runtime};
use crate::compile::Compiled;
use crate::site::FILE_LIMIT;
use crate::support::cache;
use crate::support::error::{Doing, Error, Result};
use crate::support::ui;
use crate::web::js::{self, Kind, Source, Survey};
use crate::web::{address, text};
use generator::Generator;

pub const LINKAGE: Linkage = Linkage {
    imports: &["__wbg_", "__wbindgen_"],
    exports: &["__wbg_", "__wbindgen_", "__externref_", "__wasm_bindgen_func_elem_", "_dyn_core__", "wasm_bindgen__"],
    module: Some("_bg.js"),
    import_table: None,
    is_open: false,
};

/// The export that we add for a game that miniquad starts. It gives the function that takes the place of `load`.
pub(super) const MINIQUAD_STARTER: &str = "__miniquadStarter";
/// What `--target no-modules` calls the glue.
pub(super) const GLOBAL: &str = "wasm_bindgen";
/// The glue's exports that start the module.
pub(super) const STARTERS: [&str; 2] = ["default", "initSync"];

const SECTION: &str = "__wasm_bindgen_unstable";
const PLACEHOLDER: &str = "__wbindgen_placeholder__";
/// What the generator is told to call its files.
const NAME: &str = "game";
/// The folder that they seem to lie in.
const FOLDER: &str = "<wasm-bindgen>";
const WINIT_EXIT: &[u8] = b"Using exceptions for control flow";

pub struct WasmBindgen {
    module: Vec<u8>,
    pub(super) glue: Source,
    /// By their paths from the glue, with `/`.
    snippets: BTreeMap<String, String>,
    /// The module's name, which the user's page knows the glue by.
    stem: String,
    version: Option<String>,
    uses_winit: bool,
}

/// Whether the module is as the compiler left it, and cannot run until the generator has been through it.
pub(super) fn is_unprocessed(interface: &Interface) -> bool {
    interface.custom_section(SECTION).is_some() || interface.imports.iter().any(|import| import.module == PLACEHOLDER)
}

pub(super) fn is_glue(text: &str) -> bool {
    ["__wbg_get_imports", "__wbg_set_wasm", "__wbindgen_wasm_module"].iter().any(|name| text.contains(name))
}

fn generator(compiled: &Compiled, interface: &Interface, offline: bool) -> Result<Generator> {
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
fn declared_version(interface: &Interface) -> Option<String> {
    let section = interface.custom_section(SECTION)?.get(4..)?;
    let header: serde_json::Value = serde_json::Deserializer::from_slice(section).into_iter().next()?.ok()?;
    let version = header["version"].as_str()?.split(' ').next()?;
    cargo_metadata::semver::Version::parse(version).ok().map(|version| version.to_string())
}

fn run(generator: &Generator, module: &[u8]) -> Result<Vec<u8>> {
    cache::remember("wasm-bindgen", &[generator.version.as_bytes(), module], || {
        let folder = tempfile::tempdir().doing("create a folder in", &std::env::temp_dir())?;
        let (input, output) = (folder.path().join("input.wasm"), folder.path().join(format!("{NAME}_bg.wasm")));
        fs::write(&input, module).doing("write", &input)?;
        generator.run(&input, folder.path(), NAME)?;
        collect(folder.path(), NAME, &fs::read(&output).doing("read", &output)?)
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
    let glue = text::read("the glue", &folder.join(format!("{name}.js")), FILE_LIMIT)?;
    let mut snippets = BTreeMap::new();
    for entry in WalkDir::new(folder.join("snippets")).into_iter().flatten().filter(|entry| entry.path().is_file()) {
        let name = slashed(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
        snippets.insert(name, text::read("the snippet", entry.path(), FILE_LIMIT)?);
    }
    Ok(cache::join(&[module, glue.as_bytes(), serde_json::json!(snippets).to_string().as_bytes()]))
}

fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Replaces the generated `init`, which would fetch the module. Its helpers are then dead, and are pruned.
fn with_our_start(glue: &Source, with_miniquad: bool, uses_winit: bool) -> Result<String> {
    let declared = Survey::of(glue)?.declared;
    let imports =
        "import { starter, wasmBindgenStarter, miniquadStarter, expectingWinit } from 'stickfight:glue/start.js';";
    let halves = ["__wbg_init", "__wbg_get_imports", "__wbg_finalize_init"].iter().all(|name| declared.contains(*name));
    let finish = if uses_winit { "expectingWinit(__wbg_finalize_init)" } else { "__wbg_finalize_init" };
    let start = match (halves, with_miniquad) {
        (true, false) => format!("const __wbg_init = wasmBindgenStarter(__wbg_get_imports, {finish});"),
        // Pages that join the two by hand call `init` and `set_wasm` ahead of `load`, which does all three jobs here.
        (true, true) => format!(
            "async function __wbg_init() {{}} export function set_wasm() {{}}
             export function {MINIQUAD_STARTER}(missing) {{ return miniquadStarter(missing, __wbg_get_imports, {finish}); }}"
        ),
        // Every version's `init` takes the module's bytes, so glue of a shape that we do not know is only larger.
        (false, false) if let Some(init) = ["__wbg_init", "init"].into_iter().find(|name| declared.contains(*name)) => {
            return Ok(format!("{imports} {init} = starter({init});\n{}", glue.text));
        }
        _ => return Err(Error::build("this tool cannot start the glue that this version of wasm-bindgen writes")),
    };
    js::replace_function(glue, "__wbg_init", &format!("{imports} {start}"))
}

/// Whether `address` is how people name the glue of the module `stem`, were there a file at it.
pub(super) fn is_named(address: &str, stem: &str) -> bool {
    let name = address::file_name(address.trim_end_matches('/'));
    let own = name.trim_end_matches(".js").trim_end_matches("_bg").replace('-', "_");
    own == stem.replace('-', "_")
        || (address::is_local(address) && address.split(['/', '\\']).any(|part| part == "pkg"))
}

/// A module that makes the glue the global that `--target no-modules` would.
pub(super) fn as_global() -> String {
    format!("import init, * as glue from 'stickfight:glue'; globalThis.{GLOBAL} = Object.assign(init, glue);")
}

impl WasmBindgen {
    /// The glue for a module that uses wasm-bindgen. `ready_made` is where the module lies, if cargo did not make it.
    pub(super) fn generate(
        compiled: &Compiled,
        interface: &Interface,
        ready_made: Option<&Path>,
        offline: bool,
    ) -> Result<Option<Self>> {
        let stem = compiled.file_name.trim_end_matches(".wasm").trim_end_matches("_bg");
        let (output, version) = match ready_made {
            _ if is_unprocessed(interface) => {
                let generator = generator(compiled, interface, offline)?;
                (run(&generator, &compiled.module)?, Some(generator.version))
            }
            Some(path) if interface.imports.iter().any(|import| import.name.starts_with("__wb")) => {
                (beside(path, stem, &compiled.module)?, None)
            }
            _ => return Ok(None),
        };
        let [module, glue, snippets] = cache::split(&output);
        let glue =
            Source::glue(Path::new(FOLDER).join(format!("{NAME}.js")), Kind::Module, String::from_utf8_lossy(glue));
        let uses_winit = memmem::find(module, WINIT_EXIT).is_some();
        Ok(Some(Self {
            glue: Source { text: with_our_start(&glue, miniquad::is_used(interface), uses_winit)?, ..glue },
            snippets: serde_json::from_slice(snippets).doing("read the snippets of", Path::new(&compiled.file_name))?,
            module: module.to_vec(),
            stem: stem.replace('-', "_"),
            version,
            uses_winit,
        }))
    }

    pub(super) fn snippet(&self, path: &Path) -> Option<Source> {
        let text = self.snippets.get(&slashed(path.strip_prefix(FOLDER).ok()?))?;
        Some(Source::glue(PathBuf::from(path), Kind::Module, js::as_written(text)))
    }

    /// The JS that the game's crates bring.
    pub(super) fn snippets(&self) -> impl Iterator<Item = Source> {
        self.snippets.iter().map(|(name, text)| Source::glue(name, Kind::Module, text))
    }

    /// Whether the module has any way to put something on the page.
    pub(super) fn can_draw(&self) -> bool {
        ["document", "getContext", "eval(", "snippets/"].iter().any(|way| self.glue.text.contains(way))
    }

    pub(super) fn looks_for_elements(&self) -> bool {
        ["getElementById", "querySelector"].iter().any(|call| self.glue.text.contains(call))
    }

    /// Whether it offers scripts a class, or more functions than the one that starts it.
    fn has_api(&self) -> bool {
        self.glue.text.contains("export class ") || self.glue.text.matches("export function ").count() > 1
    }

    /// The code that sets the global up, if the scripts use it.
    pub(super) fn global_for(&self, scripts: &UserScripts) -> String {
        if scripts.survey.reaches(GLOBAL) { as_global() } else { String::new() }
    }
}

impl Host for WasmBindgen {
    fn module(&self) -> &[u8] {
        &self.module
    }

    fn linkage(&self) -> Linkage {
        LINKAGE
    }

    fn hosting(&self, interface: &Interface, scripts: &mut UserScripts) -> Result<Hosting> {
        let is_mapped = scripts.import_map.get("env", "").is_some();
        let supplies =
            |import: Import| import.module != "env" || (is_mapped && scripts.supplies(import.module, import.name));
        interface.check("wasm-bindgen does not supply", supplies).map_err(|error| {
            error.help(if is_mapped {
                "export each from the module that the page's import map gives for \"env\""
            } else {
                "a crate calls C, or has an `extern` block without #[wasm_bindgen]; look for its wasm feature"
            })
        })?;
        // Whether the game can write a panic's message to the console, or ask for a file that is missing.
        let may_complain = !self.snippets.is_empty()
            || ["console.error", "fetch(", ".src ="].iter().any(|call| self.glue.text.contains(call));
        // The module is found on the running script's element, so that must be looked at now.
        let setup = "import 'stickfight:layer/payload.js';".to_owned()
            + &runtime::watch_for_failure(may_complain)
            + &self.global_for(scripts);
        let is_started = scripts.calls_init || scripts.imports_glue || scripts.is_started_by_trunk;
        let start = if is_started { "" } else { "import init from 'stickfight:glue'; init();" }.to_owned();
        // Bevy spawns winit's loop and never leaves it by the exception, but its panics still name winit's sources.
        let opens_window = self.uses_winit || memmem::find(&self.module, b"/winit-").is_some();
        Ok(Hosting { setup, start, opens_window, ..Hosting::default() })
    }

    fn starts_itself(&self, interface: &Interface) -> bool {
        interface.does_more_than("__wbindgen_start", "__wbindgen_init_externref_table")
    }

    fn check_start(&self, interface: &Interface, scripts: &UserScripts) -> Result<()> {
        if scripts.is_empty() && self.starts_itself(interface) && self.has_api() && !self.can_draw() {
            return Err(Error::build(
                "nothing would show: the game is a library that cannot draw, and no page was found whose scripts import it",
            )
            .help("name your page with --template FILE; or pass the script that draws with --script FILE"));
        }
        let is_offered = scripts.is_started_by_trunk && interface.own_exports().next().is_some();
        if scripts.imports_glue || scripts.calls_init || is_offered || self.starts_itself(interface) {
            return Ok(());
        }
        if let Some(path) =
            scripts.tags.iter().find_map(|tag| if let Body::Bundle(path) = &tag.body { Some(path) } else { None })
        {
            return Err(Error::input(format!(
                "the page loads {path}, which does not exist, and no JS in the usual places imports the game"
            ))
            .help(RUN_BUNDLER));
        }
        let call = interface.own_exports().next().unwrap_or("run");
        Err(Error::build("nothing would run: the game has no start function, and no page was found whose scripts import it").help(
            format!(
                "name your page with --template FILE; or mark one function #[wasm_bindgen(start)]; or pass --script FILE with \
                 `import {{ {call} }} from \"./pkg\"; {call}();`"
            ),
        ))
    }

    fn counts_on_a_page(&self) -> bool {
        self.looks_for_elements() || self.has_api()
    }

    /// It names the glue as a file that a generator wrote, or as one that it would have written.
    fn stands_for(&self, address: &str, text: Option<&str>) -> bool {
        text.map_or_else(|| is_named(address, &self.stem), is_glue)
    }

    fn bindings(&self) -> Option<&WasmBindgen> {
        Some(self)
    }
}

impl fmt::Display for WasmBindgen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.version {
            Some(version) => write!(f, "wasm-bindgen {version}"),
            None => write!(f, "wasm-bindgen's {}.js", self.stem),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn glue_of_another_shape_keeps_its_own_init_and_is_handed_the_module() {
        let glue = Source::glue("game.js", Kind::Module, "async function init(input) {}\nexport default init;");
        assert!(with_our_start(&glue, false, false).unwrap().contains("init = starter(init);\nasync function init"));
        assert!(with_our_start(&Source { text: "export let a;".into(), ..glue }, false, false).is_err());
    }
}

//! miniquad's glue, which macroquad uses: `gl.js` and plugins, from the crates that the game was built with.

mod crates;
mod imports;

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use walkdir::WalkDir;

use super::bundle::Linkage;
use super::interface::Interface;
use super::runtime::{self, call};
use super::user_scripts::UserScripts;
use super::wasm_bindgen::{MINIQUAD_STARTER as STARTER, WasmBindgen};
use super::{Canvas, Host, Hosting};
use crate::compile::{Compiled, Dependency};
use crate::site::FILE_LIMIT;
use crate::support::error::{Error, Result};
use crate::support::ui;
use crate::web::js::{self, Author, Kind, Source, Survey};
use crate::web::{address, text};

/// Plugins and the user's own code may call any export, and supply or replace any import.
pub const LINKAGE: Linkage =
    Linkage { imports: &[], exports: &[], module: None, import_table: Some("env"), is_open: false };

/// What `gl.js` draws on.
const CANVAS: Canvas = Canvas { id: "glcanvas", markup: include_str!("../../../templates/glue/canvas.html") };
const ADD_PLUGIN: &str = "miniquad_add_plugin";
/// What pages call `gl.js`, its plugins, and bundles of them.
const USUAL_NAMES: [&str; 6] = ["gl", "mq_js_bundle", "audio", "sapp_jsutils", "quad-net", "quad-storage"];

pub struct Miniquad {
    runtime: Source,
    origin: String,
    packages: Vec<Dependency>,
    module: Vec<u8>,
    /// For a game that uses wasm-bindgen too.
    bindings: Option<WasmBindgen>,
}

pub(super) fn is_used(interface: &Interface) -> bool {
    let own = ["run_animation_loop", "init_webgl", "init_opengl", "setup_canvas_size"];
    interface.imports.iter().any(|import| import.module == "env" && own.contains(&import.name))
}

/// Whether a script is `gl.js`, or a bundle that holds it.
pub(super) fn is_runtime(text: &str) -> bool {
    text.contains(&format!("function {ADD_PLUGIN}("))
}

pub(super) fn is_plugin(survey: &Survey) -> bool {
    survey.free.contains(ADD_PLUGIN)
}

impl Miniquad {
    /// `script` is the user's `--script`, which may be a `gl.js` of their own.
    pub(super) fn find(
        compiled: &Compiled,
        interface: &Interface,
        script: Option<&Source>,
        bindings: Option<WasmBindgen>,
        offline: bool,
    ) -> Result<Self> {
        let (module, mut packages) = (compiled.module.clone(), compiled.packages.clone());
        if let Some(runtime) = script.filter(|script| is_runtime(&script.text)) {
            return Ok(Self { origin: ui::path(&runtime.path), runtime: runtime.clone(), packages, module, bindings });
        }
        if packages.is_empty() {
            packages = crates::fetch(&compiled.module, interface, offline)?;
        }
        // A fork may go by another name.
        let has_runtime = |package: &&Dependency| package.folder.join("js").join("gl.js").is_file();
        let package =
            packages.iter().filter(has_runtime).min_by_key(|package| package.name != "miniquad").ok_or_else(|| {
                Error::build("the module uses miniquad, but none of its crates has js/gl.js")
                    .help("pass the gl.js that matches it with --script")
            })?;
        let (origin, runtime) =
            (format!("{} {}", package.name, package.version), read(&package.folder.join("js").join("gl.js"))?);
        Ok(Self { runtime, origin, packages, module, bindings })
    }

    /// `gl.js` with the plugins that the module needs, and the imports that it lacks and that are left to fail when they
    /// are called. It, and the user's plugins, lose the imports that the module does not have.
    fn script(&self, interface: &Interface, own: &mut UserScripts) -> Result<(Source, Vec<String>)> {
        let runtime = Source { text: js::replace_function(&self.runtime, "load", ";")?, ..self.runtime.clone() };
        let imported: BTreeSet<_> =
            interface.imports.iter().filter(|import| import.module == "env").map(|import| import.name).collect();
        let supplied = imports::supplied(&runtime)?;
        let mut missing = imported.clone();
        missing.retain(|name| !supplied.contains(*name) && !own.survey.defined.contains(*name));
        let plugins = self.choose_plugins(&mut missing, own);
        missing.retain(|name| !own.supplies("env", name));
        let stubbed: Vec<_> = missing.extract_if(.., |name| is_miniquads(name)).map(String::from).collect();

        let check = interface.check("neither gl.js nor a plugin supplies", |import| match import.module {
            "env" => !missing.contains(import.name),
            other => self.bindings.is_some() || own.supplies(other, import.name),
        });
        check
            .map_err(|error| error.help("pass the plugin with --script, or the page that loads it with --template"))?;
        if !stubbed.is_empty() {
            ui::warn(format_args!(
                "the gl.js of {} lacks {}; as under that gl.js the game starts, and it stops with an error if it calls one",
                self.origin,
                stubbed.join(", ")
            ));
        }

        let mut wanted = own.survey.free.clone();
        wanted.extend(plugins.iter().flat_map(|(_, survey)| survey.free.iter().cloned()));
        wanted.retain(|name| !own.survey.declared.contains(name));
        let enclosed =
            plugins.into_iter().map(|(plugin, survey)| with_own_scope(plugin, survey.declared.intersection(&wanted)));
        let mut scripts: Vec<_> = [runtime].into_iter().chain(enclosed).collect();
        imports::keep_only(&imported, scripts.iter_mut().chain(own.code_mut()))?;
        // Plugins are written as scripts of their own, which the "use strict" of gl.js does not reach.
        let marked = |script: &Source| {
            let is_local = |package: &Dependency| package.is_local && script.path.starts_with(&package.folder);
            let is_users = script.author == Author::User || self.packages.iter().any(is_local);
            if is_users { js::as_written(&script.text) } else { js::minifiable(&script.text) }
        };
        let text: String = scripts.iter().map(|script| format!(";{}\n", marked(script))).collect();
        Ok((Source::glue(&self.runtime.path, Kind::Classic, text), stubbed))
    }

    /// The plugins that supply something `missing`, and those whose helpers they or the user's plugins call.
    fn choose_plugins(&self, missing: &mut BTreeSet<&str>, own: &UserScripts) -> Vec<(Source, Survey)> {
        if missing.is_empty() && !is_plugin(&own.survey) {
            return Vec::new();
        }
        let mut candidates = self.plugins();
        let mut chosen: Vec<(Source, Survey)> = Vec::new();
        loop {
            let users = || chosen.iter().map(|(_, survey)| survey).chain([&own.survey]);
            let is_helper = |name: &String| {
                name.contains("js_object")
                    && users().any(|user| user.free.contains(name))
                    && !users().any(|user| user.declared.contains(name))
            };
            let supplies = |survey: &Survey| missing.iter().any(|name| survey.defined.contains(*name));
            let Some(index) =
                candidates.iter().position(|(_, survey)| supplies(survey) || survey.declared.iter().any(is_helper))
            else {
                return chosen;
            };
            let (plugin, survey) = candidates.remove(index);
            missing.retain(|name| !survey.defined.contains(*name));
            chosen.push((plugin, survey));
        }
    }

    /// Every plugin in the game's crates, those in a `js` folder first: a copy elsewhere may be out of date.
    fn plugins(&self) -> Vec<(Source, Survey)> {
        let is_skipped = |name: &str| name.starts_with('.') || ["target", "node_modules", "dist"].contains(&name);
        let walks = self.packages.iter().flat_map(|package| {
            let walk = WalkDir::new(&package.folder).max_depth(2).sort_by_file_name().into_iter();
            walk.filter_entry(|entry| entry.depth() == 0 || !is_skipped(&entry.file_name().to_string_lossy()))
        });
        let mut paths: Vec<_> = walks.flatten().map(|entry| entry.into_path()).collect();
        paths.retain(|path| path.extension().is_some_and(|ending| ending == "js"));
        paths.sort_by_key(|path| !path.parent().is_some_and(|folder| folder.ends_with("js")));
        let scripts = paths.iter().flat_map(|path| read(path));
        let scripts = scripts.filter(|script| script.text.contains(ADD_PLUGIN) && !is_runtime(&script.text));
        scripts.filter_map(|script| Survey::of(&script).ok().filter(is_plugin).map(|survey| (script, survey))).collect()
    }
}

/// Whether an import is one that miniquad itself declares, as against a plugin's or the game's.
fn is_miniquads(name: &str) -> bool {
    let is_of_gl = name.strip_prefix("gl").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    is_of_gl || name.starts_with("sapp_")
}

fn read(path: &Path) -> Result<Source> {
    Ok(Source::glue(path, Kind::Classic, text::read("the script", path, FILE_LIMIT)?))
}

/// Plugins use the same names as each other and as pages do, so each gets a scope, and shares only what others use.
fn with_own_scope<'a>(plugin: Source, shared: impl Iterator<Item = &'a String>) -> Source {
    let shared: String = shared.map(|name| format!("globalThis.{name} = {name};\n")).collect();
    Source { text: format!("(function () {{\n{}\n;{shared}}})();", plugin.text), ..plugin }
}

impl Host for Miniquad {
    fn module(&self) -> &[u8] {
        self.bindings.as_ref().map_or(&self.module, |bindings| bindings.module())
    }

    fn linkage(&self) -> Linkage {
        LINKAGE
    }

    fn hosting(&self, interface: &Interface, own: &mut UserScripts) -> Result<Hosting> {
        let (script, stubbed) = self.script(interface, own)?;
        let blits = script.text.contains("gl.blitFramebuffer(");
        let (stubbed, mut setup) = (serde_json::json!(stubbed), runtime::watch_for_failure(true));
        setup += &match &self.bindings {
            Some(bindings) => {
                bindings.global_for(own)
                    + &format!("import {{ {STARTER} }} from 'stickfight:glue'; globalThis.load = {STARTER}({stubbed});")
            }
            None => format!(
                "import {{ miniquadStarter }} from 'stickfight:glue/start.js'; globalThis.load = miniquadStarter({stubbed});"
            ),
        };
        if blits {
            setup += &call("glue/blit.js", "blitOnWebGl1", "");
        }
        let loads_files = interface.imports.iter().any(|import| import.name == "fs_load_file");
        let mut start = String::new();
        // Later versions tell the game of a 404 themselves.
        if loads_files && !script.text.contains("this.status === 200") {
            start += &call("glue/start.js", "reportMissingFilesToMiniquad", "");
        }
        if !own.survey.free.contains("load") && !own.survey.global_members.contains("load") {
            start += "load();";
        }
        Ok(Hosting { setup, classic: Some(script), start, canvas: Some(CANVAS), opens_window: false })
    }

    fn starts_itself(&self, _: &Interface) -> bool {
        true
    }

    fn check_start(&self, interface: &Interface, _: &UserScripts) -> Result<()> {
        if self.bindings.is_some() || interface.export_names().any(|name| name == "main") {
            return Ok(());
        }
        Err(Error::build("the module exports no `main`, which miniquad starts it by")
            .help("build a binary or an example: see --bin and --example"))
    }

    /// It names `gl.js`, or a plugin that is not there to be read. Ours are loaded in their place.
    fn stands_for(&self, address: &str, text: Option<&str>) -> bool {
        let name = address::file_name(address);
        self.bindings.as_ref().is_some_and(|bindings| bindings.stands_for(address, text))
            || match text {
                Some(text) => is_runtime(text),
                None if USUAL_NAMES.contains(&name.trim_end_matches(".js").trim_end_matches(".min")) => true,
                None => !name.is_empty() && self.plugins().iter().any(|(plugin, _)| plugin.path.ends_with(name)),
            }
    }

    fn bindings(&self) -> Option<&WasmBindgen> {
        self.bindings.as_ref()
    }
}

impl fmt::Display for Miniquad {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.origin)?;
        self.bindings.iter().try_for_each(|bindings| write!(f, " and {bindings}"))
    }
}

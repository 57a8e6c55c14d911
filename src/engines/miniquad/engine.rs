//! Puts `gl.js` and its plugins in the site, less the imports that the module does not have.

use std::collections::BTreeSet;
use std::fmt;

use super::plugins::{self, is_plugin, is_runtime};
use super::{crates, imports};
use crate::compile::Dependency;
use crate::engines::engine::{
    self, Candidate, Canvas, Claim, Engine, EngineKind, Glue, GlueFile, Hosting, Linkage, OWN_FOLDER, PageScripts,
    Role, ScriptLoad, Way,
};
use crate::engines::interface::ModuleInterface;
use crate::engines::wasm_bindgen::{JOINED_START, WasmBindgen};
use crate::project::GAME_GLUE;
use crate::support::error::{Error, Result};
use crate::support::ui;
use crate::web::address;
use crate::web::js::{self, Kind, Source, Survey};

pub const KIND: EngineKind = EngineKind {
    crates: &["macroquad", "miniquad", "good-web-game"],
    start_a_binary: &["macroquad", "miniquad"],
    host,
    trim,
    // `gl.js` says this of itself or of a plugin, and goes on to use it.
    is_harmless: |text| text.contains("ersion mismatch") && text.contains("crate version"),
    ..EngineKind::NOTHING
};

/// Plugins and the user's own code may call any export, and supply or replace any import.
pub const LINKAGE: Linkage =
    Linkage { imports: &[], exports: &[], module: None, import_table: Some("env"), marker: None, is_open: false };

const CANVAS: &str = include_str!("../../../templates/glue/canvas.html");
/// What pages call `gl.js`, its plugins, and bundles of them.
const USUAL_NAMES: [&str; 6] = ["gl", "mq_js_bundle", "audio", "sapp_jsutils", "quad-net", "quad-storage"];

struct Miniquad {
    /// The `gl.js` of the game's crates, and the crate that it is from.
    runtime: Option<(Source, String)>,
    packages: Vec<Dependency>,
    module: Vec<u8>,
    file_name: String,
    /// For a game that uses wasm-bindgen too.
    bindings: Option<WasmBindgen>,
}

fn is_used(interface: &ModuleInterface) -> bool {
    let own = ["run_animation_loop", "init_webgl", "init_opengl", "setup_canvas_size"];
    own.iter().any(|name| imported(interface).contains(name))
}

fn trim(interface: &ModuleInterface, scripts: &mut [&mut Source]) -> Result<Vec<String>> {
    if !is_used(interface) {
        return Ok(Vec::new());
    }
    imports::keep_only(&imported(interface), scripts.iter_mut().map(|script| &mut **script))?;
    Ok(scripts.iter().filter(|script| is_runtime(&script.text)).map(|script| script.address.clone()).collect())
}

fn host(input: &Candidate) -> Hosting {
    let Candidate { compiled, interface, scripts, offline, .. } = *input;
    if !input.is_game || !is_used(interface) {
        return Ok(None);
    }
    let bindings = WasmBindgen::generate(input, true)?;
    if bindings.is_none() && interface.export_names().all(|name| name != "main") {
        return Err(Error::build("the module exports no `main`, which miniquad starts it by")
            .help("build a binary or an example: see --bin and --example"));
    }
    let mut packages = compiled.packages.clone();
    if packages.is_empty() && !scripts.iter().any(|script| is_runtime(&script.text)) {
        packages = crates::fetch(&compiled.module, interface, offline)?;
    }
    // A fork may go by another name.
    let path = |package: &Dependency| package.folder.join("js").join("gl.js");
    let package = packages.iter().filter(|own| path(own).is_file()).min_by_key(|package| package.name != "miniquad");
    let runtime =
        package.map(|own| plugins::read(&path(own)).map(|text| (text, format!("{} {}", own.name, own.version))));
    let (module, file_name) = (compiled.module.clone(), compiled.file_name.clone());
    Ok(Some(Box::new(Miniquad { runtime: runtime.transpose()?, packages, module, file_name, bindings })))
}

impl Miniquad {
    fn supplies(&self, load: &ScriptLoad) -> bool {
        let name = address::file_name(&load.written);
        matches!(load.way, Way::Tag | Way::Element)
            && load.existing.is_none()
            && (USUAL_NAMES.contains(&name.trim_end_matches(".js").trim_end_matches(".min"))
                || (!name.is_empty() && plugins::all(&self.packages).iter().any(|(own, _)| own.path.ends_with(name))))
    }

    /// The plugins that the module needs beside `runtime`, and what a project's own runtime is too old to have.
    fn plugins(&self, runtime: &Source, interface: &ModuleInterface, page: &PageScripts) -> Result<Vec<Source>> {
        let (own, supplied) = (page.survey, imports::supplied(runtime)?);
        let mut missing = imported(interface);
        missing.retain(|name| !supplied.contains(*name) && !own.defined.contains(*name));
        let mut borrowed = None;
        if let Some((newer, origin)) = self.runtime.as_ref().filter(|_| runtime.author != js::Author::Glue) {
            let (names, script) = imports::borrow(&missing, newer, runtime)?;
            missing.retain(|name| !names.iter().any(|own| own == name));
            if !names.is_empty() {
                let (file, names) = (ui::path(&runtime.path), names.join(", "));
                ui::warn(format_args!("{file} lacks {names}; the gl.js of {origin} fills in"));
                borrowed = Some(script);
            }
        }
        let plugins = plugins::choose(&self.packages, &mut missing, own);
        missing.retain(|name| !page.supplies("env", name));
        let lacking: Vec<_> = missing.extract_if(.., |name| is_miniquads(name)).map(String::from).collect();
        let check = interface.check("neither gl.js nor a plugin supplies", |import| match import.module {
            "env" => !missing.contains(import.name),
            other => self.bindings.is_some() || page.supplies(other, import.name),
        });
        check.map_err(|error| {
            let crates = Vec::from_iter(plugins::declaring(&self.packages, &missing)).join(", ");
            let who = if crates.is_empty() { "pass the plugin".to_owned() } else { format!("{crates} needs its JS plugin, which its crate does not hold: get that from its repository, and pass it") };
            error.help(format!("{who} with --script, or the page that loads it with --template"))
        })?;
        if !lacking.is_empty() {
            let (file, names) = (ui::path(&runtime.path), lacking.join(", "));
            ui::warn(format_args!("{file} lacks {names}; as on a web server, a call of one only logs a warning"));
        }

        let mut wanted = own.free.clone();
        wanted.extend(plugins.iter().flat_map(|(_, survey)| survey.free.iter().cloned()));
        wanted.retain(|name| !own.declared.contains(name));
        let scoped =
            |(plugin, survey): (Source, Survey)| plugins::with_own_scope(plugin, survey.declared.intersection(&wanted));
        Ok(borrowed.into_iter().chain(plugins.into_iter().map(scoped)).collect())
    }

    /// Plugins are written as scripts of their own, which the "use strict" of `gl.js` does not reach.
    fn joined<'a>(&self, scripts: impl Iterator<Item = &'a Source>) -> String {
        let marked = |script: &Source| {
            let is_local = |package: &Dependency| package.is_local && script.path.starts_with(&package.folder);
            let is_users = script.author != js::Author::Glue || self.packages.iter().any(is_local);
            if is_users { js::as_written(&script.text) } else { js::minifiable(&script.text) }
        };
        scripts.map(|script| format!(";{}\n", marked(script))).collect()
    }

    /// What takes the place of `load` for a game that uses wasm-bindgen too, which `gl.js` cannot start.
    fn joined_load(&self) -> Option<Source> {
        let text = format!("load = () => void import('{GAME_GLUE}').then((glue) => glue.{JOINED_START}());");
        self.bindings.as_ref().map(|_| Source::glue("load", Kind::Classic, text))
    }
}

fn imported<'a>(interface: &ModuleInterface<'a>) -> BTreeSet<&'a str> {
    interface.imports.iter().filter(|import| import.module == "env").map(|import| import.name).collect()
}

/// Whether an import is one that miniquad itself declares, as against a plugin's or the game's.
fn is_miniquads(name: &str) -> bool {
    let is_of_gl = name.strip_prefix("gl").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    is_of_gl || name.starts_with("sapp_")
}

impl Engine for Miniquad {
    fn module(&self) -> &[u8] {
        self.bindings.as_ref().map_or(&self.module, |bindings| bindings.module())
    }

    fn linkage(&self) -> Linkage {
        LINKAGE
    }

    fn glue(&self, page: &mut PageScripts) -> Result<Glue> {
        let interface = ModuleInterface::read(self.module())?;
        let own = page.sources.iter().position(|script| is_runtime(&script.text));
        let runtime = own.map(|at| &*page.sources[at]).or(self.runtime.as_ref().map(|(runtime, _)| runtime));
        let runtime = runtime.cloned().ok_or_else(|| {
            Error::build("the module uses miniquad, but none of its crates has js/gl.js")
                .help("pass the gl.js that matches it with --script")
        })?;
        let plugins = self.plugins(&runtime, &interface, page)?;
        let served = self.joined([&runtime].into_iter().chain(&plugins).chain(&self.joined_load()));
        let mut scripts: Vec<_> = own.is_none().then(|| runtime.clone()).into_iter().chain(plugins).collect();
        let users = page.sources.iter_mut().map(|script| &mut **script);
        imports::keep_only(&imported(&interface), scripts.iter_mut().chain(users))?;

        let (of_bindings, mut loads): (Vec<_>, Vec<_>) = page.loads.iter().partition(|load| !self.supplies(load));
        let mut glue = self.bindings.as_ref().map(|own| own.files(&of_bindings, page)).transpose()?.unwrap_or_default();
        glue.setup.insert_str(
            0,
            &(engine::watch_for_failure(true) + &js::call_template("glue/miniquad-panic.js", "showPanicMessages", "")),
        );
        let script = if let Some(at) = own {
            scripts.extend(self.joined_load());
            page.sources[at].text = self.joined([&*page.sources[at]].into_iter().chain(&scripts));
            runtime.address.clone()
        } else {
            // Ours takes the module from the payload, and needs no `fetch`.
            scripts[0].text = js::replace_function(&scripts[0], "load", ";")?;
            glue.setup += &match self.bindings {
                Some(_) => format!("import {{ {JOINED_START} }} from '{GAME_GLUE}'; globalThis.load = {JOINED_START};"),
                None => {
                    "import { miniquadStarter } from 'stickfight:glue/start.js'; globalThis.load = miniquadStarter();"
                        .into()
                }
            };
            let tag = loads.iter().position(|load| load.way == Way::Tag).map(|at| loads.remove(at).path.clone());
            let address = tag.clone().unwrap_or_else(|| format!("{OWN_FOLDER}gl.js"));
            loads.retain(|load| load.path != address);
            glue.files.push(GlueFile::new(&address, Kind::Classic, self.joined(scripts.iter())).served_as(served));
            glue.first = tag.is_none().then(|| address.clone());
            address
        };
        glue.files.extend(loads.iter().map(|load| GlueFile::new(&load.path, Kind::Classic, "")));
        if [&runtime].into_iter().chain(&scripts).any(|script| script.text.contains(".blitFramebuffer("))
            && imported(&interface).contains("glBlitFramebuffer")
        {
            glue.setup += &js::call_template("glue/blit.js", "blitOnWebGl1", "");
        }

        let mut start = String::new();
        // Later versions tell the game of a 404 themselves.
        if imported(&interface).contains("fs_load_file")
            && !runtime.text.replace(' ', "").contains("status===200")
            && own.is_none()
        {
            start += &js::call_template("glue/start.js", "reportMissingFilesToMiniquad", "");
        }
        let is_loaded = page.survey.free.contains("load") || page.survey.global_members.contains("load");
        let load = if is_loaded { String::new() } else { format!("load({});", js::quote(&self.file_name)) };
        let address = format!("{OWN_FOLDER}start.js");
        glue.files.push(GlueFile::new(&address, Kind::Module, start + &load).served_as(load));
        Ok(Glue { last: Some(address), canvas: Some(Canvas { id: "glcanvas", markup: CANVAS, script }), ..glue })
    }

    /// `gl.js` or a plugin is ours to supply only where the project has no such file.
    fn claim(&self, load: &ScriptLoad) -> Claim {
        match &self.bindings {
            _ if self.supplies(load) => Claim::Yes,
            Some(bindings) => bindings.claim(load),
            None => Claim::No,
        }
    }

    fn role(&self, script: &Source) -> Role {
        match script.text.contains(plugins::ADD_PLUGIN) && script.kind == Kind::Classic {
            true if is_runtime(&script.text) => Role::Runtime,
            true if Survey::of(script).is_ok_and(|survey| is_plugin(&survey)) => Role::Plugin,
            _ => Role::Page,
        }
    }

    fn starts_itself(&self) -> bool {
        true
    }

    fn can_load_files(&self) -> bool {
        true
    }
}

impl fmt::Display for Miniquad {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.runtime.as_ref().map_or("miniquad", |(_, origin)| origin))?;
        self.bindings.iter().try_for_each(|bindings| write!(f, " and {bindings}"))
    }
}

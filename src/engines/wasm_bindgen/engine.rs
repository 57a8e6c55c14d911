//! Puts wasm-bindgen's glue in the site, in each form that the page loads it in.

use std::collections::BTreeSet;
use std::fmt;

use memchr::memmem;

use super::output::Generated;
use crate::engines::engine::{
    self, Candidate, Claim, Engine, EngineKind, Glue, GlueFile, Linkage, OWN_FOLDER, PageScripts, ScriptLoad, Way,
};
use crate::engines::interface::{Import, ModuleInterface};
use crate::project::GAME_GLUE;
use crate::support::error::{Error, Result};
use crate::web::address;
use crate::web::js::{self, Kind, Source, Survey};
use crate::web::loads::Reach;

pub const KIND: EngineKind = EngineKind {
    crates: &[
        "wasm-bindgen",
        "wasm-bindgen-futures",
        "web-sys",
        "js-sys",
        "gloo",
        "eframe",
        "winit",
        "notan",
        "comfy",
        "fyrox",
        "bracket-lib",
        "three-d",
        "yew",
        "leptos",
        "dioxus",
    ],
    host: |input| Ok(WasmBindgen::generate(input, false)?.map(|engine| Box::new(engine) as _)),
    is_harmless: |text| text.contains(WINIT_EXIT),
    remedy: |error| {
        ["__wbg_", "__wbindgen_", "_bg.js\"", "module is not an object"].iter().any(|name| error.contains(name)).then_some(
            "a copy of wasm-bindgen's glue fits only the module that it was made with: import the glue from its own \
             file, or pack the folder that holds both with `stickfight-build pack DIR`",
        )
    },
    ..EngineKind::NOTHING
};

pub const LINKAGE: Linkage = Linkage {
    imports: &["__wbg_", "__wbindgen_"],
    exports: &["__wbg_", "__wbindgen_", "__externref_", "__wasm_bindgen_func_elem_", "_dyn_core__", "wasm_bindgen__"],
    module: Some("_bg.js"),
    import_table: None,
    marker: None,
    is_open: false,
};

/// The export that we add for a game that miniquad starts. It takes the place of `load`.
pub const JOINED_START: &str = "__startUnderMiniquad";
/// The same on a web server, where the module is fetched.
const SERVED_JOINED_START: &str = "async () => {
    register_plugins(plugins);
    const module = await WebAssembly.compileStreaming(fetch(new URL(MODULE, import.meta.url)));
    add_missing_functions_stabs(module);
    const instance = await WebAssembly.instantiate(module, { ...importObject, ...__wbg_get_imports(), env: importObject.env });
    [wasm_memory, wasm_exports] = [instance.exports.memory, instance.exports];
    init_plugins(plugins);
    __wbg_finalize_init(instance, module);
}";
/// What `--target no-modules` calls the glue.
const GLOBAL: &str = "wasm_bindgen";
/// The glue's exports that start the module.
const STARTERS: [&str; 2] = ["default", "initSync"];
/// winit leaves `main` by throwing this, when all is well.
const WINIT_EXIT: &str = "Using exceptions for control flow";

pub struct WasmBindgen {
    generated: Generated,
    /// The glue as the built page runs it.
    linked: String,
    /// The module's, which pages know the glue by.
    name: String,
    is_game: bool,
    is_joined: bool,
}

pub fn is_glue(text: &str) -> bool {
    ["__wbg_get_imports", "__wbg_set_wasm", "__wbindgen_wasm_module"].iter().any(|name| text.contains(name))
}

/// Replaces the generated `init`, which would fetch the game's module. Its helpers are then dead, and are pruned.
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
             export const {JOINED_START} = miniquadStarter(__wbg_get_imports, {finish});"
        ),
        // Every version's `init` takes the module's bytes, so glue of a shape that we do not know is only larger.
        (false, false) if let Some(init) = ["__wbg_init", "init"].into_iter().find(|name| declared.contains(*name)) => {
            return Ok(format!("{imports} {init} = starter({init});\n{}", glue.text));
        }
        _ => return Err(Error::build("this tool cannot start the glue that this version of wasm-bindgen writes")),
    };
    js::replace_function(glue, "__wbg_init", &format!("{imports} {start}"))
}

/// Has a router, which is what changes the history, read the page's path through `templates/layer/history.js`.
fn with_sites_path(glue: &str) -> String {
    let line = |line: &str| {
        let address = line.trim().strip_prefix("const ret = ").and_then(|rest| rest.strip_suffix(".pathname;"));
        let address = address.filter(|_| glue.contains(".pushState("));
        address.map_or_else(
            || format!("{line}\n"),
            |own| format!("const ret = globalThis.$$linked_pathname?.({own}) ?? {own}.pathname;\n"),
        )
    };
    glue.lines().map(line).collect()
}

/// A module that makes the glue at `specifier` the global that `--target no-modules` would.
fn as_global(specifier: &str) -> String {
    format!("import init, * as glue from {}; globalThis.{GLOBAL} = Object.assign(init, glue);", js::quote(specifier))
}

/// A bundler lets a script import the module itself, for its memory.
fn is_of_module(load: &ScriptLoad) -> bool {
    load.way == Way::Import && address::file_name(&load.written).trim_end_matches(".wasm").ends_with("_bg")
}

impl WasmBindgen {
    /// `is_joined` is for a game that miniquad starts.
    pub fn generate(input: &Candidate, is_joined: bool) -> Result<Option<Self>> {
        let Some(generated) = Generated::of(input)? else { return Ok(None) };
        let (name, glue) = (input.name(), &generated.glue);
        let linked = if input.is_game {
            let uses_winit = memmem::find(&generated.module, WINIT_EXIT.as_bytes()).is_some();
            with_our_start(
                &Source::glue(format!("{name}.js"), Kind::Module, with_sites_path(glue)),
                is_joined,
                uses_winit,
            )?
        } else {
            // The names in it are another module's, which must stay as they are.
            js::as_written(glue)
        };
        Ok(Some(Self { generated, linked, name, is_game: input.is_game, is_joined }))
    }

    /// The glue, its snippets, and a file for each of `loads` that takes it in another form.
    pub fn files(&self, loads: &[&ScriptLoad], page: &PageScripts) -> Result<Glue> {
        let path = self.path_of_glue(loads, page.base)?;
        let (folder, specifier) = (address::folder(&path), format!("{GAME_GLUE}/{}", self.name));
        let module = format!("{}_bg.wasm", self.name);
        let (mut linked, mut served) = (self.linked.clone(), self.generated.glue.clone());
        if self.is_joined {
            let idle = "async function __wbg_init() {} export function set_wasm() {}";
            served = js::replace_function(&Source::glue(&path, Kind::Module, served), "__wbg_init", idle)?
                + &format!(
                    "\nexport const {JOINED_START} = {};",
                    SERVED_JOINED_START.replace("MODULE", &js::quote(&module))
                );
        } else if loads.iter().any(|load| load.way == Way::Import && load.path != GAME_GLUE) && !calls_init(loads, page)
        {
            // Under a bundler, importing the glue starts it.
            let init = if served.contains("__wbg_init") { "__wbg_init" } else { "init" };
            [&mut linked, &mut served].into_iter().for_each(|text| *text += &format!("\n;await {init}();"));
        }

        let mut glue = Glue { module_address: Some(format!("{folder}{module}")), ..Glue::default() };
        glue.files.push(GlueFile::new(&path, Kind::Module, linked).served_as(served));
        for (name, text) in &self.generated.snippets {
            glue.files.push(GlueFile::new(&format!("{folder}{name}"), Kind::Module, js::as_written(text)));
        }
        glue.redirects.push((specifier.clone(), path.clone()));
        glue.redirects.extend(self.is_game.then(|| (GAME_GLUE.to_owned(), path.clone())));
        if !page.maps_env {
            // miniquad's start puts its own imports in this one's place. Any other module that needs it fails the check.
            glue.files.push(GlueFile::new(&format!("{OWN_FOLDER}env.js"), Kind::Module, ""));
            glue.redirects.push(("env".to_owned(), format!("{OWN_FOLDER}env.js")));
        }
        if self.is_game && page.survey.reaches(GLOBAL) {
            glue.setup = as_global(GAME_GLUE);
        }

        let exports = format!("{OWN_FOLDER}{}-exports.js", self.name);
        let names: Vec<_> =
            loads.iter().filter(|load| is_of_module(load)).flat_map(|load| load.names.clone()).collect();
        let text = js::stand_in(&format!("import init from {};", js::quote(&specifier)), "await init()", &names).text;
        glue.files
            .extend(loads.iter().any(|load| is_of_module(load)).then(|| GlueFile::new(&exports, Kind::Module, text)));
        for load in loads {
            let classic = || self.generated.as_classic(&as_global(GAME_GLUE), &load.path);
            match load.way {
                Way::Import => {
                    glue.redirects.push((load.path.clone(), if is_of_module(load) { &exports } else { &path }.clone()))
                }
                _ if !self.is_game => glue.files.push(GlueFile::new(&load.path, Kind::Classic, classic()?)),
                Way::Worker => {
                    glue.files.push(GlueFile::new(&load.path, Kind::Module, as_global(GAME_GLUE)).served_as(classic()?))
                }
                _ if loads.iter().any(|other| other.way == Way::Worker && other.path == load.path) => {}
                // The page has set the global up already.
                Way::Tag | Way::Element => {
                    glue.files.push(GlueFile::new(&load.path, Kind::Classic, "").served_as(classic()?))
                }
            }
        }
        Ok(glue)
    }

    /// Where the page imports the glue from, or else a place of our own.
    fn path_of_glue(&self, loads: &[&ScriptLoad], base: &str) -> Result<String> {
        let is_classic = |path: &str| loads.iter().any(|load| load.way != Way::Import && load.path == path);
        let imports = loads.iter().filter(|load| load.way == Way::Import && !is_of_module(load));
        let files = imports.filter(|load| address::is_script(&load.path) && !load.path.ends_with("_bg.js"));
        let paths: BTreeSet<_> = files.map(|load| &load.path).collect();
        match Vec::from_iter(paths)[..] {
            [first, second, ..] => Err(Error::input(format!(
                "the page imports the glue of {} from both {first} and {second}, which would be two builds of it",
                self.name
            ))
            .help(
                "build one: import it from one place, and choose its features with --features; or build both \
                   yourself, and run `stickfight-build pack DIR`",
            )),
            [only] if !is_classic(only) => Ok(only.clone()),
            _ => {
                let beside = loads.iter().find(|load| load.way != Way::Import).map(|load| address::folder(&load.path));
                Ok(format!("{}{}.module.js", beside.map_or_else(|| format!("{base}pkg/"), String::from), self.name))
            }
        }
    }

    /// Whether the module has any way to put something on the page.
    fn can_draw(&self) -> bool {
        ["document", "getContext", "eval(", "snippets/"].iter().any(|way| self.linked.contains(way))
    }

    fn looks_for_elements(&self) -> bool {
        ["getElementById", "querySelector"].iter().any(|call| self.linked.contains(call))
    }

    /// Whether it offers scripts a class, or more functions than the one that starts it.
    fn has_api(&self) -> bool {
        self.linked.contains("export class ") || self.exports().len() > 1
    }
}

/// Whether the scripts start the glue themselves, where a bundler would start it on import.
fn calls_init(loads: &[&ScriptLoad], page: &PageScripts) -> bool {
    let takes_one = STARTERS.iter().any(|name| page.survey.members.contains(*name));
    let starts = |load: &&ScriptLoad| {
        load.names.iter().any(|name| STARTERS.contains(&name.as_str())) || (load.names.is_empty() && takes_one)
    };
    let mut imports =
        loads.iter().filter(|load| load.way == Way::Import && !is_of_module(load) && load.path != GAME_GLUE);
    imports.any(starts) || page.survey.reaches(GLOBAL)
}

fn is_started_by(page: &PageScripts) -> bool {
    page.loads.iter().any(|load| matches!(load.way, Way::Import | Way::Worker)) || page.survey.reaches(GLOBAL)
}

impl Engine for WasmBindgen {
    fn module(&self) -> &[u8] {
        &self.generated.module
    }

    fn linkage(&self) -> Linkage {
        LINKAGE
    }

    fn glue(&self, page: &mut PageScripts) -> Result<Glue> {
        let mut glue = self.files(&Vec::from_iter(page.loads), page)?;
        // Whether the game can write a panic's message to the console, or ask for a file that is missing.
        let may_complain = !self.generated.snippets.is_empty()
            || ["console.error", "fetch(", ".src ="].iter().any(|call| self.linked.contains(call));
        // The module is found on the running script's element, so that must be looked at now.
        glue.setup =
            format!("import 'stickfight:layer/payload.js';{}{}", engine::watch_for_failure(may_complain), glue.setup);
        if self.is_game && !is_started_by(page) {
            let address = format!("{OWN_FOLDER}start.js");
            glue.files.push(GlueFile::new(&address, Kind::Module, format!("import init from '{GAME_GLUE}'; init();")));
            glue.last = Some(address);
        }
        // Bevy spawns winit's loop and never leaves it by the exception, but its panics still name winit's sources.
        glue.opens_window =
            [WINIT_EXIT, "/winit-"].iter().any(|sign| memmem::find(self.module(), sign.as_bytes()).is_some());
        glue.needs_page = !glue.opens_window && (self.looks_for_elements() || self.has_api());
        Ok(glue)
    }

    fn check(&self, page: &PageScripts) -> Result<()> {
        let interface = ModuleInterface::read(self.module())?;
        let supplies = |import: Import| import.module != "env" || (page.maps_env && page.supplies("env", import.name));
        interface.check("wasm-bindgen does not supply", supplies).map_err(|error| {
            error.help(if page.maps_env {
                "export each from the module that the page's import map gives for \"env\""
            } else {
                "a crate calls C, or has an `extern` block without #[wasm_bindgen]; look for its wasm feature"
            })
        })?;
        if page.is_built_in && self.starts_itself() && self.has_api() && !self.can_draw() {
            return Err(Error::build(
                "nothing would show: the game is a library that cannot draw, and no page was found whose scripts import it",
            )
            .help("name your page with --template FILE; or pass the script that draws with --script FILE"));
        }
        let exports = self.exports();
        if !self.is_game || self.starts_itself() || (is_started_by(page) && !exports.is_empty()) {
            return Ok(());
        }
        let call = exports.iter().find(|name| !name.starts_with(char::is_uppercase)).map_or("run", String::as_str);
        Err(Error::build("nothing would run: the game has no start function, and no page was found whose scripts import it").help(
            format!(
                "name your page with --template FILE; or mark one function #[wasm_bindgen(start)]; or pass --script FILE with \
                 `import {{ {call} }} from \"./pkg\"; {call}();`"
            ),
        ))
    }

    /// A file at the address from which the page loads this crate's glue is an older build's, whatever it holds.
    fn claim(&self, load: &ScriptLoad) -> Claim {
        let file = address::file_name(load.written.trim_end_matches('/'));
        let stem = file.trim_end_matches(".js").trim_end_matches(".wasm").trim_end_matches("_bg");
        let is_named = stem.replace('-', "_") == self.name.replace('-', "_");
        let is_local = address::is_local(&load.written);
        let is_in_pkg = is_local && load.written.split(['/', '\\']).any(|part| part == "pkg");
        // Whatever `--out-name` was, pages call the glue's default export `init`.
        let is_init = load.default_name.as_deref() == Some("init");
        let is_like_glue = load.existing.as_deref().is_some_and(is_glue) || is_of_module(load);
        match &load.existing {
            _ if load.path == GAME_GLUE && self.is_game => Claim::Yes,
            None if is_named => Claim::Yes,
            Some(_) if is_named && (is_like_glue || is_in_pkg || is_init) => Claim::Yes,
            _ if !is_local => Claim::No,
            None if self.is_game && (load.is_games_package || stem == "pkg") => Claim::Yes,
            None if is_in_pkg || is_init => Claim::IfRenamed,
            _ if is_like_glue => Claim::IfRenamed,
            _ => Claim::No,
        }
    }

    fn starts_itself(&self) -> bool {
        let interface = ModuleInterface::read(self.module());
        interface.is_ok_and(|own| own.does_more_than("__wbindgen_start", "__wbindgen_init_externref_table"))
    }

    fn can_do_without(&self, ids: &[String]) -> bool {
        let is_looked_for =
            |id: &String| self.looks_for_elements() && memmem::find(self.module(), id.as_bytes()).is_some();
        self.starts_itself() && (self.can_draw() || self.exports().is_empty()) && !ids.iter().any(is_looked_for)
    }

    fn exports(&self) -> Vec<String> {
        let declared = self.generated.glue.lines().filter_map(|line| {
            let rest = ["export function ", "export class ", "export const "]
                .iter()
                .find_map(|start| line.strip_prefix(start))?;
            rest.split(['(', ' ']).next().map(String::from)
        });
        declared.collect()
    }

    fn generated_glue(&self) -> &str {
        &self.generated.glue
    }

    fn can_load_files(&self) -> bool {
        let glue = Source::glue("the glue", Kind::Module, &self.linked);
        let live = js::prune(&glue, |_| false).map(|text| Source { text, ..glue });
        let data = &ModuleInterface::read(self.module()).unwrap_or_default().data;
        let can_load = |glue: Survey| Reach { scripts: &glue, data }.can_load();
        !self.generated.snippets.is_empty() || live.and_then(|glue| Survey::of(&glue)).is_ok_and(can_load)
    }
}

impl fmt::Display for WasmBindgen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.generated.version {
            Some(version) => write!(f, "wasm-bindgen {version}"),
            None => write!(f, "wasm-bindgen's {}.js", self.name),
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

//! The kit's glue. A kit module carries its own runtime, so that the two always match.

use std::collections::BTreeMap;
use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use oxc_ast::ast::{Expression, Program, Statement};
use serde::Deserialize;

use super::engine::{Candidate, Engine, EngineKind, Glue, GlueFile, Hosting, Linkage, OWN_FOLDER, PageScripts};
use super::interface::{Import, ModuleInterface};
use crate::settings::palette::Theme;
use crate::support::error::{Error, Result};
use crate::web::js::{self, Kind, Source};

const CRATES: &[&str] = &["stickfight-kit"];
pub const KIND: EngineKind = EngineKind { crates: CRATES, self_contained: CRATES, host, ..EngineKind::NOTHING };

/// Its folder under `game/`, and in a new game.
pub const SOURCE_FOLDER: &str = "kit";

pub const LINKAGE: Linkage =
    Linkage { imports: &["kit_"], exports: &["kit_"], marker: Some("kit_uses_"), is_open: false, ..Linkage::OPEN };

const RUNTIME_SECTION: &str = "stickfight.runtime";
const GAME_SECTION: &str = "stickfight.game";
/// The version of the game section that this tool reads.
const VERSION: i64 = 1;
const IMPORT_MODULE: &str = "kit";
/// The runtime's top-level object literal that holds its imports.
const HOST_FUNCTIONS: &str = "hostFunctions";
/// Where the imports of a plain `extern` block come from.
const OWN_IMPORTS: &str = "env";

struct Kit {
    module: Vec<u8>,
    runtime: String,
    /// The page's functions that the game calls.
    own_imports: Vec<String>,
    theme: Theme,
}

fn host(Candidate { compiled, interface, is_game, .. }: &Candidate) -> Hosting {
    let is_used = interface.custom_section(RUNTIME_SECTION).is_some()
        || interface.imports.iter().any(|import| import.module == IMPORT_MODULE && import.name.starts_with("kit_"));
    if !is_used || !is_game {
        return Ok(None);
    }
    let theme = theme(interface)?;
    let runtime = Source::glue("the kit's runtime", Kind::Classic, section(interface, RUNTIME_SECTION)?);
    let supplied =
        runtime.inspect(|program, _| host_functions(program)).map_err(|error| damaged(RUNTIME_SECTION, error))?;
    let takes_own = runtime.text.contains(&test_for(OWN_IMPORTS));
    interface
        .check("the kit's runtime does not supply", |import| match import.module {
            IMPORT_MODULE => supplied.iter().any(|name| name == import.name),
            other => takes_own && other == OWN_IMPORTS,
        })
        .map_err(|error| {
            error.help(if takes_own {
                "a game reaches its page through a plain `extern \"C\"` block, with no `wasm_import_module`"
            } else {
                "this copy of the kit cannot call the page: replace it with the one that `stickfight-build new` writes"
            })
        })?;

    let mut text = runtime.text;
    for name in supplied.iter().map(String::as_str).chain([OWN_IMPORTS]) {
        let is_imported = interface.imports.iter().any(|import| [import.module, import.name].contains(&name));
        text = text.replace(&test_for(name), &format!("if ({is_imported})"));
    }
    let runtime = js::settle_branches(&Source::glue("the kit's runtime", Kind::Classic, text))?;
    let own_imports = interface.imports.iter().filter(|import| import.module == OWN_IMPORTS);
    let own_imports = own_imports.map(|import| import.name.to_owned()).collect();
    Ok(Some(Box::new(Kit { module: compiled.module.clone(), runtime, own_imports, theme })))
}

/// How the runtime asks whether the module has an import.
fn test_for(name: &str) -> String {
    format!("if ({HOST_FUNCTIONS}.{name})")
}

pub(super) fn theme(interface: &ModuleInterface) -> Result<Theme> {
    declaration(section(interface, GAME_SECTION)?)
}

/// The materials that a finished module carries, if it is a kit game. Its sections are gone by then, but it still holds
/// the lists of roles and of materials that it hands to the runtime.
pub fn materials(module: &[u8]) -> Option<Vec<String>> {
    let holds = |text: &&str| memchr::memmem::find(module, text.as_bytes()).is_some();
    let list = ["pen felt ", "felt pen ", "felt ", "pen "].into_iter().find(holds);
    let list = list.filter(|_| holds(&"paper ground ink rule margin "))?;
    Some(list.split_whitespace().map(String::from).collect())
}

impl Engine for Kit {
    fn module(&self) -> &[u8] {
        &self.module
    }

    fn linkage(&self) -> Linkage {
        LINKAGE
    }

    fn glue(&self, page: &mut PageScripts) -> Result<Glue> {
        // The function keeps the runtime's names out of the page's scope, and lets the minifier shorten them.
        let mut text = format!("(() => {{\n{}\n}})();", self.runtime);
        if !self.own_imports.is_empty() {
            // Each is looked up when it is called, since the page's scripts run later. A `const` is no part of `window`.
            let call = |name: &String| {
                let key = js::quote(name);
                let function =
                    if page.survey.declared.contains(name) { name.clone() } else { format!("window[{key}]") };
                format!("{key}() {{ return {function}(...arguments) }},")
            };
            let calls = String::from_iter(self.own_imports.iter().map(call));
            text.insert_str(0, &format!("document.currentScript.{OWN_IMPORTS} = {{ {calls} }};"));
        }
        // The runtime takes the module from its own element.
        let module = BASE64_STANDARD.encode(&self.module);
        let served =
            format!("document.currentScript.wasm = Uint8Array.from(atob('{module}'), (byte) => byte.charCodeAt(0));");
        let address = format!("{OWN_FOLDER}runtime.js");
        let file = GlueFile::new(&address, Kind::Classic, js::minifiable(&text)).served_as(served + &text);
        Ok(Glue { files: vec![file], first: Some(address), is_self_contained: true, ..Glue::default() })
    }

    fn check(&self, scripts: &PageScripts) -> Result<()> {
        let is_supplied = |import: Import| import.module != OWN_IMPORTS || scripts.supplies(import.module, import.name);
        ModuleInterface::read(&self.module)?.check("no script of the page defines", is_supplied).map_err(|error| {
            error.help("write a global function of that name in a JS file, and pass that file with --script")
        })
    }

    fn starts_itself(&self) -> bool {
        true
    }

    fn theme(&self) -> Option<&Theme> {
        Some(&self.theme)
    }
}

impl fmt::Display for Kit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the kit's runtime")
    }
}

fn section<'a>(interface: &ModuleInterface<'a>, name: &str) -> Result<&'a str> {
    let bytes = interface.custom_section(name).ok_or_else(|| {
        Error::build(format!("the module uses the kit, but has no `{name}` section"))
            .help("give the module as cargo wrote it: wasm-opt and wasm-strip remove the section")
    })?;
    str::from_utf8(bytes).map_err(|cause| damaged(name, cause))
}

fn damaged(section: &str, cause: impl fmt::Display) -> Error {
    Error::build(format!("the module's `{section}` section cannot be read: {cause}"))
}

fn declaration(text: &str) -> Result<Theme> {
    #[derive(Deserialize)]
    struct Declared {
        name: String,
        materials: Vec<String>,
        #[serde(default)]
        roles: BTreeMap<String, String>,
        #[serde(default)]
        dark_roles: BTreeMap<String, String>,
    }

    let table: toml::Table = text.parse().map_err(|cause| damaged(GAME_SECTION, cause))?;
    match table.get("version").and_then(toml::Value::as_integer) {
        Some(VERSION) => {}
        Some(version) => {
            return Err(Error::build(format!("the game's kit is of format {version}, and this tool reads {VERSION}"))
                .help("install the latest stickfight-build"));
        }
        None => return Err(damaged(GAME_SECTION, "it has no version")),
    }
    let declared: Declared = table.try_into().map_err(|cause| damaged(GAME_SECTION, cause))?;
    if declared.materials.is_empty() {
        return Err(damaged(GAME_SECTION, "it names no material"));
    }
    let roles = declared.roles.into_iter().map(|(role, colour)| (role, Some(colour).filter(|text| !text.is_empty())));
    Ok(Theme {
        name: declared.name,
        materials: declared.materials,
        roles: roles.collect(),
        dark_roles: declared.dark_roles,
    })
}

fn host_functions(runtime: &Program) -> Vec<String> {
    let mut names = Vec::new();
    for statement in &runtime.body {
        let Statement::VariableDeclaration(variables) = statement else { continue };
        for variable in &variables.declarations {
            if variable.id.get_identifier_name().is_some_and(|name| name == HOST_FUNCTIONS)
                && let Some(Expression::ObjectExpression(object)) =
                    variable.init.as_ref().map(Expression::without_parentheses)
            {
                let keys = object.properties.iter().filter_map(|property| property.as_property()?.key.static_name());
                names.extend(keys.map(String::from));
            }
        }
    }
    names
}

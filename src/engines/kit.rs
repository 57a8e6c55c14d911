//! The kit's glue. A kit module carries its own runtime, so that the two always match.

use std::collections::BTreeMap;
use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use oxc_ast::ast::{Expression, Program, Statement};
use serde::Deserialize;

use super::engine::{Candidate, Engine, EngineKind, Glue, GlueFile, Hosting, Linkage, OWN_FOLDER, PageScripts};
use super::interface::ModuleInterface;
use crate::settings::palette::Theme;
use crate::support::error::{Error, Result};
use crate::web::js::{self, Kind, Source};

const CRATES: &[&str] = &["stickfight-kit"];
pub const KIND: EngineKind = EngineKind { crates: CRATES, self_contained: CRATES, host, ..EngineKind::NOTHING };

/// Its folder under `game/`, and in a new game.
pub const SOURCE_FOLDER: &str = "kit";

pub const LINKAGE: Linkage =
    Linkage { imports: &["kit_"], exports: &["kit_"], module: None, import_table: None, is_open: false };

const RUNTIME_SECTION: &str = "stickfight.runtime";
const GAME_SECTION: &str = "stickfight.game";
/// The version of the game section that this tool reads.
const VERSION: i64 = 1;
const IMPORT_MODULE: &str = "kit";
/// The runtime's top-level object literal that holds its imports.
const HOST_FUNCTIONS: &str = "hostFunctions";

struct Kit {
    module: Vec<u8>,
    runtime: String,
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
    interface
        .check("the kit's runtime does not supply", |import| {
            import.module == IMPORT_MODULE && supplied.iter().any(|name| name == import.name)
        })
        .map_err(|error| error.help("remove the `extern` block or the dependency that declares it"))?;
    Ok(Some(Box::new(Kit { module: compiled.module.clone(), runtime: runtime.text, theme })))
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

    fn glue(&self, _: &mut PageScripts) -> Result<Glue> {
        // The function keeps the runtime's names out of the page's scope, and lets the minifier shorten them.
        let text = format!("(() => {{\n{}\n}})();", self.runtime);
        // The runtime takes the module from its own element.
        let module = BASE64_STANDARD.encode(&self.module);
        let served =
            format!("document.currentScript.wasm = Uint8Array.from(atob('{module}'), (byte) => byte.charCodeAt(0));");
        let address = format!("{OWN_FOLDER}runtime.js");
        let file = GlueFile::new(&address, Kind::Classic, js::minifiable(&text)).served_as(served + &text);
        Ok(Glue { files: vec![file], first: Some(address), is_self_contained: true, ..Glue::default() })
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

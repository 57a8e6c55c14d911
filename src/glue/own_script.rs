//! The glue of a module that uses none that we know: a script of the user's that instantiates it.

use std::fmt;

use super::bundle::Linkage;
use super::interface::Interface;
use super::user_scripts::UserScripts;
use super::{Host, Hosting, kit, miniquad, runtime, wasm_bindgen};
use crate::compile::Compiled;
use crate::plan::palette::KitGame;
use crate::support::error::{Error, Result};
use crate::web::js::{Source, Survey};

pub const LINKAGE: Linkage = Linkage { imports: &[], exports: &[], module: None, import_table: None, is_open: true };

pub struct OwnScript {
    module: Vec<u8>,
    file_name: String,
    /// A kit game that the user hosts still has its palette.
    game: Option<KitGame>,
}

/// Whether a script instantiates a module by itself, and so takes the place of any other glue.
pub(super) fn hosts_a_module(script: &Source) -> bool {
    let survey = Survey::of(script).unwrap_or_default();
    survey.free.contains("WebAssembly")
        && ["instantiate", "instantiateStreaming", "Instance"].iter().any(|name| survey.members.contains(*name))
        && !miniquad::is_runtime(&script.text)
        && !wasm_bindgen::is_glue(&script.text)
}

impl OwnScript {
    pub(super) fn new(compiled: &Compiled, interface: &Interface) -> Self {
        Self { module: compiled.module.clone(), file_name: compiled.file_name.clone(), game: kit::game(interface).ok() }
    }

    fn nothing_hosts(&self, interface: &Interface) -> Error {
        let name = &self.file_name;
        if is_wasm4_cart(interface) {
            return Error::build(format!("{name} is a WASM-4 cart, which only that console can run"))
                .help(format!("WASM-4's own tool makes one HTML file of it: `w4 bundle {name} --html index.html`"));
        }
        let message = match interface.check("no known glue supplies", |_| false) {
            Err(error) => error.message,
            Ok(()) => format!("{name} uses neither the kit, nor miniquad, nor wasm-bindgen, so nothing would run it"),
        };
        Error::build(message).help(format!(
            "no page was found that loads it: name yours with --template FILE, or pass --script FILE with JS that \
             fetches \"{name}\" and instantiates it"
        ))
    }
}

/// A cart takes the console's memory and some of its functions, and gives it `update`.
fn is_wasm4_cart(interface: &Interface) -> bool {
    const CONSOLE: &str = "memory blit blitSub line hline vline oval rect text textUtf8 textUtf16 tone diskr diskw trace \
                           traceUtf8 traceUtf16 tracef";
    let is_the_consoles = |name: &str| CONSOLE.split_whitespace().any(|own| own == name);
    !interface.imports.is_empty()
        && interface.imports.iter().all(|import| import.module == "env" && is_the_consoles(import.name))
        && interface.export_names().any(|name| name == "update")
}

impl Host for OwnScript {
    fn module(&self) -> &[u8] {
        &self.module
    }

    fn linkage(&self) -> Linkage {
        LINKAGE
    }

    fn hosting(&self, _: &Interface, _: &mut UserScripts) -> Result<Hosting> {
        Ok(Hosting { setup: runtime::watch_for_failure(true), ..Hosting::default() })
    }

    fn starts_itself(&self, _: &Interface) -> bool {
        false
    }

    fn check_start(&self, interface: &Interface, scripts: &UserScripts) -> Result<()> {
        if !scripts.survey.reaches("WebAssembly") {
            return Err(self.nothing_hosts(interface));
        }
        let help = if scripts.survey.free.contains("eval") {
            "code that is given to `eval` is not read: if a bundler wrote it, have that build for production"
        } else {
            "give each a property of that name in the object of imports"
        };
        interface
            .check("your script does not supply", |import| scripts.supplies(import.module, import.name))
            .map_err(|error| error.help(help))
    }

    fn kit_game(&self) -> Option<&KitGame> {
        self.game.as_ref()
    }
}

impl fmt::Display for OwnScript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("your own script")
    }
}

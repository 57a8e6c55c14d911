//! A module that uses no engine that we know. A script of the user's instantiates it.

use std::fmt;

use super::engine::{self, Candidate, Engine, Glue, Linkage, PageScripts};
use super::interface::ModuleInterface;
use super::kit;
use crate::settings::palette::Theme;
use crate::support::error::{Error, Result};
use crate::web::js::{Source, Survey};

struct Plain {
    module: Vec<u8>,
    file_name: String,
    /// A kit game that the user hosts still has its palette.
    theme: Option<Theme>,
}

pub(super) fn host(Candidate { compiled, interface, .. }: &Candidate) -> Box<dyn Engine> {
    let (module, file_name) = (compiled.module.clone(), compiled.file_name.clone());
    Box::new(Plain { module, file_name, theme: kit::theme(interface).ok() })
}

/// For a page whose own scripts host its modules.
pub fn glue() -> Glue {
    Glue { setup: engine::watch_for_failure(true), ..Glue::default() }
}

/// Whether a script instantiates a module by itself.
pub(super) fn hosts_a_module(script: &Source) -> bool {
    Survey::of(script).is_ok_and(|survey| survey.instantiates())
}

impl Plain {
    fn nothing_hosts(&self, interface: &ModuleInterface) -> Error {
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
             fetches \"{name}\" and instantiates it; for a site that is built already, run `stickfight-build pack DIR`"
        ))
    }
}

/// A cart takes the console's memory and some of its functions, and gives it `update`.
fn is_wasm4_cart(interface: &ModuleInterface) -> bool {
    const CONSOLE: &str = "memory blit blitSub line hline vline oval rect text textUtf8 textUtf16 tone diskr diskw trace \
                           traceUtf8 traceUtf16 tracef";
    let is_the_consoles = |name: &str| CONSOLE.split_whitespace().any(|own| own == name);
    !interface.imports.is_empty()
        && interface.imports.iter().all(|import| import.module == "env" && is_the_consoles(import.name))
        && interface.export_names().any(|name| name == "update")
}

impl Engine for Plain {
    fn module(&self) -> &[u8] {
        &self.module
    }

    fn linkage(&self) -> Linkage {
        Linkage::OPEN
    }

    fn glue(&self, _: &mut PageScripts) -> Result<Glue> {
        Ok(glue())
    }

    fn starts_itself(&self) -> bool {
        false
    }

    fn check(&self, scripts: &PageScripts) -> Result<()> {
        let interface = &ModuleInterface::read(&self.module)?;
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

    fn theme(&self) -> Option<&Theme> {
        self.theme.as_ref()
    }
}

impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("your own script")
    }
}

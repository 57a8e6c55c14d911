//! The glue: the JS that hosts a module. This stage chooses it, checks that it supplies all that the module imports,
//! and joins it with the user's scripts and files.

pub mod bundle;
mod interface;
mod join;
pub mod kit;
pub mod miniquad;
pub mod own_script;
mod resolve;
mod runtime;
mod schedule;
mod scratch;
mod served;
mod tags;
mod user_scripts;
pub mod wasm_bindgen;

use std::fmt;
use std::path::Path;

pub use join::{Bound, Inputs, MarkupNeeds, bind};
pub use kit::materials as kit_materials;
pub use resolve::Unbuilt;
pub use user_scripts::{check_page_scripts, read as read_script};

use crate::compile::Compiled;
use crate::plan::palette::KitGame;
use crate::support::error::{Error, Result};
use crate::web::js::Source;
use bundle::Linkage;
use interface::Interface;
use kit::Kit;
use miniquad::Miniquad;
use own_script::OwnScript;
use user_scripts::UserScripts;
use wasm_bindgen::WasmBindgen;

pub enum Glue {
    Kit(Kit),
    Miniquad(Miniquad),
    WasmBindgen(WasmBindgen),
    /// The user's own script.
    Own(OwnScript),
}

/// What each kind of glue does. It displays as what follows "Binding to".
trait Host: fmt::Display {
    /// The module that it hosts.
    fn module(&self) -> &[u8];

    fn linkage(&self) -> Linkage;

    /// The JS that hosts the module beside these scripts, which may lose what the module does not import.
    fn hosting(&self, interface: &Interface, scripts: &mut UserScripts) -> Result<Hosting>;

    /// Whether the game runs with no script of the user's.
    fn starts_itself(&self, interface: &Interface) -> bool;

    /// Fails if, with all the user's scripts known, nothing would run the game.
    fn check_start(&self, _: &Interface, _: &UserScripts) -> Result<()> {
        Ok(())
    }

    /// Whether the game looks for elements, or offers functions for a page's scripts to call.
    fn counts_on_a_page(&self) -> bool {
        false
    }

    /// Whether a script's address, with the file's text if it is there, is the user's way to name this glue.
    fn stands_for(&self, _address: &str, _text: Option<&str>) -> bool {
        false
    }

    /// What scripts can import, if the game uses wasm-bindgen.
    fn bindings(&self) -> Option<&WasmBindgen> {
        None
    }

    /// What a kit game declares about itself.
    fn kit_game(&self) -> Option<&KitGame> {
        None
    }
}

/// The JS that a glue adds to a page.
#[derive(Default)]
struct Hosting {
    /// A module that runs ahead of every other script.
    setup: String,
    /// A classic script that runs where the page loads the glue, or else after `setup`.
    classic: Option<Source>,
    /// A module that runs after the user's scripts.
    start: String,
    /// The canvas that `classic` looks for as it runs.
    canvas: Option<Canvas>,
    /// The game makes a canvas of its own, and takes it for its window.
    opens_window: bool,
}

#[derive(Clone, Copy)]
struct Canvas {
    id: &'static str,
    /// For a page that has none.
    markup: &'static str,
}

impl Glue {
    /// `script` is the user's `--script`, and `ready_made` is where the module lies if cargo did not make it.
    pub fn choose(
        compiled: &Compiled,
        script: Option<&Source>,
        ready_made: Option<&Path>,
        offline: bool,
    ) -> Result<Self> {
        let interface = Interface::read(&compiled.module)?;
        // A script of the user's may host such a module, on a server that sends the headers.
        if interface.has_threads && script.is_none() {
            return Err(Error::build(format!(
                "{} uses threads: its memory is shared, which only a server's headers can allow",
                compiled.file_name
            ))
            .help("build it without `+atomics` in its rustflags, and without the features that start threads"));
        }
        if script.is_some_and(own_script::hosts_a_module) && !wasm_bindgen::is_unprocessed(&interface) {
            return Ok(Self::Own(OwnScript::new(compiled, &interface)));
        }
        if kit::is_used(&interface) {
            return Kit::new(compiled, &interface).map(Self::Kit);
        }
        let bindings = WasmBindgen::generate(compiled, &interface, ready_made, offline)?;
        if miniquad::is_used(&interface) {
            return Miniquad::find(compiled, &interface, script, bindings, offline).map(Self::Miniquad);
        }
        Ok(bindings.map_or_else(|| Self::Own(OwnScript::new(compiled, &interface)), Self::WasmBindgen))
    }

    /// For a page that brings all of the glue in its own scripts.
    pub fn of_page(compiled: &Compiled) -> Result<Self> {
        Ok(Self::Own(OwnScript::new(compiled, &Interface::read(&compiled.module)?)))
    }

    fn host(&self) -> &dyn Host {
        match self {
            Self::Kit(glue) => glue,
            Self::Miniquad(glue) => glue,
            Self::WasmBindgen(glue) => glue,
            Self::Own(glue) => glue,
        }
    }

    pub fn kit_game(&self) -> Option<&KitGame> {
        self.host().kit_game()
    }

    /// Whether the game runs with no page and no script of the user's.
    pub fn starts_itself(&self) -> bool {
        Interface::read(self.host().module()).is_ok_and(|interface| self.host().starts_itself(&interface))
    }

    /// Whether the module offers a script anything to call.
    pub fn has_exports(&self) -> bool {
        Interface::read(self.host().module()).is_ok_and(|interface| interface.own_exports().next().is_some())
    }

    /// Whether it is a library for the page's scripts to draw with, whose start function can show nothing.
    pub fn is_library(&self) -> bool {
        self.has_exports() && matches!(self, Self::WasmBindgen(bindings) if !bindings.can_draw())
    }

    /// Whether the game is seen to look for an element by this id.
    pub fn looks_for(&self, id: &str) -> bool {
        self.host().bindings().is_some_and(WasmBindgen::looks_for_elements)
            && memchr::memmem::find(self.host().module(), id.as_bytes()).is_some()
    }
}

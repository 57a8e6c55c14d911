//! The engines that can host a module in a page. Each is one file or folder, and this file has the list of them.

mod bevy;
mod engine;
mod interface;
pub mod kit;
pub mod miniquad;
pub mod plain;
mod scratch;
pub mod wasm_bindgen;

use crate::compile::Compiled;
use crate::project::EngineCrates;
use crate::support::error::{Error, Result};
use crate::web::js::Source;
use engine::{Candidate, EngineKind};
pub use engine::{
    Canvas, Claim, Engine, Feature, Glue, GlueFile, Linkage, OWN_FOLDER, PageScripts, Role, ScriptLoad, Way,
};
pub use interface::ModuleInterface;
pub use kit::{SOURCE_FOLDER as STARTER_LIBRARY, materials};
pub use wasm_bindgen::package::write as write_package;

/// A module belongs to the first that knows it. miniquad comes before wasm-bindgen, since a game may use both.
const ENGINES: [EngineKind; 4] = [kit::KIND, miniquad::KIND, bevy::KIND, wasm_bindgen::KIND];

/// A module, and the engine that hosts it.
pub struct Hosted {
    /// The stem of its file, by which pages name it and its glue.
    pub name: String,
    /// As in `my_game.wasm`.
    pub file_name: String,
    pub engine: Box<dyn Engine>,
}

/// `scripts` are the user's `--script`. Only the game's own module, and no other that its page loads, `is_game`.
pub fn host(compiled: &Compiled, is_game: bool, scripts: &[Source], offline: bool) -> Result<Hosted> {
    let interface = ModuleInterface::read(&compiled.module)?;
    // A script of the user's may host such a module, on a server that sends the headers.
    if interface.has_threads && scripts.is_empty() {
        let name = &compiled.file_name;
        return Err(Error::build(format!(
            "{name} uses threads: its memory is shared, which only a server's headers can allow"
        ))
        .help("build it without `+atomics` in its rustflags, and without the features that start threads"));
    }
    let is_glue = |script: &Source| miniquad::is_runtime(&script.text) || wasm_bindgen::is_glue(&script.text);
    let is_hosted_by_user = scripts.iter().any(|script| plain::hosts_a_module(script) && !is_glue(script))
        && !wasm_bindgen::is_unprocessed(&interface);
    let input = Candidate { compiled, interface: &interface, is_game, scripts, offline };
    let known = ENGINES.iter().filter(|_| !is_hosted_by_user).find_map(|kind| (kind.host)(&input).transpose());
    let engine = known.unwrap_or_else(|| Ok(plain::host(&input)))?;
    Ok(Hosted { name: input.name(), file_name: compiled.file_name.clone(), engine })
}

/// Takes out of a built site's scripts what they would supply to its module, and it does not import. Returns the paths of
/// those that are an engine's, in which no function is called by a name that is worked out.
pub fn trim(module: &[u8], scripts: &mut [&mut Source]) -> Result<Vec<String>> {
    let interface = ModuleInterface::read(module)?;
    Ok(ENGINES.iter().map(|kind| (kind.trim)(&interface, scripts)).collect::<Result<Vec<_>>>()?.concat())
}

pub fn crates() -> EngineCrates {
    let of = |part: fn(&EngineKind) -> &'static [&'static str]| ENGINES.iter().flat_map(part).copied().collect();
    EngineCrates {
        all: of(|kind| kind.crates),
        start_a_binary: of(|kind| kind.start_a_binary),
        self_contained: of(|kind| kind.self_contained),
    }
}

/// Whether games that work say this too.
pub fn is_harmless(message: &str) -> bool {
    ENGINES.iter().any(|kind| (kind.is_harmless)(message))
}

/// What to do about an error that an engine knows.
pub fn remedy(error: &str) -> Option<&'static str> {
    ENGINES.iter().find_map(|kind| (kind.remedy)(error))
}

/// What can be turned off to make a module of these crates smaller, if an engine takes up most of it.
pub fn features(crates: &[&str]) -> Option<&'static [Feature]> {
    ENGINES.iter().map(|kind| (kind.features)(crates)).find(|features| !features.is_empty())
}

/// Whether a symbol is of an engine that exports functions of its own.
pub fn has_own_exports(symbol: &str) -> bool {
    ENGINES.iter().flat_map(|kind| kind.start_a_binary).any(|name| symbol.contains(name))
}

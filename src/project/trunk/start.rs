//! The script that starts the game, and does for the page what Trunk's does.

use crate::project::source::GAME_GLUE as GLUE;

/// Stands where the bindings are to be published: once the game has started, and before the event that says so.
pub const BINDINGS_PLACE: &str = "/* stickfight:bindings */";

/// It stands in a script of its own, which hears the download. The progress is that of what the game needs to start.
const INITIALIZER: &str = "\
    const hooks = (globalThis.stickfightInitializer = initializer() ?? {}); \
    hooks.onStart?.(); \
    addEventListener('stickfight:progress', ({ loaded, needed }) => { \
      if (loaded <= needed) hooks.onProgress?.({ current: loaded, total: needed }); \
    });";
/// After a failure Trunk still announces the start, with the reason in place of the exports.
const WITH_INITIALIZER: &str = "\
    const hooks = globalThis.stickfightInitializer ?? {}; \
    const settle = (hook) => (result) => { hooks.onComplete?.(); hook?.(result); return result; }; \
    const wasm = await init().then(settle(hooks.onSuccess), settle(hooks.onFailure));";

/// On one line, so that the lines after it keep their numbers. `initializer` is the address of the user's module.
pub fn script(glue: &str, initializer: Option<&str>) -> String {
    let module = |from: &str, name: &str, code: &str| {
        format!("<script type=\"module\">import {name} from {}; {code}</script>", quoted(from))
    };
    let early = initializer.map(|address| module(&format!("./{address}"), "initializer", INITIALIZER));
    let start = if early.is_some() { WITH_INITIALIZER } else { "const wasm = await init();" };
    // Not spelled as Trunk spells it, since that is how its finished pages are told from their sources.
    let announce = "dispatchEvent(new CustomEvent('TrunkApplicationStarted', { detail: { wasm } }));";
    early.unwrap_or_default() + &module(glue, "init", &format!("{start} {BINDINGS_PLACE} {announce}"))
}

/// The user's `pattern_script`. The glue has the module, so the name given for that is never fetched.
pub fn from_pattern(pattern: &str) -> String {
    let values = [
        ("{base}{js}", GLUE),
        ("./{js}", GLUE),
        ("/{js}", GLUE),
        ("{js}", GLUE),
        ("{base}", "./"),
        ("{wasm}", "game_bg.wasm"),
        ("{crossorigin}", "anonymous"),
    ];
    values.iter().fold(pattern.to_owned(), |script, (name, value)| script.replace(name, value))
}

pub fn publish_bindings(name: &str) -> String {
    format!("import * as bindings from \"{GLUE}\"; window[{}] = bindings;", quoted(name))
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('<', "\\u003c")
}

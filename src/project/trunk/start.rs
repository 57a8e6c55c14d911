//! The script that starts the game, and does for the page what Trunk's does.

use crate::project::source::GAME_GLUE as GLUE;

/// Stands where the bindings are to be published: once the game has started, and before the event that says so.
pub const BINDINGS_PLACE: &str = "/* stickfight:bindings */";

/// The module is in the page already, so its progress goes straight to the whole. After a failure Trunk still
/// announces the start, with the reason in place of the exports.
const WITH_INITIALIZER: &str = "\
    const hooks = initializer() ?? {}; \
    hooks.onStart?.(); \
    hooks.onProgress?.({ current: 1, total: 1 }); \
    const settle = (hook) => (result) => { hooks.onComplete?.(); hook?.(result); return result; }; \
    const wasm = await init().then(settle(hooks.onSuccess), settle(hooks.onFailure));";

/// On one line, so that the lines after it keep their numbers. `initializer` is the address of the user's module.
pub fn script(glue: &str, initializer: Option<&str>) -> String {
    let start = match initializer {
        Some(address) => format!("import initializer from {}; {WITH_INITIALIZER}", quoted(&format!("./{address}"))),
        None => "const wasm = await init();".to_owned(),
    };
    // Not spelled as Trunk spells it, since that is how its finished pages are told from their sources.
    let announce = "dispatchEvent(new CustomEvent('TrunkApplicationStarted', { detail: { wasm } }));";
    format!("<script type=\"module\">import init from {}; {start} {BINDINGS_PLACE} {announce}</script>", quoted(glue))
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

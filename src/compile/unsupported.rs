//! The parts of Rust's standard library that compile for the browser, and fail there when they are called.
//!
//! The module alone cannot tell: a channel names the clock in every engine, and never reads it. Nor can the sources,
//! where `cfg` may leave a call out. So it takes both.

use std::path::PathBuf;

use memchr::memmem;

use crate::support::doubt::{Doubt, Sign};
use crate::support::ui;

/// The message of the error that `std` gives for all that the target lacks.
const UNSUPPORTED: &str = "operation not supported on this platform";

struct Part {
    name: &'static str,
    /// How a source file calls it.
    words: &'static [&'static str],
    /// The messages that it leaves in a module.
    traces: &'static [&'static str],
    /// A symbol that shows a call from any crate.
    symbol: Option<&'static str>,
    remedy: &'static str,
}

const PARTS: [Part; 3] = [
    Part {
        name: "std::time",
        words: &["Instant::now", "SystemTime::now"],
        traces: &["time not implemented on this platform"],
        symbol: Some("10SystemTime3now"),
        remedy: "a browser gives it no clock: take the time from your engine, or from the web-time crate",
    },
    Part {
        name: "std::fs",
        words: &["std::fs", "fs::"],
        traces: &[UNSUPPORTED],
        symbol: None,
        remedy: "a browser gives it no files: load them through your engine, or with include_bytes!",
    },
    Part {
        name: "std::thread",
        words: &["std::thread", "thread::"],
        traces: &[UNSUPPORTED, "can't sleep"],
        symbol: None,
        remedy: "in a browser it can neither spawn nor sleep: spread the work over frames",
    },
];

/// `sources` are the project's own files that went into `module`.
pub fn doubts(module: &[u8], sources: &[PathBuf]) -> Vec<Doubt> {
    let holds = |bytes: &[u8], text: &str| memmem::find(bytes, text.as_bytes()).is_some();
    let rust = sources.iter().filter(|path| path.extension().is_some_and(|ending| ending == "rs"));
    let rust: Vec<_> = rust.filter_map(|path| Some((path, std::fs::read(path).ok()?))).collect();
    let doubt = |part: &Part| {
        let own = rust.iter().find(|(_, code)| part.words.iter().any(|word| holds(code, word)));
        let user = match own {
            Some((path, _)) => ui::path(path),
            None => part.symbol.filter(|symbol| holds(module, symbol)).map(|_| "the module".to_owned())?,
        };
        Some(Doubt { cause: format!("{user} uses {}", part.name), sign: Sign::Stop { remedy: part.remedy } })
    };
    PARTS.iter().filter(|part| part.traces.iter().any(|trace| holds(module, trace))).filter_map(doubt).collect()
}

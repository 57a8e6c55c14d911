//! What the terminal shows. Progress and errors go to stderr, the result to stdout.

use std::cell::Cell;
use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};

const STEP: Style = AnsiColor::Green.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const ERROR: Style = AnsiColor::Red.on_default().bold();
const HELP: Style = AnsiColor::Cyan.on_default().bold();

static LOST_RESULT: OnceLock<String> = OnceLock::new();

thread_local! {
    static SHOWS_PROGRESS: Cell<bool> = const { Cell::new(true) };
}

/// Does `work`, which has been told of once already, with no word but its errors.
pub fn quietly<T>(work: impl FnOnce() -> T) -> T {
    let showed = SHOWS_PROGRESS.replace(false);
    let result = work();
    SHOWS_PROGRESS.set(showed);
    result
}

/// A progress line, aligned with cargo's own.
pub fn step(verb: &str, detail: impl Display) {
    if SHOWS_PROGRESS.get() {
        relay(format_args!("{STEP}{verb:>12}{STEP:#} {detail}\n"));
    }
}

pub fn warn(message: impl Display) {
    if SHOWS_PROGRESS.get() {
        relay(format_args!("{WARNING}warning{WARNING:#}: {message}\n"));
    }
}

pub fn error(message: &str, help: Option<&str>) {
    relay(format_args!("{ERROR}error{ERROR:#}: {message}\n"));
    if let Some(help) = help {
        relay(format_args!("{HELP}help{HELP:#}: {help}\n"));
    }
}

/// Writes to stderr as it is. Colour is dropped where it is not wanted, and a closed pipe is no error.
pub fn relay(text: impl Display) {
    let _ = write!(anstream::stderr(), "{text}");
}

/// Writes the result to stdout. A reader that has gone is no error, but any other loss is: see [`lost_result`].
pub fn result(text: impl Display) {
    let mut stdout = anstream::stdout();
    let written = write!(stdout, "{text}").and_then(|()| stdout.flush());
    if let Some(cause) = written.err().filter(|cause| cause.kind() != std::io::ErrorKind::BrokenPipe) {
        LOST_RESULT.get_or_init(|| cause.to_string());
    }
}

/// Why some of the result could not be written.
pub fn lost_result() -> Option<&'static str> {
    LOST_RESULT.get().map(String::as_str)
}

/// A path as the user would write it: relative, where it lies under the current folder.
pub fn path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let short = path.strip_prefix(here).unwrap_or(path);
    if short.as_os_str().is_empty() { ".".to_owned() } else { short.display().to_string() }
}

/// A count with commas between its thousands.
pub fn count(number: impl Display) -> String {
    let text = number.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    let mut grouped = sign.to_owned();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index) % 3 == 0 {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// "1 byte", "35,000 bytes".
pub fn bytes(number: impl Display) -> String {
    let number = count(number);
    let unit = if number.trim_start_matches('-') == "1" { "byte" } else { "bytes" };
    format!("{number} {unit}")
}

/// Text from a page, made safe for one line of a terminal or a log: short, and with nothing that moves the cursor or
/// reorders the line.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 300;
    let mut shown = String::new();
    for (index, character) in text.chars().enumerate() {
        match character {
            _ if index == LONGEST => return shown + "…",
            '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => shown.push(' '),
            '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                shown.extend(character.escape_unicode());
            }
            _ => shown.push(character),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped() {
        assert_eq!([0, 999, 1000, -123_456, 1_234_567].map(count), ["0", "999", "1,000", "-123,456", "1,234,567"]);
        assert_eq!([1, 13_312].map(bytes), ["1 byte", "13,312 bytes"]);
    }
}

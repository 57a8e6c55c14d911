//! Keys, clicks and taps that a page cannot tell from a player's.
//!
//! The tests' browser driver includes this file, so it uses nothing of the crate but the DevTools client.

use serde_json::json;

use super::devtools::{CallError, Session};

/// `KeyboardEvent`'s `key`, `code` and `keyCode`, for the keys that are no letter or digit.
const NAMED_KEYS: [(&str, &str, u8); 8] = [
    ("Tab", "Tab", 9),
    ("Enter", "Enter", 13),
    ("Escape", "Escape", 27),
    (" ", "Space", 32),
    ("ArrowLeft", "ArrowLeft", 37),
    ("ArrowUp", "ArrowUp", 38),
    ("ArrowRight", "ArrowRight", 39),
    ("ArrowDown", "ArrowDown", 40),
];

#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// As `KeyboardEvent.key` names it.
    Key(&'a str),
    Click(u32, u32),
    Tap(u32, u32),
}

impl Input<'_> {
    /// Presses or releases, and returns once the page has handled it.
    pub fn send(self, tab: &Session, is_down: bool) -> Result<(), CallError> {
        let (method, event) = match self {
            Self::Key(key) => {
                let (code, number) = code_of(key).ok_or_else(|| CallError::Refused(format!("no key is {key:?}")))?;
                let typed = match key {
                    "Enter" if is_down => "\r",
                    _ if is_down && key.len() == 1 => key,
                    _ => "",
                };
                let kind = if is_down { "keyDown" } else { "keyUp" };
                let event =
                    json!({ "type": kind, "key": key, "code": code, "windowsVirtualKeyCode": number, "text": typed });
                ("Input.dispatchKeyEvent", event)
            }
            Self::Click(x, y) => {
                if is_down {
                    tab.call("Input.dispatchMouseEvent", json!({ "type": "mouseMoved", "x": x, "y": y }))?;
                }
                let kind = if is_down { "mousePressed" } else { "mouseReleased" };
                ("Input.dispatchMouseEvent", json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 }))
            }
            Self::Tap(x, y) => {
                let (kind, points) =
                    if is_down { ("touchStart", json!([{ "x": x, "y": y }])) } else { ("touchEnd", json!([])) };
                ("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points }))
            }
        };
        tab.call(method, event).map(drop)
    }
}

fn code_of(key: &str) -> Option<(String, u8)> {
    match *key.to_ascii_uppercase().as_bytes() {
        [letter @ b'A'..=b'Z'] => Some((format!("Key{}", char::from(letter)), letter)),
        [digit @ b'0'..=b'9'] => Some((format!("Digit{key}"), digit)),
        _ => NAMED_KEYS.iter().find(|(name, ..)| *name == key).map(|&(_, code, number)| (code.to_owned(), number)),
    }
}

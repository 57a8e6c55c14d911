//! What a page's console messages and exceptions mean.

use serde_json::Value;

use crate::engines::is_harmless;

/// How a built page ends its warning of a file that it does not hold.
pub const NOT_EMBEDDED: &str = " is not embedded in this page: see --assets";

#[derive(Debug, PartialEq)]
pub enum Complaint {
    Error(String),
    Panic(String),
    MissingFile(String),
}

/// Reads the parameters of `Runtime.consoleAPICalled`.
pub fn in_message(call: &Value) -> Option<Complaint> {
    let text = text_of(call["args"].as_array()?);
    if let Some(path) = text.strip_suffix(NOT_EMBEDDED) {
        // Bevy asks for one beside each asset, and takes a 404 for "none".
        return (!path.ends_with(".meta")).then(|| Complaint::MissingFile(path.to_owned()));
    }
    // Some panic hooks log at a lower level than an error.
    panic_in(&text).map(Complaint::Panic).or_else(|| {
        let is_error = call["type"] == "error" || call["type"] == "assert";
        (is_error && !is_harmless(&text)).then(|| Complaint::Error(format!("console.error: {text}")))
    })
}

/// Reads the `exceptionDetails` of `Runtime.exceptionThrown`.
pub fn in_exception(details: &Value, page_url: &str) -> Option<Complaint> {
    let (heading, what) = (details["text"].as_str().unwrap_or_default(), describe(&details["exception"]));
    if let Some(panic) = panic_in(&what) {
        return Some(Complaint::Panic(panic));
    }
    let text = if heading.contains(&what) { heading.to_owned() } else { format!("{heading} {what}") };
    let [line, column] = ["lineNumber", "columnNumber"].map(|name| details[name].as_u64().unwrap_or_default() + 1);
    let place = if details["url"] == page_url { "" } else { " of a script that the page made or unpacked" };
    (!is_harmless(&text)).then(|| Complaint::Error(format!("{text} (line {line}, column {column}{place})")))
}

/// A panic as Rust displays it, or as miniquad's hook does, which prints the `Debug` form.
fn panic_in(text: &str) -> Option<String> {
    if let Some(start) = text.find("panicked at ").filter(|start| text[*start..].contains(".rs:")) {
        return text[start..].split("\n\nStack:").next().map(|panic| panic.trim_end().to_owned());
    }
    let fields = text.strip_prefix("PanicHookInfo {").or_else(|| text.strip_prefix("PanicInfo {"))?;
    let (front, location) = fields.rsplit_once("location: Location { file: \"")?;
    let (file, numbers) = location.split_once('"')?;
    let numbers = numbers.split(|character: char| !character.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let place = numbers.take(2).fold(file.trim_end_matches("\\0").to_owned(), |place, number| place + ":" + number);
    // Only compilers before 1.81 put the message in this form.
    let message = front.split_once("message: Some(").and_then(|(_, rest)| rest.strip_suffix("), "));
    Some(format!("panicked at {place}{}", message.map(|message| format!(": {message}")).unwrap_or_default()))
}

/// The arguments of a console call as one line, without the styles that each `%c` takes.
fn text_of(arguments: &[Value]) -> String {
    let mut parts = arguments.iter().map(describe);
    let first = parts.next().unwrap_or_default();
    parts.skip(first.matches("%c").count()).fold(first.replace("%c", ""), |text, part| text + " " + &part)
}

/// A value as the console would show it, without an error's stack.
fn describe(object: &Value) -> String {
    match (object.get("value"), object["description"].as_str()) {
        (Some(Value::String(text)), _) => text.clone(),
        (_, Some(description)) => description.split("\n    at ").next().unwrap_or_default().to_owned(),
        (value, None) => value.map(ToString::to_string).unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn logged(level: &str, parts: &[&str]) -> Option<Complaint> {
        let arguments: Vec<_> = parts.iter().map(|part| json!({ "value": part })).collect();
        in_message(&json!({ "type": level, "args": arguments }))
    }

    #[test]
    fn a_panic_is_read_in_each_hooks_form() {
        let place = r#"location: Location { file: "src/main.rs", line: 7, column: 5 }, can_unwind: true }"#;
        let cases: [(&str, &[&str], &str); 4] = [
            ("error", &["panicked at src/main.rs:7:5:\nno map\n\nStack:\n\nError\n at x"], ":\nno map"),
            ("log", &["%cERROR%c panicked at src/main.rs:7:5: no map", "color: red", ""], ": no map"),
            ("log", &[&format!("PanicInfo {{ payload: Any {{ .. }}, message: Some(no map), {place}")], ": no map"),
            ("log", &[&format!("PanicHookInfo {{ payload: Any {{ .. }}, {place}")], ""),
        ];
        for (level, parts, message) in cases {
            assert_eq!(logged(level, parts), Some(Complaint::Panic(format!("panicked at src/main.rs:7:5{message}"))));
        }
        assert_eq!(logged("log", &["the guard panicked at the sight"]), None);
    }

    #[test]
    fn only_the_known_messages_are_harmless() {
        assert_eq!(logged("error", &["Plugin quad_net version mismatchjs version: 0.1.1, crate version: 1"]), None);
        assert!(logged("error", &["Plugin quad_net failed"]).is_some());
        assert!(logged("error", &["save file version mismatch"]).is_some());
    }
}

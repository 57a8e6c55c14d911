//! Addresses: which are local, and what path on a server they ask for.

use std::path::Path;

use base64::Engine;
use icu_normalizer::ComposingNormalizerBorrowed;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use url::Url;

/// Stands for the part of a string that is only known at run time. It is a letter, so that markup, CSS and scripts
/// parse around it.
pub const HOLE: char = '\u{a66e}';

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// Whether an address with no scheme begins with a host, as `//example.com/a` does.
pub fn names_a_host(address: &str) -> bool {
    let characters = address.chars().filter(|character| !matches!(character, '\t' | '\n' | '\r'));
    characters.take(2).filter(|character| matches!(character, '/' | '\\')).count() == 2
}

/// The URL that an address names by itself or under an absolute `base`; `None` for a path on the page's own server.
pub fn absolute(address: &str, base: Option<&Url>) -> Option<Url> {
    if names_a_host(address) {
        return Url::parse(&format!("https:{address}")).ok();
    }
    Url::options().base_url(base).parse(address).ok()
}

/// Whether it names neither a scheme nor a host.
pub fn is_local(address: &str) -> bool {
    !names_a_host(address.trim()) && Url::parse(address) == Err(url::ParseError::RelativeUrlWithoutBase)
}

/// The path that a local address asks for from `folder`, which is empty or ends in `/`. Both are from the site's root.
/// The path is decoded, has no query and no doubled slash, and may begin with `../`.
pub fn path(address: &str, folder: &str) -> Option<String> {
    let address = address.trim().replace('\\', "/");
    let own = address.split(['?', '#']).next().filter(|own| !own.is_empty() && is_local(own))?;
    let own = percent_encoding::percent_decode_str(own).decode_utf8_lossy();
    let whole = if own.starts_with('/') { own.into_owned() } else { format!("{folder}{own}") };
    let mut parts = Vec::new();
    for part in whole.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let is_folder = !parts.is_empty() && matches!(whole.rsplit('/').next(), Some("" | "." | ".."));
    Some(parts.join("/") + if is_folder { "/" } else { "" })
}

/// A path as a server gets it, where nothing lies above the root.
pub fn within_root(path: &str) -> &str {
    path.trim_start_matches("../")
}

/// A path up to its last `/`.
pub fn folder(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The last part of an address's path.
pub fn file_name(address: &str) -> &str {
    address.split(['?', '#']).next().and_then(|path| path.trim().rsplit(['/', '\\']).next()).unwrap_or_default()
}

/// In lower case, without its dot.
pub fn extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a file is JS, by its name.
pub fn is_script(path: &str) -> bool {
    matches!(&*extension(path), "js" | "mjs")
}

/// With its `#`, or empty.
pub fn fragment(address: &str) -> &str {
    address.find('#').map_or("", |start| address[start..].trim())
}

/// A path as an address that needs no quotes anywhere.
pub fn encode(path: &str) -> String {
    percent_encoding::utf8_percent_encode(path, ESCAPED_IN_PATHS).to_string()
}

/// What two paths share if they differ only in letter case, or in whether an accent is a character of its own.
pub fn folded(path: &str) -> String {
    ComposingNormalizerBorrowed::new_nfc().normalize(path).to_lowercase()
}

/// Whether `text` can be what a string with holes turns out to be.
pub fn fits(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.split(HOLE);
    let Some(mut rest) = text.strip_prefix(parts.next().unwrap_or_default()) else { return false };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else { return false };
        rest = after;
    }
    rest.ends_with(last)
}

pub fn media_type(path: &str) -> String {
    mime_guess::from_path(path).first_or_octet_stream().to_string()
}

pub fn data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

/// Whether a string looks like the address of a file. The `src` of an unknown object may as well be a shader.
pub fn is_file(text: &str) -> bool {
    let first = text.split(' ').next().unwrap_or_default();
    has_file_type(first)
        || ["http:", "https:", "/", "./", "../"]
            .iter()
            .any(|start| first.starts_with(start) && first.len() > 2 && !first.starts_with("/*"))
}

pub fn has_file_type(address: &str) -> bool {
    let path = address.split(['?', '#']).next().unwrap_or_default();
    path.rsplit_once('.').is_some_and(|(_, extension)| mime_guess::from_ext(extension).first_raw().is_some())
}

/// The addresses of a `srcset`, each with its offset. A comma may be part of one, as in every `data:` URL.
pub fn source_set(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|character: char| character.is_ascii_whitespace() || character == ',');
        let at = text.len() - rest.len();
        let (url, after) = rest.split_at(rest.find(|c: char| c.is_ascii_whitespace()).unwrap_or(rest.len()));
        rest = if url.ends_with(',') { after } else { after.split_once(',').map_or("", |(_, next)| next) };
        Some((at, url.trim_end_matches(','))).filter(|(_, url)| !url.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_a_server_would_read_them() {
        for (address, expected) in [
            ("a.png", "css/a.png"),
            (" ../img/caf%C3%A9%20b.png?v=2#top ", "img/café b.png"),
            ("/a.png", "a.png"),
            ("..\\..\\pkg\\a.js", "../pkg/a.js"),
            ("art//./a.png", "css/art/a.png"),
            ("art/", "css/art/"),
            ("..", ""),
        ] {
            assert_eq!(path(address, "css/").as_deref(), Some(expected), "{address}");
        }
        for address in ["", "#g", "data:,", "blob:x", "//127.0.0.1/a.png", "HTTP://127.0.0.1/a.png"] {
            assert_eq!(path(address, "css/"), None, "{address}");
        }
    }

    #[test]
    fn a_hole_stands_for_any_text() {
        let fits = |pattern: &str, text| fits(&pattern.replace('*', &HOLE.to_string()), text);
        assert!(fits("a.png", "a.png") && fits("art/*.png", "art/b/c.png") && fits("*/a*b*", "x/ab"));
        assert!(!fits("a.png", "a.png2") && !fits("ab*ba", "aba") && !fits("*a*b", "ba"));
    }
}

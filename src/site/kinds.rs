//! What kind of file a path is, as far as that decides whether it may be published.

use memchr::memmem;

use crate::project::listing::MANIFESTS;
use crate::web::address;

const KEY_ENDINGS: &str = "env pem key p8 p12 pfx jks keystore kdbx gpg ppk tfstate";
const MODEL_ENDINGS: &str = "gltf glb obj mtl fbx dae stl ply vox 3ds iqm";
/// Pictures and sounds that the table of media types lacks.
const MEDIA_ENDINGS: &str = "ktx2 basis dds tga hdr exr qoi qoa ase aseprite mod xm it s3m sf2 fnt";
/// What the table calls media, and is what the game's files were made from.
const ART_SOURCE_ENDINGS: &str = "psd xcf kra ai";
const CODE_ENDINGS: &str = "js mjs cjs jsx ts mts cts tsx vue svelte html htm tera hbs scss sass less sql psql py rb php pl \
                            lua rhai sh bash zsh fish bat cmd ps1 c h cc cpp hpp cs go java kt swift zig ex exs erl nix tf";
const CODE_FILES: &str = "makefile dockerfile justfile procfile";
const WRITING_ENDINGS: &str = "md rst org rtf log bak orig tmp";

fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|own| own == word)
}

fn has_ending(list: &str, name: &str) -> bool {
    is_among(list, &address::extension(name))
}

fn is_called(list: &str, name: &str) -> bool {
    is_among(list, &name[address::folder(name).len()..].to_lowercase())
}

/// A Rust source or a manifest. Modules name these in their panic messages, and no game loads one.
pub fn is_project_file(name: &str) -> bool {
    has_ending("rs", name) || is_called(MANIFESTS, name)
}

/// A picture, a sound, a video or a font.
pub fn is_media(name: &str) -> bool {
    let kind = address::media_type(name);
    let is_of_the_kind =
        ["image/", "audio/", "video/"].iter().any(|start| kind.starts_with(start)) || kind.contains("font");
    // `.ts` is also a kind of video.
    (is_of_the_kind || has_ending(MEDIA_ENDINGS, name))
        && !has_ending(CODE_ENDINGS, name)
        && !has_ending(ART_SOURCE_ENDINGS, name)
}

pub fn is_model(name: &str) -> bool {
    has_ending(MODEL_ENDINGS, name)
}

/// Prose, a log or a backup, which mentions files that it does not load.
pub fn is_writing(name: &str) -> bool {
    has_ending(WRITING_ENDINGS, name) || name.ends_with('~')
}

/// A script, a program's source or SQL. `start` is how the file begins.
pub fn is_code(name: &str, start: &[u8]) -> bool {
    // TypeScript with JSX, and a tileset of Tiled's, share an ending.
    let is_tileset = has_ending("tsx", name) && memmem::find(start, b"<tileset").is_some();
    (has_ending(CODE_ENDINGS, name) && !is_tileset) || is_called(CODE_FILES, name) || start.starts_with(b"#!/")
}

/// Whether a file is one that a game's folder is there to hold: media, a model, a map, or data as text.
pub fn is_asset(name: &str, start: &[u8]) -> bool {
    let is_text = !start.contains(&0) || encoding_rs::Encoding::for_bom(start).is_some();
    is_media(name)
        || is_model(name)
        || (is_text && !is_code(name, start) && !is_writing(name) && !has_ending(ART_SOURCE_ENDINGS, name))
}

/// Whether a file has a key file's ending, or holds a private key. A word in its name makes no secret.
pub fn is_secret(name: &str, bytes: &[u8]) -> bool {
    let labels = ["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"];
    let mut after_labels =
        labels.iter().flat_map(|label| memmem::find_iter(bytes, label).map(|at| &bytes[at + label.len()..]));
    has_ending(KEY_ENDINGS, name) || after_labels.any(is_key)
}

/// A library that reads keys holds their label too, in a string with nothing after it.
fn is_key(after_label: &[u8]) -> bool {
    const LINE_OF_KEY: usize = 40;
    let next = &after_label[..after_label.len().min(3 * LINE_OF_KEY)];
    let mut runs = next.split(|byte| !byte.is_ascii_alphanumeric() && !b"+/".contains(byte));
    matches!(next, [] | [b'\r' | b'\n', ..] | [b'\\', b'n', b'A'..=b'Z', ..])
        || runs.any(|run| run.len() >= LINE_OF_KEY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_known_by_its_ending_or_its_key_and_not_by_a_word() {
        let label = "-----BEGIN PRIVATE KEY-----";
        let joined = format!("'{label}\\n' +\n '{}'", "MIIE".repeat(16));
        for text in [format!("{label}\r\nMIIE"), format!(r#"{{"key": "{label}\nMIIE"}}"#), joined] {
            assert!(is_secret("a.txt", text.as_bytes()), "{text}");
        }
        assert!(is_secret("site.PEM", b"") && is_secret("prod.env", b""));
        assert!(
            !is_secret("secret_room.json", b"password")
                && !is_secret("pem.js", format!("write('{label}\\n')").as_bytes())
        );
    }

    #[test]
    fn a_folder_holds_media_models_maps_and_text_but_no_code() {
        let assets: [(&str, &[u8]); 6] = [
            ("a.png", b"\0"),
            ("a.glb", b"\0"),
            ("a.ktx2", b"\0"),
            ("a.tsx", b"<?xml version='1.0'?>\n<tileset>"),
            ("1.lvl", b"##.#"),
            ("boss.config.json", b"{}"),
        ];
        assets.iter().for_each(|(name, start)| assert!(is_asset(name, start), "{name}"));
        let others: [(&str, &[u8]); 8] = [
            ("a.js", b""),
            ("a.ts", b""),
            ("a.tsx", b"export const A = () => <p/>"),
            ("schema.sql", b""),
            ("deploy", b"#!/bin/sh"),
            ("scores.db", b"SQLite format 3\0"),
            ("a.psd", b"8BPS\0"),
            ("README.md", b""),
        ];
        others.iter().for_each(|(name, start)| assert!(!is_asset(name, start), "{name}"));
    }
}

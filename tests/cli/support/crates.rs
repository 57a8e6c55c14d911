//! Tiny Cargo projects that compile in a moment.

use super::Sandbox;
use super::sandbox::TINY_RUNTIME;

/// The source of a kit game that reports `answer`, an expression, as `document.body.dataset.answer`.
pub fn game_source(answer: &str) -> String {
    let section = |name: &str, section: &str, text: &str| {
        let (length, bytes) = (text.len(), text.as_bytes());
        format!("#[unsafe(link_section = \"stickfight.{section}\")]\nstatic {name}: [u8; {length}] = {bytes:?};\n")
    };
    let declaration =
        "version = 1\nname = \"tiny\"\nmaterials = [\"pen\", \"felt\"]\n[roles]\npaper = \"\"\nink = \"\"\n";
    format!(
        "{}{}
        #[link(wasm_import_module = \"kit\")]
        unsafe extern \"C\" {{ safe fn kit_report(answer: i32); }}
        #[unsafe(no_mangle)]
        extern \"C\" fn kit_start() {{ kit_report({answer}) }}\n",
        section("RUNTIME", "runtime", TINY_RUNTIME),
        section("GAME", "game", declaration),
    )
}

pub fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n{rest}\n")
}

impl Sandbox {
    /// Writes a cdylib game in `folder`. `rest` goes at the end of its manifest.
    pub fn game_crate(&self, folder: &str, name: &str, rest: &str) -> &Self {
        self.write(
            &format!("{folder}/Cargo.toml"),
            manifest(name, &format!("[lib]\ncrate-type = [\"cdylib\"]\n{rest}")),
        );
        self.write(&format!("{folder}/src/lib.rs"), game_source("42"))
    }
}

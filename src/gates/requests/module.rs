//! WebAssembly modules in a page, and our own payload.

use wasmparser::{Parser, Payload};

use super::address::Use;
use super::embedded::Embedded;
use super::html::Element;
use super::scan::Scan;
use super::script::Goal;
use super::{Refusal, Scanned};
use crate::pack;

/// How `\0asm` begins in base64.
const BASE64_MAGIC: &str = "AGFzbQ";

impl Scan<'_> {
    pub fn payload(&mut self, element: &Element) -> Scanned {
        let attributes = element.attributes.iter().map(|attribute| (attribute.name.clone(), attribute.value.clone()));
        let bundle = pack::unpack(&attributes.collect::<Vec<_>>(), &element.text)
            .map_err(|error| Refusal { at: element.at, error })?;
        self.document.replaces_fetch = false;
        self.document.embedded = Embedded::new(bundle.files.iter().map(|file| file.name.as_str()));
        self.decoded(element.at, "the packed script", &bundle.script, |scan| {
            scan.script(&bundle.script, Goal::Classic)
        })?;
        self.document.embedded = Embedded::default();
        self.document.has_layer |= self.document.replaces_fetch;
        self.module(element.at, &bundle.module);
        bundle.files.iter().for_each(|file| self.module(element.at, &file.bytes));
        Ok(())
    }

    /// Looks at a string that may be a module in base64, alone or as a `data:` URL.
    pub fn possible_module(&mut self, at: usize, text: &str) {
        let text = text.trim_start();
        let text = text.strip_prefix("data:").and_then(|url| url.split_once(',')).map_or(text, |(_, body)| body);
        if text.starts_with(BASE64_MAGIC)
            && let Ok(bytes) = data_url::forgiving_base64::decode_to_vec(text.as_bytes())
        {
            self.module(at, &bytes);
        }
    }

    /// A module that cannot be read cannot run either, so it is no finding.
    pub fn module(&mut self, at: usize, bytes: &[u8]) {
        let section = Parser::new(0).parse_all(bytes).map_while(Result::ok).find_map(|payload| match payload {
            Payload::ImportSection(section) => Some(section),
            _ => None,
        });
        for import in section.into_iter().flat_map(|section| section.into_imports().map_while(Result::ok)) {
            if let Some(usage) = network_use(import.module, import.name) {
                let what = format!("the module's network import {}.{}", import.module, import.name);
                self.report(at, &what, None, "remove the code or the crate that calls it", usage.excuse());
            }
        }
    }
}

/// The names that wasm-bindgen, miniquad's crates, Emscripten and WASI give to the network.
fn network_use(module: &str, name: &str) -> Option<Use> {
    // wasm-bindgen writes `__wbg_NAME_HASH`.
    let bound = name.strip_prefix("__wbg_").and_then(|rest| rest.rsplit_once('_'));
    let name = bound.map_or(name, |(name, _)| name).to_ascii_lowercase();
    let begins = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let fetches = matches!(&*name, "fetch" | "xmlhttprequest" | "fs_load_file" | "http_make_request" | "http_get")
        || begins(&["emscripten_start_fetch", "emscripten_wget", "emscripten_async_wget"]);
    let connects = matches!(&*name, "sendbeacon" | "websocket" | "ws_connect" | "sock_connect" | "sock_open")
        || begins(&["emscripten_websocket_new", "websocket_"])
        || module.starts_with("wasi:sockets/")
        || module.starts_with("wasi:http/");
    fetches.then_some(Use::Fetch).or(connects.then_some(Use::Connection))
}

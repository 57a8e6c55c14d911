//! Chooses the parts of `templates/` that a page's scripts can use, and no more, and writes the code that installs them.

use std::collections::BTreeMap;

use memchr::memmem;
use serde_json::json;

use crate::settings::{Exceptions, Waiver};
use crate::site::Site;
use crate::web::address;
use crate::web::js::{Survey, call_template as call};

/// What decides which ways of loading a file are answered.
pub struct Adapters<'a> {
    site: &'a Site,
    /// Of every script that runs in the page, the glue included.
    scripts: &'a Survey,
    exceptions: &'a Exceptions,
    /// Whether the page's own markup waits for a file.
    pub has_waiting_markup: bool,
}

impl<'a> Adapters<'a> {
    pub fn new(site: &'a Site, scripts: &'a Survey, exceptions: &'a Exceptions) -> Self {
        let has_waiting_markup = site.references.files.keys().any(|name| site.assets.get(name).is_some());
        Self { site, scripts, exceptions, has_waiting_markup }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let Site { assets, scripts, .. } = self.site;
        assets.files.iter().map(|file| &file.name).chain(&scripts.loaded_later).map(String::as_str)
    }

    fn module_holds(&self, text: &str) -> bool {
        self.site.module.as_ref().is_some_and(|module| memmem::find(&module.bytes, text.as_bytes()).is_some())
    }

    /// Whether a worker may be an embedded script, or load an embedded file.
    pub fn has_workers(&self) -> bool {
        let starts_one = self.scripts.reaches("Worker") || self.scripts.reaches("SharedWorker");
        starts_one && (self.has_type("javascript") || self.has_loading_blob())
    }

    /// Whether a script or the module holds, as text for a Blob, code that loads a file.
    fn has_loading_blob(&self) -> bool {
        let is_held =
            |call: &&str| self.scripts.strings.iter().any(|text| text.contains(call)) || self.module_holds(call);
        self.names().next().is_some()
            && self.scripts.reaches("createObjectURL")
            && ["fetch(", "new XMLHttpRequest", "importScripts("].iter().any(is_held)
    }

    fn has_type(&self, part: &str) -> bool {
        self.names().any(|name| address::media_type(name).contains(part))
    }

    /// The code of a module that installs it; empty if the page needs none.
    pub fn installer(&self) -> String {
        let scripts = self.scripts;
        let any = |names: &str| names.split(' ').any(|name| scripts.reaches(name));
        // A file that the page may do without is to fail as it would on a server.
        let may_miss = self.exceptions.waives(Waiver::MissingFile);
        let has_files = may_miss || !self.site.assets.files.is_empty();
        let has_media = may_miss
            || ["image/", "audio/", "video/", "font", "text/css", "text/html", "text/vtt"]
                .iter()
                .any(|part| self.has_type(part));
        let has_sheets = self.has_type("text/css");
        let writes_css = scripts.holds_css_address() || self.module_holds("url(");
        let sets_links = has_sheets && scripts.defined.contains("href");
        let adapters = [
            ("fetch", "answerFetch", any("fetch")),
            ("xhr", "answerXhr", any("XMLHttpRequest")),
            (
                "properties",
                "answerProperties",
                has_files && (scripts.sets_address() || sets_links || self.has_waiting_markup && any("src currentSrc")),
            ),
            (
                "attributes",
                "answerAttributes",
                has_media && (any("setAttribute setAttributeNS") || self.has_waiting_markup && any("getAttribute")),
            ),
            (
                "markup",
                "answerMarkup",
                has_media
                    && any(
                        "innerHTML outerHTML insertAdjacentHTML createContextualFragment setHTMLUnsafe DOMParser write writeln",
                    ),
            ),
            ("styles", "answerStyles", has_media && writes_css),
            ("fonts", "answerFonts", has_files && any("FontFace")),
            ("scripts", "answerScripts", self.has_type("javascript") && any("createElement write writeln")),
            (
                "workers",
                if self.has_loading_blob() { "answerBlobWorkers" } else { "answerWorkers" },
                self.has_workers(),
            ),
            ("worklets", "answerWorklets", self.has_type("javascript") && any("addModule")),
        ];
        let used = adapters.into_iter().filter(|(.., is_used)| *is_used);
        let mut answers: String =
            used.map(|(file, function, _)| call(&format!("layer/{file}.js"), function, "table")).collect();
        if self.has_waiting_markup {
            answers += "import { restoreAddresses } from 'stickfight:replay/markup.js';\n";
        }

        let mut code = String::new();
        if !self.exceptions.drop.is_empty() {
            let hosts: Vec<_> = self.exceptions.dropped_hosts().map(|host| host.authority()).collect();
            code += &call(
                "layer/drop.js",
                "dropNetwork",
                &format!("{}, {}", json!(Vec::from_iter(self.exceptions.dropped_apis())), json!(hosts)),
            );
        }
        if any("serviceWorker") {
            code += &call("layer/service-workers.js", "quietServiceWorkers", "");
        }
        if let Some(module) = self.site.module.as_ref().filter(|module| !module.gzipped.is_empty()) {
            code += &call("layer/gzip.js", "supplyGzipped", &json!(module.gzipped).to_string());
        }
        if !answers.is_empty() {
            code += &format!(
                "import {{ fileTable }} from 'stickfight:layer/table.js'; const table = fileTable({});\n{answers}",
                self.settings()
            );
        }
        code
    }

    fn settings(&self) -> serde_json::Value {
        let names = self.names().chain(["module.wasm"]);
        let types: BTreeMap<_, _> = names.map(|name| (address::extension(name), address::media_type(name))).collect();
        json!({
            "moduleNames": self.site.module.iter().flat_map(|module| &module.names).collect::<Vec<_>>(),
            "types": types,
            "hostFiles": self.exceptions.allow_file,
            "aliases": self.site.assets.aliases,
        })
    }
}

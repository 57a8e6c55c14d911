//! Chooses the parts of `templates/` that a page's scripts can use, and no more, and writes the code that installs them.

use std::collections::{BTreeMap, BTreeSet};

use memchr::memmem;
use serde_json::json;

use super::bundle::{self, File, SERVED_SCRIPT};
use crate::plan::{Exceptions, Waiver};
use crate::site::Gathered;
use crate::web::address;
use crate::web::js::Survey;

/// A module's code that calls `function` of the template at `path`.
pub fn call(path: &str, function: &str, arguments: &str) -> String {
    format!("import {{ {function} }} from 'stickfight:{path}'; {function}({arguments});\n")
}

/// `hears_complaints` is for a game that may write its panic, or the name of a missing file, to the console.
pub fn watch_for_failure(hears_complaints: bool) -> String {
    let complaints = hears_complaints.then(|| call("glue/failure.js", "hearComplaints", ""));
    call("glue/failure.js", "watchForFailure", "") + &complaints.unwrap_or_default()
}

/// Whether scripts have any way to load a file.
pub fn can_load(scripts: &Survey) -> bool {
    const WAYS: &str = "fetch XMLHttpRequest Audio setAttribute setAttributeNS innerHTML outerHTML insertAdjacentHTML FontFace \
                        Worker SharedWorker addModule setProperty insertRule write backgroundImage";
    WAYS.split_whitespace().any(|name| scripts.reaches(name)) || sets_address(scripts) || holds_css_address(scripts)
}

fn sets_address(scripts: &Survey) -> bool {
    ["src", "srcset", "poster", "baseVal", "download"].iter().any(|name| scripts.defined.contains(*name))
        || scripts.reaches("Audio")
}

fn holds_css_address(scripts: &Survey) -> bool {
    scripts.strings.iter().any(|text| ["url(", "@import", "image-set("].iter().any(|start| text.contains(start)))
}

/// What decides which ways of loading a file are answered.
pub struct Layer<'a> {
    /// Of every script that runs in the page, the glue included.
    pub scripts: &'a Survey,
    pub module: &'a [u8],
    /// The names that the module is served under.
    pub module_names: BTreeSet<String>,
    pub gathered: &'a Gathered,
    pub served: &'a [File],
    /// Whether the page's own markup waits for a file.
    pub has_waiting_markup: bool,
    pub exceptions: &'a Exceptions,
}

impl Layer<'_> {
    fn names(&self) -> impl Iterator<Item = &str> {
        let served = self.served.iter().filter_map(|file| file.name.strip_prefix(SERVED_SCRIPT));
        self.gathered.files.iter().map(|file| file.name.as_str()).chain(served)
    }

    /// Whether a worker may be an embedded script, or load an embedded file.
    pub fn has_workers(&self) -> bool {
        let starts_one = self.scripts.reaches("Worker") || self.scripts.reaches("SharedWorker");
        starts_one && (self.has_type("javascript") || self.has_loading_blob())
    }

    /// Whether a script holds, as text for a Blob, code that loads a file.
    fn has_loading_blob(&self) -> bool {
        let loads =
            |text: &String| ["fetch(", "new XMLHttpRequest", "importScripts("].iter().any(|call| text.contains(call));
        self.names().next().is_some()
            && self.scripts.reaches("createObjectURL")
            && self.scripts.strings.iter().any(loads)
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
        let has_files = may_miss || !self.gathered.files.is_empty();
        let has_media = may_miss
            || ["image/", "audio/", "video/", "font", "text/css", "text/html", "text/vtt"]
                .iter()
                .any(|part| self.has_type(part));
        let has_sheets = self.has_type("text/css");
        let writes_css = holds_css_address(scripts) || memmem::find(self.module, b"url(").is_some();
        let sets_links = has_sheets && scripts.defined.contains("href");
        let adapters = [
            ("fetch", "answerFetch", any("fetch")),
            ("xhr", "answerXhr", any("XMLHttpRequest")),
            (
                "properties",
                "answerProperties",
                has_files && (sets_address(scripts) || sets_links || self.has_waiting_markup && any("src currentSrc")),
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
            "moduleNames": self.module_names,
            "types": types,
            "hostFiles": self.exceptions.allow_file,
            "aliases": self.gathered.aliases,
        })
    }
}

/// The module's file name, and whichever other the user's scripts know it by.
pub fn module_names(module: &str, scripts: &Survey, files: &[File]) -> BTreeSet<String> {
    let is_embedded =
        |name: &str| files.iter().any(|file| !bundle::is_script(file) && address::file_name(&file.name) == name);
    let named = scripts.strings.iter().map(|text| address::file_name(text));
    let named: BTreeSet<_> =
        named.filter(|name| name.len() > ".wasm".len() && name.ends_with(".wasm") && !is_embedded(name)).collect();
    let plain = |name: &str| name.replace("_bg.wasm", ".wasm").replace('-', "_");
    // One name alone can mean nothing else: the file was renamed by hand.
    let others = named.iter().filter(|name| named.len() == 1 || plain(name) == plain(module));
    others.chain([&module]).map(ToString::to_string).collect()
}

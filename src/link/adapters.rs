//! Chooses the parts of `templates/` that a page's scripts can use, and no more, and writes the code that installs them.

use std::collections::BTreeMap;

use serde_json::json;

use super::later::Later;
use super::layer::Layer;
use super::sight::Sight;
use crate::settings::{Exceptions, Waiver};
use crate::site::Site;
use crate::web::address;
use crate::web::js::{Kind, call_template as call};
use crate::web::loads::{Reach, Sink, loading_attributes};

/// Each adapter's file in `templates/layer/`, and its function.
const ADAPTERS: [(Sink, &str, &str); 11] = [
    (Sink::Fetch, "fetch", "answerFetch"),
    (Sink::Xhr, "xhr", "answerXhr"),
    (Sink::Property, "properties", "answerProperties"),
    (Sink::Attribute, "attributes", "answerAttributes"),
    (Sink::Markup, "markup", "answerMarkup"),
    (Sink::Style, "styles", "answerStyles"),
    (Sink::Font, "fonts", "answerFonts"),
    (Sink::Script, "scripts", "answerScripts"),
    (Sink::Import, "imports", "answerImports"),
    (Sink::Worker, "workers", "answerWorkers"),
    (Sink::Worklet, "worklets", "answerWorklets"),
];

/// The functions of `templates/layer/late.js`.
const DELAYS: [(Sink, &str); 3] =
    [(Sink::Fetch, "delayFetch"), (Sink::Xhr, "delayXhr"), (Sink::Worker, "delayWorkers")];

pub struct Adapters<'a> {
    site: &'a Site,
    /// Of every script that runs in the page, the glue included.
    reach: Reach<'a>,
    exceptions: &'a Exceptions,
    pub layer: Layer,
    pub sight: Sight,
    /// Whether a load may have to wait for its file.
    pub starts_early: bool,
}

impl<'a> Adapters<'a> {
    pub fn new(site: &'a Site, reach: Reach<'a>, exceptions: &'a Exceptions, later: &Later) -> Self {
        let mut adapters = Self {
            site,
            reach,
            exceptions,
            layer: Layer::default(),
            sight: Sight::of(site, reach),
            starts_early: false,
        };
        let Sight { addresses, .. } = adapters.sight;
        // A file that the page may do without is to fail as it would on a server.
        let may_miss = exceptions.waives(Waiver::MissingFile);
        let has_files = may_miss || addresses || !site.assets.files.is_empty();
        let media = ["image/", "audio/", "video/", "font", "text/css", "text/html", "text/vtt"];
        let has_media = may_miss || addresses || media.iter().any(|part| adapters.has_type(part));
        let has_scripts = adapters.has_type("javascript");
        // A bundle may ask for one of its linked modules early, by a link.
        let preloads = reach.scripts.strings.contains("modulepreload");
        // With no file to give, a word in the module is no reason to stand in.
        let reach = if has_files || has_scripts { reach } else { Reach { data: &[], ..reach } };

        let is_needed = |sink: &Sink| match sink {
            Sink::Property => (has_files || preloads) && (addresses || reach.has(*sink)),
            Sink::Attribute | Sink::Markup => has_media && reach.has(*sink),
            Sink::Style => has_media && (reach.has(*sink) || (addresses && reach.any("backgroundImage cssText"))),
            Sink::Font => has_files && reach.has(*sink),
            Sink::Script => (has_scripts || later.exposes) && reach.has(*sink),
            Sink::Worker => (has_scripts || adapters.has_blob_workers()) && reach.has(*sink),
            Sink::Worklet => (has_scripts || reach.any("createObjectURL")) && reach.has(*sink),
            Sink::ImportInText => later.has_facades,
            Sink::Fetch | Sink::Xhr | Sink::Import | Sink::ServiceWorker => reach.has(*sink),
        };
        let sinks = ADAPTERS.iter().map(|(sink, ..)| *sink).chain([Sink::ImportInText, Sink::ServiceWorker]);
        let modules =
            site.scripts.files.iter().filter(|(_, own)| (later.exposes || preloads) && own.source.kind == Kind::Module);
        let modules = modules.map(|(path, _)| address::within_root(path).to_owned());
        let inlined = site.references.files.keys().filter(|_| addresses).cloned();
        let (sinks, others) =
            (sinks.filter(is_needed).collect(), modules.chain(inlined).chain(adapters.hosted().into_keys()).collect());
        adapters.layer = Layer { sinks, drops: !exceptions.drop.is_empty(), others };
        adapters
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let Site { assets, scripts, .. } = self.site;
        assets.files.iter().map(|file| &file.name).chain(scripts.loaded_later.keys()).map(String::as_str)
    }

    /// The path for each address on another host that the layer can answer.
    fn hosted(&self) -> BTreeMap<String, String> {
        let Site { folders, scripts, references, .. } = self.site;
        let mut paths = folders.mirror.paths();
        paths.retain(|_, path| {
            self.names().any(|name| name == path)
                || scripts.files.contains_key(path)
                || (self.sight.addresses && references.files.contains_key(path))
        });
        paths
    }

    fn has_type(&self, part: &str) -> bool {
        self.names().any(|name| address::media_type(name).contains(part))
    }

    /// Whether a worker may be made from a Blob that loads a file, or that is a module, which `file://` refuses.
    fn has_blob_workers(&self) -> bool {
        let loads = ["fetch(", "new XMLHttpRequest", "importScripts("].iter().any(|call| self.reach.holds(call));
        self.reach.any("createObjectURL") && (self.reach.any("module") || (loads && self.names().next().is_some()))
    }

    /// Whether the page's own markup needs the layer before its scripts run.
    pub fn restores_markup(&self) -> bool {
        let Site { references, assets, .. } = self.site;
        self.sight.addresses || self.sight.selectors || references.files.keys().any(|name| assets.get(name).is_some())
    }

    /// The code of a module that installs them; empty if the page needs none.
    pub fn installer(&self) -> String {
        let Self { site, reach, exceptions, layer, sight, starts_early } = self;
        let mut code = String::new();
        if layer.drops {
            let hosts: Vec<_> = exceptions.dropped_hosts().map(|host| host.authority()).collect();
            let attributes = if hosts.is_empty() { Vec::new() } else { loading_attributes() };
            let arguments = json!([Vec::from_iter(exceptions.dropped_apis()), hosts, attributes]);
            code += &call("layer/drop.js", "dropNetwork", &format!("...{arguments}"));
        }
        if layer.sinks.contains(&Sink::ServiceWorker) {
            code += &call("layer/service-workers.js", "quietServiceWorkers", "");
        }
        // An engine that sees to everything sees to this too.
        let users = Reach { scripts: &site.scripts.survey, data: &[] };
        if (if site.glue.is_self_contained { users } else { *reach }).any("pushState replaceState") {
            // A router goes by the base, where there is one, and takes a path outside it as it is.
            let mount = site.folders.mount.as_deref().filter(|_| site.page.base().is_none()).unwrap_or_default();
            code += &call("layer/history.js", "keepHistory", &json!(format!("/{mount}")).to_string());
        }
        if let Some(base) = site.own_base().filter(|_| reach.any("baseURI querySelector getElementsByTagName")) {
            code += &call("layer/base.js", "showBase", &json!(base).to_string());
        }
        if let Some(module) = site.module.as_ref().filter(|module| !module.gzipped.is_empty()) {
            code += &call("layer/gzip.js", "supplyGzipped", &json!(module.gzipped).to_string());
        }

        let mut answers = String::new();
        if layer.sinks.contains(&Sink::Worklet) || (layer.sinks.contains(&Sink::Worker) && self.has_blob_workers()) {
            answers += &call("layer/blobs.js", "rememberBlobs", "table");
        }
        let used = ADAPTERS.iter().filter(|(sink, ..)| layer.sinks.contains(sink));
        answers.extend(used.map(|(_, file, function)| call(&format!("layer/{file}.js"), function, "table")));
        if self.has_type("svg") && reach.any("contentDocument getSVGDocument") {
            answers += &call("layer/objects.js", "openObjects", "table");
        }
        if sight.selectors {
            answers += &call("layer/selectors.js", "matchAsWritten", "table");
        }
        if self.restores_markup() {
            answers += "import { restoreMarkup } from 'stickfight:replay/markup.js';\n";
        }
        let delays = DELAYS.iter().filter(|(sink, _)| *starts_early && layer.sinks.contains(sink));
        answers.extend(delays.map(|(_, function)| call("layer/late.js", function, "table")));
        if *starts_early && self.sets_attributes() {
            answers += &call("layer/stand-ins.js", "standInForLateFiles", "table");
        }
        if !answers.is_empty() || *starts_early {
            let table = format!("const table = fileTable({});", self.settings());
            code += &format!("import {{ fileTable }} from 'stickfight:layer/table.js'; {table}\n{answers}");
        }
        code
    }

    fn sets_attributes(&self) -> bool {
        let of_elements = [Sink::Property, Sink::Attribute, Sink::Markup, Sink::Style];
        self.restores_markup() || of_elements.iter().any(|sink| self.layer.sinks.contains(sink))
    }

    fn settings(&self) -> serde_json::Value {
        let inlined = self.site.references.files.keys().filter(|_| self.sight.addresses).map(String::as_str);
        let names = self.names().chain(inlined).chain(["module.wasm"]);
        let types: BTreeMap<_, _> = names.map(|name| (address::extension(name), address::media_type(name))).collect();
        json!({
            "moduleNames": self.site.module.iter().flat_map(|module| &module.names).collect::<Vec<_>>(),
            "types": types,
            "hostFiles": self.exceptions.allow_file,
            "hosted": self.hosted(),
            "aliases": self.site.assets.aliases,
            "attributes": if self.sets_attributes() { loading_attributes() } else { Vec::new() },
        })
    }
}

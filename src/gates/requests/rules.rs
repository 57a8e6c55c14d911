//! What a finished page can do with each load, under its own policy and its own layer of embedded files.

use url::Url;

use super::FindingKind;
use crate::link::Layer;
use crate::link::bundle::{Bundle, SERVED_SCRIPT};
use crate::settings::{Dropped, Exceptions, Waiver};
use crate::support::ui::excerpt;
use crate::web::address::{self, HOLE};
use crate::web::loads::{Load, Sink, Target, Use, Via};
use crate::web::policy;

/// Parts of the names of hosts that only count visitors. They decide nothing but the order of the advice.
const TRACKERS: [&str; 9] = [
    "analytics",
    "googletagmanager",
    "plausible",
    "goatcounter",
    "gc.zgo.at",
    "umami",
    "cloudflareinsights",
    "hotjar",
    "statcounter",
];

pub enum Ruling {
    Harmless,
    /// A page that the player chooses to open.
    Link,
    Request {
        remedy: String,
        kind: FindingKind,
    },
}

/// What our own payload puts between a page's scripts and the network.
pub struct PayloadLayer {
    record: Layer,
    /// The names of its files, folded, each after a `/`.
    files: Vec<String>,
    base: String,
}

impl PayloadLayer {
    /// `base` is the `href` of the page's `<base>`.
    pub fn of(bundle: &Bundle, base: Option<&str>) -> Self {
        let names = bundle.files.iter().map(|file| file.name.strip_prefix(SERVED_SCRIPT).unwrap_or(&file.name));
        let names = names.filter(|name| !name.starts_with('/')).map(String::from);
        let record = Layer::of(bundle);
        let files = names.chain(record.others.clone()).map(|name| address::folded(&format!("/{name}"))).collect();
        let base = base.and_then(|base| address::path(base, "")).map(|path| address::folder(&path).to_owned());
        Self { record, files, base: base.unwrap_or_default() }
    }

    /// Whether the load goes to the layer, and not to the browser.
    fn intercepts(&self, load: &Load) -> bool {
        // One step in is the packed script, whose own calls were led to the layer.
        let in_text = |sink| if sink == Sink::Import && load.within.len() != 1 { Sink::ImportInText } else { sink };
        !load.is_inner && Sink::of(load).is_some_and(|sink| self.record.sinks.contains(&in_text(sink)))
    }

    fn has_hosted(&self, url: &Url) -> bool {
        self.record.others.contains(&url[..url::Position::AfterQuery])
    }

    /// Whether an address, which may be partly computed, can be that of one of the files. It may start from a script's
    /// own folder, or from one that the layer has an alias for, so either may have more folders in front.
    fn may_hold(&self, address: &str) -> bool {
        let Some(path) = address::path(address, &self.base) else { return false };
        let pattern = address::folded(address::within_root(&path));
        let is_same = |name: &String| {
            address::fits(&format!("{HOLE}/{pattern}"), name)
                || address::fits(&pattern, name)
                || pattern.ends_with(name)
        };
        self.files.iter().any(is_same)
    }
}

pub struct Rules<'a> {
    pub exceptions: &'a Exceptions,
    pub policies: &'a [String],
    /// `None` on a page that this tool did not build.
    pub layer: Option<&'a PayloadLayer>,
}

impl Rules<'_> {
    pub fn judge(&self, load: &Load) -> Ruling {
        let function = if let Via::Function(name) = &load.via { name.as_str() } else { "" };
        let layer = self.layer.filter(|_| !load.is_inner);
        let is_confined = self.confines(load.usage);
        let is_intercepted = is_confined && layer.is_some_and(|layer| layer.intercepts(load));
        let can_drop = layer.is_some_and(|layer| layer.record.drops);
        if (can_drop && Dropped::api(function).is_some_and(|api| self.exceptions.dropped_apis().any(|own| own == api)))
            || (Sink::of(load) == Some(Sink::ServiceWorker) && layer.is_some_and(|layer| layer.intercepts(load)))
        {
            return Ruling::Harmless;
        }

        // A library's loader holds the frame of an address, for a game that may never use it.
        let is_pattern =
            load.usage == Use::Fetch && load.target.address().is_some_and(|address| address.contains(HOLE));
        let or_pattern = |kind| if is_pattern { FindingKind::Waivable(Waiver::PartlyComputed) } else { kind };
        let (is_harmless, kind) = match &load.target {
            Target::Outside(_, Some(url))
                if layer.is_some_and(|layer| layer.intercepts(load) && layer.has_hosted(url)) =>
            {
                return Ruling::Harmless;
            }
            Target::Outside(_, None) | Target::Computed
                if self.exceptions.allows_any_host() && load.usage != Use::Navigation =>
            {
                return Ruling::Harmless;
            }
            Target::Outside(_, Some(url)) if self.exceptions.allows_host(url) => {
                (self.policies.iter().all(|own| policy::admits(own, load.usage, url)), FindingKind::Blocked)
            }
            Target::Outside(_, url) => {
                let is_stopped = (is_confined && load.via != Via::Document) || (can_drop && function == "open");
                (
                    is_stopped && url.as_ref().is_some_and(|url| self.exceptions.drops_host(url)),
                    or_pattern(FindingKind::Outside),
                )
            }
            Target::Unreadable => (false, FindingKind::Waivable(Waiver::Unreadable)),
            Target::Local(address) => {
                let base = self.layer.map_or("", |layer| &layer.base);
                let is_hosts = address::path(address, base).is_some_and(|path| self.exceptions.allows_file(&path));
                let is_embedded = layer.is_some_and(|layer| layer.may_hold(address));
                let is_missing = is_confined && self.layer.is_some() && !is_embedded;
                let kind = if is_missing {
                    FindingKind::Waivable(Waiver::MissingFile)
                } else {
                    or_pattern(FindingKind::Local)
                };
                (
                    is_hosts || (is_intercepted && (load.usage == Use::Fetch || function == "import" || is_embedded)),
                    kind,
                )
            }
            Target::Computed if load.usage == Use::Peer => (false, FindingKind::Peer),
            Target::Computed => {
                let names_hosts =
                    !self.exceptions.allow_host.is_empty() || self.exceptions.dropped_hosts().next().is_some();
                let is_harmless = match load.usage {
                    // Its author chose the policy, and the page works under it. We chose that of a page of ours.
                    _ if self.layer.is_none() => is_confined,
                    // Under the policy it can only be a Blob, or a file that the layer answers.
                    Use::Worker => is_confined,
                    Use::Connection => is_confined && names_hosts && !load.is_inner,
                    _ => is_intercepted,
                };
                (is_harmless, FindingKind::Waivable(Waiver::Computed))
            }
        };
        if is_harmless || matches!(kind, FindingKind::Waivable(waiver) if self.exceptions.waives(waiver)) {
            Ruling::Harmless
        } else if load.usage == Use::Navigation && load.follows_gesture {
            Ruling::Link
        } else {
            Ruling::Request { remedy: self.remedy(load, function, kind), kind }
        }
    }

    /// Whether a policy of the page lets this use reach nothing but what the user has allowed.
    fn confines(&self, usage: Use) -> bool {
        let is_allowed = |source: &String| {
            (source == "'self'" && !self.exceptions.allow_file.is_empty())
                || self.exceptions.allow_host.iter().any(|host| host.csp_source().split(' ').any(|own| own == source))
        };
        self.policies
            .iter()
            .filter_map(|policy| policy::outside_sources(policy, usage))
            .any(|sources| sources.iter().all(is_allowed))
    }

    /// Each ends in the flag to paste, where one helps.
    fn remedy(&self, load: &Load, function: &str, kind: FindingKind) -> String {
        let by_hand = match load.usage {
            Use::Media | Use::Reference => "embed the file as a data: URL",
            Use::Style => "put the rules in a <style> element",
            Use::Script | Use::Import => "put the code in the page",
            Use::Worker => "start it from code in the page, through a Blob and URL.createObjectURL",
            Use::Frame => "put the document in the page, with srcdoc",
            Use::Navigation => "open it only when the player clicks, or use a plain link",
            Use::Fetch => "embed the data, as a literal data: URL or with --assets in a build",
            Use::Notice | Use::Connection | Use::Peer => "remove it",
        };
        let is_ours = self.layer.is_some();
        match (&load.target, Dropped::api(function).filter(|_| is_ours && !load.is_inner)) {
            _ if kind == FindingKind::Blocked => {
                "the page's own Content-Security-Policy refuses it: add the host there".to_owned()
            }
            (Target::Unreadable, _) => {
                "mend its syntax, so that it can be checked, or pass --waive unreadable".to_owned()
            }
            _ if kind == FindingKind::Waivable(Waiver::PartlyComputed) && !is_ours => {
                format!("{by_hand}; if the call is never made, pass --waive partly-computed")
            }
            (Target::Outside(address, Some(url)), _)
                if let Some(host) =
                    url.host_str().filter(|_| !address.split('/').take(3).any(|part| part.contains(HOLE))) =>
            {
                let host = excerpt(host);
                let can_drop = is_ours && !load.is_inner && (self.confines(load.usage) || function == "open");
                let is_file =
                    !matches!(load.usage, Use::Navigation | Use::Notice | Use::Connection | Use::Peer | Use::Frame);
                let can_embed = is_ours && is_file && !address.contains(HOLE) && !self.exceptions.embeds_host(url);
                let embed = if can_embed {
                    format!("to bring it into the page, pass --embed-host {host}")
                } else {
                    by_hand.to_owned()
                };
                let allow = format!("to let the page reach it, pass --allow-host {host}");
                let drop = can_drop.then(|| format!("to go without it, pass --drop {host}"));
                let is_tracker = TRACKERS.iter().any(|part| host.contains(part));
                let ways = if is_tracker { [drop, Some(allow), None] } else { [Some(embed), Some(allow), drop] };
                Vec::from_iter(ways.into_iter().flatten()).join("; ")
            }
            (Target::Local(address), _)
                if let Some(path) =
                    address::path(address, "").filter(|path| !path.contains(HOLE) && !path.is_empty()) =>
            {
                let path = excerpt(address::within_root(&path));
                let first = match kind {
                    FindingKind::Waivable(_) => format!(
                        "embed it with --assets FILE={path}; if the page does without it, pass --waive missing-file"
                    ),
                    _ if self.layer.is_some_and(|layer| layer.may_hold(address)) => {
                        "embedded files do not reach this way of loading; fetch the file, and use a blob: URL"
                            .to_owned()
                    }
                    _ => by_hand.to_owned(),
                };
                format!("{first}; if the host supplies it, pass --allow-file {path}")
            }
            (Target::Local(_), _) if kind != FindingKind::Local => {
                "embed its folder with --assets DIR; if the page does without it, pass --waive missing-file".to_owned()
            }
            (_, Some(api)) if load.usage == Use::Connection => {
                format!("name its host with --allow-host HOST; to go without it, pass --drop {api}")
            }
            (_, Some(api)) => format!("{by_hand}; to go without it, pass --drop {api}"),
            _ if kind == FindingKind::Waivable(Waiver::Computed) => {
                format!("{by_hand}; if it never leaves the page, pass --waive computed")
            }
            _ => by_hand.to_owned(),
        }
    }
}

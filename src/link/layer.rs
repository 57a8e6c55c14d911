//! The record that a page keeps of what stands between its scripts and the network.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::bundle::{Bundle, File, LAYER_RECORD};
use crate::web::loads::Sink;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Layer {
    /// Those that the embedded files answer.
    pub sinks: BTreeSet<Sink>,
    /// Whether `--drop` has taken hosts or functions away.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub drops: bool,
    /// The files that it can answer with though they are not among the payload's: linked modules and what is inlined,
    /// by their paths, and those of other hosts by their addresses.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub others: BTreeSet<String>,
}

impl Layer {
    /// `None` where there is nothing to record.
    pub fn record(&self) -> Option<File> {
        let is_empty = self.sinks.is_empty() && !self.drops;
        (!is_empty).then(|| File { name: LAYER_RECORD.to_owned(), bytes: serde_json::json!(self).to_string().into() })
    }

    pub fn of(bundle: &Bundle) -> Self {
        match bundle.files.iter().find(|file| file.name == LAYER_RECORD) {
            Some(record) => serde_json::from_slice(&record.bytes).unwrap_or_default(),
            None => Self::of_older_page(&bundle.script),
        }
    }

    /// A page from before the record has each part of the layer that its scripts use, or it would not have been built.
    fn of_older_page(script: &str) -> Self {
        use Sink::*;
        let has_table = script.contains(" is not embedded in this page: see --assets");
        let sinks = [Fetch, Xhr, Property, Attribute, Markup, Style, Font, Script, Worker, Worklet];
        let mut sinks = BTreeSet::from_iter(sinks.into_iter().filter(|_| has_table));
        sinks.extend(script.contains("ServiceWorkerContainer.prototype.register=").then_some(ServiceWorker));
        Self { sinks, drops: script.contains("Opening handshake failed."), others: BTreeSet::new() }
    }
}

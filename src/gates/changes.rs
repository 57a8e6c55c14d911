//! What each part of a page weighs, and what has changed since a baseline.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::support::ui;

/// Compression shares bytes out among neighbours, so a part that is as it was can move by less than this.
const LEAST_DRIFT: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PartKind {
    File,
    Crate,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Weight {
    pub kind: PartKind,
    pub name: String,
    /// In the page: after compression and encoding.
    pub bytes: u64,
    /// Before them.
    pub raw_bytes: u64,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub kind: PartKind,
    pub name: String,
    /// `None` for a part that is new.
    pub before: Option<u64>,
    /// `None` for one that is gone.
    pub bytes: Option<u64>,
    pub growth: i64,
}

/// What grew most comes first, and what shrank most last.
pub fn between(before: &[Weight], now: &[Weight]) -> Vec<Change> {
    let mut pairs: BTreeMap<_, [Option<&Weight>; 2]> = BTreeMap::new();
    for (side, weights) in [before, now].into_iter().enumerate() {
        weights.iter().for_each(|own| pairs.entry((own.kind, &own.name)).or_default()[side] = Some(own));
    }
    pairs.retain(|_, pair| match pair {
        [Some(old), Some(new)] => {
            old.bytes.abs_diff(new.bytes) >= if old.raw_bytes == new.raw_bytes { LEAST_DRIFT } else { 1 }
        }
        _ => true,
    });
    let mut changes = Vec::from_iter(pairs.into_iter().map(|((kind, name), pair)| {
        let [before, bytes] = pair.map(|own| own.map(|own| own.bytes));
        let growth = (bytes.unwrap_or(0) as i64).saturating_sub_unsigned(before.unwrap_or(0));
        Change { kind, name: name.clone(), before, bytes, growth }
    }));
    changes.sort_by_key(|change| Reverse(change.growth));
    changes
}

/// A line for each of the `most` largest changes, and one for the rest. `quote` makes a name safe where it will stand.
pub fn lines(changes: &[Change], most: usize, quote: fn(&str) -> String) -> Vec<(String, String)> {
    let mut changes = Vec::from_iter(changes);
    changes.sort_by_key(|change| Reverse(change.growth.unsigned_abs()));
    let rest = changes.split_off(most.min(changes.len()));
    changes.sort_by_key(|change| Reverse(change.growth));

    let signed = |growth: i64| format!("{}{}", if growth > 0 { "+" } else { "" }, ui::count(growth));
    let line = |change: &&Change| {
        let kind = if change.kind == PartKind::Crate { "the crate " } else { "" };
        let how = match (change.before, change.bytes) {
            (None, _) => "new",
            (_, None) => "gone",
            _ if change.growth > 0 => "larger",
            _ => "smaller",
        };
        (signed(change.growth), format!("{kind}{}: {how}", quote(&change.name)))
    };
    let sum = rest.iter().fold(0_i64, |sum, change| sum.saturating_add(change.growth));
    let more =
        (!rest.is_empty()).then(|| (signed(sum), format!("{} more, which --report lists", ui::count(rest.len()))));
    changes.iter().map(line).chain(more).collect()
}

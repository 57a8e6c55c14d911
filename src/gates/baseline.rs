//! An earlier report, read back to compare sizes with.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::changes::Weight;
use crate::support::error::{Error, Result};
use crate::support::ui;
use crate::web::text;

/// Of the JSON. A field may be added within a version; none is removed or changes its meaning.
pub const REPORT_VERSION: u64 = 1;
const LARGEST_REPORT: u64 = 16_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Baseline {
    pub bytes: u64,
    pub zip_bytes: Option<u64>,
    /// `None` where its report has none: that of `check`, or of an earlier release.
    #[serde(skip)]
    pub parts: Option<Vec<Weight>>,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let remedy = "a baseline is the file that --report wrote on an earlier run";
        let text = text::read("the baseline", path, LARGEST_REPORT).map_err(|error| error.help(remedy))?;
        let refusal = |why| Error::input(format!("the baseline {} {why}", ui::path(path))).help(remedy);
        Self::parse(&text).map_err(refusal)
    }

    fn parse(text: &str) -> std::result::Result<Self, String> {
        let report: Value = serde_json::from_str(text).map_err(|cause| format!("is not JSON: {cause}"))?;
        let number = |name: &str| match &report[name] {
            Value::Null => Ok(None),
            value => whole(value).map(Some).ok_or_else(|| {
                format!("has {} for \"{name}\", where a whole number belongs", ui::excerpt(&value.to_string()))
            }),
        };
        match number("version")? {
            Some(1..=REPORT_VERSION) => {}
            Some(version) if version > REPORT_VERSION => {
                return Err(format!("is a version {version} report, from a newer stickfight-build than this one"));
            }
            _ => return Err("is not a report: it has no \"version\"".to_owned()),
        }
        let bytes = number("bytes")?.ok_or("has no size in \"bytes\": its run made no page")?;
        let parts = report["parts"].as_array().map(|parts| {
            let damaged =
                |part: &Value| format!("has a damaged entry in \"parts\": {}", ui::excerpt(&part.to_string()));
            parts.iter().map(|part| weight(part).ok_or_else(|| damaged(part))).collect::<std::result::Result<_, _>>()
        });
        Ok(Self { bytes, zip_bytes: number("zip_bytes")?, parts: parts.transpose()? })
    }
}

fn weight(part: &Value) -> Option<Weight> {
    let (kind, name) = (Deserialize::deserialize(&part["kind"]).ok()?, part["name"].as_str()?.to_owned());
    Some(Weight { kind, name, bytes: whole(&part["bytes"])?, raw_bytes: whole(&part["raw_bytes"])? })
}

/// Some JSON tools write 35000 back as 35000.0.
fn whole(value: &Value) -> Option<u64> {
    value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as u64)
}

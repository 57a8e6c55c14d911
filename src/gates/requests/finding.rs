//! What the static check reports, and where.

use std::fmt;

use clap::ValueEnum;
use serde::{Serialize, Serializer};

use crate::settings::Waiver;

/// One way in which a page makes a request, or a part of it that could not be checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// `None` for the page itself, until the caller names it.
    pub file: Option<String>,
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The way in from that place, outermost first, such as "the packed script, 1:520".
    pub within: Vec<String>,
    /// The markup, rule or call, such as `<img src>` or `fetch()`.
    pub what: String,
    /// `None` where it is not known before the page runs.
    pub url: Option<String>,
    pub remedy: String,
    pub kind: FindingKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FindingKind {
    /// One that `--waive` can accept.
    Waivable(Waiver),
    /// A file beside the page.
    Local,
    /// An address on another host.
    Outside,
    /// WebRTC and the like.
    Peer,
    /// An address that is allowed, and that the page's own policy refuses.
    Blocked,
    /// A page that the player can open.
    Link,
}

impl Serialize for FindingKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Waivable(waiver) => serializer.collect_str(waiver),
            other => serializer.serialize_str(&format!("{other:?}").to_lowercase()),
        }
    }
}

impl Finding {
    /// The findings as text. Those that differ only in their place are told once.
    pub fn grouped(findings: &[Self]) -> Vec<String> {
        let mut groups: Vec<(&Self, usize)> = Vec::new();
        for finding in findings {
            let is_like = |first: &Self| {
                (&first.what, &first.url, &first.remedy) == (&finding.what, &finding.url, &finding.remedy)
            };
            match groups.iter_mut().find(|(first, _)| is_like(first)) {
                Some((_, others)) => *others += 1,
                None => groups.push((finding, 0)),
            }
        }
        let tell = |(first, others): (&Self, usize)| match others {
            0 => first.to_string(),
            _ => first.to_string().replacen('\n', &format!(", and {others} more like it\n"), 1),
        };
        groups.into_iter().map(tell).collect()
    }

    /// The flags that would accept those of the findings that can be waived.
    pub fn waivers(findings: &[Self]) -> Vec<String> {
        let is_used = |waiver: &&Waiver| findings.iter().any(|finding| finding.kind == FindingKind::Waivable(**waiver));
        Waiver::value_variants().iter().filter(is_used).map(|waiver| format!("--waive {waiver}")).collect()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file.as_deref().unwrap_or("page"), self.line, self.column, self.what)?;
        self.url.iter().try_for_each(|url| write!(f, " requests {url}"))?;
        if !self.within.is_empty() {
            write!(f, " (in {})", self.within.join("; in "))?;
        }
        write!(f, "\n  help: {}", self.remedy)
    }
}

//! What the user lets a page do, takes away from it, or accepts of it.

use std::fmt;
use std::str::FromStr;

use clap::{Args, ValueEnum};
use url::Url;

use super::Host;
use crate::support::error::nearest;
use crate::web::address;

/// What `--drop` can take away, by the names that scripts know them by.
const APIS: [&str; 8] =
    ["WebSocket", "WebTransport", "EventSource", "RTCPeerConnection", "sendBeacon", "fetch", "XMLHttpRequest", "open"];

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Exceptions")]
pub struct Exceptions {
    /// A host whose files go into the page, such as a CDN; they are downloaded once, into .stickfight/hosts
    #[arg(long, value_name = "HOST", value_parser = parse_one_host)]
    pub embed_host: Vec<Host>,
    /// A host that the page may reach, such as a portal's SDK, or '*' for any; repeat it for more
    #[arg(long, value_name = "HOST")]
    pub allow_host: Vec<Host>,
    /// A file that the host supplies beside the page, such as mraid.js; the reference to it stays
    #[arg(long, value_name = "NAME", value_parser = parse_file)]
    pub allow_file: Vec<String>,
    /// A host, or a network API such as WebSocket, to go without: its tags go, and calls fail as they do offline
    #[arg(long, value_name = "NAME")]
    pub drop: Vec<Dropped>,
    /// A kind of finding to accept
    #[arg(long, value_name = "KIND", ignore_case = true, value_delimiter = ',')]
    pub waive: Vec<Waiver>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dropped {
    Api(&'static str),
    Host(Host),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Waiver {
    /// The page declares no icon, so the browser asks for one
    Favicon,
    /// A script could make a request, to an address that is only known as it runs
    Computed,
    /// A script could fetch an address of which only a part is known, as a library's loader can
    PartlyComputed,
    /// The page asks for a file that it does not hold
    MissingFile,
    /// A script cannot be parsed, and so cannot be checked
    Unreadable,
    /// The game may not start: the build does not start its page in a browser
    Start,
}

impl Exceptions {
    pub fn allows_host(&self, url: &Url) -> bool {
        // What is dropped by name is not among "any".
        let is_dropped = self.dropped_hosts().any(|host| host.allows(url));
        self.allow_host.iter().any(|host| host.allows(url) && !(host.is_any() && is_dropped))
    }

    pub fn allows_any_host(&self) -> bool {
        self.allow_host.iter().any(Host::is_any)
    }

    pub fn embeds_host(&self, url: &Url) -> bool {
        self.embed_host.iter().any(|host| host.allows(url))
    }

    /// `path` is from the site's root.
    pub fn allows_file(&self, path: &str) -> bool {
        self.allow_file.iter().any(|file| file == address::within_root(path))
    }

    pub fn dropped_hosts(&self) -> impl Iterator<Item = &Host> {
        self.drop.iter().filter_map(|dropped| if let Dropped::Host(host) = dropped { Some(host) } else { None })
    }

    pub fn dropped_apis(&self) -> impl Iterator<Item = &'static str> {
        self.drop.iter().filter_map(|dropped| if let Dropped::Api(api) = dropped { Some(*api) } else { None })
    }

    pub fn drops_host(&self, url: &Url) -> bool {
        !self.allows_host(url) && self.dropped_hosts().any(|host| host.allows(url))
    }

    pub fn waives(&self, kind: Waiver) -> bool {
        self.waive.contains(&kind)
    }
}

impl Dropped {
    /// The API that a path from the window belongs to, as `sendBeacon` for `navigator.sendBeacon`.
    pub fn api(path: &str) -> Option<&'static str> {
        let name = path.trim_end_matches("()").rsplit('.').next()?.to_lowercase();
        APIS.into_iter().find(|api| api.to_lowercase() == name.trim_start_matches("webkit"))
    }
}

impl FromStr for Dropped {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let is_of_the_window = !text.contains('.') || text.starts_with("navigator.") || text.starts_with("window.");
        if let Some(api) = Self::api(text).filter(|_| is_of_the_window) {
            return Ok(Self::Api(api));
        }
        // A bare word would do as a host's name, and a slip in an API's must not pass for one.
        if !text.contains(['.', ':']) && !text.eq_ignore_ascii_case("localhost") {
            let names = APIS.map(str::to_lowercase);
            let near = nearest(text, names.iter().map(String::as_str)).and_then(Self::api);
            let guess = near.map(|api| format!("did you mean {api}? ")).unwrap_or_default();
            return Err(format!("{guess}expected a host, such as fonts.example.com, or one of: {}", APIS.join(", ")));
        }
        parse_one_host(text).map(Self::Host)
    }
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Api(api) => f.write_str(api),
            Self::Host(host) => host.fmt(f),
        }
    }
}

impl fmt::Display for Waiver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no kind is hidden").get_name())
    }
}

fn parse_one_host(text: &str) -> Result<Host, String> {
    text.parse().and_then(|host: Host| {
        if host.is_any() { Err("expected one host, such as fonts.example.com".into()) } else { Ok(host) }
    })
}

fn parse_file(text: &str) -> Result<String, &'static str> {
    match address::path(text, "") {
        Some(path) if !path.is_empty() && !path.ends_with('/') => Ok(address::within_root(&path).to_owned()),
        None if !text.trim().is_empty() => Err("expected a path beside the page; for another host, use --allow-host"),
        _ => Err("expected the path of one file, such as mraid.js"),
    }
}

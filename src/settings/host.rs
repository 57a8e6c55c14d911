//! A named exception to "no requests".

use std::fmt;
use std::str::FromStr;

use url::Url;

/// `sdk.example.com` or `*.example.com`, on any port and scheme unless one is given; or `*`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Host {
    secure_only: bool,
    subdomains: bool,
    name: String,
    port: Option<u16>,
}

impl Host {
    /// What a Content-Security-Policy must list to allow this host. The schemes are spelled out because a source
    /// without one takes the page's own, which may be `file:`.
    pub fn csp_source(&self) -> String {
        if self.is_any() {
            return Vec::from_iter(self.schemes().iter().map(|scheme| format!("{scheme}:"))).join(" ");
        }
        let port = if self.port.is_some() { "" } else { ":*" };
        let sources = self.schemes().iter().map(|scheme| format!("{scheme}://{}{port}", self.authority()));
        sources.collect::<Vec<_>>().join(" ")
    }

    pub fn allows(&self, url: &Url) -> bool {
        let name = url.host_str().unwrap_or_default();
        let named = match name.strip_suffix(&self.name) {
            Some(front) if self.subdomains => front.ends_with('.'),
            front => front == Some(""),
        };
        (named || self.is_any())
            && self.schemes().contains(&url.scheme())
            && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
    }

    pub fn is_any(&self) -> bool {
        self.name == "*"
    }

    pub fn is_loopback(&self) -> bool {
        self.name == "localhost" || self.name.parse::<std::net::Ipv4Addr>().is_ok_and(|ip| ip.is_loopback())
    }

    fn schemes(&self) -> &'static [&'static str] {
        if self.secure_only { &["https", "wss"] } else { &["https", "wss", "http", "ws"] }
    }

    /// Without a scheme.
    pub fn authority(&self) -> String {
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        format!("{}{}{port}", if self.subdomains { "*." } else { "" }, self.name)
    }
}

impl FromStr for Host {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let not_a_host = || "expected one host, such as sdk.example.com, *.example.com or localhost:8080".to_owned();
        let text = text.trim().to_lowercase();
        if text == "*" {
            return Ok(Self { secure_only: false, subdomains: false, name: text, port: None });
        }
        let (secure_only, rest) = match text.split_once("://") {
            Some(("https" | "wss", rest)) => (true, rest),
            Some(("http" | "ws", rest)) => (false, rest),
            Some(_) => return Err(not_a_host()),
            None => (false, text.trim_start_matches("//")),
        };
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let (name, port) = match authority.rsplit_once(':') {
            Some((name, port)) => (name, Some(port.parse().map_err(|_| not_a_host())?)),
            None => (authority, None),
        };
        let (subdomains, name) = name.strip_prefix("*.").map_or((false, name), |name| (true, name));
        let name = url::Host::parse(name).map_err(|_| not_a_host())?.to_string();
        // The policy's own grammar, so that no name can add a source or a directive to it.
        let is_label = |label: &str| !label.is_empty() && label.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
        if !name.split('.').all(is_label) || (subdomains && !name.contains('.')) {
            return Err(not_a_host());
        }
        let host = Self { secure_only, subdomains, name, port };
        if path.is_empty() { Ok(host) } else { Err(format!("a whole host is allowed, not a path: write {host}")) }
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.secure_only { "https://" } else { "" }, self.authority())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_allows_itself_alone() {
        let cases = [
            ("SDK.example", "https://sdk.example/a.js", true),
            ("sdk.example", "ws://sdk.example:81/", true),
            ("sdk.example", "https://cdn.sdk.example/", false),
            ("sdk.example", "https://mysdk.example/", false),
            ("sdk.example", "https://sdk.example.test/", false),
            ("sdk.example", "https://sdk.example@other.test/", false),
            ("sdk.example", "file://sdk.example/a.js", false),
            ("*.sdk.example", "https://cdn.sdk.example/", true),
            ("*.sdk.example", "https://sdk.example/", false),
            ("*.sdk.example", "https://mysdk.example/", false),
            ("sdk.example:443", "https://sdk.example/", true),
            ("sdk.example:8080", "https://sdk.example/", false),
            ("https://sdk.example/", "http://sdk.example/", false),
            ("*", "wss://any.example:81/", true),
            ("*", "file:///a.js", false),
            ("bücher.example", "https://xn--bcher-kva.example/", true),
        ];
        for (host, url, allowed) in cases {
            assert_eq!(host.parse::<Host>().unwrap().allows(&url.parse().unwrap()), allowed, "{host} and {url}");
        }
    }

    #[test]
    fn nothing_else_can_reach_the_policy() {
        for text in ["", "*:80", "*.com", "https:", "a.test b.test", "a.test;img-src", "a.test,b.test", "'self'", "a/b"]
        {
            assert!(text.parse::<Host>().is_err(), "{text}");
        }
    }
}

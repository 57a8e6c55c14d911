//! Gets one file over HTTP.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};
use url::{Host, Url};

use super::error::{Error, Result};
use super::ui;

const MOST_BYTES: u64 = 50_000_000;
const MOST_REDIRECTS: usize = 10;
const PATIENCE: Duration = Duration::from_secs(60);
/// A font service gives WOFF2, its smallest format, only to what says that it is a recent browser.
const AGENT: &str = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130.0.0.0 Safari/537.36 stickfight-build";

pub struct Downloaded {
    /// Where the redirects ended.
    pub url: Url,
    /// Without its parameters.
    pub media_type: String,
    pub bytes: Vec<u8>,
}

/// Whether an address is seen to be of this machine, or of its own network.
pub fn is_private(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.is_unspecified(),
        Some(Host::Ipv6(ip)) => ip.segments()[0] == 0 || ip.is_unique_local() || ip.is_unicast_link_local(),
        Some(Host::Domain(name)) => {
            let last = name.trim_end_matches('.').rsplit_once('.').map(|(_, last)| last);
            last.is_none_or(|last| ["localhost", "local", "internal"].contains(&last))
        }
        None => true,
    }
}

/// Whether a file from `from` may lead to `to`. One from the internet must not bring a private one into a page.
pub fn may_lead(from: &Url, to: &Url) -> bool {
    matches!(to.scheme(), "http" | "https") && (is_private(from) || !is_private(to))
}

pub fn get(asked: &Url) -> Result<Downloaded> {
    ui::step("Downloading", ui::excerpt(asked.as_str()));
    follow(asked).map_err(|cause| Error::build(format!("could not download {}: {cause}", ui::excerpt(asked.as_str()))))
}

fn follow(asked: &Url) -> std::result::Result<Downloaded, Box<dyn std::error::Error>> {
    let mut url = asked.clone();
    for _ in 0..=MOST_REDIRECTS {
        let response = agent(&url).get(url.as_str()).call()?;
        let header =
            |name: &str| response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        if response.status().is_redirection() {
            let next = url.join(header("location"))?;
            if !may_lead(&url, &next) {
                return Err(format!("it leads to {}, which is not on the web", ui::excerpt(next.as_str())).into());
            }
            url = next;
            continue;
        }
        let media_type = header("content-type").split(';').next().unwrap_or_default().trim().to_lowercase();
        let mut bytes = Vec::new();
        response.into_body().into_reader().take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(format!("it is over the limit of {}", ui::bytes(MOST_BYTES)).into());
        }
        return Ok(Downloaded { url, media_type, bytes });
    }
    Err(format!("it is redirected more than {MOST_REDIRECTS} times").into())
}

fn agent(url: &Url) -> ureq::Agent {
    #[allow(
        deprecated,
        reason = "the files are public, and the provider with post-quantum keys takes minutes to compile"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider);
    let config = ureq::Agent::config_builder().tls_config(tls.build()).user_agent(AGENT).timeout_global(Some(PATIENCE));
    let config = config.max_redirects(0).proxy(ureq::Proxy::try_from_env().filter(|_| !is_private(url)));
    config.build().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_file_leads_to_no_private_one() {
        let leads = |from: &str, to: &str| may_lead(&from.parse().unwrap(), &to.parse().unwrap());
        assert!(leads("https://a.example/", "http://b.example/") && leads("http://127.0.0.1/", "http://localhost/"));
        for to in [
            "127.0.0.1",
            "0x7f.1",
            "10.1.2.3",
            "169.254.0.1",
            "[::1]",
            "[::ffff:10.0.0.1]",
            "[fd00::1]",
            "localhost.",
            "router",
            "a.internal",
        ] {
            assert!(!leads("https://a.example/", &format!("http://{to}/")), "{to}");
        }
        assert!(!leads("https://a.example/", "file:///a"));
    }
}

//! Sorts what a page asked for and complained of, by what the user has allowed and dropped.

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use url::Url;

use super::record::Record;
use crate::settings::{Exceptions, Host, Waiver};
use crate::support::ui::excerpt;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Traffic {
    pub requests: Vec<String>,
    /// Requests for allowed hosts and files. They are refused like the rest, and fail nothing.
    pub allowed_requests: Vec<String>,
    /// Links that the player's own click or key opened. They are not followed, and fail nothing.
    pub links: Vec<String>,
    /// Files that the game asked the page for, and did not get.
    pub missing_files: Vec<String>,
    pub errors: Vec<String>,
}

impl Traffic {
    /// `origin` is the page's, and `heard` what the proxy refused.
    pub fn of(record: &Record, origin: &str, heard: &[String], exceptions: &Exceptions) -> Self {
        let mut traffic = Self::default();
        let mut has_excused_attempt = exceptions.dropped_apis().any(|api| api == "fetch");
        for url in attempts(record, heard) {
            let path = own_path(&url, origin);
            let file = path.map(file_at);
            let is_allowed = match &file {
                Some(file) => is_supplied(file, exceptions),
                None => is_on(exceptions.allow_host.iter(), &url),
            };
            let has_left = record.unproxied.contains(&url) || was_heard(&url, heard);
            let is_dropped = path.is_none() && is_on(exceptions.dropped_hosts(), &url) && !has_left;
            has_excused_attempt |= is_allowed || is_dropped;
            if is_allowed || (exceptions.waives(Waiver::Favicon) && file.as_deref() == Some("favicon.ico")) {
                add(&mut traffic.allowed_requests, path.unwrap_or(&url));
            } else if !is_dropped {
                add(&mut traffic.requests, path.unwrap_or(&url));
            }
        }
        for file in &record.missing_files {
            if is_supplied(file, exceptions) {
                add(&mut traffic.allowed_requests, &format!("/{file}"));
            } else {
                add(&mut traffic.missing_files, file);
            }
        }
        for link in &record.links {
            add(&mut traffic.links, own_path(link, origin).unwrap_or(link));
        }
        // What is allowed or dropped fails here too, and the page is not to blame for that.
        let errors = record.errors.iter().filter(|error| !(has_excused_attempt && error.contains("Failed to fetch")));
        // A panic comes first, since the errors mostly follow from it.
        traffic.errors = record.panics.iter().chain(errors).map(|error| excerpt(&error.replace(origin, ""))).collect();
        traffic
    }
}

/// The browser names most requests. The proxy hears all that were really sent, whoever sent them.
fn attempts(record: &Record, heard: &[String]) -> Vec<String> {
    let named = record.requests.iter().chain(&record.unproxied);
    let explained: Vec<String> = named.clone().filter_map(|url| tunnel_to(url)).collect();
    let unexplained = heard.iter().filter(|target| !explained.contains(target));
    let as_url = |target: &String| if target.contains("://") { target.clone() } else { format!("https://{target}/") };
    named.cloned().chain(unexplained.map(as_url)).collect()
}

fn was_heard(url: &str, heard: &[String]) -> bool {
    let tunnel = tunnel_to(url);
    heard.iter().any(|target| target == url || Some(target) == tunnel.as_ref())
}

/// All that a proxy is told of a secure request or a socket.
fn tunnel_to(url: &str) -> Option<String> {
    let url = Url::parse(url).ok()?;
    Some(format!("{}:{}", url.host_str()?, url.port_or_known_default()?))
}

fn own_path<'a>(url: &'a str, origin: &str) -> Option<&'a str> {
    url.strip_prefix(origin).filter(|path| path.starts_with('/'))
}

pub fn file_at(path: &str) -> String {
    percent_decode_str(path[1..].split(['?', '#']).next().unwrap_or_default()).decode_utf8_lossy().into_owned()
}

fn is_supplied(file: &str, exceptions: &Exceptions) -> bool {
    exceptions.allow_file.iter().any(|name| name.trim_start_matches("./").trim_start_matches('/') == file)
}

fn is_on<'a>(mut hosts: impl Iterator<Item = &'a Host>, url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| hosts.any(|host| host.allows(&url)))
}

fn add(list: &mut Vec<String>, item: &str) {
    let shown = excerpt(item);
    if !list.contains(&shown) {
        list.push(shown);
    }
}

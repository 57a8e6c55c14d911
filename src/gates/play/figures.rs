//! Turns the record of a visit into the report's figures and lists.

use percent_encoding::percent_decode_str;
use url::Url;

use super::record::Record;
use super::{Options, frames};
use crate::gates::Play;
use crate::plan::Host;
use crate::support::ui::excerpt;

const MIN_FPS: f64 = 30.0;
const SOFTWARE_RENDERERS: [&str; 5] = ["swiftshader", "llvmpipe", "softpipe", "software", "basic render"];

/// `origin` is the page's, and `heard` what the proxy refused.
pub fn of(record: &Record, origin: &str, heard: &[String], options: &Options) -> Play {
    let renderer = record.renderer.as_deref().unwrap_or_default().to_lowercase();
    let mut figures = Play {
        min_fps: options.min_fps.unwrap_or(MIN_FPS),
        software_webgl: SOFTWARE_RENDERERS.iter().any(|name| renderer.contains(name)),
        ..Play::default()
    };
    count_frames(record, &mut figures);

    let mut has_excused_attempt = false;
    for url in attempts(record, heard) {
        let path = own_path(&url, origin);
        let file = path.map(file_at);
        let is_allowed = match &file {
            Some(file) => is_supplied(file, options),
            None => is_on(options.allowed_hosts, &url),
        };
        let has_left = record.unproxied.contains(&url) || was_heard(&url, heard);
        let is_dropped = path.is_none() && is_on(options.dropped_hosts, &url) && !has_left;
        has_excused_attempt |= is_allowed || is_dropped;
        if is_allowed || (options.waives_favicon && file.as_deref() == Some("favicon.ico")) {
            add(&mut figures.allowed_requests, path.unwrap_or(&url));
        } else if !is_dropped {
            add(&mut figures.requests, path.unwrap_or(&url));
        }
    }
    for file in &record.missing_files {
        if is_supplied(file, options) {
            add(&mut figures.allowed_requests, &format!("/{file}"));
        } else {
            add(&mut figures.missing_files, file);
        }
    }
    for link in &record.links {
        add(&mut figures.links, own_path(link, origin).unwrap_or(link));
    }
    // What is allowed or dropped fails here too, and the page is not to blame for that.
    let errors = record.errors.iter().filter(|error| !(has_excused_attempt && error.contains("Failed to fetch")));
    // A panic comes first, since the errors mostly follow from it.
    figures.errors = record.panics.iter().chain(errors).map(|error| excerpt(&error.replace(origin, ""))).collect();
    figures
}

fn count_frames(record: &Record, figures: &mut Play) {
    let (Some(opened), Some(&first_frame)) = (record.opened, record.frames.first()) else { return };
    let first = record.paint.unwrap_or(first_frame);
    figures.first_frame_ms = Some((first - opened) as u64);
    let Some(end) = record.end else { return };
    // Starting is not counted against a page, unless it left less than a window to judge.
    let from = record.begin.unwrap_or(first).min(end - frames::WINDOW_MS);
    let rates = frames::rates(&record.frames, from, end);
    figures.average_fps = Some((rates.average * 10.0).round() / 10.0);
    figures.worst_fps = Some(rates.worst);
    figures.worst_window_start_ms = Some((from + rates.worst_at_ms - opened).max(0.0) as u64);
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

fn is_supplied(file: &str, options: &Options) -> bool {
    options.allowed_files.iter().any(|name| name.trim_start_matches("./").trim_start_matches('/') == file)
}

fn is_on(hosts: &[Host], url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| hosts.iter().any(|host| host.allows(&url)))
}

fn add(list: &mut Vec<String>, item: &str) {
    let shown = excerpt(item);
    if !list.contains(&shown) {
        list.push(shown);
    }
}

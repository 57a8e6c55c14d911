//! The verdict on a recorded visit, under each option. No browser runs, and nothing is requested.

use std::time::Duration;

use super::{PlayOptions, figures, verdict};
use crate::gates::browser::{self, Record};
use crate::gates::{Gate, Play};
use crate::settings::{Exceptions, Waiver};

const ORIGIN: &str = "http://127.0.0.1:1";

fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(|item| item.replace("{page}", ORIGIN)).collect()
}

/// Twelve seconds with nothing amiss.
fn at_rate(rate: u32) -> Record {
    let frames = (1..=12 * rate).map(|frame| f64::from(frame) * 1000.0 / f64::from(rate)).collect();
    Record { opened: Some(0.0), begin: Some(0.0), end: Some(12_000.0), frames, ..Record::default() }
}

fn under(exceptions: Exceptions) -> PlayOptions<'static> {
    PlayOptions { exceptions, ..PlayOptions::default() }
}

fn judged(record: &Record, heard: &[&str], options: &PlayOptions) -> (Play, Vec<Gate>) {
    let figures = figures::of(record, ORIGIN, &strings(heard), options);
    let gates = verdict::judge(&figures, None, options).0.iter().map(|failed| failed.gate).collect();
    (figures, gates)
}

#[test]
fn an_allowed_file_is_listed_and_its_absence_is_no_error() {
    let record = Record {
        requests: strings(&["{page}/mraid.js?v=2", "{page}/ad%20kit.js"]),
        missing_files: strings(&["ad.json"]),
        errors: strings(&["Uncaught (in promise) TypeError: Failed to fetch"]),
        ..at_rate(60)
    };
    let options =
        under(Exceptions { allow_file: strings(&["mraid.js", "./ad kit.js", "ad.json"]), ..Exceptions::default() });
    let (figures, gates) = judged(&record, &["{page}/mraid.js?v=2"], &options);
    assert_eq!(
        (figures.traffic.allowed_requests, gates),
        (strings(&["/mraid.js?v=2", "/ad%20kit.js", "/ad.json"]), vec![])
    );
    for other in ["{page}/lib/mraid.js", "http://other.test/mraid.js"] {
        assert_eq!(judged(&record, &[other], &options).1, [Gate::PlayRequests], "{other}");
    }
    let gates = judged(&record, &[], &PlayOptions::default()).1;
    assert_eq!(gates, [Gate::PlayRequests, Gate::PlayMissingFiles, Gate::PlayErrors]);
}

#[test]
fn a_dropped_host_fails_only_if_the_request_left_the_page() {
    let options = under(Exceptions { drop: vec!["ads.test".parse().unwrap()], ..Exceptions::default() });
    let record = Record {
        requests: strings(&["https://ads.test/tag.js", "http://ads.test/count"]),
        errors: strings(&["Uncaught (in promise) TypeError: Failed to fetch"]),
        ..at_rate(60)
    };
    let (figures, gates) = judged(&record, &[], &options);
    assert_eq!((figures.traffic.allowed_requests, gates), (vec![], vec![]));
    assert_eq!(judged(&record, &[], &PlayOptions::default()).1, [Gate::PlayRequests, Gate::PlayErrors]);

    assert_eq!(judged(&record, &["ads.test:443"], &options).0.traffic.requests, ["https://ads.test/tag.js"]);
    assert_eq!(judged(&record, &["http://ads.test/count"], &options).0.traffic.requests, ["http://ads.test/count"]);
    assert_eq!(judged(&at_rate(60), &["ads.test:443"], &options).1, [Gate::PlayRequests]);
    let navigated = Record { unproxied: strings(&["https://ads.test/"]), ..at_rate(60) };
    assert_eq!(judged(&navigated, &[], &options).1, [Gate::PlayRequests]);
}

#[test]
fn waived_missing_files_are_still_listed() {
    let record = Record { missing_files: strings(&["saves/1.json"]), ..at_rate(60) };
    assert_eq!(judged(&record, &[], &PlayOptions::default()).1, [Gate::PlayMissingFiles]);
    let (figures, gates) =
        judged(&record, &[], &under(Exceptions { waive: vec![Waiver::MissingFile], ..Exceptions::default() }));
    assert_eq!((figures.traffic.missing_files, gates), (record.missing_files, vec![]));
}

#[test]
fn the_favicon_waiver_accepts_the_pages_own_icon_alone() {
    let options = under(Exceptions { waive: vec![Waiver::Favicon], ..Exceptions::default() });
    assert_eq!(judged(&at_rate(60), &["{page}/favicon.ico"], &options).1, []);
    assert_eq!(judged(&at_rate(60), &["{page}/favicon.ico"], &PlayOptions::default()).1, [Gate::PlayRequests]);
    assert_eq!(judged(&at_rate(60), &["http://other.test/favicon.ico"], &options).1, [Gate::PlayRequests]);
}

#[test]
fn a_run_with_no_frame_never_passes() {
    let exceptions = Exceptions { allow_host: vec!["sdk.test".parse().unwrap()], ..Exceptions::default() };
    let options = PlayOptions { min_fps: Some(0.0), ..under(exceptions) };
    for record in [at_rate(0), Record { end: None, ..at_rate(60) }, Record::default()] {
        let record = Record { requests: strings(&["https://sdk.test/"]), ..record };
        assert_eq!(judged(&record, &[], &options).1, [Gate::PlayFrames]);
    }
}

#[test]
fn only_the_default_rate_yields_to_software_webgl() {
    let drawn_by = |name: &str| Record { renderer: Some(name.to_owned()), ..at_rate(10) };
    let software = drawn_by("ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device (Subzero)), SwiftShader driver)");
    assert_eq!(judged(&software, &[], &PlayOptions::default()).1, []);
    assert_eq!(
        judged(&software, &[], &PlayOptions { min_fps: Some(30.0), ..PlayOptions::default() }).1,
        [Gate::PlayFrames]
    );
    for record in [drawn_by("ANGLE (Apple, Apple M1, OpenGL 4.1)"), at_rate(10)] {
        assert_eq!(judged(&record, &[], &PlayOptions::default()).1, [Gate::PlayFrames]);
    }
}

#[test]
fn patience_grows_with_the_page_up_to_a_limit() {
    assert_eq!([35_000, 9_000_000, 256_000_000].map(browser::patience), [20, 155, 300].map(Duration::from_secs));
}

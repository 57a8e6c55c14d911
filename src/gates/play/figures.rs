//! Turns the record of a visit into the report's figures and lists.

use super::{PlayOptions, frames};
use crate::gates::Play;
use crate::gates::browser::{Record, Traffic};

const MIN_FPS: f64 = 30.0;
const SOFTWARE_RENDERERS: [&str; 5] = ["swiftshader", "llvmpipe", "softpipe", "software", "basic render"];

/// `origin` is the page's, and `heard` what the proxy refused.
pub fn of(record: &Record, origin: &str, heard: &[String], options: &PlayOptions) -> Play {
    let renderer = record.renderer.as_deref().unwrap_or_default().to_lowercase();
    let mut figures = Play {
        min_fps: options.min_fps.unwrap_or(MIN_FPS),
        software_webgl: SOFTWARE_RENDERERS.iter().any(|name| renderer.contains(name)),
        traffic: Traffic::of(record, origin, heard, &options.exceptions),
        ..Play::default()
    };
    count_frames(record, &mut figures);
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

//! Frame rates, from the times of frames in milliseconds.

pub const WINDOW_MS: f64 = 5_000.0;

#[derive(Debug, PartialEq)]
pub struct Rates {
    pub average: f64,
    pub worst: f64,
    /// From the start of the count.
    pub worst_at_ms: f64,
}

/// Over the time from `start` to `end`, which is at least one window. `frames` is in order.
pub fn rates(frames: &[f64], start: f64, end: f64) -> Rates {
    let up_to = |time: f64| frames.partition_point(|frame| *frame <= time);
    let rate = |from: f64, length: f64| (up_to(from + length) - up_to(from)) as f64 * 1000.0 / length;
    // A sliding window loses a frame only as its start passes one, so the emptiest begins at a frame or at the start.
    let starts = frames.iter().copied().filter(|frame| (start..=end - WINDOW_MS).contains(frame));
    let worst =
        starts.fold(start, |worst, from| if rate(from, WINDOW_MS) < rate(worst, WINDOW_MS) { from } else { worst });
    Rates { average: rate(start, end - start), worst: rate(worst, WINDOW_MS), worst_at_ms: worst - start }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn every(step: usize, from: usize, to: usize) -> impl Iterator<Item = f64> {
        (from + step..=to).step_by(step).map(|time| time as f64)
    }

    #[test]
    fn a_slow_window_is_found_wherever_it_falls() {
        for from in [0, 2_500, 7_000] {
            let to = from + 5_000;
            let frames: Vec<_> = every(20, 0, from).chain(every(100, from, to)).chain(every(20, to, 12_000)).collect();
            let rates = rates(&frames, 0.0, 12_000.0);
            assert_eq!((rates.worst, rates.average.round()), (10.0, 33.0));
            assert!((rates.worst_at_ms - from as f64).abs() <= 20.0, "{rates:?}");
        }
    }

    #[test]
    fn frames_that_stop_count_as_none() {
        let frames: Vec<_> = every(20, 0, 6_000).collect();
        assert_eq!(rates(&frames, 0.0, 12_000.0), Rates { average: 25.0, worst: 0.0, worst_at_ms: 6_000.0 });
        assert_eq!(rates(&[], 0.0, 12_000.0).worst, 0.0);
    }
}

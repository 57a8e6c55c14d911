//! What the tests share: a scratch folder to run the tool in, a loopback server, and a browser.

mod browser;
mod crates;
mod games;
mod sandbox;
pub mod server;

use std::time::{Duration, Instant};

pub use browser::Browser;
pub use crates::{game_source, manifest};
pub use games::{noise, png, wav};
pub use sandbox::{Run, Sandbox, checkout, kit_module};
pub use server::Server;

/// Polls until there is a value. The limit is only there to end a test that has failed.
#[track_caller]
pub fn wait_for<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(180), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

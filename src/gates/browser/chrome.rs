//! Finding and starting Chrome, and leaving nothing of it behind.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use url::Url;

use super::{devtools, installed};
use crate::support::error::{Doing, Error, Result};
use crate::support::group::Group;
use crate::support::ui;

const START_LIMIT: Duration = Duration::from_secs(60);

const ARGUMENTS: &[&str] = &[
    "--headless",
    "--remote-debugging-port=0",
    "--hide-scrollbars",
    "--mute-audio",
    // A container's shared memory is small enough to crash a page that works.
    "--disable-dev-shm-usage",
    // WebGL on a machine with no GPU.
    "--enable-unsafe-swiftshader",
    // Everything goes to the proxy, loopback too. What would pass it by finds no name and sends no UDP.
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    // The browser's own traffic, and what it would keep or ask.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-breakpad",
    "--password-store=basic",
    "--use-mock-keychain",
    // With every frame in the page's process, one session hears them all.
    "--disable-site-isolation-trials",
    "--disable-features=IsolateSandboxedIframes,AutofillServerCommunication,OptimizationHints,MediaRouter,Translate",
    "about:blank",
];

pub struct Chrome {
    group: Group,
    folder: TempDir,
}

pub fn find() -> Result<PathBuf> {
    let remedy = "install Chrome or Chromium (on Debian, `apt install chromium`), or set CHROME to its path";
    match std::env::var_os("CHROME").filter(|name| !name.is_empty()) {
        Some(name) => which::which(&name)
            .map_err(|_| Error::build(format!("CHROME is {}, which is not a program", name.display())).help(remedy)),
        None => installed::browser().ok_or_else(|| Error::build("no Chrome or Chromium was found").help(remedy)),
    }
}

impl Chrome {
    /// Returns the browser and the address of its DevTools socket.
    pub fn start(program: &Path, proxy: &str) -> Result<(Self, Url)> {
        // A short name: Chrome puts a socket in here, and a socket's path is limited to about 100 bytes.
        let folder = tempfile::Builder::new().prefix("play").tempdir().doing("write in", &std::env::temp_dir())?;
        let log_path = folder.path().join("log");
        let log = fs::File::create(&log_path).doing("create", &log_path)?;

        let mut command = Command::new(program);
        command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
        command.arg(format!("--proxy-server={proxy}")).args(is_root(&log).then_some("--no-sandbox")).args(ARGUMENTS);
        command.env("TMPDIR", folder.path()).env("BREAKPAD_DUMP_LOCATION", folder.path());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log);
        let group = Group::start(&mut command, Some(folder.path())).doing("start", program)?;
        let mut chrome = Self { group, folder };

        let started = Instant::now();
        loop {
            let has_ended = !matches!(chrome.group.leader.try_wait(), Ok(None));
            let log = String::from_utf8_lossy(&fs::read(&log_path).unwrap_or_default()).into_owned();
            if let Some(socket) = devtools::socket_in(&log) {
                return Ok((chrome, socket));
            }
            if has_ended || started.elapsed() > START_LIMIT {
                let said: String = log.lines().take(5).map(|line| format!("\n  {line}")).collect();
                return Err(Error::build(format!("{} did not start{said}", ui::path(program)))
                    .help("set CHROME to a Chrome or Chromium that runs on this machine"));
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Chrome {
    fn drop(&mut self) {
        self.group.end();
        // Outside Unix, the browser's helpers may hold their files a moment longer.
        for _ in 0..20 {
            if fs::remove_dir_all(self.folder.path()).is_ok() || !self.folder.path().exists() {
                break;
            }
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

/// Chrome's sandbox does not start as root. A file that this process has just made tells who it runs as.
#[cfg(unix)]
fn is_root(own_file: &fs::File) -> bool {
    own_file.metadata().is_ok_and(|facts| std::os::unix::fs::MetadataExt::uid(&facts) == 0)
}

#[cfg(not(unix))]
fn is_root(_: &fs::File) -> bool {
    false
}

//! Where Chrome and its kin are usually installed.
//!
//! The tests' browser driver includes this file, so it uses nothing else of the crate.

use std::path::{Path, PathBuf};

const COMMANDS: [&str; 14] = [
    "google-chrome-stable",
    "google-chrome",
    "google-chrome-beta",
    "google-chrome-dev",
    "google-chrome-unstable",
    "chromium",
    "chromium-browser",
    "microsoft-edge-stable",
    "microsoft-edge-beta",
    "microsoft-edge-dev",
    "chrome",
    "chrome-browser",
    "msedge",
    "microsoft-edge",
];

const MAC_APPS: [&str; 9] = [
    "Google Chrome",
    "Google Chrome Beta",
    "Google Chrome Dev",
    "Google Chrome Canary",
    "Chromium",
    "Microsoft Edge",
    "Microsoft Edge Beta",
    "Microsoft Edge Dev",
    "Microsoft Edge Canary",
];

const WINDOWS_FOLDER_VARIABLES: [&str; 3] = ["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"];
const WINDOWS_PROGRAMS: [&str; 3] = [
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
];

pub fn browser() -> Option<PathBuf> {
    let on_path = COMMANDS.iter().filter_map(|command| which::which(command).ok());
    let on_mac = MAC_APPS.iter().map(|app| PathBuf::from(format!("/Applications/{app}.app/Contents/MacOS/{app}")));
    let on_windows = WINDOWS_PROGRAMS.iter().flat_map(|program| {
        WINDOWS_FOLDER_VARIABLES.iter().filter_map(std::env::var_os).map(move |folder| Path::new(&folder).join(program))
    });
    on_path.chain(on_mac).chain(on_windows).find(|path| path.is_file())
}

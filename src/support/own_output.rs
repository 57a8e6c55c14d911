//! The one way to tell a file that this tool wrote, in any release, from a file of the user's.

use std::path::Path;

use memchr::memmem;

use super::files;

/// The id of the element that holds a page's payload.
pub const PAYLOAD_ID: &str = "gamePayload";
/// A chunk of PNG, less its length and its checksum. It follows the header of a screenshot.
pub const PICTURE_MARK: &str = "tEXtSoftware\0stickfight-build";
pub const PNG_HEADER_LENGTH: usize = 33;
/// The one entry of a zip, and its date: 1 January 1980, the format's first day.
pub const ZIP_ENTRY: &[u8] = b"index.html";
pub const ZIP_DATE: u16 = 0x21;

/// No output is larger.
const LARGEST: u64 = 300_000_000;

/// Whether the file is a page, a zip, a report, a summary, a screenshot or a treemap of ours.
pub fn is_own_output(path: &Path) -> bool {
    let Some(bytes) = path.is_file().then(|| files::read("the output", path, LARGEST).ok()).flatten() else {
        return false;
    };
    let holds = |mark: &str| memmem::find(&bytes, mark.as_bytes()).is_some();
    let is_report =
        |report: serde_json::Value| report["tool"].as_str().is_some_and(|tool| tool.starts_with("stickfight-build "));
    match bytes.as_slice() {
        [b'P', b'K', ..] => is_own_zip(&bytes),
        [0x89, b'P', b'N', b'G', ..] => {
            bytes.get(PNG_HEADER_LENGTH + 4..).is_some_and(|chunk| chunk.starts_with(PICTURE_MARK.as_bytes()))
        }
        [b'{', ..] => serde_json::from_slice(&bytes).is_ok_and(is_report),
        [b'#', ..] => ["### ✅ Passed: `", "### ❌ Failed: `"].iter().any(|start| bytes.starts_with(start.as_bytes())),
        _ => is_built_page(&bytes) || (holds("<title>Where the bytes go</title>") && holds("<script id=\"parts\"")),
    }
}

/// A built page has a script element with our id, and with a payload's format, such as `deflate/1`, for its type.
pub fn is_built_page(page: &[u8]) -> bool {
    memmem::find_iter(page, PAYLOAD_ID).any(|at| {
        let around = String::from_utf8_lossy(&page[at.saturating_sub(12)..page.len().min(at + 48)]).replace('"', "");
        let tag =
            around.split_once(&format!("<script id={PAYLOAD_ID} type=")).and_then(|(_, rest)| rest.split_once('>'));
        tag.and_then(|(format, _)| format.split_once('/')).is_some_and(|(_, version)| version.parse::<u32>().is_ok())
    })
}

/// Other tools date their zips so too, to be reproducible. Ours also has that one entry and nothing else.
fn is_own_zip(zip: &[u8]) -> bool {
    const FRAME: usize = 30 + 46 + 22 + 2 * ZIP_ENTRY.len();
    zip.get(12..14) == Some(&ZIP_DATE.to_le_bytes()[..])
        && zip.get(30..30 + ZIP_ENTRY.len()) == Some(ZIP_ENTRY)
        && zip.get(18..22) == Some(&(zip.len().saturating_sub(FRAME) as u32).to_le_bytes()[..])
}

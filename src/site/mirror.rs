//! The files of other hosts that go into the page. Each is downloaded once, and kept where the user can commit it.
//!
//! In the site such a file lies under `@HOST/`, so that what it loads by a relative address is found from there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use base64::Engine;
use ring::digest::{self, Algorithm};
use serde::{Deserialize, Serialize};
use url::Url;

use super::asset::{Asset, LIMIT};
use crate::settings::{Exceptions, Settings};
use crate::support::error::{Doing, Error, Result};
use crate::support::{download, files, ui};
use crate::web::address::{self, HOLE};
use crate::web::text;

const FOLDER: &str = ".stickfight/hosts";
const INDEX: &str = "index.json";
const VERSION: u32 = 1;
const MOST_FILES: usize = 2_000;
/// The weakest first.
static ALGORITHMS: [(&str, &Algorithm); 3] =
    [("sha256", &digest::SHA256), ("sha384", &digest::SHA384), ("sha512", &digest::SHA512)];

#[derive(Default)]
pub struct Mirror {
    exceptions: Exceptions,
    folder: PathBuf,
    offline: bool,
    taken: Mutex<Taken>,
}

#[derive(Default)]
struct Taken {
    /// The path in the site for each address, without its fragment.
    paths: BTreeMap<String, String>,
    /// For each of those paths, its file and the address that it came from in the end.
    files: BTreeMap<String, (Asset, Url)>,
    bytes: u64,
}

#[derive(Default, Serialize, Deserialize)]
struct Index {
    version: u32,
    files: BTreeMap<String, Kept>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Kept {
    file: String,
    /// As an `integrity` attribute has it.
    hash: String,
    #[serde(rename = "type")]
    media_type: String,
    /// Where its redirects ended.
    from: String,
}

fn hash((name, algorithm): (&str, &'static Algorithm), bytes: &[u8]) -> String {
    format!("{name}-{}", base64::engine::general_purpose::STANDARD.encode(digest::digest(algorithm, bytes)))
}

/// As in a browser, only the hashes of the strongest kind count, and any one of them will do.
fn fits(integrity: &str, bytes: &[u8]) -> bool {
    let hashes = || integrity.split_whitespace().map(|own| own.split('?').next().unwrap_or(own).replace('_', "/"));
    let strongest = ALGORITHMS.iter().rev().find(|(name, _)| hashes().any(|own| own.starts_with(&format!("{name}-"))));
    let plain = |hash: &str| hash.trim_end_matches('=').replace('-', "+");
    strongest.is_none_or(|kind| hashes().any(|own| plain(&own) == plain(&hash(*kind, bytes))))
}

/// A name that ends as the file's type calls for, and differs for each query.
fn name_for(url: &Url, media_type: &str) -> String {
    let last = address::path(address::file_name(url.path()), "").unwrap_or_default();
    let usual = match media_type {
        "text/css" => "css",
        _ if media_type.ends_with("javascript") => "js",
        _ => mime_guess::get_mime_extensions_str(media_type)
            .and_then(|all| all.last())
            .filter(|_| !address::has_file_type(&last))
            .map_or("", |own| own),
    };
    let ending = if usual.is_empty() || (usual == "js" && address::is_script(&last)) {
        address::extension(&last)
    } else {
        usual.to_owned()
    };
    let query =
        url.query().map(|query| format!("-{}", &blake3::hash(query.as_bytes()).to_hex()[..8])).unwrap_or_default();
    let stem: String = last
        .trim_end_matches(&format!(".{ending}"))
        .chars()
        .filter(|own| own.is_ascii_alphanumeric() || "-_.@".contains(*own))
        .take(80)
        .collect();
    format!("{}{query}.{ending}", if stem.is_empty() { "index" } else { &stem })
}

impl Mirror {
    /// The files are kept under `home`.
    pub fn new(settings: &Settings, home: &Path) -> Self {
        Self {
            exceptions: settings.exceptions.clone(),
            folder: home.join(FOLDER),
            offline: settings.offline,
            taken: Mutex::default(),
        }
    }

    fn taken(&self) -> MutexGuard<'_, Taken> {
        self.taken.lock().expect("no holder panics")
    }

    /// The address of a file that came from a host into `folder` of the site.
    fn base(&self, folder: &str) -> Option<Url> {
        self.taken().files.iter().find(|(path, _)| address::folder(path) == folder).map(|(_, (_, url))| url.clone())
    }

    fn url(&self, written: &str, folder: &str) -> Option<Url> {
        let written = written.trim();
        let is_address = !self.exceptions.embed_host.is_empty()
            && !written.is_empty()
            && !written.contains(HOLE)
            && !written.starts_with('#');
        let base = is_address.then(|| self.base(folder))?;
        let mut url = base.and_then(|base| base.join(written).ok()).or_else(|| address::absolute(written, None))?;
        url.set_fragment(None);
        Some(url).filter(|url| matches!(url.scheme(), "http" | "https"))
    }

    /// The path of a file that has been taken, as `written` in `folder`.
    pub fn path(&self, written: &str, folder: &str) -> Option<String> {
        self.url(written, folder).and_then(|url| self.taken().paths.get(url.as_str()).cloned())
    }

    pub fn file(&self, path: &str) -> Option<Asset> {
        self.taken().files.get(path).map(|(file, _)| file.clone())
    }

    /// The path for each address.
    pub fn paths(&self) -> BTreeMap<String, String> {
        self.taken().paths.clone()
    }

    /// Whether the user has named its host, or it is of the host that `folder` came from.
    pub fn is_named(&self, written: &str, folder: &str) -> bool {
        let is_beside = |url: &Url| self.base(folder).is_some_and(|base| base.origin() == url.origin());
        self.url(written, folder).is_some_and(|url| self.exceptions.embeds_host(&url) || is_beside(&url))
    }

    /// Takes the file that is `written` in `folder`, if its host is to be embedded or a file of such a host loads it.
    pub fn take(&self, written: &str, folder: &str, integrity: Option<&str>) -> Result<Option<String>> {
        let Self { exceptions, .. } = self;
        let Some(url) = self.url(written, folder) else { return Ok(None) };
        let is_settled = exceptions.drops_host(&url) || (exceptions.allows_host(&url) && !exceptions.allows_any_host());
        if !exceptions.embeds_host(&url)
            && (is_settled || !self.base(folder).is_some_and(|base| download::may_lead(&base, &url)))
        {
            return Ok(None);
        }
        if let Some(path) = self.path(written, folder).filter(|_| integrity.is_none()) {
            return Ok(Some(path));
        }
        let (kept, length) = self.keep(&url, integrity.unwrap_or_default())?;
        let from = Url::parse(&kept.from).reading("the list", &self.folder.join(INDEX))?;
        let host = from.authority().replace(':', "_");
        let within = address::path(address::folder(from.path()), "").unwrap_or_default();
        let path = format!("@{host}/{within}{}", name_for(&from, &kept.media_type));

        let mut taken = self.taken();
        taken.bytes += length as u64;
        if taken.files.len() == MOST_FILES || taken.bytes > LIMIT {
            return Err(Error::input(format!(
                "{url} is past the limit of {MOST_FILES} files, or {}, from other hosts",
                ui::bytes(LIMIT)
            )));
        }
        taken.paths.extend([url.to_string(), from.to_string()].map(|url| (url, path.clone())));
        taken.files.insert(path.clone(), (Asset::on_disk(&path, files::real_path(&self.folder.join(kept.file))), from));
        Ok(Some(path))
    }

    /// The entry for an address, and the length of its file.
    fn keep(&self, url: &Url, integrity: &str) -> Result<(Kept, usize)> {
        let (list, shown) = (self.folder.join(INDEX), ui::excerpt(url.as_str()));
        let mut index = Index { version: VERSION, ..Index::default() };
        if list.exists() {
            index = serde_json::from_str(&text::read("the list", &list, text::LARGEST)?).reading("the list", &list)?;
        }
        if index.version != VERSION {
            return Err(Error::input(format!("{} is of version {}", ui::path(&list), index.version))
                .help("install the latest stickfight-build"));
        }
        let is_inside = |kept: &&Kept| Path::new(&kept.file).file_name() == Some(kept.file.as_ref());
        let check = |bytes: &[u8]| {
            let message = format!("{shown} does not have the hash that its `integrity` gives");
            fits(integrity, bytes)
                .then_some(bytes.len())
                .ok_or_else(|| Error::input(message).help(format!("it has {}", hash(ALGORITHMS[1], bytes))))
        };
        if let Some(kept) =
            index.files.get(url.as_str()).filter(is_inside).filter(|kept| self.folder.join(&kept.file).exists())
        {
            let file = self.folder.join(&kept.file);
            let bytes = files::read("the file", &file, LIMIT)?;
            if hash(ALGORITHMS[0], &bytes) != kept.hash {
                return Err(Error::input(format!("{} is no longer what was downloaded from {shown}", ui::path(&file)))
                    .help("delete it, and it is downloaded again"));
            }
            return check(&bytes).map(|length| (kept.clone(), length));
        }
        if self.offline {
            return Err(Error::build(format!("{shown} is not in {}", ui::path(&self.folder)))
                .help("build once without --offline"));
        }
        let got = download::get(url)?;
        let length = check(&got.bytes)?;
        let file = format!("{}-{}", &blake3::hash(&got.bytes).to_hex()[..12], name_for(&got.url, &got.media_type));
        let kept =
            Kept { file, hash: hash(ALGORITHMS[0], &got.bytes), media_type: got.media_type, from: got.url.into() };
        index.files.insert(url.to_string(), kept.clone());
        let json = format!("{:#}\n", serde_json::json!(index));
        // Git must not change the ends of their lines.
        let own = [
            (self.folder.join(&kept.file), &got.bytes[..]),
            (self.folder.join(".gitattributes"), b"* -text\n"),
            (list, json.as_bytes()),
        ];
        own.iter().try_for_each(|(path, bytes)| files::publish(path, bytes)).map(|()| (kept, length))
    }
}

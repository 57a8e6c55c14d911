//! Reading what users name, and writing so that a failure or a kill loses nothing.

use std::fs;
use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use crate::support::error::{Doing, Error, Result};
use crate::support::ui;

/// The exit code by which a shell tells of Ctrl-C.
const INTERRUPTED: i32 = 130;

/// Reads a file that the user named, and refuses one over `limit` bytes without reading the rest.
pub fn read(what: &str, path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_large = || Error::input(format!("{what} {} is over the limit of {}", ui::path(path), ui::bytes(limit)));
    let facts = fs::metadata(path).reading(what, path)?;
    if facts.is_dir() {
        return Err("it is a folder").reading(what, path);
    }
    if facts.len() > limit {
        return Err(too_large());
    }
    // A pipe or a device gives no length beforehand.
    let mut bytes = Vec::with_capacity(facts.len() as usize);
    fs::File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)).reading(what, path)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Replaces a file in one step, making its folder if need be. A reader sees the old file or the new, never a part.
pub fn publish(path: &Path, bytes: &[u8]) -> Result<()> {
    publish_together(&[(path, bytes)])
}

/// As [`publish`], for files that belong together: none is replaced until all are written.
pub fn publish_together(files: &[(&Path, &[u8])]) -> Result<()> {
    let (streams, regular): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| is_stream(path));
    let staged = regular.iter().map(|(path, bytes)| stage(path, bytes)).collect::<Result<Vec<_>>>()?;
    for (path, bytes) in streams {
        fs::File::options()
            .append(true)
            .open(path)
            .and_then(|mut stream| stream.write_all(bytes))
            .doing("write", path)?;
    }
    let _uninterrupted = temporary_files();
    staged
        .into_iter()
        .zip(regular)
        .try_for_each(|(file, (path, _))| file.persist(real_path(path)).map(drop).doing("replace", path))
}

/// A pipe, a device, or a name for one of the process's own outputs, which may lead to a log that others write too.
pub fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|facts| !facts.is_file())
}

fn stage(path: &Path, bytes: &[u8]) -> Result<tempfile::NamedTempFile> {
    let target = real_path(path);
    let folder = target.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder).doing("create the folder", folder)?;

    // Opened as any new file is: a temporary file's usual mode would hide the page from a web server.
    let mut temporary = temporary_files();
    let staged = tempfile::Builder::new().prefix(".stickfight-").make_in(folder, |name| fs::File::create_new(name));
    let mut staged = staged.doing("write", path)?;
    temporary.retain(|earlier| earlier.exists());
    temporary.push(staged.path().to_owned());
    drop(temporary);
    staged.write_all(bytes).and_then(|()| staged.as_file().sync_data()).doing("write", path)?;
    if let Ok(old) = fs::metadata(path) {
        staged.as_file().set_permissions(old.permissions()).doing("write", path)?;
    }
    Ok(staged)
}

/// A folder that is out of the way until this is dropped, or until Ctrl-C. After a kill, the next build brings it back.
pub struct SetAside(PathBuf);

static SET_ASIDE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

impl SetAside {
    pub fn new(folder: &Path) -> Result<Self> {
        let _uninterrupted = temporary_files();
        bring_back(folder);
        if folder.exists() {
            fs::rename(folder, hiding_place(folder)).doing("move", folder)?;
        }
        SET_ASIDE.lock().unwrap_or_else(PoisonError::into_inner).push(folder.to_owned());
        Ok(Self(folder.to_owned()))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }
}

impl Drop for SetAside {
    fn drop(&mut self) {
        let _uninterrupted = temporary_files();
        let _ = fs::remove_dir_all(&self.0);
        bring_back(&self.0);
        SET_ASIDE.lock().unwrap_or_else(PoisonError::into_inner).retain(|folder| *folder != self.0);
    }
}

fn hiding_place(folder: &Path) -> PathBuf {
    folder.with_file_name(format!(".stickfight-{}", folder.file_name().unwrap_or_default().display()))
}

/// Whatever else has come to lie in its place stays.
fn bring_back(folder: &Path) {
    let hidden = hiding_place(folder);
    if fs::rename(&hidden, folder).is_err() {
        for entry in fs::read_dir(&hidden).into_iter().flatten().flatten() {
            let _ = fs::rename(entry.path(), folder.join(entry.file_name()));
        }
        let _ = fs::remove_dir(hidden);
    }
}

/// The files that are being written beside their places. Ctrl-C waits for this lock, and removes them.
fn temporary_files() -> MutexGuard<'static, Vec<PathBuf>> {
    static FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // A process that was started to outlive its terminal keeps the handlers that it has.
        let _ = ctrlc::try_set_handler(|| {
            let files = FILES.lock().unwrap_or_else(PoisonError::into_inner);
            files.iter().for_each(|file| drop(fs::remove_file(file)));
            SET_ASIDE.lock().unwrap_or_else(PoisonError::into_inner).iter().for_each(|folder| bring_back(folder));
            std::process::exit(INTERRUPTED);
        });
    });
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where a path leads, through links and `..`, whether or not the file or its folders exist yet.
pub fn real_path(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        if real.has_root() {
            real = dunce::canonicalize(&real).unwrap_or(real);
        }
    }
    real
}

/// The folder for what the tool keeps between runs. All of it can be deleted at any time.
pub fn cache_folder() -> PathBuf {
    match std::env::var_os("STICKFIGHT_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => std::path::absolute(&folder).unwrap_or_else(|_| folder.into()),
        None => dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("stickfight-build"),
    }
}

/// Copies a file, or a folder with all in it but for what `skips` names by its path inside.
pub fn copy(from: &Path, to: &Path, skips: impl Fn(&Path) -> bool) -> Result<()> {
    let within = |path: &Path| path.strip_prefix(from).unwrap_or(path).to_owned();
    let entries = walkdir::WalkDir::new(from).into_iter().filter_entry(|entry| !skips(&within(entry.path())));
    // A link is followed only where it leads to a file inside.
    let is_inside = |path: &Path| path.is_file() && real_path(path).starts_with(real_path(from));
    for entry in entries.flatten().filter(|entry| is_inside(entry.path())) {
        let place = if entry.depth() == 0 { to.to_owned() } else { to.join(within(entry.path())) };
        fs::create_dir_all(place.with_file_name(""))
            .and_then(|()| fs::copy(entry.path(), &place))
            .doing("write", &place)?;
    }
    Ok(())
}

/// A place in the cache, which is the same for the same `owner` and `purpose`.
pub fn work_place(owner: &Path, purpose: &str) -> PathBuf {
    let name = blake3::hash(owner.as_os_str().as_encoded_bytes()).to_hex();
    real_path(&cache_folder().join("work").join(&name[..12]).join(purpose))
}

/// That place, as an empty folder.
pub fn work_folder(owner: &Path, purpose: &str) -> Result<PathBuf> {
    let folder = work_place(owner, purpose);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).doing("create the folder", &folder).map(|()| folder)
}

/// Keeps other builds from what `owner` names, until the result is dropped. Cargo's own lock ends when cargo exits.
/// Where the cache cannot be written, the build goes ahead without one.
pub fn wait_for_turn(owner: &Path) -> Option<fs::File> {
    let folder = cache_folder().join("locks");
    fs::create_dir_all(&folder).ok()?;
    let lock =
        fs::File::create(folder.join(&blake3::hash(owner.as_os_str().as_encoded_bytes()).to_hex()[..16])).ok()?;
    if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
        ui::step("Waiting", format_args!("for another build in {}", ui::path(owner)));
        lock.lock().ok()?;
    }
    Some(lock)
}

/// Resolves `.` and `..` as a URL does, by the text alone.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => drop(tidied.pop()),
            other => tidied.push(other),
        }
    }
    tidied
}

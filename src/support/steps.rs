//! Runs the steps of a project's own build, and remembers when, so that what they wrote can be told from the user's files.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use super::error::{Doing, Error, Result};
use super::{files, ui};

/// A file's time comes from a coarser clock than ours.
pub const TICK: Duration = Duration::from_millis(20);
const MOST_REMEMBERED: usize = 1_000;

pub type Run = RangeInclusive<SystemTime>;

/// `words` as a command that runs in `folder`. `remedy` is for a program that is missing.
pub fn command(words: &[String], folder: &Path, remedy: &str) -> Result<Command> {
    let (name, arguments) = words.split_first().ok_or_else(|| Error::input("a step of the project has no command"))?;
    let program = which::which_in(name, std::env::var_os("PATH"), folder);
    let program = program.map_err(|_| Error::build(format!("`{}` is not on PATH", ui::excerpt(name))).help(remedy))?;
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder);
    Ok(command)
}

/// Says what it runs, and fails if that does. `why` follows the command, as in "Trunk's hook".
pub fn run(command: &mut Command, why: &str) -> Result<()> {
    let name = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words: Vec<_> = [name].into_iter().chain(command.get_args()).map(OsStr::to_string_lossy).collect();
    let line = ui::excerpt(&shlex::try_join(words.iter().map(|word| &**word)).unwrap_or_else(|_| words.join(" ")));
    let folder = command.get_current_dir().unwrap_or(Path::new(".")).to_owned();
    ui::step("Running", format_args!("`{line}` in {}: {why}", ui::path(&folder)));

    let start = SystemTime::now() - TICK;
    // Our own stdout holds only the result.
    let status = command.stdin(Stdio::null()).stdout(std::io::stderr()).status().doing("run", Path::new(&line))?;
    runs(&folder, [(start, SystemTime::now())]);
    if status.success() {
        Ok(())
    } else {
        Err(Error::build(format!("`{line}` failed")).help("its own reason is above"))
    }
}

/// When steps have run in `folder`, on earlier builds too. One that writes only what has changed leaves older files.
pub fn runs(folder: &Path, fresh: impl IntoIterator<Item = (SystemTime, SystemTime)>) -> Vec<Run> {
    let record = record(folder);
    let mut runs: BTreeSet<(SystemTime, SystemTime)> =
        std::fs::read(&record).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
    let known = runs.len();
    runs.extend(fresh);
    if runs.len() > known {
        let latest: Vec<_> = runs.iter().rev().take(MOST_REMEMBERED).collect();
        // Without the record, such a file is withheld by name and can be given with --assets.
        let _ = files::publish(&record, serde_json::json!(latest).to_string().as_bytes());
    }
    runs.into_iter().map(|(start, end)| start..=end).collect()
}

fn record(folder: &Path) -> PathBuf {
    let name = blake3::hash(files::real_path(folder).as_os_str().as_encoded_bytes()).to_hex();
    files::cache_folder().join("build-scripts").join(&name[..16])
}

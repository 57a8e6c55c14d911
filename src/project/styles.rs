//! Stylesheets that have to be compiled.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::error::{Doing, Error, Result};
use crate::support::ui;

/// SCSS or the indented syntax, by the file's ending. Dart Sass comes first, since grass orders declarations in another way.
pub fn sass(path: &Path) -> Result<String> {
    let run =
        |program: &Path, arguments: &[&OsStr]| Command::new(program).args(arguments).stdin(Stdio::null()).output();
    // Ruby's and libsass's programs of that name put words before their version.
    let is_darts = |program: &PathBuf| {
        run(program, &["--version".as_ref()]).is_ok_and(|said| said.stdout.first().is_some_and(u8::is_ascii_digit))
    };
    if let Some(program) = which::which("sass").ok().filter(is_darts) {
        let output = run(&program, &["--no-source-map".as_ref(), "--no-charset".as_ref(), path.as_ref()])
            .doing("run", &program)?;
        let said = String::from_utf8_lossy(&output.stderr);
        let css = output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned());
        return css.ok_or_else(|| Error::input(format!("could not compile {}: {}", ui::path(path), said.trim())));
    }
    let options = grass_compiler::Options::default().quiet(true).allows_charset(false).unicode_error_messages(false);
    grass_compiler::from_path(path, &options).map_err(|cause| {
        let cause = cause.to_string();
        Error::input(format!(
            "could not compile {}: {}",
            ui::path(path),
            cause.trim_start_matches("Error: ").trim_end()
        ))
        .help("mend it; or put Dart Sass on PATH, which is then used")
    })
}

/// Tailwind looks for its configuration, and for the classes in use, from `folder`.
pub fn tailwind(program: &str, path: &Path, config: Option<&str>, folder: &Path) -> Result<String> {
    let installed = folder.ancestors().find_map(|up| which::which(up.join("node_modules/.bin").join(program)).ok());
    let found = which::which(program).or_else(|cause| installed.ok_or(cause)).map_err(|_| {
        Error::build(format!("{} needs {program}, which is not on PATH", ui::path(path))).help(
            "install Tailwind's standalone CLI, in the version that the project was written for, and put it on PATH",
        )
    })?;
    let scratch = tempfile::tempdir().doing("make a folder for the output of", &found)?;
    let result = scratch.path().join("out.css");
    let mut command = Command::new(&found);
    command.arg("--input").arg(path).arg("--output").arg(&result).current_dir(folder).stdin(Stdio::null());
    let output =
        command.args(config.into_iter().flat_map(|config| ["--config", config])).output().doing("run", &found)?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(Error::input(format!("{program} could not compile {}\n{}", ui::path(path), said.trim())));
    }
    std::fs::read_to_string(&result).doing("read the output of", &found)
}

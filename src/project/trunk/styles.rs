//! Stylesheets that have to be compiled.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::error::{Doing, Error, Result};
use crate::support::ui;

/// SCSS or the indented syntax, by the file's ending.
pub fn sass(path: &Path) -> Result<String> {
    let options = grass_compiler::Options::default().quiet(true).allows_charset(false).unicode_error_messages(false);
    grass_compiler::from_path(path, &options).map_err(|cause| {
        let cause = cause.to_string();
        Error::input(format!(
            "could not compile {}: {}",
            ui::path(path),
            cause.trim_start_matches("Error: ").trim_end()
        ))
        .help("mend it; or, if Dart Sass takes it, compile it with that and link the result with rel=\"css\"")
    })
}

/// Tailwind looks for its configuration, and for the classes in use, from `folder`.
pub fn tailwind(program: &str, path: &Path, config: Option<&str>, folder: &Path) -> Result<String> {
    let found = which::which(program).map_err(|_| {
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

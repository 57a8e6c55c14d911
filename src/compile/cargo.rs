//! Runs cargo, passes its diagnostics on, and learns from its messages where the module is.

use std::fs;
use std::io::BufReader;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, Message, PackageId};

use super::{Compiled, Dependency, build_scripts, compiled, rustflags};
use crate::project::{CargoConfig, Crate, Profile, TargetKind, remedy};
use crate::support::cargo::{TARGET, cargo_did_not_start};
use crate::support::error::{Doing, Error, Result};
use crate::support::{files, toolchain, ui};

/// The values of our own profile, each of which gives way to one that the user set.
const PROFILE_VALUES: [(&str, &str); 6] = [
    ("inherits", "'release'"),
    ("lto", "'fat'"),
    ("codegen-units", "1"),
    ("panic", "'abort'"),
    ("debug", "false"),
    ("incremental", "false"),
];

/// Those for `serve`. The game is optimised enough to be played, and its arithmetic wraps as in a build. Its
/// dependencies are compiled once, so they are optimised more, which leaves less to link and to bind on each save.
const SERVE_VALUES: [(&str, &str); 7] = [
    ("inherits", "'dev'"),
    ("opt-level", "1"),
    ("overflow-checks", "false"),
    ("debug", "false"),
    ("lto", "false"),
    ("incremental", "true"),
    ("package.'*'.opt-level", "'s'"),
];

/// What cargo's messages told us.
#[derive(Default)]
struct Outcome {
    module: Option<PathBuf>,
    opt_level: Option<String>,
    packages: Vec<Dependency>,
    /// The compiler's errors, as it rendered them.
    errors: String,
    /// The packages from a registry that they are in.
    broken: Vec<remedy::Broken>,
    lacks_standard_library: bool,
}

pub fn build(game: &Crate) -> Result<Compiled> {
    let _turn = files::wait_for_turn(&game.target_folder.join(game.profile.folder()));
    if !builds_its_own_std(game) {
        toolchain::provide_target(&game.working_folder, game.offline)?;
    }
    remedy::refuse_old_lock(game)?;
    let mut child = command(game)?.stdout(Stdio::piped()).spawn().map_err(cargo_did_not_start)?;
    let mut outcome = Outcome::default();
    for message in child.stdout.take().into_iter().flat_map(|output| Message::parse_stream(BufReader::new(output))) {
        outcome.note(message.doing("follow cargo's build of", &game.manifest)?, game);
    }
    if !child.wait().doing("follow cargo's build of", &game.manifest)?.success() {
        return Err(outcome.into_error(game));
    }
    let path = outcome.module.ok_or_else(|| {
        Error::input(format!("cargo made no wasm module for {}", game.name))
            .help("a library, or an example that is one, needs `crate-type = [\"cdylib\"]`")
    })?;
    // Cargo reports packages as they finish, in no fixed order.
    outcome.packages.sort_by(|a, b| (&a.name, &a.version, b.is_linked).cmp(&(&b.name, &b.version, a.is_linked)));
    outcome.packages.dedup_by(|a, b| a.folder == b.folder);
    let build_script_runs = build_scripts::runs(game, &outcome.packages);
    Ok(Compiled {
        packages: outcome.packages,
        opt_level: outcome.opt_level,
        build_script_runs,
        ..compiled::read(&path)?
    })
}

fn builds_its_own_std(game: &Crate) -> bool {
    std::env::var_os("CARGO_UNSTABLE_BUILD_STD").is_some()
        || !CargoConfig::read(&game.working_folder).list(&["unstable", "build-std"]).is_empty()
}

fn command(game: &Crate) -> Result<Command> {
    let mut command = game.cargo("rustc");
    let profile = game.profile.name();
    command.args(["--message-format=json-diagnostic-rendered-ansi", "--target", TARGET, "--profile", profile]);
    command.args(definition(&game.profile));
    // `size` needs the names of functions, and wasm-bindgen the list of the module's features. Both are stripped later.
    command.arg(format!("--config=profile.{profile}.strip=false"));
    match game.kind {
        // Cargo leaves out link-time optimisation when it also makes an rlib.
        TargetKind::Lib => command.args(["--lib", "--crate-type", "cdylib"]),
        TargetKind::Bin => command.args(["--bin", &game.name]),
        TargetKind::Example => command.args(["--example", &game.name]),
    };
    command.args(game.features.flags()).args(game.locked.then_some("--locked"));
    command.env("CARGO_ENCODED_RUSTFLAGS", rustflags::encoded(game)?);
    Ok(command)
}

/// The flags that define a profile of ours.
fn definition(profile: &Profile) -> Vec<String> {
    let set = |(key, value): &(&str, &str)| format!("--config=profile.{}.{key}={value}", profile.name());
    match profile {
        Profile::Ours { users_keys, opt_level } => {
            let values = [&PROFILE_VALUES[..], &[("opt-level", opt_level.as_str())]].concat();
            values.iter().filter(|(key, _)| !users_keys.iter().any(|theirs| theirs == key)).map(set).collect()
        }
        Profile::Serve => SERVE_VALUES.iter().map(set).collect(),
        Profile::Debug(base) => {
            let values = [("inherits", &*format!("'{}'", base.name())), ("debug-assertions", "true")];
            definition(base).into_iter().chain(values.iter().map(set)).collect()
        }
        Profile::Named(_) => Vec::new(),
    }
}

fn output_folder(game: &Crate) -> PathBuf {
    let folder = game.target_folder.join(TARGET).join(game.profile.folder());
    if game.kind == TargetKind::Example { folder.join("examples") } else { folder }
}

/// The local files that the last good build read, `include_bytes!` and all, from the list that cargo writes for make.
pub fn files_read(game: &Crate) -> Vec<PathBuf> {
    let folder = output_folder(game);
    let lists = [game.name.clone(), game.name.replace('-', "_")].map(|name| folder.join(name + ".d"));
    let list = lists.iter().find_map(|list| fs::read_to_string(list).ok()).unwrap_or_default();
    let files = list.split_once(": ").map_or("", |(_, files)| files).trim().replace("\\ ", "\0");
    let files = files.split(' ').map(|file| PathBuf::from(file.replace('\0', " ")));
    files.filter(|file| !file.starts_with(&game.target_folder)).collect()
}

impl Outcome {
    fn note(&mut self, message: Message, game: &Crate) {
        match message {
            Message::CompilerArtifact(artifact) => {
                // The game is the last thing that cargo builds.
                if artifact.manifest_path == game.manifest
                    && let Some(module) = artifact.filenames.iter().find(|file| file.extension() == Some("wasm"))
                {
                    self.module = Some(module.into());
                    self.opt_level = Some(artifact.profile.opt_level.clone());
                }
                self.packages.extend(dependency(&artifact));
            }
            Message::CompilerMessage(message) => {
                let (package, diagnostic) = (message.package_id, message.message);
                let rendered = diagnostic.rendered.unwrap_or_default();
                ui::relay(&rendered);
                if matches!(diagnostic.level, DiagnosticLevel::Error | DiagnosticLevel::Ice) {
                    self.errors += &anstream::adapter::strip_str(&rendered).to_string();
                    if package.repr.starts_with("registry+") || package.repr.starts_with("sparse+") {
                        let (name, version) = name_and_version(&package).unwrap_or_default();
                        self.broken.push(remedy::Broken { name, version, error: diagnostic.message });
                    }
                    let mut notes = diagnostic.children.iter();
                    self.lacks_standard_library |=
                        notes.any(|note| note.message.contains("target may not be installed"));
                }
            }
            Message::TextLine(line) => ui::relay(format_args!("{line}\n")),
            _ => {}
        }
    }

    fn into_error(self, game: &Crate) -> Error {
        if self.lacks_standard_library {
            return toolchain::missing_target();
        }
        let error = Error::build(format!("could not compile {}", game.name));
        if !self.errors.is_empty() {
            let help = remedy::find(game, &self.broken).or_else(|| remedy::for_errors(game, &self.errors));
            return Error { shown_already: self.errors, help, ..error };
        }
        let remedy = match (game.locked, game.offline) {
            (true, _) => "if Cargo.lock is missing or out of date, run `cargo update --workspace`",
            (_, true) => "if a crate is missing, run `cargo fetch` once with a network",
            _ => "if a crate is missing, check its name and version, then run `cargo fetch`",
        };
        error.help(format!("cargo's reason is above; {remedy}"))
    }
}

fn dependency(artifact: &Artifact) -> Option<Dependency> {
    let (name, version) = name_and_version(&artifact.package_id)?;
    let is_local = artifact.package_id.repr.starts_with("path+");
    let is_linked = artifact.filenames.iter().any(|file| file.iter().any(|part| part == TARGET));
    Some(Dependency { name, version, folder: artifact.manifest_path.parent()?.into(), is_local, is_linked })
}

/// A package's id ends in `#name@version`, or in `#version` when the name is that of its folder.
fn name_and_version(package: &PackageId) -> Option<(String, String)> {
    let (source, tail) = package.repr.rsplit_once('#')?;
    let (name, version) =
        tail.split_once('@').or_else(|| Some((source.split('?').next()?.rsplit('/').next()?, tail)))?;
    Some((name.to_owned(), version.to_owned()))
}

//! getrandom, which does not compile for the web until it is told where randomness comes from.

use std::process::Stdio;

use super::source::Crate;
use crate::support::cargo::TARGET;

pub const BACKEND_FLAG: [&str; 2] = ["--cfg", "getrandom_backend=\"wasm_js\""];

/// Before these and after them, a cargo feature is enough.
const NEED_THE_FLAG: [&str; 4] = ["0.3.0", "0.3.1", "0.3.2", "0.3.3"];

/// Whether such a version goes into the module. One that only a build script uses is no reason to change the flags,
/// which would compile everything again.
pub fn needs_backend_flag(game: &Crate) -> bool {
    let is_ruled_out = std::fs::read_to_string(game.root.join("Cargo.lock")).is_ok_and(|lock| {
        let lock = lock.replace('\r', "");
        !NEED_THE_FLAG.iter().any(|version| lock.contains(&format!("name = \"getrandom\"\nversion = \"{version}\"")))
    });
    if is_ruled_out || game.built_in {
        return false;
    }
    let mut tree = game.cargo("tree");
    tree.args(["--target", TARGET, "--edges=normal,no-proc-macro", "--prefix=none", "--color=never"]);
    tree.args(game.features.flags()).args(game.locked.then_some("--locked")).stderr(Stdio::null());
    // If this fails, so will the build, which gives the reason.
    let listed = tree.output().map(|output| output.stdout).unwrap_or_default();
    let listed = String::from_utf8_lossy(&listed);
    let mut versions = listed.lines().filter_map(|line| line.strip_prefix("getrandom v")?.split(' ').next());
    versions.any(|version| NEED_THE_FLAG.contains(&version))
}

/// The lines that turn its web feature on. The name is of its own, as a project may hold two versions.
pub fn dependency_lines(version: &str) -> String {
    let series = version.rsplit_once('.').map_or(version, |(series, _)| series);
    let feature = match series {
        "0.1" => "wasm-bindgen",
        "0.2" => "js",
        _ => "wasm_js",
    };
    format!(
        "    [target.'cfg(target_arch = \"wasm32\")'.dependencies]\n    \
         getrandom_{} = {{ package = \"getrandom\", version = \"{series}\", features = [\"{feature}\"] }}",
        series.replace('.', "")
    )
}

//! The `stickfight-build` command.

fn main() -> std::process::ExitCode {
    stickfight_build::run()
}

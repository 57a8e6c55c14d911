//! A child process that ends, with all that it has started, when it is dropped or this process dies.

use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};

pub struct Group {
    pub leader: Child,
    warden: Option<Child>,
}

impl Group {
    /// `folder` is removed after it.
    pub fn start(command: &mut Command, folder: Option<&Path>) -> io::Result<Self> {
        let leader = in_own_group(command).spawn()?;
        Ok(Self { warden: warden(&leader, folder), leader })
    }

    pub fn end(&mut self) {
        // Waiting closes the warden's input, which is its signal.
        let _ = self.warden.as_mut().map(Child::wait);
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.end();
    }
}

/// A shell that waits for its input to close, then ends the group and removes its folder. The input closes however this
/// process ends, so even a kill leaves nothing behind.
fn warden(leader: &Child, folder: Option<&Path>) -> Option<Child> {
    let script = r#"read -r _; kill -s KILL -- "-$1"; shift; rm -rf "$@" || { sleep 1; rm -rf "$@"; }"#;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script, "warden", &leader.id().to_string()]).args(folder).env("PATH", "/usr/bin:/bin");
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    cfg!(unix).then(|| in_own_group(&mut command).spawn().ok()).flatten()
}

fn in_own_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}

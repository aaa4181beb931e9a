//! What this machine lets us do, found by trying.

use std::os::fd::AsFd;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::Serialize;

use super::processes;
use super::sandbox::{Policy, Role};
use super::sys::{self, Launch, Spawned};

/// How a program is seen to be waiting for input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Turns {
    /// The kernel holds its reads for us.
    Held,
    /// We ask the kernel which call it is blocked in.
    Watched,
    /// We cannot tell. Each line is typed once the last has been read and the program has paused.
    Plain,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Host {
    /// Zero for none.
    pub landlock: u32,
    pub seccomp: bool,
    pub listener: bool,
    pub turns: Turns,
}

impl Host {
    pub fn probe() -> Self {
        let listener = accepts_filter(true) && may_inspect_children();
        let turns = match listener {
            true => Turns::Held,
            false if sees_blocked_calls() => Turns::Watched,
            false => Turns::Plain,
        };
        Self {
            landlock: sys::landlock_version(),
            seccomp: listener || accepts_filter(false),
            listener,
            turns,
        }
    }

    /// The promises of the sandbox that cannot be kept here, each with what it needs.
    pub fn gaps(&self) -> Vec<&'static str> {
        let mut gaps = Vec::new();
        if self.landlock == 0 {
            gaps.push("files are not protected (needs Landlock, in Linux 5.13 or later)");
        }
        if !self.seccomp {
            gaps.push("the network, file modes and stray processes are not contained (needs seccomp)");
        }
        if !self.listener && self.landlock < 6 {
            gaps.push("other processes can be signalled (needs a seccomp listener, or Linux 6.12)");
        }
        gaps
    }
}

/// Goes through all of starting a program, with one that cannot exist.
fn accepts_filter(listener: bool) -> bool {
    let stdin = std::io::stdin();
    let filter = Policy { confined: true, listener, landlock: 0 }.compile(Role::Tool);
    let launch = Launch {
        program: c"/dev/null/nothing",
        args: &[],
        environment: &[],
        folder: c"/",
        stdio: [stdin.as_fd(); 3],
        terminal: false,
        limits: &[],
        drop_capabilities: true,
        ruleset: None,
        filter: &filter,
        listen: listener,
    };
    matches!(sys::spawn(&launch), Ok(Spawned::NotExecutable(_)))
}

/// Yama can forbid a parent to read its child's memory. Answering held calls also needs Linux 5.9.
fn may_inspect_children() -> bool {
    let scope = std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
    let forbidden = scope.trim() == "3" || (scope.trim() == "2" && !rustix::process::geteuid().is_root());
    let release = rustix::system::uname().release().to_string_lossy().into_owned();
    let version: Vec<u32> = release.split(['.', '-']).take(2).map_while(|part| part.parse().ok()).collect();
    let own = [0u8];
    !forbidden
        && version >= vec![5, 9]
        && sys::read_memory(std::process::id() as i32, own.as_ptr() as u64, 1).is_some()
}

fn sees_blocked_calls() -> bool {
    let Ok(mut reader) = Command::new("/bin/cat").stdin(Stdio::piped()).stdout(Stdio::null()).spawn() else {
        return false;
    };
    let id = reader.id() as i32;
    while processes::is_runnable(id) {
        std::thread::sleep(Duration::from_millis(1));
    }
    let seen = std::fs::read(format!("/proc/{id}/syscall")).is_ok();
    reader.wait().is_ok() && seen
}

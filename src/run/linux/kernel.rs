//! What the kernel lets us do, found by trying.

use std::io;
use std::os::fd::AsFd;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::thread::CapabilitySet;

use super::processes;
use super::sandbox::{Policy, Role};
use super::sys::{self, Interception, LANDLOCK_GUARDS_SOCKETS, Launch, Spawned};
use crate::run::Turns;

#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    /// Its version, or zero for none.
    pub landlock: u32,
    pub seccomp: bool,
    pub interception: Option<Interception>,
    pub turns: Turns,
}

impl Kernel {
    /// Fails if the host is too short of processes or memory for us to find out.
    pub fn probe() -> io::Result<Self> {
        let mut interception = None;
        // A listener can hand over a descriptor from 5.9. Before 4.8, a tracer could get a call past the filter.
        for (way, since) in [(Interception::Notifier, [5, 9]), (Interception::Tracer, [4, 8])] {
            if version() >= since && may_inspect_children() && accepts_filter(Some(way))? {
                interception = Some(way);
                break;
            }
        }
        Ok(Self {
            landlock: sys::landlock_version(),
            seccomp: interception.is_some() || accepts_filter(None)?,
            interception,
            turns: match interception {
                Some(_) => Turns::Held,
                None if sees_blocked_calls() => Turns::Watched,
                None => Turns::Plain,
            },
        })
    }

    /// As [`Host::gaps`](crate::run::Host::gaps).
    pub fn gaps(&self, separate_user: bool) -> Vec<String> {
        let mut gaps = Vec::new();
        if self.landlock == 0 && !separate_user {
            gaps.push("files are not protected (needs Landlock, in Linux 5.13 or later, or root and `--sandbox user`)");
        }
        if !self.seccomp {
            gaps.push("the network, file modes and stray processes are not contained (needs seccomp)");
        }
        if self.interception.is_none() && self.landlock < 6 && !separate_user {
            gaps.push("other processes can be signalled (needs a seccomp listener, ptrace, or Linux 6.12)");
        }
        gaps.into_iter().map(String::from).collect()
    }

    /// As [`Host::features`](crate::run::Host::features).
    pub fn features(&self) -> Vec<String> {
        let landlock = if self.landlock == 0 { "none".into() } else { format!("version {}", self.landlock) };
        let (seccomp, consequence) = match self.interception {
            Some(Interception::Notifier) => ("filters and a listener", None),
            Some(Interception::Tracer) => (
                "filters, and ptrace in place of a listener",
                Some("Runs are slower, and cannot use Internet sockets, POSIX queues or the leak checker."),
            ),
            None => (
                if self.seccomp { "filters, but neither a listener nor ptrace" } else { "none" },
                Some(
                    "Runs are slower, sleeps are real, job control does nothing and `tick` cannot be pressed.",
                ),
            ),
        };
        let datagrams = (self.landlock < LANDLOCK_GUARDS_SOCKETS)
            .then_some("Runs cannot use Unix datagram sockets, which need Landlock 9.");
        let more = consequence.into_iter().chain(datagrams).map(String::from);
        [format!("Landlock: {landlock}. Seccomp: {seccomp}.")].into_iter().chain(more).collect()
    }
}

/// Whether gradeline is a root that can start a program as another user, and clear up after it.
pub fn can_switch_user() -> bool {
    let needed = CapabilitySet::SETUID
        | CapabilitySet::SETGID
        | CapabilitySet::CHOWN
        | CapabilitySet::DAC_OVERRIDE
        | CapabilitySet::FOWNER
        | CapabilitySet::KILL;
    rustix::process::geteuid().is_root()
        && rustix::thread::capabilities(None).is_ok_and(|own| own.effective.contains(needed))
}

fn version() -> [u32; 2] {
    let release = rustix::system::uname().release().to_string_lossy().into_owned();
    let mut parts = release.split(['.', '-']).map(|part| part.parse().unwrap_or(0));
    [(); 2].map(|()| parts.next().unwrap_or(0))
}

/// Goes through all of starting a program, with one that cannot exist.
fn accepts_filter(interception: Option<Interception>) -> io::Result<bool> {
    let stdin = std::io::stdin();
    let policy =
        Policy { confined: true, interception, landlock: 0, separate_user: false, holds_mappings: false };
    let launch = Launch {
        program: c"/dev/null/nothing",
        args: &[],
        environment: &[],
        folder: c"/",
        stdio: [stdin.as_fd(); 3],
        terminal: false,
        limits: &[],
        user: None,
        drop_capabilities: true,
        ruleset: None,
        filter: &policy.compile(Role::Tool),
        interception,
        before_tracing: &|_| {},
    };
    match sys::spawn(&launch) {
        Err(error) if matches!(error.raw_os_error(), Some(libc::EAGAIN | libc::ENOMEM)) => Err(error),
        outcome => Ok(matches!(outcome, Ok(Spawned::NotExecutable(_)))),
    }
}

/// Yama can forbid a parent to read its child's memory, which answering a held call needs.
fn may_inspect_children() -> bool {
    let scope = std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
    let forbidden = scope.trim() == "3" || (scope.trim() == "2" && !rustix::process::geteuid().is_root());
    let own = [0u8];
    !forbidden && sys::read_memory(std::process::id() as i32, own.as_ptr() as u64, 1).is_some()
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

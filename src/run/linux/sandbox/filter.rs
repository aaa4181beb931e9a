//! Which system calls a run may make, and which it must ask us about.

use std::collections::BTreeMap;

use libc::{EACCES, ENOSYS, ENOTTY, EOPNOTSUPP, EPERM};

use super::bpf::Rule::{self, Allow, Errno, Notify};
use super::calls::{self, old};
use crate::run::linux::clock;

const TERMINAL_REQUESTS: u32 = 0x5400;
const F_SETOWN_EX: u32 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Tool,
    /// Its reads need no watching.
    Program,
    TypedLines,
    TypedKeys,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Tool, Self::Program, Self::TypedLines, Self::TypedKeys];
}

#[derive(Clone, Copy, Debug)]
pub struct Policy {
    pub confined: bool,
    pub listener: bool,
    pub landlock: u32,
}

impl Policy {
    /// Empty if no filter is needed.
    pub fn compile(self, role: Role) -> Vec<libc::sock_filter> {
        let (rules, default) = self.rules(role);
        if rules.is_empty() { Vec::new() } else { super::bpf::compile(&rules, &default) }
    }

    /// The rules by call number, and the rule for any other call.
    pub(super) fn rules(self, role: Role) -> (BTreeMap<i64, Rule>, Rule) {
        let (mut table, default) =
            if self.confined { (self.confinement(role), Errno(ENOSYS)) } else { (Table::default(), Allow) };
        if self.listener {
            for (call, rule) in supervision(role).0 {
                table.0.insert(call, table.0.get(&call).unwrap_or(&default).and(&rule));
            }
        }
        (table.0, default)
    }

    fn confinement(self, role: Role) -> Table {
        let mut table = Table::default();
        table.set(calls::HARMLESS, Allow);
        table.set(old::HARMLESS, Allow);
        let ask_or = |fallback| if self.listener { Notify } else { fallback };

        // Staying in one process group is what lets one signal end the whole run.
        table.set(&[libc::SYS_setsid, libc::SYS_setpgid], Errno(0));
        let escapes = libc::CLONE_PARENT | libc::CLONE_NEWUSER;
        table.set(&[libc::SYS_clone], Rule::when_masked(0, escapes as u32, &[0], Allow, Errno(EPERM)));
        table.set(&[libc::SYS_unshare], Rule::when(0, &[libc::CLONE_FILES as u32], Allow, Errno(EPERM)));

        // Otherwise it could hide its descriptors and memory from us.
        table.set(&[libc::SYS_prctl], Rule::when(0, &[libc::PR_SET_DUMPABLE as u32], Errno(0), Allow));

        // Other processes
        table.set(calls::SIGNALS, ask_or(Allow));
        let own = Rule::when(0, &[0], Allow, Errno(EPERM));
        table.set(&[libc::SYS_prlimit64, libc::SYS_sched_setaffinity], own);
        table.set(
            &[libc::SYS_setpriority, libc::SYS_sched_setscheduler, libc::SYS_sched_setparam],
            Errno(EPERM),
        );
        let signalling = [libc::F_SETOWN as u32, F_SETOWN_EX, libc::F_SETLEASE as u32];
        table.set(&[libc::SYS_fcntl], Rule::when(1, &signalling, Errno(EPERM), Allow));
        if self.landlock == 0 {
            table.set(&[libc::SYS_ptrace], Errno(EPERM));
        }

        // The network. One of a pair of datagram sockets could still send to any named socket.
        table.set(&[libc::SYS_socket], Errno(EACCES));
        let connected = [libc::SOCK_STREAM as u32, libc::SOCK_SEQPACKET as u32];
        table.set(&[libc::SYS_socketpair], Rule::when_masked(1, 0xf, &connected, Allow, Errno(EACCES)));

        // What Landlock does not guard of a file
        table.set(
            &[old::CHMOD, libc::SYS_fchmod, libc::SYS_fchmodat, libc::SYS_utimensat],
            ask_or(Errno(EPERM)),
        );
        table.set(&[old::CHOWN, old::LCHOWN, libc::SYS_fchown, libc::SYS_fchownat], Errno(0));
        table.set(calls::ATTRIBUTES, Errno(EOPNOTSUPP));
        table.set(&[libc::SYS_fallocate], Errno(EOPNOTSUPP));
        table.set(&[libc::SYS_truncate], if self.landlock >= 3 { Allow } else { Errno(EACCES) });
        let brokered = if role == Role::Tool { Allow } else { ask_or(Allow) };
        for (call, flags) in [(old::OPEN, 1), (libc::SYS_openat, 2)] {
            // Before version 3, Landlock takes O_RDONLY | O_TRUNC for a read.
            let (mask, truncating) = ((libc::O_ACCMODE | libc::O_TRUNC) as u32, libc::O_TRUNC as u32);
            let unwritable = [truncating, truncating | libc::O_ACCMODE as u32];
            table.set(&[call], Rule::when_masked(flags, mask, &unwritable, Errno(EACCES), brokered.clone()));
        }
        table.set(&[old::UNLINK, libc::SYS_unlinkat, old::LINK, libc::SYS_linkat], brokered);

        let unsafe_requests =
            [libc::TIOCSTI, libc::TIOCLINUX, libc::TIOCSETD, libc::TIOCCONS].map(|request| request as u32);
        let terminal = Rule::when(1, &unsafe_requests, Errno(EPERM), Allow);
        table.set(
            &[libc::SYS_ioctl],
            Rule::when_masked(1, 0xff00, &[TERMINAL_REQUESTS], terminal, Errno(ENOTTY)),
        );
        table
    }
}

/// The calls that turns, skipped sleeps and limits depend on.
fn supervision(role: Role) -> Table {
    let mut table = Table::default();
    table.set(&[libc::SYS_clone, old::FORK, old::VFORK], Notify);
    // Its flags are in memory, out of the filter's sight. The C library falls back on `clone`.
    table.set(&[libc::SYS_clone3], Errno(ENOSYS));
    table.set(&[libc::SYS_rt_sigaction], Rule::when(0, &[libc::SIGCHLD as u32], notify_if_set(1), Allow));
    if role == Role::Tool {
        return table;
    }
    table.set(&[libc::SYS_exit_group], Notify);
    table.set(&[libc::SYS_getpgid], Rule::when(0, &[clock::ANNOUNCEMENT as u32], Notify, Allow));
    table.set(&[libc::SYS_nanosleep, libc::SYS_clock_nanosleep, old::SELECT, libc::SYS_pselect6], Notify);
    table.set(&[old::ALARM, libc::SYS_setitimer, libc::SYS_timer_create], Notify);
    if role == Role::Program {
        return table;
    }
    table.set(&[old::POLL, libc::SYS_ppoll, old::EPOLL_WAIT, libc::SYS_epoll_pwait], Notify);
    table.set(&[libc::SYS_ioctl], Rule::when(1, &[libc::FIONREAD as u32], Notify, Allow));
    // A read that times out cannot be noticed after the event, so for keys any descriptor is watched.
    let reads = if role == Role::TypedKeys { Notify } else { Rule::when(0, &[0], Notify, Allow) };
    table.set(&[libc::SYS_read, libc::SYS_readv], reads);
    table
}

fn notify_if_set(arg: u32) -> Rule {
    Rule::when(arg, &[0], Allow, Notify)
}

#[derive(Default)]
struct Table(BTreeMap<i64, Rule>);

impl Table {
    fn set(&mut self, calls: &[i64], rule: Rule) {
        self.0.extend(calls.iter().filter(|&&call| call >= 0).map(|&call| (call, rule.clone())));
    }
}

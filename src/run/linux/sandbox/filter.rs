//! Which system calls a run may make, and which are held for the supervisor to answer.

use std::collections::BTreeMap;

use libc::{EACCES, ENOSYS, ENOTTY, EOPNOTSUPP, EPERM};

use super::bpf::Rule::{self, Allow, Errno, Hold};
use super::calls::{self, old};
use crate::run::linux::shim;
use crate::run::linux::sys::{Interception, LANDLOCK_GUARDS_SOCKETS};

const TERMINAL_REQUESTS: u32 = 0x5400;
const F_SETOWN_EX: u32 = 15;
/// The options of IPv4 and IPv6 sockets from 64 up are mostly the firewall's.
const ORDINARY_IP_OPTIONS: u32 = 63;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A compiler or the like. Its sleeps are real, and it has no shim.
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
    /// None on a host where no call can be held.
    pub interception: Option<Interception>,
    /// Its version, or zero for none.
    pub landlock: u32,
    pub separate_user: bool,
    /// The host limits address space, so we must see which mappings do not fit.
    pub holds_mappings: bool,
}

impl Policy {
    pub fn hands_over_descriptors(self) -> bool {
        self.interception == Some(Interception::Notifier)
    }

    /// Empty if no filter is needed.
    pub fn compile(self, role: Role) -> Vec<libc::sock_filter> {
        let (rules, default) = self.rules(role);
        let hold = if self.hands_over_descriptors() {
            libc::SECCOMP_RET_USER_NOTIF
        } else {
            libc::SECCOMP_RET_TRACE
        };
        if rules.is_empty() { Vec::new() } else { super::bpf::compile(&rules, &default, hold) }
    }

    /// The rules by call number, and the rule for any other call.
    pub(super) fn rules(self, role: Role) -> (BTreeMap<i64, Rule>, Rule) {
        let mut table = Table::default();
        let default = if self.confined { Errno(ENOSYS) } else { Allow };
        if self.confined {
            table.set(calls::HARMLESS, Allow);
            table.set(old::HARMLESS, Allow);
            self.confine_processes(&mut table);
            self.confine_communication(&mut table);
            self.confine_files(&mut table, role);
        }
        if self.interception.is_some() {
            for (call, rule) in self.supervision(role).0 {
                table.0.insert(call, table.0.get(&call).unwrap_or(&default).and(&rule));
            }
        }
        (table.0, default)
    }

    fn hold_or(self, fallback: Rule) -> Rule {
        if self.interception.is_some() { Hold } else { fallback }
    }

    fn confine_processes(self, table: &mut Table) {
        // We must know every process group of the run to end it. If we cannot be told, there is only one.
        table.set(&[libc::SYS_setsid, libc::SYS_setpgid], self.hold_or(Errno(0)));
        let untraced = if self.interception == Some(Interception::Tracer) { libc::CLONE_UNTRACED } else { 0 };
        let escapes = libc::CLONE_PARENT | libc::CLONE_NEWUSER | untraced;
        table.set(&[libc::SYS_clone], Rule::when_masked(0, escapes as u32, &[0], Allow, Errno(EPERM)));
        table.set(&[libc::SYS_unshare], Rule::when(0, &[libc::CLONE_FILES as u32], Allow, Errno(EPERM)));

        // Otherwise it could hide its descriptors and memory from us.
        table.set(&[libc::SYS_prctl], Rule::when(0, &[libc::PR_SET_DUMPABLE as u32], Errno(0), Allow));

        table.set(calls::SIGNALS, self.hold_or(Allow));
        let on_itself = Rule::when(0, &[0], Allow, self.hold_or(Errno(EPERM)));
        table.set(&[libc::SYS_prlimit64, libc::SYS_sched_setaffinity], on_itself);
        let own_priority = Rule::when(1, &[0], Allow, Errno(EPERM));
        table.set(
            &[libc::SYS_setpriority],
            Rule::when(0, &[libc::PRIO_PROCESS as _], own_priority, Errno(EPERM)),
        );
        table.set(&[libc::SYS_sched_setscheduler, libc::SYS_sched_setparam], Errno(EPERM));
        let signalling = [libc::F_SETOWN as u32, F_SETOWN_EX, libc::F_SETLEASE as u32];
        table.set(&[libc::SYS_fcntl], Rule::when(1, &signalling, Errno(EPERM), Allow));
        if self.landlock == 0 || self.interception == Some(Interception::Tracer) {
            table.set(&[libc::SYS_ptrace], self.hold_or(Errno(EPERM)));
        }
    }

    fn confine_communication(self, table: &mut Table) {
        // A datagram socket can send to any path without connecting, which only a recent Landlock checks.
        let mut kinds = vec![libc::SOCK_STREAM as u32, libc::SOCK_SEQPACKET as u32];
        kinds.extend((self.landlock >= LANDLOCK_GUARDS_SOCKETS).then_some(libc::SOCK_DGRAM as u32));
        let otherwise = self.hold_or(Errno(EACCES));
        let safe_kinds = Rule::when_masked(1, 0xf, &kinds, Allow, otherwise.clone());
        let unix = Rule::when(0, &[libc::AF_UNIX as u32], safe_kinds, otherwise.clone());
        table.set(&[libc::SYS_socket, libc::SYS_socketpair], unix);
        table.set(&[libc::SYS_bind, libc::SYS_connect], otherwise);
        // The run's user owns its private network, and so could set up a firewall there.
        let ordinary = Rule::when_masked(2, !ORDINARY_IP_OPTIONS, &[0], Allow, Errno(libc::ENOPROTOOPT));
        let ip_levels = [libc::IPPROTO_IP as u32, libc::IPPROTO_IPV6 as u32];
        table.set(&[libc::SYS_setsockopt, libc::SYS_getsockopt], Rule::when(1, &ip_levels, ordinary, Allow));

        let watching = [libc::SYS_inotify_init1, old::INOTIFY_INIT];
        table.set(&[calls::SYSTEM_V, calls::QUEUES, &watching].concat(), self.hold_or(Errno(ENOSYS)));

        let unsafe_requests =
            [libc::TIOCSTI, libc::TIOCLINUX, libc::TIOCSETD, libc::TIOCCONS].map(|request| request as u32);
        let terminal = Rule::when(1, &unsafe_requests, Errno(EPERM), Allow);
        table.set(
            &[libc::SYS_ioctl],
            Rule::when_masked(1, 0xff00, &[TERMINAL_REQUESTS], terminal, Errno(ENOTTY)),
        );
    }

    /// What Landlock does not guard of a file, and what the broker does in its place.
    fn confine_files(self, table: &mut Table, role: Role) {
        let unguarded = self.hold_or(if self.separate_user { Allow } else { Errno(EPERM) });
        table
            .set(&[old::CHMOD, libc::SYS_fchmod, libc::SYS_fchmodat, libc::SYS_utimensat], unguarded.clone());
        table.set(&[libc::SYS_truncate], if self.landlock >= 3 { Allow } else { unguarded });
        table.set(&[old::CHOWN, old::LCHOWN, libc::SYS_fchown, libc::SYS_fchownat], Errno(0));
        table.set(calls::ATTRIBUTES, Errno(EOPNOTSUPP));
        table.set(&[libc::SYS_fallocate], Errno(EOPNOTSUPP));

        // A compiler opens hundreds of files, and keeps its temporary ones in TMPDIR.
        let may_be_in_tmp = if role != Role::Tool && self.hands_over_descriptors() { Hold } else { Allow };
        for (call, flags) in [(old::OPEN, 1), (libc::SYS_openat, 2)] {
            // Before version 3, Landlock takes O_RDONLY | O_TRUNC for a read.
            let (mask, truncating) = ((libc::O_ACCMODE | libc::O_TRUNC) as u32, libc::O_TRUNC as u32);
            let unwritable = [truncating, truncating | libc::O_ACCMODE as u32];
            table.set(
                &[call],
                Rule::when_masked(flags, mask, &unwritable, Errno(EACCES), may_be_in_tmp.clone()),
            );
        }
        let moves = if self.landlock == 1 { self.hold_or(Allow) } else { may_be_in_tmp.clone() };
        table.set(&[old::LINK, libc::SYS_linkat, old::RENAME, old::RENAMEAT, libc::SYS_renameat2], moves);
        table.set(
            &[old::UNLINK, old::RMDIR, libc::SYS_unlinkat, old::MKDIR, libc::SYS_mkdirat],
            may_be_in_tmp,
        );
    }

    /// The calls that turns, skipped sleeps and limits depend on, with the sandbox on or off.
    fn supervision(self, role: Role) -> Table {
        let mut table = Table::default();
        table.set(&[libc::SYS_clone, old::FORK, old::VFORK, libc::SYS_setsid, libc::SYS_setpgid], Hold);
        table.set(calls::SIGNALS, Hold);
        // Its flags are in memory, out of the filter's sight. The C library falls back on `clone`.
        table.set(&[libc::SYS_clone3], Errno(ENOSYS));
        if self.holds_mappings {
            table.set(&[libc::SYS_mmap], Hold);
        }
        if role == Role::Tool {
            if self.hands_over_descriptors() {
                let sets_handler = Rule::when(1, &[0], Allow, Hold);
                table.set(
                    &[libc::SYS_rt_sigaction],
                    Rule::when(0, &[libc::SIGCHLD as u32], sets_handler, Allow),
                );
            }
            return table;
        }
        table.set(&[libc::SYS_exit_group], Hold);
        table.set(&[libc::SYS_prlimit64], Rule::when(1, &[libc::RLIMIT_STACK as _], Hold, Allow));
        table.set(&[libc::SYS_getpgid], Rule::when(0, &[shim::REQUEST_ID as u32], Hold, Allow));
        table.set(&[libc::SYS_nanosleep, libc::SYS_clock_nanosleep, old::SELECT, libc::SYS_pselect6], Hold);
        table
            .set(&[old::ALARM, libc::SYS_setitimer, libc::SYS_timer_create, libc::SYS_timerfd_settime], Hold);
        // Once it has written a file, a skipped sleep must move the file's time too.
        table.set(&[old::CREAT], Hold);
        for (call, flags) in [(old::OPEN, 1), (libc::SYS_openat, 2)] {
            table.set(
                &[call],
                Rule::when_masked(flags, libc::O_ACCMODE as u32, &[libc::O_RDONLY as u32], Allow, Hold),
            );
        }
        if role == Role::Program {
            table.set(&[old::POLL, libc::SYS_ppoll], Rule::when(1, &[0], Hold, Allow));
            return table;
        }
        table.set(&[old::POLL, libc::SYS_ppoll, old::EPOLL_WAIT], Hold);
        table.set(&[libc::SYS_epoll_pwait], Rule::when(5, &[shim::REQUEST_ID as u32], Allow, Hold));
        table.set(&[libc::SYS_ioctl], Rule::when(1, &[libc::FIONREAD as u32], Hold, Allow));
        // A read that times out cannot be noticed after the event, so for keys any descriptor is watched.
        let reads = if role == Role::TypedKeys { Hold } else { Rule::when(0, &[0], Hold, Allow) };
        table.set(&[libc::SYS_read, libc::SYS_readv], reads);
        table
    }
}

#[derive(Default)]
struct Table(BTreeMap<i64, Rule>);

impl Table {
    fn set(&mut self, calls: &[i64], rule: Rule) {
        self.0.extend(calls.iter().filter(|&&call| call >= 0).map(|&call| (call, rule.clone())));
    }
}

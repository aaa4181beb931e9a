//! Answers the calls that ordinary programs need and that neither Landlock nor a filter can judge.
//!
//! A program can change its memory after we have read it. So a call is let through only on the strength of
//! its integer arguments, or because the kernel will check it anyway. Any other is carried out here, on our
//! own copy of what it said.

use std::io;
use std::path::Path;

use super::calls::{self, old};
use super::files::Files;
use super::filter::Policy;
use super::ipc::Ipc;
use super::sockets::Sockets;
use crate::model::Refusal;
use crate::run::linux::process_tree::ProcessTree;
use crate::run::linux::sys::{HeldCall, Listener, Reply, group_of};

const MOST_REFUSALS: usize = 8;

/// Why a call is not carried out.
pub enum Denial {
    /// As it would fail anywhere.
    Failed(io::Error),
    /// Because of the sandbox, with this error number.
    Refused(Refusal, i32),
}

impl<E: Into<io::Error>> From<E> for Denial {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

pub type Answer<T = Reply> = Result<T, Denial>;

pub struct Broker<'a> {
    files: Files<'a>,
    sockets: Sockets,
    ipc: Ipc,
    /// Each `connect` whose listener has no room yet.
    postponed: Vec<HeldCall>,
    refusals: Vec<Refusal>,
}

impl<'a> Broker<'a> {
    /// `memory` bounds its shared memory. `user` is the run's own, if it has one.
    pub fn new(policy: Policy, files: Files<'a>, memory: u64, user: Option<u32>) -> Self {
        let ipc = Ipc::new(policy, memory, user);
        Self { files, sockets: Sockets::new(policy), ipc, postponed: Vec::new(), refusals: Vec::new() }
    }

    pub fn answer(&mut self, listener: &Listener, call: &HeldCall, tree: &ProcessTree) {
        let reply = match self.judge(call, tree) {
            Ok(reply) => reply,
            Err(Denial::Failed(error)) => match error.raw_os_error() {
                Some(errno) => Reply::Fail(errno),
                None if error.kind() == io::ErrorKind::WouldBlock => return self.postponed.push(*call),
                None => Reply::Fail(libc::EINVAL),
            },
            Err(Denial::Refused(refusal, errno)) => {
                self.note(refusal);
                Reply::Fail(errno)
            }
        };
        listener.reply(call, reply);
    }

    pub fn has_unanswered_call(&self) -> bool {
        !self.postponed.is_empty()
    }

    pub fn retry_postponed(&mut self, listener: &Listener, tree: &ProcessTree) {
        for call in std::mem::take(&mut self.postponed).iter().filter(|call| listener.holds(call)) {
            self.answer(listener, call, tree);
        }
    }

    /// The kernel does not tell us what it denies, but the shim does.
    pub fn note_denied(&mut self, thread: i32, path: &Path) {
        self.files.refusal_of(thread, path).into_iter().for_each(|refusal| self.note(refusal));
    }

    pub fn into_refusals(self) -> Vec<Refusal> {
        self.refusals
    }

    fn note(&mut self, refusal: Refusal) {
        tracing::debug!(?refusal, "refused a call");
        if self.refusals.len() < MOST_REFUSALS && !self.refusals.contains(&refusal) {
            self.refusals.push(refusal);
        }
    }

    fn judge(&mut self, call: &HeldCall, tree: &ProcessTree) -> Answer {
        let target = call.args[0] as i32;
        match call.number {
            libc::SYS_kill if target == 0 || target < 0 && tree.has_group(target.wrapping_neg()) => {
                Ok(Reply::Continue)
            }
            libc::SYS_prlimit64 | libc::SYS_sched_setaffinity if target == 0 => Ok(Reply::Continue),
            libc::SYS_prlimit64 | libc::SYS_sched_setaffinity => only_within(tree, target),
            number if calls::SIGNALS.contains(&number) => only_within(tree, target),
            number if calls::SYSTEM_V.contains(&number) || calls::QUEUES.contains(&number) => {
                self.ipc.answer(call)
            }
            libc::SYS_socket | libc::SYS_socketpair | libc::SYS_bind | libc::SYS_connect => {
                self.sockets.answer(call, &self.files)
            }
            libc::SYS_ptrace => Err(Denial::Refused(Refusal::Tracing, libc::EPERM)),
            libc::SYS_inotify_init1 | old::INOTIFY_INIT => {
                Err(Denial::Refused(Refusal::WatchingFiles, libc::ENOSYS))
            }
            _ => self.files.answer(call, tree),
        }
    }
}

/// `target` is a process, or a group if it is negative.
fn only_within(tree: &ProcessTree, target: i32) -> Answer {
    let exists = match rustix::process::Pid::from_raw(target.saturating_abs()) {
        Some(group) if target < -1 => {
            rustix::process::test_kill_process_group(group) != Err(rustix::io::Errno::SRCH)
        }
        _ => target == -1 || group_of(target).is_some(),
    };
    match tree.contains(target) {
        true => Ok(Reply::Continue),
        false if exists => Err(Denial::Refused(Refusal::OtherProcess, libc::EPERM)),
        false => Ok(Reply::Fail(libc::ESRCH)),
    }
}

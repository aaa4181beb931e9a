//! The keeper: a small process that is to one run what a shell is to a command.
//!
//! It leads the run's session, starts the program, and collects the program and every orphan. Without it the
//! program would lead the session itself, and the kernel would hang up on its children when it ended and
//! would discard their `SIGTSTP`.
//!
//! The keeper shares gradeline's memory and descriptors, so it costs almost nothing to start. It also shares
//! the thread-local storage of the thread that started it. So it may not allocate, lock, panic or set
//! `errno`, and it calls the kernel through rustix, which does none of those.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32};

use rustix::event::EventfdFlags;
use rustix::io::Errno;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::Stack;
use super::process::{Usage, reap};

const RUNNING: i32 = -1;

/// What the keeper tells gradeline.
pub(super) struct Report {
    /// The kernel writes the program's id here as it starts.
    pub program: AtomicI32,
    status: AtomicI32,
    all_ended: AtomicBool,
    changed: OwnedFd,
}

impl Report {
    pub fn new() -> io::Result<Arc<Self>> {
        Ok(Arc::new(Self {
            program: AtomicI32::new(0),
            status: AtomicI32::new(RUNNING),
            all_ended: AtomicBool::new(false),
            changed: rustix::event::eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?,
        }))
    }

    /// The keeper's work once the program has started.
    pub fn collect_processes(&self) {
        let announce = || rustix::io::write(&self.changed, &1u64.to_ne_bytes());
        loop {
            match rustix::process::wait(WaitOptions::empty()) {
                Ok(Some((process, status)))
                    if process.as_raw_pid() == self.program.load(SeqCst) && !status.stopped() =>
                {
                    // If this was the last process, both facts become known together.
                    let look = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
                    let was_last = rustix::process::waitid(WaitId::All, look).is_err();
                    self.all_ended.store(was_last, SeqCst);
                    self.status.store(status.as_raw(), SeqCst);
                    if was_last {
                        break;
                    }
                    let _ = announce();
                }
                Ok(_) | Err(Errno::INTR) => {}
                Err(_) => break,
            }
        }
        self.all_ended.store(true, SeqCst);
        let _ = announce();
    }
}

/// Dropping this ends the keeper, and only then frees the memory that it uses.
pub struct Keeper {
    id: Pid,
    report: Arc<Report>,
    usage: Option<Usage>,
    _stack: Stack,
}

impl Keeper {
    pub(super) fn new(id: Pid, report: Arc<Report>, stack: Stack) -> Self {
        Self { id, report, usage: None, _stack: stack }
    }

    pub fn id(&self) -> i32 {
        self.id.as_raw_pid()
    }

    /// The run's first process, which leads a process group.
    pub fn program(&self) -> i32 {
        self.report.program.load(SeqCst)
    }

    /// How the first process ended, if it has.
    pub fn status(&self) -> Option<ExitStatus> {
        Some(self.report.status.load(SeqCst)).filter(|&status| status != RUNNING).map(ExitStatus::from_raw)
    }

    pub fn all_ended(&self) -> bool {
        self.report.all_ended.load(SeqCst) && self.status().is_some()
    }

    /// Readable when [`Keeper::status`] or [`Keeper::all_ended`] has changed, until [`Keeper::acknowledge`].
    pub fn changes(&self) -> BorrowedFd<'_> {
        self.report.changed.as_fd()
    }

    pub fn acknowledge(&self) {
        let _ = rustix::io::read(&self.report.changed, &mut [0; 8]);
    }

    /// Whether it has gone before its work was done, which only someone outside the run can cause.
    pub fn was_killed(&self) -> bool {
        let look = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(rustix::process::waitid(WaitId::Pid(self.id), look), Ok(None)) && !self.all_ended()
    }

    /// Ends the keeper, and gives what the processes that it collected have used.
    pub fn end(&mut self) -> Usage {
        *self.usage.get_or_insert_with(|| {
            let _ = rustix::process::kill_process(self.id, Signal::KILL);
            reap(self.id)
        })
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.end();
    }
}

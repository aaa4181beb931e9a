//! The kernel holds a program's system call until we answer it.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use super::checked;
use super::tracer::Tracer;

const NOTIF_SET_FLAGS: u32 = 0x4008_2104;
const SYNC_WAKE_UP: usize = 1;

/// How calls are held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interception {
    /// A seccomp listener: the quicker way, and the only one that can hand the program a descriptor.
    Notifier,
    /// `ptrace`.
    Tracer,
}

pub enum Listener {
    Notifier(Notifier),
    Tracer(Tracer),
}

#[derive(Clone, Copy, Debug)]
pub struct HeldCall {
    pub(super) id: u64,
    pub thread: i32,
    pub number: i64,
    pub args: [u64; 6],
}

#[derive(Debug)]
pub enum Reply {
    /// Let the kernel carry the call out.
    Continue,
    Return(i64),
    Fail(i32),
    /// Put a copy of `file` among the caller's descriptors. The call returns its number, or 0 if it
    /// replaces one.
    Open {
        file: OwnedFd,
        close_on_exec: bool,
        replacing: Option<i32>,
    },
}

impl Listener {
    pub(super) fn new(fd: OwnedFd) -> Self {
        // SAFETY: this request takes an integer. It keeps both sides on one core; before Linux 6.6 it
        // fails, which costs only speed.
        unsafe { libc::ioctl(fd.as_raw_fd(), NOTIF_SET_FLAGS as _, SYNC_WAKE_UP) };
        Self::Notifier(Notifier(fd))
    }

    /// Call when the listener is readable. None if there is nothing to answer after all.
    pub fn receive(&self) -> Option<HeldCall> {
        match self {
            Self::Notifier(notifier) => notifier.receive(),
            Self::Tracer(tracer) => tracer.receive(),
        }
    }

    /// A traced process that has ended stays until its tracer has taken note of that.
    pub fn release_ended(&self) {
        if let Self::Tracer(tracer) = self {
            while tracer.receive().is_some() {}
        }
    }

    /// Whether the call is still held, and so its thread id still means the same thread.
    pub fn holds(&self, call: &HeldCall) -> bool {
        match self {
            Self::Notifier(notifier) => notifier.holds(call),
            Self::Tracer(tracer) => tracer.holds(call),
        }
    }

    /// False if the caller did not get the reply.
    pub fn reply(&self, call: &HeldCall, reply: Reply) -> bool {
        match self {
            Self::Notifier(notifier) => notifier.reply(call, reply),
            Self::Tracer(tracer) => tracer.reply(call, reply),
        }
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        match self {
            Self::Notifier(notifier) => notifier.0.as_fd(),
            Self::Tracer(tracer) => tracer.as_fd(),
        }
    }
}

pub struct Notifier(OwnedFd);

impl Notifier {
    fn receive(&self) -> Option<HeldCall> {
        // SAFETY: the struct holds only integers, and the kernel wants it zeroed.
        let mut raw: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the request fills a `seccomp_notif`.
        let result = unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut raw) };
        (result == 0).then_some(HeldCall {
            id: raw.id,
            thread: raw.pid as i32,
            number: raw.data.nr.into(),
            args: raw.data.args,
        })
    }

    fn holds(&self, call: &HeldCall) -> bool {
        // SAFETY: the request reads a `u64`.
        unsafe {
            libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &raw const call.id) == 0
        }
    }

    fn reply(&self, call: &HeldCall, reply: Reply) -> bool {
        let (val, error, flags) = match reply {
            Reply::Continue => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Reply::Return(value) => (value, 0, 0),
            Reply::Fail(errno) => (0, -errno, 0),
            Reply::Open { file, close_on_exec, replacing } => {
                match self.install(call, file, replacing, close_on_exec) {
                    Ok(fd) => (if replacing.is_some() { 0 } else { fd }, 0, 0),
                    Err(_) => (0, -libc::EMFILE, 0),
                }
            }
        };
        let response = libc::seccomp_notif_resp { id: call.id, val, error, flags };
        // SAFETY: the request reads a `seccomp_notif_resp`.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const response) == 0 }
    }

    /// Our copy is closed before the caller goes on, or it could keep a port taken or a file busy.
    fn install(
        &self,
        call: &HeldCall,
        file: OwnedFd,
        target: Option<i32>,
        close_on_exec: bool,
    ) -> io::Result<i64> {
        let request = libc::seccomp_notif_addfd {
            id: call.id,
            flags: target.map_or(0, |_| libc::SECCOMP_ADDFD_FLAG_SETFD as u32),
            srcfd: file.as_raw_fd() as u32,
            newfd: target.unwrap_or(0) as u32,
            newfd_flags: if close_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        loop {
            // SAFETY: the request reads a `seccomp_notif_addfd`, whose descriptor is open.
            match checked(unsafe {
                libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw const request)
            }) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                outcome => return outcome,
            }
        }
    }
}

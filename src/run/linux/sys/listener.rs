//! A seccomp listener: the kernel holds a program's system call until we answer it.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use super::checked;

const NOTIF_SET_FLAGS: u32 = 0x4008_2104;
const SYNC_WAKE_UP: usize = 1;

pub struct Listener(OwnedFd);

#[derive(Clone, Copy, Debug)]
pub struct Notification {
    id: u64,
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
    /// Return a copy of this descriptor.
    Open {
        file: OwnedFd,
        close_on_exec: bool,
    },
}

impl Listener {
    pub(super) fn new(fd: OwnedFd) -> Self {
        // SAFETY: this request takes an integer. It keeps both sides on one core; before Linux 6.6 it
        // fails, which costs only speed.
        unsafe { libc::ioctl(fd.as_raw_fd(), NOTIF_SET_FLAGS as _, SYNC_WAKE_UP) };
        Self(fd)
    }

    /// None if a signal took the call back.
    pub fn receive(&self) -> Option<Notification> {
        // SAFETY: the struct holds only integers, and the kernel wants it zeroed.
        let mut raw: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the request fills a `seccomp_notif`.
        let result = unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut raw) };
        (result == 0).then_some(Notification {
            id: raw.id,
            thread: raw.pid as i32,
            number: raw.data.nr.into(),
            args: raw.data.args,
        })
    }

    /// Whether the call is still held, and so its thread id still means the same thread.
    pub fn holds(&self, call: &Notification) -> bool {
        // SAFETY: the request reads a `u64`.
        unsafe {
            libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &raw const call.id) == 0
        }
    }

    /// False if the caller did not get the reply.
    pub fn reply(&self, call: &Notification, reply: Reply) -> bool {
        let (val, error, flags) = match reply {
            Reply::Continue => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Reply::Return(value) => (value, 0, 0),
            Reply::Fail(errno) => (0, -errno, 0),
            Reply::Open { file, close_on_exec } => {
                match self.install(call, file.as_fd(), None, close_on_exec) {
                    Ok(fd) => (fd, 0, 0),
                    Err(_) => (0, -libc::EMFILE, 0),
                }
            }
        };
        let response = libc::seccomp_notif_resp { id: call.id, val, error, flags };
        // SAFETY: the request reads a `seccomp_notif_resp`.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const response) == 0 }
    }

    fn install(
        &self,
        call: &Notification,
        file: BorrowedFd,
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

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

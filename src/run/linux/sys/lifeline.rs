//! A dead man's switch: the kernel kills a process group when gradeline dies, however it dies.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::Pid;

use super::checked;

const F_SETSIG: i32 = 10;

/// When one end of a pipe closes, the kernel signals the other end's owner. Both ends are owned by the
/// group, with SIGKILL as the signal, so it does not matter which closes first.
pub struct Lifeline {
    _ends: [OwnedFd; 2],
}

impl Lifeline {
    pub fn tie(group: Pid) -> io::Result<Self> {
        let ends: [OwnedFd; 2] = pipe_with(PipeFlags::CLOEXEC)?.into();
        let settings = [
            (libc::F_SETOWN, -group.as_raw_nonzero().get()),
            (F_SETSIG, libc::SIGKILL),
            (libc::F_SETFL, libc::O_ASYNC),
        ];
        for end in &ends {
            for (command, value) in settings {
                // SAFETY: each of these commands takes an integer, and the descriptor is open.
                checked(unsafe { libc::fcntl(end.as_raw_fd(), command, value) })?;
            }
        }
        Ok(Self { _ends: ends })
    }
}

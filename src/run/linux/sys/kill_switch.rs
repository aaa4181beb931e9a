//! Has the kernel kill a process group when gradeline dies, however it dies.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::pipe::{PipeFlags, pipe_with};

use super::checked;

const F_SETSIG: i32 = 10;

/// When one end of a pipe closes, the kernel signals the other end's owner. Both ends are owned by the
/// group, with SIGKILL as the signal, so it does not matter which closes first.
pub struct KillSwitch {
    _ends: [OwnedFd; 2],
}

impl KillSwitch {
    /// Dropping it kills the group too. The group need not exist yet, so long as its leader does.
    pub fn new(group: i32) -> io::Result<Self> {
        let ends: [OwnedFd; 2] = pipe_with(PipeFlags::CLOEXEC)?.into();
        let settings = [(libc::F_SETOWN, -group), (F_SETSIG, libc::SIGKILL), (libc::F_SETFL, libc::O_ASYNC)];
        for end in &ends {
            for (command, value) in settings {
                // SAFETY: each of these commands takes an integer, and the descriptor is open.
                checked(unsafe { libc::fcntl(end.as_raw_fd(), command, value) })?;
            }
        }
        Ok(Self { _ends: ends })
    }
}

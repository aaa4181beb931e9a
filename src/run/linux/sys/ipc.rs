//! Making and removing System V objects and POSIX message queues on a program's behalf.

use std::ffi::CStr;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use super::checked;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IpcKind {
    Memory,
    Semaphores,
    Queue,
}

/// Larger than any of `shmid_ds`, `semid_ds` and `msqid_ds`. Each starts with a key, a user and a group.
type Description = [u32; 64];

impl IpcKind {
    /// An object with no key, which no other program can come upon. `size` is in bytes or in semaphores.
    pub fn create(self, size: u64, mode: u32) -> io::Result<i32> {
        let (key, flags) = (libc::IPC_PRIVATE, libc::IPC_CREAT | mode as i32);
        // SAFETY: these take integers.
        let id = checked(unsafe {
            match self {
                Self::Memory => libc::syscall(libc::SYS_shmget, key, size, flags),
                Self::Semaphores => libc::syscall(libc::SYS_semget, key, size, flags),
                Self::Queue => libc::syscall(libc::SYS_msgget, key, flags),
            }
        })?;
        Ok(id as i32)
    }

    pub fn give_to(self, id: i32, user: u32) -> io::Result<()> {
        let mut description = self.control(id, libc::IPC_STAT, [0; _])?;
        description[1..3].fill(user);
        self.control(id, libc::IPC_SET, description).map(drop)
    }

    pub fn exists(self, id: i32) -> bool {
        let gone = |error: io::Error| matches!(error.raw_os_error(), Some(libc::EINVAL | libc::EIDRM));
        !self.control(id, libc::IPC_STAT, [0; _]).is_err_and(gone)
    }

    pub fn remove(self, id: i32) -> io::Result<()> {
        self.control(id, libc::IPC_RMID, [0; _]).map(drop)
    }

    fn control(self, id: i32, command: i32, mut description: Description) -> io::Result<Description> {
        let buffer = description.as_mut_ptr();
        // SAFETY: the commands used here read or fill at most one description.
        checked(unsafe {
            match self {
                Self::Memory => libc::syscall(libc::SYS_shmctl, id, command, buffer),
                Self::Semaphores => libc::syscall(libc::SYS_semctl, id, 0, command, buffer),
                Self::Queue => libc::syscall(libc::SYS_msgctl, id, command, buffer),
            }
        })?;
        Ok(description)
    }
}

/// `name` has no leading slash. `attributes` is a `struct mq_attr`.
pub fn open_queue(name: &CStr, flags: i32, mode: u32, attributes: Option<[i64; 8]>) -> io::Result<OwnedFd> {
    let attributes = attributes.as_ref().map_or(std::ptr::null(), |words| words.as_ptr());
    // SAFETY: the pointers are to a string and to null or a whole `mq_attr`. The descriptor is new.
    unsafe {
        let fd = checked(libc::syscall(libc::SYS_mq_open, name.as_ptr(), flags, mode, attributes))?;
        Ok(OwnedFd::from_raw_fd(fd as i32))
    }
}

pub fn unlink_queue(name: &CStr) -> io::Result<()> {
    // SAFETY: the pointer is to a string.
    checked(unsafe { libc::syscall(libc::SYS_mq_unlink, name.as_ptr()) }).map(drop)
}

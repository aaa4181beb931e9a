//! Acting as the separate user that a run has where there is no Landlock.

use std::io;
use std::sync::PoisonError;

use super::checked;
use super::spawn::SPAWNING;

pub struct User {
    /// Also the id of its own group.
    pub id: u32,
    pub groups: Vec<u32>,
}

impl User {
    /// For a child about to execute. The C library's wrappers would try to change all of gradeline's threads.
    pub(super) fn switch_to(&self) -> io::Result<()> {
        let id = self.id;
        // SAFETY: the pointer and length describe `groups`; the other calls take integers.
        unsafe {
            checked(libc::syscall(libc::SYS_setgroups, self.groups.len(), self.groups.as_ptr()))?;
            checked(libc::syscall(libc::SYS_setresgid, id, id, id))?;
            checked(libc::syscall(libc::SYS_setresuid, id, id, id)).map(drop)
        }
    }
}

/// While this lives, the calling thread opens files as that user and not as root.
///
/// Docker gives root no `CAP_SYS_PTRACE`, so this is the only way to look at the user's processes in `/proc`.
pub struct FileAccessAs(());

impl FileAccessAs {
    pub fn user(user: &User) -> Self {
        set_file_ids(user.id, user.id);
        Self(())
    }
}

impl Drop for FileAccessAs {
    fn drop(&mut self) {
        set_file_ids(rustix::process::geteuid().as_raw(), rustix::process::getegid().as_raw());
    }
}

fn set_file_ids(user: u32, group: u32) {
    let _no_start = SPAWNING.read().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: these take integers, and change this thread alone.
    unsafe {
        libc::syscall(libc::SYS_setfsgid, group);
        libc::syscall(libc::SYS_setfsuid, user);
    }
}

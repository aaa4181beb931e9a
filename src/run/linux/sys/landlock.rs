//! Landlock rulesets: which files a run may touch, and that it may signal only itself.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use super::checked;

const EXECUTE: u64 = 1;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_DIR: u64 = 1 << 3;
const MAKE_CHAR: u64 = 1 << 6;
const MAKE_BLOCK: u64 = 1 << 11;
const TRUNCATE: u64 = 1 << 14;
const RESOLVE_UNIX: u64 = 1 << 16;
const SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS: u64 = 0b11;
const RULE_PATH_BENEATH: i32 = 1;
const ASK_FOR_VERSION: u32 = 1;

/// The first version that checks the path of a Unix socket that a program connects or sends to.
pub const LANDLOCK_GUARDS_SOCKETS: u32 = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    ReadFile,
    ReadFolder,
    Device,
    OwnFolder,
}

/// Zero where the kernel has no Landlock.
pub fn landlock_version() -> u32 {
    // SAFETY: with this flag the call takes a null pointer and reads nothing.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_FOR_VERSION) };
    version.try_into().unwrap_or(0)
}

pub struct Ruleset {
    fd: OwnedFd,
    handled: u64,
}

impl Ruleset {
    /// Denies all that this version of Landlock can deny.
    pub fn new(version: u32) -> io::Result<Self> {
        let sockets = if version >= LANDLOCK_GUARDS_SOCKETS { RESOLVE_UNIX } else { 0 };
        let handled: u64 = ((1 << (12 + version.min(3))) - 1) | sockets;
        let scoped = if version >= 6 { SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS } else { 0 };
        let attributes = [handled, 0, scoped];
        // SAFETY: the pointer and size describe `attributes`. Older kernels accept zeroed extra fields.
        let fd = checked(unsafe {
            libc::syscall(libc::SYS_landlock_create_ruleset, attributes.as_ptr(), size_of_val(&attributes), 0)
        })?;
        // SAFETY: the call returned a new descriptor that nothing else owns.
        Ok(Self { fd: unsafe { OwnedFd::from_raw_fd(fd as i32) }, handled })
    }

    pub fn allow(&self, target: BorrowedFd, access: Access) -> io::Result<()> {
        #[repr(C, packed)]
        struct PathBeneath(u64, i32);
        let rights = match access {
            Access::ReadFile => EXECUTE | READ_FILE,
            Access::ReadFolder => EXECUTE | READ_FILE | READ_DIR,
            Access::Device => READ_FILE | WRITE_FILE | TRUNCATE,
            Access::OwnFolder => !(MAKE_CHAR | MAKE_BLOCK),
        };
        let rule = PathBeneath(rights & self.handled, target.as_raw_fd());
        // SAFETY: `rule` has the layout of `landlock_path_beneath_attr` and outlives the call.
        checked(unsafe {
            libc::syscall(
                libc::SYS_landlock_add_rule,
                self.fd.as_raw_fd(),
                RULE_PATH_BENEATH,
                &raw const rule,
                0,
            )
        })
        .map(drop)
    }
}

impl AsFd for Ruleset {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.fd.as_fd()
    }
}

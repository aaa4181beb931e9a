//! A network of its own for one run: a namespace with a loopback interface and nothing else.
//!
//! A socket stays for ever in the namespace where it was made, whoever holds it. So the run itself enters no
//! namespace, and one is made only for a run that asks for a socket. A helper process steps in, makes the
//! socket in the descriptor table that it shares with gradeline, and ends.

use std::ffi::{c_int, c_void};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use rustix::fs::{Mode, OFlags};
use rustix::process::Pid;
use rustix::thread::move_into_link_name_space;

use super::process::reap;
use super::{Stack, checked, with_signals_blocked};

pub struct PrivateNetwork {
    /// The user namespace that owns the network, and the network's own.
    namespaces: [OwnedFd; 2],
}

impl PrivateNetwork {
    /// Fails where user namespaces are denied, as in Docker and on recent Ubuntu.
    pub fn new() -> io::Result<Self> {
        in_helper(libc::CLONE_NEWUSER | libc::CLONE_NEWNET, || {
            let any = socket(libc::AF_INET, libc::SOCK_DGRAM, 0)?;
            // SAFETY: the struct may be all zeros, and the request reads one.
            unsafe {
                let mut request: libc::ifreq = std::mem::zeroed();
                request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
                request.ifr_ifru.ifru_flags = libc::IFF_UP as _;
                checked(libc::ioctl(any.as_raw_fd(), libc::SIOCSIFFLAGS as _, &raw const request))?;
            }
            let open = |path| rustix::fs::open(path, OFlags::CLOEXEC, Mode::empty());
            Ok(Self { namespaces: [open(c"/proc/self/ns/user")?, open(c"/proc/self/ns/net")?] })
        })
    }

    pub fn socket(&self, family: i32, kind: i32, protocol: i32) -> io::Result<OwnedFd> {
        in_helper(0, || {
            for namespace in &self.namespaces {
                move_into_link_name_space(namespace.as_fd(), None)?;
            }
            socket(family, kind, protocol)
        })
    }
}

fn socket(family: i32, kind: i32, protocol: i32) -> io::Result<OwnedFd> {
    // SAFETY: the call takes integers, and returns a new descriptor.
    unsafe {
        Ok(OwnedFd::from_raw_fd(checked(libc::socket(family, kind | libc::SOCK_CLOEXEC, protocol))? as i32))
    }
}

/// `address` is a `sockaddr` of any family.
pub fn connect(socket: BorrowedFd, address: &[u8]) -> io::Result<()> {
    // SAFETY: the pointer and length describe `address`, which the kernel copies.
    checked(unsafe { libc::connect(socket.as_raw_fd(), address.as_ptr().cast(), address.len() as u32) })
        .map(drop)
}

/// Does `work` in a process that shares our memory and descriptors. It may not allocate, lock or panic.
fn in_helper<T>(namespaces: c_int, work: impl Fn() -> io::Result<T>) -> io::Result<T> {
    extern "C" fn enter(task: *mut c_void) -> c_int {
        // SAFETY: `in_helper` passes this type, and is suspended until we exit.
        unsafe { (*task.cast::<&mut dyn FnMut()>())() };
        0
    }
    let mut outcome = None;
    let mut task: &mut dyn FnMut() = &mut || outcome = Some(work());
    let flags = namespaces | libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_FILES | libc::SIGCHLD;
    let mut stack = Stack::new();
    // SAFETY: CLONE_VFORK suspends this thread until the helper exits, so `stack` and `task` are its alone.
    let helper = with_signals_blocked(|| unsafe {
        checked(libc::clone(enter, stack.top(), flags, (&raw mut task).cast()))
    })?;
    Pid::from_raw(helper as i32).map(reap);
    outcome.unwrap_or_else(|| Err(io::ErrorKind::Interrupted.into()))
}

//! Starts a confined process.
//!
//! As in `posix_spawn`, the child borrows our memory until it calls `execve`, so starting one costs the
//! same however large gradeline has grown. It also shares our descriptors until its seccomp filter is
//! in place, which is how its listener reaches us. It may therefore not allocate, lock or panic.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::ptr;
use std::sync::{PoisonError, RwLock};

use rustix::process::{Pid, Resource, Rlimit};

use super::{Listener, checked};

const STACK_SIZE: usize = 128 << 10;
const WAIT_KILLABLE_RECV: libc::c_ulong = 1 << 5;
const CAPABILITY_VERSION_3: u32 = 0x2008_0522;

/// Held for reading while a child has copies of our descriptors.
static SPAWNING: RwLock<()> = RwLock::new(());

pub struct Launch<'a> {
    pub program: &'a CStr,
    pub args: &'a [CString],
    pub environment: &'a [CString],
    pub folder: &'a CStr,
    pub stdio: [BorrowedFd<'a>; 3],
    /// Standard input is a terminal that it should control.
    pub terminal: bool,
    pub limits: &'a [(Resource, u64)],
    pub drop_capabilities: bool,
    pub ruleset: Option<BorrowedFd<'a>>,
    /// Empty for none.
    pub filter: &'a [libc::sock_filter],
    pub listen: bool,
}

pub enum Spawned {
    /// It leads a new session and process group.
    Running(Pid, Option<Listener>),
    /// All was set up, but the kernel would not execute the program.
    NotExecutable(io::Error),
}

struct Child<'a> {
    launch: &'a Launch<'a>,
    args: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    listener: Option<c_int>,
    setup_error: Option<io::Error>,
    exec_error: Option<io::Error>,
}

/// Call after writing a program. A child being started may hold a copy of the descriptor that wrote it,
/// and the kernel will not execute a file that is open for writing.
pub fn settle_writes() {
    drop(SPAWNING.write());
}

pub fn spawn(launch: &Launch) -> io::Result<Spawned> {
    let pointers = |texts: &[CString]| texts.iter().map(|text| text.as_ptr()).chain([ptr::null()]).collect();
    let mut child = Child {
        launch,
        args: pointers(launch.args),
        environment: pointers(launch.environment),
        listener: None,
        setup_error: None,
        exec_error: None,
    };
    let mut stack = Box::<[u128]>::new_uninit_slice(STACK_SIZE / size_of::<u128>());
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_FILES | libc::SIGCHLD;
    let spawning = SPAWNING.read().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: CLONE_VFORK suspends this thread until the child executes or exits, so `stack` and `child`
    // are the child's alone. With signals blocked, none of our handlers can run on its stack.
    let pid = unsafe {
        let (mut all, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
        let pid =
            checked(libc::clone(enter, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut child).cast()));
        libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), ptr::null_mut());
        pid
    };
    drop(spawning);
    let pid = Pid::from_raw(pid? as i32).ok_or(io::ErrorKind::InvalidData)?;
    // SAFETY: the child made this descriptor in the table that it shared with us; nothing else owns it.
    let listener = child.listener.map(|fd| Listener::new(unsafe { OwnedFd::from_raw_fd(fd) }));
    let failure = match (child.setup_error, child.exec_error) {
        (None, None) => return Ok(Spawned::Running(pid, listener)),
        (Some(error), _) => Err(error),
        (_, Some(error)) => Ok(Spawned::NotExecutable(error)),
    };
    rustix::io::retry_on_intr(|| rustix::process::waitpid(Some(pid), rustix::process::WaitOptions::empty()))?;
    failure
}

extern "C" fn enter(child: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Child`, and is suspended while we use it.
    let child = unsafe { &mut *child.cast::<Child>() };
    match child.detach().and_then(|()| child.confine()).and_then(|()| child.take_descriptors()) {
        Ok(()) => {
            // SAFETY: both lists end in null and point to strings that `launch` keeps alive.
            unsafe {
                libc::execve(child.launch.program.as_ptr(), child.args.as_ptr(), child.environment.as_ptr())
            };
            child.exec_error = Some(io::Error::last_os_error());
        }
        Err(error) => child.setup_error = Some(error),
    }
    127
}

impl Child<'_> {
    /// Leaves behind whatever state gradeline was started with.
    fn detach(&self) -> io::Result<()> {
        rustix::process::setsid()?;
        rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
        if self.launch.terminal {
            rustix::process::ioctl_tiocsctty(self.launch.stdio[0])?;
        }
        rustix::process::chdir(self.launch.folder)?;
        rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
        // SAFETY: these change only this process, whose signal handlers are its own copy.
        unsafe {
            // Makes uninitialised variables repeat. Some containers refuse it, which is no reason to stop.
            libc::personality(libc::ADDR_NO_RANDOMIZE as _);
            for signal in 1..32 {
                libc::signal(signal, libc::SIG_DFL);
            }
            let mut none = MaybeUninit::uninit();
            libc::sigemptyset(none.as_mut_ptr());
            libc::pthread_sigmask(libc::SIG_SETMASK, none.as_ptr(), ptr::null_mut());
        }
        Ok(())
    }

    fn confine(&mut self) -> io::Result<()> {
        let launch = self.launch;
        if launch.drop_capabilities {
            // Otherwise `execve` takes root for a program that gains rights, and randomises addresses again.
            let _ =
                rustix::thread::set_capabilities_secure_bits(rustix::thread::CapabilitiesSecureBits::NO_ROOT);
            // SAFETY: the arrays have the layouts of a capability header and of two empty sets.
            checked(unsafe {
                libc::syscall(libc::SYS_capset, [CAPABILITY_VERSION_3, 0].as_ptr(), [0u32; 6].as_ptr())
            })?;
        }
        // This also keeps root from regaining its capabilities in `execve`.
        rustix::thread::set_no_new_privs(true)?;
        if let Some(ruleset) = launch.ruleset {
            // SAFETY: the call takes a descriptor and flags.
            checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })?;
        }
        if launch.filter.is_empty() {
            return Ok(());
        }
        let program =
            libc::sock_fprog { len: launch.filter.len() as u16, filter: launch.filter.as_ptr().cast_mut() };
        let install = |flags: libc::c_ulong| {
            // SAFETY: `program` describes the filter, which the kernel only reads.
            checked(unsafe {
                libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
            })
        };
        if launch.listen {
            let listen = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
            self.listener = Some(install(listen | WAIT_KILLABLE_RECV).or_else(|_| install(listen))? as c_int);
        } else {
            install(0)?;
        }
        Ok(())
    }

    /// Nothing here may be a call that the filter sends to the listener: nobody is listening yet.
    fn take_descriptors(&self) -> io::Result<()> {
        // SAFETY: the table is unshared before anything in it changes, so the parent's stays as it was.
        unsafe {
            // Container profiles refuse `unshare`; kernels before 5.9 lack `close_range`.
            checked(libc::syscall(libc::SYS_close_range, u32::MAX, u32::MAX, libc::CLOSE_RANGE_UNSHARE))
                .or_else(|_| checked(libc::unshare(libc::CLONE_FILES)))?;
            for (target, source) in (0..).zip(self.launch.stdio) {
                checked(libc::dup2(source.as_raw_fd(), target))?;
            }
            libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
        }
        for &(resource, wanted) in self.launch.limits {
            let most =
                Some(rustix::process::getrlimit(resource).maximum.map_or(wanted, |most| most.min(wanted)));
            rustix::process::setrlimit(resource, Rlimit { current: most, maximum: most })?;
        }
        Ok(())
    }
}

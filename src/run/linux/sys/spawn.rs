//! Starts a confined program under a [keeper](super::keeper).
//!
//! As in `posix_spawn`, the child borrows our memory until it calls `execve`, so starting one costs the
//! same however large gradeline has grown. It may therefore not allocate, lock or panic. The thread that
//! starts it sleeps meanwhile, since the two share `errno`.

use std::cell::Cell;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::ptr;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{PoisonError, RwLock};

use rustix::process::{self, DumpableBehavior, Pid, Resource, Rlimit, Signal};
use rustix::thread::futex::{self, Timespec};

use super::keeper::Report;
use super::tracer::Tracer;
use super::{Interception, Keeper, Listener, Stack, User, checked, with_signals_blocked};
use crate::run::linux::host_limits::OPEN_FILES;

const WAIT_KILLABLE_RECV: libc::c_ulong = 1 << 5;
const CAPABILITY_VERSION_3: u32 = 0x2008_0522;

/// The stages of a start. The kernel itself sets the last, when the child executes or exits.
const SETTING_UP: u32 = 1;
const AWAITING_TRACER: u32 = 2;
const LEFT: u32 = 0;

/// Held for reading while a child has copies of our descriptors.
///
/// Held for writing while a child is traced or changes its user. Any change of user marks our memory as
/// private, and the kernel then refuses to let us trace a child that shares it.
pub(super) static SPAWNING: RwLock<()> = RwLock::new(());

pub struct Launch<'a> {
    pub program: &'a CStr,
    pub args: &'a [CString],
    pub environment: &'a [CString],
    pub folder: &'a CStr,
    pub stdio: [BorrowedFd<'a>; 3],
    /// Standard input is a terminal that it should control.
    pub terminal: bool,
    /// Each is lowered to the host's own hard limit if need be.
    pub limits: &'a [(Resource, Rlimit)],
    pub user: Option<&'a User>,
    pub drop_capabilities: bool,
    pub ruleset: Option<BorrowedFd<'a>>,
    /// Empty for none.
    pub filter: &'a [libc::sock_filter],
    pub interception: Option<Interception>,
    /// Called with the id of a traced child, before the ruleset is put in force.
    pub before_tracing: &'a dyn Fn(i32),
}

pub enum Spawned {
    Running(Keeper, Option<Listener>),
    /// All was set up, but the kernel would not execute the program.
    NotExecutable(io::Error),
}

/// What the starting thread, the keeper and the child share until the stage is [`LEFT`].
struct Start<'a> {
    launch: &'a Launch<'a>,
    args: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    gradeline: Pid,
    report: *const Report,
    child_stack: *mut c_void,
    stage: AtomicU32,
    listener: Cell<Option<c_int>>,
    setup_error: Cell<Option<io::Error>>,
    exec_error: Cell<Option<io::Error>>,
}

/// Call after writing a program. A child being started may hold a copy of the descriptor that wrote it,
/// and the kernel will not execute a file that is open for writing.
pub fn settle_writes() {
    drop(SPAWNING.write());
}

pub fn spawn(launch: &Launch) -> io::Result<Spawned> {
    let pointers = |texts: &[CString]| texts.iter().map(|text| text.as_ptr()).chain([ptr::null()]).collect();
    let (report, mut keeper_stack, mut child_stack) = (Report::new()?, Stack::new(), Stack::new());
    let start = Start {
        launch,
        args: pointers(launch.args),
        environment: pointers(launch.environment),
        gradeline: process::getpid(),
        report: &raw const *report,
        child_stack: child_stack.top(),
        stage: AtomicU32::new(SETTING_UP),
        listener: None.into(),
        setup_error: None.into(),
        exec_error: None.into(),
    };
    let alone = launch.user.is_some() || launch.interception == Some(Interception::Tracer);
    let _writing = alone.then(|| SPAWNING.write().unwrap_or_else(PoisonError::into_inner));
    let _reading = (!alone).then(|| SPAWNING.read().unwrap_or_else(PoisonError::into_inner));
    let flags = libc::CLONE_VM | libc::CLONE_FILES | libc::SIGCHLD;
    // SAFETY: `Keeper` owns the stack and the report until the keeper has gone. `start` and the child's stack
    // outlive their use, because `see_through` returns only once the child has left our memory.
    let id = with_signals_blocked(|| unsafe {
        checked(libc::clone(keep, keeper_stack.top(), flags, (&raw const start).cast_mut().cast()))
    })?;
    let id = Pid::from_raw(id as i32).ok_or(io::ErrorKind::InvalidData)?;
    let keeper = Keeper::new(id, report, keeper_stack);
    let tracer = start.see_through(&keeper);
    // SAFETY: the child made this descriptor in the table that it shared with us; nothing else owns it.
    let listener = start.listener.take().map(|fd| Listener::new(unsafe { OwnedFd::from_raw_fd(fd) }));
    let listener = tracer?.map(Listener::Tracer).or(listener);
    let failure = match (start.setup_error.take(), start.exec_error.take()) {
        (None, None) => return Ok(Spawned::Running(keeper, listener)),
        (Some(error), _) => Err(error),
        (_, Some(error)) => Ok(Spawned::NotExecutable(error)),
    };
    // Let the keeper collect the child, so that it is not left to a container's first process.
    while keeper.program() != 0 && !keeper.all_ended() && !keeper.was_killed() {
        listener.iter().for_each(Listener::release_ended);
        std::thread::sleep(std::time::Duration::from_micros(50));
    }
    failure
}

extern "C" fn keep(start: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Start`, which is not used here once the child exists. The report lives on.
    let (start, report) = unsafe { (start.cast::<Start>(), &*(*start.cast::<Start>()).report) };
    // SAFETY: as above.
    match unsafe { (*start).lead_session() }.and_then(|()| unsafe { start_child(start, report) }) {
        Ok(()) => report.collect_processes(),
        // SAFETY: there is no child, so `spawn` is still waiting.
        Err(error) => unsafe {
            (*start).setup_error.set(Some(error));
            (*start).enter(LEFT);
        },
    }
    0
}

/// `start` must be valid, and may cease to be once this succeeds.
unsafe fn start_child(start: *mut Start, report: &Report) -> io::Result<()> {
    // SAFETY: the caller's promise. The kernel clears `stage` and wakes `spawn` when the child leaves.
    unsafe {
        // Sharing our descriptors is how the child's seccomp listener reaches us.
        let listens = (*start).launch.interception == Some(Interception::Notifier);
        let shared = libc::CLONE_VM | if listens { libc::CLONE_FILES } else { 0 };
        let flags = shared | libc::CLONE_PARENT_SETTID | libc::CLONE_CHILD_CLEARTID | libc::SIGCHLD;
        let (id, stage) = (report.program.as_ptr(), (*start).stage.as_ptr());
        checked(libc::clone(become_program, (*start).child_stack, flags, start.cast(), id, 0usize, stage))
            .map(drop)
    }
}

extern "C" fn become_program(start: *mut c_void) -> c_int {
    // SAFETY: `spawn` keeps its `Start` until we execute or exit.
    let start = unsafe { &*start.cast::<Start>() };
    match start.detach().and_then(|()| start.confine()).and_then(|()| start.take_descriptors()) {
        Ok(()) => {
            // SAFETY: both lists end in null and point to strings that `launch` keeps alive.
            unsafe {
                libc::execve(start.launch.program.as_ptr(), start.args.as_ptr(), start.environment.as_ptr())
            };
            start.exec_error.set(Some(io::Error::last_os_error()));
        }
        Err(error) => start.setup_error.set(Some(error)),
    }
    127
}

impl Start<'_> {
    fn enter(&self, stage: u32) {
        self.stage.store(stage, SeqCst);
        let _ = futex::wake(&self.stage, futex::Flags::empty(), 1);
    }

    /// Returns when the stage may have changed, or after a while.
    fn pause_in(&self, stage: u32) {
        let _ =
            futex::wait(&self.stage, futex::Flags::empty(), stage, Some(&Timespec { tv_sec: 1, tv_nsec: 0 }));
    }

    /// In the starting thread: waits until the child has left our memory, and traces it if it asks for that.
    fn see_through(&self, keeper: &Keeper) -> io::Result<Option<Tracer>> {
        let mut tracer = Ok(None);
        loop {
            self.pause_in(SETTING_UP);
            match self.stage.load(SeqCst) {
                LEFT => return tracer,
                AWAITING_TRACER => {
                    (self.launch.before_tracing)(keeper.program());
                    let _ = process::set_dumpable_behavior(DumpableBehavior::Dumpable);
                    tracer = Tracer::attach(keeper.program()).map(Some);
                    if let (Err(_), Some(child)) = (&tracer, Pid::from_raw(keeper.program())) {
                        let _ = process::kill_process(child, Signal::KILL);
                    }
                    // The child may have been killed, and then the stage must stay as the kernel set it.
                    if self.stage.compare_exchange(AWAITING_TRACER, SETTING_UP, SeqCst, SeqCst).is_ok() {
                        let _ = futex::wake(&self.stage, futex::Flags::empty(), 1);
                    }
                }
                _ if keeper.was_killed() && keeper.program() == 0 => {
                    return Err(io::Error::other("it was killed from outside"));
                }
                _ => {}
            }
        }
    }

    /// In the keeper.
    fn lead_session(&self) -> io::Result<()> {
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        if process::getppid() != Some(self.gradeline) {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        process::setsid()?;
        process::set_child_subreaper(Some(process::getpid()))?;
        if self.launch.terminal {
            process::ioctl_tiocsctty(self.launch.stdio[0])?;
        }
        Ok(())
    }

    /// In the child, as are those below: becomes a foreground job, with none of gradeline's own state.
    fn detach(&self) -> io::Result<()> {
        process::setpgid(None, None)?;
        if self.launch.terminal {
            rustix::termios::tcsetpgrp(self.launch.stdio[0], process::getpid())?;
        }
        process::chdir(self.launch.folder)?;
        process::umask(rustix::fs::Mode::from_raw_mode(0o022));
        for &(resource, limit) in self.launch.limits {
            set_limit(resource, limit)?;
        }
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

    fn confine(&self) -> io::Result<()> {
        let launch = self.launch;
        if launch.interception == Some(Interception::Tracer) {
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
            self.enter(AWAITING_TRACER);
            while self.stage.load(SeqCst) == AWAITING_TRACER {
                self.pause_in(AWAITING_TRACER);
            }
        }
        if let Some(user) = launch.user {
            user.switch_to()?;
        }
        // A change of user clears this.
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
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
        if launch.interception == Some(Interception::Notifier) {
            let listen = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
            let listener = install(listen | WAIT_KILLABLE_RECV).or_else(|_| install(listen))?;
            self.listener.set(Some(listener as c_int));
        } else {
            install(0)?;
        }
        Ok(())
    }

    /// Nothing here may be a call that the filter holds: nobody answers those yet.
    fn take_descriptors(&self) -> io::Result<()> {
        // SAFETY: a shared table is unshared before anything in it changes, so gradeline's stays as it was.
        unsafe {
            if self.launch.interception == Some(Interception::Notifier) {
                // Container profiles refuse `unshare`, and older ones `close_range`.
                checked(libc::syscall(libc::SYS_close_range, u32::MAX, u32::MAX, libc::CLOSE_RANGE_UNSHARE))
                    .or_else(|_| checked(libc::unshare(libc::CLONE_FILES)))?;
            }
            for (target, source) in (0..).zip(self.launch.stdio) {
                checked(libc::dup2(source.as_raw_fd(), target))?;
            }
            // Where this is missing, `execve` closes them: see `reset_inherited_state`.
            libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
        }
        // Any sooner, and gradeline's own descriptors could have left no room for the listener.
        let most = Some(OPEN_FILES);
        set_limit(Resource::Nofile, Rlimit { current: most, maximum: most })
    }
}

fn set_limit(resource: Resource, wanted: Rlimit) -> io::Result<()> {
    let ceiling = process::getrlimit(resource).maximum;
    let [current, maximum] =
        [wanted.current, wanted.maximum].map(|limit| limit.into_iter().chain(ceiling).min());
    Ok(process::setrlimit(resource, Rlimit { current, maximum })?)
}

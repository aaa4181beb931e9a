//! Process groups, and collecting dead processes with what they used.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::Pid;

use super::checked;
use crate::run::portable::{is_ignored, withhold_descriptors};

/// Of a process and the children that it waited for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub peak_memory: u64,
}

impl From<libc::rusage> for Usage {
    fn from(usage: libc::rusage) -> Self {
        let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        Self { cpu: time(usage.ru_utime) + time(usage.ru_stime), peak_memory: usage.ru_maxrss as u64 * 1024 }
    }
}

fn no_usage() -> libc::rusage {
    // SAFETY: the struct holds only integers.
    unsafe { std::mem::zeroed() }
}

/// Waits for a child to end, and collects it.
pub(super) fn reap(child: Pid) -> Usage {
    let mut usage = no_usage();
    loop {
        // SAFETY: the pointer is to a live local of the right type.
        match checked(unsafe { libc::wait4(child.as_raw_pid(), std::ptr::null_mut(), 0, &mut usage) }) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return usage.into(),
        }
    }
}

/// Undoes what gradeline may have inherited that would harm its runs, or leak into them.
pub fn reset_inherited_state() {
    withhold_descriptors();
    // SAFETY: these take integers.
    unsafe {
        // If this is ignored, the kernel discards exit statuses.
        if is_ignored(libc::SIGCHLD) {
            libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        }
        // Our own write past the host's limit on file size is then an error that we can report.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

/// Sets gradeline's own `PATH`. Call only while the runner is being set up.
pub fn set_search_path(path: &std::ffi::OsStr) {
    // SAFETY: any other thread is idle until the runner exists, so none is reading the environment.
    unsafe { std::env::set_var("PATH", path) };
}

pub fn own_peak_memory() -> u64 {
    let mut usage = no_usage();
    // SAFETY: the pointer is to a live local of the right type.
    unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut usage) };
    Usage::from(usage).peak_memory
}

/// rustix cannot be used here: it assumes that no group is 0, as that of kernel threads is.
pub fn group_of(process: i32) -> Option<i32> {
    // SAFETY: the call takes an integer.
    (process > 0).then(|| unsafe { libc::getpgid(process) }).filter(|&group| group >= 0)
}

/// Whether a thread's descriptor is a copy of ours. False also where the kernel will not say.
pub fn shares_file(ours: BorrowedFd, thread: i32, theirs: i32) -> bool {
    const KCMP_FILE: i32 = 0;
    static OWN: LazyLock<u32> = LazyLock::new(std::process::id);
    let (ours, theirs) = (ours.as_raw_fd() as usize, theirs as usize);
    // SAFETY: this comparison takes only integers.
    unsafe { libc::syscall(libc::SYS_kcmp, *OWN, thread, KCMP_FILE, ours, theirs) == 0 }
}

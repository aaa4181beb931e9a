//! Process groups, and collecting dead processes with what they used.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::LazyLock;
use std::time::Duration;

use super::checked;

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

/// Collects one child of the group. None if there is none left or, without `block`, none is dead.
pub fn reap_one(group: i32, block: bool) -> Option<(i32, ExitStatus, Usage)> {
    let (mut status, mut usage) = (0, no_usage());
    let options = libc::__WALL | if block { 0 } else { libc::WNOHANG };
    loop {
        // SAFETY: both pointers are to live locals of the right types.
        match checked(unsafe { libc::wait4(-group, &mut status, options, &mut usage) }) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => return None,
            Ok(pid) => return Some((pid as i32, ExitStatus::from_raw(status), usage.into())),
        }
    }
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

/// As under `nohup`.
pub fn ignores_hangups() -> bool {
    // SAFETY: the struct may be all zeros, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

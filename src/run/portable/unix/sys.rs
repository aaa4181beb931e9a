//! The unsafe calls of the Unix half, each behind a safe function.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd};

/// The child inherits `descriptor`, and has its number as its last argument.
pub fn spawn_with(mut command: Command, descriptor: OwnedFd) -> io::Result<Child> {
    command.arg(descriptor.as_raw_fd().to_string());
    // SAFETY: the closure makes one system call, and allocates nothing.
    unsafe { command.pre_exec(move || Ok(fcntl_setfd(&descriptor, FdFlags::empty())?)) }.spawn()
}

/// As a shell does: the child leads a process group, in the foreground of the terminal if there is one.
pub fn spawn_as_job(command: &mut Command) -> io::Result<Child> {
    let take_terminal = || {
        // SAFETY: these calls are safe between `fork` and `exec`. Until it has the terminal, asking would stop it.
        unsafe {
            libc::signal(libc::SIGTTOU, libc::SIG_IGN);
            libc::tcsetpgrp(0, libc::getpid());
            libc::signal(libc::SIGTTOU, libc::SIG_DFL);
        }
        Ok(())
    };
    // SAFETY: the closure allocates nothing.
    unsafe { command.process_group(0).pre_exec(take_terminal) }.spawn()
}

/// The other half of [`spawn_with`]. Call it once.
pub fn inherited(number: RawFd) -> io::Result<OwnedFd> {
    if number < 3 {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    // SAFETY: this only asks the kernel, which refuses a number that is not open.
    fcntl_setfd(unsafe { BorrowedFd::borrow_raw(number) }, FdFlags::CLOEXEC)?;
    // SAFETY: it is open, and this process has opened nothing yet, so nothing else owns it.
    Ok(unsafe { OwnedFd::from_raw_fd(number) })
}

/// Keeps from the program whatever gradeline's own parent left open, as an editor or a CI host may.
pub fn withhold_descriptors() {
    let names = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten().map(|entry| entry.file_name());
    for number in names.filter_map(|name| name.to_str()?.parse::<RawFd>().ok()).filter(|&number| number > 2) {
        // SAFETY: it takes no pointer, and the kernel refuses a number that is not open.
        unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}

/// Not rustix's, which cannot give the 0 of the kernel's own threads. -1 if there is no such process.
pub fn session_of(process: i32) -> i32 {
    // SAFETY: it takes no pointer.
    unsafe { libc::getsid(process) }
}

/// The CPU time and the peak of memory in bytes, of this process or of the children that it has waited for.
pub fn usage(who: libc::c_int) -> (Duration, u64) {
    // SAFETY: zeros are a valid `rusage`, and the call writes no more than one.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(who, &mut usage);
        usage
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    (time(usage.ru_utime) + time(usage.ru_stime), usage.ru_maxrss as u64 * unit)
}

pub fn is_ignored(signal: i32) -> bool {
    // SAFETY: the struct may be all zeros, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(target_os = "macos")]
pub use macos::{all_processes, describe};

#[cfg(target_os = "macos")]
mod macos {
    use std::sync::LazyLock;
    use std::time::Duration;

    use crate::run::portable::Member;

    const MOST_PROCESSES: usize = 1 << 15;

    /// Of a process's times. Under Rosetta, `mach_timebase_info` gives the wrong one.
    static TICKS_A_SECOND: LazyLock<u64> = LazyLock::new(|| {
        let (mut ticks, mut size) = (1_000_000_000u64, size_of::<u64>());
        let name = c"hw.tbfrequency".as_ptr();
        // SAFETY: the call writes at most `size` bytes.
        unsafe { libc::sysctlbyname(name, (&raw mut ticks).cast(), &mut size, std::ptr::null_mut(), 0) };
        ticks.max(1)
    });

    pub fn all_processes() -> Vec<i32> {
        let mut ids = vec![0; MOST_PROCESSES];
        // SAFETY: the call is given the buffer's size in bytes. It returns a count of ids.
        let count = unsafe { libc::proc_listallpids(ids.as_mut_ptr().cast(), size_of_val(&*ids) as i32) };
        ids.truncate(count.max(0) as usize);
        // 0 is the kernel, and to `getsid` it means this process.
        ids.retain(|&id| id > 0);
        ids
    }

    /// None if it has ended.
    pub fn describe(id: i32) -> Option<Member> {
        let size = size_of::<libc::proc_taskinfo>() as i32;
        // SAFETY: zeros are a valid `proc_taskinfo`, and the call writes at most `size` bytes.
        let task = unsafe {
            let mut task: libc::proc_taskinfo = std::mem::zeroed();
            (libc::proc_pidinfo(id, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size) == size)
                .then_some(task)
        }?;
        let ticks = task.pti_total_user + task.pti_total_system;
        Some(Member {
            id: id as u32,
            cpu: Duration::from_secs_f64(ticks as f64 / *TICKS_A_SECOND as f64),
            memory: task.pti_resident_size,
            threads: task.pti_threadnum as u32,
            is_runnable: task.pti_numrunning > 0,
        })
    }
}

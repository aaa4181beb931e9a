//! Whether a run is idle: every thread waits, with no timeout, for something that only another could do.

use super::process_tree::ProcessTree;
use super::processes::{self, State};
use super::sandbox::calls::old;

/// What the answer is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    SkippingASleep,
    EndingTheRun,
}

/// `is_idle` can settle the matter for a thread, given the call that it is blocked in.
///
/// Threads are looked at one by one, and one could wake another that has been looked at already. So this
/// looks twice, and no thread may have run in between.
pub fn all_idle(
    tree: &ProcessTree,
    purpose: Purpose,
    is_idle: impl Fn(i32, i64, [u64; 6]) -> Option<bool>,
) -> bool {
    let switches_if_idle = |thread| {
        let status = processes::thread_status(thread)?;
        let idle = match status.state {
            State::Working => false,
            State::Ended | State::Stopped => true,
            State::Waiting => {
                let (number, args) = processes::blocked_call(thread)?;
                // Beside other threads, one that waits for signals serves timers and the like for them.
                let serves_others = purpose == Purpose::SkippingASleep && status.threads > 1;
                is_idle(thread, number, args)
                    .unwrap_or(has_no_timeout(number, args) || awaits_signal(number, args) && !serves_others)
            }
        };
        idle.then_some((thread, status.switches))
    };
    let look = || tree.threads().map(switches_if_idle).collect::<Option<Vec<_>>>();
    look().is_some_and(|first| Some(first) == look())
}

fn awaits_signal(number: i64, args: [u64; 6]) -> bool {
    matches!(number, old::PAUSE | libc::SYS_rt_sigsuspend)
        || number == libc::SYS_rt_sigtimedwait && args[2] == 0
        || number == libc::SYS_ppoll && args[1..3] == [0, 0]
}

fn has_no_timeout(number: i64, args: [u64; 6]) -> bool {
    use libc::*;
    #[allow(non_upper_case_globals)]
    match number {
        SYS_wait4
        | SYS_waitid
        | SYS_read
        | SYS_readv
        | SYS_recvfrom
        | SYS_recvmsg
        | SYS_accept
        | SYS_accept4
        | SYS_semop
        | SYS_msgrcv
        | SYS_msgsnd
        | SYS_flock
        | SYS_fcntl
        | SYS_openat
        | old::OPEN => true,
        SYS_futex | SYS_semtimedop => args[3] == 0,
        SYS_mq_timedreceive | SYS_mq_timedsend | SYS_pselect6 | old::SELECT => args[4] == 0,
        SYS_ppoll => args[1] != 0 && args[2] == 0,
        old::POLL => (args[2] as i32) < 0,
        old::EPOLL_WAIT | SYS_epoll_pwait => (args[3] as i32) < 0,
        _ => false,
    }
}

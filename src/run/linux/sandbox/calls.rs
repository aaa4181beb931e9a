//! System calls by what the filter does with them. Any call not named here or in `filter` is refused.

use libc::*;

/// These act on the caller alone, or on paths that Landlock checks.
#[rustfmt::skip]
pub const HARMLESS: &[c_long] = &[
    // Descriptors
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_close, SYS_close_range, SYS_lseek, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_flock, SYS_splice, SYS_tee, SYS_copy_file_range,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2,
    SYS_signalfd4, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime, SYS_sendto,
    SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername, SYS_getsockopt,
    SYS_setsockopt, SYS_listen, SYS_accept, SYS_accept4, SYS_sendmmsg, SYS_recvmmsg, SYS_memfd_create,
    SYS_mq_timedsend, SYS_mq_timedreceive, SYS_mq_getsetattr, SYS_mq_notify,
    // Paths
    SYS_openat, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_mknodat, SYS_unlinkat,
    SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_umask, SYS_execve, SYS_execveat,
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_mlock,
    SYS_munlock, SYS_membarrier, SYS_shmdt,
    // Threads and processes. Landlock keeps ptrace, which LeakSanitizer needs, inside the run.
    SYS_clone, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_set_tid_address,
    SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_getcpu, SYS_prctl,
    SYS_sched_rr_get_interval, SYS_personality, SYS_ptrace, SYS_restart_syscall,
    // Signals and time
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigtimedwait,
    SYS_rt_sigsuspend, SYS_sigaltstack, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep,
    SYS_clock_nanosleep, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_getoverrun, SYS_timer_delete, SYS_times,
    // Facts about itself. Without capabilities it can set its ids only to what they are.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_setuid, SYS_setgid, SYS_setreuid,
    SYS_setregid, SYS_setresuid, SYS_setresgid, SYS_capget, SYS_getpriority, SYS_getrusage, SYS_uname,
    SYS_sysinfo, SYS_getrandom,
];

pub const SIGNALS: &[c_long] = &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

#[rustfmt::skip]
pub const SYSTEM_V: &[c_long] = &[
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_msgget, SYS_msgsnd,
    SYS_msgrcv, SYS_msgctl,
];

pub const QUEUES: &[c_long] = &[SYS_mq_open, SYS_mq_unlink];

#[rustfmt::skip]
pub const ATTRIBUTES: &[c_long] = &[
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr,
    SYS_llistxattr, SYS_flistxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
];

/// Older forms of calls, which newer architectures left out. There each has a number that no call has.
pub mod old {
    macro_rules! old_calls {
        ($($name:ident = $call:ident),*) => {
            #[cfg(not(target_arch = "x86_64"))]
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Absent { $($name),* }
            $(
                #[cfg(target_arch = "x86_64")]
                pub const $name: i64 = libc::$call;
                #[cfg(not(target_arch = "x86_64"))]
                pub const $name: i64 = -1 - Absent::$name as i64;
            )*
        };
    }
    old_calls!(
        OPEN = SYS_open,
        CREAT = SYS_creat,
        MKDIR = SYS_mkdir,
        RMDIR = SYS_rmdir,
        RENAME = SYS_rename,
        PAUSE = SYS_pause,
        INOTIFY_INIT = SYS_inotify_init,
        UNLINK = SYS_unlink,
        LINK = SYS_link,
        CHMOD = SYS_chmod,
        CHOWN = SYS_chown,
        LCHOWN = SYS_lchown,
        FORK = SYS_fork,
        VFORK = SYS_vfork,
        POLL = SYS_poll,
        SELECT = SYS_select,
        EPOLL_WAIT = SYS_epoll_wait,
        ALARM = SYS_alarm
    );

    pub const RENAMEAT: i64 = if cfg!(target_arch = "x86_64") { 264 } else { 38 };

    #[cfg(target_arch = "x86_64")]
    #[rustfmt::skip]
    pub const HARMLESS: &[i64] = {
        use libc::*;
        &[
            OPEN, UNLINK, FORK, VFORK, POLL, SELECT, EPOLL_WAIT, ALARM, CREAT, SYS_stat, SYS_lstat,
            SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir, SYS_rmdir, SYS_mknod, SYS_rename, SYS_renameat,
            LINK, SYS_symlink, SYS_pipe, SYS_dup2, SYS_epoll_create, SYS_eventfd, SYS_pause, SYS_time,
            SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl, SYS_sendfile, SYS_fadvise64,
        ]
    };

    /// `renameat`, `sendfile`, `getrlimit`, `setrlimit` and `fadvise64`, which libc does not name everywhere.
    #[cfg(target_arch = "aarch64")]
    pub const HARMLESS: &[i64] = &[38, 71, 163, 164, 223];
}

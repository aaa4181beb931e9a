//! The host's own limits, which gradeline inherits: lifting them, and telling when a run has met one.
//!
//! A program that meets one has had less than the assignment promised it. That is an [`Error`], so it
//! becomes a `grader-error` and is never cached.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};
use walkdir::WalkDir;

use super::processes;
use super::sandbox::calls::old;
use super::sys::{HeldCall, read_words};
use crate::error::{Error, Result};
use crate::model::{Budget, Ending, Transcript, size};

const LEAST_FREE_SPACE: u64 = 16 << 20;
const LEAST_FREE_INODES: u64 = 64;
/// With room for this many more tasks, a run's own limit is met before the host's.
const AMPLE_TASKS: u64 = 2048;
/// Other runs start tasks too, so a start can fail although this many were free a moment before.
const FEW_TASKS: u64 = 8;
pub const OPEN_FILES: u64 = 1024;

/// The limits that could not be lifted.
pub struct HostLimits {
    stack: Option<u64>,
    file_size: Option<u64>,
    address_space: Option<u64>,
    data: Option<u64>,
    open_files: Option<u64>,
    cpu_seconds: Option<u64>,
    /// Empty if there is ample room.
    tasks: Vec<TaskLimit>,
    scratch: PathBuf,
}

/// A limit on processes and threads together.
enum TaskLimit {
    PerUser(u64),
    /// The folder of a control group, such as a container's or a cluster job's.
    ControlGroup(PathBuf),
}

impl HostLimits {
    pub fn lift(scratch: &Path) -> Self {
        let per_user = lift(Resource::Nproc).filter(|_| !rustix::process::geteuid().is_root());
        let mut tasks = Vec::from_iter(control_groups().map(TaskLimit::ControlGroup));
        // Counting a user's tasks takes a search of /proc, which a generous limit is not worth.
        tasks.extend(per_user.filter(|&most| most < AMPLE_TASKS * 4).map(TaskLimit::PerUser));
        tasks.retain(|limit| limit.room().is_some_and(|room| room < AMPLE_TASKS));
        Self {
            stack: lift_ceiling(Resource::Stack),
            file_size: lift_ceiling(Resource::Fsize),
            address_space: lift(Resource::As),
            data: lift(Resource::Data),
            open_files: lift(Resource::Nofile).filter(|&most| most < OPEN_FILES),
            cpu_seconds: lift(Resource::Cpu),
            tasks,
            scratch: scratch.to_owned(),
        }
    }

    /// Whether each new mapping must be held, to see if it fits.
    pub fn limits_mappings(&self) -> bool {
        self.address_space.or(self.data).is_some()
    }

    /// For `doctor`: each limit that a run with the default limits or a build could meet.
    pub fn describe(&self) -> Vec<String> {
        let free = self.free_space().filter(|&free| free < Budget::TOOL.disk);
        let limits = [
            self.stack.map(stack_limit),
            self.file_size.map(file_size_limit),
            self.address_space.map(address_space_limit),
            self.data.map(data_limit),
            self.open_files.map(open_files_limit),
            self.cpu_seconds.map(|most| format!("{most} s of CPU time for a process (`ulimit -t`)")),
            free.map(|free| {
                format!("{} of free space in {} (set TMPDIR)", size(free), self.temporary_folder())
            }),
        ];
        limits.into_iter().flatten().chain(self.tasks.iter().map(TaskLimit::describe)).collect()
    }

    pub fn explain_failed_start(&self, error: std::io::Error) -> Error {
        match self.tasks.first().filter(|_| error.raw_os_error() == Some(libc::EAGAIN)) {
            Some(limit) => met(limit.describe()),
            None => Error::internal(format_args!("cannot start a program: {error}")),
        }
    }

    /// Zero if no more files can be made.
    fn free_space(&self) -> Option<u64> {
        let disk = rustix::fs::statvfs(&self.scratch).ok()?;
        let no_inodes = disk.f_files > 0 && disk.f_favail < LEAST_FREE_INODES;
        Some(if no_inodes { 0 } else { disk.f_bavail.saturating_mul(disk.f_frsize) })
    }

    fn temporary_folder(&self) -> std::path::Display<'_> {
        self.scratch.parent().unwrap_or(&self.scratch).display()
    }

    fn full(&self) -> Error {
        Error::internal(format_args!("{} is nearly full; free some or set TMPDIR", self.temporary_folder()))
    }
}

/// Watches one run for signs that it has met a limit of the host.
pub struct LimitWatch<'a> {
    host: &'a HostLimits,
    budget: Budget,
    folders: [&'a Path; 2],
    /// A limit that the run came so near that it is to blame if the run fails.
    suspect: Option<String>,
    /// The first process, until its stack limit has been set to the budget's: see [`stack_at_start`].
    oversized_stack: Option<Pid>,
}

/// The kernel leaves room below the stack only for the limit in force as a program starts. So that a program
/// can raise its own, it starts with all its memory as the limit, which is lowered at its first held call.
pub fn stack_at_start(budget: &Budget, will_be_lowered: bool) -> u64 {
    if will_be_lowered { budget.stack.max(budget.memory) } else { budget.stack }
}

impl<'a> LimitWatch<'a> {
    pub fn new(
        host: &'a HostLimits,
        budget: Budget,
        folders: [&'a Path; 2],
        oversized_stack: Option<i32>,
    ) -> Self {
        Self {
            host,
            budget,
            folders,
            suspect: None,
            oversized_stack: oversized_stack.and_then(Pid::from_raw),
        }
    }

    pub fn check_space(&self) -> Result<()> {
        match self.host.free_space() {
            Some(free) if free < LEAST_FREE_SPACE => Err(self.host.full()),
            _ => Ok(()),
        }
    }

    pub fn check_call(&mut self, call: &HeldCall) -> Result<()> {
        if let Some(process) = self.oversized_stack.take() {
            let current = Some(self.budget.stack).into_iter().chain(self.host.stack).min();
            let _ = rustix::process::prlimit(
                Some(process),
                Resource::Stack,
                Rlimit { current, maximum: self.host.stack },
            );
        }
        match call.number {
            // A file that has no name takes its space with it when the program ends.
            libc::SYS_exit_group => self.check_space(),
            libc::SYS_clone | old::FORK | old::VFORK => self.check_tasks(),
            libc::SYS_mmap => self.check_mapping(call),
            libc::SYS_prlimit64 => {
                self.check_stack_request(call);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// A program may raise its own limit on the stack, which it cannot do past the host's.
    fn check_stack_request(&mut self, call: &HeldCall) {
        if let Some(most) = self.host.stack.filter(|_| call.args[1] == libc::RLIMIT_STACK as u64)
            && let Some(wanted) = read_words::<2>(call.thread, call.args[2])
            && wanted.iter().any(|&limit| limit as u64 > most)
        {
            self.suspect = Some(stack_limit(most));
        }
    }

    fn check_tasks(&mut self) -> Result<()> {
        for limit in &self.host.tasks {
            match limit.room() {
                Some(0) => return Err(met(limit.describe())),
                Some(..FEW_TASKS) => self.suspect = Some(limit.describe()),
                _ => {}
            }
        }
        Ok(())
    }

    fn check_mapping(&mut self, call: &HeldCall) -> Result<()> {
        let [_, length, protection, flags, ..] = call.args;
        let writable = protection as i32 & libc::PROT_WRITE != 0;
        let passes = |limit: Option<u64>, label| {
            let used = processes::memory_figure(call.thread, label)?;
            limit.filter(|&most| used.saturating_add(length) > most)
        };
        let over = passes(self.host.address_space.filter(|_| flags as i32 & libc::MAP_FIXED == 0), "VmSize:")
            .map(address_space_limit)
            .or_else(|| passes(self.host.data.filter(|_| writable), "VmData:").map(data_limit));
        match over {
            // More than the machine has is refused on any host.
            Some(_)
                if writable
                    && length > processes::machine_memory()
                    && flags as i32 & libc::MAP_NORESERVE == 0 => {}
            Some(limit) if writable => return Err(met(limit)),
            // Runtimes try to reserve far more than they need, and often make do with less.
            Some(limit) => self.suspect = Some(limit),
            None => {}
        }
        Ok(())
    }

    /// Call once the run has ended.
    pub fn check_ending(&self, run: &Transcript) -> Result<()> {
        self.check_space()?;
        let died_of =
            |signal| [Ending::Signalled(signal), Ending::Exited(128 + signal)].contains(&run.ending);
        let says = |words: &str| String::from_utf8_lossy(&run.errors()).contains(words);
        let failed = matches!(run.ending, Ending::Signalled(_) | Ending::Exited(1..));
        let has_file_of = |length| {
            let mut entries = self.folders.iter().flat_map(WalkDir::new).flatten();
            entries.any(|entry| entry.metadata().is_ok_and(|file| file.is_file() && file.len() == length))
        };
        let host = self.host;
        if failed
            && host.free_space().is_some_and(|free| free < self.budget.disk)
            && says("No space left on device")
        {
            return Err(host.full());
        }
        let stack = host
            .stack
            .filter(|&most| most < self.budget.stack && (died_of(libc::SIGSEGV) || says("stack overflow")));
        let file_size = host.file_size.filter(|&most| {
            most <= self.budget.disk
                && (died_of(libc::SIGXFSZ) || says("File too large") || has_file_of(most))
        });
        let limit = (stack.map(stack_limit).or(file_size.map(file_size_limit)))
            .or(host.open_files.filter(|_| says("Too many open files")).map(open_files_limit))
            // A stack that cannot grow makes no call that could be held.
            .or(host
                .address_space
                .filter(|&most| died_of(libc::SIGSEGV) && most < self.budget.memory)
                .map(address_space_limit))
            .or(self.suspect.clone().filter(|_| failed));
        limit.map_or(Ok(()), |limit| Err(met(limit)))
    }
}

impl TaskLimit {
    /// How many more tasks can start. None if there is no limit.
    fn room(&self) -> Option<u64> {
        match self {
            Self::PerUser(most) => {
                let user = rustix::process::getuid().as_raw();
                let folders = processes::all().filter_map(|id| fs::metadata(format!("/proc/{id}/task")).ok());
                // The folder has a link for each thread, and two of its own.
                let tasks =
                    folders.filter(|folder| folder.uid() == user).map(|folder| folder.nlink().max(3) - 2);
                Some(most.saturating_sub(tasks.sum()))
            }
            Self::ControlGroup(folder) => {
                let read = |name| fs::read_to_string(folder.join(name)).ok()?.trim().parse::<u64>().ok();
                Some(read("pids.max")?.saturating_sub(read("pids.current")?))
            }
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::PerUser(most) => format!("{most} processes and threads for each user (`ulimit -u`)"),
            Self::ControlGroup(folder) => {
                format!("the processes and threads in {}/pids.max", folder.display())
            }
        }
    }
}

/// Those that gradeline is in, and those above them.
fn control_groups() -> impl Iterator<Item = PathBuf> {
    let own = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let folders = own.lines().filter_map(|line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, "", path] => Some(PathBuf::from(format!("/sys/fs/cgroup{path}"))),
        [_, "pids", path] => Some(PathBuf::from(format!("/sys/fs/cgroup/pids{path}"))),
        _ => None,
    });
    let with_parents = folders.flat_map(|folder| Vec::from_iter(folder.ancestors().map(PathBuf::from)));
    Vec::from_iter(with_parents.filter(|folder| folder.starts_with("/sys/fs/cgroup"))).into_iter()
}

/// Removes the hard limit if we may, and gives what is left of it. Each run sets its own soft limit.
fn lift_ceiling(resource: Resource) -> Option<u64> {
    let _ = setrlimit(resource, Rlimit { maximum: None, ..getrlimit(resource) });
    getrlimit(resource).maximum
}

fn lift(resource: Resource) -> Option<u64> {
    let maximum = lift_ceiling(resource);
    let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    maximum
}

fn met(limit: String) -> Error {
    Error::internal(format_args!("the run met a limit of this machine, not of the assignment: {limit}"))
}

fn stack_limit(most: u64) -> String {
    format!("{} of stack (`ulimit -s`)", size(most))
}

fn file_size_limit(most: u64) -> String {
    format!("{} for a file (`ulimit -f`)", size(most))
}

fn address_space_limit(most: u64) -> String {
    format!("{} of address space (`ulimit -v`)", size(most))
}

fn data_limit(most: u64) -> String {
    format!("{} of data (`ulimit -d`)", size(most))
}

fn open_files_limit(most: u64) -> String {
    format!("{most} open files (`ulimit -n`)")
}

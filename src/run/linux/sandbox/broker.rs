//! Answers the calls that ordinary programs need and that neither Landlock nor a filter can judge.
//!
//! A program can change its memory after we have read it. So a call whose path we read is either
//! carried out here, on our copy, or left to Landlock.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Mode, OFlags, ResolveFlags, Timespec, Timestamps};

use super::calls::{SIGNALS, old};

use crate::run::linux::sys::{Notification, Reply, group_of, read_path, read_words};

/// What runtimes and sanitizers read about their own process.
const PROCESS_FILES: &[&str] =
    &["maps", "smaps", "stat", "statm", "status", "cmdline", "environ", "auxv", "task"];

/// `tmpfile` and many students ignore `TMPDIR`, and shared memory has a place of its own.
const SHARED_FOLDERS: [(&str, &str); 2] = [("/tmp", ".tmp-"), ("/dev/shm", ".shm-")];

pub struct Broker<'a> {
    pub folder: &'a Path,
    pub group: i32,
}

impl Broker<'_> {
    /// None if the call is not the broker's.
    pub fn answer(&self, call: &Notification) -> Option<Reply> {
        let [first, second, third, fourth, ..] = call.args;
        let (thread, here) = (call.thread, libc::AT_FDCWD as u64);
        let outcome = match call.number {
            old::OPEN => self.open(thread, first, second, third),
            libc::SYS_openat => self.open(thread, second, third, fourth),
            old::UNLINK => self.unlink(thread, first),
            libc::SYS_unlinkat => self.unlink(thread, second),
            old::LINK => self.link(thread, first, second),
            libc::SYS_linkat => self.link(thread, second, fourth),
            old::CHMOD => self.chmod(thread, here, first, second),
            libc::SYS_fchmod => self.chmod(thread, first, 0, second),
            libc::SYS_fchmodat => self.chmod(thread, first, second, third),
            libc::SYS_utimensat => self.touch(thread, first, second, third),
            number if SIGNALS.contains(&number) => Ok(self.signal(number, first as i32)),
            _ => return None,
        };
        Some(outcome.unwrap_or_else(|error| Reply::Fail(error.raw_os_error().unwrap_or(libc::EPERM))))
    }

    fn signal(&self, call: i64, target: i32) -> Reply {
        let own_group = call == libc::SYS_kill && (target == 0 || target == -self.group);
        match group_of(target) {
            _ if own_group => Reply::Continue,
            Some(group) if group == self.group => Reply::Continue,
            None if target > 0 => Reply::Fail(libc::ESRCH),
            _ => Reply::Fail(libc::EPERM),
        }
    }

    fn open(&self, thread: i32, path: u64, flags: u64, mode: u64) -> io::Result<Reply> {
        let Some(path) = read_path(thread, path) else {
            return Ok(Reply::Continue);
        };
        let flags = OFlags::from_bits_retain(flags as u32);
        let file = if flags.contains(OFlags::PATH) {
            return Ok(Reply::Continue);
        } else if let Some(own) = self.process_file(thread, &path) {
            fs::File::open(own)?.into()
        } else if let Some(name) = stand_in_name(&path, flags.contains(OFlags::TMPFILE)) {
            self.open_in_folder(&name, flags, mode)?
        } else {
            return Ok(Reply::Continue);
        };
        Ok(Reply::Open { file, close_on_exec: flags.contains(OFlags::CLOEXEC) })
    }

    /// Granting all of `/proc` would show every other process's command line.
    fn process_file(&self, thread: i32, path: &Path) -> Option<PathBuf> {
        let (process, rest) = path.to_str()?.strip_prefix("/proc/")?.split_once('/')?;
        let process = if process == "self" { thread } else { process.parse().ok()? };
        let of_a_thread = rest.strip_prefix("task/").and_then(|rest| rest.split_once('/'));
        let name = of_a_thread.filter(|(id, _)| id.parse::<u32>().is_ok()).map_or(rest, |(_, name)| name);
        let allowed =
            PROCESS_FILES.contains(&name.trim_end_matches('/')) && group_of(process) == Some(self.group);
        allowed.then(|| format!("/proc/{process}/{rest}").into())
    }

    fn open_in_folder(&self, name: &Path, flags: OFlags, mode: u64) -> io::Result<OwnedFd> {
        // A link could lead anywhere, and opening a named pipe could block for ever.
        let guarded = flags | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file =
            rustix::fs::open(self.folder.join(name), guarded, Mode::from_raw_mode(mode as u32 & 0o777))?;
        rustix::fs::fcntl_setfl(&file, flags)?;
        Ok(file)
    }

    fn unlink(&self, thread: i32, path: u64) -> io::Result<Reply> {
        match self.stand_in(thread, path) {
            Some(file) => fs::remove_file(file).map(|()| Reply::Return(0)),
            None => Ok(Reply::Continue),
        }
    }

    /// This is how `sem_open` makes a semaphore, and so Python's `multiprocessing` a lock.
    fn link(&self, thread: i32, from: u64, to: u64) -> io::Result<Reply> {
        match self.stand_in(thread, from).zip(self.stand_in(thread, to)) {
            Some((from, to)) => fs::hard_link(from, to).map(|()| Reply::Return(0)),
            None => Ok(Reply::Continue),
        }
    }

    fn stand_in(&self, thread: i32, path: u64) -> Option<PathBuf> {
        Some(self.folder.join(stand_in_name(&read_path(thread, path)?, false)?))
    }

    fn chmod(&self, thread: i32, at: u64, path: u64, mode: u64) -> io::Result<Reply> {
        let file = self.own_file(thread, at, path)?;
        // gradeline must still be able to measure the folder and read what was written.
        let kept = if fs::metadata(link_to(&file))?.is_dir() { 0o500 } else { 0o400 };
        fs::set_permissions(link_to(&file), fs::Permissions::from_mode(mode as u32 & 0o777 | kept))?;
        Ok(Reply::Return(0))
    }

    fn touch(&self, thread: i32, at: u64, path: u64, times: u64) -> io::Result<Reply> {
        let file = self.own_file(thread, at, path)?;
        let now = [0, libc::UTIME_NOW, 0, libc::UTIME_NOW];
        let times = if times == 0 { Some(now) } else { read_words(thread, times) };
        let [read, read_ns, written, written_ns] = times.ok_or(rustix::io::Errno::FAULT)?;
        let times = Timestamps {
            last_access: Timespec { tv_sec: read, tv_nsec: read_ns },
            last_modification: Timespec { tv_sec: written, tv_nsec: written_ns },
        };
        rustix::fs::utimensat(CWD, link_to(&file), &times, AtFlags::empty())?;
        Ok(Reply::Return(0))
    }

    /// Opens the file that a call names, and refuses it unless it lies in the run's folder.
    fn own_file(&self, thread: i32, at: u64, path: u64) -> io::Result<OwnedFd> {
        let base = match at as i32 {
            libc::AT_FDCWD => format!("/proc/{thread}/cwd"),
            fd => format!("/proc/{thread}/fd/{fd}"),
        };
        let handle = OFlags::PATH | OFlags::CLOEXEC;
        let mut file = rustix::fs::open(base, handle, Mode::empty())?;
        if path != 0 {
            let path = read_path(thread, path).ok_or(rustix::io::Errno::FAULT)?;
            file = rustix::fs::openat2(&file, path, handle, Mode::empty(), ResolveFlags::NO_MAGICLINKS)?;
        }
        let inside = fs::read_link(link_to(&file))?.starts_with(self.folder);
        if inside { Ok(file) } else { Err(rustix::io::Errno::PERM.into()) }
    }
}

/// The name in the run's folder of a file directly in one of the [`SHARED_FOLDERS`].
fn stand_in_name(path: &Path, unnamed: bool) -> Option<PathBuf> {
    let parent = if unnamed { path } else { path.parent()? };
    let (_, prefix) = SHARED_FOLDERS.iter().find(|(shared, _)| parent == Path::new(shared))?;
    if unnamed {
        return Some(".".into());
    }
    let mut name = OsString::from(prefix);
    name.push(path.file_name()?);
    Some(name.into())
}

fn link_to(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

//! The broker's part for files: what Landlock does not guard, what it cannot allow, and `/tmp`.

use std::ffi::OsString;
use std::fs;
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Mode, OFlags, RenameFlags, Timespec, Timestamps};
use rustix::io::Errno;

use super::broker::{Answer, Denial};
use super::calls::old;
use super::filter::Policy;
use crate::model::Refusal;
use crate::run::linux::process_tree::ProcessTree;
use crate::run::linux::processes::{self, link_to};
use crate::run::linux::sys::{HeldCall, Reply, read_path, read_words};

/// What programs, runtimes and sanitizers read about their own process.
pub const PROCESS_FILES: &[&str] = &[
    "maps", "smaps", "stat", "statm", "status", "cmdline", "comm", "environ", "auxv", "limits", "io", "fd",
    "task",
];

/// The folders that all users share, each with the name of its stand-in. `shim/temporary.c` has the same list.
const SHARED_FOLDERS: [(&str, &str); 3] = [("/tmp", "tmp"), ("/var/tmp", "var-tmp"), ("/dev/shm", "shm")];

/// Runtimes look here for a container's limits and the like, and do without. A denial is not worth reporting.
const PROBED_BY_RUNTIMES: &[&str] = &[
    "/sys",
    "/proc/self",
    "/proc/sys",
    "/proc/net",
    "/proc/cgroups",
    "/proc/mounts",
    "/proc/version_signature",
    "/run/nscd",
    "/var/run/nscd",
    "/run/systemd",
];

/// A run's own `/tmp`, `/var/tmp` and `/dev/shm`.
pub struct TemporaryFolders<'a> {
    /// The run's `TMPDIR`. The stand-ins are made in it when they are first used.
    pub root: &'a Path,
    /// The entries of the real folders that the run must still reach, such as gradeline's own.
    real: Vec<PathBuf>,
}

impl<'a> TemporaryFolders<'a> {
    pub fn new<'p>(root: &'a Path, needed: impl Iterator<Item = &'p PathBuf>) -> Self {
        let entry_that_holds = |path: &Path| {
            let inside =
                |(shared, _)| Some(Path::new(shared).join(path.strip_prefix(shared).ok()?.iter().next()?));
            SHARED_FOLDERS.into_iter().find_map(inside)
        };
        let mut real =
            Vec::from_iter(needed.filter_map(|path| entry_that_holds(path)).chain(entry_that_holds(root)));
        real.sort();
        real.dedup();
        Self { root, real }
    }

    /// The value of `GRADELINE_TMP`, which tells the shim the same.
    pub fn for_the_shim(&self) -> String {
        let paths = [self.root].into_iter().chain(self.real.iter().map(PathBuf::as_path));
        Vec::from_iter(paths.map(Path::to_string_lossy)).join(":")
    }

    fn stand_in(&self, path: &Path) -> Option<PathBuf> {
        let (rest, name) =
            SHARED_FOLDERS.iter().find_map(|(shared, name)| Some((path.strip_prefix(shared).ok()?, name)))?;
        if self.real.iter().any(|real| path.starts_with(real)) {
            return None;
        }
        let folder = self.root.join(name);
        let _ = rustix::fs::mkdir(&folder, Mode::RWXU);
        Some(folder.join(rest))
    }
}

pub struct Files<'a> {
    pub policy: Policy,
    pub folder: &'a Path,
    pub temporary: &'a TemporaryFolders<'a>,
}

/// A name in a folder that is the run's own.
struct Entry {
    folder: OwnedFd,
    name: OsString,
    /// The program called it by a path in one of the [`SHARED_FOLDERS`].
    is_stand_in: bool,
}

const HERE: u64 = libc::AT_FDCWD as u64;

impl Files<'_> {
    /// A call that is not about a file is let through.
    pub fn answer(&self, call: &HeldCall, tree: &ProcessTree) -> Answer {
        let [first, second, third, fourth, fifth, _] = call.args;
        let thread = call.thread;
        match call.number {
            old::OPEN => self.open(thread, first, second, third, tree),
            libc::SYS_openat => self.open(thread, second, third, fourth, tree),
            old::MKDIR => self.make_folder(thread, first, second),
            libc::SYS_mkdirat => self.make_folder(thread, second, third),
            old::UNLINK => self.unlink(thread, first, 0),
            old::RMDIR => self.unlink(thread, first, libc::AT_REMOVEDIR as u64),
            libc::SYS_unlinkat => self.unlink(thread, second, third),
            old::LINK => self.link(thread, [HERE, first, HERE, second]),
            libc::SYS_linkat if fifth == 0 => self.link(thread, [first, second, third, fourth]),
            old::RENAME => self.rename(thread, [HERE, first, HERE, second], 0),
            old::RENAMEAT => self.rename(thread, [first, second, third, fourth], 0),
            libc::SYS_renameat2 => self.rename(thread, [first, second, third, fourth], fifth),
            old::CHMOD => self.chmod(thread, HERE, first, second),
            libc::SYS_fchmod => self.chmod(thread, first, 0, second),
            libc::SYS_fchmodat => self.chmod(thread, first, second, third),
            libc::SYS_utimensat => self.touch(thread, first, second, third, fourth),
            libc::SYS_truncate => self.truncate(thread, first, second),
            _ => Ok(Reply::Continue),
        }
    }

    /// None if the denial of this path is none of the sandbox's doing, or of no interest.
    pub fn refusal_of(&self, thread: i32, path: &Path) -> Option<Refusal> {
        if let Some(stand_in) = self.temporary.stand_in(path) {
            let hides_folder =
                path.parent().is_some_and(Path::exists) && !stand_in.parent().is_some_and(Path::exists);
            // Every JVM on the machine keeps its statistics under this name.
            let is_probe = path.to_string_lossy().starts_with("/tmp/hsperfdata_");
            if is_probe || !(path.exists() || hides_folder) {
                return None;
            }
        }
        let whole = fs::read_link(format!("/proc/{thread}/cwd")).unwrap_or_default().join(path);
        let climbs = whole.components().any(|part| part == std::path::Component::ParentDir);
        let is_probe = PROBED_BY_RUNTIMES.iter().any(|probed| whole.starts_with(probed));
        (!is_probe && (climbs || !self.is_own(&whole)))
            .then(|| Refusal::Path(path.to_string_lossy().into_owned()))
    }

    fn is_own(&self, real_path: &Path) -> bool {
        real_path.starts_with(self.folder) || real_path.starts_with(self.temporary.root)
    }

    fn open(&self, thread: i32, path: u64, flags: u64, mode: u64, tree: &ProcessTree) -> Answer {
        let flags = OFlags::from_bits_retain(flags as u32);
        let can_answer = self.policy.hands_over_descriptors() && !flags.contains(OFlags::PATH);
        let Some(path) = can_answer.then(|| read_path(thread, path)).flatten() else {
            return Ok(Reply::Continue);
        };
        let file = if let Some(own) = process_file(thread, &path, tree) {
            fs::File::open(own)?.into()
        } else if let Some(entry) = self.stand_in(thread, &path)? {
            // A link could lead anywhere, and opening a named pipe could block for ever.
            let guarded = flags | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
            let file = rustix::fs::openat(entry.folder, entry.name, guarded, new_mode(thread, mode))?;
            rustix::fs::fcntl_setfl(&file, flags)?;
            file
        } else {
            return Ok(Reply::Continue);
        };
        Ok(Reply::Open { file, close_on_exec: flags.contains(OFlags::CLOEXEC), replacing: None })
    }

    fn make_folder(&self, thread: i32, path: u64, mode: u64) -> Answer {
        let Some(entry) = self.stand_in(thread, &path_at(thread, path)?)? else { return Ok(Reply::Continue) };
        done(rustix::fs::mkdirat(entry.folder, entry.name, new_mode(thread, mode)))
    }

    fn unlink(&self, thread: i32, path: u64, flags: u64) -> Answer {
        let Some(entry) = self.stand_in(thread, &path_at(thread, path)?)? else { return Ok(Reply::Continue) };
        done(rustix::fs::unlinkat(entry.folder, entry.name, AtFlags::from_bits_retain(flags as u32)))
    }

    fn link(&self, thread: i32, paths: [u64; 4]) -> Answer {
        let Some([from, to]) = self.both_ends(thread, paths) else { return Ok(Reply::Continue) };
        done(rustix::fs::linkat(from.folder, from.name, to.folder, to.name, AtFlags::empty()))
    }

    fn rename(&self, thread: i32, paths: [u64; 4], flags: u64) -> Answer {
        let Some([from, to]) = self.both_ends(thread, paths) else { return Ok(Reply::Continue) };
        let flags = RenameFlags::from_bits_retain(flags as u32) - RenameFlags::WHITEOUT;
        done(rustix::fs::renameat_with(from.folder, from.name, to.folder, to.name, flags))
    }

    /// None where the kernel can be left to it. Landlock 1 denies every move from one folder to another.
    fn both_ends(&self, thread: i32, [from_at, from, to_at, to]: [u64; 4]) -> Option<[Entry; 2]> {
        let entry = |at, path| self.own_entry(thread, at, &read_path(thread, path)?).ok();
        let ends = [entry(from_at, from)?, entry(to_at, to)?];
        (self.policy.landlock == 1 || ends.iter().any(|end| end.is_stand_in)).then_some(ends)
    }

    fn chmod(&self, thread: i32, at: u64, path: u64, mode: u64) -> Answer {
        let file = self.named_file(thread, at, path, OFlags::empty())?;
        // gradeline must still be able to measure the folder and read what was written.
        let kept = if fs::metadata(link_to(&file))?.is_dir() { 0o500 } else { 0o400 };
        done(fs::set_permissions(link_to(&file), fs::Permissions::from_mode(mode as u32 & 0o777 | kept)))
    }

    fn touch(&self, thread: i32, at: u64, path: u64, times: u64, flags: u64) -> Answer {
        let follows = flags as i32 & libc::AT_SYMLINK_NOFOLLOW == 0;
        let file =
            self.named_file(thread, at, path, if follows { OFlags::empty() } else { OFlags::NOFOLLOW })?;
        let now = [0, libc::UTIME_NOW, 0, libc::UTIME_NOW];
        let times = if times == 0 { Some(now) } else { read_words(thread, times) };
        let [read, read_ns, written, written_ns] = times.ok_or(Errno::FAULT)?;
        let times = Timestamps {
            last_access: Timespec { tv_sec: read, tv_nsec: read_ns },
            last_modification: Timespec { tv_sec: written, tv_nsec: written_ns },
        };
        done(rustix::fs::utimensat(CWD, link_to(&file), &times, AtFlags::empty()))
    }

    fn truncate(&self, thread: i32, path: u64, length: u64) -> Answer {
        let file = self.own_file(thread, HERE, &path_at(thread, path)?, OFlags::empty())?;
        let file = rustix::fs::open(
            link_to(&file),
            OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC,
            Mode::empty(),
        )?;
        done(rustix::fs::ftruncate(file, length))
    }

    /// With a null path, the call is about the descriptor itself.
    fn named_file(&self, thread: i32, at: u64, path: u64, flags: OFlags) -> Answer<OwnedFd> {
        match path {
            0 => self.checked(handle(base(thread, at), OFlags::empty())?, Path::new("an open file")),
            _ => self.own_file(thread, at, &path_at(thread, path)?, flags),
        }
    }

    /// Opens the file that a call names, and refuses it unless it is the run's own.
    pub fn own_file(&self, thread: i32, at: u64, path: &Path, flags: OFlags) -> Answer<OwnedFd> {
        let real = self.temporary.stand_in(path).unwrap_or_else(|| as_seen_by(thread, at, path));
        self.checked(handle(real, flags)?, path)
    }

    fn checked(&self, file: OwnedFd, name: &Path) -> Answer<OwnedFd> {
        match self.is_own(&fs::read_link(link_to(&file))?) {
            true => Ok(file),
            false if PROBED_BY_RUNTIMES.iter().any(|probed| name.starts_with(probed)) => {
                Err(Errno::PERM.into())
            }
            false => Err(Denial::Refused(Refusal::Path(name.to_string_lossy().into_owned()), libc::EPERM)),
        }
    }

    fn own_entry(&self, thread: i32, at: u64, path: &Path) -> Answer<Entry> {
        let stand_in = self.temporary.stand_in(path);
        let is_stand_in = stand_in.is_some();
        let real = stand_in.unwrap_or_else(|| as_seen_by(thread, at, path));
        let (folder, name) = real.parent().zip(real.file_name()).ok_or(Errno::INVAL)?;
        let folder = self.checked(handle(folder, OFlags::DIRECTORY)?, path)?;
        Ok(Entry { folder, name: name.to_owned(), is_stand_in })
    }

    /// None if the path is not in a shared folder. Where we cannot open a file for the program, nothing
    /// else is moved either, or its calls would disagree.
    fn stand_in(&self, thread: i32, path: &Path) -> Answer<Option<Entry>> {
        let is_moved = self.policy.hands_over_descriptors() && self.temporary.stand_in(path).is_some();
        is_moved.then(|| self.own_entry(thread, HERE, path)).transpose()
    }
}

/// Granting all of `/proc` would show every other process's command line.
fn process_file(thread: i32, path: &Path, tree: &ProcessTree) -> Option<PathBuf> {
    let (process, rest) = path.to_str()?.strip_prefix("/proc/")?.split_once('/')?;
    let process = if process == "self" { processes::process_of(thread)? } else { process.parse().ok()? };
    let of_a_thread = rest.strip_prefix("task/").and_then(|rest| rest.split_once('/'));
    let name = of_a_thread.filter(|(id, _)| id.parse::<u32>().is_ok()).map_or(rest, |(_, name)| name);
    let allowed = PROCESS_FILES.contains(&name.trim_end_matches('/')) && tree.contains(process);
    allowed.then(|| format!("/proc/{process}/{rest}").into())
}

/// A path by which gradeline reaches what the thread means. Whatever it leads to must still be checked.
fn as_seen_by(thread: i32, at: u64, path: &Path) -> PathBuf {
    match path.strip_prefix("/proc/self") {
        Ok(rest) => Path::new(&format!("/proc/{thread}")).join(rest),
        Err(_) => base(thread, at).join(path),
    }
}

fn base(thread: i32, at: u64) -> PathBuf {
    match at as i32 {
        libc::AT_FDCWD => format!("/proc/{thread}/cwd").into(),
        fd => format!("/proc/{thread}/fd/{fd}").into(),
    }
}

/// Opening a file in this way has no effect on it.
fn handle(path: impl AsRef<Path>, flags: OFlags) -> Result<OwnedFd, Errno> {
    rustix::fs::open(path.as_ref(), OFlags::PATH | OFlags::CLOEXEC | flags, Mode::empty())
}

fn path_at(thread: i32, address: u64) -> Result<PathBuf, Errno> {
    let path = read_path(thread, address).ok_or(Errno::FAULT)?;
    if path.as_os_str().is_empty() { Err(Errno::NOENT) } else { Ok(path) }
}

fn new_mode(thread: i32, mode: u64) -> Mode {
    Mode::from_raw_mode(mode as u32 & 0o777 & !processes::umask(thread).unwrap_or(0o022))
}

fn done(outcome: Result<(), impl Into<std::io::Error>>) -> Answer {
    outcome?;
    Ok(Reply::Return(0))
}

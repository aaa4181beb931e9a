//! Protects files where there is no Landlock: root gives each run a user of its own.
//!
//! The users are bare numbers, with no account. A run owns its two folders while it lasts. A folder in the
//! scratch space that it may only read, such as a built program, gets a group that only its readers are in.
//! Everything else is protected by its ordinary permissions.

use std::collections::HashMap;
use std::fs::{self, Permissions};
use std::io;
use std::ops::Range;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt as _;

use crate::run::linux::sys::User;
use crate::run::scratch::remove_tree;

/// Above the ids that Linux distributions give to accounts, and within the 65,536 that a container has.
const IDS: Range<u32> = 60_578..61_184;
const WORLD_WRITABLE: [&str; 4] = ["/tmp", "/var/tmp", "/dev/shm", "/run/lock"];

pub struct Users {
    scratch: PathBuf,
    /// The ids that this machine's own accounts and groups have.
    taken: Vec<u32>,
    /// Each folder that is open to some runs, with its group and the number of those runs.
    shared: Mutex<HashMap<PathBuf, (Id, usize)>>,
}

/// Ours while the socket is bound, so that no other gradeline on the machine uses it meanwhile.
struct Id {
    number: u32,
    _lock: UnixDatagram,
}

/// One run's user. Dropping it takes back all that the user had.
pub struct Lease<'a> {
    pub user: User,
    users: &'a Users,
    owned: [&'a Path; 2],
    shared: Vec<PathBuf>,
    _id: Id,
}

impl Users {
    pub fn new(scratch: &Path) -> io::Result<Self> {
        // Before Linux 6.4 rustix reads these from /proc on first use, which fails while we act as a run's user.
        let _ = (rustix::param::page_size(), rustix::param::clock_ticks_per_second());
        // The cache and the results are then closed to the runs from the moment that they are made.
        let usual = rustix::process::umask(rustix::fs::Mode::RWXO);
        rustix::process::umask(usual | rustix::fs::Mode::RWXO);
        for entry in fs::read_dir(scratch)? {
            fs::set_permissions(entry?.path(), Permissions::from_mode(0o700))?;
        }
        fs::set_permissions(scratch, Permissions::from_mode(0o711))?;
        let tables = ["/etc/passwd", "/etc/group"].map(|table| fs::read_to_string(table).unwrap_or_default());
        let ids = tables
            .iter()
            .flat_map(|table| table.lines())
            .filter_map(|line| line.split(':').nth(2)?.parse().ok());
        Ok(Self { scratch: scratch.to_owned(), taken: ids.collect(), shared: Mutex::default() })
    }

    pub fn lease<'a, 'p>(
        &'a self,
        owned: [&'a Path; 2],
        readable: impl Iterator<Item = &'p PathBuf>,
    ) -> io::Result<Lease<'a>> {
        let id = self.free_id()?;
        let user = User { id: id.number, groups: Vec::new() };
        let mut lease = Lease { user, users: self, owned, shared: Vec::new(), _id: id };
        for entry in owned.iter().flat_map(WalkDir::new) {
            lchown(entry?.path(), Some(lease.user.id), Some(lease.user.id))?;
        }
        for name in readable.filter_map(|path| path.strip_prefix(&self.scratch).ok()?.iter().next()) {
            let folder = self.scratch.join(name);
            if !lease.shared.contains(&folder) && !owned.contains(&folder.as_path()) {
                lease.user.groups.push(self.share(&folder)?);
                lease.shared.push(folder);
            }
        }
        Ok(lease)
    }

    fn free_id(&self) -> io::Result<Id> {
        let lock = |number| {
            let name = SocketAddr::from_abstract_name(format!("gradeline-id-{number}")).ok()?;
            Some(Id { number, _lock: UnixDatagram::bind_addr(&name).ok()? })
        };
        IDS.filter(|id| !self.taken.contains(id))
            .find_map(lock)
            .ok_or_else(|| io::Error::other("no user id is free"))
    }

    fn shared(&self) -> MutexGuard<'_, HashMap<PathBuf, (Id, usize)>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives the group that can read the folder.
    fn share(&self, folder: &Path) -> io::Result<u32> {
        let mut shared = self.shared();
        if let Some((group, readers)) = shared.get_mut(folder) {
            *readers += 1;
            return Ok(group.number);
        }
        let group = self.free_id()?;
        for entry in WalkDir::new(folder).min_depth(1) {
            let entry = entry?;
            if !entry.path_is_symlink() {
                let mode = if entry.metadata()?.mode() & 0o100 == 0 { 0o644 } else { 0o755 };
                fs::set_permissions(entry.path(), Permissions::from_mode(mode))?;
            }
        }
        let number = group.number;
        lchown(folder, None, Some(number))?;
        fs::set_permissions(folder, Permissions::from_mode(0o750))?;
        shared.insert(folder.to_owned(), (group, 1));
        Ok(number)
    }
}

impl Drop for Lease<'_> {
    /// The id will be another run's, so nothing may be left that belongs to it.
    fn drop(&mut self) {
        let close = |folder| fs::set_permissions(folder, Permissions::from_mode(0o700));
        for folder in self.owned {
            let _ = close(folder.to_owned());
            let entries = WalkDir::new(folder).into_iter().flatten();
            let files = Vec::from_iter(entries.filter_map(|entry| Some((entry.metadata().ok()?, entry))));
            for (file, entry) in files {
                let _ = match file.uid() == self.user.id {
                    true => lchown(entry.path(), Some(0), Some(0)),
                    // Some kernels let a user link to a file that it cannot read, which we would then read for it.
                    false if file.is_file() && file.nlink() > 1 => fs::remove_file(entry.path()),
                    false => Ok(()),
                };
            }
        }
        let mut shared = self.users.shared();
        for folder in &self.shared {
            if let Some((_, readers)) = shared.get_mut(folder) {
                *readers -= 1;
                if *readers == 0 {
                    let _ = close(folder.clone());
                    shared.remove(folder);
                }
            }
        }
        drop(shared);
        for entry in WORLD_WRITABLE.iter().flat_map(fs::read_dir).flatten().flatten() {
            match entry.metadata() {
                Ok(file) if file.uid() == self.user.id && file.is_dir() => remove_tree(&entry.path()),
                Ok(file) if file.uid() == self.user.id => _ = fs::remove_file(entry.path()),
                _ => {}
            }
        }
    }
}

/// Whether a user who owns nothing and is in no group could read or run this file, or one in this folder.
pub fn is_open_to_others(path: &Path) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let reachable = WalkDir::new(&path)
        .into_iter()
        .filter_entry(|entry| !entry.file_type().is_dir() || allows(entry.path(), 0o001));
    path.parent().is_none_or(is_reachable)
        && reachable.flatten().any(|entry| entry.file_type().is_file() && allows(entry.path(), 0o005))
}

/// Whether such a user could enter this folder.
pub fn is_reachable(folder: &Path) -> bool {
    folder.ancestors().all(|folder| allows(folder, 0o001))
}

fn allows(path: &Path, any_of: u32) -> bool {
    fs::metadata(path).is_ok_and(|file| file.mode() & any_of != 0)
}

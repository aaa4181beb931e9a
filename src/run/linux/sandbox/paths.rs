//! Which files a run may read: the system's programs and libraries, less anything secret among them.

use std::fs;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{FileType, Mode, OFlags};

use crate::run::linux::sys::{Access, Ruleset};

#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store",
    "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/include", "/usr/share",
    "/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/libexec", "/usr/local/include",
    "/etc/ld.so.cache", "/etc/terminfo", "/etc/ssl/openssl.cnf", "/etc/crypto-policies",
    // The ordinary tables: users, hosts, file types, time zones, locales and fonts.
    "/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/etc/hosts", "/etc/host.conf", "/etc/hostname",
    "/etc/gai.conf", "/etc/services", "/etc/protocols", "/etc/shells", "/etc/os-release", "/etc/debian_version",
    "/etc/lsb-release", "/etc/mime.types", "/etc/mailcap", "/etc/magic", "/etc/httpd/mime.types",
    "/etc/httpd/conf/mime.types", "/etc/apache2/mime.types", "/etc/localtime", "/etc/timezone",
    "/etc/locale.alias", "/etc/inputrc", "/etc/fonts", "/etc/matplotlibrc", "/etc/ssl/certs",
    "/usr/local/share/fonts", "/var/cache/fontconfig",
    "/proc/cpuinfo", "/proc/meminfo", "/proc/version", "/proc/loadavg", "/proc/stat", "/proc/uptime",
    "/proc/filesystems", "/sys/devices/system/cpu",
];

/// Folders whose names vary, as a parent and a prefix: those of cross compilers.
const SYSTEM_BY_PREFIX: &[(&str, &str)] = &[("/usr", "x86_64-"), ("/usr", "i686-"), ("/usr", "aarch64-")];

/// `/dev/tty` is the run's own terminal, since each run leads its own session.
const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"];

/// More than this many are opened anew for each run, to stay clear of the limit on open files.
const MOST_HELD_OPEN: usize = 128;

pub struct Paths {
    landlock: u32,
    secrets: Vec<PathBuf>,
    held: Vec<(OwnedFd, Access)>,
    unheld: Vec<PathBuf>,
}

impl Paths {
    pub fn new(landlock: u32, secrets: &[PathBuf]) -> Self {
        let secrets = secrets.iter().filter_map(|secret| resolve(secret)).collect();
        let mut paths = Self { landlock, secrets, held: Vec::new(), unheld: Vec::new() };
        let by_prefix = SYSTEM_BY_PREFIX.iter().flat_map(|&(parent, prefix)| {
            children(Path::new(parent)).filter(move |child| {
                child.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix))
            })
        });
        let mut system = paths.without_secrets(SYSTEM.iter().map(PathBuf::from).chain(by_prefix));
        paths.unheld = system.split_off(system.len().min(MOST_HELD_OPEN));
        paths.held.extend(system.iter().filter_map(|path| open_readable(path).ok()));
        let devices = DEVICES.iter().filter_map(|device| open(Path::new(device)).ok());
        paths.held.extend(devices.map(|device| (device, Access::Device)));
        paths
    }

    /// Landlock can only grant, so a folder that holds a secret is replaced by its other entries.
    pub fn without_secrets(&self, roots: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
        let mut pending: Vec<PathBuf> =
            roots.into_iter().filter_map(|root| root.canonicalize().ok()).collect();
        pending.sort();
        pending.dedup_by(|inner, outer| inner.starts_with(outer));
        let mut granted = Vec::new();
        while let Some(path) = pending.pop() {
            if !self.secrets.iter().any(|secret| secret.starts_with(&path)) {
                granted.push(path);
            } else if !self.secrets.contains(&path) {
                pending.extend(children(&path).filter(|child| !child.is_symlink()));
            }
        }
        granted
    }

    /// The secrets that a run's separate user could read.
    pub fn open_secrets(&self) -> impl Iterator<Item = &PathBuf> {
        self.secrets.iter().filter(|secret| super::is_open_to_others(secret))
    }

    pub fn ruleset<'a>(
        &'a self,
        own: [&Path; 2],
        readable: impl Iterator<Item = &'a PathBuf>,
        terminal: Option<BorrowedFd>,
    ) -> io::Result<Ruleset> {
        let ruleset = Ruleset::new(self.landlock)?;
        for (target, access) in &self.held {
            ruleset.allow(target.as_fd(), *access)?;
        }
        for path in self.unheld.iter().chain(readable) {
            let (target, access) = open_readable(path)?;
            ruleset.allow(target.as_fd(), access)?;
        }
        if let Some(terminal) = terminal {
            ruleset.allow(terminal, Access::Device)?;
        }
        for folder in own {
            ruleset.allow(open(folder)?.as_fd(), Access::OwnFolder)?;
        }
        Ok(ruleset)
    }
}

/// The real path, even of something that will be made later, such as the results folder.
fn resolve(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|existing| {
        let rest = path.strip_prefix(existing).ok()?;
        Some(existing.canonicalize().ok()?.components().chain(rest.components()).collect())
    })
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn open(path: &Path) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?)
}

pub fn open_readable(path: &Path) -> io::Result<(OwnedFd, Access)> {
    let target = open(path)?;
    let folder = FileType::from_raw_mode(rustix::fs::fstat(&target)?.st_mode).is_dir();
    Ok((target, if folder { Access::ReadFolder } else { Access::ReadFile }))
}

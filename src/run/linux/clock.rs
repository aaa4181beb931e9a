//! The time that a program sees: the real time, plus all the sleep that has been skipped.
//!
//! A program reads the clock without a system call, so the shim adds the difference inside each process.
//! This module writes the difference into every shim's memory, and moves the times of the run's files.

use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rustix::fs::{AtFlags, Mode, OFlags, Timespec, Timestamps};
use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

use super::sys::{read_words, write_memory};

/// The first word of `shared` in `shim/clock.c`.
const COOKIE: i64 = 0x6b63_6f6c_6365_6461;
const MOST_SHIMS: usize = 256;
/// In one run. Many files and many sleeps could otherwise keep gradeline busy for hours.
const MOST_FILES_VISITED: usize = 200_000;
/// The kernel stamps files from a coarse clock, which can be this far behind the exact one.
const COARSE_TICK: Duration = Duration::from_millis(20);

pub struct Clock<'a> {
    pub skipped: Duration,
    inputs: i64,
    /// A process and an address for each shim that has read the time.
    shims: Vec<(i32, u64)>,
    folders: [&'a Path; 2],
    /// Until it has, there are no file times to move.
    pub has_written_files: bool,
    files_visited: usize,
    /// In nanoseconds of real time. No file written after the first skip has an earlier time.
    skipping_since: Option<i64>,
}

impl<'a> Clock<'a> {
    pub fn new(folders: [&'a Path; 2]) -> Self {
        Self {
            skipped: Duration::ZERO,
            inputs: 0,
            shims: Vec::new(),
            folders,
            has_written_files: false,
            files_visited: 0,
            skipping_since: None,
        }
    }

    /// False if the shim's memory cannot be written.
    pub fn register(&mut self, process: i32, address: u64) -> bool {
        if self.shims.len() == MOST_SHIMS {
            self.publish();
        }
        let registered = self.shims.len() < MOST_SHIMS && self.write_to(process, address);
        self.shims.extend(registered.then_some((process, address)));
        registered
    }

    pub fn skip(&mut self, time: Duration) {
        tracing::debug!(?time, "skipped a sleep");
        if self.has_written_files && self.files_visited < MOST_FILES_VISITED {
            self.restamp_files();
        }
        self.skipping_since.get_or_insert_with(|| {
            nanoseconds((SystemTime::now() - COARSE_TICK).duration_since(UNIX_EPOCH).unwrap_or_default())
        });
        self.skipped = self.skipped.saturating_add(time);
        self.publish();
    }

    /// A pinned clock moves on a second for each input.
    pub fn count_input(&mut self) {
        self.inputs += 1;
        self.publish();
    }

    fn publish(&mut self) {
        let mut shims = std::mem::take(&mut self.shims);
        shims.retain(|&(process, address)| self.write_to(process, address));
        self.shims = shims;
    }

    fn write_to(&self, process: i32, address: u64) -> bool {
        let values = [nanoseconds(self.skipped), self.inputs, self.skipping_since.unwrap_or(0)];
        // Without the cookie the process has gone, or has become another program.
        read_words(process, address) == Some([COOKIE])
            && write_memory(process, address + 8, values.map(i64::to_ne_bytes).as_flattened())
    }

    /// Moves each file written since the last skip to the program's time.
    ///
    /// A write gives a file equal times of modification and of change, and setting the first makes them
    /// differ. So equal times mark a file that is still in real time, here and in the shim's `stat`.
    fn restamp_files(&mut self) {
        for folder in self.folders {
            for entry in WalkDir::new(folder).min_depth(1).into_iter().flatten() {
                self.files_visited += 1;
                let Ok(file) = entry.metadata() else { continue };
                if (file.mtime(), file.mtime_nsec()) != (file.ctime(), file.ctime_nsec()) {
                    continue;
                }
                let written = Duration::new(file.mtime() as u64, file.mtime_nsec() as u32);
                let moved = written.saturating_add(self.skipped + Duration::from_nanos(1));
                let _ = Timespec::try_from(moved).map(|time| set_modified(entry.path(), folder, time));
            }
        }
    }
}

/// The program could swap a folder for a link during the walk, so the file is checked once it is open.
fn set_modified(path: &Path, folder: &Path, time: Timespec) -> std::io::Result<()> {
    let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let link = super::processes::link_to(&file);
    if std::fs::read_link(&link)?.starts_with(folder) {
        let last_access = Timespec { tv_sec: 0, tv_nsec: rustix::fs::UTIME_OMIT };
        let times = Timestamps { last_access, last_modification: time };
        rustix::fs::utimensat(rustix::fs::CWD, link, &times, AtFlags::empty())?;
    }
    Ok(())
}

fn nanoseconds(time: Duration) -> i64 {
    time.as_nanos().min(i64::MAX as u128 / 4) as i64
}

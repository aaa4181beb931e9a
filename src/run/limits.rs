//! What every backend needs to hold a run to its budget.

use std::path::Path;

use walkdir::WalkDir;

use crate::model::Limit;

const LEAST_FILE_SIZE: u64 = 4096;
const DEEPEST_FOLDER: usize = 100;

pub fn within<T: PartialOrd>(used: T, most: T, limit: fn(T) -> Limit) -> Result<(), Limit> {
    if used > most { Err(limit(most)) } else { Ok(()) }
}

/// What a run has written to its working folder and its temporary one.
pub struct Disk<'a> {
    folders: [&'a Path; 2],
    at_start: u64,
    most: u64,
}

impl<'a> Disk<'a> {
    /// Call before the program starts.
    pub fn new(folders: [&'a Path; 2], most: u64) -> Self {
        Self { folders, at_start: disk_used(folders[0]), most }
    }

    /// `unnamed` is the size of the files that it has deleted and still holds open.
    pub fn check(&self, unnamed: u64) -> Result<(), Limit> {
        let used = self.folders.into_iter().map(disk_used).fold(unnamed, u64::saturating_add);
        within(used.saturating_sub(self.at_start), self.most, Limit::Disk)
    }
}

/// Empty files count too, and a folder too deep to measure counts as full.
fn disk_used(folder: &Path) -> u64 {
    let size = |entry: walkdir::DirEntry| match entry.depth() {
        DEEPEST_FOLDER => u64::MAX,
        _ => entry.metadata().map_or(0, |file| file.len().max(LEAST_FILE_SIZE)),
    };
    let entries = WalkDir::new(folder).min_depth(1).max_depth(DEEPEST_FOLDER).into_iter().flatten();
    entries.map(size).fold(0, u64::saturating_add)
}

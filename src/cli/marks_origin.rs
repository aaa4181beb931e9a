//! Remembers that a folder's results took their marks from another file than its own, so a regrade keeps them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::files;
use crate::grade::MARKS_FILE;

/// Holds that file's path, or nothing if only the shards knew it.
const NOTE: &str = ".gradeline-marks";

pub fn is_elsewhere(out: &Path) -> bool {
    out.join(NOTE).exists()
}

/// The file to use when `--marks` is not given, if it is not the folder's own.
pub fn recall(out: &Path) -> Result<Option<PathBuf>> {
    let note = out.join(NOTE);
    let Ok(bytes) = fs::read(&note) else { return Ok(None) };
    let path = crate::platform::path_of(bytes);
    if !path.is_file() {
        let origin = if path.as_os_str().is_empty() { "the shards' file".as_ref() } else { path.as_path() };
        return Err(Error::input(format_args!(
            "the results in {} have marks from {}, which cannot be found; name it with --marks, \
             or delete {} to do without them",
            out.display(),
            origin.display(),
            note.display()
        )));
    }
    anstream::eprintln!("The marks given by hand come from {}, as they did last time.", path.display());
    Ok(Some(path))
}

/// `marks` is none if the file is not known here.
pub fn remember(out: &Path, marks: Option<&Path>) -> Result<()> {
    let note = out.join(NOTE);
    let real = marks.map(Path::canonicalize).unwrap_or(Ok(PathBuf::new())).ok();
    match real.filter(|real| out.join(MARKS_FILE).canonicalize().ok().as_ref() != Some(real)) {
        Some(real) => {
            files::write_atomically(&note, |file| file.write_all(real.as_os_str().as_encoded_bytes()))
        }
        None if note.exists() => {
            fs::remove_file(&note).or_internal(format_args!("cannot remove {}", note.display()))
        }
        None => Ok(()),
    }
}

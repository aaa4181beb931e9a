//! Reading and writing files the same way everywhere.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::error::{Context, Result};
pub use crate::platform::draft_in;

/// The last part of a name that has `/` between its folders.
pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Bytes as text: UTF-8, or what a byte-order mark says.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Reads a text file that the user named.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).or_input(format_args!("cannot read {}", path.display()))?;
    Ok(decode(&bytes))
}

/// Replaces `path` in one step, so that a kill or a full disk leaves the old file whole.
pub fn write_atomically(path: &Path, fill: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
    let write = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let draft = draft_in(folder.unwrap_or(Path::new(".")))?;
        let mut buffered = BufWriter::new(draft);
        fill(&mut buffered)?;
        let draft = buffered.into_inner()?;
        draft.as_file().sync_data()?;
        draft.persist(path)?;
        std::io::Result::Ok(())
    };
    write().or_internal(format_args!("cannot write {}", path.display()))
}

//! The assignments that are built into gradeline.

use std::path::Path;

use crate::build::write_files;
use crate::error::Result;
use crate::model::DataFile;

/// Each file's name under `cases/`, and its bytes.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

pub fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().filter_map(|(name, _)| name.strip_suffix("/assignment.yaml"))
}

/// Writes one of [`names`] into `folder`.
pub fn unpack(name: &str, folder: &Path) -> Result<()> {
    let own = FILES.iter().filter_map(|&(path, bytes)| {
        let name = path.strip_prefix(name)?.strip_prefix('/')?.to_owned();
        Some(DataFile { name, bytes: bytes.into(), executable: false })
    });
    write_files(folder, &own.collect::<Vec<_>>())
}

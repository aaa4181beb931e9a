//! Moves files between memory and the folder of a build or a run.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use walkdir::WalkDir;

use crate::error::{Context, Result};
use crate::model::DataFile;
use crate::{platform, run};

/// Later files replace earlier ones, and folders that are in their way.
pub fn write_files<'a>(folder: &Path, files: impl IntoIterator<Item = &'a DataFile>) -> Result<()> {
    let mut wrote_program = false;
    for file in files {
        write_file(folder, file).or_internal(format_args!("cannot write {}", file.name))?;
        wrote_program |= file.executable;
    }
    if wrote_program {
        run::settle_writes();
    }
    Ok(())
}

fn write_file(folder: &Path, file: &DataFile) -> io::Result<()> {
    let path = folder.join(&file.name);
    let create = || platform::create_new(&path, file.executable);
    let mut created = create().or_else(|_| {
        for blocker in
            path.ancestors().take_while(|&ancestor| ancestor != folder).filter(|path| path.is_file())
        {
            fs::remove_file(blocker)?;
        }
        if path.is_dir() {
            fs::remove_dir_all(&path)?;
        }
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        create()
    })?;
    created.write_all(&file.bytes)
}

/// The regular files under `folder`. A link that a build made could lead anywhere, so none is followed.
pub fn read_files(folder: &Path) -> Result<Vec<DataFile>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
        let name = entry.path().strip_prefix(folder).ok().and_then(Path::to_str);
        if let Some(name) = name.filter(|_| entry.file_type().is_file()) {
            let read = || {
                let executable = platform::is_executable(&fs::metadata(entry.path())?);
                let bytes = fs::read(entry.path()).or_else(|_| {
                    platform::make_readable(entry.path()).and_then(|()| fs::read(entry.path()))
                })?;
                io::Result::Ok(DataFile { name: name.to_owned(), bytes: bytes.into(), executable })
            };
            files.push(read().or_internal(format_args!("cannot read {name} after the build"))?);
        }
    }
    Ok(files)
}

pub fn is_native(file: &DataFile) -> bool {
    file.bytes.starts_with(b"\x7fELF")
}

/// Not an object file or a library, which are ELF too.
pub fn is_native_program(file: &DataFile) -> bool {
    let relocatable = file.bytes.get(16) == Some(&1);
    is_native(file) && !relocatable && !file.name.ends_with(".so") && !file.name.contains(".so.")
}

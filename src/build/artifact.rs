//! A built program, held in memory so that it can be cached and laid out afresh for each case.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::assignment::Language;
use crate::error::{Context, Result};
use crate::model::DataFile;
use crate::run;

/// What the C, C++ and Rust profiles call their output.
pub const EXECUTABLE: &str = "a.out";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Artifact {
    pub language: Option<Language>,
    pub entry: Entry,
    /// Its folder as the build left it.
    pub files: Vec<DataFile>,
    /// What had to be chosen.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entry {
    Executable(String),
    /// A file that names its interpreter.
    Script(String),
    Java {
        class: String,
        starts_threads: bool,
    },
    Python {
        script: String,
        /// Compiled files of ours that start it.
        launcher: Vec<DataFile>,
    },
    Command(Vec<String>),
}

impl Artifact {
    /// The files that are laid out once, and not for each case.
    pub fn code(&self) -> Vec<&DataFile> {
        match &self.entry {
            Entry::Python { launcher, .. } => launcher.iter().collect(),
            _ => self.files.iter().filter(|file| self.is_code(file)).collect(),
        }
    }

    /// Whether the build made this file for the program to run from.
    pub fn is_code(&self, file: &DataFile) -> bool {
        match &self.entry {
            Entry::Executable(name) => file.name == *name,
            Entry::Java { .. } => file.name.ends_with(".class") || file.name.ends_with(".jar"),
            _ => false,
        }
    }

    /// Whether the program might open this file as it runs.
    pub fn is_data(&self, file: &DataFile) -> bool {
        let compiled = matches!(self.entry, Entry::Executable(_) | Entry::Java { .. });
        !(self.is_code(file) || compiled && Language::of_file(&file.name).is_some())
    }
}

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
    let mode = if file.executable { 0o755 } else { 0o644 };
    let create = || OpenOptions::new().write(true).create_new(true).mode(mode).open(&path);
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
                let mode = fs::metadata(entry.path())?.permissions().mode();
                if mode & 0o400 == 0 {
                    fs::set_permissions(entry.path(), fs::Permissions::from_mode(mode | 0o400))?;
                }
                let bytes = fs::read(entry.path())?.into();
                io::Result::Ok(DataFile { name: name.to_owned(), bytes, executable: mode & 0o100 != 0 })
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

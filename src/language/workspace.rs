//! What a profile's build is given, what it can do, and what it gives back.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{BuildFailure, Language, Toolchain};
use crate::error::{Error, Result};
use crate::model::{Command, DataFile};

/// What to build.
pub struct Project<'a> {
    pub toolchain: &'a Toolchain,
    /// All that the workspace's folder holds at the start.
    pub files: &'a [DataFile],
    /// The entry point. Without one the rest is still built, since the assignment may say what to run.
    pub main: Option<&'a DataFile>,
    /// The assignment's own files.
    pub provided: &'a [DataFile],
    /// The assignment's, for this language.
    pub flags: &'a [String],
    /// Whether to build for the profile's [`Sanitizer`](super::Sanitizer).
    pub sanitize: bool,
}

/// The sandboxed folder of one build. What is in it at the end is the built program.
pub trait Workspace {
    fn folder(&self) -> &Path;
    /// Gives what the command printed on standard output.
    fn run(&self, command: &Command) -> Result<String, BuildError>;
    /// Has a compiler that stays running, started by `resident`, build `files` with `args`, and brings back what it
    /// made. False if it did not, and then the plain compiler must decide. `src/build/resident.rs` has the protocol.
    fn run_resident(&self, resident: &Command, files: &[DataFile], args: &[String]) -> Result<bool>;
    /// Links are left out, since one that a student's build made could lead anywhere.
    fn read(&self) -> Result<Vec<DataFile>>;
    fn write(&self, files: &[DataFile]) -> Result<()>;
    /// Tells the student and the instructor of something that was done for this program.
    fn note(&mut self, note: String);
    /// Puts a source or the executable, which a compiled program's runs do not otherwise get, in their folder.
    fn expose(&mut self, name: &str);
    fn shared(&self) -> &dyn Shared;
}

/// What all the builds and runs of a class have in common.
pub trait Shared {
    fn toolchain(&self, language: Language) -> Result<&Toolchain>;

    /// A folder that `make` fills once, when `name` has been asked for more than `after` times. None before that,
    /// and if it fails. `make` must use nothing of a student's, since every student gets the result.
    fn prepared(&self, name: &str, after: usize, make: Preparation) -> Option<PathBuf>;

    /// As [`Shared::prepared`] at the first asking, and the cache keeps the folder's files for later runs.
    fn cached(&self, name: &str, make: Preparation) -> Option<PathBuf> {
        self.prepared(name, 0, &|folder| self.fill_from_cache(name, folder, make))
    }

    /// Has `make` fill the folder, unless the cache has the files that it made under this name in an earlier run.
    fn fill_from_cache(
        &self,
        name: &str,
        folder: &dyn Workspace,
        make: Preparation,
    ) -> Result<(), BuildError>;
}

pub type Preparation<'a> = &'a dyn Fn(&dyn Workspace) -> Result<(), BuildError>;

/// How a built program is started.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entry {
    Executable(String),
    /// A file that names its interpreter.
    Script(String),
    /// By the language's [`Runtime`](super::Runtime).
    Hosted {
        language: Language,
        /// For the runtime. The last names what it starts.
        args: Vec<String>,
        /// More folders in which it should look for the program's modules.
        roots: Vec<String>,
    },
    Command(Vec<String>),
}

#[derive(Debug)]
pub enum BuildError {
    Failed(BuildFailure),
    /// There is nothing to start, which is fine if the assignment says what to run.
    NoEntry,
    /// Ours or the host's.
    Fault(Error),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

/// A change to the copy of a submission that is built.
pub struct Repair {
    pub file: DataFile,
    /// The name of the file whose place it takes, if it is not an addition.
    pub replaces: Option<String>,
    /// Empty for a change that nobody needs to hear of.
    pub note: String,
}

impl Repair {
    /// A copy of the file that has `name` in another letter case, unless a file has it exactly.
    pub fn respelling(name: String, files: &[DataFile]) -> Option<Self> {
        let real = files.iter().find(|file| file.name.eq_ignore_ascii_case(&name))?;
        let note = format!("took {name} to mean {}", real.name);
        let is_needed = files.iter().all(|file| file.name != name);
        is_needed.then(|| Self { file: DataFile { name, ..real.clone() }, replaces: None, note })
    }
}

/// What a compiled program is called.
pub const EXECUTABLE: &str = "a.out";
/// What it is told that it is called. Usage messages print this, so the reference and the student must share it.
pub const OWN_NAME: &str = "program";

/// A file's name as an argument, where a leading `-` or `@` would mean something else.
pub fn argument(name: &str) -> String {
    if name.starts_with(['-', '@']) { format!("./{name}") } else { name.to_owned() }
}

pub fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}

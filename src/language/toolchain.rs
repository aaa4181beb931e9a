//! Where a language's tools are. They are found once, past the version managers' shims that would slow every run.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::model::Command;

/// What a profile finds out about the host.
#[derive(Default)]
pub struct Installation {
    /// The compiler or interpreter.
    pub program: PathBuf,
    /// Another compiler, for programs that the first refuses.
    pub fallback: Option<PathBuf>,
    /// Folders with a `bin` and a `lib` that it uses, besides the one that it is in.
    pub prefixes: Vec<PathBuf>,
    /// Other files and folders that it reads.
    pub readable: Vec<PathBuf>,
    pub environment: Vec<(String, String)>,
}

/// An installation, ready for the sandbox.
#[derive(Clone, Debug)]
pub struct Toolchain {
    pub program: PathBuf,
    pub fallback: Option<PathBuf>,
    /// What it needs to read outside the system's folders.
    pub readable: Vec<PathBuf>,
    pub environment: Vec<(String, String)>,
    /// Changes when the toolchain does.
    pub identity: String,
}

impl Installation {
    pub fn at(program: PathBuf) -> Self {
        Self { program, ..Self::default() }
    }
}

impl Toolchain {
    pub fn bin(&self) -> &Path {
        self.program.parent().unwrap_or(&self.program)
    }

    /// Another program of the same installation.
    pub fn sibling(&self, name: &str) -> Self {
        Self { program: self.bin().join(name), ..self.clone() }
    }

    pub fn command(&self, args: impl IntoIterator<Item = String>) -> Command {
        Command {
            program: self.program.clone(),
            args: [self.program.to_string_lossy().into_owned()].into_iter().chain(args).collect(),
            environment: self.environment.clone(),
            path: vec![self.bin().to_owned()],
            readable: self.readable.clone(),
        }
    }
}

/// Sets a variable. One whose name ends in `PATH` is a list, and keeps what it had, after `value`.
/// One whose name ends in `_OPTIONS` keeps it before `value`, since the last of two options wins.
pub fn add_variable(command: &mut Command, name: &str, value: &str) {
    match command.environment.iter_mut().find(|(other, _)| other == name) {
        Some((_, old)) if name.ends_with("PATH") && old != value => *old = format!("{value}:{old}"),
        Some((_, old)) if name.ends_with("_OPTIONS") && old != value => *old = format!("{old} {value}"),
        Some((_, old)) => *old = value.to_owned(),
        None => command.environment.push((name.to_owned(), value.to_owned())),
    }
}

/// Every program of this name on the instructor's PATH, in order.
pub fn on_path(name: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let path = env::var_os("PATH").unwrap_or_default();
    let programs: Vec<PathBuf> = env::split_paths(&path).map(|folder| folder.join(name)).collect();
    programs.into_iter().filter(|program| {
        program.is_absolute()
            && program.metadata().is_ok_and(|file| file.is_file() && crate::platform::is_executable(&file))
    })
}

/// What a tool prints, from the root folder: a version manager obeys files in the current one, which may be a student's.
pub fn ask(program: &Path, args: &[&str]) -> Option<String> {
    let mut command = std::process::Command::new(program);
    let answer = command.args(args).current_dir("/").stdin(Stdio::null()).output().ok()?;
    let printed = [answer.stdout, answer.stderr].concat();
    answer.status.success().then(|| String::from_utf8_lossy(&printed).into_owned())
}

//! Runs a build in a sandboxed folder, and tells a student's failure from ours.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::OnceLock;

use super::artifact::{is_native, is_native_program, read_files, write_files};
use super::entry::sources;
use super::shortcuts::Shortcuts;
use super::toolchain::{Toolchains, require_tools};
use super::{Artifact, BuildFailure, Entry, c, custom, java, python, rust};
use crate::assignment::{Language, Recipe};
use crate::error::{Error, Result};
use crate::model::{Budget, Command, DataFile, Ending};
use crate::run::{Feed, Folder, Job, Runner};

/// A build that ran to its end, well or badly.
pub type Outcome = Result<Artifact, BuildFailure>;

/// What to build.
#[derive(Clone, Copy)]
pub struct Order<'a> {
    /// With the provided files laid over them.
    pub files: &'a [DataFile],
    pub recipe: &'a Recipe,
    pub submit: &'a [String],
    /// The assignment's name, which the main file often shares.
    pub title: &'a str,
    /// Every case has a command of its own.
    pub needs_no_entry: bool,
    /// For finding where a C or C++ program crashed.
    pub sanitize: bool,
}

pub struct Builder<'a> {
    pub runner: &'a Runner,
    pub toolchains: Toolchains<'a>,
    pub(super) shortcuts: Shortcuts,
    /// Whether each toolchain can build a program that is known to be right.
    working: [OnceLock<Result<()>>; Language::ALL.len()],
}

/// Why a profile stopped.
pub enum Halt {
    Failed(BuildFailure),
    /// There is nothing to start, which is fine if the assignment says what to run.
    NoEntry(String),
    Fault(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

/// One build in progress.
pub struct Site<'a> {
    pub builder: &'a Builder<'a>,
    pub order: Order<'a>,
    pub folder: Folder,
    pub notes: Vec<String>,
}

impl<'a> Builder<'a> {
    pub fn new(runner: &'a Runner) -> Self {
        Self {
            runner,
            toolchains: Toolchains::new(runner),
            shortcuts: Shortcuts::default(),
            working: Default::default(),
        }
    }

    /// Names the tools that a build and its runs depend on, for the cache.
    pub fn identity(&self, order: &Order) -> Result<String> {
        let mut identities = BTreeSet::new();
        if let Some(language) = order.language() {
            identities.insert(self.toolchains.get(language)?.identity.clone());
        }
        for command in [&order.recipe.build, &order.recipe.run].into_iter().flatten() {
            if let Some(name) = command.first().filter(|name| is_tool(name)) {
                identities.insert(self.toolchains.find(name)?.identity);
            }
        }
        Ok(Vec::from_iter(identities).join("\n"))
    }

    pub fn build(&self, order: Order) -> Result<Outcome> {
        let outcome = self.attempt(order)?;
        if let (Err(failure), Some(language)) = (&outcome, order.language()) {
            if let Some(artifact) = self.without_own_tests(order, failure)? {
                return Ok(Ok(artifact));
            }
            self.try_toolchain(language)?;
        }
        Ok(outcome)
    }

    /// An IDE keeps tests out of the program, and brings the framework that they need.
    fn without_own_tests(&self, order: Order, failure: &BuildFailure) -> Result<Option<Artifact>> {
        let needy =
            failure.place.as_ref().filter(|_| failure.lacks_a_library() && order.recipe.build.is_none());
        let Some((test, _)) = needy.filter(|(file, _)| order.is_own_test(file)) else { return Ok(None) };
        let files = Vec::from_iter(order.files.iter().filter(|file| !order.is_own_test(&file.name)).cloned());
        Ok(self.attempt(Order { files: &files, ..order })?.ok().map(|mut artifact| {
            artifact.notes.push(format!("left out the tests: {test} needs a library that is not here"));
            artifact
        }))
    }

    /// A broken compiler fails everyone, and must not be taken for a class of broken programs.
    pub fn try_toolchain(&self, language: Language) -> Result<()> {
        let try_it = || {
            let (name, source) = match language {
                Language::C => ("main.c", "#include <stdio.h>\nint main(void) { return 0; }\n"),
                Language::Cpp => ("main.cpp", "#include <cstdio>\nint main() {}\n"),
                Language::Java => ("Main.java", "class Main { public static void main(String[] args) {} }\n"),
                Language::Python => ("main.py", "pass\n"),
                Language::Rust => ("main.rs", "fn main() {}\n"),
            };
            let files = [DataFile::text(name, source)];
            let recipe = Recipe::default();
            self.attempt(Order::plain(&files, &recipe))?.map(drop).map_err(|failure| {
                let title = language.title();
                Error::internal(format_args!(
                    "the {title} toolchain cannot build anything here: {}",
                    failure.summary
                ))
            })
        };
        self.working[language as usize].get_or_init(try_it).clone()
    }

    fn attempt(&self, order: Order) -> Result<Outcome> {
        let language = order.language();
        let mut site =
            Site { builder: self, order, folder: self.runner.scratch.folder()?, notes: Vec::new() };
        let compiles = language.is_some_and(|language| language != Language::Python);
        write_files(&site.folder, order.files.iter().filter(|file| !(compiles && is_stale(file, &order))))?;
        let entry = match (&order.recipe.build, language) {
            (Some(command), _) => custom::build(&mut site, command),
            (None, Some(language @ (Language::C | Language::Cpp))) => c::build(&mut site, language),
            (None, Some(Language::Java)) => java::build(&mut site),
            (None, Some(Language::Python)) => python::build(&mut site),
            (None, Some(Language::Rust)) => rust::build(&mut site),
            (None, None) => custom::find_program(&mut site, order.files),
        };
        let entry = match (entry, &order.recipe.run) {
            (Err(Halt::Fault(error)), _) => return Err(error),
            (Err(Halt::Failed(failure)), _) => return Ok(Err(failure)),
            (_, Some(command)) => Entry::Command(command.clone()),
            (Ok(entry), None) => entry,
            (Err(Halt::NoEntry(_)), None) if order.needs_no_entry => Entry::Command(Vec::new()),
            (Err(Halt::NoEntry(reason)), None) => return Ok(Err(BuildFailure::because(reason))),
        };
        let mut files = read_files(&site.folder)?;
        for file in &mut files {
            // Downloads and archives lose the execute bit.
            let may_be_run = !matches!(entry, Entry::Python { .. });
            file.executable =
                may_be_run && (file.executable || is_native_program(file) || file.bytes.starts_with(b"#!"));
        }
        Ok(Ok(Artifact { language, entry, files, notes: site.notes }))
    }

    pub(super) fn run_in(&self, folder: &Path, command: &Command) -> Result<(), Halt> {
        let job = Job { command, folder, feed: Feed::Nothing, budget: Budget::TOOL, pin: None };
        let transcript = self.runner.run(job)?;
        require_tools(command, &transcript)?;
        let summary = format!("the build {}", transcript.ending);
        match transcript.ending {
            Ending::Exited(0) => Ok(()),
            Ending::Stopped(_) => {
                Err(Halt::Failed(BuildFailure { stopped: true, ..BuildFailure::because(summary) }))
            }
            Ending::Signalled(libc::SIGKILL) => Err(Error::internal(summary).into()),
            _ => {
                let log = String::from_utf8_lossy(&[transcript.errors(), transcript.output()].concat())
                    .into_owned();
                Err(Halt::Failed(BuildFailure::from_log(&log, summary)))
            }
        }
    }

    /// An argument list from the assignment. It may call on any of the toolchains.
    pub fn custom_command(&self, args: &[String]) -> Result<Command> {
        let (name, rest) =
            args.split_first().ok_or_else(|| Error::input("the assignment has an empty command"))?;
        let mut command = match is_tool(name) {
            true => Command { path: Vec::new(), ..self.toolchains.find(name)?.command(rest.iter().cloned()) },
            false => Command { program: name.into(), args: args.to_vec(), ..Command::default() },
        };
        for tool in Language::ALL.iter().filter_map(|&language| self.toolchains.get(language).ok()) {
            command.readable.extend(tool.readable.iter().cloned());
            if !tool.bin().starts_with("/usr/bin") && !command.path.iter().any(|bin| bin == tool.bin()) {
                command.path.push(tool.bin().to_owned());
            }
        }
        Ok(command)
    }
}

impl<'a> Order<'a> {
    /// For files that belong to no assignment.
    pub fn plain(files: &'a [DataFile], recipe: &'a Recipe) -> Self {
        Self { files, recipe, submit: &[], title: "", needs_no_entry: false, sanitize: false }
    }
}

/// Something installed, and not a file of the submission such as `./game`.
fn is_tool(name: &str) -> bool {
    name.starts_with('/') || !name.contains('/')
}

/// Left over from a build on the student's machine. `make` would take it for up to date.
fn is_stale(file: &DataFile, order: &Order) -> bool {
    let class = file.name.ends_with(".class") && sources(order.files, Language::Java).next().is_some();
    (class || is_native(file)) && !order.is_provided(&file.name)
}

impl Site<'_> {
    pub fn flags(&self, language: Language) -> &[String] {
        self.order.recipe.flags.get(&language).map_or(&[], Vec::as_slice)
    }

    pub fn run(&self, command: &Command) -> Result<(), Halt> {
        self.builder.run_in(&self.folder, command)
    }
}

/// A name as an argument, where a leading `-` or `@` would mean something else.
pub fn argument(name: &str) -> String {
    if name.starts_with(['-', '@']) { format!("./{name}") } else { name.to_owned() }
}

pub fn strings<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(String::from).to_vec()
}

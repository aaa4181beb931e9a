//! One run of one program on one case, in a fresh folder.

use std::fmt::Display;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::cache::key;
use super::{Grader, Program};
use crate::build::{Entry, require_tools, write_files};
use crate::compare::printable;
use crate::error::{Error, Result};
use crate::model::{Budget, Case, Command, DataFile, Input, Pin, Transcript, Typed};
use crate::run::{Feed, Folder, Job, Script};

/// All that a run depends on besides the program, and so its key in the cache.
#[derive(Clone, Serialize)]
pub struct Plan<'a> {
    pub run: Option<&'a [String]>,
    pub args: Vec<&'a str>,
    pub files: Vec<&'a DataFile>,
    pub outputs: Vec<&'a str>,
    pub input: &'a Input,
    pub environment: Vec<(&'a str, &'a str)>,
    pub budget: Budget,
    pub pin: Option<Pin>,
}

impl<'a> Plan<'a> {
    pub fn of(case: &'a Case, budget: Budget, pin: Option<Pin>) -> Self {
        Self {
            run: case.run.as_deref(),
            args: case.args.iter().map(String::as_str).collect(),
            files: case.files.iter().collect(),
            outputs: case.outputs.iter().map(|file| file.name.as_str()).collect(),
            input: &case.input,
            environment: Vec::new(),
            budget,
            pin,
        }
    }

    pub fn for_reference(case: &'a Case, reference: &Program, pin: Option<Pin>) -> Self {
        let mut plan = Self::of(case, super::budget::for_reference(case, reference.language()), pin);
        plan.args.splice(0..0, case.reference_args.iter().map(String::as_str));
        plan.environment.push(("GRADELINE_GRADING", "1"));
        plan
    }
}

impl Grader<'_> {
    /// For a plan whose input is fixed. The run is remembered, and cached, with `keeper`.
    pub(super) fn execute(
        &self,
        program: &Program,
        plan: &Plan,
        keeper: &Program,
    ) -> Result<Arc<Transcript>> {
        keeper.remember(key(&(program.key, plan)), || self.execute_afresh(program, plan))
    }

    pub(super) fn execute_afresh(&self, program: &Program, plan: &Plan) -> Result<Transcript> {
        match plan.input {
            Input::Stdin(bytes) => self.execute_with(program, plan, Feed::Stdin(bytes)),
            Input::Lines(lines) => {
                let typist = &mut Script(lines.iter().cloned().map(Typed::Line));
                self.execute_with(program, plan, Feed::Typed { keys: false, typist })
            }
            Input::Keys(keys) => {
                let typist = &mut Script(keys.iter().copied().map(Typed::Key));
                self.execute_with(program, plan, Feed::Typed { keys: true, typist })
            }
            Input::Player { .. } => Err(Error::internal("a player's input was taken for a fixed one")),
        }
    }

    pub(super) fn execute_with(&self, program: &Program, plan: &Plan, feed: Feed) -> Result<Transcript> {
        let (command, folder) = self.prepare(program, plan)?;
        let job = Job { command: &command, folder: &folder, feed, budget: plan.budget, pin: plan.pin };
        let mut transcript = self.runner.run(job)?;
        require_tools(&command, &transcript)?;
        let written = plan
            .outputs
            .iter()
            .filter_map(|&name| Some((name.to_owned(), read_output(&folder, name, plan)?)));
        transcript.files.extend(written);
        self.runner.recycle(folder);
        Ok(transcript)
    }

    /// The command, and the fresh folder to run it in.
    pub(super) fn prepare(&self, program: &Program, plan: &Plan) -> Result<(Command, Folder)> {
        let artifact = &program.artifact;
        let folder = self.runner.scratch.folder()?;
        let own = artifact.files.iter().filter(|file| plan.run.is_some() || artifact.is_data(file));
        write_files(&folder, own.chain(plan.files.iter().copied()))?;
        let mut command = match (&program.own_executable, &artifact.entry) {
            (Some(executable), Entry::Command(args)) => Command {
                program: executable.clone(),
                args: args.clone(),
                readable: vec![executable.clone()],
                ..Command::default()
            },
            (_, entry) => {
                let replaced = plan.run.map(|args| Entry::Command(args.to_vec()));
                self.builder.command(
                    artifact,
                    replaced.as_ref().unwrap_or(entry),
                    program.code(self.runner)?,
                    &plan.budget,
                )?
            }
        };
        command.args.extend(plan.args.iter().map(|&arg| arg.to_owned()));
        command
            .environment
            .extend(plan.environment.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())));
        Ok((command, folder))
    }

    pub(super) fn required_reference(&self) -> Result<&Program> {
        self.reference.as_deref().ok_or_else(|| Error::input("the assignment has no reference"))
    }

    /// The reference for a person to play, outside the sandbox, in a folder with the case's files.
    pub fn playable(&self, case: &Case, seed: Option<u32>) -> Result<(std::process::Command, Folder)> {
        let reference = self.required_reference()?;
        let mut plan = Plan::for_reference(case, reference, seed.map(|seed| Pin { seed, seeders: true }));
        plan.environment.clear();
        let (command, folder) = self.prepare(reference, &plan)?;
        Ok((self.runner.unsupervised(&command, &folder, plan.pin), folder))
    }
}

/// The failure of one of the instructor's programs, with the last that it wrote to stderr.
pub fn own_failure(who: &str, what: impl Display, run: &Transcript) -> Error {
    let errors = printable(&run.errors());
    let last_lines: Vec<&str> = errors.lines().skip(errors.lines().count().saturating_sub(10)).collect();
    Error::input(format!("{who} {what}\n{}", last_lines.join("\n")).trim_end())
}

/// Nothing of the run is alive any more, so the path cannot change between the test and the read.
fn read_output(folder: &Path, name: &str, plan: &Plan) -> Option<Vec<u8>> {
    let path = folder.join(name).canonicalize().ok().filter(|path| path.starts_with(folder))?;
    fs::metadata(&path).ok().filter(|file| file.is_file() && file.len() <= plan.budget.disk)?;
    fs::read(path).ok()
}

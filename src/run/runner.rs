//! The part of running a job that is the same on every system.

use std::path::{Path, PathBuf};

use super::linux::Linux;
use super::support::{self, Support, Variables};
use super::{Folder, Host, Job, Scratch};
use crate::error::{Context, Result};
use crate::model::{Command, Form, Pin, Transcript, Turn};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub sandbox: bool,
    /// Use the plain runner even where exact turns would work.
    pub plain: bool,
    /// Never readable, even where they lie among the system's files.
    pub secrets: Vec<PathBuf>,
}

/// Starts, contains and supervises programs on one operating system.
pub trait Backend: Send + Sync {
    fn host(&self) -> Host;

    /// Runs the job to its end. No process of it is left afterwards. An error is ours or the host's:
    /// whatever the program does is in the transcript.
    fn run(&self, job: Job, environment: Variables, scratch: &Scratch) -> Result<Transcript>;

    /// Of a toolchain's folders, the parts that a submission may read.
    fn without_secrets(&self, roots: Vec<PathBuf>) -> Vec<PathBuf>;

    /// The command for a person to run: on their terminal, with their rights and their environment.
    fn unsupervised(&self, command: &Command, folder: &Path, pinned: bool) -> std::process::Command;
}

pub struct Runner {
    pub host: Host,
    pub sandboxed: bool,
    backend: Box<dyn Backend>,
    support: Support,
    pub scratch: Scratch,
}

impl Runner {
    pub fn new(scratch: Scratch, settings: &Settings) -> Result<Self> {
        let support =
            Support::write(scratch.folder()?.keep()).or_internal("cannot write to the temporary folder")?;
        let backend = Box::new(Linux::new(settings, &scratch, &support.folder)?);
        Ok(Self { host: backend.host(), sandboxed: settings.sandbox, backend, support, scratch })
    }

    /// Takes back the folder of a run that has ended. Without the sandbox, some of it may live on there.
    pub fn recycle(&self, folder: Folder) {
        if self.sandboxed && self.host.gaps().is_empty() {
            self.scratch.recycle(folder);
        }
    }

    /// Of a toolchain's folders, the parts that a submission may read.
    pub fn without_secrets(&self, roots: Vec<PathBuf>) -> Vec<PathBuf> {
        self.backend.without_secrets(roots)
    }

    /// An error is ours. Whatever the program does is in the transcript.
    pub fn run(&self, job: Job) -> Result<Transcript> {
        let folder = format!("{}/", job.folder.display());
        let environment = self.support.environment(&job);
        let mut transcript = self.backend.run(job, environment, &self.scratch)?;
        self.scratch.check_space()?;
        if transcript.form == Form::Whole {
            transcript.turns = vec![joined(transcript.turns)];
        }
        // The folder differs in every run, and means nothing to the reader of a trace or a compiler's message.
        transcript.turns.iter_mut().for_each(|turn| remove_all(&mut turn.errors, folder.as_bytes()));
        Ok(transcript)
    }

    /// The command for a person to run: on their terminal, with their rights and their environment.
    pub fn unsupervised(&self, command: &Command, folder: &Path, pin: Option<Pin>) -> std::process::Command {
        let mut process = self.backend.unsupervised(command, folder, pin.is_some());
        process.envs(command.environment.iter().cloned());
        process.envs(pin.into_iter().flat_map(|pin| support::pinned(pin, "lines")));
        process
    }
}

fn joined(turns: Vec<Turn>) -> Turn {
    turns.into_iter().fold(Turn::default(), |mut whole, mut turn| {
        whole.output.append(&mut turn.output);
        whole.errors.append(&mut turn.errors);
        whole
    })
}

fn remove_all(text: &mut Vec<u8>, unwanted: &[u8]) {
    let (mut rest, mut kept) = (text.as_slice(), Vec::new());
    while let Some(place) = rest.windows(unwanted.len()).position(|window| window == unwanted) {
        kept.extend(&rest[..place]);
        rest = &rest[place + unwanted.len()..];
    }
    kept.extend(rest);
    *text = kept;
}

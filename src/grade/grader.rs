//! Holds what all of an assignment's runs share: the reference, the checkers and the cache.

use std::collections::BTreeMap;
use std::fs;
use std::mem::take;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::cache::{Cache, Key, key};
use super::program::{Built, Program, Record};
use super::recorded::Recording;
use crate::assignment::{Assignment, Recipe, Reference};
use crate::build::{Artifact, Builder, Entry, Order, write_files};
use crate::compare::printable;
use crate::error::{Context, Error, Result};
use crate::intake::{self, Submission};
use crate::model::{Budget, Case, DataFile, Ending, Transcript};
use crate::run::{Feed, Job, Runner};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The cache's folder; none for throw-away runs.
    pub cache: Option<PathBuf>,
    /// Changes every case's pinned seed.
    pub seed: u64,
    /// The assignment is one of gradeline's own, whose reference the tests have tried on every case.
    pub bundled: bool,
    /// The user picked the cases out of a larger assignment.
    pub some_cases_only: bool,
}

pub struct Grader<'a> {
    pub assignment: &'a Assignment,
    pub(super) runner: &'a Runner,
    pub(super) builder: Builder<'a>,
    pub(super) seed: u64,
    pub(super) bundled: bool,
    pub(super) some_cases_only: bool,
    pub(super) cache: Option<Cache>,
    /// Changes with gradeline itself, and with how it runs programs here.
    version: Key,
    pub reference: Option<Box<Program>>,
    /// What a pack has in place of the reference's source.
    pub(super) recording: Recording,
    pub(super) checkers: BTreeMap<&'a Path, Box<Program>>,
}

impl<'a> Grader<'a> {
    /// Builds the reference and the checkers.
    pub fn new(assignment: &'a Assignment, runner: &'a Runner, options: &Options) -> Result<Self> {
        let executable = std::env::current_exe().or_internal("cannot find gradeline's own executable")?;
        let stamp = fs::metadata(&executable).map(|file| (file.len(), file.mtime(), file.mtime_nsec())).ok();
        let mut grader = Self {
            assignment,
            runner,
            builder: Builder::new(runner),
            seed: options.seed,
            bundled: options.bundled,
            some_cases_only: options.some_cases_only,
            cache: options.cache.as_deref().and_then(Cache::open),
            version: key(&(env!("CARGO_PKG_VERSION"), stamp, runner.host, runner.sandboxed)),
            reference: None,
            recording: assignment.recorded.as_deref().map(Recording::read).transpose()?.unwrap_or_default(),
            checkers: BTreeMap::new(),
        };
        grader.reference = match &assignment.reference {
            Some(Reference::Source(path)) => {
                Some(grader.build_own("the reference", path, &assignment.recipe)?)
            }
            Some(Reference::Game(game)) => Some(grader.bundled_game(game, executable)?),
            None => grader.recording.reference.clone().map(|artifact| grader.prebuilt(artifact)),
        };
        let generated = assignment.generators.iter().map(|generator| &generator.case);
        for case in assignment.cases.iter().chain([&assignment.template]).chain(generated) {
            if let Some(path) =
                case.compare.checker.as_deref().filter(|path| !grader.checkers.contains_key(path))
            {
                let checker = grader.build_own("the checker", path, &Recipe::default())?;
                grader.checkers.insert(path, checker);
            }
        }
        Ok(grader)
    }

    fn bundled_game(&self, game: &str, executable: PathBuf) -> Result<Box<Program>> {
        let entry = Entry::Command(["gradeline", crate::reference::FLAG, game].map(String::from).to_vec());
        let artifact = Artifact { language: None, entry, files: Vec::new(), notes: Vec::new() };
        let key = key(&(self.version, game));
        let runs = self
            .cache
            .as_ref()
            .map(|cache| cache.load::<Record>(&key).map(|(_, runs)| runs).unwrap_or_default());
        let mut program = Program::new(key, artifact, Vec::new(), runs);
        program.own_executable = Some(executable);
        Ok(Box::new(program))
    }

    /// A program that was built elsewhere.
    pub fn prebuilt(&self, artifact: Artifact) -> Box<Program> {
        let sources = artifact.files.clone();
        Box::new(Program::new(key(&(self.version, &artifact)), artifact, sources, None))
    }

    /// Builds a program of the instructor's.
    fn build_own(&self, what: &str, path: &Path, recipe: &Recipe) -> Result<Box<Program>> {
        let unpacked = self.runner.scratch.folder()?;
        let submission = intake::one(path, &Default::default(), &unpacked)?;
        let failed = |reason: &str| Error::input(format_args!("{what} {} {reason}", path.display()));
        if let Some(reason) = &submission.missing {
            return Err(failed(&format!("cannot be used: {reason}")));
        }
        let mut sources = read_sources(&submission, recipe)?;
        // `make` knows the program by the name that students hand in.
        if let ([own], [expected], Some(_)) =
            (&submission.files[..], &self.assignment.submit[..], &recipe.build)
        {
            sources.retain(|file| file.name != *expected || own.name == *expected);
            sources
                .iter_mut()
                .filter(|file| file.name == own.name)
                .for_each(|file| file.name = expected.clone());
        }
        match self.build_sources(sources, recipe, false)? {
            Built::Program(program) => Ok(program),
            Built::Failed(failure) => {
                let messages =
                    printable(format!("{}\n{}", failure.summary, failure.log).trim_end().as_bytes());
                Err(failed(&format!("does not build: {messages}")))
            }
        }
    }

    pub fn build(&self, submission: &Submission) -> Result<Built> {
        let recipe = &self.assignment.recipe;
        self.build_sources(read_sources(submission, recipe)?, recipe, false)
    }

    pub(super) fn build_sources(
        &self,
        sources: Vec<DataFile>,
        recipe: &Recipe,
        sanitize: bool,
    ) -> Result<Built> {
        let Assignment { name: title, submit, cases, .. } = self.assignment;
        let needs_no_entry = !cases.is_empty() && cases.iter().all(|case| case.run.is_some());
        let order = Order { files: &sources, recipe, submit, title, needs_no_entry, sanitize };
        let tools = self.builder.identity(&order)?;
        let key = key(&(self.version, &sources, recipe, submit, title, needs_no_entry, sanitize, tools));
        let (outcome, runs) = match self.cache.as_ref().and_then(|cache| cache.load::<Record>(&key)) {
            Some(record) => record,
            None => {
                let record: Record = (self.builder.build(order)?, BTreeMap::new());
                if let (Some(cache), Err(_)) = (&self.cache, &record.0) {
                    cache.store(&key, &record);
                }
                record
            }
        };
        Ok(match outcome {
            Ok(artifact) => Built::Program(Box::new(Program::new(
                key,
                artifact,
                sources,
                self.cache.as_ref().map(|_| runs),
            ))),
            Err(failure) => Built::Failed(failure),
        })
    }

    /// Runs a command of the instructor's in a copy of the submission. Only a success is cached: a failure
    /// may come from something that the command uses, and that the instructor has since mended.
    pub fn run_tool(&self, submission: &Submission, args: &[String]) -> Result<Transcript> {
        let command = &self.builder.custom_command(args)?;
        let sources = read_sources(submission, &self.assignment.recipe)?;
        let recipe = Recipe { run: Some(args.to_vec()), ..Recipe::default() };
        // Without a toolchain for the student's language, the command may still work.
        let tools = self.builder.identity(&Order::plain(&sources, &recipe)).ok();
        let entry = self
            .cache
            .as_ref()
            .zip(tools)
            .map(|(cache, tools)| (cache, key(&(self.version, args, &sources, tools))));
        if let Some(run) = entry.and_then(|(cache, key)| cache.load(&key)) {
            return Ok(run);
        }
        let folder = self.runner.scratch.folder()?;
        write_files(&folder, &sources)?;
        let run = self.runner.run(Job {
            command,
            folder: &folder,
            feed: Feed::Nothing,
            budget: Budget::TOOL,
            pin: None,
        })?;
        if let Some((cache, key)) = entry.filter(|_| run.ending == Ending::Exited(0)) {
            cache.store(&key, &run);
        }
        Ok(run)
    }

    pub(super) fn save(&self, program: &Program) {
        if let Some(cache) = &self.cache {
            program.save(cache);
        }
    }

    /// The same on any machine for the same assignment and seed, wherever its folder lies.
    pub fn fingerprint(&self) -> String {
        let Assignment { name, submit, recipe, groups, cases, late, checks, .. } = self.assignment;
        // A file that many cases share is hashed once.
        let mut hashes = BTreeMap::new();
        let digest = |case: &Case| {
            let mut rest = case.clone();
            let files = take(&mut rest.files).into_iter().map(|DataFile { name, bytes, executable }| {
                (
                    name,
                    executable,
                    *hashes.entry(bytes.as_ptr()).or_insert_with(|| blake3::hash(&bytes)).as_bytes(),
                )
            });
            let files: Vec<_> = files.collect();
            let content = key(&(files, take(&mut rest.input), rest.expect.take(), take(&mut rest.outputs)));
            let checker =
                rest.compare.checker.take().map(|path| self.checkers.keys().position(|own| *own == path));
            key(&(content, checker, format!("{rest:?}")))
        };
        let rules = (cases.iter().map(digest).collect::<Vec<_>>(), format!("{groups:?} {late:?} {checks:?}"));
        let programs: Vec<_> =
            self.reference.iter().chain(self.checkers.values()).map(|own| &own.sources).collect();
        let hash = key(&(env!("CARGO_PKG_VERSION"), name, submit, recipe, rules, programs, self.seed));
        blake3::Hash::from(hash).to_hex().to_string()
    }
}

/// The submission's files with the provided ones laid over them.
pub(super) fn read_sources(submission: &Submission, recipe: &Recipe) -> Result<Vec<DataFile>> {
    let own = submission
        .files
        .iter()
        .filter(|file| recipe.provide.iter().all(|provided| provided.name != file.name));
    let read = |file: &intake::SubmittedFile| {
        let executable = fs::metadata(&file.source)?.permissions().mode() & 0o100 != 0;
        std::io::Result::Ok(DataFile {
            name: file.name.clone(),
            bytes: fs::read(&file.source)?.into(),
            executable,
        })
    };
    let own = own.map(|file| read(file).or_internal(format_args!("cannot read {}", file.source.display())));
    own.chain(recipe.provide.iter().cloned().map(Ok)).collect()
}

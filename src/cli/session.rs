//! What every command that runs programs sets up first.

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use rayon::prelude::*;

use super::bundled;
use crate::assignment::{self, Assignment, TestList};
use crate::error::{Context, Error, Result};
use crate::grade::{Cache, Judge, Options, Told, suites};
use crate::run::{self, Runner, Sandbox, Scratch, Settings};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Running")]
pub struct RunArgs {
    /// How many programs to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Neither read nor write the cache
    #[arg(long)]
    pub no_cache: bool,
    /// Do not run failed cases again to find the line behind them
    #[arg(long)]
    pub no_lines: bool,
    /// `user` lets root make up for an old kernel by giving each run its own user; `off` runs submissions with all your rights
    #[arg(long, value_enum, default_value_t)]
    pub sandbox: Switch,
    /// `plain` does not tell turns apart, and asks little of the kernel; `portable` is the runner of Windows and macOS, with no sandbox
    #[arg(long, value_enum, default_value_t, env = "GRADELINE_RUNNER")]
    pub runner: RunnerChoice,
}

impl RunArgs {
    /// Those that can change a verdict and are not the default, as they are typed.
    pub fn deciding_options(&self) -> Vec<String> {
        fn typed<T: ValueEnum + Default + PartialEq>(name: &str, value: T) -> Option<String> {
            let word = value.to_possible_value().filter(|_| value != T::default())?;
            Some(format!("--{name} {}", word.get_name()))
        }
        [typed("sandbox", self.sandbox), typed("runner", self.runner)].into_iter().flatten().collect()
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Switch {
    #[default]
    On,
    User,
    Off,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum RunnerChoice {
    #[default]
    Auto,
    Plain,
    Portable,
}

pub struct Session {
    pub assignment: Assignment,
    pub runner: Runner,
    pub options: Options,
}

impl Session {
    /// `secrets` are the submissions, the results and whatever else no run may read.
    pub fn open(name: &str, args: &RunArgs, secrets: &[&Path]) -> Result<Self> {
        Self::open_with(assignment::load, name, args, secrets)
    }

    pub fn open_with(
        load: fn(&Path) -> Result<Assignment>,
        name: &str,
        args: &RunArgs,
        secrets: &[&Path],
    ) -> Result<Self> {
        let scratch = Scratch::new()?;
        let path = locate(name, &scratch)?;
        let assignment = load(&path)?;
        let cache = Cache::default_folder();
        let own = assignment.sources.iter().chain([&assignment.root]).chain(&cache).cloned();
        let settings = Settings {
            sandbox: match args.sandbox {
                Switch::On => Sandbox::On,
                Switch::User => Sandbox::User,
                Switch::Off => Sandbox::Off,
            },
            plain: args.runner == RunnerChoice::Plain,
            portable: args.runner == RunnerChoice::Portable,
            secrets: own.chain(secrets.iter().map(PathBuf::from)).collect(),
            tool_environment: assignment.template.env.clone().into_iter().collect(),
            readable: assignment.readable_paths(),
        };
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(args.jobs.map_or_else(cores, NonZeroUsize::get));
        threads.stack_size(16 << 20).build_global().or_internal("cannot start threads")?;
        let runner = Runner::new(scratch, &settings)?;
        let cache = cache.filter(|_| !args.no_cache);
        let options = Options {
            cache,
            bundled: bundled_game(name).is_some(),
            told: if args.no_lines { Told::Nothing } else { Told::Examples },
            ..Options::default()
        };
        let mut session = Self { assignment, runner, options };
        if !session.assignment.unlisted.is_empty() {
            session.assignment = assignment::load_listed(&path, &session.test_lists()?)?;
        }
        Ok(session)
    }

    fn test_lists(&self) -> Result<Vec<TestList>> {
        let parts = self.assignment.split();
        let judges = self.judges(&parts)?;
        let list = |suite: &assignment::Unlisted| {
            let own =
                judges.iter().find(|judge| judge.assignment.tests(&self.assignment, suite.group.as_ref()));
            suites::list_tests(&own.unwrap_or(&judges[0]).executor, suite)
        };
        Vec::from_par_iter(self.assignment.unlisted.par_iter().map(list)).into_iter().collect()
    }

    /// For an assignment of one program.
    pub fn judge_of<'a>(&'a self, assignment: &'a Assignment) -> Result<Judge<'a>> {
        Judge::new(assignment, &self.runner, self.options.clone(), None)
    }

    /// One for each of `parts`, which are split off the assignment.
    pub fn judges<'a>(&'a self, parts: &'a [Cow<Assignment>]) -> Result<Vec<Judge<'a>>> {
        Judge::of_parts(&self.assignment, parts, &self.runner, &self.options)
    }

    /// The program that a group tests.
    pub fn part(&self, group: &String) -> Result<Cow<'_, Assignment>> {
        let names = Vec::from_iter(self.assignment.groups.iter().map(|group| group.name.as_str()));
        match names.contains(&group.as_str()) {
            true => Ok(self.assignment.program_of(Some(group))),
            false if names.is_empty() => Err(Error::input("the assignment has no groups, and so no parts")),
            false => {
                Err(Error::input(format_args!("there is no group `{group}`; there are {}", names.join(", "))))
            }
        }
    }

    /// For a command that needs one reference. `option` is how the user picks it.
    pub fn one_program(&self, group: Option<&String>, option: &str) -> Result<Cow<'_, Assignment>> {
        let whole = &self.assignment;
        let has_main = whole.reference.is_some()
            && whole.cases.iter().any(|case| whole.part_of(case.group.as_ref()).is_none());
        match group {
            Some(group) => self.part(group),
            None if whole.parts.is_empty() || has_main => Ok(whole.program_of(None)),
            None => {
                let names = Vec::from_iter(whole.parts.iter().map(|part| part.groups[0].as_str())).join(", ");
                Err(Error::input(format_args!("the assignment has parts; name one with {option}: {names}")))
            }
        }
    }

    /// An empty folder that lasts as long as the session.
    pub fn folder(&self) -> Result<PathBuf> {
        Ok(self.runner.scratch.folder()?.keep())
    }

    fn gaps(&self) -> Option<String> {
        Some(self.runner.host.gaps.join("; ")).filter(|gaps| self.runner.sandboxed && !gaps.is_empty())
    }

    /// For other people's code.
    pub fn require_sandbox(&self) -> Result<()> {
        self.gaps().map_or(Ok(()), |gaps| {
            Err(Error::input(format_args!(
                "this machine cannot contain submissions: {gaps}\nTo run them with all your rights anyway, pass `--sandbox off`."
            )))
        })
    }

    /// For the user's own code. The portable runner has no sandbox at all, which is no news at each check.
    pub fn mention_gaps(&self) {
        if let Some(gaps) = self.gaps().filter(|_| !self.runner.host.is_portable) {
            anstream::eprintln!("notice: the sandbox is incomplete here: {gaps}");
        }
    }

    /// On Ctrl-C and the like, removes the temporary files before dying of the signal.
    pub fn tidy_on_interrupt(&self) -> Result<()> {
        run::remove_on_interrupt(self.runner.scratch.path()).or_internal("cannot catch signals")
    }
}

/// A folder of a game's name wins only if it holds an assignment: students name their folders so too.
pub fn bundled_game(name: &str) -> Option<&'static str> {
    bundled::names()
        .find(|game| game.eq_ignore_ascii_case(name))
        .filter(|_| !Path::new(name).join(assignment::FILE_NAME).exists())
}

pub fn locate(name: &str, scratch: &Scratch) -> Result<PathBuf> {
    if let Some(game) = bundled_game(name) {
        let folder = scratch.folder()?.keep();
        bundled::unpack(game, &folder)?;
        Ok(folder)
    } else if Path::new(name).exists() {
        Ok(name.into())
    } else {
        let games = bundled::names().collect::<Vec<_>>().join(", ");
        Err(Error::input(format_args!("`{name}` is neither a file, a folder nor a bundled game ({games})")))
    }
}

//! The Linux backend: sets up a job's console and sandbox, starts it and hands it to a supervisor.

mod clock;
mod console;
mod host;
mod keyboard;
mod meter;
mod processes;
mod recorder;
mod sandbox;
mod selftest;
mod supervisor;
mod sys;
mod wait;

use std::collections::BTreeMap;
use std::ffi::CString;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use rustix::process::{Resource, Rlimit};

use self::clock::Clock;
use self::console::Console;
pub use self::host::{Host, Turns};
use self::keyboard::Keyboard;
use self::meter::{Meter, disk_used};
use self::recorder::Recorder;
use self::sandbox::{Broker, Paths, Policy, Role};
pub use self::selftest::{misbehave_if_asked, try_protections};
use self::supervisor::Supervisor;
use self::sys::{Launch, Lifeline, Spawned};
pub use self::sys::{ignores_hangups, settle_writes};
use super::runner::Backend;
use super::support::Variables;
use super::{Feed, Job, Scratch, Settings};
use crate::error::{Context, Error, Result};
use crate::model::{Command, Ending, Form, Transcript};

/// What a shell reports for a program that it cannot find or execute.
const NOT_FOUND: i32 = 127;
const NOT_EXECUTABLE: i32 = 126;

const SHIM: &str = "shim.so";

pub struct Linux {
    host: Host,
    sandboxed: bool,
    /// The files that every run is given, the shim among them.
    support: PathBuf,
    paths: Option<Paths>,
    filters: [Vec<libc::sock_filter>; Role::ALL.len()],
}

impl Linux {
    pub fn new(settings: &Settings, scratch: &Scratch, support: &Path) -> Result<Self> {
        // Orphans then come to us, so that we can wait until the last process of a run has gone.
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))
            .or_internal("cannot adopt orphans")?;
        let most_files = rustix::process::getrlimit(Resource::Nofile).maximum;
        let _ =
            rustix::process::setrlimit(Resource::Nofile, Rlimit { current: most_files, maximum: most_files });
        let mut host = Host::probe();
        if settings.plain {
            host.turns = Turns::Plain;
        }
        let policy = Policy {
            confined: settings.sandbox && host.seccomp,
            listener: host.listener,
            landlock: host.landlock,
        };
        let secrets = [&settings.secrets[..], &installed_copies(), &[scratch.path().to_owned()]].concat();
        std::fs::write(support.join(SHIM), include_bytes!(concat!(env!("OUT_DIR"), "/shim.so")))
            .or_internal("cannot write to the temporary folder")?;
        Ok(Self {
            host,
            sandboxed: settings.sandbox,
            support: support.to_owned(),
            paths: (settings.sandbox && host.landlock > 0).then(|| Paths::new(host.landlock, &secrets)),
            filters: Role::ALL.map(|role| policy.compile(role)),
        })
    }
}

impl Backend for Linux {
    fn host(&self) -> Host {
        self.host
    }

    fn without_secrets(&self, roots: Vec<PathBuf>) -> Vec<PathBuf> {
        self.paths.as_ref().map_or_else(Vec::new, |paths| paths.without_secrets(roots))
    }

    fn run(&self, job: Job, environment: Variables, _: &Scratch) -> Result<Transcript> {
        let exact = self.host.turns != Turns::Plain;
        let (role, form, console) = match job.feed {
            Feed::Nothing => (Role::Tool, Form::Whole, Console::redirected(&[])),
            Feed::Socket(ref socket) => (Role::Program, Form::Whole, Console::connected(socket)),
            Feed::Stdin(input) => (Role::Program, Form::Whole, Console::redirected(input)),
            Feed::Typed { keys: false, .. } if exact => {
                (Role::TypedLines, Form::Lines, Console::terminal(false))
            }
            Feed::Typed { keys: false, .. } => (Role::Program, Form::Whole, Console::terminal(false)),
            Feed::Typed { keys: true, .. } if exact => (Role::TypedKeys, Form::Keys, Console::terminal(true)),
            Feed::Typed { keys: true, .. } => {
                return Err(Error::internal("the plain runner cannot press keys"));
            }
        };
        let console = console.or_internal("cannot open a terminal or pipe")?;
        let disk_at_start = disk_used(job.folder);
        let program = job.command.program.display();
        let (leader, listener) =
            match self.start(&job, environment, role, &console).or_internal("cannot start a program")? {
                Spawned::Running(leader, listener) => (leader, listener),
                Spawned::NotExecutable(error)
                    if job.command.program.is_absolute() && !blames_the_file(&error) =>
                {
                    return Err(Error::internal(format_args!("cannot run {program}: {error}")));
                }
                Spawned::NotExecutable(error) => return Ok(unstarted(&job, &error)),
            };
        let lifeline = Lifeline::tie(leader);
        let group = leader.as_raw_nonzero().get();
        let supervisor = Supervisor {
            leader,
            listener: listener.as_ref(),
            broker: self.sandboxed.then_some(Broker { folder: job.folder, group }),
            console: &console,
            keyboard: match job.feed {
                Feed::Typed { keys, typist } => Some(Keyboard::new(typist, keys)),
                _ => None,
            },
            turns: self.host.turns,
            recorder: Recorder::new(job.budget.output),
            meter: Meter::new(job.budget, job.folder, disk_at_start, group, listener.is_some()),
            clock: Clock::default(),
            has_timer: false,
        };
        let (turns, ending, cpu) = supervisor.run()?;
        lifeline.or_internal("cannot tie a program's life to gradeline's")?;
        Ok(Transcript { form, turns, ending, files: BTreeMap::new(), cpu })
    }

    fn unsupervised(&self, command: &Command, folder: &Path, pinned: bool) -> std::process::Command {
        let mut process = std::process::Command::new(folder.join(&command.program));
        process.arg0(&command.args[0]).args(&command.args[1..]).current_dir(folder);
        if pinned {
            process.envs(self.preloaded());
        }
        process
    }
}

impl Linux {
    fn preloaded(&self) -> [(String, String); 2] {
        [
            ("LD_PRELOAD".into(), self.support.join(SHIM).display().to_string()),
            ("ASAN_OPTIONS".into(), "verify_asan_link_order=0".into()),
        ]
    }

    fn start(
        &self,
        job: &Job,
        mut variables: Variables,
        role: Role,
        console: &Console,
    ) -> io::Result<Spawned> {
        for (name, value) in self.preloaded().into_iter().filter(|_| role != Role::Tool) {
            variables.entry(name).or_insert(value);
        }
        let environment = Vec::from_iter(variables.iter().map(|(name, value)| format!("{name}={value}")));
        let texts =
            |texts: &[String]| texts.iter().map(|text| CString::new(&**text)).collect::<Result<Vec<_>, _>>();
        let readable = job.command.readable.iter().chain([&self.support]);
        let ruleset =
            self.paths.as_ref().map(|paths| paths.ruleset(job.folder, readable, console.their_terminal()));
        let ruleset = ruleset.transpose()?;
        sys::spawn(&Launch {
            program: &CString::new(job.command.program.as_os_str().as_bytes())?,
            args: &texts(&job.command.args)?,
            environment: &texts(&environment)?,
            folder: &CString::new(job.folder.as_os_str().as_bytes())?,
            stdio: console.stdio(),
            terminal: console.their_terminal().is_some(),
            limits: &[
                // To the kernel, 1 also means not to pipe the core to a crash reporter.
                (Resource::Core, 1),
                (Resource::Stack, 8 << 20),
                (Resource::Nofile, 1024),
                // Backstops, should the supervisor be kept from running.
                (Resource::Fsize, job.budget.disk.saturating_add(1)),
                (Resource::Cpu, job.budget.cpu.as_secs().saturating_add(2)),
            ],
            drop_capabilities: self.sandboxed,
            ruleset: ruleset.as_ref().map(AsFd::as_fd),
            filter: &self.filters[role as usize],
            listen: self.host.listener,
        })
    }
}

/// A submission could otherwise get the answers from `gradeline play`.
fn installed_copies() -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain(["/usr/local/bin", "/usr/bin"].map(PathBuf::from));
    folders
        .map(|folder| folder.join("gradeline"))
        .chain(std::env::current_exe())
        .filter(|copy| copy.exists())
        .collect()
}

/// The file is for another machine, or is no program at all.
fn blames_the_file(error: &io::Error) -> bool {
    error.raw_os_error() == Some(libc::ENOEXEC)
}

fn unstarted(job: &Job, error: &io::Error) -> Transcript {
    let name = job.command.args.first().map_or("the program", String::as_str);
    let mut transcript = Transcript::of_text(Vec::new());
    transcript.turns[0].errors = format!("cannot run {name}: {error}\n").into_bytes();
    transcript.ending =
        Ending::Exited(if error.kind() == io::ErrorKind::NotFound { NOT_FOUND } else { NOT_EXECUTABLE });
    transcript
}

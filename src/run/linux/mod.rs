//! The Linux backend: sets up a job's console and sandbox, starts it and hands it to a supervisor.
//! `supervisor.rs` opens with a description of the processes and descriptors that make up a run.

mod clock;
mod console;
mod host_limits;
mod idle;
mod kernel;
mod keyboard;
mod meter;
mod process_tree;
pub(super) mod processes;
mod sandbox;
mod shim;
mod sleeps;
mod supervisor;
mod sys;
pub(super) mod trials;
mod wait;

use std::ffi::CString;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use rustix::process::{Resource, Rlimit};

use self::clock::Clock;
use self::console::Console;
use self::host_limits::{HostLimits, LimitWatch, stack_at_start};
use self::kernel::Kernel;
use self::keyboard::Keyboard;
use self::meter::Meter;
use self::process_tree::ProcessTree;
use self::sandbox::{Broker, Files, PROCESS_FILES, Paths, Policy, Role, TemporaryFolders, Users};
use self::sleeps::Sleeps;
use self::supervisor::{History, Supervisor};
pub use self::sys::settle_writes;
use self::sys::{FileAccessAs, Interception, Launch, PrivateNetwork, Spawned, User};
use super::recorder::Recorder;
use super::runner::Backend;
use super::stop::unstarted;
use super::support::Variables;
use super::{Feed, Host, Job, Sandbox, Scratch, Settings, Turns};
use crate::error::{Context, Error, Result};
use crate::model::{Command, Form, Transcript};

pub struct Linux {
    kernel: Kernel,
    policy: Policy,
    filters: [Vec<libc::sock_filter>; Role::ALL.len()],
    host_limits: HostLimits,
    /// None with the sandbox off.
    paths: Option<Paths>,
    /// What every run may read besides the system's files: the support folder and `sandbox.read`.
    readable: Vec<PathBuf>,
    shim: PathBuf,
    separate: Option<SeparateUsers>,
}

struct SeparateUsers {
    users: Users,
    /// gradeline's own executable, which is closed to the runs, and a copy that can be opened to one.
    own_executable: [PathBuf; 2],
}

/// A job that is ready to start.
struct Setup<'a> {
    program: &'a Path,
    role: Role,
    console: &'a Console,
    temporary: &'a TemporaryFolders<'a>,
    readable: &'a [&'a PathBuf],
    user: Option<&'a User>,
    lowers_stack: bool,
}

impl Linux {
    pub fn new(settings: &Settings, scratch: &Scratch, support: &Path) -> Result<Self> {
        sys::reset_inherited_state();
        let host_limits = HostLimits::lift(scratch.path());
        let mut kernel = Kernel::probe().map_err(|error| host_limits.explain_failed_start(error))?;
        if settings.plain {
            kernel.turns = Turns::Plain;
        }
        let sandboxed = settings.sandbox != Sandbox::Off;
        let policy = Policy {
            confined: sandboxed && kernel.seccomp,
            interception: kernel.interception,
            landlock: kernel.landlock,
            separate_user: settings.sandbox == Sandbox::User
                && kernel.landlock == 0
                && kernel::can_switch_user(),
            holds_mappings: host_limits.limits_mappings(),
        };
        let secrets = [&settings.secrets[..], &installed_copies(), &[scratch.path().to_owned()]].concat();
        let paths = sandboxed.then(|| Paths::new(kernel.landlock, &secrets));
        let mut readable = vec![support.to_owned()];
        readable
            .extend(paths.iter().flat_map(|paths| paths.without_secrets(settings.readable.iter().cloned())));
        Ok(Self {
            kernel,
            policy,
            filters: Role::ALL.map(|role| policy.compile(role)),
            host_limits,
            paths,
            readable,
            shim: shim::install(support).or_internal("cannot write to the temporary folder")?,
            separate: policy.separate_user.then(|| SeparateUsers::new(scratch)).transpose()?,
        })
    }

    fn open_console(&self, feed: &Feed) -> Result<(Role, Form, Console)> {
        let exact = self.kernel.turns != Turns::Plain;
        let (role, form, console) = match *feed {
            Feed::Nothing => (Role::Tool, Form::Whole, Console::redirected(&[])),
            Feed::Socket(ref socket) => (Role::Program, Form::Whole, Console::connected(socket.as_fd())),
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
        Ok((role, form, console.or_internal("cannot open a terminal or pipe")?))
    }

    /// Ours go before any that the command has of the same name.
    fn shim_variables(&self) -> [(&'static str, String); 2] {
        // The leak checker traces its own process, which cannot have two tracers.
        let leaks =
            if self.kernel.interception == Some(Interception::Tracer) { ":detect_leaks=0" } else { "" };
        [
            ("LD_PRELOAD", self.shim.display().to_string()),
            ("ASAN_OPTIONS", format!("verify_asan_link_order=0{leaks}")),
        ]
    }

    fn start(&self, job: &Job, mut variables: Variables, setup: &Setup) -> io::Result<Spawned> {
        if setup.role != Role::Tool {
            for (name, ours) in self.shim_variables() {
                variables.entry(name.into()).and_modify(|own| *own = format!("{ours}:{own}")).or_insert(ours);
            }
            if self.paths.is_some() {
                variables.insert("GRADELINE_TMP".into(), setup.temporary.for_the_shim());
            }
        }
        let environment = Vec::from_iter(variables.iter().map(|(name, value)| format!("{name}={value}")));
        let texts =
            |texts: &[String]| texts.iter().map(|text| CString::new(&**text)).collect::<Result<Vec<_>, _>>();
        let own = [job.folder, setup.temporary.root];
        let ruleset = (self.paths.as_ref().filter(|_| self.kernel.landlock > 0))
            .map(|paths| paths.ruleset(own, setup.readable.iter().copied(), setup.console.their_terminal()))
            .transpose()?;
        // A tracer cannot open these for the program, so its first process gets a rule for each.
        let allow_process_files = |process| {
            let path = |name| PathBuf::from(format!("/proc/{process}/{name}"));
            let files = PROCESS_FILES.iter().filter(|&&name| name != "task");
            for (file, access) in files.filter_map(|name| sandbox::open_readable(&path(name)).ok()) {
                ruleset.iter().for_each(|ruleset| _ = ruleset.allow(file.as_fd(), access));
            }
        };
        let exactly = |most| Rlimit { current: Some(most), maximum: Some(most) };
        let stack = stack_at_start(&job.budget, setup.lowers_stack);
        sys::spawn(&Launch {
            program: &CString::new(setup.program.as_os_str().as_bytes())?,
            args: &texts(&job.command.args)?,
            environment: &texts(&environment)?,
            folder: &CString::new(job.folder.as_os_str().as_bytes())?,
            stdio: setup.console.stdio(),
            terminal: setup.console.their_terminal().is_some(),
            limits: &[
                // To the kernel, 1 also means not to pipe the core to a crash reporter.
                (Resource::Core, exactly(1)),
                // A program may raise this. The memory limit still bounds what it uses.
                (Resource::Stack, Rlimit { current: Some(stack), maximum: None }),
                // Backstops, should the supervisor be kept from running.
                (Resource::Fsize, exactly(job.budget.disk.saturating_add(1))),
                (Resource::Cpu, exactly(job.budget.cpu.as_secs().saturating_add(2))),
            ],
            user: setup.user,
            drop_capabilities: self.paths.is_some(),
            ruleset: ruleset.as_ref().map(AsFd::as_fd),
            filter: &self.filters[setup.role as usize],
            interception: self.kernel.interception,
            before_tracing: &allow_process_files,
        })
    }
}

impl Backend for Linux {
    fn host(&self) -> Host {
        let mut gaps = self.kernel.gaps(self.policy.separate_user);
        let open = self.paths.iter().filter(|_| self.policy.separate_user).flat_map(Paths::open_secrets);
        gaps.extend(
            open.take(1).map(|path| format!("every user can read {} (needs `chmod o-rwx`)", path.display())),
        );
        Host { turns: self.kernel.turns, is_portable: false, gaps, features: self.kernel.features() }
    }

    fn shortcomings(&self) -> Vec<String> {
        let has_network = !self.policy.hands_over_descriptors() || PrivateNetwork::new().is_ok();
        let no_network = "Runs cannot use Internet sockets among themselves, which need user namespaces.";
        let limits = self.host_limits.describe().into_iter();
        let limits = limits.map(|limit| format!("A run that meets this limit is a `grader-error`: {limit}."));
        (!has_network).then(|| no_network.to_owned()).into_iter().chain(limits).collect()
    }

    fn run(&self, job: Job, temporary: &Path, environment: Variables) -> Result<Transcript> {
        let (role, form, console) = self.open_console(&job.feed)?;
        let folders = [job.folder, temporary];
        let program =
            self.separate.as_ref().map_or(&job.command.program, |users| users.runnable(&job.command.program));
        let readable = Vec::from_iter(job.command.readable.iter().chain(&self.readable));
        let needed = || readable.iter().copied().chain(&job.command.path).chain([program]);
        let temporary = &TemporaryFolders::new(temporary, needed());
        let lease =
            self.separate.as_ref().map(|separate| separate.users.lease(folders, needed())).transpose();
        let lease = lease.or_internal("cannot give the run a user of its own")?;
        let user = lease.as_ref().map(|lease| &lease.user);
        user.map_or(Ok(()), |user| console.give_to(user.id))
            .or_internal("cannot give the run its terminal")?;
        // Root may not change another user's limits in a container.
        let lowers_stack = role != Role::Tool && self.kernel.interception.is_some() && user.is_none();
        let meter = Meter::new(job.budget, folders);
        let setup =
            Setup { program, role, console: &console, temporary, readable: &readable, user, lowers_stack };
        let started = self.start(&job, environment, &setup);
        let (keeper, listener) =
            match started.map_err(|error| self.host_limits.explain_failed_start(error))? {
                Spawned::Running(keeper, listener) => (keeper, listener),
                Spawned::NotExecutable(error) => {
                    let is_closed = user.is_some() && error.kind() == io::ErrorKind::PermissionDenied;
                    let advice = "; under `--sandbox user` every user must be able to run it";
                    return unstarted(job.command, &error, if is_closed { advice } else { "" });
                }
            };
        tracing::debug!(args = ?job.command.args, process = keeper.program(), "started");
        let oversized_stack = lowers_stack.then(|| keeper.program());
        let tree = ProcessTree::new(keeper, listener.is_some(), self.policy.confined);
        let tree = tree.or_internal("cannot tie a program's life to gradeline's")?;
        let _as_the_user = user.map(FileAccessAs::user);
        let files = Files { policy: self.policy, folder: job.folder, temporary };
        let broker = || Broker::new(self.policy, files, job.budget.memory, user.map(|user| user.id));
        let supervisor = Supervisor {
            tree,
            listener: listener.as_ref(),
            broker: self.policy.confined.then(broker),
            console: &console,
            keyboard: match job.feed {
                Feed::Typed { keys, typist } => Some(Keyboard::new(typist, keys)),
                _ => None,
            },
            turns: self.kernel.turns,
            budget: job.budget,
            is_tool: role == Role::Tool,
            recorder: Recorder::new(job.budget.output),
            meter,
            clock: Clock::new(folders),
            sleeps: Sleeps::new(),
            host_limits: LimitWatch::new(&self.host_limits, job.budget, folders, oversized_stack),
            history: History::default(),
        };
        supervisor.run(form)
    }

    fn without_secrets(&self, roots: Vec<PathBuf>) -> Vec<PathBuf> {
        self.paths.as_ref().map_or_else(Vec::new, |paths| paths.without_secrets(roots))
    }

    fn unsupervised(&self, command: &Command, folder: &Path, pinned: bool) -> std::process::Command {
        let mut process = std::process::Command::new(folder.join(&command.program));
        process.arg0(&command.args[0]).args(&command.args[1..]).current_dir(folder);
        process.envs(self.shim_variables().into_iter().filter(|_| pinned));
        process
    }
}

impl SeparateUsers {
    fn new(scratch: &Scratch) -> Result<Self> {
        // A toolchain under root's home would be of no use to a run, so the next one on PATH is taken.
        let path = std::env::var_os("PATH").unwrap_or_default();
        let open = std::env::split_paths(&path).filter(|folder| sandbox::is_reachable(folder));
        sys::set_search_path(&std::env::join_paths(open).unwrap_or_default());
        let copy = scratch.folder()?.keep().join("gradeline");
        let prepare = || {
            let own = std::env::current_exe()?;
            std::fs::copy(&own, &copy)?;
            io::Result::Ok(Self { users: Users::new(scratch.path())?, own_executable: [own, copy] })
        };
        prepare().or_internal("cannot prepare to run as other users")
    }

    fn runnable<'a>(&'a self, program: &'a PathBuf) -> &'a PathBuf {
        let [own, copy] = &self.own_executable;
        if program == own { copy } else { program }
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

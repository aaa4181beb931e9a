//! The backend for Windows and macOS, which `--runner portable` also uses on Linux. It has no sandbox.
//!
//! It asks little of the system: `unix` and `windows` each start, measure and end a [`Process`]. What Linux's kernel
//! tells the other backend, a hook inside the program tells this one (marks.rs).

mod marks;
mod meter;
mod streams;
mod supervisor;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fs::File;
use std::io::{self, Seek, Write};
use std::net::Shutdown;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use self::meter::Meter;
use self::streams::Streams;
use self::supervisor::{History, Supervisor};
#[cfg(unix)]
use self::unix::{NativeHook, Process};
#[cfg(target_os = "linux")]
pub use self::unix::{is_ignored, terminal, withhold_descriptors};
#[cfg(unix)]
pub use self::unix::{keep_if_asked, remove_on_interrupt};
#[cfg(windows)]
pub use self::windows::remove_on_interrupt;
#[cfg(windows)]
use self::windows::{NativeHook, Process};
use super::recorder::Recorder;
use super::runner::Backend;
use super::stop::unstarted;
use super::support::Variables;
use super::typing::Typing;
use super::{Feed, Host, Job, Scratch, Settings, Turns};
use crate::error::{Context, Error, Result};
use crate::model::{Budget, Command, Ending, Form, Limit, Transcript};
use crate::platform::is_no_program;

pub struct Portable {
    plain: bool,
    native_hook: NativeHook,
    /// A program under it is the student's or the reference, and not one of the system's.
    scratch: PathBuf,
}

/// What a system's half is asked to start.
#[derive(Serialize, Deserialize)]
struct Request {
    program: PathBuf,
    args: Vec<String>,
    environment: Variables,
    folder: PathBuf,
    stack: u64,
    disk: u64,
}

enum Input {
    File(File),
    Pipe,
    Typed { keys: bool },
}

/// One live process of a run.
struct Member {
    id: u32,
    cpu: Duration,
    memory: u64,
    threads: u32,
    /// Some thread of it is running, or waiting for a core.
    is_runnable: bool,
}

/// How the first process ended.
#[derive(Serialize, Deserialize)]
struct Exit {
    ending: Ending,
    cpu: Duration,
    peak_memory: u64,
}

impl Portable {
    pub fn new(settings: &Settings, scratch: &Scratch, support: &Path) -> Result<Self> {
        let native_hook = NativeHook::install(support).or_internal("cannot write to the temporary folder")?;
        Ok(Self { plain: settings.plain, native_hook, scratch: scratch.path().to_owned() })
    }

    /// Adds what the command needs in order to have a hook. False if it cannot have one.
    fn add_hook(&self, command: &Command, folder: &Path, environment: &mut Variables) -> bool {
        let program = folder.join(&command.program);
        command.has_hook || program.starts_with(&self.scratch) && self.native_hook.add(&program, environment)
    }
}

impl Backend for Portable {
    fn host(&self) -> Host {
        Host {
            turns: if self.plain { Turns::Plain } else { Turns::Hooked },
            is_portable: true,
            gaps: vec!["the sandbox needs Linux's own runner".into()],
            features: vec![
                "The portable runner is used: a hook inside each program tells its turns apart.".into(),
            ],
        }
    }

    fn shortcomings(&self) -> Vec<String> {
        Vec::new()
    }

    fn run(&self, job: Job, temporary: &Path, mut environment: Variables) -> Result<Transcript> {
        let Job { command, folder, feed, budget, .. } = job;
        let is_tool = matches!(feed, Feed::Nothing);
        let is_hooked = !is_tool && self.add_hook(command, folder, &mut environment);
        let (input, form) = match feed {
            Feed::Nothing => (file_of(&[], temporary)?, Form::Whole),
            Feed::Stdin(bytes) => (file_of(bytes, temporary)?, Form::Whole),
            Feed::Socket(_) => (Input::Pipe, Form::Whole),
            Feed::Typed { keys, .. } => (Input::Typed { keys }, if keys { Form::Keys } else { Form::Lines }),
        };
        let (mark, is_exact) = (marks::new_mark(), is_hooked && !self.plain);
        if is_hooked {
            let typed = match form {
                Form::Lines if is_exact => "lines",
                Form::Keys if is_exact => "keys",
                _ => "none",
            };
            environment.insert(marks::VARIABLE.into(), format!("{typed} {mark}"));
        }
        let meter = Meter::new(budget, [folder, temporary]);
        let request = Request {
            program: folder.join(&command.program),
            args: command.args.clone(),
            environment,
            folder: folder.into(),
            stack: budget.stack,
            disk: budget.disk,
        };
        let (process, ends) = match Process::start(&request, input).or_internal("cannot start a program")? {
            Ok(started) => started,
            Err(error) if is_no_program(&error) && !cfg!(target_os = "linux") => {
                let name = command.args.first().map_or("the program", String::as_str);
                return Err(Error::unsupported(format_args!("{name} is a program for another system")));
            }
            Err(error) => return unstarted(command, &error, ""),
        };
        tracing::debug!(args = ?command.args, is_hooked, "started");
        let (socket, typing) = match feed {
            Feed::Socket(socket) => (Some(socket), None),
            Feed::Typed { keys, typist } => (None, Some(Typing::new(typist, keys))),
            _ => (None, None),
        };
        let serve = || Streams::serve(ends, socket.as_ref(), &mark, process.waiter()?);
        let streams = serve().or_internal("cannot supervise the program")?;
        let (recorder, history) = (Recorder::new(budget.output), History::default());
        let mut supervisor =
            Supervisor { process, streams, typing, form, is_tool, is_hooked, recorder, meter, history };
        if !is_exact && form != Form::Whole {
            supervisor.turn_plain()?;
        }
        let transcript = supervisor.run();
        socket.iter().for_each(|socket| _ = socket.shutdown(Shutdown::Both));
        let mut transcript = transcript?;
        // A hook turns off the translation itself, which keeps a return that the program meant to print.
        // A runtime writes its report of a crash past the hook.
        for turn in transcript.turns.iter_mut().filter(|_| cfg!(windows)) {
            drop_returns(&mut turn.errors);
            if !is_hooked {
                drop_returns(&mut turn.output);
            }
        }
        undecided(&transcript, &budget, is_tool).map_or(Ok(transcript), Err)
    }

    fn without_secrets(&self, _: Vec<PathBuf>) -> Vec<PathBuf> {
        Vec::new()
    }

    fn unsupervised(&self, command: &Command, folder: &Path, pinned: bool) -> std::process::Command {
        let mut process = process_for(&folder.join(&command.program), &command.args, folder);
        let mut environment = Variables::new();
        if pinned && self.add_hook(command, folder, &mut environment) {
            // With no mark, a hook only pins chance.
            process.envs(environment).env(marks::VARIABLE, "none ");
        }
        process
    }
}

fn process_for(program: &Path, args: &[String], folder: &Path) -> std::process::Command {
    let mut process = std::process::Command::new(program);
    process.args(&args[1..]).current_dir(folder);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut process, &args[0]);
    process
}

/// An ending that the program might not have had under Linux's runner.
fn undecided(run: &Transcript, budget: &Budget, is_tool: bool) -> Option<Error> {
    const SEGMENTATION_FAULT: i32 = 11;
    Some(Error::unsupported(match run.ending {
        Ending::Stopped(limit @ Limit::Wall(_)) if is_tool => format!("a tool {limit}"),
        Ending::Stopped(limit @ Limit::Wall(_)) => format!(
            "the program {limit}; it may be in a wait that never ends, or in a sleep that only Linux can skip"
        ),
        Ending::Exited(status @ ..0) => {
            format!("Windows ended the program with the error {status:#X}; it may lack a DLL that it needs")
        }
        Ending::Signalled(SEGMENTATION_FAULT) if budget.stack > Process::LARGEST_STACK => {
            "the program crashed, and this system cannot give it as large a stack as the case allows".into()
        }
        _ => return None,
    }))
}

/// A file with no name, at its start.
fn file_of(bytes: &[u8], folder: &Path) -> Result<Input> {
    let write = || {
        let mut file = tempfile::tempfile_in(folder.parent().unwrap_or(folder))?;
        file.write_all(bytes)?;
        file.rewind()?;
        io::Result::Ok(Input::File(file))
    };
    write().or_internal("cannot write to the temporary folder")
}

/// Makes each of Windows' line endings a line feed.
fn drop_returns(text: &mut Vec<u8>) {
    let is_kept = |&(at, &byte): &(usize, &u8)| byte != b'\r' || text.get(at + 1) != Some(&b'\n');
    *text = text.iter().enumerate().filter(is_kept).map(|(_, &byte)| byte).collect();
}

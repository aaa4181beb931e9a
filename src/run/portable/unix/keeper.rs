//! The keeper: a copy of gradeline that stands in for a shell. It leads the run's session and starts the program.
//!
//! Without it, the system would hang up on a program's children as soon as the program ended, and nothing would end
//! the run if gradeline were killed. It talks over a socket, in lines of JSON: it reads a [`Request`], answers with
//! the error if the program cannot be executed, and later sends its [`Exit`].

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitCode};
use std::sync::Arc;

use rustix::process::{self, Resource, Rlimit};
use serde::Serialize;
use serde::de::DeserializeOwned;
use signal_hook::consts::{SIGHUP, SIGXFSZ};

use super::super::{Exit, Request, process_for};
use super::{Process, members, sys};
use crate::model::{Ending, Limit};

pub const FLAG: &str = "--keep-a-run";

/// Keeps one run, if that is what this process was started for.
pub fn keep_if_asked() -> Option<ExitCode> {
    let mut args = std::env::args_os().skip(1);
    args.next().filter(|flag| flag == FLAG)?;
    let lifeline = UnixStream::from(sys::inherited(args.next()?.to_str()?.parse().ok()?).ok()?);
    let kept = keep(&lifeline);
    members::end_session(std::process::id());
    Some(if kept.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn keep(mut lifeline: &UnixStream) -> io::Result<()> {
    let request: Request = receive(BufReader::new(lifeline))?;
    prepare(&request)?;
    let mut command = process_for(&request.program, &request.args, &request.folder);
    let started = sys::spawn_as_job(command.env_clear().envs(&request.environment));
    send(lifeline, &started.as_ref().err().map(|error| error.raw_os_error().unwrap_or(libc::EINVAL)))?;
    let (program, report) = (started?, lifeline.try_clone()?);
    // Only the program holds these now, so its pipes end when it does. The terminal stays open as our input.
    let nowhere = std::fs::File::create("/dev/null")?;
    rustix::stdio::dup2_stdout(&nowhere).and_then(|()| rustix::stdio::dup2_stderr(&nowhere))?;
    std::thread::spawn(move || send(&report, &wait_for(program, request.disk)?));
    lifeline.read(&mut [0]).map(drop)
}

/// What the program inherits.
fn prepare(request: &Request) -> io::Result<()> {
    sys::withhold_descriptors();
    process::setsid()?;
    if rustix::termios::isatty(io::stdin()) {
        process::ioctl_tiocsctty(io::stdin())?;
    }
    // When gradeline dies its terminal hangs up, and we must live to end the run. A handler is not inherited.
    signal_hook::flag::register(SIGHUP, Arc::default())?;
    let limits = [
        (Resource::Core, 0),
        (Resource::Stack, request.stack.min(Process::LARGEST_STACK)),
        (Resource::Fsize, request.disk.saturating_add(1)),
    ];
    for (resource, wanted) in limits {
        let maximum = process::getrlimit(resource).maximum;
        let current = Some(wanted.min(maximum.unwrap_or(u64::MAX)));
        // macOS may refuse a stack of another size, and the usual one serves most programs.
        let _ = process::setrlimit(resource, Rlimit { current, maximum });
    }
    Ok(())
}

fn wait_for(mut program: Child, disk: u64) -> io::Result<Exit> {
    let status = program.wait()?;
    let ending = match status.signal() {
        Some(SIGXFSZ) => Ending::Stopped(Limit::Disk(disk)),
        Some(signal) => Ending::Signalled(signal),
        None => Ending::Exited(status.code().unwrap_or(1)),
    };
    let ((cpu, peak), (_, own_peak)) = (sys::usage(libc::RUSAGE_CHILDREN), sys::usage(libc::RUSAGE_SELF));
    // A child's peak starts from ours, whose memory it borrowed.
    Ok(Exit { ending, cpu, peak_memory: if peak > own_peak { peak } else { 0 } })
}

pub fn send(mut socket: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    socket.write_all(&[serde_json::to_vec(message)?, vec![b'\n']].concat())
}

pub fn receive<T: DeserializeOwned>(mut socket: impl BufRead) -> io::Result<T> {
    let mut line = String::new();
    socket.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

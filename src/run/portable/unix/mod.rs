//! A run on macOS, or on Linux under `--runner portable`: a session of its own, on a real terminal.

mod interrupt;
mod keeper;
mod members;
mod sys;
pub mod terminal;

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::{Mutex, PoisonError};

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{InputModes, LocalModes, OptionalActions, tcgetattr, tcsetattr};

pub use self::interrupt::remove_on_interrupt;
pub use self::keeper::keep_if_asked;
#[cfg(target_os = "linux")]
pub use self::sys::{is_ignored, withhold_descriptors};
use self::terminal::END_OF_FILE;
use super::streams::Ends;
use super::{Exit, Input, Member, Request};
use crate::run::support::Variables;

/// macOS cannot make a pipe that is closed on `exec` in one step, so another run's keeper could inherit it.
static STARTING: Mutex<()> = Mutex::new(());

/// The library that is loaded into compiled programs: `src/language/native/hook/unix.c`.
pub struct NativeHook(PathBuf);

impl NativeHook {
    pub fn install(folder: &Path) -> io::Result<Self> {
        let library = folder.join("hook.so");
        std::fs::write(&library, include_bytes!(concat!(env!("OUT_DIR"), "/hook.so")))?;
        Ok(Self(library))
    }

    /// A script's interpreter would take the hook for itself, and macOS allows none in its own programs.
    pub fn add(&self, program: &Path, environment: &mut Variables) -> bool {
        let mut start = [0; 2];
        let is_compiled =
            File::open(program).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start != *b"#!";
        if is_compiled {
            let name = if cfg!(target_os = "macos") { "DYLD_INSERT_LIBRARIES" } else { "LD_PRELOAD" };
            environment.insert(name.into(), self.0.to_string_lossy().into_owned());
            // AddressSanitizer wants to be loaded first, and works all the same.
            let options = environment.entry("ASAN_OPTIONS".into()).or_default();
            options.insert_str(0, "verify_asan_link_order=0:verify_interceptors=0:");
        }
        is_compiled
    }
}

pub struct Process {
    keeper: Child,
    /// The keeper ends the run when this closes, however gradeline dies.
    lifeline: UnixStream,
    /// Our side of it.
    terminal: Option<File>,
    keys: bool,
    /// We have stopped the terminal from making returns into line feeds, for one piece of text.
    is_passing_returns: bool,
}

impl Process {
    /// macOS's hard limit. Linux has none.
    pub const LARGEST_STACK: u64 = if cfg!(target_os = "macos") { 63 << 20 } else { 1 << 40 };

    /// The inner error is why the program itself could not be executed.
    pub fn start(request: &Request, input: Input) -> io::Result<io::Result<(Self, Ends)>> {
        let starting = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
        let mut keeper = std::process::Command::new(std::env::current_exe()?);
        keeper.arg(keeper::FLAG).env_clear().stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut terminal, keys) = (None, matches!(input, Input::Typed { keys: true }));
        match input {
            Input::File(file) => keeper.stdin(file),
            Input::Pipe => keeper.stdin(Stdio::piped()),
            Input::Typed { keys } => {
                let (ours, theirs) = open_terminal(keys)?;
                terminal = Some(ours);
                keeper.stdin(theirs.try_clone()?).stdout(theirs)
            }
        };
        let (lifeline, theirs) = UnixStream::pair()?;
        let keeper = sys::spawn_with(keeper, theirs.into())?;
        drop(starting);
        let mut process = Self { keeper, lifeline, terminal, keys, is_passing_returns: false };
        keeper::send(&process.lifeline, request)?;
        // Unbuffered, since the exit status may follow at once.
        if let Some(code) = keeper::receive::<Option<i32>>(BufReader::with_capacity(1, &process.lifeline))? {
            return Ok(Err(io::Error::from_raw_os_error(code)));
        }
        let Child { stdin, stdout, stderr, .. } = &mut process.keeper;
        let side = |pipe: Option<OwnedFd>| match pipe {
            Some(pipe) => Ok(Some(File::from(pipe))),
            None => process.terminal.as_ref().map(File::try_clone).transpose(),
        };
        let ends = Ends {
            input: side(stdin.take().map(OwnedFd::from))?,
            output: side(stdout.take().map(OwnedFd::from))?.expect("it is a pipe or the terminal"),
            errors: OwnedFd::from(stderr.take().expect("it is a pipe")).into(),
        };
        Ok(Ok((process, ends)))
    }

    /// What it gives waits for the first process to end.
    pub fn waiter(&self) -> io::Result<impl FnOnce() -> Option<Exit> + use<>> {
        let lifeline = self.lifeline.try_clone()?;
        Ok(move || keeper::receive(BufReader::new(lifeline)).ok())
    }

    pub fn members(&self) -> Vec<Member> {
        members::of_session(self.keeper.id())
    }

    /// Ends every process of the run.
    pub fn end(&mut self) {
        members::end_session(self.keeper.id());
        let _ = self.lifeline.shutdown(Shutdown::Both);
    }

    pub fn enter(&self) -> u8 {
        self.terminal.as_ref().filter(|_| !self.is_passing_returns).map_or(b'\n', terminal::enter)
    }

    /// What to write so that one read gets `piece`, unchanged and unechoed.
    pub fn keys_for(&mut self, mut piece: Vec<u8>, is_last: bool) -> io::Result<Vec<u8>> {
        let Some(terminal) = &self.terminal else { return Ok(piece) };
        let mut modes = tcgetattr(terminal)?;
        let before = (modes.local_modes, modes.input_modes);
        modes.local_modes -= LocalModes::ECHO | LocalModes::ECHONL;
        if self.is_passing_returns || modes.input_modes.contains(InputModes::ICRNL) {
            self.is_passing_returns = !self.keys && piece.contains(&b'\r');
            modes.input_modes.set(InputModes::ICRNL, !self.is_passing_returns);
        }
        if before != (modes.local_modes, modes.input_modes) {
            tcsetattr(terminal, OptionalActions::Now, &modes)?;
        }
        // After text, this hands over the unfinished line and is not an end of input.
        piece.extend((!is_last && modes.local_modes.contains(LocalModes::ICANON)).then_some(END_OF_FILE));
        Ok(piece)
    }

    /// What to write for it. None if the input is to be closed.
    pub fn end_of_input(&self) -> Option<Vec<u8>> {
        Some(vec![END_OF_FILE])
    }

    /// Output as a terminal would have passed it on.
    pub fn as_shown(&self, output: Vec<u8>) -> Vec<u8> {
        output
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
        // On macOS a session's leader does not end until its terminal has been read or closed.
        self.terminal = None;
        let _ = self.keeper.kill().and_then(|()| self.keeper.wait());
    }
}

/// Our side and the program's.
fn open_terminal(keys: bool) -> io::Result<(File, OwnedFd)> {
    let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    rustix::io::fcntl_setfd(&ours, rustix::io::FdFlags::CLOEXEC)?;
    pty::grantpt(&ours)?;
    pty::unlockpt(&ours)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let theirs = rustix::fs::open(pty::ptsname(&ours, Vec::new())?, flags, Mode::empty())?;
    terminal::prepare(&theirs, keys)?;
    Ok((ours.into(), theirs))
}

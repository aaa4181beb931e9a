//! Decides what a program that waits for the terminal is given next.

use std::time::Duration;

use rustix::termios::LocalModes;

use super::console::Console;
use super::recorder::Recorder;
use super::wait::{Wait, WaitKind};
use crate::error::Error;
use crate::model::{Ending, Key, Limit, Typed};
use crate::run::Typist;

const MOST_READS_AFTER_END: u32 = 10_000;
/// curses looks for a key a few times while it draws. A program that looks this often is waiting for one.
const LOOKS_THAT_MAKE_A_WAIT: u32 = 64;
/// An event loop that wakes sooner than this has a timer of the program's own to attend to first.
const LONGEST_PROGRAM_TIMER: Duration = Duration::from_secs(3);

/// Why supervision stops.
pub enum Stop {
    Ended(Ending),
    Failed(Error),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Ended(Ending::Stopped(limit))
    }
}

impl From<std::io::Error> for Stop {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(Error::internal(format_args!("cannot use the program's terminal: {error}")))
    }
}

#[derive(PartialEq, Eq)]
pub enum Offer {
    /// It is not really waiting.
    Nothing,
    /// What is in [`Keyboard::pending`].
    Input,
    TimeOut,
    EndOfInput,
}

pub struct Keyboard<'a> {
    typist: &'a mut dyn Typist,
    pub keys: bool,
    /// Typed, but not yet passed to the program.
    pub pending: Vec<u8>,
    reads_after_end: u32,
    looks: u32,
    printed_at_last_look: u64,
    /// It has slept since it last looked, so it is polling for a key.
    pub slept: bool,
    /// curses asks the terminal for another form of the arrow keys.
    application_arrows: bool,
}

impl<'a> Keyboard<'a> {
    pub fn new(typist: &'a mut dyn Typist, keys: bool) -> Self {
        Self {
            typist,
            keys,
            pending: Vec::new(),
            reads_after_end: 0,
            looks: 0,
            printed_at_last_look: 0,
            slept: false,
            application_arrows: false,
        }
    }

    /// Call only when the terminal holds no unread input. Starts a turn for each new input.
    pub fn offer(&mut self, wait: &Wait, console: &Console, recorder: &mut Recorder) -> Result<Offer, Stop> {
        if !self.pending.is_empty() {
            return Ok(Offer::Input);
        }
        recorder.collect(console)?;
        if !self.is_waiting(wait, recorder.printed) {
            return Ok(Offer::Nothing);
        }
        (self.looks, self.slept) = (0, false);
        while self.reads_after_end == 0 {
            self.note_arrow_mode(&recorder.turn.output);
            let input = match self.typist.next(&recorder.turn).map_err(Stop::Failed)? {
                None if self.keys => return Err(Stop::Ended(Ending::Waiting)),
                input => input.unwrap_or(Typed::EndOfInput),
            };
            self.pending = self.encode(&input);
            let ended = input == Typed::EndOfInput;
            recorder.start_turn(input);
            if ended {
                break;
            } else if !self.pending.is_empty() {
                return Ok(Offer::Input);
            } else if wait.patience.is_some() {
                return Ok(Offer::TimeOut);
            }
        }
        self.reads_after_end += 1;
        if self.reads_after_end > MOST_READS_AFTER_END {
            return Err(Limit::ReadsAfterEnd(MOST_READS_AFTER_END).into());
        }
        Ok(Offer::EndOfInput)
    }

    fn is_waiting(&mut self, wait: &Wait, printed: u64) -> bool {
        let timer = !self.keys && matches!(wait.kind, WaitKind::Events);
        let looks_needed = match wait.patience {
            Some(Duration::ZERO) if self.slept => 1,
            Some(Duration::ZERO) => LOOKS_THAT_MAKE_A_WAIT,
            Some(patience) if timer && patience < LONGEST_PROGRAM_TIMER => LOOKS_THAT_MAKE_A_WAIT / 8,
            _ => 1,
        };
        if std::mem::replace(&mut self.printed_at_last_look, printed) != printed {
            self.looks = 0;
        }
        self.looks += 1;
        self.looks >= looks_needed
    }

    fn note_arrow_mode(&mut self, output: &[u8]) {
        if self.keys
            && let Some(switch) =
                output.windows(5).rfind(|code| matches!(code, [0x1b, b'[', b'?', b'1', b'h' | b'l']))
        {
            self.application_arrows = switch[4] == b'h';
        }
    }

    fn encode(&self, input: &Typed) -> Vec<u8> {
        let arrow = |letter| vec![0x1b, if self.application_arrows { b'O' } else { b'[' }, letter];
        match input {
            Typed::Line(line) => [line.as_bytes(), b"\n"].concat(),
            Typed::Key(Key::Up) => arrow(b'A'),
            Typed::Key(Key::Down) => arrow(b'B'),
            Typed::Key(Key::Right) => arrow(b'C'),
            Typed::Key(Key::Left) => arrow(b'D'),
            Typed::Key(Key::Char(character)) => character.to_string().into_bytes(),
            Typed::Key(Key::Tick) | Typed::EndOfInput => Vec::new(),
        }
    }

    /// Whether the terminal would give a reader what is pending just as it is.
    pub fn passes_unchanged(&self, console: &Console) -> bool {
        let by_key = || console.modes().is_ok_and(|modes| !modes.local_modes.contains(LocalModes::ICANON));
        !self.keys || self.pending != b"\r" && by_key()
    }

    /// Types the next piece of what is pending.
    pub fn type_pending(&mut self, console: &Console) -> std::io::Result<()> {
        let typed = console.type_some(&self.pending)?;
        self.pending.drain(..typed);
        Ok(())
    }
}

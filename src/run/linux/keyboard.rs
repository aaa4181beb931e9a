//! Decides what a program that waits for the terminal is given next.

use std::time::Duration;

use rustix::termios::LocalModes;

use super::clock::Clock;
use super::console::Console;
use super::recorder::Recorder;
use super::stop::Stop;
use super::sys::{self, HeldCall, Listener, Reply};
use super::wait::{Wait, WaitKind};
use crate::error::Error;
use crate::model::{Ending, Key, Limit, Typed};
use crate::run::Typist;

const MOST_READS_AFTER_END: u32 = 10_000;
/// Curses polls for keys while it draws, so one `poll` with a zero timeout is not a wait. It becomes one after
/// a sleep, or after this many in a row with nothing printed between them.
const POLLS_THAT_MAKE_A_WAIT: u32 = 64;
/// An event loop always watches the terminal. If it will wake sooner than this, the program has probably set a
/// timer and is not asking for input yet, so it must wake several times before it counts as waiting.
const LONGEST_PROGRAM_TIMER: Duration = Duration::from_secs(3);

/// What a wait is answered with.
#[derive(Debug, PartialEq, Eq)]
enum Offer {
    /// It is not really waiting.
    Nothing,
    /// What is in [`Keyboard::pending`].
    Input,
    TimeOut,
    EndOfInput,
}

pub struct Keyboard<'a> {
    typist: &'a mut dyn Typist,
    keys: bool,
    /// Typed, but not yet passed to the program.
    pending: Vec<u8>,
    /// Something has gone through the terminal, and not straight into a `read`, so some may be there still.
    has_typed: bool,
    reads_after_end: u32,
    polls: u32,
    printed_at_last_poll: u64,
    /// Since its last input. A program that sleeps and then polls is waiting for a key.
    pub has_slept: bool,
    /// curses asks the terminal for another form of the arrow keys.
    application_arrows: bool,
}

impl<'a> Keyboard<'a> {
    pub fn new(typist: &'a mut dyn Typist, keys: bool) -> Self {
        Self {
            typist,
            keys,
            pending: Vec::new(),
            has_typed: false,
            reads_after_end: 0,
            polls: 0,
            printed_at_last_poll: 0,
            has_slept: false,
            application_arrows: false,
        }
    }

    /// Answers a wait that is held. True if the program was given something.
    pub fn answer(
        &mut self,
        listener: &Listener,
        call: &HeldCall,
        wait: &Wait,
        console: &Console,
        recorder: &mut Recorder,
        clock: &mut Clock,
    ) -> Result<bool, Stop> {
        let has_unread = self.has_typed && console.has_unread_input();
        let offer = if has_unread { Offer::Nothing } else { self.offer(wait, console, recorder, clock)? };
        let write =
            |address, bytes: &[u8]| listener.holds(call) && sys::write_memory(call.thread, address, bytes);
        let reply = match (&offer, &wait.kind) {
            (Offer::Nothing, _) => Reply::Continue,
            // Handing input straight over spares a trip through the kernel's terminal workers.
            (Offer::Input, &WaitKind::Read { buffer, length })
                if self.pending.len() <= length
                    && self.passes_unchanged(console)
                    && write(buffer, &self.pending) =>
            {
                if listener.reply(call, Reply::Return(self.pending.len() as i64)) {
                    self.pending.clear();
                }
                return Ok(true);
            }
            (Offer::Input, _) => self.type_pending(console).map(|()| Reply::Continue)?,
            (Offer::EndOfInput, WaitKind::Read { .. }) => Reply::Return(0),
            (Offer::EndOfInput, _) => self.type_end_of_input(console).map(|()| Reply::Continue)?,
            (Offer::TimeOut, kind) => {
                clock.skip(wait.timeout.unwrap_or_default());
                match kind {
                    WaitKind::Read { .. } if !console.reads_block() => Reply::Fail(libc::EAGAIN),
                    WaitKind::Poll { results }
                        if !results.iter().all(|&(at, size)| write(at, &vec![0; size])) =>
                    {
                        Reply::Continue
                    }
                    _ => Reply::Return(0),
                }
            }
        };
        listener.reply(call, reply);
        Ok(offer != Offer::Nothing)
    }

    /// Types for a thread that is blocked in the kernel. True if there was something to type.
    pub fn type_for_blocked(
        &mut self,
        wait: &Wait,
        console: &Console,
        recorder: &mut Recorder,
        clock: &mut Clock,
    ) -> Result<bool, Stop> {
        match self.offer(wait, console, recorder, clock)? {
            Offer::Nothing => return Ok(false),
            Offer::Input => self.type_pending(console)?,
            Offer::EndOfInput => self.type_end_of_input(console)?,
            Offer::TimeOut => {
                let reason =
                    "the `tick` key needs a seccomp listener or ptrace, and this machine gives neither";
                return Err(Error::internal(reason).into());
            }
        }
        Ok(true)
    }

    /// Call only when the terminal holds no unread input. Starts a turn for each new input.
    fn offer(
        &mut self,
        wait: &Wait,
        console: &Console,
        recorder: &mut Recorder,
        clock: &mut Clock,
    ) -> Result<Offer, Stop> {
        if !self.pending.is_empty() {
            return Ok(Offer::Input);
        }
        recorder.collect(console)?;
        if !self.is_waiting(wait, recorder.printed) {
            return Ok(Offer::Nothing);
        }
        tracing::trace!(?wait, "the program waits for input");
        (self.polls, self.has_slept) = (0, false);
        while self.reads_after_end == 0 {
            self.note_arrow_mode(&recorder.turn.output);
            let input = match self.typist.next(&recorder.turn).map_err(Stop::Failed)? {
                None if self.keys => return Err(Stop::Ended(Ending::Waiting)),
                input => input.unwrap_or(Typed::EndOfInput),
            };
            self.pending = self.encode(&input, console);
            let ended = input == Typed::EndOfInput;
            tracing::debug!(printed = recorder.turn.output.len(), next = ?input, "a turn ended");
            recorder.start_turn(input);
            if ended {
                break;
            } else if !self.pending.is_empty() {
                clock.count_input();
                return Ok(Offer::Input);
            } else if wait.timeout.is_some() {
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
        let polls_needed = match wait.timeout {
            Some(Duration::ZERO) if self.has_slept => 1,
            Some(Duration::ZERO) => POLLS_THAT_MAKE_A_WAIT,
            Some(timeout) if timer && timeout < LONGEST_PROGRAM_TIMER => POLLS_THAT_MAKE_A_WAIT / 8,
            _ => 1,
        };
        if std::mem::replace(&mut self.printed_at_last_poll, printed) != printed {
            self.polls = 0;
        }
        self.polls += 1;
        self.polls >= polls_needed
    }

    fn note_arrow_mode(&mut self, output: &[u8]) {
        if self.keys
            && let Some(switch) =
                output.windows(5).rfind(|code| matches!(code, [0x1b, b'[', b'?', b'1', b'h' | b'l']))
        {
            self.application_arrows = switch[4] == b'h';
        }
    }

    fn encode(&self, input: &Typed, console: &Console) -> Vec<u8> {
        let arrow = |letter| vec![0x1b, if self.application_arrows { b'O' } else { b'[' }, letter];
        match input {
            // A second return would be a second Enter.
            Typed::Line(line) if line.ends_with('\r') => [line.as_bytes(), b"\n"].concat(),
            Typed::Line(line) => [line.as_bytes(), &[console.enter()]].concat(),
            Typed::Key(Key::Up) => arrow(b'A'),
            Typed::Key(Key::Down) => arrow(b'B'),
            Typed::Key(Key::Right) => arrow(b'C'),
            Typed::Key(Key::Left) => arrow(b'D'),
            Typed::Key(Key::Char(character)) => character.to_string().into_bytes(),
            Typed::Key(Key::Tick) | Typed::EndOfInput => Vec::new(),
        }
    }

    /// Whether the terminal would give a reader what is pending just as it is.
    fn passes_unchanged(&self, console: &Console) -> bool {
        let by_key = || console.modes().is_ok_and(|modes| !modes.local_modes.contains(LocalModes::ICANON));
        !self.keys || self.pending != b"\r" && by_key()
    }

    fn type_end_of_input(&mut self, console: &Console) -> std::io::Result<()> {
        self.has_typed = true;
        console.type_end_of_input()
    }

    /// Types the next piece of what is pending.
    fn type_pending(&mut self, console: &Console) -> std::io::Result<()> {
        self.has_typed = true;
        let typed =
            if self.keys { console.type_some(&self.pending) } else { console.type_text(&self.pending) }?;
        self.pending.drain(..typed);
        Ok(())
    }
}

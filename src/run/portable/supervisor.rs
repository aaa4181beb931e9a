//! Supervises one run, from the program's start until its last process has gone.
//!
//! While the program's hook announces each wait (marks.rs), turns are exact. A program that has no hook, or that
//! falls silent without a word from it, is run plainly: a line is typed at each pause, and the output is one whole.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use super::marks::{END_OF_INPUT, LONGEST_PIECE, NO_INPUT, Piece};
use super::meter::{Heard, Meter};
use super::streams::{Event, Streams};
use super::{Exit, Process};
use crate::error::{Error, Result};
use crate::model::{Ending, Form, Limit, Transcript};
use crate::run::recorder::Recorder;
use crate::run::stop::Stop;
use crate::run::typing::{Offer, Typing};

/// A hooked program that is blocked for this long is taken to be reading in a way that its hook does not see.
const LONGEST_SILENCE: Duration = Duration::from_secs(2);
/// How long a program may be blocked before its hook has greeted us. A virus scanner can hold a start up for long.
/// Elsewhere, a hook that is not heard from was not loaded.
const LONGEST_START: Duration = Duration::from_secs(if cfg!(windows) { 60 } else { 1 });
/// A program that has used this much CPU time without a pause is taken to poll for its input as it works.
const LONGEST_WORK_WITHOUT_PAUSE: Duration = Duration::from_millis(200);
/// What the processes that outlive the first get: enough to finish, but not to run for ever.
const LATE_TIME: Duration = Duration::from_secs(2);
/// For the last output to arrive once all have been ended. Only a process that has left the run makes us wait.
const DRAINING_TIME: Duration = Duration::from_secs(2);

pub struct Supervisor<'a, 'typist> {
    pub process: Process,
    pub streams: Streams,
    pub typing: Option<Typing<'typist>>,
    /// [`Form::Whole`] unless a hook is announcing the waits.
    pub form: Form,
    pub is_tool: bool,
    pub is_hooked: bool,
    pub recorder: Recorder,
    pub meter: Meter<'a>,
    pub history: History,
}

#[derive(Default)]
pub struct History {
    has_greeted: bool,
    blocked_at_start: Duration,
    /// A wait's mark has come on one stream, and not yet on the other.
    half_announced: bool,
    heard: Heard,
    cpu_at_last_pause: Duration,
    exit: Option<(Exit, Instant)>,
}

impl Supervisor<'_, '_> {
    pub fn run(mut self) -> Result<Transcript> {
        let stop = self.supervise().err();
        self.typing = None;
        self.process.end();
        let excess = self.drain();
        let total = self.history.exit.as_ref().map(|(exit, _)| self.meter.total(exit)).transpose();
        let ending = match (stop, excess.or(total.err()), &self.history.exit) {
            (Some(Stop::Failed(error)), ..) => return Err(error),
            (Some(Stop::Ended(ending @ Ending::Stopped(_))), ..) | (Some(Stop::Ended(ending)), None, _) => {
                ending
            }
            (_, Some(limit), _) => Ending::Stopped(limit),
            (None, None, Some((exit, _))) => exit.ending,
            (None, None, None) => return Err(lost_status()),
        };
        let cpu = total.ok().flatten().unwrap_or(self.meter.cpu());
        tracing::debug!(?cpu, "the program {ending}");
        Ok(Transcript {
            form: self.form,
            turns: self.recorder.finish(),
            ending,
            cpu,
            ..Transcript::of_text(Vec::new())
        })
    }

    fn supervise(&mut self) -> Result<(), Stop> {
        loop {
            match self.streams.events.recv_timeout(self.until_sample()) {
                Ok(Event::Exited(exit)) => {
                    self.history.exit = Some((exit.ok_or_else(lost_status)?, Instant::now()));
                    self.typing = None;
                    if self.is_tool || self.streams.open == 0 || self.process.members().is_empty() {
                        return Ok(());
                    }
                }
                Ok(event) => self.take(event)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            if self.until_sample().is_zero() && self.sample()? {
                return Ok(());
            }
        }
    }

    fn until_sample(&self) -> Duration {
        self.meter.until_due(self.has_exact_turns())
    }

    fn has_exact_turns(&self) -> bool {
        self.history.has_greeted && self.form != Form::Whole
    }

    /// True if the run is over. By hand, a child that outlives its parent still prints.
    fn sample(&mut self) -> Result<bool, Stop> {
        let members = self.process.members();
        if let Some((_, since)) = &self.history.exit {
            // What is used after the first process has ended is not the program's to answer for.
            self.meter.skip_sample();
            return Ok(members.is_empty() || since.elapsed() > LATE_TIME);
        }
        let is_blocked = self.meter.sample(&members, std::mem::take(&mut self.history.heard))?;
        let is_starting = self.is_hooked && !self.history.has_greeted;
        if is_starting && self.history.blocked_at_start < LONGEST_START {
            self.history.blocked_at_start += self.meter.excuse_wait();
        } else if self.form != Form::Whole && (is_starting || self.meter.quiet > LONGEST_SILENCE) {
            self.turn_plain()?;
        }
        let never_pauses = self.meter.cpu() > self.history.cpu_at_last_pause + LONGEST_WORK_WITHOUT_PAUSE;
        if self.form == Form::Whole && (is_blocked || never_pauses) {
            self.type_plainly()?;
        }
        Ok(false)
    }

    fn take(&mut self, event: Event) -> Result<(), Stop> {
        // Where a hook announces each request, a program that only prints cannot put off its wall limit.
        let is_text = matches!(event, Event::Output(Piece::Text(_)) | Event::Errors(Piece::Text(_)));
        let heard = if is_text && self.has_exact_turns() { Heard::Output } else { Heard::Request };
        self.history.heard = self.history.heard.max(heard);
        match event {
            Event::Output(Piece::Text(text)) => {
                let text = self.process.as_shown(text);
                self.recorder.add_output(|output, _| output.extend(text))?;
            }
            Event::Errors(Piece::Text(text)) => self.recorder.add_errors(&text),
            Event::Output(Piece::Greeting) | Event::Errors(Piece::Greeting) => {
                if !std::mem::replace(&mut self.history.has_greeted, true) {
                    self.meter.excuse_start_up();
                }
            }
            Event::Output(Piece::Wait(timeout)) | Event::Errors(Piece::Wait(timeout)) => {
                self.history.half_announced ^= true;
                if !self.history.half_announced && self.form != Form::Whole {
                    self.answer(timeout)?;
                }
            }
            Event::Closed => self.streams.open -= 1,
            Event::Exited(_) => {}
        }
        Ok(())
    }

    fn answer(&mut self, timeout: Option<Duration>) -> Result<(), Stop> {
        let offer = match &mut self.typing {
            None => Offer::EndOfInput,
            Some(typing) if !typing.pending.is_empty() => Offer::Input,
            Some(typing) => typing.offer(timeout, false, &mut self.recorder, || self.process.enter())?,
        };
        match offer {
            Offer::Input => self.type_piece()?,
            Offer::EndOfInput => self.send(END_OF_INPUT.into()),
            Offer::Nothing | Offer::TimeOut => self.send(NO_INPUT.into()),
        }
        Ok(())
    }

    pub fn turn_plain(&mut self) -> Result<()> {
        if self.typing.as_ref().is_some_and(|typing| typing.keys || typing.typist.needs_exact_turns()) {
            return Err(Error::needs_exact_turns());
        }
        tracing::debug!("no hook announces the program's waits, so it is run plainly");
        self.form = Form::Whole;
        Ok(())
    }

    fn type_plainly(&mut self) -> Result<(), Stop> {
        self.history.cpu_at_last_pause = self.meter.cpu();
        let Some(typing) = &mut self.typing else { return Ok(()) };
        match typing.offer(None, false, &mut self.recorder, || self.process.enter())? {
            Offer::Input => {
                self.meter.excuse_wait();
                while self.typing.as_ref().is_some_and(|typing| !typing.pending.is_empty()) {
                    self.type_piece()?;
                }
            }
            _ => match self.process.end_of_input() {
                Some(keys) => self.send(keys),
                None => self.streams.input = None,
            },
        }
        Ok(())
    }

    fn type_piece(&mut self) -> Result<(), Stop> {
        let Some(Typing { pending, .. }) = &mut self.typing else { return Ok(()) };
        let piece = pending.drain(..pending.len().min(LONGEST_PIECE)).collect();
        let keys = self.process.keys_for(piece, pending.is_empty())?;
        self.send(keys);
        Ok(())
    }

    fn send(&self, bytes: Vec<u8>) {
        // A program need not read its input.
        let _ = self.streams.input.as_ref().map(|input| input.send(bytes));
    }

    /// Takes what was written before the end. That may be the output that passes the limit.
    fn drain(&mut self) -> Option<Limit> {
        let (deadline, mut excess) = (Instant::now() + DRAINING_TIME, None);
        while self.streams.open > 0 {
            let left = deadline.checked_duration_since(Instant::now());
            let Some(event) = left.and_then(|left| self.streams.events.recv_timeout(left).ok()) else {
                break;
            };
            if let Err(Stop::Ended(Ending::Stopped(limit))) = self.take(event) {
                excess = Some(limit);
            }
        }
        excess
    }
}

fn lost_status() -> Error {
    Error::internal("the program was ended from outside its run; the machine may be short of memory")
}

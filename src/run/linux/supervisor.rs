//! Attends one running program until it ends.
//!
//! The thread that started the program stays with it: it answers held system calls, collects output and
//! samples what the run uses. The run is one process group, so one signal ends all of it.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{Pid, PidfdFlags, Signal};

use super::clock::{ANNOUNCEMENT, Clock};
use super::console::Console;
use super::keyboard::{Keyboard, Offer, Stop};
use super::meter::Meter;
use super::recorder::Recorder;
use super::sandbox::Broker;
use super::sandbox::calls::old;
use super::sys::{self, Listener, Notification, Reply};
use super::wait::{Call, Wait, WaitKind, classify};
use super::{Turns, processes};
use crate::error::{Error, Result};
use crate::model::{Ending, Turn};

const SHORTEST_PAUSE: Duration = Duration::from_micros(250);
const LONGEST_PAUSE: Duration = Duration::from_millis(16);
/// A program that sleeps for longer means to hang.
const LONGEST_SKIPPED_SLEEP: Duration = Duration::from_secs(86_400);

pub struct Supervisor<'a, 'typist> {
    pub leader: Pid,
    pub listener: Option<&'a Listener>,
    pub broker: Option<Broker<'a>>,
    pub console: &'a Console,
    pub keyboard: Option<Keyboard<'typist>>,
    pub turns: Turns,
    pub recorder: Recorder,
    pub meter: Meter<'a>,
    pub clock: Clock,
    /// A timer's signal is meant to cut a sleep short, so sleeps are real from then on.
    pub has_timer: bool,
}

impl Supervisor<'_, '_> {
    /// The turns, the ending and the CPU time. No process of the run is left afterwards.
    pub fn run(mut self) -> Result<(Vec<Turn>, Ending, Duration)> {
        let stop = self.attend().err();
        // The group may be empty already, but then its id cannot have been reused so soon.
        let _ = rustix::process::kill_process_group(self.leader, Signal::KILL);
        self.meter.reap(true);
        let excess = self.recorder.collect(self.console).and_then(|()| self.meter.check_totals()).err();
        let status = self.meter.status;
        let ending = match (stop, excess) {
            (Some(Stop::Failed(error)), _) => return Err(error),
            (Some(Stop::Ended(ending @ Ending::Stopped(_))), _) | (Some(Stop::Ended(ending)), None) => ending,
            (_, Some(limit)) => Ending::Stopped(limit),
            (None, None) => (status.and_then(|status| status.code()).map(Ending::Exited))
                .or(status.and_then(|status| status.signal()).map(Ending::Signalled))
                .ok_or_else(|| Error::internal("the program's exit status was lost"))?,
        };
        Ok((self.recorder.finish(), ending, self.meter.cpu()))
    }

    fn attend(&mut self) -> Result<(), Stop> {
        // Without one (before Linux 5.3), the exit is noticed at the next sample.
        let exit: Option<OwnedFd> = rustix::process::pidfd_open(self.leader, PidfdFlags::empty()).ok();
        let mut must_ask = self.turns != Turns::Held;
        let first_pause = |must_ask| if must_ask { SHORTEST_PAUSE } else { SHORTEST_PAUSE * 16 };
        let mut pause = first_pause(must_ask);
        let mut quiet_since = Instant::now();
        let mut watch_output = self.console.their_terminal().is_none();
        while self.meter.status.is_none() {
            // A terminal's output is left to gather at first: waking for each line costs more than the turn.
            let [calls, exit] = [self.listener.map(AsFd::as_fd), exit.as_ref().map(AsFd::as_fd)];
            let [output, errors] =
                [&self.console.output, &self.console.errors].map(|fd| watch_output.then(|| fd.as_fd()));
            let [called, exited, written @ ..] =
                ready([calls, exit, output, errors], pause.min(self.meter.until_due()));
            if exited {
                break;
            }
            let printed = written.contains(&true);
            if printed {
                self.recorder.collect(self.console)?;
            }
            let mut typed = false;
            if let Some(call) = self.listener.filter(|_| called).and_then(Listener::receive) {
                typed = self.answer(&call)?;
                quiet_since = Instant::now();
            } else if !printed {
                watch_output = true;
                pause = (pause * 2).min(LONGEST_PAUSE);
                // Asking costs more than a turn, so it is put off while the listener sees every wait.
                let quiet = quiet_since.elapsed() > LONGEST_PAUSE * 4;
                typed = (must_ask || quiet) && self.type_if_blocked()?;
                must_ask |= typed;
            }
            if typed {
                (pause, watch_output) = (first_pause(must_ask), must_ask);
            }
            if self.meter.until_due().is_zero() {
                self.recorder.collect(self.console)?;
                let ours = [calls, Some(self.console.output.as_fd())];
                self.meter.sample(|| ready(ours, Duration::ZERO).contains(&true))?;
            }
        }
        Ok(())
    }

    /// True if the call was a wait for input, and was given some.
    fn answer(&mut self, call: &Notification) -> Result<bool, Stop> {
        let Some(listener) = self.listener else { return Ok(false) };
        let [first, second, ..] = call.args;
        let reply = match call.number {
            libc::SYS_clone | old::FORK | old::VFORK => {
                self.meter.admit(call.number == libc::SYS_clone && first & libc::CLONE_THREAD as u64 != 0)?;
                Reply::Continue
            }
            libc::SYS_exit_group => {
                self.meter.check_peak_before_exit(call.thread)?;
                Reply::Continue
            }
            libc::SYS_rt_sigaction => restart_after_handler(call.thread, second),
            libc::SYS_getpgid if first as i32 == ANNOUNCEMENT => match processes::process_of(call.thread) {
                Some(process) if self.clock.register(process, second) => Reply::Return(0),
                _ => Reply::Continue,
            },
            old::ALARM | libc::SYS_setitimer | libc::SYS_timer_create => {
                self.has_timer = true;
                Reply::Continue
            }
            _ => match self.broker.as_ref().and_then(|broker| broker.answer(call)) {
                Some(reply) => reply,
                None => match classify(self.console, call.thread, call.number, call.args) {
                    Call::Wait(wait) if self.turns == Turns::Held => {
                        return self.answer_wait(listener, call, &wait);
                    }
                    Call::Sleep(length) => self.answer_sleep(call.thread, length),
                    _ => Reply::Continue,
                },
            },
        };
        listener.reply(call, reply);
        Ok(false)
    }

    /// Threads and processes may order themselves by sleeping, so only a lone thread's sleep is skipped.
    fn answer_sleep(&mut self, thread: i32, length: Duration) -> Reply {
        if let Some(keyboard) = &mut self.keyboard {
            keyboard.slept = true;
        }
        if self.has_timer || length > LONGEST_SKIPPED_SLEEP || !self.meter.alone(thread) {
            return Reply::Continue;
        }
        self.clock.skip(length);
        Reply::Return(0)
    }

    fn answer_wait(&mut self, listener: &Listener, call: &Notification, wait: &Wait) -> Result<bool, Stop> {
        let offer = if self.console.has_unread_input() { Offer::Nothing } else { self.offer(wait)? };
        let Some(keyboard) = &mut self.keyboard else { return Ok(false) };
        let write =
            |address, bytes: &[u8]| listener.holds(call) && sys::write_memory(call.thread, address, bytes);
        let reply = match (&offer, &wait.kind) {
            (Offer::Nothing, _) => Reply::Continue,
            // Handing input straight over spares a trip through the kernel's terminal workers.
            (Offer::Input, &WaitKind::Read { buffer, length })
                if keyboard.pending.len() <= length
                    && keyboard.passes_unchanged(self.console)
                    && write(buffer, &keyboard.pending) =>
            {
                if listener.reply(call, Reply::Return(keyboard.pending.len() as i64)) {
                    keyboard.pending.clear();
                }
                return Ok(true);
            }
            (Offer::Input, _) => keyboard.type_pending(self.console).map(|()| Reply::Continue)?,
            (Offer::EndOfInput, WaitKind::Read { .. }) => Reply::Return(0),
            (Offer::EndOfInput, _) => self.console.type_end_of_input().map(|()| Reply::Continue)?,
            (Offer::TimeOut, kind) => {
                self.clock.skip(wait.patience.unwrap_or_default());
                match kind {
                    WaitKind::Read { .. } if !self.console.reads_block() => Reply::Fail(libc::EAGAIN),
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

    fn offer(&mut self, wait: &Wait) -> Result<Offer, Stop> {
        let Some(keyboard) = &mut self.keyboard else { return Ok(Offer::Nothing) };
        let is_new = keyboard.pending.is_empty();
        let offer = keyboard.offer(wait, self.console, &mut self.recorder)?;
        if is_new && offer == Offer::Input {
            self.clock.count_input();
        }
        Ok(offer)
    }

    /// Finds a wait that no listener held: one on a reopened terminal, or on a host without listeners.
    fn type_if_blocked(&mut self) -> Result<bool, Stop> {
        // In this order: a thread found blocked after the input was gone is waiting for more.
        if self.keyboard.is_none() || self.console.has_unread_input() {
            return Ok(false);
        }
        let wait = match self.turns {
            // A buffered reader that has just taken one line would take the next with it.
            Turns::Plain => {
                self.meter.has_paused().then_some(Wait { kind: WaitKind::Events, patience: None })
            }
            _ => self.blocked_wait(),
        };
        let Some(wait) = wait else { return Ok(false) };
        // A call that is held, and not yet seen, looks blocked as well.
        if self.turns == Turns::Held && ready([self.listener.map(AsFd::as_fd)], Duration::ZERO)[0] {
            return Ok(false);
        }
        match (self.offer(&wait)?, &mut self.keyboard) {
            (Offer::Input, Some(keyboard)) => keyboard.type_pending(self.console)?,
            (Offer::EndOfInput, _) => self.console.type_end_of_input()?,
            (Offer::TimeOut, _) => {
                let reason = "the `tick` key needs a seccomp listener, which this machine does not give";
                return Err(Stop::Failed(Error::internal(reason)));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn blocked_wait(&self) -> Option<Wait> {
        let mut found = None;
        for thread in self.meter.members().into_iter().flat_map(processes::threads) {
            if let Some((number, args)) = processes::blocked_call(thread)
                && let Call::Wait(wait) = classify(self.console, thread, number, args)
            {
                found = Some(wait);
            }
        }
        // The listener has seen a timed wait already, and chose to let it run.
        found.filter(|wait| self.turns != Turns::Held || wait.patience.is_none())
    }
}

/// A held call can be interrupted, and a shell does not expect a child's death to make `fork` fail. So
/// its handler for that signal is marked to restart calls, in the C library's copy of the request.
fn restart_after_handler(thread: i32, action: u64) -> Reply {
    if let Some([_, flags]) = sys::read_words(thread, action) {
        sys::write_memory(thread, action + 8, &(flags | i64::from(libc::SA_RESTART)).to_ne_bytes());
    }
    Reply::Continue
}

/// Which sources can be read, after waiting up to `patience` for any.
fn ready<const N: usize>(sources: [Option<BorrowedFd>; N], patience: Duration) -> [bool; N] {
    let mut polled: Vec<PollFd> = sources.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    // An interrupted wait is only a shorter one.
    let _ = rustix::event::poll(&mut polled, Some(&Timespec::try_from(patience).unwrap_or_default()));
    let is_readable = |fd: &PollFd| fd.revents().contains(PollFlags::IN);
    if !polled.iter().any(is_readable)
        && let Some(closed) = polled.iter().find(|fd| !fd.revents().is_empty())
    {
        // A listener hangs up while its last process is still exiting, and would end every wait at once.
        let closed = closed.as_fd().as_raw_fd();
        return ready(sources.map(|source| source.filter(|fd| fd.as_raw_fd() != closed)), patience);
    }
    let mut events = polled.iter().map(is_readable);
    sources.map(|source| source.is_some() && events.next() == Some(true))
}

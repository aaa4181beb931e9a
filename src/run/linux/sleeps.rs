//! Sleeps that cannot be skipped yet, because another thread or process is at work.
//!
//! Such a sleep stays held. It ends when its time is up or a signal is due, as a real one would. But once
//! every other thread is idle, nothing can happen before the earliest sleeper wakes, so the clock jumps to
//! that moment. Threads that order themselves by sleeping therefore keep their order.

use std::time::{Duration, Instant};

use super::clock::Clock;
use super::processes;
use super::sys::{HeldCall, Listener, Reply, write_memory};
use super::wait::Sleep;

const FIRST_CHECK: Duration = Duration::from_micros(100);
const SLOWEST_CHECKS: Duration = Duration::from_millis(8);
/// These skips take our time and not the program's, so without a bound no limit would stop an endless loop of them.
const MOST_SKIPS: u32 = 5000;

struct Sleeper {
    call: HeldCall,
    sleep: Sleep,
    until: Instant,
    /// A signal was pending at the last check. Another thread may yet take it.
    was_signalled: bool,
}

pub struct Sleeps {
    sleepers: Vec<Sleeper>,
    next_check: Instant,
    between_checks: Duration,
    pub skips: u32,
}

impl Sleeps {
    pub fn new() -> Self {
        Self { sleepers: Vec::new(), next_check: Instant::now(), between_checks: FIRST_CHECK, skips: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.sleepers.is_empty()
    }

    pub fn has(&self, thread: i32) -> bool {
        self.sleepers.iter().any(|sleeper| sleeper.call.thread == thread)
    }

    pub fn hold(&mut self, call: HeldCall, sleep: Sleep) {
        self.sleepers.push(Sleeper {
            call,
            sleep,
            until: Instant::now() + sleep.length,
            was_signalled: false,
        });
        self.check_soon();
    }

    /// Before Linux 5.19 a signal takes a held call back, and `SA_RESTART` then makes it anew. A real sleep
    /// is never restarted, so this gives the answer for such a second call.
    pub fn restarted(&mut self, call: &HeldCall) -> Option<Reply> {
        let earlier = self.sleepers.iter().position(|sleeper| sleeper.call.thread == call.thread)?;
        let earlier = self.sleepers.remove(earlier);
        ((earlier.call.number, earlier.call.args) == (call.number, call.args)).then(|| earlier.interrupted())
    }

    /// Call when something has happened that may have signalled a sleeper or left the run idle.
    pub fn check_soon(&mut self) {
        self.between_checks = FIRST_CHECK;
        self.next_check = Instant::now() + FIRST_CHECK;
    }

    /// How long until [`Sleeps::wake`] has something to do.
    pub fn until_due(&self) -> Duration {
        let earliest = self.sleepers.iter().map(|sleeper| sleeper.until.min(self.next_check)).min();
        earliest.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()))
    }

    /// Ends the sleeps that are over. True if it is worth asking now whether the rest of the run is idle.
    pub fn wake(&mut self, listener: &Listener) -> bool {
        let now = Instant::now();
        let checks = now >= self.next_check;
        let before = self.sleepers.len();
        self.sleepers.sort_by_key(|sleeper| sleeper.until);
        self.sleepers.retain_mut(|sleeper| {
            let reply = match sleeper.until <= now {
                true => Some(sleeper.finished()),
                false if checks && !listener.holds(&sleeper.call) => return false,
                false => checks.then(|| sleeper.answer_to_signal()).flatten(),
            };
            reply.map(|reply| listener.reply(&sleeper.call, reply)).is_none()
        });
        if self.sleepers.len() < before || self.sleepers.iter().any(|sleeper| sleeper.was_signalled) {
            self.check_soon();
            return false;
        }
        if checks {
            self.between_checks = (self.between_checks * 2).min(SLOWEST_CHECKS);
            self.next_check = now + self.between_checks;
        }
        checks && !self.sleepers.is_empty() && self.skips < MOST_SKIPS
    }

    /// Moves the clock on to the end of the earliest sleep.
    pub fn skip_to_first(&mut self, clock: &mut Clock) {
        let Some(first) = self.sleepers.iter().map(|sleeper| sleeper.until).min() else { return };
        let skipped = first.saturating_duration_since(Instant::now());
        clock.skip(skipped);
        self.skips += 1;
        self.sleepers.iter_mut().for_each(|sleeper| sleeper.until -= skipped);
    }
}

impl Sleeper {
    fn answer_to_signal(&mut self) -> Option<Reply> {
        let signals = processes::thread_status(self.call.thread)?.pending;
        let persists = std::mem::replace(&mut self.was_signalled, signals.caught || signals.stops_or_ends);
        match signals {
            _ if !persists => None,
            processes::Pending { caught: true, .. } => Some(self.interrupted()),
            processes::Pending { stops_or_ends, .. } => stops_or_ends.then_some(Reply::Continue),
        }
    }

    fn finished(&self) -> Reply {
        self.sleep.finish(self.call.thread)
    }

    fn interrupted(&self) -> Reply {
        let left = self.until.saturating_duration_since(Instant::now());
        if let Some((address, scale)) = self.sleep.time_left {
            let words = [left.as_secs() as i64, i64::from(left.subsec_nanos()) / scale];
            write_memory(self.call.thread, address, words.map(i64::to_ne_bytes).as_flattened());
        }
        Reply::Fail(libc::EINTR)
    }
}

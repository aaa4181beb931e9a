//! Reads a system call as a wait for the terminal, a sleep, or neither.

use std::time::Duration;

use rustix::termios::{LocalModes, SpecialCodeIndex as Code};

use super::console::Console;
use super::processes;
use super::sandbox::calls::old;
use super::sys::{Reply, read_memory, read_words, write_memory};

const MOST_DESCRIPTORS: u64 = 1024;

pub enum Call {
    Wait(Wait),
    Sleep(Sleep),
    Other,
}

#[derive(Clone, Copy)]
pub struct Sleep {
    pub length: Duration,
    /// Where the call gives the time that is left, and the nanoseconds in a unit of its fraction.
    pub time_left: Option<(u64, i64)>,
    /// As `select` does. `nanosleep` gives the time only when it is interrupted.
    always_gives_time_left: bool,
}

impl Sleep {
    /// The answer once all its time has passed.
    pub fn finish(&self, thread: i32) -> Reply {
        if let Some((address, _)) = self.time_left.filter(|_| self.always_gives_time_left) {
            write_memory(thread, address, &[0; size_of::<libc::timespec>()]);
        }
        Reply::Return(0)
    }
}

#[derive(Debug)]
pub struct Wait {
    pub kind: WaitKind,
    /// None waits for ever. Zero only polls.
    pub timeout: Option<Duration>,
}

#[derive(Debug)]
pub enum WaitKind {
    Read {
        buffer: u64,
        length: usize,
    },
    /// The ranges of its memory that the kernel clears when it times out.
    Poll {
        results: Vec<(u64, usize)>,
    },
    /// An event loop, which watches the terminal whether or not it wants a line.
    Events,
}

pub fn classify(console: &Console, thread: i32, number: i64, args: [u64; 6]) -> Call {
    Caller { console, thread }.classify(number, args).unwrap_or(Call::Other)
}

/// Whether a call of this kind can be a [`Sleep`].
pub fn is_sleep(number: i64) -> bool {
    [
        libc::SYS_nanosleep,
        libc::SYS_clock_nanosleep,
        old::SELECT,
        libc::SYS_pselect6,
        old::POLL,
        libc::SYS_ppoll,
    ]
    .contains(&number)
}

struct Caller<'a> {
    console: &'a Console,
    thread: i32,
}

impl Caller<'_> {
    fn classify(&self, number: i64, args: [u64; 6]) -> Option<Call> {
        let [first, second, third, fourth, fifth, _] = args;
        match number {
            libc::SYS_read => self.read(first, second, third),
            libc::SYS_readv => self.read(first, 0, 1).map(|call| match call {
                Call::Wait(wait) => {
                    Call::Wait(Wait { kind: WaitKind::Read { buffer: 0, length: 0 }, ..wait })
                }
                other => other,
            }),
            libc::SYS_ioctl if second as u32 == libc::FIONREAD as u32 && self.is_terminal(first as i32) => {
                let kind = WaitKind::Poll { results: vec![(third, size_of::<i32>())] };
                Some(Call::Wait(Wait { kind, timeout: Some(Duration::ZERO) }))
            }
            old::POLL => self.poll(first, second, milliseconds(third)),
            libc::SYS_ppoll => self.poll(first, second, self.time(third, 1)?),
            old::SELECT => self.select(first, [second, third, fourth], (fifth, 1000)),
            libc::SYS_pselect6 => self.select(first, [second, third, fourth], (fifth, 1)),
            old::EPOLL_WAIT | libc::SYS_epoll_pwait => {
                processes::epoll_readers(self.thread, first as i32)
                    .into_iter()
                    .find(|&fd| self.is_terminal(fd))?;
                Some(Call::Wait(Wait { kind: WaitKind::Events, timeout: milliseconds(fourth) }))
            }
            libc::SYS_nanosleep => self.nanosleep(first, second),
            libc::SYS_clock_nanosleep if second == 0 => self.nanosleep(third, fourth),
            _ => None,
        }
    }

    fn nanosleep(&self, length: u64, time_left: u64) -> Option<Call> {
        let time_left = (time_left != 0).then_some((time_left, 1));
        Some(Call::Sleep(Sleep { length: self.time(length, 1)??, time_left, always_gives_time_left: false }))
    }

    fn is_terminal(&self, fd: i32) -> bool {
        self.console.their_terminal().is_some() && self.console.is_open_as(self.thread, fd)
    }

    fn read(&self, fd: u64, buffer: u64, length: u64) -> Option<Call> {
        if length == 0 || !self.is_terminal(fd as i32) {
            return None;
        }
        let modes = self.console.modes().ok()?;
        let timeout = if !self.console.reads_block() {
            Some(Duration::ZERO)
        } else if modes.local_modes.contains(LocalModes::ICANON) || modes.special_codes[Code::VMIN] > 0 {
            None
        } else {
            Some(Duration::from_millis(100) * modes.special_codes[Code::VTIME].into())
        };
        Some(Call::Wait(Wait { kind: WaitKind::Read { buffer, length: length as usize }, timeout }))
    }

    fn poll(&self, list: u64, count: u64, timeout: Option<Duration>) -> Option<Call> {
        if count == 0 {
            return Some(Call::Sleep(Sleep {
                length: timeout?,
                time_left: None,
                always_gives_time_left: false,
            }));
        }
        let bytes = read_memory(self.thread, list, count.min(MOST_DESCRIPTORS) as usize * 8)?;
        let (entries, _) = bytes.as_chunks::<8>();
        entries.iter().find(|&&[a, b, c, d, low, high, ..]| {
            i16::from_ne_bytes([low, high]) & libc::POLLIN != 0
                && self.is_terminal(i32::from_ne_bytes([a, b, c, d]))
        })?;
        let results = (0..entries.len() as u64).map(|index| (list + index * 8 + 6, 2)).collect();
        Some(Call::Wait(Wait { kind: WaitKind::Poll { results }, timeout }))
    }

    fn select(&self, count: u64, sets: [u64; 3], time: (u64, i64)) -> Option<Call> {
        let timeout = self.time(time.0, time.1)?;
        let count = u64::from(count as u32).min(MOST_DESCRIPTORS) as usize;
        if count == 0 {
            return Some(Call::Sleep(Sleep {
                length: timeout?,
                time_left: Some(time),
                always_gives_time_left: true,
            }));
        }
        let size = count.div_ceil(8);
        let readers = read_memory(self.thread, sets[0], size)?;
        (0..count).find(|&fd| readers[fd / 8] >> (fd % 8) & 1 == 1 && self.is_terminal(fd as i32))?;
        let results = sets.into_iter().filter(|&set| set != 0).map(|set| (set, size)).collect();
        Some(Call::Wait(Wait { kind: WaitKind::Poll { results }, timeout }))
    }

    /// Seconds and a fraction in units of `scale` nanoseconds. None if the time is invalid, and
    /// `Some(None)` if the call gave no time.
    fn time(&self, address: u64, scale: i64) -> Option<Option<Duration>> {
        if address == 0 {
            return Some(None);
        }
        let [seconds, fraction] = read_words(self.thread, address)?;
        let nanoseconds =
            u32::try_from(fraction.checked_mul(scale)?).ok().filter(|&part| part < 1_000_000_000)?;
        Some(Some(Duration::new(seconds.try_into().ok()?, nanoseconds)))
    }
}

fn milliseconds(value: u64) -> Option<Duration> {
    u64::try_from(value as i32).ok().map(Duration::from_millis)
}

//! Keeps the clock that `support/shim.c` shows a program in step with skipped sleeps and typed input.

use std::time::Duration;

use super::sys::{read_words, write_memory};

/// The shim gives its address by calling `getpgid` with this impossible id.
pub const ANNOUNCEMENT: i32 = -0x6772;
const COOKIE: i64 = 0x6b63_6f6c_6365_6461;
const MOST_CLOCKS: usize = 16;

#[derive(Default)]
pub struct Clock {
    skipped: Duration,
    inputs: i64,
    /// A process and an address for each shim that has read the time.
    shims: Vec<(i32, u64)>,
}

impl Clock {
    /// False if the shim's memory cannot be written.
    pub fn register(&mut self, process: i32, address: u64) -> bool {
        if self.shims.len() == MOST_CLOCKS {
            self.shims.remove(MOST_CLOCKS / 2);
        }
        self.shims.push((process, address));
        self.publish();
        self.shims.contains(&(process, address))
    }

    pub fn skip(&mut self, time: Duration) {
        self.skipped = self.skipped.saturating_add(time);
        self.publish();
    }

    pub fn count_input(&mut self) {
        self.inputs += 1;
        self.publish();
    }

    fn publish(&mut self) {
        let skipped = self.skipped.as_nanos().min(i64::MAX as u128 / 4) as i64;
        let values = [skipped.to_ne_bytes(), self.inputs.to_ne_bytes()];
        // Without the cookie the process has gone, or has become another program.
        self.shims.retain(|&(process, address)| {
            read_words(process, address) == Some([COOKIE])
                && write_memory(process, address + 8, values.as_flattened())
        });
    }
}

//! The log that `--verbose` writes to standard error.

use std::io::{self, Write};

use tracing::Level;
use tracing_subscriber::fmt::time::Uptime;

use crate::report::words;

/// Without this call, every event and span is skipped at the cost of one comparison.
pub fn start() {
    tracing_subscriber::fmt()
        .with_max_level(Level::TRACE)
        .with_level(false)
        .with_target(false)
        .with_timer(Uptime::default())
        .with_writer(|| OneLinePerEvent)
        .init();
}

/// Events quote what students wrote, which must not steer a terminal or a CI runner, or pass for another event.
struct OneLinePerEvent;

impl Write for OneLinePerEvent {
    /// The subscriber hands over each event whole.
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(event);
        let line = words::line(text.strip_suffix('\n').unwrap_or(&text));
        // A log that nobody reads any more must not stop the grading.
        let _ = io::stderr().write_all(format!("{}\n", words::inert(&line)).as_bytes());
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

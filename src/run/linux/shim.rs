//! gradeline's side of the shim, the library in `shim/` that is preloaded into every program under test.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::sys::{HeldCall, read_path};

/// The shim makes a request by calling `getpgid` with this impossible id. It also gives it as the size of an absent
/// signal mask, to mark an `epoll_pwait` that is no wait for input. One that forges the mark only goes without input.
pub const REQUEST_ID: i32 = -0x6772;

/// A program can forge any of these, so none may do more than it could do itself.
pub enum Request {
    /// Keep this part of its memory up to date with the skipped time.
    ShareClock { address: u64 },
    /// Move the clock on, in place of a sleep that only the shim can recognise.
    Skip(Duration),
    /// A call on this path failed with `EACCES`, or found nothing in the run's own `/tmp`.
    NoteDenied { path: PathBuf },
}

impl Request {
    pub fn of(call: &HeldCall) -> Option<Self> {
        let [_, kind, argument, ..] = call.args;
        match kind {
            0 => Some(Self::ShareClock { address: argument }),
            1 => Some(Self::Skip(Duration::from_nanos(argument))),
            2 => Some(Self::NoteDenied { path: read_path(call.thread, argument)? }),
            _ => None,
        }
    }
}

/// Writes the library into `folder`, and gives its path.
pub fn install(folder: &Path) -> io::Result<PathBuf> {
    let library = folder.join("shim.so");
    std::fs::write(&library, include_bytes!(concat!(env!("OUT_DIR"), "/shim.so")))?;
    Ok(library)
}

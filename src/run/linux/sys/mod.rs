//! Every unsafe call in gradeline, each behind a safe function.
#![allow(unsafe_code)]

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!("gradeline runs on Linux (or WSL 2), on x86-64 or AArch64");

mod landlock;
mod lifeline;
mod listener;
mod memory;
mod process;
mod spawn;

pub use landlock::{Access, Ruleset, landlock_version};
pub use lifeline::Lifeline;
pub use listener::{Listener, Notification, Reply};
pub use memory::{read_memory, read_path, read_words, write_memory};
pub use process::{Usage, group_of, ignores_hangups, own_peak_memory, reap_one, shares_file};
pub use spawn::{Launch, Spawned, settle_writes, spawn};

use std::io;

/// Turns a system call's -1 into its error.
fn checked(result: impl Into<i64>) -> io::Result<i64> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}

//! A [`Job`] in, a [`Transcript`](crate::model::Transcript) out.
//!
//! [`Runner`] is what the rest of gradeline uses. It hands each job to a [`Backend`](runner::Backend), which
//! is all that differs from one operating system to another. `linux` is the only one so far.

mod job;
mod linux;
mod runner;
mod scratch;
mod screen;
mod support;

pub use job::*;
pub use linux::{Host, Turns, ignores_hangups, misbehave_if_asked, settle_writes, try_protections};
pub use runner::{Runner, Settings};
pub use scratch::{Folder, Scratch};
pub use screen::*;

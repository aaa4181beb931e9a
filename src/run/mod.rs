//! A command and its input in, a [`Transcript`] out. All that is particular to Linux is here.

mod bypass;
mod clock;
mod console;
mod host;
mod job;
mod keyboard;
mod meter;
mod processes;
mod recorder;
mod runner;
mod sandbox;
mod scratch;
mod screen;
mod selftest;
mod supervisor;
mod support;
mod sys;
mod wait;

pub use host::{Host, Turns};
pub use job::*;
pub use runner::{Runner, Settings};
pub use scratch::{Folder, Scratch};
pub use screen::*;
pub use selftest::{misbehave_if_asked, try_protections};
pub use support::SITECUSTOMIZE;
pub use sys::{ignores_hangups, settle_writes};

//! What a run may do: Landlock for files, a seccomp filter for the rest, and a broker for the gaps.

mod bpf;
mod broker;
pub mod calls;
mod filter;
mod paths;

pub use broker::Broker;
pub use filter::{Policy, Role};
pub use paths::Paths;

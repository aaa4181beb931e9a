//! What a run may do: Landlock or a separate user for files, a seccomp filter for the rest, and a broker
//! for the calls that neither can judge.

mod bpf;
mod broker;
pub mod calls;
mod files;
mod filter;
mod ipc;
mod paths;
mod sockets;
mod users;

pub use broker::Broker;
pub use files::{Files, PROCESS_FILES, TemporaryFolders};
pub use filter::{Policy, Role};
pub use paths::{Paths, open_readable};
pub use users::{Users, is_open_to_others, is_reachable};

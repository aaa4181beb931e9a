//! Learns a program's slips from all its runs: the fixed text that it always words or lays out differently.
//!
//! The expected output is rewritten with the slips, and judged again by the usual rules. So whatever is not found to be a
//! slip here is still a difference there.

mod align;
mod clauses;
mod corrections;
mod layout;
mod learn;
mod messages;
mod parts;
mod sites;
mod stretch;
mod tell;
mod wording;

pub use corrections::Corrections;
pub use learn::{Learned, learn};
pub use stretch::Run;
pub use wording::Sources;

//! Why supervision stops before the program has ended by itself.

use crate::error::Error;
use crate::model::{Ending, Limit};

pub enum Stop {
    Ended(Ending),
    /// The fault is ours or the host's.
    Failed(Error),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Ended(Ending::Stopped(limit))
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<std::io::Error> for Stop {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(Error::internal(format_args!("cannot supervise the program: {error}")))
    }
}

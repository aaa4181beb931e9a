//! Two transcripts and the rules in, a [`Judgement`] out. Nothing here touches the outside world.
//!
//! `matching` decides whether two texts are the same, `turns` and `screens` apply it to runs, and
//! `judge` gives the verdict. `explain` and `evidence` only describe a failure.

mod agreement;
mod display;
mod ending;
mod evidence;
mod explain;
mod judge;
mod labels;
mod matching;
mod mismatch;
mod numbers;
mod pairing;
mod presentation;
mod prompts;
mod remarks;
mod screens;
#[cfg(test)]
mod tests;
mod text;
mod turns;
mod unordered;

pub use agreement::agreement;
pub use display::printable;
pub use judge::{judge, judge_with_checker, passes_silence};
pub use remarks::first_open;

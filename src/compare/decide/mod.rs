//! All that decides a verdict. Nothing here writes a sentence.
//!
//! `matching` says whether two texts are the same, `turns` and `screens` apply that to runs, and `verdict`
//! weighs what they find with the files and the ending.

pub mod agreement;
pub mod board;
pub mod common;
pub mod matching;
pub mod numbers;
mod pairing;
pub mod presentation;
pub mod prompts;
pub mod remarks;
pub mod screens;
pub mod side;
pub mod text;
pub mod timing;
pub mod turns;
pub mod unordered;
pub mod verdict;

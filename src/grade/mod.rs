//! Builds and runs everything in parallel, and turns verdicts into scores.
//!
//! Each of three parts rests on the one before. The `store` builds programs and caches them. The `executor` runs a
//! program once. The `judge` decides what a case expects, and whether a program met that. `class` puts a whole class
//! before the judge.

mod baselines;
mod budget;
mod cache;
mod calls;
mod cases;
mod checker;
mod checks;
mod class;
mod crash;
mod elsewhere;
mod executor;
mod fingerprint;
mod forms;
mod guard;
mod judge;
pub mod marks;
mod memory;
mod merge;
pub mod mistake;
mod parts;
mod plan;
mod program;
mod protocol;
mod recorded;
mod refusals;
mod rehearse;
mod results;
mod retrace;
mod rubric;
mod score;
pub mod shard;
mod sharing;
mod store;
mod submitted;
pub mod suites;
mod trial;
mod twins;
mod viewer;
mod wanted;

pub use baselines::baselines;
pub use budget::{for_student as student_budget, presses_keys};
pub use cache::Cache;
pub use cases::{judge_program, may_be_slips};
pub use class::grade_class;
pub use fingerprint::fingerprint;
pub use judge::{Judge, Options};
pub use memory::try_sanitizer;
pub use merge::merge;
pub use program::{Built, Program};
pub use recorded::Recording;
pub use rehearse::{allow_for_chance, rehearse};
pub use results::*;
pub use retrace::Told;
pub use rubric::{ManualCheck, Rubric};
pub use submitted::{KeptFile, SUBMITTED_FOLDER, keep_files};
pub use trial::{Baseline, Trial, replay_of};
pub use wanted::has_only_tests;

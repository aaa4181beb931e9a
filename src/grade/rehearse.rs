//! Runs of the reference for an instructor who is still writing a case.

use super::budget;
use super::executor::Executor;
use super::plan::Plan;
use crate::compare;
use crate::error::Result;
use crate::model::{Case, Chance, Pin, Transcript};
use crate::run::{Feed, Typist};

const FIRST_SEEDS: Chance = Chance::Seeds(200);
/// One toss of a coin goes unnoticed once in 128 times.
const RUNS_TO_NOTICE_CHANCE: u32 = 8;

/// The reference with the choices that it will make in this case, and with input from `typist`.
pub fn rehearse(executor: &Executor, case: &Case, typist: &mut dyn Typist) -> Result<Transcript> {
    let plan = rehearsal(executor, case, 0)?;
    executor.execute_with(
        executor.programs.required_reference()?,
        &plan,
        Feed::Typed { keys: budget::presses_keys(case), typist },
    )
}

/// Whether the reference's output on this case depends on the seed. If it does and the case
/// makes no allowance, which would fail right programs, the case is given one.
pub fn allow_for_chance(executor: &Executor, case: &mut Case) -> Result<bool> {
    let reference = executor.programs.required_reference()?;
    let run = |step| executor.execute(reference, &rehearsal(executor, case, step)?, reference);
    let first = run(0)?;
    for step in 1..RUNS_TO_NOTICE_CHANCE {
        if !compare::judge(&first, &*run(step)?, case).passed() {
            if case.chance == Chance::None {
                case.chance = FIRST_SEEDS;
            }
            return Ok(true);
        }
    }
    Ok(false)
}

fn rehearsal<'a>(executor: &Executor, case: &'a Case, step: u32) -> Result<Plan<'a>> {
    let pin = Pin { seed: executor.pin(case).seed + step, seeders: case.chance != Chance::Follow };
    Ok(Plan::for_reference(case, executor.programs.required_reference()?, Some(pin)))
}

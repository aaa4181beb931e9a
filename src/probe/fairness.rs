//! Whether a made-up case that involves chance would be passed by every right program.

use std::collections::HashSet;

use crate::compare::first_open;
use crate::error::{Error, Result};
use crate::grade::{Baseline, Judge, Program};
use crate::model::{Case, Chance, Input};

const OTHER_SEEDS: usize = 16;
/// `seeds` must be this many times the ways that a case can go, for any generator to find its match.
const SEEDS_PER_WAY: usize = 20;

/// `turn` is where `program` first differs.
pub fn is_fair(judge: &Judge, program: &Program, case: &Case, turn: usize) -> Result<bool> {
    match (case.chance, &case.input) {
        (Chance::None, _) | (Chance::Follow, Input::Player { .. }) => return Ok(true),
        _ => {}
    }
    let mut others = Vec::new();
    for number in 0..OTHER_SEEDS {
        let other = Case { name: format!("{} {number}", case.name), ..case.clone() };
        match judge.baseline(&other) {
            Ok(baseline) if first_open(&baseline.transcript).is_none() => others.push((other, baseline)),
            // Another program's draws would lead the same lines to where nothing is settled.
            Ok(_) | Err(Error::Reference(_)) => return Ok(false),
            Err(error) => return Err(error),
        }
    }
    let Chance::Seeds(seeds) = case.chance else { return Ok(true) };
    let ways = ways(&others, turn + 1);
    let has_few_ways = ways == 1 || (ways <= OTHER_SEEDS / 2 && ways * SEEDS_PER_WAY <= seeds as usize);
    Ok(has_few_ways || draws_alike(judge, program, &others, turn)?)
}

/// How many different beginnings of this many turns there are.
fn ways(runs: &[(Case, Baseline)], turns: usize) -> usize {
    let start = |baseline: &Baseline| -> Vec<Vec<u8>> {
        baseline.transcript.turns.iter().take(turns).map(|turn| turn.output.clone()).collect()
    };
    runs.iter().map(|(_, baseline)| start(baseline)).collect::<HashSet<_>>().len()
}

/// Whether the program makes the reference's very draws, so that no shortage of seeds explains its failure.
fn draws_alike(judge: &Judge, program: &Program, others: &[(Case, Baseline)], turn: usize) -> Result<bool> {
    let (mut passes, mut in_step) = (0, 0);
    for (case, baseline) in others {
        let judgement =
            match judge.trial(program, &Case { chance: Chance::Seeds(1), ..case.clone() }, baseline) {
                Err(Error::Reference(_)) => continue,
                trial => trial?.judgement,
            };
        passes += usize::from(judgement.passed());
        in_step += usize::from(judgement.passed() || judgement.turn.is_some_and(|own| own >= turn));
    }
    Ok(passes > OTHER_SEEDS / 2 || (ways(others, turn) > 1 && in_step >= OTHER_SEEDS * 3 / 4))
}

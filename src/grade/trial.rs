//! Plays one case to the reference and to a student's program, and has the two judged.

use std::cmp::Reverse;
use std::sync::Arc;

use super::cache::key;
use super::execute::{Plan, own_failure};
use super::protocol::{FOLLOW_FILE, follow_file};
use super::{Baseline, Grader, Program, budget, crash};
use crate::compare;
use crate::error::{Error, Result};
use crate::model::{Case, Chance, DataFile, Ending, Input, Judgement, Pin, Transcript, Typed};

pub struct Trial {
    pub judgement: Judgement,
    pub actual: Arc<Transcript>,
    pub expected: Arc<Transcript>,
}

impl Grader<'_> {
    pub(super) fn pin(&self, case: &Case) -> Pin {
        let [a, b, c, d, ..] = key(&(&case.name, self.seed));
        Pin { seed: u32::from_le_bytes([a, b, c, d]) >> 1, seeders: matches!(case.chance, Chance::Seeds(_)) }
    }

    pub(super) fn pin_if_random(&self, case: &Case) -> Option<Pin> {
        (case.chance != Chance::None).then(|| self.pin(case))
    }

    pub(super) fn run_case(&self, program: &Program, plan: &Plan, case: &Case) -> Result<Arc<Transcript>> {
        let Input::Player { strategy, keys } = &case.input else {
            return self.execute(program, plan, program);
        };
        let player =
            (self.reference.as_ref().map(|reference| reference.key), &case.reference_args, self.pin(case));
        program.remember(key(&(plan, player)), || self.play(program, plan, case, strategy, *keys))
    }

    pub fn trial(&self, program: &Program, case: &Case, baseline: &Baseline) -> Result<Trial> {
        let budget = budget::for_student(case, program.language(), &baseline.transcript);
        let pin = self.pin_if_random(case);
        let actual = self.run_case(program, &Plan::of(case, budget, pin), case)?;
        let judge = |expected| self.judge(program, expected, actual.clone(), case);
        let Some(reference) = self.reference.as_deref().filter(|_| case.expect.is_none()) else {
            return judge(baseline.transcript.clone());
        };
        let played = matches!(case.input, Input::Player { .. });
        let replay = played.then(|| replay_of(&actual, case));
        let plan = Plan {
            input: replay.as_ref().unwrap_or(&case.input),
            ..Plan::for_reference(case, reference, pin)
        };
        // A run of the reference that depends on one student is kept with that student.
        let keeper = if played { program } else { reference };
        let expected = match case.chance {
            Chance::Follow => {
                let key = key(&(reference.key, &plan, &actual.turns));
                program.remember(key, || self.follow(reference, &plan, &actual))?
            }
            _ if played => self.execute(reference, &plan, keeper)?,
            _ => baseline.transcript.clone(),
        };
        let fault = reference_fault(reference, &expected, case);
        let mut closest = judge(with_expectations(case, Some(expected)))?;
        // A program that has gone wrong can lead the player to input that the reference need not survive.
        let went_wrong_first =
            closest.judgement.turn.is_some_and(|turn| turn + 1 < closest.expected.turns.len());
        if let Some(fault) = fault.filter(|_| closest.judgement.passed() || !went_wrong_first) {
            return Err(fault);
        }

        let closeness = |trial: &Trial| {
            (Reverse(trial.judgement.verdict), compare::agreement(&trial.expected, &trial.actual, case))
        };
        for pin in self.other_pins(case, &actual) {
            if closest.judgement.passed() {
                break;
            }
            let expected = self.execute(reference, &Plan { pin: Some(pin), ..plan.clone() }, keeper)?;
            if reference_fault(reference, &expected, case).is_none() {
                closest =
                    std::cmp::max_by_key(judge(with_expectations(case, Some(expected)))?, closest, closeness);
            }
        }
        Ok(closest)
    }

    /// The further seeds to try the reference under. None makes up for a crash or a limit.
    fn other_pins(&self, case: &Case, actual: &Transcript) -> impl Iterator<Item = Pin> {
        let seeds = match (case.chance, actual.ending) {
            (Chance::Seeds(seeds), Ending::Exited(_) | Ending::Waiting) => seeds,
            _ => 0,
        };
        (1..seeds).map(|step| {
            let first = self.pin(case);
            Pin { seed: first.seed.wrapping_add(step), ..first }
        })
    }

    fn follow(&self, reference: &Program, plan: &Plan, student: &Transcript) -> Result<Transcript> {
        let file =
            DataFile { name: FOLLOW_FILE.into(), bytes: follow_file(student)?.into(), executable: false };
        let mut plan = plan.clone();
        plan.files.push(&file);
        plan.environment.push(("GRADELINE_FOLLOW", FOLLOW_FILE));
        self.execute_afresh(reference, &plan)
    }

    fn judge(
        &self,
        program: &Program,
        expected: Arc<Transcript>,
        actual: Arc<Transcript>,
        case: &Case,
    ) -> Result<Trial> {
        let judgement = match &case.compare.checker {
            Some(checker) => {
                let rejection = self.ask_checker(checker, program, &expected, &actual, case)?;
                compare::judge_with_checker(&actual, case, rejection)
            }
            None => compare::judge(&expected, &actual, case),
        };
        Ok(Trial { judgement, actual, expected })
    }
}

/// What was typed in a run, as fixed input.
pub fn replay_of(run: &Transcript, case: &Case) -> Input {
    let keys = run.typed().filter_map(|typed| if let Typed::Key(key) = typed { Some(*key) } else { None });
    let lines =
        run.typed().filter_map(|typed| if let Typed::Line(line) = typed { Some(line.clone()) } else { None });
    match &case.input {
        Input::Player { keys: true, .. } => Input::Keys(keys.collect()),
        Input::Player { keys: false, .. } => Input::Lines(lines.collect()),
        fixed => fixed.clone(),
    }
}

/// Lays what the case spells out over the reference's run, if there is one.
pub fn with_expectations(case: &Case, run: Option<Arc<Transcript>>) -> Arc<Transcript> {
    let mut expected = match (&case.expect, run) {
        (None, Some(run)) => run,
        (text, run) => {
            let mut written = Transcript::of_text(text.clone().unwrap_or_default());
            if let Some(run) = run {
                (written.files, written.cpu) = (run.files.clone(), run.cpu);
                if case.compare.stderr {
                    written.turns[0].errors = run.errors();
                }
            }
            Arc::new(written)
        }
    };
    for file in &case.outputs {
        if let Some(content) = &file.expect {
            Arc::make_mut(&mut expected).files.insert(file.name.clone(), content.clone());
        }
    }
    expected
}

/// Any exit status may be part of the assignment, but an uncaught exception is a crash.
pub fn reference_fault(reference: &Program, run: &Transcript, case: &Case) -> Option<Error> {
    let unwritten =
        case.outputs.iter().find(|file| file.expect.is_none() && !run.files.contains_key(&file.name));
    let what = match (run.ending, unwritten) {
        (Ending::Signalled(_) | Ending::Stopped(_) | Ending::Exited(126 | 127), _) => run.ending.to_string(),
        (Ending::Exited(1..), _) if crash::uncaught(reference, run).is_some() => "crashed".into(),
        (Ending::Exited(1..), _) if reference.own_executable.is_some() => run.ending.to_string(),
        (_, Some(file)) => format!("did not write {}", file.name),
        _ => return None,
    };
    Some(own_failure(&format!("in case `{}`, the reference", case.name), what, run))
}

//! Runs the reference on each case before any student, and finds the cases that cannot be fair.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use tracing::debug_span;

use super::Grader;
use super::execute::Plan;
use super::trial::{reference_fault, with_expectations};
use crate::compare;
use crate::error::{Error, Result};
use crate::model::{Case, Chance, Input, Transcript};
use crate::run::Turns;

/// What is expected of a case before any student is seen.
pub struct Baseline {
    pub transcript: Arc<Transcript>,
    /// The case has an `expect` that the reference does not meet.
    pub disagrees: bool,
}

impl Grader<'_> {
    /// One for each case. The first case that the reference fails stops everything.
    pub fn baselines(&self) -> Result<Vec<Baseline>> {
        let stopped = AtomicUsize::new(usize::MAX);
        let unless_stopped = |(index, case)| {
            (index < stopped.load(Relaxed))
                .then(|| self.settled_baseline(case).inspect_err(|_| _ = stopped.fetch_min(index, Relaxed)))
        };
        let outcomes: Vec<_> =
            self.assignment.cases.par_iter().enumerate().with_max_len(1).map(unless_stopped).collect();
        self.save_own_programs();
        let baselines = outcomes.into_iter().flatten().collect::<Result<Vec<_>>>()?;
        // A pack lacks the hidden cases, which may be the ones that compare something.
        let is_whole = !self.some_cases_only && self.assignment.recorded.is_none() && !baselines.is_empty();
        if is_whole && self.emptied_cases(&baselines).len() == baselines.len() {
            return Err(Error::input(nothing_left("any case")));
        }
        Ok(baselines)
    }

    fn settled_baseline(&self, case: &Case) -> Result<Baseline> {
        let plays_a_screen = matches!(case.input, Input::Player { keys: true, .. });
        // Such a game is long, and says nothing of a student's: the least limits for a screen are ample.
        if self.bundled && plays_a_screen && self.runner.host.turns != Turns::Plain {
            return Ok(Baseline { transcript: Transcript::of_text(Vec::new()).into(), disagrees: false });
        }
        let baseline = self.baseline(case)?;
        compare::first_open(&baseline.transcript).map_or(Ok(baseline), |(turn, rule)| {
            let name = &case.name;
            Err(Error::input(format_args!(
                "case `{name}` reaches, at turn {turn}, what the reference leaves open: {rule}"
            )))
        })
    }

    /// Runs the reference alone. Its failure is an [`Error::Input`].
    pub fn baseline(&self, case: &Case) -> Result<Baseline> {
        let _span = debug_span!(parent: None, "reference", case = case.name).entered();
        let typed = !matches!(case.input, Input::Stdin(_));
        let fixed_lines = matches!(case.input, Input::Lines(_)) && case.chance != Chance::Follow;
        if typed && !fixed_lines && self.runner.host.turns == Turns::Plain {
            let name = &case.name;
            return Err(Error::internal(format_args!(
                "case `{name}` needs exact turns, which the plain runner lacks"
            )));
        }
        if let Some(recorded) = self.recording.get(case) {
            let transcript = with_expectations(case, Some(Arc::new(recorded.clone())));
            return Ok(Baseline { transcript, disagrees: false });
        }
        let run = self.reference.as_deref().map(|reference| {
            let transcript = self.run_case(
                reference,
                &Plan::for_reference(case, reference, self.pin_if_random(case)),
                case,
            )?;
            reference_fault(reference, &transcript, case).map_or(Ok(transcript), Err)
        });
        let is_open = case.expect.is_none() || case.outputs.iter().any(|file| file.expect.is_none());
        let checker_alone = case.compare.checker.is_some() && self.recording.is_empty();
        if is_open && run.is_none() && !checker_alone {
            return Err(Error::input(format_args!("the pack has no recorded run of case `{}`", case.name)));
        }
        let needs_reference = is_open || case.compare.stderr;
        let run = if needs_reference { run.transpose()? } else { run.and_then(Result::ok) };
        let transcript = with_expectations(case, run.clone());
        let disagrees = run.is_some_and(|run| {
            case.expect.is_some()
                && case.compare.checker.is_none()
                && !compare::judge(&transcript, &run, case).passed()
        });
        Ok(Baseline { transcript, disagrees })
    }

    /// Notices of cases that may not mean what their author did.
    pub(super) fn doubts(&self, baselines: &[Baseline]) -> Vec<String> {
        let mut notices = Vec::new();
        for (case, baseline) in self.assignment.cases.iter().zip(baselines) {
            if baseline.disagrees {
                notices.push(format!("the reference does not meet the `expect` of case `{}`", case.name));
            }
        }
        if let [first, others @ ..] = &self.emptied_cases(baselines)[..] {
            let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            notices.push(nothing_left(&format!("case `{first}`{more}")));
        }
        notices
    }

    fn emptied_cases(&self, baselines: &[Baseline]) -> Vec<&str> {
        let cases = self.assignment.cases.iter().zip(baselines);
        let emptied = cases.filter(|(case, baseline)| compare::passes_silence(&baseline.transcript, case));
        emptied.map(|(case, _)| case.name.as_str()).collect()
    }
}

fn nothing_left(cases: &str) -> String {
    format!(
        "`compare` leaves nothing of the expected output in {cases}, so a program that prints nothing passes; \
         look at `only`, `replace` and `ignore`"
    )
}

//! `grade --hunt`: looks for bugs in the programs that passed, and leaves the cases that show them.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;

use super::adopt;
use super::search::hunt;
use super::session::Session;
use crate::error::Result;
use crate::grade::{CaseResult, Judge, Options, Results};
use crate::intake::Submission;
use crate::probe::{self, CaseFile, Hunter};
use crate::report::{self};

/// Comes before grading, so that a hunt that cannot be had costs no time.
pub fn prepare(judge: &Judge, out: &Path) -> Result<CaseFile> {
    probe::require_reference(judge)?;
    CaseFile::open(&out.join("hunt.yaml"))
}

pub fn run(
    session: &Session,
    class: &[Submission],
    results: &Results,
    runs: u32,
    file: &CaseFile,
) -> Result<()> {
    let judge = &Judge::new(
        &session.assignment,
        &session.runner,
        Options { cache: None, ..session.options.clone() },
    )?;
    let has_passed =
        |cases: &[CaseResult]| cases.iter().all(|case| case.extra_credit || case.judgement.passed());
    let passed = results.submissions.iter().filter(|result| has_passed(&result.cases));
    let passed: HashSet<&str> = passed.map(|result| result.id.as_str()).collect();
    let passers: Vec<_> = class.iter().filter(|submission| passed.contains(submission.id.as_str())).collect();
    let programs =
        passers.par_iter().map(|passer| probe::built(judge, passer)).collect::<Result<Vec<_>>>()?;
    let outcome =
        hunt(&Hunter::new(judge, session.options.seed)?, &programs.iter().collect::<Vec<_>>(), runs)?;

    let chosen = probe::fewest(&outcome.counterexamples);
    if !chosen.is_empty() {
        adopt::save(file, &chosen, judge.assignment)?;
    }
    let text = report::hunt::class_text(&outcome, &chosen, &passers, file.path(), judge.assignment);
    report::print_text(&text, &mut anstream::stdout().lock())
}

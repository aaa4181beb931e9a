//! Results made by hand, for what a real run seldom gives.

mod ci;
mod class;
mod text;

use super::{Format, Invocation};
use crate::grade::{CaseResult, Results, SubmissionResult};
use crate::model::{Cause, Difference, Evidence, Excerpt, Judgement, Verdict};

fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(5);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, cases: 96, ..Default::default() }
}

fn excerpt(text: &str, mark: Option<(usize, usize)>) -> Excerpt {
    let unterminated = !text.is_empty() && !text.ends_with('\n');
    Excerpt { lines: text.lines().map(String::from).collect(), unterminated, mark, ..Excerpt::default() }
}

fn differing(expected: &str, actual: &str, mark: (usize, usize)) -> Evidence {
    let [expected, actual] = [expected, actual].map(|text| excerpt(text, Some(mark)));
    Evidence {
        difference: Some(Difference { expected, actual, ..Difference::default() }),
        ..Evidence::default()
    }
}

fn passed(name: &str) -> CaseResult {
    CaseResult {
        name: name.into(),
        score: 1.0,
        max_score: 1.0,
        judgement: Judgement::pass(),
        ..CaseResult::default()
    }
}

fn failed(name: &str, cause: Cause, evidence: Evidence) -> CaseResult {
    let mut judgement = Judgement::failure(
        Verdict::Wrong,
        cause,
        format!("a sentence about {}", serde_json::to_value(cause).unwrap().as_str().unwrap()),
    );
    judgement.evidence = Some(Box::new(evidence));
    CaseResult { score: 0.0, judgement, ..passed(name) }
}

fn student(id: &str, cases: Vec<CaseResult>) -> SubmissionResult {
    SubmissionResult {
        id: id.into(),
        score: Some(cases.iter().map(|case| case.score).sum()),
        max_score: cases.iter().map(|case| case.max_score).sum(),
        cases,
        ..SubmissionResult::default()
    }
}

fn class(submissions: Vec<SubmissionResult>) -> Results {
    Results { format: 1, assignment: "lab".into(), submissions, ..Results::default() }
}

fn invocation() -> Invocation {
    Invocation {
        program: Some("gradeline".into()),
        assignment: "lab".into(),
        path: Some("main.c".into()),
        ..Invocation::default()
    }
}

fn printed(format: Format, submission: SubmissionResult) -> String {
    let mut out = anstream::StripStream::new(Vec::new());
    super::print(format, &class(vec![submission]), &invocation(), &mut out).unwrap();
    String::from_utf8(out.into_inner()).unwrap()
}

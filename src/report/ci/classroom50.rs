//! The `result.json` of a Classroom 50 autograder.

use std::time::SystemTime;

use serde_json::{Value, json};

use super::{Outcome, Test};
use crate::error::{Error, Result};
use crate::grade::SubmissionResult;
use crate::report::{Invocation, summary};

/// The format has no way to say that there is no score, so a grader error gives no result at all.
pub fn result(submission: &SubmissionResult, invocation: &Invocation) -> Result<Value> {
    let score = submission.score.ok_or_else(|| Error::internal(summary::grader_error(submission)))?;
    let tests = super::tests(submission, invocation);
    let points = whole_points(&tests, score);
    let entry = |(test, (score, max_score)): (&Test, &(u64, u64))| {
        json!({
            "test-name": test.name,
            "passed": test.outcome != Outcome::Failed,
            "score": score,
            "max-score": max_score,
            "output": test.details,
        })
    };
    let variable = |name: &str| std::env::var(name).unwrap_or_default();
    Ok(json!({
        "schema": "classroom50/result/v1",
        "classroom": variable("CLASSROOM"),
        "assignment": variable("ASSIGNMENT"),
        "submission": variable("SUBMISSION_TAG"),
        "commit": variable("COMMIT_URL"),
        "release": variable("RELEASE_URL"),
        "review": std::env::var("REVIEW_URL").unwrap_or_else(|_| variable("COMMIT_URL")),
        "datetime": humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        "score": points.iter().map(|(score, _)| score).sum::<u64>(),
        "max-score": points.iter().map(|(_, max_score)| max_score).sum::<u64>(),
        "tests": tests.iter().zip(&points).map(entry).collect::<Value>(),
    }))
}

/// Each test's score and maximum as the service demands them: whole, with the score between zero and the
/// maximum, and summing to the totals. So deductions and extra credit are spread over the tests.
fn whole_points(tests: &[Test], score: f64) -> Vec<(u64, u64)> {
    let scale = scale(tests);
    let whole = |points: f64| (points * scale).round() as u64;
    let mut before = 0.0;
    let share = |test: &Test| {
        let max_score = whole(before + test.max_score) - whole(before);
        before += test.max_score;
        let earned = if max_score == 0 { 0.0 } else { (test.score / test.max_score).clamp(0.0, 1.0) };
        ((earned * max_score as f64) as u64, max_score)
    };
    let mut points: Vec<_> = tests.iter().map(share).collect();

    let sum: u64 = points.iter().map(|(score, _)| score).sum();
    // Rounding must not turn a failure into full marks.
    let total =
        if score < before - 1e-4 { whole(score).min(whole(before).saturating_sub(1)) } else { whole(score) };
    let (mut owed, mut excess) = (total.saturating_sub(sum), sum.saturating_sub(total));
    let mut order: Vec<_> = (0..tests.len()).rev().collect();
    // A test that earned something is the natural place for what rounding left over. Points are given
    // to a passed test first, and taken from a failed one first.
    order.sort_by_key(|&index| {
        (tests[index].score <= 0.0, (tests[index].outcome == Outcome::Failed) == (owed > 0))
    });
    for index in order {
        let (score, max_score) = &mut points[index];
        let (given, taken) = (owed.min(*max_score - *score), excess.min(*score));
        *score = *score + given - taken;
        owed -= given;
        excess -= taken;
    }
    points
}

/// It depends on the maxima alone, so that a whole class is on one scale.
fn scale(tests: &[Test]) -> f64 {
    let total: f64 = tests.iter().map(|test| test.max_score).sum();
    let is_whole = |points: f64| (points - points.round()).abs() < 1e-6;
    let suffices =
        |scale: &f64| total * scale > 99.5 || tests.iter().all(|test| is_whole(test.max_score * scale));
    [1.0, 10.0].into_iter().find(suffices).unwrap_or(100.0)
}

//! Scores as the CI services receive them.

use proptest::prelude::*;
use serde_json::Value;

use super::*;
use crate::error::Error;
use crate::report::print;

fn json(format: Format, submission: SubmissionResult) -> Value {
    serde_json::from_str(&printed(format, submission)).unwrap()
}

fn struck_by_a_grader_error() -> SubmissionResult {
    let judgement = Judgement::failure(Verdict::GraderError, Cause::GraderError, "install gcc");
    let cases = vec![passed("a"), CaseResult { score: 0.0, judgement, ..passed("b") }];
    SubmissionResult { score: None, ..student("s", cases) }
}

#[test]
fn a_grader_error_is_never_a_zero() {
    for format in [Format::Text, Format::Github] {
        let text = printed(format, struck_by_a_grader_error());
        assert!(text.contains("No score") && text.contains("install gcc"), "{text}");
        assert!(!text.contains("0/1") && !text.contains("Score:") && !text.contains("::notice"), "{text}");
    }
    let junit = printed(Format::Junit, struck_by_a_grader_error());
    assert!(junit.contains("<error") && !junit.contains("<failure"), "{junit}");

    let gradescope = json(Format::Gradescope, struck_by_a_grader_error());
    assert!(gradescope.get("score").is_none(), "{gradescope}");
    let [test] = &gradescope["tests"].as_array().unwrap()[..] else { panic!("{gradescope}") };
    assert_eq!([&test["score"], &test["max_score"]], [0, 0]);

    let mut out = Vec::new();
    let outcome =
        print(Format::Classroom50, &class(vec![struck_by_a_grader_error()]), &invocation(), &mut out);
    assert_eq!((outcome, out), (Err(Error::internal("install gcc")), Vec::new()));
}

#[test]
fn a_notice_about_the_run_reaches_the_student() {
    let results = Results {
        notices: vec!["the plain runner was used".into()],
        ..class(vec![student("s", vec![passed("a")])])
    };
    for format in [Format::Text, Format::Json, Format::Github, Format::Gradescope] {
        let mut out = Vec::new();
        print(format, &results, &invocation(), &mut out).unwrap();
        assert_eq!(String::from_utf8_lossy(&out).matches("the plain runner was used").count(), 1);
    }
}

#[test]
fn junit_keeps_names_apart_that_gitlab_would_fold_together() {
    let junit = printed(Format::Junit, student("s", vec![passed("1+2"), passed("1*2")]));
    assert!(junit.contains("name=\"1+2\"") && junit.contains("name=\"1*2 (2)\""), "{junit}");
}

#[test]
fn github_gets_no_more_annotations_than_it_shows() {
    let crash = |line| {
        let mut case = failed(&format!("a: {line}, 100%"), Cause::Crash, Evidence::default());
        case.judgement.location = Some(crate::model::Location { file: "main.c".into(), line });
        case
    };
    let log = printed(Format::Github, student("s", (1..=15).map(crash).collect()));
    let errors: Vec<_> = log.lines().filter(|line| line.starts_with("::error")).collect();
    assert_eq!(errors.len(), 10);
    assert!(
        errors[1].starts_with("::error file=main.c,line=2,title=a%3A 2%2C 100%25::a sentence about crash%0A"),
        "{log}"
    );
}

#[test]
fn classroom50_scales_fractions_up_and_leaves_whole_points_alone() {
    let totals = |max_score: f64, cases: usize| {
        let mut all = vec![CaseResult { score: max_score, max_score, ..passed("a") }; cases];
        all[0] = CaseResult { max_score, ..failed("b", Cause::WrongText, Evidence::default()) };
        let result = json(Format::Classroom50, student("s", all));
        (result["score"].as_u64().unwrap(), result["max-score"].as_u64().unwrap())
    };
    assert_eq!(totals(2.0, 3), (4, 6));
    assert_eq!(totals(0.5, 3), (10, 15));
    assert_eq!(totals(100.0 / 3.0, 3), (67, 100));
}

#[test]
fn classroom50_never_rounds_a_failure_up_to_full_marks() {
    let passes = CaseResult { score: 99.86, max_score: 99.86, ..passed("a") };
    let fails = CaseResult { max_score: 0.14, ..failed("b", Cause::WrongText, Evidence::default()) };
    let result = json(Format::Classroom50, student("s", vec![passes, fails]));
    assert_eq!([&result["score"], &result["max-score"]], [99, 100]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn gradescopes_tests_add_up_to_the_totals_and_a_pass_has_full_marks(
        cases in prop::collection::vec((1..40u8, 0..=3u8), 1..30),
    ) {
        let case = |&(sevenths, thirds): &(u8, u8)| {
            let max_score = f64::from(sevenths) / 7.0;
            CaseResult { score: max_score * (f64::from(thirds) / 3.0), max_score, ..passed("a") }
        };
        let submission = student("s", cases.iter().map(case).collect());
        let max_score = submission.max_score;

        let result = json(Format::Gradescope, submission);
        let tests = result["tests"].as_array().unwrap();
        let sum = |field: &str| tests.iter().map(|test| test[field].as_f64().unwrap()).sum::<f64>();
        prop_assert!((sum("score") - result["score"].as_f64().unwrap()).abs() < 1e-9);
        prop_assert!((sum("max_score") - max_score).abs() <= 0.005);
        for (test, (_, thirds)) in tests.iter().zip(cases) {
            prop_assert_eq!(test["score"] == test["max_score"], thirds == 3);
            prop_assert_eq!(test["score"] == 0.0, thirds == 0);
        }
    }

    #[test]
    fn classroom50_points_are_whole_in_range_and_add_up(
        cases in prop::collection::vec((1..40u8, 0..=2u8), 1..12),
        adjustment in -5.0..5.0f64,
    ) {
        let case = |&(sevenths, halves): &(u8, u8)| {
            let max_score = f64::from(sevenths) / 7.0;
            CaseResult { score: max_score * f64::from(halves) / 2.0, max_score, ..passed("a") }
        };
        let mut submission = student("s", cases.iter().map(case).collect());
        let score = (submission.score.unwrap() + adjustment).max(0.0);
        let share = (score / submission.max_score).min(1.0);
        submission.score = Some(score);

        let result = json(Format::Classroom50, submission);
        let points = |value: &Value| ["score", "max-score"].map(|field| value[field].as_u64().unwrap());
        let tests: Vec<_> = result["tests"].as_array().unwrap().iter().map(points).collect();
        prop_assert!(tests.iter().all(|[score, max_score]| score <= max_score));
        let [score, max_score] = points(&result);
        prop_assert_eq!([score, max_score], [0, 1].map(|field| tests.iter().map(|test| test[field]).sum::<u64>()));
        prop_assert_eq!(score == max_score, share > 1.0 - 1e-5);
        prop_assert!((score as f64 - share * max_score as f64).abs() <= 1.0);
    }
}

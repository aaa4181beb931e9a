//! Standard error, the remarks on it, and output files.

use super::*;
use crate::model::OutputFile;
use crate::model::Verdict::Wrong;

#[test]
fn stderr_counts_only_if_asked_for_and_never_its_remarks() {
    let expected = with_errors(typed(&["", "ok"]), 1, "bad input\ngradeline: open: ties\n");
    let printing = |errors| with_errors(typed(&["", "ok"]), 1, errors);
    assert!(judge(&expected, &printing("debug"), &case("")).passed());
    assert!(judge(&expected, &printing("bad input\n"), &case("stderr")).passed());
    let silent = judge(&expected, &printing(""), &case("stderr only=ok"));
    assert_eq!((silent.turn, sentence(&silent)), (Some(1), "in stderr, the line \"bad input\" is missing"));
    assert_eq!(first_open(&expected), Some((1, "ties".into())));
}

#[test]
fn output_files_are_compared_under_the_same_rules() {
    let case = Case { outputs: vec![OutputFile { name: "out.txt".into(), expect: None }], ..case("") };
    let writing = |text: &str| Transcript { files: [("out.txt".into(), text.into())].into(), ..whole("ok") };
    assert!(judge(&writing("1\n"), &writing("1\r\n"), &case).passed());
    assert!(!judge(&writing("\0\n"), &writing("\0\r\n"), &case).passed());
    assert_eq!(judge(&writing("1\n"), &whole("ok"), &case).cause, Some(Cause::MissingFile));
    let wrong = judge(&writing("1\n"), &Transcript { turns: whole("OK").turns, ..writing("2\n") }, &case);
    assert_eq!((wrong.verdict, difference(&wrong).subject.as_deref()), (Wrong, Some("out.txt")));
}

#[test]
fn an_illegal_choice_fails_its_turn_unless_an_earlier_one_differs() {
    let expected = with_errors(typed(&["Hi\n", "7\n", "Bye\n"]), 1, "gradeline: illegal: a die has no 7\n");
    let judged = |actual: &[&str]| judge(&expected, &typed(actual), &case(""));
    for actual in [["Hi\n", "7\n", "Bye\n"], ["Hi\n", "7\n", "No\n"]] {
        let judgement = judged(&actual);
        assert_eq!(
            (judgement.verdict, judgement.turn, sentence(&judgement)),
            (Wrong, Some(1), "a die has no 7")
        );
    }
    assert_eq!(*difference(&judged(&["Hi\n", "7\n"])).actual.lines, ["7"]);
    let earlier = judged(&["hi\n", "7\n", "Bye\n"]);
    assert_eq!((earlier.verdict, earlier.turn, earlier.cause), (Wrong, Some(0), Some(Cause::LetterCase)));
}

#[test]
fn an_error_message_on_the_wrong_stream_is_pointed_out() {
    let expected = with_errors(whole("0\n"), 0, "no such file\n");
    let notes = |printed| judge(&expected, &whole(printed), &case("")).notes;
    assert_eq!(
        notes("no such file\n0\n"),
        ["\"no such file\" belongs on standard error (stderr), not in the output"]
    );
    assert!(notes("1\n").is_empty());
}

#[test]
fn an_answer_on_standard_error_is_pointed_out() {
    let judgement = judge(&whole("a\nb\n"), &with_errors(whole("a\n"), 0, "a\nb\n"), &case(""));
    assert_eq!(judgement.notes, ["\"b\" belongs in the output, not on standard error (stderr)"]);
}

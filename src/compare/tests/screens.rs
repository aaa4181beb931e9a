//! Full-screen programs, and the terminal that renders them.

use super::*;
use crate::model::Key;
use crate::run::{Screen, Terminal};

/// A program that drew these turns and then waited for another key.
fn keyed(outputs: &[&str]) -> Transcript {
    let mut run = Transcript { form: Form::Keys, ending: Ending::Waiting, ..typed(outputs) };
    run.turns.iter_mut().skip(1).for_each(|turn| turn.input = Some(Typed::Key(Key::Up)));
    run
}

fn judge_keys(rules: &str, expected: &[&str], actual: &[&str]) -> Judgement {
    judge(&keyed(expected), &keyed(actual), &case(rules))
}

fn rendered(bytes: &str) -> Screen {
    let mut terminal = Terminal::new();
    terminal.feed(bytes.as_bytes());
    terminal.screen()
}

#[test]
fn the_same_picture_from_other_codes_is_equal() {
    for (one, other) in [
        ("┌──┐◆·", "\x1b(0lqqk`~\x1b(B"),
        ("──────", "\x1b(0q\x1b[5b"),
        ("a   e", "abcde\x1b[2G\x1b[3X"),
        ("\r\n  x", "junk\x1b[2J\x1b[2;3Hx"),
        ("x", "before\x1b[?1049h\x1b[Hx\x1b[8;5;5t"),
        ("\x1b[31mx", "\x1b[38;5;1mx"),
        ("\x1b[91mx", "\x1b[38;2;255;0;0mx"),
        ("\x1b[38;5;208mx", "\x1b[38;2;255;135;0mx"),
        ("a b", "\x1b[37;40m\x1b[2Ja\x1b[32m \x1b[37mb"),
    ] {
        assert_eq!(judge_keys("colour", &[one], &[other]), Judgement::pass(), "{other:?}");
    }
}

#[test]
fn output_may_be_cut_anywhere() {
    let drawing = "\x1b[31m┌é\x1b[2;2H界";
    let mut terminal = Terminal::new();
    drawing.bytes().for_each(|byte| terminal.feed(&[byte]));
    assert_eq!(terminal.screen(), rendered(drawing));
}

#[test]
fn the_last_picture_outlives_the_alternate_screen() {
    let rows = |bytes: &str| {
        rendered(&format!("\x1b[?1049hboard\x1b[30;1H\x1b[?1049l{bytes}")).text()[..2].join("|")
    };
    assert_eq!(rows("\r\x1b[2J\x1b[H"), "board|");
    assert_eq!(rows("\r\nBye\r\n"), "board|Bye");
    assert_eq!(rows("\x1b[2J\x1b[Hmenu"), "menu|");
}

#[test]
fn a_huge_repeat_count_ends_where_it_would_have() {
    assert_eq!(rendered("x\x1b[65000by"), rendered(&("x".repeat(65_001) + "y")));
}

#[test]
fn a_wrong_cell_is_named_from_one_with_both_screens() {
    let judgement = judge_keys("", &["+--\r\n|@", "\x1b[2;2H @"], &["+--\r\n|@", "\x1b[2;2H "]);
    assert_eq!((judgement.verdict, judgement.turn), (Verdict::Wrong, Some(1)));
    assert_eq!(sentence(&judgement), "row 2, column 3 shows a blank; expected @");
    assert!(difference(&judgement).grid);
    assert_eq!(*difference(&judgement).expected.lines, ["+--", "| @"]);
    assert_eq!(difference(&judgement).actual.mark, Some((1, 2)));
    assert_eq!(*judgement.evidence.unwrap().conversation, [Exchange::Key("up".into())]);
}

#[test]
fn colour_counts_only_if_asked_for() {
    assert!(judge_keys("", &["\x1b[31m@"], &["\x1b[32m@"]).passed());
    let judgement = judge_keys("colour", &["\x1b[31m@"], &["\x1b[32m@"]);
    assert_eq!(sentence(&judgement), "row 1, column 1 shows @ in green; expected red");
    assert!(!judge_keys("colour", &["\x1b[41m "], &[" "]).passed());
    assert!(judge_keys("colour only=@", &["@\x1b[31m5"], &["@5"]).passed());
}

#[test]
fn rules_apply_to_the_rows() {
    assert!(judge_keys("replace=o/@", &["oo@"], &["@@@"]).passed());
    let judgement = judge_keys("replace=o/@", &["oo@ 5"], &["@@@ 6"]);
    assert_eq!(sentence(&judgement), "row 1, column 5 shows 6; expected 5");
    assert!(judge_keys(r"only=Score.*", &["a\r\nScore 1"], &["b\r\n\nScore 1"]).passed());
}

#[test]
fn only_a_row_of_words_can_be_wrong_in_presentation_alone() {
    let verdict = |actual: &[&str]| judge_keys("", &["Length: 3.\r\n ooo", "\r oooo"], actual).verdict;
    assert_eq!(verdict(&["length 3\r\n ooo", "\r oooo"]), Verdict::Presentation);
    assert_eq!(verdict(&["length 3\r\n ooo", ""]), Verdict::Wrong);
    assert_eq!(verdict(&["Length: 3.\r\nooo", "\r oooo"]), Verdict::Wrong);
}

#[test]
fn waiting_where_the_reference_has_ended_is_wrong_and_so_is_the_reverse() {
    let (waiting, over) = (keyed(&["x", ""]), ended(Ending::Exited(0), keyed(&["x", ""])));
    assert_eq!(judge(&over, &waiting, &case("")).cause, Some(Cause::KeptGoing));
    assert_eq!(judge(&waiting, &over, &case("")).cause, Some(Cause::StoppedEarly));
    let later = judge(&over, &ended(Ending::Exited(0), keyed(&["x", "", ""])), &case(""));
    assert_eq!((later.cause, later.turn), (Some(Cause::KeptGoing), Some(1)));
}

#[test]
fn expect_is_the_text_of_the_last_screen() {
    let case = Case { expect: Some(Vec::new()), ..case("") };
    assert!(judge(&whole("a\n b\n"), &keyed(&["x", "\ra\x1b[2;2Hb"]), &case).passed());
    assert!(!judge(&whole("x\n"), &keyed(&["x", "\ra"]), &case).passed());
}

#[test]
fn a_broken_rule_shows_the_students_screen_at_that_turn() {
    let run = keyed(&["@", "5", "6"]);
    let judgement = judge(&with_errors(run.clone(), 1, "gradeline: illegal: too near\n"), &run, &case(""));
    assert_eq!(*difference(&judgement).actual.lines, ["@5"]);
}

#[test]
fn a_key_that_draws_nothing_suggests_raw_mode_and_flushing() {
    let suggests = |after_key| {
        let judgement = judge_keys("{}", &["@ ", "\r @"], &["@ ", after_key]);
        assert_eq!(judgement.turn, Some(1));
        judgement.notes.iter().any(|note| note.contains("raw mode"))
    };
    assert_eq!([suggests(""), suggests("\r@@")], [true, false]);
}

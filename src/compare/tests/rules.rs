//! What each rule lets through, and what it must not.

use super::*;
use crate::model::Verdict::{Pass, Presentation, Wrong};

#[test]
fn by_default_only_line_endings_and_trailing_blanks_are_forgiven() {
    assert_verdicts(
        "",
        &[
            ("a\nb\n", "a \t\r\nb", Pass),
            ("a\n", "a\n\n \n", Pass),
            ("", "\n", Pass),
            ("a\n", "\x1b[H\x1b[2J\x1b[3J\x1b[1;31ma\x1b[0m\n", Pass),
            ("a\n", "\x1b[;H\x1b[2J\x1b[1;1f\x1b[31m\x1b[Ka\x1b[m\x1b[0K\n", Pass),
            ("a\n", "\x1b[2;1Ha\n", Wrong),
            ("a\n", " a\n", Presentation),
            ("a\n", "\na\n", Presentation),
            ("a\nb\n", "a\n\nb\n", Presentation),
            ("a\n", "a\0\n", Wrong),
            ("a\n", "", Wrong),
            (".\n", "", Wrong),
            ("", "a", Wrong),
        ],
    );
}

#[test]
fn exact_forgives_nothing() {
    assert_verdicts(
        "exact",
        &[
            ("a\n", "a\n", Pass),
            ("a\n", "a", Presentation),
            ("a\n", "a\r\n", Presentation),
            ("a\n", "a \n", Presentation),
            ("a\n", "\x1b[0ma\n", Wrong),
        ],
    );
}

#[test]
fn bytes_that_are_not_utf8_are_compared_as_bytes() {
    let passes =
        |expected: &[u8], actual: &[u8]| judge(&whole(expected), &whole(actual), &case("case")).passed();
    assert!(passes(b"caf\xe9 \n", b"CAF\xe9"));
    assert!(!passes(b"caf\xe9", b"caf\xe8"));
    assert!(!passes(b"caf\xe9", "caf\u{fffd}".as_bytes()));
    assert!(!passes(b"caf\xe9", "caf\u{10fee9}".as_bytes()));
    assert!(judge(&typed(&["é"]), &typed(&[b"\xc3", b"\xa9"]), &case("")).passed());
}

#[test]
fn presentation_is_white_space_case_punctuation_and_number_format() {
    assert_verdicts(
        "",
        &[
            ("Hello, world!\n", "hello world\n", Presentation),
            ("Done...\n", "Done.\n", Presentation),
            ("Length: 3.\n", "Length 3\n", Presentation),
            ("1, 2, 3\n", "1\n2\n3\n", Presentation),
            ("3 - 5 = -2\n", "3-5=-2\n", Presentation),
            ("3.14\n", "3.141593\n", Presentation),
            ("2.50 07 1000\n", "2.5 7 1e3\n", Presentation),
            ("1,234,567\n", "1234567\n", Presentation),
            ("2.33\n", "2\n", Wrong),
            ("2.33\n", "2.00\n", Wrong),
            ("2.33\n", "2.34\n", Wrong),
            ("-5\n", "5\n", Wrong),
            ("1.5\n", "15\n", Wrong),
            ("1 23\n", "12 3\n", Wrong),
            ("3 < 5\n", "3 > 5\n", Wrong),
            ("(1+2)*3\n", "1+2*3\n", Wrong),
            ("Word: _ a _\n", "Word: a _ _\n", Wrong),
            ("Word: -a--\n", "Word: --a-\n", Wrong),
            ("..#.\n", ".#..\n", Wrong),
            ("Sum: 1\nSum: 2\n", "sum: 1\nsum: 3\n", Wrong),
        ],
    );
}

#[test]
fn each_ignore_forgives_its_own_kind_alone() {
    assert_verdicts("case", &[("Été\n", "éTÉ\n", Pass), ("a b\n", "A  B\n", Presentation)]);
    assert_verdicts(
        "spacing",
        &[
            ("Sum: 5 kg\n", "  Sum:5\tkg\n", Pass),
            ("1 2\n", "12\n", Wrong),
            ("1. 5\n", "1.5\n", Wrong),
            ("a b\n", "a\nb\n", Presentation),
        ],
    );
    assert_verdicts("blank-lines", &[("a\nb\n", "\na\n \n\nb\n", Pass), ("a\nb\n", "a b\n", Presentation)]);
    assert_verdicts(
        "punctuation",
        &[
            ("Hello, world! Don't go - yet.\n", "Hello world Dont go yet\n", Pass),
            ("Sum: 5.\n", "Sum 5\n", Pass),
            ("-5\n", "5\n", Wrong),
            ("x:-5\n", "x:5\n", Wrong),
            ("1.5\n", "15\n", Wrong),
            ("1.5\n", "1 5\n", Wrong),
            ("is .5\n", "is 5\n", Wrong),
            ("1,2\n", "12\n", Wrong),
            ("a < b\n", "a > b\n", Wrong),
        ],
    );
}

#[test]
fn tolerance_passes_only_what_is_shown_to_be_within_it() {
    assert_verdicts(
        "tolerance=0.01",
        &[
            ("x=1.00,", "x=1.01,", Pass),
            ("0", "-0.01", Pass),
            ("1000", "1010", Pass),
            ("1e400", "1.001e400", Pass),
            ("nan", "nan", Pass),
            ("|  0.00 10.00|", "| -0.00  9.99|", Pass),
            ("x  1.00", "x 1.00", Presentation),
            ("1.00", "1.0101", Wrong),
            ("1000", "1011", Wrong),
            ("1", "nan", Wrong),
            ("nan", "1", Wrong),
            ("inf", "-inf", Wrong),
            ("1e400", "2e400", Wrong),
            ("1", "1e999", Wrong),
            ("1 2", "1", Wrong),
            ("1", "1 2", Wrong),
            ("x=1", "y=1", Wrong),
        ],
    );
    assert_verdicts("tolerance=0.01 spacing", &[("1 0.00", "1  -0.00", Pass)]);
    assert_verdicts("tolerance=0", &[("2.50", "2.5", Pass), ("9007199254740993", "9007199254740992", Wrong)]);
    assert_verdicts("tolerance=1e-25", &[("15511210043330985984000", "15511210043330985984001", Wrong)]);
}

#[test]
fn replace_and_only_apply_to_both_sides() {
    assert_verdicts(
        r"replace=\d+ms$/T",
        &[("in 3ms\nok", "in 41ms \r\nok", Pass), ("in 3ms\nok", "in 3ms\nno", Wrong)],
    );
    assert_verdicts(
        r"only=^Total.*",
        &[("a\nTotal 5\n", "b\nc\nTotal 5\n", Pass), ("a\nTotal 5\n", "a\n", Wrong)],
    );
    assert_verdicts(r"only=[=:]\s(\d+)", &[("a = 5", "b: 5", Pass), ("a = 5", "a = 6", Wrong)]);
}

#[test]
fn colour_in_text_counts_only_if_asked_for_and_then_however_it_is_written() {
    assert_verdicts(
        "colour",
        &[
            ("\x1b[31mno\x1b[0m ok\n", "\x1b[38;5;1mno \x1b[39mok\n", Pass),
            ("\x1b[31mno\x1b[0m\n", "\x1b[32mno\x1b[0m\n", Wrong),
            ("\x1b[31mno\x1b[0m\n", "no\n", Wrong),
        ],
    );
}

#[test]
fn the_closest_seed_is_the_one_with_the_students_draws() {
    let actual = typed(&["dice\n", "3 then 4\n", "5\n"]);
    let closeness = |turns: &[&str]| agreement(&typed(turns), &actual, &case(""));
    let same_draws = closeness(&["Dice game\n", "3 then 4\n", "5\n"]);
    assert!(same_draws > closeness(&["Dice game\n", "4 then 3\n", "5\n"]));
    assert!(same_draws > closeness(&["Dice game\n", "3 then 4\n", "6\n"]));
}

#[test]
fn letter_case_is_folded_where_a_letter_has_several_forms() {
    assert_verdicts("case", &[("STRASSE ΟΔΟΣ", "straße οδοσ", Pass), ("straße", "strase", Wrong)]);
    assert_verdicts("", &[("STRASSE", "straße", Presentation)]);
}

#[test]
fn a_sign_or_a_negation_is_not_punctuation() {
    let changed = [("-$5.00", "$5.00"), ("x = -inf", "x = inf"), ("y = -x", "y = x"), ("a != b", "a = b")];
    for rules in ["", "punctuation", "punctuation spacing"] {
        assert_verdicts(rules, &changed.map(|(expected, actual)| (expected, actual, Wrong)));
    }
    assert_verdicts(
        "punctuation",
        &[("-info: plan-b! = ok", "info plan b = ok", Pass), ("Tea - $5", "Tea $5", Pass)],
    );
    assert!(sentence(&judge_turns("punctuation", &["Due: -$5"], &["Due $5"])).contains("\"-\""));
}

#[test]
fn spacing_and_punctuation_together_forgive_what_either_does() {
    assert_verdicts(
        "spacing punctuation",
        &[
            ("Sum: 10 - 3 = 7.", "Sum 10-3=7", Pass),
            ("Value: - 5", "Value: -5", Pass),
            ("Value: - 5", "Value 5", Pass),
            ("Value: -5", "Value 5", Wrong),
        ],
    );
}

#[test]
fn rules_that_leave_nothing_of_the_expected_output_are_found_out() {
    let emptied = |rules, turns: &[&str]| passes_silence(&typed(turns), &case(rules), &Common::default());
    assert!(emptied(r"only=sum:\s(\d+)", &["Sum: 3\n"]));
    assert!(emptied("replace=.+/", &["Sum: 3\n"]));
    assert!(emptied("prompts", &["n? ", "3 n? ", ""]));
    assert!(emptied("contains punctuation", &["!!!"]));
    assert!(!emptied(r"only=Sum:\s(\d+)", &["Sum: 3\n"]));
    assert!(!emptied("only=x", &["\n"]));
}

#[test]
fn composed_and_decomposed_accents_differ_only_under_exact() {
    let (composed, decomposed) = ("Caf\u{e9} 5\n", "Cafe\u{301} 5\n");
    for rules in ["", "contains", "regex", "any-order", "only=\u{e9}.(.)", "only=e\u{301}.(.)"] {
        assert_verdicts(
            rules,
            &[(composed, decomposed, Pass), (decomposed, composed, Pass), (composed, "Cafe 5\n", Wrong)],
        );
    }
    assert_eq!(
        sentence(&judge(&whole(composed), &whole(decomposed), &case("exact"))),
        "\"Cafe\u{301}\" looks right, but an accent is encoded differently: U+0065 where U+00E9 is expected"
    );
}

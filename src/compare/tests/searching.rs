//! Output that may come in any order, or anywhere.

use super::*;
use crate::model::Verdict::{Pass, Presentation, Wrong};

#[test]
fn any_order_counts_repeats_and_pairs_lines_within_the_tolerance() {
    assert_verdicts(
        "any-order",
        &[
            ("a\nb\nb\n", "b\na\nb", Pass),
            ("a\nb\nb\n", "a\na\nb\n", Wrong),
            ("a\nb\n", "a\nb\nb\n", Wrong),
            ("a: 1\nb: 2\n", "B 2\nA 1\n", Presentation),
        ],
    );
    assert_verdicts(
        "any-order tolerance=0.01",
        &[
            ("1.000 5\n1.001 2\n", "1.000 2\n1.001 5\n", Pass),
            ("1.000 5\n1.001 2\n", "1.000 2\n1.001 2\n", Wrong),
        ],
    );
}

#[test]
fn contains_and_regex_search_the_output() {
    assert_verdicts(
        "contains",
        &[
            ("is 5\nbye\n", "it is 5 \r\nbye now", Pass),
            ("is 5", "it IS 5", Presentation),
            ("is 5", "it is 6", Wrong),
        ],
    );
    assert_verdicts(
        "contains tolerance=0.01",
        &[("pi 3.14 ok", "1 pi 3.141 ok 2", Pass), ("pi 3.14", "pi 3.3", Wrong)],
    );
    assert_verdicts("contains any-order", &[("b\na\n", "an\nob\n", Pass), ("a\na\n", "a\nb\n", Wrong)]);
    assert_verdicts(
        "regex",
        &[
            ("^\\d+ items?$\n", "12 items \r\n", Pass),
            ("done\\n", "all done", Pass),
            ("^done$", "DONE", Presentation),
            ("^done$", "not\ndone", Wrong),
            ("a+b", "a+b", Wrong),
            ("(", "(", Verdict::GraderError),
        ],
    );
}

#[test]
fn contained_lines_in_any_order_each_need_a_place_of_their_own() {
    for rules in ["contains any-order", "contains any-order tolerance=0.01"] {
        assert_verdicts(
            rules,
            &[
                ("a 1\na 10", "a 10", Wrong),
                ("a 1\na 10", "> a 10", Wrong),
                ("cat\ncats", "cats", Wrong),
                ("a 1\na 10", "> a 10, a 1", Pass),
            ],
        );
    }
    assert_verdicts(
        "contains any-order tolerance=0.01",
        &[
            ("a 1\na 10", "> a 9.999\n> a 1.001", Pass),
            ("1.000\n1.008\n1.016", "n? 1.0\n1.0080\n1.0160", Pass),
            ("a 1.5\na 1.5", "> a 1.499\n> a 1.501", Pass),
            ("a 1.5\na 1.5", "> a 1.499", Wrong),
        ],
    );
}

#[test]
fn thousands_of_lines_pair_up_when_one_column_is_all_noise() {
    let text = |line: fn(usize) -> String| (0..4000).map(line).collect::<String>();
    let expected = text(|n| format!("1.0 {}\n", n * 5));
    let noisy = text(|n| format!("1.000{:03} {}\n", n * 7919 % 1000, (3999 - n) * 5));
    for rules in ["any-order tolerance=0.01", "contains any-order tolerance=0.01"] {
        assert!(judge(&whole(&expected), &whole(&noisy), &case(rules)).passed());
        assert!(!judge(&whole(&expected), &whole(noisy.replace(" 5\n", " 7\n")), &case(rules)).passed());
    }
    let quoted = whole(noisy.replace('\n', " ok\n> "));
    assert!(judge(&whole(&expected), &quoted, &case("contains any-order tolerance=0.01")).passed());
}

#[test]
fn a_search_among_repeated_numbers_does_not_compare_them_again_and_again() {
    let ones = "1 ".repeat(500);
    let compared = std::cell::Cell::new(0);
    let alike = |e: &str, a: &str| {
        compared.set(compared.get() + 1);
        decide::numbers::within(e, a, 0.0)
    };
    let (wanted, printed) = (format!("{ones}2"), ones.repeat(2).replace('1', "1.0"));
    assert!(!decide::numbers::contains_around_numbers(&wanted, &printed, alike));
    assert!(decide::numbers::contains_around_numbers(&wanted, &(printed + "2"), alike));
    assert!(compared.get() < 10_000, "{compared:?}");
}

//! What holds for any output.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::compare::decide::numbers::within;

const PIECES: [&[u8]; 30] = [
    b"\n",
    b"\n",
    b"\n",
    b" ",
    b" ",
    b"\t",
    b"\r",
    b"a",
    b"A",
    b"word",
    b"Enter n: ",
    b"? ",
    b"0",
    b"1",
    b"12",
    b".",
    b"-",
    b"e",
    b",",
    b"(",
    b"~ o ~\n",
    b"~ ~ ~\n",
    b"#.#\n",
    b"\x1b[31m",
    b"\x1b[2;2H",
    b"\0",
    b"\xff",
    b"\xc3\xa9",
    b"\xc4\xb0",
    b"\xe2\x80\xae",
];
const RULES: [&str; 14] = [
    "exact",
    "case",
    "spacing",
    "blank-lines",
    "punctuation",
    "prompts",
    "tolerance=0.1",
    "any-order",
    "contains",
    "strict",
    "colour",
    "stderr",
    "replace=o/@",
    r"only=\w+",
];
const SUM: [&str; 10] = ["10", "3", "0.0", "-", "-", "!", "=", "$", "x", "Σ"];
const GAPS: [&str; 8] = ["", "", "", " ", " ", ".", ", ", "\n"];

fn output() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(select(&PIECES[..]), 0..14).prop_map(|pieces| pieces.concat())
}

fn turns() -> impl Strategy<Value = Vec<Vec<u8>>> {
    prop::collection::vec(output(), 1..4)
}

/// Two runs that differ by one edit, so that the explanations are reached.
fn near_runs() -> impl Strategy<Value = [Vec<Vec<u8>>; 2]> {
    (turns(), any::<usize>(), any::<usize>(), 0..3usize, select(&PIECES[..])).prop_map(
        |(turns, turn, at, cut, piece)| {
            let mut edited = turns.clone();
            let output = &mut edited[turn % turns.len()];
            let at = at % (output.len() + 1);
            output.splice(at..(at + cut).min(output.len()), piece.iter().copied());
            [turns, edited]
        },
    )
}

fn rules() -> impl Strategy<Value = String> {
    subsequence(&RULES[..], 0..4).prop_map(|rules| rules.join(" "))
}

type Recording = fn(&[Vec<u8>]) -> Transcript;

fn form() -> impl Strategy<Value = Recording> {
    let forms: [Recording; 3] =
        [typed, |turns| whole(turns.concat()), |turns| Transcript { form: Form::Keys, ..typed(turns) }];
    select(forms.to_vec())
}

fn strings(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::String(text) => text.clone(),
        serde_json::Value::Array(items) => items.iter().map(strings).collect(),
        serde_json::Value::Object(fields) => fields.values().map(strings).collect(),
        _ => String::new(),
    }
}

fn thousandths(value: i64) -> String {
    format!("{}{}.{:03}", if value < 0 { "-" } else { "" }, value.abs() / 1000, value.abs() % 1000)
}

fn config() -> Config {
    Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_run_passes_against_itself(turns in turns(), form in form(), rules in rules()) {
        prop_assert_eq!(judge(&form(&turns), &form(&turns), &case(&rules)), Judgement::pass());
    }

    #[test]
    fn exact_passes_equal_bytes_alone([expected, actual] in near_runs()) {
        let passed = judge(&typed(&expected), &typed(&actual), &case("exact")).passed();
        prop_assert_eq!(passed, expected.concat() == actual.concat());
    }

    #[test]
    fn line_endings_and_trailing_blanks_never_matter(output in output(), rules in rules()) {
        let padded = output.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b" \t\r\n"[..]);
        let rules = rules.replace("exact", "");
        prop_assert!(judge(&whole(&output), &whole([padded, b"\n\n".to_vec()].concat()), &case(&rules)).passed());
    }

    #[test]
    fn ignoring_more_never_fails_a_pass(
        [expected, actual] in near_runs(),
        rules in subsequence(&RULES[1..8], 0..4),
        more in select(&RULES[1..8]),
    ) {
        let passes = |rules: &str| judge(&typed(&expected), &typed(&actual), &case(rules)).passed();
        let rules = rules.join(" ");
        let looser = format!("{rules} {more}");
        prop_assert!(!passes(&rules) || passes(&looser));
    }

    #[test]
    fn ignoring_more_never_fails_a_sum_that_is_only_laid_out_differently(
        parts in prop::collection::vec((select(&SUM[..]), select(&GAPS[..]), select(&GAPS[..])), 1..5),
        others in subsequence(&RULES[6..9], 0..3),
    ) {
        let expected: String = parts.iter().flat_map(|&(part, gap, _)| [part, gap]).collect();
        let actual: String = parts.iter().flat_map(|&(part, _, gap)| [part, gap]).collect();
        let passes = |set: usize| {
            let ignored = (0..5).filter(|bit| set >> bit & 1 == 1).map(|bit| RULES[1 + bit]);
            let rules = ignored.chain(others.iter().copied()).collect::<Vec<_>>().join(" ");
            judge(&whole(&expected), &whole(&actual), &case(&rules)).passed()
        };
        let passed: Vec<bool> = (0..32).map(passes).collect();
        for (set, bit) in (0..32).flat_map(|set| (0..5).map(move |bit| (set, bit))) {
            prop_assert!(!passed[set] || passed[set | 1 << bit], "{set:05b} and {}", RULES[1 + bit]);
        }
    }

    #[test]
    fn no_ignore_forgives_a_wrong_number(
        before in output(),
        rules in subsequence(&RULES[..6], 0..6),
        (right, wrong) in (-99..99, -99..99),
    ) {
        let run = |number: i32| whole([before.clone(), format!("\nis {number}.5\n").into()].concat());
        let verdict = judge(&run(right), &run(wrong), &case(&rules.join(" "))).verdict;
        prop_assert_eq!(verdict, if right == wrong { Verdict::Pass } else { Verdict::Wrong });
    }

    #[test]
    fn a_failure_is_explained_in_safe_text(
        [expected, actual] in near_runs(),
        (one, other) in (form(), form()),
        rules in rules(),
    ) {
        let judgement = judge(&one(&expected), &other(&actual), &case(&rules));
        prop_assert_eq!(judgement.passed(), judgement.evidence.is_none());
        prop_assert_eq!(judgement.passed(), sentence(&judgement).is_empty());
        prop_assert!(!sentence(&judgement).contains('\n'));
        let text = strings(&serde_json::to_value(&judgement).unwrap());
        prop_assert_eq!(printable(text.as_bytes()), text);
        for difference in judgement.evidence.iter().flat_map(|evidence| &evidence.difference) {
            for excerpt in [&difference.expected, &difference.actual] {
                let inside = |(line, column): (usize, usize)| column <= excerpt.lines[line].chars().count();
                prop_assert!(excerpt.mark.is_none_or(inside));
            }
        }
    }

    #[test]
    fn tolerance_agrees_with_integer_arithmetic(expected in -30_000i64..30_000, gap in -400i64..400) {
        let close = gap.abs() <= 10 || gap.abs() * 100 <= expected.abs();
        prop_assert_eq!(within(&thousandths(expected), &thousandths(expected + gap), 0.01), close);
    }

    #[test]
    fn shuffled_lines_within_the_tolerance_pass(
        points in prop::collection::vec((-3i64..4, -3i64..4, -1i64..2), 1..12),
        shift in 0..12usize,
    ) {
        let line = |x, y| format!("{} {}\n", thousandths(x), thousandths(y));
        let expected: String = points.iter().map(|&(x, y, _)| line(x, y)).collect();
        let mut actual: Vec<_> = points.iter().map(|&(x, y, nudge)| line(x + nudge, y - nudge)).collect();
        actual.rotate_left(shift % points.len());
        let rules = case("any-order tolerance=0.001");
        prop_assert!(judge(&whole(expected), &whole(actual.concat()), &rules).passed());
    }
}

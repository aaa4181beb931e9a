//! What is a slip, what never is, and how many there are.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::compare::slips::{Learned, Run, Sources, learn};
use crate::model::{Input, Key};

/// Runs as `input => output`, where `|` in the output is a read of the next word of the input.
const SUMS: [&str; 4] = [
    "3 4 => Welcome to Adder!\nFirst: |Second: |Sum: 7\nThe sum is odd.\nGoodbye.\n",
    "5 5 => Welcome to Adder!\nFirst: |Second: |Sum: 10\nThe sum is even.\nGoodbye.\n",
    "-9 1 => Welcome to Adder!\nFirst: |Second: |Sum: -8\nThe sum is even.\nThat is below zero now!\nGoodbye.\n",
    "-2 -1 => Welcome to Adder!\nFirst: |Second: |Sum: -3\nThe sum is odd.\nThat is below zero now!\nGoodbye.\n",
];
const BOARDS: [&str; 3] = [
    "1 => Move: |x . .\n. . .\n. . o\n",
    "2 5 => Move: |. x .\n. . .\n. . o\nMove: |. x .\n. x .\n. . o\n",
    "4 => Move: |. . .\nx . .\n. . o\n",
];
const NAMES: [&str; 3] =
    ["Ana => Name? |Hello, Ana!\n", "Boris => Name? |Hello, Boris!\n", "Chen => Name? |Hello, Chen!\n"];

#[derive(Clone, Copy, Debug)]
enum Feed {
    Typed,
    Redirected,
}

struct Outcome {
    learned: Learned,
    /// For each case, whether it passes or is right but for slips.
    earned: Vec<bool>,
}

fn record(feed: Feed, input: &str, output: &str) -> Transcript {
    let Feed::Typed = feed else { return whole(output.replace('|', "")) };
    let mut run = typed(&output.split('|').collect::<Vec<_>>());
    for (turn, line) in run.turns.iter_mut().skip(1).zip(input.split(' ')) {
        turn.input = Some(Typed::Line(line.into()));
    }
    run
}

/// The program prints what `change` makes of each case's output. All of that stands in its source.
fn grade_with(feed: Feed, rules: &str, runs: &[&str], change: impl Fn(usize, &str) -> String) -> Outcome {
    let mut source = String::new();
    let mut played = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let (input, output) = run.split_once(" => ").unwrap();
        let printed = change(index, output);
        source += &printed;
        let given = match feed {
            Feed::Typed => Input::Lines(input.split(' ').map(String::from).collect()),
            Feed::Redirected => Input::Stdin(input.into()),
        };
        let case = Case { name: input.into(), input: given, ..case(rules) };
        played.push((case, record(feed, input, output), record(feed, input, &printed)));
    }
    grade_runs(&played, &Sources::new(&source, ""))
}

fn grade_runs(played: &[(Case, Transcript, Transcript)], sources: &Sources) -> Outcome {
    let runs: Vec<_> = (played.iter())
        .map(|(case, expected, actual)| Run {
            case,
            expected,
            actual: Some(actual),
            passed: judge(expected, actual, case).passed(),
        })
        .collect();
    let learned = learn(&runs, &Common::default(), sources);
    let earns =
        |(index, run): (usize, &Run)| run.passed || learned.apart.get(&index).is_some_and(Judgement::passed);
    Outcome { earned: runs.iter().enumerate().map(earns).collect(), learned }
}

fn grade(feed: Feed, runs: &[&str], edits: &[(&str, &str)]) -> Outcome {
    grade_with(feed, "", runs, |_, output| {
        edits.iter().fold(output.to_owned(), |text, (from, to)| text.replace(from, to))
    })
}

#[track_caller]
fn assert_one_slip_each(runs: &[&str], edits: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (feed, edit) in [Feed::Typed, Feed::Redirected]
        .into_iter()
        .flat_map(|feed| edits.iter().map(move |edit| (feed, edit)))
    {
        let Outcome { learned, earned } = grade(feed, runs, &[*edit]);
        if learned.slips.len() != 1 || earned.contains(&false) {
            wrong.push(format!("{feed:?} {edit:?}: {earned:?} {:?}", learned.slips));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// No case whose output the edit changes may earn its points.
#[track_caller]
fn assert_never_excused(runs: &[&str], edits: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (feed, edit) in [Feed::Typed, Feed::Redirected]
        .into_iter()
        .flat_map(|feed| edits.iter().map(move |edit| (feed, edit)))
    {
        let untouched: Vec<_> =
            runs.iter().map(|run| !run.split_once(" => ").unwrap().1.contains(edit.0)).collect();
        assert!(untouched.contains(&false), "{edit:?} changes nothing");
        let Outcome { learned, earned } = grade(feed, runs, &[*edit]);
        if earned != untouched {
            wrong.push(format!("{feed:?} {edit:?}: {earned:?} {:?}", learned.slips));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn fixed_text_may_be_misspelt_reworded_added_or_left_out() {
    assert_one_slip_each(
        &SUMS,
        &[
            ("Welcome", "Welcom"),
            ("Welcome to Adder!", "*** My adding program ***"),
            ("Welcome to Adder!\n", ""),
            ("Welcome", "Written for week two\nWelcome"),
            ("First: ", "Please type the first number > "),
            ("First: ", "Enter number 1: "),
            ("Second: ", ""),
            ("Second: ", "Enter the next > Enter it now > "),
            ("The sum", "So the sum"),
            ("Goodbye.", "Numbers added: 2\nGoodbye."),
            ("Sum: ", "The total comes to "),
            ("Sum: ", "sum = "),
            ("Sum: ", "Sum:"),
            ("Sum: ", "Sum:\n"),
            ("Goodbye.\n", ""),
            ("Goodbye.", "\nGoodbye."),
            ("Goodbye.\n", "Goodbye.\nCome again soon!\n"),
            ("Goodbye.\n", "==========\nGoodbye.\n"),
        ],
    );
    let middles = [
        "2 6 8 => Please enter 3 numbers > |||6 is the median\n",
        "1 0 3 => Please enter 3 numbers > |||1 is the median\n",
    ];
    assert_one_slip_each(
        &middles,
        &[("Please enter 3 numbers > |||", "Enter first > |Enter second > |Enter third > |")],
    );
    assert_one_slip_each(&NAMES, &[("Hello,", "Hi there,"), ("!", "."), ("Name? ", "Who are you?\n")]);
}

#[test]
fn fixed_text_may_share_no_word_with_the_reference() {
    let edits =
        [("Welcome to Adder!", "Hello"), ("First: ", "One? "), ("Second: ", "Two? "), ("Sum:", "Total =")];
    for feed in [Feed::Typed, Feed::Redirected] {
        let outcome = grade(feed, &SUMS, &edits);
        assert_eq!((outcome.learned.slips.len(), outcome.earned), (4, vec![true; 4]));
    }
}

#[test]
fn an_answer_may_differ_in_presentation_or_by_a_near_misspelling() {
    assert_one_slip_each(
        &SUMS,
        &[
            ("even", "EVEN"),
            ("even", "evne"),
            ("odd.", "odd"),
            (".\n", "!\n"),
            ("zero now!", "zero now."),
            ("below", "belov"),
            ("The sum is", "the sum is"),
        ],
    );
    assert_never_excused(&SUMS, &[("even", "divisible"), ("is even", "is quite even"), ("below", "above")]);
}

#[test]
fn values_and_other_answers_are_never_slips() {
    assert_never_excused(
        &SUMS,
        &[
            ("Sum: 7", "Sum: 8"),
            ("Sum: -", "Sum: "),
            ("Sum: ", "Sum: 0 "),
            ("Sum: ", "Sum: - "),
            ("Sum: ", "Not the sum: "),
            ("even", "odd"),
            ("is even", "is not even"),
            ("That is below", "That is not below"),
            ("That is below zero now!\n", ""),
            ("Goodbye.\n", "That is below zero now!\nGoodbye.\n"),
            ("Goodbye.\n", "Goodbye.\n0\n"),
            ("Sum: 7", "Sum: 7 or 8"),
            ("Sum: ", "The sum is minus "),
            ("now!\n", "now!\nAll is well.\n"),
            ("Goodbye.", "That is below nought now!"),
            ("is even", "is even or odd"),
            ("Goodbye.", "Goodbye.\0"),
        ],
    );
    assert_never_excused(&NAMES, &[("Boris", "boris"), ("Boris", "Borris"), ("Hello, Chen", "Hello")]);
    let primes = ["7 => n? |7 is prime\n", "11 => n? |11 is prime\n", "13 => n? |13 is prime\n"];
    assert_never_excused(&primes, &[("is", "is not"), ("prime", "composite")]);
}

#[test]
fn a_board_may_lose_its_spaces_but_no_cell_may_change() {
    assert_one_slip_each(&BOARDS, &[("Move: ", "Your move? ")]);
    assert_never_excused(
        &BOARDS,
        &[("o\n", "O\n"), (" .\n", " ,\n"), (". . o\n", ""), ("o\n", "o\n. . .\n"), ("x .", "x  .")],
    );
    let squeezed = grade_with(Feed::Typed, "", &BOARDS, |_, output| {
        output.replace(" .", ".").replace(" x", "x").replace(" o", "o")
    });
    assert_eq!((squeezed.learned.slips.len(), squeezed.earned), (1, vec![true; 3]));
    let triangles = ["2 => | *\n***\n", "3 => |  *\n ***\n*****\n", "4 => |   *\n  ***\n *****\n*******\n"];
    assert_never_excused(&triangles, &[(" ", ""), ("\n", " ")]);
}

#[test]
fn a_list_may_be_laid_out_differently_if_nothing_is_lost() {
    let lists = ["3 => |1 2 3\n", "4 => |1 2 3 4\n", "5 => |1 2 3 4 5\n"];
    assert_one_slip_each(&lists, &[(" ", ", "), (" ", "\n")]);
    assert_never_excused(&lists, &[(" ", "")]);
    assert_never_excused(
        &["2 => |1 2\n3 4\n", "3 => |1 2 3\n4 5 6\n", "4 => |1 2\n7 8\n"],
        &[("\n", " "), (" ", "\n")],
    );
    let dice = ["1 => |Dice: 4, 1, 6\n", "2 => |Dice: 2, 1, 3\n", "3 => |Dice: 5, 1, 5\n"];
    assert_one_slip_each(&dice, &[(" 1,", " 1")]);
    let pairs = ["a => Pairs:\n|Go 1\n", "a b => Pairs:\n||Go 2\n", "a b c => Pairs:\n|||Go 3\n"];
    assert_one_slip_each(&pairs, &[("Go", "\nGo")]);
    let prices = ["1 => |Cost 2.50\n", "2 => |Cost 5.00\n", "3 => |Cost 7.50\n"];
    assert_one_slip_each(&prices, &[("0\n", "\n")]);
    assert_never_excused(&prices, &[(".50", "")]);
}

#[test]
fn a_change_in_only_some_runs_is_no_slip() {
    for (from, to) in [
        ("Welcome", "Welcom"),
        ("Goodbye.\n", ""),
        ("Sum: ", "Sum:  "),
        ("Goodbye.\n", "Goodbye.\nReally.\n"),
    ] {
        let outcome = grade_with(Feed::Typed, "", &SUMS, |run, output| {
            if run > 0 { output.replace(from, to) } else { output.into() }
        });
        assert_eq!(
            (outcome.earned, outcome.learned.slips),
            (vec![true, false, false, false], Vec::new()),
            "{to}"
        );
    }
}

#[test]
fn a_prompt_may_slip_under_one_menu_and_not_under_another() {
    let runs =
        [1, 2, 3].map(|n| format!("{n} q => Pick a level\nChoice: |{n}0\nPlay or quit\nChoice: |Bye\n"));
    assert_one_slip_each(
        &runs.each_ref().map(String::as_str),
        &[("quit\n", "quit\n\t"), ("quit\nChoice", "quit\nChoise")],
    );
}

#[test]
fn menus_rulers_and_numbered_prompts_are_fixed_text() {
    const MENU: &str = "1. Deposit\n2. Balance\n3. Quit\nChoice: |";
    let runs = [
        format!("2 3 => ======\n{MENU}Your balance is $10.\n{MENU}------\n"),
        format!("1 5 2 3 => ======\n{MENU}Amount: |{MENU}Your balance is $15.\n{MENU}------\n"),
        format!("1 7 2 3 => ======\n{MENU}Amount: |{MENU}Your balance is $17.\n{MENU}------\n"),
    ];
    let runs = runs.each_ref().map(String::as_str);
    assert_one_slip_each(
        &runs,
        &[("======", "========"), ("------", "=========="), ("Quit", "Exit"), ("1. Dep", "MENU\n1. Dep")],
    );
    let scores =
        ["5 => Score 1: |50\n", "x 6 => Score 1: |Score 1: |60\n", "1 2 => Score 1: |Score 2: |30\n"];
    for (runs, edits) in [
        (&runs, &[("Choice: ", "Choose (1-3): "), ("Your balance is", "Balance:")]),
        (&scores, &[("Score 1: ", "Enter a score: "), ("Score 2: ", "Enter a score: ")]),
    ] {
        assert_eq!(grade(Feed::Typed, runs, edits).earned, [true; 3], "{edits:?}");
    }
}

#[test]
fn text_that_every_case_has_may_still_carry_meaning() {
    let runs = ["a => |14\nFizzBuzz\n", "b => |14\nFizzBuzz\n16\n", "c => |14\nFizzBuzz\n16\n17\n"];
    assert_never_excused(&runs, &[("FizzBuzz\n", ""), ("FizzBuzz", "None")]);
    let runs = [1, 2, 3].map(|n| format!("{n} => |size area\nIt is {n}0 F\nCorrect!\n"));
    assert_never_excused(
        &runs.each_ref().map(String::as_str),
        &[("Correct", "Incorrect"), (" F", " K"), ("size area", "area size")],
    );
}

#[test]
fn with_too_few_cases_text_after_the_input_is_an_answer() {
    let earns = |edit| grade(Feed::Typed, &SUMS[..1], &[edit]).earned == [true];
    assert!(
        earns(("Welcome to Adder!", "Hello"))
            && earns(("Second: ", "Next? "))
            && earns(("Goodbye", "Goodby"))
    );
    assert!(!earns(("Goodbye", "See you")) && !earns(("odd", "big")) && !earns(("Goodbye.\n", "")));
}

#[test]
fn a_computed_word_is_not_misspelt_but_wrong() {
    let cipher = |input: &str, right: &str, printed: &str| {
        (
            Case { input: Input::Stdin(input.into()), ..case("") },
            whole(format!("{right}\n")),
            whole(format!("{printed}\n")),
        )
    };
    for printed in ["khoos", "Khoor", "khoor!"] {
        let played = [
            cipher("hello", "khoor", printed),
            cipher("world", "zruog", "zruog"),
            cipher("lamp", "odps", "odps"),
        ];
        assert_eq!(
            grade_runs(&played, &Sources::new("print(shift(input()))", "")).earned,
            [false, true, true]
        );
    }
}

#[test]
fn an_answer_of_the_reference_that_no_case_reaches_is_still_its_answer() {
    let runs = ["2 => |4\nIt is even\n", "4 => |16\nIt is even\n", "6 => |36\nIt is even\n"];
    let played: Vec<_> = (runs.iter().map(|run| run.split_once(" => ").unwrap()))
        .map(|(input, output)| {
            (
                case(""),
                record(Feed::Typed, input, output),
                record(Feed::Typed, input, &output.replace("even", "odd")),
            )
        })
        .collect();
    let reference = r#"print("It is " + ("odd" if n % 2 else "even"))"#;
    assert_eq!(grade_runs(&played, &Sources::new("It is odd", reference)).earned, [false; 3]);
}

#[test]
fn a_program_that_answers_nothing_earns_nothing() {
    let runs = ["q => Menu\n> |Bye\n", "1 q => Menu\n> |17\n> |Bye\n", "2 q => Menu\n> |34\n> |Bye\n"];
    let outcome = grade_with(Feed::Typed, "", &runs, |_, output| {
        format!("TODO\n{}", "|".repeat(output.matches('|').count()))
    });
    assert_eq!(outcome.earned, [false; 3]);
}

#[test]
fn the_first_difference_past_the_slips_is_told() {
    let outcome =
        grade(Feed::Typed, &SUMS, &[("Welcome", "Welcom"), ("Sum: ", "Total = "), ("= 10", "= 11")]);
    assert_eq!(outcome.earned, [true, false, true, true]);
    let slips: Vec<_> =
        outcome.learned.slips.iter().map(|slip| (&*slip.expected, &*slip.actual, slip.cases.len())).collect();
    assert_eq!(slips, [("Welcome to Adder!", "Welcom to Adder!", 4), ("Sum: 7", "Total = 7", 4)]);
    let real = &outcome.learned.apart[&1];
    assert_eq!((real.turn, real.cause), (Some(2), Some(Cause::WrongNumber)));
    assert_eq!(outcome.learned.corrections().apply("Total = -12\nGoodbye.\n"), "Sum: -12\nGoodbye.\n");
}

#[test]
fn text_that_comes_only_with_a_crash_is_no_slip() {
    let crashed = ended(Ending::Signalled(11), whole("Enter your solution: "));
    let played = [1, 2, 3].map(|n| (case(""), whole(format!("Enter your choice: {n}\n")), crashed.clone()));
    assert_eq!(grade_runs(&played, &Sources::default()).learned.slips, []);
}

#[test]
fn what_the_rules_ignore_is_no_slip() {
    let change = |_, output: &str| {
        output.replace("Goodbye", "GOODBYE").replace("Welcome", "Welcom").replace("First", "One")
    };
    let outcome = grade_with(Feed::Typed, "case prompts", &SUMS, change);
    assert_eq!((outcome.learned.slips.len(), outcome.earned), (1, vec![true; 4]));
    let exact = grade_with(Feed::Redirected, "exact", &SUMS, |_, output| output.trim_end().into());
    assert_eq!((exact.learned.slips.len(), exact.earned), (1, vec![true; 4]));
}

#[test]
fn a_row_of_words_on_a_screen_can_slip_and_a_cell_cannot() {
    let game = |length: usize, from: &str, to: &str| {
        let frame = |step: usize| {
            format!("\x1b[H\x1b[2J{}@\r\nLength: {}.", " ".repeat(step), length + step).replace(from, to)
        };
        Transcript { form: Form::Keys, ..typed(&[frame(0), frame(1), frame(2)]) }
    };
    let earned = |from, to| {
        let keys = Case { input: Input::Keys(vec![Key::Up]), ..case("") };
        let played = [3, 5, 8].map(|length| (keys.clone(), game(length, "@", "@"), game(length, from, to)));
        grade_runs(&played, &Sources::default()).earned
    };
    assert_eq!([earned("Length:", "Size ="), earned(".", "")], [[true; 3]; 2]);
    assert_eq!([earned("@", "O"), earned("@", " @"), earned(": ", ": 1")], [[false; 3]; 3]);
}

const COSMETIC: [(&str, &str); 8] = [
    ("Welcome", "welcome"),
    ("Adder!", "the adder"),
    ("First: ", "A? "),
    ("Second: ", "Second = "),
    ("Sum: ", "Total "),
    ("The sum", "\nThe sum"),
    ("Goodbye.\n", ""),
    ("zero now", "zero, now"),
];

fn slips() -> impl Strategy<Value = Vec<(&'static str, &'static str)>> {
    proptest::sample::subsequence(&COSMETIC[..], 0..=8)
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_mix_of_slips_earns_every_case_and_none_is_charged_twice(
        edits in slips(),
        feed in select(&[Feed::Typed, Feed::Redirected][..]),
    ) {
        let outcome = grade(feed, &SUMS, &edits);
        prop_assert_eq!(outcome.earned, [true; 4]);
        prop_assert!(outcome.learned.slips.len() <= edits.len());
        prop_assert_eq!(outcome.learned.slips.is_empty(), edits.is_empty());
    }

    #[test]
    fn no_slip_hides_a_wrong_value_or_answer(
        mut edits in slips(),
        feed in select(&[Feed::Typed, Feed::Redirected][..]),
        (run, fault) in select(&[(0, (" 7", " 6")), (1, (" 10", " 1")), (2, ("-8", "8")), (3, ("-3\n", "\n")), (1, ("10\nThe sum is even", "10\nThe sum is odd"))][..]),
    ) {
        edits.insert(0, fault);
        prop_assert!(!grade(feed, &SUMS, &edits).earned[run]);
    }

    #[test]
    fn a_run_that_earns_has_every_expected_number_in_order(
        outputs in prop::collection::vec(prop::collection::vec(select(&["Total", "odd", ": ", " ", "\n", "|", "4", "-2", ".", "é", "# o #", "\x1b[31m", "!"][..]), 0..10), 1..5),
        from in select(&["Total", "odd", ": ", " ", "\n", "4", "-", "."][..]),
        to in select(&["", "Sum", " ", "\n", "5", "-", "4 4", "\u{10FE00}"][..]),
        feed in select(&[Feed::Typed, Feed::Redirected][..]),
    ) {
        // A prompt may drop a fixed number, so these come after the last read.
        let runs: Vec<_> = (outputs.iter().enumerate()).map(|(run, pieces)| format!("{run} => {}\n{run}4 -{run}\n", pieces.concat())).collect();
        let outcome = grade(feed, &runs.iter().map(String::as_str).collect::<Vec<_>>(), &[(from, to)]);
        for (run, _) in outcome.earned.iter().enumerate().filter(|(_, earned)| **earned) {
            let printed = runs[run].split_once(" => ").unwrap().1.replace(from, to);
            let (first, second) = (format!("{run}4"), format!("-{run}"));
            prop_assert!(printed.split_once(&first).is_some_and(|(_, rest)| rest.contains(&second)), "{printed:?}");
        }
    }
}

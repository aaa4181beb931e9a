//! Prompts, and the turns in which output comes.

use super::*;
use crate::model::Verdict::{Pass, Wrong};

#[test]
fn ignoring_prompts_keeps_the_answers() {
    let passes = |actual: &[&str]| judge_turns("prompts", &["n? ", "Sum: 5\nn? ", "Bye\n"], actual).passed();
    assert!(passes(&["Number 1: ", "Sum: 5\n\nNumber 2: ", "Bye\n"]));
    assert!(passes(&["Enter n:\n", "Sum: 5\nEnter n:\n", "Bye\n"]));
    assert!(passes(&["Give me a number\n", "Sum: 5\n", "Bye\n"]));
    assert!(passes(&["", "Number: Sum: 5\n", "Number: Bye\n"]), "prompts that were not flushed");
    assert!(!passes(&["n? ", "Sum: 6\nn? ", "Bye\n"]));
    assert!(!passes(&["", "Total: 5\n", "Bye\n"]));
    assert!(!passes(&["n? ", "Sum: 5\nOops\n", "Bye\n"]));
    assert!(!judge_turns("prompts", &["", "5", ""], &["", "6", ""]).passed());
    assert!(judge(&whole("Sum: 5\n"), &typed(&["a: ", "b: ", "Sum: 5\n"]), &case("prompts")).passed());
    assert_verdicts(
        "prompts",
        &[
            ("Sum: 5\n", "First number: Second number: Sum: 5\n", Pass),
            ("Enter a: Sum: 5\n", "a?\nSum: 5\n", Pass),
            ("Enter a: Max: 5\n", "Enter a: Min: 5\n", Wrong),
            ("a > b\n", "c > b\n", Wrong),
        ],
    );
}

#[test]
fn timing_alone_passes_with_a_note_unless_turns_are_strict() {
    let expected = ["n? ", "2\nn? ", "4\n"];
    for (actual, cause) in
        [(["", "n? 2\n", "n? 4\n"], Cause::UnflushedPrompt), (["n? ", "", "2\nn? 4\n"], Cause::ReadingAhead)]
    {
        let lenient = judge_turns("", &expected, &actual);
        assert!(lenient.passed() && lenient.evidence.is_none() && lenient.notes[0].contains("timing"));
        let strict = judge_turns("strict", &expected, &actual);
        assert_eq!((strict.verdict, strict.cause), (Wrong, Some(cause)));
    }
}

#[test]
fn a_program_need_not_read_the_end_of_input_or_keep_a_prompts_last_blank() {
    assert_eq!(judge_turns("strict", &["n: ", "2\n", ""], &["n:", "2"]), Judgement::pass());
}

#[test]
fn a_mistake_is_placed_at_its_turn_whatever_the_timing() {
    let expected = ["n? ", "2\nn? ", "4\nn? ", "6\n"];
    let place = |judgement: Judgement| (judgement.turn, judgement.cause);
    assert_eq!(
        place(judge_turns("", &expected, &["", "n? 2\n", "n? 5\n", "n? 6\n"])),
        (Some(2), Some(Cause::WrongNumber))
    );
    assert_eq!(
        place(judge_turns("", &["", "2\n", "4\n", ""], &["", "", "", "2\n5\n"])),
        (Some(3), Some(Cause::WrongNumber))
    );
    assert_eq!(
        place(judge_turns("", &["", "5\n", "5\n", "7\n"], &["", "", "5\n", "7\n"])),
        (Some(1), Some(Cause::MissingLine))
    );
    let against_text =
        judge(&whole(expected.concat()), &typed(&["n? ", "2\nn? ", "5\nn? ", "6\n"]), &case(""));
    assert_eq!(place(against_text), (Some(2), Some(Cause::WrongNumber)));
}

#[test]
fn an_answer_that_is_only_shaped_like_a_prompt_is_compared() {
    let passes = |expected: &[&str], actual: &[&str]| judge_turns("prompts", expected, actual).passed();
    let items = ["<ul>\n", "<li>7</li>\n", "<li>8</li>\n", ""];
    assert!(!passes(&items, &[""]));
    assert!(passes(&items, &["<ul>\nn? ", "<li>7</li>\n", "<li>8</li>\nn? ", ""]));
    for opening in ["", "Numbers: "] {
        let words = [opening, "odd", "even", ""];
        assert!(!passes(&words, &[opening, "banana", "banana", ""]));
        assert!(passes(&words, &["n? ", "odd\nn? ", "even\nn? ", ""]));
        assert!(passes(&words, &["n? ", "oddn? ", "evenn? ", ""]));
    }
    assert!(!passes(&["", "7 ->\n", ""], &["", "1 -> 2 ->\n", ""]));
    assert!(passes(&["Name: ", "Age (years) ", "ok\n"], &["", "and your age", "ok\n"]));
    assert!(passes(&["Width", "Height", "6\n"], &["w: ", "h: ", "6\n"]));
    assert_verdicts(
        "prompts",
        &[
            ("Is 7 prime? yes\n", "Is 9 prime? yes\n", Wrong),
            ("Is 7 prime? yes\n", "Which number? Is 7 prime? yes\n", Pass),
            ("Guess (1-100)? low\n", "Your guess? low\n", Pass),
            ("Enter number 1: 5\n", "Enter number 0: 5\n", Pass),
        ],
    );
}

#[test]
fn a_line_break_after_the_last_prompt_is_not_called_a_blank_line() {
    let ending = |last| {
        let mut run = typed(&["n? ", last]);
        run.turns[1].input = Some(Typed::EndOfInput);
        run
    };
    let told = |expected, actual| sentence(&judge(&ending(expected), &ending(actual), &case(""))).to_owned();
    assert_eq!(told("Bye\n", "\nBye\n"), "there should be no line break after the last prompt");
    assert_eq!(told("\nBye\n", "Bye\n"), "a line break (\\n) is missing after the last prompt");
}

#[test]
fn a_prompt_may_be_a_sentence_on_a_line_of_its_own() {
    let marked = ["n? ", "Sum: 5\nn? ", "Sum: 7\nn? ", "Bye\n"];
    let sentences =
        ["Enter a number.\n", "Sum: 5\nEnter a number.\n", "Sum: 7\nNow enter another.\n", "Bye\n"];
    let repeated = ["Your number\n", "Sum: 5\nYour number\n", "Sum: 7\nYour number\n", "Bye\n"];
    for expected in [marked, sentences] {
        for mut actual in [marked, sentences, repeated] {
            assert!(judge_turns("prompts", &expected, &actual).passed(), "{expected:?} {actual:?}");
            let slip = actual[2].replace('7', "8");
            actual[2] = &slip;
            let judgement = judge_turns("prompts", &expected, &actual);
            assert_eq!((judgement.turn, judgement.cause), (Some(2), Some(Cause::WrongNumber)), "{actual:?}");
        }
    }
    assert!(
        !judge_turns(
            "prompts",
            &["Input n.\n", "Input is odd\n", ""],
            &["Input n.\n", "Input is even\n", ""]
        )
        .passed()
    );
    assert!(!judge_turns("prompts", &["n? ", "Please try again.\n", ""], &["n? ", "", ""]).passed());
    assert_verdicts(
        "prompts",
        &[("n? Sum: 5\n", "Enter a number.\nSum: 5\n", Pass), ("Enter n 25\n", "Enter n 26\n", Wrong)],
    );
}

fn judge_first_among(rules: &str, expected: &[Transcript], actual: &Transcript) -> Judgement {
    judge_among(&expected[0], actual, &case(rules), &Common::of(&expected.iter().collect::<Vec<_>>()))
}

#[test]
fn an_answer_with_a_word_of_a_prompt_in_it_is_compared() {
    let ages = |one, other| ["Enter ages, 0 to stop.\n", one, other, "Done\n"];
    let (may, cannot) = ("May enter\n", "Cannot enter\n");
    assert_eq!(judge_turns("prompts", &ages(may, cannot), &ages(cannot, may)).verdict, Wrong);
    assert!(
        !judge(&whole("Input is valid: 5"), &typed(&["", "Input is invalid: 5\n"]), &case("prompts"))
            .passed()
    );
    assert_verdicts(
        "prompts",
        &[
            ("3>2>1", "9>8>1", Wrong),
            ("Pick 3 from pile 1: done", "Pick 9 from pile 2: done", Wrong),
            ("Insert 5: ok", "Insert 7: ok", Wrong),
            ("Input is valid: 5", "Input is invalid: 5", Wrong),
            ("7\n", "Not prime: 7\n", Wrong),
        ],
    );
}

#[test]
fn text_on_which_the_cases_disagree_is_no_prompt() {
    let game = |hints: &[&str]| typed(&[&["Guess: "], hints, &["Right\n"]].concat());
    let (high, low) = ("Too high: ", "Too low: ");
    for other in [game(&[low, high]), game(&[]), game(&[low])] {
        let expected = [game(&[high, low]), other];
        assert!(!judge_first_among("prompts", &expected, &game(&[low, high])).passed());
        assert!(!judge_first_among("prompts", &expected, &game(&["? ", "? "])).passed());
        assert!(
            judge_first_among("prompts", &expected, &typed(&["Number? ", high, low, "Right\n"])).passed()
        );
    }
    let coins = |left| typed(&["Name: ".to_owned(), format!("You have {left} coins. Bet? "), "Bye\n".into()]);
    assert!(!judge_first_among("prompts", &[coins(17), coins(9)], &coins(18)).passed());

    let counted = |n| {
        typed(
            &(0..=n)
                .map(|at| if at < n { format!("Number {at}: ") } else { "ok\n".into() })
                .collect::<Vec<_>>(),
        )
    };
    assert!(judge_first_among("prompts", &[counted(2), counted(3)], &typed(&["> ", "> ", "ok\n"])).passed());
}

#[test]
fn a_prompt_pattern_drops_its_matches_and_nothing_else() {
    assert_verdicts(
        r"prompt=Zahl\w*\.",
        &[
            ("Zahl.\n5\n", "5\n", Pass),
            ("5\n", "Zahlen.5\n", Pass),
            ("Zahl.5\n", "Zahl.6\n", Wrong),
            ("n? 5", "5", Wrong),
        ],
    );
}

#[test]
fn an_answer_may_come_late_but_not_before_its_input() {
    let expected = ["", "", "even\n", "", "even\n", ""];
    let early = judge_turns("", &expected, &["", "even\n", "", "even\n", "", ""]);
    assert_eq!((early.verdict, early.cause, early.turn), (Wrong, Some(Cause::AnsweredEarly), Some(1)));
    assert!(judge_turns("", &expected, &["", "", "", "", "", "even\neven\n"]).passed());
    assert!(!judge_turns("", &["", "42\n"], &["42\n"]).passed(), "it read nothing");
    assert!(
        !judge_turns("prompts", &["n? ", "n? ", "even\nn? ", ""], &["> ", "even\n> ", "> ", ""]).passed()
    );
}

#[test]
fn a_program_may_answer_sooner_than_a_reference_that_saves_up() {
    assert!(judge_turns("", &["", "", "", "2\n4\n"], &["", "2\n", "4\n", ""]).passed());
    let mut reads_ahead = typed(&["", "", "2\n", "4\n"]);
    reads_ahead.turns[3].input = Some(Typed::EndOfInput);
    assert!(judge(&reads_ahead, &typed(&["", "2\n", "4\n"]), &case("")).passed());

    let until_the_last_line = [typed(&["", "", "2\n"]), typed(&["", "", "6\n"])];
    assert!(judge_first_among("", &until_the_last_line, &typed(&["", "2\n", ""])).passed());
    let heading = [typed(&["", "Squares\n", "4\n"]), typed(&["", "Squares\n", "9\n"])];
    assert!(judge_first_among("", &heading, &typed(&["Squares\n", "", "4\n"])).passed());
}

#[test]
fn a_prompt_may_count_or_come_in_only_one_branch() {
    let retried = [typed(&["Score 1: ", "Score 2: ", "7\n"]), typed(&["Score 1: ", "Score 1: ", "9\n"])];
    assert!(judge_first_among("prompts", &retried, &typed(&["Next? ", "Next? ", "7\n"])).passed());
    let shapes =
        [typed(&["Shape? ", "Enter the side: ", "4\n"]), typed(&["Shape? ", "Enter the radius: ", "3\n"])];
    assert!(judge_first_among("prompts", &shapes, &typed(&["> ", "> ", "4\n"])).passed());
}

#[test]
fn an_answer_that_every_case_starts_with_may_not_come_early() {
    let expected = [typed(&["", "odd\n", "even\n"]), typed(&["", "odd\n", "odd\n"])];
    assert!(!judge_first_among("", &expected, &typed(&["odd\n", "", "even\n"])).passed());
}

//! Weighs the output, the files, the remarks and the ending into one verdict.

use std::collections::HashSet;

use super::display::{clip, quote};
use super::mismatch::Mismatch;
use super::remarks::{first_illegal, without_remarks};
use super::text::{self, decode};
use super::{ending, evidence, explain, matching, screens, turns};
use crate::model::{
    Case, Cause, Compare, Ending, ExitRule, Form, Input, Judgement, Matching, OutputFile, Transcript, Turn,
    Verdict,
};

/// `expected` is the reference's run, or the case's `expect` text.
pub fn judge(expected: &Transcript, actual: &Transcript, case: &Case) -> Judgement {
    let mut notes = Vec::new();
    let output = if on_screen(actual, case) {
        screens::compare(expected, actual, case)
    } else {
        turns::compare(expected, actual, &case.compare).map(|note| notes.extend(note)).err()
    };
    if output.is_some() {
        notes.extend(misdirected_line(expected, actual));
    }
    if output.is_some()
        && case.compare.matching == Matching::Regex
        && let Err(error) = matching::pattern(&decode(&expected.output()), &case.compare)
    {
        let sentence = format!("the case's pattern is not a valid regex: {}", clip(&error.to_string(), 200));
        return Judgement::failure(Verdict::GraderError, Cause::GraderError, sentence);
    }
    let files = case.outputs.iter().filter_map(|file| compare_file(file, expected, actual, case));
    let found = with_illegal_choice(output, expected, actual).into_iter();
    let found = found.chain(files).chain(compare_errors(expected, actual, &case.compare));
    let status = match (case.compare.exit, expected.ending) {
        (ExitRule::Is(status), _) | (_, Ending::Exited(status)) => status,
        _ => 0,
    };
    let mut judgement = conclude(worst(found), actual, case, status);
    judgement.notes.append(&mut notes);
    judgement
}

/// A checker program has accepted the output (`None`) or rejected it. Crashes and limits still count.
pub fn judge_with_checker(actual: &Transcript, case: &Case, rejection: Option<String>) -> Judgement {
    let rejected = rejection.map(|message| {
        let mut mismatch = match message.trim() {
            "" => Mismatch::new(Cause::Rejected, "the checker rejected the output"),
            message => {
                Mismatch::new(Cause::Rejected, clip(&message.lines().collect::<Vec<_>>().join(" "), 400))
            }
        };
        mismatch.difference = Some(Box::new(evidence::output_alone(actual, None)));
        mismatch
    });
    let files = case.outputs.iter().filter(|file| !actual.files.contains_key(&file.name)).map(missing_file);
    let status = if let ExitRule::Is(status) = case.compare.exit { status } else { 0 };
    conclude(worst(files.chain(rejected)), actual, case, status)
}

/// Whether the rules leave so little of the expected output that a program which does nothing passes.
pub fn passes_silence(expected: &Transcript, case: &Case) -> bool {
    let rules = &case.compare;
    let drops_text =
        rules.only.is_some() || !rules.replace.is_empty() || rules.ignore.prompts || rules.ignore.punctuation;
    if !drops_text || rules.checker.is_some() || expected.output().trim_ascii().is_empty() {
        return false;
    }
    let turns = expected.turns.iter().map(|turn| Turn { input: turn.input.clone(), ..Turn::default() });
    let silent =
        Transcript { form: expected.form, turns: turns.collect(), ..Transcript::of_text(Vec::new()) };
    judge(expected, &silent, case).passed()
}

pub fn on_screen(actual: &Transcript, case: &Case) -> bool {
    actual.form == Form::Keys || matches!(case.input, Input::Keys(_) | Input::Player { keys: true, .. })
}

/// The first mismatch, unless that is only presentation and another is more.
fn worst(mut found: impl Iterator<Item = Mismatch>) -> Option<Mismatch> {
    let first = found.next()?;
    if !first.presentation {
        return Some(first);
    }
    let Some(mut worse) = found.find(|other| !other.presentation) else { return Some(first) };
    worse.notes.push(format!("also: {}", first.explanation));
    Some(worse)
}

fn with_illegal_choice(
    output: Option<Mismatch>,
    expected: &Transcript,
    actual: &Transcript,
) -> Option<Mismatch> {
    let Some((turn, rule)) = first_illegal(expected) else { return output };
    let turn = (expected.form != Form::Whole && actual.form != Form::Whole).then_some(turn);
    let mut illegal = Mismatch::new(Cause::IllegalChoice, rule).at(turn);
    // What the reference chose instead is only one of the legal choices, so it is not shown as expected.
    illegal.difference = Some(Box::new(evidence::output_alone(actual, turn)));
    Some(match output {
        Some(mut earlier) if earlier.turn.is_some() && earlier.turn < turn => {
            if std::mem::take(&mut earlier.presentation) {
                earlier.add_later(illegal);
            }
            earlier
        }
        Some(same) if same.turn == turn => Mismatch { cut_short: same.cut_short, ..illegal },
        _ => illegal,
    })
}

/// A terminal shows both streams alike, so the student sees nothing wrong with such a line.
fn misdirected_line(expected: &Transcript, actual: &Transcript) -> Option<String> {
    if expected.turns.iter().chain(&actual.turns).all(|turn| turn.errors.is_empty()) {
        return None;
    }
    let [[wanted, wanted_errors], [printed, errors]] =
        [expected, actual].map(|run| [run.output(), run.errors()].map(|bytes| decode(&bytes).into_owned()));
    let crossed = |one_errors: &str, one_output: &str, other_output: &str| {
        let in_place: HashSet<_> = one_output.lines().map(str::trim).chain([""]).collect();
        let errors: HashSet<_> = one_errors.lines().map(str::trim).collect();
        other_output
            .lines()
            .map(str::trim)
            .find(|line| errors.contains(line) && !in_place.contains(line))
            .map(quote)
    };
    let to_errors = crossed(&wanted_errors, &wanted, &printed)
        .map(|line| format!("{line} belongs on standard error (stderr), not in the output"));
    // A program with no output at all is told so already.
    let to_output = || crossed(&errors, &printed, &wanted).filter(|_| !printed.is_empty());
    to_errors
        .or_else(|| Some(format!("{} belongs in the output, not on standard error (stderr)", to_output()?)))
}

fn missing_file(file: &OutputFile) -> Mismatch {
    let sentence = format!("the program did not write the file {}", quote(&file.name));
    Mismatch { cut_short: true, ..Mismatch::new(Cause::MissingFile, sentence) }
}

fn compare_file(
    file: &OutputFile,
    expected: &Transcript,
    actual: &Transcript,
    case: &Case,
) -> Option<Mismatch> {
    let wanted = file.expect.as_ref().or(expected.files.get(&file.name));
    let Some(written) = actual.files.get(&file.name) else {
        // A file that the reference did not write either is not asked for.
        return (wanted.is_some() || case.expect.is_some()).then(|| missing_file(file));
    };
    let wanted = decode(wanted?);
    let rules = match wanted.contains('\0') {
        true => Compare { exact: true, ..Compare::default() },
        false => rules_for_part(&wanted, &case.compare, file.expect.is_some()),
    };
    Some(about(explain::part(&wanted, &decode(written), &rules)?, &clip(&file.name, 80)))
}

fn compare_errors(expected: &Transcript, actual: &Transcript, rules: &Compare) -> Option<Mismatch> {
    if !rules.stderr {
        return None;
    }
    let [wanted, printed] = [expected, actual].map(|run| without_remarks(&decode(&run.errors())));
    let rules = rules_for_part(&wanted, rules, false);
    let mismatch = about(explain::part(&wanted, &printed, &rules)?, "stderr");
    let errors = |run: &Transcript, turn: usize| {
        run.turns.get(turn).map(|turn| without_remarks(&decode(&turn.errors))).unwrap_or_default()
    };
    let differs = |&turn: &usize| !matching::matches(&errors(expected, turn), &errors(actual, turn), &rules);
    let turn = (0..actual.turns.len()).find(differs).unwrap_or(actual.turns.len() - 1);
    Some(mismatch.at((actual.form != Form::Whole).then_some(turn)))
}

/// An `only` written for the output must not leave a file unchecked, and only a written text is a pattern.
fn rules_for_part(expected: &str, rules: &Compare, written_by_hand: bool) -> Compare {
    let mut rules = rules.clone();
    if rules.matching == Matching::Regex && !written_by_hand {
        rules.matching = Matching::Equal;
    }
    if text::select(expected, &rules).is_empty() {
        rules.only = None;
    }
    rules
}

fn about(mut mismatch: Mismatch, subject: &str) -> Mismatch {
    mismatch.explanation = format!("in {subject}, {}", mismatch.explanation);
    if let Some(difference) = &mut mismatch.difference {
        difference.subject = Some(subject.to_owned());
    }
    mismatch
}

fn last_turn(run: &Transcript) -> Option<usize> {
    (run.form != Form::Whole).then(|| run.turns.len() - 1)
}

/// `status` is the exit status of a right program.
fn conclude(mismatch: Option<Mismatch>, actual: &Transcript, case: &Case, status: i32) -> Judgement {
    let other_status = match actual.ending {
        Ending::Exited(exited) if exited != status => Some(exited),
        _ => None,
    };
    let wrong_status = other_status.filter(|_| case.compare.exit != ExitRule::Ignored).map(|exited| {
        let sentence = format!("the program ended with exit status {exited}; expected {status}");
        Mismatch::new(Cause::ExitStatus, sentence).at(last_turn(actual))
    });
    let wrong_output = mismatch.as_ref().is_some_and(|mismatch| !mismatch.presentation);
    let failed_with = other_status.filter(|_| status == 0 && wrong_output);
    let (mut judgement, mismatch) =
        match ending::failure(actual).or_else(|| Some(crash(actual, failed_with?, mismatch.as_ref()?))) {
            Some(failure) => (after_mismatch(failure, mismatch.as_ref(), actual), mismatch),
            None => {
                let Some(mut mismatch) = worst(mismatch.into_iter().chain(wrong_status)) else {
                    return Judgement::pass();
                };
                let verdict = if mismatch.presentation { Verdict::Presentation } else { Verdict::Wrong };
                let failure = Judgement::failure(verdict, mismatch.cause, &mismatch.explanation);
                (
                    Judgement { turn: mismatch.turn, notes: std::mem::take(&mut mismatch.notes), ..failure },
                    Some(mismatch),
                )
            }
        };
    let difference = mismatch.and_then(|mismatch| mismatch.difference).map(|difference| *difference);
    judgement.evidence = Some(Box::new(evidence::gather(actual, case, judgement.turn, difference)));
    judgement
}

/// The grader puts an uncaught exception into plainer words, since it knows the language.
fn crash(actual: &Transcript, status: i32, mismatch: &Mismatch) -> Judgement {
    let sentence = match actual.turns.last().is_some_and(|turn| !turn.errors.is_empty()) {
        true => format!("the program stopped with an error message and exit status {status}"),
        false => format!("the program ended with exit status {status}, and {}", mismatch.explanation),
    };
    Judgement::failure(Verdict::Crash, Cause::Crash, sentence)
}

/// Places a crash or a limit at the turn where the run first went wrong.
fn after_mismatch(mut failure: Judgement, mismatch: Option<&Mismatch>, actual: &Transcript) -> Judgement {
    failure.turn = last_turn(actual);
    let Some(mismatch) = mismatch else { return failure };
    let told = failure.explanation.as_ref().is_some_and(|sentence| sentence.ends_with(&mismatch.explanation));
    // Once a program has gone astray, the rest of the input no longer fits it and runs out.
    let ran_dry = matches!(actual.ending, Ending::Exited(_))
        && ending::input_ran_out(actual)
        && !mismatch.cause.is_presentation();
    match mismatch.turn.zip(failure.turn) {
        Some((first, last)) if first < last && (ran_dry || mismatch.cause == Cause::IllegalChoice) => {
            let ending =
                failure.explanation.replace(mismatch.explanation.clone()).filter(|_| !ran_dry && !told);
            let ending = ending
                .unwrap_or_else(|| format!("the program failed with {}", ending::describe(actual.ending)));
            let when = if ran_dry { "when the input had run out".into() } else { format!("at turn {last}") };
            failure.notes.push(format!("later, {when}, {ending}"));
            (failure.turn, failure.cause) = (Some(first), Some(mismatch.cause));
        }
        Some((first, last)) if first < last => {
            failure.turn = Some(first);
            if !told {
                let note = format!("that was at turn {last}; the first difference is at turn {first}");
                failure.notes.push(format!("{note}: {}", mismatch.explanation));
            }
        }
        _ if mismatch.cut_short || told || failure.verdict == Verdict::OutputLimit => {}
        _ if failure.cause == Some(Cause::LoopAfterInput) => {}
        _ => failure.notes.push(format!("before that, {}", mismatch.explanation)),
    }
    failure
}

//! Compares two runs turn by turn and as a whole, and finds the turn that went wrong.

use std::borrow::Cow;

use super::display::quote;
use super::explain::{self, Scene};
use super::matching::matches;
use super::mismatch::Mismatch;
use super::presentation::{loosened, same_substance};
use super::prompts;
use super::text::{self, is_empty, trim_end};
use crate::model::{Cause, Compare, Ending, Form, Matching, Transcript, Typed};

/// A note for a pass, or what is wrong.
pub fn compare(
    expected: &Transcript,
    actual: &Transcript,
    rules: &Compare,
) -> Result<Option<String>, Mismatch> {
    let outputs = [expected, actual].map(|run| run.turns.iter().map(|turn| &turn.output));
    let [wanted, printed] = outputs;
    if rules.matching != Matching::Regex && wanted.eq(printed) {
        return Ok(None);
    }
    let readings = Reading::all(expected, actual, rules);
    if readings.iter().any(|reading| reading.timed && reading.first_differing_turn().is_none()) {
        return Ok(None);
    }
    if let Some(reading) = readings.iter().find(|reading| reading.matches_whole()) {
        let early = reading.timed.then(|| reading.first_differing_turn()).flatten();
        return match early.map(|turn| (turn, reading.timing(turn))) {
            Some((turn, (cause, sentence))) if rules.strict_turns => Err(Mismatch {
                cause,
                explanation: sentence,
                notes: Vec::new(),
                ..reading.explain_turn(turn)
            }),
            Some((_, (_, sentence))) if !rules.any_order => {
                Ok(Some(format!("only the timing differs: {sentence}")))
            }
            _ => Ok(None),
        };
    }
    let presentation = readings.iter().any(Reading::same_substance);
    // A prompt that some reading forgives must not be blamed for a mistake that comes later.
    let reach = |reading: &Reading| reading.timed.then(|| reading.first_differing_turn());
    let reading = readings.into_iter().max_by_key(reach).expect("the plain reading is always there");
    let mut mismatch = reading.explain();
    mismatch.presentation = presentation && mismatch.may_be_presentation();
    if !mismatch.presentation && mismatch.cause.is_presentation() {
        let rules = loosened(rules);
        let loose = Reading { rules: &rules, ..reading };
        if !loose.matches_whole() {
            mismatch = mismatch.with_worse(loose.explain());
        }
    }
    Err(mismatch)
}

/// What one program printed in each turn.
#[derive(Clone)]
struct Side<'a> {
    run: &'a Transcript,
    turns: Vec<Cow<'a, str>>,
}

impl<'a> Side<'a> {
    fn new(run: &'a Transcript, mut most: usize) -> Self {
        let turns = run.turns.iter().map(|turn| {
            let kept = turn.output.len().min(most);
            most -= kept;
            text::decode(&turn.output[..kept])
        });
        Self { run, turns: turns.collect() }
    }

    /// A turn that the program never reached is empty.
    fn turn(&self, number: usize) -> &str {
        self.turns.get(number).map_or("", |output| output)
    }

    fn whole(&self) -> String {
        let whole = self.turns.concat();
        // A character may have been split between two turns.
        if whole.is_ascii() { whole } else { text::decode(&text::encode(&whole)).into_owned() }
    }

    fn last(&self) -> usize {
        self.turns.len().saturating_sub(1)
    }

    fn reads_after(&self, turn: usize) -> bool {
        turn < self.last()
    }

    fn reads_line_after(&self, turn: usize) -> bool {
        matches!(self.run.turns.get(turn + 1).and_then(|next| next.input.as_ref()), Some(Typed::Line(_)))
    }

    fn prompt(&self, turn: usize) -> &str {
        if self.reads_after(turn) { prompts::split(self.turn(turn)).1 } else { "" }
    }

    fn certain_prompt(&self, turn: usize) -> &str {
        let prompt = self.prompt(turn);
        if prompts::is_certain(prompt, self.prompt(0)) { prompt } else { "" }
    }

    /// The prompt, or else the finished line before the read if `asks` takes it for one.
    fn prompt_or_line<'s>(&'s self, turn: usize, prompt: &'s str, asks: impl Fn(&str) -> bool) -> &'s str {
        let line = prompts::last_line(self.turn(turn)).1;
        if is_empty(prompt) && self.reads_after(turn) && asks(line) { line } else { prompt }
    }

    /// The end of input is not echoed, so what follows it goes on the line of the last prompt.
    fn continues_prompt(&self, turn: usize) -> bool {
        self.run.turns.get(turn).is_some_and(|turn| turn.input == Some(Typed::EndOfInput))
            && !self.prompt(turn - 1).is_empty()
            && !self.prompt(turn - 1).contains('\n')
    }

    fn shows_prompts(&self) -> bool {
        (0..self.last()).any(|turn| !is_empty(self.prompt(turn)))
    }

    fn map(&self, change: impl Fn(usize, &str) -> String) -> Self {
        let turns = self.turns.iter().enumerate().map(|(turn, output)| change(turn, output).into());
        Self { run: self.run, turns: turns.collect() }
    }

    /// Blank lines before a prompt go with it.
    fn without<'p>(&self, prompt: impl Fn(usize) -> &'p str) -> Self {
        self.map(|turn, output| match output.strip_suffix(prompt(turn)) {
            Some(answer) if answer.len() < output.len() && is_empty(answer) => String::new(),
            Some(answer) if answer.len() < output.len() => format!("{}\n", trim_end(answer)),
            _ => output.to_owned(),
        })
    }

    /// As it would be if nothing were shown until its line was finished.
    fn unflushed(&self) -> Self {
        let mut held = String::new();
        let turns = self.turns.iter().enumerate().map(|(turn, output)| {
            let finished =
                if self.reads_after(turn) { output.rfind('\n').map(|at| at + 1) } else { Some(output.len()) };
            let shown = finished.map(|end| std::mem::take(&mut held) + &output[..end]);
            held += &output[finished.unwrap_or(0)..];
            shown.unwrap_or_default().into()
        });
        Self { run: self.run, turns: turns.collect() }
    }

    /// Prints nothing from after `turn` until its last words.
    fn saves_up(&self, turn: usize) -> bool {
        let mut speaking = (turn + 1..self.turns.len()).filter(|&later| !is_empty(self.turn(later)));
        speaking.next().is_some_and(|first| first + 1 >= self.last()) && speaking.next().is_none()
    }
}

/// The two runs as one way of applying the rules sees them. A case passes if any reading matches.
#[derive(Clone)]
struct Reading<'a> {
    expected: Side<'a>,
    actual: Side<'a>,
    rules: &'a Compare,
    /// Both sides have turns.
    timed: bool,
}

impl<'a> Reading<'a> {
    /// Of those that match equally far, the last is the one to explain a failure by.
    fn all(expected: &'a Transcript, actual: &'a Transcript, rules: &'a Compare) -> Vec<Self> {
        // A run that was stopped has failed already, and its flood is of no interest.
        let most = match actual.ending {
            Ending::Stopped(_) => {
                2 * expected.turns.iter().map(|turn| turn.output.len()).sum::<usize>() + 16_384
            }
            _ => usize::MAX,
        };
        let timed =
            expected.form == Form::Lines && actual.form == Form::Lines && rules.matching != Matching::Regex;
        let plain =
            Self { expected: Side::new(expected, usize::MAX), actual: Side::new(actual, most), rules, timed };
        if rules.ignore.prompts { plain.with_promptless() } else { vec![plain] }
    }

    fn with_promptless(self) -> Vec<Self> {
        let [expected, actual] =
            [&self.expected, &self.actual].map(|side| side.without(|turn| side.certain_prompt(turn)));
        let known = Self { expected, actual, ..self };
        // The expected answers must still be there, so the student gets the benefit of the doubt.
        let doubtful = self.actual.without(|turn| self.actual.prompt(turn));
        let opening = self.actual.prompt(0);
        let repeated = self.actual.without(|_| opening);
        let [wanted_opening, opening] =
            [&self.expected, &self.actual].map(|side| prompts::last_line(side.turn(0)).1);
        let own_opening = if self.expected.turn(0).contains(opening.trim()) { "" } else { opening };
        let may_ask = |line: &str| prompts::may_be_request(line, own_opening);
        let in_lines =
            self.actual.without(|turn| self.actual.prompt_or_line(turn, self.actual.prompt(turn), may_ask));
        let other_ways =
            [doubtful, repeated, in_lines].into_iter().filter(|side| side.turns != known.actual.turns);
        let mut readings: Vec<_> = other_ways.map(|actual| Self { actual, ..known.clone() }).collect();
        if self.actual.reads_after(0) && is_empty(self.actual.prompt(0)) {
            // Before any input there is no answer, so one line too many there is a prompt too.
            let first_less_a_line =
                |turn, output: &str| if turn == 0 { prompts::last_line(output).0 } else { output }.to_owned();
            let shortened =
                readings.iter().chain([&known]).map(|reading| reading.actual.map(first_less_a_line));
            let shortened: Vec<_> = shortened.map(|actual| Self { actual, ..known.clone() }).collect();
            readings.extend(shortened);
        }
        let asks = |line: &str| prompts::is_request(line, wanted_opening);
        let answers = self
            .expected
            .without(|turn| self.expected.prompt_or_line(turn, self.expected.certain_prompt(turn), asks));
        if answers.turns != known.expected.turns {
            let against_answers = |reading: &Self| Self { expected: answers.clone(), ..reading.clone() };
            readings.extend(readings.iter().chain([&known]).map(against_answers).collect::<Vec<_>>());
        }
        let mut guessed = known.clone();
        if self.expected.run.form == Form::Whole && self.rules.matching != Matching::Regex {
            let guesser = prompts::Guesser::new(&self.actual.whole(), None);
            guessed.expected = known.expected.map(|_, output| guesser.without_prompts(output));
        }
        let untimed = self.actual.run.form == Form::Whole;
        if untimed || !self.actual.shows_prompts() {
            let answers = (untimed || self.expected.shows_prompts()).then(|| guessed.expected.whole());
            let guesser = prompts::Guesser::new(&self.expected.whole(), answers.as_deref());
            guessed.actual = known.actual.map(|_, output| guesser.without_prompts(output));
        }
        readings.insert(0, self);
        readings.extend(if untimed { [known, guessed] } else { [guessed, known] });
        readings
    }

    fn turn_count(&self) -> usize {
        self.expected.turns.len().max(self.actual.turns.len())
    }

    fn first_differing_turn(&self) -> Option<usize> {
        (0..self.turn_count())
            .find(|&turn| !matches(self.expected.turn(turn), self.actual.turn(turn), self.rules))
    }

    fn matches_whole(&self) -> bool {
        matches(&self.expected.whole(), &self.actual.whole(), self.rules)
    }

    fn same_substance(&self) -> bool {
        let same = |turn| {
            let (expected, actual) = (self.expected.turn(turn), self.actual.turn(turn));
            expected == actual || same_substance(expected, actual, self.rules)
        };
        self.timed && (0..self.turn_count()).all(same)
            || !(self.timed && self.rules.strict_turns)
                && same_substance(&self.expected.whole(), &self.actual.whole(), self.rules)
    }

    /// Why the right text came in the wrong turn.
    fn timing(&self, turn: usize) -> (Cause, String) {
        let (expected, actual) = (self.expected.turn(turn), self.actual.turn(turn));
        let (answer, prompt) = prompts::split(expected);
        if trim_end(actual).len() > trim_end(expected).len() {
            let sentence = "the program printed text before reading the input that should come first";
            (Cause::ReadingAhead, sentence.into())
        } else if !is_empty(prompt) && !prompt.ends_with('\n') && matches(answer, actual, self.rules) {
            let sentence =
                "was not shown before the program waited for input; print it and flush the output first";
            (Cause::UnflushedPrompt, format!("the prompt {} {sentence}", quote(trim_end(prompt))))
        } else {
            let sentence =
                "the program read more input before showing its answer; print and flush each answer first";
            (Cause::ReadingAhead, sentence.into())
        }
    }

    fn explain(&self) -> Mismatch {
        let Some(turn) = self.timed.then(|| self.first_differing_turn()).flatten() else {
            return self.explain_whole();
        };
        if self.rules.strict_turns {
            return self.explain_turn(turn);
        }
        // Timing alone is forgiven, so it must not be blamed for a mistake that comes later.
        let unflushed = Self { expected: self.expected.unflushed(), ..self.clone() };
        let (cause, timing) = self.timing(turn);
        let prompt = self.expected.prompt(turn);
        let later = unflushed.first_differing_turn().filter(|&later| later > turn).filter(|_| {
            cause == Cause::UnflushedPrompt
                && self.actual.whole().contains(trim_end(prompt))
                && !self.actual.shows_prompts()
        });
        let mut mismatch = match later {
            Some(later) => unflushed.explain_turn(later),
            None if self.one_side_saves_up(turn) => self.explain_whole(),
            None => return self.explain_turn(turn),
        };
        mismatch.notes.push(format!("the timing also differs, which alone would pass: {timing}"));
        mismatch
    }

    fn one_side_saves_up(&self, turn: usize) -> bool {
        [(&self.actual, &self.expected), (&self.expected, &self.actual)].into_iter().any(|(late, prompt)| {
            let Some(owed) = prompt.turn(turn).strip_prefix(late.turn(turn)) else { return false };
            let rest = late.turns.get(turn + 1..).unwrap_or_default().concat();
            let as_long = rest.lines().count() > 1
                && late.whole().lines().count() == prompt.whole().lines().count()
                && is_empty(prompt.prompt(turn));
            late.saves_up(turn) && (rest.starts_with(owed) && !is_empty(owed) || as_long)
        })
    }

    fn explain_turn(&self, turn: usize) -> Mismatch {
        let scene = Scene {
            expected_waits: self.expected.reads_after(turn),
            actual_waits: self.actual.reads_after(turn),
            left_input_unread: !self.actual.reads_after(turn)
                && (turn > self.actual.last() || self.expected.reads_line_after(turn)),
            should_have_ended: !self.expected.reads_after(turn)
                && (turn > self.expected.last() || self.actual.reads_after(turn)),
            between_reads: turn > 0 && self.expected.reads_after(turn),
            line_is_next: self.expected.reads_line_after(turn),
            continues_prompt: self.actual.continues_prompt(turn),
        };
        let mismatch = explain::texts(self.expected.turn(turn), self.actual.turn(turn), self.rules, scene);
        self.in_view_of_the_run(Mismatch { turn: Some(turn), ..mismatch })
    }

    fn explain_whole(&self) -> Mismatch {
        let mut mismatch =
            explain::texts(&self.expected.whole(), &self.actual.whole(), self.rules, Scene::default());
        if self.actual.run.form == Form::Lines {
            let turns: Vec<_> = (0..self.actual.last()).collect();
            let printed_by =
                |turn: usize| text::select(&self.actual.turns[..=turn].concat(), self.rules).len();
            mismatch.turn = Some(turns.partition_point(|&turn| printed_by(turn) <= mismatch.offset));
        }
        self.in_view_of_the_run(mismatch)
    }

    fn in_view_of_the_run(&self, mut mismatch: Mismatch) -> Mismatch {
        let (expected, actual) = (self.expected.whole(), self.actual.whole());
        if self.actual.run.turns.iter().all(|turn| turn.output.is_empty()) {
            mismatch.blame_silence(self.actual.run);
        } else if self.rules.matching == Matching::Equal {
            explain::character_throughout(&expected, &actual, self.rules, &mut mismatch);
        }
        mismatch
    }
}

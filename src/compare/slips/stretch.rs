//! Cuts a pair of runs into stretches of text that can be aligned one by one.

use std::collections::HashSet;
use std::ops::Range;

use super::clauses::READ;
use crate::compare::bytes::decode;
use crate::compare::decide::common::Common;
use crate::compare::decide::prompts::ends_like_prompt;
use crate::compare::decide::screens::{both_screens, has_words, on_screen};
use crate::compare::decide::side::{Side, is_unfinished};
use crate::compare::decide::text::{self, fold_case, is_empty, trim_end};
use crate::compare::decide::turns::Outputs;
use crate::model::{Case, Compare, Ending, Form, Input, Matching, Transcript};
use crate::run::SCREEN_ROWS;

/// One case as the reference and a program played it.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub case: &'a Case,
    pub expected: &'a Transcript,
    /// None if the program was not run on this case. What it expects still shows which text is fixed.
    pub actual: Option<&'a Transcript>,
    pub passed: bool,
}

/// One or more turns of typed lines, all of a run that has no turns, or one row of a screen.
pub struct Stretch {
    /// An index into the runs.
    pub run: usize,
    pub place: Place,
    pub expected: String,
    /// None where the program never got this far.
    pub actual: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Lines {
        turn: usize,
        is_last: bool,
        /// The program was cut off here, so what it did not print, it did not leave out.
        is_cut_off: bool,
        /// It was cut off by a signal or a limit.
        has_crashed: bool,
    },
    Row {
        turn: usize,
        row: usize,
        is_last: bool,
    },
}

impl Run<'_> {
    /// The other ways of matching give the expected text no place in the output, so nothing can stand in its place.
    pub fn can_slip(&self) -> bool {
        // A long game on a screen is not played to the reference before there is a program to follow.
        let is_known = self.actual.is_some() || !self.expected.is_silent();
        is_known && self.case.compare.checker.is_none() && self.case.compare.matching == Matching::Equal
    }

    pub fn is_on_screen(&self) -> bool {
        on_screen(self.actual.unwrap_or(self.expected), self.case)
    }

    /// The two outputs with `prompt`, `replace` and `only` applied. `remaining` has the other rules.
    pub fn outputs<'a>(&'a self, remaining: &'a Compare, common: &Common) -> Outputs<'a> {
        let actual = self.actual.filter(|_| !self.passed).unwrap_or(self.expected);
        let outputs = Outputs::new(self.expected, actual, &self.case.compare).without_prompts(common);
        let select = |side: &Side<'a>| side.map(|_, output| text::select(output, &self.case.compare).into());
        Outputs { expected: select(&outputs.expected), actual: select(&outputs.actual), rules: remaining }
    }

    pub fn remaining_rules(&self) -> Compare {
        let rules = &self.case.compare;
        let ignore = crate::model::Ignore { prompts: false, ..rules.ignore };
        Compare { prompt: None, replace: Vec::new(), only: None, ignore, ..rules.clone() }
    }

    pub fn stretches(&self, run: usize, common: &Common) -> Vec<Stretch> {
        match self.is_on_screen() {
            _ if !self.can_slip() => Vec::new(),
            true => self.rows(run),
            false => self.lines(run, &self.outputs(&self.remaining_rules(), common)),
        }
    }

    fn lines(&self, run: usize, outputs: &Outputs) -> Vec<Stretch> {
        let Outputs { expected, actual, rules } = outputs;
        let ended_badly = actual.run.ending != expected.run.ending || actual.last() < expected.last();
        let stretch = |turns: Range<usize>| {
            let is_last = turns.end > expected.last();
            let printed_turns = turns.start..if is_last { actual.turns.len() } else { turns.end };
            let is_cut_off = ended_badly && printed_turns.end > actual.last() && !self.passed;
            let wanted = joined(expected, turns.clone(), rules);
            let mut printed = joined(actual, printed_turns, rules);
            if !rules.exact {
                // White space at the end of a turn never counts.
                let end = |text: &str| text.trim_end_matches([' ', '\t', '\r', '\n', READ]).len();
                printed.replace_range(end(&printed).., &wanted[end(&wanted)..]);
            }
            let reached = self.actual.is_some() && turns.start <= actual.last();
            let has_crashed =
                is_cut_off && matches!(actual.run.ending, Ending::Signalled(_) | Ending::Stopped(_));
            let place = Place::Lines { turn: turns.start, is_last, is_cut_off, has_crashed };
            Stretch { run, place, expected: wanted, actual: reached.then_some(printed) }
        };
        // Both programs must have got equally far at a cut. One that has not flushed its prompt has not.
        let is_cut = |&turn: &usize| {
            let (wanted, printed) = (expected.line_before_read(turn), actual.line_before_read(turn));
            let is_level = is_unfinished(printed)
                || !is_unfinished(wanted)
                || ends_like_prompt(printed)
                || trim_end(wanted) == trim_end(printed);
            outputs.is_timed()
                && (turn >= actual.last() || !is_empty(wanted) && !is_empty(printed) && is_level)
        };
        let mut stretches = Vec::new();
        let mut start = 0;
        for turn in 0..=expected.last() {
            let is_silent = outputs.is_timed()
                && start == turn
                && is_empty(expected.turn(turn))
                && is_empty(actual.turn(turn));
            if is_silent || turn == expected.last() || is_cut(&turn) {
                stretches.push(stretch(std::mem::replace(&mut start, turn + 1)..turn + 1));
            }
        }
        stretches
    }

    /// Each row that has words, whenever it changes. A blank row counts too, since a program may add words there.
    fn rows(&self, run: usize) -> Vec<Stretch> {
        let actual = self.actual.filter(|_| !self.passed).unwrap_or(self.expected);
        if self.expected.form != Form::Keys || actual.form != Form::Keys {
            return Vec::new();
        }
        let mut seen = HashSet::new();
        let mut stretches = Vec::new();
        let mut earlier = vec![None; SCREEN_ROWS];
        for (turn, screens) in both_screens(self.expected, actual).enumerate() {
            let is_last = self.ends_at(turn);
            for (row, pair) in screens.0.rows.into_iter().zip(screens.1.rows).enumerate() {
                if !is_last && earlier[row].as_ref() == Some(&pair) {
                    continue;
                }
                let (expected, shown) = earlier[row].insert(pair);
                let (expected, shown) = (expected.text().to_owned(), shown.text().to_owned());
                if seen.insert((row, is_last, expected.clone(), shown.clone()))
                    && (expected.is_empty() || has_words(&expected))
                {
                    let place = Place::Row { turn, row, is_last };
                    stretches.push(Stretch { run, place, expected, actual: self.actual.map(|_| shown) });
                }
            }
        }
        stretches
    }

    /// Whether the reference leaves this turn's screen behind as it ends.
    pub fn ends_at(&self, turn: usize) -> bool {
        turn + 1 == self.expected.turns.len() && self.expected.ending != Ending::Waiting
    }
}

/// The turns, with a [`READ`] after each that ends in one.
fn joined(side: &Side, turns: Range<usize>, rules: &Compare) -> String {
    let mut text = String::new();
    for turn in turns.take_while(|&turn| turn <= side.last()) {
        for line in side.turn(turn).split_inclusive('\n') {
            match line.strip_suffix('\n') {
                Some(line) if !rules.exact => text.extend([trim_end(line), "\n"]),
                _ => text.push_str(line),
            }
        }
        text.extend(side.reads_after(turn).then_some(READ));
    }
    text
}

/// All that a run was given, which its output may echo.
pub struct Given {
    pub text: String,
    /// Each word and number, with the turn from which the program can know it.
    known: std::collections::HashMap<String, usize>,
}

impl Given {
    pub fn new(run: &Run) -> Self {
        let case = run.case;
        let files = case.files.iter().map(|file| decode(&file.bytes).into_owned());
        let mut pieces: Vec<_> = case.args.iter().cloned().chain(files).map(|text| (0, text)).collect();
        match (&case.input, run.expected.form) {
            (Input::Stdin(bytes), _) => pieces.push((0, decode(bytes).into_owned())),
            (Input::Lines(lines), Form::Whole) => pieces.push((0, lines.join("\n"))),
            _ => {
                let side = Side::new(run.expected);
                pieces
                    .extend((1..=side.last()).filter_map(|turn| Some((turn, side.typed(turn)?.to_owned()))));
            }
        }
        let mut known = std::collections::HashMap::new();
        for (turn, piece) in &pieces {
            let tokens = piece.lines().flat_map(text::tokens);
            for token in tokens.filter(|token| matches!(token.kind, text::Kind::Word | text::Kind::Number)) {
                known.entry(fold_case(token.text)).or_insert(*turn);
            }
        }
        Self { text: pieces.into_iter().map(|(_, piece)| piece + "\n").collect(), known }
    }

    pub fn has(&self, token: &str, by_turn: usize) -> bool {
        self.known.get(&fold_case(token)).is_some_and(|&turn| turn <= by_turn)
    }
}

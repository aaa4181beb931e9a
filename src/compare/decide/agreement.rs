//! How close two runs are, for choosing which of several seeds to show.

use std::collections::HashMap;

use super::screens::{both_screens, on_screen};
use super::text::{self, Kind, tokens};
use crate::compare::bytes::decode;
use crate::model::{Case, Compare, Form, Transcript};
use crate::run::SCREEN_COLUMNS;

/// Larger is closer. It counts the whole run, since a slip in turn 0 is the same under every seed.
pub fn agreement(expected: &Transcript, actual: &Transcript, case: &Case) -> usize {
    let mut score = Score::default();
    if on_screen(actual, case) {
        for (wanted, shown) in both_screens(expected, actual) {
            let rows = wanted.rows.iter().zip(&shown.rows).filter(|(wanted, shown)| wanted != shown);
            let cells = rows.flat_map(|(wanted, shown)| wanted.cells().iter().zip(shown.cells()));
            score.add(cells.filter(|(wanted, shown)| wanted.glyph != shown.glyph).count(), 0);
        }
        // A run that ends sooner has fewer screens to differ in.
        score.add(expected.turns.len().abs_diff(actual.turns.len()) * SCREEN_COLUMNS, 0);
    } else if expected.form == Form::Lines && actual.form == Form::Lines {
        let output = |run: &'_ Transcript, turn: usize| run.turns.get(turn).map(|turn| turn.output.clone());
        for turn in 0..expected.turns.len().max(actual.turns.len()) {
            let [wanted, printed] = [expected, actual].map(|run| output(run, turn).unwrap_or_default());
            score.add_texts(&wanted, &printed, &case.compare);
        }
    } else {
        score.add_texts(&expected.output(), &actual.output(), &case.compare);
    }
    score.total()
}

#[derive(Default)]
struct Score {
    /// Words, numbers or cells that one side has and the other lacks.
    unshared: usize,
    /// How much agrees before the first of them.
    lead: usize,
}

impl Score {
    fn add(&mut self, unshared: usize, lead: usize) {
        if self.unshared == 0 {
            self.lead += lead + usize::from(unshared == 0);
        }
        self.unshared += unshared;
    }

    fn add_texts(&mut self, expected: &[u8], actual: &[u8], rules: &Compare) {
        let texts = [expected, actual].map(|bytes| text::select(&decode(bytes), rules).to_lowercase());
        let [wanted, printed] = texts.each_ref().map(|text| {
            let counted = text.lines().flat_map(tokens).filter(|token| token.kind != Kind::Blank);
            counted.map(|token| token.text).collect::<Vec<_>>()
        });
        // Neighbouring pairs count too, so that order matters.
        let mut balance: HashMap<&[&str], isize> = HashMap::new();
        for (words, weight) in [(&wanted, 1), (&printed, -1)] {
            words
                .windows(1)
                .chain(words.windows(2))
                .for_each(|run| *balance.entry(run).or_default() += weight);
        }
        let lead = wanted.iter().zip(&printed).take_while(|(e, a)| e == a).count();
        self.add(balance.values().map(|count| count.unsigned_abs()).sum(), lead);
    }

    fn total(&self) -> usize {
        const HALF: u32 = usize::BITS / 2;
        const MOST: usize = (1 << HALF) - 1;
        (MOST - self.unshared.min(MOST)) << HALF | self.lead.min(MOST)
    }
}

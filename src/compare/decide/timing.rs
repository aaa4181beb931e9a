//! Output that is right as a whole may come late, but an answer may not come before its input.

use super::common::Common;
use super::prompts;
use super::side::Side;
use super::text::{self, Kind, is_mere_punctuation, tokens};
use crate::model::{Compare, Matching};

#[derive(Clone, Copy, Debug)]
pub struct Early {
    /// The turn in which the program printed the answer.
    pub turn: usize,
    /// The turn in which the reference did.
    pub due: usize,
}

/// The first of the reference's answers that the program printed, whole, in an earlier turn.
///
/// Text that the program spreads over several turns is something else: there the reference saves its answers up.
pub fn early_answer(expected: &Side, actual: &Side, rules: &Compare, common: &Common) -> Option<Early> {
    if rules.any_order || rules.matching != Matching::Equal {
        return None;
    }
    let mut printed = 0;
    let printed_by: Vec<_> = (actual.turns.iter())
        .map(|output| {
            printed += length(output, rules);
            printed
        })
        .collect();
    let turn_of = |token: usize| printed_by.partition_point(|&count| count <= token);
    let (mut start, mut found) = (0, None);
    for (due, output) in expected.turns.iter().enumerate() {
        let all = length(output, rules);
        let answer = all.saturating_sub(length(prompts::before_read(expected, due), rules));
        let (turn, end_turn) = (turn_of(start), turn_of((start + answer).saturating_sub(1)));
        start += all;
        if answer == 0 || end_turn >= due {
            continue;
        }
        // A reference that still answers after the end of input reads ahead, so its turns prove nothing.
        let line = expected.typed(due)?;
        let closes = due == expected.last() && turn > 0 && common.closing_line.as_deref() == Some(line);
        let is_fixed = common.fixed_turns.get(&due) == Some(&expected.run.turns[due].output);
        if turn == end_turn && !closes && !is_fixed {
            found = found.or(Some(Early { turn, due }));
        }
    }
    found
}

/// In tokens that no rule can ignore, so that two texts that match are equally long.
fn length(output: &str, rules: &Compare) -> usize {
    let count = |line: &str| {
        let counted =
            tokens(line).filter(|&token| token.kind != Kind::Blank && !is_mere_punctuation(line, token));
        counted
            .map(|token| if token.kind == Kind::Word { text::fold_case(token.text).len() } else { 1 })
            .sum::<usize>()
    };
    text::select(output, rules).lines().map(count).sum()
}

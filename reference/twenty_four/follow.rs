//! Reads a student's puzzles, and their choices where the rules leave one, off what their program prints.

use std::collections::VecDeque;

use super::rules::{OPERATORS, Step};
use crate::reference::protocol::Turn;

/// One puzzle of the student's program, and what it printed from there to the next.
#[derive(Debug, Default)]
pub struct ShownRound {
    /// The turn in which the puzzle was shown.
    pub turn: usize,
    pub numbers: [i64; 4],
    pub steps: Vec<Step>,
    /// It refused the answer for a symbol.
    pub blames_a_symbol: bool,
}

pub fn rounds_in(turns: &[Turn]) -> VecDeque<ShownRound> {
    let mut rounds = VecDeque::new();
    for (turn, Turn { output, .. }) in turns.iter().enumerate() {
        for line in output.lines() {
            if let Some(numbers) = numbers_shown(line) {
                rounds.push_back(ShownRound { turn, numbers, ..ShownRound::default() });
            } else if let Some(round) = rounds.back_mut() {
                round.steps.extend(step_shown(line));
                round.blames_a_symbol |=
                    ["invalid", "symbol"].iter().any(|cue| line.to_lowercase().contains(cue));
            }
        }
    }
    rounds
}

/// The numbers of a line that sets a puzzle. No other line of the game has four.
///
/// The wording is not looked at, so that a slip in it is reported as that.
pub fn numbers_shown(line: &str) -> Option<[i64; 4]> {
    let words = line.split(|symbol: char| !symbol.is_ascii_digit() && symbol != '-');
    let numbers: Vec<_> = words.filter_map(|word| word.parse().ok()).collect();
    numbers.try_into().ok().filter(|_| !line.contains(['=', '+', '*', '/']))
}

/// A line such as `4 - -8 = 12.`, however it is spaced. A prompt may come before it.
fn step_shown(line: &str) -> Option<Step> {
    let line: String = line.rsplit(':').next()?.split_whitespace().collect();
    let (sum, result) = line.trim_end_matches('.').split_once('=')?;
    // A sign that comes first belongs to the left value.
    let (at, operator) = sum.char_indices().skip(1).find(|(_, symbol)| OPERATORS.contains(symbol))?;
    let (left, right) = (sum[..at].parse().ok()?, sum[at + 1..].parse().ok()?);
    Some(Step { left, operator, right, result: result.parse().ok()? })
}

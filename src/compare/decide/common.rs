//! What the cases' expected outputs have in common. One case cannot show which of its text is fixed.

use std::collections::{HashMap, HashSet};

use super::prompts;
use super::side::Side;
use crate::model::Transcript;

/// Orders are compared pair by pair, which is quadratic. No program has more different prompts.
const MOST_PROMPTS: usize = 100;

/// The default knows of no other case.
#[derive(Debug, Default)]
pub struct Common {
    /// The wordings that look like prompts, but on which the cases do not agree.
    pub(super) answers: HashSet<String>,
    /// The line that ends every case's input, such as `0` or `quit`.
    pub(super) closing_line: Option<String>,
    /// The turns in which every case has the same output, with that output.
    pub(super) fixed_turns: HashMap<usize, Vec<u8>>,
}

impl Common {
    pub fn of(expected: &[&Transcript]) -> Self {
        let sides: Vec<_> = expected.iter().map(|run| Side::new(run)).collect();
        let (typed, redirected): (Vec<_>, Vec<_>) = sides.iter().partition(|side| side.has_turns());
        let answers = disputed(&typed).into_iter().chain(disputed(&redirected)).collect();
        let [first, others @ ..] = &typed[..] else { return Self { answers, ..Self::default() } };
        let differ = others.iter().any(|other| other.turns != first.turns);
        let is_everywhere =
            |turn: &usize| differ && others.iter().all(|other| other.turn(*turn) == first.turn(*turn));
        let closing = first.typed(first.last());
        Self {
            answers,
            closing_line: closing
                .filter(|_| differ && others.iter().all(|other| other.typed(other.last()) == closing))
                .map(String::from),
            fixed_turns: (0..first.turns.len())
                .filter(is_everywhere)
                .map(|turn| (turn, first.run.turns[turn].output.clone()))
                .collect(),
        }
    }
}

/// The cases agree on a prompt if most of them have it, with the same numbers, in the same order.
fn disputed(sides: &[&Side]) -> HashSet<String> {
    let mut disputed = HashSet::new();
    let mut cases_with: HashMap<String, usize> = HashMap::new();
    let mut texts = HashMap::new();
    let mut orders = HashSet::new();
    for side in sides {
        let mut counts: HashMap<String, usize> = HashMap::new();
        let mut earlier: Vec<String> = Vec::new();
        for text in prompts::candidates(side) {
            let wording = prompts::wording(text);
            let count = counts.entry(wording.clone()).or_default();
            *count += 1;
            if *texts.entry((wording.clone(), *count)).or_insert(text) != text {
                disputed.insert(wording.clone());
            }
            if *count == 1 {
                *cases_with.entry(wording.clone()).or_default() += 1;
                if earlier.len() < MOST_PROMPTS {
                    orders.extend(earlier.iter().map(|before| (before.clone(), wording.clone())));
                    earlier.push(wording);
                }
            }
        }
    }
    let reversed = orders.iter().filter(|(one, other)| orders.contains(&(other.clone(), one.clone())));
    disputed.extend(reversed.map(|(one, _)| one.clone()));
    disputed
        .extend(cases_with.into_iter().filter(|(_, count)| count * 2 <= sides.len()).map(|(text, _)| text));
    disputed
}

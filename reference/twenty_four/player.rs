//! Solves, misses or mistypes whichever puzzle a student's program shows.

use std::collections::VecDeque;
use std::io;

use super::rules::{self, OPERATORS, Outcome, Puzzle, Step, TARGET, Working};
use super::solver::solve;
use super::{follow, puzzles};

/// Enough to tell that a program never varies, on a file of 13 or more different puzzles.
const MANY_DRAWS: usize = 12;
/// Enough to tell that a program keeps to the first half of a file.
const SURVEY_DRAWS: usize = 48;
const LEVEL_KEYS: [&str; 5] = ["E", "M", "H", "X", "h"];
/// In a pattern, `a` to `d` are the puzzle's digits in some order, `z` is another digit and `?` any operator.
const MISSES: [&str; 5] = ["a+b*c-d", "a-b-c-d", "a*b/c*d", "a - b / c + d", "(a-(b+c))*d"];
const TRUNCATIONS: [&str; 4] = ["(a-b)/(c+d)", "(a-b*c)/d", "(a-b-c)/d", "a/(b-c-d)"];
const MISTYPES: [&str; 8] =
    ["a+b+c=d", "a+b+c", "a+b+c+d+a", "a+b+c+z", "a x b", "a+b)*c+d", "a b+c*d", "(a+b)*(c+d))"];
const SHAPES: [&str; 12] = [
    "a?b?c?d",
    "(a?b)?c?d",
    "a?(b?c)?d",
    "a?b?(c?d)",
    "(a?b?c)?d",
    "a?(b?c?d)",
    "(a ? b) ? (c ? d)",
    " ((a?(b?(c?d)))) ",
    "a?b?c)?d",
    "(a?b))?c?d",
    "ab?c?d",
    "(a?b)(c?d)",
];

#[derive(Clone, Copy)]
enum Aim {
    Solve,
    Type(&'static str),
    /// Divides so that rounding down and rounding toward zero differ.
    Truncate(usize),
}

/// An aim, and the level to change to first, if the menu comes before it.
type Round = (Option<&'static str>, Aim);

fn rounds(strategy: &str, dice: &mut fastrand::Rng) -> Option<VecDeque<Round>> {
    let staying = |aim| (None, aim);
    Some(match strategy {
        "solve" => {
            LEVEL_KEYS[..3].iter().flat_map(|&key| [(Some(key), Aim::Solve), staying(Aim::Solve)]).collect()
        }
        "miss" => MISSES.map(Aim::Type).map(staying).into(),
        "truncate" => (0..TRUNCATIONS.len()).map(Aim::Truncate).map(staying).collect(),
        "mistype" => MISTYPES.map(Aim::Type).map(staying).into(),
        "again" => [staying(Aim::Type("a+b+c+d")); MANY_DRAWS].into(),
        "symbols" => [staying(Aim::Type("a x b")); MANY_DRAWS].into(),
        "numbers" => [staying(Aim::Type("a+b")); MANY_DRAWS].into(),
        "survey" => [staying(Aim::Type("a+b+c+d")); SURVEY_DRAWS].into(),
        "random" => (0..dice.usize(1..=12)).map(|_| random_round(dice)).collect(),
        _ => return None,
    })
}

fn random_round(dice: &mut fastrand::Rng) -> Round {
    let aim = match dice.u8(..8) {
        0 => Aim::Solve,
        1 => Aim::Truncate(dice.usize(..TRUNCATIONS.len())),
        2 | 3 => Aim::Type(MISTYPES[dice.usize(..MISTYPES.len())]),
        _ => Aim::Type(SHAPES[dice.usize(..SHAPES.len())]),
    };
    (LEVEL_KEYS.get(dice.usize(..2 * LEVEL_KEYS.len())).copied(), aim)
}

pub struct Player {
    dice: fastrand::Rng,
    rounds: VecDeque<Round>,
    stage: Stage,
}

#[derive(Clone, Copy)]
enum Stage {
    Level,
    Answer,
    Menu,
    Done,
}

impl Player {
    pub fn new(strategy: &str, mut dice: fastrand::Rng) -> io::Result<Self> {
        let rounds = rounds(strategy, &mut dice).ok_or_else(|| {
            io::Error::other(format!(
                "no strategy is named {strategy}; use solve, miss, truncate, mistype, again, symbols, numbers, survey or random"
            ))
        })?;
        Ok(Self { dice, rounds, stage: Stage::Level })
    }

    /// The line to type after a turn's output.
    pub fn choose(&mut self, output: &str) -> Option<String> {
        let (line, stage) = match (self.stage, self.rounds.front()) {
            (Stage::Level, next) => (next.and_then(|round| round.0).unwrap_or("E"), Stage::Answer),
            (Stage::Answer, _) => return self.answer(output),
            (Stage::Menu, Some((None, _))) => ("1", Stage::Answer),
            (Stage::Menu, Some((Some(_), _))) => ("2", Stage::Level),
            (Stage::Menu, None) => ("3", Stage::Done),
            (Stage::Done, _) => return None,
        };
        self.stage = stage;
        Some(line.into())
    }

    /// None if no puzzle can be read: without one there is no way to the menu.
    fn answer(&mut self, output: &str) -> Option<String> {
        let puzzle = puzzles::as_puzzle(&output.lines().rev().find_map(follow::numbers_shown)?)?;
        let aimed = match self.rounds.pop_front().map_or(Aim::Solve, |round| round.1) {
            Aim::Solve => solve(puzzle),
            Aim::Type(pattern) => {
                self.fill(pattern, puzzle, |working| working.outcome != Outcome::Value(TARGET))
            }
            Aim::Truncate(first) => (TRUNCATIONS.iter().cycle().skip(first).take(TRUNCATIONS.len()))
                .find_map(|pattern| {
                    self.fill(pattern, puzzle, |working| working.steps.iter().any(rounds_up))
                }),
        };
        let answer = aimed.or_else(|| self.fill("a+b+c+d", puzzle, |_| true))?;
        let redrawn =
            matches!(rules::judge(puzzle, &answer).outcome, Outcome::InvalidSymbol | Outcome::WrongNumbers);
        self.stage = if redrawn { Stage::Answer } else { Stage::Menu };
        Some(answer)
    }

    /// The pattern, under the first order of the digits that is settled and does what is wanted.
    fn fill(&mut self, pattern: &str, puzzle: Puzzle, wanted: impl Fn(&Working) -> bool) -> Option<String> {
        let stranger = (1..=9).find(|digit| !puzzle.contains(digit))?;
        let mut orders: Vec<_> = (0..256_usize).map(|n| [n >> 6, n >> 4 & 3, n >> 2 & 3, n & 3]).collect();
        orders.retain(|order| (0..4).all(|place| order.contains(&place)));
        self.dice.shuffle(&mut orders);
        orders.into_iter().find_map(|order| {
            let fill = |symbol| match symbol {
                'a'..='d' => char::from(b'0' + puzzle[order[symbol as usize - 'a' as usize]]),
                'z' => char::from(b'0' + stranger),
                '?' => OPERATORS[self.dice.usize(..OPERATORS.len())],
                _ => symbol,
            };
            let answer: String = pattern.chars().map(fill).collect();
            let working = rules::judge(puzzle, &answer);
            (working.open.is_none() && wanted(&working)).then_some(answer)
        })
    }
}

/// Whether this is a division with a negative quotient that is not whole.
pub fn rounds_up(step: &Step) -> bool {
    step.operator == '/' && step.left % step.right != 0 && (step.left < 0) != (step.right < 0)
}

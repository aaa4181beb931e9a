//! Tells a program that does not draw at random from one that was merely unlucky.
//!
//! A fair program picks each line of a file with equal chance, though it may pass over lines that it has
//! drawn before. Each pattern below has a bound on the chance that such a program shows it, and counts only
//! when that bound is under [`FALSE_ALARM`]. So a draw adds at most 3 in 10^12 to the chance of a false alarm,
//! and the 300 draws that a game's cases may make add up to less than one in a billion.

use std::collections::{BTreeMap, BTreeSet};

const FALSE_ALARM: f64 = 1e-12;

/// A way in which draws are too regular to be chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Every draw is the same.
    Constant,
    /// Each draw is the line after the one before it, or each is the line before.
    InOrder,
    /// Every draw is among this many lines at the top of the file.
    FirstLines(usize),
    /// Only this many different lines are drawn.
    FewLines(usize),
}

impl Pattern {
    /// The rule that `count` draws of `things` from `file`, of `lines` lines, have broken.
    pub fn describe(self, count: usize, things: &str, file: &str, lines: usize) -> String {
        let how = match self {
            Self::Constant => "were the same".to_owned(),
            Self::InOrder => format!("came in the order of {file}"),
            Self::FirstLines(first) => format!("were among the first {first} of the {lines} in {file}"),
            Self::FewLines(few) => format!("were the same {few} of the {lines} in {file}"),
        };
        format!("all {count} {things} {how}, so they are not random")
    }
}

/// The pattern of `draws`, which are all among `choices`, if a fair program would hardly ever show it.
pub fn pattern<T: Ord>(draws: &[T], choices: &[T]) -> Option<Pattern> {
    let different = draws.iter().collect::<BTreeSet<_>>().len();
    if different < 2 {
        return (chance_of_constant(draws.len(), choices) < FALSE_ALARM).then_some(Pattern::Constant);
    }
    let line_of: BTreeMap<_, _> = choices.iter().zip(0..).collect();
    // In a file with repeats, a draw does not tell which line it came from.
    if line_of.len() < choices.len() {
        return None;
    }
    let drawn = draws.iter().map(|draw| line_of.get(draw).copied()).collect::<Option<Vec<usize>>>()?;
    let (count, lines) = (drawn.len(), choices.len());
    let steps_by = |step| drawn.windows(2).all(|pair| (pair[0] + step) % lines == pair[1]);
    let first = drawn.iter().max()? + 1;
    let chances = [
        (
            Pattern::InOrder,
            if steps_by(1) || steps_by(lines - 1) { chance_of_order(count, lines) } else { 1.0 },
        ),
        (Pattern::FirstLines(first), chance_of_keeping_to(first, count, lines)),
        (Pattern::FewLines(different), chance_of_few(different, count, lines)),
    ];
    chances.into_iter().find(|&(_, chance)| chance < FALSE_ALARM).map(|(pattern, _)| pattern)
}

/// A choice that is listed twice is twice as likely. A program that drops such repeats varies more.
fn chance_of_constant<T: Ord>(count: usize, choices: &[T]) -> f64 {
    let mut shares = BTreeMap::new();
    for choice in choices {
        *shares.entry(choice).or_insert(0.0) += 1.0 / choices.len() as f64;
    }
    shares.values().map(|share| share.powf(count as f64)).sum()
}

/// In either direction. After `earlier` draws, a program that avoids them all still picks among the rest.
fn chance_of_order(count: usize, lines: usize) -> f64 {
    2.0 / (1..count).map(|earlier| lines.saturating_sub(earlier).max(1) as f64).product::<f64>()
}

/// That every draw is in one given set of `kept` lines. Avoiding earlier draws makes that rarer.
fn chance_of_keeping_to(kept: usize, count: usize, lines: usize) -> f64 {
    (kept as f64 / lines as f64).powf(count as f64)
}

/// [`chance_of_keeping_to`], summed over every set of that size. Logarithms keep the terms in range.
fn chance_of_few(kept: usize, count: usize, lines: usize) -> f64 {
    let sets: f64 = (0..kept).map(|taken| ((lines - taken) as f64 / (taken + 1) as f64).ln()).sum();
    (sets + count as f64 * (kept as f64 / lines as f64).ln()).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first pattern that shows in draws of these lines, and after how many.
    fn first_pattern(lines: usize, draws: impl IntoIterator<Item = usize>) -> Option<(usize, Pattern)> {
        let choices: Vec<_> = (0..lines).collect();
        let draws: Vec<_> = draws.into_iter().take(48).collect();
        (0..=draws.len()).find_map(|count| Some((count, pattern(&draws[..count], &choices)?)))
    }

    #[test]
    fn fewer_choices_and_repeated_ones_need_more_draws_to_be_constant() {
        let needed = |choices: &[u8]| (0..500).find(|&n| pattern(&vec![choices[0]; n], choices).is_some());
        assert_eq!(needed(&(0..31).collect::<Vec<_>>()), Some(10));
        assert_eq!(needed(&[1, 2]), Some(41));
        assert_eq!(needed(&[1, 1, 1, 1, 1, 1, 1, 1, 1, 2]), Some(263));
        assert_eq!(needed(&[1, 1, 1]), None);
    }

    #[test]
    fn the_order_of_the_file_is_found_from_any_start_and_in_either_direction() {
        assert_eq!(first_pattern(1000, 500..), Some((6, Pattern::InOrder)));
        assert_eq!(first_pattern(1000, (997..).map(|line| line % 1000)), Some((6, Pattern::InOrder)));
        assert_eq!(first_pattern(1000, (0..1000).rev()), Some((6, Pattern::InOrder)));
        // A shuffled deck of twelve is in order once in 2 * 10^7 deals.
        assert_eq!(first_pattern(12, (0..12).cycle()), None);
    }

    #[test]
    fn a_small_part_of_a_large_file_is_found() {
        let mut dice = fastrand::Rng::with_seed(1);
        for first in [10, 100, 256, 500] {
            let found = first_pattern(1000, std::iter::repeat_with(|| dice.usize(..first)));
            assert!(matches!(found, Some((_, Pattern::FirstLines(lines))) if lines <= first), "{first}");
        }
        let scattered = first_pattern(1000, std::iter::repeat_with(|| 999 - 37 * dice.usize(..20)));
        assert!(matches!(scattered, Some((_, Pattern::FewLines(..=20)))), "{scattered:?}");
    }

    /// Every run of `count` draws with its chance, for a program that avoids its last `memory` draws.
    fn fair_runs(lines: usize, count: usize, memory: usize) -> Vec<(Vec<usize>, f64)> {
        (0..count).fold(vec![(Vec::new(), 1.0)], |runs, _| {
            let longer = |(run, chance): (Vec<usize>, f64)| {
                let avoided = &run[run.len().saturating_sub(memory)..];
                let open: Vec<_> = (0..lines).filter(|line| !avoided.contains(line)).collect();
                Vec::from_iter(
                    open.iter().map(|&line| ([&run[..], &[line]].concat(), chance / open.len() as f64)),
                )
            };
            runs.into_iter().flat_map(longer).collect()
        })
    }

    #[test]
    fn no_exact_chance_is_above_its_bound() {
        let (lines, count) = (6, 5);
        for memory in 0..lines {
            let runs = fair_runs(lines, count, memory);
            let within = |bound: f64, holds: &dyn Fn(&[usize]) -> bool| {
                runs.iter().filter(|(run, _)| holds(run)).map(|(_, chance)| chance).sum::<f64>()
                    <= bound + 1e-9
            };
            let steps_by =
                |run: &[usize], step| run.windows(2).all(|pair| (pair[0] + step) % lines == pair[1]);
            assert!(
                within(chance_of_order(count, lines), &|run| steps_by(run, 1) || steps_by(run, lines - 1))
            );
            for kept in 1..lines {
                let at_the_top = |run: &[usize]| run.iter().all(|&line| line < kept);
                assert!(within(chance_of_keeping_to(kept, count, lines), &at_the_top));
                let few = |run: &[usize]| run.iter().collect::<BTreeSet<_>>().len() <= kept;
                assert!(within(chance_of_few(kept, count, lines), &few));
            }
        }
    }
}

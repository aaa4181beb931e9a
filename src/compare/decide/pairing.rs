//! Pairs lines whose numbers are within a tolerance. That is not transitive, so sorting alone would not do.

use std::collections::VecDeque;
use std::ops::Range;

use super::numbers::Piece;

pub struct Pairing<F> {
    /// Each line's numbers, roughly: enough to rule out most partners without `fits`.
    expected: Vec<Vec<f64>>,
    actual: Vec<Vec<f64>>,
    tolerance: f64,
    fits: F,
    /// The actual lines, sorted by the column that best tells them apart.
    sorted: Vec<usize>,
    /// For each expected line, the part of `sorted` outside which nothing fits.
    near: Vec<Range<usize>>,
    of_expected: Vec<Option<usize>>,
    of_actual: Vec<Option<usize>>,
    /// For each actual line, the last search that reached it and the expected line it came from.
    reached: Vec<Option<(usize, usize)>>,
}

impl<F: Fn(usize, usize) -> bool> Pairing<F> {
    /// All the lines have as many pieces. Those that fit in sorted order are paired at once.
    pub fn new<'a>(
        expected: &[impl AsRef<[Piece<'a>]>],
        actual: &[impl AsRef<[Piece<'a>]>],
        tolerance: f64,
        fits: F,
    ) -> Self {
        let (expected, actual) = (values(expected), values(actual));
        let by_column = |column: usize| {
            let sorted = sorted_by(&actual, column);
            let near = |line: &Vec<f64>| {
                let (least, most) = reach(line[column], tolerance);
                sorted.partition_point(|&other| actual[other][column] < least)
                    ..sorted.partition_point(|&other| actual[other][column] <= most)
            };
            (column, expected.iter().map(near).collect::<Vec<_>>(), sorted)
        };
        let columns = (0..expected.first().map_or(0, Vec::len)).map(by_column);
        let narrowest = columns.min_by_key(|(_, near, _)| near.iter().map(Range::len).sum::<usize>());
        let (column, near, sorted) = narrowest.unwrap_or_default();
        let in_order = sorted_by(&expected, column).into_iter().zip(sorted.clone());
        let mut pairing = Self {
            of_expected: vec![None; expected.len()],
            of_actual: vec![None; actual.len()],
            reached: vec![None; actual.len()],
            expected,
            actual,
            tolerance,
            fits,
            sorted,
            near,
        };
        for (line, partner) in in_order {
            if pairing.can_pair(line, partner) {
                (pairing.of_expected[line], pairing.of_actual[partner]) = (Some(partner), Some(line));
            }
        }
        pairing
    }

    /// Finds an expected line a partner, by a breadth-first search for a chain of swaps that frees one.
    pub fn place(&mut self, start: usize) -> bool {
        if self.of_expected[start].is_some() {
            return true;
        }
        let mut queue = VecDeque::from([start]);
        while let Some(line) = queue.pop_front() {
            let near = &self.sorted[self.near[line].clone()];
            let is_free = |&&partner: &&usize| self.of_actual[partner].is_none();
            if let Some(&free) = near.iter().filter(is_free).find(|&&partner| self.can_pair(line, partner)) {
                self.reached[free] = Some((start, line));
                self.swap_back_from(free);
                return true;
            }
            for &partner in near {
                if let Some(holder) = self.of_actual[partner]
                    && self.reached[partner].is_none_or(|(search, _)| search != start)
                    && self.can_pair(line, partner)
                {
                    self.reached[partner] = Some((start, line));
                    queue.push_back(holder);
                }
            }
        }
        false
    }

    /// The expected lines and the actual lines that have no partner.
    pub fn left_over(&self) -> [Vec<usize>; 2] {
        [&self.of_expected, &self.of_actual]
            .map(|partners| (0..partners.len()).filter(|&line| partners[line].is_none()).collect())
    }

    fn can_pair(&self, line: usize, partner: usize) -> bool {
        let is_close = |(&wanted, printed): (&f64, &f64)| {
            let (least, most) = reach(wanted, self.tolerance);
            (least..=most).contains(printed)
        };
        self.expected[line].iter().zip(&self.actual[partner]).all(is_close) && (self.fits)(line, partner)
    }

    fn swap_back_from(&mut self, mut partner: usize) {
        while let Some((_, line)) = self.reached[partner] {
            self.of_actual[partner] = Some(line);
            let Some(freed) = self.of_expected[line].replace(partner) else { return };
            partner = freed;
        }
    }
}

/// A line's last piece has no number of its own and counts as 0, so there is always a column.
fn values<'a>(lines: &[impl AsRef<[Piece<'a>]>]) -> Vec<Vec<f64>> {
    let numbers = |line: &[Piece]| {
        let own = line[..line.len() - 1].iter().map(|(_, number)| number.parse().unwrap_or(0.0));
        own.chain([0.0]).collect()
    };
    lines.iter().map(|line| numbers(line.as_ref())).collect()
}

fn sorted_by(lines: &[Vec<f64>], column: usize) -> Vec<usize> {
    let mut order: Vec<_> = (0..lines.len()).collect();
    let key = |line: usize| (lines[line][column], &lines[line]);
    order.sort_by(|&a, &b| key(a).partial_cmp(&key(b)).expect("no number is read as NaN"));
    order
}

/// A little more than the values that the tolerance allows.
fn reach(value: f64, tolerance: f64) -> (f64, f64) {
    let gap = (tolerance + 1e-9) * value.abs().max(1.0) * 1.001;
    if gap.is_finite() { (value - gap, value + gap) } else { (f64::NEG_INFINITY, f64::INFINITY) }
}

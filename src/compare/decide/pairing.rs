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
    index: Index,
    of_expected: Vec<Option<usize>>,
    of_actual: Vec<Option<usize>>,
    /// For each actual line, the last search that reached it and the expected line it came from.
    reached: Vec<Option<(usize, usize)>>,
}

/// The actual lines in strips by one column, and within a strip in the order of another.
struct Index {
    /// The two that best tell the lines apart.
    columns: [usize; 2],
    /// The values of the first column, in order.
    firsts: Vec<f64>,
    lines: Vec<usize>,
    strip: usize,
}

impl Index {
    fn new(expected: &[Vec<f64>], actual: &[Vec<f64>], tolerance: f64) -> Self {
        let values = |column: usize| {
            sorted_by(actual, column).iter().map(|&line| actual[line][column]).collect::<Vec<_>>()
        };
        let mut columns: Vec<_> = (0..expected.first().map_or(1, Vec::len)).collect();
        columns.sort_by_cached_key(|&column| {
            let values = values(column);
            expected
                .iter()
                .map(|line| within_reach(&values, |&value| value, line[column], tolerance).len())
                .sum::<usize>()
        });
        let columns = [columns[0], columns[1.min(columns.len() - 1)]];
        let (mut lines, strip) = (sorted_by(actual, columns[0]), actual.len().isqrt().max(1));
        for strip in lines.chunks_mut(strip) {
            strip.sort_by(|&one, &other| actual[one][columns[1]].total_cmp(&actual[other][columns[1]]));
        }
        Self { columns, firsts: values(columns[0]), lines, strip }
    }

    /// Every actual line that is near `line` in both columns, and a few more.
    fn near<'a>(
        &'a self,
        line: &'a [f64],
        actual: &'a [Vec<f64>],
        tolerance: f64,
    ) -> impl Iterator<Item = usize> + 'a {
        let [first, second] = self.columns;
        let range = within_reach(&self.firsts, |&value| value, line[first], tolerance);
        let strips =
            self.lines.chunks(self.strip).take(range.end.div_ceil(self.strip)).skip(range.start / self.strip);
        strips
            .flat_map(move |strip| {
                &strip[within_reach(strip, |&other| actual[other][second], line[second], tolerance)]
            })
            .copied()
    }
}

impl<F: Fn(usize, usize) -> bool> Pairing<F> {
    /// All the lines have as many pieces. Those with an obvious partner are paired at once.
    pub fn new<'a>(
        expected: &[impl AsRef<[Piece<'a>]>],
        actual: &[impl AsRef<[Piece<'a>]>],
        tolerance: f64,
        fits: F,
    ) -> Self {
        let (expected, actual) = (values(expected), values(actual));
        let index = Index::new(&expected, &actual, tolerance);
        let [lines, partners] = [&expected, &actual].map(|side| sorted_by(side, index.columns[0]));
        let has_one_number = expected.first().is_none_or(|line| line.len() <= 2);
        let mut pairing = Self {
            of_expected: vec![None; expected.len()],
            of_actual: vec![None; actual.len()],
            reached: vec![None; actual.len()],
            expected,
            actual,
            tolerance,
            fits,
            index,
        };
        // Sorted order is the best pairing of single numbers. Points take their nearest partners first, so that
        // few are left to need a long chain of swaps.
        let in_order = if has_one_number { tolerance } else { 0.0 };
        for (&line, partner) in lines.iter().zip(partners) {
            if pairing.can_pair(line, partner, in_order) {
                pairing.pair(line, partner);
            }
        }
        for closeness in
            [256.0, 64.0, 16.0, 4.0].map(|parts| tolerance / parts).into_iter().filter(|_| !has_one_number)
        {
            for &line in &lines {
                if pairing.of_expected[line].is_none()
                    && let Some(partner) = pairing.free_partner(line, closeness)
                {
                    pairing.pair(line, partner);
                }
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
            if let Some(free) = self.free_partner(line, self.tolerance) {
                self.reached[free] = Some((start, line));
                self.swap_back_from(free);
                return true;
            }
            for partner in self.index.near(&self.expected[line], &self.actual, self.tolerance) {
                if let Some(holder) = self.of_actual[partner]
                    && self.reached[partner].is_none_or(|(search, _)| search != start)
                    && self.can_pair(line, partner, self.tolerance)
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

    fn pair(&mut self, line: usize, partner: usize) {
        (self.of_expected[line], self.of_actual[partner]) = (Some(partner), Some(line));
    }

    fn free_partner(&self, line: usize, closeness: f64) -> Option<usize> {
        let mut near = self.index.near(&self.expected[line], &self.actual, closeness);
        near.find(|&partner| self.of_actual[partner].is_none() && self.can_pair(line, partner, closeness))
    }

    fn can_pair(&self, line: usize, partner: usize, closeness: f64) -> bool {
        let is_close = |(&wanted, printed): (&f64, &f64)| {
            let (least, most) = reach(wanted, closeness);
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

/// The part of `sorted` whose values are within reach of `centre`.
fn within_reach<T>(sorted: &[T], value: impl Fn(&T) -> f64, centre: f64, tolerance: f64) -> Range<usize> {
    let (least, most) = reach(centre, tolerance);
    sorted.partition_point(|item| value(item) < least)..sorted.partition_point(|item| value(item) <= most)
}

/// A little more than the values that the tolerance allows.
fn reach(value: f64, tolerance: f64) -> (f64, f64) {
    let gap = (tolerance + 1e-9) * value.abs().max(1.0) * 1.001;
    if gap.is_finite() { (value - gap, value + gap) } else { (f64::NEG_INFINITY, f64::INFINITY) }
}

//! Recognises a board printed as text. A cell out of place is wrong, even if it is only a dot or a blank.

use std::collections::BTreeSet;
use std::ops::Range;

use super::matching::{first_differing_line, matches};
use super::numbers::{is_number, same_but_for_format};
use super::text::{self, Line, trim_end};
use crate::model::{Compare, Matching};

const LEAST_SIDE: usize = 3;
const LONGEST_ROW: usize = 1000;

/// A cell's text and where it starts in its line.
pub type Cell<'a> = (usize, &'a str);

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// Single characters or numbers with blanks between them.
    Spaced,
    /// Every character is a cell.
    Dense,
}

impl Layout {
    /// A prompt may come before the first row, so this takes the cells that end the line.
    fn cells(self, line: &str) -> Vec<Cell<'_>> {
        let line = if line.len() > LONGEST_ROW { "" } else { trim_end(line) };
        if self == Self::Dense {
            let start =
                line.rfind(": ").filter(|_| line.starts_with(char::is_alphabetic)).map_or(0, |at| at + 2);
            let glyphs = line.char_indices().filter(|&(at, _)| at >= start);
            return glyphs.map(|(at, glyph)| (at, &line[at..at + glyph.len_utf8()])).collect();
        }
        let words =
            line.split_whitespace().rev().take_while(|word| word.chars().count() == 1 || is_number(word));
        let mut cells: Vec<_> =
            words.map(|word| (word.as_ptr().addr() - line.as_ptr().addr(), word)).collect();
        cells.reverse();
        cells
    }

    /// The run of lines around `at` that have as many cells as it does.
    fn board(self, lines: &[Line], at: usize) -> Option<Range<usize>> {
        let width = self.cells(lines[at].text).len();
        let fits = |index: &usize| self.cells(lines[*index].text).len() == width;
        let labelled = |index: &usize| {
            let line = lines[*index].text;
            self.cells(line).first().is_some_and(|&(start, _)| !line[..start].trim().is_empty())
        };
        if width < LEAST_SIDE {
            return None;
        }
        let start = (0..=at)
            .rev()
            .take_while(fits)
            .find(|index| labelled(index) || *index == 0 || !fits(&(index - 1)))?;
        let end = at + 1 + (at + 1..lines.len()).take_while(|index| fits(index) && !labelled(index)).count();
        (end - start >= LEAST_SIDE && self.is_picture(&lines[start..end])).then_some(start..end)
    }

    /// Sums, times and words of one length line up too.
    fn is_picture(self, rows: &[Line]) -> bool {
        let cells = || rows.iter().take(50).flat_map(|row| self.cells(row.text)).map(|(_, cell)| cell);
        let share =
            |test: fn(&str) -> bool| cells().filter(|cell| test(cell)).count() * 100 / cells().count();
        let symbols = share(|cell| !cell.contains(char::is_alphanumeric) && cell != " ");
        let few_kinds = cells().collect::<BTreeSet<_>>().len() <= 3;
        match self {
            Self::Spaced => !(share(is_number) >= 50 && cells().any(|cell| cell == "=")),
            Self::Dense => symbols >= 40 && share(is_number) < 40 || few_kinds && cells().count() >= 16,
        }
    }
}

pub struct WrongCell<'a> {
    /// The board's lines.
    pub lines: Range<usize>,
    pub column: usize,
    pub expected: Cell<'a>,
    pub actual: Cell<'a>,
}

impl WrongCell<'_> {
    pub fn is_letter_case(&self) -> bool {
        self.expected.1.to_lowercase() == self.actual.1.to_lowercase()
    }
}

/// Whether the first difference between two texts puts something else in a cell of a board.
pub fn differs_in_a_cell(expected: &str, actual: &str, rules: &Compare) -> bool {
    let selected = [expected, actual].map(|text| text::select(text, rules));
    let [expected, actual] = selected.each_ref().map(|text| text::lines(text, rules));
    let at = first_differing_line(&expected, &actual, rules);
    rules.matching == Matching::Equal
        && !rules.any_order
        && wrong_cell(&expected, &actual, at, rules).is_some_and(|cell| !cell.is_letter_case())
}

/// The cell that differs, if line `at` is a row of a board.
pub fn wrong_cell<'a>(
    expected: &[Line<'a>],
    actual: &[Line<'a>],
    at: usize,
    rules: &Compare,
) -> Option<WrongCell<'a>> {
    let (wanted, printed) = (expected.get(at)?.text, actual.get(at)?.text);
    let cell_rules =
        Compare { ignore: rules.ignore, tolerance: rules.tolerance, exact: true, ..Compare::default() };
    let (layout, board) = [Layout::Spaced, Layout::Dense]
        .into_iter()
        .find_map(|layout| Some((layout, layout.board(expected, at)?)))?;
    let (wanted_cells, printed_cells) = (layout.cells(wanted), layout.cells(printed));
    // With a row more or less, the cells do not line up.
    if layout.board(actual, at).is_none_or(|rows| rows != board) || wanted_cells.len() != printed_cells.len()
    {
        return None;
    }
    if wanted[..wanted_cells[0].0].trim() != printed[..printed_cells[0].0].trim() {
        return None;
    }
    let column =
        wanted_cells.iter().zip(&printed_cells).position(|(e, a)| !matches(e.1, a.1, &cell_rules))?;
    let (expected, actual) = (wanted_cells[column], printed_cells[column]);
    let same_number =
        is_number(expected.1) && is_number(actual.1) && same_but_for_format(expected.1, actual.1);
    (!same_number).then_some(WrongCell { lines: board, column, expected, actual })
}

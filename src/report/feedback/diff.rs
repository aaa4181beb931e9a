//! The expected and the actual lines paired up, with what differs picked out and white space shown.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::span::{Line, Tone, omission};
use crate::model::{Difference, Excerpt};
use crate::report::words;

/// Characters kept of a line of text, and of a row of a board. Two boards must fit side by side.
const TEXT_WIDTH: usize = 110;
const GRID_WIDTH: usize = 64;
/// A diff's time grows with the square of this. A deadline would make the output vary.
const MOST_LINES: usize = 100;

pub struct Diff {
    /// What was compared, if not the output.
    pub subject: Option<String>,
    pub grid: bool,
    pub rows: Vec<Row>,
}

/// Each pair is the expected side, then the actual one.
#[derive(Default)]
pub struct Row {
    pub sides: [Option<Line>; 2],
    pub differs: bool,
    /// The terminal column of the first difference, on the row that has it.
    pub carets: [Option<usize>; 2],
}

impl Row {
    pub fn sign(&self) -> &'static str {
        match self.sides {
            _ if !self.differs => " ",
            [_, None] => "-",
            [None, _] => "+",
            _ => "≠",
        }
    }
}

type Pair = [Option<usize>; 2];

impl Diff {
    pub fn new(difference: &Difference) -> Self {
        let excerpts = [&difference.expected, &difference.actual];
        let sides = [0, 1].map(|side| Side::new(excerpts[side], excerpts[1 - side]));
        let mut pairs = if difference.grid { row_by_row(&sides) } else { aligned(&sides) };
        let lines_after = drop_ragged_end(&mut pairs, &sides);
        let first =
            pairs.iter().position(|pair| (0..2).any(|side| sides[side].mark_on(pair[side]).is_some()));

        let mut rows = Vec::new();
        rows.extend(omitted(excerpts.map(|excerpt| excerpt.lines_before), "earlier line"));
        for (index, &pair) in pairs.iter().enumerate() {
            // Whatever differs before the first difference, the case's rules allow.
            let allowed = first.is_some_and(|first| index < first);
            rows.push(row(&sides, pair, difference.grid, allowed));
        }
        rows.extend(omitted(lines_after, "more line"));
        for side in (0..2).filter(|&side| sides[side].is_nothing()) {
            if let Some(row) = rows.first_mut() {
                row.sides[side] = Some(Line::of(Tone::Aside, "(nothing)"));
            }
        }
        let subject = difference.subject.as_deref().map(|subject| words::line(subject).into());
        Self { subject, grid: difference.grid, rows }
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.rows.iter().flat_map(|row| row.sides.iter().flatten())
    }
}

struct Side<'a> {
    excerpt: &'a Excerpt,
    lines: Vec<Vec<char>>,
    lines_after: usize,
    mark: Option<(usize, usize)>,
}

impl<'a> Side<'a> {
    fn new(excerpt: &'a Excerpt, other: &Excerpt) -> Self {
        let characters = |line: &String| {
            let safe = crate::compare::printable(line.as_bytes());
            safe.chars().map(|character| if character == '\n' { '␊' } else { character }).collect()
        };
        let lines: Vec<_> = excerpt.lines.iter().take(MOST_LINES).map(characters).collect();
        // Where only the final line break differs, the side that has it is marked past its end.
        let same_end = other.unterminated && other.lines.last() == excerpt.lines.last();
        let at_end =
            other.mark.filter(|&(line, column)| same_end && line + 1 == other.lines.len() && column > 0);
        let mark = excerpt.mark.or(at_end.map(|(_, column)| (excerpt.lines.len() - 1, column)));
        Self { mark, lines_after: excerpt.lines_after + excerpt.lines.len() - lines.len(), lines, excerpt }
    }

    fn is_nothing(&self) -> bool {
        self.lines.is_empty() && self.excerpt.lines_before == 0 && self.lines_after == 0
    }

    fn mark_on(&self, line: Option<usize>) -> Option<usize> {
        self.mark.filter(|&(marked, _)| Some(marked) == line).map(|(_, column)| column)
    }

    fn has_break_after(&self, line: usize) -> bool {
        !(self.excerpt.unterminated && self.lines_after == 0 && line + 1 == self.lines.len())
    }
}

fn omitted(numbers: [usize; 2], noun: &str) -> Option<Row> {
    let sides = numbers.map(|number| (number > 0).then(|| omission(number, noun)));
    (numbers != [0, 0]).then(|| Row { sides, ..Row::default() })
}

fn zipped(expected: Range<usize>, actual: Range<usize>) -> impl Iterator<Item = Pair> {
    (0..expected.len().max(actual.len()))
        .map(move |step| [expected.clone().nth(step), actual.clone().nth(step)])
}

fn row_by_row([expected, actual]: &[Side; 2]) -> Vec<Pair> {
    zipped(0..expected.lines.len(), 0..actual.lines.len()).collect()
}

/// Lines before the first difference pair off backwards from it, and the rest as a diff finds best.
fn aligned(sides: &[Side; 2]) -> Vec<Pair> {
    // A side has no mark if it ends before the first difference.
    let marked = sides.iter().any(|side| side.mark.is_some());
    let starts = sides.each_ref().map(|side| match side.mark {
        Some((line, _)) => line.min(side.lines.len()),
        None if marked => side.lines.len(),
        None => 0,
    });
    let before = (1..=starts[0].max(starts[1])).rev();
    let mut pairs: Vec<Pair> = before.map(|back| starts.map(|start| start.checked_sub(back))).collect();
    let [expected, actual] = [0, 1]
        .map(|side| sides[side].lines[starts[side]..].iter().map(|line| trimmed(line)).collect::<Vec<_>>());
    for step in capture_diff_slices(Algorithm::Myers, &expected, &actual) {
        let moved = |range: Range<usize>, by: usize| range.start + by..range.end + by;
        pairs.extend(zipped(moved(step.old_range(), starts[0]), moved(step.new_range(), starts[1])));
    }
    pairs
}

/// Where one excerpt stops short of its text's end, the other's last lines only seem to have no partner.
/// Returns how many lines of each side are then left out.
fn drop_ragged_end(pairs: &mut Vec<Pair>, sides: &[Side; 2]) -> [usize; 2] {
    let mut lines_after = sides.each_ref().map(|side| side.lines_after);
    for (side, other) in [(0, 1), (1, 0)].into_iter().filter(|&(_, other)| sides[other].lines_after > 0) {
        let beyond_mark = |pair: &Pair| pair[side] > sides[side].mark.map(|mark| mark.0);
        while pairs.pop_if(|pair| pair[other].is_none() && beyond_mark(pair)).is_some() {
            lines_after[side] += 1;
        }
    }
    lines_after
}

fn trimmed(line: &[char]) -> &[char] {
    &line[..line.iter().rposition(|character| !is_blank(*character)).map_or(0, |last| last + 1)]
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t')
}

fn row(sides: &[Side; 2], pair: Pair, grid: bool, allowed: bool) -> Row {
    let whole = [0, 1].map(|side| pair[side].map(|line| sides[side].lines[line].as_slice()));
    let alike = whole[0].map(trimmed) == whole[1].map(trimmed);
    let marks = [0, 1].map(|side| sides[side].mark_on(pair[side]));
    // Across from a missing or extra line, the other side's mark is on a line that is right.
    let marks = if alike && marks.contains(&None) { [None, None] } else { marks };
    let marked = marks != [None, None];
    let differs = marked || !allowed && !alike;
    // Blanks at the end of a line would only distract from any other difference.
    let texts = if alike && marked || grid { whole } else { whole.map(|text| text.map(trimmed)) };

    let width = if grid { GRID_WIDTH } else { TEXT_WIDTH };
    // A board's rows are all cut at the same column; a line of text, around its own mark.
    let focus = if grid { sides.each_ref().map(|side| side.mark.map(|mark| mark.1)) } else { marks };
    let start = focus.into_iter().flatten().min().filter(|&at| at + 6 > width).map_or(0, |at| at - width / 2);
    let windows = texts.map(|text| {
        let text = text.unwrap_or_default();
        &text[start.min(text.len())..(start + width).min(text.len())]
    });
    let mut changes = match differs {
        true if grid => changed_cells(windows),
        true => changed_words(windows),
        false => windows.map(|window| vec![false; window.len()]),
    };
    let breaks = [0, 1].map(|side| pair[side].map(|line| sides[side].has_break_after(line)));

    let mut row = Row { differs, ..Row::default() };
    for side in 0..2 {
        let Some(text) = texts[side] else { continue };
        let mark = marks[side].map(|mark| mark.saturating_sub(start));
        if grid && let Some(cell) = mark.and_then(|mark| changes[side].get_mut(mark)) {
            *cell = true;
        }
        let mut line = Line::of(Tone::Aside, if start > 0 { "…" } else { "" });
        row.carets[side] = draw(&mut line, windows[side], &changes[side], mark, differs && !grid);
        if text.len() > start + width {
            line.push(Tone::Aside, "…");
        } else if differs && !grid && breaks[side] == Some(true) {
            let other = 1 - side;
            if text.is_empty() || breaks[other] == Some(false) && alike {
                line.push(Tone::Changed, "⏎");
            }
        }
        row.sides[side] = Some(line);
    }
    row
}

/// Returns the terminal column of the character at `mark`.
fn draw(
    line: &mut Line,
    text: &[char],
    changed: &[bool],
    mark: Option<usize>,
    blanks: bool,
) -> Option<usize> {
    let mut caret = None;
    for (index, &character) in text.iter().enumerate() {
        if mark == Some(index) {
            caret = Some(line.width());
        }
        let beside = [index.wrapping_sub(1), index + 1];
        // One space between two words is plain to see, unless it is all that changed.
        let between_words = beside.iter().all(|&at| text.get(at).is_some_and(|next| !is_blank(*next)));
        let alone = changed[index] && !beside.iter().any(|&at| changed.get(at) == Some(&true));
        let shown = match character {
            '\t' => '→',
            ' ' if blanks && (!between_words || alone) || changed[index] && mark == Some(index) => '·',
            other => other,
        };
        let tone = match changed[index] {
            true => Tone::Changed,
            false if shown != character => Tone::Aside,
            false => Tone::Plain,
        };
        line.push(tone, shown.encode_utf8(&mut [0; 4]));
    }
    mark.map(|mark| caret.unwrap_or_else(|| line.width() + mark.saturating_sub(text.len()).min(2)))
}

fn changed_cells(rows: [&[char]; 2]) -> [Vec<bool>; 2] {
    [0, 1].map(|side| {
        let other = |column: usize| rows[1 - side].get(column).copied().unwrap_or(' ');
        rows[side].iter().enumerate().map(|(column, &cell)| cell != other(column)).collect()
    })
}

fn changed_words(lines: [&[char]; 2]) -> [Vec<bool>; 2] {
    let words = lines.map(|line| {
        line.chunk_by(|one, next| one.is_alphanumeric() && next.is_alphanumeric()).collect::<Vec<_>>()
    });
    let mut changed = [Vec::new(), Vec::new()];
    for step in capture_diff_slices(Algorithm::Myers, &words[0], &words[1]) {
        for (side, range) in [step.old_range(), step.new_range()].into_iter().enumerate() {
            let length = words[side][range].iter().map(|word| word.len()).sum();
            changed[side].extend(std::iter::repeat_n(step.tag() != DiffTag::Equal, length));
        }
    }
    changed
}

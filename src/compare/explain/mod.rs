//! Names the cause of a difference between two texts in one sentence. No pass depends on it.

mod figures;
mod grid;
mod lines;
mod words;

use super::display::{clip, quote};
use super::evidence::{Place, excerpt};
use super::matching::{first_absent, matches, same_key};
use super::mismatch::Mismatch;
use super::presentation::same_substance;
use super::text::{self, Line};
use super::unordered::unpaired;
use crate::model::{Cause, Compare, Difference, Matching};

pub use grid::cell_sentence;

/// What the two programs did after printing the texts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scene {
    pub expected_waits: bool,
    pub actual_waits: bool,
    /// The student's program ended, and the reference went on reading.
    pub left_input_unread: bool,
    /// The reference ended, and the student's program went on reading.
    pub should_have_ended: bool,
    /// The reference has read before and is about to read again.
    pub between_reads: bool,
    /// What it will read is a line, not the end of input.
    pub line_is_next: bool,
    /// The text starts on the line of the last prompt.
    pub continues_prompt: bool,
}

struct Finding {
    cause: Cause,
    sentence: String,
    /// Where the difference starts in the expected line and in the actual line, in bytes.
    columns: (usize, usize),
}

impl Finding {
    fn new(cause: Cause, sentence: impl Into<String>) -> Self {
        Self { cause, sentence: sentence.into(), columns: (0, 0) }
    }

    fn at(self, expected: usize, actual: usize) -> Self {
        Self { columns: (expected, actual), ..self }
    }
}

/// For texts that do not match under the rules.
pub fn texts(expected: &str, actual: &str, rules: &Compare, scene: Scene) -> Mismatch {
    let expected_text =
        if rules.matching == Matching::Regex { expected.into() } else { text::select(expected, rules) };
    let actual_text = text::select(actual, rules);
    let (expected, actual) = (text::lines(&expected_text, rules), text::lines(&actual_text, rules));
    let mut board = None;
    let (finding, wanted, printed) = match rules.matching {
        Matching::Regex => {
            let sentence =
                format!("the output does not match the pattern {}", quote(text::trim_end(&expected_text)));
            (Finding::new(Cause::WrongText, sentence), 0, actual.len())
        }
        Matching::Contains => absent(&expected, &actual, rules),
        Matching::Equal if rules.any_order => unordered(&expected, &actual, rules),
        Matching::Equal => {
            let same = |(e, a): &(&Line, &Line)| same_key(&e.key, &a.key, rules);
            let at = expected.iter().zip(&actual).take_while(same).count();
            let finding = match grid::wrong_cell(&expected, &actual, at, rules) {
                Some((finding, rows)) => {
                    board = Some(rows);
                    finding
                }
                None => lines::explain(&expected, &actual, at, rules, scene, [&expected_text, &actual_text]),
            };
            (finding, at, at)
        }
    };
    let place = |lines: &[Line], index: usize, column| match lines.get(index) {
        Some(line) => Place { line: line.number, column },
        None => Place { line: lines.last().map_or(0, |last| last.number + 1), column: 0 },
    };
    let rows = |lines: &[Line]| {
        let number = |index| place(lines, index, 0).line;
        board.as_ref().map(|rows| number(rows.start)..number(rows.end))
    };
    let mark = place(&actual, printed, finding.columns.1);
    let difference = Difference {
        subject: None,
        expected: excerpt(&expected_text, place(&expected, wanted, finding.columns.0), rows(&expected)),
        actual: excerpt(&actual_text, mark, rows(&actual)),
        grid: board.is_some(),
    };
    let line_start: usize = actual_text.split_inclusive('\n').take(mark.line).map(str::len).sum();
    Mismatch {
        difference: Some(Box::new(difference)),
        offset: line_start + mark.column,
        cut_short: printed >= actual.len() || expected_text.starts_with(actual_text.as_ref()),
        ..Mismatch::new(finding.cause, finding.sentence)
    }
}

fn absent(expected: &[Line], actual: &[Line], rules: &Compare) -> (Finding, usize, usize) {
    let index = first_absent(expected, actual, rules).unwrap_or(0);
    let wanted = expected.get(index).map_or("", |line| line.text);
    let misplaced = index > 0 && !rules.any_order && actual.iter().any(|line| line.text.contains(wanted));
    let sentence = match misplaced {
        true => format!(
            "the output does not have {} right after {}",
            quote(wanted),
            quote(expected[index - 1].text)
        ),
        false => format!("the output does not contain {}", quote(wanted)),
    };
    let nearest = most_like(wanted, actual, 0..actual.len());
    (Finding::new(Cause::WrongText, sentence), index, nearest.unwrap_or(actual.len()))
}

fn unordered(expected: &[Line], actual: &[Line], rules: &Compare) -> (Finding, usize, usize) {
    let (missing, extra) = unpaired(expected, actual, rules);
    let Some(&wanted) = missing.first() else {
        let printed = extra.first().copied().unwrap_or(0);
        return (lines::extra(actual.get(printed).map_or("", |line| line.text), 1), expected.len(), printed);
    };
    match most_like(expected[wanted].text, actual, extra) {
        Some(printed) => {
            (words::explain(expected[wanted].text, actual[printed].text, rules), wanted, printed)
        }
        None => (lines::missing(expected[wanted].text, 1), wanted, actual.len()),
    }
}

fn most_like(wanted: &str, lines: &[Line], among: impl IntoIterator<Item = usize>) -> Option<usize> {
    let scored = among.into_iter().take(200).map(|index| (words::likeness(wanted, lines[index].text), index));
    let best = scored.filter(|&(likeness, _)| likeness >= 0.5).reduce(|a, b| if b.0 > a.0 { b } else { a });
    best.map(|(_, index)| index)
}

/// Says so if one character stands for another all through the run, and nothing else is wrong.
pub fn character_throughout(expected: &str, actual: &str, rules: &Compare, mismatch: &mut Mismatch) {
    let (expected, actual) = (text::select(expected, rules), text::select(actual, rules));
    let (expected, actual) = (text::lines(&expected, rules), text::lines(&actual, rules));
    let same_length = |(e, a): (&Line, &Line)| e.text.chars().count() == a.text.chars().count();
    if expected.len() != actual.len() || !expected.iter().zip(&actual).all(same_length) {
        return;
    }
    let pairs = || expected.iter().zip(&actual).flat_map(|(e, a)| e.text.chars().zip(a.text.chars()));
    let Some((wanted, printed)) = pairs().find(|(e, a)| e != a) else { return };
    let always = pairs().all(|(e, a)| a == if e == wanted { printed } else { e });
    let repeated = pairs().filter(|&(e, _)| e == wanted).nth(1).is_some();
    let other_cause = matches!(
        mismatch.cause,
        Cause::LetterCase | Cause::Misspelling | Cause::WrongNumber | Cause::NumberFormat
    );
    if !always || !repeated || other_cause {
        return;
    }
    let name = |glyph: char| match glyph {
        ' ' => "a space".to_owned(),
        '\t' => "a tab".to_owned(),
        _ => format!("\"{}\"", clip(&glyph.to_string(), 1)),
    };
    let sentence = format!("the program prints {} wherever {} is expected", name(printed), name(wanted));
    if mismatch.cause == Cause::WrongCell {
        mismatch.notes.push(sentence);
    } else {
        (mismatch.cause, mismatch.explanation) = (Cause::CharacterThroughout, sentence);
    }
}

/// Compares a text that has no turns, such as a file.
pub fn part(expected: &str, actual: &str, rules: &Compare) -> Option<Mismatch> {
    if matches(expected, actual, rules) {
        return None;
    }
    let mut mismatch = texts(expected, actual, rules, Scene::default());
    mismatch.presentation = mismatch.may_be_presentation() && same_substance(expected, actual, rules);
    Some(mismatch)
}

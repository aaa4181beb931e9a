//! Names the cell in which two screens differ.

use std::cmp::Ordering;

use super::evidence::{Place, excerpt};
use super::finding::cell_sentence;
use super::mismatch::Mismatch;
use super::texts;
use crate::compare::decide::matching::matches;
use crate::compare::decide::screens::{Flaw, WrongScreen, WrongScreens, has_words};
use crate::compare::decide::text::trim_end;
use crate::compare::display::{clip, colour_name, quote};
use crate::model::{Cause, Compare, Difference, Excerpt, Tint, Transcript, Turn};
use crate::run::{SCREEN_COLUMNS, Screen};

pub fn explain(
    found: &WrongScreens,
    expected: &Transcript,
    actual: &Transcript,
    rules: &Compare,
) -> Option<Mismatch> {
    let parting = found.parting.map(|(turn, order)| parting(order).at(Some(turn)));
    let mut mismatch = match &found.first {
        None => parting?,
        Some(first) => {
            let mut mismatch = screen(first, rules);
            if first.presentation {
                mismatch.add_later(found.worse.as_ref().map(|worse| screen(worse, rules)).or(parting));
            } else if let Some(parting) = parting.filter(|parting| parting.turn == first.turn) {
                mismatch.cut_short = parting.cut_short;
                mismatch.notes.push(parting.explanation);
            }
            mismatch
        }
    };
    let drew = |run: &Transcript, turn| run.turns.get(turn).map(|turn: &Turn| !turn.output.is_empty());
    if actual.is_silent() {
        mismatch.blame_silence(actual);
    } else if let Some(turn) = mismatch.turn.filter(|_| mismatch.cause == Cause::WrongCell)
        && (drew(expected, turn), drew(actual, turn)) == (Some(true), Some(false))
    {
        let ask = "is the terminal in raw mode, so that a key needs no Enter, and is the output flushed?";
        mismatch.notes.push(format!("the program printed nothing in this turn; {ask}"));
    }
    Some(mismatch)
}

fn parting(order: Ordering) -> Mismatch {
    if order.is_gt() {
        return Mismatch::new(
            Cause::KeptGoing,
            "the program waited for another key when it should have ended",
        );
    }
    let sentence = "the program ended when it should have waited for another key";
    Mismatch { cut_short: true, ..Mismatch::new(Cause::StoppedEarly, sentence) }
}

fn screen(wrong: &WrongScreen, rules: &Compare) -> Mismatch {
    let (screens, row, (column, mut mismatch)) = match &wrong.flaw {
        Flaw::Text(both) => return texts::without_turns(both).at(wrong.turn),
        Flaw::Glyph { screens, row } => (screens, *row, wrong_glyph(screens, *row, rules)),
        Flaw::Colour { screens, row, column } => {
            (screens, *row, (*column, wrong_colour(screens, *row, *column)))
        }
    };
    let [wanted, shown] = screens.each_ref().map(Screen::text);
    let height =
        [&wanted, &shown].iter().filter_map(|rows| rows.iter().rposition(|row| !row.is_empty())).max();
    let height = height.unwrap_or(0).max(row) + 1;
    let side = |mut rows: Vec<String>| {
        // The marked cell may be a blank past the end of its row.
        rows[row] = format!("{:width$}", rows[row], width = column + 1);
        let column = rows[row].chars().take(column).map(char::len_utf8).sum();
        excerpt(&(rows[..height].join("\n") + "\n"), Place { line: row, column }, Some(0..height))
    };
    let mut difference =
        Difference { subject: None, expected: side(wanted), actual: side(shown), grid: true };
    if mismatch.cause == Cause::WrongColour {
        difference.expected.tints = tints(&screens[0], &difference.expected);
        difference.actual.tints = tints(&screens[1], &difference.actual);
    }
    mismatch.difference = Some(Box::new(difference));
    mismatch.at(wrong.turn)
}

fn tints(screen: &Screen, shown: &Excerpt) -> Vec<Tint> {
    let mut tints = Vec::new();
    for (line, row) in screen.rows.iter().skip(shown.lines_before).take(shown.lines.len()).enumerate() {
        let mut column = 0;
        for cells in row.cells().chunk_by(|one, next| one.visible_colours() == next.visible_colours()) {
            let ((ink, paper), width) = (cells[0].visible_colours(), cells.len() as u8);
            tints.extend(ink.or(paper).map(|_| Tint { line, column, width, ink, paper }));
            column += width;
        }
    }
    tints
}

/// The first column that matters, and what is wrong there.
fn wrong_glyph(screens: &[Screen; 2], row: usize, rules: &Compare) -> (usize, Mismatch) {
    let [wanted, shown] = screens.each_ref().map(|screen| screen.rows[row].cells());
    let [wanted_text, shown_text] = screens.each_ref().map(|screen| screen.rows[row].text());
    let differing = || (0..SCREEN_COLUMNS).filter(|&column| wanted[column].glyph != shown[column].glyph);
    // The rules excuse a cell if putting it right changes nothing that they compare.
    let counts = |&column: &usize| {
        let glyph = |at: usize| if at == column { wanted[at].glyph } else { shown[at].glyph };
        !matches(shown_text, trim_end(&(0..SCREEN_COLUMNS).map(glyph).collect::<String>()), rules)
    };
    let column = differing().find(counts).or(differing().next()).unwrap_or(0);
    let [glyph, shown_glyph] = [wanted, shown].map(|cells| cells[column].glyph.to_string());
    let mut mismatch =
        Mismatch::new(Cause::WrongCell, cell_sentence(row + 1, column + 1, &shown_glyph, &glyph));
    if has_words(wanted_text) {
        mismatch.notes.push(format!("row {} should read {}", row + 1, quote(wanted_text.trim())));
    }
    (column, mismatch)
}

fn wrong_colour(screens: &[Screen; 2], row: usize, column: usize) -> Mismatch {
    let [wanted, shown] = screens.each_ref().map(|screen| screen.rows[row].cells()[column]);
    let ((ink, paper), (shown_ink, shown_paper)) = (wanted.visible_colours(), shown.visible_colours());
    let glyph = if shown.glyph == ' ' { "a blank".into() } else { clip(&shown.glyph.to_string(), 1) };
    let (word, default, wanted, shown) = match paper == shown_paper {
        true => ("in", "the default colour", ink, shown_ink),
        false => ("on", "the default background", paper, shown_paper),
    };
    let (wanted, shown) = (colour_name(wanted, default), colour_name(shown, default));
    let sentence =
        format!("row {}, column {} shows {glyph} {word} {shown}; expected {wanted}", row + 1, column + 1);
    Mismatch::new(Cause::WrongColour, sentence)
}

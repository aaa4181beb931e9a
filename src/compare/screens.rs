//! Compares what two full-screen programs show after every key.

use super::display::{colour_name, quote};
use super::evidence::{Place, excerpt};
use super::explain::{self, cell_sentence};
use super::matching::matches;
use super::mismatch::Mismatch;
use super::presentation::same_substance;
use super::text::{self, Kind, decode, tokens};
use crate::model::{Case, Cause, Compare, Difference, Ending, Form, Matching, Transcript, Turn};
use crate::run::{SCREEN_COLUMNS, SCREEN_ROWS, Screen, Terminal};

pub fn compare(expected: &Transcript, actual: &Transcript, case: &Case) -> Option<Mismatch> {
    let rules = &case.compare;
    let last_turn = (actual.form == Form::Keys).then(|| actual.turns.len() - 1);
    let mut mismatch = if case.expect.is_some() && expected.form == Form::Whole {
        let shown = last_screen(&actual.turns).text().join("\n");
        let rules = Compare { exact: false, ..rules.clone() };
        explain::part(&decode(&expected.output()), &shown, &rules)?.at(last_turn)
    } else if expected.form == Form::Whole || actual.form == Form::Whole {
        compare_screens(&last_screen(&expected.turns), &last_screen(&actual.turns), rules)?.at(last_turn)
    } else {
        after_every_key(expected, actual, rules)?
    };
    let drew = |run: &Transcript, turn| run.turns.get(turn).map(|turn: &Turn| !turn.output.is_empty());
    if actual.turns.iter().all(|turn| turn.output.is_empty()) {
        mismatch.blame_silence(actual);
    } else if let Some(turn) = mismatch.turn.filter(|_| mismatch.cause == Cause::WrongCell)
        && (drew(expected, turn), drew(actual, turn)) == (Some(true), Some(false))
    {
        let ask = "is the terminal in raw mode, so that a key needs no Enter, and is the output flushed?";
        mismatch.notes.push(format!("the program printed nothing in this turn; {ask}"));
    }
    Some(mismatch)
}

pub fn last_screen(turns: &[Turn]) -> Screen {
    let mut terminal = Terminal::new();
    turns.iter().for_each(|turn| terminal.feed(&turn.output));
    terminal.screen()
}

/// The two screens after each turn that both programs reached.
pub fn both_screens(expected: &Transcript, actual: &Transcript) -> impl Iterator<Item = (Screen, Screen)> {
    let (mut reference, mut student) = (Terminal::new(), Terminal::new());
    expected.turns.iter().zip(&actual.turns).map(move |(wanted, printed)| {
        reference.feed(&wanted.output);
        student.feed(&printed.output);
        (reference.screen(), student.screen())
    })
}

fn after_every_key(expected: &Transcript, actual: &Transcript, rules: &Compare) -> Option<Mismatch> {
    let ending = wrong_ending(expected, actual);
    if expected.turns.iter().zip(&actual.turns).all(|(e, a)| e.output == a.output) {
        return ending;
    }
    let mut mismatches = both_screens(expected, actual)
        .enumerate()
        .filter_map(|(turn, (wanted, shown))| Some(compare_screens(&wanted, &shown, rules)?.at(Some(turn))));
    let Some(mut first) = mismatches.next() else { return ending };
    if first.presentation {
        if let Some(later) = mismatches.find(|later| !later.presentation).or(ending) {
            first.presentation = false;
            first.add_later(later);
        }
    } else if let Some(ending) = ending.filter(|ending| ending.turn == first.turn) {
        first.cut_short = ending.cut_short;
        first.notes.push(ending.explanation);
    }
    Some(first)
}

fn wrong_ending(expected: &Transcript, actual: &Transcript) -> Option<Mismatch> {
    let progress = |run: &Transcript| (run.turns.len(), run.ending == Ending::Waiting);
    let mismatch = match progress(actual).cmp(&progress(expected)) {
        std::cmp::Ordering::Equal => return None,
        std::cmp::Ordering::Less => Mismatch {
            cut_short: true,
            ..Mismatch::new(
                Cause::StoppedEarly,
                "the program ended when it should have waited for another key",
            )
        },
        std::cmp::Ordering::Greater => {
            Mismatch::new(Cause::KeptGoing, "the program waited for another key when it should have ended")
        }
    };
    Some(mismatch.at(Some(expected.turns.len().min(actual.turns.len()) - 1)))
}

fn compare_screens(expected: &Screen, actual: &Screen, rules: &Compare) -> Option<Mismatch> {
    if expected == actual {
        return None;
    }
    let (wanted, shown) = (expected.text(), actual.text());
    let (wanted_text, shown_text) = (wanted.join("\n"), shown.join("\n"));
    let (row, column, mut mismatch) = if matches(&wanted_text, &shown_text, rules) {
        wrong_colour(expected, actual, &wanted, rules)?
    } else if rules.matching != Matching::Equal || rules.any_order {
        return explain::part(&wanted_text, &shown_text, rules);
    } else {
        let (row, column, mut mismatch) = wrong_glyph(expected, actual, [&wanted, &shown], rules)?;
        mismatch.presentation &= wrong_colour(expected, actual, &wanted, rules).is_none();
        (row, column, mismatch)
    };
    let height =
        [&wanted, &shown].iter().filter_map(|rows| rows.iter().rposition(|row| !row.is_empty())).max();
    let height = height.unwrap_or(0).max(row) + 1;
    let side = |mut rows: Vec<String>| {
        // The marked cell may be a blank past the end of its row.
        rows[row] = format!("{:width$}", rows[row], width = column + 1);
        let column = rows[row].chars().take(column).map(char::len_utf8).sum();
        excerpt(&(rows[..height].join("\n") + "\n"), Place { line: row, column }, Some(0..height))
    };
    let difference = Difference { subject: None, expected: side(wanted), actual: side(shown), grid: true };
    mismatch.difference = Some(Box::new(difference));
    Some(mismatch)
}

fn wrong_glyph(
    expected: &Screen,
    actual: &Screen,
    [wanted, shown]: [&[String]; 2],
    rules: &Compare,
) -> Option<(usize, usize, Mismatch)> {
    let mut rows: Vec<_> =
        (0..SCREEN_ROWS).filter(|&row| !matches(&wanted[row], &shown[row], rules)).collect();
    // On a board, white space is position. Only a row of words can be wrong in presentation alone.
    let presentation = !rows.is_empty()
        && rows
            .iter()
            .all(|&row| has_words(&wanted[row]) && same_substance(&wanted[row], &shown[row], rules));
    if rows.is_empty() {
        rows.extend((0..SCREEN_ROWS).find(|&row| wanted[row] != shown[row]));
    }
    let row = *rows.first()?;
    let (wanted_cells, shown_cells) = (&expected.rows[row], &actual.rows[row]);
    let differing =
        || (0..SCREEN_COLUMNS).filter(|&column| wanted_cells[column].glyph != shown_cells[column].glyph);
    // The rules excuse a cell if putting it right changes nothing that they compare.
    let counts = |&column: &usize| {
        let glyph = |at: usize| if at == column { wanted_cells[at].glyph } else { shown_cells[at].glyph };
        !matches(&shown[row], text::trim_end(&(0..SCREEN_COLUMNS).map(glyph).collect::<String>()), rules)
    };
    let column = differing().find(counts).or(differing().next())?;
    let [glyph, shown_glyph] = [wanted_cells, shown_cells].map(|cells| cells[column].glyph.to_string());
    let mut mismatch =
        Mismatch::new(Cause::WrongCell, cell_sentence(row + 1, column + 1, &shown_glyph, &glyph));
    if has_words(&wanted[row]) {
        mismatch.notes.push(format!("row {} should read {}", row + 1, quote(wanted[row].trim())));
    }
    Some((row, column, Mismatch { presentation, ..mismatch }))
}

fn has_words(row: &str) -> bool {
    let varied = |word: &str| word.chars().collect::<std::collections::BTreeSet<_>>().len() >= 3;
    tokens(row).any(|token| token.kind == Kind::Word && varied(token.text))
}

fn wrong_colour(
    expected: &Screen,
    actual: &Screen,
    text: &[String],
    rules: &Compare,
) -> Option<(usize, usize, Mismatch)> {
    if !rules.colour {
        return None;
    }
    let may_shift =
        rules.ignore.spacing || rules.ignore.blank_lines || rules.ignore.punctuation || rules.any_order;
    let picked = |row: usize, column: usize| {
        let at = text[row].chars().take(column).map(char::len_utf8).sum();
        rules
            .only
            .as_ref()
            .is_none_or(|only| only.find_iter(&text[row]).any(|found| found.range().contains(&at)))
    };
    let rows = (0..SCREEN_ROWS).filter(|&row| expected.rows[row] != actual.rows[row]);
    rows.flat_map(|row| (0..SCREEN_COLUMNS).map(move |column| (row, column))).find_map(|(row, column)| {
        let (wanted, shown) = (expected.rows[row][column], actual.rows[row][column]);
        let comparable =
            wanted.glyph == shown.glyph || !may_shift && wanted.glyph != ' ' && shown.glyph != ' ';
        if wanted.visible_colours() == shown.visible_colours() || !comparable || !picked(row, column) {
            return None;
        }
        let ((ink, paper), (shown_ink, shown_paper)) = (wanted.visible_colours(), shown.visible_colours());
        let glyph = if shown.glyph == ' ' {
            "a blank".into()
        } else {
            super::display::clip(&shown.glyph.to_string(), 1)
        };
        let (word, default, wanted, shown) = match paper == shown_paper {
            true => ("in", "the default colour", ink, shown_ink),
            false => ("on", "the default background", paper, shown_paper),
        };
        let (wanted, shown) = (colour_name(wanted, default), colour_name(shown, default));
        let sentence =
            format!("row {}, column {} shows {glyph} {word} {shown}; expected {wanted}", row + 1, column + 1);
        Some((row, column, Mismatch::new(Cause::WrongColour, sentence)))
    })
}

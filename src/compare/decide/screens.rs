//! Compares what two full-screen programs show after every key.

use std::cmp::Ordering;

use super::matching::matches;
use super::presentation::same_substance;
use super::text::{Kind, tokens};
use super::turns::{Texts, compare_texts};
use crate::compare::bytes::decode;
use crate::model::{Case, Compare, Ending, Form, Input, Matching, Transcript, Turn};
use crate::run::{SCREEN_COLUMNS, SCREEN_ROWS, Screen, Terminal};

/// Changes the expected screen of a turn, in view of the program's, before the two are compared.
pub type Allowance<'a> = &'a dyn Fn(usize, &mut Screen, &Screen);

/// At least one of the fields is there.
#[derive(Default)]
pub struct WrongScreens {
    pub first: Option<WrongScreen>,
    /// If the first is wrong only in presentation, the first that is more wrong.
    pub worse: Option<WrongScreen>,
    /// The turn after which only one program went on, and whether the student's went less far or further.
    pub parting: Option<(usize, Ordering)>,
}

pub struct WrongScreen {
    pub turn: Option<usize>,
    pub flaw: Flaw,
    pub presentation: bool,
}

pub enum Flaw {
    /// Under rules that leave the places of rows open.
    Text(Texts),
    Glyph {
        screens: [Screen; 2],
        row: usize,
    },
    Colour {
        screens: [Screen; 2],
        row: usize,
        column: usize,
    },
}

impl WrongScreens {
    pub fn is_presentation(&self) -> bool {
        self.first.as_ref().is_some_and(|first| first.presentation)
            && self.worse.is_none()
            && self.parting.is_none()
    }
}

pub fn on_screen(actual: &Transcript, case: &Case) -> bool {
    actual.form == Form::Keys || matches!(case.input, Input::Keys(_) | Input::Player { keys: true, .. })
}

pub fn compare(
    expected: &Transcript,
    actual: &Transcript,
    case: &Case,
    allow: Allowance,
) -> Option<WrongScreens> {
    let rules = &case.compare;
    let turn = (actual.form == Form::Keys).then(|| actual.turns.len() - 1);
    let last = if case.expect.is_some() && expected.form == Form::Whole {
        let shown = last_screen(&actual.turns).text().join("\n");
        wrong_text(&decode(&expected.output()), &shown, Compare { exact: false, ..rules.clone() }, turn)
    } else if expected.form == Form::Whole || actual.form == Form::Whole {
        compare_screens([last_screen(&expected.turns), last_screen(&actual.turns)], rules, turn)
    } else {
        return after_every_key(expected, actual, rules, allow);
    };
    Some(WrongScreens { first: Some(last?), ..WrongScreens::default() })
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

fn after_every_key(
    expected: &Transcript,
    actual: &Transcript,
    rules: &Compare,
    allow: Allowance,
) -> Option<WrongScreens> {
    let progress = |run: &Transcript| (run.turns.len(), run.ending == Ending::Waiting);
    let parting =
        Some((expected.turns.len().min(actual.turns.len()) - 1, progress(actual).cmp(&progress(expected))));
    let mut found =
        WrongScreens { parting: parting.filter(|(_, order)| order.is_ne()), ..WrongScreens::default() };
    if expected.turns.iter().zip(&actual.turns).any(|(wanted, printed)| wanted.output != printed.output) {
        let mut wrong =
            both_screens(expected, actual).enumerate().filter_map(|(turn, (mut wanted, shown))| {
                allow(turn, &mut wanted, &shown);
                compare_screens([wanted, shown], rules, Some(turn))
            });
        found.first = wrong.next();
        if found.first.as_ref().is_some_and(|first| first.presentation) {
            found.worse = wrong.find(|later| !later.presentation);
        }
    }
    (found.first.is_some() || found.parting.is_some()).then_some(found)
}

fn wrong_text(expected: &str, actual: &str, rules: Compare, turn: Option<usize>) -> Option<WrongScreen> {
    let texts = compare_texts(expected, actual, rules)?;
    Some(WrongScreen { turn, presentation: texts.presentation, flaw: Flaw::Text(texts) })
}

fn compare_screens(screens: [Screen; 2], rules: &Compare, turn: Option<usize>) -> Option<WrongScreen> {
    let [expected, actual] = &screens;
    if expected == actual {
        return None;
    }
    let (wanted, shown) = (expected.text(), actual.text());
    let (wanted_text, shown_text) = (wanted.join("\n"), shown.join("\n"));
    let colour = wrong_colour(expected, actual, &wanted, rules);
    if matches(&wanted_text, &shown_text, rules) {
        let (row, column) = colour?;
        return Some(WrongScreen { turn, flaw: Flaw::Colour { screens, row, column }, presentation: false });
    }
    if rules.matching != Matching::Equal || rules.any_order {
        return wrong_text(&wanted_text, &shown_text, rules.clone(), turn);
    }
    let rows: Vec<_> = (0..SCREEN_ROWS).filter(|&row| !matches(&wanted[row], &shown[row], rules)).collect();
    // On a board, white space is position. Only a row of words can be wrong in presentation alone.
    let is_presentation =
        |&row: &usize| has_words(&wanted[row]) && same_substance(&wanted[row], &shown[row], rules);
    let presentation = !rows.is_empty() && rows.iter().all(is_presentation) && colour.is_none();
    let row = rows.first().copied().or_else(|| (0..SCREEN_ROWS).find(|&row| wanted[row] != shown[row]))?;
    Some(WrongScreen { turn, flaw: Flaw::Glyph { screens, row }, presentation })
}

pub fn has_words(row: &str) -> bool {
    let varied = |word: &str| word.chars().collect::<std::collections::BTreeSet<_>>().len() >= 3;
    tokens(row).any(|token| token.kind == Kind::Word && varied(token.text))
}

fn wrong_colour(
    expected: &Screen,
    actual: &Screen,
    text: &[String],
    rules: &Compare,
) -> Option<(usize, usize)> {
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
    rows.flat_map(|row| (0..SCREEN_COLUMNS).map(move |column| (row, column))).find(|&(row, column)| {
        let (wanted, shown) = (expected.rows[row].cells()[column], actual.rows[row].cells()[column]);
        let comparable =
            wanted.glyph == shown.glyph || !may_shift && wanted.glyph != ' ' && shown.glyph != ' ';
        wanted.visible_colours() != shown.visible_colours() && comparable && picked(row, column)
    })
}

//! Places in a line.

use crate::compare::decide::text::{Kind, Token, is_blank};
use crate::compare::display::quote;

/// One line from the first token that differs.
#[derive(Clone, Copy)]
pub struct Rest<'a> {
    pub line: &'a str,
    pub token: Option<Token<'a>>,
}

impl<'a> Rest<'a> {
    pub fn start(self) -> usize {
        self.token.map_or(self.line.len(), |token| token.start)
    }

    pub fn text(self) -> &'a str {
        &self.line[self.start()..]
    }

    pub fn after(self) -> &'a str {
        self.token.map_or("", |token| &self.line[token.end()..])
    }

    pub fn of_kind(self, kind: Kind) -> Option<&'a str> {
        self.token.filter(|token| token.kind == kind).map(|token| token.text)
    }

    /// Where the token is, or, if it is the one that is missing, where it belongs.
    pub fn place(self, absent: bool) -> String {
        place(
            self.line,
            self.start(),
            if absent { self.start() } else { self.line.len() - self.after().len() },
        )
    }
}

/// Names a place by the words beside it and not by the numbers, which change from case to case.
pub fn place(line: &str, start: usize, end: usize) -> String {
    let (before, after) = (line[..start].trim_end(), line[end..].trim_start());
    let previous = before.rsplit(is_blank).next().unwrap_or_default();
    let digit = |glyph: char| glyph.is_ascii_digit();
    match previous.rsplit(digit).next().unwrap_or_default() {
        _ if before.is_empty() => "at the start of the line".into(),
        _ if after.is_empty() => "at the end of the line".into(),
        "" => "after a number".into(),
        word if word.chars().count() > 30 => "inside the line".into(),
        word => format!("after {}", quote(word)),
    }
}

/// Drops the whole words with which both end.
pub fn without_common_end<'a>(mut one: &'a str, mut other: &'a str) -> (&'a str, &'a str) {
    let last_word = |text: &'a str| text.split_at(text.trim_end().rfind(' ').map_or(0, |at| at + 1));
    loop {
        let ((rest, word), (other_rest, other_word)) = (last_word(one), last_word(other));
        if word.is_empty() || word != other_word {
            return (one, other);
        }
        (one, other) = (rest, other_rest);
    }
}

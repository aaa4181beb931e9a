//! Cuts output into clauses: a line, or the part of one up to a prompt's mark.
//!
//! White space and punctuation are not tokens. They are the layout between tokens.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use crate::compare::decide::text::{self, Kind, fold_case, is_mere_punctuation};

/// Stands in a text where the program read input.
pub const READ: char = '\u{10FE00}';

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Word,
    /// A symbol among words.
    Symbol,
    Number,
    /// A word that comes from the input.
    Echo,
    /// Anything else in a clause without words, such as a cell of a board.
    Cell,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub role: Role,
    /// Equal for tokens that differ only in letter case, or in zeros after a decimal point.
    pub key: u64,
    /// An index into the clauses.
    pub clause: usize,
}

pub struct Clause {
    pub tokens: Range<usize>,
    /// Equal for clauses that differ at most in layout, letter case and numbers.
    pub key: u64,
    /// It ends in `:`, `?` or `>`.
    pub has_mark: bool,
    /// Nothing but layout comes between it and a read.
    pub before_read: bool,
}

#[derive(Default)]
pub struct Text<'a> {
    pub source: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub clauses: Vec<Clause>,
}

impl Role {
    /// Values are never part of a slip. The rest is wording.
    pub fn is_value(self) -> bool {
        !matches!(self, Self::Word | Self::Symbol)
    }
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_letters(&self) -> bool {
        self.text.starts_with(char::is_alphabetic)
    }
}

impl<'a> Text<'a> {
    pub fn new(source: &'a str) -> Self {
        Self::reusing(source, &mut HashMap::new())
    }

    /// `lines` keeps each line as it was cut, since a game prints the same ones over and over.
    pub fn reusing(source: &'a str, lines: &mut HashMap<&'a str, Self>) -> Self {
        let mut text = Self { source, ..Self::default() };
        let mut start = 0;
        for line in source.split_inclusive(['\n', READ]) {
            let content = line.trim_end_matches(['\n', READ]);
            text.append(lines.entry(content).or_insert_with(|| Self::of_line(content)), start);
            start += line.len();
            if let (true, Some(last)) = (line.ends_with(READ), text.clauses.last_mut()) {
                last.before_read = true;
            }
        }
        for index in 0..text.clauses.len() {
            if !text.has_wording(index) {
                let tokens = &mut text.tokens[text.clauses[index].tokens.clone()];
                tokens
                    .iter_mut()
                    .filter(|token| !token.role.is_value())
                    .for_each(|token| token.role = Role::Cell);
            }
        }
        text
    }

    pub fn tokens_of(&self, clause: usize) -> &[Token<'a>] {
        &self.tokens[self.clauses[clause].tokens.clone()]
    }

    /// From the clause's first token to its last, in bytes.
    pub fn span(&self, clause: usize) -> Range<usize> {
        let tokens = &self.clauses[clause].tokens;
        self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end()
    }

    /// The layout after a clause.
    pub fn gap_after(&self, clause: usize) -> &'a str {
        let next = self.tokens.get(self.clauses[clause].tokens.end);
        &self.source[self.span(clause).end..next.map_or(self.source.len(), |token| token.start)]
    }

    /// The clause with its closing punctuation.
    pub fn sentence(&self, clause: usize) -> &'a str {
        let (span, gap) = (self.span(clause), self.gap_after(clause));
        &self.source[span.start..span.end + gap.find(['\n', READ]).unwrap_or(gap.len())]
    }

    fn append(&mut self, line: &Self, offset: usize) {
        let (tokens, clauses) = (self.tokens.len(), self.clauses.len());
        for token in &line.tokens {
            self.tokens.push(Token { start: offset + token.start, clause: clauses + token.clause, ..*token });
        }
        for clause in &line.clauses {
            self.clauses
                .push(Clause { tokens: tokens + clause.tokens.start..tokens + clause.tokens.end, ..*clause });
        }
    }

    fn of_line(line: &'a str) -> Self {
        let mut cut = Self { source: line, ..Self::default() };
        let all: Vec<_> = text::tokens(line).flat_map(|token| split_operator(line, token)).collect();
        let has_words = all.iter().any(|token| token.kind == Kind::Word && is_word(token.text));
        let has_figures = line.contains(char::is_alphanumeric);
        let has_operators = line.contains(['+', '*', '/', '=']);
        let is_layout = |token: &text::Token| match token.text {
            _ if token.kind != Kind::Symbol => token.kind == Kind::Blank,
            _ if has_words => is_mere_punctuation(line, *token),
            "," | ";" | ":" | "?" => has_figures,
            "(" | ")" | "[" | "]" | "{" | "}" => has_figures && !has_operators,
            "." => line[..token.start].ends_with(char::is_numeric) && !line[token.end()..].starts_with('.'),
            _ => false,
        };
        let content = if has_words { unframed(&all, is_layout) } else { 0..all.len() };
        let mut first = 0;
        for index in content {
            let token = all[index];
            let is_cell = is_among_cells(&all, index) && (has_words || !is_layout(&token));
            if is_cell || !is_layout(&token) {
                let role = match token.kind {
                    Kind::Number => Role::Number,
                    _ if is_cell => Role::Cell,
                    Kind::Word => Role::Word,
                    _ => Role::Symbol,
                };
                let (start, clause) = (token.start, cut.clauses.len());
                cut.tokens.push(Token { text: token.text, start, role, key: key(token), clause });
            }
            let (before, after) = (&line[..token.start], &line[token.end()..]);
            let is_mark = match token.text {
                "?" => has_figures,
                ":" => !after.starts_with(char::is_numeric) || !before.ends_with(char::is_numeric),
                ">" => !after.starts_with('>') && (has_words || before.bytes().all(|byte| byte == b'>')),
                _ => false,
            };
            if is_mark && !is_cell {
                cut.close_clause(&mut first, true);
            }
        }
        cut.close_clause(&mut first, false);
        cut
    }

    fn close_clause(&mut self, first: &mut usize, has_mark: bool) {
        let tokens = std::mem::replace(first, self.tokens.len())..self.tokens.len();
        if !tokens.is_empty() {
            let wording = self.tokens[tokens.clone()].iter().filter(|token| token.role != Role::Number);
            let key = wording.fold(0, |key: u64, token| key.rotate_left(7) ^ token.key);
            self.clauses.push(Clause { tokens, key, has_mark, before_read: false });
        }
    }

    /// Words, a short prompt such as `n?` or `>>>`, or a ruler such as `=====` that is no edge of a board.
    fn has_wording(&self, index: usize) -> bool {
        let has_words = |index: usize| {
            self.tokens_of(index).iter().any(|token| token.is_letters() && is_word(token.text))
        };
        let (clause, tokens) = (&self.clauses[index], self.tokens_of(index));
        let is_prompt = clause.has_mark
            && tokens.len() <= 4
            && tokens.iter().all(|token| !token.role.is_value())
            && (clause.before_read || !self.gap_after(index).contains('\n'));
        let is_picture = |index: usize| {
            self.clauses.get(index).is_some_and(|clause| !clause.has_mark)
                && !has_words(index)
                && self.tokens_of(index).iter().all(|token| token.role != Role::Number)
        };
        let is_ruler = || {
            tokens.len() >= 5
                && tokens.iter().all(|token| token.role == Role::Symbol && token.text == tokens[0].text)
                && !is_picture(index.wrapping_sub(1))
                && !is_picture(index + 1)
        };
        has_words(index) || is_prompt || is_ruler()
    }
}

/// `no` and `odd` are words. `x`, `TT` and `oooxxx` may be cells of a board.
fn is_word(letters: &str) -> bool {
    let mut kinds: Vec<_> = letters.chars().take(12).collect();
    let length = kinds.len();
    kinds.sort_unstable();
    kinds.dedup();
    kinds.len() >= 3 || kinds.len() == 2 && length <= 3
}

/// In `10-3`, the dash is no sign.
fn split_operator<'a>(line: &'a str, token: text::Token<'a>) -> impl Iterator<Item = text::Token<'a>> {
    let is_attached = token.kind == Kind::Number
        && token.text.starts_with('-')
        && line[..token.start].ends_with(|last: char| last.is_numeric() || last == ')');
    let (operator, rest) = token.text.split_at(usize::from(is_attached));
    let rest = text::Token { start: token.start + operator.len(), text: rest, ..token };
    is_attached
        .then_some(text::Token { kind: Kind::Symbol, text: operator, ..token })
        .into_iter()
        .chain([rest])
}

/// Leaves out a frame, as in `### WELCOME ###`, which is then layout.
fn unframed(tokens: &[text::Token], is_layout: impl Fn(&text::Token) -> bool) -> Range<usize> {
    let mut solid = tokens.iter().filter(|token| !is_layout(token));
    let frame = match (solid.next(), solid.next_back()) {
        (Some(first), Some(last)) if first.kind == Kind::Symbol && first.text == last.text => first.text,
        _ => return 0..tokens.len(),
    };
    let is_content = |token: &text::Token| token.text != frame && !is_layout(token);
    let start = tokens.iter().position(is_content).unwrap_or(0);
    start..tokens.iter().rposition(is_content).map_or(tokens.len(), |last| last + 1)
}

/// Whether the token is one of three or more single characters with a space between each two, as in `_ A _`.
fn is_among_cells(tokens: &[text::Token], index: usize) -> bool {
    let fits = |start: usize| {
        let is_in_place = |(place, token): (usize, &text::Token)| match place % 2 {
            0 => token.text.chars().count() == 1 && !matches!(token.kind, Kind::Blank | Kind::Number),
            _ => token.text == " ",
        };
        let is_apart = |at: usize| tokens.get(at).is_none_or(|token| token.kind == Kind::Blank);
        is_apart(start.wrapping_sub(1))
            && is_apart(start + 5)
            && tokens.get(start..start + 5).is_some_and(|run| run.iter().enumerate().all(is_in_place))
    };
    [0, 2, 4].into_iter().filter_map(|back| index.checked_sub(back)).any(fits)
}

fn key(token: text::Token) -> u64 {
    let mut hasher = DefaultHasher::new();
    match token.kind {
        Kind::Word => fold_case(token.text).hash(&mut hasher),
        Kind::Number if token.text.contains('.') && !token.text.contains(['e', 'E']) => {
            token.text.trim_end_matches('0').trim_end_matches('.').hash(&mut hasher)
        }
        _ => token.text.hash(&mut hasher),
    }
    hasher.finish()
}

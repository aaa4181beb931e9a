//! What the rules make of one text: the part to compare, its lines, and each line's key.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::numbers::number_at;
use crate::compare::display::colour_name;
use crate::model::{Compare, Ignore};
use crate::run::Ink;

pub fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\r')
}

pub fn trim_end(text: &str) -> &str {
    text.trim_end_matches([' ', '\t', '\r', '\n'])
}

pub fn is_empty(text: &str) -> bool {
    trim_end(text).is_empty()
}

/// The marks of a sentence. Symbols such as `<`, `*`, `#` and `_` carry meaning, so they are not among them.
pub fn is_punctuation(character: char) -> bool {
    ".,;:!?'\"`()[]{}-‐–—‘’“”«»…¡¿。，、！？：；".contains(character)
}

/// Whether the token is punctuation that is no part of a sign, as in `-$5` and `-inf`, or of `!=`.
pub fn is_mere_punctuation(line: &str, token: Token) -> bool {
    static NEGATED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:\p{Sc} ?\.?[0-9]|\([0-9]|∞|(?i:inf|infinity|[a-z])(?:$|[^\p{L}'-]))")
            .expect("the pattern is valid")
    });
    let (before, after) = (&line[..token.start], &line[token.end()..]);
    match token.text {
        "!" => !after.starts_with('='),
        "-" => {
            before.ends_with(|last: char| last.is_alphanumeric() || last == '-') || !NEGATED.is_match(after)
        }
        text => token.kind == Kind::Symbol && text.starts_with(is_punctuation),
    }
}

/// Whether an English word turns a sentence into its opposite.
pub fn is_negation(word: &str) -> bool {
    const WORDS: [&str; 9] = ["no", "not", "non", "never", "neither", "nor", "nothing", "cannot", "without"];
    let word = word.trim_matches(is_punctuation).to_lowercase();
    WORDS.contains(&word.as_str()) || word.ends_with("n't") || word.ends_with("n’t")
}

/// Lower case alone would keep `ß` apart from `SS`, and `ς` from `σ`.
pub fn fold_case(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.chars()
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .collect()
}

/// Spells each accented letter one way: as the patterns do, so that they match.
pub fn settle_accents<'a>(text: &'a str, rules: &Compare) -> Cow<'a, str> {
    if rules.exact || text.is_ascii() {
        return text.into();
    }
    let mut patterns = rules.only.iter().chain(rules.replace.iter().map(|rewrite| &rewrite.pattern));
    if patterns.all(|pattern| is_nfc(pattern.as_str())) { text.nfc().collect() } else { text.nfd().collect() }
}

/// The text after `replace` and `only`. This is also what a student is shown.
pub fn select<'a>(text: &'a str, rules: &Compare) -> Cow<'a, str> {
    let mut text = settle_accents(text, rules);
    if !rules.exact {
        if text.contains('\x1b') {
            text = settle_escapes(&text, rules.colour).into();
        }
        if text.contains('\r') || rules.only.is_some() || !rules.replace.is_empty() {
            text = tidy_line_ends(&text).into();
        }
    }
    for rewrite in &rules.replace {
        if let Cow::Owned(rewritten) = rewrite.pattern.replace_all(&text, &rewrite.with) {
            text = rewritten.into();
        }
    }
    match &rules.only {
        Some(only) => pick(&text, only).into(),
        None => text,
    }
}

fn tidy_line_ends(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    for line in text.split_inclusive('\n').map(|line| line.trim_start_matches('\r')) {
        match line.strip_suffix('\n') {
            Some(line) => tidy.extend([trim_end(line), "\n"]),
            None => tidy.push_str(line),
        }
    }
    tidy
}

/// Drops the codes that clear the screen or a line, or set a mode. Colour codes go too, or take one spelling.
fn settle_escapes(text: &str, colour: bool) -> String {
    static CODE_AND_TEXT: LazyLock<Regex> = LazyLock::new(|| {
        let code = r"\x1b(?:(\[[0-9;:]*m)|\[(?:[0-3]?[JK]|[01]?(?:;[01]?)?[Hf]|\?[0-9;]+[hl])|\(B|c)";
        Regex::new(&format!(r"{code}([^\x1b]*)")).expect("the pattern is valid")
    });
    let mut ink = Ink::default();
    let mut written = (None, None);
    let settled = CODE_AND_TEXT.replace_all(text, |found: &Captures| {
        if !colour {
            return found[2].to_owned();
        }
        if let Some(code) = found.get(1) {
            ink.apply(&format!("\x1b{}", code.as_str()));
        }
        let mut painted = String::new();
        for glyph in found[2].chars() {
            if !glyph.is_whitespace() && ink.colours() != written {
                written = ink.colours();
                let name = |colour| colour_name(colour, "default").replace(' ', "_");
                painted += &match written {
                    (ink, None) => format!("‹{}›", name(ink)),
                    (ink, paper) => format!("‹{}_on_{}›", name(ink), name(paper)),
                };
            }
            painted.push(glyph);
        }
        painted
    });
    settled.into_owned()
}

/// One line for each match: its groups if the pattern has any, or else all of it.
fn pick(text: &str, only: &Regex) -> String {
    let mut picked = String::new();
    for found in only.captures_iter(text).filter(|found| !found[0].is_empty()) {
        let groups: Vec<_> = found.iter().skip(1).flatten().map(|group| group.as_str()).collect();
        picked += &if groups.is_empty() { found[0].to_owned() } else { groups.join(" ") };
        picked.push('\n');
    }
    picked
}

pub struct Line<'a> {
    /// Counted from 0 in the selected text, ignored lines included.
    pub number: usize,
    pub text: &'a str,
    /// The text less what the rules ignore.
    pub key: Cow<'a, str>,
}

/// The lines that count. Under `exact`, a final line break is followed by an empty line.
pub fn lines<'a>(selected: &'a str, rules: &Compare) -> Vec<Line<'a>> {
    let line = |(number, text)| {
        let text = if rules.exact { text } else { trim_end(text) };
        Line { number, text, key: key(text, rules.ignore) }
    };
    let mut lines: Vec<_> = selected.split('\n').enumerate().map(line).collect();
    if rules.ignore.blank_lines {
        lines.retain(|line| !is_empty(&line.key));
    } else if !rules.exact {
        lines.truncate(lines.iter().rposition(|line| !line.key.is_empty()).map_or(0, |last| last + 1));
    }
    lines
}

pub fn joined(lines: &[Line]) -> String {
    lines.iter().map(|line| line.key.as_ref()).collect::<Vec<_>>().join("\n")
}

fn key(line: &str, ignore: Ignore) -> Cow<'_, str> {
    let mut key = Cow::Borrowed(line);
    if ignore.punctuation {
        // `10-3` keeps its dash as a sign, so `10 - 3` must too if blanks do not count.
        let digit = |glyph: char| glyph.is_ascii_digit();
        let subtracts = |at: usize| {
            line[..at].trim_end().ends_with(digit) && line[at + 1..].trim_start().starts_with(digit)
        };
        key = without_punctuation(line, |at, mark| !(ignore.spacing && mark == '-' && subtracts(at))).into();
    }
    if ignore.spacing {
        key = without_spacing(&key).into();
    }
    if ignore.case {
        key = fold_case(&key).into();
    }
    key
}

/// Keeps one blank wherever losing it would join two words or two numbers.
pub fn without_spacing(line: &str) -> String {
    let digit = |character: char| character.is_ascii_digit();
    let mut squeezed = String::with_capacity(line.len());
    for word in line.split(is_blank).filter(|word| !word.is_empty()) {
        let fraction = word.strip_prefix('.').unwrap_or(word);
        let whole = squeezed.strip_suffix('.').unwrap_or(&squeezed);
        if squeezed.ends_with(char::is_alphabetic) && word.starts_with(char::is_alphabetic)
            || whole.ends_with(digit) && fraction.starts_with(digit)
            || squeezed.ends_with('.') && word.starts_with(digit)
        {
            squeezed.push(' ');
        }
        squeezed.push_str(word);
    }
    squeezed
}

/// Turns each mark that `droppable` accepts, with the blanks around it, into one blank.
/// An apostrophe inside a word just goes.
pub fn without_punctuation(line: &str, droppable: impl Fn(usize, char) -> bool) -> String {
    let mut plain = String::with_capacity(line.len());
    let mut gap = false;
    for token in tokens(line) {
        let first = token.text.chars().next().unwrap_or(' ');
        if is_mere_punctuation(line, token) && droppable(token.start, first) {
            let inside_word = line[..token.start].ends_with(char::is_alphabetic)
                && line[token.end()..].starts_with(char::is_alphabetic);
            gap |= !(inside_word && matches!(first, '\'' | '’'));
            plain.truncate(trim_end(&plain).len());
        } else if !(gap && token.kind == Kind::Blank) {
            if std::mem::take(&mut gap) && !plain.is_empty() {
                plain.push(' ');
            }
            plain.push_str(token.text);
        }
    }
    plain
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Blank,
    /// Any other single character.
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub start: usize,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub fn tokens(line: &str) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = &line[at..];
        let first = rest.chars().next()?;
        let run = |belongs: fn(char) -> bool| rest.len() - rest.trim_start_matches(belongs).len();
        let (kind, length) = match number_at(line, at) {
            Some(length) => (Kind::Number, length),
            None if first.is_alphabetic() => (Kind::Word, run(char::is_alphabetic)),
            None if is_blank(first) => (Kind::Blank, run(is_blank)),
            None => (Kind::Symbol, first.len_utf8()),
        };
        at += length;
        Some(Token { kind, start: at - length, text: &rest[..length] })
    })
}

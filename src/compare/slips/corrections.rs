//! Puts a program's slips right in what a following reference or a player is shown.
//!
//! They need only understand the program. The verdict still comes from what it really printed.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use regex::Regex;

use super::clauses::READ;
use super::parts::Shape;
use super::tell::Marked;

/// Each line with other numbers of values needs a pattern of its own. A game has few such lines.
const MOST_PATTERNS: usize = 100;
const LONGEST_PATTERN: usize = 1000;

#[derive(Default)]
pub struct Corrections(Vec<(Regex, String)>);

/// Patterns for the lines as the program words them, each with the reference's wording.
pub type Patterns = BTreeSet<(String, String)>;

pub fn patterns(stretches: &[Marked]) -> Patterns {
    let lines = stretches
        .iter()
        .flat_map(|stretch| stretch.slipped_lines().into_iter().map(move |line| (stretch, line)));
    let mut patterns = Patterns::new();
    for pattern in lines.filter_map(|(stretch, line)| pattern(stretch, line)) {
        if patterns.len() < MOST_PATTERNS && pattern.0.len() <= LONGEST_PATTERN {
            patterns.insert(pattern);
        }
    }
    patterns
}

fn pattern(stretch: &Marked, line: Range<usize>) -> Option<(String, String)> {
    let literal = |text: &str| text.replace(READ, "");
    let (mut pattern, mut wording, mut groups) = (String::new(), String::new(), 0);
    let is_value = |index: usize| index < line.end && stretch.parts[index].shape == Shape::Value;
    let mut index = line.start;
    while index < line.end {
        let part = &stretch.parts[index];
        if part.shape == Shape::Break {
            return None;
        }
        if is_value(index) {
            // Values whose layout is right are taken together, however many there are.
            let first = index;
            while is_value(index + 2)
                && stretch.slipped[index + 1].is_none()
                && !stretch.parts[index + 1].expected.contains(char::is_alphabetic)
            {
                index += 2;
            }
            groups += 1;
            let is_cell = part.expected.chars().count() == 1 && !part.expected.starts_with(char::is_numeric);
            pattern += if index > first {
                "(.+?)"
            } else if is_cell {
                r"(\S)"
            } else {
                r"([-+]?\w+(?:\.\d+)?)"
            };
            wording += &format!("${{{groups}}}");
        } else {
            pattern += &regex::escape(&literal(&stretch.bent(index..index + 1))).replace('\n', r"[ \t\r]*\n");
            wording += &literal(part.expected).replace('$', "$$");
        }
        index += 1;
    }
    let printed = stretch.bent(line.clone());
    let is_telling = groups > 1
        || printed.chars().any(|glyph| !glyph.is_whitespace() && !glyph.is_numeric() && glyph != READ);
    let pattern = match stretch.parts[line.start].shape {
        Shape::Whole => pattern,
        _ => format!(r"(?m)^{}[ \t\r]*$", pattern.trim_end()),
    };
    is_telling.then_some((pattern, wording))
}

impl Corrections {
    pub fn new(patterns: &Patterns) -> Self {
        let compile =
            |(pattern, wording): &(String, String)| Some((Regex::new(pattern).ok()?, wording.clone()));
        Self(patterns.iter().filter_map(compile).collect())
    }

    /// Equal for equal corrections.
    pub fn identity(&self) -> Vec<(&str, &str)> {
        self.0.iter().map(|(pattern, wording)| (pattern.as_str(), wording.as_str())).collect()
    }

    /// `text` is one turn's output, or one row of a screen.
    pub fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        for (pattern, wording) in &self.0 {
            if let Cow::Owned(corrected) = pattern.replace_all(&text, wording) {
                text = corrected.into();
            }
        }
        text
    }
}

//! Whether other white space or punctuation between two tokens loses nothing.

use super::clauses::{READ, Token};
use super::sites::{Class, Edge, Site};
use crate::compare::decide::matching::matches;
use crate::compare::decide::text::trim_end;
use crate::model::Compare;

/// Layout as the reference and the program have it, with the expected tokens on either side.
pub struct Gap<'a> {
    pub expected: &'a str,
    pub actual: &'a str,
    pub before: Option<&'a Token<'a>>,
    pub after: Option<&'a Token<'a>>,
}

/// Whether the rules call two pieces of text the same, wherever the reads fall in them.
pub fn is_same(expected: &str, actual: &str, rules: &Compare) -> bool {
    let whole = |text: &str| format!("x{}x", text.replace(READ, ""));
    let by_turn = |text: &str| format!("x{text}x").split(READ).map(trim_end).collect::<String>();
    let has_reads = || expected.contains(READ) || actual.contains(READ);
    expected == actual
        || matches(&whole(expected), &whole(actual), rules)
        || !rules.exact && has_reads() && matches(&by_turn(expected), &by_turn(actual), rules)
}

impl Gap<'_> {
    /// `input` is all that the run was given.
    pub fn is_harmless(&self, site: Site, input: &str, is_on_screen: bool) -> bool {
        let (left, right) = match site {
            Site::Tail(left) => (left.class(), None),
            Site::Head(right, _) => (None, right.class()),
            Site::Inline(left, right) | Site::Breaks(left, right) => (left.class(), right.class()),
            _ => return false,
        };
        let [expected, actual] = [self.expected, self.actual].map(|text| text.replace(READ, ""));
        let both = [&expected, &actual];
        let is_cell = |class| class == Some(Class::Cell);
        let moves_cells = match site {
            // Cells may lose the space between them or gain one. Any other blank may be a cell itself.
            Site::Inline(..) if is_cell(left) && is_cell(right) => {
                both.iter().any(|text| !["", " "].contains(&text.as_str()))
            }
            Site::Breaks(..) => is_cell(left) && is_cell(right),
            Site::Head(..) if is_cell(right) => {
                both.iter().any(|text| !text.trim().is_empty()) || expected.len() > 1
            }
            _ => false,
        };
        let may_be_sign =
            right == Some(Class::Number) && expected.matches('-').count() != actual.matches('-').count();
        !(moves_cells || may_be_sign || is_on_screen && (is_cell(left) || is_cell(right)))
            && !both.iter().any(|text| self.is_echo(text, site, left, right, input))
    }

    /// Whether the input has this layout beside the same word, so that it is part of what is echoed.
    fn is_echo(
        &self,
        layout: &str,
        site: Site,
        left: Option<Class>,
        right: Option<Class>,
        input: &str,
    ) -> bool {
        let marks = layout.trim();
        let [before, after] = [(self.before, left), (self.after, right)]
            .map(|(token, class)| token.filter(|_| class == Some(Class::Echo)).map(|token| token.text));
        let first_mark = &layout[..layout.ceil_char_boundary(1).min(layout.len())];
        let ends_word = before.is_some_and(|word| {
            !first_mark.trim().is_empty() && input.contains(&[word, first_mark].concat())
        });
        let is_leading =
            !layout.is_empty() && (!marks.is_empty() || matches!(site, Site::Head(Edge::Value(..), _)));
        ends_word || after.is_some_and(|word| is_leading && input.contains(&[layout, word].concat()))
    }
}

//! Pairs the expected tokens with the printed ones, in order.

use super::clauses::{Role, Text, Token};

/// Tokens of each side that are weighed at once. Half of the best pairing is kept, and the window moves on.
const WINDOW: usize = 256;
/// After this many pairs have been weighed, a small window keeps the time linear in a long output.
const WIDE_BUDGET: usize = 2_000_000;
const SMALL_WINDOW: usize = 32;

/// For each expected token, the printed token that stands in its place.
pub fn align(expected: &Text, actual: &Text) -> Vec<Option<usize>> {
    let mut partners = vec![None; expected.tokens.len()];
    let (mut next, mut printed, mut spent) = (0, 0, 0);
    while next < expected.tokens.len() && printed < actual.tokens.len() {
        if let Some(length) = same_clause(expected, next, actual, printed) {
            (0..length).for_each(|offset| partners[next + offset] = Some(printed + offset));
            (next, printed) = (next + length, printed + length);
            continue;
        }
        let window = if spent < WIDE_BUDGET { WINDOW } else { SMALL_WINDOW };
        let [rows, columns] =
            [expected.tokens.len() - next, actual.tokens.len() - printed].map(|left| left.min(window));
        let is_last = next + rows == expected.tokens.len() && printed + columns == actual.tokens.len();
        spent += rows * columns;
        let pairs =
            best_pairs(rows, columns, |row, column| score(expected, next + row, actual, printed + column));
        let kept = pairs.iter().take_while(|&&(row, column)| is_last || row.max(column) < window / 2).count();
        let kept = &pairs[..kept.max(1).min(pairs.len())];
        kept.iter().for_each(|&(row, column)| partners[next + row] = Some(printed + column));
        let (row, column) =
            kept.last().filter(|_| !is_last).map_or((rows, columns), |&(row, column)| (row + 1, column + 1));
        (next, printed) = (next + row, printed + column);
    }
    partners
}

/// The length of the clauses that start at both places, if they have the same tokens.
fn same_clause(expected: &Text, next: usize, actual: &Text, printed: usize) -> Option<usize> {
    let [one, other] = [(expected, next), (actual, printed)]
        .map(|(text, at)| starts_clause(text, at).then(|| text.tokens_of(text.tokens[at].clause)));
    let (one, other) = one.zip(other)?;
    one.iter().map(|token| token.key).eq(other.iter().map(|token| token.key)).then_some(one.len())
}

fn starts_clause(text: &Text, token: usize) -> bool {
    text.clauses[text.tokens[token].clause].tokens.start == token
}

fn ends_clause(text: &Text, token: usize) -> bool {
    text.clauses[text.tokens[token].clause].tokens.end == token + 1
}

/// 0 for tokens that cannot stand for each other.
fn score(expected: &Text, at: usize, actual: &Text, other: usize) -> u16 {
    let (wanted, printed) = (&expected.tokens[at], &actual.tokens[other]);
    let is_short = |token: &Token| token.text.chars().nth(1).is_none();
    let [clause, printed_clause] = [&expected.clauses[wanted.clause], &actual.clauses[printed.clause]];
    let starts = starts_clause(expected, at) && starts_clause(actual, other);
    let ends = ends_clause(expected, at) && ends_clause(actual, other);
    let likeness = match (wanted.role, printed.role) {
        (Role::Number | Role::Echo, _) if wanted.key == printed.key => 20,
        _ if wanted.key == printed.key => 16,
        (Role::Number, Role::Number) | (Role::Cell, Role::Cell) => 8,
        (Role::Number, _) | (_, Role::Number) => return 0,
        (Role::Cell, _) if is_short(printed) => 2,
        (Role::Cell, _) | (_, Role::Cell) => return 0,
        (Role::Word, Role::Word) if look_alike(wanted.text, printed.text) => 8,
        (Role::Echo, _) => 2,
        // Unlike words pair only so that their clauses do. Pairing them all would pull words across clauses.
        _ if starts => 3 + u16::from(clause.has_mark == printed_clause.has_mark),
        _ => return u16::from(ends),
    };
    likeness + 4 * u16::from(clause.key == printed_clause.key) + u16::from(starts) + u16::from(ends)
}

/// A quick guess that one is the other misspelt.
fn look_alike(one: &str, other: &str) -> bool {
    one.len().abs_diff(other.len()) <= 1 && one.as_bytes()[0].eq_ignore_ascii_case(&other.as_bytes()[0])
}

/// The pairs of a row and a column, both rising, whose scores have the greatest sum. Earlier pairs win a tie.
fn best_pairs(rows: usize, columns: usize, score: impl Fn(usize, usize) -> u16) -> Vec<(usize, usize)> {
    let width = columns + 1;
    let mut best = vec![0_u16; (rows + 1) * width];
    for (row, column) in (0..rows).rev().flat_map(|row| (0..columns).rev().map(move |column| (row, column))) {
        let at = row * width + column;
        best[at] = (best[at + width + 1] + score(row, column)).max(best[at + width]).max(best[at + 1]);
    }
    let (mut row, mut column, mut pairs) = (0, 0, Vec::new());
    while row < rows && column < columns {
        let (at, score) = (row * width + column, score(row, column));
        if score > 0 && best[at] == best[at + width + 1] + score {
            pairs.push((row, column));
            (row, column) = (row + 1, column + 1);
        } else if best[at] == best[at + width] {
            row += 1;
        } else {
            column += 1;
        }
    }
    pairs
}

//! Whether two texts say the same but for white space, letter case, punctuation and number format.

use super::matching::matches;
use super::numbers::{contains_around_numbers, pieces, same_around_numbers, same_but_for_format, within};
use super::text::{self, is_blank};
use super::unordered::too_rare;
use crate::model::{Compare, Ignore, Matching};

pub fn same_substance(expected: &str, actual: &str, rules: &Compare) -> bool {
    if rules.matching == Matching::Regex {
        return matches(expected, actual, &loosened(rules));
    }
    let (expected, actual) = (text::select(expected, rules), text::select(actual, rules));
    let alike =
        |e: &str, a: &str| same_but_for_format(e, a) || rules.tolerance.is_some_and(|t| within(e, a, t));
    let same = |expected: &str, actual: &str| {
        let (mut wanted, mut printed) = (substance(expected, rules), substance(actual, rules));
        if rules.any_order {
            wanted.sort_unstable();
            printed.sort_unstable();
        }
        let printed = printed.concat();
        match (rules.matching, rules.any_order) {
            (Matching::Contains, true) => {
                let parts: Vec<_> = wanted.iter().map(String::as_str).collect();
                too_rare(&parts, &wanted.join("\n"), &printed).is_empty()
            }
            (Matching::Contains, false) => contains_around_numbers(&wanted.concat(), &printed, alike),
            _ => same_around_numbers(&wanted.concat(), &printed, alike),
        }
    };
    same(&expected, &actual)
        || expected.contains(',') != actual.contains(',') && same(&ungrouped(&expected), &ungrouped(&actual))
}

/// The rules, also ignoring all the presentation that rules can.
pub fn loosened(rules: &Compare) -> Compare {
    let ignore = Ignore { case: true, spacing: true, blank_lines: true, punctuation: true, ..rules.ignore };
    Compare { exact: false, ignore, ..rules.clone() }
}

fn substance(selected: &str, rules: &Compare) -> Vec<String> {
    selected.lines().map(|line| skeleton(line, rules.ignore.punctuation)).collect()
}

/// A line's letters and symbols run together in lower case, with a blank on each side of a number.
pub fn skeleton(line: &str, all_punctuation: bool) -> String {
    let arithmetic = line.contains(['+', '*', '/']);
    // Dots and dashes also draw boards and hidden words, and brackets change a sum.
    let decorates = |at: usize, mark: char| {
        let (before, after) = (&line[..at], &line[at + mark.len_utf8()..]);
        match mark {
            '.' => ends_sentence(before, after),
            '-' => before.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic),
            '(' | ')' => !arithmetic,
            _ => true,
        }
    };
    let plain = text::without_punctuation(line, |at, mark| all_punctuation || decorates(at, mark));
    let mut skeleton = String::with_capacity(plain.len());
    for (words, number) in pieces(&text::without_spacing(&plain)) {
        skeleton.extend(text::fold_case(words).split_whitespace());
        if !number.is_empty() {
            skeleton.extend([" ", number, " "]);
        }
    }
    skeleton
}

/// For a full stop, or one dot of an ellipsis after a word.
fn ends_sentence(before: &str, after: &str) -> bool {
    let stem = before.strip_suffix("..").or(before.strip_suffix('.')).unwrap_or(before);
    let rest = after.strip_prefix("..").or(after.strip_prefix('.')).unwrap_or(after);
    let after_word = stem.chars().rev().take(2).filter(char::is_ascii_lowercase).count() == 2;
    let alone = stem.len() == before.len() && rest.len() == after.len();
    after_word
        || alone
            && stem.ends_with(|last: char| last.is_alphanumeric() || ")]'\"%".contains(last))
            && rest.chars().next().is_none_or(is_blank)
}

/// Without the commas that group thousands.
fn ungrouped(text: &str) -> String {
    let groups = |at: usize| {
        text[..at].ends_with(|last: char| last.is_ascii_digit())
            && text[at + 1..].bytes().take(4).take_while(u8::is_ascii_digit).count() == 3
    };
    text.char_indices().filter(|&(at, glyph)| glyph != ',' || !groups(at)).map(|(_, glyph)| glyph).collect()
}

//! Decides whether one text matches another. Every pass comes through here.

use regex::{Regex, RegexBuilder};

use super::numbers::{contains_around_numbers, same_around_numbers, within};
use super::text::{self, Line, is_blank, joined};
use super::unordered::{first_not_contained, unpaired};
use crate::model::{Compare, Ignore, Matching};

pub fn matches(expected: &str, actual: &str, rules: &Compare) -> bool {
    if rules.matching == Matching::Regex {
        let Ok(pattern) = pattern(expected, rules) else { return false };
        return or_stricter(rules, |rules| matches_pattern(&pattern, actual, rules));
    }
    if expected == actual {
        return true;
    }
    let (expected, actual) = (text::select(expected, rules), text::select(actual, rules));
    or_stricter(rules, |rules| {
        let (expected, actual) = (text::lines(&expected, rules), text::lines(&actual, rules));
        let same = |wanted: &Line, printed: &Line| same_key(&wanted.key, &printed.key, rules);
        match (rules.matching, rules.any_order) {
            (Matching::Contains, _) => first_absent(&expected, &actual, rules).is_none(),
            (_, true) => expected.len() == actual.len() && unpaired(&expected, &actual, rules).0.is_empty(),
            _ => expected.len() == actual.len() && expected.iter().zip(&actual).all(|(e, a)| same(e, a)),
        }
    })
}

/// Ignoring more must never fail a pass, and no one form of a line can see to that: `- 5` is `-5` but for
/// spacing and `5` but for punctuation. So the rules are also tried without each of the two.
fn or_stricter(rules: &Compare, passes: impl Fn(&Compare) -> bool) -> bool {
    let all = rules.ignore;
    let fewer = [(true, false), (false, true), (false, false)]
        .into_iter()
        .filter(|&(spacing, punctuation)| spacing <= all.spacing && punctuation <= all.punctuation)
        .map(|(spacing, punctuation)| Ignore { spacing, punctuation, ..all });
    passes(rules)
        || fewer.filter(|&ignore| ignore != all).any(|ignore| passes(&Compare { ignore, ..rules.clone() }))
}

pub fn first_differing_line(expected: &[Line], actual: &[Line], rules: &Compare) -> usize {
    expected
        .iter()
        .zip(actual)
        .take_while(|(wanted, printed)| same_key(&wanted.key, &printed.key, rules))
        .count()
}

fn same_key(expected: &str, actual: &str, rules: &Compare) -> bool {
    expected == actual
        || rules
            .tolerance
            .is_some_and(|most| same_around_numbers(expected, actual, |e, a| within(e, a, most)))
}

pub fn pattern(expected: &str, rules: &Compare) -> Result<Regex, regex::Error> {
    let source = text::settle_accents(expected, rules).replace("\r\n", "\n");
    let source = if rules.exact { &source } else { source.trim_end_matches('\n') };
    RegexBuilder::new(source).case_insensitive(rules.ignore.case).build()
}

/// A pattern cannot be normalised, so it is tried on each form of the text that the rules call the same.
fn matches_pattern(pattern: &Regex, actual: &str, rules: &Compare) -> bool {
    let selected = text::select(actual, rules);
    if pattern.is_match(&selected) {
        return true;
    }
    let lines = text::lines(&selected, rules);
    let words =
        |line: &Line| line.text.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let mut forms = vec![joined(&lines), lines.iter().map(|line| line.text).collect::<Vec<_>>().join("\n")];
    if rules.ignore.spacing {
        forms.push(lines.iter().map(words).collect::<Vec<_>>().join("\n"));
    }
    forms.into_iter().any(|form| pattern.is_match(&form) || !rules.exact && pattern.is_match(&(form + "\n")))
}

/// For `contains`: the index of the first expected line at which the output stops containing the text.
pub fn first_absent(expected: &[Line], actual: &[Line], rules: &Compare) -> Option<usize> {
    if rules.any_order {
        return first_not_contained(expected, actual, rules);
    }
    let output = joined(actual);
    let contains = |part: &str| match rules.tolerance {
        Some(most) => contains_around_numbers(part, &output, |e, a| within(e, a, most)),
        None => output.contains(part),
    };
    if contains(&joined(expected)) {
        return None;
    }
    let counts: Vec<_> = (1..expected.len()).collect();
    Some(counts.partition_point(|&count| contains(&joined(&expected[..count]))))
}

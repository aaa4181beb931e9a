//! Differences in a number: its value, or only how it is written.

use std::sync::LazyLock;

use regex::Regex;

use super::finding::Finding;
use super::rest::{Rest, without_common_end};
use crate::compare::decide::numbers::{decimal_places, same_but_for_format};
use crate::compare::decide::text::{Kind, tokens};
use crate::compare::display::{clip, counted};
use crate::model::Cause;

pub fn padded_with_spaces(wanted: Rest, printed: Rest) -> Option<Finding> {
    let (expected, padding) = (wanted.of_kind(Kind::Number)?, printed.of_kind(Kind::Blank)?);
    let actual = tokens(printed.after()).next()?.text;
    (expected.strip_suffix(actual)? == "0".repeat(padding.len()))
        .then(|| Finding::new(Cause::NumberFormat, "a number is padded with spaces; pad it with zeros"))
}

pub fn number(wanted: Rest, printed: Rest) -> Option<Finding> {
    let expected = wanted.of_kind(Kind::Number)?;
    let (unmatched, printed_unmatched) = without_common_end(wanted.text(), printed.text());
    if unmatched.is_empty() || printed_unmatched.is_empty() {
        return None;
    }
    let Some(actual) = printed.of_kind(Kind::Number) else {
        let word = tokens(printed.text().trim_start_matches('-')).next()?.text.to_lowercase();
        let sentence =
            format!("the program printed {word} for {}; look for a division by zero", clip(expected, 30));
        return ["nan", "inf", "infinity"]
            .contains(&word.as_str())
            .then(|| Finding::new(Cause::WrongNumber, sentence));
    };
    let digits = |text: &str| text.replace([' ', '\t', ','], "");
    if !same_but_for_format(expected, actual) && digits(wanted.text()) == digits(printed.text()) {
        return Some(
            match (
                wanted.after().starts_with(',') || printed.after().starts_with(','),
                expected.len() < actual.len(),
            ) {
                (true, _) => Finding::new(Cause::NumberFormat, "the commas between digits differ"),
                (_, true) => Finding::new(Cause::Spacing, "numbers run together; put a space between them"),
                (_, false) => Finding::new(Cause::Spacing, "a number has a space inside it"),
            },
        );
    }
    if same_but_for_format(expected, actual) {
        return Some(Finding::new(Cause::NumberFormat, number_format(expected, actual)));
    }
    if expected.contains('.') && printed.text().starts_with(&expected.replace('.', ",")) {
        return Some(Finding::new(Cause::WrongNumber, "a number has a decimal comma; expected a point"));
    }
    let (expected, actual) =
        (with_thousands(wanted).unwrap_or(expected), with_thousands(printed).unwrap_or(actual));
    let hint = number_hint(expected, actual).map(|hint| format!(" ({hint})")).unwrap_or_default();
    let sentence = format!("the program printed {}; expected {}{hint}", clip(actual, 30), clip(expected, 30));
    Some(Finding::new(Cause::WrongNumber, sentence))
}

/// All of `1,234.50`, where the token is one of its parts.
fn with_thousands(rest: Rest<'_>) -> Option<&str> {
    static GROUPED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"-?\b[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?\b").expect("the pattern is valid")
    });
    let found = GROUPED.find_iter(rest.line).find(|found| found.range().contains(&rest.start()))?;
    // A longer one is a list, and clipping it could hide the difference.
    Some(found.as_str()).filter(|number| number.len() <= 30)
}

fn number_format(expected: &str, actual: &str) -> String {
    let scientific = |number: &str| number.contains(['e', 'E']);
    let width =
        |number: &str| number.trim_start_matches(['-', '+']).bytes().take_while(u8::is_ascii_digit).count();
    let (places, printed_places) = (decimal_places(expected), decimal_places(actual));
    match (scientific(expected), scientific(actual)) {
        (false, true) => "a number is in scientific notation; write it out in full".into(),
        (true, false) => "a number should be in scientific notation".into(),
        _ if places != printed_places => {
            let wanted = if places == 0 { "none".into() } else { places.to_string() };
            format!("a number has {}; expected {wanted}", counted(printed_places, "decimal place"))
        }
        _ if width(expected) > width(actual) => {
            format!("a number should be padded with zeros to {}", counted(width(expected), "digit"))
        }
        _ if width(expected) < width(actual) => "a number has an extra leading zero".into(),
        _ => format!("the number {} should be written {}", clip(actual, 30), clip(expected, 30)),
    }
}

pub fn number_hint(expected: &str, actual: &str) -> Option<&'static str> {
    let (wanted, printed): (f64, f64) = (expected.parse().ok()?, actual.parse().ok()?);
    let wrapped =
        wanted.abs() > f64::from(i32::MAX) && (wanted - printed) % 2f64.powi(32) == 0.0 && wanted != printed;
    if printed == -wanted {
        Some("the sign is wrong")
    } else if wanted.fract() != 0.0 && printed == wanted.trunc() {
        Some("the fraction is lost, as in integer division")
    } else if wrapped && wanted.abs() < 2f64.powi(53) {
        Some("the value overflowed a 32-bit integer")
    } else if printed.abs() > 20_000.0 * wanted.abs().max(1.0) {
        Some("look for a variable that was never set")
    } else {
        None
    }
}

//! Differences inside one line.

use similar::{Algorithm, capture_diff_slices, diff_ratio};
use unicode_normalization::UnicodeNormalization;

use super::figures::{number, number_hint, padded_with_spaces};
use super::finding::{Finding, extra_prompt, missing_prompt};
use super::rest::{Rest, place, without_common_end};
use crate::compare::bytes::stray_byte;
use crate::compare::decide::numbers::{same_around_numbers, same_but_for_format, within};
use crate::compare::decide::presentation::skeleton;
use crate::compare::decide::prompts;
use crate::compare::decide::text::{
    Kind, Token, fold_case, is_blank, is_mere_punctuation, is_punctuation, tokens,
};
use crate::compare::display::{clip, counted, is_invisible, quote};
use crate::model::{Cause, Compare};

/// From 0 to 1. It reads only the start of each line, which bounds its time without a clock.
pub fn likeness(one: &str, other: &str) -> f32 {
    let [one, other] =
        [one, other].map(|line| line.chars().take(80).flat_map(char::to_lowercase).collect::<Vec<_>>());
    diff_ratio(&capture_diff_slices(Algorithm::Myers, &one, &other), one.len(), other.len())
}

pub fn explain(expected: &str, actual: &str, rules: &Compare) -> Finding {
    let (wanted, printed) = first_difference(expected, actual, rules);
    if let Some(finding) = prompt_in_front(expected, actual) {
        return finding;
    }
    let finding = unprintable(wanted, printed)
        .or_else(|| accent_encoding(wanted, printed))
        .or_else(|| mistyped_newline(wanted, printed))
        .or_else(|| another_line(wanted, printed, rules))
        .or_else(|| padded_with_spaces(wanted, printed))
        .or_else(|| number(wanted, printed))
        .or_else(|| spacing(wanted, printed))
        .or_else(|| word(wanted, printed))
        .or_else(|| lookalike(wanted, printed))
        .or_else(|| symbol(wanted, printed))
        .unwrap_or_else(|| wrong_text(wanted, printed));
    finding.at(wanted.start(), printed.start())
}

fn first_difference<'a>(expected: &'a str, actual: &'a str, rules: &Compare) -> (Rest<'a>, Rest<'a>) {
    let ignore = rules.ignore;
    let counts = |line: &str, token: Token| match token.kind {
        Kind::Blank => !ignore.spacing && !ignore.punctuation,
        Kind::Symbol => !(ignore.punctuation && is_mere_punctuation(line, token)),
        _ => true,
    };
    let same = |e: Token, a: Token| {
        e.text == a.text
            || ignore.case && fold_case(e.text) == fold_case(a.text)
            || e.kind == Kind::Number
                && a.kind == Kind::Number
                && rules.tolerance.is_some_and(|most| within(e.text, a.text, most))
    };
    let [mut wanted, mut printed] =
        [expected, actual].map(|line| tokens(line).filter(move |&token| counts(line, token)));
    loop {
        match (wanted.next(), printed.next()) {
            (Some(e), Some(a)) if same(e, a) => {}
            (e, a) => return (Rest { line: expected, token: e }, Rest { line: actual, token: a }),
        }
    }
}

/// Typed input is not echoed into redirected output, so there a prompt runs into the answer.
fn prompt_in_front(expected: &str, actual: &str) -> Option<Finding> {
    let front = |longer: &'_ str, shorter: &str| {
        let front = longer.strip_suffix(shorter).filter(|_| !shorter.trim().is_empty())?;
        let first = front.split_inclusive([':', '?', '>']).next()?;
        (prompts::ends_like_prompt(front) || prompts::asks(front) && front.ends_with(' '))
            .then(|| first.to_owned())
    };
    match (front(expected, actual), front(actual, expected)) {
        (Some(prompt), _) if prompts::asks(&prompt) => Some(missing_prompt(&prompt)),
        (_, Some(prompt)) if prompts::asks(&prompt) => Some(extra_prompt(&prompt)),
        (_, Some(text)) if text.split_whitespace().count() > 1 => {
            let sentence =
                format!("the program prints an extra prompt or label, {}; leave it out", quote(text.trim()));
            Some(Finding::new(Cause::ExtraPrompt, sentence))
        }
        _ => None,
    }
}

fn unprintable(wanted: Rest, printed: Rest) -> Option<Finding> {
    let odd = |glyph: char| stray_byte(glyph).is_some() || is_invisible(glyph) && !is_blank(glyph);
    let near = printed.text().split(is_blank).next().unwrap_or_default();
    let glyph = near.chars().find(|&glyph| odd(glyph)).filter(|_| !wanted.text().contains(odd))?;
    let sentence = match (glyph, stray_byte(glyph)) {
        ('\0', _) => {
            "the program printed a zero byte (\\0), which is invisible; stop before a string's end".into()
        }
        ('\x1b', _) => "the program printed a terminal escape code, where plain text is expected".into(),
        (_, Some(_)) if !wanted.text().split(is_blank).next().unwrap_or_default().is_ascii() => {
            "the program printed a character in another encoding; save the source as UTF-8".into()
        }
        (_, Some(0xff)) => {
            "the program printed the unprintable byte \\xff, which is EOF printed as a character".into()
        }
        (_, Some(_)) => {
            "the program printed unprintable bytes; look for an unset or unterminated string".into()
        }
        _ => format!("the program printed the unprintable character U+{:04X}", u32::from(glyph)),
    };
    Some(Finding::new(Cause::Unprintable, sentence))
}

fn accent_encoding(wanted: Rest, printed: Rest) -> Option<Finding> {
    let [expected, actual] =
        [wanted, printed].map(|rest| rest.text().split(is_blank).next().unwrap_or_default());
    let (one, other) = expected.chars().zip(actual.chars()).find(|(e, a)| e != a)?;
    expected.nfc().eq(actual.nfc()).then(|| {
        let codes = format!("U+{:04X} where U+{:04X} is expected", u32::from(other), u32::from(one));
        let sentence =
            format!("{} looks right, but an accent is encoded differently: {codes}", quote(actual));
        Finding::new(Cause::WrongText, sentence)
    })
}

/// A word with a letter from an alphabet that shares shapes with the Latin one.
fn lookalike(wanted: Rest, printed: Rest) -> Option<Finding> {
    let (expected, actual) = (wanted.of_kind(Kind::Word)?, printed.of_kind(Kind::Word)?);
    let (latin, other) = expected.chars().zip(actual.chars()).find(|(e, a)| e != a)?;
    let alphabet = match other {
        '\u{370}'..='\u{3ff}' => "Greek",
        '\u{400}'..='\u{52f}' => "Cyrillic",
        '\u{ff21}'..='\u{ff5a}' => "full-width",
        _ => return None,
    };
    (latin.is_ascii() && expected.chars().count() == actual.chars().count()).then(|| {
        let (word, code) = (quote(actual), u32::from(other));
        let sentence =
            format!("{word} has the {alphabet} letter U+{code:04X} where the Latin \"{latin}\" belongs");
        Finding::new(Cause::Misspelling, sentence)
    })
}

fn mistyped_newline(wanted: Rest, printed: Rest) -> Option<Finding> {
    let typed = ["/n", "\\n"]
        .into_iter()
        .find(|typed| wanted.token.is_none() && printed.text().trim_start().starts_with(typed))?;
    let sentence = format!(
        "the program printed the characters {typed} where the line should end; a newline is written \\n"
    );
    Some(Finding::new(Cause::ExtraCharacter, sentence))
}

/// Where several words or numbers are replaced, naming the first would mislead, so both lines are quoted.
fn another_line(wanted: Rest, printed: Rest, rules: &Compare) -> Option<Finding> {
    const LONGEST: usize = 100;
    let (expected, actual) = (wanted.line, printed.line);
    if expected.len().max(actual.len()) > LONGEST || skeleton(expected, true) == skeleton(actual, true) {
        return None;
    }
    let [words, printed_words] = [wanted, printed].map(|rest| {
        let later = tokens(rest.line).filter(|token| token.start >= rest.start());
        later.filter(|token| matches!(token.kind, Kind::Word | Kind::Number)).collect::<Vec<_>>()
    });
    let alike = |e: &Token, a: &Token| match (e.kind, a.kind) {
        (Kind::Number, Kind::Number) => {
            same_but_for_format(e.text, a.text)
                || rules.tolerance.is_some_and(|most| within(e.text, a.text, most))
        }
        _ => e.text.to_lowercase() == a.text.to_lowercase(),
    };
    let lost = words.iter().filter(|e| !printed_words.iter().any(|a| alike(e, a))).count();
    let gained = printed_words.iter().filter(|a| !words.iter().any(|e| alike(e, a))).count();
    let numbers_alone = same_around_numbers(expected, actual, |_, _| true);
    let hinted =
        wanted.of_kind(Kind::Number).zip(printed.of_kind(Kind::Number)).and_then(|(e, a)| number_hint(e, a));
    let other_symbols = || {
        let symbols = |line| {
            tokens(line).filter(|token| token.kind == Kind::Symbol && !token.text.starts_with(is_punctuation))
        };
        symbols(expected).map(|token| token.text).ne(symbols(actual).map(|token| token.text))
    };
    let several = lost.min(gained) > 1 || lost.min(gained) == 1 && other_symbols();
    (several && !(numbers_alone && hinted.is_some())).then(|| {
        let sentence = format!(
            "the program printed \"{}\"; expected \"{}\"",
            clip(actual, LONGEST),
            clip(expected, LONGEST)
        );
        Finding::new(if numbers_alone { Cause::WrongNumber } else { Cause::WrongText }, sentence)
    })
}

fn spacing(wanted: Rest, printed: Rest) -> Option<Finding> {
    let (expected, actual) = (wanted.of_kind(Kind::Blank), printed.of_kind(Kind::Blank));
    if expected.is_none() && actual.is_none() {
        let joined = wanted.token.is_none() && printed.token.is_none()
            || wanted.text().replace(is_blank, "") == printed.text().replace(is_blank, "");
        let (expected, actual) = (wanted.token.map_or("", |e| e.text), printed.token.map_or("", |a| a.text));
        let sentence = match expected.len().cmp(&actual.len()) {
            std::cmp::Ordering::Less => format!("a space is missing after {}", quote(expected)),
            std::cmp::Ordering::Greater => format!("there is an extra space after {}", quote(actual)),
            std::cmp::Ordering::Equal => "the spacing of a line differs".into(),
        };
        return joined.then(|| Finding::new(Cause::Spacing, sentence));
    }
    let next = |rest: Rest| {
        tokens(rest.text().trim_start_matches(is_blank)).next().map(|token| token.text.to_lowercase())
    };
    let numbers = [wanted, printed].iter().all(|rest| {
        tokens(rest.text().trim_start_matches(is_blank))
            .next()
            .is_some_and(|token| token.kind == Kind::Number)
    });
    if (expected.is_none() || actual.is_none()) && next(wanted) != next(printed) && !numbers {
        return None;
    }
    let (expected, actual) = (expected.unwrap_or_default(), actual.unwrap_or_default());
    if expected.contains('\r') != actual.contains('\r') {
        let sentence = match actual.contains('\r') {
            true => "a line has a carriage return (\\r); end lines with \\n alone",
            false => "a line should end with a carriage return and a newline (\\r\\n)",
        };
        return Some(Finding::new(Cause::LineEndings, sentence));
    }
    let place = wanted.place(expected.is_empty());
    let sentence = match (expected, actual) {
        (_, "") => {
            format!("{} is missing {place}", if expected.contains('\t') { "a tab" } else { "a space" })
        }
        ("", " ") | (" ", "  ") => format!("there is an extra space {place}"),
        ("", _) => {
            format!("there should be no {} {place}", if actual.contains('\t') { "tab" } else { "spaces" })
        }
        _ => format!("the line has {} {place}; expected {}", blanks(actual), blanks(expected)),
    };
    Some(Finding::new(Cause::Spacing, sentence))
}

fn blanks(run: &str) -> String {
    match (run.matches('\t').count(), run.matches(' ').count()) {
        (0, spaces) => counted(spaces, "space"),
        (tabs, 0) => counted(tabs, "tab"),
        (tabs, spaces) => format!("{} and {}", counted(tabs, "tab"), counted(spaces, "space")),
    }
}

fn word(wanted: Rest, printed: Rest) -> Option<Finding> {
    let (expected, actual) = (wanted.of_kind(Kind::Word)?, printed.of_kind(Kind::Word)?);
    let (lower, printed_lower) = (expected.to_lowercase(), actual.to_lowercase());
    if lower == printed_lower {
        let sentence = format!("{} should be {}; check upper and lower case", quote(actual), quote(expected));
        return Some(Finding::new(Cause::LetterCase, sentence));
    }
    let length = expected.chars().count().max(actual.chars().count());
    let most_edits = match length {
        0..3 | 40.. => return None,
        3..8 => 1,
        _ => 2,
    };
    let mut named = quote(actual);
    if let Some(odd) = actual.chars().find(|glyph| !glyph.is_ascii()).filter(|_| expected.is_ascii()) {
        // It may look just like the English letter.
        named = format!("{named}, with the letter U+{:04X},", u32::from(odd));
    }
    // "invalid" for "valid" is the other answer, not a misspelling.
    let negated = |long: &str, short| long.strip_suffix(short).is_some_and(|front| front.len() > 1);
    let opposite = negated(&lower, printed_lower.as_str()) || negated(&printed_lower, lower.as_str());
    let same_start = lower.chars().next() == printed_lower.chars().next();
    (strsim::osa_distance(&lower, &printed_lower) <= most_edits && !opposite && (same_start || length > 4))
        .then(|| {
            Finding::new(Cause::Misspelling, format!("{named} is misspelt; expected {}", quote(expected)))
        })
}

fn symbol(wanted: Rest, printed: Rest) -> Option<Finding> {
    let next = |text: &str| tokens(text).next().map(|token| token.text.to_lowercase());
    let single = |rest: Rest<'_>| {
        rest.token.filter(|token| token.text.chars().count() == 1).map(|t| t.text.to_owned())
    };
    let resumes = |rest: Rest, other: Rest| match rest.of_kind(Kind::Symbol) {
        Some(_) => next(rest.after()) == next(other.text()),
        None => rest.after() == other.text(),
    };
    let cause = |glyph: &str, otherwise| {
        if glyph.starts_with(is_punctuation) { Cause::Punctuation } else { otherwise }
    };
    if let Some(glyph) = single(wanted).filter(|_| resumes(wanted, printed)) {
        let sentence = format!("{} is missing {}", quote(&glyph), wanted.place(false));
        return Some(Finding::new(cause(&glyph, Cause::MissingCharacter), sentence));
    }
    if let Some(glyph) = single(printed).filter(|_| resumes(printed, wanted)) {
        let sentence = format!("there is an extra {} {}", quote(&glyph), wanted.place(true));
        return Some(Finding::new(cause(&glyph, Cause::ExtraCharacter), sentence));
    }
    let (expected, actual) = (wanted.of_kind(Kind::Symbol)?, printed.of_kind(Kind::Symbol)?);
    let sentence = format!("{} should be {} {}", quote(actual), quote(expected), wanted.place(false));
    (next(wanted.after()) == next(printed.after())).then(|| {
        let marks = expected.starts_with(is_punctuation) && actual.starts_with(is_punctuation);
        Finding::new(if marks { Cause::Punctuation } else { Cause::WrongText }, sentence)
    })
}

fn wrong_text(wanted: Rest, printed: Rest) -> Finding {
    let (expected, actual) = without_common_end(wanted.text(), printed.text());
    let cause = match skeleton(wanted.line, false) == skeleton(printed.line, false) {
        true => Cause::Punctuation,
        false => Cause::WrongText,
    };
    let short = wanted.line.len().max(printed.line.len()) <= 50;
    let sentence = match (expected.trim(), actual.trim()) {
        (text, "") => format!(
            "{} is missing {}",
            quote(text),
            place(wanted.line, wanted.start(), wanted.start() + expected.len())
        ),
        ("", text) => format!("there is extra text, {}, {}", quote(text), wanted.place(true)),
        _ if short => format!("the program printed {}; expected {}", quote(printed.line), quote(wanted.line)),
        (text, other) => format!("the program printed {}; expected {}", quote(other), quote(text)),
    };
    Finding::new(cause, sentence)
}

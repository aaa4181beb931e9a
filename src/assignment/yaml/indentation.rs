//! Finds a tab or a no-break space where YAML needs a space. Editors and web pages put them there unseen.
//!
//! Inside a block of text they are just text. So one is blamed only if the file reads differently with a space in
//! its place, if it became part of a key, or if the parser stopped at it.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::tree::{self, Kind, Node, SyntaxError};

/// The blanks that open a line, with the dash of a list's item and the blanks after it.
static INDENTATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^[\t\p{Zs}]*(?:-[\t\p{Zs}]+)?").expect("the pattern is valid"));

fn is_odd(blank: char) -> bool {
    blank != ' ' && blank.is_whitespace()
}

/// `parsed` is what `text` gave as it stands.
pub fn fault(text: &str, parsed: Result<&Node, &SyntaxError>) -> Option<SyntaxError> {
    in_indentation(text, parsed).or_else(|| after_colon(text, parsed.err()?.line?))
}

fn in_indentation(text: &str, parsed: Result<&Node, &SyntaxError>) -> Option<SyntaxError> {
    let odd_blank =
        |(line, number)| Some((number, INDENTATION.find(line)?.as_str().chars().find(|&c| is_odd(c))?));
    let odd: Vec<(usize, char)> = text.lines().zip(1..).filter_map(odd_blank).collect();
    let first = odd.first()?;
    let is_odd_line = |at: &usize| odd.iter().any(|(line, _)| line == at);
    let repaired = INDENTATION.replace_all(text, |found: &Captures| found[0].replace(is_odd, " "));
    let noticed = match (parsed, tree::parse(&repaired)) {
        (Ok(root), Ok((meant, _))) => tree::line_of(&repaired, first_difference(root, &meant)?.id)?,
        (Err(error), Ok(_)) => error.line?,
        (Err(error), Err(_)) => error.line.filter(is_odd_line)?,
        (Ok(root), Err(_)) => tree::line_of(text, blank_led_key(root)?.id).filter(is_odd_line)?,
    };
    let &(line, blank) = odd.iter().rfind(|(line, _)| *line <= noticed).unwrap_or(first);
    Some(blame(line, "this line is indented with", blank))
}

/// Such a key runs on into the next line, so the parser may stop only there.
fn after_colon(text: &str, stopped_at: usize) -> Option<SyntaxError> {
    static KEY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[ -]*\w+:([\p{Zs}--[ ]])").expect("the pattern is valid"));
    let mut nearby = text.lines().zip(1..=stopped_at).skip(stopped_at.saturating_sub(2));
    nearby.find_map(|(line, number)| {
        Some(blame(number, "the colon is followed by", KEY.captures(line)?[1].chars().next()?))
    })
}

fn blame(line: usize, what: &str, blank: char) -> SyntaxError {
    let name = match blank {
        '\t' => "a tab".to_owned(),
        '\u{a0}' => "a no-break space (U+00A0), which often comes from copying a web page".to_owned(),
        other => format!("a special space (U+{:04X})", u32::from(other)),
    };
    SyntaxError { line: Some(line), message: format!("{what} {name}; YAML takes only ordinary spaces there") }
}

/// The first part of `meant` that `read` lacks, looking at keys and structure but not at values.
fn first_difference<'a>(read: &Node, meant: &'a Node) -> Option<&'a Node> {
    match (&read.kind, &meant.kind) {
        (Kind::Scalar(..), Kind::Scalar(..)) => None,
        (Kind::List(read), Kind::List(items)) => {
            let inside = read.iter().zip(items).find_map(|(read, item)| first_difference(read, item));
            inside.or(items.get(read.len()))
        }
        (Kind::Map(read), Kind::Map(entries)) => {
            let inside = read.iter().zip(entries).find_map(|((read_key, read), (key, value))| {
                if read_key.text() == key.text() { first_difference(read, value) } else { Some(key) }
            });
            inside.or(entries.get(read.len()).map(|(key, _)| key))
        }
        _ => Some(meant),
    }
}

fn blank_led_key(node: &Node) -> Option<&Node> {
    match &node.kind {
        Kind::Scalar(..) => None,
        Kind::List(items) => items.iter().find_map(blank_led_key),
        Kind::Map(entries) => entries.iter().find_map(|(key, value)| {
            if key.text()?.starts_with(is_odd) { Some(key) } else { blank_led_key(value) }
        }),
    }
}

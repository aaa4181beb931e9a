//! Whether a header comment fills in a field.

const SEPARATORS: [char; 5] = [':', '=', '-', '#', '\u{2013}'];
/// Room for "Date last changed:" or "Name(s):", but not for a sentence.
const MOST_WORDS_AFTER_LABEL: usize = 2;
/// "File name" is not the author's.
const NAMED_THINGS: &str = "file program project script module class course assignment lab function";
/// No sentence is the value of one of these.
const BRIEF_FIELDS: &str = "name author date course section id email";

/// `all` are the labels of every field that is asked for.
pub fn fills_in(header: &str, label: &str, all: &[String]) -> bool {
    let (folded, label) = (header.to_lowercase(), label.to_lowercase());
    let lines: Vec<_> = header.lines().zip(folded.lines()).filter(|(line, _)| has_text(line)).collect();
    lines.iter().enumerate().any(|(index, &(_, line))| {
        let below = lines.get(index + 1).is_some_and(|(next, _)| continues(line, next, &label, all));
        line.match_indices(&label).any(|(at, _)| {
            let before = &line[..at];
            let is_of_thing =
                label == "name" && words(before).last().is_some_and(|word| is_among(word, NAMED_THINGS));
            !is_of_thing && is_field(before, &line[at + label.len()..], below, all)
        })
    })
}

fn is_field(before: &str, after: &str, value_below: bool, all: &[String]) -> bool {
    let after = after.strip_prefix('s').unwrap_or(after);
    if before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric) {
        return false;
    }
    match after.split_once(SEPARATORS) {
        Some((words, value)) if words.split_whitespace().count() <= MOST_WORDS_AFTER_LABEL => {
            if has_text(value) { !starts_field(value, all) } else { value_below }
        }
        // "@author Ada" and "CS 101, section 2" need no separator.
        _ => has_text(after) && (!has_text(before) || after.trim_start().starts_with(char::is_numeric)),
    }
}

fn starts_field(text: &str, all: &[String]) -> bool {
    let text = text[indent(text)..].to_lowercase();
    let mut rests = all.iter().filter_map(|label| text.strip_prefix(&label.to_lowercase()));
    rests.any(|rest| rest.trim_start_matches(['(', 's', ')', ' ']).starts_with(SEPARATORS))
}

/// Whether `next` is the value of the field that `line` leaves empty, and not another field or a description.
fn continues(line: &str, next: &str, label: &str, all: &[String]) -> bool {
    let has_label = next.split_once(':').is_some_and(|(start, rest)| {
        words(start).count() <= 1 + MOST_WORDS_AFTER_LABEL
            && !rest.starts_with(|first: char| first.is_numeric() || first == '/')
    });
    let is_other_text = has_label || is_sentence(next) && is_among(label, BRIEF_FIELDS);
    !starts_field(next, all) && (indent(next) > indent(line) || !is_other_text)
}

/// A capital, and then words in lower case, which a name, a date or an address would not be.
pub fn is_sentence(line: &str) -> bool {
    let in_lower_case = words(line).filter(|word| word.starts_with(char::is_lowercase)).count();
    line[indent(line)..].starts_with(char::is_uppercase)
        && in_lower_case > 1
        && in_lower_case * 2 > words(line).count()
        && !line.contains(|glyph: char| glyph.is_numeric() || glyph == '@')
}

fn indent(line: &str) -> usize {
    line.find(char::is_alphanumeric).unwrap_or(line.len())
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|glyph: char| !glyph.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn has_text(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    fn fills_in(header: &str, label: &str) -> bool {
        super::fills_in(header, label, &["name", "course", "date", "purpose"].map(String::from))
    }

    #[test]
    fn a_value_belongs_to_one_field_alone() {
        for (header, filled) in [
            ("# File name: sum.py\n# Course name: CS 1", "course"),
            ("# Course:\n# Date:\n# Adds two numbers", ""),
            ("# Name:   Course:   Date: ____", ""),
            ("# Name: Ada  Course:   Date: 1 May", "name date"),
            ("# Name:\n#\n#   Ada\n# Date:\n#   2026-10-04 12:00", "name date"),
            ("# Name:\n# ada mary okafor\n# Date:\n# 4 Oct 12:00\n# Course:\n# Tutor: Bo", "name date"),
            ("# Purpose:\n# Adds two numbers\n# Name:\n# Date - 1 May", "date purpose"),
        ] {
            let found =
                ["name", "course", "date", "purpose"].into_iter().filter(|label| fills_in(header, label));
            assert_eq!(found.collect::<Vec<_>>().join(" "), filled, "{header}");
        }
    }

    #[test]
    fn a_field_needs_its_label_and_a_value() {
        for header in [
            "// NAME: Ada",
            " * Student name - Ada",
            "# Name(s) = Ada",
            " * @name Ada",
            "// Names:\n//   Ada",
            "// CS 1, name 2",
        ] {
            assert!(fills_in(header, "Name"), "{header}");
        }
        for header in [
            "// Name:\n// Date: today",
            "/* Name: ____ */",
            "// Asks for the name of a file.",
            "// Filename: a.c",
            "",
        ] {
            assert!(!fills_in(header, "Name"), "{header}");
        }
    }
}

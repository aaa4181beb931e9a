//! Tells the facts of a header comment by their form, where they have no labels.

use std::sync::LazyLock;

use regex::Regex;

use super::header::{has_text, is_sentence, words};

const MONTH: &str = "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|\
    sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
/// What may stand before a number and not make it a course's code.
const NOT_A_SUBJECT: &str = "sec sect fall term year lab room id pid nid no";
/// Words that say what the work is, and so are no part of a person's name.
const KINDS_OF_WORK: &str =
    "assignment program programming project homework hw lab exercise problem task game";
/// Words that head a part of a comment, or start the name of a course or of a teacher.
const NOT_A_NAME: &str = "name author course section title date description purpose todo header \
    function functions global variables intro introduction dr prof professor instructor";
const MOST_WORDS_OF_A_NAME: usize = 5;

struct Forms {
    date: Regex,
    /// `COP 3223`, with the section if it is joined on, as in `COP3223-0001`.
    course_code: Regex,
    course_title: Regex,
    section: Regex,
    id: Regex,
    email: Regex,
    /// What stands between two facts on one line.
    gap: Regex,
    by: Regex,
}

static FORMS: LazyLock<Forms> = LazyLock::new(|| {
    let form = |pattern: &str| Regex::new(&format!("(?i){pattern}")).expect("the pattern is valid");
    Forms {
        date: form(&format!(
            r"(?x) \b\d{{1,4}} [-/.] \d{{1,2}} [-/.] \d{{2,4}}\b | \b\d{{4}} [-/.] \d\d? [-/.] \d\b
            | \b{MONTH}\b [-.,\s]* \d{{1,4}} (?:st|nd|rd|th)? (?:[,\s]+\d{{4}})?
            | \b\d\d? (?:st|nd|rd|th)? [-.\s]* (?:of\s)? {MONTH}\b (?:[-.,\s]+\d{{2,4}})?"
        )),
        course_code: form(
            r"\b(?<subject>[a-z]{2,5})[- ]?\d{2,5}[a-z]?\b(?<section>[-._ /]{1,3}\(?\w?\d{1,3}\b)?",
        ),
        course_title: form(r"\bintro(?:duction|\.)? to \w"),
        section: form(r"\bsec(?:t|tion)?\b\W{0,3}\w|\bsec(?:t|tion)?\d|^\W*\d{1,4}[a-z]?\W*$"),
        id: form(r"\b[a-z]{0,3}\d{6,}\b"),
        email: form(r"[\w.+-]+@\w[\w-]*\.[\w.]+"),
        gap: form(r"[,;|\t()]|\s[-/\u{2013}]+\s|\s{2,}|\bon\b"),
        by: form(r"\bby\b:?"),
    }
});

/// Whether `header` holds what looks like the value of the field `label`. `title` is the assignment's name.
pub fn gives(header: &str, label: &str, title: &str) -> bool {
    let forms = &*FORMS;
    // A date is taken out first, since its parts look like a course or a section.
    let undated = forms.date.replace_all(header, ",");
    let lines = || undated.lines().filter(|line| has_text(line));
    let courses = || {
        let codes = lines().flat_map(|line| forms.course_code.captures_iter(line));
        codes.filter(|code| {
            ![NOT_A_SUBJECT, KINDS_OF_WORK].iter().any(|list| is_listed(&code["subject"], list))
        })
    };
    let parts = || lines().flat_map(|line| forms.gap.split(line));
    match label.to_lowercase().as_str() {
        "date" => forms.date.is_match(header),
        "course" | "class" => courses().next().is_some() || forms.course_title.is_match(header),
        "section" => {
            let says_so =
                |part: &str| forms.section.is_match(part) && !is_sentence(part) && !part.contains(':');
            courses().any(|code| code.name("section").is_some()) || parts().any(says_so)
        }
        "title" | "assignment" => parts().any(|part| is_title(part, title)),
        "name" | "author" => lines().any(|line| names_someone(line, title)),
        "id" => forms.id.is_match(&undated),
        "email" => forms.email.is_match(header),
        _ => false,
    }
}

/// The assignment's name, or the likes of `Program 5`, but not a sentence that mentions them.
fn is_title(part: &str, title: &str) -> bool {
    let is_numbered_work = part.contains(char::is_numeric)
        && words(part).any(|word| is_listed(word.trim_end_matches(char::is_numeric), KINDS_OF_WORK));
    (is_numbered_work || mentions(part, title)) && !is_sentence(part)
}

fn names_someone(line: &str, title: &str) -> bool {
    let credited = FORMS.by.splitn(line, 2).nth(1);
    let line = credited.unwrap_or(line);
    // A lone word is more often a heading, such as "Constants".
    let least_words = if credited.is_none() && line.is_ascii() { 2 } else { 1 };
    // What follows a label is that label's.
    let unlabelled = line.split_once(':').map_or(line, |(before, _)| {
        FORMS.gap.find_iter(before).last().map_or("", |gap| &before[..gap.start()])
    });
    let is_prose = words(unlabelled).filter(is_small).count() > MOST_WORDS_OF_A_NAME;
    let without_courses = FORMS.course_code.replace_all(unlabelled, ",");
    !is_prose
        && FORMS
            .gap
            .split(&without_courses)
            .any(|part| words(part).count() >= least_words && is_name(part, title))
}

fn is_small(word: &&str) -> bool {
    word.starts_with(char::is_lowercase)
}

/// A few words with no digits. The first and the last both have a capital, or else there are two or three and none has.
fn is_name(part: &str, title: &str) -> bool {
    let found: Vec<_> = words(part).collect();
    let (Some(first), Some(last)) = (found.first(), found.last()) else { return false };
    let has_the_form = !is_small(first) && !is_small(last) && found.len() <= MOST_WORDS_OF_A_NAME
        || found.iter().all(is_small) && (2..=3).contains(&found.len()) && !part.contains('.');
    let is_other_word = |word: &&str| [KINDS_OF_WORK, NOT_A_NAME].iter().any(|list| is_listed(word, list));
    has_the_form
        && !part.contains(char::is_numeric)
        && !found.iter().any(is_other_word)
        && !mentions(part, title)
}

/// Letter case, spaces and punctuation aside.
fn mentions(part: &str, title: &str) -> bool {
    let plain = |text: &str| words(text).collect::<String>().to_lowercase();
    has_text(title) && plain(part).contains(&plain(title))
}

fn is_listed(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    const FIELDS: [&str; 5] = ["name", "course", "section", "title", "date"];

    fn given(header: &str) -> String {
        FIELDS
            .into_iter()
            .filter(|label| super::gives(header, label, "hangman"))
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn the_five_facts_are_found_however_they_are_laid_out() {
        for header in [
            "// Ada Okafor\n// COP 3223\n// Section 2\n// Hangman\n// 11/20/2026",
            "/* Ada Okafor, COP3223-0001, Program 5, Nov. 20th, 2026 */",
            "/*\n * ada okafor\n * cop3223 sec 1\n * programming assignment #5\n * 2026-11-20\n */",
            "# Hang-Man, by Ada van der Berg\n# Introduction to C | 0004 | 20 November 2026",
            "// A. O'Neil-Diaz   COP 3223H.02\n// Program 5: Hangman   20.11.26",
            "// Written by Ada on May 5, 2026\n// CS 50 (003)\n// HW5",
            "// 王小明\n// COP3223 - 1\n// Hangman game\n// 2026/3/4",
        ] {
            assert_eq!(given(header), FIELDS.join(" "), "{header}");
        }
    }

    #[test]
    fn no_fact_stands_in_for_another() {
        for (header, expected) in [
            ("// COP 3223\n// Section 2\n// Hangman\n// May 2026", "course section title date"),
            ("// Ada Okafor\n// Section 2\n// Hangman\n// Fall 2026", "name section title"),
            ("// Ada Okafor\n// COP 3223\n// Hangman\n// 1/2/26", "name course title date"),
            ("// Ada Okafor\n// COP 3223 1/2/26", "name course date"),
            ("// Course: Systems Design\n// Tutor: Bo Lind", ""),
            ("/*\n * Name:\n * Course:\n * Section:\n * Title:\n * Date:\n */", ""),
            ("// This program plays hangman, in 3 steps, and may ask for a file.", ""),
            ("// Reads the words\n// Constants\n// Global Variables\n// main.c", ""),
        ] {
            assert_eq!(given(header), expected, "{header}");
        }
    }
}

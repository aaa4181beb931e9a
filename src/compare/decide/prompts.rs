//! Tells prompts from answers, by the rule in `docs/comparing.md`.

use std::collections::HashSet;

use regex::Regex;

use super::numbers::pieces;
use super::side::{Side, is_unfinished};
use super::text::{fold_case, is_blank, is_empty, is_negation, trim_end};

const REQUESTS: [&str; 9] =
    ["enter", "please", "type", "input", "give", "choose", "select", "insert", "pick"];

pub fn ends_like_prompt(text: &str) -> bool {
    trim_end(text).ends_with([':', '?', '>'])
}

/// Whether the words alone show that the text asks for input.
pub fn asks(text: &str) -> bool {
    let text = text.trim();
    let is_shell_like = |name: &str| !name.contains([' ', '<', '-']) && !name.ends_with(char::is_numeric);
    text.ends_with('?') || text.strip_suffix('>').is_some_and(is_shell_like) || is_request(text)
}

/// "Input a number" is one. "Input is valid" and "Insert 5" are not.
fn is_request(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let (Some(verb), Some(next)) = (words.next(), words.next()) else { return false };
    let reports = ["is", "was"].contains(&next) || next.starts_with(char::is_numeric);
    says_enter(text) || !reports && REQUESTS.iter().any(|known| known.eq_ignore_ascii_case(verb))
}

pub fn says_enter(line: &str) -> bool {
    let is_polite = |word: &&str| ["please", "now"].iter().any(|known| known.eq_ignore_ascii_case(word));
    let mut words = line.split_whitespace().skip_while(is_polite);
    words.next().is_some_and(|verb| verb.eq_ignore_ascii_case("enter")) && words.next().is_some()
}

/// The last line before the read that ends `turn` if it looks like a prompt, and otherwise nothing.
pub fn before_read<'a>(side: &'a Side, turn: usize) -> &'a str {
    let (line, opening) = (side.line_before_read(turn), side.line_before_read(0));
    let (text, first) = (trim_end(line), trim_end(opening));
    let ends_in_letter = |line: &str| line.ends_with(char::is_alphanumeric);
    let is_repeated = |later| trim_end(side.line_before_read(later)) == first;
    // No answer comes before the first read, so the line there shows how this program asks.
    let like_opening = match is_unfinished(line) {
        _ if first.is_empty() => false,
        true => !text.ends_with(char::is_numeric) && (!ends_in_letter(line) || ends_in_letter(opening)),
        false if text.ends_with('>') => first.ends_with('>') && !text.contains('<'),
        false => text == first && (turn > 0 || (1..side.last()).any(is_repeated)),
    };
    let is_worded =
        asks(text) && (is_unfinished(line) || ends_like_prompt(text) || says_enter(text) || turn == 0);
    if text.ends_with(':') || is_worded || like_opening { line } else { "" }
}

/// Everything in the reference's output that looks like a prompt, in order.
pub fn candidates<'a>(side: &'a Side) -> Vec<&'a str> {
    let found: Vec<_> = match side.has_turns() {
        true => (0..side.last()).map(|turn| before_read(side, turn)).collect(),
        false => {
            side.turn(0).lines().flat_map(|line| clauses(line).take_while(|clause| asks(clause))).collect()
        }
    };
    found.into_iter().map(str::trim).filter(|text| !text.is_empty()).collect()
}

/// Follows the one number in a prompt such as "Score 2:" through a run.
#[derive(Default)]
pub struct Counter(Option<u64>);

impl Counter {
    /// Whether the number starts at 0 or 1, and then goes up by one, or stays as it does after bad input.
    pub fn counts_on(&mut self, text: &str) -> bool {
        let numbers: Vec<_> = pieces(text).map(|(_, number)| number.parse().ok()).collect();
        let [Some(number), _] = numbers[..] else { return false };
        let last = self.0.replace(number).unwrap_or(0);
        number == last || Some(number) == last.checked_add(1)
    }
}

/// A text without its numbers or its letter case.
pub fn wording(text: &str) -> String {
    pieces(&fold_case(text.trim())).map(|(words, _)| words).collect::<Vec<_>>().join("#")
}

/// `answers` has the wordings that look like prompts but differ from case to case.
pub fn drop_expected<'a>(side: &Side<'a>, answers: &HashSet<String>) -> Side<'a> {
    let is_fixed = |text: &str| !answers.contains(&wording(text));
    side.map(|turn, output| match side.has_turns() {
        true => without_end(output, Some(before_read(side, turn)).filter(|line| is_fixed(line))),
        false => without_starts(output, |clause| asks(clause) && is_fixed(clause), |_| false),
    })
}

/// Drops what looks like a prompt, unless it is one of the reference's answers.
/// `expected` is the reference's output as printed, and `kept` is that without its prompts.
pub fn drop_actual<'a>(side: &Side<'a>, expected: &Side, kept: &Side, answers: &HashSet<String>) -> Side<'a> {
    let kept_lines =
        kept.turns.iter().flat_map(|output| output.lines()).flat_map(|line| clauses(line).chain([line]));
    let due: HashSet<_> = kept_lines.map(|text| fold_case(text.trim())).collect();
    let is_free = |text: &str| !due.contains(&fold_case(text.trim())) && !answers.contains(&wording(text));
    let opening = side.line_before_read(0);
    let prompt = |turn: usize| {
        let line = side.line_before_read(turn);
        let after_answer =
            line.strip_suffix(opening).is_some_and(|front| !is_empty(front) && !is_free(front));
        let stands_in = is_unfinished(line)
            && !trim_end(line).ends_with(char::is_numeric)
            && !before_read(expected, turn).is_empty();
        match before_read(side, turn) {
            _ if answers.contains(&wording(before_read(expected, turn))) => "",
            _ if after_answer => opening,
            "" if turn == 0 || stands_in => line,
            prompt => prompt,
        }
    };
    let prompts: Vec<_> =
        (0..=side.last()).map(|turn| Some(prompt(turn)).filter(|line| is_free(line))).collect();
    if prompts
        .iter()
        .flatten()
        .any(|line| !is_empty(line) && (line != &opening || !before_read(side, 0).is_empty()))
    {
        return side.map(|turn, output| without_end(output, prompts[turn]));
    }
    // The program showed no prompt at a read, so any that it has are at the starts of lines.
    let expected_text = expected.whole();
    let questions: HashSet<_> = expected_text.lines().flat_map(clauses).map(str::trim).collect();
    let wordings: HashSet<_> = questions.iter().map(|question| wording(question)).collect();
    let has_labels = !side.has_turns() || expected.turns != kept.turns;
    let is_prompt = |clause: &str| {
        let other_number =
            !is_request(clause) && !questions.contains(clause.trim()) && wordings.contains(&wording(clause));
        let is_label = clause.contains(char::is_alphabetic) && !clause.split_whitespace().any(is_negation);
        is_free(clause) && !other_number && (asks(clause) || is_label && has_labels)
    };
    side.map(|turn, output| {
        let output = without_end(output, prompts[turn]);
        without_starts(&output, is_prompt, |line| says_enter(line) && is_free(line))
    })
}

/// Drops each match of the assignment's `prompt`, and a line that holds nothing else.
pub fn drop_matches<'a>(side: &Side<'a>, pattern: &Regex) -> Side<'a> {
    const GONE: &str = crate::compare::bytes::UNUSED;
    side.map(|_, output| {
        let marked = pattern
            .replace_all(output, |found: &regex::Captures| if found[0].is_empty() { "" } else { GONE });
        let lines = marked.split_inclusive('\n').map(|line| (line.contains(GONE), line.replace(GONE, "")));
        lines.filter(|(had_prompt, rest)| !had_prompt || !is_empty(rest)).map(|(_, rest)| rest).collect()
    })
}

/// Blank lines before a prompt go with it.
fn without_end(output: &str, prompt: Option<&str>) -> String {
    match prompt.filter(|prompt| !prompt.is_empty()).and_then(|prompt| output.strip_suffix(prompt)) {
        Some(answer) if is_empty(answer) => String::new(),
        Some(answer) => format!("{}\n", trim_end(answer)),
        None => output.to_owned(),
    }
}

fn without_starts(
    output: &str,
    is_prompt: impl Fn(&str) -> bool,
    is_whole_prompt: impl Fn(&str) -> bool,
) -> String {
    let kept = output.split_inclusive('\n').filter_map(|line| {
        match &line[clauses(line).take_while(|clause| is_prompt(clause)).map(str::len).sum()..] {
            rest if rest.len() == line.len() => (!is_whole_prompt(line)).then_some(line),
            rest => (!is_empty(rest)).then_some(rest),
        }
    });
    kept.collect()
}

/// The leading parts of a line that each end in a prompt's mark, with the blanks after it.
fn clauses(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mark = line.find([':', '?', '>'])?;
        let rest = line[mark..].trim_start_matches([':', '?', '>']).trim_start_matches(is_blank);
        let clause = &line[..line.len() - rest.len()];
        line = rest;
        Some(clause)
    })
}

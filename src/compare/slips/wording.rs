//! Whether another wording of a message loses nothing. Whether the program always uses it is for `sites` to say.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::clauses::{Role, Text, Token};
use super::messages::{Freedom, Id, Message, Messages, words};
use crate::compare::bytes::stray_byte;
use crate::compare::decide::prompts::asks;
use crate::compare::decide::text::{fold_case, is_negation};
use crate::compare::display::is_invisible;

/// What the two programs' source files hold. Fixed text is written there, and a computed answer is not.
#[derive(Default)]
pub struct Sources {
    /// In lower case.
    program: String,
    /// The words of each quoted text in the reference, which include the answers that no case reaches.
    reference_texts: HashSet<Vec<String>>,
}

impl Sources {
    pub fn new(program: &str, reference: &str) -> Self {
        static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"#).expect("the pattern is valid")
        });
        static CODES: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\\.|%[-+0-9.l]*[a-z]|\{[^}]*\}").expect("the pattern is valid"));
        let quoted = QUOTED
            .find_iter(reference)
            .map(|text| words(&Text::new(&CODES.replace_all(text.as_str(), " ")).tokens));
        Self {
            program: fold_case(program),
            reference_texts: quoted.filter(|words| !words.is_empty()).collect(),
        }
    }

    fn has_all(&self, words: &[String]) -> bool {
        words.iter().all(|word| self.program.contains(word.as_str()))
    }
}

pub struct Wordings<'a> {
    pub messages: &'a Messages,
    sources: &'a Sources,
    /// The messages with each sequence of words.
    known: std::collections::HashMap<&'a [String], Vec<Id>>,
}

/// A message as the program printed it once.
pub struct Printed<'a> {
    pub expected: &'a [Token<'a>],
    pub actual: &'a [Token<'a>],
    /// Indices into the two.
    pub pairs: &'a [(usize, usize)],
    /// The two from first token to last, with their punctuation.
    pub texts: [&'a str; 2],
}

/// Neighbouring tokens that were dropped, and those that came in their place.
struct Change<'a> {
    dropped: &'a [Token<'a>],
    added: &'a [Token<'a>],
}

impl<'a> Wordings<'a> {
    pub fn new(messages: &'a Messages, sources: &'a Sources) -> Self {
        let mut known = std::collections::HashMap::<_, Vec<_>>::new();
        for (id, message) in messages.all.iter().enumerate().filter(|(_, message)| !message.words.is_empty())
        {
            known.entry(&message.words[..]).or_default().push(id);
        }
        Self { messages, sources, known }
    }

    /// Whether the message is written in the programs, and is not a computed answer that looks like words.
    pub fn is_written(&self, id: Id) -> bool {
        let message = &self.messages.all[id];
        message.cases > 1 || message.freedom >= Freedom::Frame || self.sources.has_all(&message.words)
    }

    pub fn may_gain_words(&self, id: Id) -> bool {
        match self.messages.all[id].freedom {
            Freedom::Remark => self.messages.rivals(id).next().is_none(),
            freedom => freedom > Freedom::Remark,
        }
    }

    /// `elsewhere` says whether the program has a word in another place in this run.
    pub fn allows(&self, id: Id, printed: &Printed, elsewhere: impl Fn(&Token) -> bool) -> bool {
        let message = &self.messages.all[id];
        let changes = changes(printed);
        let edits: Vec<_> = changes.iter().filter(|change| !change.keeps_letters()).collect();
        if edits.is_empty() {
            return self.is_written(id)
                && (message.freedom > Freedom::Answer || keeps_single_letters(message, printed));
        }
        let [dropped, added]: [Vec<Token>; 2] = [
            edits.iter().flat_map(|edit| edit.dropped).copied().collect(),
            edits.iter().flat_map(|edit| edit.added).copied().collect(),
        ];
        let wording = wording(printed);
        let [negations, printed_negations] = printed.texts.map(negations);
        let is_other_answer = self.is_other_message(id, &wording)
            || self.messages.rivals(id).any(|rival| {
                words(&added).iter().any(|word| rival.words.contains(word) && !message.words.contains(word))
            });
        if is_other_answer || added.iter().any(is_unprintable) {
            return false;
        }
        if edits.iter().all(|edit| edit.is_misspelling()) && !self.is_reference_text(&wording, message) {
            let is_consistent = !message.is_sole_answer || !dropped.iter().any(elsewhere);
            let is_written = self.sources.has_all(&words(&added)) && keeps_single_letters(message, printed);
            return message.freedom >= Freedom::Frame || is_consistent && is_written;
        }
        let keeps_meaning = (negations == printed_negations || message.is_prompt && message.is_constant)
            && keeps_values(message, &dropped, &added, asks(printed.texts[1]))
            && !swaps_labels(printed, &dropped, &added)
            && !turns_round(&words(&dropped), &words(&added))
            && (message.is_prompt || message.has_fixed_numbers || !changes_a_unit(printed, &edits))
            && !self.messages.resembles_another(id, &wording)
            && self.keeps_what_tells_it_apart(id, &wording)
            && !self.holds_an_answer(&words(&added), message)
            && (message.is_prompt || !self.is_reference_text(&wording, message))
            && (message.is_prompt
                || !edits
                    .iter()
                    .any(|edit| edit.is_swap() && self.is_reference_text(&words(edit.added), message)));
        keeps_meaning
            && match message.freedom {
                Freedom::Answer => false,
                Freedom::Remark => {
                    let changed = words(&dropped).len() + words(&added).len();
                    edits.iter().all(|edit| !edit.is_swap() || edit.is_misspelling())
                        && dropped.iter().chain(&added).all(|token| token.role == Role::Word)
                        && changed * 3 <= message.words.len()
                        && self.may_gain_words(id)
                }
                Freedom::Frame => message.is_prompt || !wording.is_empty(),
                Freedom::Fixed => true,
            }
    }

    pub fn allows_leaving_out(&self, id: Id, tokens: &[Token]) -> bool {
        let message = &self.messages.all[id];
        message.freedom == Freedom::Fixed
            && (message.is_constant || message.is_prompt || message.is_opening)
            && keeps_values(message, tokens, &[], false)
            && self.messages.rivals(id).next().is_none()
    }

    /// For tokens that the reference does not have, between two messages. `asks` if they come before any input or
    /// ask for some.
    pub fn allows_adding(
        &self,
        text: &Text,
        range: Range<usize>,
        beside: [Option<Id>; 2],
        asks: bool,
    ) -> bool {
        let tokens = &text.tokens[range.clone()];
        let added = words(tokens);
        let clauses = || tokens.chunk_by(|one, next| one.clause == next.clause);
        let is_repeat = clauses()
            .flat_map(|clause| self.known.get(&words(clause)[..]))
            .flatten()
            .any(|&id| !(asks && self.messages.all[id].is_prompt && self.messages.all[id].is_constant));
        let is_worded = |clause: usize| text.tokens_of(clause).iter().any(|token| token.role == Role::Word);
        // A value needs words of its own on a line of its own. Bare or beside an answer, it is a second answer.
        let is_labelled = |token: &Token| {
            let (clause, own) = (token.clause, &text.clauses[token.clause].tokens);
            let follows_label = own.start > range.start
                && is_worded(clause - 1)
                && !text.gap_after(clause - 1).contains('\n');
            let ends_line = text.gap_after(tokens[tokens.len() - 1].clause).contains('\n')
                || range.end == text.tokens.len();
            range.start <= own.start
                && own.end <= range.end
                && (is_worded(clause) || follows_label)
                && (asks || ends_line)
        };
        let is_plain = |token: &Token| match token.role {
            Role::Word | Role::Symbol => !is_unprintable(token) && (token.text != "-" || tokens.len() > 2),
            _ => is_labelled(token),
        };
        let mut rivals = beside
            .into_iter()
            .flatten()
            .flat_map(|id| self.messages.rivals(id).map(move |rival| (id, rival)));
        let hedges = rivals.any(|(id, rival)| {
            added.iter().any(|word| rival.words.contains(word) && !self.messages.all[id].words.contains(word))
        });
        let source = &text.source[tokens[0].start..tokens[tokens.len() - 1].end()];
        tokens.iter().all(is_plain)
            && (asks || negations(source) == 0 && !hedges && !self.sources.reference_texts.contains(&added))
            && !is_repeat
            && !self.holds_an_answer(&added, &Message::default())
    }

    /// Two prompts that every case has equally often may share a wording, since the order tells them apart.
    fn is_other_message(&self, id: Id, wording: &[String]) -> bool {
        let is_plain_prompt = |message: &Message| message.is_prompt && message.is_constant;
        let message = &self.messages.all[id];
        self.known.get(wording).into_iter().flatten().map(|&other| &self.messages.all[other]).any(|other| {
            let is_shortened = other.freedom.min(message.freedom) >= Freedom::Frame
                && wording.iter().all(|word| message.words.contains(word));
            !(is_shortened || is_plain_prompt(other) && is_plain_prompt(message))
        })
    }

    fn is_reference_text(&self, wording: &[String], message: &Message) -> bool {
        wording != message.words && self.sources.reference_texts.contains(wording)
    }

    /// Whether all the words of an answer are among those added, as in "even or odd".
    fn holds_an_answer(&self, added: &[String], own: &Message) -> bool {
        const LONGEST: usize = 12;
        (1..=added.len().min(LONGEST)).flat_map(|length| added.windows(length)).any(|run| {
            let mut others = self.known.get(run).into_iter().flatten().map(|&id| &self.messages.all[id]);
            others.any(|other| other.freedom < Freedom::Frame && other.words != own.words)
        })
    }

    fn keeps_what_tells_it_apart(&self, id: Id, wording: &[String]) -> bool {
        let own = &self.messages.all[id].words;
        self.messages.rivals(id).all(|rival| {
            let mut telling = own.iter().filter(|word| !rival.words.contains(word)).peekable();
            telling.peek().is_none() || telling.any(|word| wording.contains(word))
        })
    }
}

impl Change<'_> {
    /// As "Check sum" for "checksum" does.
    fn keeps_letters(&self) -> bool {
        let letters = |tokens: &[Token]| tokens.iter().map(|token| fold_case(token.text)).collect::<String>();
        !self.dropped.iter().any(|token| token.role.is_value())
            && letters(self.dropped) == letters(self.added)
    }

    fn is_swap(&self) -> bool {
        !self.dropped.is_empty() && !self.added.is_empty()
    }

    fn is_misspelling(&self) -> bool {
        let is_near = |(one, other): (&Token, &Token)| is_near(&fold_case(one.text), &fold_case(other.text));
        self.dropped.iter().chain(self.added).all(|token| token.role == Role::Word)
            && self.dropped.len() == self.added.len()
            && self.dropped.iter().zip(self.added).all(is_near)
    }
}

/// One letter wrong, or two in a long word. The first must be right: "atypical" is no misspelling of "typical".
fn is_near(right: &str, wrong: &str) -> bool {
    let [one, other] = [right, wrong].map(|word| word.chars().collect::<Vec<_>>());
    let (longer, start) =
        (one.len().max(other.len()), one.iter().zip(&other).take_while(|(a, b)| a == b).count());
    let consonants =
        |word: &[char]| word.iter().filter(|letter| !"aeiou".contains(**letter)).copied().collect::<Vec<_>>();
    let kinds = |word: &[char]| word.iter().copied().collect::<std::collections::BTreeSet<_>>();
    match (longer, start) {
        (_, 0) | (..=2 | 40.., _) => false,
        // Most short words are one letter away from another.
        (3, _) => {
            strsim::osa_distance(right, wrong) == 1
                && (kinds(&one) == kinds(&other)
                    || one.len() == other.len() && consonants(&one) == consonants(&other))
        }
        (9.., 3..) | (12.., _) => strsim::osa_distance(right, wrong) <= 2,
        _ => strsim::osa_distance(right, wrong) == 1,
    }
}

/// A letter by itself may be the answer, as a grade or a checksum is, unless all the text changed case with it.
fn keeps_single_letters(message: &Message, printed: &Printed) -> bool {
    let [expected, actual] = printed.texts;
    let is_recased = |&(at, other): &(usize, usize)| {
        let (wanted, shown) = (printed.expected[at], printed.actual[other]);
        at > 0 && wanted.role == Role::Word && wanted.text.chars().count() == 1 && wanted.text != shown.text
    };
    let is_uniform = message.words.len() > 1
        && (actual == actual.to_uppercase()
            || actual == actual.to_lowercase() && expected.starts_with(char::is_uppercase));
    is_uniform || !printed.pairs.iter().any(is_recased)
}

/// A prompt or a greeting may drop or gain a number that is the same in every case, but not change one.
fn keeps_values(message: &Message, dropped: &[Token], added: &[Token], now_asks: bool) -> bool {
    let [loses, gains] = [dropped, added].map(|tokens| tokens.iter().any(|token| token.role.is_value()));
    let is_free = message.is_prompt || message.is_opening;
    let is_fixed = message.has_fixed_numbers
        && dropped.iter().all(|token| !matches!(token.role, Role::Echo | Role::Cell));
    let has_sign = dropped.iter().chain(added).any(|token| token.text == "-" || token.text == "‹");
    (!loses || is_free && is_fixed && !gains)
        && (!gains || is_free || now_asks && !loses)
        && (!has_sign || is_free || message.words.is_empty())
}

/// "The sum is 7 and the product 12" must not become "The product is 7 and the sum 12".
fn swaps_labels(printed: &Printed, dropped: &[Token], added: &[Token]) -> bool {
    let values = printed.expected.iter().filter(|token| token.role.is_value()).count();
    values > 1
        && dropped.iter().any(|one| one.role == Role::Word && added.iter().any(|other| other.key == one.key))
}

/// "Incorrect" for "Correct", a sign in words, or the same words in another order, as in the heading of a table.
fn turns_round(dropped: &[String], added: &[String]) -> bool {
    let negates = |long: &String, short: &String| {
        long.strip_suffix(short.as_str())
            .is_some_and(|prefix| ["in", "im", "un", "non", "dis"].contains(&prefix))
    };
    let is_reordered = !dropped.is_empty()
        && dropped.len() == added.len()
        && dropped.iter().all(|word| added.contains(word));
    is_reordered
        || added.iter().any(|word| ["minus", "negative"].contains(&word.as_str()))
        || dropped.iter().any(|one| added.iter().any(|other| negates(one, other) || negates(other, one)))
}

/// Whether the word that ends the message, straight after a number, has become another, as in "32 K" for "32 F".
fn changes_a_unit(printed: &Printed, edits: &[&Change]) -> bool {
    let [.., number, unit] = printed.expected else { return false };
    let is_unit =
        |edit: &&Change| edit.is_swap() && !edit.is_misspelling() && edit.dropped[0].start == unit.start;
    number.role == Role::Number && edits.iter().any(is_unit)
}

fn changes<'a>(printed: &Printed<'a>) -> Vec<Change<'a>> {
    let Printed { expected, actual, .. } = *printed;
    let kept = printed
        .pairs
        .iter()
        .filter(|&&(at, other)| expected[at].role.is_value() || expected[at].key == actual[other].key);
    let mut from = (0, 0);
    let change = |&(at, other): &(usize, usize)| {
        let (first, first_printed) = std::mem::replace(&mut from, (at + 1, other + 1));
        Change { dropped: &expected[first..at], added: &actual[first_printed..other] }
    };
    kept.chain(&[(expected.len(), actual.len())]).map(change).collect()
}

/// The program's words, without those that stand for a value.
fn wording(printed: &Printed) -> Vec<String> {
    let values: HashSet<_> = printed
        .pairs
        .iter()
        .filter(|&&(at, _)| printed.expected[at].role.is_value())
        .map(|&(_, other)| other)
        .collect();
    let own = printed.actual.iter().enumerate().filter(|(at, _)| !values.contains(at));
    words(&own.map(|(_, token)| *token).collect::<Vec<_>>())
}

fn negations(text: &str) -> usize {
    text.split_whitespace().filter(|word| is_negation(word)).count()
}

fn is_unprintable(token: &Token) -> bool {
    token.text.chars().any(|glyph| is_invisible(glyph) || stray_byte(glyph).is_some())
}

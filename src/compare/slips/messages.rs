//! The reference's messages, and how freely a program may word each one.
//!
//! A message is a clause with its values taken out. The less it tells one case from another, the freer it is.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::clauses::{READ, Role, Text, Token};
use super::stretch::{Given, Place, Run, Stretch};
use crate::compare::decide::prompts::{Counter, asks};
use crate::compare::decide::text::fold_case;
use crate::model::{Chance, Form};

/// With fewer cases, text that is the same in all of them may still be an answer.
const ENOUGH_CASES: usize = 3;

/// Output with more messages than this is data that looks like words.
const MOST_COMPARED: usize = 2000;

pub type Id = usize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Freedom {
    /// Presentation, and a near misspelling.
    #[default]
    Answer,
    /// Also a word more or less.
    Remark,
    /// Any wording: it asks for input or introduces values. Only some cases have it, or have it more often.
    Frame,
    /// Any wording or none: it is the same in every case.
    Fixed,
}

#[derive(Default)]
pub struct Message {
    /// In lower case, without values and symbols.
    pub words: Vec<String>,
    pub freedom: Freedom,
    /// How many cases have it.
    pub cases: usize,
    pub is_in_every_case: bool,
    /// Every case has it equally often.
    pub is_constant: bool,
    pub is_prompt: bool,
    /// It comes before any input, in every case.
    pub is_opening: bool,
    /// Its numbers are the same in every case, or only count its repeats.
    pub has_fixed_numbers: bool,
    /// In each case that has it, nothing else varies.
    pub is_sole_answer: bool,
    /// Shared by the messages that always come together, as the lines of a menu do. None if it has no such company.
    company: Option<u64>,
}

#[derive(Default)]
pub struct Messages {
    pub all: Vec<Message>,
    /// For each stretch, the message of each clause. A clause of values alone has none.
    pub of_clause: Vec<Vec<Option<Id>>>,
    pub cases: usize,
    /// There are enough different cases to tell fixed text from an answer.
    pub are_enough: bool,
}

/// What has been seen of one message so far.
#[derive(Default)]
struct Tally {
    /// Each run that has it, and how often.
    counts: Vec<(usize, usize)>,
    /// Equal for messages that always come in the same turns.
    turns: DefaultHasher,
    opening_runs: usize,
    last_opening_run: Option<usize>,
    is_ever_no_prompt: bool,
    introduces_values: bool,
    /// Sometimes its words do not follow a value from the input, as they do in "7 is prime".
    is_ever_no_statement: bool,
    numbers: Vec<Vec<u64>>,
    has_varying_numbers: bool,
    is_left_to_chance: bool,
    counter: Counter,
    is_ever_no_counter: bool,
}

impl Messages {
    /// Also marks the words in `texts` that echo the input.
    pub fn new(runs: &[Run], given: &[Given], stretches: &[Stretch], texts: &mut [Text]) -> Self {
        mark_echoes(given, stretches, texts);
        let mut ids: HashMap<Vec<&str>, Id> = HashMap::new();
        let mut tallies: Vec<Tally> = Vec::new();
        let mut messages = Self::default();
        for (stretch, text) in stretches.iter().zip(&*texts) {
            let turns = turns_of_clauses(stretch, text);
            let message_of = |(clause, turn)| {
                let tokens = text.tokens_of(clause);
                tokens.iter().any(|token| !token.role.is_value()).then(|| {
                    let mut key: Vec<_> = tokens
                        .iter()
                        .map(|token| if token.role.is_value() { "" } else { token.text })
                        .collect();
                    key.dedup_by(|one, other| one.is_empty() && other.is_empty());
                    let id = *ids.entry(key).or_insert(tallies.len());
                    if id == tallies.len() {
                        tallies.push(Tally::default());
                        messages.all.push(Message { words: words(tokens), ..Message::default() });
                    }
                    tallies[id].add(&runs[stretch.run], &given[stretch.run], stretch.run, text, clause, turn);
                    id
                })
            };
            let of_clause = turns.into_iter().enumerate().map(message_of).collect();
            messages.of_clause.push(of_clause);
        }
        let mut outputs: HashMap<usize, DefaultHasher> = HashMap::new();
        stretches.iter().for_each(|stretch| stretch.expected.hash(outputs.entry(stretch.run).or_default()));
        let different: HashSet<_> = outputs.values().map(Hasher::finish).collect();
        messages.cases = outputs.len();
        messages.are_enough = messages.cases >= ENOUGH_CASES && different.len() > 1;
        messages.settle(&tallies);
        messages.find_items(texts);
        messages.find_sole_answers(stretches);
        messages
    }

    fn settle(&mut self, tallies: &[Tally]) {
        let mut company: HashMap<u64, usize> = HashMap::new();
        tallies.iter().for_each(|tally| *company.entry(tally.turns.finish()).or_default() += 1);
        for (message, tally) in self.all.iter_mut().zip(tallies) {
            message.cases = tally.counts.len();
            message.is_in_every_case = message.cases == self.cases;
            message.is_constant =
                message.is_in_every_case && tally.counts.iter().all(|&(_, count)| count == tally.counts[0].1);
            message.is_prompt = !tally.is_ever_no_prompt;
            message.is_opening = tally.opening_runs == self.cases;
            let is_certain = message.cases > 1 || message.is_opening && !tally.is_left_to_chance;
            let counts = message.is_prompt && !tally.is_ever_no_counter;
            message.has_fixed_numbers = is_certain && (!tally.has_varying_numbers || counts);
            message.company = Some(tally.turns.finish()).filter(|turns| company[turns] > 1);
            let is_known = self.are_enough && (tally.is_ever_no_statement || !tally.has_varying_numbers);
            let is_usual = message.cases * 4 >= self.cases * 3;
            message.freedom = match () {
                _ if message.is_opening || message.is_prompt && message.is_in_every_case => Freedom::Fixed,
                _ if is_known && message.is_constant => Freedom::Fixed,
                _ if message.is_prompt => Freedom::Frame,
                _ if is_known && is_usual && (tally.introduces_values || message.company.is_some()) => {
                    Freedom::Frame
                }
                _ if is_known && message.cases > 1 => Freedom::Remark,
                _ => Freedom::Answer,
            };
        }
    }

    /// Bare words between two answers are an item of their list, even if every case has them once, as "FizzBuzz" may be.
    fn find_items(&mut self, texts: &[Text]) {
        let mut items = Vec::new();
        for (text, ids) in texts.iter().zip(&self.of_clause) {
            let is_answer = |at: usize| ids[at].is_none_or(|id| self.all[id].freedom < Freedom::Frame);
            let is_bare = |at: usize| {
                let is_alone = |at: usize| text.gap_after(at).contains('\n') && !text.clauses[at].before_read;
                let words_alone = text.tokens_of(at).iter().all(|token| token.role == Role::Word);
                words_alone && !text.clauses[at].has_mark && is_alone(at - 1) && is_alone(at)
            };
            let between = (1..ids.len().saturating_sub(1))
                .filter(|&at| is_answer(at - 1) && is_answer(at + 1) && is_bare(at));
            items.extend(
                between.filter_map(|at| ids[at]).filter(|&id| self.all[id].freedom >= Freedom::Frame),
            );
        }
        items.into_iter().for_each(|id| self.all[id].freedom = Freedom::Answer);
    }

    fn find_sole_answers(&mut self, stretches: &[Stretch]) {
        let mut varying: HashMap<usize, Vec<Option<Id>>> = HashMap::new();
        for (stretch, clauses) in stretches.iter().zip(&self.of_clause) {
            let is_varying = |id: &&Option<Id>| id.is_none_or(|id| self.all[id].freedom < Freedom::Frame);
            varying.entry(stretch.run).or_default().extend(clauses.iter().filter(is_varying).take(2));
        }
        for clauses in varying.values() {
            if let [Some(id)] = clauses[..] {
                (self.all[id].is_sole_answer, self.all[id].freedom) = (true, Freedom::Answer);
            }
        }
    }

    /// Whether the words are mostly those of another message, which some cases lack, and less those of this one.
    pub fn resembles_another(&self, id: Id, words: &[String]) -> bool {
        let shared = |message: &Message| message.words.iter().filter(|word| words.contains(word)).count();
        let own = shared(&self.all[id]);
        let mut others = self.all.iter().take(MOST_COMPARED).filter(|other| other.freedom < Freedom::Frame);
        others.any(|other| {
            shared(other) > own.max(2) && shared(other) * 4 >= other.words.len().max(words.len()) * 3
        })
    }

    /// The messages that may stand in this one's place and are much like it, as "Too low" is like "Too high".
    pub fn rivals(&self, id: Id) -> impl Iterator<Item = &Message> {
        let message = &self.all[id];
        self.all.iter().take(MOST_COMPARED).filter(move |other| {
            let shared = message.words.iter().filter(|word| other.words.contains(word)).count();
            let longer = message.words.len().max(other.words.len());
            !message.is_constant
                && !other.is_constant
                && other.words != message.words
                && (message.company.is_none() || !message.is_prompt && other.company != message.company)
                && (other.is_prompt, other.is_in_every_case) == (message.is_prompt, message.is_in_every_case)
                && (longer == 1 || shared * 2 >= longer)
        })
    }
}

impl Tally {
    fn add(&mut self, run: &Run, given: &Given, index: usize, text: &Text, clause: usize, turn: usize) {
        match self.counts.last_mut() {
            Some((last, count)) if *last == index => *count += 1,
            _ => {
                self.counts.push((index, 1));
                self.counter = Counter::default();
            }
        }
        (index, turn).hash(&mut self.turns);
        let (tokens, own) = (text.tokens_of(clause), &text.clauses[clause]);
        let has_turns = run.expected.form != Form::Whole;
        let knows_nothing =
            run.case.args.is_empty() && run.case.files.is_empty() || own.before_read && own.has_mark;
        let is_opening = has_turns && turn == 0 && run.expected.turns.len() > 1 && knows_nothing;
        if is_opening && self.last_opening_run.replace(index) != Some(index) {
            self.opening_runs += 1;
        }
        self.is_ever_no_counter |= !self.counter.counts_on(text.sentence(clause));
        self.is_left_to_chance |= run.case.chance != Chance::None;
        let is_asking = asks(text.sentence(clause));
        self.is_ever_no_prompt |= match has_turns {
            true => !(own.before_read && (own.has_mark || is_asking || is_opening)),
            false => !(own.has_mark && (is_asking || text.sentence(clause).trim_end().ends_with(" >"))),
        };
        let next_is_values = clause + 1 < text.clauses.len() && text.tokens_of(clause + 1)[0].role.is_value();
        self.introduces_values |=
            own.has_mark && next_is_values || tokens.iter().any(|token| token.role.is_value());
        let is_subject = |(at, token): (usize, &Token)| match token.role {
            Role::Number => given.has(token.text, turn),
            role => role == Role::Echo && at == 0,
        };
        let last_word = tokens.iter().rposition(|token| !token.role.is_value()).unwrap_or(0);
        self.is_ever_no_statement |= !tokens[..last_word].iter().enumerate().any(is_subject);

        let numbers: Vec<_> =
            tokens.iter().filter(|token| token.role.is_value()).map(|token| token.key).collect();
        match self.numbers.get(self.counts[self.counts.len() - 1].1 - 1) {
            Some(known) => self.has_varying_numbers |= *known != numbers,
            None => self.numbers.push(numbers),
        }
    }
}

pub fn words(tokens: &[Token]) -> Vec<String> {
    tokens.iter().filter(|token| token.role == Role::Word).map(|token| fold_case(token.text)).collect()
}

fn turns_of_clauses(stretch: &Stretch, text: &Text) -> Vec<usize> {
    let (Place::Lines { mut turn, .. } | Place::Row { mut turn, .. }) = stretch.place;
    let mut counted = 0;
    let turn_of = |clause| {
        let start = text.span(clause).start;
        turn += text.source[std::mem::replace(&mut counted, start)..start].matches(READ).count();
        turn
    };
    (0..text.clauses.len()).map(turn_of).collect()
}

/// A word echoes the input if it is in the input wherever its clause comes up. "yes" in "(yes,no)" is not always.
fn mark_echoes(given: &[Given], stretches: &[Stretch], texts: &mut [Text]) {
    fn key<'a>(tokens: &[Token<'a>]) -> Option<Vec<&'a str>> {
        let has_words = tokens.iter().any(|token| token.role == Role::Word);
        has_words.then(|| {
            tokens.iter().map(|token| if token.role == Role::Number { "" } else { token.text }).collect()
        })
    }
    let mut echoes: HashMap<Vec<&str>, Vec<bool>> = HashMap::new();
    for (stretch, text) in stretches.iter().zip(&*texts) {
        for (clause, turn) in turns_of_clauses(stretch, text).into_iter().enumerate() {
            let tokens = text.tokens_of(clause);
            let Some(key) = key(tokens) else { continue };
            let always = echoes.entry(key).or_insert_with(|| vec![true; tokens.len()]);
            for (is_echo, token) in always.iter_mut().zip(tokens) {
                *is_echo = *is_echo && token.role == Role::Word && given[stretch.run].has(token.text, turn);
            }
        }
    }
    for text in texts {
        for clause in &text.clauses {
            let tokens = &mut text.tokens[clause.tokens.clone()];
            let Some(always) = key(tokens).and_then(|key| echoes.get(&key)) else { continue };
            tokens
                .iter_mut()
                .zip(always)
                .filter(|(_, is_echo)| **is_echo)
                .for_each(|(token, _)| token.role = Role::Echo);
            if always.contains(&true) && tokens.iter().all(|token| token.role != Role::Word) {
                tokens
                    .iter_mut()
                    .filter(|token| token.role == Role::Symbol)
                    .for_each(|token| token.role = Role::Cell);
            }
        }
    }
}

//! The conversation: a word file, then rounds until the player has had enough.

use std::collections::VecDeque;

use super::follow::{self, Closing, ShownRound, Sighting, Suspects};
use super::rules::{Guess, MISSES_ALLOWED, Round};
use super::words::{self, Words};
use crate::reference::dialogue::{Dialogue, Files, Reply};
use crate::reference::protocol::Turn;
use crate::reference::variety::{self, Pattern};

const INVITATION: &str = "Would you like to play hangman (yes,no)?";
const HELP: &str = "\
Guess the hidden word, one letter at a time. Five misses lose the round.
For the built-in words, answer the first question with Enter alone.
To leave, answer no between rounds, or press Ctrl-D at any time.";

pub struct Game {
    files: Files,
    dice: fastrand::Rng,
    /// The student's rounds that are still to come, when following.
    followed: Option<VecDeque<ShownRound>>,
    file_name: String,
    words: Words,
    has_played: bool,
    /// The word of each round that the student's program has played by the rules.
    drawn: Vec<String>,
    awaiting: Awaiting,
}

enum Awaiting {
    FileName,
    YesOrNo,
    Guess(Play),
}

/// A round in progress.
struct Play {
    suspects: Suspects,
    guesses: Vec<u8>,
    /// What the student's program shows in this round, for as long as some word explains it.
    sightings: Option<Vec<Sighting>>,
    closing: Closing,
}

impl Game {
    pub fn new(files: Files, dice: fastrand::Rng, followed: Option<&[Turn]>) -> Self {
        let output = followed.map(|turns| turns.iter().map(|turn| turn.output.as_str()).collect::<String>());
        Self {
            files,
            dice,
            followed: output.map(|output| follow::rounds_in(&output).into()),
            file_name: String::new(),
            words: Words::default(),
            has_played: false,
            drawn: Vec::new(),
            awaiting: Awaiting::FileName,
        }
    }

    fn load(&mut self, line: &str, reply: &mut Reply) {
        self.file_name = line.trim().to_owned();
        let text = (self.files)(&self.file_name).map_err(|error| error.to_string());
        self.words = text.and_then(|text| Words::parse(&text)).unwrap_or_else(|cause| {
            reply.leave_open("a word file that is missing or cannot be used");
            if !self.file_name.is_empty() {
                reply.say(format!("I cannot use {}: {cause}. I will use my own words.", self.file_name));
            }
            Words::parse(words::BUILT_IN).expect("the built-in words are tested")
        });
        if !self.words.regular || line.contains(' ') {
            reply.leave_open("a word file in another form, or with a space in its name");
        }
        reply.say(INVITATION);
    }

    fn start_round(&mut self, reply: &mut Reply) {
        if self.has_played && !self.words.allow_a_second_round() {
            reply.leave_open("a second round with a file of one word");
        }
        self.has_played = true;
        let list = &self.words.list;
        let shown = self.followed.as_mut().and_then(VecDeque::pop_front);
        let closing = shown.as_ref().map(|round| round.closing).unwrap_or_default();
        let sightings = shown.map(|round| round.sightings);
        let drawn = self.dice.usize(..list.len());
        let suspects = Suspects::new(if sightings.is_some() { list } else { &list[drawn..=drawn] });
        let mut play = Play { suspects, guesses: Vec::new(), sightings, closing };
        self.follow(&mut play, reply);
        self.show(play, reply);
    }

    fn guess(&mut self, mut play: Play, line: &str, reply: &mut Reply) {
        if !matches!(line.as_bytes(), [b'A'..=b'Z']) {
            reply.leave_open("a guess that is not one capital letter");
        }
        let Some(letter) = line.trim().bytes().next().filter(u8::is_ascii_alphabetic) else {
            reply.say("Please enter a letter from A to Z.");
            self.awaiting = Awaiting::Guess(play);
            return;
        };
        let letter = letter.to_ascii_uppercase();
        let repeated = play.suspects.first().foresee(letter) == Guess::Repeat;
        play.suspects.guess(letter);
        play.guesses.push(letter);
        self.follow(&mut play, reply);
        let round = play.suspects.first();
        if round.is_over() && repeated {
            reply.leave_open("a repeated letter as the fifth miss");
        }
        if !round.is_over() || play.closing.remark {
            reply.say(match (repeated, round.holds(letter)) {
                (true, _) => "Sorry, you have guessed that letter already.\nNow it counts as a miss.",
                (false, true) => "Congratulations, you guessed a letter in the puzzle!",
                (false, false) => "Sorry, that letter is NOT in the puzzle.",
            });
        }
        self.show(play, reply);
    }

    /// Takes in what the student's program shows at this point of the round.
    fn follow(&self, play: &mut Play, reply: &mut Reply) {
        let Some(sightings) = play.sightings.take() else { return };
        let seen = sightings.get(play.guesses.len());
        if seen.is_some_and(|seen| play.suspects.narrow(seen)) {
            play.sightings = Some(sightings);
            return;
        }
        let (named, file) = (follow::named_word(&sightings), &self.file_name);
        reply.illegal = match (named, seen) {
            (Some(word), Some(_)) if !self.words.list.iter().any(|known| known == word) => {
                Some(format!("this round's word, {word:.40}, is not in {file}"))
            }
            (Some(word), Some(_)) => follow::contradiction(word, &play.guesses, &sightings),
            (None, Some(Sighting::Puzzle(puzzle)))
                if play.guesses.is_empty() && puzzle.bytes().all(|b| b == b'_') =>
            {
                Some(format!("no word in {file} has the length of this puzzle, {}", puzzle.len()))
            }
            _ => None,
        };
        play.suspects.settle(seen, named);
    }

    fn show(&mut self, play: Play, reply: &mut Reply) {
        let round = play.suspects.first();
        if !round.is_over() {
            show_puzzle(round, reply);
            reply.say("Please enter your guess.");
            self.awaiting = Awaiting::Guess(play);
            return;
        }
        let word = round.word();
        if round.is_won() {
            if play.closing.solved_puzzle {
                show_puzzle(round, reply);
            }
            reply.say(format!("Congratuations! You got the correct word, {word}."));
        } else {
            reply.say(format!("Sorry, you have made {MISSES_ALLOWED} incorrect guesses, you lose."));
            reply.say(format!("The correct word was {word}."));
        }
        reply.say(format!("\n{INVITATION}"));
        if play.sightings.is_some() {
            self.drawn.push(word.to_owned());
            let (rounds, list) = (self.drawn.len(), &self.words.list);
            reply.illegal = variety::pattern(&self.drawn, list).map(|pattern| match pattern {
                Pattern::Constant => {
                    format!("the word was {word} in all {rounds} rounds, so it is not random")
                }
                _ => pattern.describe(rounds, "words", &self.file_name, list.len()),
            });
        }
    }
}

impl Dialogue for Game {
    fn begin(&mut self, reply: &mut Reply) {
        reply.aside = Some(HELP.into());
        reply.say("What file stores the puzzle words?");
    }

    fn answer(&mut self, line: Option<&str>, reply: &mut Reply) {
        match (std::mem::replace(&mut self.awaiting, Awaiting::YesOrNo), line) {
            (_, None) => {
                reply.leave_open("the end of input");
                say_goodbye(reply);
            }
            (Awaiting::FileName, Some(line)) => self.load(line, reply),
            (Awaiting::Guess(play), Some(line)) => self.guess(play, line, reply),
            (Awaiting::YesOrNo, Some(line)) => {
                if line != "yes" && line != "no" {
                    reply.leave_open("an answer other than yes or no");
                }
                if line.trim().starts_with(['y', 'Y']) { self.start_round(reply) } else { say_goodbye(reply) }
            }
        }
    }
}

fn show_puzzle(round: &Round, reply: &mut Reply) {
    reply.say(format!("\nYou currently have {} incorrect guesses.", round.misses()));
    reply.say("Here is your puzzle:");
    reply.say(round.puzzle().flat_map(|slot| [slot, ' ']).collect::<String>());
}

fn say_goodbye(reply: &mut Reply) {
    reply.say("Thanks for playing!");
    reply.over = true;
}

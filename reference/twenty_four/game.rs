//! The conversation: a level, a puzzle, the working, the menu.

use std::collections::VecDeque;
use std::io::ErrorKind;

use super::follow::{self, ShownRound};
use super::puzzles::{self, LEVELS};
use super::rules::{self, Outcome, Puzzle, Step, TARGET};
use crate::reference::dialogue::{Dialogue, Files, Reply};
use crate::reference::protocol::Turn;
use crate::reference::variety::{self, Pattern};

const WELCOME: &str = "Welcome to the game of TwentyFour Part Two!\n\
    Use each of the four numbers shown exactly once, \n\
    combining them somehow with the basic mathematical operators (+,-,*,/) \n\
    to yield the value twenty-four.\n";
const LEVEL_PROMPT: &str = "Choose your difficulty level: E for easy, M for medium, and H for hard \
    (default is easy).\nYour choice --> ";
const MENU: &str = "Enter: \t1 to play again,\n\
    \t2 to change the difficulty level and then play again, or\n\
    \t3 to exit the program.\nYour choice --> ";
/// Four numbers leave room for three operations.
const MOST_STEPS: usize = 3;
const HELP: &str = "\
Type a sum that uses each of the four numbers once and makes 24, such as
(8-4)*4+8 for 4, 4, 8, 8. Division drops the fraction.
To leave, choose 3 in the menu, or press Ctrl-D at any time.";

pub struct Game {
    files: Files,
    dice: fastrand::Rng,
    /// The student's rounds that are still to come.
    followed: VecDeque<ShownRound>,
    /// The student's round that is being played.
    shown: Option<ShownRound>,
    turn: usize,
    /// In the order of [`LEVELS`].
    levels: [Level; 3],
    level: usize,
    awaiting: Awaiting,
}

#[derive(Default)]
struct Level {
    puzzles: Vec<Puzzle>,
    /// By the student's program.
    drawn: Vec<Puzzle>,
}

#[derive(Clone, Copy)]
enum Awaiting {
    Level,
    Answer(Puzzle),
    Menu,
}

impl Game {
    pub fn new(files: Files, dice: fastrand::Rng, followed: Option<&[Turn]>) -> Self {
        let (followed, levels) = (follow::rounds_in(followed.unwrap_or_default()), Default::default());
        Self { files, dice, followed, shown: None, turn: 0, levels, level: 0, awaiting: Awaiting::Level }
    }

    fn load(&self, (name, built_in): (&str, &str), reply: &mut Reply) -> Vec<Puzzle> {
        let text = (self.files)(name);
        let absent = text.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound);
        match text.map_err(|error| error.to_string()).and_then(|text| Ok((puzzles::parse(&text)?, text))) {
            Ok((puzzles, text)) => {
                if !puzzles::is_regular(&text, &puzzles) {
                    reply.leave_open(format!("a puzzle file in another form, as {name} is"));
                }
                puzzles
            }
            Err(cause) => {
                reply.leave_open(format!("a puzzle file that is missing or cannot be used, as {name} is"));
                if !absent {
                    reply.say(format!("I cannot use {name}: {cause}. I will use my own puzzles."));
                }
                puzzles::parse(built_in).expect("the built-in puzzles are tested")
            }
        }
    }

    fn ask_level(&mut self, reply: &mut Reply) {
        reply.text += LEVEL_PROMPT;
        self.awaiting = Awaiting::Level;
    }

    fn choose_level(&mut self, line: &str, reply: &mut Reply) {
        if line.len() != 1 || line == " " {
            reply.leave_open("a level that is not one character");
        }
        self.level = ["E", "M", "H"].iter().position(|&letter| letter == line.trim()).unwrap_or(0);
        self.set_puzzle(reply);
    }

    fn set_puzzle(&mut self, reply: &mut Reply) {
        let puzzles = &self.levels[self.level].puzzles;
        let own = puzzles[self.dice.usize(..puzzles.len())];
        let shown = self.followed.pop_front();
        let puzzle = shown.as_ref().map_or(own, |shown| self.adopt(shown.turn, shown.numbers, reply));
        self.shown = shown;
        reply.text += &format!("The numbers to use are: {}.\nEnter your solution: ", listed(puzzle));
        self.awaiting = Awaiting::Answer(puzzle);
    }

    /// The student's puzzle if it is legal, and otherwise the nearest one that is.
    fn adopt(&mut self, turn_shown: usize, shown: [i64; 4], reply: &mut Reply) -> Puzzle {
        let file = LEVELS[self.level].0;
        let wanted = puzzles::as_puzzle(&shown);
        let holds_it = |level: &Level| wanted.is_some_and(|wanted| level.puzzles.contains(&wanted));
        let elsewhere = self.levels.iter().position(holds_it);
        let level = &mut self.levels[self.level];
        let unlike = |puzzle: &&Puzzle| puzzle.iter().zip(shown).filter(|&(&a, b)| i64::from(a) != b).count();
        let nearest = level.puzzles.iter().min_by_key(unlike).copied().unwrap_or_default();
        if wanted == Some(nearest) {
            level.drawn.push(nearest);
            let (numbers, rounds) = (listed(shown), level.drawn.len());
            reply.illegal = variety::pattern(&level.drawn, &level.puzzles).map(|pattern| match pattern {
                Pattern::Constant => {
                    format!("all {rounds} puzzles from {file} were {numbers}, so they are not random")
                }
                _ => pattern.describe(rounds, "puzzles", file, level.puzzles.len()),
            });
        // One shown later may be right for its own turn; what is wrong in this turn is its absence.
        } else if turn_shown <= self.turn {
            let found = elsewhere.map_or(String::new(), |level| format!(", but of {}", LEVELS[level].0));
            reply.illegal = Some(format!("the numbers {} are not a line of {file}{found}", listed(shown)));
        }
        nearest
    }

    fn judge(&mut self, puzzle: Puzzle, line: &str, reply: &mut Reply) {
        let mut working = rules::judge(puzzle, line);
        // Right programs differ in these two things, so the student's way stands.
        match (working.outcome, &self.shown) {
            (Outcome::SurplusClosing, Some(shown)) => {
                working.steps = shown.steps.iter().copied().take(MOST_STEPS).collect()
            }
            (Outcome::WrongNumbers, Some(shown)) if line.contains('0') && shown.blames_a_symbol => {
                working.outcome = Outcome::InvalidSymbol;
            }
            _ => {}
        }
        working.open.into_iter().for_each(|rule| reply.leave_open(rule));
        for Step { left, operator, right, result } in working.steps {
            reply.say(format!("{left} {operator} {right} = {result}."));
        }
        reply.say(message(working.outcome));
        reply.say("");
        if matches!(working.outcome, Outcome::InvalidSymbol | Outcome::WrongNumbers) {
            self.set_puzzle(reply);
        } else {
            reply.text += MENU;
            self.awaiting = Awaiting::Menu;
        }
    }

    fn choose_from_menu(&mut self, line: &str, reply: &mut Reply) {
        if !["1", "2", "3"].contains(&line) {
            reply.leave_open("a menu choice other than 1, 2 or 3");
        }
        match line.trim() {
            "1" => self.set_puzzle(reply),
            "2" => self.ask_level(reply),
            "3" => say_goodbye(reply),
            _ => reply.text += MENU,
        }
    }
}

impl Dialogue for Game {
    fn begin(&mut self, reply: &mut Reply) {
        self.levels = LEVELS.map(|level| Level { puzzles: self.load(level, reply), drawn: Vec::new() });
        reply.aside = Some(HELP.into());
        reply.text += WELCOME;
        self.ask_level(reply);
    }

    fn answer(&mut self, line: Option<&str>, reply: &mut Reply) {
        self.turn += 1;
        let Some(line) = line else {
            reply.leave_open("the end of input");
            // A player that is shown no puzzle gives up, which must not pass for a game.
            if self.shown.as_ref().is_some_and(|shown| shown.turn >= self.turn) {
                reply.illegal = Some("the program waited for an answer before it showed the puzzle; flush the output before reading".into());
            }
            return say_goodbye(reply);
        };
        match self.awaiting {
            Awaiting::Level => self.choose_level(line, reply),
            Awaiting::Answer(puzzle) => self.judge(puzzle, line, reply),
            Awaiting::Menu => self.choose_from_menu(line, reply),
        }
    }
}

fn listed(numbers: [impl ToString; 4]) -> String {
    numbers.map(|number| number.to_string()).join(", ")
}

fn message(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::InvalidSymbol => "Error! Invalid symbol entered. Please try again.",
        Outcome::WrongNumbers => {
            "Error! You must use all four numbers, and use each one only once. Please try again."
        }
        Outcome::Value(TARGET) => "Well done! You are a math genius.",
        Outcome::Value(_) => "Sorry. Your solution did not evaluate to 24.",
        Outcome::SurplusClosing => "Error! Too many closing parentheses in the expression.",
        Outcome::SurplusValues => "Error! Too many values in the expression.",
        Outcome::DivisionByZero => "Error! The expression divides by zero.",
        Outcome::Unclosed => "Error! Too many opening parentheses in the expression.",
        Outcome::MissingValue => "Error! A value is missing from the expression.",
    }
}

fn say_goodbye(reply: &mut Reply) {
    reply.say("\nThanks for playing!\nExiting...");
    reply.over = true;
}

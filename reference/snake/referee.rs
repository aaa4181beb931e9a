//! Follows a student's run: adopts its candy and its look, and names the rules that it breaks.

use std::collections::HashSet;

use super::rules::{Candy, Game, Key, Place};
use super::sight::{colour_at, colour_name, glyph_at, new_candy, place_name, shows_snake};
use super::view::{BYE_LINE, HEAD, HONOURS_BODY};
use crate::reference::protocol::Turn;

/// A fair program shows one colour this often in a row once in 7^13 runs, about 10^11.
/// The other ways of not varying are rarer still.
pub const DRAWS_TO_VARY: usize = 14;
/// A curses library may now and then redraw more than has changed, but not on every step.
const WASTEFUL_STEPS: usize = 5;
const MOST_SEGMENTS_A_STEP: usize = 5;
const MOST_CHARACTERS_A_STEP: usize = 100;

/// Something that only some cases ask for: `Bye`, or a part of the honours game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    Bye,
    HonoursBody,
    HonoursColour,
    HonoursRedraw,
}

pub struct Referee {
    /// The student's turns from the current one on, last first. Emptied once there is no sense in following.
    turns: Vec<Turn>,
    demanded: Vec<Demand>,
    wasteful_steps: usize,
}

impl Referee {
    pub fn new(mut turns: Vec<Turn>, demanded: Vec<Demand>) -> Self {
        turns.reverse();
        Self { turns, demanded, wasteful_steps: 0 }
    }

    /// The glyph of the snake's body: the student's, unless the honours one is demanded.
    pub fn body_glyph(&self, game: &Game) -> char {
        let is_regular =
            self.turns.last().is_some_and(|turn| glyph_at(turn, game.body[1]) != Some(HONOURS_BODY));
        if is_regular && !self.demanded.contains(&Demand::HonoursBody) { HEAD } else { HONOURS_BODY }
    }

    /// Whether the last screen is to show `Bye`. The course's own board erases it, so the student's need not.
    pub fn expects_bye(&self) -> bool {
        let says_bye = |text: &str| text.to_lowercase().contains("bye");
        self.turns.last().is_none_or(|turn| {
            let is_on_screen = turn.screen.iter().any(|row| says_bye(row))
                || turn.screen.get(BYE_LINE).is_some_and(|row| !row.is_empty());
            is_on_screen || self.demanded.contains(&Demand::Bye) && !says_bye(&turn.output)
        })
    }

    /// Moves on to the student's turn for this key, past any ticks that a blocking read did not notice.
    pub fn advance(&mut self, key: Key) {
        self.turns.pop();
        while self.turns.pop_if(|turn| key != Key::Tick && turn.input.as_deref() == Some("tick")).is_some() {}
    }

    /// Gives the game the student's candy if it needs one. An error is the rule that this turn breaks.
    pub fn follow(&mut self, game: &mut Game) -> Result<(), String> {
        let Some(turn) = self.turns.pop() else { return Ok(()) };
        let verdict = match game.candy {
            Some(candy) => self.judge_step(&turn, game, candy),
            None => new_candy(&turn, game).and_then(|candy| {
                game.candy = Some(candy);
                judge_variety(&[&game.eaten[..], &[candy]].concat())
            }),
        };
        let makes_sense = shows_snake(&turn, game);
        if makes_sense && verdict.is_ok() {
            self.turns.push(turn);
        } else {
            self.turns.clear();
        }
        if makes_sense { verdict } else { Ok(()) }
    }

    /// Judges what the comparison of glyphs cannot see, in a step that ate nothing.
    fn judge_step(&mut self, turn: &Turn, game: &Game, candy: Candy) -> Result<(), String> {
        let wrong_colour = |place: Place, expected: u8| {
            let colour = colour_at(turn, place);
            let is_drawn = || glyph_at(turn, place).is_some_and(|glyph| glyph != ' ');
            (colour != Some(expected) && is_drawn()).then(|| {
                format!(
                    "at {} is {}, not {}",
                    place_name(place),
                    colour_name(colour),
                    colour_name(Some(expected))
                )
            })
        };
        if let Some(fault) = wrong_colour(candy.place, candy.colour) {
            return Err(format!("the candy {fault} as it was when it appeared"));
        }
        if self.demanded.contains(&Demand::HonoursColour)
            && let Some(colour) = game.colour()
            && let Some(fault) = game.body.iter().find_map(|&place| wrong_colour(place, colour))
        {
            return Err(format!("the snake {fault} like the last candy that it ate"));
        }
        if self.demanded.contains(&Demand::HonoursRedraw) {
            return self.judge_redraw(&turn.output);
        }
        Ok(())
    }

    fn judge_redraw(&mut self, output: &str) -> Result<(), String> {
        let text = anstream::adapter::strip_str(output).to_string();
        let (characters, segments) = (text.chars().count(), text.matches([HEAD, HONOURS_BODY]).count());
        let is_wasteful = characters > MOST_CHARACTERS_A_STEP || segments > MOST_SEGMENTS_A_STEP;
        self.wasteful_steps = if is_wasteful { self.wasteful_steps + 1 } else { 0 };
        if self.wasteful_steps < WASTEFUL_STEPS {
            return Ok(());
        }
        Err(format!(
            "every step redraws cells that have not changed; \
             this one printed {characters} characters, {segments} of them segments"
        ))
    }
}

fn judge_variety(candies: &[Candy]) -> Result<(), String> {
    if candies.len() != DRAWS_TO_VARY {
        return Ok(());
    }
    let kinds = |of: fn(&Candy) -> Place| candies.iter().map(of).collect::<HashSet<_>>().len();
    let sameness = [
        (kinds(|candy| (candy.calories.into(), 0)) == 1, "the same digit"),
        (kinds(|candy| (candy.colour.into(), 0)) == 1, "the same colour"),
        (kinds(|candy| (candy.place.0, 0)) == 1, "the same row"),
        (kinds(|candy| (candy.place.1, 0)) == 1, "the same column"),
        (kinds(|candy| candy.place) <= 3, "the same few places"),
    ];
    match sameness.iter().find(|(holds, _)| *holds) {
        Some((_, same)) => Err(format!("all {DRAWS_TO_VARY} candies so far had {same}; they must be random")),
        None => Ok(()),
    }
}

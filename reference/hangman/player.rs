//! Plays against a student's program, whichever word of `words.txt` it has drawn.

use std::collections::VecDeque;
use std::io;

use super::follow::{self, Suspects};
use super::rules::MISSES_ALLOWED;
use super::words::Words;
use crate::reference::dialogue::Files;

const FILE: &str = "words.txt";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Aim {
    Hit,
    Miss,
    RepeatHit,
    RepeatMiss,
}

/// The aims of one round. The last, a hit or a miss, is pursued until the round ends.
type Plan = VecDeque<Aim>;

fn plans(strategy: &str, dice: &mut fastrand::Rng) -> Option<Vec<Vec<Aim>>> {
    use Aim::*;
    Some(match strategy {
        "win" => vec![vec![Hit]],
        "lose" => vec![vec![Hit, Miss]],
        "repeat" => vec![vec![RepeatHit, Hit], vec![RepeatMiss, Hit]],
        "rounds" => vec![vec![Miss, Miss, Hit], vec![Hit, Miss], vec![Hit], vec![Miss], vec![Miss, Hit]],
        "random" => (0..dice.usize(1..=4))
            .map(|_| {
                let mut aims: Vec<_> = (0..dice.usize(..10))
                    .map(|_| [Hit, Hit, Miss, RepeatHit, RepeatMiss][dice.usize(..5)])
                    .collect();
                aims.push(if dice.bool() { Hit } else { Miss });
                aims
            })
            .collect(),
        _ => return None,
    })
}

pub struct Player {
    words: Words,
    dice: fastrand::Rng,
    plans: VecDeque<Plan>,
    stage: Stage,
}

enum Stage {
    FileName,
    Invitation,
    Round(Suspects, Plan),
    Done,
}

impl Player {
    pub fn new(strategy: &str, files: &Files, mut dice: fastrand::Rng) -> io::Result<Self> {
        let plans = plans(strategy, &mut dice).ok_or_else(|| {
            io::Error::other(format!(
                "no strategy is named {strategy}; use win, lose, repeat, rounds or random"
            ))
        })?;
        let words = files(FILE).map_err(|error| error.to_string()).and_then(|text| Words::parse(&text));
        let words =
            words.map_err(|cause| io::Error::other(format!("the player cannot use {FILE}: {cause}")))?;
        let rounds = if words.allow_a_second_round() { plans.len() } else { 1 };
        let plans = plans.into_iter().take(rounds).map(Plan::from).collect();
        Ok(Self { words, dice, plans, stage: Stage::FileName })
    }

    /// The line to type after a turn's output.
    pub fn choose(&mut self, output: &str) -> Option<String> {
        match std::mem::replace(&mut self.stage, Stage::Done) {
            Stage::FileName => {
                self.stage = Stage::Invitation;
                Some(FILE.into())
            }
            Stage::Invitation => {
                let Some(plan) = self.plans.pop_front() else { return Some("no".into()) };
                self.stage = Stage::Round(Suspects::new(&self.words.list), plan);
                Some("yes".into())
            }
            Stage::Round(suspects, plan) => self.continue_round(suspects, plan, output),
            Stage::Done => None,
        }
    }

    fn continue_round(&mut self, mut suspects: Suspects, mut plan: Plan, output: &str) -> Option<String> {
        let seen = follow::rounds_in(output).pop().and_then(|mut round| round.sightings.pop());
        if !seen.is_some_and(|seen| suspects.narrow(&seen)) {
            // Letters that are in no word end the round properly without our seeing it.
            plan = [Aim::Miss].into();
            self.plans.clear();
        }
        if suspects.all().iter().all(|round| round.is_over()) {
            self.stage = Stage::Invitation;
            return self.choose(output);
        }
        if suspects.all().iter().any(|round| round.is_over()) {
            return None;
        }
        let letter = self.next_letter(&mut plan, &suspects)?;
        suspects.guess(letter);
        self.stage = Stage::Round(suspects, plan);
        Some(char::from(letter).into())
    }

    fn next_letter(&mut self, plan: &mut Plan, suspects: &Suspects) -> Option<u8> {
        let round = suspects.first();
        if round.misses() + 1 == MISSES_ALLOWED {
            // A repeat as the fifth miss is open.
            plan.retain(|aim| matches!(aim, Aim::Hit | Aim::Miss));
        }
        let mut letters: Vec<_> = (b'A'..=b'Z').collect();
        self.dice.shuffle(&mut letters);
        let (tried, fresh): (Vec<_>, Vec<_>) = letters.iter().partition(|&&letter| round.has_tried(letter));
        let aim = *plan.front()?;
        let wants_a_hit = matches!(aim, Aim::Hit | Aim::RepeatHit);
        let hits = |&letter: &u8| suspects.all().iter().filter(|round| round.holds(letter)).count();
        let fresh = fresh.into_iter();
        let best_fresh = if wants_a_hit { fresh.max_by_key(hits) } else { fresh.min_by_key(hits) };
        let letter = match aim {
            Aim::Hit | Aim::Miss => best_fresh,
            Aim::RepeatHit | Aim::RepeatMiss => {
                tried.into_iter().find(|&letter| round.holds(letter) == wants_a_hit)
            }
        };
        if letter.is_some() && plan.len() > 1 {
            plan.pop_front();
        }
        // A repeat waits until there is a letter to repeat.
        letter.or(best_fresh)
    }
}

//! Works out a student's word from what their program shows of it.

use super::rules::Round;

/// A round shows one of these at its start and one after each guess.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sighting {
    /// Without its spaces.
    Puzzle(String),
    /// From the message that closes the round.
    Word(String),
}

/// What a student's program shows of one round.
#[derive(Clone, Debug, Default)]
pub struct ShownRound {
    pub sightings: Vec<Sighting>,
    pub closing: Closing,
}

/// What comes between the last guess and the closing message. The course's sample run has nothing there,
/// and its prose has either or both of these.
#[derive(Clone, Copy, Debug, Default)]
pub struct Closing {
    /// The message that any other guess gets.
    pub remark: bool,
    /// The puzzle with every letter filled in.
    pub solved_puzzle: bool,
}

impl Closing {
    fn of(lines: &[String], word: &str) -> Self {
        let is_remark = |line: &String| {
            line.contains("LETTER")
                && ["PUZZLE", "ALREADY", "SORRY", "CONGRAT"].iter().any(|cue| line.contains(cue))
        };
        Self {
            remark: lines.iter().any(is_remark),
            solved_puzzle: lines.iter().any(|line| slots(line) == word),
        }
    }
}

/// Turns play no part, since a program may hold its output back.
pub fn rounds_in(output: &str) -> Vec<ShownRound> {
    let (mut rounds, mut round) = (Vec::new(), ShownRound::default());
    let mut since_the_puzzle = Vec::new();
    for line in output.lines().map(str::to_ascii_uppercase) {
        let sighting = sighting_in(&line);
        let closes =
            sighting.as_ref().map_or(line.contains("PLAY"), |seen| matches!(seen, Sighting::Word(_)));
        match &sighting {
            Some(Sighting::Word(word)) => round.closing = Closing::of(&since_the_puzzle, word),
            Some(Sighting::Puzzle(_)) => since_the_puzzle.clear(),
            None => since_the_puzzle.push(line),
        }
        round.sightings.extend(sighting);
        if closes {
            rounds.push(std::mem::take(&mut round));
        }
    }
    rounds.push(round);
    rounds.retain(|round| !round.sightings.is_empty());
    rounds
}

/// Lenient, so that a slip in the wording is reported as that and not as a wrong word.
fn sighting_in(line: &str) -> Option<Sighting> {
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if let Some((_, rest)) = line.split_once("WORD WAS").or_else(|| line.split_once("CORRECT WORD")) {
        let word = rest.rsplit(|c| !in_word(c)).find(|token| !token.is_empty());
        return Some(Sighting::Word(word.unwrap_or_default().to_owned()));
    }
    let puzzle = slots(line);
    (puzzle.contains('_') && puzzle.chars().all(in_word)).then_some(Sighting::Puzzle(puzzle))
}

/// The part of a line where a puzzle would be, without its spaces.
fn slots(line: &str) -> String {
    let slots = line.rsplit(':').next().and_then(|rest| rest.split("PLEASE").next());
    slots.unwrap_or_default().split_whitespace().collect()
}

/// The word that a round's sightings end with.
pub fn named_word(sightings: &[Sighting]) -> Option<&str> {
    match sightings.last()? {
        Sighting::Word(word) if !word.is_empty() && !word.contains('_') => Some(word),
        _ => None,
    }
}

/// Names an earlier puzzle that fitted some other word of the file, but not the one it turned out to be.
pub fn contradiction(word: &str, guesses: &[u8], sightings: &[Sighting]) -> Option<String> {
    let mut round = Round::new(word);
    guesses.iter().zip(sightings).find_map(|(&next, seen)| {
        let Sighting::Puzzle(shown) = seen else { return None };
        let due: String = round.puzzle().collect();
        round.guess(next);
        (due != *shown).then(|| {
            format!("this round's word is {word}, so the earlier puzzle {shown} should have been {due}")
        })
    })
}

/// One round, played on each word that fits everything seen so far. There is always one.
///
/// Those left at any point agree with the longest prefix of the student's round, so a difference
/// is reported at the first turn that no word of the file can explain.
#[derive(Clone, Debug)]
pub struct Suspects(Vec<Round>);

impl Suspects {
    pub fn new(words: &[String]) -> Self {
        Self(words.iter().map(|word| Round::new(word)).collect())
    }

    pub fn all(&self) -> &[Round] {
        &self.0
    }

    pub fn first(&self) -> &Round {
        &self.0[0]
    }

    pub fn guess(&mut self, letter: u8) {
        for round in &mut self.0 {
            round.guess(letter);
        }
    }

    /// Keeps the words that fit. If none does, keeps them all and says so.
    pub fn narrow(&mut self, seen: &Sighting) -> bool {
        let fits = |round: &Round| match seen {
            Sighting::Puzzle(puzzle) => !round.is_over() && round.puzzle().eq(puzzle.chars()),
            Sighting::Word(word) => round.is_over() && round.word() == word,
        };
        let any_fits = self.0.iter().any(fits);
        if any_fits {
            self.0.retain(fits);
        }
        any_fits
    }

    /// Settles on the word that the student's program goes on to name, or else on the nearest.
    pub fn settle(&mut self, seen: Option<&Sighting>, named: Option<&str>) {
        let shown = seen.map_or("", |(Sighting::Puzzle(text) | Sighting::Word(text))| text);
        let distance = |round: &Round| {
            let unlike = round.puzzle().zip(shown.chars()).filter(|(ours, theirs)| ours != theirs).count();
            (Some(round.word()) != named, round.word().len().abs_diff(shown.len()), unlike)
        };
        let nearest = (0..self.0.len()).min_by_key(|&index| distance(&self.0[index])).unwrap_or(0);
        self.0 = vec![self.0.swap_remove(nearest)];
    }
}

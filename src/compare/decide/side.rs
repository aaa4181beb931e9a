//! What one program printed in each turn, as text.

use std::borrow::Cow;

use super::text::trim_end;
use crate::compare::bytes::{decode, encode};
use crate::model::{Form, Transcript, Typed};

#[derive(Clone)]
pub struct Side<'a> {
    pub run: &'a Transcript,
    pub turns: Vec<Cow<'a, str>>,
}

impl<'a> Side<'a> {
    pub fn new(run: &'a Transcript) -> Self {
        Self::first_bytes(run, usize::MAX)
    }

    pub fn first_bytes(run: &'a Transcript, mut most: usize) -> Self {
        let turns = run.turns.iter().map(|turn| {
            let kept = turn.output.len().min(most);
            most -= kept;
            decode(&turn.output[..kept])
        });
        Self { run, turns: turns.collect() }
    }

    pub fn has_turns(&self) -> bool {
        self.run.form == Form::Lines
    }

    /// A turn that the program never reached is empty.
    pub fn turn(&self, number: usize) -> &str {
        self.turns.get(number).map_or("", |output| output)
    }

    pub fn whole(&self) -> String {
        let whole = self.turns.concat();
        // A character may have been split between two turns.
        if whole.is_ascii() { whole } else { decode(&encode(&whole)).into_owned() }
    }

    pub fn last(&self) -> usize {
        self.turns.len().saturating_sub(1)
    }

    pub fn reads_after(&self, turn: usize) -> bool {
        turn < self.last()
    }

    /// The line whose typing began the turn.
    pub fn typed(&self, turn: usize) -> Option<&'a str> {
        match self.run.turns.get(turn)?.input.as_ref()? {
            Typed::Line(line) => Some(line),
            _ => None,
        }
    }

    /// The last line before a read that is not blank, with the white space after it.
    pub fn line_before_read(&self, turn: usize) -> &str {
        if self.reads_after(turn) { last_line(self.turn(turn)).1 } else { "" }
    }

    pub fn map(&self, mut change: impl FnMut(usize, &str) -> String) -> Self {
        let turns = self.turns.iter().enumerate().map(|(turn, output)| change(turn, output).into());
        Self { run: self.run, turns: turns.collect() }
    }
}

/// What comes before the last line that is not blank, and the rest.
pub fn last_line(output: &str) -> (&str, &str) {
    output.split_at(trim_end(output).rfind('\n').map_or(0, |at| at + 1))
}

pub fn is_unfinished(line: &str) -> bool {
    !line[trim_end(line).len()..].contains('\n')
}

//! From a program's runs to its slips, and to each case's judgement apart from them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::clauses::{READ, Text};
use super::corrections::{self, Corrections, Patterns};
use super::messages::{Freedom, Messages};
use super::parts::{self, RunState};
use super::sites::{Edge, Sites};
use super::stretch::{Given, Place, Run, Stretch};
use super::tell::{self, Group, Marked};
use super::wording::{Sources, Wordings};
use crate::compare::bytes::decode;
use crate::compare::decide::common::Common;
use crate::compare::decide::screens;
use crate::compare::decide::verdict::Output;
use crate::compare::explain;
use crate::compare::judge::conclude;
use crate::model::{Form, Judgement, Slip, Transcript};
use crate::run::{Cell, Row, Screen};

#[derive(Default)]
pub struct Learned {
    pub slips: Vec<Slip>,
    /// For each run that has a slip, its judgement apart from the slips.
    pub apart: HashMap<usize, Judgement>,
    patterns: Patterns,
}

impl Learned {
    pub fn corrections(&self) -> Corrections {
        Corrections::new(&self.patterns)
    }
}

pub fn learn(runs: &[Run], common: &Common, sources: &Sources) -> Learned {
    if runs.iter().all(|run| run.actual.is_none_or(Transcript::is_silent)) {
        return Learned::default();
    }
    let stretches: Vec<_> =
        runs.iter().enumerate().flat_map(|(index, run)| run.stretches(index, common)).collect();
    let given: Vec<_> = runs.iter().map(Given::new).collect();
    let mut lines = HashMap::new();
    let mut texts =
        Vec::from_iter(stretches.iter().map(|stretch| Text::reusing(&stretch.expected, &mut lines)));
    drop(lines);
    let messages = Messages::new(runs, &given, &stretches, &mut texts);
    let marked = mark(runs, &given, &stretches, &texts, &Wordings::new(&messages, sources));

    let mut bent: HashMap<usize, Vec<(&Stretch, String)>> = HashMap::new();
    let slipped: HashSet<_> =
        marked.iter().filter(|own| own.slipped.iter().any(Option::is_some)).map(|own| own.run).collect();
    for (stretch, own) in stretches.iter().zip(&marked).filter(|(stretch, _)| slipped.contains(&stretch.run))
    {
        let text = if own.parts.is_empty() { stretch.expected.clone() } else { own.bent(0..own.parts.len()) };
        bent.entry(stretch.run).or_default().push((stretch, text));
    }
    let mut apart: HashMap<_, _> =
        bent.iter().map(|(&run, bent)| (run, judge_apart(&runs[run], bent, common))).collect();

    // A program that does nothing has left out all the fixed text, which may be all that some case expects.
    let has_answer = |(stretch, clauses): (&Stretch, &Vec<Option<usize>>)| {
        clauses
            .iter()
            .any(|id| id.is_none_or(|id| messages.all[id].freedom < Freedom::Fixed))
            .then_some(stretch.run)
    };
    let with_answers: HashSet<_> = stretches.iter().zip(&messages.of_clause).filter_map(has_answer).collect();
    let is_right = |run: &usize| runs[*run].passed || apart.get(run).is_some_and(Judgement::passed);
    let was_tried = with_answers.iter().any(|&run| runs[run].actual.is_some());
    if was_tried && !with_answers.iter().any(is_right) {
        apart.retain(|_, judgement| !judgement.passed());
    }
    let groups = tell::groups(&marked, |run| !runs[run].case.hidden);
    Learned {
        slips: groups.iter().map(|group| slip(group, runs)).collect(),
        apart,
        patterns: corrections::patterns(&marked),
    }
}

fn mark<'a>(
    runs: &[Run],
    given: &'a [Given],
    stretches: &'a [Stretch],
    texts: &'a [Text<'a>],
    wordings: &Wordings<'a>,
) -> Vec<Marked<'a>> {
    let state = |(run, given): (&Run, &'a Given)| RunState {
        rules: run.remaining_rules(),
        input: &given.text,
        has_turns: run.expected.form != Form::Whole,
        output: run
            .actual
            .filter(|_| !run.passed)
            .map(|actual| decode(&actual.output()).to_lowercase())
            .unwrap_or_default(),
        left: Edge::Start,
        seen: HashSet::new(),
    };
    let mut states: Vec<_> = runs.iter().zip(given).map(state).collect();
    let mut sites = Sites::default();
    let mut cut = Vec::new();
    for ((stretch, text), of_clause) in stretches.iter().zip(texts).zip(&wordings.messages.of_clause) {
        stretch.actual.iter().for_each(|_| sites.see_run(stretch.run));
        cut.push((
            stretch.run,
            parts::cut(stretch, (text, of_clause), wordings, &mut states[stretch.run], &mut sites),
        ));
    }
    let slipped_at = |part: &parts::Part| {
        part.variants.iter().find(|variant| sites.is_slip(variant)).map(|(site, _)| *site)
    };
    cut.into_iter()
        .map(|(run, parts)| Marked { run, slipped: parts.iter().map(slipped_at).collect(), parts })
        .collect()
}

/// `bent` has each of the run's stretches as the reference would print it with the program's slips.
fn judge_apart(run: &Run, bent: &[(&Stretch, String)], common: &Common) -> Judgement {
    let (expected, case) = (run.expected, run.case);
    let actual = run.actual.unwrap_or(expected);
    if run.is_on_screen() {
        let rows: HashMap<_, _> =
            bent.iter().filter(|(stretch, text)| stretch.expected != *text).filter_map(row_change).collect();
        let allow = |turn: usize, wanted: &mut Screen, shown: &Screen| {
            for (row, (wanted, shown)) in wanted.rows.iter_mut().zip(&shown.rows).enumerate() {
                if let Some(bent) = rows.get(&(row, run.ends_at(turn), wanted.text(), shown.text())) {
                    *wanted = rewritten(wanted, bent, shown);
                }
            }
        };
        return conclude(
            Output::Screens(screens::compare(expected, actual, case, &allow).map(Box::new)),
            expected,
            actual,
            case,
        );
    }
    let rules = run.remaining_rules();
    let mut outputs = run.outputs(&rules, common);
    let text: String = bent.iter().map(|(_, text)| text.as_str()).collect();
    outputs.expected.turns = text.split(READ).map(|turn| turn.to_owned().into()).collect();
    let outcome = outputs.outcome(common);
    conclude(Output::Lines(outputs, outcome), expected, actual, case)
}

type RowState<'a> = (usize, bool, &'a str, &'a str);

fn row_change<'a>((stretch, bent): &'a (&Stretch, String)) -> Option<(RowState<'a>, &'a str)> {
    let Place::Row { row, is_last, .. } = stretch.place else { return None };
    Some(((row, is_last, &stretch.expected, stretch.actual.as_deref()?), bent))
}

fn rewritten(wanted: &Row, text: &str, shown: &Arc<Row>) -> Arc<Row> {
    if text.trim_end() == shown.text() {
        return shown.clone();
    }
    let glyphs = text.chars().chain(std::iter::repeat(' '));
    Row::new(wanted.cells().iter().zip(glyphs).map(|(&cell, glyph)| Cell { glyph, ..cell }).collect())
}

fn slip(group: &Group, runs: &[Run]) -> Slip {
    let cases = group.runs.iter().map(|&run| runs[run].case.name.clone()).collect();
    Slip { cases, ..explain::slip(&group.example[0], &group.example[1]) }
}

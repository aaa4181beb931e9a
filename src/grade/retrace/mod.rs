//! Runs a failed case a second time, under its language's tracer, to show where in the source it went wrong.
//!
//! Nothing here changes a verdict, and whatever goes wrong here only means that feedback has less.

mod listing;
mod looping;
mod output;
pub mod unit_tests;
mod values;

use std::sync::Arc;

use rayon::prelude::*;
use tracing::{Span, debug, debug_span};

pub use self::listing::OwnSources;
use super::budget;
use super::cache::{Key, key};
use super::executor::Executor;
use super::plan::Plan;
use super::program::Program;
use super::trial::{Trial, replay_of};
use crate::error::Result;
use crate::language::trace::{Event, Frame, Stop, TRACE_FILE, Traced, Tracer, WATCH_VARIABLE, Watch};
use crate::model::{Activity, Budget, Case, Cause, Ending, Limit, Location, Statement, Transcript, Verdict};

/// Feedback shows one example of each problem. A student with more problems than this has enough to go on with.
const MOST_EXAMPLES: usize = 5;
const MOST_IN_ALL: usize = 100;
/// A tracer and the sanitizers slow a program down.
const SLOWDOWN: u32 = 5;

/// Which failures the reader is shown, and so which are worth a second run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Told {
    Nothing,
    /// The first of those that have one cause.
    #[default]
    Examples,
    /// Likewise, for a student, who is told nothing of a hidden case.
    OpenExamples,
    /// Each that is not hidden.
    Every,
}

impl Told {
    fn may_include(self, case: &Case) -> bool {
        self == Self::Examples || self != Self::Nothing && !case.hidden
    }
}

pub struct Failure<'a> {
    pub case: &'a Case,
    pub trial: &'a mut Trial,
    /// Slips are told together, as one problem.
    pub only_slips: bool,
}

pub struct SecondRun<'a> {
    pub run: Arc<Transcript>,
    /// What ran: the diagnostic build, if the language has one.
    pub program: &'a Program,
    pub own: OwnSources<'a>,
    /// In order. Their frames are those in the program's sources, provided ones too.
    pub stops: Vec<Stop>,
}

impl SecondRun<'_> {
    fn first(&self, event: Event) -> Option<&Stop> {
        self.stops.iter().find(|stop| stop.event == event)
    }

    pub fn faults(&self) -> impl DoubleEndedIterator<Item = &Stop> {
        self.stops.iter().filter(|stop| stop.event == Event::Fault)
    }

    /// The student's statement at a fault, with its values and calls if the run stopped there.
    pub fn locate(&self, place: &Location) -> Option<Statement> {
        let stack = self.faults().rev().find_map(|stop| {
            let depth = stop
                .frames
                .iter()
                .position(|frame| (&frame.file, frame.line) == (&place.file, place.line))?;
            Some(&stop.frames[depth..])
        });
        stack.map_or_else(|| self.own.line(place), |stack| self.own.statement(Activity::Fault, stack))
    }
}

impl OwnSources<'_> {
    /// The source at a fault, without a run.
    pub fn line(&self, place: &Location) -> Option<Statement> {
        self.statement(
            Activity::Fault,
            &[Frame { file: place.file.clone(), line: place.line, ..Frame::default() }],
        )
    }
}

/// `more` is given each second run after its location has been set.
pub fn explain(
    executor: &Executor,
    program: &Program,
    mut failures: Vec<Failure>,
    told: Told,
    more: impl Fn(&SecondRun, &mut Trial) + Sync,
) {
    let own = OwnSources { program, provided: &executor.programs.assignment.recipe.provide };
    for Failure { trial: Trial { judgement, .. }, .. } in &mut failures {
        if let Some(statement) = judgement.location.as_ref().and_then(|place| own.line(place)) {
            judgement.point_at(statement);
        }
    }
    let has_sanitizer =
        program.language().is_some_and(|language| language.profile().crashes.sanitizer.is_some());
    failures.retain(|Failure { case, trial, .. }| {
        told.may_include(case) && is_repeatable(trial) && (has_sanitizer || has_something_to_watch(trial))
    });
    failures.sort_by_key(|failure| (failure.case.hidden, failure.only_slips));
    let mut is_told = choose(&failures, told).into_iter();
    failures.retain(|_| is_told.next() == Some(true));
    let parent = Span::current().id();
    failures.into_par_iter().with_max_len(1).for_each(|Failure { case, trial, .. }| {
        let _span = debug_span!(parent: parent.clone(), "second run", case = case.name).entered();
        let mut work = || {
            let traced = traced_build(executor, program, case)?;
            let second =
                run_again(executor, traced, own, case, trial).inspect_err(|error| debug!(%error)).ok()?;
            debug!(stops = ?Vec::from_iter(second.stops.iter().map(|stop| stop.event)), "retraced");
            locate(&second, trial);
            more(&second, trial);
            Some(())
        };
        // A bug of ours here must not cost the student a grade.
        let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(&mut work));
    });
    executor.programs.save_sanitized(program);
}

/// The other limits would take as long, or as much memory, to reach again.
fn is_repeatable(Trial { judgement, actual, .. }: &Trial) -> bool {
    let is_cheap = match actual.ending {
        Ending::Stopped(limit) => matches!(limit, Limit::Cpu(_) | Limit::ReadsAfterEnd(_) | Limit::Output(_)),
        _ => true,
    };
    is_cheap && judgement.cause != Some(Cause::Refused) && judgement.verdict != Verdict::MemoryLimit
}

fn has_something_to_watch(trial: &Trial) -> bool {
    let judgement = &trial.judgement;
    is_time_out(trial)
        || judgement.divergence.is_some()
        || matches!(judgement.cause, Some(Cause::Crash | Cause::Raised | Cause::ExitStatus))
}

/// Crashes are told apart by their lines, so one that has no line yet is always run again.
fn choose(failures: &[Failure], told: Told) -> Vec<bool> {
    let mut examples: Vec<&Failure> = Vec::new();
    let mut is_told = Vec::new();
    for (index, failure @ Failure { case, trial, only_slips }) in failures.iter().enumerate() {
        let judgement = &trial.judgement;
        let is_like = |example: &&Failure| match (only_slips, example.only_slips) {
            (false, false) => judgement.is_like(&example.trial.judgement, case.group == example.case.group),
            (own, other) => *own && other,
        };
        let is_example = examples.len() < MOST_EXAMPLES && !examples.iter().any(is_like);
        examples.extend(is_example.then_some(failure));
        let lacks_line = matches!(trial.actual.ending, Ending::Signalled(_)) && judgement.location.is_none();
        is_told.push(is_example || index < MOST_IN_ALL && (lacks_line || told == Told::Every));
    }
    is_told
}

fn traced_build<'a>(executor: &Executor, program: &'a Program, case: &Case) -> Option<&'a Program> {
    let (profile, recipe) = (program.language()?.profile(), &executor.programs.assignment.recipe);
    if !profile.tracer.rebuilds {
        return executor.programs.form(program, &case.input).ok()?.ok();
    }
    // Only a language with a sanitizer can add its flags to the assignment's own build.
    if recipe.build.is_some() && case.calls().is_none() && profile.crashes.sanitizer.is_none() {
        return None;
    }
    executor.programs.sanitized(program, &case.input).inspect_err(|error| debug!(%error)).ok()
}

fn is_time_out(trial: &Trial) -> bool {
    trial.judgement.verdict == Verdict::Timeout
        && matches!(trial.judgement.cause, Some(Cause::TimeLimit | Cause::LoopAfterInput))
}

fn run_again<'a>(
    executor: &Executor,
    traced: &'a Program,
    own: OwnSources<'a>,
    case: &Case,
    trial: &Trial,
) -> Result<SecondRun<'a>> {
    let language = own.program.language();
    let profile = language.expect("a program with a tracer has a language").profile();
    let usual = budget::for_student(case, language, &trial.expected);
    let (watch, time) = match trial.judgement.divergence {
        _ if is_time_out(trial) => {
            (Watch { interval: Some(looping::interval(usual.cpu)), ..Watch::default() }, looping::MORE_TIME)
        }
        Some(divergence) => (output::watch(divergence, &trial.actual, &profile.tracer), SLOWDOWN),
        None => (Watch::default(), SLOWDOWN),
    };
    let budget = Budget {
        cpu: usual.cpu.saturating_mul(time),
        memory: usual.memory.max(if profile.crashes.sanitizer.is_some() { Budget::TOOL.memory } else { 0 }),
        disk: usual.disk.saturating_add(Budget::TOOL.disk / 8),
        // There is no need to sit through a flood again.
        output: match (trial.actual.ending, watch.byte) {
            (Ending::Stopped(Limit::Output(_)), Some(byte)) => byte as u64 + 4096,
            _ => usual.output,
        },
        ..usual
    };
    let code = Some(Vec::from_iter(traced.artifact.code())).filter(|code| !code.is_empty());
    let subject = Traced {
        sources: &own.program.sources,
        code: code.unwrap_or_else(|| traced.artifact.files.iter().collect()),
    };
    let (input, instruction) = (replay_of(&trial.actual, case), (profile.tracer.instruct)(watch, &subject));
    let mut plan = Plan {
        input: &input,
        outputs: vec![TRACE_FILE],
        ..Plan::of(case, budget, executor.pin_if_random(case))
    };
    plan.environment.extend(profile.crashes.sanitizer.iter().flat_map(|sanitizer| sanitizer.environment));
    plan.environment.push((WATCH_VARIABLE, &instruction));
    let run = || executor.execute_afresh(traced, &plan);
    traced_run(traced, own, key(&(traced.key, &plan)), (&profile.tracer, &subject), run)
}

/// What is remembered of the `run` is its stops, which are far smaller than a copy of the program's memory.
fn traced_run<'a>(
    traced: &'a Program,
    own: OwnSources<'a>,
    key: Key,
    (tracer, subject): (&Tracer, &Traced),
    run: impl FnOnce() -> Result<Transcript>,
) -> Result<SecondRun<'a>> {
    let run = traced.remember_first_try(key, || {
        let mut run = run()?;
        let trace = run.files.entry(TRACE_FILE.into()).or_default();
        let mut stops = (tracer.read)(trace, subject);
        for stop in &mut stops {
            stop.frames =
                stop.frames.drain(..).filter_map(|frame| frame.in_sources(subject.sources)).collect();
        }
        *trace = postcard::to_stdvec(&stops).unwrap_or_default();
        Result::Ok(run)
    })?;
    let stops =
        run.files.get(TRACE_FILE).and_then(|stops| postcard::from_bytes(stops).ok()).unwrap_or_default();
    Ok(SecondRun { run, program: traced, own, stops })
}

fn locate(second: &SecondRun, trial: &mut Trial) {
    if is_time_out(trial) {
        return looping::explain(&trial.actual, second, &mut trial.judgement);
    }
    let Trial { judgement, actual, .. } = trial;
    let has_crashed = judgement.cause == Some(Cause::Crash);
    let printing = || output::locate(judgement.divergence?, actual, second);
    let statement = match &judgement.location {
        // Until now a call has only the heading of its function.
        Some(place) if judgement.is_of_a_call() => printing().or_else(|| second.locate(place)),
        Some(place) => second.locate(place),
        None if has_crashed && matches!(actual.ending, Ending::Signalled(_)) => {
            let last = second.faults().next_back().filter(|_| second.first(Event::Ended).is_none());
            last.and_then(|stop| second.own.statement(Activity::Fault, &stop.frames))
        }
        None if judgement.cause == Some(Cause::ExitStatus) => output::exit(actual, second),
        None => printing(),
    };
    statement.into_iter().for_each(|statement| judgement.point_at(statement));
}

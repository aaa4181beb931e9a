//! Our side of `docs/protocols.md`: showing a student's turns to the reference, and taking a player's moves.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::time::Duration;

use serde::Deserialize;

use super::executor::{Executor, own_failure};
use super::plan::Plan;
use super::program::Program;
use super::trial::Unjudged;
use super::viewer::Viewer;
use crate::compare::printable;
use crate::compare::slips::Corrections;
use crate::error::{Context, Error, Result};
use crate::language::profiles;
use crate::model::{Budget, Case, DataFile, Ending, Form, Transcript, Turn, Typed};
use crate::platform;
use crate::run::{Feed, Typist};

const FOLLOW_FILE: &str = ".gradeline-follow.json";
const MOST_MOVES: usize = 100_000;
const LONGEST_ANSWER: u64 = 1 << 20;
const PATIENCE: Duration = Duration::from_secs(60);
const LONGEST_GAME: Duration = Duration::from_secs(3600);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Move {
    Line(String),
    Key(String),
}

/// Runs the reference with the student's turns before it, so that it can make the same choices.
pub fn follow(
    executor: &Executor,
    reference: &Program,
    plan: &Plan,
    student: &Transcript,
    corrections: &Corrections,
) -> Result<Transcript> {
    let file = DataFile {
        name: FOLLOW_FILE.into(),
        bytes: follow_file(student, corrections).into(),
        executable: false,
    };
    let mut plan = plan.clone();
    plan.files.push(&file);
    plan.environment.push(("GRADELINE_FOLLOW", FOLLOW_FILE));
    executor.execute_afresh(reference, &plan)
}

fn follow_file(student: &Transcript, corrections: &Corrections) -> Vec<u8> {
    let mut viewer = Viewer::new(student.form == Form::Keys, corrections);
    let turns = Vec::from_iter(student.turns.iter().map(|turn| viewer.show(turn)));
    format!(r#"{{"format":1,"turns":[{}]}}"#, turns.join(",")).into()
}

/// Types for the program under test what the player answers.
struct Relay<'a> {
    viewer: Viewer<'a>,
    keys: bool,
    moves: usize,
    player: BufReader<platform::Socket>,
}

impl Relay<'_> {
    /// Empty if the player has ended.
    fn ask(&mut self, turn: &Turn) -> io::Result<Vec<u8>> {
        let question = self.viewer.show(turn) + "\n";
        let mut answer = Vec::new();
        // A player that has given its last move need not stay to hear the rest.
        let _ = self.player.get_mut().write_all(question.as_bytes());
        match (&mut self.player).take(LONGEST_ANSWER).read_until(b'\n', &mut answer) {
            Err(error) if error.kind() != io::ErrorKind::ConnectionReset => Err(error),
            _ => Ok(answer),
        }
    }
}

impl Typist for Relay<'_> {
    fn needs_exact_turns(&self) -> bool {
        true
    }

    fn next(&mut self, turn: &Turn) -> Result<Option<Typed>> {
        let answer = self.ask(turn).map_err(|cause| {
            Error::reference(format_args!("the player did not answer; it must flush each move: {cause}"))
        })?;
        if answer.is_empty() {
            return Ok(None);
        }
        self.moves += 1;
        let failed = |reason: &str| {
            Error::reference(format_args!("the player {reason}: {}", printable(answer.trim_ascii())))
        };
        match serde_json::from_slice(&answer) {
            _ if self.moves > MOST_MOVES => Err(failed(&format!("made more than {MOST_MOVES} moves"))),
            Ok(Move::Line(line)) if !self.keys && !line.contains('\n') => Ok(Some(Typed::Line(line))),
            Ok(Move::Key(name)) if self.keys => {
                Ok(Some(Typed::Key(name.parse().map_err(|why: String| failed(&why))?)))
            }
            _ => {
                Err(failed(if self.keys { "must answer with one key" } else { "must answer with one line" }))
            }
        }
    }
}

/// Runs `program` on what the reference's `strategy` chooses to type.
pub fn play(
    executor: &Executor,
    program: &Program,
    plan: &Plan,
    case: &Case,
    strategy: &str,
    keys: bool,
    corrections: &Corrections,
) -> Result<Transcript, Unjudged> {
    let reference = executor.programs.required_reference()?;
    let mut player_plan = Plan::for_reference(case, reference, Some(executor.pin(case)));
    player_plan.environment.push(("GRADELINE_PLAYER", strategy));
    player_plan.outputs.clear();
    player_plan
        .environment
        .extend(profiles().flat_map(|profile| &profile.runtime).flat_map(|runtime| runtime.unbuffered));
    // The case's limits are for the game. The player is also blocked while the other program thinks.
    let wall =
        PATIENCE + plan.budget.wall.saturating_add(plan.budget.cpu.saturating_mul(100)).min(LONGEST_GAME);
    player_plan.budget = Budget { wall, ..Budget::TOOL };
    let connect = || {
        let (ours, theirs) = platform::socket_pair()?;
        ours.set_read_timeout(Some(PATIENCE))?;
        ours.set_write_timeout(Some(PATIENCE))?;
        io::Result::Ok((ours, theirs))
    };
    let (ours, theirs) = connect().or_internal("cannot connect to the player")?;
    let (played, player) = std::thread::scope(|scope| {
        let player = scope.spawn(|| executor.execute_with(reference, &player_plan, Feed::Socket(theirs)));
        let mut relay =
            Relay { viewer: Viewer::new(keys, corrections), keys, moves: 0, player: BufReader::new(ours) };
        let played = executor.execute_with(program, plan, Feed::Typed { keys, typist: &mut relay });
        let _ = relay.player.get_ref().shutdown(Shutdown::Write);
        (played, player.join().unwrap_or_else(|_| Err(Error::internal("the player's thread failed"))))
    });
    if let Err(error @ Error::Unsupported(_)) = played {
        return Err(error.into());
    }
    let player = player?;
    if player.ending != Ending::Exited(0) {
        let error = own_failure(&format!("the player `{strategy}`"), player.ending, case, &player);
        return Err(Unjudged { error, actual: played.ok().map(Into::into) });
    }
    Ok(played?)
}

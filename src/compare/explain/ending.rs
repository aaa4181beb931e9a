//! How a run ended, in plain words.

use crate::platform::signal_name;

use crate::compare::bytes::decode;
use crate::compare::display::clip;
use crate::language::profiles;
use crate::model::{Case, Cause, Ending, Input, Limit, Transcript, Typed};

/// A signal's name, and what completes "the program ...".
const SIGNALS: [(&str, &str); 11] = [
    (
        "SIGSEGV",
        "crashed with a segmentation fault: it used a bad pointer or array index, or recursed without end",
    ),
    ("SIGBUS", "crashed with a bus error: it used a bad pointer"),
    ("SIGFPE", "crashed with an arithmetic error, most likely an integer division by zero"),
    ("SIGABRT", "aborted"),
    ("SIGILL", "crashed on an illegal instruction; look for a function that does not return its value"),
    ("SIGTRAP", "crashed on a trap; look for a function that does not return its value"),
    ("SIGPIPE", "crashed by writing to a closed pipe"),
    ("SIGSYS", "made a system call that is not allowed"),
    ("SIGALRM", "was ended by an alarm that it did not handle"),
    ("SIGKILL", "was killed"),
    ("SIGTERM", "was told to terminate"),
];

fn known_signal(number: i32) -> Option<&'static (&'static str, &'static str)> {
    SIGNALS.iter().find(|(name, _)| signal_name(number) == Some(name))
}

pub fn describe(ending: Ending) -> String {
    match ending {
        Ending::Exited(status) => format!("exit status {status}"),
        Ending::Signalled(number) => match known_signal(number) {
            Some((name, _)) => format!("signal {number} ({name})"),
            None => format!("signal {number}"),
        },
        Ending::Waiting => "still waiting for a key".into(),
        Ending::Stopped(limit) => format!("stopped because it {limit}"),
    }
}

/// What to say of a signal or a limit, whatever the output was.
pub fn failure(run: &Transcript, case: &Case) -> Option<(Cause, String)> {
    match run.ending {
        Ending::Exited(_) | Ending::Waiting => None,
        Ending::Signalled(number) => Some((Cause::Crash, signal(number, run))),
        Ending::Stopped(limit) => Some(stopped(limit, run, case)),
    }
}

fn signal(number: i32, run: &Transcript) -> String {
    let Some((name, meaning)) = known_signal(number) else {
        return format!("the program was ended by signal {number}");
    };
    if *name != "SIGABRT" {
        return format!("the program {meaning}");
    }
    let errors = run.errors();
    let errors = decode(&errors);
    let last_words = profiles().find_map(|profile| (profile.crashes.abort)(&errors));
    format!("the program {}", clip(last_words.as_deref().unwrap_or(meaning), 90))
}

pub fn input_ran_out(run: &Transcript) -> bool {
    run.turns.last().is_some_and(|turn| turn.input == Some(Typed::EndOfInput))
}

fn stopped(limit: Limit, run: &Transcript, case: &Case) -> (Cause, String) {
    let (cause, advice) = match limit {
        Limit::Cpu(_) | Limit::ReadsAfterEnd(_) => (Cause::TimeLimit, "a loop that never ends"),
        Limit::Wall(_) => (Cause::TimeLimit, "a wait that never ends"),
        Limit::Output(_) => (Cause::OutputLimit, "a loop that prints for ever"),
        Limit::Disk(_) => (Cause::DiskLimit, "a loop that writes for ever"),
        Limit::Memory(_) => (Cause::MemoryLimit, "a list or allocation that keeps growing"),
        Limit::Processes(_) | Limit::Threads(_) => (Cause::ProcessLimit, "a loop that starts them"),
    };
    let sentence = match limit {
        Limit::ReadsAfterEnd(_) => {
            "the program kept reading after the input had run out; stop at the end of input (EOF)".into()
        }
        // It may just be slow on what it read, so the limit is named too.
        Limit::Cpu(_) | Limit::Output(_) if input_ran_out(run) => {
            format!(
                "the program {limit} after the input had run out; check that it stops at the end of input (EOF)"
            )
        }
        // Redirected input has no turns to show that it ran out.
        Limit::Cpu(_) | Limit::Output(_) if matches!(case.input, Input::Stdin(_)) => {
            let example = "such as one that does not stop at the end of input (EOF)";
            return (cause, format!("the program {limit}; look for {advice}, {example}"));
        }
        _ => return (cause, format!("the program {limit}; look for {advice}")),
    };
    (Cause::LoopAfterInput, sentence)
}

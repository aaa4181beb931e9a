//! How a run ended, in plain words.

use super::display::clip;
use super::text::decode;
use crate::language::profiles;
use crate::model::{Cause, Ending, Judgement, Limit, Transcript, Typed, Verdict};

/// A signal's number, its name, and what completes "the program ...".
const SIGNALS: [(i32, &str, &str); 11] = [
    (
        libc::SIGSEGV,
        "SIGSEGV",
        "crashed with a segmentation fault: it used a bad pointer or array index, or recursed without end",
    ),
    (libc::SIGBUS, "SIGBUS", "crashed with a bus error: it used a bad pointer"),
    (libc::SIGFPE, "SIGFPE", "crashed with an arithmetic error, most likely an integer division by zero"),
    (libc::SIGABRT, "SIGABRT", "aborted"),
    (
        libc::SIGILL,
        "SIGILL",
        "crashed on an illegal instruction; look for a function that does not return its value",
    ),
    (libc::SIGTRAP, "SIGTRAP", "crashed on a trap; look for a function that does not return its value"),
    (libc::SIGPIPE, "SIGPIPE", "crashed by writing to a closed pipe"),
    (libc::SIGSYS, "SIGSYS", "made a system call that is not allowed"),
    (libc::SIGALRM, "SIGALRM", "was ended by an alarm that it did not handle"),
    (libc::SIGKILL, "SIGKILL", "was killed"),
    (libc::SIGTERM, "SIGTERM", "was told to terminate"),
];

pub fn describe(ending: Ending) -> String {
    match ending {
        Ending::Exited(status) => format!("exit status {status}"),
        Ending::Signalled(number) => match SIGNALS.iter().find(|signal| signal.0 == number) {
            Some((_, name, _)) => format!("signal {number} ({name})"),
            None => format!("signal {number}"),
        },
        Ending::Waiting => "still waiting for a key".into(),
        Ending::Stopped(limit) => format!("stopped because it {limit}"),
    }
}

/// The failure that a signal or a limit is, whatever the output was.
pub fn failure(run: &Transcript) -> Option<Judgement> {
    match run.ending {
        Ending::Exited(_) | Ending::Waiting => None,
        Ending::Signalled(number) => {
            Some(Judgement::failure(Verdict::Crash, Cause::Crash, signal(number, run)))
        }
        Ending::Stopped(limit) => Some(stopped(limit, run)),
    }
}

fn signal(number: i32, run: &Transcript) -> String {
    let Some((.., meaning)) = SIGNALS.iter().find(|signal| signal.0 == number) else {
        return format!("the program was ended by signal {number}");
    };
    if number != libc::SIGABRT {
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

fn stopped(limit: Limit, run: &Transcript) -> Judgement {
    let (verdict, cause, advice) = match limit {
        Limit::Cpu(_) | Limit::ReadsAfterEnd(_) => {
            (Verdict::Timeout, Cause::TimeLimit, "a loop that never ends")
        }
        Limit::Wall(_) => (Verdict::Timeout, Cause::TimeLimit, "a wait that never ends"),
        Limit::Output(_) => (Verdict::OutputLimit, Cause::OutputLimit, "a loop that prints for ever"),
        Limit::Disk(_) => (Verdict::OutputLimit, Cause::DiskLimit, "a loop that writes for ever"),
        Limit::Memory(_) => {
            (Verdict::MemoryLimit, Cause::MemoryLimit, "a list or allocation that keeps growing")
        }
        Limit::Processes(_) | Limit::Threads(_) => {
            (Verdict::Crash, Cause::ProcessLimit, "a loop that starts them")
        }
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
        _ => return Judgement::failure(verdict, cause, format!("the program {limit}; look for {advice}")),
    };
    Judgement::failure(verdict, Cause::LoopAfterInput, sentence)
}

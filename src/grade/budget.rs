//! Fills in the limits that an assignment leaves to us.

use std::time::Duration;

use crate::language::{Allowance, Language};
use crate::model::{Budget, Case, Input, Transcript};

const REFERENCE_CPU: Duration = Duration::from_secs(10);
const REFERENCE_OUTPUT: u64 = 64 << 20;
const LEAST_OUTPUT: u64 = 128 << 10;
/// A right program may redraw the whole screen for each key, where the reference changes two cells.
const SCREEN_OUTPUT: u64 = 16 << 20;
const SCREEN_CPU: Duration = Duration::from_secs(3);

pub fn presses_keys(case: &Case) -> bool {
    matches!(case.input, Input::Keys(_) | Input::Player { keys: true, .. })
}

pub fn for_reference(case: &Case, language: Option<Language>) -> Budget {
    with_defaults(case, language, REFERENCE_CPU, REFERENCE_OUTPUT)
}

/// Rounded up, so that the noise in one run of the reference seldom changes a limit.
pub fn for_student(case: &Case, language: Option<Language>, reference: &Transcript) -> Budget {
    let cpu = Duration::from_secs((reference.cpu * 10).as_secs() + 1);
    let printed: usize = reference.turns.iter().map(|turn| turn.output.len()).sum();
    let output = (printed as u64 * 8).next_power_of_two().max(LEAST_OUTPUT);
    let allowance = Allowance::of(language).extra_cpu;
    match presses_keys(case) {
        true => with_defaults(case, language, cpu + allowance + SCREEN_CPU, output.max(SCREEN_OUTPUT)),
        false => with_defaults(case, language, cpu + allowance, output),
    }
}

fn with_defaults(case: &Case, language: Option<Language>, cpu: Duration, output: u64) -> Budget {
    let limits = case.limits;
    let cpu = limits.cpu.unwrap_or(cpu);
    Budget {
        cpu,
        wall: limits.wall.unwrap_or(cpu.saturating_mul(5).max(Duration::from_secs(10))),
        // The stack is memory too, so a larger one that the assignment asks for comes on top of the default.
        memory: limits.memory.unwrap_or(Allowance::of(language).memory + limits.stack.unwrap_or(0)),
        output: limits.output.unwrap_or(output),
        disk: limits.disk.unwrap_or(64 << 20),
        processes: limits.processes.unwrap_or(64),
        stack: limits.stack.unwrap_or(Budget::USUAL_STACK),
    }
}

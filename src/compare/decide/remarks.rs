//! The lines in which a reference speaks to the grader, as `docs/protocols.md` describes.

use crate::compare::display::printable;
use crate::model::Transcript;

const ILLEGAL: &str = "gradeline: illegal: ";
const OPEN: &str = "gradeline: open: ";

/// The first turn that reaches behaviour which the assignment leaves open, and the rule.
pub fn first_open(reference: &Transcript) -> Option<(usize, String)> {
    first(reference, OPEN)
}

/// The first turn in which the student's choice breaks a rule, and the rule.
pub fn first_illegal(reference: &Transcript) -> Option<(usize, String)> {
    first(reference, ILLEGAL)
}

fn first(reference: &Transcript, kind: &str) -> Option<(usize, String)> {
    reference.turns.iter().enumerate().find_map(|(number, turn)| {
        let errors = String::from_utf8_lossy(&turn.errors);
        let rule = errors.split_once(kind)?.1.lines().next().unwrap_or_default();
        Some((number, printable(rule.trim().as_bytes())))
    })
}

/// A remark may follow an unfinished line of the reference's own.
pub fn without_remarks(errors: &str) -> String {
    let before_remark = |line| [ILLEGAL, OPEN].iter().find_map(|kind| str::split_once(line, kind));
    errors.split_inclusive('\n').map(|line| before_remark(line).map_or(line, |(own, _)| own)).collect()
}

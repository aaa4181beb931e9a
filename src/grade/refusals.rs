//! A failure that may be the sandbox's doing is not explained as the student's bug.

use super::trial::{Baseline, Trial};
use crate::compare::printable;
use crate::model::{Case, Cause, Judgement, Refusal};

/// The verdict and the evidence stay. False if the program was refused nothing that could explain its failure.
pub fn explain(trial: &mut Trial) -> bool {
    // The reference did right although it was refused the same, as when a case asks for a forbidden file.
    let own = trial.actual.refused.iter().filter(|refusal| !trial.expected.refused.contains(refusal));
    let Some(refused) = sentence(own).filter(|_| !trial.judgement.passed()) else { return false };
    let Judgement { verdict, turn, evidence, .. } = std::mem::take(&mut trial.judgement);
    let explanation = format!("{refused}, so this failure may not be the program's fault");
    trial.judgement =
        Judgement { turn, evidence, ..Judgement::failure(verdict, Cause::Refused, explanation) };
    true
}

/// For the instructor, whose expected output may then be an error message.
pub fn of_the_reference(cases: &[Case], baselines: &[Baseline]) -> Option<String> {
    cases.iter().zip(baselines).find_map(|(case, baseline)| {
        Some(format!(
            "for the reference in case `{}`, {}",
            case.name,
            sentence(&baseline.transcript.refused)?
        ))
    })
}

/// None if there are no refusals.
pub fn sentence<'a>(refused: impl IntoIterator<Item = &'a Refusal>) -> Option<String> {
    let things = Vec::from_iter(refused.into_iter().take(3).map(Refusal::to_string));
    (!things.is_empty()).then(|| {
        printable(format!("the sandbox did not let the program {}", things.join(", or ")).as_bytes())
    })
}

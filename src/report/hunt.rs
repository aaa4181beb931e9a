//! What `hunt` and `grade --hunt` found, as text and as JSON.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::path::Path;

use serde_json::{Value, json};

use super::{text, words};
use crate::assignment::Assignment;
use crate::grade::CaseResult;
use crate::intake::Submission;
use crate::probe::{self, Counterexample, Hunt};

pub fn json(hunt: &Hunt, counterexample: Option<&Counterexample>, seed: u64) -> Value {
    let mut json = json!({"seed": seed, "runs": hunt.runs, "dropped": hunt.dropped.len(), "unconfirmed": hunt.unconfirmed});
    json.as_object_mut().expect("it is an object").extend(counterexample_fields(counterexample));
    json
}

pub fn text(hunt: &Hunt, counterexample: Option<&Counterexample>, assignment: &Assignment) -> String {
    match counterexample {
        Some(counterexample) => difference(counterexample, hunt.runs),
        None => {
            format!("No difference in {}.\n{}", words::count(hunt.runs, "input"), caveats(hunt, assignment))
        }
    }
}

/// `chosen` are the counterexamples that were saved in `path`.
pub fn class_text(
    hunt: &Hunt,
    chosen: &[&Counterexample],
    passers: &[&Submission],
    path: &Path,
    assignment: &Assignment,
) -> String {
    let passed = format!("{} that passed every required case", words::count(passers.len(), "program"));
    if chosen.is_empty() {
        return format!("\nThe hunt found nothing in the {passed}.\n{}", caveats(hunt, assignment));
    }
    let exposed: HashSet<_> = chosen.iter().flat_map(|counterexample| &counterexample.exposes).collect();
    let verb = if chosen.len() == 1 { "exposes" } else { "expose" };
    let mut text =
        format!("\n{} {verb} {} of the {passed}:\n", words::count(chosen.len(), "new case"), exposed.len());
    for Counterexample { case, judgement, exposes, .. } in chosen {
        let ids: Vec<_> = exposes.iter().map(|&index| words::line(&passers[index].id)).collect();
        let example = words::line(judgement.explanation.as_deref().unwrap_or_default());
        _ = writeln!(text, "{}", words::inert(&format!("  {}: {}", case.name, ids.join(", "))));
        _ = writeln!(text, "{}", words::inert(&format!("    for example, {example}")));
    }
    text + &format!(
        "No score has changed. To adopt them, copy {} into the assignment's cases/ folder.\n",
        path.display()
    )
}

fn difference(counterexample: &Counterexample, runs: usize) -> String {
    let Counterexample { case, shown, judgement, .. } = counterexample;
    let mut text = format!("A difference showed in input {runs}.\n\nThe shortest form found:\n");
    let lines = probe::items(&shown.input);
    for line in if lines.is_empty() { vec!["(no input)".into()] } else { lines } {
        _ = writeln!(text, "    {}", words::inert(&words::line(&line)));
    }
    for file in &counterexample.generated_files {
        _ = writeln!(text, "With the file {}:", words::line(&file.name));
        for line in words::lines(&String::from_utf8_lossy(&file.bytes)) {
            _ = writeln!(text, "    {}", words::inert(&line));
        }
    }
    let result = CaseResult {
        name: case.name.clone(),
        args: shown.args.clone(),
        judgement: judgement.clone(),
        ..CaseResult::default()
    };
    text + "\n" + &text::found(&result)
}

/// The fields of a counterexample in JSON. `input` is null if there is none.
pub(super) fn counterexample_fields(
    counterexample: Option<&Counterexample>,
) -> serde_json::Map<String, Value> {
    let described =
        counterexample.map_or(json!({"input": null}), |Counterexample { case, shown, judgement, .. }| {
            let files = shown
                .files
                .iter()
                .map(|file| (file.name.clone(), String::from_utf8_lossy(&file.bytes).into()));
            json!({
                "input": probe::items(&shown.input),
                "args": shown.args,
                "files": files.collect::<serde_json::Map<_, _>>(),
                "name": case.name,
                "verdict": judgement.verdict,
                "turn": judgement.turn,
                "explanation": judgement.explanation,
            })
        });
    serde_json::from_value(described).expect("it is an object")
}

/// Why finding nothing may mean less than it seems to.
fn caveats(hunt: &Hunt, assignment: &Assignment) -> String {
    let mut text = String::new();
    let mut reasons: HashMap<&str, usize> = HashMap::new();
    hunt.dropped.iter().for_each(|why| *reasons.entry(why).or_default() += 1);
    if let Some((why, _)) = reasons.iter().max_by_key(|&(why, count)| (count, why)) {
        _ = writeln!(
            text,
            "{} could not be used, most often because {}.",
            words::count(hunt.dropped.len(), "input"),
            words::line(why)
        );
    }
    if hunt.unconfirmed > 0 {
        _ = writeln!(
            text,
            "{} gave a difference that did not repeat, or that chance or an open rule may explain.",
            words::count(hunt.unconfirmed, "input")
        );
    }
    if assignment.generators.is_empty() {
        text += "The inputs were close variations of the cases. A `generate` block would reach further.\n";
    }
    text
}

//! What `audit` found, as text and as JSON.

use std::fmt::Write;

use serde_json::{Value, json};

use super::hunt::counterexample_fields;
use super::words::{self, count};
use crate::probe::{self, Audit, Counterexample, Excused, Survivor};

/// With the counterexample that exposes it.
pub type Outcome<'a> = (&'a Survivor, Option<&'a Counterexample>);

/// `runs` is how many made-up inputs the survivors met.
pub fn json(audit: &Audit, survivors: &[Outcome], runs: usize) -> Value {
    let survivor =
        |&(Survivor { file, line, kind, before, after, reference_failure, .. }, counterexample): &Outcome| {
            let mut json =
                json!({"file": file, "line": line, "kind": kind, "before": before, "after": after});
            if let Some(failure) = reference_failure {
                json["reference_failure"] = failure.to_string().into();
            }
            json.as_object_mut().expect("it is an object").extend(counterexample_fields(counterexample));
            json
        };
    let excused = |Excused { file, line, before, after, slips }: &Excused| json!({"file": file, "line": line, "before": before, "after": after, "slips": slips});
    json!({
        "mutants": audit.mutants(),
        "caught": audit.caught,
        "exposed": survivors.iter().filter(|(_, counterexample)| counterexample.is_some()).count(),
        "possible": audit.possible,
        "unbuilt": audit.unbuilt,
        "identical": audit.identical,
        "runs": runs,
        "excused": audit.excused.iter().map(excused).collect::<Vec<_>>(),
        "survivors": survivors.iter().map(survivor).collect::<Vec<_>>(),
    })
}

pub fn text(audit: &Audit, survivors: &[Outcome], runs: usize) -> String {
    let (unjudged, judged): (Vec<&Outcome>, Vec<_>) =
        survivors.iter().partition(|(survivor, _)| survivor.reference_failure.is_some());
    let (real, unproven): (Vec<&Outcome>, Vec<_>) =
        judged.iter().partition(|(_, counterexample)| counterexample.is_some());
    let mut text = String::new();
    list(
        &mut text,
        "Bugs that make your own program fail, so a student with one would get no score",
        &unjudged,
    );
    if !audit.excused.is_empty() {
        text += "Changes that are caught, but cost only a slip:\n\n";
        for Excused { file, line, before, after, .. } in &audit.excused {
            let lines = [format!("{file}:{line}"), format!("  - {before}"), format!("  + {after}")];
            lines.iter().for_each(|line| _ = writeln!(text, "{}", words::inert(&words::line(line))));
        }
        text.push('\n');
    }
    list(&mut text, "Real bugs that no case catches", &real);
    match runs {
        0 => list(&mut text, "Changes that no case catches", &unproven),
        _ => list(
            &mut text,
            &format!("Changes that made no difference to any case or to {}", count(runs, "new input")),
            &unproven,
        ),
    }
    let share = |whole: usize| {
        format!("{} of {whole} ({}%)", audit.caught, (100 * audit.caught).checked_div(whole).unwrap_or(100))
    };
    _ = writeln!(text, "The cases catch {} planted bugs.", share(audit.mutants()));
    if runs > 0 && !unproven.is_empty() {
        _ = writeln!(
            text,
            "Of those shown to change settled behaviour, they catch {}.",
            share(audit.mutants() - unproven.len())
        );
    }
    let untried = audit.possible - audit.mutants() - audit.unbuilt - audit.identical;
    let left_out = [
        (audit.unbuilt, "did not build"),
        (audit.identical, "built to the same program"),
        (untried, "not tried"),
    ];
    let left_out: Vec<_> = left_out
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, why)| format!("{number} {why}"))
        .collect();
    if !left_out.is_empty() {
        _ = writeln!(text, "Not counted: {}.", left_out.join(", "));
    }
    if audit.unused_cases > 0 {
        _ = writeln!(
            text,
            "Not used: {} that the solution fails.",
            count(audit.unused_cases, "extra-credit case")
        );
    }
    text
}

fn list(text: &mut String, heading: &str, survivors: &[&Outcome]) {
    const MOST_ITEMS: usize = 30;
    if survivors.is_empty() {
        return;
    }
    _ = writeln!(text, "{heading}:\n");
    for (Survivor { file, line, before, after, reference_failure, .. }, counterexample) in survivors {
        let mut lines = vec![format!("{file}:{line}"), format!("  - {before}"), format!("  + {after}")];
        if let Some(failure) = reference_failure {
            lines.extend(failure.to_string().lines().map(|line| format!("  {line}")));
        }
        if let Some(counterexample) = counterexample {
            let items = probe::items(&counterexample.shown.input);
            let more = if items.len() > MOST_ITEMS { " ..." } else { "" };
            lines.push(format!(
                "  shown by `{}`: {:?}{more}",
                counterexample.case.name,
                &items[..items.len().min(MOST_ITEMS)]
            ));
        }
        lines.iter().for_each(|line| _ = writeln!(text, "{}", words::inert(&words::line(line))));
    }
    text.push('\n');
}

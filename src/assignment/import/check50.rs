//! check50's YAML checks: each a list of runs in one folder, all of which must pass.

use std::time::Duration;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::{Conversion, exact_after, limits, shell};
use crate::assignment::forms::Ordered;
use crate::assignment::names::inner_name;
use crate::assignment::yaml::Place;
use crate::error::Result;
use crate::model::{Case, ExitRule, Input, Matching};

const TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Run {
    run: Value,
    stdin: Option<Value>,
    stdout: Option<Value>,
    exit: Option<u8>,
}

/// Turns the `!require NAME` of a `files` list into the plain text `require NAME`.
pub fn without_tags(text: &str) -> String {
    let tag = Regex::new(r"([-\[,] *)!(include|exclude|require) ").expect("the pattern is a constant");
    tag.replace_all(text, "$1$2 ").into_owned()
}

pub fn convert(settings: Place) -> Result<Conversion> {
    let Some(checks) = settings.get("checks").filter(|checks| checks.is_mapping()) else {
        return Err(settings
            .key("checks")
            .error("these checks are written in Python; only YAML checks convert"));
    };
    let mut conversion = Conversion { origin: "check50's checks", ..Conversion::default() };
    for (key, _) in settings.read::<Ordered<Value>>()?.0 {
        match key.as_str() {
            "checks" => {}
            "files" => convert_files(settings.key("files").read()?, &mut conversion),
            _ => conversion.note(format!("`{key}` is left out.")),
        }
    }
    for (name, runs) in checks.read::<Ordered<Vec<Run>>>()?.0 {
        convert_check(&name, runs, &mut conversion);
    }
    Ok(conversion)
}

fn convert_files(rules: Vec<String>, conversion: &mut Conversion) {
    for rule in rules {
        match rule.strip_prefix("require ").map(|name| inner_name(name.trim_matches([' ', '"', '\'']))) {
            Some(Ok(name)) => conversion.submit.push(name),
            _ => conversion.note("`!include` and `!exclude` are left out: every submitted file is there."),
        }
    }
}

fn convert_check(name: &str, runs: Vec<Run>, conversion: &mut Conversion) {
    let name = conversion.fresh_name(name);
    if runs.is_empty() {
        conversion.note(format!("The check `{name}` is left out: it has no runs."));
    }
    let group = (runs.len() > 1).then(|| name.clone());
    conversion.groups.extend(group.clone());
    let mut earlier = String::new();
    for (run, number) in runs.into_iter().zip(1..) {
        let command = shell::adapt(&pasted(&run.run, conversion), conversion);
        let input = run.stdin.map_or_else(String::new, |stdin| pasted(&stdin, conversion) + "\n");
        if !input.is_empty() {
            conversion
                .note("A program that reads past its input now finds the end of it; check50 timed it out.");
        }
        let mut compare = exact_after(&[]);
        compare.matching = Matching::Contains;
        compare.exit = run.exit.map_or(ExitRule::Ignored, |status| ExitRule::Is(status.into()));
        // check50 gives standard error the same terminal.
        let merged = if run.stdout.is_some() { "exec 2>&1; " } else { "" };
        let case = Case {
            name: if group.is_some() {
                conversion.fresh_name(&format!("{name}, step {number}"))
            } else {
                name.clone()
            },
            points: 1.0,
            group: group.clone(),
            run: Some(shell::arguments(&format!("{earlier}{merged}{command}"))),
            input: Input::Lines(input.lines().map(str::to_owned).collect()),
            expect: Some(
                run.stdout.map_or_else(String::new, |stdout| pasted(&stdout, conversion)).into_bytes(),
            ),
            limits: limits(TIMEOUT * number),
            compare,
            ..Case::default()
        };
        conversion.cases.push(case);
        if !command.is_empty() {
            earlier += &format!("{}; ", shell::aside(&command, &input));
        }
    }
}

/// A value as check50 sees it, after pasting it into a Python string.
fn pasted(value: &Value, conversion: &mut Conversion) -> String {
    let text = match value {
        Value::String(text) => return unescaped(text),
        Value::Array(lines) => {
            return lines.iter().map(|line| pasted(line, conversion)).collect::<Vec<_>>().join("\n");
        }
        Value::Number(number) if !number.is_f64() => return number.to_string(),
        Value::Bool(true) => "True".to_owned(),
        Value::Bool(false) => "False".to_owned(),
        Value::Null => "None".to_owned(),
        other => other.to_string(),
    };
    conversion.note(format!("An unquoted value is `{text}`, as check50 read it; check that this was meant."));
    text
}

fn unescaped(text: &str) -> String {
    let escape = Regex::new(r#"\\([ntr\\'"]|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|[0-7]{1,3})"#)
        .expect("the pattern is a constant");
    let meaning = |found: &regex::Captures| {
        let code = |digits, radix| u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
        let character = match found[1].split_at(1) {
            ("n", _) => Some('\n'),
            ("t", _) => Some('\t'),
            ("r", _) => Some('\r'),
            ("x" | "u", digits) => code(digits, 16),
            (quoted @ ("\\" | "'" | "\""), _) => quoted.chars().next(),
            _ => code(&found[1], 8),
        };
        character.map_or_else(|| found[0].to_owned(), String::from)
    };
    escape.replace_all(text, meaning).into_owned()
}

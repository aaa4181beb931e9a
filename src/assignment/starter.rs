//! The commented assignment file that `gradeline new` starts from a solution.

use super::write::{list, scalar};
use crate::language::{LANGUAGES, Language};
use crate::model::{Case, Chance, Input};

/// `reference` is the solution's name in the assignment's folder, and `first` a case that it gets through.
pub fn starter_yaml(reference: &str, language: Option<Language>, first: &Case) -> String {
    let language = language.unwrap_or(LANGUAGES[0]);
    let flags = format!("{}: [{}]", language.key(), language.profile().tools.strict_flags);
    let languages = Language::titles(|_| true);
    let chance = match first.chance {
        Chance::Seeds(seeds) => format!("chance: {{seeds: {seeds}}}"),
        _ => "# chance: {seeds: 200}".to_owned(),
    };
    let input = if let Input::Lines(lines) = &first.input { list(lines) } else { "[]".to_owned() };
    let (reference, name) = (scalar(reference), scalar(&first.name));
    format!(
        "\
# Each case is played to the reference and to a student's program, and the two are compared.
# gradeline's docs/assignment.md has every key.
format: 1

# Your solution. Students may use {languages}, whichever you did.
reference: {reference}

# Extra flags, by language.
# flags: {{{flags}}}

# A slip is fixed text in other words or another layout, such as a misspelt prompt. Each costs this much, once, and
# the cases that it is in still earn their points. Without this line, they fail.
slips: {{deduct: 2%, cap: 10%}}

# Blanks at the end of a line never matter. Forgive more here, or on one case.
# compare:
#   ignore: [case, spacing, blank-lines, punctuation, prompts]
#   tolerance: 0.01
#   any_order: true

# If the solution makes random choices, a program passes when it matches under one of these seeds.
# Allow several times the number of ways that a case can go.
{chance}

# By default, time and output are limited by what the reference needs.
# limits: {{cpu: 2s, memory: 256MiB}}

# Stages, each worth its weight in all. Put a case in one with `group: basics`.
# groups:
#   basics: {{weight: 60}}
#   edges: {{weight: 40, hidden: true}}

# `gradeline record` saves more cases, in cases/.
cases:
  # The lines to type. These are a guess: put in real ones.
  - name: {name}
    input: {input}

  # - name: from a file
  #   points: 2
  #   hint: The last line may be empty.
  #   args: [data.txt]
  #   files:
  #     data.txt: |
  #       one
  #       two
"
    )
}

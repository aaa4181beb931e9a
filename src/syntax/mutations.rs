//! The small bugs that can be planted in one source file.

use std::ops::Range;

use serde::Serialize;
use tree_sitter::Node;

use super::tree::{Parsed, is_comment, line};
use crate::language::{Grammar, Language, Spot};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mutation {
    pub kind: MutationKind,
    pub line: u32,
    /// The bytes to replace.
    pub range: Range<usize>,
    pub replacement: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MutationKind {
    Comparison,
    Boundary,
    Operator,
    Constant,
    DroppedStatement,
    NegatedCondition,
}

impl Mutation {
    pub fn apply(&self, source: &[u8]) -> Vec<u8> {
        [&source[..self.range.start], self.replacement.as_bytes(), &source[self.range.end..]].concat()
    }
}

/// In source order. Some will not build. None if the source is too large or tangled to parse.
pub fn mutations(language: Language, source: &[u8]) -> Option<Vec<Mutation>> {
    let (grammar, mut found) = (&language.profile().grammar, Vec::new());
    Parsed::new(grammar, source)?.walk(|spot| {
        if is_comment(grammar, spot) || (grammar.is_disabled)(spot) || (grammar.is_inert)(spot) {
            return false;
        }
        for (kind, replacement) in changes(grammar, spot) {
            found.push(Mutation { kind, line: line(spot.node), range: spot.node.byte_range(), replacement });
        }
        true
    });
    Some(found)
}

fn changes(grammar: &Grammar, spot: Spot) -> Vec<(MutationKind, String)> {
    let mut changes = Vec::new();
    if grammar.branches.contains(&spot.outer_kind(0)) && spot.is_field("condition") && !is_equality(spot.node)
    {
        changes.extend((grammar.negated)(spot).map(|negated| (MutationKind::NegatedCondition, negated)));
    }
    changes.extend((grammar.dropped)(spot).map(|nothing| (MutationKind::DroppedStatement, nothing.into())));
    if grammar.operations.contains(&spot.outer_kind(0)) && !spot.node.is_named() {
        changes.extend(other_operators(spot.kind()).iter().map(|&(kind, operator)| (kind, operator.into())));
    }
    if spot.node.child_count() == 0 {
        let constants = other_constants(grammar, spot.kind(), &spot.text());
        changes.extend(constants.into_iter().map(|constant| (MutationKind::Constant, constant)));
    }
    changes
}

/// Negating one of these would repeat the change of its operator.
fn is_equality(mut node: Node) -> bool {
    while matches!(node.kind(), "parenthesized_expression" | "condition_clause") {
        let Some(inner) = node.named_child(0) else { return false };
        node = inner;
    }
    node.child_count() == 3
        && node.child(1).is_some_and(|operator| matches!(operator.kind(), "==" | "!=" | "===" | "!=="))
}

fn other_operators(operator: &str) -> &'static [(MutationKind, &'static str)] {
    use MutationKind::{Boundary, Comparison, Operator};
    match operator {
        "==" => &[(Comparison, "!=")],
        "!=" => &[(Comparison, "==")],
        "===" => &[(Comparison, "!==")],
        "!==" => &[(Comparison, "===")],
        "in" => &[(Comparison, "not in")],
        "<" => &[(Boundary, "<=")],
        "<=" => &[(Boundary, "<")],
        ">" => &[(Boundary, ">=")],
        ">=" => &[(Boundary, ">")],
        ".." => &[(Boundary, "..=")],
        "..=" => &[(Boundary, "..")],
        "&&" => &[(Operator, "||")],
        "||" => &[(Operator, "&&")],
        "and" => &[(Operator, "or")],
        "or" => &[(Operator, "and")],
        "+" => &[(Operator, "-")],
        "-" => &[(Operator, "+")],
        "*" => &[(Operator, "+")],
        "/" | "//" | "%" => &[(Operator, "*")],
        "+=" => &[(Operator, "-=")],
        "-=" => &[(Operator, "+=")],
        _ => &[],
    }
}

fn other_constants(grammar: &Grammar, kind: &str, text: &str) -> Vec<String> {
    let opposite = match (kind, text) {
        ("true", "true") => "false",
        ("false", "false") => "true",
        ("true", "True") => "False",
        ("false", "False") => "True",
        _ if grammar.integers.contains(&kind) => {
            return neighbours(text.split("//").next().unwrap_or_default().trim());
        }
        _ => return Vec::new(),
    };
    vec![opposite.into()]
}

/// One more, and for a limit or a size one less as well.
fn neighbours(literal: &str) -> Vec<String> {
    let is_octal = literal.len() > 1 && literal.starts_with('0');
    match literal.parse::<i32>().map(i64::from) {
        Ok(_) if is_octal => Vec::new(),
        Ok(1) => vec!["0".into()],
        Ok(number @ ..=0) => vec![(number + 1).to_string()],
        Ok(number) => vec![(number + 1).to_string(), (number - 1).to_string()],
        Err(_) => Vec::new(),
    }
}

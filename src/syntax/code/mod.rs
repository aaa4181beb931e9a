//! Questions about a whole program's source: what it uses, in which function, and how its data is shaped.

mod data;
mod graph;
mod reach;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

pub use reach::Scope;

use super::{Names, Outline};
use crate::language::Role;

/// Each file's name and outline.
pub type Outlines<'a> = &'a [(&'a str, Outline)];

/// Source alone often leaves doubt. A rule against something asks what is sure, and a rule for it what is possible.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Sure,
    Possible,
}

/// Places sort in the order of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: u32,
    /// Tells apart the calls of one line.
    call: Option<usize>,
}

pub struct Code<'a> {
    own: Outlines<'a>,
    /// The instructor's files. The student may use their types, but gets no credit for what is in them.
    provided: Outlines<'a>,
    names: Vec<&'a Names>,
    variables: HashSet<&'a str>,
}

impl<'a> Code<'a> {
    pub fn new(own: Outlines<'a>, provided: Outlines<'a>) -> Self {
        let names: Vec<_> = own.iter().map(|(_, outline)| &outline.names).collect();
        let declared = own.iter().flat_map(|(_, outline)| &outline.structure.declarations);
        let declared = declared.filter(|one| matches!(one.role, Role::Field | Role::Variable));
        let variables =
            declared.map(|one| one.name.as_str()).chain(names.iter().flat_map(|names| names.variables()));
        Self { own, provided, variables: variables.collect(), names }
    }

    /// Whether code that the parser could not follow may hide a type, a function, or a use of one.
    /// One odd line that names none of them does not.
    pub fn is_unclear(&self) -> bool {
        let structures = || self.own.iter().map(|(_, outline)| &outline.structure);
        let unclear: HashSet<_> =
            structures().flat_map(|one| &one.unclear_words).map(String::as_str).collect();
        let pieces = self.own.iter().chain(self.provided).flat_map(|(_, outline)| &outline.structure.pieces);
        let mut telling = pieces.map(|piece| piece.name.as_str()).chain(["struct", "class"]);
        structures().any(|one| one.has_unclear_passage) || telling.any(|word| unclear.contains(word))
    }

    /// Where it surely uses the library's function, keyword, class or module `name`.
    pub fn uses(&self, name: &str, scope: &Scope) -> Vec<Place<'a>> {
        let is_own_module = self.own.iter().any(|(file, _)| file.split(['/', '.']).any(|part| part == name));
        let mut places = Vec::new();
        for (index, (file, outline)) in self.own.iter().enumerate() {
            let mut calls: Vec<_> = outline.names.calls_to(name, &self.names).collect();
            if calls.is_empty() && !is_own_module {
                // An import stands outside every function, so there it is the calls that tell.
                match scope {
                    Scope::Whole => {
                        places.extend(outline.names.imports_of(name).map(|line| Place::of(file, line)))
                    }
                    Scope::Pieces(_) => calls.extend(outline.names.calls_into(name)),
                }
            }
            let calls = calls.into_iter().filter(|call| self.is_within(scope, index, call.byte));
            places.extend(calls.map(|call| Place { file, line: call.line, call: Some(call.number) }));
        }
        places
    }

    /// Whether it may use `name`, which may also be a type, a function that is handed on, or one of the student's own.
    pub fn may_use(&self, name: &str, scope: &Scope) -> bool {
        let path = super::calls::parts(name.trim_end_matches("()"));
        let Some((last, qualifiers)) = path.split_last() else { return false };
        let is_mentioned_in = |(index, (_, outline)): (usize, &(&str, Outline))| {
            let mentions = &outline.structure.mentions;
            let is_mentioned =
                mentions.iter().any(|(one, byte)| one == last && self.is_within(scope, index, *byte));
            let is_called = outline.names.calls.iter().any(|call| call.name() == last && !call.as_value);
            match qualifiers.last() {
                None => is_mentioned && (is_called || !self.variables.contains(last.as_str())),
                // `uses` has judged the calls, by their whole names.
                Some(qualifier) => {
                    let is_qualified = mentions.iter().any(|(one, _)| one == qualifier)
                        || outline.names.imports_from(qualifier);
                    is_mentioned && is_qualified && !is_called && !self.variables.contains(last.as_str())
                }
            }
        };
        !self.uses(name, scope).is_empty() || self.own.iter().enumerate().any(is_mentioned_in)
    }

    /// Whether any file has the last part of this name in its code.
    pub fn mentions(&self, name: &str) -> bool {
        let name = &super::calls::parts(name).pop().unwrap_or_default();
        self.own.iter().map(|(_, outline)| &outline.structure).any(|structure| {
            structure.mentions.iter().any(|(one, _)| one == name)
                || structure.declarations.iter().any(|one| one.name == *name)
        })
    }
}

impl<'a> Place<'a> {
    fn of(file: &'a str, line: u32) -> Self {
        Self { file, line, call: None }
    }
}

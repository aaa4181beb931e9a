//! Finds classes, arrays of structs and linked lists, through whatever aliases and wrappers stand in the way.

use std::collections::{HashMap, HashSet};

use super::{Certainty, Code, Place};
use crate::language::Role;
use crate::syntax::structure::{Declared, PieceKind, Structure};

/// No type that a person writes leads through more names than this.
const MOST_NAMES_BEHIND_A_TYPE: usize = 64;

/// For each name, the words of the types that it stands for.
#[derive(Default)]
struct Synonyms<'a>(HashMap<&'a str, Vec<&'a str>>);

impl<'a> Synonyms<'a> {
    fn add(&mut self, name: &'a str, declared: &'a Declared) {
        self.0.entry(name).or_default().extend(declared.type_words.iter().map(String::as_str));
    }

    /// Whether the declared type is, or is made from, one whose name is `wanted`.
    fn leads_to(&self, declared: &'a Declared, wanted: impl Fn(&str) -> bool) -> bool {
        let mut names: Vec<_> = declared.type_words.iter().map(String::as_str).collect();
        for next in 0..MOST_NAMES_BEHIND_A_TYPE {
            let behind = names.get(next).and_then(|name| self.0.get(name)).into_iter().flatten();
            let fresh: Vec<_> =
                behind.take(MOST_NAMES_BEHIND_A_TYPE).filter(|name| !names.contains(name)).collect();
            names.extend(fresh);
        }
        names.into_iter().any(wanted)
    }
}

impl<'a> Code<'a> {
    /// Structs count too.
    pub fn class_count(&self) -> usize {
        self.own.iter().map(|(_, outline)| outline.structure.types.len()).sum()
    }

    pub fn methods(&self) -> Vec<Place<'a>> {
        let methods = self.pieces().filter(|(_, piece)| piece.kind == PieceKind::Method);
        methods.map(|((file, _), piece)| Place::of(self.own[file].0, piece.line)).collect()
    }

    pub fn inheritance(&self) -> Vec<Place<'a>> {
        self.places(|structure| structure.inheritance.clone())
    }

    /// A pointer counts if a name like its own is indexed or added to.
    pub fn arrays_of_structs(&self, certainty: Certainty) -> Vec<Place<'a>> {
        let is_possible = certainty == Certainty::Possible;
        let structs: HashSet<_> =
            self.structures().flat_map(|all| &all.types).map(|one| one.name.as_str()).collect();
        let indexed: HashSet<_> = self.structures().flat_map(|all| &all.indexed).collect();
        // Where a type is left out, as in `vec![tile; 9]`, its words are those of a value.
        let synonyms = self.synonyms(|role| role == Role::Alias || is_possible && role == Role::Variable);
        let holds_structs = |one: &'a Declared| {
            (one.is_array || is_possible && indexed.contains(&one.name))
                && synonyms.leads_to(one, |name| structs.contains(name))
        };
        self.places(|structure| {
            let untyped = structure.untyped_arrays.iter().filter(|_| is_possible && !structs.is_empty());
            structure
                .declarations
                .iter()
                .filter(|one| holds_structs(one))
                .map(|one| one.line)
                .chain(untyped.copied())
                .collect()
        })
    }

    /// Where a type has a field that leads to another of its kind, or a type like that is used.
    pub fn linked_lists(&self, certainty: Certainty) -> Vec<Place<'a>> {
        let is_possible = certainty == Certainty::Possible;
        let mut synonyms = self.synonyms(|role| role == Role::Alias);
        for structure in self.structures() {
            let mut fields_by_type: HashMap<usize, Vec<&Declared>> = HashMap::new();
            fields(structure).for_each(|(owner, field)| fields_by_type.entry(owner).or_default().push(field));
            // A type with one field only wraps it.
            for (owner, only) in fields_by_type.into_iter().filter(|(_, fields)| fields.len() == 1) {
                synonyms.add(&structure.types[owner].name, only[0]);
            }
        }
        let links = |structure: &'a Structure| {
            let is_link = |&(owner, field): &(usize, &'a Declared)| {
                let own = &structure.types[owner];
                let is_of_its_kind = |name: &str| {
                    name == own.name || is_possible && own.parents.iter().any(|parent| parent == name)
                };
                (is_possible || !field.is_array) && synonyms.leads_to(field, is_of_its_kind)
            };
            Vec::from_iter(
                fields(structure)
                    .filter(is_link)
                    .map(|(owner, field)| (structure.types[owner].name.as_str(), field.line)),
            )
        };
        let provided = self.provided.iter().flat_map(|(_, outline)| links(&outline.structure));
        let provided: HashSet<_> = provided.map(|(node, _)| node).collect();
        self.places(|structure| {
            let mut lines: Vec<_> = links(structure).into_iter().map(|(_, line)| line).collect();
            if is_possible {
                let of_provided = structure
                    .declarations
                    .iter()
                    .filter(|one| synonyms.leads_to(one, |name| provided.contains(name)));
                lines.extend(of_provided.map(|one| one.line).chain(structure.untyped_links.iter().copied()));
            }
            lines
        })
    }

    /// Of the student's files and the provided ones.
    fn structures(&self) -> impl Iterator<Item = &'a Structure> {
        self.own.iter().chain(self.provided).map(|(_, outline)| &outline.structure)
    }

    fn synonyms(&self, counts: impl Fn(Role) -> bool) -> Synonyms<'a> {
        let mut synonyms = Synonyms::default();
        let declarations = self.structures().flat_map(|structure| &structure.declarations);
        declarations.filter(|one| counts(one.role)).for_each(|one| synonyms.add(&one.name, one));
        synonyms
    }

    fn places(&self, lines: impl Fn(&'a Structure) -> Vec<u32>) -> Vec<Place<'a>> {
        let by_file = self.own.iter().map(|(file, outline)| (file, lines(&outline.structure)));
        by_file.flat_map(|(file, lines)| lines.into_iter().map(|line| Place::of(file, line))).collect()
    }
}

/// Each with the index of its type.
fn fields(structure: &Structure) -> impl Iterator<Item = (usize, &Declared)> {
    structure
        .declarations
        .iter()
        .filter(|one| one.role == Role::Field)
        .filter_map(|one| Some((one.owner?, one)))
}

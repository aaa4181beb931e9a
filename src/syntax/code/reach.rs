//! Which of a program's own functions lead to which: the extent of a rule about one function, and recursion.

use std::collections::{HashMap, HashSet};

use super::graph::Graph;
use super::{Certainty, Code, Place};
use crate::syntax::calls::{Call, parts};
use crate::syntax::structure::{Piece, PieceKind};

/// A piece, as the index of its file and its index there.
type PieceId = (usize, usize);

pub enum Scope {
    Whole,
    Pieces(HashSet<PieceId>),
}

/// Calls lead to a group of pieces, and the group to each of them, so that edges stay as few as calls and pieces.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Vertex<'a> {
    Piece(PieceId),
    Group(Signature<'a>),
}

/// A name, and a number of parameters if that is to match too.
type Signature<'a> = (&'a str, Option<usize>);

impl<'a> Code<'a> {
    /// The function of this name, which may start with its class's, and the student's own code that it leads to.
    /// None if there is no such function.
    pub fn scope_of(&self, function: &str, certainty: Certainty) -> Option<Scope> {
        let path = parts(function.trim_end_matches("()"));
        let (name, qualifiers) = path.split_last()?;
        let is_meant = |piece: &Piece| {
            piece.name == *name
                && piece.kind != PieceKind::Container
                && qualifiers.last().is_none_or(|class| piece.heading.contains(class))
        };
        let starts: Vec<_> =
            self.pieces().filter(|(_, piece)| is_meant(piece)).map(|(id, _)| Vertex::Piece(id)).collect();
        if starts.is_empty() {
            return None;
        }
        let mut graph = self.call_graph(certainty);
        self.add_indirect_edges(&mut graph, certainty);
        Some(Scope::Pieces(graph.reached_from(starts).into_iter().filter_map(Vertex::piece).collect()))
    }

    /// The functions that call themselves, directly or through each other.
    pub fn recursion(&self, scope: &Scope, certainty: Certainty) -> Vec<Place<'a>> {
        let on_cycles = self.call_graph(certainty).on_cycles();
        let within = on_cycles.into_iter().filter_map(Vertex::piece).filter(|id| scope.holds(*id));
        within.map(|id| Place::of(self.own[id.0].0, self.piece(id).line)).collect()
    }

    pub(super) fn is_within(&self, scope: &Scope, file: usize, byte: usize) -> bool {
        matches!(scope, Scope::Whole) || self.piece_at(file, byte).is_some_and(|id| scope.holds(id))
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = (PieceId, &'a Piece)> {
        self.own.iter().enumerate().flat_map(|(file, (_, outline))| {
            outline.structure.pieces.iter().enumerate().map(move |(index, piece)| ((file, index), piece))
        })
    }

    fn piece(&self, (file, index): PieceId) -> &'a Piece {
        &self.own[file].1.structure.pieces[index]
    }

    fn piece_at(&self, file: usize, byte: usize) -> Option<PieceId> {
        Some((file, self.own[file].1.structure.piece_at(byte)?))
    }

    fn call_graph(&self, certainty: Certainty) -> Graph<Vertex<'a>> {
        let mut graph = Graph::new();
        let mut groups: HashMap<Signature, Vec<PieceId>> = HashMap::new();
        for (id, piece) in self.pieces().filter(|(_, piece)| piece.kind != PieceKind::Container) {
            for signature in HashSet::from([(piece.name.as_str(), None), (&piece.name, piece.parameters)]) {
                groups.entry(signature).or_default().push(id);
                graph.add_edge(Vertex::Group(signature), Vertex::Piece(id));
            }
        }
        for (file, (_, outline)) in self.own.iter().enumerate() {
            for call in outline.names.calls.iter().filter(|call| outline.names.may_be_own(call, &self.names))
            {
                // The number of arguments picks among overloads. If none has that many, some have defaults.
                let signatures = [(call.name(), call.arguments), (call.name(), None)];
                let called =
                    signatures.into_iter().find_map(|signature| Some((signature, groups.get(&signature)?)));
                let Some((caller, (signature, callees))) = self.piece_at(file, call.byte).zip(called) else {
                    continue;
                };
                if certainty == Certainty::Possible
                    || matches!(callees[..], [only] if surely_reaches(call, self.piece(only)))
                {
                    graph.add_edge(Vertex::Piece(caller), Vertex::Group(signature));
                }
            }
        }
        graph
    }

    /// The ways besides a call in which one piece leads to another.
    fn add_indirect_edges(&self, graph: &mut Graph<Vertex<'a>>, certainty: Certainty) {
        let is_possible = certainty == Certainty::Possible;
        for (id, piece) in self.pieces() {
            if piece.kind == PieceKind::Container && is_possible {
                graph.add_edge(Vertex::Group((&piece.name, None)), Vertex::Piece(id));
            }
            let Some(parent) = piece.parent.map(|parent| (id.0, parent)) else { continue };
            if self.piece(parent).kind != PieceKind::Container || is_possible && runs_unnamed(&piece.name) {
                graph.add_edge(Vertex::Piece(parent), Vertex::Piece(id));
            }
        }
        let containers = self.pieces().filter(|(_, piece)| piece.kind == PieceKind::Container);
        let classes: HashSet<_> = containers.map(|(_, piece)| piece.name.as_str()).collect();
        for (file, (_, outline)) in self.own.iter().enumerate().filter(|_| is_possible) {
            // A function that is handed on, a macro, or a class. Calls have their own edges.
            let called: HashSet<_> = outline
                .names
                .calls
                .iter()
                .map(|call| (call.name(), self.piece_at(file, call.byte)))
                .collect();
            for (name, byte) in &outline.structure.mentions {
                let (user, group) = (self.piece_at(file, *byte), Vertex::Group((name, None)));
                let is_class = classes.contains(name.as_str());
                let is_handed_on =
                    !called.contains(&(name.as_str(), user)) && !self.variables.contains(name.as_str());
                if let Some(user) = user.filter(|_| is_handed_on || is_class) {
                    graph.add_edge(Vertex::Piece(user), group);
                }
            }
        }
    }
}

/// `list.size()` inside a method `size` need not be that method, and neither need `size(list)` in Python.
fn surely_reaches(call: &Call, piece: &Piece) -> bool {
    let is_of_its_class = call.owner().is_some_and(|owner| {
        owner.starts_with(char::is_uppercase) && piece.heading.iter().any(|word| word == owner)
    });
    !call.as_value && (call.on_itself || is_of_its_class || call.owner().is_none() && !piece.takes_itself)
}

/// Constructors, destructors and operators run without being named.
fn runs_unnamed(method: &str) -> bool {
    ["__", "~", "operator", "constructor"].iter().any(|start| method.starts_with(start))
}

impl Scope {
    fn holds(&self, id: PieceId) -> bool {
        match self {
            Self::Whole => true,
            Self::Pieces(pieces) => pieces.contains(&id),
        }
    }
}

impl Vertex<'_> {
    fn piece(self) -> Option<PieceId> {
        if let Self::Piece(id) = self { Some(id) } else { None }
    }
}

//! The definitions, types and declarations of one file, and every name that it mentions.

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::Node;

use super::tree::{ITSELF, declared_name, is_function, item_count, line};
use crate::language::{Definition, Grammar, Role, Shape, Spot, words};

/// Enough of the start of a definition to hold the name of its class.
const LONGEST_HEADING: usize = 200;
const LONGEST_LINE: usize = 300;

#[derive(Debug, Default)]
pub struct Structure {
    /// In the order in which they start.
    pub pieces: Vec<Piece>,
    pub types: Vec<Type>,
    pub declarations: Vec<Declared>,
    /// Each name with its byte, wherever it is not being defined or declared.
    pub mentions: Vec<(String, usize)>,
    /// The names that are treated as arrays.
    pub indexed: HashSet<String>,
    /// The lines that extend or implement something.
    pub inheritance: Vec<u32>,
    pub untyped_arrays: Vec<u32>,
    pub untyped_links: Vec<u32>,
    /// The words of the single lines that the parser could not follow.
    pub unclear_words: HashSet<String>,
    /// The parser was lost for longer than a line.
    pub has_unclear_passage: bool,
    /// The bytes at which a name is being defined or declared.
    introductions: HashSet<usize>,
    /// The types that the reading is inside, each with the byte at which it ends.
    open_types: Vec<(usize, usize)>,
}

/// A piece of code with a name: a function, a macro, a class or the like.
#[derive(Debug)]
pub struct Piece {
    pub name: String,
    pub line: u32,
    pub kind: PieceKind,
    /// The piece that it is written inside.
    pub parent: Option<usize>,
    /// The words before its name, and the name of the block around it. Its class's name is among them.
    pub heading: Vec<String>,
    /// Without `self`.
    pub parameters: Option<usize>,
    /// Its first parameter is `self` or the like, so a bare call cannot reach it.
    pub takes_itself: bool,
    bytes: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    Function,
    Method,
    /// A class or a namespace: to name it is not to run all that is in it.
    Container,
    /// A macro, an alias, or a variable that holds a function.
    Other,
}

#[derive(Debug)]
pub struct Type {
    pub name: String,
    pub parents: Vec<String>,
}

#[derive(Debug)]
pub struct Declared {
    pub role: Role,
    pub name: String,
    pub line: u32,
    pub type_words: Vec<String>,
    pub is_array: bool,
    /// The type that it is written inside.
    pub owner: Option<usize>,
}

impl Structure {
    pub(super) fn note(&mut self, grammar: &Grammar, spot: Spot) {
        let start = spot.node.start_byte();
        while self.open_types.pop_if(|&mut (_, end)| end <= start).is_some() {}
        if spot.node.is_error() || spot.node.is_missing() {
            self.note_gap(spot);
        }
        if let Some(definition) = (grammar.definition)(spot) {
            self.note_definition(grammar, spot, &definition);
        }
        for shape in (grammar.shapes)(spot) {
            self.note_shape(spot, shape);
        }
        if is_name(spot.node) && !self.introductions.contains(&start) {
            self.mentions.push((spot.text().into_owned(), start));
        }
    }

    /// Takes in what was read from code that the grammar leaves as the text of `place`.
    pub(super) fn add_snippet(&mut self, snippet: Self, place: Node) {
        let moved = |one: Declared| Declared {
            line: line(place),
            owner: one.owner.map(|owner| owner + self.types.len()),
            ..one
        };
        self.declarations.extend(snippet.declarations.into_iter().map(moved));
        self.types.extend(snippet.types);
        self.mentions.extend(snippet.mentions.into_iter().map(|(name, _)| (name, place.start_byte())));
        self.indexed.extend(snippet.indexed);
    }

    /// The innermost piece that holds this byte.
    pub fn piece_at(&self, byte: usize) -> Option<usize> {
        let last_started = self.pieces.partition_point(|piece| piece.bytes.start <= byte).checked_sub(1);
        let mut outward = std::iter::successors(last_started, |&inner| self.pieces[inner].parent);
        outward.find(|&index| self.pieces[index].bytes.contains(&byte))
    }

    fn note_gap(&mut self, spot: Spot) {
        let (start, end) = (spot.node.start_position(), spot.node.end_position());
        let from_line_start = &spot.source[spot.node.start_byte() - start.column..];
        match from_line_start.iter().chain(b"\n").take(LONGEST_LINE).position(|&byte| byte == b'\n') {
            Some(length) if start.row == end.row => {
                let line = String::from_utf8_lossy(&from_line_start[..length]);
                self.unclear_words.extend(words(&line).map(str::to_owned));
            }
            _ => self.has_unclear_passage = true,
        }
    }

    fn note_definition(&mut self, grammar: &Grammar, spot: Spot, definition: &Definition) {
        let kind = match (definition, is_function(grammar, spot.node)) {
            (Definition::Variable(_), _) => return,
            (Definition::FreeFunction, true) => PieceKind::Function,
            (Definition::Member, true) => PieceKind::Method,
            _ if spot.field("body").is_some() => PieceKind::Container,
            _ => PieceKind::Other,
        };
        if let Some(name) = declared_name(spot.node) {
            self.add_piece(spot, name, kind);
        }
    }

    fn add_piece(&mut self, spot: Spot, name: Node, kind: PieceKind) {
        let words_between = |start: usize, end: usize| {
            let text =
                String::from_utf8_lossy(&spot.source[start..end.clamp(start, start + LONGEST_HEADING)]);
            Vec::from_iter(words(&text).map(str::to_owned))
        };
        let mut heading = words_between(spot.node.start_byte(), name.start_byte());
        let block =
            spot.ancestors.iter().rev().take(4).find(|outer| outer.child_by_field_name("body").is_some());
        let class =
            block.and_then(|block| block.child_by_field_name("name").or(block.child_by_field_name("type")));
        heading
            .extend(class.into_iter().flat_map(|class| words_between(class.start_byte(), class.end_byte())));
        let mut inward =
            std::iter::successors(Some(spot.node), |outer| outer.child_by_field_name("declarator"));
        let list = inward.find_map(|layer| layer.child_by_field_name("parameters"));
        let first = list
            .and_then(|list| list.named_child(0))
            .map(|first| words_between(first.start_byte(), first.end_byte()));
        let takes_itself = first.is_some_and(|first| {
            first.iter().take(2).any(|word| word != "Self" && ITSELF.contains(&word.as_str()))
        });
        let takes_itself = takes_itself && kind == PieceKind::Method;
        self.introductions.insert(name.start_byte());
        self.pieces.push(Piece {
            name: spot.text_of(name).into_owned(),
            line: line(name),
            kind,
            parent: self.piece_at(spot.node.start_byte()),
            heading,
            parameters: list.map(|list| item_count(list).saturating_sub(usize::from(takes_itself))),
            takes_itself,
            bytes: spot.node.byte_range(),
        });
    }

    fn note_shape(&mut self, spot: Spot, shape: Shape) {
        let (line, owner) = (line(spot.node), self.open_types.last().map(|&(index, _)| index));
        match shape {
            Shape::Type(name) => {
                self.open_types.push((self.types.len(), spot.node.end_byte()));
                self.types.push(Type { name, parents: Vec::new() });
            }
            Shape::Parents(parents) => {
                self.inheritance.push(line);
                owner.into_iter().for_each(|owner| self.types[owner].parents.extend_from_slice(&parents));
            }
            Shape::Declaration(declaration) => {
                self.introductions.extend(declaration.name.map(|name| name.start_byte()));
                if let (Role::Alias, Some(name)) = (declaration.role, declaration.name) {
                    self.add_piece(spot, name, PieceKind::Other);
                }
                let name = declaration.name.map(|name| spot.text_of(name).into_owned()).unwrap_or_default();
                let (role, type_words, is_array) =
                    (declaration.role, declaration.type_words, declaration.is_array);
                self.declarations.push(Declared { role, name, line, type_words, is_array, owner });
            }
            Shape::Indexed(array) => {
                // `game->board` and `(*board)` both end in the array's own name.
                let inward = std::iter::successors(Some(array), |outer| {
                    outer.named_children(&mut outer.walk()).last()
                });
                self.indexed.extend(
                    inward.take(4).find(|&inner| is_name(inner)).map(|name| spot.text_of(name).into_owned()),
                );
            }
            Shape::UntypedArray => self.untyped_arrays.push(line),
            Shape::UntypedLink => self.untyped_links.push(line),
        }
    }
}

fn is_name(node: Node) -> bool {
    node.kind().ends_with("identifier") && node.child_count() == 0
}

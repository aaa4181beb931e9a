//! What a node of source says about a program's data, in terms that are the same in every language.

use tree_sitter::Node;

pub enum Shape<'tree> {
    /// A struct or class, by name. The node spans its members.
    Type(String),
    /// What the type around it extends or implements.
    Parents(Vec<String>),
    Declaration(Declaration<'tree>),
    /// This expression is treated as an array, as a pointer may be.
    Indexed(Node<'tree>),
    /// An array whose elements have no declared type.
    UntypedArray,
    /// A sign of a linked list that needs no declared type, such as a field named `next`.
    UntypedLink,
}

/// Gives a name a type.
pub struct Declaration<'tree> {
    pub role: Role,
    pub name: Option<Node<'tree>>,
    /// Every word of the type, so `Box<Node>` leads to `Node` whatever `Box` may be.
    pub type_words: Vec<String>,
    pub is_array: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Each object of the type around it has its own.
    Field,
    Variable,
    /// Another name for a type.
    Alias,
    /// A function that is declared here and defined elsewhere.
    Prototype,
}

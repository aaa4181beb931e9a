//! The structs, enums and declarations of Rust.

use tree_sitter::Node;

use crate::language::typing::{named_type, type_words};
use crate::language::{Declaration, Role, Shape, Spot};

pub fn shapes<'tree>(spot: Spot<'_, 'tree>) -> Vec<Shape<'tree>> {
    let named = |role, name| {
        vec![declaration(spot, role, spot.field(name), spot.field("type").or(spot.field("value")))]
    };
    match spot.kind() {
        "struct_item" => Vec::from_iter(named_type(spot)),
        "enum_item" if holds_data(spot) => Vec::from_iter(named_type(spot)),
        "impl_item" if spot.field("trait").is_some() => {
            vec![Shape::Parents(type_words(spot, spot.field("trait")))]
        }
        "field_declaration" => named(Role::Field, "name"),
        "ordered_field_declaration_list" => {
            let mut cursor = spot.node.walk();
            let types = spot.node.children_by_field_name("type", &mut cursor);
            types.map(|of| declaration(spot, Role::Field, None, Some(of))).collect()
        }
        "let_declaration" if spot.field_kind("value") == "closure_expression" => Vec::new(),
        "let_declaration" | "parameter" => named(Role::Variable, "pattern"),
        "const_item" | "static_item" => named(Role::Variable, "name"),
        "type_item" => named(Role::Alias, "name"),
        _ => Vec::new(),
    }
}

/// An enum of bare names is a constant's type, and no struct.
fn holds_data(item: Spot) -> bool {
    item.field("body").is_some_and(|variants| {
        variants
            .named_children(&mut variants.walk())
            .any(|variant| variant.child_by_field_name("body").is_some())
    })
}

/// `of` is the type, or the value where the type is left out.
fn declaration<'tree>(spot: Spot, role: Role, name: Option<Node<'tree>>, of: Option<Node>) -> Shape<'tree> {
    let type_words = type_words(spot, of);
    let inner = of.map(|of| of.child_by_field_name("type").unwrap_or(of));
    let is_array = inner.is_some_and(|of| of.kind().starts_with("array_"))
        || type_words.iter().any(|word| ["Vec", "vec", "VecDeque"].contains(&word.as_str()));
    let name = name.filter(|name| name.kind().ends_with("identifier"));
    Shape::Declaration(Declaration { role, name, type_words, is_array })
}

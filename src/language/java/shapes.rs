//! The classes and declarations of Java.

use tree_sitter::Node;

use crate::language::typing::{named_type, type_words};
use crate::language::{Declaration, Role, Shape, Spot};

pub fn shapes<'tree>(spot: Spot<'_, 'tree>) -> Vec<Shape<'tree>> {
    let declarators = |role| {
        let mut cursor = spot.node.walk();
        spot.node
            .children_by_field_name("declarator", &mut cursor)
            .map(|one| declaration(spot, one, role))
            .collect()
    };
    let is_static = || {
        spot.node
            .child(0)
            .is_some_and(|first| first.kind() == "modifiers" && spot.text_of(first).contains("static"))
    };
    match spot.kind() {
        "class_declaration" | "record_declaration" | "interface_declaration" => {
            Vec::from_iter(named_type(spot))
        }
        "superclass" | "super_interfaces" | "extends_interfaces" => {
            vec![Shape::Parents(type_words(spot, Some(spot.node)))]
        }
        "field_declaration" if !is_static() => declarators(Role::Field),
        "field_declaration" | "local_variable_declaration" => declarators(Role::Variable),
        "formal_parameter" if spot.outer_kind(1) == "record_declaration" => {
            vec![declaration(spot, spot.node, Role::Field)]
        }
        "formal_parameter" | "enhanced_for_statement" => vec![declaration(spot, spot.node, Role::Variable)],
        _ => Vec::new(),
    }
}

/// `declarator` has the name, and `spot` the type.
fn declaration<'tree>(spot: Spot<'_, 'tree>, declarator: Node<'tree>, role: Role) -> Shape<'tree> {
    let value = declarator.child_by_field_name("value");
    let of = spot.field("type").filter(|&of| spot.text_of(of) != "var").or(value);
    let type_words = type_words(spot, of);
    let is_array = of.is_some_and(|of| of.kind().starts_with("array_"))
        || declarator.child_by_field_name("dimensions").is_some()
        || type_words.len() > 1
            && type_words
                .iter()
                .any(|word| ["List", "Vector", "Deque"].iter().any(|end| word.ends_with(end)));
    Shape::Declaration(Declaration {
        role,
        name: declarator.child_by_field_name("name"),
        type_words,
        is_array,
    })
}

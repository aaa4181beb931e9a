//! Python declares few types, so its lists and links are told by how they are used.

use crate::language::typing::{is_link_name, named_type, type_words, walks_a_list};
use crate::language::{Declaration, Role, Shape, Spot};

pub fn shapes<'tree>(spot: Spot<'_, 'tree>) -> Vec<Shape<'tree>> {
    match spot.kind() {
        "class_definition" => Vec::from_iter(named_type(spot)),
        "argument_list" if spot.is_field("superclasses") => {
            let parents = type_words(spot, Some(spot.node));
            Vec::from_iter(parents.iter().any(|parent| parent != "object").then_some(Shape::Parents(parents)))
        }
        "list" | "list_comprehension" => vec![Shape::UntypedArray],
        "assignment" if walks_a_list(spot, "attribute") => vec![Shape::UntypedLink],
        "assignment" => field(spot),
        _ => Vec::new(),
    }
}

/// `self.name = ...`, or `name: Type` in the body of a class.
fn field<'tree>(assignment: Spot<'_, 'tree>) -> Vec<Shape<'tree>> {
    let name = match assignment.field_kind("left") {
        "attribute" => assignment.field("left").and_then(|left| left.child_by_field_name("attribute")),
        "identifier" if assignment.outer_kind(2) == "class_definition" => assignment.field("left"),
        _ => return Vec::new(),
    };
    let type_words = type_words(assignment, assignment.field("type"));
    let is_array = type_words.iter().any(|word| word.eq_ignore_ascii_case("list"));
    let link = name.filter(|&name| is_link_name(&assignment.text_of(name))).map(|_| Shape::UntypedLink);
    [Shape::Declaration(Declaration { role: Role::Field, name, type_words, is_array })]
        .into_iter()
        .chain(link)
        .collect()
}

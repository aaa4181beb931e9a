//! What the languages share in reading the [`Shape`] of a node.

use tree_sitter::Node;

use super::source::words;
use super::{Shape, Spot};

/// No type that a person writes is longer, while an initialiser may be any length.
const LONGEST_TYPE: usize = 300;

/// The words at the start of `node`, or none without it.
pub fn type_words(spot: Spot, node: Option<Node>) -> Vec<String> {
    let bytes = node.map_or(&[][..], |node| &spot.source[node.byte_range()]);
    words(&String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_TYPE)])).map(str::to_owned).collect()
}

/// The type that `spot` defines under the name in its field `name`.
pub fn named_type<'tree>(spot: Spot<'_, 'tree>) -> Option<Shape<'tree>> {
    Some(Shape::Type(spot.text_of(spot.field("name")?).into_owned()))
}

/// Whether this is what people call the field that leads from one node of a list to another.
pub fn is_link_name(name: &str) -> bool {
    let name = name.to_lowercase().replace('_', "");
    ["next", "prev", "previous", "link"].contains(&name.trim_end_matches("node"))
}

/// Whether an assignment is like `node = node.next`, where `access` is the kind of a field's access.
pub fn walks_a_list(assignment: Spot, access: &str) -> bool {
    let object = assignment
        .field("right")
        .filter(|right| right.kind() == access)
        .and_then(|right| right.named_child(0));
    assignment.field("left").zip(object).is_some_and(|(left, object)| {
        assignment.source[left.byte_range()] == assignment.source[object.byte_range()]
    })
}

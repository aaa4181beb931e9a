//! The structs, classes and declarations of C and C++.

use tree_sitter::Node;

use crate::language::typing::{is_link_name, type_words};
use crate::language::{Declaration, Role, Shape, Spot};

const CONTAINERS: [&str; 4] = ["vector", "array", "deque", "valarray"];

pub fn shapes<'tree>(spot: Spot<'_, 'tree>) -> Vec<Shape<'tree>> {
    let indexed =
        |fields: &[&str]| fields.iter().filter_map(|field| spot.field(field)).map(Shape::Indexed).collect();
    match spot.kind() {
        "struct_specifier" | "class_specifier" => {
            Vec::from_iter(defined_type(spot, spot.node).map(Shape::Type))
        }
        "base_class_clause" => vec![Shape::Parents(type_words(spot, Some(spot.node)))],
        "field_declaration" if spot.node.child(0).is_none_or(|first| spot.text_of(first) != "static") => {
            declarations(spot, Role::Field)
        }
        "field_declaration" | "declaration" | "parameter_declaration" => declarations(spot, Role::Variable),
        "type_definition" => declarations(spot, Role::Alias),
        "alias_declaration" => alias(spot, "type"),
        "preproc_def" => alias(spot, "value"),
        "subscript_expression" | "update_expression" => indexed(&["argument"]),
        "binary_expression" if spot.field_kind("operator") == "+" => indexed(&["left", "right"]),
        _ => Vec::new(),
    }
}

/// The name of the struct or class that `node` defines. One without a name gets one that no source can spell.
fn defined_type(spot: Spot, node: Node) -> Option<String> {
    node.child_by_field_name("body").filter(|body| body.kind() == "field_declaration_list")?;
    let name = type_words(spot, node.child_by_field_name("name"));
    let is_specialised = node.child_by_field_name("name").is_some_and(|name| name.kind() == "template_type");
    let name = if is_specialised { name.first() } else { name.last() };
    Some(name.cloned().unwrap_or_else(|| format!("#{}", node.start_byte())))
}

fn alias<'tree>(spot: Spot<'_, 'tree>, field: &str) -> Vec<Shape<'tree>> {
    let type_words = type_words(spot, spot.field(field));
    let is_array =
        is_container(&type_words) || spot.field(field).is_some_and(|of| spot.text_of(of).contains('['));
    vec![Shape::Declaration(Declaration {
        role: Role::Alias,
        name: spot.field("name"),
        type_words,
        is_array,
    })]
}

fn declarations<'tree>(spot: Spot<'_, 'tree>, role: Role) -> Vec<Shape<'tree>> {
    let of = spot.field("type");
    let written =
        of.and_then(|of| defined_type(spot, of)).map_or_else(|| type_words(spot, of), |name| vec![name]);
    let mut shapes = Vec::new();
    for declarator in spot.node.children_by_field_name("declarator", &mut spot.node.walk()) {
        let mut layers: Vec<_> = std::iter::successors(Some(declarator), inside).collect();
        let name = layers.pop().filter(|name| name.kind().ends_with("identifier"));
        let is_function = layers.last().is_some_and(|layer| layer.kind() == "function_declarator");
        let role = if is_function && role != Role::Alias { Role::Prototype } else { role };
        let mut type_words = written.clone();
        if written == ["auto"] {
            type_words = self::type_words(spot, declarator.child_by_field_name("value"));
        }
        let is_array =
            is_container(&type_words) || layers.iter().any(|layer| layer.kind() == "array_declarator");
        // A list may be linked by `void *`, or by places in an array.
        let is_untyped = written.iter().any(|word| ["void", "int", "size_t"].contains(&word.as_str()));
        if role == Role::Field && is_untyped && name.is_some_and(|name| is_link_name(&spot.text_of(name))) {
            shapes.push(Shape::UntypedLink);
        }
        shapes.push(Shape::Declaration(Declaration { role, name, type_words, is_array }));
    }
    shapes
}

/// The next declarator on the way in to the name.
fn inside<'tree>(outer: &Node<'tree>) -> Option<Node<'tree>> {
    let is_wrapper = matches!(outer.kind(), "parenthesized_declarator" | "reference_declarator");
    outer.child_by_field_name("declarator").or_else(|| outer.named_child(0).filter(|_| is_wrapper))
}

fn is_container(type_words: &[String]) -> bool {
    type_words.len() > 1 && type_words.iter().any(|word| CONTAINERS.contains(&word.as_str()))
}
